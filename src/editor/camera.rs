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
    lens::Lens,
    workbench::{Motion, Workbench},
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
    /// The active cameras of the primary window, but for any that sees nothing, as one for egui may.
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

    fn lens(&self, pixels_per_point: f32) -> Option<Lens> {
        let (_, camera, transform, ..) = self.cameras.get(self.chosen()?).ok()?;
        let clip_from_world = camera.clip_from_view() * transform.to_matrix().inverse();
        Some(Lens::new(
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

pub(super) fn lens(In(pixels_per_point): In<f32>, cameras: Cameras) -> Option<Lens> {
    cameras.lens(pixels_per_point)
}

pub(super) fn steer(
    cameras: Cameras,
    board: Option<Res<Board>>,
    editor: If<Res<Editor>>,
    mut bench: ResMut<Workbench>,
    mut movable: Query<(&mut Transform, &mut Projection)>,
) {
    let lens = cameras
        .lens(bench.steering.pixels_per_point)
        .filter(|_| bench.steering.pixels_per_point > 0.0);
    let Some((lens, board)) = lens.zip(board) else { return };
    let area =
        if editor.visible { bench.board_area.intersect(lens.viewport()) } else { lens.viewport() };
    let asked = bench.steering.motion.take().and_then(|Motion { from, to, zoom }| {
        let size = lens.spot(lens.tile_at(from, &board)?)?.size;
        Some(Move {
            grabbed: lens.to_board(from)?,
            to: lens.to_board(to)?,
            zoom: limit(zoom, size, area, &board),
        })
    });
    let Some(Move { grabbed, to, zoom }) =
        asked.or_else(|| fit(lens, area, &board).filter(|_| bench.steering.fitting))
    else {
        return;
    };
    let Some((mut transform, mut projection)) =
        cameras.chosen().and_then(|camera| movable.get_mut(camera).ok())
    else {
        return;
    };
    let [grabbed, to] = [grabbed, to].map(|point| lens.layout.point_to_world(point));
    let mut nearer = (to - transform.translation) * (1.0 - zoom.recip());
    if let Projection::Orthographic(projection) = &mut *projection {
        projection.scale /= zoom;
        nearer = nearer.reject_from_normalized(*transform.forward());
    }
    transform.translation += grabbed - to + nearer;
}

/// A [`Motion`] in points on the board.
struct Move {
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

/// What brings the board nearer to filling `area`. In perspective that takes a few frames.
fn fit(lens: Lens, area: egui::Rect, board: &Board) -> Option<Move> {
    const MARGIN: f32 = 16.0;
    let room = Some(area.shrink(MARGIN))
        .filter(|room| room.is_positive() && board.size().min_element() > 0)?;
    let to = lens.to_board(room.center())?;
    let Some(corners) = lens.outline(board.origin(), board.origin() + board.size().as_ivec2() - 1)
    else {
        // Part of the board is behind the camera.
        return Some(Move {
            grabbed: board.origin().as_vec2() + board.size().as_vec2() / 2.0,
            to,
            zoom: 0.5,
        });
    };
    let seen = egui::Rect::from_points(&corners);
    let zoom = (room.size() / seen.size()).min_elem();
    let settled = (zoom - 1.0).abs() < 0.002 && seen.center().distance(room.center()) < 0.5;
    (!settled && zoom.is_normal()).then_some(Move {
        grabbed: lens.to_board(seen.center())?,
        to,
        zoom,
    })
}
