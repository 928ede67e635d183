//! Two hundred colonists on 256², with an edit in each turn: with ten allowed areas and four door rights,
//! and without. Each ratio is the one over the other.

use std::{error::Error, process::Command, time::Duration};

use bevy::prelude::*;
use bevy_gridflow::{
    board::{CostLayer, Toll},
    plugin::Job,
    prelude::*,
};

use crate::{app, features, memory, report::Report};

const SIDE: i32 = 256;
const COLONISTS: u16 = 200;
const AREAS: u16 = 10;
const RIGHTS: u16 = 4;
/// Houses stand on a grid of this pitch.
const PLOT: i32 = 16;
const DOOR: Terrain = Terrain::new(2);

/// Runs each in a process of its own, since the peak of a process only ever rises.
pub fn measure_all(report: &mut Report) -> Result<(), Box<dyn Error>> {
    println!("\na colony with cost layers");
    let run = |has_layers: bool| -> Result<Vec<f64>, Box<dyn Error>> {
        let output = Command::new(std::env::current_exe()?)
            .args(["--colony", &has_layers.to_string()])
            .output()?;
        Ok(String::from_utf8(output.stdout)?
            .split_whitespace()
            .map(str::parse)
            .collect::<Result<_, _>>()?)
    };
    for _ in 0..3 {
        let (&[turn, peak, grown], &[turn_with, peak_with, grown_with]) =
            (&run(false)?[..], &run(true)?[..])
        else {
            return Err("a colony failed, or memory cannot be measured here".into());
        };
        let time = Duration::from_secs_f64(turn_with);
        report.ratio("mean turn", time, "colony_turn", turn_with / turn);
        report.ratio(
            &format!("peak of {peak_with:.0} MB"),
            time,
            "colony_peak_memory",
            peak_with / peak,
        );
        report.ratio(
            "of that, what the colony added",
            time,
            "colony_added_memory",
            grown_with / grown,
        );
    }
    Ok(())
}

/// Where a colonist is sent. It is the same whether or not it is kept there.
#[derive(Component)]
struct Haunts(Vec<IVec2>);

/// Prints the mean turn in seconds, and the peak memory and its growth in megabytes.
pub fn measure(has_layers: bool) {
    let mut rng = fastrand::Rng::with_seed(1);
    let is_house = |tile: IVec2| (tile % PLOT - PLOT / 2).abs().max_element() == 5;
    let is_door = |tile: IVec2| is_house(tile) && (tile % PLOT).cmpeq(IVec2::splat(PLOT / 2)).any();
    let mut app = app::app_with(Board::new(0, 0), Movement::eight_way());
    app::turn(&mut app);
    let before = memory::megabytes("VmHWM:").unwrap_or(f64::NAN);

    let mut board = Board::from_fn(SIDE as u32, SIDE as u32, |tile| {
        if is_door(tile) { DOOR } else { is_house(tile).into() }
    });
    let mut floor: Vec<_> = board.tiles().filter(|&tile| !is_house(tile)).collect();
    rng.shuffle(&mut floor);
    let areas: Vec<_> = (0..AREAS)
        .map(|_| ivec2(rng.i32(0..6), rng.i32(0..6)) * PLOT)
        .map(|min| IRect { min, max: min + 11 * PLOT - 1 })
        .collect();
    if has_layers {
        for (id, &area) in (0..).zip(&areas) {
            board.fill_layer(CostLayer::new(id), Toll::Closed);
            board.set_tolls(CostLayer::new(id), area, Toll::NONE);
        }
        // Each right has one door in four locked.
        for door in board.tiles().filter(|&tile| is_door(tile)) {
            board.set_toll(CostLayer::new(AREAS + rng.u16(..RIGHTS)), door, Toll::Closed);
        }
    }
    app.insert_resource(board);

    for index in 0..COLONISTS {
        let area = index % AREAS;
        let inside = floor
            .iter()
            .skip(usize::from(index) * 100)
            .filter(|&&tile| areas[usize::from(area)].contains(tile));
        let haunts: Vec<_> = inside.take(20).copied().collect();
        let mut colonist =
            app.world_mut().spawn((Tile(haunts[0]), Destination::new(haunts[1]), Haunts(haunts)));
        if has_layers {
            let right = CostLayer::new(AREAS + index / AREAS % RIGHTS);
            colonist
                .insert(Movement::eight_way().heeding(CostLayer::new(area), 1).heeding(right, 1));
        }
    }
    floor.iter().take(50).for_each(|&tile| _ = app.world_mut().spawn((Job::default(), Tile(tile))));

    // They go by turns to a haunt and to a job, which then comes up again elsewhere.
    let sites = floor.clone();
    app.add_observer(
        move |arrival: On<AgentArrived>, haunts: Query<&Haunts>, mut commands: Commands| {
            let Ok(Haunts(haunts)) = haunts.get(arrival.entity) else { return };
            if let Some(job) = arrival.goal {
                commands.entity(job).despawn();
                commands.spawn((Job::default(), Tile(sites[rng.usize(..sites.len())])));
            }
            if arrival.goal.is_some() || rng.u8(..4) > 0 {
                commands
                    .entity(arrival.entity)
                    .insert(Destination::new(haunts[rng.usize(..haunts.len())]));
            } else {
                commands.entity(arrival.entity).remove::<Destination>();
            }
        },
    );

    let turn = features::edited_turns(&mut app, &floor, 1000);
    let peak = memory::megabytes("VmHWM:").unwrap_or(f64::NAN);
    println!("{} {peak} {}", turn.as_secs_f64(), peak - before);
}
