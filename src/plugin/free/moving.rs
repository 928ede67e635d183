//! One frame of all the free movers, and what a turn makes of it.

use bevy::{ecs::query::QueryData, prelude::*};

use super::{
    spacing::{Body, Spacing},
    steering::{Frame, Steering},
};
use crate::{
    board::{
        BoardLayout,
        spot::{Spot, to_middle_of_size},
    },
    field::{
        AgentSpeed, Distance, Movement,
        ground::Ground,
        steering::{Then, Waypoint},
    },
    plugin::{
        Agent, AgentStepped, Chase, Destination, FollowRoute, FreeMover, ManualTransform,
        SpawnOrder, Tile, Turns,
        agents::{
            agent::Outcome,
            events::{AgentEvent, PendingEvents},
            guides::{GuideSources, Guides},
        },
        errands::target::Target,
        fields::relations::{AgentField, AgentFieldItem},
        tiles::{frames::Frames, glide::show_at},
    },
};

/// Waypoints are chosen for a slightly smaller circle, so that one which touches a corner can leave it.
const SHARE_OF_RADIUS_TO_CLEAR: f32 = 0.95;

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Mover {
    free: &'static mut FreeMover,
    steering: &'static mut Steering,
    agent: &'static mut Agent,
    tile: &'static mut Tile,
    transform: &'static mut Transform,
    speed: &'static AgentSpeed,
    field: AgentField,
    child_of: Option<&'static ChildOf>,
    is_manual: Has<ManualTransform>,
    errands: (Has<Destination>, Has<Chase>, Has<FollowRoute>),
}

impl MoverItem<'_, '_> {
    /// Whether it has a target of its own that has yet to have a turn.
    fn awaits_course(&self) -> bool {
        let has_target = self.errands != (false, false, false) || self.agent.trip.hold().is_some();
        has_target && self.agent.trip.course().is_none()
    }

    fn to_middle(&self) -> f32 {
        to_middle_of_size(self.agent.size())
    }

    fn radius_at_walls(&self, ground: &Ground) -> f32 {
        self.free.radius().min(ground.grid.shape().widest_radius())
    }

    /// Where the game has put it, if that is not where the last frame left it.
    #[inline]
    fn new_spot(&self, layout: &BoardLayout, frames: &Frames) -> Option<Spot> {
        let (Steering { spot, shown, .. }, tile) = (&*self.steering, self.tile.0);
        let is_left_alone = !self.is_manual && *shown == Some(self.transform.translation);
        if is_left_alone && spot.tile == tile {
            return None;
        }
        let point = frames.point(layout, &self.transform, self.child_of) - self.to_middle();
        let by_transform = Some(Spot::at(layout.shape(), point)).filter(|_| point.is_finite());
        // One that is spawned with only a `Transform` has the default tile.
        let has_only_transform =
            tile == IVec2::ZERO && layout.plane().project(self.transform.translation) != Vec2::ZERO;
        let transform_leads = if shown.is_some() { spot.tile == tile } else { has_only_transform };
        Some(
            by_transform
                .filter(|it| self.is_manual || transform_leads || it.tile == tile)
                .unwrap_or(Spot::middle_of(tile)),
        )
    }

    /// What to head for from `spot`, which is on the board.
    fn waypoint(
        agent: &mut Agent,
        field: &AgentFieldItem,
        guides: &Guides,
        spot: Spot,
        radius: f32,
    ) -> Option<Waypoint> {
        if agent.trip.course().is_some() && guides.guidance(agent, field).is_some() {
            agent.trip.follow(spot.tile, guides.ground(field)?, 0);
        }
        guides.guide(agent, field)?.waypoint(spot, radius * SHARE_OF_RADIUS_TO_CLEAR)
    }

    /// Finds where it is and what it is heading for, and returns it as others see it.
    #[inline]
    fn prepare(
        &mut self,
        guides: &Guides,
        layout: &BoardLayout,
        frames: &Frames,
        seconds: f32,
    ) -> Option<Body> {
        if let Some(spot) = self.new_spot(layout, frames) {
            self.steering.has_moved |= spot != self.steering.spot;
            self.steering.move_to(spot);
        }
        self.steering.follow(guides.entity(&self.field));
        let spot = self.steering.spot;
        let ground = guides.ground(&self.field).filter(|it| it.grid.cell(spot.tile).is_some())?;
        if self.steering.is_due_a_look(seconds) {
            let mut waypoint = None;
            if !self.awaits_course() {
                let radius = self.radius_at_walls(ground);
                let agent = self.agent.bypass_change_detection();
                waypoint = Self::waypoint(agent, &self.field, guides, spot, radius);
            }
            self.steering.head_for(waypoint);
        }
        let end = match self.agent.trip.course().map(|course| course.target) {
            Some(Target::Area(area)) => ground.grid.cell(area.min.0),
            _ => None,
        };
        let from_corner = Spot::middle_of(ground.grid.origin() - 1).to(spot, layout.shape());
        let (heading, tiles) = (self.steering.way(ground).normalize_or_zero(), |it: Waypoint| {
            Distance(it.distance).tiles() as f32
        });
        self.free.keeps_apart().then(|| Body {
            distance: self.steering.waypoint.map_or(0.0, tiles) - spot.offset.dot(heading),
            position: from_corner.as_vec2() + self.to_middle(),
            radius: self.free.radius() + self.to_middle(),
            travel: self.steering.speed(*self.speed) * seconds,
            heading,
            bound_for: end
                .map(|cell| !cell)
                .or(guides.index(&self.field))
                .filter(|_| self.steering.waypoint.is_some())
                .unwrap_or(u32::MAX),
            index: 0,
        })
    }
}

pub(super) fn move_all(
    sources: GuideSources,
    layout: Option<Res<BoardLayout>>,
    turns: Option<Res<Turns>>,
    time: Option<Res<Time>>,
    frames: Frames,
    mut movers: Query<Mover>,
    mut spacing: Local<Spacing>,
    mut last_turn: Local<u64>,
    mut last_movements: Local<Vec<Movement>>,
) {
    let (Some(layout), Some(turns)) = (layout, turns) else { return };
    let turns_run =
        turns.number().saturating_sub(std::mem::replace(&mut *last_turn, turns.number()));
    if movers.is_empty() {
        return;
    }
    let seconds = match turns.is_paused() {
        true => turns.interval().as_secs_f32() * turns_run.min(Turns::MOST_PER_FRAME.into()) as f32,
        false => time.map_or(0.0, |time| time.delta_secs()),
    };
    let (guides, placement, shape) = (sources.guides(), layout.placement(), layout.shape());
    let movements = guides.of_fields.iter().map(|guide| guide.ground().movement);
    let are_movements_new = !movements.clone().eq(last_movements.iter());
    if are_movements_new {
        *last_movements = movements.cloned().collect();
    }

    let mut count = 0;
    movers.iter_mut().for_each(|mut mover| {
        // Not in the turn itself, since a long frame has several, with no move between them.
        mover.steering.has_moved &= turns_run == 0;
        if are_movements_new {
            mover.steering.forget_surroundings();
        }
        if let Some(body) = mover.prepare(&guides, &layout, &frames, seconds) {
            spacing.add(Body { index: count, ..body });
        }
        count += 1;
    });
    let mut effects = spacing.resolve(count as usize).iter();
    movers.iter_mut().for_each(|mut mover| {
        let (effect, before) = (effects.next().copied().unwrap_or_default(), mover.steering.spot);
        let may_move = seconds > 0.0 && !mover.agent.is_paused();
        let mut velocity = Vec2::ZERO;
        if let Some(ground) =
            guides.ground(&mover.field).filter(|it| may_move && it.grid.cell(before.tile).is_some())
        {
            let radius = mover.radius_at_walls(ground);
            let frame = Frame { ground, speed: *mover.speed, radius, seconds, crowd: effect };
            velocity = mover.steering.velocity(&frame);
            if !mover.is_manual {
                let awaits_course = mover.awaits_course();
                let agent = mover.agent.bypass_change_detection();
                mover.steering.advance(&frame, |spot| {
                    if awaits_course {
                        return None;
                    }
                    MoverItem::waypoint(agent, &mover.field, &guides, spot, radius)
                });
            }
        }
        let spot = mover.steering.spot;
        mover.steering.has_moved |=
            spot.tile != before.tile || !spot.offset.abs_diff_eq(before.offset, 1e-5);
        mover.free.bypass_change_detection().velocity =
            placement.vector_to_world(velocity / shape.point_scale());
        let to_world = |tile| placement.to_world(shape.center(tile) + mover.to_middle());
        let jump = mover.steering.due_jump().filter(|_| mover.is_manual).map(to_world);
        mover.free.bypass_change_detection().jump_target = jump;
        mover.tile.set_if_neq(Tile(spot.tile));
        if !mover.is_manual {
            let (point, placement) = (
                spot.point(shape) + mover.to_middle(),
                frames.localized(placement, &layout, mover.child_of),
            );
            show_at(point, placement, layout.plane(), &mut mover.transform);
        }
        mover.steering.shown = Some(mover.transform.translation);
    });
}

/// Takes what free movers did since the last turn as their steps in this one.
pub(super) fn note_turn(
    mut movers: Query<(Entity, &mut Agent, &mut Steering, &FreeMover, &Tile, &SpawnOrder)>,
    mut events: ResMut<PendingEvents>,
) {
    movers.iter_mut().for_each(|(entity, mut agent, mut steering, free, &Tile(to), &order)| {
        let agent = agent.bypass_change_detection();
        agent.begin_turn();
        let from = steering.turn_tile.replace(to).unwrap_or(to);
        let has_stopped = steering.waypoint.is_none_or(|it| it.then == Then::Stop);
        let is_on_its_way = steering.has_moved && !has_stopped;
        agent.this_turn.outcome = if is_on_its_way { Outcome::SatOut } else { Outcome::Stood };
        if from != to {
            agent.stepped();
            if events.steps_observed {
                events.push(order, AgentEvent::Stepped(AgentStepped { entity, from, to }));
            }
        }
        agent.this_turn.is_mid_step = steering.spot.offset.length() > free.radius();
    });
}
