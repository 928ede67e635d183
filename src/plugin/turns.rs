//! Running turns, on a timer or on request.

mod timer;

use bevy::{platform::time::Instant, prelude::*};

pub use timer::Turns;

use super::{GridflowSystems, Turn, diagnostics::Work, update::update_fields};

pub(super) fn plugin(app: &mut App) {
    app.register_type::<Turns>()
        .init_resource::<Turns>()
        .add_systems(PostUpdate, run_due_turns.in_set(GridflowSystems::Turns));
}

pub(super) fn run_due_turns(world: &mut World) {
    let delta = world.get_resource::<Time>().map(Time::delta).unwrap_or_default();
    let Some(mut turns) = world.get_resource_mut::<Turns>() else { return };
    let timer_ran = !turns.is_paused();
    for _ in 0..turns.bypass_change_detection().take_due(delta) {
        run_turn(world);
        // A game that pauses from inside a turn, at game over say, wants no more in this frame.
        if timer_ran && world.get_resource::<Turns>().is_none_or(Turns::is_paused) {
            break;
        }
    }
}

pub(super) fn run_turn(world: &mut World) {
    let start = Instant::now();
    let ran = world.try_schedule_scope(Turn, |world, turn| {
        let turn_time = world.get_resource_mut::<Turns>().map(|mut turns| turns.begin_turn());
        let frame_time = replace_time(world, turn_time);

        update_fields(world);
        turn.run(world);
        update_fields(world);

        replace_time(world, frame_time);
    });
    match (ran, world.get_resource_mut::<Turns>()) {
        (Err(_), None) => warn_once!("a turn cannot be run without `GridflowPlugin`"),
        // A turn is under way, so this one has to wait for it.
        (Err(_), Some(mut turns)) => turns.step(),
        (Ok(()), _) => world.get_resource_or_init::<Work>().turn_time += start.elapsed(),
    }
}

/// Returns the `Time` that there was, if it was replaced.
fn replace_time(world: &mut World, time: Option<Time>) -> Option<Time> {
    let time = time?;
    Some(std::mem::replace(&mut *world.get_resource_mut::<Time>()?, time))
}
