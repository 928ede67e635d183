//! Cost layers, and agents that have movements of their own.

use bevy::prelude::*;
use bevy_gridflow::{
    board::{CostLayer, Toll},
    level::LevelField,
    plugin::{FieldError, GridflowDiagnosticsPlugin, SpawnOrder},
    prelude::*,
};

use crate::support::{
    at, board,
    game::Game,
    oracle::{self, Rules, TILE},
    random::cases,
};

const ZONE: CostLayer = CostLayer::new(20);

#[test]
fn an_agent_with_a_movement_walks_as_one_on_a_field_of_that_movement() {
    cases(60, |dice| {
        let board = dice.board(16);
        let own = dice.movement();
        let mut games =
            [own.clone(), dice.movement()].map(|movement| Game::moving(board.clone(), movement));
        let goals = dice.goals(&board);
        let flees = dice.one_in(4);
        let agents: Vec<_> = (0..6)
            .map(|_| (dice.tile(&board), dice.bool(), dice.bool().then(|| dice.tile(&board))))
            .collect();

        for (index, game) in games.iter_mut().enumerate() {
            game.record::<AgentStepped>();
            let mut field = game.main();
            if flees {
                let threat = game.spawn((Field::default(), SameGoalsAs::MAIN));
                field = game
                    .spawn((Field::new(game.field(field).movement().clone()), Flee::new(threat)));
            }
            goals.iter().for_each(|goal| _ = game.spawn((goal.goal(), Tile(goal.tile()))));
            for &(tile, is_solid, destination) in &agents {
                let agent = game.spawn((Agent::default(), Follows(field), Tile(tile)));
                game.insert_if(index == 1, agent, own.clone());
                game.insert_if(is_solid, agent, Solid::default());
                game.insert_if(
                    destination.is_some(),
                    agent,
                    Destination::new(destination.unwrap_or(tile)),
                );
            }
        }

        for turn in 0..25 {
            let [one, other] = games.each_mut().map(|game| {
                dice.for_moment(turn).edit(&mut game.board_mut());
                game.turn();
                let mut agents = game.world_mut().query::<(&SpawnOrder, &Tile, &Agent)>();
                let agents = agents.iter(game.world()).sort::<&SpawnOrder>();
                agents
                    .map(|(_, tile, agent)| (*tile, agent.reason(), agent.size()))
                    .collect::<Vec<_>>()
            });
            assert_eq!(one, other, "in turn {turn}");
        }
    });
}

#[test]
fn equal_movements_share_one_flood_and_an_unheeded_layer_costs_nothing() {
    let mut game = Game::new(Board::new(40, 40));
    game.goal(at(39, 39));
    game.update();
    for x in 0..30 {
        game.spawn((Agent::default(), Movement::eight_way().heeding(ZONE, 1), Tile::new(x, 0)));
    }
    game.turn();
    let work = |game: &Game| {
        [GridflowDiagnosticsPlugin::FLOODS, GridflowDiagnosticsPlugin::REPAIRS]
            .map(|path| game.measured(path))
    };
    assert_eq!(work(&game), [1.0, 0.0]);

    game.board_mut().set_toll(ZONE, at(3, 30), Toll::Closed);
    game.turn();
    assert_eq!(work(&game), [0.0, 1.0]);
    game.board_mut().set_toll(CostLayer::new(3), at(3, 30), Toll::Closed);
    game.turn();
    assert_eq!(work(&game), [0.0, 0.0]);
}

#[test]
fn an_agent_outside_its_area_walks_back_round_doors_that_are_locked_for_it() {
    const LOCKED: CostLayer = CostLayer::new(21);
    for body in 0..3 {
        let mut game = Game::new(board("......... .#######. ........."));
        game.board_mut().fill_layer(ZONE, Toll::Closed);
        game.board_mut().set_tolls(ZONE, IRect::new(0, 0, 0, 2), Toll::NONE);
        game.board_mut().set_toll(LOCKED, at(2, 0), Toll::Closed);
        let movement = Movement::four_way().heeding(ZONE, 1).heeding(LOCKED, 1);
        let agent = game.spawn((Agent::default(), movement, Tile::new(4, 0)));
        game.insert_if(body == 1, agent, Solid::default());
        game.insert_if(body == 2, agent, (FreeMover::default(), AgentSpeed::new(8.0)));

        game.turns(3);
        assert_eq!(game.world().get::<Agent>(agent).unwrap().reason(), AgentReason::WalkingOut);
        game.turns(30);
        assert_eq!(game.tile(agent), at(0, 2), "body {body}");
    }
}

#[test]
fn dangers_that_write_one_layer_add_up_and_leave_nothing_behind() {
    cases(40, |dice| {
        let board = dice.board(14);
        let mut game = Game::moving(board.clone(), dice.movement().heeding(ZONE, 1));
        game.goal(dice.tile(&board));
        let dangers = [(); 2].map(|()| {
            let field = game.spawn(Field::new(dice.movement()));
            let keep_away = KeepAway::new(field)
                .with_radius(dice.u32(1..7))
                .with_cost(dice.u8(..))
                .on_layer(ZONE);
            (
                game.spawn((Goal::default(), GoalOf(field), Tile(dice.tile(&board)))),
                keep_away,
                game.spawn(keep_away),
            )
        });

        for left in [2, 2, 2, 1, 0] {
            dangers[left..]
                .iter()
                .for_each(|&(.., writer)| _ = game.world_mut().try_despawn(writer));
            game.entity(dangers[0].0).insert(Tile(dice.tile(&board)));
            dice.edit(&mut game.board_mut());
            game.update();

            let mut board = game.board().clone();
            board.fill_layer(ZONE, Toll::NONE);
            let tolls = dangers[..left].iter().map(|&(_, keep_away, _)| {
                let near = oracle::expected(&board, game.field(keep_away.danger().unwrap()));
                let radius = TILE * i64::from(keep_away.radius());
                move |tile| {
                    near.get(&tile).map_or(0, |gap| {
                        TILE * i64::from(keep_away.cost()) * (radius - gap).max(0) / radius
                    })
                }
            });
            let tolls: Vec<_> = tolls.collect();
            let field = game.field(game.main());
            let rules = Rules { board: &board, movement: field.movement() };
            let expected = rules.to_seeds(rules.seeds(field.goals()), |tile| {
                tolls.iter().map(|toll| toll(tile)).sum()
            });
            oracle::assert_distances(&board, &expected, |tile| field.distance(tile));
        }
    });
}

#[test]
fn a_danger_that_heeds_its_own_layer_is_a_cycle() {
    let mut game = Game::moving(Board::new(9, 1), Movement::four_way().heeding(ZONE, 1));
    game.goal(at(0, 0));
    let writer = game.spawn(KeepAway::MAIN.on_layer(ZONE));
    game.frames(2);
    assert_eq!(game.world().get(writer), Some(&FieldError::Cycle));
    assert_eq!(game.distance(at(8, 0)), Some(Distance::from_tiles(8)));
}

#[test]
fn layers_and_who_heeds_them_are_saved_and_a_level_leaves_a_field_heeding() {
    cases(30, |dice| {
        let mut board = dice.board(70);
        board.fill_layer(ZONE, Toll::Closed);
        board.set_tolls(
            ZONE,
            IRect::from_corners(dice.tile(&board), dice.tile(&board)),
            Toll::Cost(3),
        );
        let saved = (board.clone(), dice.movement().heeding(ZONE, 2));
        let loaded: (Board, Movement) = ron::from_str(&ron::to_string(&saved).unwrap()).unwrap();
        assert!(loaded == saved);

        board.set_toll(ZONE, board.origin(), Toll::NONE);
        assert!(loaded.0 != board);
    });

    let mut game = Game::moving(Board::new(3, 3), Movement::four_way().heeding(ZONE, 2));
    let level =
        Level::parse("S.T").unwrap().with_field(LevelField::new(None, Movement::eight_way()));
    game.world_mut().load_level(level);
    assert_eq!(*game.field(game.main()).movement(), Movement::eight_way().heeding(ZONE, 2));
}

/// A corridor of which `CostLayer::new(0)` closes all but the first two tiles.
fn corridor(storeys: u32) -> (Board, Movement) {
    let layer = CostLayer::new(0);
    let mut board = Board::new(9, 1).with_storeys(storeys);
    board.fill_layer(layer, Toll::Closed);
    board.set_tolls(layer, IRect::new(0, 0, 1, 0), Toll::NONE);
    (board, Movement::four_way().heeding(layer, 1))
}

#[test]
fn an_idle_agent_shoves_another_to_get_off_a_closed_tile_or_a_wall() {
    for is_wall in [false, true] {
        let (mut board, movement) = corridor(1);
        board.set(at(2, 0), is_wall.into());
        let mut game = Game::moving(board, if is_wall { Movement::four_way() } else { movement });
        let agents = [1, 2, 3].map(|x| game.solid(at(x, 0)));
        game.turns(6);
        assert_ne!(game.tile(agents[1]), at(2, 0));
    }
}

#[test]
fn one_that_walks_back_to_its_area_stops_before_a_shut_door() {
    const SHUT: Terrain = Terrain::new(2);
    let (mut board, movement) = corridor(1);
    board.set(at(4, 0), SHUT);
    let mut game = Game::moving(board, movement.with_breakable(SHUT, 3));
    game.record::<AgentAtBreakable>();
    let agent = game.agent(at(7, 0));
    game.turns(6);
    assert_eq!((game.tile(agent), game.recorded::<AgentAtBreakable>().len()), (at(5, 0), 4));

    game.board_mut().set(at(4, 0), Terrain::FLOOR);
    game.turns(6);
    assert_eq!(game.tile(agent), at(1, 0));
}

#[test]
fn one_with_a_speed_takes_stairs_back_to_its_area() {
    for is_free in [false, true] {
        let (mut board, movement) = corridor(2);
        board.add_link(Link::stairs(at(5, 0))).unwrap();
        let mut game = Game::moving(board, movement);
        let agent = game.spawn((AgentSpeed::new(4.0), Tile(at(7, 0).on_storey(1))));
        game.insert_if(is_free, agent, FreeMover::default());
        game.turns(30);
        assert_eq!(game.tile(agent), at(1, 0));
    }
}
