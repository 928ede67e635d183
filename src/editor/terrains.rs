//! Adding, renaming, recolouring and deleting the level's own terrains.

use bevy::prelude::*;

use super::{
    change::{Change, Part},
    placed,
    state::{EditorState, TerrainForm},
};
use crate::{
    board::{Board, Terrain, Terrains},
    field::Movement,
    level::LevelField,
    plugin::ActiveLevel,
};

/// The highest id that has no name and no tile, since games count theirs up from 2.
pub(super) fn free_id(world: &World) -> Option<Terrain> {
    let painted: Vec<_> =
        world.get_resource().into_iter().flat_map(Board::terrains_in_use).collect();
    world.get_resource::<Terrains>()?.unnamed().rfind(|terrain| !painted.contains(terrain))
}

/// `terrain` as it is, unless it is the game's, whose name and colour no level can change.
pub(super) fn of_level(world: &World, terrain: Terrain) -> Option<Part> {
    let terrains = world.get_resource::<Terrains>()?;
    let level = world.get_resource::<ActiveLevel>()?;
    let name = terrains.name(terrain).filter(|name| level.owns_terrain(name))?.into();
    Some(Part::Terrain { terrain, name, color: terrains.color(terrain) })
}

impl TerrainForm {
    fn part(&self) -> Part {
        let color = Srgba::from_u8_array_no_alpha(self.color).into();
        Part::Terrain { terrain: self.terrain, name: self.name.trim().into(), color }
    }
}

impl EditorState {
    /// Adds it with its cost in the field that is shown, and chooses it for the brush.
    pub(super) fn add_terrain(&mut self, world: &mut World, form: &TerrainForm) {
        self.history.apply(world, Change::add(form.part()));
        self.tool_options.terrain = form.terrain;
        self.edit_movement(world, |movement| match form.is_passable {
            true => movement.with_cost(form.terrain, form.cost),
            false => movement.with_impassable(form.terrain),
        });
    }

    pub(super) fn change_terrain(&mut self, world: &mut World, form: &TerrainForm) {
        if let Some(old) = of_level(world, form.terrain) {
            self.history.replace(world, old, form.part());
        }
    }

    /// Its tiles become floor, and what is made of it goes too.
    pub(super) fn delete_terrain(&mut self, world: &mut World, terrain: Terrain) {
        let Some(part) = of_level(world, terrain) else { return };
        self.telling_losses(world, |state, world| {
            let Some(board) = world.get_resource::<Board>() else { return };
            let tiles: Vec<_> =
                board.tiles().filter(|&tile| board.base_terrain(tile) == Some(terrain)).collect();
            state.history.paint(world, tiles.into_iter().map(|tile| (tile, Terrain::FLOOR)));
            state.history.remove_fences(world, |fence| fence.terrain() == terrain);
            for placed in placed::authored(world, |_| true).into_iter().rev() {
                if let Part::Obstacle { obstacle, .. } = &placed.part
                    && obstacle.obstacle().terrain() == terrain
                {
                    placed.delete(&mut state.history, world);
                }
            }

            // The next terrain to get this id must not get its costs.
            let fields: Vec<_> =
                world.get_resource_or_init::<ActiveLevel>().fields().cloned().collect();
            for field in fields {
                let movement = field.movement().clone().with_terrain_of(
                    terrain,
                    &Movement::default(),
                    terrain,
                );
                let unpriced = LevelField::new(field.name().map(Into::into), movement);
                state.set_field(world, unpriced.with_max_distance(field.max_distance()));
            }
            state.history.apply(world, Change::remove(part));
        });
    }
}
