//! Seeded boards.

use bevy::prelude::*;
use bevy_gridflow::{board::Stagger, level::Generator, prelude::*};

const CONNECTED: [Generator; 4] =
    [Generator::maze(), Generator::maze().with_loops(0.5), Generator::caves(), Generator::rooms()];

fn floor(board: &Board) -> Vec<IVec2> {
    board.tiles().filter(|&tile| !board.is_wall(tile)).collect()
}

#[test]
fn mazes_caves_and_rooms_are_connected_at_every_size() {
    let sides = (0..14).chain([21, 22, 47, 80]);
    for size in sides.clone().flat_map(|x| sides.clone().map(move |y| uvec2(x, y))) {
        for generator in CONNECTED {
            let generator = generator.with_seed((size.x * 100 + size.y).into());
            let board = generator.generate(size.x, size.y).unwrap();
            assert_eq!(board.size(), size);
            let floor = floor(&board);
            assert_eq!(floor.is_empty(), size.min_element() == 0, "{generator:?} {size}");
            let mut field = Field::default();
            field.set_goals(floor.first().copied());
            field.update(&board);
            assert!(
                floor.iter().all(|&tile| field.distance(tile).is_some()),
                "{generator:?}\n{board}"
            );
        }
    }
}

fn staggered_shapes() -> impl Iterator<Item = BoardShape> {
    [Stagger::OddRows, Stagger::EvenRows, Stagger::OddColumns, Stagger::EvenColumns]
        .into_iter()
        .flat_map(|stagger| [BoardShape::Hexagons(stagger), BoardShape::Diamonds(stagger)])
}

#[test]
fn they_are_connected_and_walled_on_every_shape() {
    let sides = [2, 3, 4, 5, 6, 7, 10, 23, 90];
    for shape in staggered_shapes() {
        for size in sides.into_iter().flat_map(|x| sides.map(|y| uvec2(x, y))) {
            for generator in CONNECTED {
                let generator =
                    generator.with_shape(shape).with_seed((size.x * 100 + size.y).into());
                let board = generator.generate(size.x, size.y).unwrap();
                assert_eq!((board.size(), board.shape()), (size, shape));
                let floor = floor(&board);
                let mut field = Field::default();
                field.set_goals([floor[0]]);
                field.update(&board);
                let is_reached = |&tile: &IVec2| field.distance(tile).is_some();
                assert!(floor.iter().all(is_reached), "{generator:?}\n{board}");
                if size.min_element() >= 23 {
                    let is_inside = |&tile| shape.neighbors(tile).all(|it| board.contains(it));
                    assert!(floor.iter().all(is_inside), "{generator:?}\n{board}");
                    let share = floor.len() as f32 / size.element_product() as f32;
                    assert!((0.2..0.8).contains(&share), "{generator:?}\n{board}");
                }
            }
        }
    }
}

#[test]
fn a_maze_of_any_shape_has_loops_only_if_asked() {
    for shape in staggered_shapes() {
        let loops = |share| {
            let maze = Generator::maze().with_loops(share).with_shape(shape);
            let board = maze.generate(31, 30).unwrap();
            let exits = |&tile| shape.neighbors(tile).filter(|&it| !board.is_wall(it)).count();
            let floor = floor(&board);
            floor.iter().map(exits).sum::<usize>() / 2 + 1 - floor.len()
        };
        assert_eq!(loops(0.0), 0, "{shape:?}");
        assert!(loops(1.0) > 10, "{shape:?}");
    }
}

#[test]
fn a_maze_is_a_tree_until_its_dead_ends_are_opened() {
    let exits = |loops| {
        let board = Generator::maze().with_loops(loops).generate(31, 20).unwrap();
        let steps = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
        let count = |tile| steps.iter().filter(|&&step| !board.is_wall(tile + step)).count();
        floor(&board).into_iter().map(count).collect::<Vec<_>>()
    };
    let tree = exits(0.0);
    assert_eq!(tree.iter().sum::<usize>() / 2, tree.len() - 1);
    assert!(!exits(1.0).contains(&1));
}

#[test]
fn random_walls_have_their_density() {
    let open = |density| floor(&Generator::random_walls(density).generate(100, 100).unwrap()).len();
    assert!((6800..7200).contains(&open(0.3)));
    assert_eq!([-1.0, 0.0, f32::NAN, 1.0, f32::INFINITY].map(open), [10_000, 10_000, 10_000, 0, 0]);
}

#[test]
fn seeds_differ_and_sizes_are_limited() {
    for generator in CONNECTED.into_iter().chain([Generator::random_walls(0.3)]) {
        assert_ne!(generator.generate(30, 20), generator.clone().with_seed(1).generate(30, 20));
        assert!(generator.generate(u32::MAX, 3).is_err());
    }
}

/// Games keep seeds, so a change here changes their levels.
#[test]
fn a_seed_always_gives_the_same_board() {
    let generators = [
        Generator::random_walls(0.3),
        CONNECTED[1].clone(),
        Generator::caves(),
        Generator::rooms(),
    ];
    let boards =
        generators.map(|generator| generator.with_seed(3).generate(22, 17).unwrap().to_string());
    let side_by_side =
        |row| boards.each_ref().map(|board| board.lines().nth(row).unwrap()).join(" ");
    let expected = [
        "...#..#.#..#.##.#..##. ###################### ###################### ######################",
        ".##.#.....##....#..... #............#.......# ###################### ######################",
        "..#.....#.......#..#.# #.#.########.#####.#.# ###...########....#### ######################",
        "....#.#.#.##..##....## #.#.#.....##.....#...# ##.........##......### ###.................##",
        ".....#.#......#####.## #.#.###.#.######.###.# ##.................### ###......###........##",
        ".#.#..#...#.##.####.#. #.#...#.#......#...#.# ##...#..............## ###......###........##",
        "..#...##..........#... #.###.#.######.###.#.# ##..####............## ###......###........##",
        "#..#..#.##.....#..#... #...#.#......#...#.#.# ##..#####...........## ######.#########.#####",
        "##.......#....##..#... #.###.######.###.#.#.# ##...###............## ######.#########.#####",
        "#.#.....##.#...#..#.#. #.#...#......#.#...#.# ##..................## ######.#########.#####",
        "#.##.#...#..####..#.## ###.###.######.#####.# ##..................## ####.....#######.#####",
        "#####..##.....##.....# #...#...#............# ##.........###.....### ####.....####.......##",
        "..........#.#..#.#.#.. #.###.######.#######.# ###......#####.....### ####.....####.......##",
        ".#.#......#..#........ #...#.#......#...#...# ####....######....#### ####................##",
        "...##.....#....###..#. ###.#.#.######.#.#.#.# #####..######.....#### ####.....####.......##",
        ".#.#...##.#.##...#...# #...#..........#.....# ##############...##### ######################",
        ".#.#........#.#....#.# ###################### ###################### ######################",
    ];
    assert_eq!((0..17).map(side_by_side).collect::<Vec<_>>(), expected);
}
