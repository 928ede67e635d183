//! What frames do for free movers: showing the last turn's way, and advising a game that moves them.

use std::time::Duration;

use bevy::{ecs::query::QueryData, prelude::*};

use super::{
    mover::{Mover, Parts, Step},
    prey::Prey,
};
use crate::{
    board::{BoardLayout, OnStorey, spot::to_middle_of_size},
    crowd::free::{Contact, Standing},
    field::AgentSpeed,
    plugin::{
        Chase, Destination, FollowRoute, FreeMover, Glide, ManualTransform, Tile, Turns,
        agents::guides::GuideSources,
        tiles::{frames::Frames, glide::show_at},
    },
};

/// Where a mover was at some moment of the last turn.
#[derive(Clone, Copy)]
struct Mark {
    /// The share of the turn that had passed.
    time: f32,
    point: Vec2,
}

/// How a free mover is shown. No move depends on it.
#[derive(Component, Clone, Default)]
#[component(clone_behavior = Ignore)]
pub(in crate::plugin) struct Shown {
    /// Its way in the last turn. The line between two marks is clear of walls, unless it takes no time.
    way: Vec<Mark>,
    /// The point of that way that it is shown at.
    pub(super) point: Vec2,
    /// The storey that frames show it on, which on stairs is between two.
    storey: Option<f32>,
    /// How much of its height is that of its storey.
    lift: f32,
    /// For one that the game moves, the tile that it was last told to jump to.
    pub(super) jump: Option<IVec2>,
    /// Its translation in the board's plane and its tile, as the plugin last left them.
    translation: Option<Vec2>,
    pub(super) tile: Option<IVec2>,
    /// For one that the game moves, how things stood in the last turn.
    pub(super) advice: Option<Box<Advice>>,
}

#[derive(Clone)]
pub(super) struct Advice {
    pub(super) tile: IVec2,
    pub(super) contact: Contact,
    pub(super) prey: Option<Prey>,
    /// Of the game's own push, in tiles a second.
    pub(super) thrown: Vec2,
}

impl Shown {
    #[inline]
    pub(super) fn is_other_than(&self, layout: &BoardLayout, transform: &Transform) -> bool {
        self.translation != Some(layout.plane().project(transform.translation))
    }

    #[inline]
    pub(super) fn note(&mut self, layout: &BoardLayout, transform: &Transform) {
        self.translation = Some(layout.plane().project(transform.translation));
    }

    /// Begins a new way.
    #[inline]
    pub(super) fn stand_at(&mut self, point: Vec2) {
        self.way.clear();
        self.mark(0.0, point);
        self.point = point;
    }

    #[inline]
    pub(super) fn mark(&mut self, time: f32, point: Vec2) {
        self.way.push(Mark { time, point });
    }

    /// Ends its way where the last turn did.
    pub(super) fn stop(&mut self) {
        self.advice = None;
        if let Some(last) = self.way.last() {
            self.stand_at(last.point);
        }
    }

    pub(super) fn shift(&mut self, by: Vec2) {
        self.way.iter_mut().for_each(|mark| mark.point += by);
        self.point += by;
    }

    /// Goes by at most `rise` from where the last frame showed it, and returns where that is.
    #[inline]
    fn climb_to(&mut self, storey: f32, rise: f32) -> f32 {
        let left =
            self.storey.map(|shown| storey - shown).filter(|left| left.abs() <= 1.0).unwrap_or(0.0);
        *self.storey.insert(storey - left.signum() * (left.abs() - rise).max(0.0))
    }

    #[inline]
    fn point_at(&self, time: f32) -> Option<Vec2> {
        let next = self.way.partition_point(|mark| mark.time <= time);
        let from = self.way.get(next.checked_sub(1)?)?;
        let Some(to) = self.way.get(next) else { return Some(from.point) };
        Some(from.point + (to.point - from.point) * ((time - from.time) / (to.time - from.time)))
    }
}

/// How much of the last turn has been shown.
#[derive(Resource, Default)]
pub(super) struct Clock {
    /// `None` until a frame has shown any.
    share: Option<f32>,
    /// The turn began while virtual time stood still.
    in_real_time: bool,
    /// Since the turn, while the timer was paused.
    paused_for: Duration,
}

impl Clock {
    pub(super) fn begin_turn(&mut self) {
        *self = default();
    }

    /// Whether no turn is to be expected. A game that runs them itself does so at about their rate.
    fn has_stopped(&self, turns: &Turns) -> bool {
        turns.is_paused() && self.paused_for > turns.interval().saturating_mul(2)
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Showing {
    shown: &'static mut Shown,
    tile: &'static Tile,
    speed: Option<&'static AgentSpeed>,
    transform: &'static mut Transform,
    child_of: Option<&'static ChildOf>,
}

type MovedByPlugin = (With<FreeMover>, With<Tile>, Without<ManualTransform>);

/// `seconds` have passed since the last frame. Without them it is the turn itself that is shown.
fn show(
    time: f32,
    seconds: Option<f32>,
    layout: &BoardLayout,
    frames: &Frames,
    movers: &mut Query<Showing, MovedByPlugin>,
) {
    let placement = layout.placement();
    movers.iter_mut().for_each(
        |ShowingItem { mut shown, tile, speed, mut transform, child_of }| {
            let Some(point) = shown.point_at(time) else { return };
            let placement = frames.localized(placement, layout, child_of);
            let mut storey = tile.storey() as f32;
            if let Some(seconds) = seconds {
                storey = shown.climb_to(
                    storey,
                    seconds * speed.map_or(f32::MAX, |speed| speed.tiles_per_second()),
                );
            }
            show_at(
                point.extend(storey),
                placement,
                layout.plane(),
                &mut shown.lift,
                &mut transform,
            );
            shown.point = point;
            shown.note(layout, &transform);
        },
    );
}

/// So that what a game reads of `Transform`s in a turn does not depend on frames.
pub(super) fn show_end_of_turn(
    layout: Option<Res<BoardLayout>>,
    frames: Frames,
    mut movers: Query<Showing, MovedByPlugin>,
) {
    if let Some(layout) = layout {
        show(f32::INFINITY, None, &layout, &frames, &mut movers);
    }
}

pub(super) fn show_frame(
    layout: Option<Res<BoardLayout>>,
    turns: Option<Res<Turns>>,
    glide: Option<Res<Glide>>,
    virtual_time: Option<Res<Time<Virtual>>>,
    real_time: Option<Res<Time<Real>>>,
    frames: Frames,
    mut clock: ResMut<Clock>,
    mut movers: Query<Showing, MovedByPlugin>,
    mut settings: Query<&mut FreeMover>,
) {
    let (Some(layout), Some(turns)) = (layout, turns) else { return };
    let seconds = real_time.as_ref().map_or(f32::MAX, |time| time.delta_secs());
    let share = if !turns.is_paused() {
        let share = turns.elapsed().div_duration_f32(turns.interval());
        // After a pause the timer is behind what was shown meanwhile.
        share.max(clock.share.unwrap_or(0.0))
    } else if let Some((virtual_time, real_time)) = virtual_time.zip(real_time) {
        if clock.share.is_none() {
            clock.in_real_time = virtual_time.effective_speed() == 0.0;
        }
        let delta = if clock.in_real_time { real_time.delta() } else { virtual_time.delta() };
        clock.paused_for += delta;
        let duration = glide.map_or(default(), |glide| *glide).of_manual_step(&turns);
        clock.share.unwrap_or(0.0) + delta.div_duration_f32(duration)
    } else {
        1.0
    };

    // It is no number if a step takes no time, and then this gives 1.
    clock.share = Some(share.min(1.0));
    show(
        if share < 1.0 { share } else { f32::INFINITY },
        Some(seconds),
        &layout,
        &frames,
        &mut movers,
    );

    if clock.has_stopped(&turns) {
        settings
            .iter_mut()
            .for_each(|mut free| free.bypass_change_detection().velocity = Vec3::ZERO);
    }
}

/// Says how each mover that the game moves would like to go from where it is now.
pub(super) fn advise(
    sources: GuideSources,
    layout: Option<Res<BoardLayout>>,
    turns: Option<Res<Turns>>,
    standing: Res<Standing>,
    mut movers: Query<
        (Parts, Has<Destination>, Has<Chase>, Has<FollowRoute>),
        With<ManualTransform>,
    >,
) {
    let (Some(layout), Some(turns)) = (layout, turns) else { return };
    if movers.is_empty() {
        return;
    }

    let guides = sources.guides();
    let placement = layout.placement();
    let shape = layout.shape();
    let step = Step::of(turns.interval());
    for (mut parts, has_destination, has_chase, has_route) in &mut movers {
        let trip = &parts.agent.trip;
        let has_target = has_destination || has_chase || has_route || trip.hold().is_some();
        let awaits_course = has_target && trip.course().is_none();
        let advice = parts.shown.advice.as_deref().cloned();

        let mut velocity = advice.as_ref().map_or(Vec2::ZERO, |advice| advice.thrown);
        let mut jump = None;
        if let Some(mut mover) = Mover::new(&parts, &guides).filter(|_| !awaits_course) {
            mover.look(&parts, &guides, &|_| advice.as_ref()?.prey);
            let contact = advice.as_ref().map_or_else(default, |advice| advice.contact);
            velocity += mover.velocity_for_game(&contact, step, &standing);
            jump = mover.due_jump().filter(|&end| mover.who_is_on(end, &standing).is_none());
        }

        let to_middle = to_middle_of_size(parts.agent.size());
        let free = parts.free.bypass_change_detection();
        free.velocity = placement.vector_to_world(velocity / shape.point_scale());
        free.jump_target = jump.map(|tile| {
            placement.to_world(shape.center_3d(tile) + vec3(to_middle, to_middle, 0.0))
        });
        parts.shown.jump = jump;
    }
}
