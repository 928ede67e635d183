//! Doors that take time to open. A shut one is breakable, so routes go through it and colonists stop before it.

use bevy::prelude::*;
use bevy_gridflow::{field::Rooms, prelude::*};

use crate::{
    art::{Art, Picture},
    land::{self, DOOR, OPEN_DOOR},
};

const TURNS_TO_OPEN: u32 = 3;
const TURNS_TO_SHUT: u32 = 12;

#[derive(Component, Default)]
struct Door {
    is_pushed: bool,
    /// How long it has been pushed if it is shut, or left alone if it is open.
    turns: u32,
}

pub fn plugin(app: &mut App) {
    app.insert_resource(Rooms::new(land::movement()).parted_by(DOOR).parted_by(OPEN_DOOR))
        .add_observer(push)
        .add_systems(Turn, swing.in_set(TurnSystems::AfterMove));
}

pub fn door(art: &Art, tile: IVec2) -> impl Bundle {
    let shut = Obstacle::default().with_terrain(DOOR);
    (
        Door::default(),
        shut,
        art.sprite(Picture::Door),
        Tile(tile),
        Transform::from_xyz(0.0, 0.0, 1.0),
    )
}

fn push(stop: On<AgentAtBreakable>, mut doors: Query<&mut Door>) {
    if let Some(Ok(mut door)) = stop.obstacle.map(|door| doors.get_mut(door)) {
        door.is_pushed = true;
    }
}

fn swing(
    occupancy: Res<Occupancy>,
    mut doors: Query<(&mut Door, &Tile, &mut Obstacle, &mut Sprite)>,
) {
    for (mut door, tile, mut obstacle, mut sprite) in &mut doors {
        let is_open = obstacle.terrain() == OPEN_DOOR;
        let is_swinging =
            if is_open { occupancy.solid_at(tile.0).is_none() } else { door.is_pushed };
        *door = Door { is_pushed: false, turns: if is_swinging { door.turns + 1 } else { 0 } };

        if door.turns == if is_open { TURNS_TO_SHUT } else { TURNS_TO_OPEN } {
            *obstacle = obstacle.with_terrain(if is_open { DOOR } else { OPEN_DOOR });
            sprite.color.set_alpha(if is_open { 1.0 } else { 0.15 });
            door.turns = 0;
        }
    }
}
