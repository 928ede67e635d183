//! What each tool does with a press, a drag and a release.

use bevy::{platform::collections::HashSet, prelude::*};
use bevy_egui::egui::Key;

use super::{
    change::{Change, Part},
    placed::{self, PlacedPart},
    shapes::{self, Frame},
    state::{EditorState, Pointed, Stroke, Tool},
};
use crate::{
    board::{Board, Link, Terrain},
    level::LevelGoal,
    plugin::ActiveLevel,
};

pub(super) struct ToolInfo {
    pub(super) tool: Tool,
    pub(super) name: &'static str,
    pub(super) key: Key,
    pub(super) help: &'static str,
}

const fn info(tool: Tool, name: &'static str, key: Key, help: &'static str) -> ToolInfo {
    ToolInfo { tool, name, key, help }
}

pub(super) const TOOLS: [ToolInfo; 13] = [
    info(Tool::Brush, "Brush", Key::B, "Drag to paint. The right button erases."),
    info(Tool::Line, "Line", Key::L, "Drag from one end to the other."),
    info(Tool::Rectangle, "Rectangle", Key::R, "Drag from corner to corner."),
    info(Tool::Fill, "Fill", Key::F, "Click to fill an area of one terrain."),
    info(Tool::Eraser, "Eraser", Key::E, "Drag to clear terrain, fences, goals, starts and links."),
    info(Tool::Picker, "Picker", Key::I, "Click a tile to paint with its terrain."),
    info(Tool::Goal, "Goal", Key::G, "Click to place, drag to move, right-click to delete."),
    info(Tool::Agent, "Agent", Key::A, "Click to place, drag to move, right-click to delete."),
    info(
        Tool::Link,
        "Link",
        Key::K,
        "Drag between two tiles, or drag an end. Right-click deletes.",
    ),
    info(Tool::Fence, "Fence", Key::W, "Click a side, or drag along sides. Right-click deletes."),
    info(Tool::Select, "Select", Key::V, "Click an agent or a start. Drag anything to move it."),
    info(Tool::Send, "Send", Key::S, "Click an agent, then a tile. Right-click hands it back."),
    info(Tool::Hand, "Hand", Key::H, "Leaves the mouse to the game, or pans the camera."),
];

impl EditorState {
    pub(super) fn press(&mut self, world: &mut World, at: Pointed, erases: bool) {
        self.history.commit();
        let tile = at.tile;
        let mut stroke = Stroke { tool: self.tool, erases, from: at, to: at, carried: None };
        match self.tool {
            Tool::Fill => {
                let area = world.get_resource().map(|board| shapes::area(board, tile));
                self.paint(world, &stroke, area.into_iter().flatten());
            }
            Tool::Picker => {
                if let Some(terrain) =
                    world.get_resource().and_then(|board: &Board| board.base_terrain(tile))
                {
                    (self.tool_options.terrain, self.tool) = (terrain, Tool::Brush);
                }
            }
            Tool::Goal | Tool::Agent | Tool::Link | Tool::Select if !erases => {
                stroke.carried = handled_by(self.tool, world, tile).into_iter().next();
                if self.tool == Tool::Select {
                    self.select(world, tile);
                    self.selected_start_tile = stroke.carried.as_ref().and_then(start_tile);
                }
            }
            Tool::Send if erases => self.return_selected_to_field(world),
            Tool::Send if self.selected.is_none() => self.select(world, tile),
            Tool::Send => self.send_selected(world, tile),
            _ => {}
        }
        self.cover(world, &stroke, tile);
        self.stroke = Some(stroke);
    }

    pub(super) fn drag(&mut self, world: &mut World, to: Pointed) {
        let Some(stroke) = self.stroke.take() else { return };
        if stroke.to.tile != to.tile {
            self.cover(world, &stroke, to.tile);
        }
        self.stroke = Some(Stroke { to, ..stroke });
    }

    pub(super) fn release(&mut self, world: &mut World) {
        let Some(mut stroke) = self.stroke.take() else { return };
        let (from, to) = (stroke.from.tile, stroke.to.tile);
        let Some(board) = world.get_resource::<Board>() else { return };
        let places = !stroke.erases && board.contains(from) && board.contains(to);
        match (stroke.tool, stroke.carried.take()) {
            (_, Some(placed)) => {
                // A large agent may have been picked up by any of its tiles.
                let to = to + placed.tile - from;
                if board.contains(to) && self.selected_start_tile == Some(placed.tile) {
                    self.selected_start_tile = Some(to);
                }
                placed.move_to(to, &mut self.history, world)
            }
            (Tool::Line, _) => {
                let tiles = shapes::stroke(board.shape(), from, to, self.tool_options.brush_size);
                self.paint(world, &stroke, tiles);
            }
            (Tool::Rectangle, _) => {
                let tiles =
                    Frame::new(board.shape(), from, to).tiles(board, self.tool_options.filled);
                self.paint(world, &stroke, tiles);
            }
            (Tool::Fence, _) => self.build_fence(world, &stroke),
            (Tool::Link, _) if places && from != to => {
                let link = Link::one_way(from, to).with_two_way(self.tool_options.two_way);
                placed::add_link(
                    link.with_cost(self.tool_options.link_cost),
                    &mut self.history,
                    world,
                );
            }
            (Tool::Goal | Tool::Agent, _) if places => self.place(world, stroke.tool, to),
            _ => {}
        }
        self.history.commit();
    }

    /// Applies a tool that acts during the drag, from the stroke's last tile up to `to`.
    fn cover(&mut self, world: &mut World, stroke: &Stroke, to: IVec2) {
        let Some(shape) = world.get_resource().map(Board::shape) else { return };
        let brushed = || shapes::stroke(shape, stroke.to.tile, to, self.tool_options.brush_size);
        let to_delete = match stroke.tool {
            Tool::Brush => return self.paint(world, stroke, brushed()),
            Tool::Eraser => {
                let tiles: Vec<_> = brushed().collect();
                self.paint(world, stroke, tiles.iter().copied());
                let tiles: HashSet<_> = tiles.into_iter().collect();
                self.history.remove_fences(world, |fence| {
                    tiles.contains(&fence.start()) || tiles.contains(&fence.end())
                });
                placed::authored(world, |tile| tiles.contains(&tile))
            }
            Tool::Goal | Tool::Agent | Tool::Link | Tool::Select if stroke.erases => {
                shapes::line(shape, stroke.to.tile, to)
                    .flat_map(|tile| handled_by(stroke.tool, world, tile))
                    .collect()
            }
            _ => return,
        };
        // From the last, so that the indices of the rest still hold.
        to_delete.into_iter().rev().for_each(|placed| placed.delete(&mut self.history, world));
    }

    fn paint(&mut self, world: &mut World, stroke: &Stroke, tiles: impl Iterator<Item = IVec2>) {
        let terrain = if stroke.erases || stroke.tool == Tool::Eraser {
            Terrain::FLOOR
        } else {
            self.tool_options.terrain
        };
        self.history.paint(world, tiles.map(|tile| (tile, terrain)));
    }

    fn place(&mut self, world: &mut World, tool: Tool, tile: IVec2) {
        let field = self.field_name(world);
        let name = Some(self.tool_options.name.trim().to_owned()).filter(|name| !name.is_empty());
        let Some(level) = world.get_resource::<ActiveLevel>() else { return };
        let part = if tool == Tool::Goal {
            Part::Goal {
                index: level.goals().len(),
                goal: LevelGoal::new(tile, self.tool_options.goal)
                    .with_field(field)
                    .with_name(name),
            }
        } else {
            Part::Start {
                index: level.starts().len(),
                start: self
                    .tool_options
                    .start
                    .clone()
                    .with_tile(tile)
                    .with_field(field)
                    .with_name(name),
            }
        };
        self.history.apply(world, Change::add(part));
    }
}

fn start_tile(placed: &PlacedPart) -> Option<IVec2> {
    matches!(placed.part, Part::Start { .. }).then_some(placed.tile)
}

/// The parts on `tile` that `tool` moves and deletes.
fn handled_by(tool: Tool, world: &mut World, tile: IVec2) -> Vec<PlacedPart> {
    let mut found = placed::on(world, tile);
    found.retain(|placed| match tool {
        Tool::Goal => placed.is_goal(world),
        Tool::Agent => !placed.is_goal(world) && !placed.is_link(),
        Tool::Link => placed.is_link(),
        _ => true,
    });
    found
}
