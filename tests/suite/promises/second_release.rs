//! Programs that follow the second release's docs.
//!
//! Both preludes are imported whole, so they also fail if a name collides with one of Bevy's.

mod boards;
mod errands;
mod levels;
mod queries;
mod real_time;

use bevy::prelude::*;
use bevy_gridflow::prelude::*;

const MUD: Terrain = Terrain::new(2);

fn game(board: Board, movement: Movement) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, GridflowPlugin::default().with_movement(movement)))
        .insert_resource(board)
        .insert_resource(BoardLayout::xy(1.0))
        .insert_resource(Turns::manual());
    app
}

#[cfg(feature = "editor")]
#[test]
fn the_editor() {
    let mut app = game(Board::new(1, 1), Movement::four_way());
    let editor = GridflowEditorPlugin::default().with_level_folder("maps");
    app.add_plugins(editor.with_listed_levels(["maps/cellar.level.ron"]));
    let mut editor = app.world_mut().resource_mut::<Editor>();
    editor.set_image_area(Some(Rect::new(0.0, 0.0, 320.0, 180.0)));
    assert!(editor.is_visible());
}
