//! The squares that the board is drawn in, and which of them need painting again.

use std::time::Duration;

use bevy::{
    asset::RenderAssetUsages, camera::visibility::RenderLayers, platform::time::Instant, prelude::*,
};

use super::{
    BoardView,
    color_space::ColorSpace,
    materials::{self, Shading, TileMaterial},
    placement::{Layer, OnBoard},
    texels::{self, CHUNK, Painter, Span},
};
use crate::{
    board::{Board, BoardLayout, BoardPlane, BoardShape, OnStorey, Revision, Terrains},
    field::Field,
    plugin::MainField,
};

/// How long a frame may spend on painting. The chunks that are left wait for the next.
const FRAME_BUDGET: Duration = Duration::from_millis(6);

/// So many chunks are cheap to paint unseen.
const FEW_CHUNKS: usize = 16;
const OPACITY_BELOW: f32 = 0.45;
/// Where the storey below is in the same place, it shows through by this.
const OPACITY_OVER_ANOTHER: f32 = 0.88;

struct Chunk {
    entity: Entity,
    corner: IVec2,
    opacity: f32,
    material: Handle<TileMaterial>,
    /// `None` until it first comes into sight.
    texels: Option<Handle<Image>>,
    span: Span,
    stale: bool,
}

/// Everything that the chunks' entities depend on.
#[derive(PartialEq)]
struct Arrangement {
    /// The bottom left tile of the first chunk, on the storey that is shown.
    origin: IVec2,
    size: IVec2,
    /// That one, and those below it.
    storeys: i32,
    shape: BoardShape,
    plane: BoardPlane,
    layers: RenderLayers,
}

#[derive(Resource, Default)]
pub(super) struct Chunks {
    arrangement: Option<Arrangement>,
    /// From the top storey, and by rows from the bottom.
    list: Vec<Chunk>,
    count: IVec2,
    board: Revision,
    field: Option<Revision>,
    /// Where painting goes on from, so that every chunk gets its turn.
    cursor: usize,
    shading: Option<Shading>,
}

impl Chunks {
    /// Marks the chunks that show `tiles`, or all if that is `None`.
    fn invalidate(&mut self, tiles: Option<impl Iterator<Item = IVec2>>) {
        let (Some(tiles), Some(Arrangement { origin, shape, .. })) = (tiles, &self.arrangement)
        else {
            return self.list.iter_mut().for_each(|chunk| chunk.stale = true);
        };
        let rim = texels::rim(*shape);
        for tile in tiles.filter(|tile| tile.storey() <= origin.storey()) {
            let first = (origin.storey() - tile.storey()) * self.count.element_product();
            let tile = tile.on_storey(origin.storey());
            for corner in [ivec2(-rim, -rim), ivec2(rim, rim), ivec2(rim, -rim), ivec2(-rim, rim)] {
                let at = ((tile - origin + corner) / CHUNK).min(self.count - 1).max(IVec2::ZERO);
                if let Some(chunk) =
                    self.list.get_mut((first + at.y * self.count.x + at.x) as usize)
                {
                    chunk.stale = true;
                }
            }
        }
    }
}

pub(super) fn arrange(
    board: Option<Res<Board>>,
    layout: Option<Res<BoardLayout>>,
    view: Res<BoardView>,
    alive: Query<(), With<ViewVisibility>>,
    mut chunks: ResMut<Chunks>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut images: ResMut<Assets<Image>>,
    mut tile_materials: ResMut<Assets<TileMaterial>>,
    mut commands: Commands,
) {
    let wanted =
        board.zip(layout).filter(|_| view.terrain || view.shows_field()).map(|(board, layout)| {
            // Staggered tiles stick out of the rectangle that squares would fill.
            let overhang = i32::from(board.shape().stagger().is_some());
            let up_to_shown = layout.storey() + 1 - board.storeys().start;
            Arrangement {
                origin: board.bounds(layout.storey()).min - overhang,
                storeys: if layout.plane() == BoardPlane::Xy {
                    up_to_shown.min(2)
                } else {
                    up_to_shown
                },
                size: board.size().as_ivec2() + 2 * overhang,
                shape: board.shape(),
                plane: layout.plane(),
                layers: view.layers.clone(),
            }
        });
    // The chunks are spawned again if the game despawned them, as in a sweep between scenes.
    if wanted == chunks.arrangement
        && chunks.list.first().is_none_or(|chunk| alive.contains(chunk.entity))
    {
        return;
    }
    for chunk in std::mem::take(&mut *chunks).list {
        commands.entity(chunk.entity).try_despawn();
    }
    let Some(arrangement) = wanted else { return };

    let mut mesh = Mesh::from(Rectangle::from_length(CHUNK as f32));
    // Ray casts and mesh picking read vertices from the main world. With none there, they pass through
    // to the game's own ground. The markers have no `Aabb`, which has the same effect.
    mesh.asset_usage = RenderAssetUsages::RENDER_WORLD;
    let mesh = meshes.add(mesh);
    let blank = images.add(texels::blank(1));
    chunks.count = (arrangement.size + CHUNK - 1) / CHUNK;
    let per_storey = chunks.count.element_product();
    for index in 0..per_storey * arrangement.storeys {
        let (depth, index) = (index / per_storey, index % per_storey);
        let corner = arrangement.origin.on_storey(arrangement.origin.storey() - depth)
            + IVec2::new(index % chunks.count.x, index / chunks.count.x) * CHUNK;
        let middle = corner.on_storey(0).as_vec2() + (CHUNK - 1) as f32 / 2.0;
        let opacity = match depth {
            0 if arrangement.storeys > 1 && arrangement.plane == BoardPlane::Xy => {
                OPACITY_OVER_ANOTHER
            }
            0 => 1.0,
            _ => OPACITY_BELOW,
        };
        let material =
            tile_materials.add(TileMaterial { texels: blank.clone(), depth, ..default() });
        let mut entity = commands.spawn((
            Name::new("Board chunk"),
            OnBoard { origin: middle, depth, layer: Layer::Tiles },
            Visibility::Visible,
            arrangement.layers.clone(),
        ));
        materials::attach(&mut entity, arrangement.plane, mesh.clone(), material.clone());
        chunks.list.push(Chunk {
            entity: entity.id(),
            corner,
            opacity,
            material,
            texels: None,
            span: Span::EMPTY,
            stale: true,
        });
    }
    chunks.arrangement = Some(arrangement);
}

pub(super) fn paint(
    board: Option<Res<Board>>,
    terrains: Option<Res<Terrains>>,
    view: Res<BoardView>,
    fields: Query<(&Field, Has<MainField>)>,
    visibilities: Query<&ViewVisibility>,
    mut chunks: ResMut<Chunks>,
    mut images: ResMut<Assets<Image>>,
    mut tile_materials: ResMut<Assets<TileMaterial>>,
) {
    let (Some(board), Some(terrains), chunks) = (board, terrains, &mut *chunks) else { return };
    let field = view.shown(&fields);
    let edits = board.changes_since(chunks.board).filter(|_| !terrains.is_changed());
    chunks.invalidate(edits);
    if field.is_some() || chunks.field.is_some() {
        let changes =
            field.zip(chunks.field).and_then(|(field, revision)| field.changes_since(revision));
        chunks.invalidate(changes);
    }
    (chunks.board, chunks.field) = (board.revision(), field.map(Field::revision));

    let (start, mut painter) = (Instant::now(), None);
    let are_few = chunks.list.len() <= FEW_CHUNKS;
    for _ in 0..chunks.list.len() {
        chunks.cursor = (chunks.cursor + 1) % chunks.list.len();
        let chunk = &mut chunks.list[chunks.cursor];
        // Bevy computes visibility after this system, so a new chunk is blank for a frame. Painting
        // unseen spares a small board that flicker.
        if !chunk.stale || !(are_few || visibilities.get(chunk.entity).is_ok_and(|seen| seen.get()))
        {
            continue;
        }
        let painter = painter.get_or_insert_with(|| Painter::new(&board, &terrains, field));
        let (image, span) = painter.paint(chunk.corner);
        (chunk.span, chunk.stale) = (span, false);
        let texels = chunk.texels.get_or_insert_with(|| {
            let texels = images.reserve_handle();
            if let Some(mut material) = tile_materials.get_mut(&chunk.material) {
                material.texels = texels.clone();
            }
            texels
        });
        // The handle is strong, so its id is still valid.
        images.insert(&*texels, image).ok();
        if start.elapsed() > FRAME_BUDGET {
            break;
        }
    }
}

pub(super) fn shade(
    view: Res<BoardView>,
    layout: Option<Res<BoardLayout>>,
    space: Res<ColorSpace>,
    mut chunks: ResMut<Chunks>,
    mut tile_materials: ResMut<Assets<TileMaterial>>,
) {
    let (Some(layout), Some(arrangement)) = (layout, &chunks.arrangement) else { return };
    let span = chunks.list.iter().map(|chunk| chunk.span).fold(Span::EMPTY, Span::union);
    let wave = view.wave.map_or(-1.0, |front| front.max(0.0));
    let layers = [view.terrain, view.heat_map || view.wave.is_some(), view.unreachable];
    let shading = Shading {
        distances: Vec4::new(span.lowest, span.highest, wave, 0.0),
        layers: Vec3::from(layers.map(f32::from)).extend(f32::from(*space as u8)),
        shape: describe_shape(&layout.with_shape(arrangement.shape), arrangement.origin),
    };
    if chunks.shading.replace(shading) != Some(shading) {
        for chunk in &chunks.list {
            if let Some(mut material) = tile_materials.get_mut(&chunk.material) {
                material.distances = shading.distances.with_w(chunk.opacity);
                material.layers = shading.layers;
                material.shape = shading.shape;
            }
        }
    }
}

/// [`Shading::shape`], for chunks that start at `corner`. Their side is even, so all start alike.
fn describe_shape(layout: &BoardLayout, corner: IVec2) -> Vec4 {
    let (kind, stagger) = match layout.shape() {
        BoardShape::Hexagons(stagger) => (1.0, stagger),
        BoardShape::Diamonds(stagger) => (2.0, stagger),
        _ => return Vec4::ZERO,
    };
    let across = if stagger.is_by_rows() { Vec2::Y } else { Vec2::X };
    let tip = layout.tile_corners(IVec2::ZERO).map(|it| it.dot(across)).fold(0.0, f32::max);
    Vec4::new(kind, across.x, stagger.is_shifted(corner).into(), tip)
}

#[cfg(test)]
mod tests {
    use bevy::camera::visibility::SetViewVisibility;

    use super::*;
    use crate::prelude::*;

    /// Runs frames until painting has caught up, and returns how many textures were written.
    fn uploads(app: &mut App) -> usize {
        let frame = |_| {
            app.update();
            let mut events = app.world_mut().resource_mut::<Messages<AssetEvent<Image>>>();
            let writes =
                |event: &_| matches!(event, AssetEvent::Added { .. } | AssetEvent::Modified { .. });
            events.drain().filter(writes).count()
        };
        (0..10).map(frame).sum()
    }

    #[test]
    fn only_chunks_that_changed_and_are_in_sight_are_painted() {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, AssetPlugin::default(), GridflowPlugin::default()))
            .init_asset::<Mesh>()
            .init_asset::<Image>()
            .init_asset::<TileMaterial>()
            .init_resource::<BoardView>()
            .init_resource::<Chunks>()
            .insert_resource(Board::new(1024, 1024))
            .add_systems(PostUpdate, (arrange, paint).chain().after(GridflowSystems::Fields));
        app.world_mut().spawn((Goal::default(), Tile::new(0, 0)));
        assert_eq!(uploads(&mut app), 1, "the blank one that all chunks start with");

        for index in [0, 1, 2] {
            let chunk = app.world().resource::<Chunks>().list[index].entity;
            app.world_mut().get_mut::<ViewVisibility>(chunk).unwrap().set_visible();
        }
        assert_eq!([uploads(&mut app), uploads(&mut app)], [3, 0]);

        // Inside a chunk, on the edge between two, and out of sight.
        for (tile, expected) in [([50, 50], 1), ([CHUNK, 60], 2), ([900, 900], 0)] {
            app.world_mut().resource_mut::<Board>().set(tile.into(), Terrain::WALL);
            assert_eq!(uploads(&mut app), expected);
        }
    }
}
