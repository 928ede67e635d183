//! The camera, and how everything looks.

use bevy::{
    camera::visibility::NoFrustumCulling, input::mouse::AccumulatedMouseScroll,
    mesh::PrimitiveTopology, prelude::*,
};
use bevy_gridflow::{
    editor::bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui},
    prelude::*,
};

use crate::{CATCH_RADIUS, land, player::Player};

const KEYS: &str = "WASD or arrows: steer   ·   Space: dash   ·   Wheel: zoom   ·   F1: editor";
const TILES_PER_PIXEL: f32 = 0.14;

/// The one mesh in which all chasers are drawn.
#[derive(Component)]
#[require(NoFrustumCulling)]
pub struct HordeMesh;

pub fn plugin(app: &mut App) {
    let terrains = Terrains::default()
        .with(Terrain::FLOOR, "floor", Color::srgb_u8(18, 22, 38))
        .with(Terrain::WALL, "wall", Color::srgb_u8(56, 68, 106))
        .with(land::ROAD, "road", Color::srgb_u8(34, 36, 58))
        .with(land::MUD, "mud", Color::srgb_u8(14, 44, 50));
    let mut view = BoardView::hidden();
    view.terrain = true;
    app.insert_resource(ClearColor(Color::BLACK))
        .insert_resource(terrains)
        .insert_resource(view)
        .add_systems(PostStartup, set_stage)
        .add_systems(Update, (follow_player, draw_horde))
        .add_systems(EguiPrimaryContextPass, show_keys);
}

fn set_stage(
    player: Single<(Entity, &Transform), With<Player>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
    mut commands: Commands,
) {
    let (player, place) = *player;
    let mut disc = |radius, alpha| {
        let color = Color::srgba(0.55, 0.95, 1.0, alpha);
        (Mesh2d(meshes.add(Circle::new(radius))), MeshMaterial2d(materials.add(color)))
    };
    commands.entity(player).insert((disc(1.1, 1.0), children![disc(CATCH_RADIUS, 0.2)]));
    commands.spawn((Camera2d, place.with_scale(Vec2::splat(TILES_PER_PIXEL).extend(1.0))));
    let white = MeshMaterial2d(materials.add(Color::WHITE));
    commands.spawn((HordeMesh, Mesh2d(meshes.reserve_handle()), white));
}

fn follow_player(
    time: Res<Time>,
    scroll: Res<AccumulatedMouseScroll>,
    editor: Res<Editor>,
    player: Single<&Transform, With<Player>>,
    mut camera: Single<&mut Transform, (With<Camera>, Without<Player>)>,
) {
    // The board has to stand still to be painted on.
    if !editor.is_visible() {
        camera.translation.smooth_nudge(&player.translation, 5.0, time.delta_secs());
        let scale = camera.scale.xy() * 0.85_f32.powf(scroll.delta.y.clamp(-1.0, 1.0));
        camera.scale = scale.clamp_length(0.04, 1.0).extend(1.0);
    }
}

/// A dart for each chaser: the faster the longer, and the nearer by its route the hotter.
pub fn draw_horde(
    field: Single<&Field, With<MainField>>,
    chasers: Query<(&FreeMover, &Tile, &Transform)>,
    mesh: Single<&Mesh2d, With<HordeMesh>>,
    mut meshes: ResMut<Assets<Mesh>>,
) -> Result {
    let (mut corners, mut colors) = (Vec::new(), Vec::new());
    for (mover, tile, &Transform { translation: middle, .. }) in &chasers {
        let ahead = mover.velocity().normalize_or(Vec3::X) * mover.radius();
        let (tip, tail) = (middle + ahead, middle - ahead - 0.09 * mover.velocity());
        let aside = 0.8 * ahead.cross(Vec3::Z);
        corners.extend([tip, middle + aside, tail, tail, middle - aside, tip]);
        let distance = field.distance(tile.0).map_or(f32::MAX, |it| it.tiles() as f32);
        let heat = (-distance / 150.0).exp();
        let color = [0.4 + 1.6 * heat, 0.02 + heat * heat, 0.4 * (1.0 - heat).powi(4), 1.0];
        colors.extend([color; 6]);
    }
    let darts = Mesh::new(PrimitiveTopology::TriangleList, default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors);
    Ok(meshes.insert(mesh.id(), darts)?)
}

fn show_keys(mut contexts: EguiContexts, editor: Res<Editor>) {
    let Ok(context) = contexts.ctx_mut() else { return };
    let keys = if editor.is_visible() { "F1: back to the game" } else { KEYS };
    let text = egui::RichText::new(keys).size(15.0).color(egui::Color32::WHITE);
    let area = egui::Area::new("keys".into()).anchor(egui::Align2::LEFT_BOTTOM, [14.0, -14.0]);
    area.interactable(false).show(context, |ui| {
        egui::Frame::popup(ui.style()).show(ui, |ui| ui.add(egui::Label::new(text).extend()));
    });
}
