//! Every state is true, and has its reason.

use bevy::prelude::*;
use bevy_gridflow::{
    field::Reach,
    plugin::{Chase, Job},
    prelude::*,
};

use crate::support::{at, board, game::Game, mix, oracle::Rules, random::cases};

fn reason(game: &Game, agent: Entity) -> AgentReason {
    let reason = game.world().get::<Agent>(agent).unwrap().reason();
    assert_eq!(reason.state(), game.state(agent));
    reason
}

#[test]
fn workers_with_no_route_say_why() {
    let mut game = Game::new(board(".#........"));
    let [walled_in, far, near] = [0, 2, 3].map(|x| game.agent(at(x, 0)));
    let reasons = |game: &mut Game| {
        game.turn();
        [walled_in, far, near].map(|agent| reason(game, agent))
    };
    use AgentReason::*;
    assert_eq!(reasons(&mut game), [NoGoal; 3]);
    game.spawn((Job::default(), Tile::new(9, 0)));
    assert_eq!(reasons(&mut game), [AllTaken, AllTaken, OnItsWay]);
    game.world_mut().spawn_batch([(Job::default(), Tile::new(9, 0)); 2]);
    assert_eq!(reasons(&mut game), [CutOff, OnItsWay, OnItsWay]);

    let gone = game.spawn(());
    game.entity(walled_in).insert(Tile::new(-1, 0));
    game.entity(far).insert(Follows(gone));
    game.entity(near).insert(Chase::new(gone));
    assert_eq!(reason(&game, near), NewOrders);
    assert_eq!(reasons(&mut game), [OffBoard, NoField, PreyGone]);
}

#[test]
fn an_archer_stops_where_it_can_shoot_across_a_river_and_moves_when_its_view_is_blocked() {
    for kind in ["goal", "job", "chase", "destination"] {
        let mut game = Game::new(Board::from_fn(20, 9, |tile| match tile.x {
            10..13 => Terrain::WATER,
            _ => Terrain::FLOOR,
        }));
        let (bowshot, sight) = (Reach::straight(6.5).in_sight(), LineOfSight::default());
        let (enemy, archer) = (game.spawn(Tile::new(14, 4)), game.agent(at(0, 4)));
        game.insert_if(matches!(kind, "goal" | "job"), enemy, Goal::default().within(bowshot));
        game.insert_if(kind == "job", enemy, Job::default());
        game.insert_if(kind == "chase", archer, Chase::new(enemy).within(bowshot));
        game.insert_if(kind == "destination", archer, Destination::new(at(14, 4)).within(bowshot));

        game.turns(10);
        assert_eq!((game.tile(archer), reason(&game, archer)), (at(8, 4), AgentReason::AtTarget));
        game.spawn((Obstacle::default(), Tile::new(11, 4)));
        game.turns(4);
        assert!(sight.between_tiles(game.board(), game.tile(archer), at(14, 4)), "{kind}");
        assert_eq!(reason(&game, archer), AgentReason::AtTarget);
    }
}

/// Whether the oracle finds a route for an agent that has a destination or prey, and whether it is there.
fn expected(game: &Game, agent: Entity) -> Option<Option<bool>> {
    let entity = game.world().entity(agent);
    let (tiles, reach) = match (entity.get::<Destination>(), entity.get::<Chase>()) {
        (Some(to), _) if !to.accepts_nearest() => (vec![to.tile()], to.reach()),
        (_, Some(chase)) => {
            let prey = game.world().get_entity(chase.prey()).ok()?;
            let size = UVec2::splat(prey.get().map_or(1, Agent::size));
            let size = prey.get().map_or(size, |obstacle: &Obstacle| obstacle.size().max(size));
            (Obstacle::new(size.x, size.y).footprint(game.tile(prey.id())).collect(), chase.reach())
        }
        _ => return None,
    };

    let field = entity.get().map_or(game.main(), |follows: &Follows| follows.0);
    let rules = Rules {
        board: game.board(),
        movement: entity.get().unwrap_or(game.field(field).movement()),
    };
    rules.cost(game.tile(agent)).filter(|_| !entity.contains::<Obstacle>())?;
    let goals: Vec<_> =
        tiles.into_iter().map(|tile| Goal::default().within(reach).at(tile)).collect();
    Some(rules.to_goals(&goals).get(&game.tile(agent)).map(|&distance| distance == 0))
}

#[test]
fn the_states_of_a_mixed_game_are_true() {
    let mut checked = 0;
    cases(8, |dice| {
        let mut game = Game::without_board(Movement::four_way());
        game.record::<AgentStepped>();
        mix::set_up(game.world_mut(), dice, ());
        game.world_mut().remove_resource::<SearchBudget>();
        let mut agents = game.world_mut().query_filtered::<Entity, With<Agent>>();

        for turn in 0..60 {
            mix::play(game.world_mut(), dice, ());
            game.turn();
            for agent in agents.iter(game.world()) {
                let reason = reason(&game, agent);
                assert!(!matches!(reason, AgentReason::NewOrders | AgentReason::BudgetSpent));
                let Some(truth) = dice.one_in(12).then(|| expected(&game, agent)).flatten() else {
                    continue;
                };

                let is_true = match reason.state() {
                    // A free mover may be beside its target, or have been jostled off it.
                    AgentState::Arrived if game.world().entity(agent).contains::<FreeMover>() => {
                        truth.is_some()
                    }
                    AgentState::Arrived => truth == Some(true),
                    AgentState::NoRoute => truth.is_none(),
                    _ => {
                        truth == Some(false) || truth.is_none() && reason == AgentReason::MakingWay
                    }
                };
                assert!(
                    is_true,
                    "in turn {turn}, {reason:?} for {truth:?}: {:?}",
                    game.world().get::<Agent>(agent)
                );
                checked += 1;
            }
        }
    });
    assert!(checked > 1000, "only {checked} states were checked");
}
