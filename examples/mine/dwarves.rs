//! A mark is a `Job`, so the nearest idle dwarf comes to it, by whatever stairs it takes.

use bevy::prelude::*;
use bevy_gridflow::{plugin::Job, prelude::*};

use crate::{
    Dice,
    art::{Art, Picture, TILE_SIZE},
    land::{self, DEEPEST, ORE, STOCKPILE},
};

const TURNS_TO_DIG: u32 = 10;

/// Asks for the rock on a tile to be dug, or for a shaft in its floor.
#[derive(Event)]
pub struct Order {
    pub tile: IVec2,
    pub priority: i32,
}

#[derive(Component)]
pub struct Mark {
    is_shaft: bool,
    blows: u32,
}

/// The ore that a dwarf carries is shown over its head.
#[derive(Component)]
struct Dwarf {
    load: Entity,
}

#[derive(Resource, Default)]
pub struct Hauled(pub u32);

pub fn plugin(app: &mut App) {
    app.init_resource::<Hauled>()
        .add_observer(mark)
        .add_observer(unload)
        .add_systems(Startup, spawn)
        .add_systems(Turn, dig.in_set(TurnSystems::AfterMove))
        .add_systems(Update, sway);
}

fn spawn(art: Res<Art>, mut dice: ResMut<Dice>, mut commands: Commands) {
    for index in 0..24 {
        let load = (
            art.sprite(Picture::Ore),
            Transform::from_xyz(0.0, 0.6 * TILE_SIZE, 0.1),
            Visibility::Hidden,
        );
        let load = commands.spawn(load).id();
        let tile = Tile::from(ivec3(index % 5 - 2, index % 3 - 1, -1));
        let speed = AgentSpeed::new(3.5 + 2.0 * dice.f32());
        let dwarf = (
            Dwarf { load },
            art.sprite(Picture::Dwarf),
            tile,
            speed,
            Transform::from_xyz(0.0, 0.0, 5.0),
        );
        commands.spawn(dwarf).add_child(load);
    }
}

fn mark(
    order: On<Order>,
    marks: Query<&Tile, With<Mark>>,
    board: Res<Board>,
    art: Res<Art>,
    mut commands: Commands,
) {
    let Order { tile, priority } = *order;
    let is_shaft = !matches!(board.terrain(tile), Some(Terrain::WALL | ORE));
    let has_stairs = board.links().any(|link| link.start() == tile || link.end() == tile);
    let is_pointless = is_shaft && (has_stairs || tile.storey() == DEEPEST);
    if is_pointless || !board.contains(tile) || marks.iter().any(|other| other.0 == tile) {
        return;
    }

    let job = (Job::default().with_priority(priority), Goal::default().adjacent());
    commands.spawn((Mark { is_shaft, blows: 0 }, job, art.on(Picture::Mark, tile)));
}

fn dig(
    dwarves: Query<(Entity, &Dwarf, &AgentState)>,
    mut marks: Query<(&mut Mark, &Tile)>,
    mut board: ParamSet<(AgentRoutes, ResMut<Board>)>,
    art: Res<Art>,
    mut commands: Commands,
) -> Result {
    for (entity, dwarf, _) in dwarves.iter().filter(|(.., state)| **state == AgentState::Arrived) {
        let Some(job) = board.p0().job(entity) else { continue };
        let (mut mark, &Tile(tile)) = marks.get_mut(job)?;
        mark.blows += 1;
        if mark.blows < TURNS_TO_DIG {
            continue;
        }

        commands.entity(job).despawn();
        if mark.is_shaft {
            land::sink_shaft(tile, &mut board.p1(), &art, &mut commands)?;
        } else if board.p1().set(tile, Terrain::FLOOR) == Some(ORE) {
            commands.entity(entity).insert(Destination::new(STOCKPILE).adjacent());
            commands.entity(dwarf.load).insert(Visibility::Inherited);
        }
    }
    Ok(())
}

fn unload(
    arrival: On<AgentArrived>,
    dwarves: Query<&Dwarf, With<Destination>>,
    art: Res<Art>,
    mut hauled: ResMut<Hauled>,
    mut commands: Commands,
) {
    let Ok(dwarf) = dwarves.get(arrival.entity) else { return };
    commands.entity(arrival.entity).remove::<Destination>();
    commands.entity(dwarf.load).insert(Visibility::Hidden);

    let count = hauled.0 as i32;
    hauled.0 += 1;
    if count < 25 {
        commands.spawn(art.on(Picture::Ore, STOCKPILE + ivec2(2 - count / 5, count % 5 - 2)));
    }
}

/// They waddle as they walk, and swing as they dig.
fn sway(time: Res<Time>, mut dwarves: Query<(Entity, &AgentState, &mut Transform), With<Dwarf>>) {
    for (entity, state, mut transform) in &mut dwarves {
        let angle = match state {
            AgentState::Moving => 0.12,
            AgentState::Arrived => 0.45,
            _ => 0.0,
        };
        transform.rotation = Quat::from_rotation_z(
            angle * (16.0 * time.elapsed_secs() + entity.index_u32() as f32).sin(),
        );
    }
}
