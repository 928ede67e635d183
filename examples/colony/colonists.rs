//! Where colonists go. A hauler always has a `Destination`. A farmer has one only while it carries
//! wheat: without it, the farmer is handed the nearest `Job` of its kind. Builders are in `building.rs`.

use bevy::prelude::*;
use bevy_gridflow::{plugin::Worker, prelude::*};

use crate::{
    Dice,
    art::{self, Art, Picture},
    building::BUILDING,
    crops::{Crop, FARMING},
    land::{self, Store},
};

const TRADES: [(Trade, usize); 3] =
    [(Trade::Hauler, 260), (Trade::Farmer, 80), (Trade::Builder, 60)];
/// Haulers choose among this many of the nearest stores.
const NEIGHBORS: usize = 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Trade {
    Hauler,
    Farmer,
    Builder,
}

#[derive(Component)]
pub struct Colonist {
    pub trade: Trade,
    /// The sprite of what it carries.
    pub load: Entity,
}

#[derive(Resource, Default)]
pub struct Deliveries {
    pub crates: u32,
    pub sheaves: u32,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Deliveries>()
        .add_observer(choose_next_errand)
        .add_systems(Turn, set_pace.in_set(TurnSystems::AfterMove))
        .add_systems(Update, show_state);
}

pub fn spawn(
    board: Res<Board>,
    stores: Query<&Store>,
    art: Res<Art>,
    mut dice: ResMut<Dice>,
    mut commands: Commands,
) {
    let mut roads: Vec<_> =
        board.tiles().filter(|&tile| board.terrain(tile) == Some(land::ROAD)).collect();
    dice.shuffle(&mut roads);
    let trades = TRADES.into_iter().flat_map(|(trade, count)| std::iter::repeat_n(trade, count));
    for (trade, tile) in trades.zip(roads) {
        let [body, mut load] = match trade {
            Trade::Hauler => [Picture::Hauler, Picture::Crate],
            Trade::Farmer => [Picture::Farmer, Picture::Sheaf],
            Trade::Builder => [Picture::Builder, Picture::Crate],
        }
        .map(|picture| art.sprite(picture));
        load.color = Color::NONE;

        let mut colonist = commands.spawn((Agent::default(), Solid::default(), Tile(tile)));
        if trade == Trade::Farmer {
            colonist.insert(Worker::new([FARMING]));
        } else if trade == Trade::Builder {
            // Unlike the main field's, this movement does not heed the zone.
            colonist.insert((Worker::new([BUILDING]), land::movement()));
        } else if let Some((from, to)) = choose_haul(&stores, tile, &mut dice) {
            load.color = from.color;
            colonist.insert(to.destination(&mut dice));
        }
        let colonist = colonist.insert((body, Transform::from_xyz(0.0, 0.0, 3.0))).id();
        let overhead = Transform::from_xyz(0.0, 1.1 * art::TILE_SIZE, 1.0);
        let load = commands.spawn((load, overhead, ChildOf(colonist))).id();
        commands.entity(colonist).insert(Colonist { trade, load });
    }
}

fn choose_next_errand(
    arrival: On<AgentArrived>,
    colonists: Query<&Colonist>,
    stores: Query<&Store>,
    mut crops: Query<&mut Crop>,
    mut sprites: Query<&mut Sprite>,
    mut deliveries: ResMut<Deliveries>,
    mut dice: ResMut<Dice>,
    mut commands: Commands,
) {
    let colonist = colonists.get(arrival.entity).ok();
    let Some(colonist) = colonist.filter(|colonist| colonist.trade != Trade::Builder) else {
        return;
    };
    let Ok(mut load) = sprites.get_mut(colonist.load) else { return };
    let Some((nearest, next)) = choose_haul(&stores, arrival.tile, &mut dice) else { return };
    if let Some(job) = arrival.goal {
        if let Ok(mut crop) = crops.get_mut(job) {
            crop.harvest(commands.entity(job), &mut dice);
        }
        load.color = Color::WHITE;
        commands.entity(arrival.entity).insert(nearest.destination(&mut dice));
    } else if colonist.trade == Trade::Farmer {
        deliveries.sheaves += 1;
        load.color = Color::NONE;
        commands.entity(arrival.entity).remove::<Destination>();
    } else {
        deliveries.crates += 1;
        load.color = nearest.color;
        commands.entity(arrival.entity).insert(next.destination(&mut dice));
    }
}

/// The store nearest to `tile`, and one of the next nearest.
fn choose_haul(stores: &Query<&Store>, tile: IVec2, dice: &mut Dice) -> Option<(Store, Store)> {
    let mut stores: Vec<_> = stores.iter().copied().collect();
    stores.sort_by_key(|store| store.floor.center().distance_squared(tile));
    Some((*stores.first()?, *stores.get(dice.usize(1..=NEIGHBORS))?))
}

/// Costs only choose routes. This makes a road quicker to walk too.
fn set_pace(board: Res<Board>, mut colonists: Query<(&mut Agent, &Tile)>) {
    for (mut agent, tile) in &mut colonists {
        let is_paved = board.terrain(tile.0).is_some_and(land::is_paved);
        agent.set_period(if is_paved { 1 } else { 2 });
    }
}

fn show_state(mut colonists: Query<(&Agent, &mut Sprite)>) {
    for (agent, mut sprite) in &mut colonists {
        let is_cut_off = agent.reason() == AgentReason::CutOff;
        sprite.color = if is_cut_off { Color::srgb(1.0, 0.25, 0.25) } else { Color::WHITE };
    }
}
