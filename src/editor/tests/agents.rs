use super::*;
use crate::plugin::{Chase, Job};

const EMPTY: &str = ".....\n.....\n.....";

impl Designer {
    fn spawn_and_select(&mut self, agent: impl Bundle, tile: [i32; 2]) -> Entity {
        let agent = self.world().spawn((agent, Tile(tile.into()))).id();
        self.press(Key::V);
        self.drag(&[tile]);
        agent
    }

    fn route(&self) -> Vec<[i32; 2]> {
        let route = self.editor_state().selected.as_ref().unwrap().route.iter();
        route.flat_map(Route::tiles).map(IVec2::to_array).collect()
    }

    #[track_caller]
    pub(super) fn assert_shows(&self, label: &str) {
        self.get_by_label(label);
    }
}

#[test]
fn an_agent_is_sent_to_a_tile_and_handed_back() {
    let mut designer = Designer::new("..S.T");
    designer.click("Select");
    designer.drag(&[[2, 0]]);
    designer.click("Send to a tile");
    designer.drag(&[[0, 0]]);
    assert_eq!(designer.route(), [[2, 0], [1, 0], [0, 0]]);
    designer.press(Key::N);
    designer.assert_shows("Agent at (1, 0), to (0, 0)");
    designer.assert_shows("Moving: 1 step left");
    designer.press(Key::N);
    designer.assert_shows("Resting: it has arrived");

    designer.click("Back to field");
    designer.press(Key::N);
    designer.assert_shows("Agent at (1, 0), on main");
    assert!(!designer.is_unsaved());
}

#[test]
fn the_send_tool_selects_first_and_ignores_clicks_off_the_board() {
    let mut designer = Designer::new("..S.T");
    designer.press(Key::S);
    designer.drag(&[[2, 0]]);
    designer.drag(&[[2, 3]]);
    designer.assert_shows("Agent at (2, 0), on main");
    designer.drag(&[[0, 0]]);
    designer.assert_shows("Agent at (2, 0), to (0, 0)");
    designer.drag_with(PointerButton::Secondary, &[[0, 0]]);
    designer.assert_shows("Agent at (2, 0), on main");
}

#[test]
fn the_route_is_that_of_whatever_guides_the_agent() {
    let mut designer = Designer::new(EMPTY);
    designer.world().spawn((Job::default(), Tile::new(0, 2)));
    let agent = designer.spawn_and_select(Agent::default(), [0, 0]);
    // Jobs are handed out in turns.
    designer.world().run_turn();
    designer.world().entity_mut(agent).insert(Tile::new(0, 0));
    designer.settle();
    designer.assert_shows("Agent at (0, 0), to Job at (0, 2)");
    assert_eq!(designer.route(), [[0, 0], [0, 1], [0, 2]]);

    let deer = designer.world().spawn((Name::new("Deer"), Tile::new(3, 0))).id();
    designer.world().entity_mut(agent).insert(Chase::new(deer));
    designer.settle();
    designer.assert_shows("Agent at (0, 0), after Deer at (3, 0)");
    assert_eq!(designer.route(), [[0, 0], [1, 0], [2, 0]]);

    let corners = [[0, 0], [0, 1], [1, 1], [1, 0]];
    let long_way = Pathfinder::default().route_through(designer.get(), corners.map(IVec2::from));
    designer.world().entity_mut(agent).insert(FollowRoute::new(long_way.unwrap()));
    designer.settle();
    designer.assert_shows("Agent at (0, 0), on a route to (1, 0)");
    assert_eq!(designer.route(), corners);

    designer.click("Back to field");
    designer.press(Key::N);
    assert_eq!(designer.route(), [[0, 1], [0, 2]]);
}

#[test]
fn a_blocked_agent_names_what_is_in_its_way() {
    let mut designer = Designer::new("....T");
    designer.world().spawn((Name::new("Cart"), Solid::default(), Tile::new(1, 0)));
    designer.spawn_and_select((Agent::default(), Solid::default()), [0, 0]);
    designer.press(Key::N);
    designer.assert_shows("Blocked by Cart at (1, 0)");
}

#[test]
fn an_agent_with_no_route_says_why() {
    for (level, why) in
        [("..#.T", "No route: the way is closed"), (".....", "No route: its field has no goal")]
    {
        let mut designer = Designer::new(level);
        designer.spawn_and_select(Agent::default(), [0, 0]);
        designer.press(Key::N);
        designer.assert_shows(why);
    }
}

#[test]
fn a_wall_shows_as_no_route_before_the_next_turn() {
    let mut designer = Designer::new("....T");
    designer.spawn_and_select(Agent::default(), [0, 0]);
    designer.press(Key::B);
    designer.drag(&[[2, 0]]);
    designer.assert_shows("No route");
    designer.press(Key::N);
    designer.click("Undo");
    designer.assert_shows("Waiting for a turn: 4 steps left");
}

#[test]
fn slow_paused_and_safe_agents_say_so() {
    let mut designer = Designer::new("....T");
    let agent = designer.spawn_and_select(Agent::default().with_period(3), [1, 0]);
    designer.press(Key::N);
    designer.assert_shows("Moving: 2 steps left, one every 3 turns");
    designer.world().get_mut::<Agent>(agent).unwrap().set_paused(true);
    designer.settle();
    designer.assert_shows("Resting: the game has paused it");

    let away = designer.world().spawn(Flee::MAIN).id();
    designer.spawn_and_select((Agent::default(), Follows(away)), [0, 0]);
    designer.press(Key::N);
    designer.assert_shows("Resting: no step leads anywhere better");
}

#[test]
fn an_agent_over_the_budget_waits_for_a_search() {
    let mut designer = Designer::new(EMPTY);
    designer.world().insert_resource(SearchBudget::per_turn(0));
    for x in 0..5 {
        designer.spawn_and_select(Destination::new(IVec2::new(x, 2)), [x, 0]);
    }
    designer.press(Key::N);
    designer.assert_shows("Waiting for a search");
    designer.assert_shows("searching");
}

#[test]
fn a_despawned_agent_is_no_longer_selected() {
    let mut designer = Designer::new(EMPTY);
    let agent = designer.spawn_and_select(Agent::default(), [0, 0]);
    designer.world().despawn(agent);
    designer.settle();
    designer.assert_shows("No agent selected");
}
