//! A real headless `App`, with turns on request.

use std::time::Duration;

use bevy::{
    diagnostic::{DiagnosticPath, DiagnosticsStore},
    ecs::{schedule::SingleThreadedExecutor, system::SystemState},
    prelude::*,
    time::TimeUpdateStrategy,
};
use bevy_gridflow::{
    plugin::{GridflowDiagnosticsPlugin, SolidGroups},
    prelude::*,
};

use super::referee;

#[derive(Deref, DerefMut)]
pub struct Game(pub App);

#[derive(Resource)]
struct Log<E>(Vec<E>);

impl Game {
    pub fn without_board(movement: Movement) -> Self {
        let mut app = App::new();
        app.add_plugins((
            MinimalPlugins,
            GridflowPlugin::default().with_movement(movement),
            GridflowDiagnosticsPlugin::default(),
        ))
        .insert_resource(Turns::manual());

        // Waking threads for each schedule would be most of a frame. Searches still use them all.
        for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        Self(app)
    }

    pub fn moving(board: Board, movement: Movement) -> Self {
        let mut game = Self::without_board(movement);
        game.insert_resource(board);
        game
    }

    pub fn new(board: Board) -> Self {
        Self::moving(board, Movement::four_way())
    }

    /// Starts the timer, and makes every frame from now on last `frame`.
    pub fn in_real_time(mut self, turns_per_second: f32, frame: Duration) -> Self {
        self.insert_resource(Turns::per_second(turns_per_second))
            .insert_resource(BoardLayout::xy(1.0))
            .insert_resource(TimeUpdateStrategy::ManualDuration(frame));
        self.world_mut().resource_mut::<Time<Virtual>>().set_max_delta(Duration::MAX);
        // No time passes in the first.
        self.update();
        self
    }

    pub fn frames(&mut self, count: u32) {
        (0..count).for_each(|_| self.update());
    }

    pub fn position(&self, entity: Entity) -> Vec2 {
        self.world().get::<Transform>(entity).unwrap().translation.truncate()
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world_mut().entity_mut(entity)
    }

    pub fn insert_if(&mut self, wanted: bool, entity: Entity, bundle: impl Bundle) -> Entity {
        if wanted {
            self.entity(entity).insert(bundle);
        }
        entity
    }

    pub fn goal(&mut self, tile: IVec2) -> Entity {
        self.spawn((Goal::default(), Tile(tile)))
    }

    pub fn agent(&mut self, tile: IVec2) -> Entity {
        self.spawn((Agent::default(), Tile(tile)))
    }

    pub fn solid(&mut self, tile: IVec2) -> Entity {
        self.spawn((Agent::default(), Solid::default(), Tile(tile)))
    }

    pub fn traveller(&mut self, from: IVec2, to: IVec2) -> Entity {
        self.spawn((Solid::default(), Tile(from), Destination::new(to)))
    }

    /// Runs a frame with one turn in it, and checks that no solid agents collided.
    #[track_caller]
    pub fn turn(&mut self) {
        let mut solids =
            self.world_mut().query_filtered::<(Entity, &Tile), (With<Solid>, Without<FreeMover>)>();
        let before: Vec<_> =
            solids.iter(self.world()).map(|(entity, tile)| (entity, tile.0)).collect();
        let steps_so_far = self.world().get_resource::<Log<AgentStepped>>().map(|log| log.0.len());
        self.world_mut().resource_mut::<Turns>().step();
        self.update();

        // A fast agent's steps are known only if they are recorded. The nth of each are taken together.
        let steps =
            steps_so_far.map(|count| &self.world().resource::<Log<AgentStepped>>().0[count..]);
        let mut walks = Vec::new();
        for (entity, from) in before {
            let is_on_board =
                self.world().get_resource().is_some_and(|board: &Board| board.contains(from));
            let Some(&Tile(to)) = self.world().get(entity).filter(|_| is_on_board) else {
                continue;
            };
            let own_steps = steps.into_iter().flatten().filter(|step| step.entity == entity);
            let on_the_way = own_steps.skip(1).map(|step| step.from);
            let walk: Vec<_> = [from].into_iter().chain(on_the_way).chain([to]).collect();
            let size = self.world().get(entity).map_or(1, Agent::size);
            let groups = self.world().get::<SolidGroups>(entity).copied().unwrap_or_default();
            walks.push((walk, size, groups));
        }

        let is_one_group = walks.iter().all(|&(.., groups)| groups == default());
        for round in 1..walks.iter().map(|(walk, ..)| walk.len()).max().unwrap_or(0) {
            let step = |walk: &[IVec2]| [round - 1, round].map(|at| walk[at.min(walk.len() - 1)]);
            let moves: Vec<_> = walks.iter().map(|(walk, size, _)| (step(walk), *size)).collect();
            if is_one_group {
                assert_eq!(referee::collision_of_sizes(&moves), None);
                continue;
            }
            for (one, other) in (0..walks.len()).flat_map(|one| (0..one).map(move |it| (one, it))) {
                if walks[one].2.blocks(walks[other].2) {
                    assert_eq!(referee::collision_of_sizes(&[moves[one], moves[other]]), None);
                }
            }
        }
    }

    #[track_caller]
    pub fn turns(&mut self, count: u32) {
        for _ in 0..count {
            self.turn();
        }
    }

    pub fn tile(&self, entity: Entity) -> IVec2 {
        self.world().get::<Tile>(entity).unwrap().0
    }

    pub fn tiles(&self, entities: &[Entity]) -> Vec<IVec2> {
        entities.iter().map(|&entity| self.tile(entity)).collect()
    }

    pub fn state(&self, entity: Entity) -> AgentState {
        *self.world().get(entity).unwrap()
    }

    pub fn board(&self) -> &Board {
        self.world().resource()
    }

    pub fn board_mut(&mut self) -> Mut<'_, Board> {
        self.world_mut().resource_mut()
    }

    pub fn main(&self) -> Entity {
        let mut main = self.world().try_query_filtered::<Entity, With<MainField>>().unwrap();
        main.single(self.world()).unwrap()
    }

    pub fn field(&self, entity: Entity) -> &Field {
        self.world().get(entity).unwrap()
    }

    pub fn distance(&self, tile: IVec2) -> Option<Distance> {
        self.field(self.main()).distance(tile)
    }

    pub fn ask<T: 'static>(&mut self, question: impl Fn(&AgentRoutes) -> T) -> T {
        let mut routes = SystemState::<AgentRoutes>::new(self.world_mut());
        question(&routes.get(self.world()).unwrap())
    }

    /// The last frame's value.
    pub fn measured(&self, path: DiagnosticPath) -> f64 {
        self.world().resource::<DiagnosticsStore>().get_measurement(&path).unwrap().value
    }

    pub fn record<E: Event + Clone>(&mut self) {
        self.insert_resource(Log::<E>(Vec::new()));
        self.add_observer(|event: On<E>, mut log: ResMut<Log<E>>| {
            log.0.push(event.event().clone())
        });
    }

    /// Takes the events that have been [recorded](Self::record).
    pub fn recorded<E: Event>(&mut self) -> Vec<E> {
        std::mem::take(&mut self.world_mut().resource_mut::<Log<E>>().0)
    }
}
