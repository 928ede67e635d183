//! Moving the camera, for apps that ask: panning, zooming and fitting the board.

use bevy::prelude::*;
use bevy_egui::egui;

use super::{
    Editor,
    camera::Cameras,
    screen_map::ScreenMap,
    state::{EditorState, ScreenMotion},
};
use crate::board::Board;

pub(super) fn apply_input(
    cameras: Cameras,
    board: Option<Res<Board>>,
    editor: If<Res<Editor>>,
    mut state: ResMut<EditorState>,
    mut movable: Query<(&mut Transform, &mut Projection, Option<&ChildOf>)>,
    parents: Query<&GlobalTransform>,
) {
    let screen = cameras
        .screen_map(state.camera_input.pixels_per_point)
        .filter(|_| state.camera_input.pixels_per_point > 0.0);
    let Some((screen, board)) = screen.zip(board) else { return };
    let area = if editor.visible {
        state.board_area.intersect(screen.viewport())
    } else {
        screen.viewport()
    };
    let asked = state.camera_input.motion.take().and_then(|ScreenMotion { from, to, zoom }| {
        let size = screen.tile_on_screen(screen.pointed_at(from, &board)?.tile)?.size;
        Some(BoardMotion {
            grabbed: screen.to_board(from)?,
            to: screen.to_board(to)?,
            zoom: limit(zoom, size, area, &board),
        })
    });
    let Some(BoardMotion { grabbed, to, zoom }) =
        asked.or_else(|| fit(screen, area, &board).filter(|_| state.camera_input.fitting))
    else {
        return;
    };
    let Some((mut transform, mut projection, child_of)) =
        cameras.chosen().and_then(|camera| movable.get_mut(camera).ok())
    else {
        return;
    };
    let [grabbed, to] = [grabbed, to].map(|point| screen.layout.point_to_world(point));
    // The motion is worked out in the world, but a `Transform` is relative to its parent.
    let parent = child_of.and_then(|child_of| parents.get(child_of.parent()).ok());
    let parent = parent.copied().unwrap_or_default();
    let in_world = parent * *transform;
    let mut nearer = (to - in_world.translation()) * (1.0 - zoom.recip());
    if let Projection::Orthographic(projection) = &mut *projection {
        projection.scale /= zoom;
        nearer = nearer.reject_from_normalized(*in_world.forward());
    }
    transform.translation += parent.affine().inverse().transform_vector3(grabbed - to + nearer);
}

/// A [`ScreenMotion`] in points on the board.
struct BoardMotion {
    grabbed: Vec2,
    to: Vec2,
    zoom: f32,
}

/// Keeps a zoom from filling the view with one tile, or shrinking the board to a dot.
fn limit(zoom: f32, tile_size: f32, area: egui::Rect, board: &Board) -> f32 {
    let room = area.size().min_elem().max(1.0);
    let smallest = room / 8.0 / board.size().max_element().max(1) as f32;
    zoom.min((room / 3.0 / tile_size).max(1.0)).max((smallest / tile_size).min(1.0))
}

/// The motion that makes the board fill `area`. For a perspective camera it is only an estimate,
/// which converges over a few frames.
fn fit(screen: ScreenMap, area: egui::Rect, board: &Board) -> Option<BoardMotion> {
    const MARGIN: f32 = 16.0;
    let room = Some(area.shrink(MARGIN))
        .filter(|room| room.is_positive() && board.size().min_element() > 0)?;
    let to = screen.to_board(room.center())?;
    let Some(corners) = screen.outline(board) else {
        // Part of the board is behind the camera.
        return Some(BoardMotion {
            grabbed: board.bounds(0).min.as_vec2() + board.size().as_vec2() / 2.0,
            to,
            zoom: 0.5,
        });
    };
    let seen = egui::Rect::from_points(&corners);
    let zoom = (room.size() / seen.size()).min_elem();
    let settled = (zoom - 1.0).abs() < 0.002 && seen.center().distance(room.center()) < 0.5;
    (!settled && zoom.is_normal()).then_some(BoardMotion {
        grabbed: screen.to_board(seen.center())?,
        to,
        zoom,
    })
}
