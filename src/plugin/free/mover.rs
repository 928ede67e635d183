//! One free mover for the length of a turn: what it heads for, and how it gets on.

use std::time::Duration;

use bevy::{ecs::query::QueryData, prelude::*};

use super::{
    motion::{Arrival, Fixed, FixedVec, KeptWaypoint},
    prey::Prey,
    showing::Shown,
};
use crate::{
    board::{
        grid::Cell,
        spot::{Spot, to_middle_of_size},
        storey,
    },
    crowd::{
        Guide,
        free::{Circle, Contact, Other, Standing},
    },
    field::{
        AgentSpeed,
        distance::{FAR, STRAIGHT, Units},
        ground::Ground,
        sliding::{LONGEST_SLIDE, Ledges, MOST_SLIDES, Surroundings},
        steering::{self, Then, Waypoint},
    },
    plugin::{
        Agent, FreeMover, ManualTransform, Solid, SolidGroups, SpawnOrder, Tile,
        agents::guides::Guides, fields::relations::AgentField,
    },
};

/// Waypoints are chosen for a slightly smaller circle, so that one which touches a corner can leave it.
const SHARE_OF_RADIUS_TO_CLEAR: f32 = 0.95;
/// Choosing a waypoint is most of what a mover costs. So it keeps one for some tiles, and while its
/// distance changes by no more than one part in so many.
const MOST_TILES_BETWEEN_LOOKS: u8 = 4;
const PARTS_OF_DISTANCE_KEPT: u64 = 16;
const MOST_CHANGE_KEPT: u64 = 64 * STRAIGHT as u64;
const LEAST_COSINE_OF_SAME_WAY: f32 = 0.85;
/// How near to the middle of its tile it has to be to take a link.
const JUMP_RANGE: f32 = 0.3;
/// From how many tiles away it aims at prey, and not at the prey's tile.
const LAST_STRETCH: u32 = 12;
/// A shorter move in one step, as a share of its radius, is not made by one that is not walking.
const LEAST_MOVE: f32 = 0.01;
/// The share of what is left of the game's push that is gone in a second, and how little is left to go at once.
const PUSH_RATE: f32 = 10.0;
const LEAST_PUSH: f32 = 0.02;
const LONGEST_PUSH: Vec2 = Vec2::splat(1e4);

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Parts {
    pub(super) entity: Entity,
    pub(super) free: &'static mut FreeMover,
    pub(super) shown: &'static mut Shown,
    pub(super) agent: &'static mut Agent,
    pub(super) tile: &'static mut Tile,
    pub(super) order: &'static SpawnOrder,
    pub(super) speed: &'static AgentSpeed,
    pub(super) solid: Option<&'static Solid>,
    pub(super) groups: Option<&'static SolidGroups>,
    pub(super) field: AgentField,
    pub(super) is_manual: Has<ManualTransform>,
}

/// One of the equal parts of a turn.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) index: u32,
    pub(super) count: u32,
    pub(super) seconds: f32,
}

impl Step {
    /// The first of a turn that lasts for `interval`.
    pub(super) fn of(interval: Duration) -> Self {
        /// Short enough that a crowd at a run keeps apart. It lets a turn of a thirtieth of a second be one.
        const LONGEST: Duration = Duration::from_millis(34);
        const MOST: u128 = 64;
        let count = interval.as_nanos().div_ceil(LONGEST.as_nanos()).clamp(1, MOST) as u32;
        Self { index: 0, count, seconds: (interval.as_secs_f32() / count as f32).max(1e-6) }
    }

    /// The share of the turn that has passed when this step has `left` seconds to go.
    #[inline]
    fn time(self, left: f32) -> f32 {
        (self.index as f32 + 1.0 - left / self.seconds) / self.count as f32
    }
}

pub(super) type FindPrey<'a> = dyn Fn(Entity) -> Option<Prey> + Sync + 'a;

/// What a step needs beyond the mover itself.
pub(super) struct Surround<'a> {
    pub(super) guides: &'a Guides<'a>,
    pub(super) standing: &'a Standing,
    pub(super) prey: &'a FindPrey<'a>,
}

/// Prey that is in a clear line.
#[derive(Clone, Copy)]
pub(super) struct Aim {
    pub(super) prey: Prey,
    spot: Spot,
    /// How far short of that spot they touch.
    pub(super) room: f32,
}

pub(super) struct Mover<'a> {
    pub(super) entity: Entity,
    pub(super) ground: &'a Ground<'a>,
    pub(super) spot: Spot,
    around: Surroundings,
    speed: AgentSpeed,
    /// Tiles a second on the terrain under it. It is 0 while paused.
    pub(super) pace: f32,
    pub(super) radius: f32,
    pub(super) radius_at_walls: f32,
    pub(super) to_middle: f32,
    pub(super) groups: SolidGroups,
    pub(super) keeps_apart: bool,

    pub(super) waypoint: Option<Waypoint>,
    pub(super) aim: Option<Aim>,
    /// From where it is to what it heads for.
    pub(super) way: Vec2,
    /// Of length 1, or 0.
    pub(super) heading: Vec2,
    /// Its waypoint has to be chosen again in the next turn.
    must_look: bool,
    /// How many more tiles it may enter before it looks again.
    tiles_to_look: u8,

    delay: f32,
    pub(super) push: Vec2,
    pub(super) lost: Units,
    pub(super) astray: f32,
    pub(super) restarts: u8,
    pub(super) setback: f32,
    pub(super) place_in_queue: Option<u16>,
    pub(super) arrival: Option<Arrival>,

    /// How it wanted to go in the last step.
    pub(super) velocity: Vec2,
    /// The seconds that this turn's headway would have taken at its own pace.
    pub(super) headway: f32,
    /// Who is on the far end of its link.
    pub(super) at_exit: Option<Other>,
}

impl<'a> Mover<'a> {
    /// `None` for one that has no field, or is off the board.
    #[inline]
    pub(super) fn new(parts: &PartsItem, guides: &'a Guides<'a>) -> Option<Self> {
        let motion = parts.agent.trip.motion()?;
        let spot = motion.spot();
        let ground = guides.ground(&parts.field)?;
        let cell = ground.grid.cell(spot.tile)?;

        let mut speed = *parts.speed;
        if parts.agent.is_paused() {
            speed.set_factor(0.0);
        }
        let mut groups = parts.groups.copied().unwrap_or_default();
        if parts.solid.is_some_and(Solid::is_immovable) {
            groups = groups.shoved_by(crate::plugin::GroupSet::NONE);
        }

        let to_middle = to_middle_of_size(parts.agent.size());
        Some(Self {
            entity: parts.entity,
            ground,
            spot,
            around: default(),
            speed,
            pace: speed.on_cost(ground.cost(cell)),
            radius: parts.free.radius() + to_middle,
            radius_at_walls: parts.free.radius().min(ground.grid.shape().widest_radius()),
            to_middle,
            groups,
            keeps_apart: parts.free.keeps_apart(),
            waypoint: None,
            aim: None,
            way: Vec2::ZERO,
            heading: Vec2::ZERO,
            must_look: false,
            tiles_to_look: 0,
            delay: motion.delay.get().max(0.0),
            push: motion.push.get(),
            lost: motion.lost.clamp(0, FAR),
            astray: motion.astray.get(),
            restarts: motion.restarts,
            setback: motion.setback.get().max(0.0),
            place_in_queue: motion.place_in_queue,
            arrival: motion.arrival,
            velocity: Vec2::ZERO,
            headway: 0.0,
            at_exit: None,
        })
    }

    /// Writes back what it carries to the next turn.
    #[inline]
    pub(super) fn save(&self, parts: &mut PartsItem) {
        let details = parts.agent.bypass_change_detection().trip.details();
        let Some(motion) = &mut details.motion else { return };
        motion.set_spot(self.spot);
        motion.delay = Fixed::new(self.delay);
        motion.push = FixedVec::new(self.push);
        motion.lost = self.lost;
        motion.astray = Fixed::new(self.astray);
        motion.restarts = self.restarts;
        motion.setback = Fixed::new(self.setback);
        motion.place_in_queue = self.place_in_queue;
        motion.arrival = self.arrival;
        motion.prey = self.aim.map(|aim| FixedVec::new(aim.prey.point));

        let kept = self.waypoint.filter(|waypoint| waypoint.then == Then::GoOn && !self.must_look);
        motion.waypoint = kept.map(|kept| KeptWaypoint {
            tile: Tile(kept.tile),
            distance: kept.distance,
            tiles_to_look: self.tiles_to_look,
        });
    }

    #[inline]
    pub(super) fn cell(&self) -> Cell {
        self.ground.grid.cell_within(self.spot.tile)
    }

    /// Of its middle, on the board.
    #[inline]
    pub(super) fn point(&self) -> Vec2 {
        self.spot.point(self.ground.grid.shape()) + self.to_middle
    }

    /// Of its middle, as the crowd has it.
    #[inline]
    pub(super) fn center(&self) -> Vec2 {
        self.spot.in_crowd(self.ground.grid) + self.to_middle
    }

    /// It as standing bodies see it. Like walls, they let it pass wherever its route does.
    #[inline]
    pub(super) fn circle_at_walls(&self) -> Circle {
        Circle { center: self.center(), radius: self.radius_at_walls + self.to_middle }
    }

    /// Takes up the last turn's waypoint, if that still holds, or else looks for one.
    #[inline]
    pub(super) fn resume(&mut self, parts: &PartsItem, guides: &Guides, prey: &FindPrey) {
        self.around = self.ground.surroundings(self.spot.tile);
        let kept = parts.agent.trip.motion().and_then(|motion| motion.waypoint);
        let is_much_the_same = |then: Units| {
            let now = Self::distance(self.cell(), parts, guides);
            now.abs_diff(then)
                <= (now.unsigned_abs() / PARTS_OF_DISTANCE_KEPT).min(MOST_CHANGE_KEPT)
        };
        match kept {
            Some(KeptWaypoint { tile, distance, tiles_to_look })
                if is_much_the_same(distance) && self.ground.board.contains(tile.0) =>
            {
                self.waypoint = Some(Waypoint { tile: tile.0, then: Then::GoOn, distance });
                self.tiles_to_look = tiles_to_look;
                self.find_way();
            }
            _ => self.look(parts, guides, prey),
        }

        // What it rests against may still be beside it when its route has turned away.
        if let Some(kept) =
            kept.filter(|_| self.place_in_queue == Some(1) && self.arrival.is_none())
        {
            let before =
                self.spot.to(Spot::middle_of(kept.tile.0), self.ground.grid.shape()).as_vec2();
            self.look(parts, guides, prey);
            if self.heading.dot(before.normalize_or_zero()) < LEAST_COSINE_OF_SAME_WAY {
                self.restart();
            }
        }
    }

    #[inline]
    fn distance(cell: Cell, parts: &PartsItem, guides: &Guides) -> Units {
        guides.guide(&parts.agent, &parts.field).map_or(FAR, |guide| guide.distance(cell))
    }

    /// Chooses what to head for.
    pub(super) fn look(&mut self, parts: &PartsItem, guides: &Guides, prey: &FindPrey) {
        self.waypoint = None;
        self.aim = None;
        self.must_look = false;
        self.tiles_to_look = MOST_TILES_BETWEEN_LOOKS;
        if let Some(guide) = guides.guide(&parts.agent, &parts.field) {
            let radius = self.radius_at_walls * SHARE_OF_RADIUS_TO_CLEAR;
            self.waypoint = guide.waypoint(self.spot, radius);
            if let Some(prey) = self.goal_in_view(&parts.agent, &guide).and_then(prey) {
                self.aim_at(prey, radius);
            }
        }
        self.find_way();
    }

    /// The entity that its waypoint is at, if that is on the last stretch.
    fn goal_in_view(&self, agent: &Agent, guide: &Guide) -> Option<Entity> {
        let end = self.waypoint?.tile;
        let is_near = end.chebyshev_distance(self.spot.tile) <= LAST_STRETCH;
        if !is_near || !guide.is_arrival(self.ground.grid.cell(end)?) {
            return None;
        }
        match agent.trip.course() {
            Some(course) => course.known.goal,
            None => guide.field()?.goal_at(end)?.entity(),
        }
    }

    fn aim_at(&mut self, prey: Prey, radius: f32) {
        // Prey can move within its tile, which changes no distance.
        self.must_look = true;
        let spot = Spot::at(self.ground.grid.shape(), prey.point - self.to_middle, prey.storey);
        if !self.ground.board.contains(spot.tile) || !storey::are_level(spot.tile, self.spot.tile) {
            return;
        }

        let is_in_range = self.stops_here();
        if is_in_range && spot.tile != self.spot.tile {
            self.aim = Some(Aim { prey, spot: self.spot, room: 0.0 });
        } else if steering::is_clear(self.ground, self.spot, spot, radius) {
            let collide = self.keeps_apart && prey.radius > 0.0 && self.groups.blocks(prey.groups);
            let room = if collide { self.radius + prey.radius } else { 0.0 };
            self.aim = Some(Aim { prey, spot, room });
        }
    }

    #[inline]
    fn find_way(&mut self) {
        let shape = self.ground.grid.shape();
        let (end, room) = match (self.aim, self.waypoint) {
            (Some(aim), _) => (aim.spot, aim.room),
            (None, Some(waypoint)) => (Spot::middle_of(waypoint.tile), 0.0),
            (None, None) => (self.spot, 0.0),
        };
        let way = self.spot.to(end, shape).as_vec2();
        let length = way.length();
        self.heading = if length > 1e-6 { way / length } else { Vec2::ZERO };
        self.way = self.heading * (length - room).max(0.0);
    }

    /// Whether its route ends in its tile, or goes on only once something is broken.
    #[inline]
    pub(super) fn stops_here(&self) -> bool {
        self.waypoint.is_some_and(|waypoint| waypoint.then == Then::Stop)
    }

    /// Whether it heads for a place at which it will stop.
    #[inline]
    pub(super) fn is_pulling_up(&self) -> bool {
        self.stops_here() || self.aim.is_some()
    }

    #[inline]
    pub(super) fn is_walking(&self) -> bool {
        self.waypoint.is_some() && self.place_in_queue.is_none() && self.pace > 0.0
    }

    /// Where it would jump to now.
    #[inline]
    pub(super) fn due_jump(&self) -> Option<IVec2> {
        let Then::JumpTo(end) = self.waypoint?.then else { return None };
        (self.pace > 0.0 && self.aim.is_none() && self.spot.offset.length() < JUMP_RANGE)
            .then_some(end)
    }

    /// How it would like to move, in tiles a second, with `left` of a step of `seconds` to go.
    #[inline(always)]
    pub(super) fn velocity(&self, contact: &Contact, left: f32, seconds: f32) -> Vec2 {
        let drive = if self.place_in_queue.is_some() {
            Vec2::ZERO
        } else if self.is_pulling_up() {
            (self.way / left).clamp_length_max(self.pace)
        } else {
            self.heading * self.pace
        };
        if self.has_set() && !contact.is_jostled {
            return Vec2::ZERO;
        }
        contact.velocity(drive, self.pace, seconds)
    }

    pub(super) fn add_push(&mut self, push: Vec2) {
        if push.is_finite() {
            self.push = (self.push + push).clamp(-LONGEST_PUSH, LONGEST_PUSH);
            self.wake();
        }
    }

    /// Takes this step's part of the game's push, as tiles a second.
    #[inline(always)]
    pub(super) fn take_push(&mut self, seconds: f32) -> Vec2 {
        if self.push == Vec2::ZERO {
            return Vec2::ZERO;
        }
        let is_spent = self.push.length() < LEAST_PUSH;
        let part = self.push * if is_spent { 1.0 } else { (PUSH_RATE * seconds).min(1.0) };
        self.push -= part;
        part / seconds
    }

    /// How one that the game moves would like to go, with no part that leads into a standing body.
    pub(super) fn velocity_for_game(
        &self,
        contact: &Contact,
        step: Step,
        standing: &Standing,
    ) -> Vec2 {
        let by = self.velocity(contact, step.seconds, step.seconds) * step.seconds;
        let closed = self.closed_by(standing, by.length());
        if closed.is_empty() {
            return by / step.seconds;
        }

        // A wall may turn a move round a body into one through it.
        let from = self.center();
        let by = Standing::slide(&closed, from, by);
        let mut spot = self.spot;
        self.ground.slide_far(&mut spot, by, self.radius_at_walls);
        let to = spot.in_crowd(self.ground.grid) + self.to_middle;
        if Standing::is_entered(&closed, from, to) { Vec2::ZERO } else { by / step.seconds }
    }

    /// Where standing bodies within `reach` keep its middle from being.
    #[inline(always)]
    fn closed_by(&self, standing: &Standing, reach: f32) -> Vec<Circle> {
        let mut closed = Vec::new();
        if self.keeps_apart && !standing.bodies.is_empty() {
            standing.near(self.circle_at_walls(), reach, self.groups, |index, circle| {
                if standing.bodies[index as usize].entity != self.entity {
                    closed.push(circle);
                }
            });
        }
        closed
    }

    /// The standing body that keeps it from the middle of `tile`.
    pub(super) fn who_is_on(&self, tile: IVec2, standing: &Standing) -> Option<Other> {
        let center = Spot::middle_of(tile).in_crowd(self.ground.grid) + self.to_middle;
        let mut found = None;
        standing.near(
            Circle { center, ..self.circle_at_walls() },
            0.0,
            self.groups,
            |index, closed| {
                let is_other = standing.bodies[index as usize].entity != self.entity;
                if self.keeps_apart && is_other && closed.center.distance(center) < closed.radius {
                    found = Some(Other::Standing(index));
                }
            },
        );
        found
    }

    /// As [`Self::advance`], for one that the game moves. Its `velocity` is then only the game's push.
    pub(super) fn wish(&mut self, contact: &Contact, step: Step, standing: &Standing) -> f32 {
        let wished = self.velocity_for_game(contact, step, standing);
        self.velocity = self.take_push(step.seconds);
        if self.pace > 0.0 { wished.dot(self.heading) * step.seconds / self.pace } else { 0.0 }
    }

    /// Moves for one step, and returns the seconds that its headway would have taken at its own pace.
    #[inline]
    pub(super) fn advance(
        &mut self,
        parts: &mut PartsItem,
        contact: &Contact,
        step: Step,
        surround: &Surround,
    ) -> f32 {
        let thrown = self.take_push(step.seconds);
        let mut left = step.seconds;
        let mut headway = 0.0;
        self.at_exit = None;

        for _ in 0..MOST_SLIDES {
            if self.delay > 0.0 && thrown == Vec2::ZERO {
                let spent = self.spend_delay(left);
                headway += spent;
                left -= spent;
                parts.shown.mark(step.time(left), self.point());
            }
            if left <= 0.0 {
                break;
            }

            self.velocity = self.velocity(contact, left, step.seconds);
            let velocity = self.velocity + thrown;
            let before = self.spot;
            let spent =
                self.slide(velocity, left, thrown != Vec2::ZERO, contact, surround.standing);
            let moved = self.moved_since(before);
            if self.is_walking() {
                headway += moved.dot(self.heading) / self.pace;
                self.astray += moved.length();
            }

            let began = step.time(left);
            left -= spent;
            if self.spot.tile != before.tile {
                let shape = self.ground.grid.shape();
                parts.shown.mark(began, before.point(shape) + self.to_middle);
                self.enter_tile(parts, step.time(left), surround);
            } else if let Some(end) = self.due_jump() {
                self.jump(end, parts, step.time(left), surround);
            } else if moved != Vec2::ZERO {
                self.find_way();
            }
        }
        headway
    }

    #[inline(always)]
    fn moved_since(&self, before: Spot) -> Vec2 {
        if before.tile == self.spot.tile {
            self.spot.offset - before.offset
        } else {
            before.to(self.spot, self.ground.grid.shape()).as_vec2()
        }
    }

    /// Returns how many of the `left` seconds that took.
    fn spend_delay(&mut self, left: f32) -> f32 {
        let pace = self.speed.on_cost(1);
        let needed = self.delay / pace;
        self.delay = if needed <= left { 0.0 } else { (self.delay - pace * left).max(0.0) };
        needed.min(left)
    }

    /// Goes at `velocity` for as many of the `left` seconds as it safely can, and returns those.
    #[inline(always)]
    fn slide(
        &mut self,
        velocity: Vec2,
        left: f32,
        is_thrown: bool,
        contact: &Contact,
        standing: &Standing,
    ) -> f32 {
        let closed = self.closed_by(standing, 2.0 * LONGEST_SLIDE);
        let from = if closed.is_empty() { Vec2::ZERO } else { self.center() };
        // A longer slide could pass a small body, or the narrow place between two.
        let safe = |circle: &Circle| (circle.radius / 3.0).min(self.radius_at_walls.max(0.05));
        let longest = closed.iter().map(safe).fold(LONGEST_SLIDE, f32::min);

        let spent = left.min(longest / velocity.length());
        let by = Standing::slide(&closed, from, velocity * spent);
        let (before, around) = (self.spot, self.around);
        let ledges = match self.waypoint {
            _ if is_thrown => Ledges::Open,
            Some(waypoint) => Ledges::OpenTo(waypoint.tile),
            None => Ledges::Closed,
        };
        self.ground.slide(&mut self.spot, &mut self.around, by, self.radius_at_walls, ledges);

        let moved = self.moved_since(before);
        let is_idle = !self.is_walking() && !is_thrown;
        let is_too_short =
            is_idle && spent == left && moved.length() < LEAST_MOVE * self.radius_at_walls;
        // Others at rest do not push it from where it has something to break.
        let is_displaced = is_idle
            && !contact.is_jostled
            && self.stops_here()
            && self.arrival.is_none()
            && self.spot.tile != before.tile;
        if is_too_short || is_displaced || Standing::is_entered(&closed, from, from + moved) {
            self.spot = before;
            self.around = around;
        }
        // A wall has taken much of its move, so its line is no longer clear.
        self.must_look |= !is_idle && moved.dot(by) < 0.75 * by.length_squared();
        spent
    }

    fn enter_tile(&mut self, parts: &mut PartsItem, time: f32, surround: &Surround) {
        let cell = self.cell();
        let cost = self.ground.cost(cell);
        if self.speed.base_cost().is_some() && self.ground.is_near_fence(cell) {
            self.delay += f32::from(self.ground.cost_of_fence(parts.tile.0, self.spot.tile));
        }
        self.pace = self.speed.on_cost(cost);
        self.arrive_on_tile(parts, time, surround);
    }

    fn jump(&mut self, end: IVec2, parts: &mut PartsItem, time: f32, surround: &Surround) {
        self.at_exit = self.who_is_on(end, surround.standing);
        if self.at_exit.is_some() {
            return self.find_way();
        }

        let to = self.ground.grid.cell_within(end);
        self.delay += self.speed.delay_of_step(self.ground, self.cell(), to);
        parts.shown.mark(time, self.point());
        self.spot = Spot::middle_of(end);
        self.around = self.ground.surroundings(end);
        self.pace = self.speed.on_cost(self.ground.cost(to));
        self.arrive_on_tile(parts, time, surround);
    }

    fn arrive_on_tile(&mut self, parts: &mut PartsItem, time: f32, surround: &Surround) {
        parts.shown.mark(time, self.point());
        let left = std::mem::replace(&mut parts.tile.0, self.spot.tile);
        let before = Self::distance(self.ground.grid.cell_within(left), parts, surround.guides);
        if parts.agent.trip.course().is_some() {
            parts.agent.bypass_change_detection().trip.follow(self.spot.tile, self.ground, 0);
        }

        let distance = Self::distance(self.cell(), parts, surround.guides);
        self.note_gain(before.saturating_sub(distance));
        let is_on_line = |waypoint: &Waypoint| {
            waypoint.then == Then::GoOn
                && distance < waypoint.distance
                && waypoint.tile.chebyshev_distance(self.spot.tile) > 1
        };
        match self.waypoint.filter(is_on_line) {
            Some(waypoint) if self.tiles_to_look > 0 && !self.must_look => {
                self.waypoint = Some(Waypoint { distance, ..waypoint });
                self.tiles_to_look -= 1;
                self.find_way();
            }
            _ => self.look(parts, surround.guides, surround.prey),
        }
    }
}
