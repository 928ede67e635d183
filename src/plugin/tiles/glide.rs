//! Making `Transform`s follow tiles.

use std::time::Duration;

use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};

use crate::{
    board::{BoardLayout, BoardPlane, Obstacle},
    plugin::{Agent, Tile, Turns},
};

/// How the `Transform` of an entity with a [`Tile`] follows it.
///
/// Only the two coordinates in the board's plane are written: depth in 2D, height in 3D, rotation
/// and scale stay the game's. An [`Obstacle`] is placed at the middle of its footprint. The
/// translation is local, so a parent should not be moved. A new entity, a teleport and a link do
/// not glide, but jump.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Resource, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Glide {
    /// A step lasts until the next is due, so that agents walk at an even pace.
    #[default]
    WithTurns,
    /// Every step lasts this long. With zero, entities jump from tile to tile.
    Lasting(Duration),
    /// No `Transform` is written. [`ManualTransform`] does the same for one entity.
    Off,
}

/// Leaves this entity's `Transform` to the game.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default)]
#[expect(clippy::exhaustive_structs, reason = "a marker has no contents")]
pub struct ManualTransform;

/// Where an entity is shown, measured in tiles.
#[derive(Component, Clone, Default)]
#[component(on_add = place_at_once)]
pub(in crate::plugin) struct Gliding {
    /// `None` until it is first placed.
    target: Option<Vec2>,
    /// From the target to where it is shown.
    lag: Vec2,
    /// The share of the step that is still to go.
    left: f32,
}

#[inline]
fn middle(tile: &Tile, obstacle: Option<&Obstacle>) -> Vec2 {
    obstacle.map_or(tile.as_vec2(), |obstacle| obstacle.middle(tile.0))
}

#[inline(always)]
fn show_at(point: Vec2, layout: &BoardLayout, transform: &mut Mut<Transform>) {
    let (place, now) = (layout.point_to_world(point), transform.translation);
    let translation = match layout.plane() {
        BoardPlane::Xy => place.with_z(now.z),
        BoardPlane::Xz => place.with_y(now.y),
    };
    if now != translation {
        transform.translation = translation;
    }
}

/// Places a new entity now, since the game may read its `Transform` before the end of the frame.
fn place_at_once(mut world: DeferredWorld, context: HookContext) {
    let (entity, glides) =
        (world.entity(context.entity), world.get_resource() != Some(&Glide::Off));
    let tile = entity.get().filter(|_| glides && !entity.contains::<ManualTransform>());
    if let Some(point) = tile.map(|tile| middle(tile, entity.get()))
        && let Some(&layout) = world.get_resource::<BoardLayout>()
        && let Some(mut transform) = world.get_mut(context.entity)
    {
        show_at(point, &layout, &mut transform);
    }
}

pub(in crate::plugin) fn follow_tiles(
    glide: Option<Res<Glide>>,
    layout: Option<Res<BoardLayout>>,
    turns: Option<Res<Turns>>,
    time: Option<Res<Time>>,
    mut entities: Query<
        (&Tile, &mut Gliding, &mut Transform, Option<&Agent>, Option<&Obstacle>),
        Without<ManualTransform>,
    >,
    mut last_turn: Local<u64>,
) {
    /// With the timer paused there is no next step to wait for, so one takes at most this long.
    const LONGEST_MANUAL_STEP: Duration = Duration::from_millis(125);
    let (Some(glide), Some(layout), Some(turns)) = (glide, layout, turns) else { return };
    let turns_run =
        turns.number().saturating_sub(std::mem::replace(&mut *last_turn, turns.number()));
    let (duration, by_period) = match *glide {
        Glide::WithTurns if turns.is_paused() => (turns.interval().min(LONGEST_MANUAL_STEP), false),
        Glide::WithTurns => (turns.interval(), true),
        Glide::Lasting(duration) => (duration, false),
        Glide::Off => return,
    };
    // An app with no `Time` could never finish a glide, so there each ends at once.
    let pace = time
        .filter(|_| !duration.is_zero())
        .map_or(f32::MAX, |time| time.delta().div_duration_f32(duration));
    let longest_glide = turns_run.max(1) as f32;
    let place_all = layout.is_changed() || glide.is_changed();
    let layout = *layout;

    entities.iter_mut().fold(
        (),
        #[inline(always)]
        |(), (tile, mut gliding, mut transform, agent, obstacle)| {
            let target = middle(tile, obstacle);
            let gliding = gliding.bypass_change_detection();
            if gliding.target != Some(target) {
                let near = gliding
                    .target
                    .filter(|old| (*old - target).abs().max_element() <= longest_glide);
                let lag = near.map_or(Vec2::ZERO, |old| old + gliding.lag * gliding.left - target);
                *gliding = Gliding { target: Some(target), lag, left: 1.0 };
            } else if gliding.left == 0.0 && !place_all && !transform.is_changed() {
                return;
            }
            let slow = agent.filter(|agent| by_period && agent.period() > 1);
            gliding.left = (gliding.left
                - slow.map_or(pace, |agent| pace / f32::from(agent.period())))
            .max(0.0);
            show_at(target + gliding.lag * gliding.left, &layout, &mut transform);
        },
    );
}
