//! What the user has asked of the camera, kept until the camera is next moved.

use bevy_egui::egui::Pos2;

#[derive(Default)]
pub(in crate::editor) struct CameraInput {
    /// Keep the whole board in view, until the user pans or zooms.
    pub(in crate::editor) fitting: bool,
    pub(in crate::editor) motion: Option<ScreenMotion>,
    pub(in crate::editor) pixels_per_point: f32,
}

/// Brings what is seen at `from` to `to`, and magnifies round it.
#[derive(Clone, Copy)]
pub(in crate::editor) struct ScreenMotion {
    pub(in crate::editor) from: Pos2,
    pub(in crate::editor) to: Pos2,
    pub(in crate::editor) zoom: f32,
}
