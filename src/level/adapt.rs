//! Renumbering a level's terrains to a game's.

use std::collections::{BTreeMap, BTreeSet};

use super::{Level, LevelError, LevelField, LevelObstacle};
use crate::{
    board::{Board, Terrain, Terrains},
    field::Movement,
};

/// The game's id for each of a level's terrains.
type Renumbering = BTreeMap<Terrain, Terrain>;

impl Level {
    /// This level with the terrain ids of `game`, matched by name.
    ///
    /// A name that the game knows keeps the game's colour. Any other is added to `game`, with a
    /// high id and the level's colour. A terrain with no name keeps its id, and so does a built-in
    /// one that either side renamed, so that a wall stays a wall.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_gridflow::{level::Level, prelude::*};
    /// let named_mud = |id| Terrains::default().with(Terrain::new(id), "mud", Color::BLACK);
    /// let level = Level::new(Board::from_fn(1, 1, |_| Terrain::new(2))).with_terrains(named_mud(2));
    /// let level = level.adapted_to(&mut named_mud(7))?;
    /// assert_eq!(level.board().terrain(IVec2::ZERO), Some(Terrain::new(7)));
    /// # Ok::<(), BevyError>(())
    /// ```
    ///
    /// # Errors
    /// If the game runs out of ids. `game` is then as it was.
    pub fn adapted_to(&self, game: &mut Terrains) -> Result<Self, LevelError> {
        let mut terrains = game.clone();
        let ids = self.renumbering(&mut terrains)?;
        game.clone_from(&terrains);
        let adapt_field = |field: &LevelField| {
            LevelField::new(field.name().map(Into::into), adapt_movement(field.movement(), &ids))
                .with_max_distance(field.max_distance())
        };
        let adapt_obstacle = |placed: &LevelObstacle| {
            let terrain = placed.obstacle().terrain();
            let obstacle = placed.obstacle().with_terrain(*ids.get(&terrain).unwrap_or(&terrain));
            LevelObstacle::new(placed.tile(), obstacle).with_name(placed.name().map(Into::into))
        };
        let mut board = adapt_board(&self.board, &ids);
        board.price_rough_terrains(&terrains);
        Ok(Self {
            board,
            terrains,
            starts: self.starts.clone(),
            goals: self.goals.clone(),
            fields: self.fields.iter().map(adapt_field).collect(),
            obstacles: self.obstacles.iter().map(adapt_obstacle).collect(),
            reading: self.reading.clone(),
        })
    }

    fn renumbering(&self, game: &mut Terrains) -> Result<Renumbering, LevelError> {
        let mut waiting = painted_terrains(&self.board);
        waiting.extend(self.terrains.iter());
        waiting.extend(self.board.fence_table().terrains_in_use());
        waiting.extend(self.fields.iter().flat_map(|field| repriced_terrains(field.movement())));

        let mut ids = Renumbering::new();
        for &terrain in &waiting {
            if let Some(id) = self.terrains.name(terrain).and_then(|name| game.named(name)) {
                ids.insert(terrain, id);
            }
        }
        let mut taken: BTreeSet<_> = ids.values().copied().collect();
        for &terrain in &waiting {
            let goes_by_id = self.terrains.name(terrain).is_none()
                || !Terrain::game_defined().any(|id| id == terrain);
            if goes_by_id && !ids.contains_key(&terrain) && taken.insert(terrain) {
                ids.insert(terrain, terrain);
            }
        }
        waiting.retain(|terrain| !ids.contains_key(terrain));
        // High ids are the safest: games count up from 2, and may leave ids unnamed. A level that has
        // been adapted before keeps its own, and any other its order.
        for terrain in waiting.into_iter().rev() {
            let name = self.terrains.name(terrain);
            let own = game.unnamed().find(|&id| id == terrain && id.id() > u8::MAX / 2);
            let Some(id) = own.into_iter().chain(game.unnamed().rev()).find(|&id| taken.insert(id))
            else {
                let name = name.map_or_else(|| format!("terrain {}", terrain.id()), Into::into);
                return Err(LevelError::TooManyTerrains { name });
            };
            if let Some(name) = name {
                game.insert(id, name, self.terrains.color(terrain));
            }
            ids.insert(terrain, id);
        }
        Ok(ids)
    }
}

/// The terrains that tiles have under any obstacles.
pub(super) fn painted_terrains(board: &Board) -> BTreeSet<Terrain> {
    let mut painted = [false; Terrain::COUNT];
    for terrain in board.tiles().filter_map(|tile| board.base_terrain(tile)) {
        painted[terrain.index()] = true;
    }
    Terrain::all().filter(|terrain| painted[terrain.index()]).collect()
}

/// The terrains whose cost is not the default.
pub(super) fn repriced_terrains(movement: &Movement) -> impl Iterator<Item = Terrain> {
    let plain = Movement::default();
    Terrain::all().filter(move |&terrain| {
        movement.cost(terrain) != plain.cost(terrain) || movement.is_breakable(terrain)
    })
}

fn adapt_board(board: &Board, ids: &Renumbering) -> Board {
    let table: Vec<_> = Terrain::all().map(|old| ids.get(&old).copied().unwrap_or(old)).collect();
    let mut adapted = board.uncovered();
    if ids.iter().any(|(old, new)| old != new) {
        for tile in board.tiles() {
            adapted.set(tile, table[board.base_terrain(tile).unwrap_or_default().index()]);
        }
        board
            .fences()
            .for_each(|it| _ = adapted.add_fence(it.with_terrain(table[it.terrain().index()])));
    }
    adapted
}

fn adapt_movement(movement: &Movement, ids: &Renumbering) -> Movement {
    let plain = Movement::default()
        .with_neighborhood(movement.neighborhood())
        .with_corner_rule(movement.corner_rule())
        .with_links(movement.takes_links())
        .with_size(movement.size());
    ids.iter().fold(plain, |adapted, (&old, &new)| adapted.with_terrain_of(new, movement, old))
}
