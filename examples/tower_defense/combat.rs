//! What towers do to creeps, and what brutes do to towers.

use bevy::prelude::*;
use bevy_gridflow::prelude::*;

use crate::{
    Game, Transient,
    creeps::Creep,
    is_playing,
    models::Models,
    navigation::{TOWER, Ways},
};

/// In tiles, from the middle of a tower.
pub const RANGE: f32 = 4.0;
const RELOAD_TURNS: u32 = 4;
const SHOT_SPEED: f32 = 12.0;

/// The share of its speed that a creep keeps in range of a frost tower.
const CHILL: f32 = 0.5;
/// For how many turns a tower stands up to one brute.
const STRENGTH: u32 = 24;

#[derive(Component, Default)]
#[require(Transient)]
pub struct Tower {
    damage: u32,
}

#[derive(Component, Default)]
#[require(Tower)]
pub struct Cannon {
    reload: u32,
    aim: Quat,
}

#[derive(Component)]
#[require(Tower)]
pub struct Frost;

#[derive(Component)]
pub struct Turret;

impl Turret {
    pub const AT: Vec3 = Vec3::new(0.0, 1.3, 0.0);
}

#[derive(Component)]
#[require(Transient)]
struct Shot {
    target: Entity,
}

#[derive(Component)]
struct Spark {
    velocity: Vec3,
}

pub fn plugin(app: &mut App) {
    app.add_systems(Turn, shoot.in_set(TurnSystems::BeforeMove))
        .add_systems(Update, (chill, turn_turrets, fly_shots.run_if(is_playing), fly_sparks))
        .add_observer(batter);
}

/// A new speed counts at once, in the middle of a step too, so this can go by `Transform`s.
fn chill(towers: Query<&Transform, With<Frost>>, mut creeps: Query<(&mut AgentSpeed, &Transform)>) {
    for (mut speed, place) in &mut creeps {
        let is_near =
            |tower: &Transform| (tower.translation - place.translation).xz().length() <= RANGE;
        speed.set_factor(if towers.iter().any(is_near) { CHILL } else { 1.0 });
    }
}

/// Despawning the tower is all that it takes to open the way, for grunts too.
fn batter(
    stop: On<AgentAtBreakable>,
    mut towers: Query<(&mut Tower, &mut Transform)>,
    layout: Res<BoardLayout>,
    models: Res<Models>,
    mut commands: Commands,
) {
    let Some(entity) = stop.obstacle else { return };
    let Ok((mut tower, mut transform)) = towers.get_mut(entity) else { return };
    tower.damage += 1;
    transform.scale.y = 1.0 - 0.6 * tower.damage as f32 / STRENGTH as f32;
    let has_fallen = tower.damage >= STRENGTH;
    let place = Transform::from_translation(layout.tile_to_world(stop.tile) + Vec3::Y);
    scatter(&mut commands, if has_fallen { 30 } else { 1 }, || {
        (models.painted(&models.rubble), place)
    });
    if has_fallen {
        commands.entity(entity).try_despawn();
    }
}

/// Each cannon picks the creep in range that has the least way left to go.
fn shoot(
    ways: Ways,
    mut cannons: Query<(&mut Cannon, &Tile)>,
    creeps: Query<(Entity, &Creep, &Tile)>,
    layout: Res<BoardLayout>,
    models: Res<Models>,
    mut commands: Commands,
) {
    // Rules go by tiles, since a `Transform` lags behind.
    for (mut cannon, site) in &mut cannons {
        cannon.reload = cannon.reload.saturating_sub(1);
        let middle = TOWER.middle(site.0);
        let leader = creeps
            .iter()
            .filter(|(.., tile)| tile.as_vec2().distance(middle) <= RANGE)
            .filter_map(|(entity, creep, tile)| {
                Some((ways.distance(tile.0, creep.kind)?, entity, tile.0))
            })
            .min_by_key(|&(distance, ..)| distance);
        let Some((_, target, tile)) = leader else { continue };
        let muzzle = layout.point_to_world(middle) + Turret::AT;
        let at = layout.tile_to_world(tile).with_y(muzzle.y);
        let aimed = Transform::from_translation(muzzle).looking_at(at, Vec3::Y);
        cannon.aim = aimed.rotation;
        if cannon.reload == 0 {
            cannon.reload = RELOAD_TURNS;
            commands.spawn((Shot { target }, models.glowing(&models.shot), aimed));
        }
    }
}

fn turn_turrets(
    time: Res<Time>,
    cannons: Query<&Cannon>,
    mut turrets: Query<(&ChildOf, &mut Transform), With<Turret>>,
) {
    for (child_of, mut transform) in &mut turrets {
        if let Ok(cannon) = cannons.get(child_of.parent()) {
            transform.rotation.smooth_nudge(&cannon.aim, 16.0, time.delta_secs());
        }
    }
}

fn fly_shots(
    time: Res<Time>,
    mut shots: Query<(Entity, &Shot, &mut Transform)>,
    mut creeps: Query<(&mut Creep, &Transform), Without<Shot>>,
    models: Res<Models>,
    mut game: ResMut<Game>,
    mut commands: Commands,
) {
    let stride = SHOT_SPEED * time.delta_secs();
    for (entity, shot, mut transform) in &mut shots {
        let target = creeps.get_mut(shot.target).ok().filter(|(creep, _)| creep.health > 0.0);
        let Some((mut creep, &place)) = target else {
            commands.entity(entity).try_despawn();
            continue;
        };
        if transform.translation.distance(place.translation) > stride {
            transform.look_at(place.translation, Vec3::Y);
            transform.translation = transform.translation.move_towards(place.translation, stride);
            continue;
        }
        commands.entity(entity).try_despawn();
        creep.health -= 1.0;
        let is_dead = creep.health <= 0.0;
        if is_dead {
            game.gold += creep.bounty();
            commands.entity(shot.target).try_despawn();
        }
        scatter(&mut commands, if is_dead { 10 } else { 2 }, || {
            (models.glowing(&models.spark), place)
        });
    }
}

fn scatter<B: Bundle>(commands: &mut Commands, count: u32, piece: impl Fn() -> B) {
    for _ in 0..count {
        let spread = Vec3::new(fastrand::f32() - 0.5, fastrand::f32(), fastrand::f32() - 0.5);
        commands.spawn((Spark { velocity: 4.0 * spread + Vec3::Y }, piece()));
    }
}

fn fly_sparks(
    time: Res<Time>,
    mut sparks: Query<(Entity, &mut Spark, &mut Transform)>,
    mut commands: Commands,
) {
    for (entity, mut spark, mut transform) in &mut sparks {
        transform.translation += spark.velocity * time.delta_secs();
        spark.velocity.y -= 12.0 * time.delta_secs();
        if transform.translation.y < 0.0 {
            commands.entity(entity).despawn();
        }
    }
}
