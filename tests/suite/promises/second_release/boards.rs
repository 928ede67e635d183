use bevy::{ecs::entity::MapEntities, math::Affine3A};
use bevy_gridflow::{
    board::{BoardError, Fence, Stagger},
    level::Generator,
};

use super::*;

#[test]
fn shapes() -> Result {
    let (shape, odd) = (BoardShape::Hexagons(Stagger::OddRows), ivec2(2, 1));
    assert!(Stagger::OddRows.is_by_rows() && Stagger::OddRows.is_shifted(odd));
    assert_eq!((shape.stagger(), BoardShape::Squares.stagger()), (Some(Stagger::OddRows), None));
    assert_eq!((shape.neighbors(odd).count(), shape.steps_apart(IVec2::ZERO, odd)), (6, 3));
    assert_eq!((shape.center(odd), shape.from_axial(shape.to_axial(odd))), (vec2(2.5, 1.0), odd));
    assert_eq!(BoardShape::default().point_scale(), Vec2::ONE);
    assert_eq!(Generator::maze().with_shape(shape).generate(9, 9)?.shape(), shape);

    let cart = Movement::four_way().with_size(Movement::MAX_SIZE);
    let refusal = cart.check_board(&Board::new(20, 20).with_shape(shape));
    assert!(
        matches!(refusal, Err(BoardError::SizeNeedsSquares { size, shape: it, .. }) if size == cart.size() && it == shape)
    );
    Ok(())
}

#[test]
fn layouts() {
    let shape = BoardShape::Hexagons(Stagger::EvenColumns);
    let hexagons = BoardLayout::xy(10.0).with_shape(shape).with_hexagon_side(5.0);
    assert_eq!((hexagons.shape(), hexagons.tile_corners(IVec2::ZERO).count()), (shape, 6));
    assert_eq!(hexagons.point_to_tile(shape.center(IVec2::ONE)), IVec2::ONE);
    let side: Option<[Vec2; 2]> = hexagons.side_between(IVec2::ZERO, IVec2::Y);
    assert!(side.is_some());

    let mut world = World::new();
    let [map, copy] = [(); 2].map(|()| world.spawn_empty().id());
    let mut tied = BoardLayout::xy(10.0).isometric().tied_to(map);
    tied.map_entities(&mut (map, copy));
    assert!(tied.is_isometric() && tied.tied_entity() == Some(copy));
    let affine: Affine3A = tied.point_to_world_affine();
    assert!(affine.transform_point3(Vec3::X).abs_diff_eq(tied.point_to_world(Vec2::X), 0.001));
}

#[test]
fn fences() -> Result {
    let (mut board, [west, east]) = (Board::new(2, 1), [IVec2::ZERO, IVec2::X]);
    let mut field = Field::default();
    field.set_goals([east]);
    field.update(&board);
    let ledge = Fence::closing(west, east);
    assert!(field.preview_fence(&board, ledge).cuts_off(west));
    assert_eq!((ledge.start(), ledge.end(), ledge.terrain()), (west, east, Terrain::WALL));

    board.add_fence(ledge.with_two_way(true).with_terrain(MUD))?;
    assert!(board.fences().eq([Fence::two_way(west, east).with_terrain(MUD)]));
    assert!(board.fence(east, west).is_some_and(Fence::is_two_way));
    assert!(board.remove_fence(west, east).is_some());
    let refusal = board.add_fence(Fence::two_way(west, west));
    assert!(matches!(refusal, Err(BoardError::NoSharedSide { from, to, .. }) if from == to));
    Ok(())
}
