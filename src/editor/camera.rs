//! Choosing the camera to look through.

use bevy::{
    camera::{RenderTarget, visibility::RenderLayers},
    ecs::system::SystemParam,
    prelude::*,
    window::{PrimaryWindow, WindowRef},
};
use bevy_egui::egui;

use super::{EditorCamera, screen_map::ScreenMap};
use crate::board::BoardLayout;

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
