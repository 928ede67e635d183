use std::ops::Range;

use fastrand::Rng;

use super::*;
use crate::{
    editor::{
        placed,
        state::{Opened, Pointed, Request, TerrainForm, Tool},
        terrains,
        tools::TOOLS,
    },
    level::Generator,
};

fn edit_at_random(state: &mut EditorState, world: &mut World, random: &mut Rng) {
    let Range { start, end } = world.resource::<Board>().storeys();
    match random.u8(..17) {
        14 => state.show_storey(world, random.i32(start..end)),
        15 => state.set_storeys(world, start - random.i32(0..2)..end + 1, end),
        16 => state.set_storeys(world, start..(end - 1).max(start + 1), start),
        0 => state.set_shape(world, every_shape().nth(random.usize(..9)).unwrap()),
        1 => state.resize(world, uvec2(random.u32(8..18), random.u32(8..18))),
        2 => state.generate(
            world,
            Generator::caves().with_seed(random.u64(..)),
            uvec2(random.u32(12..18), 15),
        ),
        kind => {
            let any = random.choice(TOOLS.map(|info| info.tool)).unwrap();
            state.tool = if kind < 7 { Tool::Fence } else { any };
            let options = &mut state.tool_options;
            let built_in = [Terrain::WALL, Terrain::WATER];
            options.terrain = random
                .choice(built_in.into_iter().chain([options.terrain]).collect::<Vec<_>>())
                .unwrap();
            (options.one_way_fence, options.filled) = (random.bool(), random.bool());
            options.brush_size = random.u32(1..4);
            let layout = *world.resource::<BoardLayout>();
            let [from, to] = [(); 2].map(|()| {
                let point = vec2(random.f32(), random.f32()) * 18.0 - 9.0;
                Pointed { tile: layout.point_to_tile(point), point }
            });
            state.press(world, from, random.u8(..4) == 0);
            state.drag(world, to);
            state.release(world);
        }
    }
}

#[test]
fn random_edits_of_any_shape_are_undone_and_redone_exactly() {
    for (seed, shape) in (0..).zip(every_shape()) {
        let (mut designer, mut random) = (Designer::of(floor_of(shape)), Rng::with_seed(seed));
        let mut levels = vec![designer.level()];
        for _ in 0..60 {
            let world = designer.world();
            world.resource_scope(|world, mut state: Mut<EditorState>| {
                edit_at_random(&mut state, world, &mut random)
            });
            world.update_fields();
            levels.push(designer.level());
        }
        assert!(levels.iter().any(|level| level.board().fences().count() > 10));
        levels.dedup();

        for undoes in [true, false] {
            let mut seen = vec![designer.level()];
            for _ in 0..60 {
                designer.world().resource_scope(
                    |world, mut state: Mut<EditorState>| match undoes {
                        true => state.history.undo(world),
                        false => state.history.redo(world),
                    },
                );
                seen.push(designer.level());
            }
            seen.dedup();
            levels.reverse();
            assert!(seen == levels, "seed {seed}");
        }
    }
}

/// What the panel does to terrains and fields.
fn change_at_random(state: &mut EditorState, world: &mut World, random: &mut Rng) {
    let fields: Vec<_> = world.query_filtered::<Entity, With<Field>>().iter(world).collect();
    let field = random.choice(fields).unwrap();
    let terrain = random.choice(world.resource::<Terrains>().iter().collect::<Vec<_>>()).unwrap();
    let name = format!("name {}", random.u32(..));
    let form = |terrain, world: &World| TerrainForm {
        name: name.clone(),
        ..TerrainForm::of(terrain, world.resource())
    };
    match random.u8(..9) {
        0 => state.add_terrain(world, &form(terrains::free_id(world).unwrap(), world)),
        1 => state.change_terrain(world, &form(state.tool_options.terrain, world)),
        2 => state.delete_terrain(world, state.tool_options.terrain),
        3 => state.tool_options.terrain = terrain,
        4 => state.add_field(world),
        5 => state.rename_field(world, field, &name),
        6 => state.delete_field(world, field),
        7 => world.resource_mut::<BoardView>().field = Some(field),
        _ => state.edit_movement(world, |movement| movement.with_cost(terrain, random.u8(1..))),
    }
}

#[test]
fn whatever_is_done_the_level_is_undone_saved_and_opened_whole() {
    const SHIPPED: [&str; 3] = [
        include_str!("../../../assets/levels/farm.level.ron"),
        include_str!("../../../assets/levels/caves.level.ron"),
        include_str!("../../../assets/levels/maze.level.ron"),
    ];
    let open = |text: &str| Request::Open(Box::new(Opened::new(Level::parse(text).unwrap())));
    let seeds = std::env::var("GRIDFLOW_MORE_CASES").map_or(1, |more| more.parse().unwrap()) * 6;
    for seed in 0..seeds {
        let (mut designer, mut random) =
            (Designer::of(floor_of(BoardShape::Squares)), Rng::with_seed(seed));
        let mut first = designer.level();
        for step in 0..200 {
            let (kind, before) = (random.u8(..60), designer.level());
            let saved = before.to_ron().unwrap();
            designer.world().resource_scope(|world, mut state: Mut<EditorState>| match kind {
                0 => state.carry_out(world, Request::New(uvec2(12, 12))),
                1 => state.carry_out(world, open(random.choice(SHIPPED).unwrap())),
                2 => state.carry_out(world, open(&saved)),
                3..6 => {
                    while state.history.can_undo() {
                        state.history.undo(world);
                    }
                }
                6..12 => state.history.undo(world),
                12..18 => (0..random.u8(1..20)).for_each(|_| state.history.redo(world)),
                18..21 => world.run_turn(),
                21..40 => change_at_random(&mut state, world, &mut random),
                _ => edit_at_random(&mut state, world, &mut random),
            });
            designer.run_steps(2);

            let (level, at) = (designer.level(), format!("seed {seed}, step {step}"));
            match kind {
                0 | 1 => first = level,
                2 => {
                    assert_eq!(level.to_ron().unwrap(), saved, "{at}");
                    first = level;
                }
                3..6 => assert!(level == first && !designer.is_unsaved(), "{at}"),
                _ => assert!(level == first || designer.is_unsaved(), "{at}"),
            }
            let (state, world) = (designer.editor_state(), designer.state().world());
            assert!(designer.get::<Terrains>().name(state.tool_options.terrain).is_some(), "{at}");
            assert!(state.selected.iter().all(|it| placed::is_agent(world, it.agent)), "{at}");
            assert_eq!(
                state.selected_start_tile.is_some(),
                state.selected_start(world).is_some(),
                "{at}"
            );
            let board = designer.get::<Board>();
            assert!(
                board.terrains_in_use().all(|it| designer.get::<Terrains>().name(it).is_some()),
                "{at}"
            );
        }
    }
}
