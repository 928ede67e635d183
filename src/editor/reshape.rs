//! Changes to the whole board, each of which is one step to undo.

use bevy::prelude::*;

use super::{
    change::{Change, Part},
    placed, room,
    state::{EditorState, field_title},
};
use crate::{
    board::{Board, BoardShape, Terrain},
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

impl EditorState {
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

    fn set_size(&mut self, world: &mut World, to: UVec2) {
        let Some(board) = world.get_resource::<Board>().filter(|board| board.size() != to) else {
            return;
        };
        let (from, tiles, end) = (board.size(), board.tiles(), board.origin() + to.as_ivec2());
        let is_cut = |tile: IVec2| tile.cmpge(end).any();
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
        self.history.apply(world, Change::Size { from, to });
        self.camera_input.fitting = true;
    }

    /// Replaces the terrain, the fences and the obstacles, and finds room on the new floor for the rest.
    pub(super) fn generate(&mut self, world: &mut World, generator: Generator, size: UVec2) {
        let Some(board) = world.get_resource::<Board>() else { return };
        // Renumbering may swap odd and even, and renumbering back swaps them again.
        let sample = Board::new(1, 1).with_origin(board.origin()).with_shape(board.shape());
        let generator = generator.with_shape(sample.with_origin(IVec2::ZERO).shape());
        let fresh = match generator.generate(size.x, size.y) {
            Ok(fresh) => fresh.with_origin(board.origin()),
            Err(error) => return self.files.fail(error),
        };
        // Parts move while the board has both where they are and where they go.
        let both = board.size().max(size);
        self.telling_losses(world, |state, world| {
            state.set_size(world, both);
            let history = &mut state.history;
            history
                .paint(world, fresh.tiles().filter_map(|tile| Some((tile, fresh.terrain(tile)?))));
            history.remove_fences(world, |_| true);
            for placed in placed::authored(world, |_| true).into_iter().rev() {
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
