//! Distance fields, one-off routes and the other questions that games ask of a board.
//!
//! Nothing here needs an `App`.

mod chokepoints;
pub(crate) mod crowding;
pub(crate) mod distance;
pub(crate) mod explorer;
mod flight;
pub(crate) mod flood;
mod goal;
pub(crate) mod goals;
pub(crate) mod ground;
pub(crate) mod guide;
pub(crate) mod influence;
mod movement;
mod passable;
mod pathfinder;
mod preview;
mod queue;
mod reach;
pub(crate) mod regions;
mod repair;
mod rooms;
mod route;
mod sample;
mod scratch;
pub(crate) mod search;
mod sight;
pub(crate) mod sliding;
pub(crate) mod speed;
pub(crate) mod state;
pub(crate) mod steering;
mod steps;
pub(crate) mod store;
mod tactics;
mod taut;
mod ties;

use std::fmt;

use bevy::prelude::*;

pub use distance::Distance;
pub use goal::{Goal, PlacedGoal};
pub use influence::Influences;
pub use movement::{CornerRule, Movement, Neighborhood};
pub use pathfinder::{Nearest, Pathfinder, Reached};
pub use preview::{Blueprint, Preview};
pub use reach::Reach;
pub use rooms::{Room, Rooms};
pub use route::Route;
pub use sample::FieldSample;
pub use sight::{FieldOfView, LineOfSight};
pub use speed::AgentSpeed;
pub use state::FieldUpdate;
pub use steps::{PossibleStep, RouteError};
pub use tactics::{MovePoints, MoveRange, MoveRules};
pub use taut::RouteCorner;

use crate::board::{Board, Fence, Obstacle, Revision, Terrain};
use distance::Units;
use ground::Ground;
use guide::FieldGuide;
use state::{Settings, State};
use store::Distances;

/// For one [`Movement`] and one set of goals, each tile's exact distance to the nearest goal.
///
/// In an `App` it is a component: the plugin finds its goals and keeps it current. With no `App`,
/// give it goals and call [`Self::update`] after edits.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::prelude::*;
/// let mut board = Board::new(3, 2);
/// let mut field = Field::default();
/// field.set_goals([IVec2::ZERO]);
/// field.update(&board);
/// assert_eq!(field.display(&board).to_string(), "1 2 3\n0 1 2\n");
///
/// board.set(IVec2::new(1, 0), Terrain::WALL);
/// field.update(&board); // Visits only the tiles near the change.
/// assert_eq!(field.distance(IVec2::new(2, 0)), Some(Distance::from_tiles(4)));
/// ```
///
/// A field holds distances and no copy of the board, so questions about steps take the board too.
/// Asked between an edit and the next update, they never lead into an impassable tile, but may
/// find no way.
#[derive(Component, Clone, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default)]
#[type_path = "bevy_gridflow::field"]
pub struct Field {
    movement: Movement,
    max_distance: Option<u32>,
    flood_budget: Option<u32>,
    #[reflect(ignore)]
    state: State,
}

impl Field {
    /// A field with no goals yet.
    pub fn new(movement: Movement) -> Self {
        Self { movement, ..default() }
    }

    /// Stops the field at a distance of `tiles`. Tiles beyond have none, and cost no time.
    #[must_use]
    pub fn with_max_distance(self, tiles: u32) -> Self {
        Self { max_distance: Some(tiles), ..self }
    }

    /// Spreads a flood over several updates, each of which searches about `tiles` tiles. In an
    /// `App`, that is one in each frame.
    ///
    /// Meanwhile the field answers from its old distances, and never leads into an impassable tile.
    /// The first flood on a board of a new size is done at once. Moves then depend on how many
    /// frames a turn has, and on whether the game was saved and restored.
    #[must_use]
    pub fn with_flood_budget(self, tiles: u32) -> Self {
        Self { flood_budget: Some(tiles), ..self }
    }

    /// How many tiles a flood searches in one update, if it is spread over several.
    pub fn flood_budget(&self) -> Option<u32> {
        self.flood_budget
    }

    /// Changes what [`Self::with_flood_budget`] sets.
    pub fn set_flood_budget(&mut self, tiles: Option<u32>) {
        self.flood_budget = tiles;
    }

    /// Whether a flood that is spread over several updates is under way.
    pub fn is_flooding(&self) -> bool {
        self.state.is_flooding()
    }

    /// How its agents move.
    pub fn movement(&self) -> &Movement {
        &self.movement
    }

    /// Changes how its agents move, from the next update.
    pub fn set_movement(&mut self, movement: Movement) {
        self.movement = movement;
    }

    /// The distance, in tiles, at which it stops.
    pub fn max_distance(&self) -> Option<u32> {
        self.max_distance
    }

    /// Changes the distance at which it stops, from the next update.
    pub fn set_max_distance(&mut self, tiles: Option<u32>) {
        self.max_distance = tiles;
    }

    /// The goals that it leads to.
    pub fn goals(&self) -> &[PlacedGoal] {
        self.state.goals.list()
    }

    /// Replaces the goals, from the next update, with tiles or with [`Goal::at`]s.
    ///
    /// In an `App`, spawn [`Goal`]s instead: the plugin calls this whenever they change.
    pub fn set_goals(&mut self, goals: impl IntoIterator<Item = impl Into<PlacedGoal>>) {
        self.state.goals.set(goals.into_iter().map(Into::into));
    }

    /// Brings the field up to date with `board` and its goals, by a repair where that is cheaper
    /// than a flood. The distances are the same either way.
    pub fn update(&mut self, board: &Board) -> FieldUpdate {
        self.update_with(board, Influences::default())
    }

    /// As [`Self::update`], for a field that is derived from others. Update those first.
    pub fn update_with(&mut self, board: &Board, influences: Influences) -> FieldUpdate {
        let Settings { limit, budget, .. } = self.settings();
        self.state.update(board, Settings { movement: &self.movement, limit, budget }, influences)
    }

    /// Computes the field from nothing. [`Self::update`] gives the same distances, and is never
    /// much slower; this is for measuring.
    pub fn flood(&mut self, board: &Board) {
        self.state.forget();
        self.update(board);
    }

    /// The distance from `tile` to its nearest goal. `None` if the tile is unreachable, impassable,
    /// past the greatest distance or off the board.
    #[inline]
    pub fn distance(&self, tile: IVec2) -> Option<Distance> {
        Distance::known(self.state.distances.get(self.state.grid.cell(tile)?))
    }

    /// The step that an agent on `tile` takes. `None` where its route ends: at a goal that no
    /// other is better than, or at a low point of a flee field.
    ///
    /// Among equally good steps it picks so that routes over open ground look straight.
    pub fn next_step(&self, board: &Board, tile: IVec2) -> Option<IVec2> {
        self.guide(board)?.next_tile(tile)
    }

    /// All of the equally good steps from `tile`.
    pub fn best_steps(&self, board: &Board, tile: IVec2) -> impl Iterator<Item = IVec2> + use<> {
        self.guide(board).map(|guide| guide.best_tiles(tile)).unwrap_or_default().into_iter()
    }

    /// The tiles that an agent walks from `tile` until [`Self::next_step`] gives none.
    pub fn route(&self, board: &Board, tile: IVec2) -> Option<Route> {
        self.guide(board)?.route(tile)
    }

    /// The goal that the route from `tile` ends at. It takes as long as [`Self::route`].
    pub fn goal_from(&self, board: &Board, tile: IVec2) -> Option<PlacedGoal> {
        let guide = self.guide(board)?;
        guide.goal_at(guide.route(tile)?.end())
    }

    /// The field as it would be with `obstacle` standing at `tile`, without changing anything.
    ///
    /// It costs about as much as the repair would, so it can be asked on every mouse move.
    pub fn preview<'a>(&'a self, board: &'a Board, obstacle: Obstacle, tile: IVec2) -> Preview<'a> {
        self.preview_blueprint(board, &Blueprint::default().with_obstacle(obstacle, tile))
    }

    /// As [`Self::preview`], for a fence. One that the board would refuse changes nothing.
    pub fn preview_fence<'a>(&'a self, board: &'a Board, fence: Fence) -> Preview<'a> {
        self.preview_blueprint(board, &Blueprint::default().with_fence(fence))
    }

    /// As [`Self::preview`], for several obstacles and fences at once.
    pub fn preview_blueprint<'a>(&'a self, board: &'a Board, blueprint: &Blueprint) -> Preview<'a> {
        Preview::new(self, board, blueprint)
    }

    /// Every tile that, walled alone, would leave at least one of `starts` with no route, in
    /// reading order. That includes each start which has a route now. For a movement that passes
    /// walls, there are none.
    ///
    /// It takes about linear time in the size of the board. It looks at which tiles are joined, so
    /// it misses a detour that would end past the field's greatest distance. For a
    /// [large](Movement::with_size) movement, or goals with a [`Reach`], it takes a
    /// [preview](Self::preview) for each tile of the starts' routes, and looks at no others.
    pub fn chokepoints(
        &self,
        board: &Board,
        starts: impl IntoIterator<Item = IVec2>,
    ) -> Vec<IVec2> {
        let walls_block = self.movement.cost(Terrain::WALL).is_none();
        let Some(guide) = self.guide(board).filter(|_| walls_block) else { return Vec::new() };
        let starts = starts.into_iter().filter(|&tile| self.distance(tile).is_some());
        if self.movement.size() > 1 || guide.goals.any_ranged() {
            return chokepoints::find_by_trial(self, board, starts);
        }
        chokepoints::find(board, &self.movement, guide.goals, starts)
    }

    /// The present point in the field's history, for [`Self::changes_since`].
    pub fn revision(&self) -> Revision {
        self.state.journal.revision()
    }

    /// Tiles that include all whose distance changed after `revision`, some perhaps more than once.
    ///
    /// `None` means that any may have: there was a flood, or the revision is too long ago.
    pub fn changes_since(&self, revision: Revision) -> Option<impl Iterator<Item = IVec2>> {
        Some(self.state.journal.since(revision)?.map(|cell| self.state.grid.tile(cell)))
    }

    /// Prints a line per row, from the top, with spaces between the tiles: each one's distance,
    /// or `#` if it is impassable, or `.` if it is not reached.
    pub fn display(&self, board: &Board) -> impl fmt::Display {
        fmt::from_fn(move |out| {
            let last_column = board.origin().x + board.width() as i32 - 1;
            let ground = Ground::new(board, &self.movement);
            for tile in board.tiles() {
                board.write_gap_before(out, tile)?;
                let is_passable = ground.is_passable(ground.grid.cell_within(tile));
                match self.distance(tile) {
                    Some(distance) => write!(out, "{distance}")?,
                    None => out.write_str(if is_passable { "." } else { "#" })?,
                }
                out.write_str(if tile.x == last_column { "\n" } else { " " })?;
            }
            Ok(())
        })
    }

    /// Whether [`Self::update_with`] would find nothing to do.
    pub(crate) fn is_current(&self, board: &Board, influences: Influences) -> bool {
        self.state.is_current(board, self.settings(), influences)
    }

    /// What walking the route from `tile` costs.
    pub(crate) fn route_length(&self, board: &Board, tile: IVec2) -> Option<Distance> {
        let is_distance = !self.state.is_flight() && !self.state.goals.any_bias();
        if is_distance { self.distance(tile) } else { Some(self.route(board, tile)?.distance()) }
    }

    /// `board` as its agents see it, tolls included.
    pub(crate) fn ground<'a>(&'a self, board: &'a Board) -> Ground<'a> {
        Ground::new(board, &self.movement).with_tolls(self.state.tolls.as_ref())
    }

    /// `None` if the field was last updated for a board of another shape.
    pub(crate) fn guide<'a>(&'a self, board: &'a Board) -> Option<FieldGuide<'a>> {
        (board.grid() == self.state.grid).then(|| {
            let ground = self.ground(board);
            let State { distances, goals, .. } = &self.state;
            FieldGuide {
                ground,
                distances,
                goals,
                limit: self.limit(),
                is_flight: self.state.is_flight(),
                uniform: self.state.uniform(&ground),
            }
        })
    }

    fn settings(&self) -> Settings<'_> {
        let budget = self.flood_budget.map(|tiles| flood::effort_of(tiles.max(1)));
        Settings { movement: &self.movement, limit: self.limit(), budget }
    }

    pub(crate) fn is_flight(&self) -> bool {
        self.state.is_flight()
    }

    /// The highest distance that it holds.
    pub(crate) fn limit(&self) -> Units {
        self.max_distance.map_or(state::UNLIMITED, |tiles| Units::from(tiles) * distance::STRAIGHT)
    }
}

impl fmt::Debug for Field {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Field")
            .field("movement", &self.movement)
            .field("max_distance", &self.max_distance)
            .field("goals", &self.goals().len())
            .finish_non_exhaustive()
    }
}
