//! Drawing the board, a heat map of a field, fences, links, goals and agents. It needs the feature
//! `view`.
//!
//! The board is drawn from textures of 128×128 tiles, and only those that changed and are in sight
//! are made again. Fences are one mesh, and goals and agents another. A board in the XY plane is
//! drawn for 2D cameras, and one in the XZ plane for 3D cameras, which needs the feature `3d`.
//!
//! It shows the [storey](crate::board::BoardLayout::on_storey) that the layout is on, and faintly the one
//! below, or in 3D all below.

mod chunks;
mod color_space;
mod fences;
mod markers;
mod materials;
mod placement;
mod quads;
mod texels;
#[cfg(test)]
mod webgl_tests;

use bevy::{
    camera::visibility::{RenderLayers, VisibilitySystems},
    prelude::*,
};

pub use markers::MarkerColor;
#[cfg(feature = "editor")]
pub(crate) use markers::agent_drawn_at;

use crate::{
    field::Field,
    plugin::{GridflowSystems, MainField},
};

/// Draws the board as [`BoardView`] says. It spawns no camera.
///
/// Add it after Bevy's `DefaultPlugins`. The editor adds it too, and twice does no harm.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct GridflowViewPlugin;

impl Plugin for GridflowViewPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<BoardView>().register_type::<(BoardView, MarkerColor)>();
        if app.world().contains_resource::<chunks::Chunks>() {
            return;
        }
        if !app.world().contains_resource::<Assets<Shader>>() {
            return warn!(
                "the board will not be drawn: add the view after Bevy's `DefaultPlugins`"
            );
        }
        app.add_plugins(materials::plugin)
            .init_resource::<chunks::Chunks>()
            .init_resource::<color_space::ColorSpace>()
            .add_systems(
                PostUpdate,
                (
                    hide_if_removed,
                    color_space::follow_camera,
                    (
                        (chunks::arrange, chunks::paint, chunks::shade).chain(),
                        fences::draw,
                        markers::draw,
                    ),
                )
                    .chain()
                    .after(GridflowSystems::Transforms)
                    .before(TransformSystems::Propagate)
                    .before(VisibilitySystems::CalculateBounds)
                    .before(bevy::asset::AssetEventSystems),
            )
            .add_systems(
                PostUpdate,
                placement::follow_layout
                    .after(TransformSystems::Propagate)
                    .before(VisibilitySystems::CheckVisibility),
            );
    }

    fn is_unique(&self) -> bool {
        false
    }
}

fn hide_if_removed(view: Option<Res<BoardView>>, mut commands: Commands) {
    if view.is_none() {
        commands.insert_resource(BoardView::hidden());
    }
}

/// What the view draws. With everything off it costs nothing.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::prelude::*;
/// // Only a heat map, to lay over the game's own art.
/// let mut view = BoardView::hidden();
/// view.heat_map = true;
/// # App::new()
/// .insert_resource(view);
/// ```
#[derive(Resource, Clone, Debug, PartialEq, Reflect)]
#[reflect(Resource, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[type_path = "bevy_gridflow::view"]
pub struct BoardView {
    /// The tiles and fences, in the colours of [`Terrains`](crate::board::Terrains). Without them the
    /// heat map is translucent.
    pub terrain: bool,
    /// Links, goals and agents, and fences even without the tiles.
    pub markers: bool,
    /// Distances, from yellow at the goals through green and blue to violet. Lightness falls all the
    /// way, so it reads with any colour vision.
    pub heat_map: bool,
    /// Stripes on the passable tiles that have no distance.
    pub unreachable: bool,
    /// The field that those two show, in place of the main one.
    pub field: Option<Entity>,
    /// Shows the heat map only this far from the goals, from 0 to 1, with a bright front.
    pub wave: Option<f32>,
    /// How far above the board's plane to draw, in world units. By default that is just under the
    /// plane with `terrain`, and just over it without.
    pub lift: Option<f32>,
    /// Which cameras see it.
    pub layers: RenderLayers,
}

/// The terrain, the markers and the heat map of the main field.
impl Default for BoardView {
    fn default() -> Self {
        Self { terrain: true, markers: true, heat_map: true, ..Self::hidden() }
    }
}

impl BoardView {
    /// Draws nothing.
    pub fn hidden() -> Self {
        Self {
            terrain: false,
            markers: false,
            heat_map: false,
            unreachable: false,
            field: None,
            wave: None,
            lift: None,
            layers: default(),
        }
    }

    fn shows_field(&self) -> bool {
        self.heat_map || self.unreachable || self.wave.is_some()
    }

    /// The field that it shows, falling back on the main one if the chosen one is gone.
    fn shown<'a>(&self, fields: &'a Query<(&Field, Has<MainField>)>) -> Option<&'a Field> {
        let chosen = self.field.and_then(|field| fields.get(field).ok());
        let shown = chosen.or_else(|| fields.iter().find(|&(_, main)| main));
        shown.filter(|_| self.shows_field()).map(|(field, _)| field)
    }
}
