//! Free movers beside dodgy_2d, the avoidance of bevy_landmass: time, overlap and headway.

use std::{borrow::Cow, collections::HashMap, time::Duration};

use bevy::prelude::*;
use bevy_gridflow::prelude::*;

use crate::{app::app_with, report::Report, support::time};

const SIDE: i32 = 400;
/// Each of two blocks is this many movers wide, and twice as many high.
const BLOCK: i32 = 50;
const RADIUS: f32 = 0.3;
const SPEED: f32 = 4.0;
const SECONDS: u32 = 20;
/// As many as our own turns take.
const STEPS_PER_SECOND: u32 = 32;

#[derive(Clone, Copy)]
struct Walk {
    from: IVec2,
    to: IVec2,
}

/// Runs a horde for a second, and returns the time that took and where all then are.
type Second<'a> = dyn FnMut() -> (Duration, Vec<Vec2>) + 'a;

/// Two blocks on open ground, a mover to a tile, that walk through each other or to one point.
pub fn measure(report: &mut Report) {
    let middle = IVec2::splat(SIDE / 2);
    let cases = [("crossing", [at_x(0), at_x(SIDE - 1)]), ("gathering", [middle; 2])];
    for (name, [west, east]) in cases {
        let mut walks = Vec::new();
        for offset in
            (0..2 * BLOCK * BLOCK).map(|index| ivec2(5 + index % BLOCK, index / BLOCK - BLOCK))
        {
            walks.push(Walk { from: middle + offset, to: west });
            walks.push(Walk { from: middle + offset * ivec2(-1, 1), to: east });
        }

        println!("\n{} free movers, {name}", walks.len());
        let theirs = play("dodgy_2d", &walks, &mut with_dodgy(&walks));
        let ours = play("ours", &walks, &mut with_ours(&walks));
        report.time("a second, with dodgy_2d", theirs);
        report.versus("a second", ours, format!("{name}_dodgy_over_ours"), theirs);
    }
}

fn at_x(x: i32) -> IVec2 {
    ivec2(x, SIDE / 2)
}

/// Prints how well it went, and returns the mean time of a second.
fn play(who: &str, walks: &[Walk], second: &mut Second) -> Duration {
    let mut total = Duration::ZERO;
    let mut overlaps = Vec::new();
    let mut places = Vec::new();
    for _ in 0..SECONDS {
        let time;
        (time, places) = second();
        total += time;
        overlaps.extend(deepest_overlaps(&places));
    }

    overlaps.sort_by(f32::total_cmp);
    let mean = overlaps.iter().sum::<f32>() / overlaps.len() as f32;
    let high = overlaps[overlaps.len() * 99 / 100];
    let gain = |(walk, place): (&Walk, &Vec2)| {
        walk.to.as_vec2().distance(walk.from.as_vec2()) - walk.to.as_vec2().distance(*place)
    };
    let headway = walks.iter().zip(&places).map(gain).sum::<f32>() / walks.len() as f32;
    println!(
        "  {who}: overlap of {:.1}% of a width, 99th percentile {:.1}%; {headway:.1} tiles of headway",
        100.0 * mean,
        100.0 * high,
    );
    total / SECONDS
}

/// Places by the squares of `side` that they are in.
struct Buckets {
    side: f32,
    indices: HashMap<IVec2, Vec<usize>, bevy::platform::hash::FixedHasher>,
}

impl Buckets {
    fn of(places: impl Iterator<Item = Vec2>, side: f32) -> Self {
        let mut buckets = Self { side, indices: default() };
        for (index, place) in places.enumerate() {
            buckets.indices.entry((place / side).floor().as_ivec2()).or_default().push(index);
        }
        buckets
    }

    fn around(&self, place: Vec2) -> impl Iterator<Item = usize> {
        let own = (place / self.side).floor().as_ivec2();
        let squares = (0..9).map(move |index| own + ivec2(index % 3, index / 3) - 1);
        squares.filter_map(|square| self.indices.get(&square)).flatten().copied()
    }
}

/// For each, as a share of its width.
fn deepest_overlaps(places: &[Vec2]) -> impl Iterator<Item = f32> {
    let buckets = Buckets::of(places.iter().copied(), 2.0 * RADIUS);
    places.iter().enumerate().map(move |(index, &place)| {
        let others = buckets.around(place).filter(|&other| other != index);
        others.map(|other| 1.0 - place.distance(places[other]) / (2.0 * RADIUS)).fold(0.0, f32::max)
    })
}

/// Whole turns, with fields and states.
fn with_ours(walks: &[Walk]) -> impl FnMut() -> (Duration, Vec<Vec2>) {
    let mut app = app_with(Board::new(SIDE as u32, SIDE as u32), Movement::eight_way());
    app.insert_resource(BoardLayout::xy(1.0));
    let mut spawn = |walk: &Walk| {
        let body = (FreeMover::default().with_radius(RADIUS), AgentSpeed::new(SPEED));
        app.world_mut().spawn((body, Tile(walk.from), Destination::new(walk.to))).id()
    };
    let movers: Vec<_> = walks.iter().map(&mut spawn).collect();

    move || {
        let world = app.world_mut();
        let turns = world.resource::<Turns>().rate() as u32;
        let time = time(|| (0..turns).for_each(|_| world.run_turn()));
        let places = movers.iter().filter_map(|&mover| world.get::<Transform>(mover));
        (time, places.map(|place| place.translation.truncate()).collect())
    }
}

/// Its avoidance alone, with neighbours from a grid, since its own simulator compares all pairs.
fn with_dodgy(walks: &[Walk]) -> impl FnMut() -> (Duration, Vec<Vec2>) {
    const SEEN_WITHIN: f32 = 1.5;
    const STEP: f32 = 1.0 / STEPS_PER_SECOND as f32;
    let options = dodgy_2d::AvoidanceOptions {
        obstacle_margin: 0.0,
        time_horizon: 0.25,
        obstacle_time_horizon: 0.25,
    };
    let theirs = |tile: IVec2| dodgy_2d::Vec2::new(tile.x as f32, tile.y as f32);
    let place_of = |agent: &dodgy_2d::Agent| vec2(agent.position.x, agent.position.y);
    let spawn = |walk: &Walk| dodgy_2d::Agent {
        position: theirs(walk.from),
        velocity: dodgy_2d::Vec2::ZERO,
        radius: RADIUS,
        avoidance_responsibility: 1.0,
    };
    let mut agents: Vec<_> = walks.iter().map(spawn).collect();

    let step = move |agents: &mut Vec<dodgy_2d::Agent>| {
        let buckets = Buckets::of(agents.iter().map(place_of), SEEN_WITHIN);
        let mut neighbors = Vec::new();
        let mut velocities = Vec::with_capacity(agents.len());
        for (index, (agent, walk)) in agents.iter().zip(walks).enumerate() {
            let others = buckets.around(place_of(agent)).filter(|&other| other != index);
            let seen = others.map(|other| &agents[other]);
            neighbors.clear();
            neighbors.extend(
                seen.filter(|other| other.position.distance(agent.position) < SEEN_WITHIN)
                    .map(Cow::Borrowed),
            );
            let wish = ((theirs(walk.to) - agent.position) / STEP).clamp_length_max(SPEED);
            velocities.push(agent.compute_avoiding_velocity(
                &neighbors,
                &[],
                wish,
                SPEED,
                STEP,
                &options,
            ));
        }
        for (agent, velocity) in agents.iter_mut().zip(velocities) {
            agent.velocity = velocity;
            agent.position += velocity * STEP;
        }
    };
    move || {
        let time = time(|| (0..STEPS_PER_SECOND).for_each(|_| step(&mut agents)));
        (time, agents.iter().map(place_of).collect())
    }
}
