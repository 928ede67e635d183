//! All that the game asks of `bevy_gridflow`: three fields, one goal, and "what if I built here?".

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_gridflow::prelude::*;

use crate::creeps::{Creep, Kind};

/// While its entity exists, its tiles are masonry, which grunts go round and brutes may break.
pub const TOWER: Obstacle = Obstacle::new(2, 2).with_terrain(MASONRY);
/// Creeps can walk on it, but it is not floor, so nothing can be built on it.
const COURTYARD: Terrain = Terrain::new(2);
const MASONRY: Terrain = Terrain::new(3);
/// To a brute, breaking through a tile of masonry is as bad as walking this many.
const BREAKING_COST: u8 = 2;

/// Where creeps come from.
#[derive(Component)]
pub struct Gate;

/// Where they are going.
#[derive(Component)]
pub struct Keep;

/// Why a tower cannot stand somewhere.
#[derive(Clone, Copy, PartialEq)]
pub enum Refusal {
    Taken,
    SealsTheWay,
}

pub fn walking() -> Movement {
    Movement::eight_way().with_impassable(MASONRY)
}

pub fn plugin(app: &mut App) {
    let terrains = Terrains::default()
        .with(COURTYARD, "courtyard", Color::srgb_u8(153, 153, 153))
        .with(MASONRY, "masonry", Color::srgb_u8(76, 76, 102));
    app.insert_resource(BoardLayout::xz(1.0).centered())
        .insert_resource(terrains)
        .add_systems(Startup, set_up);
}

fn set_up(main: Single<Entity, With<MainField>>, mut commands: Commands) -> Result {
    let level = Level::parse(crate::MAP)?;
    for start in level.starts() {
        commands.spawn((Gate, Tile(start.tile())));
    }
    for goal in level.goals() {
        // On an obstacle, the goal is the whole footprint.
        let footprint = Obstacle::new(2, 2).with_terrain(COURTYARD);
        commands.spawn((Keep, Goal::default(), footprint, Tile(goal.tile())));
    }
    commands.insert_resource(level.into_board());

    // Each field has the `Kind` of the creeps that follow it.
    let breaking = walking().with_breakable(MASONRY, BREAKING_COST);
    let flying = walking().with_uniform_cost(1);
    commands.entity(*main).insert(Kind::Grunt);
    commands.spawn((Kind::Brute, Name::new("Brutes"), Field::new(breaking), SameGoalsAs::MAIN));
    commands.spawn((Kind::Flyer, Name::new("Flyers"), Field::new(flying), SameGoalsAs::MAIN));
    Ok(())
}

/// The questions that the rest of the game has about the way to the keep.
#[derive(SystemParam)]
pub struct Ways<'w, 's> {
    board: Res<'w, Board>,
    fields: Query<'w, 's, (&'static Kind, &'static Field)>,
    gates: Query<'w, 's, &'static Tile, With<Gate>>,
    creeps: Query<'w, 's, (&'static Creep, &'static Tile)>,
}

impl Ways<'_, '_> {
    /// The routes that creeps would take with a tower at `site`, if one may be built there.
    pub fn routes_with_tower(&self, site: IVec2) -> Result<Vec<(Kind, Route)>, Refusal> {
        if TOWER.footprint(site).any(|tile| self.board.terrain(tile) != Some(Terrain::FLOOR)) {
            return Err(Refusal::Taken);
        }
        let mut routes = Vec::new();
        for (&kind, field) in &self.fields {
            // Creeps count as well as gates, or one could be walled in on its way.
            let creeps = self.creeps.iter().filter(|(creep, _)| creep.kind == kind);
            let mut tiles = creeps.map(|(_, tile)| tile).chain(&self.gates);
            let preview = field.preview(&self.board, TOWER, site);
            if tiles.any(|tile| preview.cuts_off(tile.0)) {
                return Err(Refusal::SealsTheWay);
            }
            let from_gates = self.gates.iter().filter_map(|gate| preview.route(gate.0));
            routes.extend(from_gates.map(|route| (kind, route)));
        }
        Ok(routes)
    }

    /// The routes from each gate as things stand.
    pub fn routes(&self) -> Vec<(Kind, Route)> {
        let mut routes = Vec::new();
        for (&kind, field) in &self.fields {
            let from_gates = self.gates.iter().filter_map(|gate| field.route(&self.board, gate.0));
            routes.extend(from_gates.map(|route| (kind, route)));
        }
        routes
    }

    /// How far a creep still has to go, through the maze and not as the crow flies.
    pub fn distance(&self, tile: IVec2, kind: Kind) -> Option<Distance> {
        self.fields.iter().find(|&(&other, _)| other == kind)?.1.distance(tile)
    }
}
