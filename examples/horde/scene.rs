//! The camera, and how everything looks.

use std::f32::consts::FRAC_PI_4;

use bevy::{
    camera::visibility::NoFrustumCulling, input::mouse::AccumulatedMouseScroll,
    mesh::PrimitiveTopology, prelude::*,
};
use bevy_gridflow::{
    editor::bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui},
    prelude::*,
};

use crate::{
    BLAST_RADIUS, Boss, CATCH_RADIUS, land,
    player::{Blast, Player},
};

const KEYS: &str =
    "WASD or arrows: steer   ·   Space: dash   ·   E: blast   ·   Wheel: zoom   ·   F1: editor";
const TILES_PER_PIXEL: f32 = 0.14;

/// The one mesh in which all chasers are drawn.
#[derive(Component)]
#[require(NoFrustumCulling)]
pub struct HordeMesh;

/// The ring of a blast, which widens and fades.
#[derive(Component)]
struct Wave(Timer);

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
        .add_systems(Update, (follow_player, draw_horde, turn_bosses, widen_waves))
        .add_observer(spawn_wave)
        .add_systems(EguiPrimaryContextPass, show_keys);
}

fn set_stage(
    player: Single<(Entity, &Transform), With<Player>>,
    bosses: Query<(Entity, &FreeMover), With<Boss>>,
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

    let spikes = materials.add(Color::srgb(1.0, 0.8, 0.25));
    let core = materials.add(Color::srgb(0.3, 0.07, 0.1));
    for (boss, mover) in &bosses {
        let square = meshes.add(RegularPolygon::new(mover.radius(), 4));
        let disc = meshes.add(Circle::new(mover.radius() / 2.0));
        let place =
            |z, angle| Transform::from_xyz(0.0, 0.0, z).with_rotation(Quat::from_rotation_z(angle));
        commands.entity(boss).insert((
            Visibility::default(),
            children![
                (Mesh2d(square.clone()), MeshMaterial2d(spikes.clone()), place(1.0, 0.0)),
                (Mesh2d(square), MeshMaterial2d(spikes.clone()), place(1.0, FRAC_PI_4)),
                (Mesh2d(disc), MeshMaterial2d(core.clone()), place(1.5, 0.0)),
            ],
        ));
    }
}

fn turn_bosses(time: Res<Time>, mut bosses: Query<&mut Transform, With<Boss>>) {
    bosses.iter_mut().for_each(|mut boss| boss.rotate_z(time.delta_secs()));
}

fn spawn_wave(
    blast: On<Blast>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
    mut commands: Commands,
) {
    commands.spawn((
        Wave(Timer::from_seconds(0.4, TimerMode::Once)),
        Mesh2d(meshes.add(Annulus::new(0.9, 1.0).mesh().resolution(96))),
        MeshMaterial2d(materials.add(Color::srgba(0.55, 0.95, 1.0, 0.6))),
        Transform::from_translation(blast.middle),
    ));
}

fn widen_waves(
    time: Res<Time>,
    mut waves: Query<(Entity, &mut Wave, &mut Transform, &MeshMaterial2d<ColorMaterial>)>,
    mut materials: ResMut<Assets<ColorMaterial>>,
    mut commands: Commands,
) {
    for (entity, mut wave, mut place, material) in &mut waves {
        let left = wave.0.tick(time.delta()).fraction_remaining();
        place.scale = Vec2::splat(BLAST_RADIUS * (1.0 - left * left)).extend(1.0);
        if let Some(mut material) = materials.get_mut(material) {
            material.color.set_alpha(0.6 * left);
        }
        if wave.0.is_finished() {
            commands.entity(entity).despawn();
        }
    }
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
    chasers: Query<(&FreeMover, &Tile, &Transform), Without<Boss>>,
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
