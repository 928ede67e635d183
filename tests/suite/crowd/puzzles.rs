//! Small puzzles, each of which a plain search shows to have a solution or none.

use std::collections::{HashMap, HashSet, VecDeque};

use bevy::prelude::*;
use bevy_gridflow::{
    board::{Fence, Stagger},
    prelude::*,
};

use crate::support::{
    at,
    game::Game,
    geometry,
    oracle::Rules,
    random::{Dice, square_cases},
    referee,
};

/// The plain search gives up after this many positions, and the puzzle is not used.
const MOST_POSITIONS: usize = 40_000;
/// It tries all that a turn can do, and not just one step at a time, if there are fewer than this.
const FEW_POSITIONS: usize = 600;

#[derive(Debug)]
struct Piece {
    movement: Movement,
    start: IVec2,
    goal: IVec2,
    period: u16,
    speed: Option<f32>,
}

struct Puzzle {
    board: Board,
    pieces: Vec<Piece>,
}

/// A corridor with alcoves, two rooms with a door, or scattered walls, all for agents of `size`.
fn floor_plan(dice: &mut Dice, size: i32) -> Board {
    let width = dice.i32(3 + size..6 + 2 * size);
    let height = dice.i32(1 + size..3 + size + size / 2);
    let lane = dice.i32(0..=height - size);
    let is_in_lane = |tile: IVec2| (lane..lane + size).contains(&tile.y);
    let alcoves = [(); 2].map(|()| {
        let left = dice.i32(0..width);
        left..left + dice.i32(0..=size)
    });
    let wall = dice.i32(1..width - 1);

    let kind = dice.u32(..3);
    Board::from_fn(width as u32, height as u32, |tile| match kind {
        0 => !is_in_lane(tile) && !alcoves.iter().any(|alcove| alcove.contains(&tile.x)),
        1 => !is_in_lane(tile) && (wall..wall + 2).contains(&tile.x),
        _ => dice.f32() < 0.3 / (size * size) as f32,
    })
}

impl Puzzle {
    /// `None` if the pieces do not fit, or one has no route even when it is alone.
    fn new(dice: &mut Dice) -> Option<Self> {
        let largest = dice.pick(&[1, 1, 1, 2, 2, 3]);
        let mut board = floor_plan(dice, largest);
        if largest == 1 && dice.one_in(4) {
            board = board.with_shape(BoardShape::Hexagons(Stagger::OddRows));
        }
        for _ in 0..dice.pick(&[0, 0, 1, 3]) {
            let from = dice.tile(&board);
            let sides: Vec<_> = geometry::sharing_a_side(board.shape(), from).collect();
            board.add_fence(Fence::closing(from, dice.pick(&sides)).with_two_way(dice.bool())).ok();
        }
        for _ in 0..dice.pick(&[0, 0, 1, 2]) {
            board.add_link(Link::one_way(dice.tile(&board), dice.tile(&board))).ok();
        }

        let walk = dice.pick(&[Movement::four_way(), Movement::four_way(), Movement::eight_way()]);
        let has_speeds = dice.one_in(3);
        let mut taken = HashSet::new();
        let mut goals = HashSet::new();
        let mut pieces = Vec::new();
        for index in 0..dice.u32(2..=4) {
            let size = if index == 0 { largest } else { dice.pick(&[1, 1, largest]) };
            let movement = walk.clone().with_size(size as u32);
            let rules = Rules { board: &board, movement: &movement };
            let fits: Vec<_> = board.tiles().filter(|&tile| rules.cost(tile).is_some()).collect();
            let is_vacant =
                |&tile: &IVec2| rules.footprint(tile).iter().all(|it| !taken.contains(it));
            let start = dice.choice(Vec::from_iter(fits.iter().copied().filter(is_vacant)))?;
            let goal = dice.pick(&fits);
            taken.extend(rules.footprint(start));
            if !goals.insert(goal) || !rules.outward(start).contains_key(&goal) {
                return None;
            }

            let period = if has_speeds { dice.pick(&[1, 1, 2, 3]) } else { 1 };
            let speed = (has_speeds && dice.bool()).then(|| dice.pick(&[3.0, 5.0, 12.0]));
            pieces.push(Piece { movement, start, goal, period, speed });
        }
        Some(Self { board, pieces })
    }

    /// Whether all can be at their goals at once. `None` if that is too long to find out.
    fn is_solvable(&self) -> Option<bool> {
        let moves: Vec<HashMap<IVec2, Vec<IVec2>>> = (self.pieces.iter())
            .map(|piece| {
                let rules = Rules { board: &self.board, movement: &piece.movement };
                let moves = |from| rules.moves(from).into_iter().map(|(to, _)| to).collect();
                self.board.tiles().map(|from| (from, moves(from))).collect()
            })
            .collect();
        let step = |tiles: &Vec<IVec2>, piece: usize| {
            let moved = |&to| [&tiles[..piece], &[to], &tiles[piece + 1..]].concat();
            moves[piece][&tiles[piece]].iter().map(moved).collect::<Vec<_>>()
        };
        let pieces = 0..self.pieces.len();

        let one_at_a_time =
            |tiles: &_| pieces.clone().flat_map(|piece| step(tiles, piece)).collect();
        let all_at_once = |tiles: &Vec<_>| {
            pieces.clone().fold(vec![tiles.clone()], |all, piece| {
                all.iter().flat_map(|tiles| step(tiles, piece)).chain(all.clone()).collect()
            })
        };
        if self.search(one_at_a_time, MOST_POSITIONS)? {
            return Some(true);
        }
        self.search(all_at_once, FEW_POSITIONS)
    }

    fn search(&self, next: impl Fn(&Vec<IVec2>) -> Vec<Vec<IVec2>>, most: usize) -> Option<bool> {
        let start: Vec<_> = self.pieces.iter().map(|piece| piece.start).collect();
        let mut seen = HashSet::from([start.clone()]);
        let mut open = VecDeque::from([start]);
        while let Some(tiles) = open.pop_front() {
            let is_home = |(piece, &tile): (&Piece, &IVec2)| {
                IRect { min: tile, max: tile + (piece.movement.size() as i32 - 1) }
                    .contains(piece.goal)
            };
            if self.pieces.iter().zip(&tiles).all(is_home) {
                return Some(true);
            }
            if seen.len() > most {
                return None;
            }
            for next in next(&tiles) {
                if !seen.contains(&next) && self.is_legal(&tiles, &next) {
                    seen.insert(next.clone());
                    open.push_back(next);
                }
            }
        }
        Some(false)
    }

    fn is_legal(&self, from: &[IVec2], to: &[IVec2]) -> bool {
        let step = |index: usize| ([from[index], to[index]], self.pieces[index].movement.size());
        let moves: Vec<_> = (0..from.len()).map(step).collect();
        // A large one takes the corners of a diagonal too.
        let clips = |&([from, to], size): &([IVec2; 2], u32), index| {
            let swept = IRect { min: from.min(to), max: from.max(to) + (size as i32 - 1) };
            let is_diagonal = size > 1 && (to - from).abs() == IVec2::ONE;
            let is_under = |&([_, tile], size): &([IVec2; 2], u32)| {
                tile.cmple(swept.max).all() && swept.min.cmple(tile + (size as i32 - 1)).all()
            };
            is_diagonal
                && moves.iter().enumerate().any(|(other, it)| other != index && is_under(it))
        };
        !moves.iter().enumerate().any(|(index, step)| clips(step, index))
            && referee::collision_of_sizes(&moves).is_none()
    }

    fn set_up(&self, by_fields: bool) -> (Game, Vec<Entity>) {
        let mut game = Game::new(self.board.clone());
        game.record::<AgentStepped>();
        game.record::<AgentStuck>();
        let spawn = |piece: &Piece| {
            let field = game.spawn(Field::new(piece.movement.clone()));
            let agent = Agent::default().with_period(piece.period);
            let agent = game.spawn((agent, Solid::default(), Tile(piece.start), Follows(field)));
            if by_fields {
                game.spawn((Goal::default(), GoalOf(field), Tile(piece.goal)));
            }
            game.insert_if(!by_fields, agent, Destination::new(piece.goal));
            game.insert_if(
                piece.speed.is_some(),
                agent,
                AgentSpeed::new(piece.speed.unwrap_or(0.0)),
            )
        };
        let agents = self.pieces.iter().map(spawn).collect();
        (game, agents)
    }

    fn describe(&self, game: &Game, agents: &[Entity], by_fields: bool) -> String {
        let mut text = format!("{}by fields: {by_fields}, {:?}", self.board, self.board.shape());
        self.board.links().for_each(|it| text += &format!("\nlink {} {}", it.start(), it.end()));
        self.board.fences().for_each(|fence| text += &format!("\n{fence:?}"));
        for (Piece { movement, start, goal, period, speed }, &agent) in
            self.pieces.iter().zip(agents)
        {
            let (size, steps, tile) = (movement.size(), movement.neighborhood(), game.tile(agent));
            text += &format!("\n{size} {steps:?} {period} {speed:?}: {start} to {goal}, on {tile}");
        }
        text
    }

    fn check(&self, is_solvable: bool, by_fields: bool) -> Result<(), String> {
        let (mut game, agents) = self.set_up(by_fields);
        let mut turns_still = 0;
        for _ in 0..600 {
            game.turn();
            turns_still =
                if game.recorded::<AgentStepped>().is_empty() { turns_still + 1 } else { 0 };
            if agents.iter().all(|&agent| game.state(agent) == AgentState::Arrived) {
                assert!(is_solvable, "{}", self.describe(&game, &agents, by_fields));
                return Ok(());
            }
            if !is_solvable && turns_still == 60 {
                let told: Vec<_> =
                    game.recorded::<AgentStuck>().iter().map(|it| it.entity).collect();
                let knows =
                    |agent| game.state(agent) != AgentState::Waiting || told.contains(&agent);
                if agents.iter().copied().all(knows) {
                    return Ok(());
                }
            }
        }
        Err(format!("solvable: {is_solvable}\n{}", self.describe(&game, &agents, by_fields)))
    }
}

#[test]
fn what_can_be_solved_is_and_before_the_rest_agents_stand_still_and_say_so() {
    let count = std::env::var("GRIDFLOW_PUZZLES").map_or(200, |count| count.parse().unwrap());
    let mut counts = [0; 2];
    let mut failures = Vec::new();
    square_cases(count, |dice| {
        let puzzle = std::iter::repeat_with(|| Puzzle::new(dice)).flatten().next().unwrap();
        let Some(is_solvable) = puzzle.is_solvable() else { return };
        counts[usize::from(is_solvable)] += 1;
        let name = |text| format!("puzzle {}, {text}", counts[0] + counts[1]);
        failures.extend(
            [true, false].into_iter().find_map(|it| puzzle.check(is_solvable, it).err()).map(name),
        );
    });

    let [unsolvable, solvable] = counts;
    println!("{solvable} puzzles are solvable, and {unsolvable} are not");
    assert!(failures.is_empty(), "{} failed\n{}", failures.len(), failures.join("\n\n"));
    assert!(solvable > count / 2 && unsolvable > count / 20);
}

#[test]
fn the_plain_search_tells_a_corridor_with_an_alcove_from_one_without() {
    for (rows, is_solvable) in [("##.## .....", true), ("##### .....", false)] {
        let piece = |[start, goal]: [i32; 2]| Piece {
            movement: Movement::four_way(),
            start: at(start, 0),
            goal: at(goal, 0),
            period: 1,
            speed: None,
        };
        let pieces = [[0, 4], [4, 0]].map(piece).into();
        assert_eq!(
            Puzzle { board: crate::support::board(rows), pieces }.is_solvable(),
            Some(is_solvable)
        );
    }
}
