//! The pointer over the board.
//!
//! This reads egui's raw events. A widget as large as the board would lie over the game's own egui
//! panels and take their clicks.

use bevy::prelude::*;
use bevy_egui::egui::{self, Event, PointerButton, TouchPhase};

use super::{
    screen_map::ScreenMap,
    state::{EditorState, ScreenMotion, Tool},
};
use crate::board::Board;

impl EditorState {
    pub(super) fn take_pointer(
        &mut self,
        context: &egui::Context,
        world: &mut World,
        screen: ScreenMap,
    ) {
        let pointed_at =
            |world: &World, position| screen.pointed_at(position, world.get_resource::<Board>()?);
        let on_widget = self.is_on_other_widget(context);
        let is_free = |state: &Self, position| {
            !on_widget
                && state.is_on_board(context, position)
                && screen.viewport().contains(position)
        };
        if let Some(fingers) = context.multi_touch() {
            // The first finger lands before the second, and has begun to paint by then.
            self.abandon_stroke(world);
            let to = fingers.center_pos;
            if self.options.camera_controls && self.is_on_board(context, fingers.start_pos) {
                let from = to - fingers.translation_delta;
                self.move_camera(ScreenMotion { from, to, zoom: fingers.zoom_delta });
            }
            return;
        }
        // A whole drag can happen within one frame, so the pointer's last state is not enough.
        for event in context.input(|input| input.events.clone()) {
            match event {
                Event::PointerMoved(position) => {
                    if let Some(at) =
                        pointed_at(world, position).filter(|_| self.board_area.contains(position))
                    {
                        self.drag(world, at);
                    }
                }
                Event::PointerButton {
                    pos,
                    button: button @ (PointerButton::Primary | PointerButton::Secondary),
                    pressed,
                    ..
                } => {
                    let erases = button == PointerButton::Secondary;
                    if !pressed
                        && self.stroke.as_ref().is_some_and(|stroke| stroke.erases == erases)
                    {
                        self.release(world);
                    } else if pressed
                        && self.stroke.is_none()
                        && is_free(self, pos)
                        && let Some(at) = pointed_at(world, pos)
                    {
                        self.press(world, at, erases);
                    }
                }
                Event::Touch { phase: TouchPhase::Cancel, .. } => self.abandon_stroke(world),
                _ => {}
            }
        }
        let pointer = context.input(|input| input.pointer.clone());
        if !pointer.any_down() {
            // The release can be lost, as when the window loses focus.
            self.release(world);
        }
        let Some(position) = pointer.hover_pos().filter(|&position| is_free(self, position)) else {
            return;
        };
        self.hovered = pointed_at(world, position);
        if self.options.camera_controls {
            self.take_camera_input(context, position);
        }
    }

    fn take_camera_input(&mut self, context: &egui::Context, to: egui::Pos2) {
        /// The scrolling, in points, that magnifies by a factor of e.
        const SCROLL_PER_ZOOM: f32 = 250.0;
        let by_hand = self.stroke.as_ref().is_some_and(|stroke| stroke.tool == Tool::Hand);
        let motion = context.input(|input| {
            let pans = (by_hand || input.pointer.middle_down()) && !input.pointer.any_pressed();
            let from = if pans { to - input.pointer.delta() } else { to };
            ScreenMotion {
                from,
                to,
                zoom: input.zoom_delta() * (input.smooth_scroll_delta.y / SCROLL_PER_ZOOM).exp(),
            }
        });
        self.move_camera(motion);
    }

    pub(super) fn abandon_stroke(&mut self, world: &mut World) {
        if self.stroke.take().is_some() {
            self.history.abandon(world);
        }
    }

    fn move_camera(&mut self, motion: ScreenMotion) {
        if motion.from != motion.to || motion.zoom != 1.0 {
            (self.camera_input.motion, self.camera_input.fitting) = (Some(motion), false);
        }
    }

    /// Whether the pointer is on a docked panel of the game's, or is dragging any widget.
    fn is_on_other_widget(&self, context: &egui::Context) -> bool {
        let under_pointer = context
            .interaction_snapshot(|now| now.contains_pointer.iter().copied().collect::<Vec<_>>());
        // The pointer is always inside the root `Ui`s, which span the whole board, so only a smaller
        // widget counts.
        let is_panel = |id| {
            context
                .read_response(id)
                .is_some_and(|widget| !widget.rect.contains_rect(self.board_area.shrink(2.0)))
        };
        context.egui_is_using_pointer() || under_pointer.into_iter().any(is_panel)
    }
}
