use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};
use serde::{Deserialize, Serialize};

use super::glide::Gliding;

/// Where an agent, a goal or an obstacle is. Write to it to move or teleport the entity.
///
/// The `Transform` of any entity with a tile follows it: see [`Glide`](crate::plugin::Glide).
#[derive(
    Component,
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Deref,
    DerefMut,
    Reflect,
    Serialize,
    Deserialize,
)]
#[reflect(Component, Clone, Debug, Default, PartialEq, Hash)]
#[require(Transform, SpawnOrder, Gliding)]
#[serde(from = "[i32; 2]", into = "[i32; 2]")]
#[expect(clippy::exhaustive_structs, reason = "a tile is its coordinates and nothing else")]
pub struct Tile(pub IVec2);

impl Tile {
    /// The tile `x` to the right of tile (0, 0) and `y` above it.
    pub const fn new(x: i32, y: i32) -> Self {
        Self(IVec2::new(x, y))
    }
}

impl From<IVec2> for Tile {
    fn from(tile: IVec2) -> Self {
        Self(tile)
    }
}

impl From<[i32; 2]> for Tile {
    fn from([x, y]: [i32; 2]) -> Self {
        Self::new(x, y)
    }
}

impl From<Tile> for [i32; 2] {
    fn from(tile: Tile) -> Self {
        tile.to_array()
    }
}

/// When an entity got its [`Tile`], compared with others. Ties between entities are settled by it.
///
/// It is added for you. Save it with a game and insert it again on loading, and entities may be
/// spawned in any order. No two entities should be given the same one.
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
pub struct SpawnOrder(pub(in crate::plugin) u64);

/// The highest spawn order so far. They start from 1, and the default of 0 asks for the next.
#[derive(Resource, Default)]
pub(in crate::plugin) struct LastSpawned(u64);

fn number(mut world: DeferredWorld, context: HookContext) {
    let Some(&SpawnOrder(given)) = world.get(context.entity) else { return };
    let Some(mut last) = world.get_resource_mut::<LastSpawned>() else {
        return world.commands().queue(move |world: &mut World| {
            world.init_resource::<LastSpawned>();
            number(world.into(), context);
        });
    };
    let order = if given == 0 { last.0.saturating_add(1) } else { given };
    last.0 = last.0.max(order);
    if let Some(mut component) = world.get_mut::<SpawnOrder>(context.entity) {
        component.0 = order;
    }
}

/// A scene writes over the order that an entity was spawned with, and no hook sees that.
pub(in crate::plugin) fn follow_restored_orders(
    orders: Query<&SpawnOrder, Changed<SpawnOrder>>,
    mut last: If<ResMut<LastSpawned>>,
) {
    let last = &mut *last.0;
    orders.iter().for_each(|order| last.0 = last.0.max(order.0));
}
