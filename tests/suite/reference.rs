//! Public names that only the reference shows. Unlike those in `promises`, they are free to change.

use bevy::{ecs::entity::MapEntities, math::Affine3A, prelude::*};
use bevy_gridflow::{
    board::{BoardError, Fence, Revision, Stagger},
    field::{FieldUpdate, Influences},
    level::{
        FileContents, FileItem, Generator, LegendKey, LevelError, LevelFile, LevelObstacle,
        LevelReader, LevelStart,
    },
    plugin::Chase,
    prelude::*,
};

use crate::support::game::Game;

const MUD: Terrain = Terrain::new(2);
const MAP: &str = r#"<map orientation="orthogonal" width="3" height="1" tilewidth="8" tileheight="8">
    <tileset firstgid="1" source="art/trees.tsx"/>
    <layer name="Trees"><data encoding="csv">0,0,4</data></layer></map>"#;
const TILESET: &str = r#"<tileset name="trees" tilewidth="8" tileheight="8" tilecount="4"/>"#;

#[test]
fn influences() {
    let board = Board::new(7, 1);
    let mut wolf = Field::default();
    wolf.set_goals([ivec2(2, 0)]);
    wolf.update(&board);

    let mut sheep = Field::default();
    sheep.update_with(&board, Influences::default().fleeing(&wolf, -2.0));
    assert_eq!(sheep.display(&board).to_string(), "-4 -3 -4 -5 -6 -7 -8\n");

    let mut thief = Field::default();
    thief.set_goals([ivec2(6, 0)]);
    thief.update_with(&board, Influences::default().keeping_away(&wolf, 2, 10));
    assert_eq!(thief.display(&board).to_string(), "26 20 9 3 2 1 0\n");
}

#[test]
fn revisions() {
    let (mut board, mut field) = (Board::new(40, 1), Field::default());
    field.set_goals([IVec2::ZERO]);
    assert_eq!(field.update(&board), FieldUpdate::Flooded);
    assert!(board.changes_since(Revision::default()).is_none());
    assert!(field.changes_since(Revision::default()).is_none());

    let (board_then, field_then) = (board.revision(), field.revision());
    assert_eq!(field.update(&board), FieldUpdate::Unchanged);
    board.set(ivec2(38, 0), Terrain::WALL);
    assert!(matches!(field.update(&board), FieldUpdate::Repaired { .. }));
    assert_ne!(board.revision(), board_then);
    assert_eq!(board.changes_since(board_then).map(Vec::from_iter), Some(vec![ivec2(38, 0)]));
    let changed = field.changes_since(field_then).map(Vec::from_iter).unwrap_or_default();
    assert!(changed.contains(&ivec2(38, 0)) && changed.contains(&ivec2(39, 0)));
    assert!(board.clone().changes_since(board_then).is_none());
}

#[test]
fn floods_with_a_budget() {
    let (board, mut field) = (Board::new(100, 100), Field::default().with_flood_budget(300));
    field.set_goals([IVec2::ZERO]);
    field.update(&board);
    field.set_goals([ivec2(99, 99)]);
    assert!(matches!(field.update(&board), FieldUpdate::Flooding) && field.is_flooding());
    field.set_flood_budget(None);
    field.update(&board);
    assert_eq!((field.flood_budget(), field.is_flooding()), (None, false));
}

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

#[test]
fn a_map_with_a_legend() -> Result {
    let reader = LevelReader::default();
    let missing = reader.read_file(&LevelFile::new(MAP));
    assert!(
        matches!(missing, Err(LevelError::Import { cause, .. }) if cause.contains("trees.tsx"))
    );
    let file = LevelFile::new(MAP).with_referenced("art/trees.tsx", TILESET);
    let unsettled = reader.read_file(&file).unwrap_err();
    assert!(
        matches!(&unsettled, LevelError::NeedsLegend { summary, .. } if summary.contains("Trees"))
    );
    assert!(unsettled.needs_legend());
    assert!(!matches!(unsettled, LevelError::NeedsFeature { feature: "tiled", .. }));

    let contents: FileContents = reader.contents(&file)?;
    let layer: &FileItem = &contents.items()[0];
    assert_eq!((layer.key(), layer.label()), (&LegendKey::layer("Trees"), "Trees"));
    assert_eq!((layer.count(), layer.color(), layer.meaning()), (1, None, None));
    assert!(layer.is_layer() && contents.levels().is_empty());

    let file = LevelFile::new(MAP).with_referenced_from(|_| Ok(TILESET.into()));
    let level = reader.with_layer("Trees").read_file(&file)?;
    assert_eq!(level.board().to_string(), "..#\n");
    assert!(level.imported_layout().is_some() && level.links_named("stairs").next().is_none());
    assert!(matches!(LevelFile::load("no such map.tmx"), Err(LevelError::Io { .. })));
    Ok(())
}

#[test]
fn obstacles_and_speeds_in_a_level() {
    let gate = LevelObstacle::new(IVec2::X, Obstacle::default()).with_name(Some("gate".into()));
    assert_eq!((gate.tile(), gate.obstacle(), gate.name()), (IVec2::X, default(), Some("gate")));
    let start =
        LevelStart::new(IVec2::ZERO).with_speed(Some(default())).with_arrive_after_glide(true);
    assert!(start.speed().is_some() && start.arrives_after_glide());
    let level = Level::new(Board::new(3, 1)).with_obstacle(gate.clone()).with_start(start);
    assert_eq!(level.obstacles(), std::slice::from_ref(&gate));
    assert_eq!(level.clone().with_obstacles_painted().board().to_string(), ".#.\n");

    let mut app = Game::new(Board::new(1, 1));
    app.world_mut().load_level(level);
    let mut active = app.world_mut().resource_mut::<ActiveLevel>();
    active.adopt_terrain("mud");
    assert!(active.obstacles().eq([&gate]) && active.notes().is_empty());
    assert!(active.imported_layout().is_none() && active.links_named("stairs").next().is_none());
}

#[test]
fn speeds() {
    let mut speed = AgentSpeed::new(f32::MAX).with_base_cost(2);
    assert_eq!((speed.tiles_per_second(), speed.base_cost()), (AgentSpeed::MAX, Some(2)));
    speed.set_tiles_per_second(3.0);
    speed.set_factor(0.5);
    assert_eq!((speed.tiles_per_second(), speed.factor()), (3.0, 0.5));
    assert_eq!(AgentSpeed::default().ignoring_terrain().base_cost(), None);
    let agent = Agent::default().arrive_after_glide();
    assert!(agent.arrives_after_glide() && agent.size() == 1);
}

#[test]
fn defaults_for_scenes() {
    assert_eq!(SameGoalsAs::default().source(), None);
    assert_eq!(AvoidCrowds::default().with_cost(5).cost(), 5);
    let _: (Flee, KeepAway, Destination, Chase, FollowRoute) = default();
}
