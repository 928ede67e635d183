//! A thousand agents, each of which gets a new far destination when it arrives. Times are in plain
//! searches of the same map.

use std::{collections::VecDeque, error::Error, path::Path, process::Command, time::Duration};

use bevy::prelude::*;
use bevy_gridflow::{
    plugin::{Chase, Job},
    prelude::*,
};
use clap::ValueEnum;

use crate::{
    app, boards, maps, memory, plain,
    support::{median, typical},
};

const AGENTS: usize = 1000;
const TURNS: usize = 600;
/// Each turn builds a wall, and removes the one that was built this many turns before.
const WALLS: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Case {
    /// The large map, four-way
    Large,
    /// The small map, eight-way, with patches and edits
    Edited,
    /// The same, all solid
    Solid,
    /// Ten times as many on the large map, eight-way, with patches and edits
    Many,
    /// The same, but they are handed jobs
    Jobs,
    /// Twenty hunters after far prey that moves, on the small map with patches
    Hunt,
}

/// Runs each case in a process of its own, since the peak of a process only ever rises.
pub fn measure_all(large: &Path, small: &Path) -> Result<(), Box<dyn Error>> {
    println!("\n{AGENTS} agents with errands over {TURNS} turns, in plain searches");
    for budget in [None, Some("32")] {
        for (case, map) in [
            ("large", large),
            ("edited", small),
            ("solid", small),
            ("many", large),
            ("jobs", large),
            ("hunt", small),
        ] {
            let mut command = Command::new(std::env::current_exe()?);
            command
                .arg(map)
                .args(["--errand", case])
                .args(budget.into_iter().flat_map(|it| ["--budget", it]));
            if !command.status()?.success() {
                return Err(format!("the case `{case}` failed").into());
            }
        }
    }
    Ok(())
}

#[derive(Resource)]
struct Places {
    tiles: Vec<IVec2>,
    rng: fastrand::Rng,
    arrivals: u32,
}

impl Places {
    fn random(&mut self) -> IVec2 {
        self.tiles[self.rng.usize(..self.tiles.len())]
    }
}

fn send_on(
    arrival: On<AgentArrived>,
    jobs: Query<(), With<Job>>,
    mut places: ResMut<Places>,
    mut commands: Commands,
) {
    places.arrivals += 1;
    match arrival.goal {
        None => _ = commands.entity(arrival.entity).insert(Destination::new(places.random())),
        Some(job) if jobs.contains(job) => {
            commands.entity(job).despawn();
            commands.spawn((Job::default(), Tile(places.random())));
        }
        Some(_) => {}
    }
}

/// `floods` is the budget, in floods of the map.
pub fn measure(case: Case, map: &Path, floods: Option<u32>) -> Result<(), Box<dyn Error>> {
    let bare = Level::load(map)?.into_board();
    let mut places = Places {
        tiles: maps::largest_region(&bare),
        rng: fastrand::Rng::with_seed(1),
        arrivals: 0,
    };
    places.rng.shuffle(&mut places.tiles);
    let (walls, goal) = (plain::walls(&bare), places.tiles[0]);
    let (board, movement) = match case {
        Case::Large => (bare, Movement::four_way()),
        _ => (boards::patched(&bare), Movement::eight_way()),
    };
    let mut field = Field::new(movement.clone());
    field.set_goals([goal]);
    let flood = typical(|| field.flood(&board));
    drop(field);
    let budget = floods.map(|floods| floods * board.size().element_product());
    let mut app = app::app_with(board, movement);
    let count = match case {
        Case::Hunt => 20,
        Case::Many | Case::Jobs => 10 * AGENTS,
        _ => AGENTS,
    };
    for index in 0..count {
        let mut agent = app.world_mut().spawn((Agent::default(), Tile(places.tiles[index])));
        if case == Case::Jobs {
            app.world_mut().spawn((Job::default(), Tile(places.random())));
            continue;
        }
        agent.insert(Destination::new(places.random()));
        if case == Case::Solid {
            agent.insert(Solid::default());
        } else if case == Case::Hunt {
            // Hunters are slow, so that their prey stays far.
            let chase = Chase::new(agent.id());
            app.world_mut().spawn((Tile(places.random()), chase, Agent::default().with_period(3)));
        }
    }
    app.insert_resource(places).add_observer(send_on);
    if let Some(tiles) = budget {
        app.insert_resource(SearchBudget::per_turn(tiles));
    }
    app.update();

    let (mut built, mut times, mut plains) = (VecDeque::new(), Vec::new(), Vec::new());
    for turn in 0..TURNS {
        if matches!(case, Case::Edited | Case::Solid | Case::Many | Case::Jobs) {
            let tile = app.world_mut().resource_mut::<Places>().random();
            let mut board = app.world_mut().resource_mut::<Board>();
            built.extend(
                board
                    .set(tile, Terrain::WALL)
                    .filter(|&old| old != Terrain::WALL)
                    .map(|old| (tile, old)),
            );
            if let Some((tile, old)) = (built.len() > WALLS).then(|| built.pop_front()).flatten() {
                board.set(tile, old);
            }
        }
        times.push(app::turn(&mut app));
        if turn % 200 == 0 {
            plains.push(typical(|| plain::search(&walls, goal)));
        }
    }
    let (plain, later) = (median(plains), &times[1..]);
    let mean = later.iter().sum::<Duration>() / later.len() as u32;
    let [first, mean, worst] = [times[0], mean, later.iter().copied().max().unwrap_or_default()]
        .map(|it| it.div_duration_f64(plain));
    let peak = memory::megabytes("VmHWM:").map_or("?".into(), |peak| format!("{peak:.0}"));
    let arrivals = app.world().resource::<Places>().arrivals;
    let budget = floods
        .map(|floods| format!(", budget of {:.1}", (flood * floods).div_duration_f64(plain)))
        .unwrap_or_default();
    println!(
        "  {case:?}{budget}: peak {peak} MB, first turn {first:.1}, mean {mean:.2}, worst later {worst:.1}, {arrivals} arrivals; a plain search is {plain:.2?}"
    );
    Ok(())
}
