//! Free movers and solid entities as the crowd sees them.

use std::hash::BuildHasher;

use bevy::{
    ecs::system::SystemParam,
    platform::{collections::HashSet, hash::FixedHasher},
    prelude::*,
};

use super::{
    mover::{Mover, PartsItem},
    prey::AllPrey,
};
use crate::{
    board::{BoardLayout, grid::Grid, spot::Spot},
    crowd::{
        Guide, footprint,
        free::{Circle, Disc, Standing, StandingBody},
    },
    field::{Distance, Reach},
    plugin::{
        Agent, FreeMover, GroupSet, Solid, SolidGroups, SpawnOrder, Tile, agents::guides::Guides,
        errands::target::Target,
    },
};

/// From the middle of a solid entity's tile to just past its corners, so that no mover is on that tile.
const ROOM_OF_TILE: f32 = 0.74;

#[derive(SystemParam)]
pub(super) struct SolidsOnTiles<'w, 's> {
    solids: Query<
        'w,
        's,
        (
            Entity,
            &'static Tile,
            &'static SpawnOrder,
            Option<&'static Agent>,
            Option<&'static SolidGroups>,
        ),
        (With<Solid>, Without<FreeMover>),
    >,
}

impl SolidsOnTiles<'_, '_> {
    /// A body for each tile that one is on or is leaving, in an order that a restored game has too.
    pub(super) fn list(
        &self,
        grid: Grid,
        layout: &BoardLayout,
        places: &AllPrey,
        bodies: &mut Vec<StandingBody>,
    ) {
        let mut solids: Vec<_> = self.solids.iter().collect();
        radsort::sort_by_key(&mut solids, |(_, _, order, ..)| order.0);

        for (entity, tile, _, agent, groups) in solids {
            let mut add = |spot: Spot| {
                bodies.push(StandingBody {
                    entity,
                    circle: Circle { center: spot.in_crowd(grid), radius: 0.5 },
                    groups: groups.copied().unwrap_or_default(),
                    is_fixed: true,
                    least_room: ROOM_OF_TILE,
                });
            };
            if let Some(place) = places.by_transform(entity, layout) {
                let spot = Spot::at(grid.shape(), place.point, place.storey);
                grid.cell(spot.tile).into_iter().for_each(|_| add(spot));
                continue;
            }

            let size = agent.map_or(1, |agent| agent.extra_size + 1);
            let stride = agent.and_then(|agent| agent.trip.stride());
            let left = stride.into_iter().flat_map(|stride| stride.tiles_still_left());
            for tile in left.chain([*tile]) {
                grid.tiles_in(footprint::area(tile.0, size))
                    .map(Spot::middle_of)
                    .for_each(&mut add);
            }
        }
    }
}

impl Mover<'_> {
    /// It as a body that stops others, if it stands and not all may shove it.
    pub(super) fn standing_body(&self) -> Option<StandingBody> {
        let is_fixed = self.pace == 0.0;
        let is_standing = !self.is_walking() || self.is_there();
        let stands_ground = is_standing && self.groups != self.groups.shoved_by(GroupSet::ALL);
        (self.keeps_apart && (is_fixed || stands_ground)).then(|| StandingBody {
            entity: self.entity,
            circle: Circle { center: self.center(), radius: self.radius },
            groups: self.groups,
            is_fixed,
            least_room: 0.0,
        })
    }

    /// Whether it pushes other movers, and is pushed.
    #[inline]
    pub(super) fn is_disc(&self) -> bool {
        self.keeps_apart && self.pace > 0.0
    }

    /// Brings `disc` up to date for a step of `seconds`.
    #[inline]
    pub(super) fn describe(&self, disc: &mut Disc, seconds: f32) {
        let tiles =
            self.waypoint.map_or(0.0, |waypoint| Distance(waypoint.distance).tiles() as f32);
        disc.circle = Circle { center: self.center(), radius: self.radius };
        disc.travel = self.pace * seconds;
        disc.heading = self.heading;
        disc.distance = tiles - self.spot.offset.dot(self.heading);
        disc.place_in_queue = self.place_in_queue;
        disc.has_arrived = self.arrival.is_some();
    }
}

/// Numbers that are the same for movers that are bound for the same place, whatever guides them there.
pub(super) struct Ends {
    of_fields: Vec<u64>,
}

impl Ends {
    pub(super) fn new(guides: &Guides) -> Self {
        let of_field = |(guide, index): (&Guide, u64)| {
            let goals = guide.field().map_or(&[][..], |field| field.goals());
            let ends = goals.iter().map(|goal| Self::of_tile(goal.tile(), goal.goal().reach()));
            ends.reduce(u64::wrapping_add).unwrap_or(!index)
        };
        Self { of_fields: guides.of_fields.iter().zip(0..).map(of_field).collect() }
    }

    fn of_tile(tile: IVec2, reach: Reach) -> u64 {
        FixedHasher.hash_one((tile, reach))
    }

    /// One that has no route, or one of its own choosing, shares its number with none.
    pub(super) fn of(&self, mover: &Mover, parts: &PartsItem, guides: &Guides) -> u64 {
        let course = parts.agent.trip.course();
        if mover.waypoint.is_none() || course.is_some_and(|course| course.goes_its_own_way()) {
            return parts.entity.to_bits();
        }
        match course.map(|course| course.target) {
            Some(Target::Area(area)) => Self::of_tile(area.min.0, area.reach),
            _ => guides.index(&parts.field).map_or(0, |index| self.of_fields[index as usize]),
        }
    }
}

/// The tiles that standing bodies close to a mover of `groups`.
pub(super) fn tiles_held(standing: &Standing, groups: SolidGroups, grid: Grid) -> HashSet<IVec2> {
    let mut tiles = HashSet::new();
    for body in standing.bodies.iter().filter(|body| body.stops(groups)) {
        let Circle { center, radius } = body.circle;
        let own = Spot::from_crowd(grid, center).tile;
        let is_covered =
            |&tile: &IVec2| Spot::middle_of(tile).in_crowd(grid).distance(center) < radius;
        let square = IRect::from_center_half_size(own, IVec2::splat((2.0 * radius) as i32));
        tiles.extend(grid.tiles_in(square).filter(is_covered).chain([own]));
    }
    tiles
}
