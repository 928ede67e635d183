//! The zone that the player paints is a cost layer. Those who heed it go round, or walk out.

use bevy::{
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use bevy_gridflow::{
    board::{CostLayer, Toll},
    prelude::*,
};

use crate::{art::TILE_SIZE, land::SIDE};

pub const FORBIDDEN: CostLayer = CostLayer::new(0);
const TINT: Color = Color::srgba(0.9, 0.15, 0.25, 0.45);

/// It has a pixel for each tile.
#[derive(Resource)]
struct Picture(Handle<Image>);

#[derive(Event)]
pub struct Paint {
    pub tile: IVec2,
    pub is_forbidden: bool,
}

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_observer(paint);
}

fn spawn(mut images: ResMut<Assets<Image>>, mut commands: Commands) {
    let size = Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 };
    let format = TextureFormat::Rgba8UnormSrgb;
    let image = images.add(Image::new_fill(size, TextureDimension::D2, &[0; 4], format, default()));
    let sprite = Sprite { flip_y: true, ..image.clone().into() };
    commands.spawn((sprite, Transform::from_xyz(0.0, 0.0, 2.0).with_scale(Vec3::splat(TILE_SIZE))));
    commands.insert_resource(Picture(image));
}

fn paint(
    stroke: On<Paint>,
    picture: Res<Picture>,
    mut images: ResMut<Assets<Image>>,
    mut board: ResMut<Board>,
) {
    let (toll, color) =
        if stroke.is_forbidden { (Toll::Closed, TINT) } else { (Toll::NONE, Color::NONE) };
    board.set_toll(FORBIDDEN, stroke.tile, toll);

    if let Some(mut image) = images.get_mut(&picture.0) {
        image.set_color_at(stroke.tile.x as u32, stroke.tile.y as u32, color).ok();
    }
}
