//! Meshes of quads, on each of which `markers.wgsl` draws a figure.

use bevy::{
    asset::RenderAssetUsages,
    camera::visibility::NoFrustumCulling,
    ecs::system::SystemParam,
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
};

use super::{
    BoardView,
    color_space::ColorSpace,
    materials::{self, MarkerMaterial},
    placement::{Layer, OnBoard, one_storey_up},
};
use crate::board::{BoardLayout, BoardPlane};

/// In the order that `markers.wgsl` numbers them.
#[derive(Clone, Copy)]
pub(super) enum Figure {
    Disc,
    Cross,
    Target,
    Diamond,
    Block,
    HollowBlock,
    Arrowhead,
    Line,
    /// A line with round ends. It comes last, because its length is added to its number.
    Bar,
}

/// Measured in points times [`BoardShape::point_scale`](crate::board::BoardShape::point_scale), so that a disc is
/// as round as its tile is regular.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Quad {
    middle: Vec2,
    /// From the middle to the middles of two sides.
    half_sides: [Vec2; 2],
    /// How many storeys above the one that is shown it is.
    rise: f32,
    figure: u8,
    color: LinearRgba,
}

impl Quad {
    pub(super) fn square(middle: Vec2, side: f32, figure: Figure, color: LinearRgba) -> Self {
        let half_sides = Vec2::AXES.map(|axis| axis * side / 2.0);
        Self { middle, half_sides, rise: 0.0, figure: figure as u8, color }
    }

    /// Puts it so many storeys above the one that is shown. Below that, it is faint.
    pub(super) fn raised(self, rise: f32) -> Self {
        const OPACITY_BELOW: f32 = 0.3;
        let opacity = (1.0 + rise).clamp(OPACITY_BELOW, 1.0);
        Self { rise, color: self.color.with_alpha(self.color.alpha * opacity), ..self }
    }

    /// Turns it so that its x runs along `direction`, which is of length 1.
    pub(super) fn facing(self, direction: Vec2) -> Self {
        Self { half_sides: self.half_sides.map(|side| direction.rotate(side)), ..self }
    }

    /// A line fills half of its quad's width, and the rest is for smoothing its edges.
    pub(super) fn line([from, to]: [Vec2; 2], width: f32, color: LinearRgba) -> Self {
        let half_sides = [(to - from) / 2.0, (to - from).normalize_or_zero().perp() * width];
        Self { middle: from.midpoint(to), half_sides, rise: 0.0, figure: Figure::Line as u8, color }
    }

    /// A short line whose round ends are centred on `ends`.
    pub(super) fn bar(ends: [Vec2; 2], width: f32, color: LinearRgba) -> Self {
        /// The shader reads half of the length in these parts of the width.
        const PARTS: f32 = 8.0;
        let line = Self::line(ends, width, color);
        let [along, across] = line.half_sides;
        let parts = (along.length() / width * PARTS).round() as u8;
        Self {
            half_sides: [along - across.perp(), across],
            figure: (Figure::Bar as u8).saturating_add(parts),
            ..line
        }
    }
}

struct Spawned {
    entity: Entity,
    plane: BoardPlane,
    mesh: Handle<Mesh>,
    scale: Vec2,
    up: Vec3,
}

/// One system's mesh, and the entity that shows it.
#[derive(SystemParam)]
pub(super) struct QuadMesh<'w, 's> {
    view: Res<'w, BoardView>,
    space: Res<'w, ColorSpace>,
    alive: Query<'w, 's, (), With<ViewVisibility>>,
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<MarkerMaterial>>,
    commands: Commands<'w, 's>,
    spawned: Local<'s, Option<Spawned>>,
}

impl QuadMesh<'_, '_> {
    /// Shows `quads`. Unless they `have_changed`, the last call's mesh is kept where it can be.
    pub(super) fn show(
        &mut self,
        layer: Layer,
        layout: &BoardLayout,
        quads: &[Quad],
        have_changed: bool,
    ) {
        let (plane, scale) = (layout.plane(), layout.shape().point_scale());
        let up = if quads.iter().any(|quad| quad.rise != 0.0) {
            one_storey_up(layout)
        } else {
            Vec3::ZERO
        };
        let is_outdated = |old: &mut Spawned| {
            quads.is_empty()
                || (old.plane, old.scale) != (plane, scale)
                || !self.alive.contains(old.entity)
        };
        if let Some(old) = self.spawned.take_if(is_outdated) {
            self.commands.entity(old.entity).try_despawn();
        }
        if quads.is_empty() {
            return;
        }
        let is_new = self.spawned.is_none();
        let spawned = self.spawned.get_or_insert_with(|| {
            let mesh = self.meshes.reserve_handle();
            let name =
                if matches!(layer, Layer::Fences) { "Board fences" } else { "Board markers" };
            let place = OnBoard { origin: Vec2::ZERO, depth: 0, layer };
            let mut entity = self.commands.spawn((
                Name::new(name),
                place,
                Visibility::Visible,
                NoFrustumCulling,
            ));
            materials::attach(
                &mut entity,
                plane,
                mesh.clone(),
                self.materials.add(MarkerMaterial { layer }),
            );
            Spawned { entity: entity.id(), plane, mesh, scale, up }
        });
        if is_new || self.view.is_changed() {
            self.commands.entity(spawned.entity).try_insert(self.view.layers.clone());
        }
        let has_other_storeys = std::mem::replace(&mut spawned.up, up) != up;
        if is_new || have_changed || has_other_storeys || self.space.is_changed() {
            // The handle is strong, so its id is still valid.
            self.meshes.insert(&spawned.mesh, mesh_of(quads, scale, up, *self.space)).ok();
        }
    }
}

fn mesh_of(quads: &[Quad], scale: Vec2, up: Vec3, space: ColorSpace) -> Mesh {
    const CORNERS: [[f32; 2]; 4] = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
    let to_points = scale.recip();
    let position = |quad: &Quad, [x, y]: [f32; 2]| {
        let corner = quad.middle + quad.half_sides[0] * x + quad.half_sides[1] * y;
        ((corner * to_points).extend(0.0) + up * quad.rise).to_array()
    };
    let positions: Vec<_> =
        quads.iter().map(|quad| CORNERS.map(|corner| position(quad, corner))).collect();
    let uvs: Vec<_> = quads
        .iter()
        .map(|quad| CORNERS.map(|[x, y]| [x + 4.0 * f32::from(quad.figure), y]))
        .collect();
    let colors: Vec<_> = quads.iter().map(|quad| [space.encode(quad.color); 4]).collect();
    let indices: Vec<_> = (0..quads.len() as u32)
        .map(|quad| [0, 1, 2, 0, 2, 3].map(|corner| 4 * quad + corner))
        .collect();
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions.into_flattened())
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs.into_flattened())
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors.into_flattened())
        .with_inserted_indices(Indices::U32(indices.into_flattened()))
}
