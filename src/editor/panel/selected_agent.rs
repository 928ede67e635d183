//! The selected agent: what guides it, why it is not moving, and the buttons that redirect it.

use bevy::prelude::{Entity, EntityRef, IVec2, Name, With, World};
use bevy_egui::egui::{Button, Label, RichText, Ui};

use super::widgets::{self, Swatch};
use crate::{
    board::storey::coordinates,
    board::{Board, Fence, Terrain},
    editor::{
        selection, shapes,
        state::{EditorState, Selection, Tool, field_title},
        style::{AMBER, DIM},
    },
    field::{AgentSpeed, Field, Route},
    plugin::{
        Agent, AgentReason, AgentState, Chase, Destination, FollowRoute, Follows, Job, MainField,
        Occupancy, Solid, Tile,
    },
};

pub(super) fn show(state: &mut EditorState, ui: &mut Ui, world: &mut World) {
    let Some((selected, agent)) = state
        .selected
        .as_ref()
        .and_then(|selected| Some((selected, world.get_entity(selected.agent).ok()?)))
    else {
        ui.colored_label(DIM, "No agent selected");
        return;
    };
    let solid = if agent.contains::<Solid>() { ", solid" } else { "" };
    let summary =
        format!("{}, {}{solid}", identify(world, agent.id()), heading(world, agent, selected));
    ui.add(Label::new(RichText::new(summary).color(AMBER)).truncate());
    ui.add(Label::new(progress(world, agent, selected)).truncate());

    let (size, has_errand) = (widgets::button_size(ui, 2), selection::has_errand(agent));
    ui.add_space(2.0);
    ui.horizontal(|ui| {
        let send = Button::new("Send to a tile").selected(state.tool == Tool::Send);
        if ui.add_sized(size, send).on_hover_text("Then click the tile").clicked() {
            state.tool = Tool::Send;
        }
        let back =
            ui.add_enabled_ui(has_errand, |ui| ui.add_sized(size, Button::new("Back to field")));
        if back.inner.on_hover_text("Ends its destination, chase or given route").clicked() {
            state.return_selected_to_field(world);
        }
    });
}

fn heading(world: &World, agent: EntityRef, selected: &Selection) -> String {
    if let Some(destination) = agent.get::<Destination>() {
        format!("to {}", coordinates(destination.tile()))
    } else if let Some(chase) = agent.get::<Chase>() {
        format!("after {}", identify(world, chase.prey()))
    } else if let Some(given) = agent.get::<FollowRoute>() {
        format!("on a route to {}", coordinates(given.route().end()))
    } else if let Some(job) = selected.goal.filter(|&goal| world.get::<Job>(goal).is_some()) {
        format!("to {}", identify(world, job))
    } else {
        let field = agent.get::<Follows>().map(|follows| field_title(world, follows.0));
        format!("on {}", field.as_deref().unwrap_or("main"))
    }
}

/// How far it has to go, or why it is not moving.
fn progress(world: &World, agent: EntityRef, selected: &Selection) -> String {
    let (Some(settings), Some(&state)) = (agent.get::<Agent>(), agent.get::<AgentState>()) else {
        return String::new();
    };
    // The state is that of the last turn, and the route allows for edits since. So the route decides
    // whether there is one.
    let reason = settings.reason();
    match (state, selected.route.as_ref()) {
        _ if settings.is_paused() => format!("Resting: {}", AgentReason::Paused),
        (AgentState::Searching, _) => "Waiting for a search".into(),
        (AgentState::Arrived, _) => format!("Resting: {reason}"),
        (AgentState::Moving, _) if reason != AgentReason::OnItsWay => format!("Moving: {reason}"),
        (_, None) if let Some(known) = selected.hindrance => format!("No route: {}", known.cause),
        (AgentState::NoRoute, None) => format!("No route: {reason}"),
        (_, None) => "No route".into(),
        (_, Some(route)) if route.steps() == 0 => format!("Resting: {}", AgentReason::Safe),
        (AgentState::Moving, Some(route)) => match (agent.get::<AgentSpeed>(), settings.period()) {
            (Some(speed), _) => {
                let rate = speed.tiles_per_second() * speed.factor();
                format!("Moving: {}, {rate:.1} tiles a second", steps_left(route))
            }
            (None, 1) => format!("Moving: {}", steps_left(route)),
            (None, period) => format!("Moving: {}, one every {period} turns", steps_left(route)),
        },
        (_, Some(route)) => match blocker(world, agent, route) {
            Some(blocker) => format!("Blocked by {}", identify(world, blocker)),
            None => match breakable_ahead(world, agent, route) {
                Some(terrain) => format!("Waiting to break {}", Swatch::of(terrain, world).name),
                None => format!("Waiting for a turn: {}", steps_left(route)),
            },
        },
    }
}

/// The tiles that it covers after its next step.
fn tiles_ahead(agent: EntityRef, route: &Route) -> impl Iterator<Item = IVec2> + use<> {
    let size = agent.get().map_or(1, Agent::size);
    route
        .tiles()
        .get(1)
        .map(|&next| shapes::footprint(next, size))
        .into_iter()
        .flat_map(shapes::tiles_in)
}

fn blocker(world: &World, agent: EntityRef, route: &Route) -> Option<Entity> {
    let occupancy = world.get_resource::<Occupancy>().filter(|_| agent.contains::<Solid>())?;
    tiles_ahead(agent, route)
        .filter_map(|tile| occupancy.solid_at(tile))
        .find(|&it| it != agent.id())
}

/// The terrain, of a tile or a fence, that its next step would have to break.
fn breakable_ahead(world: &World, agent: EntityRef, route: &Route) -> Option<Terrain> {
    let field = match agent.get::<Follows>() {
        Some(follows) => world.get::<Field>(follows.0)?,
        None => world.try_query_filtered::<&Field, With<MainField>>()?.iter(world).next()?,
    };
    let (board, &[here, next, ..]) = (world.get_resource::<Board>()?, route.tiles()) else {
        return None;
    };
    let terrains = tiles_ahead(agent, route).flat_map(|tile| {
        [board.fence(tile - (next - here), tile).map(Fence::terrain), board.terrain(tile)]
    });
    terrains.flatten().find(|&terrain| field.movement().is_breakable(terrain))
}

fn steps_left(route: &Route) -> String {
    match route.steps() {
        1 => "1 step left".into(),
        steps => format!("{steps} steps left"),
    }
}

/// The entity's name, or else its kind, and its tile.
fn identify(world: &World, entity: Entity) -> String {
    let Ok(entity) = world.get_entity(entity) else { return "a despawned entity".into() };
    let name = match entity.get::<Name>() {
        Some(name) => name.as_str(),
        None if entity.contains::<Agent>() => "Agent",
        None if entity.contains::<Job>() => "Job",
        None => "Entity",
    };
    entity
        .get::<Tile>()
        .map_or_else(|| name.into(), |tile| format!("{name} at {}", coordinates(tile.0)))
}
