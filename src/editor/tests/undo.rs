use fastrand::Rng;

use super::*;
use crate::{
    editor::{
        state::{Pointed, Tool},
        tools::TOOLS,
    },
    level::Generator,
};

fn edit_at_random(state: &mut EditorState, world: &mut World, random: &mut Rng) {
    match random.u8(..14) {
        0 => state.set_shape(world, every_shape().nth(random.usize(..9)).unwrap()),
        1 => state.resize(world, uvec2(random.u32(8..18), random.u32(8..18))),
        2 => state.generate(world, Generator::caves().with_seed(random.u64(..))),
        kind => {
            let any = random.choice(TOOLS.map(|info| info.tool)).unwrap();
            state.tool = if kind < 7 { Tool::Fence } else { any };
            let options = &mut state.tool_options;
            options.terrain = random.choice([Terrain::WALL, Terrain::WATER]).unwrap();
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
