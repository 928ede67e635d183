//! Entities on the board: their tiles, their `Transform`s, and the terrain that obstacles lay.

pub(super) mod frames;
pub(super) mod from_transform;
pub(super) mod glide;
pub(super) mod obstacles;
pub(super) mod spawn_order;
pub(super) mod tile;

use bevy::prelude::*;

use super::{
    GridflowSystems,
    schedule::{Adopt, UpdateFields, UpdateSystems},
};
use crate::board::{Board, BoardLayout, Look, Obstacle, Terrain, Terrains};
use glide::{Glide, ManualTransform};
use spawn_order::SpawnOrder;
use tile::Tile;

pub(super) fn plugin(app: &mut App) {
    obstacles::add_hooks(app.world_mut());
    app.register_type::<(Board, BoardLayout, Terrains, Glide)>()
        // The keys and values of the map in `Terrains` are not registered with it.
        .register_type::<(Terrain, Look)>()
        // Every `Tile` brings these, and a scene fails on any type that is not registered.
        .register_type::<(Transform, GlobalTransform, TransformTreeChanged, Name)>()
        .register_type::<(Tile, SpawnOrder, ManualTransform, Obstacle, from_transform::TileFromTransform)>()
        .init_resource::<BoardLayout>()
        .init_resource::<Terrains>()
        .init_resource::<Glide>()
        .init_resource::<obstacles::Layers>()
        .init_resource::<spawn_order::Numbering>()
        .add_systems(
            UpdateFields,
            (
                restore_required::<Tile, SpawnOrder>.in_set(UpdateSystems::Required),
                (frames::fit_layout, from_transform::follow::<With<Obstacle>>, obstacles::lay, from_transform::follow::<Without<Obstacle>>).chain().in_set(UpdateSystems::Board),
            ),
        )
        .add_systems(Adopt, spawn_order::adopt_given_orders)
        .add_systems(PostUpdate, glide::follow_tiles.in_set(GridflowSystems::Transforms));
}

/// Gives back a required component that the game removed, as a world built afresh would have it.
pub(super) fn restore_required<Owner: Component, Required: Component + Default>(
    lacking: Query<Entity, (With<Owner>, Without<Required>)>,
    mut commands: Commands,
) {
    for entity in &lacking {
        commands.entity(entity).try_insert(Required::default());
    }
}
