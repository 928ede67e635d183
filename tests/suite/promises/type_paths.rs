//! A scene names each type by its path, so a released path stays, wherever the code moves.

use bevy::{prelude::*, reflect::TypePath};
use bevy_gridflow::{board::Fence, level::LevelFile, prelude::*};

/// Add a line for each new type. Take one out only for a type that no save can name.
const PINNED: &str = include_str!("../../fixtures/promises/type_paths.txt");

#[test]
fn every_registered_type_has_its_pinned_path() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, GridflowPlugin::default()));
    let types = app.world().resource::<AppTypeRegistry>().read();

    let paths = types.iter().map(|registration| registration.type_info().type_path());
    let mut paths: Vec<_> = paths.filter(|path| path.starts_with("bevy_gridflow")).collect();
    paths.sort_unstable();
    assert_eq!(paths, PINNED.lines().collect::<Vec<_>>());
}

#[test]
fn so_have_those_that_a_game_may_register() {
    assert_eq!(Fence::type_path(), "bevy_gridflow::board::fence::Fence");
    assert_eq!(Link::type_path(), "bevy_gridflow::board::link::Link");
    assert_eq!(Distance::type_path(), "bevy_gridflow::field::distance::Distance");
    assert_eq!(CornerRule::type_path(), "bevy_gridflow::field::movement::CornerRule");
    assert_eq!(Neighborhood::type_path(), "bevy_gridflow::field::movement::Neighborhood");
    assert_eq!(Level::type_path(), "bevy_gridflow::level::Level");
    assert_eq!(LevelFile::type_path(), "bevy_gridflow::level::file::LevelFile");
}

#[cfg(feature = "editor")]
#[test]
fn so_have_those_of_the_view_and_the_editor() {
    use bevy_gridflow::view::MarkerColor;

    assert_eq!(BoardView::type_path(), "bevy_gridflow::view::BoardView");
    assert_eq!(MarkerColor::type_path(), "bevy_gridflow::view::markers::MarkerColor");
    assert_eq!(Editor::type_path(), "bevy_gridflow::editor::Editor");
    assert_eq!(EditorCamera::type_path(), "bevy_gridflow::editor::EditorCamera");
}
