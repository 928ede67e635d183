use std::cmp::Reverse;

use bevy::prelude::*;
use bevy_gridflow::{
    field::Reach,
    plugin::{AgentLostJob, AgentTookJob, Job, JobRule, WorkKind, Worker},
    prelude::*,
};

use crate::support::{at, game::Game, oracle::Rules, random::cases};

fn jobs_of(game: &mut Game, agents: &[Entity]) -> Vec<Option<Entity>> {
    game.ask(|routes| agents.iter().map(|&agent| routes.goal(agent)).collect())
}

#[derive(Component)]
struct Skill(u32);

#[test]
fn jobs_go_by_priority_and_then_to_the_nearest_who_may_take_them() {
    let kinds = [0, 1].map(WorkKind::new);
    let mut hired = 0;
    cases(100, |dice| {
        let board = dice.board(34);
        let movements = [dice.movement(), dice.movement()];
        let mut game = Game::moving(board.clone(), movements[0].clone());
        game.record::<AgentTookJob>();
        let skill = |entity: EntityRef| entity.get::<Skill>().unwrap().0;
        game.insert_resource(JobRule::new(move |worker, job| skill(worker) >= skill(job)));
        let is_plain = dice.bool();
        // Either side may stand together.
        let [job_corner, agent_corner] = [(); 2].map(|()| dice.bool().then(|| dice.tile(&board)));

        let mut jobs = Vec::new();
        for _ in 0..dice.u32(1..12) {
            let tile = job_corner
                .map_or(dice.tile(&board), |corner| corner + at(dice.i32(0..3), dice.i32(0..3)));
            let job = Job::default().with_kind(dice.pick(&kinds)).with_priority(dice.i32(0..2));
            let (job, goal, skill) =
                if is_plain { default() } else { (job, dice.goal(), dice.u32(..2)) };
            let distances = movements
                .each_ref()
                .map(|movement| Rules { board: &board, movement }.to_goals(&[goal.at(tile)]));
            jobs.push((game.spawn((job, goal, Skill(skill), Tile(tile))), job, skill, distances));
        }

        let mut pairs = Vec::new();
        for order in 0..dice.u32(1..20) {
            let tile = agent_corner
                .map_or(dice.tile(&board), |corner| corner + at(dice.i32(0..3), dice.i32(0..3)));
            let [own_movement, has_trade] = [(); 2].map(|()| !is_plain && dice.one_in(3));
            let kind = dice.pick(&kinds);
            let skill = dice.u32(..3);
            let agent = game.spawn((Agent::default(), Skill(skill), Tile(tile)));
            game.insert_if(own_movement, agent, movements[1].clone());
            game.insert_if(has_trade, agent, Worker::new([kind]));

            for (index, (entity, job, needed, distances)) in jobs.iter().enumerate() {
                if let Some(&distance) = distances[usize::from(own_movement)].get(&tile)
                    && skill >= *needed
                    && (!has_trade || job.kind() == kind)
                {
                    pairs.push((Reverse(job.priority()), distance, order, index, [agent, *entity]));
                }
            }
        }

        pairs.sort_unstable();
        let mut expected = Vec::<[Entity; 2]>::new();
        for (.., pair) in pairs {
            if expected.as_flattened().iter().all(|entity| !pair.contains(entity)) {
                expected.push(pair);
            }
        }
        game.turn();
        let told: Vec<_> =
            game.recorded::<AgentTookJob>().iter().map(|took| [took.entity, took.job]).collect();
        // One that steps off a wall may get a job in the same turn.
        assert_eq!(told[..expected.len().min(told.len())], expected, "on\n{board}");
        hired += expected.len();
    });
    assert!(hired > 300, "only {hired} got a job");
}

#[test]
fn a_nearer_goal_comes_before_a_job() {
    let mut game = Game::new(Board::new(20, 1));
    let goal = game.goal(at(0, 0));
    let job = game.spawn((Job::default(), Tile::new(10, 0)));
    let agents = [4, 19].map(|x| game.agent(at(x, 0)));
    game.turn();
    assert_eq!(jobs_of(&mut game, &agents), [Some(goal), Some(job)]);
}

#[test]
fn a_lasting_job_stays_through_errands_until_its_worker_is_cut_off_from_it() {
    let mut game = Game::new(Board::from_fn(30, 3, |tile| tile.y == 1 && tile.x < 29));
    game.record::<AgentArrived>();
    game.record::<AgentLostJob>();
    game.add_observer(|took: On<AgentTookJob>, mut commands: Commands| {
        commands.entity(took.entity).insert(Destination::new(at(0, 0)));
    });
    let site = game.spawn((Job::default().lasting(), Tile::new(10, 0)));
    let [first, second] = [at(6, 0), at(0, 2)].map(|tile| game.agent(tile));

    game.turns(6);
    assert_eq!(game.tiles(&[first, second]), [at(0, 0), at(0, 2)]);
    game.entity(first).remove::<Destination>();
    game.turns(10);
    let goals: Vec<_> =
        game.recorded::<AgentArrived>().iter().map(|arrival| arrival.goal).collect();
    assert_eq!(goals, [None, Some(site)]);

    game.entity(first).insert(Destination::new(at(0, 0)));
    game.turns(4);
    assert_eq!(
        game.ask(|routes| [first, second].map(|agent| routes.job(agent))),
        [Some(site), None]
    );
    game.board_mut().set(at(8, 0), Terrain::WALL);
    game.turn();
    assert_eq!(
        game.ask(|routes| [first, second].map(|agent| routes.job(agent))),
        [None, Some(site)]
    );
    assert!(game.recorded::<AgentLostJob>().iter().map(|lost| lost.entity).eq([first]));
}

#[test]
fn the_corner_of_a_wall_is_built_last_from_a_diagonal() {
    let mut game = Game::moving(crate::support::board("#... #... .###"), Movement::eight_way());
    game.spawn((Job::default(), Goal::default().within(Reach::straight(1.5)), Tile::new(0, 0)));
    let builder = game.agent(at(3, 2));
    game.turns(3);
    assert_eq!((game.tile(builder), game.state(builder)), (at(1, 1), AgentState::Arrived));
}

#[test]
fn under_a_budget_jobs_are_handed_out_over_several_turns() {
    let mut game = Game::new(Board::new(100, 100));
    game.insert_resource(SearchBudget::per_turn(20_000));
    let agents: Vec<_> = (0..40).map(|index| game.agent(at(index % 7, index / 7))).collect();
    (0..40).for_each(|index| _ = game.spawn((Job::default(), Tile::new(99 - index, 60 + index))));

    game.turn();
    let waiting =
        jobs_of(&mut game, &agents).into_iter().zip(&agents).filter(|(job, _)| job.is_none());
    let states: Vec<_> = waiting.map(|(_, &agent)| game.state(agent)).collect();
    assert!(
        (20..40).contains(&states.len())
            && states.iter().all(|&state| state == AgentState::Searching),
        "{states:?}"
    );
    game.turns(60);
    assert!(jobs_of(&mut game, &agents).iter().all(Option::is_some));
}

#[test]
fn a_job_is_free_again_when_its_agent_is_gone_sent_elsewhere_or_cut_off() {
    let mut game = Game::new(Board::new(40, 4));
    let job = game.spawn((Job::default(), Tile::new(39, 0)));
    let agents = [0, 1, 2, 3].map(|y| game.agent(at(0, y)));
    game.turn();
    assert_eq!(game.tiles(&agents).iter().filter(|tile| tile.x > 0).count(), 1);
    game.entity(agents[0]).despawn();
    game.turn();
    assert_eq!(jobs_of(&mut game, &agents[1..]), [Some(job), None, None]);
    game.entity(agents[1]).insert(Destination::new(at(0, 0)));
    game.turn();
    assert_eq!(jobs_of(&mut game, &agents[1..]), [None, Some(job), None]);
    game.entity(agents[2]).insert(Tile::new(-1, 0));
    game.turns(2);
    assert_eq!(jobs_of(&mut game, &agents[1..]), [None, None, Some(job)]);
}

#[test]
fn a_gang_does_every_job_once() {
    cases(12, |dice| {
        let mut game = Game::new(Board::new(16, 16));
        game.record::<AgentArrived>();
        for index in 0..25 {
            let job = game.spawn((Job::default(), Tile(at(index % 5, index / 5) * 3 + 1)));
            game.insert_if(dice.bool(), job, (Goal::default().adjacent(), Obstacle::new(2, 1)));
        }
        for x in 0..6 {
            let agent = game.agent(at(x, 0));
            game.insert_if(dice.bool(), agent, Solid::default());
        }
        game.add_observer(|done: On<AgentArrived>, mut commands: Commands| {
            commands.entity(done.goal.unwrap()).despawn()
        });
        game.turns(120);
        assert_eq!(game.recorded::<AgentArrived>().len(), 25);
    });
}

#[test]
fn a_job_is_let_go_by_an_agent_that_leaves_the_board_and_taken_by_one_that_is_an_obstacle() {
    let mut game = Game::new(Board::new(20, 3));
    let (job, first) = (game.spawn((Job::default(), Tile::new(19, 0))), game.agent(at(5, 0)));
    let cart = game.spawn((Agent::default(), Obstacle::default(), Tile::new(0, 2)));
    game.turn();
    game.entity(first).remove::<Tile>();
    let last = game.agent(at(0, 0));
    game.entity(cart).insert(Tile::new(9, 2));
    game.turn();
    assert_eq!(jobs_of(&mut game, &[cart, last]), [Some(job), None]);
}
