//! A world whose components came and went is the same as one built afresh from what is left.

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_gridflow::{level::LevelStart, plugin::SpawnOrder, prelude::*};

use crate::support::{
    at,
    game::Game,
    random::{Dice, cases},
    tiles,
};

const FIELDS: usize = 3;

fn toggle<C: Component>(game: &mut Game, entity: Entity, component: C, dice: &mut Dice) {
    if dice.one_in(3) {
        game.entity(entity).remove::<C>();
    } else {
        game.entity(entity).insert(component);
    }
}

fn change(game: &mut Game, entities: &[Entity], dice: &mut Dice) {
    let (entity, tile) = (dice.pick(entities), dice.tile(game.board()));
    let [field, other] = [(); 2].map(|()| dice.pick(&entities[..FIELDS]));
    match dice.u32(..16) {
        0..3 => toggle(game, entity, Tile(tile), dice),
        3..5 => toggle(game, entity, dice.goal(), dice),
        5 => toggle(game, entity, GoalOf(field), dice),
        6 => toggle(game, entity, dice.obstacle(), dice),
        7 => toggle(game, entity, Solid::default(), dice),
        8 => toggle(game, field, dice.empty_field(), dice),
        9 => toggle(game, field, SameGoalsAs::new(other), dice),
        10 => toggle(game, field, KeepAway::new(other), dice),
        11 => toggle(game, field, Flee::new(other), dice),
        12 => drop(game.entity(entity).remove::<SpawnOrder>()),
        13 => drop(game.entity(entity).insert(Disabled)),
        _ => drop(game.entity(entity).remove::<Disabled>()),
    }
}

fn afresh(game: &Game, entities: &[Entity]) -> (Game, Vec<Entity>) {
    let mut fresh = Game::new(game.board().clone());
    let copies: Vec<_> = entities.iter().map(|_| fresh.spawn(())).collect();
    let copy_of = |entity| copies[entities.iter().position(|&it| it == entity).unwrap()];
    for &entity in entities {
        let (old, mut new) = (game.world().entity(entity), fresh.entity(copy_of(entity)));
        macro_rules! copy {
            ($($part:ty => $copy:expr),*) => {$(
                if let Some(part) = old.get::<$part>().filter(|_| !old.contains::<Disabled>()) {
                    let copy: &dyn Fn(&$part) -> $part = &$copy;
                    new.insert(copy(part));
                }
            )*};
        }
        copy!(
            SpawnOrder => |it| *it, Tile => |it| *it, Goal => |it| *it, Obstacle => |it| *it,
            Solid => Solid::clone, Field => Field::clone, GoalOf => |it| GoalOf(copy_of(it.0)),
            SameGoalsAs => |it| SameGoalsAs::new(copy_of(it.source().unwrap())),
            KeepAway => |it| KeepAway::new(copy_of(it.danger().unwrap())),
            Flee => |it| Flee::new(copy_of(it.threat().unwrap()))
        );
        // What the game took away is not to come back as a requirement of another component.
        if !old.contains::<Tile>() {
            new.remove::<Tile>();
        }
        if !old.contains::<Field>() {
            new.remove::<Field>();
        }
    }
    fresh.update();
    (fresh, copies)
}

/// The terrain, and then for each entity the tiles that it occupies and its field's distances.
fn describe(game: &Game, entities: &[Entity]) -> String {
    let (world, board) = (game.world(), game.board());
    let each = entities.iter().copied().chain([game.main()]).map(|entity| {
        let field = world.get::<Field>(entity).filter(|_| world.get::<Disabled>(entity).is_none());
        let holds = |&tile: &IVec2| world.resource::<Occupancy>().solid_at(tile) == Some(entity);
        let held: Vec<_> = board.tiles().filter(holds).collect();
        format!("{held:?}\n{}", field.map(|it| it.display(board).to_string()).unwrap_or_default())
    });
    format!("{board}{}", each.collect::<String>())
}

#[test]
fn any_component_may_be_removed_added_again_disabled_and_enabled() {
    cases(8, |dice| {
        let mut game = Game::new(dice.board(6));
        let entities = [(); 7].map(|()| game.spawn(()));
        for _ in 0..40 {
            for _ in 0..4 {
                change(&mut game, &entities, dice);
                game.update();
            }
            let (fresh, copies) = afresh(&game, &entities);
            assert_eq!(describe(&game, &entities), describe(&fresh, &copies));
        }
    });
}

#[test]
fn an_agent_whose_state_was_removed_gets_another() {
    let mut game = Game::new(Board::new(2, 1));
    game.goal(at(1, 0));
    let agent = game.agent(at(0, 0));
    game.entity(agent).remove::<(AgentState, SpawnOrder)>();
    game.turn();
    assert_eq!(game.state(agent), AgentState::Arrived);
}

#[test]
fn a_field_may_be_its_own_goal_or_its_own_agent() {
    let mut game = Game::new(Board::new(5, 1));
    let [prey, hunter] = [0, 4].map(|x| game.spawn((Field::default(), Tile::new(x, 0))));
    game.entity(prey).insert((Goal::default(), GoalOf(prey)));
    game.entity(hunter).insert((Agent::default(), Follows(hunter), SameGoalsAs::new(prey)));
    game.turn();
    assert_eq!((game.field(prey).distance(at(4, 0)), game.distance(at(4, 0))), (tiles(4), None));
    assert_eq!(game.tile(hunter), at(3, 0));
}

/// Stands in for an observer of `Add`, which is written differently in each version of Bevy.
#[test]
fn an_edit_to_the_level_while_it_spawns_is_kept() {
    let mut game = Game::without_board(Movement::four_way());
    game.world_mut().register_component_hooks::<Agent>().on_add(|mut world, _| {
        let mut level = world.resource_mut::<ActiveLevel>();
        if level.starts().len() == 2 {
            level.insert_start(0, LevelStart::new(at(2, 0)));
        }
    });
    game.world_mut().load_level(Level::parse("SS.T").unwrap());
    assert_eq!(game.world().resource::<ActiveLevel>().starts().len(), 3);
    assert_eq!(game.world_mut().query::<&Agent>().iter(game.world()).count(), 3);
}
