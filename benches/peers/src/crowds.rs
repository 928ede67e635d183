//! Crowds that work without end on the public maps of Stern et al., beside a reference planner, with every move checked.

use std::{error::Error, path::Path, time::Instant};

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
    for (name, count, reference) in ENDLESS {
        let board = Level::load(dir.join(format!("{name}.map")))?.into_board();
        let (mut rng, mut tiles) = (fastrand::Rng::with_seed(1), maps::largest_region(&board));
        rng.shuffle(&mut tiles);
        let mut random = || tiles[rng.usize(..tiles.len())];
        let mut goals: Vec<_> = (0..count).map(|_| random()).collect();
        let (mut crowd, mut arrivals) =
            (Crowd::new(board, tiles.iter().zip(&goals).map(|(&from, &to)| [from, to])), 0);
        let start = Instant::now();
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
