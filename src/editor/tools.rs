//! What each tool does with a press, a drag and a release.

use bevy::prelude::*;
use bevy_egui::egui::Key;

use super::{
    change::{Change, Part},
    placed::{self, PlacedPart},
    shapes,
    state::{EditorState, Stroke, Tool},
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

pub(super) const TOOLS: [ToolInfo; 12] = [
    info(Tool::Brush, "Brush", Key::B, "Drag to paint. The right button erases."),
    info(Tool::Line, "Line", Key::L, "Drag from one end to the other."),
    info(Tool::Rectangle, "Rectangle", Key::R, "Drag from corner to corner."),
    info(Tool::Fill, "Fill", Key::F, "Click to fill an area of one terrain."),
    info(Tool::Eraser, "Eraser", Key::E, "Drag to clear terrain, goals, starts and links."),
    info(Tool::Picker, "Picker", Key::I, "Click a tile to paint with its terrain."),
    info(Tool::Goal, "Goal", Key::G, "Click to place, drag to move, right-click to delete."),
    info(Tool::Agent, "Agent", Key::A, "Click to place, drag to move, right-click to delete."),
    info(
        Tool::Link,
        "Link",
        Key::K,
        "Drag between two tiles, or drag an end. Right-click deletes.",
    ),
    info(Tool::Select, "Select", Key::V, "Click an agent to inspect it. Drag anything to move it."),
    info(Tool::Send, "Send", Key::S, "Click an agent, then a tile. Right-click hands it back."),
    info(Tool::Hand, "Hand", Key::H, "Leaves the mouse to the game, or pans the camera."),
];

impl EditorState {
    pub(super) fn press(&mut self, world: &mut World, tile: IVec2, erases: bool) {
        self.history.commit();
        let mut stroke = Stroke { tool: self.tool, erases, from: tile, to: tile, carried: None };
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

    pub(super) fn drag(&mut self, world: &mut World, tile: IVec2) {
        if let Some(stroke) = self.stroke.take_if(|stroke| stroke.to != tile) {
            self.cover(world, &stroke, tile);
            self.stroke = Some(Stroke { to: tile, ..stroke });
        }
    }

    pub(super) fn release(&mut self, world: &mut World) {
        let Some(mut stroke) = self.stroke.take() else { return };
        let (from, to) = (stroke.from, stroke.to);
        let Some(board) = world.get_resource::<Board>() else { return };
        let places = !stroke.erases && board.contains(from) && board.contains(to);
        match (stroke.tool, stroke.carried.take()) {
            (_, Some(placed)) => placed.move_to(to, &mut self.history, world),
            (Tool::Line, _) => {
                self.paint(world, &stroke, shapes::stroke(from, to, self.tool_options.brush_size))
            }
            (Tool::Rectangle, _) => {
                let tiles = shapes::rectangle(board, from, to, self.tool_options.filled);
                self.paint(world, &stroke, tiles);
            }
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
        let size = self.tool_options.brush_size;
        let to_delete = match stroke.tool {
            Tool::Brush => return self.paint(world, stroke, shapes::stroke(stroke.to, to, size)),
            Tool::Eraser => {
                self.paint(world, stroke, shapes::stroke(stroke.to, to, size));
                let way: Vec<_> = shapes::line(stroke.to, to).collect();
                placed::authored(world, |tile| {
                    way.iter().any(|&at| shapes::brush(at, size).contains(tile))
                })
            }
            Tool::Goal | Tool::Agent | Tool::Link | Tool::Select if stroke.erases => {
                shapes::line(stroke.to, to)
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
