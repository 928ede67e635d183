use bevy::{
    ecs::{entity_disabling::Disabled, lifecycle::HookContext, world::DeferredWorld},
    platform::sync::atomic::{AtomicU64, Ordering},
    prelude::*,
};
use serde::{Deserialize, Serialize};

use crate::{
    plugin::{Agent, Turns},
    sort,
};

/// When an entity got its [`Tile`](crate::plugin::Tile), compared with others. Ties between entities are settled by it.
///
/// It is added for you. Save it with a game and insert it again on loading, and entities may be
/// spawned in any order. If two would have the same one, as copies of a prefab would, all that are
/// new since the last update of the fields are numbered again, in the order that they had.
///
/// The count goes on from that in [`Turns`], so restoring both gives later entities the same numbers.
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

impl SpawnOrder {
    /// A number that sorts as it does.
    pub(in crate::plugin) fn rank(self) -> i64 {
        i64::MIN.wrapping_add_unsigned(self.0)
    }
}

/// Orders from here up were given in a world without the plugin, such as a prefab's.
const PROVISIONAL: u64 = 1 << 63;

/// Orders start from 1, and the default of 0 asks for the next.
#[derive(Resource, Default)]
pub(super) struct Numbering {
    highest: u64,
    /// What `highest` was when given orders were last looked at.
    highest_adopted: u64,
    /// What was last put in [`Turns`]. If that has another count, the game has replaced it.
    stored: u64,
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

    // It may be despawned again before the game is next saved, and its number must not be given twice.
    let stored = world.get_resource::<Numbering>().map(|numbering| numbering.stored);
    let is_live = |turns: &Mut<Turns>| *turns.is_adopted && Some(turns.spawned) == stored;
    if let Some(mut turns) = world.get_resource_mut::<Turns>().filter(is_live) {
        turns.bypass_change_detection().spawned = order;
        world.resource_mut::<Numbering>().stored = order;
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
    mut turns: Option<ResMut<Turns>>,
) {
    let changed = orders.p0();
    let mut new: Vec<_> = changed.iter().map(|(&order, entity)| (order, entity)).collect();
    sort::by_key(&mut new, |(order, entity)| [order.rank(), entity.index_u32().into()]);
    let place_among_new = |order: SpawnOrder| new.binary_search_by_key(&order, |new| new.0).ok();
    let lowest = new.first().map_or(u64::MAX, |(order, ..)| order.0);
    let highest = new.last().map_or(0, |(order, ..)| order.0);
    let any_given_again = lowest <= numbering.highest_adopted;

    let mut orders = orders.p1();
    if let Some(saved) = turns.as_ref().map(|turns| turns.spawned)
        && (saved == 0 || saved != numbering.stored || any_given_again)
    {
        // The numbers that entities had on their way to being restored are free again.
        let in_use = orders.iter().map(|order| order.0).filter(|&order| order < PROVISIONAL);
        numbering.highest = in_use.fold(saved.min(PROVISIONAL / 2), u64::max);
    }

    let clash = highest >= PROVISIONAL
        || new.array_windows().any(|[one, other]| one.0 == other.0)
        || any_given_again
            && orders.iter().filter_map(|&order| place_among_new(order)).count() > new.len();
    if clash {
        let first = numbering.highest + 1;
        let new_order = |old| place_among_new(old).map_or(old, |at| SpawnOrder(first + at as u64));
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
    numbering.stored = numbering.highest;
    if let Some(turns) = &mut turns {
        let turns = turns.bypass_change_detection();
        turns.spawned = numbering.highest;
        *turns.is_adopted = true;
    }
}
