//! bevy_ggrs rolls back in every frame, plays those frames again, and compares their checksums.

#[path = "../suite/support"]
#[allow(dead_code, reason = "the main suite uses the rest")]
mod support {
    pub mod geometry;
    pub mod mix;
    pub mod random;
}

use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_ggrs::{LocalInputs, RollbackFrameCount, prelude::*};
use bevy_gridflow::{plugin::SpawnOrder, prelude::*};
use bevy_gridflow_rollback::roll_back_gridflow;

use support::{
    mix,
    random::{Dice, cases},
};

type Config = GgrsConfig<u8>;

const FRAMES: i32 = 40;

#[derive(Resource, Deref)]
struct Players(Dice);

/// Counts the events, so that one which is told twice or not at all changes the checksum.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Hash)]
struct Told {
    steps: u32,
    arrivals: u32,
    losses: u32,
}

#[derive(Resource, Default)]
struct Mismatches(u32);

/// The players act after the turn too, so that a snapshot holds orders that no turn has seen.
fn frame(world: &mut World) {
    let frame = world.resource::<RollbackFrameCount>().0 as u64;
    let [mut before, mut after] =
        [0, 1].map(|half| world.resource::<Players>().for_moment(2 * frame + half));
    mix::play(world, &mut before, Rollback);
    world.run_turn();
    mix::play(world, &mut after, Rollback);
}

fn game(dice: &Dice, frames_rolled_back: usize) -> App {
    let session = SessionBuilder::<Config>::new().with_num_players(1).unwrap();
    let session =
        session.with_check_distance(frames_rolled_back).add_player(PlayerType::Local, 0).unwrap();

    let mut app = App::new();
    app.add_plugins((MinimalPlugins, GridflowPlugin::default(), GgrsPlugin::<Config>::default()))
        .add_plugins(roll_back_gridflow)
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 59))
        .insert_resource(Session::SyncTest(session.start_synctest_session().unwrap()))
        .insert_resource(Turns::manual())
        .insert_resource(Players(dice.for_moment(0)))
        .init_resource::<Told>()
        .init_resource::<Mismatches>()
        .rollback_resource_with_copy::<Told>()
        .checksum_resource_with_hash::<Told>()
        .checksum_component_with_hash::<Agent>()
        .checksum_component_with_hash::<AgentState>()
        .checksum_component_with_hash::<Solid>()
        .checksum_component_with_hash::<SpawnOrder>()
        .checksum_component_with_hash::<Tile>()
        .add_systems(ReadInputs, |mut commands: Commands| {
            commands.insert_resource(LocalInputs::<Config>([(0, 0)].into()));
        })
        .add_systems(GgrsSchedule, frame)
        .add_observer(|_: On<AgentStepped>, mut told: ResMut<Told>| told.steps += 1)
        .add_observer(|_: On<AgentArrived>, mut told: ResMut<Told>| told.arrivals += 1)
        .add_observer(|_: On<AgentLostRoute>, mut told: ResMut<Told>| told.losses += 1)
        .add_observer(|_: On<SyncTestMismatch>, mut mismatches: ResMut<Mismatches>| {
            mismatches.0 += 1
        });

    let world = app.world_mut();
    mix::set_up(world, &mut dice.for_moment(0), Rollback);
    for field in world.resource::<mix::Fields>().0.clone() {
        world.entity_mut(field).insert(Rollback);
    }
    app
}

/// Where everything is at the end, and what was told.
fn play(mut app: App) -> (Vec<(SpawnOrder, IVec2)>, Told) {
    while app.world().resource::<RollbackFrameCount>().0 < FRAMES {
        app.update();
        assert_eq!(app.world().resource::<Mismatches>().0, 0);
    }

    let world = app.world_mut();
    let mut placed = world.query::<(&SpawnOrder, &Tile)>();
    let placed = placed.iter(world).sort::<&SpawnOrder>().map(|(&order, tile)| (order, tile.0));
    (placed.collect(), *world.resource())
}

#[test]
fn a_random_mix_stays_in_sync_and_ends_as_one_that_never_rolled_back() {
    let mut steps = 0;
    cases(4, |dice| {
        let [steady, rolled_back] = [0, 3].map(|frames| play(game(dice, frames)));
        assert_eq!(steady, rolled_back);
        steps += steady.1.steps;
    });
    assert!(steps > 1000, "only {steps} steps were taken");
}
