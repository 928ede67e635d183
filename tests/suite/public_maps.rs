//! Checks against public benchmark maps, which are not part of the project.
//!
//! Set `GRIDFLOW_MAPS` to a folder that has Sturtevant's maps and scenarios in `single/`, and the
//! multi-agent ones of Stern et al. in `crowd/`, and run the ignored tests.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy_gridflow::{board::RowColumn, prelude::*};

use crate::{
    solve::solve_with,
    support::{oracle::Rules, plain, referee},
};

fn folder(name: &str) -> PathBuf {
    Path::new(&std::env::var_os("GRIDFLOW_MAPS").expect("GRIDFLOW_MAPS is set")).join(name)
}

fn solve(map: &Path, scenario: &Path, options: &str) -> String {
    solve_with(std::fs::read(map).unwrap(), &std::fs::read_to_string(scenario).unwrap(), options)
}

struct Problem {
    start: IVec2,
    goal: IVec2,
    length: f64,
}

fn problems(board: &Board, scenario: &Path) -> Vec<Problem> {
    let text = std::fs::read_to_string(scenario).unwrap();
    let rows = text
        .lines()
        .map(|line| line.split_whitespace().collect::<Vec<_>>())
        .filter(|words| words.len() == 9);
    rows.map(|words| Problem {
        start: tile(board, words[5], words[4]),
        goal: tile(board, words[7], words[6]),
        length: words[8].parse().unwrap(),
    })
    .collect()
}

fn tile(board: &Board, row: &str, column: &str) -> IVec2 {
    board.tile_at(RowColumn { row: row.parse().unwrap(), column: column.parse().unwrap() }).unwrap()
}

#[test]
#[ignore = "needs GRIDFLOW_MAPS"]
fn fields_equal_the_plain_search_and_lengths_equal_the_published_ones() {
    let paths = std::fs::read_dir(folder("single")).unwrap().map(|entry| entry.unwrap().path());
    let maps: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|it| it == "map")).collect();
    assert!(!maps.is_empty());
    for map in maps {
        let (board, scenario) =
            (Level::load(&map).unwrap().into_board(), map.with_extension("map.scen"));
        let problems = problems(&board, &scenario);
        let printed = solve(&map, &scenario, "--moves 8 --scen SCEN");
        assert_eq!(printed.lines().count(), problems.len());
        for (line, Problem { length, .. }) in printed.lines().zip(&problems) {
            assert!(
                (line.parse::<f64>().unwrap() - length).abs() <= 0.006 + 0.00001 * length,
                "{map:?}"
            );
        }

        let goal = problems.last().unwrap().goal;
        let RowColumn { row, column } = board.row_column(goal).unwrap();
        let printed = solve(&map, &scenario, &format!("--to {row},{column} --field"));
        let expected = plain::search(&plain::walls(&board), goal).into_iter().rev().flatten();
        assert!(
            printed.split_whitespace().map(|cell| cell.parse().unwrap_or(u32::MAX)).eq(expected),
            "{map:?}"
        );
    }
}

/// The map, the scenario, the agents, and the turns and the cost ratio of the PIBT in Okumura's lacam0.
const CROWDS: [(&str, &str, usize, usize, f64); 11] = [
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

#[test]
#[ignore = "needs GRIDFLOW_MAPS"]
fn crowds_all_arrive_at_no_more_cost_than_the_reference() {
    let mut product = 1.0;
    for (name, kind, count, their_turns, reference) in CROWDS {
        let [map, scenario] = [format!("{name}.map"), format!("{name}-{kind}-1.scen")]
            .map(|file| folder("crowd").join(file));
        let board = Level::load(&map).unwrap().into_board();
        let problems = &problems(&board, &scenario)[..count];
        let printed = solve(&map, &scenario, &format!("--scen SCEN --crowd {count} --turns 5000"));

        let rules = Rules { board: &board, movement: &Movement::four_way() };
        let mut tiles: Vec<_> = problems.iter().map(|problem| problem.start).collect();
        let mut last_moves = vec![0; count];
        for (turn, line) in printed.lines().enumerate() {
            let positions = line.split(' ').map(|position| position.split_once(',').unwrap());
            let moves: Vec<_> = tiles
                .iter()
                .zip(positions)
                .map(|(&from, (row, column))| [from, tile(&board, row, column)])
                .collect();
            assert_eq!((moves.len(), referee::collision(&moves)), (count, None));
            for (agent, [from, to]) in
                moves.into_iter().enumerate().filter(|(_, [from, to])| from != to)
            {
                assert!(turn > 0 && from.manhattan_distance(to) == 1 && rules.cost(to).is_some());
                (tiles[agent], last_moves[agent]) = (to, turn);
            }
        }
        assert!(
            tiles.iter().zip(problems).all(|(&tile, problem)| tile == problem.goal),
            "{name} is unsolved"
        );

        let mut pathfinder = Pathfinder::default();
        let shortest = problems
            .iter()
            .map(|it| pathfinder.distance(&board, it.start, it.goal).unwrap().tiles());
        let ratio = last_moves.iter().sum::<usize>() as f64 / shortest.sum::<f64>();
        println!(
            "{name:<24} {count:>6} agents {:>5} turns against {their_turns:>4}, cost {ratio:.3} against {reference}",
            printed.lines().count() - 1
        );
        product *= ratio / reference;
    }
    let mean = product.powf(1.0 / CROWDS.len() as f64);
    println!("geometric mean {mean:.3}");
    assert!(mean <= 0.9);
}
