use std::{collections::BTreeMap, fmt};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::board::{Board, BoardError, BoardShape, CostLayer, Terrain};

/// Which squares are one step away, and what a diagonal step costs. On other shapes, the tiles that
/// share a side are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize)]
#[reflect(Clone, Debug, Default, PartialEq, Hash)]
#[non_exhaustive]
#[type_path = "bevy_gridflow::field::movement"]
pub enum Neighborhood {
    /// Left, right, up and down.
    #[default]
    Four,
    /// Diagonals too, at √2 times the cost.
    Eight,
    /// Diagonals too, at the same cost, as in most roguelikes.
    EightEqual,
}

/// When a diagonal step may pass the two tiles beside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize)]
#[reflect(Clone, Debug, Default, PartialEq, Hash)]
#[non_exhaustive]
#[type_path = "bevy_gridflow::field::movement"]
pub enum CornerRule {
    /// Both must be passable.
    #[default]
    NeverCut,
    /// One may be impassable.
    CutPastOne,
    /// Both may be: agents slip through diagonal gaps.
    AlwaysCut,
}

/// How one kind of agent moves: its neighbourhood, its size, and what each terrain costs it, if passable.
///
/// Until told otherwise, wall and water are impassable, [rough](Terrain::rough) ground costs its
/// number, and every other terrain costs 1. Cost chooses routes, and slows only an agent that has an
/// [`AgentSpeed`](super::AgentSpeed).
///
/// An agent moves as its [`Field`](super::Field) does, unless it has one of these as a component. Agents
/// whose movements are equal share their work.
///
/// ```
/// # use bevy_gridflow::prelude::*;
/// const DOOR: Terrain = Terrain::new(2);
/// let wolf = Movement::eight_way().with_impassable(DOOR);
/// let bat = Movement::eight_way().with_cost(Terrain::WATER, 1);
/// ```
#[derive(Component, Clone, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Component, Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
#[serde(from = "Summary", into = "Summary")]
#[type_path = "bevy_gridflow::field::movement"]
pub struct Movement {
    neighborhood: Neighborhood,
    corners: CornerRule,
    links: bool,
    costs: CostTable,
    /// The same with 0 for what is breakable, if anything is.
    intact_costs: Option<Box<CostTable>>,
    size: u8,
    /// In the order of their ids.
    layers: Vec<Heeded>,
}

/// A cost layer, and what its tolls are multiplied by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Heeded {
    pub(crate) layer: CostLayer,
    pub(crate) weight: u8,
}

/// A cost for each terrain id, with 0 for impassable.
pub(crate) type CostTable = [u8; Terrain::COUNT];

impl Default for Movement {
    fn default() -> Self {
        Self::four_way()
    }
}

impl Movement {
    /// The largest [size](Self::with_size).
    pub const MAX_SIZE: u32 = 16;

    /// Left, right, up and down.
    pub fn four_way() -> Self {
        let mut costs = [0; Terrain::COUNT];
        for terrain in Terrain::all() {
            costs[terrain.index()] = default_cost(terrain);
        }
        Self {
            neighborhood: Neighborhood::Four,
            corners: CornerRule::NeverCut,
            links: true,
            costs,
            intact_costs: None,
            size: 1,
            layers: Vec::new(),
        }
    }

    /// Eight neighbours, with √2 diagonals that never cut a corner.
    pub fn eight_way() -> Self {
        Self::four_way().with_neighborhood(Neighborhood::Eight)
    }

    /// Sets which tiles are one step away.
    #[must_use]
    pub fn with_neighborhood(self, neighborhood: Neighborhood) -> Self {
        Self { neighborhood, ..self }
    }

    /// Sets when a diagonal step may pass an impassable tile.
    #[must_use]
    pub fn with_corner_rule(self, corners: CornerRule) -> Self {
        Self { corners, ..self }
    }

    /// Sets whether links can be taken. By default they can.
    #[must_use]
    pub fn with_links(self, links: bool) -> Self {
        Self { links, ..self }
    }

    /// Makes its agents `size` by `size` tiles, from 1 to [`Self::MAX_SIZE`].
    ///
    /// An agent's tile is then the bottom left of its footprint, as an
    /// [`Obstacle`](crate::board::Obstacle)'s is, and so are the tiles of fields and routes. It goes
    /// only where all of it fits, pays the dearest terrain or fence under it, and arrives when it
    /// covers a goal. It needs squares: see [`Self::check_board`].
    #[must_use]
    pub fn with_size(self, size: u32) -> Self {
        Self { size: size.clamp(1, Self::MAX_SIZE) as u8, ..self }
    }

    /// Makes it keep off the tiles that `layer` closes, and pay `weight` times that layer's tolls.
    ///
    /// The tolls of several layers add up, to at most 255 tiles. A large agent pays the dearest sum
    /// under it. An agent that finds itself on closed tiles walks out to the nearest open one.
    #[must_use]
    pub fn heeding(self, layer: CostLayer, weight: u8) -> Self {
        let mut movement = self.ignoring(layer);
        let index = movement.layers.partition_point(|other| other.layer < layer);
        movement.layers.insert(index, Heeded { layer, weight });
        movement
    }

    /// Takes back [`Self::heeding`].
    #[must_use]
    pub fn ignoring(mut self, layer: CostLayer) -> Self {
        self.layers.retain(|other| other.layer != layer);
        self
    }

    /// The same, heeding the layers that `other` does.
    pub(crate) fn with_layers_of(self, other: &Self) -> Self {
        Self { layers: other.layers.clone(), ..self }
    }

    /// The fewest kinds of step that join the same tiles, each as cheap as any other.
    pub(crate) fn counting_steps(&self) -> Self {
        let slips_through =
            self.corners == CornerRule::AlwaysCut && self.neighborhood != Neighborhood::Four;
        Self {
            neighborhood: if slips_through { Neighborhood::EightEqual } else { Neighborhood::Four },
            costs: self.costs.map(|cost| cost.min(1)),
            intact_costs: self
                .intact_costs
                .as_ref()
                .map(|costs| Box::new(costs.map(|cost| cost.min(1)))),
            layers: self.layers.iter().map(|&heeded| Heeded { weight: 0, ..heeded }).collect(),
            ..*self
        }
    }

    /// Makes `terrain` something that routes may go through at `cost`, and that agents stop before
    /// until the game removes it. 0 counts as 1.
    ///
    /// It blocks corners as a wall does. In an `App`, the agent that it stops gets an
    /// [`AgentAtBreakable`](crate::plugin::AgentAtBreakable).
    #[must_use]
    pub fn with_breakable(self, terrain: Terrain, cost: u8) -> Self {
        self.with_costs(terrain, cost.max(1), 0)
    }

    /// Makes `terrain` passable, at `cost` for each tile entered. 0 counts as 1.
    #[must_use]
    pub fn with_cost(self, terrain: Terrain, cost: u8) -> Self {
        self.with_costs(terrain, cost.max(1), cost.max(1))
    }

    /// Makes every terrain but void passable at `cost`, walls too, as for a flyer. 0 counts as 1.
    #[must_use]
    pub fn with_uniform_cost(self, cost: u8) -> Self {
        Terrain::all().fold(self, |movement, terrain| movement.with_cost(terrain, cost))
    }

    /// Makes `terrain` impassable.
    #[must_use]
    pub fn with_impassable(self, terrain: Terrain) -> Self {
        self.with_costs(terrain, 0, 0)
    }

    fn with_costs(mut self, terrain: Terrain, cost: u8, intact_cost: u8) -> Self {
        // The padding round every board is void, and is what keeps searches on the board.
        if terrain != Terrain::VOID {
            let mut intact = *self.intact_cost_table();
            (self.costs[terrain.index()], intact[terrain.index()]) = (cost, intact_cost);
            self.intact_costs = (intact != self.costs).then(|| Box::new(intact));
        }
        self
    }

    /// Gives `terrain` the cost that `like` has in `other`, and makes it breakable if that is.
    pub(crate) fn with_terrain_of(self, terrain: Terrain, other: &Self, like: Terrain) -> Self {
        self.with_costs(terrain, other.costs[like.index()], other.intact_cost_table()[like.index()])
    }

    /// Which tiles are one step away.
    pub fn neighborhood(&self) -> Neighborhood {
        self.neighborhood
    }

    /// When a diagonal step may pass an impassable tile.
    pub fn corner_rule(&self) -> CornerRule {
        self.corners
    }

    /// Whether links can be taken.
    pub fn takes_links(&self) -> bool {
        self.links
    }

    /// What entering `terrain`, or breaking through it, costs, or `None` if it is impassable.
    pub fn cost(&self, terrain: Terrain) -> Option<u8> {
        Some(self.costs[terrain.index()]).filter(|&cost| cost > 0)
    }

    /// As [`Self::cost`], on a board that may have a level's terrains `rough 10` to `rough 255`.
    ///
    /// Such a terrain has the cost that it is called after, unless the movement gives it one above 1, or
    /// has changed that of `rough 9`, as [`Self::with_uniform_cost`] does.
    pub fn cost_on(&self, board: &Board, terrain: Terrain) -> Option<u8> {
        Some(board.costs_for(&self.costs)[terrain.index()]).filter(|&cost| cost > 0)
    }

    /// Whether `terrain` is [breakable](Self::with_breakable).
    #[inline]
    pub fn is_breakable(&self, terrain: Terrain) -> bool {
        self.costs[terrain.index()] != self.intact_cost_table()[terrain.index()]
    }

    /// Whether its agents can step onto `terrain` as it stands.
    pub fn can_enter(&self, terrain: Terrain) -> bool {
        self.intact_cost_table()[terrain.index()] != 0
    }

    /// How many tiles wide and high its agents are.
    pub fn size(&self) -> u32 {
        self.size.into()
    }

    /// What it multiplies the tolls of `layer` by, if it heeds that.
    pub fn weight(&self, layer: CostLayer) -> Option<u8> {
        self.layers.iter().find(|heeded| heeded.layer == layer).map(|heeded| heeded.weight)
    }

    #[inline]
    pub(crate) fn layers(&self) -> &[Heeded] {
        &self.layers
    }

    /// Tells whether it can be used on `board`. If it cannot, no tile is passable.
    ///
    /// # Errors
    /// If it has a size over 1 and the board is not of squares.
    pub fn check_board(&self, board: &Board) -> Result<(), BoardError> {
        match (self.size(), board.shape()) {
            (1, _) | (_, BoardShape::Squares) => Ok(()),
            (size, shape) => Err(BoardError::SizeNeedsSquares { size, shape }),
        }
    }

    pub(crate) fn cost_table(&self) -> &CostTable {
        &self.costs
    }

    #[inline]
    pub(crate) fn intact_cost_table(&self) -> &CostTable {
        self.intact_costs.as_deref().unwrap_or(&self.costs)
    }

    #[inline]
    pub(crate) fn has_breakables(&self) -> bool {
        self.intact_costs.is_some()
    }
}

fn default_cost(terrain: Terrain) -> u8 {
    match terrain {
        Terrain::WALL | Terrain::WATER | Terrain::VOID => 0,
        other => other.roughness().unwrap_or(1),
    }
}

/// A movement with only the costs that are not the default, for serde and for printing.
#[derive(Debug, Serialize, Deserialize)]
struct Summary {
    neighborhood: Neighborhood,
    corners: CornerRule,
    links: bool,
    costs: BTreeMap<u8, Option<u8>>,
    #[serde(default)]
    breakable: BTreeMap<u8, u8>,
    /// 0 in a game saved by the first release.
    #[serde(default)]
    size: u32,
    #[serde(default)]
    layers: Vec<Heeded>,
}

impl From<Movement> for Summary {
    fn from(movement: Movement) -> Self {
        let costs = Terrain::all()
            .filter(|&terrain| movement.costs[terrain.index()] != default_cost(terrain))
            .map(|terrain| (terrain.id(), movement.cost(terrain)))
            .collect();
        let breakable = Terrain::all()
            .filter(|&terrain| movement.is_breakable(terrain))
            .map(|terrain| (terrain.id(), movement.costs[terrain.index()]))
            .collect();
        let Movement { neighborhood, corners, links, size, layers, .. } = movement;
        Self { neighborhood, corners, links, costs, breakable, size: size.into(), layers }
    }
}

impl From<Summary> for Movement {
    fn from(summary: Summary) -> Self {
        let Summary { neighborhood, corners, links, costs, breakable, size, layers } = summary;
        let plain = Self { neighborhood, corners, links, ..Self::four_way() }.with_size(size);
        let heeding = layers
            .into_iter()
            .fold(plain, |movement, heeded| movement.heeding(heeded.layer, heeded.weight));
        let priced = costs.into_iter().fold(heeding, |movement, (id, cost)| match cost {
            Some(cost) => movement.with_cost(Terrain::new(id), cost),
            None => movement.with_impassable(Terrain::new(id)),
        });
        breakable
            .into_iter()
            .fold(priced, |it, (id, cost)| it.with_breakable(Terrain::new(id), cost))
    }
}

impl fmt::Debug for Movement {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_tuple("Movement").field(&Summary::from(self.clone())).finish()
    }
}
