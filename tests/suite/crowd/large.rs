//! Solid agents of more than one tile.

use bevy::prelude::*;
use bevy_gridflow::prelude::*;

use crate::support::{at, board, game::Game, random::square_cases};

fn cart(game: &mut Game, movement: &Movement, from: IVec2, to: IVec2) -> Entity {
    let field = game.spawn(Field::new(movement.clone()));
    game.spawn((Solid::default(), Tile(from), Follows(field), Destination::new(to)))
}

fn carts() -> [Movement; 2] {
    [Movement::four_way(), Movement::eight_way()].map(|it| it.with_size(2))
}

/// Two yards, and a corridor two tiles wide between them.
fn corridor() -> Board {
    Board::from_fn(24, 6, |tile| (6..18).contains(&tile.x) && !(2..4).contains(&tile.y))
}

#[test]
fn a_cart_gets_down_a_corridor_past_an_idle_colonist_who_then_goes_back() {
    for movement in carts() {
        let mut game = Game::new(corridor());
        let cart = cart(&mut game, &movement, at(0, 2), at(23, 2));
        let (_, resting) = (game.solid(at(9, 2)), game.traveller(at(12, 3), at(12, 3)));
        game.turns(26);
        assert_eq!((game.tile(cart), game.state(cart)), (at(22, 2), AgentState::Arrived));
        let occupancy = game.world().resource::<Occupancy>();
        assert!(
            Obstacle::new(2, 2).footprint(at(22, 2)).all(|it| occupancy.solid_at(it) == Some(cart))
        );
        game.turns(12);
        assert_eq!(game.tile(resting), at(12, 3));
    }
}

#[test]
fn those_who_meet_or_rest_in_a_corridor_all_get_through() {
    for movement in carts() {
        for (other_size, rests) in [(1, false), (2, false), (2, true)] {
            for is_large in [true, false] {
                let mut game = Game::new(corridor());
                let first = cart(
                    &mut game,
                    &movement.clone().with_size(1 + u32::from(is_large)),
                    at(0, 2),
                    at(23, 2),
                );
                let (from, to) = if rests { (at(12, 2), at(12, 2)) } else { (at(22, 2), at(0, 2)) };
                let other = cart(&mut game, &movement.clone().with_size(other_size), from, to);
                game.turns(120);
                assert_eq!(
                    [first, other].map(|it| game.state(it)),
                    [AgentState::Arrived; 2],
                    "{other_size} {rests} {is_large}: {:?}",
                    game.tiles(&[first, other])
                );
            }
        }
    }
}

#[test]
fn a_cart_backs_out_of_a_dead_end_to_let_out_one_who_is_in_its_place() {
    for movement in carts() {
        let mut game = Game::new(board(".....###### ........... ........... .....######"));
        let cart = cart(&mut game, &movement, at(0, 1), at(10, 1));
        game.solid(at(9, 2));
        game.turns(70);
        assert_eq!((game.tile(cart), game.state(cart)), (at(9, 1), AgentState::Arrived));
    }
}

#[test]
fn a_cart_goes_round_one_who_will_not_move() {
    for movement in carts() {
        let mut game = Game::new(Board::new(14, 6));
        let cart = cart(&mut game, &movement, at(0, 2), at(13, 2));
        game.spawn((Solid::default(), Tile::new(6, 3)));
        game.turns(40);
        assert_eq!(game.state(cart), AgentState::Arrived);
    }
}

#[test]
fn carts_that_share_a_goal_or_a_tile_come_to_rest_apart() {
    for movement in carts() {
        let mut game = Game::moving(corridor(), movement);
        game.goal(at(21, 3));
        let carts = [at(0, 0), at(0, 0), at(1, 1), at(3, 4), at(4, 0)].map(|tile| game.solid(tile));
        game.turns(90);
        let tiles = game.tiles(&carts);
        game.turns(10);
        assert_eq!(game.tiles(&carts), tiles);
        for (index, one) in tiles.iter().enumerate() {
            assert!(
                one.x > 10
                    && tiles[..index].iter().all(|other| one.chebyshev_distance(*other) >= 2),
                "{tiles:?}"
            );
        }
    }
}

#[test]
fn carts_and_colonists_that_work_without_end_all_keep_arriving() {
    const TURNS: usize = 1200;
    let count = std::env::var("GRIDFLOW_TOWNS").map_or(12, |count| count.parse().unwrap());
    square_cases(count, |dice| {
        let (door, walk) =
            (dice.i32(0..7), dice.pick(&[Movement::four_way(), Movement::eight_way()]));
        let board = Board::from_fn(22, 10, |tile| {
            (9..13).contains(&tile.x) && !(door..door + 3).contains(&tile.y)
        });
        let mut game = Game::moving(board.clone(), walk.clone());
        game.record::<AgentArrived>();
        let fields = [1, 2, 3].map(|size| game.spawn(Field::new(walk.clone().with_size(size))));
        let floor: Vec<_> = board.tiles().filter(|&tile| !board.is_wall(tile)).collect();
        let sizes = [
            [1].repeat(dice.usize(..14)),
            [2].repeat(dice.usize(1..4)),
            [3].repeat(dice.usize(..2)),
        ]
        .concat();
        let mut agents = Vec::new();
        for (index, size) in (0..).zip(sizes.into_iter().rev()) {
            let start = if size == 1 {
                at(13 + index % 9, index / 9)
            } else {
                at(index % 2 * 4, index / 2 * 4)
            };
            let agent = game.spawn((
                Solid::default(),
                Tile(start),
                Follows(fields[size - 1]),
                Destination::new(dice.pick(&floor)),
            ));
            agents.push((game.insert_if(dice.one_in(4), agent, AgentSpeed::new(5.0)), 0));
        }
        (0..dice.i32(0..6)).for_each(|x| _ = game.solid(at(14 + x, 9)));
        for turn in 0..TURNS {
            game.turn();
            for arrival in game.recorded::<AgentArrived>() {
                game.entity(arrival.entity).insert(Destination::new(dice.pick(&floor)));
                agents.iter_mut().filter(|it| it.0 == arrival.entity).for_each(|it| it.1 = turn);
            }
            if let Some(&(stuck, _)) = agents.iter().find(|it| turn - it.1 > TURNS / 2) {
                let describe = |it| {
                    (
                        game.tile(it),
                        game.world().get(it).map(Agent::size),
                        game.world().get(it).map(|to: &Destination| to.tile()),
                    )
                };
                panic!(
                    "{:?} is stuck among {:?}\n{board}",
                    describe(stuck),
                    agents.iter().map(|it| describe(it.0)).collect::<Vec<_>>()
                );
            }
        }
    });
}

#[test]
fn a_small_one_uses_a_bay_to_let_a_cart_by() {
    let mut game = Game::new(board("###.#### ........ ........"));
    let agents =
        [cart(&mut game, &carts()[0], at(0, 0), at(4, 0)), game.traveller(at(6, 1), at(3, 1))];
    game.turns(40);
    assert_eq!(agents.map(|agent| game.state(agent)), [AgentState::Arrived; 2]);
}

#[test]
fn a_cart_arrives_beside_one_that_has_arrived_in_its_way() {
    let mut game = Game::new(Board::new(10, 6));
    let agents = [[at(3, 2); 2], [at(0, 2), at(5, 2)]]
        .map(|[from, to]| cart(&mut game, &carts()[0], from, to));
    game.turns(20);
    assert_eq!(agents.map(|agent| game.state(agent)), [AgentState::Arrived; 2]);
}

#[test]
fn nine_carts_pack_in_round_one_tile() {
    for (movement, is_sent) in carts().into_iter().flat_map(|it| [(it.clone(), false), (it, true)])
    {
        let mut game = Game::moving(Board::new(40, 20), movement);
        game.goal(at(30, 10));
        let agents = [0, 1, 2, 3, 4, 5, 6, 7, 8].map(|index| {
            let agent = game.solid(at(2 * index, 9));
            game.insert_if(is_sent, agent, Destination::new(at(30, 10)))
        });
        game.turns(120);
        let tiles = game.tiles(&agents);
        game.turns(40);
        assert_eq!(game.tiles(&agents), tiles);
        assert!(tiles.iter().all(|tile| tile.chebyshev_distance(at(30, 10)) <= 5), "{tiles:?}");
    }
}
