//! Every target with every body, alone and twenty together, through the same scenes.

use bevy::prelude::*;
use bevy_gridflow::{
    field::Reach,
    plugin::{Chase, Job},
    prelude::*,
};

use crate::support::{at, game::Game, mix::repeat_order, oracle::Rules, snapshot::Snapshot};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Target {
    Goal,
    Destination,
    Job,
    Chase,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Body {
    Sharing,
    Solid,
    Large,
    OwnObstacle,
    /// Solid, and with more than a step in a turn.
    Fast,
    Free,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Situation {
    Plain,
    /// Solid entities stand in the near door for good.
    HeldDoor,
    /// The near door is walled up in the third turn.
    Edit,
    /// The order is given again every five turns, and the near door is held.
    RepeatedOrder,
    /// The target is an obstacle of three by three, and is reached from beside it.
    LargeTarget,
    /// The target is on an island, and is reached by sight.
    Range,
    /// The game is rolled back every seven turns, and the near door is held.
    Restore,
}

#[derive(Clone, Copy, Debug)]
struct Cell {
    target: Target,
    body: Body,
    count: usize,
    scene: Situation,
}

const END: IVec2 = at(26, 4);
const NEAR_DOOR: [IVec2; 2] = [at(16, 4), at(16, 5)];

struct Play {
    cell: Cell,
    game: Game,
    /// Those that have yet to arrive.
    agents: Vec<Entity>,
    /// The agent's place in the order of spawning, and its tile, for each arrival.
    arrivals: Vec<(usize, IVec2)>,
    spawned: Vec<Entity>,
    /// What an arrival may name.
    goals: Vec<Entity>,
}

impl Cell {
    fn movement(self) -> Movement {
        Movement::four_way().with_size(if self.body == Body::Large { 2 } else { 1 })
    }

    fn reach(self) -> Reach {
        match (self.scene, self.target) {
            (Situation::Range, _) => Reach::straight(4.0).in_sight(),
            // A destination has no footprint, so this is as far round its tile as the obstacle lies.
            (Situation::LargeTarget, Target::Destination) => Reach::straight(3.0),
            (Situation::LargeTarget, _) => Reach::steps(1),
            _ => Reach::steps(0),
        }
    }

    fn footprint(self) -> Vec<IVec2> {
        let is_large = self.scene == Situation::LargeTarget && self.target != Target::Destination;
        let side = if is_large { 3 } else { 1 };
        Obstacle::new(side, side).footprint(END).collect()
    }

    /// Two rooms, with a near door and a far one that are each two tiles wide.
    fn board(self) -> Board {
        let is_door = |tile: IVec2| NEAR_DOOR.contains(&tile) || (11..13).contains(&tile.y);
        Board::from_fn(32, 14, |tile| match tile.chebyshev_distance(END) {
            1 | 2 if self.scene == Situation::Range => Terrain::WATER,
            _ => Terrain::from(tile.x == 16 && !is_door(tile)),
        })
    }

    fn begin(self) -> Play {
        let mut game = Game::moving(self.board(), self.movement());
        game.record::<AgentStepped>();
        game.record::<AgentArrived>();
        if matches!(self.scene, Situation::HeldDoor | Situation::RepeatedOrder | Situation::Restore)
        {
            game.world_mut().spawn_batch(NEAR_DOOR.map(|tile| (Solid::default(), Tile(tile))));
        }

        let goal = Goal::default().within(self.reach());
        let mut goals = Vec::new();
        for _ in 0..if self.target == Target::Job { self.count } else { 1 } {
            let entity = game.spawn(Tile(END));
            game.insert_if(self.scene == Situation::LargeTarget, entity, Obstacle::new(3, 3));
            game.insert_if(self.target == Target::Goal, entity, goal);
            goals.push(game.insert_if(self.target == Target::Job, entity, (goal, Job::default())));
        }

        let (main, mut agents) = (game.main(), Vec::new());
        for index in 0..self.count as i32 {
            let start = Tile::new(10 - 2 * (index / 4), 4 + 2 * (index % 4));
            let agent = game.spawn((Agent::default(), start, Follows(main)));
            let is_solid = matches!(self.body, Body::Solid | Body::Large | Body::Fast);
            game.insert_if(is_solid, agent, Solid::default());
            game.insert_if(self.body == Body::OwnObstacle, agent, Obstacle::default());
            game.insert_if(self.body == Body::Fast, agent, AgentSpeed::new(12.0));
            game.insert_if(
                self.body == Body::Free,
                agent,
                (FreeMover::default(), AgentSpeed::new(8.0)),
            );
            let destination = Destination::new(END).within(self.reach());
            game.insert_if(self.target == Target::Destination, agent, destination);
            let chase = Chase::new(goals[0]).within(self.reach());
            agents.push(game.insert_if(self.target == Target::Chase, agent, chase));
        }
        Play { cell: self, game, spawned: agents.clone(), agents, arrivals: Vec::new(), goals }
    }

    /// Plays it until all have arrived, and returns where all were after each turn.
    fn play(self) -> (Vec<Vec<IVec2>>, Vec<(usize, IVec2)>) {
        let mut play = self.begin();
        let mut rng = fastrand::Rng::with_seed(1);
        let mut history = Vec::new();
        while !play.agents.is_empty() {
            let turn = history.len();
            assert!(turn < 600, "{self:?}: stuck at {:?}", play.game.tiles(&play.agents));
            match self.scene {
                Situation::Edit if turn == 2 => {
                    NEAR_DOOR
                        .into_iter()
                        .for_each(|tile| _ = play.game.board_mut().set(tile, Terrain::WALL));
                }
                Situation::RepeatedOrder if turn % 5 == 4 => {
                    play.agents
                        .iter()
                        .for_each(|&agent| repeat_order(&mut play.game.entity(agent)));
                }
                Situation::Restore if turn % 7 == 3 => play.roll_back(&mut rng),
                _ => {}
            }
            play.turn();
            history.push(play.game.tiles(&play.agents));
        }
        (history, play.arrivals)
    }
}

impl Play {
    /// Each that arrives is checked, and then leaves the board to the others.
    fn turn(&mut self) {
        let Self { cell, game, .. } = self;
        game.turn();
        game.recorded::<AgentStepped>();

        let arrivals = game.recorded::<AgentArrived>();
        let has_arrived = |&&agent: &&Entity| game.state(agent) == AgentState::Arrived;
        let told = arrivals.iter().map(|arrival| &arrival.entity);
        assert!(self.agents.iter().filter(has_arrived).eq(told), "{cell:?}");

        for arrival in arrivals {
            let is_named = arrival.goal.is_some_and(|goal| self.goals.contains(&goal));
            assert_eq!(is_named, cell.target != Target::Destination, "{cell:?}");
            if cell.target == Target::Job {
                self.goals.retain(|&job| Some(job) != arrival.goal);
                game.entity(arrival.goal.unwrap()).remove::<(Job, Goal)>();
            }

            let index = self.spawned.iter().position(|&agent| agent == arrival.entity).unwrap();
            self.arrivals.push((index, arrival.tile));
            self.agents.retain(|&agent| agent != arrival.entity);
            game.entity(arrival.entity).despawn();
        }
    }

    fn roll_back(&mut self, rng: &mut fastrand::Rng) {
        let snapshot = Snapshot::of(self.game.world_mut());
        self.game.turns(2);
        self.game.recorded::<AgentArrived>();

        let new_ids = snapshot.restore(self.game.world_mut(), rng.bool(), rng);
        for entity in self.agents.iter_mut().chain(&mut self.spawned).chain(&mut self.goals) {
            *entity = new_ids.get(entity).copied().unwrap_or(*entity);
        }
    }
}

fn check(cell: Cell) {
    let (history, arrivals) = cell.play();

    let mut board = cell.board();
    if cell.scene == Situation::Edit {
        // Nobody is past it by then, and on the way there it is the far door that counts.
        NEAR_DOOR.into_iter().for_each(|tile| _ = board.set(tile, Terrain::WALL));
    } else if cell.scene == Situation::LargeTarget {
        Obstacle::new(3, 3).footprint(END).for_each(|tile| _ = board.set(tile, Terrain::WALL));
    }
    let rules = Rules { board: &board, movement: &cell.movement() };
    let goals: Vec<_> = cell
        .footprint()
        .into_iter()
        .map(|it| Goal::default().within(cell.reach()).at(it))
        .collect();
    let distances = rules.to_goals(&goals);
    for (_, tile) in &arrivals {
        assert_eq!(distances.get(tile), Some(&0), "{cell:?}: arrived on {tile}");
    }

    match cell.scene {
        Situation::RepeatedOrder | Situation::Restore => {
            let undisturbed = Cell { scene: Situation::HeldDoor, ..cell }.play();
            assert!((history, arrivals) == undisturbed, "{cell:?}: its moves differ");
        }
        // A free mover cuts corners.
        _ if cell.body == Body::Free && cell.count == 1 && cell.scene != Situation::HeldDoor => {
            let steps = (distances[&history[2][0]] / crate::support::oracle::TILE) as usize;
            assert!(history.len() - 3 <= steps + 1, "{cell:?}: {history:?}");
        }
        // Alone, it takes a shortest route: here, from where it was after the third turn.
        Situation::Plain | Situation::Edit | Situation::LargeTarget | Situation::Range
            if cell.count == 1 =>
        {
            let steps = (distances[&history[2][0]] / crate::support::oracle::TILE) as usize;
            let turns = if cell.body == Body::Fast { steps * 2 / 3 } else { steps };
            let spare = usize::from(cell.body == Body::Fast);
            assert!(
                (turns..=turns + spare).contains(&(history.len() - 3)),
                "{cell:?}: {history:?}"
            );
        }
        _ => {}
    }
}

fn check_every_cell(target: Target) {
    use {Body::*, Situation::*};
    for body in [Sharing, Solid, Large, OwnObstacle, Fast, Free] {
        for count in [1, 20] {
            for scene in [Plain, HeldDoor, Edit, RepeatedOrder, LargeTarget, Range, Restore] {
                check(Cell { target, body, count, scene });
            }
        }
    }
}

#[test]
fn every_body_gets_to_a_goal() {
    check_every_cell(Target::Goal);
}

#[test]
fn every_body_gets_to_a_destination() {
    check_every_cell(Target::Destination);
}

#[test]
fn every_body_gets_to_a_job() {
    check_every_cell(Target::Job);
}

#[test]
fn every_body_gets_to_its_prey() {
    check_every_cell(Target::Chase);
}
