//! A program that follows the first release's docs.
//!
//! Both preludes are imported whole, so it also fails if a name collides with one of Bevy's.

use std::time::Duration;

use bevy::prelude::*;
use bevy_gridflow::prelude::*;

const MUD: Terrain = Terrain::new(2);

#[derive(Resource, Default)]
struct Heard(Vec<String>);

fn game() -> App {
    let movement = Movement::four_way().with_cost(MUD, 3);
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, GridflowPlugin::default().with_movement(movement)))
        .insert_resource(Terrains::default().with(MUD, "mud", Color::BLACK))
        .insert_resource(BoardLayout::xy(10.0))
        .insert_resource(Glide::Lasting(Duration::ZERO))
        .insert_resource(Turns::manual())
        .init_resource::<Heard>()
        .configure_sets(PostUpdate, GridflowSystems::Turns.run_if(resource_exists::<Board>));
    app
}

fn turns(app: &mut App, count: u32) {
    for _ in 0..count {
        app.world_mut().resource_mut::<Turns>().step();
        app.update();
    }
}

#[test]
fn questions_without_an_app() -> Result {
    let mut board: Board = "..#.\n..#.".parse()?;
    let (near, far) = (IVec2::ZERO, IVec2::new(3, 1));
    board.add_link(Link::two_way(IVec2::ONE, far).with_cost(2))?;
    let movement = Movement::eight_way()
        .with_neighborhood(Neighborhood::EightEqual)
        .with_corner_rule(CornerRule::NeverCut);

    let route: Option<Route> = Pathfinder::new(movement.clone()).route(&board, near, far);
    assert_eq!(route.as_ref().map(Route::tiles), Some(&[near, IVec2::ONE, far][..]));

    let mut field = Field::new(movement);
    field.set_goals([far]);
    field.update(&board);
    assert_eq!(field.distance(near), Some(Distance::from_tiles(3)));
    assert!(field.preview(&board, Obstacle::new(1, 1), IVec2::ONE).cuts_off(near));
    Ok(())
}

#[test]
fn a_level_and_its_events() -> Result {
    let mut app = game();
    app.add_observer(|_: On<LevelLoaded>, mut heard: ResMut<Heard>| heard.0.push("loaded".into()))
        .add_observer(|it: On<AgentStepped>, mut heard: ResMut<Heard>| {
            heard.0.push(format!("{} to {}", it.from.x, it.to.x));
        })
        .add_observer(|it: On<AgentLostRoute>, mut heard: ResMut<Heard>| {
            heard.0.push(format!("lost at {}", it.tile.x));
        })
        .add_observer(|it: On<AgentArrived>, mut heard: ResMut<Heard>| {
            heard.0.push(format!("arrived at {}", it.tile.x));
        })
        .add_systems(
            Turn,
            (|turns: Res<Turns>, mut board: ResMut<Board>| {
                let terrain = if turns.number() == 2 { Terrain::WALL } else { MUD };
                board.set(IVec2::new(2, 0), terrain);
            })
            .in_set(TurnSystems::BeforeMove),
        );
    app.world_mut().load_level(Level::parse("S.T")?);
    turns(&mut app, 3);

    let world = app.world_mut();
    assert_eq!(
        world.resource::<Heard>().0,
        ["loaded", "0 to 1", "lost at 1", "1 to 2", "arrived at 2"]
    );
    let mut agents = world.query_filtered::<(&AgentState, &Transform), With<FromLevel>>();
    let (state, transform) = agents.single(world)?;
    assert_eq!((*state, transform.translation.x), (AgentState::Arrived, 20.0));
    assert_eq!(world.resource::<ActiveLevel>().starts().len(), 1);

    world.insert_resource(LevelSource::new(Handle::<Level>::default()));
    world.unload_level();
    assert!(!world.contains_resource::<Board>() && !world.contains_resource::<LevelSource>());
    Ok(())
}

#[test]
fn fields_and_crowds() -> Result {
    let mut app = game();
    app.insert_resource(Board::new(12, 1)).add_observer(
        |it: On<AgentBlocked>, names: Query<&Name>, mut heard: ResMut<Heard>| {
            heard.0.extend(names.get(it.by).map(String::from));
        },
    );
    let world = app.world_mut();
    let main = world.query_filtered::<Entity, With<MainField>>().single(world)?;
    world.spawn((Goal::default(), Solid::default(), Tile::new(0, 0), Name::new("player")));
    world.spawn((Obstacle::new(1, 1), Tile::new(11, 0)));
    let away = world.spawn(Flee::new(main)).id();
    let wary = world.spawn(KeepAway::new(main).with_radius(2)).id();
    let same = world.spawn((Field::default(), SameGoalsAs::MAIN)).id();
    world.spawn((Goal::default().adjacent(), GoalOf(wary), Tile::new(4, 0)));
    let agents = [
        world.spawn((Agent::default(), Solid::default(), Tile::new(3, 0))).id(),
        world.spawn((Agent::default(), Follows(away), Tile::new(8, 0))).id(),
        world.spawn((Agent::default(), Follows(wary), Tile::new(7, 0), ManualTransform)).id(),
        world.spawn((Agent::default().with_period(2), Follows(same), Tile::new(9, 0))).id(),
        world.spawn((Destination::new(IVec2::new(6, 0)), Tile::new(4, 0))).id(),
    ];
    turns(&mut app, 3);

    let world = app.world_mut();
    let columns = agents.map(|agent| world.get::<Tile>(agent).map(|tile| tile.x));
    assert_eq!(columns, [1, 10, 5, 7, 6].map(Some));
    assert_eq!(world.resource::<Heard>().0, ["player"]);
    assert_eq!(world.resource::<Occupancy>().solid_at(IVec2::X), Some(agents[0]));
    let board = world.resource::<Board>().clone();
    let mut pathfinders = world.resource_mut::<Pathfinders>();
    let pathfinder = pathfinders.for_movement(&Movement::four_way());
    let reaches = [10, 11].map(|x| pathfinder.can_reach(&board, IVec2::X, IVec2::new(x, 0)));
    assert_eq!(reaches, [true, false]);
    Ok(())
}

#[cfg(feature = "editor")]
#[test]
fn the_view_and_the_editor() {
    let editor = GridflowEditorPlugin::default()
        .over_game_art()
        .hidden()
        .with_toggle_key(KeyCode::F1)
        .with_camera_controls()
        .with_close_prompt();
    let mut app = game();
    app.add_plugins((editor, GridflowViewPlugin::default())).update();
    app.world_mut().spawn(EditorCamera);
    let editor = app.world().resource::<Editor>();
    assert!(!editor.is_visible() && !editor.has_pointer() && !editor.has_keyboard());
    assert_eq!(*app.world().resource::<BoardView>(), BoardView::hidden());
}
