//! Building and selling towers, with the ghost and the routes that show what a click would do.

use bevy::{input::common_conditions::input_just_pressed, light::NotShadowCaster, prelude::*};
use bevy_gridflow::prelude::*;

use crate::{
    Game,
    combat::{Cannon, Frost, Tower, Turret},
    creeps::Kind,
    models::{self, Models},
    navigation::{Refusal, TOWER, Ways},
};

pub const PRICE: u32 = 25;
pub const REFUND: u32 = 15;

/// Where the cursor meets the ground, in tiles, unless it is the editor's.
#[derive(Resource, Default)]
struct Pointer(Option<Vec2>);

/// Which tower a click builds.
#[derive(Resource, Clone, Copy, Default, PartialEq)]
pub enum Design {
    #[default]
    Cannon,
    Frost,
}

/// What a click would do.
#[derive(Resource, Default, PartialEq)]
pub struct Plan {
    site: Option<IVec2>,
    pub refusal: Option<Refusal>,
    routes: Vec<(Kind, Route)>,
}

#[derive(Component)]
struct Ghost;

#[derive(Component)]
struct Trails;

pub fn plugin(app: &mut App) {
    let clicks = (
        build.run_if(input_just_pressed(MouseButton::Left)),
        sell.run_if(input_just_pressed(MouseButton::Right)),
    );
    let trails = draw_trails.run_if(resource_changed::<Plan>);
    app.init_resource::<Pointer>()
        .init_resource::<Design>()
        .init_resource::<Plan>()
        .add_systems(Startup, spawn_ghost)
        .add_systems(Update, (choose, point, plan, clicks, show_ghost, trails).chain());
}

fn spawn_ghost(models: Res<Models>, mut commands: Commands) {
    commands.spawn((Ghost, models.glowing(&models.ghost), NotShadowCaster));
}

fn choose(keys: Res<ButtonInput<KeyCode>>, editor: Res<Editor>, mut chosen: ResMut<Design>) {
    for (key, design) in [(KeyCode::Digit1, Design::Cannon), (KeyCode::Digit2, Design::Frost)] {
        if keys.just_pressed(key) && !editor.has_keyboard() {
            *chosen = design;
        }
    }
}

fn point(
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    layout: Res<BoardLayout>,
    editor: Res<Editor>,
    game: Res<Game>,
    mut pointer: ResMut<Pointer>,
) {
    let (camera, eye) = *camera;
    pointer.0 = window
        .cursor_position()
        .filter(|_| !editor.has_pointer() && game.lives > 0)
        .and_then(|cursor| layout.ray_to_point(camera.viewport_to_world(eye, cursor).ok()?));
}

fn plan(pointer: Res<Pointer>, board: Res<Board>, ways: Ways, mut plan: ResMut<Plan>) {
    // Whole numbers are the centres of tiles, so this centres a 2×2 tower on the nearest corner.
    let site = pointer.0.map(|point| point.floor().as_ivec2()).filter(|&site| board.contains(site));
    let (routes, refusal) = match site.map(|site| ways.routes_with_tower(site)) {
        Some(Ok(routes)) => (routes, None),
        refused => (ways.routes(), refused.and_then(Result::err)),
    };
    plan.set_if_neq(Plan { site, refusal, routes });
}

fn build(
    plan: Res<Plan>,
    design: Res<Design>,
    models: Res<Models>,
    mut game: ResMut<Game>,
    mut commands: Commands,
) {
    let Some(site) = plan.site.filter(|_| plan.refusal.is_none() && game.gold >= PRICE) else {
        return;
    };
    game.gold -= PRICE;
    let turret = (Turret, models.painted(&models.turret), Transform::from_translation(Turret::AT));
    let mut tower = commands.spawn((TOWER, Tile(site), models.painted(&models.tower)));
    match *design {
        Design::Cannon => tower.insert(Cannon::default()).with_child(turret),
        Design::Frost => tower.insert(Frost).with_child(models.painted(&models.crystal)),
    };
}

fn sell(
    pointer: Res<Pointer>,
    towers: Query<(Entity, &Tile), With<Tower>>,
    mut game: ResMut<Game>,
    mut commands: Commands,
) {
    let Some(point) = pointer.0 else { return };
    for (tower, tile) in &towers {
        if TOWER.footprint(tile.0).any(|tile| tile == point.round().as_ivec2()) {
            game.gold += REFUND;
            commands.entity(tower).despawn();
        }
    }
}

fn show_ghost(
    plan: Res<Plan>,
    game: Res<Game>,
    layout: Res<BoardLayout>,
    models: Res<Models>,
    ghost: Single<
        (&mut Transform, &mut Visibility, &mut MeshMaterial3d<StandardMaterial>),
        With<Ghost>,
    >,
) {
    let (mut transform, mut visibility, mut material) = ghost.into_inner();
    *visibility = if plan.site.is_some() { Visibility::Visible } else { Visibility::Hidden };
    transform.translation = layout.point_to_world(TOWER.middle(plan.site.unwrap_or_default()));
    let tint = match plan.refusal {
        Some(Refusal::SealsTheWay) => &models.forbidden,
        None if game.gold >= PRICE => &models.allowed,
        _ => &models.unavailable,
    };
    material.set_if_neq(MeshMaterial3d(tint.clone()));
}

fn draw_trails(
    plan: Res<Plan>,
    layout: Res<BoardLayout>,
    models: Res<Models>,
    old: Query<Entity, With<Trails>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut commands: Commands,
) {
    old.iter().for_each(|trail| commands.entity(trail).despawn());
    for (kind, route) in plan.routes.iter().filter(|(_, route)| route.steps() > 0) {
        let points: Vec<_> = route.tiles().iter().map(|&at| layout.tile_to_world(at)).collect();
        let mesh = meshes.add(models::trail(&points, *kind));
        commands.spawn((Trails, models.glowing(&mesh), NotShadowCaster));
    }
}
