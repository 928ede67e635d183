use bevy::prelude::*;
use bevy_gridflow::{plugin::Job, prelude::*};

use crate::support::{at, game::Game, oracle::Rules, random::cases};

fn jobs_of(game: &mut Game, agents: &[Entity]) -> Vec<Option<Entity>> {
    game.ask(|routes| agents.iter().map(|&agent| routes.goal(agent)).collect())
}

#[test]
fn each_job_goes_to_one_agent_and_the_nearest_pairs_come_first() {
    cases(60, |dice| {
        let (board, movement) = (dice.board(20), dice.movement());
        let mut game = Game::moving(board.clone(), movement.clone());
        let jobs = [(); 4].map(|()| game.spawn((Job::default(), Tile(dice.tile(&board)))));
        let agents: Vec<_> = (0..dice.u32(1..20)).map(|_| game.agent(dice.tile(&board))).collect();
        let rules = Rules { board: &board, movement: &movement };
        let distances: Vec<_> = game
            .tiles(&agents)
            .into_iter()
            .map(|tile| rules.covering(&rules.outward(tile)))
            .collect();
        game.turn();
        let held = jobs_of(&mut game, &agents);
        let distance = |agent: usize, job: Entity| distances[agent].get(&game.tile(job)).copied();
        let holders =
            |job| (0..agents.len()).filter(|&agent| held[agent] == Some(job)).collect::<Vec<_>>();
        // No agent and job are nearer to each other than both are to what they got.
        for (agent, job) in (0..agents.len()).flat_map(|agent| jobs.map(|job| (agent, job))) {
            assert!(holders(job).len() <= 1);
            let Some(between) = distance(agent, job) else { continue };
            let own = held[agent].and_then(|own| distance(agent, own));
            let holders = holders(job).first().and_then(|&holder| distance(holder, job));
            assert!(own.into_iter().chain(holders).any(|other| other <= between));
        }
    });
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
