//! What the mouse does. Setting a tile is all it takes: routes follow by themselves.

use bevy::prelude::*;
use bevy_gridflow::prelude::*;

use crate::{
    building::{self, Site},
    land, zone,
};

#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Road,
    Wall,
    Door,
    Zone,
}

pub const TOOLS: [(KeyCode, Tool); 4] = [
    (KeyCode::Digit1, Tool::Road),
    (KeyCode::Digit2, Tool::Wall),
    (KeyCode::Digit3, Tool::Door),
    (KeyCode::Digit4, Tool::Zone),
];

/// Where the cursor is, in tiles.
#[derive(Resource, Default)]
pub struct Cursor(pub Option<Vec2>);

/// The tool is applied to a tile, or with `None` the tile is cleared.
#[derive(Event)]
struct Dab(Option<Tool>, IVec2);

pub fn plugin(app: &mut App) {
    app.insert_resource(Tool::Wall)
        .init_resource::<Cursor>()
        .add_systems(Update, paint)
        .add_observer(dab);
}

fn paint(
    buttons: Res<ButtonInput<MouseButton>>,
    keys: Res<ButtonInput<KeyCode>>,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    layout: Res<BoardLayout>,
    mut tool: ResMut<Tool>,
    mut cursor: ResMut<Cursor>,
    mut commands: Commands,
) {
    *tool =
        TOOLS.into_iter().find(|&(key, _)| keys.just_pressed(key)).map_or(*tool, |(_, tool)| tool);
    let (camera, eye) = *camera;
    let point = window
        .cursor_position()
        .and_then(|at| layout.ray_to_point(camera.viewport_to_world(eye, at).ok()?));
    let last_point = std::mem::replace(&mut cursor.0, point);

    let both = [MouseButton::Left, MouseButton::Right];
    let Some(to) = point.filter(|_| buttons.any_pressed(both)) else { return };
    let from = last_point.filter(|_| !buttons.any_just_pressed(both)).unwrap_or(to);
    let tool = buttons.pressed(MouseButton::Left).then_some(*tool);
    let width = match tool {
        Some(Tool::Wall | Tool::Door) => 1,
        Some(Tool::Road) => 2,
        Some(Tool::Zone) | None => 5,
    };

    // Every tile since the last frame, so that a quick drag leaves no gaps.
    let steps = from.distance(to).ceil().max(1.0);
    for step in 0..=steps as u32 {
        let corner = (from.lerp(to, step as f32 / steps) - width as f32 / 2.0).ceil().as_ivec2();
        Obstacle::new(width, width)
            .footprint(corner)
            .for_each(|tile| commands.trigger(Dab(tool, tile)));
    }
}

fn dab(
    dab: On<Dab>,
    built: Query<(Entity, &Tile, Option<&Site>), Or<(With<Site>, With<Obstacle>)>>,
    mut board: ResMut<Board>,
    mut commands: Commands,
) {
    let Dab(tool, tile) = *dab;
    if matches!(tool, Some(Tool::Zone) | None) {
        commands.trigger(zone::Paint { tile, is_forbidden: tool.is_some() });
    }
    if tool == Some(Tool::Zone) || !board.base_terrain(tile).is_some_and(land::is_buildable) {
        return;
    }

    let site = match tool {
        Some(Tool::Wall) => Some(Site::Wall),
        Some(Tool::Door) => Some(Site::Door),
        _ => None,
    };
    let old = built.iter().find(|(_, at, _)| at.0 == tile);
    let is_there = old.map_or(board.is_wall(tile).then_some(Site::Wall), |(.., site)| {
        site.copied().or(Some(Site::Door))
    });
    if site.is_some() && site == is_there {
        return;
    }

    old.into_iter().for_each(|(entity, ..)| commands.entity(entity).despawn());
    board.set(
        tile,
        if tool == Some(Tool::Road) { land::paving(tile) } else { land::wilderness(tile) },
    );
    site.into_iter().for_each(|site| _ = commands.spawn(building::site(site, tile)));
}
