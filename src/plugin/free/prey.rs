//! Exactly where the targets are that move between tiles.

use bevy::{
    ecs::{entity::EntityHashMap, system::SystemParam},
    prelude::*,
};

use super::mover::Parts;
use crate::{
    board::{BoardLayout, OnStorey, spot::to_middle_of_size},
    field::Goal,
    plugin::{Chase, FreeMover, SolidGroups, Tile, TileFromTransform, tiles::frames::Frames},
};

/// A goal, a job or what is chased.
#[derive(Clone, Copy)]
pub(super) struct Prey {
    /// Of its middle.
    pub(super) point: Vec2,
    pub(super) storey: i32,
    /// 0 unless it is a free mover that keeps apart.
    pub(super) radius: f32,
    pub(super) groups: SolidGroups,
}

#[derive(SystemParam)]
pub(super) struct AllPrey<'w, 's> {
    chases: Query<'w, 's, &'static Chase, With<FreeMover>>,
    goals: Query<'w, 's, Entity, (With<Goal>, Or<(With<FreeMover>, With<TileFromTransform>)>)>,
    moved_by_game: Query<
        'w,
        's,
        (&'static Tile, &'static Transform, Option<&'static ChildOf>),
        (With<TileFromTransform>, Without<FreeMover>),
    >,
    frames: Frames<'w, 's>,
}

impl AllPrey<'_, '_> {
    /// Where the game has put `entity`, if it moves that by its `Transform`.
    pub(super) fn by_transform(&self, entity: Entity, layout: &BoardLayout) -> Option<Prey> {
        let (tile, transform, child_of) = self.moved_by_game.get(entity).ok()?;
        let storey = tile.storey();
        let point = layout
            .on_storey(storey)
            .point_on_own_storey(self.frames.place(layout, transform, child_of));
        point.is_finite().then_some(Prey { point, storey, radius: 0.0, groups: default() })
    }

    /// As the turn's steps begin.
    pub(super) fn find(&self, movers: &Query<Parts>, layout: &BoardLayout) -> EntityHashMap<Prey> {
        let find = |entity| {
            let Ok(mover) = movers.get(entity) else { return self.by_transform(entity, layout) };
            let to_middle = to_middle_of_size(mover.agent.size());
            Some(Prey {
                point: mover.agent.trip.motion()?.spot().point(layout.shape()) + to_middle,
                storey: mover.tile.storey(),
                radius: if mover.free.keeps_apart() {
                    mover.free.radius() + to_middle
                } else {
                    0.0
                },
                groups: mover.groups.copied().unwrap_or_default(),
            })
        };
        let entities = self.chases.iter().map(|chase| chase.prey()).chain(&self.goals);
        entities.filter_map(|entity| Some((entity, find(entity)?))).collect()
    }
}
