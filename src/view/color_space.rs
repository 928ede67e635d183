//! Writing colours in the space that the game's 2D camera composites in.

use bevy::{
    camera::{Hdr, visibility::RenderLayers},
    prelude::*,
};

use super::BoardView;

/// The space that the shaders write, in the order that `tiles.wgsl` numbers them.
///
/// Bevy tells a shader this through definitions, whose syntax differs between its versions. The view
/// passes it as data instead, so all cameras that see the board get the same one.
#[derive(Resource, Clone, Copy, Default, PartialEq)]
pub(super) enum ColorSpace {
    #[default]
    Linear,
    Srgb,
    Oklab,
}

impl ColorSpace {
    pub(super) fn encode(self, color: LinearRgba) -> [f32; 4] {
        match self {
            Self::Linear => color.to_f32_array(),
            Self::Srgb => Srgba::from(color).to_f32_array(),
            Self::Oklab => Oklaba::from(color).to_f32_array(),
        }
    }
}

/// Takes the space of the first camera to draw the view.
pub(super) fn follow_camera(
    view: Res<BoardView>,
    cameras: Query<(
        &Camera,
        Option<&RenderLayers>,
        Option<&CompositingSpace>,
        Has<Camera2d>,
        Has<Hdr>,
    )>,
    mut space: ResMut<ColorSpace>,
) {
    let drawing = cameras.iter().filter(|(camera, layers, ..)| {
        camera.is_active && layers.unwrap_or_default().intersects(&view.layers)
    });
    space.set_if_neq(match drawing.min_by_key(|(camera, ..)| camera.order) {
        Some((.., Some(CompositingSpace::Srgb), true, _)) => ColorSpace::Srgb,
        // Oklab has negative values, which only an HDR camera's texture can hold.
        Some((.., Some(CompositingSpace::Oklab), true, true)) => ColorSpace::Oklab,
        _ => ColorSpace::Linear,
    });
}
