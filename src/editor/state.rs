//! All that the editor remembers between frames. It imports none of the code that acts on it.

mod camera;
mod files;
mod forms;
mod legend;
mod overlays;
mod selection;
mod tools;

use bevy::prelude::*;
use bevy_egui::egui::{self, Pos2};

pub(super) use camera::ScreenMotion;
pub(super) use files::{EXTENSION, Listed, Notice, Opened, Request, has_extension};
pub(super) use forms::{Forms, GeneratorKind, Tab, TerrainForm};
pub(super) use legend::LegendForm;
pub(super) use selection::{Hindrance, Selection};
pub(super) use tools::{Pointed, Stroke, Tool, ToolOptions};

use self::{camera::CameraInput, files::Files, overlays::Overlays};
use super::{Options, history::History};
use crate::{field::Field, plugin::MainField, view::BoardView};

#[derive(Resource)]
pub(super) struct EditorState {
    pub(super) options: Options,
    pub(super) tool: Tool,
    pub(super) tool_options: ToolOptions,
    pub(super) stroke: Option<Stroke>,
    pub(super) history: History,
    pub(super) files: Files,
    pub(super) forms: Forms,
    pub(super) overlays: Overlays,
    pub(super) camera_input: CameraInput,
    pub(super) is_folded: bool,
    /// The text box that is being typed in.
    pub(super) typing_in: Option<egui::Id>,
    pub(super) panel_area: egui::Rect,
    /// The part of the window that the panel leaves.
    pub(super) board_area: egui::Rect,
    /// The parts of that which other cameras draw over.
    pub(super) insets: Vec<egui::Rect>,
    pub(super) hovered: Option<Pointed>,
    pub(super) selected: Option<Selection>,
    pub(super) selected_start_tile: Option<IVec2>,
    /// With `over_game_art`, the view is hidden while the panel is closed, and restored from this.
    pub(super) saved_view: Option<BoardView>,
}

impl EditorState {
    pub(super) fn new(options: Options) -> Self {
        Self {
            options,
            tool: default(),
            tool_options: default(),
            stroke: None,
            history: default(),
            files: default(),
            forms: default(),
            overlays: default(),
            camera_input: CameraInput { fitting: true, ..default() },
            is_folded: false,
            typing_in: None,
            panel_area: egui::Rect::NOTHING,
            board_area: egui::Rect::NOTHING,
            insets: Vec::new(),
            hovered: None,
            selected: None,
            selected_start_tile: None,
            saved_view: None,
        }
    }

    pub(super) fn keys_are_taken(&self, context: &egui::Context) -> bool {
        context.text_edit_focused() || self.files.is_asking()
    }

    /// Whether `position` is on the panel, or on an egui window or menu.
    pub(super) fn is_on_panel(&self, context: &egui::Context, position: Pos2) -> bool {
        self.panel_area.contains(position)
            || context
                .layer_id_at(position)
                .is_some_and(|layer| layer != egui::LayerId::background())
    }

    /// Whether `position` is beside the panel and under no window, menu or minimap.
    pub(super) fn is_on_board(&self, context: &egui::Context, position: Pos2) -> bool {
        self.board_area.contains(position)
            && !self.is_on_panel(context, position)
            && self.insets.iter().all(|inset| !inset.contains(position))
            && !self.files.is_asking()
    }

    /// The field that is shown and edited.
    pub(super) fn field(&self, world: &mut World) -> Option<Entity> {
        let chosen = world.get_resource::<BoardView>().and_then(|view| view.field);
        let chosen = chosen.filter(|&field| world.get::<Field>(field).is_some());
        chosen.or_else(|| world.query_filtered::<Entity, With<MainField>>().iter(world).next())
    }

    /// What a level calls that field. One of the game's that has no `Name` is given one.
    pub(super) fn field_name(&self, world: &mut World) -> Option<String> {
        let field = self.field(world).filter(|&field| world.get::<MainField>(field).is_none())?;
        if world.get::<Name>(field).is_none() {
            let name = unused_field_name(world);
            world.entity_mut(field).insert(Name::new(name));
        }
        world.get::<Name>(field).map(String::from)
    }
}

pub(super) fn field_title(world: &World, field: Entity) -> String {
    match (world.get::<MainField>(field), world.get::<Name>(field)) {
        (Some(_), _) => "main".into(),
        (None, Some(name)) => name.into(),
        (None, None) => format!("unnamed {field}"),
    }
}

pub(super) fn unused_field_name(world: &mut World) -> String {
    let taken: Vec<_> =
        world.query_filtered::<&Name, With<Field>>().iter(world).map(String::from).collect();
    (2..)
        .map(|number| format!("field {number}"))
        .find(|name| !taken.contains(name))
        .unwrap_or_default()
}
