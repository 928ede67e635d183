//! The levels in `assets/levels`.

use std::fs;

use bevy_gridflow::{level::Level, prelude::*};

use super::{files_in, in_repository};

#[test]
fn every_start_has_a_route_in_a_game_that_loads_them_all() {
    let files = files_in("assets/levels");
    assert!(files.len() >= 8);
    let mut game = Terrains::default();
    for path in files {
        let level = Level::load(&path).unwrap().adapted_to(&mut game).unwrap();
        assert!(level.starts().len() > 2, "{path:?}");
        for start in level.starts() {
            let movement = level.field(start.field()).map(|field| field.movement().clone());
            let goals = level.goals().iter().filter(|goal| goal.field() == start.field());
            let mut field = Field::new(movement.unwrap_or_default());
            field.set_goals(goals.map(|goal| goal.goal().at(goal.tile())));
            field.update(level.board());
            assert!(field.distance(start.tile()).is_some(), "{path:?}: {start:?}");
        }
    }
}

#[test]
fn the_island_has_hexagons_and_the_farm_has_fences_that_matter() {
    let load =
        |name| Level::load(in_repository(&format!("assets/levels/{name}.level.ron"))).unwrap();
    assert!(matches!(load("island").board().shape(), BoardShape::Hexagons(_)));

    let farm = load("farm");
    let mut unfenced = farm.board().clone();
    farm.board().fences().for_each(|fence| _ = unfenced.remove_fence(fence.start(), fence.end()));
    let distances = |board: &Board| {
        let mut field = Field::new(farm.field(None).unwrap().movement().clone());
        field.set_goals([farm.goals()[0].tile()]);
        field.update(board);
        farm.starts().iter().map(|start| field.distance(start.tile())).collect::<Vec<_>>()
    };
    let mut pairs = distances(farm.board()).into_iter().zip(distances(&unfenced));
    assert!(pairs.all(|(fenced, open)| fenced > open));
    assert!(farm.board().fences().any(|fence| !fence.is_two_way()));
}

#[test]
fn saving_one_unchanged_makes_no_diff() {
    for path in files_in("assets/levels") {
        let text = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        assert_eq!(Level::parse(&text).unwrap().to_ron().unwrap(), text, "{path:?}");
    }
}
