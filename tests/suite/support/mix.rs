//! A game with every target and every body, and what its players do. `tests/rollback` plays
//! it too.

use bevy::prelude::*;
use bevy_gridflow::{
    board::CostLayer,
    plugin::{Chase, Job, JobRule, SpawnOrder, WorkKind, Worker},
    prelude::*,
};

use super::random::{Dice, LAYERS};

/// What the plugin writes, for keeping away from goals and from crowds.
const DANGER: CostLayer = CostLayer::new(5);
const KINDS: [WorkKind; 2] = [WorkKind::new(0), WorkKind::new(1)];

/// The fields of the game, the main one first.
#[derive(Resource, Clone)]
pub struct Fields(pub Vec<Entity>);

/// Spawns the game on a board of its own. Each entity that has a tile gets `marker`.
pub fn set_up(world: &mut World, dice: &mut Dice, marker: impl Bundle + Clone) {
    let board = dice.board(8).resized(22, 14).unwrap();
    let movement = dice.movement();
    let main = world.query_filtered::<Entity, With<MainField>>().single(world).unwrap();
    world.entity_mut(main).insert(Field::new(movement.clone()));
    if dice.one_in(3) {
        world
            .entity_mut(main)
            .insert(dice.pick(&[AvoidCrowds::default(), AvoidCrowds::default().on_layer(DANGER)]));
    }
    if !dice.one_in(3) {
        world.insert_resource(SearchBudget::per_turn(dice.pick(&[0, 2_000, 20_000, 200_000])));
    }
    let others = [
        world.spawn((Field::new(movement.clone()), SameGoalsAs::MAIN)).id(),
        world.spawn(Field::new(dice.movement())).id(),
        world.spawn((Field::new(movement), Flee::MAIN)).id(),
    ];
    world.spawn(KeepAway::new(others[1]).with_radius(3).on_layer(DANGER));
    add_job_rule(world);
    world.insert_resource(Fields([&[main][..], &others].concat()));

    for y in 0..9 {
        world.spawn((Solid::default(), Tile(board.origin() + ivec2(12, y)), marker.clone()));
    }
    let popular = Destination::new(dice.tile(&board));
    world.insert_resource(board);
    for _ in 0..8 {
        spawn_goal(world, dice).insert(marker.clone());
    }
    // So many go to one place that a shared field comes and goes.
    for index in 0..44 {
        let mut agent = spawn_agent(world, dice);
        agent.insert(marker.clone());
        if index < 18 {
            agent.remove::<(Follows, Obstacle, Movement)>().insert(popular);
        }
    }
}

/// It is code, and so no part of a saved game.
pub fn add_job_rule(world: &mut World) {
    world.insert_resource(JobRule::new(|worker, job| {
        worker.contains::<Solid>() || !job.contains::<Obstacle>()
    }));
}

/// Does what players might between two turns. It depends only on `dice` and on what a save holds.
pub fn play(world: &mut World, dice: &mut Dice, marker: impl Bundle + Clone) {
    for _ in 0..dice.u32(..4) {
        let tile = Tile(dice.tile(world.resource()));
        let agent = pick::<Agent>(world, dice);
        match dice.u32(..21) {
            20 => dice.grow(&mut world.resource_mut()),
            0..4 => dice.edit(&mut world.resource_mut()),
            4 | 5 => give_order(world, agent, dice),
            6 => repeat_order(&mut world.entity_mut(agent)),
            7 => _ = world.entity_mut(agent).insert(tile),
            8 => world.get_mut::<Agent>(agent).unwrap().set_paused(dice.bool()),
            9 => _ = spawn_agent(world, dice).insert(marker.clone()),
            10 => _ = world.spawn((dice.obstacle(), tile, marker.clone())),
            11 => _ = world.despawn(agent),
            13 => _ = world.entity_mut(agent).insert(AgentSpeed::new(dice.pick(&[0.0, 3.0, 9.5]))),
            15 => _ = world.entity_mut(agent).insert(dice.groups()),
            16 => {
                let by = vec3(dice.f32() - 0.5, dice.f32() - 0.5, 0.0) * 100.0;
                world.get_mut::<FreeMover>(agent).into_iter().for_each(|mut mover| mover.push(by));
            }
            17 => dice.write_layer(&mut world.resource_mut()),
            18 => _ = world.entity_mut(agent).insert(own_movement(dice)),
            19 => _ = world.entity_mut(agent).remove::<Movement>(),
            12 => {
                let goal = pick::<Goal>(world, dice);
                world.entity_mut(goal).insert(tile);
            }
            _ => {
                let goal = pick::<Goal>(world, dice);
                world.despawn(goal);
                spawn_goal(world, dice).insert(marker.clone());
            }
        }
    }
}

fn own_movement(dice: &mut Dice) -> Movement {
    let shared = Movement::eight_way().heeding(LAYERS[0], 1).heeding(DANGER, 2);
    if dice.bool() { shared } else { dice.movement() }
}

fn pick<Wanted: Component>(world: &mut World, dice: &mut Dice) -> Entity {
    let mut all = world.query_filtered::<(&SpawnOrder, Entity), With<Wanted>>();
    let mut all: Vec<_> = all.iter(world).collect();
    all.sort_unstable();
    dice.pick(&all).1
}

fn spawn_goal<'w>(world: &'w mut World, dice: &mut Dice) -> EntityWorldMut<'w> {
    let fields = &world.resource::<Fields>().0;
    let field = GoalOf(dice.pick(&[fields[0], fields[0], fields[2]]));
    let (goal, tile) = (dice.goal(), Tile(dice.tile(world.resource())));

    let job = Job::default().with_kind(dice.pick(&KINDS)).with_priority(dice.i32(0..2));
    let job = if dice.bool() { job.lasting() } else { job };

    let mut entity = world.spawn((goal, tile, field));
    match dice.u32(..6) {
        0 | 1 => entity.insert(job),
        2 => entity.insert((job, goal.adjacent(), dice.obstacle())),
        3 | 4 => entity.insert(goal.exclusive()),
        _ => &mut entity,
    };
    entity
}

fn spawn_agent<'w>(world: &'w mut World, dice: &mut Dice) -> EntityWorldMut<'w> {
    let field = Follows(dice.pick(&world.resource::<Fields>().0));
    let tile = Tile(dice.tile(world.resource()));
    let mut entity =
        world.spawn((Agent::default().with_period(dice.pick(&[1, 1, 1, 2])), tile, field));

    if !dice.one_in(3) {
        entity.insert(dice.solid());
    }
    if dice.one_in(4) {
        entity.insert(dice.groups());
    }
    if dice.one_in(4) {
        entity.insert(AgentSpeed::new(dice.pick(&[1.5, 5.0, 12.0, 20.0])));
    }
    if dice.one_in(4) {
        entity.insert(dice.free_mover());
    }
    if dice.one_in(12) {
        entity.insert(dice.obstacle());
    }
    if dice.one_in(6) {
        entity.insert(own_movement(dice));
    }
    if dice.one_in(4) {
        entity.insert(Worker::new([dice.pick(&KINDS)]));
    }
    let entity = entity.id();
    give_order(world, entity, dice);
    world.entity_mut(entity)
}

fn give_order(world: &mut World, agent: Entity, dice: &mut Dice) {
    let from = world.get::<Tile>(agent).unwrap().0;
    let to = dice.tile(world.resource());
    let route = world.resource::<Board>().route(from, to);
    let field = Follows(dice.pick(&world.resource::<Fields>().0));
    let prey = if dice.bool() { pick::<Agent>(world, dice) } else { pick::<Tile>(world, dice) };

    let mut agent = world.entity_mut(agent);
    match (dice.u32(..9), route) {
        (0 | 1, _) => agent.insert(Chase::new(prey).within(dice.reach())),
        (2, Some(route)) => agent.insert(FollowRoute::new(route)),
        (3, _) => agent.insert(Destination::new(to).within(dice.reach()).or_nearest()),
        (4, _) => agent.insert(field),
        (5 | 6, _) => agent.remove::<(Destination, Chase, FollowRoute)>(),
        _ => agent.insert(Destination::new(to).within(dice.reach())),
    };
}

/// Inserts its errand again, or with none its `Follows`.
pub fn repeat_order(agent: &mut EntityWorldMut) {
    fn repeat<Order: Component + Clone>(agent: &mut EntityWorldMut) -> bool {
        agent.get::<Order>().cloned().map(|order| agent.insert(order)).is_some()
    }
    _ = repeat::<Destination>(agent)
        || repeat::<Chase>(agent)
        || repeat::<FollowRoute>(agent)
        || repeat::<Follows>(agent);
}
