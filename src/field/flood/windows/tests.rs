//! Each set of instructions that this processor has, against Dijkstra's algorithm.

use std::{cmp::Reverse, collections::BinaryHeap, sync::Arc};

use bevy::prelude::*;
use fearless_simd::{Level, Simd};

use super::{Job, Windows};
use crate::{
    board::{
        CostLayer, Fence,
        Stagger::*,
        Toll,
        grid::Cell,
        overlay::{self, Overlay},
    },
    field::{
        distance::{FAR, STRAIGHT, Units},
        ground::{Ground, Step},
        store::{Codes, Top},
    },
    prelude::{Board, BoardShape::*, CornerRule::*, Link, Movement, Neighborhood::*, Terrain},
};

fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![Level::baseline(), best];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    levels.extend(
        best.as_sse4_2().map(Simd::level).into_iter().chain(best.as_avx2().map(Simd::level)),
    );
    levels.dedup_by_key(|level| std::mem::discriminant(level));
    levels
}

fn dijkstra(ground: &Ground, seed: Cell, job: Job) -> Vec<Units> {
    let mut distances = vec![FAR; ground.grid.cell_count()];
    let mut open = BinaryHeap::from([Reverse((0, seed))]);
    while let Some(Reverse((distance, cell))) = open.pop() {
        if distance < distances[cell as usize] && distance <= job.limit {
            distances[cell as usize] = distance;
            let push = |step: Step| open.push(Reverse((distance + step.cost, step.cell)));
            if job.outward { ground.steps_from(cell, push) } else { ground.steps_into(cell, push) }
        }
    }
    distances
}

#[test]
fn every_level_gives_the_distances_of_dijkstras_algorithm() {
    for seed in 0..700 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (size, walls, kinds) =
            (uvec2(rng.u32(1..70), rng.u32(1..70)), rng.f32() * 0.4, rng.u8(1..60));
        let mut board = Board::from_fn(size.x, size.y, |_| match rng.f32() < walls {
            true => Terrain::WALL,
            false => Terrain::new(4 * rng.u8(..kinds)),
        });
        let mut tile = || uvec2(rng.u32(..size.x), rng.u32(..size.y)).as_ivec2();
        let (start, ends) = (tile(), [(); 40].map(|()| [tile(), tile()]));
        board.set(start, Terrain::FLOOR);
        for [from, to] in ends.into_iter().take(rng.choice([0, 1, 3, 40]).unwrap_or(0)) {
            board
                .add_link(Link::one_way(from, to).with_two_way(rng.bool()).with_cost(rng.u8(..)))
                .ok();
        }
        let stagger = [OddRows, EvenRows, OddColumns, EvenColumns][rng.usize(..4)];
        let shapes = [Hexagons(stagger), Diamonds(stagger), Squares, Squares, Squares];
        let mut board = board.with_shape(shapes[rng.usize(..shapes.len())]);
        for _ in 0..rng.choice([0, 0, 1, 400]).unwrap_or(0) {
            let from = uvec2(rng.u32(..size.x), rng.u32(..size.y)).as_ivec2();
            let to = board.shape().neighbors(from).cycle().nth(rng.usize(..12)).unwrap_or(from);
            let terrain =
                if rng.bool() { Terrain::WALL } else { Terrain::new(4 * rng.u8(..kinds)) };
            board
                .add_fence(Fence::closing(from, to).with_two_way(rng.bool()).with_terrain(terrain))
                .ok();
        }
        let grid = board.grid();
        let costliest = rng.choice([1, 5, 255]).unwrap_or(1);
        let movement = (0..kinds)
            .fold(Movement::four_way(), |it, kind| {
                it.with_cost(Terrain::new(4 * kind), rng.u8(1..=costliest))
            })
            .with_neighborhood([Four, Eight, EightEqual][rng.usize(..3)])
            .with_corner_rule([NeverCut, CutPastOne, AlwaysCut][rng.usize(..3)]);
        let mut movement = movement.with_size(rng.choice([1, 1, 2, 3]).unwrap_or(1));
        if board.shape() != Squares {
            movement = movement.with_size(1);
        }
        let mut view = Overlay::default();
        for (index, &tile) in ends.as_flattened().iter().take(rng.usize(..2) * 80).enumerate() {
            let layer = CostLayer::new(rng.u16(..3));
            let area = IRect { min: tile, max: tile + rng.i32(0..4) };
            match index % 4 {
                0 => view.set(grid.cell_within(tile), overlay::cover(Terrain::new(rng.u8(..)))),
                1 => board.set_toll(layer, tile, Toll::Closed),
                _ => board.set_tolls(layer, area, Toll::Cost(rng.u8(..))),
            }
            movement = movement.heeding(layer, rng.choice([0, 1, 1, 7]).unwrap_or(1));
        }
        let view = Arc::new(view);
        let ground = Ground::new(&board, &movement).with_view(Some(&view));
        if !ground.is_passable(grid.cell_within(start)) {
            continue;
        }
        let limit = if rng.bool() { FAR - 1 } else { rng.i64(0..900) * STRAIGHT };
        let (start, job) =
            (grid.cell_within(start), Job { outward: rng.bool(), ..Job::up_to(limit) });
        let expected = dijkstra(&ground, start, job);

        for level in levels() {
            let (top, mut cells, mut windows) =
                (Top::above(0), vec![0; grid.cell_count()], Windows::default());
            cells[start as usize] = top.encode(0).unwrap_or(0);
            windows.begin(grid);
            windows.wake_cell(start, cells[start as usize]);
            while !windows.is_done() {
                let job = Job { level, budget: 1000, ..job };
                assert!(windows.run(&ground, Codes { top, cells: &mut cells }, job).is_ok());
            }
            let found: Vec<_> = cells.into_iter().map(|code| top.decode(code)).collect();
            assert!(found == expected, "seed {seed} with {level:?}");
        }
    }
}
