//! Grid navigation for Bevy: exact distance fields that repair themselves, crowds that never
//! collide, and an editor that lives in the running game.
//!
//! # A first game
//!
//! Add [`GridflowPlugin`], insert a [`Board`], and spawn [`Goal`]s and [`Agent`]s, each with a
//! [`Tile`]. Tiles are `IVec2`s, with x to the right and y up.
//!
//! ```
//! use bevy::prelude::*;
//! use bevy_gridflow::prelude::*;
//!
//! let mut app = App::new();
//! app.add_plugins((MinimalPlugins, GridflowPlugin::default())).insert_resource(Board::new(8, 8));
//! app.world_mut().spawn((Goal::default(), Tile::new(5, 0)));
//! let agent = app.world_mut().spawn((Agent::default(), Tile::new(0, 0))).id();
//!
//! app.world_mut().run_turn();
//! assert_eq!(app.world().get(agent), Some(&Tile::new(1, 0)));
//! ```
//!
//! The plugin keeps a [`Field`], which holds each tile's distance to the nearest goal. In each turn
//! every agent steps to a tile of lower distance, and its `Transform` glides after it.
//!
//! To see it, use `DefaultPlugins`, spawn a `Camera2d`, and add `GridflowViewPlugin` or
//! `GridflowEditorPlugin`. To use your own art, put a sprite or a mesh on each agent, and say where
//! the tiles are with a [`BoardLayout`].
//!
//! # Editing the board
//!
//! Change the resource, or spawn an [`Obstacle`]. Fields are repaired round the change before
//! anyone moves, and there is nothing to call.
//!
//! ```
//! # use bevy::prelude::*;
//! # use bevy_gridflow::prelude::*;
//! fn build(mut board: ResMut<Board>, mut commands: Commands) {
//!     board.set(IVec2::new(3, 0), Terrain::WALL);
//!     // A wall of 2×2 tiles, for as long as the entity exists.
//!     commands.spawn((Obstacle::new(2, 2), Tile::new(4, 4)));
//! }
//! ```
//!
//! # Turns and events
//!
//! A timer runs eight turns a second. [`Turns`] changes that, or leaves turns to the game. Put turn
//! logic in the [`Turn`] schedule. Observe [`AgentStepped`], [`AgentArrived`], [`AgentLostRoute`]
//! and [`AgentBlocked`], or poll [`AgentState`].
//!
//! ```
//! # use bevy::prelude::*;
//! # use bevy_gridflow::prelude::*;
//! # fn towers_shoot() {}
//! # App::new()
//! .insert_resource(Turns::per_second(4.0))
//! .add_systems(Turn, towers_shoot.in_set(TurnSystems::AfterMove))
//! .add_observer(|arrival: On<AgentArrived>| info!("{} got through", arrival.entity));
//! ```
//!
//! # Terrain, and more fields
//!
//! A [`Terrain`] is a small id, and a [`Movement`] says what each costs one kind of agent. Goals and
//! agents use the [`MainField`] unless they name another, with [`GoalOf`] and [`Follows`]. An agent
//! moves as its field does, unless you give it a `Movement` of its own.
//!
//! ```
//! # use bevy::prelude::*;
//! # use bevy_gridflow::prelude::*;
//! const MUD: Terrain = Terrain::new(2);
//!
//! fn setup(mut commands: Commands) {
//!     let wading = Movement::eight_way().with_cost(MUD, 4).with_cost(Terrain::WATER, 9);
//!     let to_food = commands.spawn(Field::new(wading)).id();
//!     commands.spawn((Goal::default(), GoalOf(to_food), Tile::new(7, 7)));
//!     commands.spawn((Agent::default(), Follows(to_food), Tile::new(0, 0)));
//!
//!     // One agent to one tile, with no field to manage.
//!     commands.spawn((Agent::default(), Destination::new(IVec2::new(6, 2)), Tile::new(0, 1)));
//! }
//! ```
//!
//! # Going further
//!
//! | to | use |
//! | --- | --- |
//! | keep one agent to a tile | [`Solid`], and [`Occupancy`] to see who is where |
//! | chase, patrol, or hand out work | [`Chase`], [`FollowRoute`], [`Job`] |
//! | have zones, locked doors, job rules and rooms | [`board::CostLayer`], [`plugin::Worker`], [`field::Rooms`] |
//! | stop within range, or in sight | [`field::Reach`] |
//! | ask where an agent is going, or why it has stopped | [`AgentRoutes`], [`Agent::reason`](plugin::Agent::reason) |
//! | spread searches over turns | [`SearchBudget`], [`Field::with_flood_budget`] |
//! | move at a speed, or at any angle | [`AgentSpeed`], [`FreeMover`], [`Field::sample`] |
//! | add stairs and portals, or thin walls and ledges | [`Link`], [`Fence`] |
//! | have storeys, or a board that grows | [`board::OnStorey`], [`board::Board::set_bounds`] |
//! | play on hexagons or diamonds | [`BoardShape`], [`BoardLayout`] |
//! | have large agents, or ones that break walls | [`Movement::with_size`], [`Movement::with_breakable`] |
//! | ask whether a building would cut anyone off | [`Field::preview`], [`Field::chokepoints`] |
//! | find one route, or where a unit can go | [`Pathfinder`], shared through [`Pathfinders`] |
//! | ask that under your own rules, or what a unit sees | [`MoveRules`], [`LineOfSight`] |
//! | run from a threat, or skirt it | [`Flee`], [`KeepAway`] |
//! | load, save and generate levels | [`Level`], [`LevelSource`], [`level::Generator`] |
//!
//! The modules [`board`], [`field`] and [`level`] need no `App`. The manual, in the repository's
//! `docs`, has worked examples, among them states, saved games and tilemaps.
//!
//! # Features
//!
//! | feature | default | adds |
//! | --- | --- | --- |
//! | `view` | yes | `GridflowViewPlugin`, which draws the board, a heat map, goals and agents |
//! | `editor` | yes | `GridflowEditorPlugin`, the egui panel |
//! | `window` | yes | Bevy's window on X11, Wayland, Windows, macOS and the web, for a game that enables none itself |
//! | `tiled`, `ldtk`, `image` | yes | reading Tiled maps, LDtk projects and images as levels |
//! | `3d` | no | the view, for a board in the XZ plane |
//!
//! With `default-features = false` there is no renderer, window or egui in the dependency tree.
//!
#![doc = include_str!("../docs/troubleshooting.md")]
//!
//! [`Agent`]: plugin::Agent
//! [`AgentArrived`]: plugin::AgentArrived
//! [`AgentBlocked`]: plugin::AgentBlocked
//! [`AgentLostRoute`]: plugin::AgentLostRoute
//! [`AgentRoutes`]: plugin::AgentRoutes
//! [`AgentSpeed`]: field::AgentSpeed
//! [`AgentState`]: plugin::AgentState
//! [`AgentStepped`]: plugin::AgentStepped
//! [`Board`]: board::Board
//! [`BoardLayout`]: board::BoardLayout
//! [`BoardShape`]: board::BoardShape
//! [`Chase`]: plugin::Chase
//! [`Fence`]: board::Fence
//! [`Field`]: field::Field
//! [`Field::chokepoints`]: field::Field::chokepoints
//! [`Field::preview`]: field::Field::preview
//! [`Field::sample`]: field::Field::sample
//! [`Field::with_flood_budget`]: field::Field::with_flood_budget
//! [`Flee`]: plugin::Flee
//! [`FollowRoute`]: plugin::FollowRoute
//! [`Follows`]: plugin::Follows
//! [`FreeMover`]: plugin::FreeMover
//! [`Goal`]: field::Goal
//! [`GoalOf`]: plugin::GoalOf
//! [`GridflowPlugin`]: plugin::GridflowPlugin
//! [`Job`]: plugin::Job
//! [`KeepAway`]: plugin::KeepAway
//! [`Level`]: level::Level
//! [`LevelSource`]: plugin::LevelSource
//! [`LineOfSight`]: field::LineOfSight
//! [`Link`]: board::Link
//! [`MainField`]: plugin::MainField
//! [`MoveRules`]: field::MoveRules
//! [`Movement`]: field::Movement
//! [`Movement::with_breakable`]: field::Movement::with_breakable
//! [`Movement::with_size`]: field::Movement::with_size
//! [`Obstacle`]: board::Obstacle
//! [`Occupancy`]: plugin::Occupancy
//! [`Pathfinder`]: field::Pathfinder
//! [`Pathfinders`]: plugin::Pathfinders
//! [`SearchBudget`]: plugin::SearchBudget
//! [`Solid`]: plugin::Solid
//! [`Terrain`]: board::Terrain
//! [`Tile`]: plugin::Tile
//! [`Turn`]: plugin::Turn
//! [`Turns`]: plugin::Turns

pub mod board;
mod crowd;
#[cfg(feature = "editor")]
pub mod editor;
pub mod field;
pub mod level;
pub mod plugin;
mod sort;
#[cfg(feature = "view")]
pub mod view;

/// The names that most games need.
pub mod prelude {
    #[cfg(feature = "editor")]
    pub use crate::editor::{Editor, EditorCamera, GridflowEditorPlugin};
    #[cfg(feature = "view")]
    pub use crate::view::{BoardView, GridflowViewPlugin};
    pub use crate::{
        board::{Board, BoardLayout, BoardShape, Link, Obstacle, OnStorey, Terrain, Terrains},
        field::{
            AgentSpeed, CornerRule, Distance, Field, Goal, LineOfSight, MoveRange, MoveRules,
            Movement, Neighborhood, Pathfinder, Route,
        },
        level::Level,
        plugin::{
            ActiveLevel, Agent, AgentArrived, AgentAtBreakable, AgentBlocked, AgentLostPrey,
            AgentLostRoute, AgentReason, AgentRoutes, AgentState, AgentStepped, AgentStuck,
            AvoidCrowds, Destination, Flee, FollowRoute, Follows, FreeMover, FromLevel, Glide,
            GoalOf, GridflowCommands, GridflowPlugin, GridflowSystems, KeepAway, LevelLoaded,
            LevelSource, MainField, ManualTransform, Occupancy, Pathfinders, SameGoalsAs,
            SearchBudget, Solid, Tile, TileFromTransform, Turn, TurnSystems, Turns,
        },
    };
}

/// Compiles and runs the code in the manual.
#[cfg(doctest)]
mod manual {
    #[cfg(feature = "editor")]
    #[doc = include_str!("../README.md")]
    mod readme {}
    #[doc = include_str!("../docs/boards.md")]
    mod boards {}
    #[doc = include_str!("../docs/colonies.md")]
    mod colonies {}
    #[doc = include_str!("../docs/crowds.md")]
    mod crowds {}
    #[cfg(feature = "editor")]
    #[doc = include_str!("../docs/editor-in-your-game.md")]
    mod editor_in_your_game {}
    #[doc = include_str!("../docs/errands.md")]
    mod errands {}
    #[doc = include_str!("../docs/importing.md")]
    mod importing {}
    #[doc = include_str!("../docs/levels.md")]
    mod levels {}
    #[doc = include_str!("../docs/real-time.md")]
    mod real_time {}
    #[doc = include_str!("../docs/recipes.md")]
    mod recipes {}
    #[doc = include_str!("../docs/rollback.md")]
    mod rollback {}
    #[doc = include_str!("../docs/saved-games.md")]
    mod saved_games {}
    #[doc = include_str!("../docs/storeys.md")]
    mod storeys {}
    #[doc = include_str!("../docs/tactics.md")]
    mod tactics {}
    #[doc = include_str!("../docs/text-grids.md")]
    mod text_grids {}
}
