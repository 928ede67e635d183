//! A level editor that lives inside the running game, as an egui panel. It needs the feature `editor`.
//!
//! It uses only what a game could use: the public API of the other modules.

#[cfg(target_family = "wasm")]
mod browser;
mod camera;
mod camera_controls;
mod change;
#[cfg(not(target_family = "wasm"))]
mod desktop;
mod fences;
mod fields;
mod files;
mod history;
mod host;
mod level_link;
mod losses;
mod opening;
mod overlays;
mod panel;
mod pass;
mod placed;
mod pointer;
mod reshape;
mod room;
mod screen_map;
mod selection;
mod settings;
mod shapes;
mod shortcuts;
mod sides;
mod state;
mod style;
mod terrains;
#[cfg(test)]
mod tests;
mod tools;

use std::path::PathBuf;

use bevy::{asset::AssetPath, prelude::*};
/// The egui integration that the editor is built on, so that a game can use the same version.
pub use bevy_egui;

use crate::{
    plugin::GridflowDiagnosticsPlugin,
    view::{BoardView, GridflowViewPlugin},
};

/// Adds the editor's panel, and the view.
///
/// Add it after Bevy's `DefaultPlugins`. It uses the game's `EguiPlugin` if there is one, whether
/// added before or after. It spawns no camera, and leaves the game's where it is unless asked.
///
/// ```no_run
/// # use bevy::prelude::*;
/// # use bevy_gridflow::prelude::*;
/// App::new().add_plugins((
///     DefaultPlugins,
///     GridflowPlugin::default(),
///     GridflowEditorPlugin::default().over_game_art().hidden().with_toggle_key(KeyCode::F1),
/// ));
/// ```
#[derive(Clone, Debug, Default)]
pub struct GridflowEditorPlugin {
    options: Options,
    level_folder: Option<PathBuf>,
    listed_levels: Vec<AssetPath<'static>>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Options {
    hidden: bool,
    toggle_key: Option<KeyCode>,
    over_game_art: bool,
    camera_controls: bool,
    close_prompt: bool,
}

impl GridflowEditorPlugin {
    /// Starts with the panel hidden. While it is, the editor takes no input and does no
    /// work. The view goes on drawing, unless it is [`Self::over_game_art`].
    #[must_use]
    pub fn hidden(mut self) -> Self {
        self.options.hidden = true;
        self
    }

    /// Shows and hides the panel with `key`.
    #[must_use]
    pub fn with_toggle_key(mut self, key: KeyCode) -> Self {
        self.options.toggle_key = Some(key);
        self
    }

    /// For a game that draws its own tiles and agents. The view then draws only the overlays that
    /// are switched on in the panel, and only while the panel is open.
    #[must_use]
    pub fn over_game_art(mut self) -> Self {
        self.options.over_game_art = true;
        self
    }

    /// Lets the editor move the camera: it fits the board beside the panel, the wheel zooms to the
    /// cursor, the middle button pans, and two fingers do both.
    #[must_use]
    pub fn with_camera_controls(mut self) -> Self {
        self.options.camera_controls = true;
        self
    }

    /// Asks before the window is closed with unsaved changes. A browser keeps them, and asks only if it cannot.
    #[must_use]
    pub fn with_close_prompt(mut self) -> Self {
        self.options.close_prompt = true;
        self
    }

    /// Lists the levels in `folder` in the File menu. Unless set, it is `levels` among the assets.
    #[must_use]
    pub fn with_level_folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { level_folder: Some(folder.into()), ..self }
    }

    /// Lists these assets in the File menu, in place of a folder. That is the only way in a browser
    /// or on Android, where no folder can be listed.
    #[must_use]
    pub fn with_listed_levels(
        self,
        assets: impl IntoIterator<Item = impl Into<AssetPath<'static>>>,
    ) -> Self {
        Self { listed_levels: assets.into_iter().map(Into::into).collect(), ..self }
    }
}

impl Plugin for GridflowEditorPlugin {
    fn build(&self, app: &mut App) {
        if self.options.over_game_art && !app.world().contains_resource::<BoardView>() {
            app.insert_resource(BoardView::hidden());
        }
        app.add_plugins((GridflowViewPlugin, GridflowDiagnosticsPlugin::default()))
            .register_type::<(Editor, EditorCamera)>()
            .insert_resource(Editor { visible: !self.options.hidden, ..default() });
        host::build(app, self);
    }

    fn finish(&self, app: &mut App) {
        host::ensure_egui(app);
    }
}

/// Shows and hides the editor, and tells the game what input to leave alone.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::prelude::*;
/// # fn place_tower() {}
/// # App::new()
/// .add_systems(Update, place_tower.run_if(|editor: Res<Editor>| !editor.has_pointer()));
/// ```
#[derive(Resource, Debug, Default, Reflect)]
#[reflect(Resource, Debug, Default)]
#[type_path = "bevy_gridflow::editor"]
pub struct Editor {
    visible: bool,
    has_pointer: bool,
    has_keyboard: bool,
    unsaved: bool,
    area: Option<Rect>,
    image_area: Option<Rect>,
    /// How many levels have been loaded, by anyone.
    loads: u64,
}

impl Editor {
    /// Whether the panel is open.
    pub fn is_visible(&self) -> bool {
        self.visible
    }

    /// Opens or closes the panel.
    pub fn set_visible(&mut self, visible: bool) {
        self.visible = visible;
    }

    /// Keeps the panel, the overlays and the painting within part of the window, to leave room for
    /// the game's own docked panels. It is in logical pixels from the top left; `None` is all of it.
    pub fn set_area(&mut self, area: Option<Rect>) {
        self.area = area;
    }

    /// Says where the window shows the image that the [`EditorCamera`] renders to, in logical pixels
    /// from the top left. With `None` the editor looks for a `Sprite` of that image, so this is needed
    /// only if a UI node or a material shows it.
    pub fn set_image_area(&mut self, area: Option<Rect>) {
        self.image_area = area;
    }

    /// Whether this frame's clicks are the editor's. While it is open they are, except on the board
    /// with the Hand tool.
    pub fn has_pointer(&self) -> bool {
        self.visible && self.has_pointer
    }

    /// Whether keys are going to a text field or a dialog. The editor's shortcuts, which include
    /// plain letters and Space, work whenever it [is visible](Self::is_visible).
    pub fn has_keyboard(&self) -> bool {
        self.visible && self.has_keyboard
    }

    /// Whether the level has been edited since it was loaded or saved.
    pub fn has_unsaved_changes(&self) -> bool {
        self.unsaved
    }
}

/// Marks the camera that the editor should look through. Without it, the editor takes the active
/// camera with the largest view of the primary window, and of those the first drawn.
///
/// It may render to an image that the window shows, as in a pixel-art game. See
/// [`Editor::set_image_area`].
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default)]
#[expect(clippy::exhaustive_structs, reason = "a marker has no contents")]
#[type_path = "bevy_gridflow::editor"]
pub struct EditorCamera;
