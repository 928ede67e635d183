//! Links, goals and agents, as one mesh of quads.

use bevy::{
    ecs::{entity::EntityHashMap, query::QueryData, system::SystemParam},
    math::Affine3A,
    prelude::*,
};

use super::{
    BoardView,
    placement::{Layer, one_storey_up},
    quads::{Figure, Quad, QuadMesh},
};
use crate::{
    board::{Board, BoardLayout, OnStorey, spot::to_middle_of_size},
    field::{Field, Goal},
    plugin::{
        Agent, AgentState, Follows, FreeMover, Glide, GoalOf, MainField, ManualTransform, Tile,
        TileFromTransform,
    },
};

/// The colour in which the view draws this agent or goal, or on a field, all of that field's.
///
/// Without it, those of the main field are white, and each other field has a colour of its own.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[expect(clippy::exhaustive_structs, reason = "it is a colour and nothing else")]
#[type_path = "bevy_gridflow::view::markers"]
pub struct MarkerColor(pub Color);

/// From the palette of Okabe and Ito, lightened to stand out on the heat map.
const FIELD_COLORS: [Srgba; 4] = [
    Srgba::rgb(1.0, 0.66, 0.2),
    Srgba::rgb(0.45, 0.78, 1.0),
    Srgba::rgb(0.98, 0.58, 0.8),
    Srgba::rgb(1.0, 0.45, 0.25),
];
const LINK_COLOR: Srgba = Srgba::rgb(1.0, 0.62, 0.92);
const LINK_WIDTH: f32 = 0.07;
const LINK_END_SIDE: f32 = 1.1;
const ONE_WAY_EXIT_SIZE: f32 = 0.55;
const STAIRS_SIDE: f32 = 1.0;
const GOAL_SIDE: f32 = 1.25;
/// How far a disc's outline reaches, as a share of its quad's side.
const DISC_RADIUS: f32 = 0.395;

#[derive(QueryData)]
pub(crate) struct MarkerSource {
    tile: &'static Tile,
    transform: &'static Transform,
    child_of: Option<&'static ChildOf>,
    is_manual: Has<ManualTransform>,
    leads_tile: Has<TileFromTransform>,
    free: Option<&'static FreeMover>,
    color: Option<&'static MarkerColor>,
}

#[derive(SystemParam)]
pub(crate) struct MarkerSources<'w, 's> {
    glide: Option<Res<'w, Glide>>,
    fields: Query<
        'w,
        's,
        (Entity, Option<&'static Name>, Option<&'static MarkerColor>, Has<MainField>),
        With<Field>,
    >,
    goals: Query<'w, 's, (MarkerSource, Option<&'static GoalOf>), With<Goal>>,
    agents: Query<
        'w,
        's,
        (MarkerSource, &'static Agent, &'static AgentState, Option<&'static Follows>, Entity),
    >,
    ancestors: Query<'w, 's, (&'static Transform, Option<&'static ChildOf>)>,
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

    /// Where a parent is in this frame, which its `GlobalTransform` does not yet say.
    fn world_from_parent(&self, child_of: &ChildOf) -> Affine3A {
        /// Bevy does not stop a game from making a loop of parents.
        const DEEPEST: usize = 64;
        let parent = |child_of: &ChildOf| self.ancestors.get(child_of.parent()).ok();
        std::iter::successors(parent(child_of), |&(_, child_of)| parent(child_of?))
            .take(DEEPEST)
            .fold(Affine3A::IDENTITY, |inner, (transform, _)| transform.compute_affine() * inner)
    }

    /// Where a marker of a size is drawn, as a point that is scaled so that a circle is round. Its z is
    /// how many storeys above the one that is shown it is.
    fn middles(&self, layout: &BoardLayout) -> impl Fn(&MarkerSourceItem, u32) -> Vec3 {
        let (shape, scale) = (layout.shape(), layout.shape().point_scale());
        let glides = self.glide.as_deref().is_some_and(|glide| *glide != Glide::Off);
        let points_from_world = layout.point_to_world_affine().inverse();
        let up = one_storey_up(layout);
        move |source, size| {
            let rise = (source.tile.storey() - layout.storey()) as f32;
            let is_at_transform =
                glides && !source.is_manual || source.leads_tile || source.free.is_some();
            if !is_at_transform {
                return ((shape.center(source.tile.0) + to_middle_of_size(size)) * scale)
                    .extend(rise);
            }
            let local = source.transform.translation;
            let child_of = layout.tied_entity().and(source.child_of);
            let world =
                child_of.map_or(local, |it| self.world_from_parent(it).transform_point3(local));
            let point = points_from_world.transform_point3(world);
            // On stairs it is between two storeys. Any less is its own height above the floor.
            let rise =
                if up.z == 0.0 { rise } else { (point.z / up.z).clamp(rise - 1.0, rise + 1.0) };
            ((point - up * rise).truncate() * scale).extend(rise)
        }
    }

    fn list(&self, board: &Board, layout: &BoardLayout, quads: &mut Vec<Quad>) {
        let (shape, scale) = (layout.shape(), layout.shape().point_scale());
        let link_color = LinearRgba::from(LINK_COLOR);
        for link in board.links() {
            let ends = [link.start(), link.end()];
            let [from, to] = ends.map(|end| shape.center(end) * scale);
            let rise = |end: IVec2| (end.storey() - layout.storey()) as f32;
            let is_level = link.start().storey() == link.end().storey();
            if is_level && layout.shows(link.start()) {
                quads.push(
                    Quad::line([from, to], LINK_WIDTH, link_color.with_alpha(0.3))
                        .raised(rise(link.start())),
                );
            }

            let exit_size = if link.is_two_way() { 1.0 } else { ONE_WAY_EXIT_SIZE };
            for (end, other, middle, size) in
                [(ends[0], ends[1], from, 1.0), (ends[1], ends[0], to, exit_size)]
            {
                let quad = if is_level {
                    Quad::square(middle, LINK_END_SIDE * size, Figure::Diamond, link_color)
                } else {
                    let way = Vec2::Y * (rise(other) - rise(end)).signum();
                    Quad::square(middle, STAIRS_SIDE * size, Figure::Arrowhead, link_color)
                        .facing(way)
                };
                quads.extend(layout.shows(end).then(|| quad.raised(rise(end))));
            }
        }

        let (main_color, field_colors) = self.field_colors();
        let color = |source: &MarkerSourceItem, field: Option<Entity>| {
            let of_field =
                || field.and_then(|field| field_colors.get(&field).copied()).unwrap_or(main_color);
            source.color.map_or_else(of_field, |color| color.0.to_linear())
        };
        let middle = self.middles(layout);
        let square = |middle: Vec3, side, figure, color| {
            Quad::square(middle.truncate(), side, figure, color).raised(middle.z)
        };
        let goals = self.goals.iter().filter(|(source, _)| layout.shows(source.tile.0));
        quads.extend(goals.map(|(source, field)| {
            let color = color(&source, field.map(|field| field.0));
            square(middle(&source, 1), GOAL_SIDE, Figure::Target, color)
        }));
        let agents = self.agents.iter().filter(|(source, ..)| layout.shows(source.tile.0));
        agents.for_each(|(source, agent, state, field, _)| {
            let lacks_route = *state == AgentState::NoRoute;
            let figure = match (agent.size() > 1 && source.free.is_none(), lacks_route) {
                (false, false) => Figure::Disc,
                (false, true) => Figure::Cross,
                (true, false) => Figure::Block,
                (true, true) => Figure::HollowBlock,
            };
            let size = agent.size();
            let side = source
                .free
                .map_or(size as f32, |it| (it.radius() + to_middle_of_size(size)) / DISC_RADIUS);
            let color = color(&source, field.map(|field| field.0));
            quads.push(square(middle(&source, size), side, figure, color));
        });
    }
}

/// The nearest of the agents whose markers cover a point of the board.
#[cfg(feature = "editor")]
pub(crate) fn agent_drawn_at(
    In(point): In<Vec2>,
    layout: Res<BoardLayout>,
    sources: MarkerSources,
) -> Option<Entity> {
    let (middle, point) = (sources.middles(&layout), point * layout.shape().point_scale());
    let agents =
        sources.agents.iter().filter(|(source, ..)| source.tile.storey() == layout.storey());
    let shares = agents.map(|(source, agent, .., entity)| {
        (middle(&source, agent.size()).truncate().distance(point) / agent.size() as f32, entity)
    });
    shares
        .filter(|&(share, _)| share <= 0.5)
        .min_by(|one, other| one.0.total_cmp(&other.0))
        .map(|(_, agent)| agent)
}

#[derive(Default)]
pub(super) struct Drawn {
    quads: Vec<Quad>,
    previous: Vec<Quad>,
}

pub(super) fn draw(
    board: Option<Res<Board>>,
    layout: Option<Res<BoardLayout>>,
    view: Res<BoardView>,
    sources: MarkerSources,
    mut mesh: QuadMesh,
    mut drawn: Local<Drawn>,
) {
    let Some(layout) = layout else { return };
    let Drawn { quads, previous } = &mut *drawn;
    std::mem::swap(quads, previous);
    quads.clear();
    if let Some(board) = board.filter(|_| view.markers) {
        sources.list(&board, &layout, quads);
    }
    mesh.show(Layer::Markers, &layout, quads, quads != previous);
}
