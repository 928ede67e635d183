use bevy::{ecs::entity::MapEntities, math::Affine3A, prelude::*};

mod storeys;

use super::{Board, BoardShape, OnStorey};
use storeys::Extent;
pub(crate) use storeys::storeys_under;

/// The plane of the world that the board lies in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect)]
#[reflect(Clone, Debug, Default, PartialEq, Hash)]
#[non_exhaustive]
#[type_path = "bevy_gridflow::board::layout"]
pub enum BoardPlane {
    /// For 2D: the board's x and y are the world's.
    #[default]
    Xy,
    /// For 3D: the board's x is the world's, and its y runs along −Z, which is Bevy's forward.
    Xz,
}

impl BoardPlane {
    /// The direction from which the board is seen the right way round.
    pub fn normal(self) -> Dir3 {
        match self {
            Self::Xy => Dir3::Z,
            Self::Xz => Dir3::Y,
        }
    }

    /// The world vector for one along the board's x and y.
    #[inline]
    pub fn to_world(self, along: Vec2) -> Vec3 {
        match self {
            Self::Xy => along.extend(0.0),
            Self::Xz => Vec3::new(along.x, 0.0, -along.y),
        }
    }

    /// How far a world vector goes along the board's x and y.
    #[inline]
    pub fn project(self, world: Vec3) -> Vec2 {
        match self {
            Self::Xy => world.truncate(),
            Self::Xz => Vec2::new(world.x, -world.z),
        }
    }
}

/// Maps tiles to the world and back.
///
/// The default has tiles of 20 units in the XY plane and is [centered](Self::centered), so that a
/// plain `Camera2d` sees the board. The plugin keeps its shape the same as the board's.
///
/// A *point* is a place on the board, measured in tiles. The middle of a square is its own
/// coordinates, and [`BoardShape::center`] gives that of any tile. On a board with storeys, points are on
/// the one that is [shown](Self::on_storey).
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::prelude::*;
/// let layout = BoardLayout::xz(2.0);
/// assert_eq!(layout.tile_to_world(IVec2::new(1, 3)), Vec3::new(2.0, 0.0, -6.0));
/// assert_eq!(layout.world_to_tile(Vec3::new(2.9, 7.0, -5.1)), IVec2::new(1, 3));
/// ```
#[derive(Resource, Clone, Copy, Debug, Reflect)]
#[reflect(Resource, Clone, Debug, Default, PartialEq)]
#[component(map_entities)]
#[type_path = "bevy_gridflow::board::layout"]
pub struct BoardLayout {
    plane: BoardPlane,
    tile_size: Vec2,
    origin: Vec3,
    centered: bool,
    shape: BoardShape,
    /// `tile_size` is one length, from which each shape takes its usual proportions.
    regular: bool,
    hexagon_side: Option<f32>,
    isometric: bool,
    #[reflect(default)]
    skew: Vec2,
    #[reflect(default)]
    storey_offset: Option<Vec3>,
    #[reflect(default)]
    storey: i32,
    /// That of the board, unless it is flat.
    #[reflect(ignore)]
    extent: Option<Extent>,
    tied_to: Option<Entity>,
    /// Where that entity is in the world.
    #[reflect(ignore)]
    frame: Option<Affine3A>,
}

/// It does not count whether the size of tiles was given as one length or two.
impl PartialEq for BoardLayout {
    fn eq(&self, other: &Self) -> bool {
        let parts = |it: &Self| {
            let Self {
                tile_size: _,
                regular: _,
                plane,
                origin,
                centered,
                shape,
                hexagon_side,
                isometric,
                skew,
                storey_offset,
                storey,
                extent,
                tied_to,
                frame,
            } = *it;
            let tiles = (plane, it.tile_size(), shape, hexagon_side, isometric, skew);
            (tiles, origin, centered, storey_offset, storey, extent, tied_to, frame)
        };
        parts(self) == parts(other)
    }
}

impl MapEntities for BoardLayout {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.tied_to.map_entities(mapper);
    }
}

impl Default for BoardLayout {
    fn default() -> Self {
        Self::xy(20.0).centered()
    }
}

impl BoardLayout {
    /// Tiles in the XY plane, with the centre of tile (0, 0) at the world's origin.
    ///
    /// `tile_size` is the side of a square, the distance between the centres of regular hexagons, or
    /// the height of a diamond that is twice as wide.
    pub fn xy(tile_size: f32) -> Self {
        Self {
            plane: BoardPlane::Xy,
            tile_size: Vec2::splat(tile_size),
            origin: Vec3::ZERO,
            centered: false,
            shape: BoardShape::Squares,
            regular: true,
            hexagon_side: None,
            isometric: false,
            skew: Vec2::ZERO,
            storey_offset: None,
            storey: 0,
            extent: None,
            tied_to: None,
            frame: None,
        }
    }

    /// As [`Self::xy`], in the XZ plane.
    pub fn xz(tile_size: f32) -> Self {
        Self { plane: BoardPlane::Xz, ..Self::xy(tile_size) }
    }

    /// Sets the width and the height of the rectangle round a tile, as map editors give them.
    #[must_use]
    pub fn with_tile_size(self, tile_size: Vec2) -> Self {
        Self { tile_size, regular: false, ..self }
    }

    /// Sets the shape of the tiles. In an `App` the plugin does, when fields are next updated.
    #[must_use]
    pub fn with_shape(self, shape: BoardShape) -> Self {
        Self { shape, ..self }
    }

    /// Sets the length of a hexagon's two sides that are upright, or level for a flat one, as Tiled
    /// gives it. Unless set, it is half of the distance between its points.
    #[must_use]
    pub fn with_hexagon_side(self, length: f32) -> Self {
        Self { hexagon_side: Some(length), ..self }
    }

    /// Lays squares out as isometric diamonds: x runs down to the right, and y up to the right.
    #[must_use]
    pub fn isometric(self) -> Self {
        Self { isometric: true, ..self }
    }

    /// Slants the board, as an oblique map is. Each row is `skew.x` to the right of the one below it,
    /// and each column `skew.y` above the one to its left.
    #[must_use]
    pub fn with_skew(self, skew: Vec2) -> Self {
        Self { skew, ..self }
    }

    /// How it is [slanted](Self::with_skew).
    pub fn skew(&self) -> Vec2 {
        self.skew
    }

    #[cfg(any(feature = "tiled", feature = "ldtk", feature = "image"))]
    pub(crate) fn hexagon_side(&self) -> Option<f32> {
        self.hexagon_side
    }

    /// Makes the board move, turn and scale with `entity`, such as a tilemap's. The origin is then in
    /// that entity's space, and entities with a `Tile` are placed rightly whatever their parents.
    #[must_use]
    pub fn tied_to(self, entity: Entity) -> Self {
        Self { tied_to: Some(entity), ..self }
    }

    /// Puts the centre of tile (0, 0) at `origin` for good: the layout is no longer centered.
    #[must_use]
    pub fn with_origin(self, origin: Vec3) -> Self {
        Self { origin, centered: false, ..self }
    }

    /// Has the plugin keep the middle of the board, whatever its size, at the world's origin. A board that
    /// [grows](Board::set_bounds) stays where it is.
    ///
    /// The origin moves when fields are next updated. A system that places art in the same frame
    /// as it makes the board wants [`Self::centered_on`].
    #[must_use]
    pub fn centered(self) -> Self {
        Self { centered: true, ..self }
    }

    /// As [`Self::centered`], with the origin, the shape and the storeys already set to suit `board`.
    #[must_use]
    pub fn centered_on(self, board: &Board) -> Self {
        let (layout, shape) = (self.fitted_to(board).centered(), board.shape());
        let middle = board.doubled_middle().as_vec2() / 2.0;
        let mean_shift = shape.upright(Vec2::X) * shape.stagger().map_or(0.0, |_| 0.25);
        let middle = middle + mean_shift - shape.center(IVec2::ZERO);
        Self { origin: self.plane.to_world(layout.axes() * -middle), ..layout }
    }

    /// The plane that the board lies in.
    pub fn plane(&self) -> BoardPlane {
        self.plane
    }

    /// The shape of the tiles.
    pub fn shape(&self) -> BoardShape {
        self.shape
    }

    /// Whether squares are laid out as isometric diamonds.
    pub fn is_isometric(&self) -> bool {
        self.isometric && self.shape == BoardShape::Squares
    }

    /// The entity that it is [tied to](Self::tied_to).
    pub fn tied_entity(&self) -> Option<Entity> {
        self.tied_to
    }

    /// The width and the height of the rectangle round a tile.
    pub fn tile_size(&self) -> Vec2 {
        let proportions = match self.shape {
            BoardShape::Squares if !self.isometric => Vec2::ONE,
            BoardShape::Hexagons(_) => self.shape.upright(vec2(1.0, 0.75_f32.sqrt().recip())),
            _ => vec2(2.0, 1.0),
        };
        if self.regular { self.tile_size * proportions } else { self.tile_size }
    }

    /// The centre of tile (0, 0), in the space of the entity that it is tied to, if any.
    pub fn origin(&self) -> Vec3 {
        self.origin
    }

    /// Whether the plugin keeps the middle of the board at the world's origin.
    pub fn is_centered(&self) -> bool {
        self.centered
    }

    /// The centre of `tile`.
    pub fn tile_to_world(&self, tile: IVec2) -> Vec3 {
        self.placement().to_world(self.shape.center_3d(tile))
    }

    /// The tile that `world` is over or under. It may be off the board.
    ///
    /// Its storey is the one whose floor is next below `world`, or just above. Where storeys have no height
    /// it is the one that is shown, unless only another is there.
    pub fn world_to_tile(&self, world: Vec3) -> IVec2 {
        self.at(world).point_to_tile(self.world_to_point(world))
    }

    /// Where a point is in the world.
    #[inline]
    pub fn point_to_world(&self, point: Vec2) -> Vec3 {
        self.placement().to_world(point.extend(self.storey as f32))
    }

    /// [`Self::point_to_world`] as a transform, for a mesh that is measured in points. Its z is in world
    /// units, out of the board's plane. An isometric one has a shear, which no `Transform` can hold.
    pub fn point_to_world_affine(&self) -> Affine3A {
        let (Placement { x, y, .. }, up) = (self.placement(), *self.plane.normal());
        let z = self.frame.map_or(up, |frame| frame.transform_vector3(up).normalize_or(up));
        Affine3A::from_mat3_translation(Mat3::from_cols(x, y, z), self.point_to_world(Vec2::ZERO))
    }

    /// The point that `world` is over or under.
    pub fn world_to_point(&self, world: Vec3) -> Vec2 {
        self.at(world).point_on_own_storey(world)
    }

    /// From the centre of tile (0, 0) of storey 0 to `world`, in the layout's own space.
    #[inline]
    fn offset_to(&self, world: Vec3) -> Vec3 {
        self.frame.map_or(world, |frame| frame.inverse().transform_point3(world)) - self.origin
    }

    pub(crate) fn point_on_own_storey(&self, world: Vec3) -> Vec2 {
        let offset = self.offset_to(world) - self.storey_offset() * self.storey as f32;
        let (along, axes) = (self.plane.project(offset), self.axes());
        let point = match self.is_isometric() || self.skew != Vec2::ZERO {
            true => axes.inverse() * along,
            false => along / vec2(axes.x_axis.x, axes.y_axis.y),
        };
        point + self.shape.center(IVec2::ZERO)
    }

    /// The tile that a point is in. It may be off the board.
    pub fn point_to_tile(&self, point: Vec2) -> IVec2 {
        // With this scale, the points that are nearest to a tile's centre fill its outline.
        let stretch = (0.25 / (2.0 * self.tip() - 1.0).max(f32::EPSILON)).sqrt();
        let tile = self.shape.nearest_tile(point, self.shape.upright(vec2(1.0, stretch)));
        tile.saturating_add(IVec2::ZERO.on_storey(self.storey))
    }

    /// The corners of `tile` as points, in order round it. Each and the next are the ends of the side
    /// that it shares with the tile at the same place in [`BoardShape::neighbors`].
    pub fn tile_corners(&self, tile: IVec2) -> impl Iterator<Item = Vec2> + Clone + use<> {
        let (shape, tip) = (self.shape, self.tip());
        let side = if shape == BoardShape::Squares { 0.5 } else { 1.0 - tip };
        let corners =
            [(0.5, -side), (0.5, side), (0.0, tip), (-0.5, side), (-0.5, -side), (0.0, -tip)];
        let used: &[usize] = match shape {
            BoardShape::Squares => &[0, 1, 3, 4],
            BoardShape::Hexagons(_) => &[0, 1, 2, 3, 4, 5],
            BoardShape::Diamonds(_) => &[1, 2, 3, 5],
        };
        used.iter()
            .map(move |&index| shape.center(tile) + shape.upright(Vec2::from(corners[index])))
    }

    /// The ends, as points, of the side that two tiles share: where a fence between them stands.
    pub fn side_between(&self, tile: IVec2, neighbor: IVec2) -> Option<[Vec2; 2]> {
        let side = self.shape.neighbors(tile).position(|other| other == neighbor)?;
        let mut corners = self.tile_corners(tile).cycle().skip(side);
        Some([corners.next()?, corners.next()?])
    }

    /// The point where `ray` meets the plane of the storey that is shown.
    pub fn ray_to_point(&self, ray: Ray3d) -> Option<Vec2> {
        let Placement { x, y, .. } = self.placement();
        let origin = self.point_to_world(Vec2::ZERO);
        let normal = self.frame.map_or(*self.plane.normal(), |_| x.cross(y));
        let along = (origin - ray.origin).dot(normal) / ray.direction.dot(normal);
        // A 2D camera's near plane may be on either side of the board, so the ray counts both ways.
        let ahead = along >= 0.0 || self.plane == BoardPlane::Xy;
        (along.is_finite() && ahead).then(|| self.point_on_own_storey(ray.get_point(along)))
    }

    /// The tile where `ray` meets that plane, which may be off the board. With
    /// `Camera::viewport_to_world`, this finds the tile under the cursor in 2D and in 3D.
    pub fn ray_to_tile(&self, ray: Ray3d) -> Option<IVec2> {
        self.ray_to_point(ray).map(|point| self.point_to_tile(point))
    }

    pub(crate) fn with_frame(self, frame: Option<Affine3A>) -> Self {
        Self { frame, ..self }
    }

    /// How far a tile reaches from its centre across the staggered lines, in lines.
    fn tip(&self) -> f32 {
        let length = self.shape.upright(self.tile_size()).y;
        match self.shape {
            BoardShape::Squares => 0.5,
            BoardShape::Diamonds(_) => 1.0,
            BoardShape::Hexagons(_) => {
                length / (length + self.hexagon_side.unwrap_or(length / 2.0))
            }
        }
    }

    /// From a point to a place in the plane, before the origin is added.
    #[inline]
    fn axes(&self) -> Mat2 {
        let size = self.tile_size();
        if self.is_isometric() {
            return Mat2::from_cols(size * vec2(0.5, -0.5), size / 2.0);
        }
        let size = size / self.shape.upright(vec2(1.0, 2.0 * self.tip()));
        Mat2::from_cols(vec2(size.x, self.skew.y), vec2(self.skew.x, size.y))
    }

    #[inline]
    pub(crate) fn placement(&self) -> Placement {
        let axes = self.axes();
        let [x, y] = [axes.x_axis, axes.y_axis].map(|axis| self.plane.to_world(axis));
        let origin = self.origin - self.plane.to_world(axes * self.shape.center(IVec2::ZERO));
        let placement = Placement { origin, x, y, up: self.storey_offset() };
        self.frame.map_or(placement, |frame| placement.transformed(frame))
    }
}

/// A layout worked out for placing many points.
#[derive(Clone, Copy)]
pub(crate) struct Placement {
    origin: Vec3,
    x: Vec3,
    y: Vec3,
    /// From a storey to the next.
    pub(crate) up: Vec3,
}

impl Placement {
    /// The z of `point` is its storey, or on stairs between two.
    #[inline(always)]
    pub(crate) fn to_world(self, point: Vec3) -> Vec3 {
        self.origin + self.vector_to_world(point.truncate()) + self.up * point.z
    }

    #[inline(always)]
    pub(crate) fn vector_to_world(self, vector: Vec2) -> Vec3 {
        self.x * vector.x + self.y * vector.y
    }

    /// The inverse of that, for the part of `vector` that lies in the plane.
    pub(crate) fn vector_to_points(self, vector: Vec3) -> Vec2 {
        let normal = self.x.cross(self.y);
        vec2(vector.cross(self.y).dot(normal), self.x.cross(vector).dot(normal))
            / normal.length_squared()
    }

    pub(crate) fn transformed(self, by: Affine3A) -> Self {
        let [x, y, up] = [self.x, self.y, self.up].map(|axis| by.transform_vector3(axis));
        Self { origin: by.transform_point3(self.origin), x, y, up }
    }
}
