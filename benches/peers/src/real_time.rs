//! Whole frames of agents that have speeds, and of free movers that chase a moving goal.

use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_gridflow::{level::Generator, prelude::*};

use crate::{
    app::app_with,
    boards::patched,
    maps::largest_region,
    plain,
    report::Report,
    support::{Map, time, typical},
};

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
const FRAMES: usize = 300;
/// The goal goes on by a tile in every so many frames: six tiles a second.
const FRAMES_PER_STEP: usize = 10;

/// These ratios are our time over the plain search of `yardstick`, so lower is better.
pub fn measure(yardstick: &Map, report: &mut Report) {
    let walls = plain::walls(&yardstick.board);
    let caves = Generator::caves().generate(512, 512).expect("the size is within the limit");
    let boards = [("caves", caves), ("yardstick", yardstick.board.clone())];
    for (name, board) in boards {
        println!("\nreal time on {name} ({}×{}), with patches", board.width(), board.height());
        let mut tiles = largest_region(&board);
        fastrand::Rng::with_seed(1).shuffle(&mut tiles);
        let board = patched(&board);
        for (kind, radii) in [("free", &[0.3][..]), ("mixed", &mixed_radii()), ("speed", &[])] {
            let plain = typical(|| plain::search(&walls, yardstick.goal()));
            let [few, many] = [10_000, 100_000].map(|count| frames(&board, &tiles, count, radii));
            let mean = |frames: &[Duration]| frames.iter().sum::<Duration>() / FRAMES as u32;
            let slow = few[FRAMES * 99 / 100];
            report.time("plain queue search", plain);
            for (what, figure, time, over) in [
                ("10,000, mean frame", "over_plain", mean(&few), plain),
                ("10,000, 99th percentile", "slow_over_plain", slow, plain),
                ("100,000, mean frame", "growth", mean(&many), mean(&few)),
            ] {
                let name = format!("{kind}_{name}_{figure}");
                report.ratio(what, time, name, time.div_duration_f64(over));
            }
        }
    }
}

/// From 0.15 to 0.5, with one in a hundred of 1 and one in a thousand of 3.
fn mixed_radii() -> Vec<f32> {
    let radius = |index: u16| match index {
        0 => 3.0,
        1..=10 => 1.0,
        _ => 0.15 + 0.05 * f32::from(index % 8),
    };
    (0..1000).map(radius).collect()
}

/// The times of all frames, from the shortest. With no `radii`, the agents keep to tiles.
fn frames(board: &Board, tiles: &[IVec2], count: usize, radii: &[f32]) -> Vec<Duration> {
    let mut app = app_with(board.clone(), Movement::eight_way());
    app.insert_resource(Turns::default())
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
    let walk = board.route(tiles[0], tiles[1]).expect("the tiles are of one region");
    let goal = app.world_mut().spawn((Goal::default(), Tile(tiles[0]))).id();
    let mut radii = radii.iter().cycle();
    for &tile in tiles.iter().cycle().take(count) {
        let mut agent = app.world_mut().spawn((Agent::default(), AgentSpeed::new(4.0), Tile(tile)));
        if let Some(&radius) = radii.next() {
            agent.insert(FreeMover::default().with_radius(radius));
        }
    }
    app.update();

    let there_and_back = walk.tiles().iter().chain(walk.tiles().iter().rev()).cycle();
    let goals = there_and_back.flat_map(|&tile| [Tile(tile); FRAMES_PER_STEP]);
    let frame = |tile| {
        app.world_mut().get_mut::<Tile>(goal).expect("the goal has a tile").set_if_neq(tile);
        time(|| app.update())
    };
    let mut times: Vec<_> = goals.take(FRAMES).map(frame).collect();
    times.sort_unstable();
    times
}
