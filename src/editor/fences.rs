//! Putting up fences and taking them down, in a form that can be run backwards.

use bevy::prelude::*;

use super::{
    change::Change,
    history::History,
    sides::{self, Crossing},
    state::{EditorState, Stroke},
};
use crate::board::{Board, BoardLayout, Fence, Terrain};

/// A change to what closes one step. A two-way fence is two of them.
#[derive(Clone, Copy, Debug)]
pub(super) struct FenceChange {
    start: IVec2,
    end: IVec2,
    from: Option<Terrain>,
    to: Option<Terrain>,
}

impl FenceChange {
    pub(super) fn reversed(self) -> Self {
        Self { from: self.to, to: self.from, ..self }
    }

    pub(super) fn apply(self, world: &mut World) -> Option<()> {
        let Self { start, end, from, to } = self;
        let is_current = |board: &Mut<Board>| board.fence(start, end).map(Fence::terrain) == from;
        let mut board = world.get_resource_mut::<Board>().filter(is_current)?;
        let fence = match to {
            Some(terrain) => Fence::closing(start, end).with_terrain(terrain),
            None => match board.remove_fence(start, end)? {
                // It has gone whole, so the step back is closed again.
                gone if gone.is_two_way() => {
                    Fence::closing(end, start).with_terrain(gone.terrain())
                }
                _ => return Some(()),
            },
        };
        board.add_fence(fence).ok()
    }
}

impl History {
    /// Closes the step from `start` to `end` with `to`, or opens it.
    fn set_step(&mut self, world: &mut World, start: IVec2, end: IVec2, to: Option<Terrain>) {
        let from = world.get_resource::<Board>().and_then(|board| board.fence(start, end));
        let from = from.map(Fence::terrain);
        if from != to {
            self.apply(world, Change::Fence(FenceChange { start, end, from, to }));
        }
    }

    fn open_side(&mut self, world: &mut World, one: IVec2, other: IVec2) {
        self.set_step(world, one, other, None);
        self.set_step(world, other, one, None);
    }

    pub(super) fn remove_fences(&mut self, world: &mut World, unwanted: impl Fn(&Fence) -> bool) {
        let fences = world.get_resource::<Board>().into_iter().flat_map(Board::fences);
        for fence in fences.filter(unwanted).collect::<Vec<_>>() {
            self.open_side(world, fence.start(), fence.end());
        }
    }
}

impl EditorState {
    /// What a stroke of the Fence tool builds with. Floor opens a side, as it clears a tile.
    pub(super) fn fence_terrain(&self, erases: bool) -> Option<Terrain> {
        Some(self.tool_options.terrain).filter(|&terrain| !erases && terrain != Terrain::FLOOR)
    }

    pub(super) fn build_fence(&mut self, world: &mut World, stroke: &Stroke) {
        let Some(layout) = world.get_resource::<BoardLayout>() else { return };
        let terrain = self.fence_terrain(stroke.erases);
        for Crossing { near, far } in sides::between(layout, stroke.from.point, stroke.to.point) {
            let outward = terrain.filter(|_| !self.tool_options.one_way_fence);
            self.history.set_step(world, near, far, outward);
            self.history.set_step(world, far, near, terrain);
        }
    }
}
