//! Laying the view's meshes on the board.

use bevy::{math::Affine3A, prelude::*};

use super::BoardView;
use crate::board::{BoardLayout, BoardPlane};

/// What is drawn over what, from the bottom.
#[derive(Clone, Copy)]
pub(super) enum Layer {
    Tiles,
    Fences,
    Markers,
}

/// Places a mesh that is measured in points.
#[derive(Component)]
pub(super) struct OnBoard {
    /// The point that the mesh's own origin is at.
    pub(super) origin: Vec2,
    /// How many storeys below the one that is shown it is.
    pub(super) depth: i32,
    pub(super) layer: Layer,
}

/// From a storey to the next, in the space of the meshes.
pub(super) fn one_storey_up(layout: &BoardLayout) -> Vec3 {
    layout.point_to_world_affine().inverse().transform_vector3(layout.placement().up)
}

/// Writes each `GlobalTransform` itself, because a `Transform` cannot hold the shear of an isometric
/// layout. Nothing else changes when a tied board moves.
pub(super) fn follow_layout(
    layout: Option<Res<BoardLayout>>,
    view: Option<Res<BoardView>>,
    mut meshes: Query<(&OnBoard, &mut GlobalTransform)>,
) {
    let (Some(layout), Some(view)) = (layout, view) else { return };
    let point_to_world_affine = layout.point_to_world_affine();
    let layer_gap = match layout.plane() {
        BoardPlane::Xz => {
            0.02 * point_to_world_affine.x_axis.length().min(point_to_world_affine.y_axis.length())
        }
        _ => 0.5,
    };
    let lift = view.lift.unwrap_or(if view.terrain { -layer_gap } else { layer_gap });
    let up = one_storey_up(&layout);
    // Storeys that have no height must still be drawn in order.
    let up = up.with_z(up.z.max(layer_gap));
    for (&OnBoard { origin, depth, layer }, mut transform) in &mut meshes {
        let origin = origin.extend(lift + f32::from(layer as u8) * layer_gap) - up * depth as f32;
        transform.set_if_neq((point_to_world_affine * Affine3A::from_translation(origin)).into());
    }
}
