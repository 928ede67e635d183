use bevy_gridflow::board::{Fence, Stagger};

use super::*;

#[test]
fn hexagons_and_fences() -> Result {
    let shape = BoardShape::Hexagons(Stagger::OddRows);
    let mut board = Board::new(3, 2).with_shape(shape);
    let steps = |board: &Board, from, to| board.route(from, to).map(|route| route.steps());
    assert_eq!(steps(&board, IVec2::ZERO, ivec2(2, 1)), Some(3));

    board.add_fence(Fence::closing(IVec2::ZERO, IVec2::X))?;
    assert_eq!(steps(&board, IVec2::ZERO, IVec2::X), Some(2));
    assert_eq!(steps(&board, IVec2::X, IVec2::ZERO), Some(1));
    Ok(())
}
