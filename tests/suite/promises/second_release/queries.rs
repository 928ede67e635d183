use super::*;

fn can_be_shared<T: Clone + Send + Sync>(value: &T) -> T {
    value.clone()
}

#[test]
fn ranges_and_routes() {
    let (board, mut pathfinder) = (Board::new(7, 1), Pathfinder::default());
    let on = |x| ivec2(x, 0);
    let rules = MoveRules::default()
        .blocking(|tile| tile.x == 0)
        .not_stopping_on(|tile| tile.x == 2)
        .forcing_stop_on(|tile| tile.x == 4)
        .with_extra_cost(|_, to| (to.x == 3).into());
    let range: MoveRange = pathfinder.move_range(&board, on(1), 9, &can_be_shared(&rules));
    assert!(range.tiles().iter().map(|it| it.tile.x).eq([1, 3, 4]) && !range.contains(on(5)));
    assert_eq!(range.distance(on(4)), Some(Distance::from_tiles(4)));
    assert_eq!(range.route(on(4)), pathfinder.route_with_rules(&board, on(1), on(4), &rules));

    let out = pathfinder.route_through(&board, [on(0), on(2), on(5)]).unwrap();
    let on_to_end = pathfinder.route(&board, on(5), on(6));
    let whole = out.then(&on_to_end.unwrap()).unwrap();
    let corners = whole.pulled_taut(&board, &Movement::four_way(), 0.3);
    assert_eq!(corners.last().map(|it| (it.tile, it.is_jump)), Some((on(6), false)));
}

#[test]
fn sight() -> Result {
    let mut board: Board = ".....".parse()?;
    board.set(ivec2(3, 0), MUD);
    let sight = LineOfSight::default().with_opaque(MUD);
    assert!(sight.between_tiles(&board, IVec2::ZERO, ivec2(2, 0)));
    assert!(!can_be_shared(&sight).between_tiles(&board, IVec2::ZERO, ivec2(4, 0)));
    let sight = sight.blocking(|tile| tile.x == 2);
    assert_eq!(sight.visible_from(&board, IVec2::ZERO, 9.0).map(|tile| tile.x).max(), Some(2));
    Ok(())
}

#[test]
fn between_tiles() -> Result {
    let (board, layout): (Board, _) = ("...#".parse()?, BoardLayout::xy(1.0));
    let mut field = Field::default();
    field.set_goals([ivec2(2, 0)]);
    field.update(&board);
    let start = layout.tile_to_world(IVec2::ZERO);
    let sample = field.sample(&board, &layout, start).ok_or("no sample")?;
    assert_eq!((sample.direction, sample.distance, sample.jump_target), (Vec3::X, 2.0, None));
    let end = field.movement().slide(&board, &layout, start, Vec3::X * 9.0, 0.25);
    assert!((end - start).abs_diff_eq(Vec3::X * 2.25, 0.001));
    Ok(())
}
