//! Everything at once through a real `App`, checked against the oracle after every frame.

use bevy::prelude::*;
use bevy_gridflow::{
    field::PlacedGoal,
    plugin::{Chase, Job},
    prelude::*,
};

use crate::support::{
    game::Game,
    memory,
    oracle::{self, Rules},
    random::{Dice, mixed_cases, square_cases},
};

const MAX_SIDE: u32 = 14;

/// The game, and the test's own record of what it put in it.
struct Soak {
    game: Game,
    /// The first is the main one.
    fields: Vec<Entity>,
    /// Fields that flee, keep away or avoid crowds, and that have the jobs. The oracle has no distances
    /// for them, so only their agents' steps are checked.
    derived: Vec<Entity>,
    jobs: Vec<Entity>,
    goals: Vec<Member>,
    agents: Vec<Member>,
    obstacles: Vec<Entity>,
}

#[derive(Clone, Copy)]
struct Member {
    entity: Entity,
    field: Entity,
}

/// Removes one of `list` if it has grown long, or by chance.
fn thin<T>(list: &mut Vec<T>, keep: usize, most: usize, dice: &mut Dice) -> Option<T> {
    (list.len() > keep && (list.len() >= most || dice.one_in(3)))
        .then(|| list.remove(dice.usize(keep..list.len())))
}

fn spawn_derived(game: &mut Game, source: Entity, dice: &mut Dice) -> Entity {
    let field = game.spawn(Field::new(dice.movement()));
    if dice.one_in(3) {
        return game.entity(field).insert(Flee::new(source)).id();
    }
    game.insert_if(dice.bool(), field, KeepAway::new(source));
    game.insert_if(dice.bool(), field, AvoidCrowds::default())
}

impl Soak {
    fn operate(&mut self, dice: &mut Dice) {
        let game = &mut self.game;
        let (tile, field) = (Tile(dice.any_tile(game.board())), dice.pick(&self.fields));
        let mut gone = None;
        match dice.u32(..100) {
            0 => *game.board_mut() = dice.board(MAX_SIDE),
            1 => {
                *game.board_mut() =
                    game.board().resized(dice.u32(1..MAX_SIDE), dice.u32(1..MAX_SIDE)).unwrap()
            }
            2 => game.entity(field).get_mut::<Field>().unwrap().set_movement(dice.movement()),
            3..5 => {
                gone = thin(&mut self.fields, 1, 4, dice);
                self.fields.push(game.spawn(dice.empty_field()));
            }
            61 => {
                gone = thin(&mut self.derived, 0, 4, dice);
                self.derived.push(spawn_derived(game, field, dice));
            }
            5..15 => {
                gone = thin(&mut self.goals, 0, 8, dice).map(|goal| goal.entity);
                self.goals
                    .push(Member { entity: game.spawn((dice.goal(), tile, GoalOf(field))), field });
            }
            62 | 63 => {
                gone = thin(&mut self.jobs, 0, 6, dice);
                let field =
                    GoalOf(dice.choice(&self.derived).copied().unwrap_or(Entity::PLACEHOLDER));
                if game.world().get_entity(field.0).is_ok() {
                    self.jobs.push(game.spawn((dice.goal(), Job::default(), tile, field)));
                }
            }
            15..30 => {
                let derived = dice.choice(&self.derived).filter(|_| dice.one_in(3));
                let field = derived.copied().unwrap_or(field);
                gone = thin(&mut self.agents, 0, 24, dice).map(|agent| agent.entity);
                let entity =
                    game.spawn((Agent::default().with_period(dice.u16(..3)), tile, Follows(field)));
                game.insert_if(dice.bool(), entity, dice.solid());
                game.insert_if(dice.one_in(4), entity, dice.groups());
                game.insert_if(dice.one_in(4), entity, AgentSpeed::new(dice.f32() * 8.0));
                game.insert_if(dice.one_in(5), entity, dice.free_mover());
                let nearby = Destination::new(tile.saturating_add(IVec2::new(3, -2)));
                game.insert_if(dice.one_in(4), entity, nearby);
                if let Some(prey) = dice.choice(&self.agents).filter(|_| dice.one_in(8)) {
                    game.entity(entity).insert(Chase::new(prey.entity).with_range(dice.u32(..3)));
                } else if let Some(route) = game.board().route(tile.0, dice.tile(game.board())) {
                    game.insert_if(dice.one_in(6), entity, FollowRoute::new(route));
                }
                self.agents.push(Member { entity, field });
            }
            30..38 => {
                gone = thin(&mut self.obstacles, 0, 4, dice);
                self.obstacles.push(game.spawn((dice.obstacle(), tile)));
            }
            38..48 => {
                let members = self.goals.iter().chain(&self.agents).map(|member| member.entity);
                if let Some(entity) =
                    dice.choice(members.chain(self.obstacles.iter().copied()).collect::<Vec<_>>())
                {
                    game.entity(entity).insert(tile);
                }
            }
            48..60 => self.turn(),
            64 | 65 => dice.grow(&mut game.board_mut()),
            60 if dice.bool() => _ = game.insert_resource(SearchBudget::per_turn(dice.u32(..2000))),
            60 => _ = game.world_mut().remove_resource::<SearchBudget>(),
            _ => dice.edit(&mut game.board_mut()),
        }
        if let Some(entity) = gone {
            self.game.entity(entity).despawn();
        }
    }

    fn turn(&mut self) {
        let before: Vec<_> = self.agents.iter().map(|agent| self.game.tile(agent.entity)).collect();
        self.game.turn();
        self.check_obstacles();
        self.fields.iter().for_each(|&field| self.check_field(field));
        self.agents.iter().zip(before).for_each(|(&agent, from)| self.check_move(agent, from));
    }

    fn check_obstacles(&self) {
        let (game, board) = (&self.game, self.game.board());
        for tile in board.tiles() {
            let cover = self.obstacles.iter().rev().find_map(|&entity| {
                let obstacle = game.world().get::<Obstacle>(entity).unwrap();
                obstacle
                    .footprint(game.tile(entity))
                    .any(|at| at == tile)
                    .then_some(obstacle.terrain())
            });
            assert_eq!(board.terrain(tile), cover.or(board.base_terrain(tile)));
        }
    }

    fn check_field(&self, entity: Entity) {
        let (game, field) = (&self.game, self.game.field(entity));
        let placed = |goal: &Member| {
            game.world().get::<Goal>(goal.entity).unwrap().at(game.tile(goal.entity))
        };
        let goals: Vec<PlacedGoal> =
            self.goals.iter().filter(|goal| goal.field == entity).map(placed).collect();
        let rules = Rules { board: game.board(), movement: field.movement() };
        oracle::assert_distances(
            game.board(),
            &oracle::limited(rules.to_goals(&goals), field),
            |tile| field.distance(tile),
        );
    }

    fn check_move(&self, Member { entity, field }: Member, from: IVec2) {
        let (game, to) = (&self.game, self.game.tile(entity));
        let is_derived = self.derived.contains(&field);
        if !self.fields.contains(&field) && !is_derived || !game.board().contains(from) {
            return assert_eq!((to, game.state(entity)), (from, AgentState::NoRoute));
        }
        let (agent, field) = (game.world().entity(entity), game.field(field));
        let rules = Rules { board: game.board(), movement: field.movement() };
        if agent.contains::<FreeMover>() {
            let can_get_there =
                || rules.cost(from).is_none() || rules.outward(from).contains_key(&to);
            return assert!(to == from || can_get_there(), "a free mover went from {from} to {to}");
        }
        let steps = rules.moves(from);
        let covers = |entity, tile| {
            let obstacle = game.world().get::<Obstacle>(entity).unwrap();
            obstacle.footprint(game.tile(entity)).any(|at| rules.footprint(tile).contains(&at))
        };
        let is_link =
            |link: Link| [from, to].iter().all(|tile| [link.start(), link.end()].contains(tile));
        let walks_out = self.obstacles.iter().any(|&it| {
            covers(it, from)
                && (covers(it, to) && from.chebyshev_distance(to) == 1
                    || game.board().links().any(is_link))
        });
        assert!(
            to == from
                || walks_out
                || steps.iter().any(|&(step, _)| step == to)
                || rules.walks_out(from, to),
            "from {from} to {to}"
        );
        if is_derived {
            return;
        }
        let passable = rules.cost(to);
        let has_errand = agent.contains::<Destination>()
            || agent.contains::<Chase>()
            || agent.contains::<FollowRoute>();
        if passable.is_some() && !has_errand {
            let at_end = field.route(game.board(), to).map(|route| route.steps() == 0);
            let state = game.state(entity);
            let makes_way = agent.get::<Agent>().unwrap().reason() == AgentReason::MakingWay;
            let expected = (state != AgentState::NoRoute).then_some(state == AgentState::Arrived);
            assert!(at_end == expected || at_end.is_none() && makes_way, "{state:?}, {at_end:?}");
        }
        let simple = !agent.contains::<Solid>() && !agent.contains::<AgentSpeed>() && !has_errand;
        if simple && agent.get::<Agent>().unwrap().period() == 1 && field.distance(from).is_some() {
            let next =
                field.next_step(game.board(), from).filter(|&next| !rules.must_break(from, next));
            assert_eq!(to, next.unwrap_or(from));
        }
    }
}

/// Runs `operations` on squares under two seeds, and a quarter as many on each of twelve mixes, and returns the most that memory grew in a second half.
fn soak(operations: u32) -> Option<isize> {
    let mut growth = None;
    let mut run = |dice: &mut Dice, operations: u32| {
        let game = Game::moving(dice.board(MAX_SIDE), dice.movement());
        let mut soak = Soak {
            fields: vec![game.main()],
            game,
            derived: vec![],
            jobs: vec![],
            goals: vec![],
            agents: vec![],
            obstacles: vec![],
        };
        (0..operations / 2).for_each(|_| soak.operate(dice));
        let halfway = memory::in_use();
        (0..operations / 2).for_each(|_| soak.operate(dice));
        growth = growth.max(memory::in_use().zip(halfway).map(|(now, then)| now - then));
    };
    square_cases(2, |dice| run(dice, operations));
    mixed_cases(12, |dice| run(dice, operations / 4));
    growth
}

#[test]
fn short_soak() {
    soak(10_000);
}

#[test]
#[ignore = "takes minutes, and counts the memory of any test beside it"]
fn long_soak() {
    let growth = soak(500_000).expect("memory can be measured only on Linux");
    println!("memory grew by {growth} bytes");
    assert!(growth < 256 * 1024);
}
