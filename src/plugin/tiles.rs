//! Entities on the board: their tiles, their `Transform`s, and the terrain that obstacles lay.

pub(super) mod glide;
mod obstacles;
pub(super) mod tile;

use bevy::prelude::*;

use super::{
    GridflowSystems,
    schedule::{UpdateFields, UpdateSystems},
};
use crate::board::{Board, BoardLayout, Obstacle, Terrains};
use glide::{Glide, ManualTransform};
use tile::{SpawnOrder, Tile};

pub(super) fn plugin(app: &mut App) {
    app.register_type::<(Board, BoardLayout, Terrains, Glide)>()
        .register_type::<(Tile, SpawnOrder, ManualTransform, Obstacle)>()
        .init_resource::<BoardLayout>()
        .init_resource::<Terrains>()
        .init_resource::<Glide>()
        .add_systems(
            UpdateFields,
            (center_layout, obstacles::lay).chain().in_set(UpdateSystems::Board),
        )
        .add_systems(
            PostUpdate,
            (
                tile::follow_restored_orders
                    .after(GridflowSystems::Levels)
                    .before(GridflowSystems::Fields),
                glide::follow_tiles.in_set(GridflowSystems::Transforms),
            ),
        );
}

fn center_layout(board: Option<Res<Board>>, layout: Option<ResMut<BoardLayout>>) {
    if let (Some(board), Some(mut layout)) = (board, layout.filter(|layout| layout.is_centered())) {
        let centered = layout.centered_on(&board);
        layout.set_if_neq(centered);
    }
}
