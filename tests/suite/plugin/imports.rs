//! Maps as assets.

use std::{fs, path::Path};

use bevy::{
    asset::{AssetLoader, LoadContext, io::Reader},
    prelude::*,
};
use bevy_gridflow::{
    level::{Legend, LevelReader, Meaning},
    prelude::*,
};

use super::levels::wait_until;
use crate::support::{game::Game, in_repository};

/// Stands in for a tilemap crate.
#[derive(Asset, TypePath, Default)]
struct Drawing;

impl AssetLoader for Drawing {
    type Asset = Self;
    type Settings = ();
    type Error = std::io::Error;

    async fn load(
        &self,
        _: &mut dyn Reader,
        _: &(),
        _: &mut LoadContext<'_>,
    ) -> std::io::Result<Self> {
        Ok(Self)
    }

    fn extensions(&self) -> &[&str] {
        &["tmx"]
    }
}

fn game_with_maps(folder: &Path) -> (Game, AssetServer) {
    game_in_mode(folder, AssetMode::Unprocessed)
}

fn game_in_mode(folder: &Path, mode: AssetMode) -> (Game, AssetServer) {
    fs::create_dir(folder.join("parts")).unwrap();
    for name in ["keep.tmx", "parts/stone.tsx", "parts/crate.tx"] {
        fs::copy(in_repository("tests/fixtures/maps").join(name), folder.join(name)).unwrap();
    }
    let mut game = Game::without_board(Movement::eight_way());
    let path = folder.canonicalize().unwrap().to_string_lossy().into_owned();
    game.add_plugins(AssetPlugin {
        file_path: path.clone(),
        processed_file_path: path,
        mode,
        watch_for_changes_override: Some(true),
        ..default()
    });
    game.init_asset::<Drawing>().register_asset_loader(Drawing).finish();
    let server = game.world().resource::<AssetServer>().clone();
    (game, server)
}

fn has(tile: IVec2, terrain: Terrain) -> impl Fn(&World) -> bool {
    move |world| {
        world.get_resource::<Board>().is_some_and(|board| board.terrain(tile) == Some(terrain))
    }
}

fn edit(path: &Path, from: &str, to: &str) {
    fs::write(path, fs::read_to_string(path).unwrap().replace(from, to)).unwrap();
}

#[test]
fn the_crate_that_draws_a_map_keeps_its_extension() {
    let folder = tempfile::tempdir().unwrap();
    let (mut game, server) = game_with_maps(folder.path());
    let untyped = server.load_builder().load_untyped("keep.tmx");
    game.insert_resource(LevelSource::new(server.load("keep.tmx")));
    wait_until(&mut game, has(ivec2(4, 4), Terrain::WALL));
    wait_until(&mut game, |world| world.resource::<Assets<Drawing>>().len() == 1);
    drop(untyped);
    for extension in ["tmj", "ldtk", "png"] {
        assert!(bevy::tasks::block_on(server.get_asset_loader_with_extension(extension)).is_err());
    }
}

#[test]
fn an_import_follows_its_map_and_its_tileset() {
    let folder = tempfile::tempdir().unwrap();
    let (mut game, _) = game_with_maps(folder.path());
    let (map, tileset) = (folder.path().join("keep.tmx"), folder.path().join("parts/stone.tsx"));
    let reader = LevelReader::default()
        .with_legend(Legend::default().with("Crate", Meaning::Obstacle(Terrain::WALL)));
    game.insert_resource(LevelSource::import("keep.tmx", reader));
    wait_until(&mut game, has(ivec2(3, 0), Terrain::WALL));
    let mut obstacles =
        game.world_mut().query_filtered::<&Name, (With<Obstacle>, With<FromLevel>)>();
    assert_eq!(obstacles.single(game.world()).unwrap().as_str(), "supplies");
    assert!(game.world().resource::<ActiveLevel>().imported_layout().is_some());

    edit(&map, "1,1,1,1,1,5,1", "1,1,1,1,1,2,1");
    wait_until(&mut game, has(ivec2(5, 2), Terrain::WALL));
    assert!(obstacles.single(game.world()).is_ok());

    edit(&tileset, r#"value="3""#, r#"value="high""#);
    wait_until(&mut game, |world| world.resource::<LevelSource>().error().is_some());
    assert_eq!(game.board().terrain(ivec2(2, 3)), Some(Terrain::rough(3)));

    edit(&tileset, "high", "30");
    wait_until(&mut game, |world| world.resource::<Terrains>().named("rough 30").is_some());
    let mut fields = game.world_mut().query::<&Field>();
    let movement = fields.single(game.world()).unwrap().movement();
    assert_eq!(
        movement.cost_on(game.board(), game.board().terrain(ivec2(2, 3)).unwrap()),
        Some(30)
    );
    assert_eq!(movement.neighborhood(), Neighborhood::Eight);
    assert_eq!(game.world().resource::<LevelSource>().error(), None);
}

#[test]
fn one_file_can_be_imported_with_other_settings() {
    let folder = tempfile::tempdir().unwrap();
    let (mut game, _) = game_with_maps(folder.path());
    for (layer, terrain) in [("Masonry", Terrain::FLOOR), ("Ground", Terrain::WALL)] {
        game.insert_resource(LevelSource::import(
            "keep.tmx",
            LevelReader::default().with_layer(layer),
        ));
        wait_until(&mut game, has(IVec2::ZERO, terrain));
    }
    game.insert_resource(LevelSource::import("gone.tmx", default()));
    wait_until(&mut game, |world| world.resource::<LevelSource>().error().is_some());
}

#[test]
fn agents_line_up_with_a_moved_map_whatever_their_parents() {
    let mut game = Game::without_board(Movement::default());
    let level = Level::load(in_repository("tests/fixtures/maps/keep.tmx")).unwrap();
    let world = game.world_mut();
    let map = world.spawn(Transform::from_xyz(100.0, 50.0, 0.0).with_scale(Vec3::splat(2.0))).id();
    let layer = world.spawn((Transform::from_xyz(4.0, 0.0, 0.0), ChildOf(map))).id();
    world.insert_resource(level.imported_layout().unwrap().tied_to(map));
    world.insert_resource(level.into_board());
    let agents = [None, Some(map), Some(layer)].map(|parent| {
        let mut agent = world.spawn((Agent::default(), Tile::new(1, 0), Transform::default()));
        parent.into_iter().for_each(|parent| _ = agent.insert(ChildOf(parent)));
        agent.id()
    });
    game.update();
    let places = agents.map(|agent| game.world().get::<Transform>(agent).unwrap().translation.xy());
    assert_eq!(places, [vec2(148.0, 66.0), vec2(24.0, 8.0), vec2(20.0, 8.0)]);
}

fn both_ways(server: &AssetServer) -> [LevelSource; 2] {
    [LevelSource::new(server.load("keep.tmx")), LevelSource::import("keep.tmx", default())]
}

#[test]
fn a_meta_file_that_names_another_loader_changes_nothing() {
    for mode in [|| AssetMode::Unprocessed, || AssetMode::Processed] {
        for way in 0..2 {
            let folder = tempfile::tempdir().unwrap();
            let (mut game, server) = game_in_mode(folder.path(), mode());
            let loader = Drawing::type_path();
            let meta = format!(
                r#"(meta_format_version: "1.0", asset: Load(loader: "{loader}", settings: ()))"#
            );
            for name in ["keep.tmx.meta", "parts/stone.tsx.meta"] {
                fs::write(folder.path().join(name), &meta).unwrap();
            }
            game.insert_resource(both_ways(&server)[way].clone());
            wait_until(&mut game, has(ivec2(4, 4), Terrain::WALL));
        }
    }
}

#[test]
fn a_map_loads_once_it_is_mended_though_the_first_try_failed() {
    for (name, is_missing) in [
        ("keep.tmx", true),
        ("keep.tmx", false),
        ("parts/stone.tsx", true),
        ("parts/stone.tsx", false),
    ] {
        for way in 0..2 {
            let folder = tempfile::tempdir().unwrap();
            let (mut game, server) = game_with_maps(folder.path());
            let path = folder.path().join(name);
            let good = fs::read(&path).unwrap();
            if is_missing { fs::remove_file(&path) } else { fs::write(&path, &good[..200]) }
                .unwrap();

            game.insert_resource(both_ways(&server)[way].clone());
            // It has a collision layer, so it is read without a tileset that is missing.
            wait_until(&mut game, |world| {
                world.resource::<LevelSource>().error().is_some()
                    || world.contains_resource::<Board>()
            });
            fs::write(&path, good).unwrap();
            wait_until(&mut game, has(ivec2(2, 3), Terrain::rough(3)));
            assert_eq!(game.world().resource::<LevelSource>().error(), None);
        }
    }
}

#[test]
fn a_level_that_is_saved_from_a_game_keeps_its_layout_and_the_names_of_its_links() {
    let mut game = Game::without_board(Movement::default());
    let level = Level::load(in_repository("tests/fixtures/maps/keep.tmx")).unwrap();
    game.world_mut().load_level(level.clone());
    game.update();

    let world = game.world();
    let active: ActiveLevel =
        ron::from_str(&ron::to_string(world.resource::<ActiveLevel>()).unwrap()).unwrap();
    let saved =
        Level::parse(&active.to_level(game.board(), world.resource()).to_ron().unwrap()).unwrap();
    assert_eq!(saved.imported_layout(), level.imported_layout());
    assert!(
        saved.links_named("tunnel").eq(level.links_named("tunnel"))
            && saved.links_named("tunnel").count() == 1
    );
}
