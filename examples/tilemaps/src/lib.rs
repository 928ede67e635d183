//! What both examples share: a window, and people who walk from the map's starts to its goals.

use bevy::prelude::*;
use bevy_gridflow::prelude::*;

/// Both maps are this many pixels, and are drawn at three times that.
const MAP_SIZE: Vec2 = vec2(416.0, 240.0);
const ZOOM: f32 = 3.0;
/// Turns from one walker of a start to its next.
const HEADWAY: u64 = 4;
/// Starts hold back their walkers while there are this many, so that a sealed map does not fill up.
const MOST_WALKERS: usize = 200;
/// The figures in `walkers.png`.
const FIGURES: u32 = 4;

/// The entity under which the tilemap crate draws the map.
#[derive(Component)]
pub struct DrawnMap;

/// Moves and enlarges a map whose bottom left corner is at its origin, to fill the window.
pub fn filling_the_window() -> Transform {
    Transform::from_translation((MAP_SIZE * ZOOM / -2.0).extend(0.0))
        .with_scale(vec3(ZOOM, ZOOM, 1.0))
}

/// Adds Bevy and bevy_gridflow. The example adds the tilemap crate and says which map to load.
pub fn plugin(app: &mut App) {
    let resolution = (MAP_SIZE * ZOOM).as_uvec2().into();
    let window = Window { title: "bevy_gridflow".into(), resolution, ..default() };
    app.add_plugins((
        DefaultPlugins
            .set(ImagePlugin::default_nearest())
            .set(WindowPlugin { primary_window: Some(window), ..default() }),
        GridflowPlugin::default(),
    ))
    .insert_resource(Turns::per_second(5.0))
    .add_systems(Startup, |mut commands: Commands| _ = commands.spawn((Camera2d, Msaa::Off)))
    .add_observer(line_up_with_map)
    .add_observer(|arrival: On<AgentArrived>, mut commands: Commands| {
        commands.entity(arrival.entity).try_despawn();
    })
    .add_systems(Turn, send_walkers.in_set(TurnSystems::BeforeMove))
    .add_systems(Update, dress_walkers);
}

fn line_up_with_map(
    _: On<LevelLoaded>,
    level: Res<ActiveLevel>,
    map: Single<Entity, With<DrawnMap>>,
    mut commands: Commands,
) {
    if let Some(layout) = level.imported_layout() {
        commands.insert_resource(layout.tied_to(*map));
    }
}

/// These walkers are the game's and not the level's, so they outlast a reload and find a new way.
fn send_walkers(
    level: Res<ActiveLevel>,
    turns: Res<Turns>,
    walkers: Query<(), With<Agent>>,
    mut commands: Commands,
) {
    if turns.number().is_multiple_of(HEADWAY) && walkers.count() < MOST_WALKERS {
        for start in level.starts() {
            commands.spawn((Agent::default(), Tile(start.tile())));
        }
    }
}

fn dress_walkers(
    new: Query<Entity, Added<Agent>>,
    map: Single<Entity, With<DrawnMap>>,
    assets: Res<AssetServer>,
    mut dressed: Local<u32>,
    mut commands: Commands,
) {
    for walker in &new {
        *dressed += 1;
        let left = (*dressed % FIGURES * 16) as f32;
        let sprite = Sprite {
            rect: Some(Rect::new(left, 0.0, left + 16.0, 16.0)),
            ..Sprite::from_image(assets.load("walkers.png"))
        };
        // As a child of the map it gets the map's scale, and it is drawn over the map's layers.
        commands.entity(walker).try_insert((
            sprite,
            ChildOf(*map),
            Transform::from_xyz(0.0, 0.0, 10.0),
        ));
    }
}
