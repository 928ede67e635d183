//! Fog of war.

use bevy::{platform::collections::HashSet, prelude::*};
use bevy_gridflow::{field::FieldOfView, prelude::*};

use crate::{hero::Hero, navigation::DOOR};

pub const RADIUS: f32 = 9.0;

#[derive(Resource, Default)]
pub struct Sight {
    visible: FieldOfView,
    seen: HashSet<IVec2>,
}

impl Sight {
    pub fn sees(&self, tile: IVec2) -> bool {
        self.visible.contains(tile)
    }

    pub fn remembers(&self, tile: IVec2) -> bool {
        self.seen.contains(&tile)
    }
}

/// A door blocks the view, unless the hero stands in it.
pub fn look(board: Res<Board>, hero: Single<&Tile, With<Hero>>, mut sight: ResMut<Sight>) {
    let Sight { visible, seen } = &mut *sight;
    LineOfSight::default().with_opaque(DOOR).look_from(&board, hero.0, RADIUS, visible);
    seen.extend(visible.tiles());
}
