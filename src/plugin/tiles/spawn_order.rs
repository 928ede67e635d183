use bevy::{
    ecs::{
        entity_disabling::Disabled, lifecycle::HookContext, system::RunSystemOnce,
        world::DeferredWorld,
    },
    platform::sync::atomic::{AtomicU64, Ordering},
    prelude::*,
};
use serde::{Deserialize, Serialize};

use crate::plugin::Agent;

/// When an entity got its [`Tile`](crate::plugin::Tile), compared with others. Ties between entities are settled by it.
///
/// It is added for you. Save it with a game and insert it again on loading, and entities may be
/// spawned in any order. If two would have the same one, as copies of a prefab would, all that are
/// new in that frame are numbered again, in the order that they had.
#[derive(
    Component,
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Reflect,
    Serialize,
    Deserialize,
)]
#[reflect(Component, Clone, Debug, Default, PartialEq, Hash)]
// A clone gets a number of its own. `Ignore` would do that too, but scenes would then drop it.
#[component(on_insert = number, clone_behavior = Custom(|_, _| {}))]
#[type_path = "bevy_gridflow::plugin::tiles::spawn_order"]
pub struct SpawnOrder(pub(in crate::plugin) u64);

/// Orders from here up were given in a world without the plugin, such as a prefab's.
const PROVISIONAL: u64 = 1 << 63;

/// Orders start from 1, and the default of 0 asks for the next.
#[derive(Resource, Default)]
pub(super) struct Numbering {
    highest: u64,
    /// What `highest` was when given orders were last looked at.
    highest_adopted: u64,
}

fn number(mut world: DeferredWorld, context: HookContext) {
    // A resource would stop that world from being spawned as an asset, or go with it into the game.
    static NEXT_PROVISIONAL: AtomicU64 = AtomicU64::new(PROVISIONAL);
    let Some(&SpawnOrder(given)) = world.get(context.entity) else { return };
    let order = match world.get_resource_mut::<Numbering>() {
        _ if given >= PROVISIONAL => return,
        Some(mut numbering) => {
            numbering.highest =
                if given == 0 { numbering.highest + 1 } else { numbering.highest.max(given) };
            numbering.highest
        }
        None => NEXT_PROVISIONAL.fetch_add(1, Ordering::Relaxed),
    };
    if let Some(mut component) = world.get_mut::<SpawnOrder>(context.entity).filter(|_| given == 0)
    {
        component.0 = order;
    }
}

/// Takes in the orders that saves and scenes brought. A scene writes over the one that an entity was
/// spawned with, and no hook sees that.
pub(super) fn adopt_given_orders(
    mut orders: ParamSet<(
        Query<(&SpawnOrder, Entity), (Changed<SpawnOrder>, Allow<Disabled>)>,
        Query<&mut SpawnOrder, Allow<Disabled>>,
    )>,
    mut agents: Query<&mut Agent>,
    mut numbering: ResMut<Numbering>,
) {
    let mut new: Vec<_> =
        orders.p0().iter().map(|(order, entity)| (order.0, entity.index(), entity)).collect();
    new.sort_unstable();
    let (Some(&(lowest, ..)), Some(&(highest, ..))) = (new.first(), new.last()) else { return };
    let mut orders = orders.p1();
    let is_new = |order: &&SpawnOrder| new.binary_search_by_key(&order.0, |new| new.0).is_ok();
    let clash = highest >= PROVISIONAL
        || new.array_windows().any(|[one, other]| one.0 == other.0)
        || lowest <= numbering.highest_adopted && orders.iter().filter(is_new).count() > new.len();
    if clash {
        let first = numbering.highest + 1;
        let new_order = |old: SpawnOrder| {
            new.binary_search_by_key(&old.0, |new| new.0)
                .map_or(old, |at| SpawnOrder(first + at as u64))
        };
        for (number, &(.., entity)) in (first..).zip(&new) {
            if let Ok(mut order) = orders.get_mut(entity) {
                order.0 = number;
            }
            if let Ok(mut agent) = agents.get_mut(entity) {
                agent.trip.renumber(new_order);
            }
        }
        numbering.highest += new.len() as u64;
    } else {
        numbering.highest = numbering.highest.max(highest);
    }
    numbering.highest_adopted = numbering.highest;
}

/// Puts the entities that were spawned before the plugin was added ahead of all later ones.
pub(in crate::plugin) fn number_earlier_entities(world: &mut World) {
    world.run_system_once(adopt_given_orders).ok();
}
