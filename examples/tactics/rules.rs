//! Where a unit can go, what it sees, and how hard it hits.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_gridflow::prelude::*;

use crate::units::{Side, Unit};

/// They cost 2 to enter, and block sight.
pub const WOODS: Terrain = Terrain::rough(2);
/// What fences are made of. They cost 3 to climb, and can be seen over.
pub const RAILS: Terrain = Terrain::rough(3);
pub const MOVE_POINTS: u32 = 5;
pub const FULL_DAMAGE: u32 = 2;
const DAMAGE_IN_COVER: u32 = 1;
/// A unit can shoot as far as it sees.
const SIGHT_RADIUS: f32 = 4.6;

#[derive(SystemParam)]
pub struct Rules<'w, 's> {
    pub board: Res<'w, Board>,
    pub units: Query<'w, 's, (Entity, &'static Unit, &'static Tile)>,
    occupancy: Res<'w, Occupancy>,
}

impl Rules<'_, '_> {
    /// The tiles that a unit can move to, with the route to each.
    pub fn range(&self, entity: Entity) -> MoveRange {
        let Ok((_, unit, tile)) = self.units.get(entity) else { return default() };
        let rules = MoveRules::default()
            .blocking(self.occupancy.blocking(entity))
            .not_stopping_on(self.occupancy.held_by_others(entity))
            .forcing_stop_on(|tile| self.is_beside_enemy(tile, unit.side));
        let points = if unit.may_move { MOVE_POINTS } else { 0 };
        Pathfinder::default().move_range(&self.board, tile.0, points, &rules)
    }

    /// Whether `tile` is in the zone of control of an enemy of `side`.
    pub fn is_beside_enemy(&self, tile: IVec2, side: Side) -> bool {
        self.board.shape().neighbors(tile).any(|near| self.enemy_at(near, side).is_some())
    }

    pub fn sight(&self, from: IVec2) -> Vec<IVec2> {
        let sight = LineOfSight::default().with_opaque(WOODS);
        sight.visible_from(&self.board, from, SIGHT_RADIUS).collect()
    }

    /// The enemies of `side` that can be shot from a tile, each with the damage that it would take.
    pub fn targets(&self, from: IVec2, side: Side) -> impl Iterator<Item = (Entity, u32)> {
        self.sight(from).into_iter().filter_map(move |tile| {
            let damage = if self.is_in_cover(tile, from) { DAMAGE_IN_COVER } else { FULL_DAMAGE };
            Some((self.enemy_at(tile, side)?, damage))
        })
    }

    /// Whether `tile` has a fence on a side that faces `shooter`.
    pub fn is_in_cover(&self, tile: IVec2, shooter: IVec2) -> bool {
        let shape = self.board.shape();
        shape.neighbors(tile).any(|near| {
            shape.steps_apart(near, shooter) < shape.steps_apart(tile, shooter)
                && self.board.fence(near, tile).is_some()
        })
    }

    pub fn unit_at(&self, tile: IVec2) -> Option<(Entity, &Unit)> {
        let (entity, unit, _) = self.units.get(self.occupancy.solid_at(tile)?).ok()?;
        Some((entity, unit))
    }

    fn enemy_at(&self, tile: IVec2, side: Side) -> Option<Entity> {
        self.unit_at(tile).filter(|(_, unit)| unit.side != side).map(|(entity, _)| entity)
    }
}
