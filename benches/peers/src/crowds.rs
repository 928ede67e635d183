//! Crowds on the public maps of Stern et al., beside reference planners, with every move checked.

use std::{error::Error, path::Path};

use bevy::prelude::*;
use bevy_gridflow::prelude::*;

use crate::{app, maps, referee, support::geometric_mean};

const TURNS: usize = 1000;

/// The map, the agents, and the arrivals per turn of Guided PIBT (Chen et al., 2024), where known.
const ENDLESS: [(&str, usize, Option<f64>); 9] = [
    ("maze-32-32-2", 100, Some(1.27)),
    ("room-64-64-8", 500, Some(3.09)),
    ("random-64-64-20", 800, Some(9.17)),
    ("warehouse-10-20-10-2-1", 1000, Some(8.98)),
    ("empty-32-32", 400, None),
    ("random-32-32-20", 200, None),
    ("maze-128-128-2", 300, None),
    ("warehouse-20-40-10-2-2", 2000, None),
    ("Paris_1_256", 1000, None),
];

/// The map, the scenario, the agents, and the turns and cost ratio of the PIBT in Okumura's lacam0.
const ONE_TRIP: [(&str, &str, usize, usize, f64); 11] = [
    ("empty-32-32", "random", 400, 52, 1.775),
    ("random-32-32-10", "random", 300, 53, 1.713),
    ("random-32-32-20", "random", 200, 56, 1.712),
    ("random-64-64-20", "random", 500, 112, 1.572),
    ("room-64-64-8", "random", 300, 197, 1.851),
    ("maze-32-32-2", "random", 100, 129, 1.573),
    ("maze-128-128-2", "random", 300, 1460, 1.364),
    ("warehouse-10-20-10-2-1", "random", 500, 239, 1.875),
    ("warehouse-20-40-10-2-2", "random", 1000, 440, 1.367),
    ("Paris_1_256", "random", 1000, 529, 1.242),
    ("warehouse-20-40-10-2-2", "10000agents", 10_000, 473, 2.085),
];

struct Crowd {
    app: App,
    agents: Vec<Entity>,
    tiles: Vec<IVec2>,
}

impl Crowd {
    fn new(board: Board, trips: impl Iterator<Item = [IVec2; 2]>) -> Self {
        let mut app = app::app_with(board, Movement::four_way());
        let mut spawn = |[from, to]: [IVec2; 2]| {
            (app.world_mut().spawn((Solid::default(), Tile(from), Destination::new(to))).id(), from)
        };
        let (agents, tiles) = trips.map(&mut spawn).unzip();
        Self { app, agents, tiles }
    }

    /// Runs a turn, checks it, and returns each agent's move.
    fn turn(&mut self) -> Vec<[IVec2; 2]> {
        app::turn(&mut self.app);
        let (world, board) = (self.app.world(), self.app.world().resource::<Board>());
        let step = |(agent, tile): (&Entity, &mut IVec2)| {
            let to = world.get::<Tile>(*agent).expect("no agent is despawned").0;
            assert!(tile.manhattan_distance(to) <= 1 && board.terrain(to) == Some(Terrain::FLOOR));
            [std::mem::replace(tile, to), to]
        };
        let moves: Vec<_> = self.agents.iter().zip(&mut self.tiles).map(step).collect();
        assert_eq!(referee::collision(&moves), None);
        moves
    }
}

pub fn measure_endless(dir: &Path) -> Result<(), Box<dyn Error>> {
    println!(
        "\narrivals per turn over {TURNS} turns, each agent sent to a random tile on each arrival"
    );
    let mut ratios = Vec::new();
    for (name, count, reference) in
        ENDLESS.into_iter().take(std::env::var("MAPS").map_or(9, |it| it.parse().unwrap()))
    {
        let board = Level::load(dir.join(format!("{name}.map")))?.into_board();
        let (mut rng, mut tiles) = (fastrand::Rng::with_seed(1), maps::largest_region(&board));
        rng.shuffle(&mut tiles);
        let mut random = || tiles[rng.usize(..tiles.len())];
        let mut goals: Vec<_> = (0..count).map(|_| random()).collect();
        let (mut crowd, mut arrivals) =
            (Crowd::new(board, tiles.iter().zip(&goals).map(|(&from, &to)| [from, to])), 0);
        let start = std::time::Instant::now();
        for _ in 0..TURNS {
            for (index, [_, tile]) in crowd.turn().into_iter().enumerate() {
                if tile == goals[index] {
                    (goals[index], arrivals) = (random(), arrivals + 1);
                    crowd
                        .app
                        .world_mut()
                        .entity_mut(crowd.agents[index])
                        .insert(Destination::new(goals[index]));
                }
            }
        }
        let rate = f64::from(arrivals) / TURNS as f64;
        ratios.extend(reference.map(|reference| rate / reference));
        let beside =
            reference.map(|it| format!("against {it:.2}: {:.2}", rate / it)).unwrap_or_default();
        println!(
            "  {name:<24} {count:>6} agents {:>8.2?} a turn {rate:>6.2} {beside}",
            start.elapsed() / TURNS as u32
        );
    }
    println!("arrivals_vs_reference {:.2}", geometric_mean(&ratios));
    Ok(())
}

pub fn measure_one_trip(dir: &Path) -> Result<(), Box<dyn Error>> {
    const MOST_TURNS: usize = 5000;
    println!(
        "\none trip each: turns until all have arrived, and the sum of arrival times over that of distances"
    );
    let mut ratios = Vec::new();
    for (name, kind, count, their_turns, their_cost) in ONE_TRIP {
        let map = maps::read_one(
            &dir.join(format!("{name}.map")),
            &dir.join(format!("{name}-{kind}-1.scen")),
        )?;
        let (trips, mut pathfinder) = (&map.problems[..count], Pathfinder::default());
        let shortest: f64 = trips
            .iter()
            .filter_map(|&[from, to]| pathfinder.distance(&map.board, from, to))
            .map(Distance::tiles)
            .sum();
        let (mut crowd, mut last_moves, mut turns) =
            (Crowd::new(map.board.clone(), trips.iter().copied()), vec![0; count], 0);
        while crowd.tiles.iter().zip(trips).any(|(tile, [_, goal])| tile != goal) {
            turns += 1;
            if turns > MOST_TURNS {
                return Err(format!("{name} is unsolved after {MOST_TURNS} turns").into());
            }
            for (last_move, [from, to]) in last_moves.iter_mut().zip(crowd.turn()) {
                *last_move = if from == to { *last_move } else { turns };
            }
        }
        let cost = last_moves.iter().sum::<usize>() as f64 / shortest;
        ratios.push(cost / their_cost);
        println!(
            "  {name:<24} {count:>6} agents {turns:>5} turns against {their_turns:>4}, cost {cost:.3} against {their_cost}"
        );
    }
    println!("one_trip_cost_over_reference {:.3}", geometric_mean(&ratios));
    Ok(())
}
