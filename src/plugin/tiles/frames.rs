//! Keeping the layout in step with the board, and finding where entities with parents are.

use bevy::{ecs::system::SystemParam, math::Affine3A, prelude::*};

use crate::{
    board::{Board, BoardLayout, Placement},
    plugin::Tile,
};

/// Finds where entities are in the world now, ahead of Bevy's own propagation.
#[derive(SystemParam)]
pub(in crate::plugin) struct Frames<'w, 's> {
    /// Those with tiles are left out, since whoever uses this writes their transforms.
    local: Query<'w, 's, (&'static Transform, Option<&'static ChildOf>), Without<Tile>>,
    global: Query<'w, 's, &'static GlobalTransform>,
}

impl Frames<'_, '_> {
    fn of(&self, entity: Entity) -> Option<Affine3A> {
        /// Bevy does not stop a game from making a loop of parents.
        const DEEPEST: usize = 64;
        let (mut frame, mut entity) = (None, entity);
        for _ in 0..DEEPEST {
            let own = frame.unwrap_or(Affine3A::IDENTITY);
            let Ok((transform, child_of)) = self.local.get(entity) else {
                return self.global.get(entity).ok().map(|it| it.affine() * own).or(frame);
            };
            frame = Some(transform.compute_affine() * own);
            let Some(child_of) = child_of else { break };
            entity = child_of.parent();
        }
        frame
    }

    /// The space that an entity's translation is in. `None` is the world, as it always is for a
    /// layout that is tied to nothing.
    #[inline]
    fn of_parent(&self, layout: &BoardLayout, child_of: Option<&ChildOf>) -> Option<Affine3A> {
        self.of(layout.tied_entity().and(child_of)?.parent())
    }

    /// Where an entity is, in the space that `layout` maps.
    #[inline]
    pub(in crate::plugin) fn place(
        &self,
        layout: &BoardLayout,
        transform: &Transform,
        child_of: Option<&ChildOf>,
    ) -> Vec3 {
        let (parent, local) = (self.of_parent(layout, child_of), transform.translation);
        parent.map_or(local, |parent| parent.transform_point3(local))
    }

    /// `placement`, which is that of `layout`, in the space of an entity's translation.
    #[inline]
    pub(in crate::plugin) fn localized(
        &self,
        placement: Placement,
        layout: &BoardLayout,
        child_of: Option<&ChildOf>,
    ) -> Placement {
        self.of_parent(layout, child_of).map_or(placement, |it| placement.transformed(it.inverse()))
    }
}

pub(in crate::plugin) fn fit_layout(
    board: Option<Res<Board>>,
    layout: Option<ResMut<BoardLayout>>,
    frames: Frames,
) {
    let Some(mut layout) = layout else { return };
    let fitted = match board {
        Some(board) if layout.is_centered() => layout.centered_on(&board),
        Some(board) => layout.fitted_to(&board),
        None => *layout,
    };
    let frame = fitted.tied_entity().and_then(|entity| frames.of(entity));
    layout.set_if_neq(fitted.with_frame(frame));
}
