//! A camera, and a stream of agents from each start. The playground in `web/` uses this too.

use bevy::prelude::*;
use bevy_gridflow::{level::LevelStart, prelude::*};

/// Turns from one agent of a start to its next.
const HEADWAY: u64 = 6;
/// Starts hold back their agents while there are this many, so that a sealed maze does not fill up.
const MOST_AGENTS: usize = 2000;
/// Turns run at once when a level loads, so that it opens with agents under way.
const HEAD_START: u32 = 60;

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(Color::srgb_u8(9, 10, 16)))
        .add_systems(Startup, |mut commands: Commands| _ = commands.spawn((Camera2d, Msaa::Off)))
        .add_observer(take_proportions_of_map)
        .add_observer(give_head_start)
        .add_observer(leave_by_goal)
        .add_systems(Turn, send_agents.in_set(TurnSystems::BeforeMove))
        .add_systems(Update, clear_on_restart);
}

/// An agent that this example sent, as against the one that the level puts on each start.
#[derive(Component)]
struct Sent;

/// Shows an isometric or hexagonal map as its editor does.
fn take_proportions_of_map(
    _: On<LevelLoaded>,
    level: Res<ActiveLevel>,
    board: Res<Board>,
    mut layout: ResMut<BoardLayout>,
) {
    let drawn = level
        .imported_layout()
        .filter(|drawn| drawn.is_isometric() || drawn.shape() != BoardShape::Squares);
    *layout = drawn.unwrap_or_default().centered_on(&board);
}

fn give_head_start(_: On<LevelLoaded>, turns: Res<Turns>, mut commands: Commands) {
    if !turns.is_paused() {
        (0..HEAD_START).for_each(|_| commands.run_turn());
    }
}

/// One that the editor has sent to a tile stays there, to be sent on or handed back.
fn leave_by_goal(arrival: On<AgentArrived>, errands: Query<&Destination>, mut commands: Commands) {
    if !errands.contains(arrival.entity) {
        commands.entity(arrival.entity).try_despawn();
    }
}

fn send_agents(
    level: Res<ActiveLevel>,
    turns: Res<Turns>,
    occupancy: Res<Occupancy>,
    agents: Query<(), With<Agent>>,
    fields: Query<(Entity, &Field, &Name, Has<MainField>)>,
    mut commands: Commands,
) {
    let is_due = |index: u64, start: &LevelStart| {
        (turns.number() + index).is_multiple_of(HEADWAY * u64::from(start.period()))
    };
    let due = (0..).zip(level.starts()).filter(|&(index, start)| is_due(index, start));
    for (_, start) in due.take(MOST_AGENTS.saturating_sub(agents.count())) {
        let field = fields.iter().find(|&(_, _, name, main)| {
            start.field().map_or(main, |wanted| wanted == name.as_str())
        });
        let Some((field, ..)) =
            field.filter(|(_, field, ..)| field.distance(start.tile()).is_some())
        else {
            continue;
        };
        if occupancy.solid_at(start.tile()).is_none() {
            let agent = Agent::default().with_period(start.period());
            commands
                .spawn((agent, Tile(start.tile()), Follows(field), Sent, FromLevel))
                .insert_if(start.speed().unwrap_or_default(), || start.speed().is_some())
                .insert_if(Solid::default(), || start.is_solid());
        }
    }
}

fn clear_on_restart(turns: Res<Turns>, sent: Query<Entity, With<Sent>>, mut commands: Commands) {
    if turns.number() == 0 {
        sent.iter().for_each(|agent| commands.entity(agent).despawn());
    }
}
