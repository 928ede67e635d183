use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy_gridflow::{
    level::{LevelField, LevelGoal, LevelStart},
    prelude::*,
};

use crate::support::{at, game::Game, tiles};

fn level(text: &str) -> Level {
    Level::parse(text).unwrap()
}

fn agents(game: &mut Game) -> Vec<IVec2> {
    let mut agents = game.world_mut().query_filtered::<&Tile, With<Agent>>();
    let mut tiles: Vec<_> = agents.iter(game.world()).map(|tile| tile.0).collect();
    tiles.sort_by_key(IVec2::to_array);
    tiles
}

fn saved(game: &Game) -> Level {
    game.world().resource::<ActiveLevel>().to_level(game.board(), game.world().resource())
}

#[test]
fn loading_replaces_the_last_level_and_leaves_the_games_own_entities() {
    let mut game = Game::without_board(Movement::four_way());
    game.record::<LevelLoaded>();
    game.agent(at(3, 0));
    game.world_mut().load_level(level("SS..T"));
    game.world_mut().load_level(level("T.S."));
    assert_eq!(game.recorded::<LevelLoaded>().len(), 2);
    assert_eq!((agents(&mut game), game.distance(at(3, 0))), (vec![at(2, 0), at(3, 0)], tiles(3)));

    game.world_mut().unload_level();
    assert_eq!(agents(&mut game), [at(3, 0)]);
    assert!(!game.world().contains_resource::<Board>());
}

#[test]
fn saving_gives_what_was_authored_and_restarting_goes_back_to_it() {
    let mut game = Game::without_board(Movement::four_way());
    game.world_mut().load_level(level("S....T"));
    game.spawn((Obstacle::default(), Goal::default().adjacent(), Tile::new(4, 0)));
    game.turns(2);
    assert_eq!((saved(&game), agents(&mut game)), (level("S....T"), vec![at(2, 0)]));
    assert_eq!(saved(&game).board().to_string(), "......\n");

    game.world_mut().resource_mut::<ActiveLevel>().restart();
    game.update();
    assert_eq!(agents(&mut game), [at(0, 0)]);
}

#[test]
fn terrains_and_fields_go_by_name_and_are_given_back() {
    let (theirs, ours, moss) = (Terrain::new(2), Terrain::new(7), Terrain::new(3));
    let mut game = Game::without_board(Movement::eight_way());
    let terrains = Terrains::default().with(ours, "mud", Color::WHITE);
    game.insert_resource(terrains.clone());
    let wading = game.spawn((Field::default(), Name::new("wading")));
    let name = || Some("wading".to_owned());
    let muddy = Level::new(Board::from_rows(&[[theirs, theirs, moss]]).unwrap())
        .with_terrains(Terrains::default().with(theirs, "mud", Color::BLACK).with(
            moss,
            "moss",
            Color::BLACK,
        ))
        .with_field(LevelField::new(name(), Movement::four_way().with_cost(theirs, 5)))
        .with_field(LevelField::new(None, Movement::four_way()))
        .with_goal(LevelGoal::new(at(0, 0), Goal::default()).with_field(name()))
        .with_start(LevelStart::new(at(2, 0)).with_field(name()));
    game.world_mut().load_level(muddy);
    assert_eq!(game.board().terrain(at(0, 0)), Some(ours));
    assert_eq!(game.field(wading).distance(at(2, 0)), tiles(10));
    game.turn();
    assert_eq!(agents(&mut game), [at(1, 0)]);

    game.world_mut().load_level(level("S.T"));
    assert_eq!(game.world().resource::<Terrains>(), &terrains);
    assert_eq!(game.field(wading).movement(), &Movement::four_way());
    assert_eq!(game.field(game.main()).movement(), &Movement::eight_way());
}

#[track_caller]
pub(super) fn wait_until(game: &mut Game, done: impl Fn(&World) -> bool) {
    let start = Instant::now();
    while !done(game.world()) {
        assert!(
            start.elapsed() < Duration::from_secs(60),
            "{:?}",
            game.world().resource::<LevelSource>()
        );
        game.update();
        std::thread::sleep(Duration::from_millis(2));
    }
}

#[test]
fn an_asset_reloads_unless_it_is_broken_or_held() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::without_board(Movement::four_way());
    game.add_plugins(AssetPlugin {
        file_path: folder.path().to_string_lossy().into(),
        watch_for_changes_override: Some(false),
        ..default()
    });
    game.finish();
    let server = game.world().resource::<AssetServer>().clone();
    let rewrite = |text| {
        std::fs::write(folder.path().join("level.txt"), text).unwrap();
        server.reload("level.txt");
    };
    let has_width = |width| {
        move |world: &World| {
            world.get_resource::<Board>().is_some_and(|board| board.width() == width)
        }
    };

    std::fs::write(folder.path().join("level.txt"), "S.T").unwrap();
    game.insert_resource(LevelSource::new(server.load("level.txt")));
    wait_until(&mut game, has_width(3));

    rewrite("S..T\n.?..");
    wait_until(&mut game, |world| world.resource::<LevelSource>().error().is_some());
    assert!(
        game.world()
            .resource::<LevelSource>()
            .error()
            .unwrap()
            .starts_with("level.txt: line 2, column 2")
    );

    game.world_mut().resource_mut::<LevelSource>().set_held(true);
    rewrite("S...T");
    wait_until(&mut game, |world| world.resource::<LevelSource>().has_pending_reload());
    assert_eq!(game.board().width(), 3);
    game.world_mut().resource_mut::<LevelSource>().set_held(false);
    wait_until(&mut game, has_width(5));
    assert_eq!(game.world().resource::<LevelSource>().error(), None);
}

#[test]
fn a_level_leaves_alone_the_terrains_that_it_does_not_know() {
    const TOWER: Terrain = Terrain::new(2);
    let mut game = Game::without_board(Movement::four_way().with_impassable(TOWER));
    game.world_mut().load_level(level(
        r#"(version: 1, legend: [(symbol: 'm', name: "mud")], rows: ["mmm"],
            fields: [(costs: [("mud", 3)])], goals: [(tile: (0, 0), name: "well")])"#,
    ));
    assert_eq!(game.distance(at(2, 0)), tiles(6));
    game.board_mut().set(at(1, 0), TOWER);
    game.update();
    assert_eq!(game.distance(at(2, 0)), None);

    let mut goals = game.world_mut().query_filtered::<&Name, With<Goal>>();
    assert_eq!(goals.single(game.world()).unwrap().as_str(), "well");
}

#[test]
fn a_first_load_is_never_held() {
    let mut game = Game::without_board(Movement::four_way());
    game.add_plugins(AssetPlugin::default()).finish();
    let mut source = LevelSource::new(game.world_mut().add_asset(level("S.T")));
    source.set_held(true);
    game.insert_resource(source).update();
    assert_eq!(game.board().width(), 3);
}

#[test]
fn a_disabled_agent_goes_with_its_level() {
    let mut game = Game::without_board(Movement::four_way());
    game.world_mut().load_level(level("S.T"));
    let mut agents = game.world_mut().query_filtered::<Entity, With<Agent>>();
    let agent = agents.single(game.world()).unwrap();
    game.entity(agent).insert(bevy::ecs::entity_disabling::Disabled);
    game.world_mut().unload_level();
    assert!(game.world().get_entity(agent).is_err());
}
