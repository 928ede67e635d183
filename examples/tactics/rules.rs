//! Where a unit can go, what it sees, and how hard it hits.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_gridflow::{field::MovePoints, prelude::*};

use crate::units::{Kind, Side, Unit};

/// They cost 2 to enter, and block sight.
pub const WOODS: Terrain = Terrain::rough(2);
/// What fences are made of. They cost 3 to climb, and can be seen over.
pub const RAILS: Terrain = Terrain::rough(3);
pub const MOVE_POINTS: u32 = 5;
pub const FULL_DAMAGE: u32 = 2;
const DAMAGE_IN_COVER: u32 = 1;
/// A unit can shoot as far as it sees.
const SPEAR_THROW: f32 = 2.7;
const BOWSHOT: f32 = 5.6;

#[derive(SystemParam)]
pub struct Rules<'w, 's> {
    pub board: Res<'w, Board>,
    pub units: Query<'w, 's, (Entity, &'static Unit, &'static Tile)>,
    occupancy: Res<'w, Occupancy>,
}

impl Rules<'_, '_> {
    fn move_rules(&self, entity: Entity, side: Side) -> MoveRules<'_> {
        MoveRules::default()
            .blocking(self.occupancy.blocking(entity))
            .not_stopping_on(self.occupancy.held_by_others(entity))
            .forcing_stop_on(move |tile| self.is_beside_enemy(tile, side))
    }

    /// The tiles that a unit can move to in this turn, with the route to each.
    pub fn range(&self, entity: Entity) -> MoveRange {
        let Ok((_, unit, tile)) = self.units.get(entity) else { return default() };
        let points = if unit.may_move { MOVE_POINTS } else { 0 };
        Pathfinder::default().move_range(
            &self.board,
            tile.0,
            points,
            &self.move_rules(entity, unit.side),
        )
    }

    /// A unit's route in each of the turns that it needs to get to `goal`.
    pub fn turns_to(&self, entity: Entity, goal: IVec2) -> Option<Vec<Route>> {
        let (_, unit, tile) = self.units.get(entity).ok()?;
        let points = MovePoints::per_turn(MOVE_POINTS).with_left(if unit.may_move {
            MOVE_POINTS
        } else {
            0
        });
        let rules = self.move_rules(entity, unit.side);
        let turns =
            Pathfinder::default().route_in_turns(&self.board, tile.0, goal, points, &rules)?;
        (!turns.is_empty()).then_some(turns)
    }

    /// The nearest free tile from which a unit has a `wanted` enemy in range and in sight.
    pub fn firing_place(&self, entity: Entity, wanted: impl Fn(Entity) -> bool) -> Option<IVec2> {
        let (_, unit, from) = self.units.get(entity).ok()?;
        let can_shoot = |tile| {
            self.occupancy.solid_at(tile).is_none_or(|other| other == entity)
                && self.targets(tile, unit).any(|(target, _)| wanted(target))
        };
        Some(Pathfinder::default().route_to_nearest(&self.board, from.0, can_shoot)?.end())
    }

    /// Whether `tile` is in the zone of control of an enemy of `side`.
    pub fn is_beside_enemy(&self, tile: IVec2, side: Side) -> bool {
        self.board.shape().neighbors(tile).any(|near| self.enemy_at(near, side).is_some())
    }

    /// What `unit` would see from a tile.
    pub fn sight(&self, from: IVec2, unit: &Unit) -> impl Iterator<Item = IVec2> + use<> {
        let radius = if unit.kind == Kind::Archer { BOWSHOT } else { SPEAR_THROW };
        LineOfSight::default().with_opaque(WOODS).visible_from(&self.board, from, radius)
    }

    /// The enemies that `unit` could shoot from a tile, each with the damage that it would take.
    pub fn targets(&self, from: IVec2, unit: &Unit) -> impl Iterator<Item = (Entity, u32)> {
        self.sight(from, unit).filter_map(move |tile| {
            let damage = if self.is_in_cover(tile, from) { DAMAGE_IN_COVER } else { FULL_DAMAGE };
            Some((self.enemy_at(tile, unit.side)?, damage))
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
