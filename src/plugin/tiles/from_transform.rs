//! Entities that the game moves by their `Transform`s.

use bevy::{ecs::query::QueryFilter, prelude::*};

use super::frames::Frames;
use crate::{
    board::{Board, BoardLayout, Obstacle, OnStorey, spot::Spot},
    field::{Field, Goal, Reach},
    plugin::{
        ManualTransform, Tile,
        fields::{main_field::Main, relations::GoalField},
    },
};

/// How far from a goal that is over a wall, along each axis, a passable tile is looked for.
const REACH: i32 = 16;

/// Makes an entity's [`Tile`] follow its `Transform`, which the game moves: the player, for one.
///
/// While a [`Goal`] is over a tile that its field cannot enter, as in a dash over a wall, its `Tile`
/// is the nearest one within 16 that it can. That is not so for an [adjacent](Goal::adjacent) goal or
/// an [`Obstacle`].
///
/// Its height gives its storey. Where storeys have none, as in 2D by default, it stays on that of its `Tile`, so
/// write that to take stairs.
///
/// It is not for an agent that walks by itself, whose every step it would take back.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::prelude::*;
/// # fn setup(mut commands: Commands) {
/// commands.spawn((Goal::default(), TileFromTransform, Transform::from_xyz(40.0, 12.5, 1.0)));
/// # }
/// ```
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default)]
#[require(Tile, ManualTransform)]
#[expect(clippy::exhaustive_structs, reason = "a marker has no contents")]
#[type_path = "bevy_gridflow::plugin::tiles::from_transform"]
pub struct TileFromTransform;

pub(super) fn follow<Filter: QueryFilter>(
    board: Option<Res<Board>>,
    layout: Option<Res<BoardLayout>>,
    main: Res<Main>,
    fields: Query<&Field>,
    frames: Frames,
    mut entities: Query<
        (&mut Tile, &Transform, Option<&ChildOf>, Option<&Obstacle>, Option<&Goal>, GoalField),
        (With<TileFromTransform>, Filter),
    >,
) {
    let (Some(board), Some(layout)) = (board, layout) else { return };
    for (mut tile, transform, child_of, obstacle, goal, field) in &mut entities {
        let to_middle = obstacle.map_or(Vec2::ZERO, |it| it.middle(IVec2::ZERO));
        let place = frames.place(&layout, transform, child_of);
        let layout = layout.on_storey(tile.storey()).at(place);
        let point = layout.point_on_own_storey(place) - to_middle;
        let may_move =
            obstacle.is_none() && goal.is_some_and(|goal| goal.reach() == Reach::steps(0));
        let field = field.or(main.entity).filter(|_| may_move).and_then(|it| fields.get(it).ok());
        let is_open = |tile| {
            field.is_none_or(|field| {
                board.terrain(tile).is_some_and(|it| field.movement().can_enter(it))
            })
        };
        let (under, spot) =
            (layout.point_to_tile(point), Spot::at(board.shape(), point, layout.storey()));
        let nearest = || {
            let area = IRect {
                min: under.saturating_sub(IVec2::splat(REACH)),
                max: under.saturating_add(IVec2::splat(REACH)),
            };
            let gap =
                |&tile: &IVec2| spot.to(Spot::middle_of(tile), board.shape()).length_squared();
            board
                .grid()
                .tiles_in(area)
                .filter(|&tile| is_open(tile))
                .min_by(|a, b| gap(a).total_cmp(&gap(b)))
        };
        if point.is_finite() {
            tile.set_if_neq(Tile(if is_open(under) { under } else { nearest().unwrap_or(under) }));
        }
    }
}
