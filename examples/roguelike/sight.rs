//! Fog of war.

use bevy::{platform::collections::HashSet, prelude::*};
use bevy_gridflow::prelude::*;

use crate::{hero::Hero, navigation::DOOR};

pub const RADIUS: f32 = 9.0;

#[derive(Resource, Default)]
pub struct Sight {
    visible: HashSet<IVec2>,
    seen: HashSet<IVec2>,
}

impl Sight {
    pub fn sees(&self, tile: IVec2) -> bool {
        self.visible.contains(&tile)
    }

    pub fn remembers(&self, tile: IVec2) -> bool {
        self.seen.contains(&tile)
    }
}

pub fn look(
    board: Res<Board>,
    occupancy: Res<Occupancy>,
    hero: Single<&Tile, With<Hero>>,
    mut sight: ResMut<Sight>,
) {
    // A door is open for as long as someone stands in it.
    let is_shut = |tile| board.terrain(tile) == Some(DOOR) && occupancy.solid_at(tile).is_none();
    let is_opaque = |tile| board.is_wall(tile) || is_shut(tile);
    let line_of_sight = LineOfSight::default().blocking(is_shut);
    let Sight { visible, seen } = &mut *sight;
    visible.clear();
    for tile in line_of_sight.visible_from(&board, hero.0, RADIUS).filter(|&it| !is_opaque(it)) {
        // Lines graze the walls of a room, so those are lit by the floor beside them.
        let around = (0..9).map(|index| tile + ivec2(index % 3 - 1, index / 3 - 1));
        visible.extend(around.filter(|&other| other == tile || is_opaque(other)));
    }
    seen.extend(visible.iter().copied());
}
