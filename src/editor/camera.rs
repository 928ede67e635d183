//! Choosing the camera to look through, and the one to draw the panel on.

use std::cmp::Reverse;

use bevy::{
    camera::{RenderTarget, visibility::RenderLayers},
    ecs::{query::QueryData, system::SystemParam},
    prelude::*,
    sprite::Anchor,
    window::{PrimaryWindow, WindowRef},
};
use bevy_egui::egui::{self, Pos2};

use super::{Editor, EditorCamera, screen_map::ScreenMap};
use crate::board::BoardLayout;

#[derive(QueryData)]
struct GameCamera {
    entity: Entity,
    camera: &'static Camera,
    transform: &'static GlobalTransform,
    target: &'static RenderTarget,
    layers: Option<&'static RenderLayers>,
    marked: Has<EditorCamera>,
}

impl GameCameraItem<'_, '_> {
    /// In physical pixels. With no viewport it is unbounded, because a new camera does not yet know
    /// the size of its window.
    fn bounds(&self) -> URect {
        self.camera.viewport.as_ref().map_or(URect { min: UVec2::ZERO, max: UVec2::MAX }, |it| {
            URect {
                min: it.physical_position,
                max: it.physical_position.saturating_add(it.physical_size),
            }
        })
    }

    fn area(&self) -> u64 {
        self.bounds().size().as_u64vec2().element_product()
    }

    fn sees(&self, layers: Option<&RenderLayers>) -> bool {
        self.layers.unwrap_or_default().intersects(layers.unwrap_or_default())
    }

    /// In egui's points.
    fn viewport(&self, pixels_per_point: f32) -> Option<egui::Rect> {
        Some(in_points(self.camera.physical_viewport_rect()?.as_rect(), pixels_per_point))
    }

    fn clip_from_world(&self) -> Mat4 {
        self.camera.clip_from_view() * self.transform.to_matrix().inverse()
    }
}

#[derive(SystemParam)]
pub(super) struct Cameras<'w, 's> {
    cameras: Query<'w, 's, GameCamera>,
    sprites: Query<
        'w,
        's,
        (
            &'static Sprite,
            &'static Anchor,
            &'static GlobalTransform,
            &'static InheritedVisibility,
            Option<&'static RenderLayers>,
        ),
    >,
    primary: Query<'w, 's, (), With<PrimaryWindow>>,
    layout: Option<Res<'w, BoardLayout>>,
    editor: Option<Res<'w, Editor>>,
}

impl Cameras<'_, '_> {
    /// The active cameras of the primary window.
    fn on_window(&self) -> impl Iterator<Item = GameCameraItem<'_, '_>> {
        self.cameras.iter().filter(|it| {
            it.camera.is_active
                && match it.target {
                    RenderTarget::Window(WindowRef::Primary) => true,
                    RenderTarget::Window(WindowRef::Entity(window)) => {
                        self.primary.contains(*window)
                    }
                    _ => false,
                }
        })
    }

    /// Those that can show the board. One with no render layers, such as a game keeps for its HUD
    /// alone, is left out.
    fn showing(&self) -> impl Iterator<Item = GameCameraItem<'_, '_>> {
        self.on_window().filter(|it| it.layers.is_none_or(|layers| layers.iter().next().is_some()))
    }

    /// The camera that shows the board in the window, itself or as another camera's image.
    fn main(&self) -> Option<GameCameraItem<'_, '_>> {
        self.showing().max_by_key(|it| (it.marked, it.area(), Reverse(it.camera.order)))
    }

    fn looked_through(&self) -> Option<GameCameraItem<'_, '_>> {
        let main = self.main();
        if main.as_ref().is_some_and(|main| main.marked) {
            return main;
        }
        let to_image = |it: &GameCameraItem| {
            it.marked && it.camera.is_active && it.target.as_image().is_some()
        };
        self.cameras.iter().filter(to_image).min_by_key(|it| it.camera.order).or(main)
    }

    /// The camera that the editor looks through.
    pub(super) fn chosen(&self) -> Option<Entity> {
        self.looked_through().map(|it| it.entity)
    }

    /// The camera for egui: the last to draw over all of the main one's view, since it would cover a
    /// panel on any earlier one. A minimap does not qualify, as egui would shrink to its viewport.
    pub(super) fn topmost(&self) -> Option<Entity> {
        let main = self.main().or_else(|| self.on_window().max_by_key(|it| it.area()))?.bounds();
        let window = self.on_window().find_map(|it| it.camera.physical_target_size());
        let main = main.intersect(URect { min: UVec2::ZERO, max: window.unwrap_or(UVec2::MAX) });
        let covering = self.on_window().filter(|it| it.bounds().intersect(main) == main);
        covering.max_by_key(|it| it.camera.order).map(|it| it.entity)
    }

    pub(super) fn screen_map(&self, pixels_per_point: f32) -> Option<ScreenMap> {
        let (chosen, layout) = (self.looked_through()?, **self.layout.as_ref()?);
        let Some(image) = chosen.target.as_image() else {
            let viewport = chosen.viewport(pixels_per_point)?;
            return Some(ScreenMap::new(chosen.clip_from_world(), viewport, layout));
        };
        let size = chosen.camera.physical_target_size()?.as_vec2();
        let Rect { min, max } = chosen.camera.physical_viewport_rect()?.as_rect();
        let [top_left, top_right, bottom_left] = [min, min.with_x(max.x), min.with_y(max.y)]
            .map(|pixel| self.locate_pixel(image, size, pixel, pixels_per_point));
        let corners = [top_left?, top_right?, bottom_left?];
        Some(ScreenMap::between_corners(chosen.clip_from_world(), corners, layout))
    }

    /// Where the window shows `pixel` of `image`, which is `size` pixels large.
    fn locate_pixel(
        &self,
        image: &Handle<Image>,
        size: Vec2,
        pixel: Vec2,
        pixels_per_point: f32,
    ) -> Option<Pos2> {
        if let Some(area) = self.editor.as_ref().and_then(|editor| editor.image_area) {
            let scale = self.on_window().find_map(|it| it.camera.target_scaling_factor())?;
            let share = pixel / size;
            return Some(
                in_points(area, pixels_per_point / scale).lerp_inside(egui::vec2(share.x, share.y)),
            );
        }
        let sprites = self
            .sprites
            .iter()
            .filter(|(sprite, _, _, visible, _)| sprite.image == *image && visible.get());
        let shown = sprites.filter_map(|(sprite, anchor, transform, _, layers)| {
            let viewer = self.showing().filter(|it| it.sees(layers)).max_by_key(|it| it.area())?;
            Some((
                viewer,
                transform.transform_point(on_sprite(sprite, anchor, size, pixel).extend(0.0)),
            ))
        });
        let Some((viewer, point)) = shown.max_by_key(|(viewer, _)| viewer.area()) else {
            warn_once!(
                "the editor cannot paint: its camera renders to an image that no sprite shows. \
                 Say where the image is with `Editor::set_image_area`"
            );
            return None;
        };
        let clip = viewer.clip_from_world().project_point3(point);
        Some(
            viewer
                .viewport(pixels_per_point)?
                .lerp_inside(egui::vec2(1.0 + clip.x, 1.0 - clip.y) / 2.0),
        )
    }
}

/// Where `sprite` draws `pixel` of its image, in the sprite's own space.
fn on_sprite(sprite: &Sprite, anchor: &Anchor, image_size: Vec2, pixel: Vec2) -> Vec2 {
    let part = sprite.rect.unwrap_or(Rect { min: Vec2::ZERO, max: image_size });
    // An image's rows run down, and the world's y runs up.
    let flips = BVec2::new(sprite.flip_x, !sprite.flip_y);
    let share = (pixel - part.center()) / part.size();
    (Vec2::select(flips, -share, share) - anchor.0) * sprite.custom_size.unwrap_or(part.size())
}

fn in_points(rect: Rect, units_per_point: f32) -> egui::Rect {
    let [min, max] =
        [rect.min, rect.max].map(|corner| egui::pos2(corner.x, corner.y) / units_per_point);
    egui::Rect { min, max }
}

/// Where other cameras, such as a minimap's, draw over part of the main one's view.
pub(super) fn insets(In(pixels_per_point): In<f32>, cameras: Cameras) -> Vec<egui::Rect> {
    let Some(main) = cameras.main() else { return Vec::new() };
    let is_inset = |other: &GameCameraItem| {
        other.camera.order > main.camera.order
            && other.camera.physical_viewport_rect() != main.camera.physical_viewport_rect()
            && other.camera.viewport.is_some()
    };
    cameras.showing().filter(is_inset).filter_map(|it| it.viewport(pixels_per_point)).collect()
}

pub(super) fn screen_map(In(pixels_per_point): In<f32>, cameras: Cameras) -> Option<ScreenMap> {
    cameras.screen_map(pixels_per_point)
}
