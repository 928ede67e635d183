//! Links, goals and agents, as one mesh of quads.

use bevy::{
    asset::RenderAssetUsages,
    camera::visibility::NoFrustumCulling,
    ecs::{entity::EntityHashMap, query::QueryData, system::SystemParam},
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
};

use super::{
    BoardView,
    color_space::ColorSpace,
    materials::{self, MarkerMaterial},
};
use crate::{
    board::{Board, BoardLayout, BoardPlane},
    field::{Field, Goal},
    plugin::{AgentState, Follows, Glide, GoalOf, MainField, ManualTransform, Tile},
};

/// The colour in which the view draws this agent or goal, or on a field, all of that field's.
///
/// Without it, those of the main field are white, and each other field has a colour of its own.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[expect(clippy::exhaustive_structs, reason = "it is a colour and nothing else")]
pub struct MarkerColor(pub Color);

/// From the palette of Okabe and Ito, lightened to stand out on the heat map.
const FIELD_COLORS: [Srgba; 4] = [
    Srgba::rgb(1.0, 0.66, 0.2),
    Srgba::rgb(0.45, 0.78, 1.0),
    Srgba::rgb(0.98, 0.58, 0.8),
    Srgba::rgb(1.0, 0.45, 0.25),
];
const LINK_COLOR: Srgba = Srgba::rgb(1.0, 0.62, 0.92);

/// In the order that `markers.wgsl` numbers them.
#[derive(Clone, Copy)]
enum Shape {
    Disc,
    Ring,
    Target,
    Diamond,
    Line,
}

#[derive(Clone, Copy, PartialEq)]
struct Quad {
    middle: Vec2,
    /// From the middle to the middles of two sides.
    half_sides: [Vec2; 2],
    shape: u8,
    color: LinearRgba,
}

impl Quad {
    fn square(middle: Vec2, side: f32, shape: Shape, color: LinearRgba) -> Self {
        Self {
            middle,
            half_sides: Vec2::AXES.map(|axis| axis * side / 2.0),
            shape: shape as u8,
            color,
        }
    }

    fn line(from: Vec2, to: Vec2, color: LinearRgba) -> Self {
        let half_sides = [(to - from) / 2.0, (to - from).normalize_or_zero().perp() * 0.07];
        Self { middle: from.midpoint(to), half_sides, shape: Shape::Line as u8, color }
    }
}

#[derive(QueryData)]
pub(super) struct MarkerSource {
    tile: &'static Tile,
    transform: &'static Transform,
    manual: Has<ManualTransform>,
    color: Option<&'static MarkerColor>,
}

#[derive(SystemParam)]
pub(super) struct MarkerSources<'w, 's> {
    glide: Option<Res<'w, Glide>>,
    fields: Query<
        'w,
        's,
        (Entity, Option<&'static Name>, Option<&'static MarkerColor>, Has<MainField>),
        With<Field>,
    >,
    goals: Query<'w, 's, (MarkerSource, Option<&'static GoalOf>), With<Goal>>,
    agents: Query<'w, 's, (MarkerSource, &'static AgentState, Option<&'static Follows>)>,
}

impl MarkerSources<'_, '_> {
    /// The colour of the main field, and those of all fields.
    fn field_colors(&self) -> (LinearRgba, EntityHashMap<LinearRgba>) {
        let mut fields: Vec<_> = self.fields.iter().collect();
        fields.sort_by_key(|&(entity, name, ..)| (name.map(Name::as_str), entity.index()));
        let (mut main_color, mut spare) = (LinearRgba::WHITE, FIELD_COLORS.into_iter().cycle());
        let colors = fields.into_iter().map(|(entity, _, chosen, main)| {
            let given = if main { None } else { spare.next() }.unwrap_or(Srgba::WHITE);
            let color = chosen.map_or(given.into(), |chosen| chosen.0.to_linear());
            if main {
                main_color = color;
            }
            (entity, color)
        });
        let colors = colors.collect();
        (main_color, colors)
    }

    fn list(&self, board: &Board, layout: &BoardLayout, quads: &mut Vec<Quad>) {
        let link_color = LinearRgba::from(LINK_COLOR);
        for link in board.links() {
            let (from, to) = (link.start().as_vec2(), link.end().as_vec2());
            quads.push(Quad::line(from, to, link_color.with_alpha(0.3)));
            quads.push(Quad::square(from, 1.1, Shape::Diamond, link_color));
            quads.push(Quad::square(
                to,
                if link.is_two_way() { 1.1 } else { 0.6 },
                Shape::Diamond,
                link_color,
            ));
        }
        let (main_color, field_colors) = self.field_colors();
        let glides = self.glide.as_deref().is_some_and(|glide| *glide != Glide::Off);
        let quad = |source: MarkerSourceItem, field: Option<Entity>, side, shape| {
            let follows = glides && !source.manual;
            let middle = if follows {
                layout.world_to_point(source.transform.translation)
            } else {
                source.tile.as_vec2()
            };
            let of_field =
                || field.and_then(|field| field_colors.get(&field).copied()).unwrap_or(main_color);
            Quad::square(
                middle,
                side,
                shape,
                source.color.map_or_else(of_field, |color| color.0.to_linear()),
            )
        };
        quads.extend(
            self.goals.iter().map(|(source, field)| {
                quad(source, field.map(|field| field.0), 1.25, Shape::Target)
            }),
        );
        self.agents.iter().for_each(|(source, state, field)| {
            let lacks_route = matches!(state, AgentState::NoRoute | AgentState::Searching);
            let shape = if lacks_route { Shape::Ring } else { Shape::Disc };
            quads.push(quad(source, field.map(|field| field.0), 1.0, shape));
        });
    }
}

#[derive(Default)]
pub(super) struct Drawn {
    entity: Option<(Entity, BoardPlane, Handle<Mesh>)>,
    quads: Vec<Quad>,
    spare: Vec<Quad>,
}

pub(super) fn draw(
    board: Option<Res<Board>>,
    layout: Option<Res<BoardLayout>>,
    view: Res<BoardView>,
    space: Res<ColorSpace>,
    sources: MarkerSources,
    alive: Query<(), With<ViewVisibility>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut marker_materials: ResMut<Assets<MarkerMaterial>>,
    mut drawn: Local<Drawn>,
    mut commands: Commands,
) {
    let Some(layout) = layout else { return };
    let Drawn { entity, quads, spare } = &mut *drawn;
    std::mem::swap(quads, spare);
    quads.clear();
    if let Some(board) = board.filter(|_| view.markers) {
        sources.list(&board, &layout, quads);
    }
    let outdated = |(entity, plane, _): &mut (Entity, BoardPlane, _)| {
        quads.is_empty() || *plane != layout.plane() || !alive.contains(*entity)
    };
    if let Some((entity, ..)) = entity.take_if(outdated) {
        commands.entity(entity).try_despawn();
    }
    if quads.is_empty() {
        return;
    }
    let new = entity.is_none();
    let (entity, _, mesh) = entity.get_or_insert_with(|| {
        let mesh = meshes.reserve_handle();
        let mut entity =
            commands.spawn((Name::new("Board markers"), Visibility::Visible, NoFrustumCulling));
        materials::attach(
            &mut entity,
            layout.plane(),
            mesh.clone(),
            marker_materials.add(MarkerMaterial {}),
        );
        (entity.id(), layout.plane(), mesh)
    });
    if new || view.is_changed() || layout.is_changed() {
        commands.entity(*entity).insert((view.placement(&layout, 2.0), view.layers.clone()));
    }
    if new || quads != spare || space.is_changed() {
        // The handle is strong, so its id is still valid.
        meshes.insert(&*mesh, mesh_of(quads, *space)).ok();
    }
}

fn mesh_of(quads: &[Quad], space: ColorSpace) -> Mesh {
    const CORNERS: [[f32; 2]; 4] = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
    let position = |quad: &Quad, [x, y]: [f32; 2]| {
        (quad.middle + quad.half_sides[0] * x + quad.half_sides[1] * y).extend(0.0).to_array()
    };
    let positions: Vec<_> =
        quads.iter().map(|quad| CORNERS.map(|corner| position(quad, corner))).collect();
    let uvs: Vec<_> = quads
        .iter()
        .map(|quad| CORNERS.map(|[x, y]| [x + 4.0 * f32::from(quad.shape), y]))
        .collect();
    let colors: Vec<_> = quads.iter().map(|quad| [space.encode(quad.color); 4]).collect();
    let indices: Vec<_> = (0..quads.len() as u32)
        .map(|quad| [0, 1, 2, 0, 2, 3].map(|corner| 4 * quad + corner))
        .collect();
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions.into_flattened())
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs.into_flattened())
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors.into_flattened())
        .with_inserted_indices(Indices::U32(indices.into_flattened()))
}
