//! Changes to the whole board, each of which is one step to undo.

use std::ops::Range;

use bevy::prelude::*;

use super::{
    change::{Change, Part},
    placed, room,
    state::{EditorState, Tool, field_title},
};
use crate::{
    board::{Board, BoardError, BoardLayout, BoardShape, OnStorey, Terrain},
    field::Field,
    level::Generator,
    plugin::ActiveLevel,
};

#[derive(Clone, Copy, Debug)]
pub(super) struct ShapeChange {
    from: BoardShape,
    to: BoardShape,
}

impl ShapeChange {
    pub(super) fn reversed(self) -> Self {
        Self { from: self.to, to: self.from }
    }

    pub(super) fn apply(self, world: &mut World) -> Option<()> {
        let mut board = world.get_resource_mut::<Board>().filter(|it| it.shape() == self.from)?;
        *board = board.clone().with_shape(self.to);
        Some(())
    }
}

/// Which tiles a board has, from its origin.
#[derive(Clone, Debug, PartialEq)]
struct Extent {
    size: UVec2,
    storeys: Range<i32>,
}

impl Extent {
    fn of(board: &Board) -> Self {
        Self { size: board.size(), storeys: board.storeys() }
    }

    fn given_to(&self, board: &Board) -> Result<Board, BoardError> {
        let mut board = board.resized(self.size.x, self.size.y)?;
        board.set_storeys(self.storeys.clone(), Terrain::FLOOR)?;
        Ok(board)
    }
}

#[derive(Clone, Debug)]
pub(super) struct ExtentChange {
    from: Extent,
    to: Extent,
}

impl ExtentChange {
    pub(super) fn reversed(self) -> Self {
        Self { from: self.to, to: self.from }
    }

    pub(super) fn apply(&self, world: &mut World) -> Option<()> {
        let mut board =
            world.get_resource_mut::<Board>().filter(|board| Extent::of(board) == self.from)?;
        *board = self.to.given_to(&board).ok()?;
        Some(())
    }
}

pub(super) fn shown_storey(world: &World) -> i32 {
    world.get_resource().map_or(0, BoardLayout::storey)
}

impl EditorState {
    /// A link or a part that is being dragged goes along, and any other stroke ends.
    pub(super) fn show_storey(&mut self, world: &mut World, storey: i32) {
        if !world.get_resource().is_some_and(|board: &Board| board.storeys().contains(&storey)) {
            return;
        }
        match &mut self.stroke {
            Some(stroke)
                if !stroke.erases && (stroke.tool == Tool::Link || stroke.carried.is_some()) =>
            {
                stroke.to.tile = stroke.to.tile.on_storey(storey);
            }
            _ => self.release(world),
        }
        if let Some(mut layout) = world.get_resource_mut::<BoardLayout>() {
            *layout = layout.on_storey(storey);
        }
    }

    /// Adds or removes some at the top or the bottom, and then shows the one that is nearest to `shown`.
    pub(super) fn set_storeys(&mut self, world: &mut World, storeys: Range<i32>, shown: i32) {
        let Some(size) = world.get_resource().map(Board::size) else { return };
        let shown = shown.min(storeys.end - 1).max(storeys.start);
        self.telling_losses(world, |state, world| {
            state.set_extent(world, Extent { size, storeys })
        });
        self.history.commit_board(world);
        self.show_storey(world, shown);
    }

    pub(super) fn set_shape(&mut self, world: &mut World, to: BoardShape) {
        let Some(from) = world.get_resource().map(Board::shape).filter(|&from| from != to) else {
            return;
        };
        let sample = Board::new(1, 1).with_shape(to);
        let mut fields = world.query::<(Entity, &Field)>();
        if let Some((entity, field)) =
            fields.iter(world).find(|(_, it)| it.movement().check_board(&sample).is_err())
        {
            let (name, size) = (field_title(world, entity), field.movement().size());
            return self.files.fail(format!(
                "Shape not changed: agents of {size}×{size} tiles need squares. \
                 First set the size of the field “{name}” to 1."
            ));
        }
        self.telling_losses(world, |state, world| {
            // A change of shape does not record the fences that it drops, so they go first, for undo.
            state
                .history
                .remove_fences(world, |fence| to.steps_apart(fence.start(), fence.end()) != 1);
            state.history.apply(world, Change::Shape(ShapeChange { from, to }));
        });
        self.history.commit();
        self.camera_input.fitting = true;
    }

    pub(super) fn resize(&mut self, world: &mut World, to: UVec2) {
        self.telling_losses(world, |state, world| state.set_size(world, to));
        self.history.commit_board(world);
    }

    fn set_size(&mut self, world: &mut World, size: UVec2) {
        let Some(board) = world.get_resource::<Board>().filter(|board| board.size() != size) else {
            return;
        };
        self.set_extent(world, Extent { size, ..Extent::of(board) });
        self.camera_input.fitting = true;
    }

    fn set_extent(&mut self, world: &mut World, to: Extent) {
        let Some(board) = world.get_resource::<Board>() else { return };
        if let Err(error) = board.grid().with_extent(default(), to.size, to.storeys.len()) {
            return self.files.fail(error);
        }
        let (from, tiles) = (Extent::of(board), board.tiles());
        let end = board.bounds(0).min + to.size.as_ivec2();
        let is_cut = |tile: IVec2| {
            tile.on_storey(0).cmpge(end).any() || !to.storeys.contains(&tile.storey())
        };
        // A change of size does not record what it cuts off, so that is deleted first, for undo.
        for placed in placed::authored(world, |area| is_cut(area.max)).into_iter().rev() {
            // An obstacle may hang over the edge.
            if is_cut(placed.tile()) || !matches!(placed.part, Part::Obstacle { .. }) {
                placed.delete(&mut self.history, world);
            }
        }
        self.history.remove_fences(world, |fence| is_cut(fence.start()) || is_cut(fence.end()));
        self.history
            .paint(world, tiles.filter(|&tile| is_cut(tile)).map(|tile| (tile, Terrain::FLOOR)));
        self.history.apply(world, Change::Extent(Box::new(ExtentChange { from, to })));
    }

    /// Replaces the terrain, the fences and the obstacles of the storey that is shown, and finds room on the new floor for the rest.
    pub(super) fn generate(&mut self, world: &mut World, generator: Generator, size: UVec2) {
        let Some(board) = world.get_resource::<Board>() else { return };
        let storey = shown_storey(world);
        let is_on_storey = |tile: IVec2| tile.storey() == storey;
        // Renumbering may swap odd and even, and renumbering back swaps them again.
        let sample = Board::new(1, 1).with_origin(board.origin()).with_shape(board.shape());
        let generator = generator.with_shape(sample.with_origin(IVec2::ZERO).shape());
        let fresh = match generator.generate(size.x, size.y) {
            Ok(fresh) => fresh.with_origin(board.bounds(storey).min),
            Err(error) => return self.files.fail(error),
        };
        // Parts move while the board has both where they are and where they go.
        let both = board.size().max(size);
        self.telling_losses(world, |state, world| {
            state.set_size(world, both);
            let history = &mut state.history;
            history
                .paint(world, fresh.tiles().filter_map(|tile| Some((tile, fresh.terrain(tile)?))));
            history.remove_fences(world, |fence| is_on_storey(fence.start()));
            for placed in placed::authored(world, |area| is_on_storey(area.min)).into_iter().rev() {
                if matches!(placed.part, Part::Obstacle { .. }) {
                    placed.delete(history, world);
                }
            }
            room::find_for_parts(&fresh, history, world);
            state.set_size(world, size);
        });
        self.history.commit_board(world);
        world.get_resource_or_init::<ActiveLevel>().restart();
    }
}
