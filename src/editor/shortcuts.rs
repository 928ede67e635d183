//! The keyboard.

use bevy::prelude::*;
use bevy_egui::egui::{self, Event, Key, KeyboardShortcut, Modifiers};

use super::{
    reshape::shown_storey,
    state::{EditorState, Request, ToolOptions},
    tools::TOOLS,
};
use crate::plugin::{ActiveLevel, Turns};

/// What both a button and a shortcut can do.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Action {
    New,
    Open,
    SaveAs,
    Save,
    CopyLink,
    Copy,
    Paste,
    Redo,
    Undo,
    PlayOrPause,
    Step,
    Restart,
    Fit,
    SmallerBrush,
    LargerBrush,
    StoreyUp,
    StoreyDown,
}

impl Action {
    /// egui matches Ctrl+S even when Shift is down too, so the shortcuts with Shift come first.
    const KEYED: [Self; 16] = [
        Self::New,
        Self::Open,
        Self::SaveAs,
        Self::Save,
        Self::CopyLink,
        Self::Paste,
        Self::Redo,
        Self::Undo,
        Self::PlayOrPause,
        Self::Step,
        Self::Restart,
        Self::Fit,
        Self::SmallerBrush,
        Self::LargerBrush,
        Self::StoreyUp,
        Self::StoreyDown,
    ];

    /// Whether it is offered on this platform.
    pub(super) fn is_supported(self) -> bool {
        match self {
            // bevy_egui has no clipboard there.
            Self::Copy | Self::Paste => !cfg!(target_os = "android"),
            // A browser names each download itself.
            Self::SaveAs => !cfg!(target_family = "wasm"),
            Self::CopyLink => cfg!(target_family = "wasm"),
            _ => true,
        }
    }

    pub(super) fn shortcut(self) -> KeyboardShortcut {
        let (plain, command) = (Modifiers::NONE, Modifiers::COMMAND);
        let (modifiers, key) = match self {
            Self::New => (command, Key::N),
            Self::Open => (command, Key::O),
            Self::SaveAs => (command | Modifiers::SHIFT, Key::S),
            Self::Save => (command, Key::S),
            Self::CopyLink => (command, Key::K),
            Self::Copy => (command, Key::C),
            Self::Paste => (command, Key::V),
            Self::Redo => (command | Modifiers::SHIFT, Key::Z),
            Self::Undo => (command, Key::Z),
            Self::PlayOrPause => (plain, Key::Space),
            Self::Step => (plain, Key::N),
            Self::Restart => (plain, Key::T),
            Self::Fit => (plain, Key::Home),
            Self::SmallerBrush => (plain, Key::OpenBracket),
            Self::LargerBrush => (plain, Key::CloseBracket),
            Self::StoreyUp => (plain, Key::PageUp),
            Self::StoreyDown => (plain, Key::PageDown),
        };
        KeyboardShortcut::new(modifiers, key)
    }
}

impl EditorState {
    pub(super) fn take_shortcuts(&mut self, context: &egui::Context, world: &mut World) {
        for action in Action::KEYED.into_iter().filter(|action| action.is_supported()) {
            if context.input_mut(|input| input.consume_shortcut(&action.shortcut())) {
                self.act(action, context, world);
            }
        }
        if context.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::Y)) {
            self.act(Action::Redo, context, world);
        }
        for info in TOOLS {
            if context.input_mut(|input| input.consume_key(Modifiers::NONE, info.key)) {
                self.tool = info.tool;
            }
        }
        for event in context.input(|input| input.events.clone()) {
            match event {
                Event::Copy => self.act(Action::Copy, context, world),
                // Only a browser sends this. Elsewhere bevy_egui sends the keys.
                Event::Paste(text) => self.paste(world, &text),
                Event::Key { key: Key::Escape, pressed: true, .. } => {
                    (self.stroke, self.selected, self.selected_start_tile) = (None, None, None)
                }
                _ => {}
            }
        }
    }

    pub(super) fn act(&mut self, action: Action, context: &egui::Context, world: &mut World) {
        match action {
            Action::New => self.request(world, Request::New(self.forms.size)),
            Action::Open => self.choose_file_to_open(),
            Action::SaveAs => self.save_as(world, None),
            Action::Save => self.save(world, None),
            Action::Copy => self.copy(context, world),
            #[cfg(target_family = "wasm")]
            Action::CopyLink => self.copy_link(world),
            #[cfg(not(target_family = "wasm"))]
            Action::CopyLink => {}
            Action::Paste => self.paste_from_clipboard(world),
            Action::Undo | Action::Redo if self.stroke.is_some() => self.abandon_stroke(world),
            Action::Redo => self.history.redo(world),
            Action::Undo => self.history.undo(world),
            Action::PlayOrPause => {
                let mut turns = world.get_resource_or_init::<Turns>();
                if turns.is_paused() { turns.resume() } else { turns.pause() }
            }
            Action::Step => {
                let mut turns = world.get_resource_or_init::<Turns>();
                turns.pause();
                turns.step();
            }
            Action::Restart => {
                world.get_resource_or_init::<ActiveLevel>().restart();
                world.get_resource_or_init::<Turns>().set_number(0);
            }
            Action::StoreyUp => self.show_storey(world, shown_storey(world) + 1),
            Action::StoreyDown => self.show_storey(world, shown_storey(world) - 1),
            Action::Fit => self.camera_input.fitting = true,
            Action::SmallerBrush => {
                self.tool_options.brush_size = (self.tool_options.brush_size - 1).max(1)
            }
            Action::LargerBrush => {
                self.tool_options.brush_size =
                    (self.tool_options.brush_size + 1).min(ToolOptions::LARGEST_BRUSH)
            }
        }
    }
}
