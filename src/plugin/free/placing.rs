//! Taking in where the game has put a free mover.

use bevy::{ecs::query::QueryData, prelude::*};

use super::showing::Shown;
use crate::{
    board::{
        Board, BoardLayout, OnStorey,
        spot::{Spot, to_middle_of_size},
    },
    field::ground::Ground,
    plugin::{
        Agent, FreeMover, ManualTransform, Tile,
        fields::{relations::AgentField, variants::AgentFields},
        tiles::{frames::Frames, glide::Gliding},
    },
};

/// A mover is shown behind where it is. A change to its translation of up to this many tiles is added
/// to where it is, since a game that makes one in every frame would otherwise hold it back.
const LONGEST_NUDGE: f32 = 0.5;
/// A translation that is within this many tiles of a tile's middle stands for that.
const ROUNDING: f32 = 1e-3;

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Placed {
    agent: &'static mut Agent,
    tile: &'static mut Tile,
    shown: &'static mut Shown,
    free: &'static FreeMover,
    transform: &'static Transform,
    gliding: Option<&'static Gliding>,
    child_of: Option<&'static ChildOf>,
    field: AgentField,
    is_manual: Has<ManualTransform>,
}

pub(super) fn take_in(
    board: Option<Res<Board>>,
    layout: Option<Res<BoardLayout>>,
    fields: AgentFields,
    frames: Frames,
    mut movers: Query<Placed>,
) {
    let Some(layout) = layout else { return };
    movers.iter_mut().for_each(|mut mover| {
        let is_written = mover.shown.is_other_than(&layout, mover.transform);
        let is_left_alone = !is_written && mover.shown.tile == Some(mover.tile.0);
        if is_left_alone && !mover.is_manual && !mover.agent.is_changed() {
            return;
        }

        let field = fields.of(&mover.field);
        let ground = field.zip(board.as_deref()).map(|((_, field), board)| field.ground(board));
        let place = frames.place(&layout, mover.transform, mover.child_of);
        let on_storey = layout.on_storey(mover.storey(&layout, place));
        mover.take_in(
            &on_storey,
            ground.as_ref(),
            on_storey.point_on_own_storey(place),
            is_written,
        );
        mover.shown.note(&layout, mover.transform);
        mover.shown.tile = Some(mover.tile.0);
    });
}

impl PlacedItem<'_, '_> {
    /// The storey that its translation, which is at `place`, is to be read on.
    fn storey(&self, layout: &BoardLayout, place: Vec3) -> i32 {
        let own = self.tile.storey();
        let has_only_translation = self.tile.0 == IVec2::ZERO && self.agent.trip.motion().is_none();
        if !self.is_manual && !has_only_translation {
            return own;
        }

        // Where storeys have no height, a jump to another shows only in the plane.
        let has_landed = |end: &IVec2| {
            let point = layout.on_storey(end.storey()).point_on_own_storey(place);
            layout.shape().tile_at(point - to_middle_of_size(self.agent.size())) == end.on_storey(0)
        };
        let by_jump = self.shown.jump.filter(has_landed).map(|end| end.storey());
        layout.on_storey(own).storey_at(place).or(by_jump).unwrap_or(own)
    }

    /// `point` is that of its translation, and `is_written` says whether the game chose it.
    fn take_in(
        &mut self,
        layout: &BoardLayout,
        ground: Option<&Ground>,
        point: Vec2,
        is_written: bool,
    ) {
        let shape = layout.shape();
        let tile = self.tile.0;
        let to_middle = to_middle_of_size(self.agent.size());
        let given = point.is_finite().then(|| Spot::at(shape, point - to_middle, layout.storey()));

        let motion = self.agent.trip.motion().filter(|motion| motion.tile.0 == tile);
        let is_restored = motion.is_some_and(|motion| !*motion.is_placed);
        let known = motion.map(|motion| motion.spot());
        let ground = ground.filter(|ground| ground.board.contains(tile));

        if is_restored {
            self.shown.advice = None;
        }

        if self.is_manual {
            self.go_on_to(given.unwrap_or(Spot::middle_of(tile)), ground);
        } else if let Some(spot) = known.filter(|_| is_restored) {
            self.go_on_to(spot, None);
            self.shown.stand_at(spot.point(shape) + to_middle);
        } else if known.is_some() && !is_written {
            // It is where its last step left it.
        } else if let Some((mut spot, ground)) = known.zip(ground)
            && point.distance(self.shown.point) <= LONGEST_NUDGE
        {
            let shown = self.shown.point;
            let before = spot.point(shape);
            ground.slide_far(&mut spot, (point - shown) * shape.point_scale(), self.free.radius());
            self.go_on_to(spot, Some(ground));
            self.shown.shift(spot.point(shape) - before);
        } else {
            let is_meant = |given: &Spot| is_written && self.is_meant(*given, layout);
            let spot = given.filter(is_meant).unwrap_or(Spot::middle_of(tile));
            self.agent.bypass_change_detection().trip.details().motion = None;
            self.go_on_to(spot, None);
            self.shown.stand_at(spot.point(shape) + to_middle);
        }
    }

    /// Whether the game means it to be at `given`, which is its new translation, and not on its tile.
    fn is_meant(&self, given: Spot, layout: &BoardLayout) -> bool {
        let tile = self.tile.0;
        let is_in_tile = given.tile == tile;
        if is_in_tile && given.offset.length() < ROUNDING {
            return false;
        }
        if self.agent.trip.motion().is_some()
            && let Some(old) = self.shown.tile
        {
            return old == tile || is_in_tile;
        }

        // One that is spawned with only a `Transform` has the default tile, and the other way round.
        let plane = layout.plane();
        let is_given = plane.project(self.transform.translation) != Vec2::ZERO
            && !self.gliding.is_some_and(|gliding| gliding.has_placed(self.transform, plane));
        is_given && (tile == IVec2::ZERO || is_in_tile)
    }

    /// Puts it on `spot`. With a `ground`, it keeps its route.
    fn go_on_to(&mut self, spot: Spot, ground: Option<&Ground>) {
        let trip = &mut self.agent.bypass_change_detection().trip;
        let motion = trip.details().motion.get_or_insert_default();
        motion.set_spot(spot);
        *motion.is_placed = true;

        if self.tile.set_if_neq(Tile(spot.tile)) {
            motion.waypoint = None;
            if let Some(ground) = ground {
                trip.follow(spot.tile, ground, 0);
            }
        }
    }
}
