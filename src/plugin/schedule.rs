//! The order in which everything runs. Each feature adds its own systems to these sets.

use bevy::{
    ecs::schedule::{ScheduleLabel, SingleThreadedExecutor},
    prelude::*,
};

/// The schedule that runs once for each turn. Put a game's turn logic here, in one of [`TurnSystems`].
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::prelude::*;
/// # fn towers_shoot() {}
/// # App::new()
/// .add_systems(Turn, towers_shoot.in_set(TurnSystems::AfterMove));
/// ```
///
/// # A turn is not a frame
///
/// Most frames have no turn, and Bevy keeps messages and removals for only two frames. So a
/// `MessageReader` or `RemovedComponents` in this schedule misses most of them. Read them in every
/// frame, and keep them for the turn:
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::prelude::*;
/// # #[derive(Message, Clone)] struct Order;
/// # #[derive(Component)] struct Shield;
/// #[derive(Resource, Default)]
/// struct SinceLastTurn {
///     orders: Vec<Order>,
///     unshielded: Vec<Entity>,
/// }
///
/// fn gather(
///     mut orders: MessageReader<Order>,
///     mut unshielded: RemovedComponents<Shield>,
///     mut since: ResMut<SinceLastTurn>,
/// ) {
///     since.orders.extend(orders.read().cloned());
///     since.unshielded.extend(unshielded.read());
/// }
///
/// fn act(mut since: ResMut<SinceLastTurn>) {
///     let SinceLastTurn { orders, unshielded } = std::mem::take(&mut *since);
/// }
///
/// # App::new()
/// .init_resource::<SinceLastTurn>()
/// .add_systems(PostUpdate, gather.before(GridflowSystems::Turns))
/// .add_systems(Turn, act.in_set(TurnSystems::BeforeMove));
/// ```
///
/// # Time
///
/// As in `FixedUpdate`, `Res<Time>` here is not the frame's, and nor is it for the observers of agents'
/// events. Its delta is [`Turns::interval`](super::Turns::interval), and it has run for all the turns
/// so far.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::prelude::*;
/// # #[derive(Component)] struct Reload(Timer);
/// fn reload(time: Res<Time>, mut towers: Query<&mut Reload>) {
///     for mut reload in &mut towers {
///         reload.0.tick(time.delta());
///     }
/// }
/// ```
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(clippy::exhaustive_structs, reason = "a label has no contents")]
pub struct Turn;

/// The parts of a [`Turn`], in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TurnSystems {
    /// For the game. Fields are current, and edits made here count for this turn's move.
    BeforeMove,
    /// The plugin updates fields, moves agents, sets their states and triggers their events.
    Move,
    /// For the game. Agents are on their new tiles, and fields are current.
    AfterMove,
}

/// What the plugin does in `PostUpdate`, in order, all before transforms are propagated.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GridflowSystems {
    /// Loads a level whose asset is ready or has changed.
    Levels,
    /// Lays obstacles, and brings fields and [`Occupancy`](super::Occupancy) up to date.
    Fields,
    /// Runs the turns that are due. Give it a run condition to stop them in some states.
    Turns,
    /// Moves `Transform`s towards their tiles, and shows free movers on their way.
    Transforms,
}

/// The parts of [`TurnSystems::Move`], in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum MoveSystems {
    UpdateBeforeStep,
    FindObservers,
    RoutesBeforeStep,
    Strides,
    Spacing,
    Steps,
    FreeSteps,
    Crowding,
    UpdateAfterStep,
    RoutesAfterStep,
    SetStates,
    UpdateAfterStates,
    TriggerEvents,
    UpdateAfterEvents,
}

/// One pass over the agents' courses.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct UpdateCourses;

/// One round of steps.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Step;

/// The parts of a [`Step`], in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum StepSystems {
    Sharing,
    Solid,
    Strides,
    Spacing,
}

/// Takes in what the game has spawned or restored. It looks at every entity, so no turn has it.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Adopt;

/// Brings everything that is computed from the board up to date. It does little if nothing changed.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct UpdateFields;

/// The parts of [`UpdateFields`], in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum UpdateSystems {
    Required,
    Board,
    Occupancy,
    Holdings,
    Fields,
}

pub(super) fn plugin(app: &mut App) {
    // Each of these systems needs the one before it, so threads would only add to the time.
    for label in [
        Turn.intern(),
        UpdateCourses.intern(),
        Step.intern(),
        Adopt.intern(),
        UpdateFields.intern(),
    ] {
        app.edit_schedule(label, |schedule| {
            schedule.set_executor(SingleThreadedExecutor::new());
        });
    }
    app.configure_sets(PostUpdate, {
        use GridflowSystems::*;
        (Levels, Fields, Turns, Transforms).chain().before(TransformSystems::Propagate)
    })
    .configure_sets(
        Turn,
        (TurnSystems::BeforeMove, TurnSystems::Move, TurnSystems::AfterMove).chain(),
    )
    .configure_sets(Turn, {
        use MoveSystems::*;
        (
            UpdateBeforeStep,
            FindObservers,
            RoutesBeforeStep,
            Strides,
            Spacing,
            Steps,
            FreeSteps,
            Crowding,
            UpdateAfterStep,
            RoutesAfterStep,
            SetStates,
            UpdateAfterStates,
            TriggerEvents,
            UpdateAfterEvents,
        )
            .chain()
            .in_set(TurnSystems::Move)
    })
    .configure_sets(UpdateFields, {
        use UpdateSystems::*;
        (Required, Board, Occupancy, Holdings, Fields).chain()
    })
    .configure_sets(Step, {
        use StepSystems::*;
        (Sharing, Solid, Strides, Spacing).chain()
    });
}
