//! A site is one `Job` with three steps: fetch a crate, carry it there, and build.

use bevy::prelude::*;
use bevy_gridflow::{
    field::Reach,
    plugin::{AgentLostJob, AgentTookJob, Job, WorkKind},
    prelude::*,
};

use crate::{
    Dice,
    art::{Art, TILE_SIZE},
    colonists::{Colonist, Trade},
    doors,
    land::{self, Store},
};

pub const BUILDING: WorkKind = WorkKind::new(1);
const TURNS_TO_BUILD: u32 = 8;

#[derive(Component, Clone, Copy, PartialEq)]
pub enum Site {
    Wall,
    Door,
}

/// On a builder who is at the site, with the turns that are left.
#[derive(Component)]
struct Hammering(u32);

pub fn plugin(app: &mut App) {
    app.add_observer(fetch)
        .add_observer(arrive)
        .add_observer(|lost: On<AgentLostJob>, mut commands: Commands| {
            commands.entity(lost.entity).remove::<(Destination, Hammering)>();
        })
        .add_systems(Turn, build.in_set(TurnSystems::AfterMove));
}

pub fn site(site: Site, tile: IVec2) -> impl Bundle {
    // Doors come first, so that nobody is walled in.
    let job =
        Job::default().with_kind(BUILDING).with_priority((site == Site::Door).into()).lasting();
    // Diagonals count, so that a corner can be built last.
    let goal = Goal::default().within(Reach::straight(1.5));
    let color = if site == Site::Door {
        Color::srgba(1.0, 0.7, 0.3, 0.8)
    } else {
        Color::srgba(0.6, 0.85, 1.0, 0.7)
    };
    let sprite = Sprite::from_color(color, Vec2::splat(0.8 * TILE_SIZE));
    (site, job, goal, sprite, Tile(tile), Transform::from_xyz(0.0, 0.0, 1.0))
}

fn fetch(
    hired: On<AgentTookJob>,
    builders: Query<(&Colonist, &Tile)>,
    stores: Query<&Store>,
    board: Res<Board>,
    mut dice: ResMut<Dice>,
    mut commands: Commands,
) {
    let Ok((Colonist { trade: Trade::Builder, .. }, tile)) = builders.get(hired.entity) else {
        return;
    };
    let places = stores.iter().map(|store| (store, store.floor.center()));
    if let Some(store) = Pathfinder::new(land::movement()).nearest_of(&board, tile.0, places) {
        commands
            .entity(hired.entity)
            .remove::<Hammering>()
            .insert(store.item.destination(&mut dice));
    }
}

fn arrive(
    arrival: On<AgentArrived>,
    builders: Query<&Colonist>,
    mut sprites: Query<&mut Sprite>,
    mut commands: Commands,
) {
    let Ok(&Colonist { trade: Trade::Builder, load }) = builders.get(arrival.entity) else {
        return;
    };
    let Ok(mut load) = sprites.get_mut(load) else { return };
    if arrival.goal.is_none() {
        // With no errand, it goes on to its job.
        load.color = Color::WHITE;
        commands.entity(arrival.entity).remove::<Destination>();
    } else {
        load.color = Color::NONE;
        commands.entity(arrival.entity).insert_if_new(Hammering(TURNS_TO_BUILD));
    }
}

fn build(
    mut builders: Query<(Entity, &AgentState, &mut Hammering)>,
    sites: Query<(&Site, &Tile)>,
    routes: AgentRoutes,
    art: Res<Art>,
    mut commands: Commands,
) {
    for (builder, &state, mut hammering) in &mut builders {
        hammering.0 = hammering.0.saturating_sub((state == AgentState::Arrived).into());
        let Some(job) = routes.job(builder).filter(|_| hammering.0 == 0) else { continue };
        let Ok((&site, &Tile(tile))) = sites.get(job) else { continue };

        match site {
            Site::Door => _ = commands.spawn(doors::door(&art, tile)),
            Site::Wall => commands.queue(move |world: &mut World| {
                _ = world.resource_mut::<Board>().set(tile, Terrain::WALL)
            }),
        }
        commands.entity(job).despawn();
        commands.entity(builder).remove::<Hammering>();
    }
}
