//! The view's two materials, each for 2D and for 3D.
//!
//! The shaders import nothing, so that one text serves every supported Bevy. They are written for
//! the 2D pipeline, and the two numbers that differ in 3D are replaced.

use bevy::{
    asset::uuid_handle,
    prelude::*,
    render::render_resource::AsBindGroup,
    shader::ShaderRef,
    sprite_render::{AlphaMode2d, Material2d, Material2dPlugin},
};

use super::placement::Layer;
use crate::board::BoardPlane;

const TILES_SOURCE: &str = include_str!("tiles.wgsl");
const MARKERS_SOURCE: &str = include_str!("markers.wgsl");
const TILES: Handle<Shader> = uuid_handle!("5d0b8f0e-3c57-4b1a-9a43-6f1d2c7e8a01");
const MARKERS: Handle<Shader> = uuid_handle!("5d0b8f0e-3c57-4b1a-9a43-6f1d2c7e8a02");

pub(super) fn plugin(app: &mut App) {
    add_shader(app, &TILES, "tiles", TILES_SOURCE.into());
    add_shader(app, &MARKERS, "markers", MARKERS_SOURCE.into());
    app.add_plugins((
        Material2dPlugin::<TileMaterial>::default(),
        Material2dPlugin::<MarkerMaterial>::default(),
    ));
    #[cfg(feature = "3d")]
    app.add_plugins(three_d::plugin);
}

fn add_shader(app: &mut App, handle: &Handle<Shader>, name: &str, source: String) {
    let shader = Shader::from_wgsl(source, format!("bevy_gridflow/{name}.wgsl"));
    // Inserting fails only for an id that has been dropped, which a UUID never is.
    app.world_mut().resource_mut::<Assets<Shader>>().insert(handle, shader).ok();
}

/// What all chunks share. `tiles.wgsl` reads it as three vectors.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Shading {
    /// The lowest distance and the highest, the front of the wave or −1, and a chunk's own opacity.
    pub(super) distances: Vec4,
    /// 1 or 0 for the terrain, the heat map and the unreachable tiles, and the number of the colour
    /// space to write.
    pub(super) layers: Vec4,
    /// 0 for squares, 1 for hexagons or 2 for diamonds; 1 if columns are staggered; 1 if a chunk's
    /// first line is shifted; and how far a tile reaches across the lines.
    pub(super) shape: Vec4,
}

#[derive(Asset, AsBindGroup, Clone, Default, TypePath)]
pub(super) struct TileMaterial {
    #[uniform(0)]
    pub(super) distances: Vec4,
    #[uniform(0)]
    pub(super) layers: Vec4,
    #[uniform(0)]
    pub(super) shape: Vec4,
    #[texture(1, sample_type = "u_int")]
    pub(super) texels: Handle<Image>,
    /// How many storeys below the one that is shown it is.
    #[cfg_attr(not(feature = "3d"), expect(dead_code, reason = "2D cameras sort by height"))]
    pub(super) depth: i32,
}

#[derive(Asset, AsBindGroup, Clone, TypePath)]
pub(super) struct MarkerMaterial {
    #[cfg_attr(not(feature = "3d"), expect(dead_code, reason = "2D cameras sort by height"))]
    pub(super) layer: Layer,
}

impl Material2d for TileMaterial {
    fn fragment_shader() -> ShaderRef {
        TILES.into()
    }

    fn alpha_mode(&self) -> AlphaMode2d {
        AlphaMode2d::Blend
    }
}

impl Material2d for MarkerMaterial {
    fn fragment_shader() -> ShaderRef {
        MARKERS.into()
    }

    fn alpha_mode(&self) -> AlphaMode2d {
        AlphaMode2d::Blend
    }
}

#[cfg(not(feature = "3d"))]
pub(super) use bevy::sprite_render::Material2d as ViewMaterial;
#[cfg(feature = "3d")]
pub(super) use three_d::ViewMaterial;

/// Makes `entity` draw for the kind of camera that suits `plane`.
pub(super) fn attach<M: ViewMaterial>(
    entity: &mut EntityCommands,
    plane: BoardPlane,
    mesh: Handle<Mesh>,
    material: Handle<M>,
) {
    match plane {
        #[cfg(feature = "3d")]
        BoardPlane::Xz => _ = entity.insert((Mesh3d(mesh), MeshMaterial3d(material))),
        #[cfg(not(feature = "3d"))]
        BoardPlane::Xz => {
            warn_once!("drawing a board in the XZ plane needs bevy_gridflow's feature `3d`")
        }
        _ => _ = entity.insert((Mesh2d(mesh), MeshMaterial2d(material))),
    }
}

#[cfg(feature = "3d")]
mod three_d {
    use super::*;

    const TILES: Handle<Shader> = uuid_handle!("5d0b8f0e-3c57-4b1a-9a43-6f1d2c7e8a03");
    const MARKERS: Handle<Shader> = uuid_handle!("5d0b8f0e-3c57-4b1a-9a43-6f1d2c7e8a04");

    pub(in crate::view) trait ViewMaterial: Material2d + Material {}

    pub(super) fn plugin(app: &mut App) {
        add_shader(app, &TILES, "tiles_3d", TILES_SOURCE.replace("@group(2)", "@group(3)"));
        add_shader(
            app,
            &MARKERS,
            "markers_3d",
            MARKERS_SOURCE.replace("@location(4)", "@location(5)"),
        );
        app.add_plugins((
            MaterialPlugin::<TileMaterial>::default(),
            MaterialPlugin::<MarkerMaterial>::default(),
        ));
    }

    /// Bevy sorts translucent meshes by their centres, which misorders meshes as wide as the board.
    /// This has the tiles and fences drawn before the game's own, and the markers after them.
    fn sorting_bias(layer: Layer) -> f32 {
        match layer {
            Layer::Tiles => -1e5,
            Layer::Fences => -5e4,
            Layer::Markers => 1e5,
        }
    }

    macro_rules! flat_material {
        ($material:ty, $shader:expr, $bias_of:expr) => {
            impl ViewMaterial for $material {}

            impl Material for $material {
                fn fragment_shader() -> ShaderRef {
                    $shader.into()
                }

                fn alpha_mode(&self) -> AlphaMode {
                    AlphaMode::Blend
                }

                fn depth_bias(&self) -> f32 {
                    $bias_of(self)
                }

                fn enable_prepass() -> bool {
                    false
                }

                fn enable_shadows() -> bool {
                    false
                }
            }
        };
    }

    flat_material!(TileMaterial, TILES, |material: &TileMaterial| sorting_bias(Layer::Tiles)
        * (1 + material.depth) as f32);
    flat_material!(MarkerMaterial, MARKERS, |material: &MarkerMaterial| sorting_bias(
        material.layer
    ));
}
