//! The waves, and the creeps that they are made of.

use bevy::{light::NotShadowCaster, prelude::*};
use bevy_gridflow::prelude::*;

use crate::{Transient, models::Models, navigation::Gate};

const TURNS_BETWEEN_CREEPS: u32 = 4;
const TURNS_BETWEEN_WAVES: u32 = 72;

#[derive(Component, Clone, Copy, PartialEq)]
pub enum Kind {
    Grunt,
    /// It breaks through towers where that is shorter than going round.
    Brute,
    Flyer,
}

#[derive(Component)]
#[require(Transient, Visibility)]
pub struct Creep {
    pub kind: Kind,
    pub health: f32,
    full_health: f32,
    heading: Vec3,
}

impl Creep {
    pub fn bounty(&self) -> u32 {
        if self.kind == Kind::Brute { 8 } else { 3 }
    }
}

#[derive(Component)]
struct Body;

#[derive(Component)]
#[require(NotShadowCaster)]
struct HealthBar;

#[derive(Resource)]
pub struct Waves {
    pub number: u32,
    pub creeps_left: u32,
    /// Turns until the next creep.
    pub wait: u32,
}

impl Default for Waves {
    fn default() -> Self {
        Self { number: 0, creeps_left: 0, wait: TURNS_BETWEEN_WAVES }
    }
}

impl Waves {
    /// Lets a turn pass, and returns the creep that is due in it.
    fn advance(&mut self) -> Option<Kind> {
        self.wait -= 1;
        if self.wait > 0 {
            return None;
        }
        if self.creeps_left == 0 {
            self.number += 1;
            self.creeps_left = 8 + 3 * self.number;
        }
        self.creeps_left -= 1;
        self.wait = if self.creeps_left == 0 { TURNS_BETWEEN_WAVES } else { TURNS_BETWEEN_CREEPS };
        Some(match self.creeps_left % 7 {
            1 | 4 if self.number >= 2 => Kind::Flyer,
            6 if self.number >= 3 => Kind::Brute,
            _ => Kind::Grunt,
        })
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Waves>()
        .add_systems(Turn, send_creep.in_set(TurnSystems::AfterMove))
        .add_systems(Update, (animate, show_health))
        .add_observer(face_the_way)
        .add_observer(face_the_obstacle);
}

fn send_creep(
    mut waves: ResMut<Waves>,
    gates: Query<&Tile, With<Gate>>,
    fields: Query<(Entity, &Kind)>,
    models: Res<Models>,
    mut commands: Commands,
) {
    let Some(kind) = waves.advance() else { return };
    let Some(&gate) = gates.iter().cycle().nth(waves.creeps_left as usize) else { return };
    let Some((field, _)) = fields.iter().find(|&(_, &other)| other == kind) else { return };
    let (mesh, tiles_per_second, health, height) = match kind {
        Kind::Grunt => (&models.grunt, 3.2, 4.0, 0.35),
        Kind::Brute => (&models.brute, 1.7, 14.0, 0.5),
        Kind::Flyer => (&models.flyer, 2.3, 3.0, 2.2),
    };
    let health = health * 1.3_f32.powi(waves.number as i32 - 1);
    commands.spawn((
        Creep { kind, health, full_health: health, heading: Vec3::X },
        Agent::default().arrive_after_glide().despawn_on_arrival(),
        AgentSpeed::new(tiles_per_second),
        Follows(field),
        gate,
        // The plugin writes X and Z, and leaves the height alone.
        Transform::from_xyz(0.0, height, 0.0),
        children![
            (Body, models.painted(mesh)),
            (HealthBar, models.glowing(&models.bar), Transform::from_scale(Vec3::ZERO)),
        ],
    ));
}

fn face_the_way(step: On<AgentStepped>, layout: Res<BoardLayout>, mut creeps: Query<&mut Creep>) {
    if let Ok(mut creep) = creeps.get_mut(step.entity) {
        creep.heading = layout.tile_to_world(step.to) - layout.tile_to_world(step.from);
    }
}

fn face_the_obstacle(
    stop: On<AgentAtBreakable>,
    layout: Res<BoardLayout>,
    mut creeps: Query<(&mut Creep, &Tile)>,
) {
    if let Ok((mut creep, tile)) = creeps.get_mut(stop.entity) {
        creep.heading = layout.tile_to_world(stop.tile) - layout.tile_to_world(tile.0);
    }
}

fn animate(
    time: Res<Time>,
    models: Res<Models>,
    creeps: Query<(&Creep, &AgentSpeed)>,
    mut bodies: Query<
        (&ChildOf, &mut Transform, &mut MeshMaterial3d<StandardMaterial>),
        With<Body>,
    >,
) {
    for (child_of, mut transform, mut material) in &mut bodies {
        let Ok((creep, speed)) = creeps.get(child_of.parent()) else { continue };
        let beat = (time.elapsed_secs() * 9.0 + child_of.parent().index_u32() as f32).sin();
        let facing = Transform::IDENTITY.looking_to(creep.heading, Vec3::Y).rotation;
        transform.rotation.smooth_nudge(&facing, 12.0, time.delta_secs());
        transform.translation.y = 0.12 * beat.abs();
        transform.scale.y = 1.0 + beat * if creep.kind == Kind::Flyer { 0.4 } else { 0.08 };
        let skin = if speed.factor() < 1.0 { &models.frozen } else { &models.lit };
        material.set_if_neq(MeshMaterial3d(skin.clone()));
    }
}

fn show_health(
    creeps: Query<&Creep>,
    mut bars: Query<(&ChildOf, &mut Transform), With<HealthBar>>,
) {
    for (child_of, mut transform) in &mut bars {
        let Ok(creep) = creeps.get(child_of.parent()) else { continue };
        let share = (creep.health / creep.full_health).max(0.0);
        transform.scale = if share < 1.0 { Vec3::new(share, 1.0, 1.0) } else { Vec3::ZERO };
    }
}
