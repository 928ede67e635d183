//! Crowds that work without end, in which nobody may go long without an arrival.

use std::collections::HashMap;

use bevy::prelude::*;
use bevy_gridflow::prelude::*;

use crate::support::{
    at,
    game::Game,
    random::{Dice, MUD, cases},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// Goes to and fro between the two stores, by a field to each.
    Hauler,
    /// Is sent to a random tile on each arrival.
    Worker,
    /// Has no goal.
    Idler,
}

pub struct Town {
    pub game: Game,
    fields: [Entity; 2],
    floor: Vec<IVec2>,
    vacant: Vec<IVec2>,
    people: Vec<(Entity, Role)>,
}

impl Town {
    pub fn new(board: Board, movement: Movement, stores: [IVec2; 2]) -> Self {
        let mut pathfinder = Pathfinder::new(movement.clone());
        let floor: Vec<_> =
            board.tiles().filter(|&tile| pathfinder.can_reach(&board, tile, stores[0])).collect();
        let mut game = Game::moving(board, movement.clone());
        game.record::<AgentArrived>();
        let fields = stores.map(|store| {
            let field = game.spawn(Field::new(movement.clone()));
            game.spawn((Goal::default(), GoalOf(field), Tile(store)));
            field
        });
        Self { game, fields, vacant: floor.clone(), floor, people: Vec::new() }
    }

    pub fn hire(&mut self, role: Role, count: usize, dice: &mut Dice) {
        for _ in 0..count {
            let person = self.game.solid(self.vacant.swap_remove(dice.usize(..self.vacant.len())));
            self.people.push((person, role));
            self.send_on(person, role, dice);
        }
    }

    fn send_on(&mut self, person: Entity, role: Role, dice: &mut Dice) {
        let was_first = self.game.world().get(person) == Some(&Follows(self.fields[0]));
        self.game.insert_if(
            role == Role::Hauler,
            person,
            Follows(self.fields[usize::from(was_first)]),
        );
        self.game.insert_if(role == Role::Worker, person, Destination::new(dice.pick(&self.floor)));
    }

    /// Checks that none goes half of the `turns` without an arrival, and returns each one's trips.
    #[track_caller]
    pub fn assert_all_keep_arriving(&mut self, turns: u32, dice: &mut Dice) -> Vec<u32> {
        let busy = self.people.iter().filter(|&&(_, role)| role != Role::Idler);
        let mut records: HashMap<_, _> =
            busy.map(|&(person, role)| (person, (role, 0, 0))).collect();
        for turn in 0..turns {
            self.game.turn();
            for arrival in self.game.recorded::<AgentArrived>() {
                let (role, last, trips) = records.get_mut(&arrival.entity).unwrap();
                (*last, *trips) = (turn, *trips + 1);
                self.send_on(arrival.entity, *role, dice);
            }
            if let Some((&person, (role, ..))) =
                records.iter().find(|(_, (_, last, _))| turn - last > turns / 2)
            {
                let (tile, route) = (self.game.tile(person), self.game.ask(|it| it.route(person)));
                panic!(
                    "a {role:?} is stuck at {tile} on its way to {:?}\n{}",
                    route.map(|it| it.end()),
                    self.picture()
                );
            }
        }
        records.into_values().map(|(.., trips)| trips).collect()
    }

    fn picture(&self) -> String {
        let board = self.game.board();
        let symbol =
            |tile| match self.people.iter().find(|&&(person, _)| self.game.tile(person) == tile) {
                Some((_, role)) => format!("{role:?}").remove(0),
                None if board.is_wall(tile) => '#',
                None => '.',
            };
        let symbols: Vec<_> = board.tiles().map(symbol).collect();
        symbols.chunks(board.width() as usize).flat_map(|row| row.iter().chain(&['\n'])).collect()
    }
}

/// Two yards with doors between them, and along the top a row of store rooms and dead ends. Returns
/// the far corner of each of those too.
fn generate(dice: &mut Dice) -> (Board, Vec<IVec2>) {
    const YARD: i32 = 6;
    let (width, mut corners) = (dice.i32(14..22), Vec::new());
    let mut board = Board::from_fn(width as u32, 11, |tile| tile.y >= YARD || tile.x == width / 2);
    for _ in 0..dice.u32(1..3) {
        board.set(at(width / 2, dice.i32(0..YARD)), Terrain::FLOOR);
    }
    let mut x = 0;
    while x + 3 <= width {
        let size = at(dice.i32(1..4), dice.i32(1..5));
        let door = x + dice.i32(0..size.x);
        if door != width / 2 {
            let room = Obstacle::new(size.x as u32, size.y as u32).footprint(at(x, YARD + 1));
            room.chain([at(door, YARD)]).for_each(|tile| _ = board.set(tile, Terrain::FLOOR));
            corners.push(at(x, YARD + size.y));
        }
        x += size.x + 1;
    }
    let yard = |dice: &mut Dice, x: std::ops::Range<i32>| at(dice.i32(x), dice.i32(0..YARD));
    (0..dice.u32(..9)).for_each(|_| _ = board.set(yard(dice, 0..width / 2), MUD));
    if dice.one_in(4) {
        board.add_link(Link::two_way(yard(dice, 0..3), yard(dice, width - 3..width))).unwrap();
    }
    (board, corners)
}

#[test]
fn nobody_stalls_among_store_rooms_doors_and_dead_ends() {
    let count = std::env::var("GRIDFLOW_TOWNS").map_or(16, |count| count.parse().unwrap());
    cases(count, |dice| {
        let (board, corners) = generate(dice);
        let movement = dice.pick(&[Movement::four_way(), Movement::eight_way()]).with_cost(MUD, 3);
        let mut town = Town::new(board, movement, [corners[0], corners[corners.len() - 1]]);
        for (role, most) in [(Role::Hauler, 12), (Role::Worker, 12), (Role::Idler, 10)] {
            town.hire(role, dice.usize(..most), dice);
        }
        if dice.one_in(4) {
            let field = town.fields[0];
            town.game.entity(field).insert(AvoidCrowds::default());
        }
        town.assert_all_keep_arriving(1600, dice);
    });
}
