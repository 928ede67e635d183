//! What each tool does with a press, a drag and a release.

use bevy::{platform::collections::HashSet, prelude::*};
use bevy_egui::egui::Key;

use super::{
    change::{Change, Part},
    placed::{self, PlacedPart},
    shapes::{self, Frame},
    state::{EditorState, Pointed, Stroke, Tool, field_title},
    style,
};
use crate::{
    board::{Board, Link, Obstacle, OnStorey, Terrain},
    field::{Field, Reach},
    level::{LevelGoal, LevelObstacle},
    plugin::ActiveLevel,
};

pub(super) struct ToolInfo {
    pub(super) tool: Tool,
    pub(super) name: &'static str,
    pub(super) key: Key,
    help: &'static str,
    /// What the right button does, if anything.
    right: &'static str,
}

impl ToolInfo {
    pub(super) fn help(&self) -> String {
        if self.right.is_empty() || style::is_for_fingers() {
            return self.help.into();
        }
        format!("{} Right-click {}.", self.help, self.right)
    }
}

const fn info(
    tool: Tool,
    name: &'static str,
    key: Key,
    help: &'static str,
    right: &'static str,
) -> ToolInfo {
    ToolInfo { tool, name, key, help, right }
}

pub(super) const TOOLS: [ToolInfo; 14] = [
    info(Tool::Brush, "Brush", Key::B, "Drag to paint.", "erases"),
    info(Tool::Line, "Line", Key::L, "Drag from one end to the other.", ""),
    info(Tool::Rectangle, "Rectangle", Key::R, "Drag from corner to corner.", ""),
    info(Tool::Fill, "Fill", Key::F, "Press on an area of one terrain to fill it.", ""),
    info(Tool::Eraser, "Eraser", Key::E, "Drag to clear terrain, and all that is on it.", ""),
    info(Tool::Picker, "Picker", Key::I, "Press on a tile to paint with its terrain.", ""),
    info(Tool::Goal, "Goal", Key::G, "Press to place, drag to move.", "deletes"),
    info(Tool::Agent, "Agent", Key::A, "Press to place, drag to move.", "deletes"),
    info(Tool::Link, "Link", Key::K, "Drag between two tiles, or drag an end.", "deletes"),
    info(Tool::Fence, "Fence", Key::W, "Press on a side, or drag along sides.", "deletes"),
    info(Tool::Obstacle, "Obstacle", Key::O, "Drag to lay one out, or to move it.", "deletes"),
    info(
        Tool::Select,
        "Select",
        Key::V,
        "Choose an agent or a start. Drag anything to move it.",
        "",
    ),
    info(Tool::Send, "Send", Key::S, "Choose an agent, then a tile.", "hands it back"),
    info(Tool::Hand, "Hand", Key::H, "Leaves the board to the game, or pans the camera.", ""),
];

impl EditorState {
    pub(super) fn press(&mut self, world: &mut World, at: Pointed, erases: bool) {
        self.history.commit();
        let tile = at.tile;
        let mut stroke = Stroke { tool: self.tool, erases, from: at, to: at, carried: None };
        match self.tool {
            Tool::Fill => {
                let mut area =
                    world.get_resource().map_or(Vec::new(), |board| shapes::area(board, tile));
                // The history keeps runs along rows.
                area.sort_unstable_by_key(|tile| [tile.y, tile.x]);
                self.paint(world, &stroke, area.into_iter());
            }
            Tool::Picker => {
                if let Some(terrain) =
                    world.get_resource().and_then(|board: &Board| board.base_terrain(tile))
                {
                    (self.tool_options.terrain, self.tool) = (terrain, Tool::Brush);
                }
            }
            tool if tool.handles_parts() && !erases => {
                stroke.carried = handled_by(tool, world, tile).into_iter().next();
                if tool == Tool::Select {
                    self.select(world, at);
                    if let Some(selected) = &self.selected
                        && stroke
                            .carried
                            .as_ref()
                            .is_none_or(|it| matches!(it.part, Part::Entity(_)))
                    {
                        stroke.carried = placed::of_entity(world, selected.agent);
                    }
                    self.selected_start_tile = stroke.carried.as_ref().and_then(start_tile);
                }
            }
            Tool::Send if erases => self.return_selected_to_field(world),
            Tool::Send if placed::agent_at(world, at).is_some() => self.select(world, at),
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
        // An agent that is only passing does not keep a start from being placed.
        let is_passing = |placed: &PlacedPart| {
            stroke.tool == Tool::Agent && from == to && matches!(placed.part, Part::Entity(_))
        };
        match (stroke.tool, stroke.carried.take().filter(|placed| !is_passing(placed))) {
            (_, Some(placed)) => {
                // A large one may have been picked up by any of its tiles.
                let to = to + placed.tile() - from;
                if to != placed.tile() && board.contains(to) {
                    if self.selected_start_tile == Some(placed.tile()) {
                        self.selected_start_tile = Some(to);
                    }
                    placed.move_to(to, &mut self.history, world);
                    self.check_place(world, to);
                }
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
            (Tool::Link, _) if places => {
                // A click makes stairs.
                let beside = [1, -1].map(|rise| from.on_storey(from.storey() + rise));
                let mut ends = [to].into_iter().chain(beside);
                if let Some(to) = ends.find(|&to| to != from && board.contains(to)) {
                    let link = Link::one_way(from, to).with_two_way(self.tool_options.two_way);
                    placed::add_link(
                        link.with_cost(self.tool_options.link_cost),
                        &mut self.history,
                        world,
                    );
                }
            }
            (Tool::Goal | Tool::Agent | Tool::Obstacle, _) if places => {
                self.place(world, &stroke);
                self.check_place(world, to);
            }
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
                placed::authored(world, |area| match area.min == area.max {
                    true => tiles.contains(&area.min),
                    false => tiles.iter().any(|&tile| area.contains(tile)),
                })
            }
            tool if tool.handles_parts() && stroke.erases => {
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

    fn place(&mut self, world: &mut World, stroke: &Stroke) {
        let (field, options, tile) = (self.field_name(world), &self.tool_options, stroke.to.tile);
        let name = Some(options.name.trim().to_owned()).filter(|name| !name.is_empty());
        let Some(level) = world.get_resource::<ActiveLevel>() else { return };
        let part = match stroke.tool {
            Tool::Goal => Part::Goal {
                index: level.goals().len(),
                goal: LevelGoal::new(tile, options.goal).with_field(field).with_name(name),
            },
            Tool::Agent => Part::Start {
                index: level.starts().len(),
                start: options.start.clone().with_tile(tile).with_field(field).with_name(name),
            },
            _ => {
                let area = IRect::from_corners(stroke.from.tile, tile);
                let size = area.size().as_uvec2() + 1;
                let obstacle = Obstacle::new(size.x, size.y).with_terrain(options.terrain);
                let obstacle = LevelObstacle::new(area.min, obstacle).with_name(name);
                Part::Obstacle { index: level.obstacles().len(), obstacle }
            }
        };
        self.history.apply(world, Change::add(part));
    }

    /// Warns of a goal or a start on `tile` that is likely a slip. It may be meant, as for a door to come.
    fn check_place(&mut self, world: &mut World, tile: IVec2) {
        let mut fields = world.query::<(Entity, &Field)>();
        let Some(board) = world.get_resource::<Board>() else { return };
        let parts = placed::authored(world, |area| area.contains(tile));
        let mut kinds = Vec::new();
        for PlacedPart { part, area } in &parts {
            let (kind, name, is_stood_on) = match part {
                Part::Start { start, .. } => ("start", start.field(), true),
                Part::Goal { goal, .. } => {
                    ("goal", goal.field(), goal.goal().reach() == Reach::default())
                }
                _ => continue,
            };
            let is_own = |&(entity, _): &(Entity, &Field)| {
                field_title(world, entity) == name.unwrap_or("main")
            };
            let Some((_, field)) = fields.iter(world).find(is_own) else { continue };
            let is_open =
                |tile| board.terrain(tile).is_some_and(|it| field.movement().can_enter(it));
            if is_stood_on && !shapes::tiles_in(*area).all(is_open) {
                return self.files.warn(format!("This {kind} is where its agents cannot stand."));
            }
            kinds.push(kind);
        }
        if let [one, other, ..] = kinds[..] {
            self.files.warn(format!("A {one} and a {other} are on this one tile."));
        }
    }
}

fn start_tile(placed: &PlacedPart) -> Option<IVec2> {
    matches!(placed.part, Part::Start { .. }).then_some(placed.tile())
}

/// The parts on `tile` that `tool` moves and deletes.
fn handled_by(tool: Tool, world: &mut World, tile: IVec2) -> Vec<PlacedPart> {
    let mut found = placed::on(world, tile);
    found.retain(|placed| {
        let own = match placed.part {
            Part::Link(_) => Tool::Link,
            Part::Obstacle { .. } => Tool::Obstacle,
            _ if placed.is_goal(world) => Tool::Goal,
            _ => Tool::Agent,
        };
        tool == own || tool == Tool::Select
    });
    found
}
