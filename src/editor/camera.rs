//! Choosing the camera to look through, and moving it for apps that ask.

use bevy::{
    camera::{RenderTarget, visibility::RenderLayers},
    ecs::system::SystemParam,
    prelude::*,
    window::{PrimaryWindow, WindowRef},
};
use bevy_egui::egui;

use super::{
    Editor, EditorCamera,
    screen_map::ScreenMap,
    state::{EditorState, ScreenMotion},
};
use crate::board::{Board, BoardLayout};

#[derive(SystemParam)]
pub(super) struct Cameras<'w, 's> {
    cameras: Query<
        'w,
        's,
        (
            Entity,
            &'static Camera,
            &'static GlobalTransform,
            &'static RenderTarget,
            Has<EditorCamera>,
        ),
    >,
    layers: Query<'w, 's, &'static RenderLayers>,
    primary: Query<'w, 's, (), With<PrimaryWindow>>,
    layout: Option<Res<'w, BoardLayout>>,
}

impl Cameras<'_, '_> {
    /// The active cameras of the primary window. One with no render layers, such as a game keeps
    /// for egui alone, cannot show the board and is left out.
    fn showing(&self) -> impl Iterator<Item = (Entity, &Camera, bool)> {
        self.cameras.iter().filter_map(|(entity, camera, _, target, marked)| {
            let is_primary = match target {
                RenderTarget::Window(WindowRef::Primary) => true,
                RenderTarget::Window(WindowRef::Entity(window)) => self.primary.contains(*window),
                _ => false,
            };
            let blind = self.layers.get(entity).is_ok_and(|layers| layers.iter().next().is_none());
            (camera.is_active && is_primary && !blind).then_some((entity, camera, marked))
        })
    }

    pub(super) fn chosen(&self) -> Option<Entity> {
        let chosen = self.showing().max_by_key(|&(_, camera, marked)| {
            let area = camera
                .viewport
                .as_ref()
                .map_or(u64::MAX, |it| it.physical_size.as_u64vec2().element_product());
            (marked, area, std::cmp::Reverse(camera.order))
        });
        chosen.map(|(entity, ..)| entity)
    }

    fn screen_map(&self, pixels_per_point: f32) -> Option<ScreenMap> {
        let (_, camera, transform, ..) = self.cameras.get(self.chosen()?).ok()?;
        let clip_from_world = camera.clip_from_view() * transform.to_matrix().inverse();
        Some(ScreenMap::new(
            clip_from_world,
            viewport(camera, pixels_per_point)?,
            **self.layout.as_ref()?,
        ))
    }
}

fn viewport(camera: &Camera, pixels_per_point: f32) -> Option<egui::Rect> {
    let URect { min, max } = camera.physical_viewport_rect()?;
    let [min, max] =
        [min, max].map(|corner| egui::pos2(corner.x as f32, corner.y as f32) / pixels_per_point);
    Some(egui::Rect { min, max })
}

/// Where other cameras, such as a minimap's, draw over part of the chosen one's view.
pub(super) fn insets(In(pixels_per_point): In<f32>, cameras: Cameras) -> Vec<egui::Rect> {
    let Some((_, chosen, ..)) = cameras.chosen().and_then(|it| cameras.cameras.get(it).ok()) else {
        return Vec::new();
    };
    let is_inset = |camera: &&Camera| {
        camera.order > chosen.order
            && camera.physical_viewport_rect() != chosen.physical_viewport_rect()
            && camera.viewport.is_some()
    };
    let insets = cameras.showing().map(|(_, camera, _)| camera).filter(is_inset);
    insets.filter_map(|camera| viewport(camera, pixels_per_point)).collect()
}

pub(super) fn screen_map(In(pixels_per_point): In<f32>, cameras: Cameras) -> Option<ScreenMap> {
    cameras.screen_map(pixels_per_point)
}

pub(super) fn apply_input(
    cameras: Cameras,
    board: Option<Res<Board>>,
    editor: If<Res<Editor>>,
    mut state: ResMut<EditorState>,
    mut movable: Query<(&mut Transform, &mut Projection)>,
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
        let size = screen.tile_on_screen(screen.tile_at(from, &board)?)?.size;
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
    let Some((mut transform, mut projection)) =
        cameras.chosen().and_then(|camera| movable.get_mut(camera).ok())
    else {
        return;
    };
    let [grabbed, to] = [grabbed, to].map(|point| screen.layout.point_to_world(point));
    let mut nearer = (to - transform.translation) * (1.0 - zoom.recip());
    if let Projection::Orthographic(projection) = &mut *projection {
        projection.scale /= zoom;
        nearer = nearer.reject_from_normalized(*transform.forward());
    }
    transform.translation += grabbed - to + nearer;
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
    let Some(corners) =
        screen.outline(board.origin(), board.origin() + board.size().as_ivec2() - 1)
    else {
        // Part of the board is behind the camera.
        return Some(BoardMotion {
            grabbed: board.origin().as_vec2() + board.size().as_vec2() / 2.0,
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
