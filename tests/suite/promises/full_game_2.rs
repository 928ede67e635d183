//! A game with every component, which the second release saved in mid-run in both documented forms.
//! Never edit the files. If a test here fails, games that people saved no longer open.

use std::{collections::BTreeMap, time::Duration};

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_gridflow::{
    board::Fence,
    plugin::{Chase, FieldLost, Job, SpawnOrder},
    prelude::*,
};
use serde::{Deserialize, Serialize};

use crate::support::scene;

const SCENE: &str = include_str!("../../fixtures/promises/full_game_2.scn.ron");
const SERDE: &str = include_str!("../../fixtures/promises/full_game_2.ron");

const MUD: Terrain = Terrain::new(2);
const LEVEL: &str = "\
S......................................T
........................................
........................................
........................................
....#########################...........
........................................
....#########################...........
........................................
....#########################...........
........................................
........................................
........................................
........................................
........................................
.....#..................................
.....#..................................
.....#..................................
.....#..................................
.....#..................................
........................................";

fn app() -> App {
    let movement = Movement::four_way().with_cost(MUD, 3);
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, GridflowPlugin::default().with_movement(movement)))
        .insert_resource(Terrains::default().with(MUD, "mud", Color::BLACK))
        .insert_resource(SearchBudget::per_turn(1_000_000))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(125)));
    app
}

fn spawn(world: &mut World, name: &str, bundle: impl Bundle) -> Entity {
    world.spawn((Name::new(name.to_owned()), bundle)).id()
}

fn named(world: &mut World, name: &str) -> Entity {
    let mut names = world.query::<(Entity, &Name)>();
    names.iter(world).find(|(_, other)| other.as_str() == name).expect(name).0
}

/// What a game does however it begins.
fn load_level_and_fields(world: &mut World) {
    world.load_level(Level::parse(LEVEL).unwrap());
    spawn(world, "work", Field::default());
    spawn(world, "beds", Field::default().with_max_distance(60));
    spawn(world, "carts", Field::new(Movement::eight_way().with_size(2)));
    spawn(world, "away", (Field::default(), Flee::MAIN.with_factor(-1.5)));
    let beds = named(world, "beds");
    spawn(world, "wary", (KeepAway::new(beds).with_radius(4).with_cost(9), SameGoalsAs::MAIN));
}

/// The game as it began.
fn new_game() -> App {
    let mut app = app();
    let world = app.world_mut();
    load_level_and_fields(world);
    let mut board = world.resource_mut::<Board>();
    board.set(ivec2(20, 17), MUD);
    board.add_link(Link::one_way(ivec2(39, 9), ivec2(0, 9)).with_cost(9)).unwrap();
    board.add_fence(Fence::two_way(ivec2(30, 18), ivec2(31, 18))).unwrap();
    let corners = [(30, 8), (38, 8), (38, 15), (30, 15), (30, 8)].map(IVec2::from);
    let round = Pathfinder::default().route_through(&board, corners).unwrap();

    let [main, work, beds, carts, away, wary] =
        ["Main field", "work", "beds", "carts", "away", "wary"].map(|name| named(world, name));
    world.entity_mut(main).insert(AvoidCrowds::default().with_cost(7));
    let mut from_level = world.query_filtered::<(Entity, Has<Agent>), With<FromLevel>>();
    for (entity, is_agent) in from_level.iter(world).collect::<Vec<_>>() {
        world.entity_mut(entity).insert(Name::new(if is_agent { "start" } else { "exit" }));
    }

    let to = |x, y| Destination::new(ivec2(x, y));
    let agent = Agent::default;
    let solid = Solid::default;
    let tree = (Job::default(), Goal::default().adjacent(), Obstacle::new(2, 1));
    spawn(world, "tree", (tree, GoalOf(work), Tile::new(36, 1)));
    spawn(world, "crate", (Job::default(), GoalOf(work), Tile::new(37, 4)));
    spawn(world, "woodcutter", (agent(), solid(), Follows(work), Tile::new(8, 1)));
    spawn(world, "hauler", (agent().with_period(2), Follows(work), Tile::new(8, 4)));
    let bed = Goal::default().exclusive().with_bias(-2);
    spawn(world, "bed", (bed, GoalOf(beds), Tile::new(20, 19)));
    spawn(world, "sleeper", (agent(), solid().with_priority(3), Follows(beds), Tile::new(17, 19)));
    spawn(world, "cart", (to(26, 8), solid().immovable(), Follows(carts), Tile::new(0, 7)));
    spawn(world, "coward", (agent(), Follows(away), Tile::new(38, 18)));
    spawn(world, "thief", (agent().arrive_after_glide(), Follows(wary), Tile::new(0, 18)));
    spawn(world, "boss", (agent().despawn_on_arrival(), Obstacle::default(), Tile::new(0, 16)));
    spawn(world, "guard", (FollowRoute::new(round), Tile::new(30, 8)));
    let deer = spawn(world, "deer", (TileFromTransform, Transform::from_xyz(350.0, 0.0, 0.0)));
    spawn(world, "hunter", (Chase::new(deer).with_range(2), Tile::new(0, 10)));
    spawn(world, "gazer", (to(50, 6).or_nearest(), Tile::new(7, 6)));
    let speed = AgentSpeed::new(5.0).with_base_cost(1);
    spawn(world, "runner", (to(33, 17).adjacent(), speed, Tile::new(1, 17)));
    let mover = FreeMover::default().with_radius(0.2);
    spawn(world, "drifter", (mover, to(30, 3), AgentSpeed::new(3.0), Tile::new(10, 3)));
    spawn(world, "statue", (solid(), Tile::new(5, 0)));
    spawn(world, "held up", (to(9, 0), solid(), Tile::new(3, 0)));
    for (index, y) in [12, 14, 12, 14].into_iter().enumerate() {
        let x = index as i32 / 2;
        spawn(world, &format!("eastward {index}"), (to(33 + x, y), solid(), Tile::new(x, y)));
        spawn(world, &format!("westward {index}"), (to(2 + x, y), solid(), Tile::new(31 + x, y)));
    }
    let mut sleepy = agent().despawn_on_arrival();
    sleepy.set_paused(true);
    spawn(world, "paused", (sleepy, to(0, 2), Tile::new(0, 4)));
    spawn(world, "buried", (to(12, 9), agent().with_period(18), Tile::new(20, 3)));
    spawn(world, "rubble", (Obstacle::new(7, 5), Tile::new(17, 1)));
    let frost = Obstacle::new(2, 2).with_terrain(MUD).only_on_passable();
    spawn(world, "frost", (frost, Tile::new(9, 17)));
    let gone = world.spawn(Field::default()).id();
    spawn(world, "orphan", (Goal::default(), GoalOf(gone), Tile::new(1, 1)));
    world.despawn(gone);
    app
}

/// All that the game gave each entity, by name.
fn given(world: &mut World) -> BTreeMap<String, String> {
    let name = |entity| world.get::<Name>(entity).map(Name::as_str);
    let describe = |it: EntityRef| {
        let agent = it.get::<Agent>().map(|it| {
            (it.period(), it.is_paused(), it.despawns_on_arrival(), it.arrives_after_glide())
        });
        let body = (
            it.get::<Solid>().map(|it| (it.priority(), it.is_immovable())),
            it.get::<FreeMover>().map(|it| (it.radius(), it.keeps_apart())),
            it.get::<AgentSpeed>(),
            it.get::<Obstacle>(),
        );
        let errand = (
            it.get::<Destination>(),
            it.get::<Chase>().map(|it| (name(it.prey()), it.range())),
            it.get::<FollowRoute>(),
            it.get::<Follows>().map(|it| name(it.0)),
        );
        let goal = (
            it.get::<Goal>().zip(it.get::<Tile>()),
            it.get::<Job>(),
            it.get::<GoalOf>().map(|it| name(it.0)),
        );
        let field = (
            it.get::<Field>().map(|it| (it.movement(), it.max_distance())),
            it.get::<Flee>(),
            it.get::<KeepAway>().map(|it| (it.danger().map(name), it.radius(), it.cost())),
            it.get::<AvoidCrowds>().map(AvoidCrowds::cost),
            it.get::<SameGoalsAs>(),
        );
        let markers = [
            it.contains::<MainField>(),
            it.contains::<FromLevel>(),
            it.contains::<FieldLost>(),
            it.contains::<TileFromTransform>(),
        ];
        format!("{:?}", (agent, body, errand, goal, field, markers))
    };
    let entry = |it: EntityRef| Some((it.get::<Name>()?.to_string(), describe(it)));
    world.iter_entities().filter_map(entry).collect()
}

#[derive(Resource, Default)]
struct Arrivals(Vec<Entity>);

fn assert_whole_and_plays_to_its_end(mut app: App) {
    let mut fresh = new_game();
    fresh.update();
    let world = app.world_mut();
    world.update_fields();
    assert_eq!(given(world), given(fresh.world_mut()));
    assert_eq!(world.resource::<Board>(), fresh.world().resource::<Board>());
    assert_eq!(world.resource::<ActiveLevel>().starts().len(), 1);

    world.init_resource::<Arrivals>();
    world.add_observer(|it: On<AgentArrived>, mut all: ResMut<Arrivals>| all.0.push(it.entity));
    let [paused, boss, sleeper, coward, guard] =
        ["paused", "boss", "sleeper", "coward", "guard"].map(|name| named(world, name));
    world.get_mut::<Agent>(paused).unwrap().set_paused(false);
    let guard_left_at = world.get::<Tile>(guard).unwrap().0;
    app.update();
    app.update();
    assert_eq!(app.world().get(guard), Some(&Tile(guard_left_at - IVec2::X)), "it walks on");
    (0..600).for_each(|_| app.update());

    let world = app.world_mut();
    let mut agents = world.query::<(Entity, &Name, &AgentState)>();
    let told = |agent| world.resource::<Arrivals>().0.iter().filter(|&&it| it == agent).count();
    for (agent, name, &state) in agents.iter(world).filter(|&(agent, ..)| agent != coward) {
        assert_eq!(state, AgentState::Arrived, "{name}");
        // The sleeper was saved in its bed.
        assert_eq!(told(agent) > 0, agent != sleeper, "{name}");
    }
    for despawned in [paused, boss] {
        assert!(told(despawned) == 1 && world.get_entity(despawned).is_err());
    }
    assert_eq!(world.get(coward), Some(&AgentState::Waiting));
}

#[test]
fn the_scene_opens_whole() {
    let mut app = app();
    scene::load(app.world_mut(), SCENE);
    assert_whole_and_plays_to_its_end(app);
}

#[derive(Serialize, Deserialize)]
struct SavedGame {
    board: Board,
    turns: Turns,
    avoid_crowds: AvoidCrowds,
    entities: Vec<SavedEntity>,
}

#[derive(Serialize, Deserialize)]
struct SavedEntity {
    name: String,
    place: (Tile, SpawnOrder, [f32; 3]),
    agent: Option<(Agent, AgentState)>,
    solid: Option<Solid>,
    speed: Option<AgentSpeed>,
    free: Option<FreeMover>,
    destination: Option<Destination>,
    route: Option<FollowRoute>,
    chase: Option<(String, u32)>,
    goal: Option<Goal>,
    job: Option<Job>,
    obstacle: Option<Obstacle>,
    field: Option<String>,
}

fn insert_some(entity: &mut EntityWorldMut, bundle: Option<impl Bundle>) {
    if let Some(bundle) = bundle {
        entity.insert(bundle);
    }
}

#[test]
fn the_serde_form_opens_whole() {
    let saved: SavedGame = ron::from_str(SERDE).unwrap();
    let mut app = app();
    let world = app.world_mut();
    load_level_and_fields(world);
    world.insert_resource(saved.board);
    world.insert_resource(saved.turns);
    let mut from_level = world.query_filtered::<Entity, With<FromLevel>>();
    for entity in from_level.iter(world).collect::<Vec<_>>() {
        world.despawn(entity);
    }
    let main = named(world, "Main field");
    world.entity_mut(main).insert(saved.avoid_crowds);
    let gone = world.spawn(Field::default()).id();

    for it in saved.entities {
        let field = it.field.map(|name| named(world, &name));
        let chase = it.chase.map(|(prey, range)| Chase::new(named(world, &prey)).with_range(range));
        let (tile, order, translation) = it.place;
        let entity = spawn(world, &it.name, (tile, order));
        let entity = &mut world.entity_mut(entity);
        entity.insert(Transform::from_translation(translation.into()));
        match it.goal {
            Some(_) => insert_some(entity, field.map(GoalOf)),
            None => insert_some(entity, field.map(Follows)),
        }
        insert_some(entity, it.agent);
        insert_some(entity, it.solid);
        insert_some(entity, it.speed);
        insert_some(entity, it.free);
        insert_some(entity, it.destination);
        insert_some(entity, it.route);
        insert_some(entity, chase);
        insert_some(entity, it.goal);
        insert_some(entity, it.job);
        insert_some(entity, it.obstacle);
        match it.name.as_str() {
            "start" | "exit" => entity.insert(FromLevel),
            "deer" => entity.insert(TileFromTransform),
            "orphan" => entity.insert(GoalOf(gone)),
            _ => entity,
        };
    }
    world.despawn(gone);
    assert_whole_and_plays_to_its_end(app);
}
