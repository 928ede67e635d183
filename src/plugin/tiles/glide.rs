//! Making `Transform`s follow tiles.

use std::time::Duration;

use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};

use super::frames::Frames;
use crate::{
    board::{
        BoardLayout, BoardPlane, BoardShape, Obstacle, OnStorey, Placement,
        spot::to_middle_of_size, storeys_under,
    },
    field::AgentSpeed,
    plugin::{Agent, FreeMover, Solid, Tile, Turns, agents::stride::Stride},
};

const LONGEST_MANUAL_STEP: Duration = Duration::from_millis(125);

/// How the `Transform` of an entity with a [`Tile`] follows it.
///
/// Only the two coordinates in the board's plane are written: depth in 2D, height in 3D, rotation
/// and scale stay the game's, though the height of the entity's storey is added. An [`Obstacle`] or a large agent is placed at the middle of its
/// footprint. The translation is local, so a parent should not be moved unless the layout is
/// [tied](BoardLayout::tied_to) to an entity. A new entity, a teleport and a link that is not stairs
/// do not glide, but jump.
///
/// Pausing `Time<Virtual>` freezes the steps in progress. Those that begin meanwhile are still shown.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Resource, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[type_path = "bevy_gridflow::plugin::tiles::glide"]
pub enum Glide {
    /// A step lasts until the next is due, so that agents walk at an even pace.
    #[default]
    WithTurns,
    /// Every step lasts this long. With zero, entities jump from tile to tile. While the timer runs,
    /// an agent that has an [`AgentSpeed`] keeps to that.
    Lasting(Duration),
    /// No `Transform` is written. [`ManualTransform`] does the same for one entity.
    Off,
}

impl Glide {
    /// How long a step lasts while the timer is paused, and there is no next one to wait for.
    pub(in crate::plugin) fn of_manual_step(self, turns: &Turns) -> Duration {
        match self {
            Self::Lasting(duration) => duration,
            Self::WithTurns | Self::Off => turns.interval().min(LONGEST_MANUAL_STEP),
        }
    }
}

/// Leaves this entity's `Transform` to the game.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default)]
#[expect(clippy::exhaustive_structs, reason = "a marker has no contents")]
#[type_path = "bevy_gridflow::plugin::tiles::glide"]
pub struct ManualTransform;

/// Where an entity is shown, measured in tiles and storeys.
#[derive(Component, Clone, Default)]
#[component(on_add = place_at_once, clone_behavior = Ignore)]
pub(in crate::plugin) struct Gliding {
    /// `None` until it is first placed.
    target: Option<Vec3>,
    /// From the target to where it is shown.
    lag: Vec3,
    /// The share of the step that is still to go.
    left: f32,
    /// The step began while virtual time stood still, so it goes by real time.
    in_real_time: bool,
    /// The last pass that saw it. One that was missed may have had another layout.
    seen: u32,
    /// The translation that it last gave, in the board's plane.
    placed_at: Vec2,
    /// How much of its height is that of its storey.
    lift: f32,
}

impl Gliding {
    /// Whether it is gliding that has given `transform` its place, and not the game.
    pub(in crate::plugin) fn has_placed(&self, transform: &Transform, plane: BoardPlane) -> bool {
        self.placed_at == plane.project(transform.translation)
    }

    /// Starts a step from `old`, and goes the part of it that this frame holds. `pace` is a frame's
    /// share of a step, and `overdue` is the share that has passed since the turn was due.
    #[inline]
    fn begin_step(&mut self, old: Vec3, target: Vec3, pace: f32, overdue: f32) {
        (self.lag, self.left) = if self.left == 0.0 {
            (old - target, 1.0 - if overdue > 0.0 { overdue } else { pace })
        } else if self.left <= 2.0 * pace {
            // The last step ends within about this frame. Carrying it over keeps the speed even.
            (old - target, 1.0 + self.left - pace)
        } else {
            (old + self.lag * self.left - target, 1.0 - pace)
        };
    }
}

#[inline]
fn middle(shape: BoardShape, tile: &Tile, obstacle: Option<&Obstacle>) -> Vec3 {
    let Some(obstacle) = obstacle else { return shape.center_3d(tile.0) };
    let shift = |tile: IVec2| shape.center(tile) - tile.on_storey(0).as_vec2();
    let lines = obstacle.size().min(UVec2::splat(2)).as_ivec2();
    let point =
        obstacle.middle(tile.0) + shift(tile.0).midpoint(shift(tile.saturating_add(lines - 1)));
    point.extend(tile.storey() as f32)
}

/// The `height` of an entity that has `lift` from its storey, once it is on `storey`.
#[cold]
fn lifted(height: f32, lift: &mut f32, storey: f32, storey_height: f32) -> f32 {
    let own = height - *lift;
    // It has another storey's height if it was loaded, or lacks that of its own if the game wrote it.
    let surplus =
        if storey_height == 0.0 { 0.0 } else { storeys_under(own, storey_height) * storey_height };
    let old_lift = std::mem::replace(lift, storey * storey_height);
    height + (*lift - old_lift - surplus)
}

#[inline(always)]
pub(in crate::plugin) fn show_at(
    point: Vec3,
    placement: Placement,
    plane: BoardPlane,
    lift: &mut f32,
    transform: &mut Mut<Transform>,
) {
    let (place, now) = (placement.to_world(point), transform.translation);
    let mut height = |now, storey_height| {
        if point.z == 0.0 && *lift == 0.0 { now } else { lifted(now, lift, point.z, storey_height) }
    };
    let translation = match plane {
        BoardPlane::Xy => place.with_z(height(now.z, placement.up.z)),
        BoardPlane::Xz => place.with_y(height(now.y, placement.up.y)),
    };
    if now != translation {
        transform.translation = translation;
    }
}

/// Places a new entity now, since the game may read its `Transform` before the end of the frame.
fn place_at_once(mut world: DeferredWorld, context: HookContext) {
    let (entity, glides) =
        (world.entity(context.entity), world.get_resource() != Some(&Glide::Off));
    let tile = entity.get().filter(|_| {
        glides && !entity.contains::<ManualTransform>() && !entity.contains::<FreeMover>()
    });
    if let Some(&layout) = world.get_resource::<BoardLayout>()
        && let Some(point) = tile.map(|tile| middle(layout.shape(), tile, entity.get()))
        && let Some(mut transform) = world.get_mut(context.entity)
    {
        let mut lift = 0.0;
        show_at(point, layout.placement(), layout.plane(), &mut lift, &mut transform);
        let placed_at = layout.plane().project(transform.translation);
        if let Some(mut gliding) = world.get_mut::<Gliding>(context.entity) {
            gliding.placed_at = placed_at;
            gliding.lift = lift;
        }
    }
}

pub(in crate::plugin) fn follow_tiles(
    glide: Option<Res<Glide>>,
    layout: Option<Res<BoardLayout>>,
    turns: Option<Res<Turns>>,
    time: Option<Res<Time>>,
    virtual_time: Option<Res<Time<Virtual>>>,
    real_time: Option<Res<Time<Real>>>,
    mut entities: Query<
        (
            &Tile,
            &mut Gliding,
            &mut Transform,
            Option<&Agent>,
            Option<&Obstacle>,
            Option<&ChildOf>,
            Has<AgentSpeed>,
            Has<Solid>,
        ),
        (Without<ManualTransform>, Without<FreeMover>),
    >,
    frames: Frames,
    mut last_turn: Local<u64>,
    mut passes: Local<u32>,
) {
    let (Some(glide), Some(layout), Some(turns)) = (glide, layout, turns) else { return };
    let turns_run =
        turns.number().saturating_sub(std::mem::replace(&mut *last_turn, turns.number()));
    let (duration, by_period) = match *glide {
        Glide::WithTurns if turns.is_paused() => (glide.of_manual_step(&turns), false),
        Glide::WithTurns => (turns.interval(), true),
        Glide::Lasting(duration) => (duration, false),
        Glide::Off => return,
    };
    // An app with no `Time` could never finish a glide, so there each ends at once.
    let pace_of = |delta: Option<Duration>, duration: Duration| {
        delta.filter(|_| !duration.is_zero()).map_or(1e9, |delta| delta.div_duration_f32(duration))
    };
    let pace = pace_of(time.map(|time| time.delta()), duration);
    let real_pace = pace_of(real_time.map(|time| time.delta()), duration.min(LONGEST_MANUAL_STEP));
    let frozen = virtual_time.is_some_and(|time| time.is_paused() || time.relative_speed() == 0.0);
    let overdue =
        if by_period && turns_run > 0 { pace_of(Some(turns.elapsed()), duration) } else { 0.0 };
    // A turn that was asked for between two of the timer's is not overdue.
    let overdue = if overdue <= pace { overdue } else { 0.0 };
    let share_to_come = (1.0 - turns.elapsed().div_duration_f32(turns.interval())).max(0.0);
    let longest_glide = turns_run.max(1) as f32;
    let place_all = layout.is_changed() || glide.is_changed();
    let (layout, last_pass, this_pass) = (*layout, *passes, passes.wrapping_add(1));
    *passes = this_pass;
    let (placement, is_tied) = (layout.placement(), layout.tied_entity().is_some());

    entities.iter_mut().fold(
        (),
        #[inline(always)]
        |(), (tile, mut gliding, mut transform, agent, obstacle, child_of, has_speed, is_solid)| {
            let stride = agent
                .filter(|_| has_speed || is_solid && by_period)
                .and_then(|agent| agent.trip.stride());
            let on_the_way = stride.and_then(|it| it.point(*tile, layout.shape(), share_to_come));
            let to_middle =
                agent.filter(|_| obstacle.is_none()).map_or(0.0, |it| to_middle_of_size(it.size()));
            let target = middle(layout.shape(), tile, obstacle)
                + vec3(to_middle, to_middle, 0.0)
                + on_the_way.map_or(Vec3::ZERO, |point| point - layout.shape().center_3d(tile.0));
            let gliding = gliding.bypass_change_detection();
            let missed = std::mem::replace(&mut gliding.seen, this_pass) != last_pass;
            let old = gliding.target.replace(target);
            let moved = old != Some(target);
            let may_be_misplaced = missed || place_all || transform.is_changed() || is_tied;
            if !moved && gliding.left == 0.0 && !may_be_misplaced {
                return;
            }
            gliding.in_real_time = if moved { frozen } else { gliding.in_real_time };
            let period = agent.filter(|_| by_period).map_or(1.0, |agent| agent.period().into());
            let pace = if gliding.in_real_time { real_pace } else { pace / period };
            let longest_glide = longest_glide.max(stride.map_or(0, Stride::steps_behind) as f32);
            match old.filter(|old| !missed && (*old - target).abs().max_element() <= longest_glide)
            {
                None => gliding.left = 0.0,
                // With the timer running, its stride already says where it is in each frame.
                Some(_) if on_the_way.is_some() && !turns.is_paused() => gliding.left = 0.0,
                Some(old) if moved => gliding.begin_step(old, target, pace, overdue / period),
                Some(_) => gliding.left -= pace,
            }
            gliding.left = gliding.left.max(0.0);
            let placement = frames.localized(placement, &layout, child_of);
            let point = target + gliding.lag * gliding.left;
            show_at(point, placement, layout.plane(), &mut gliding.lift, &mut transform);
            gliding.placed_at = layout.plane().project(transform.translation);
        },
    );
}
