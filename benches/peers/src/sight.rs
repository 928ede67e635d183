//! Fields of view, beside two crates of shadowcasting. Each ratio is their time over ours.

use bevy::prelude::*;
use bevy_gridflow::{field::FieldOfView, level::Generator, prelude::*};

use crate::{
    report::Report,
    support::{median, time},
};

const SIDE: u32 = 256;
const PLACES: usize = 200;

pub fn measure(report: &mut Report) {
    println!("\nsight");
    let caves = Generator::caves().generate(SIDE, SIDE).expect("the size is within the limit");
    for (name, board) in [("open", Board::new(SIDE, SIDE)), ("caves", caves)] {
        let mut places: Vec<_> = board.tiles().filter(|&tile| !board.is_wall(tile)).collect();
        fastrand::Rng::with_seed(1).shuffle(&mut places);
        places.truncate(PLACES);
        for radius in [8, 40] {
            measure_one(&board, &places, radius, &format!("sight_{name}_{radius}"), report);
        }
    }
}

/// The others read a flat array, and mark what they see in another that nobody has to clear.
fn measure_one(board: &Board, places: &[IVec2], radius: i32, name: &str, report: &mut Report) {
    let index = |tile: IVec2| {
        (tile.as_uvec2().max_element() < SIDE).then(|| (tile.y * SIDE as i32 + tile.x) as usize)
    };
    let walls: Vec<_> = (0..SIDE as i32)
        .flat_map(|y| (0..SIDE as i32).map(move |x| board.is_wall(ivec2(x, y))))
        .collect();
    let is_wall = |tile| index(tile).is_none_or(|index| walls[index]);
    let mut seen = vec![false; walls.len()];
    let mut see = |tile| index(tile).into_iter().for_each(|index| seen[index] = true);

    let sight = LineOfSight::default();
    let mut view = FieldOfView::default();
    let mut each_place = |contender| {
        for &from in places {
            match contender {
                0 => sight.look_from(board, from, radius as f32, &mut view),
                1 => sight.visible_from(board, from, radius as f32).for_each(&mut see),
                2 => adam_fov_rs::compute_fov(
                    from.to_array(),
                    radius as usize,
                    [SIDE; 2],
                    |tile| is_wall(ivec2(tile.x, tile.y)),
                    |tile| see(ivec2(tile.x, tile.y)),
                ),
                _ => {
                    // It has no radius, so all that is further off has to block.
                    let tile = |(x, y): (isize, isize)| ivec2(x as i32, y as i32);
                    let mut blocks = |place| {
                        tile(place).distance_squared(from) > radius * radius || is_wall(tile(place))
                    };
                    let origin = (from.x as isize, from.y as isize);
                    symmetric_shadowcasting::compute_fov(origin, &mut blocks, &mut |place| {
                        see(tile(place))
                    });
                }
            }
        }
    };

    let rounds: Vec<_> =
        (0..11).map(|_| [0, 1, 2, 3].map(|contender| time(|| each_place(contender)))).collect();
    let [ours, listed, adam, symmetric] = [0, 1, 2, 3]
        .map(|index| median(rounds.iter().map(|round| round[index]).collect()) / PLACES as u32);
    std::hint::black_box(seen);
    report.versus("look_from", ours, format!("{name}_vs_adam_fov_rs"), adam);
    report.versus("look_from", ours, format!("{name}_vs_symmetric_shadowcasting"), symmetric);
    report.versus(
        "visible_from",
        listed,
        format!("{name}_listed_vs_the_faster"),
        adam.min(symmetric),
    );
}
