//! Measures bevy_gridflow beside other crates, as ratios within one run.
//!
//! `cargo run --release --manifest-path benches/peers/Cargo.toml -- [DIR] [--only PART]`
//!
//! DIR holds Moving AI maps, each `NAME.map` with its `NAME.map.scen`. Without it, maps are generated.

mod app;
mod boards;
mod colony;
mod crowds;
mod errands;
mod features;
mod floods;
mod growth;
mod hordes;
mod maps;
mod memory;
#[cfg(feature = "northstar")]
mod northstar;
mod pairs;
mod paths;
#[path = "../../../tests/suite/support/plain.rs"]
mod plain;
mod queries;
mod real_time;
#[path = "../../../tests/suite/support/referee.rs"]
mod referee;
mod repairs;
mod report;
mod shapes;
mod sight;
mod storeys;
#[path = "../../support/mod.rs"]
mod support;
mod weighted;

use std::{error::Error, path::PathBuf, process::ExitCode};

use clap::{Parser, ValueEnum};

use report::Report;

#[derive(Parser)]
struct Options {
    /// A folder of Moving AI maps with their scenarios
    dir: Option<PathBuf>,
    /// Run only these parts
    #[arg(long, value_delimiter = ',')]
    only: Vec<Part>,
    /// Leave the other crates out of the parts `boards` and `shapes`, where they take most of the time
    #[arg(long)]
    alone: bool,
    /// The folder of the multi-agent maps and scenarios, for the parts `errands` and `endless`
    #[arg(long)]
    crowd_maps: Option<PathBuf>,
    /// Run one case of `errands`, on the map that DIR then names
    #[arg(long, hide = true)]
    errand: Option<errands::Case>,
    /// Its budget, in floods
    #[arg(long, hide = true)]
    budget: Option<u32>,
    /// Run one case of `colony`: with layers or without
    #[arg(long, hide = true)]
    colony: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Memory,
    Floods,
    Boards,
    Shapes,
    Features,
    Pairs,
    Storeys,
    Window,
    Repairs,
    Paths,
    Queries,
    Edits,
    Turns,
    RealTime,
    Hordes,
    Growth,
    Sight,
    Colony,
    Errands,
    Endless,
    #[cfg(feature = "northstar")]
    Northstar,
    #[cfg(feature = "northstar")]
    FarGoals,
}

fn main() -> ExitCode {
    match run(Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: Options) -> Result<(), Box<dyn Error>> {
    let wanted = |part| options.only.is_empty() || options.only.contains(&part);
    if let Some((case, map)) = options.errand.zip(options.dir.as_deref()) {
        return errands::measure(case, map, options.budget);
    }
    if let Some(has_layers) = options.colony {
        colony::measure(has_layers);
        return Ok(());
    }
    let mut report = Report::default();
    // First, since the peak of a process only ever rises.
    if wanted(Part::Memory) {
        memory::measure().unwrap_or_else(|| println!("memory is measured only on Linux"));
    }
    let maps = options.dir.as_deref().map_or_else(|| Ok(support::generated_maps()), maps::read)?;
    let is_on_each_map = |part: &Part| {
        !matches!(
            part,
            Part::Memory
                | Part::Turns
                | Part::RealTime
                | Part::Hordes
                | Part::Growth
                | Part::Sight
                | Part::Colony
                | Part::Errands
                | Part::Endless
        )
    };
    for map in
        maps.iter().filter(|_| options.only.is_empty() || options.only.iter().any(is_on_each_map))
    {
        println!("\n{} ({}×{})", map.name, map.board.width(), map.board.height());
        let baselines = floods::Baselines::measure(map);
        if wanted(Part::Floods) {
            floods::measure(map, &baselines, &mut report);
        }
        if wanted(Part::Boards) {
            boards::measure(map, baselines.plain, !options.alone, &mut report);
        }
        if wanted(Part::Shapes) {
            shapes::measure(map, baselines.plain, !options.alone, &mut report);
        }
        if wanted(Part::Features) {
            features::measure(map, &mut report);
        }
        if wanted(Part::Pairs) {
            pairs::measure(map, &mut report);
        }
        if wanted(Part::Storeys) {
            storeys::measure(map, &mut report);
        }
        if wanted(Part::Window) {
            storeys::measure_window(map, &mut report);
        }
        if wanted(Part::Repairs) {
            repairs::measure(map, &mut report);
        }
        if wanted(Part::Paths) {
            paths::measure(map, &mut report);
        }
        if wanted(Part::Queries) {
            queries::measure(map, baselines.flood, &mut report);
        }
        if wanted(Part::Edits) {
            app::measure_edits(map, &mut report);
        }
        #[cfg(feature = "northstar")]
        if wanted(Part::Northstar) {
            northstar::measure(map, &mut report);
        }
        #[cfg(feature = "northstar")]
        if wanted(Part::FarGoals) {
            northstar::measure_far_goals(map, &mut report);
            northstar::measure_storeys(map, &mut report);
        }
    }
    let largest =
        maps.iter().max_by_key(|map| (map.board.size().element_product(), map.reachable().len()));
    if let Some(largest) = largest.filter(|_| wanted(Part::Turns)) {
        app::measure_turns(largest, &mut report);
    }
    if let Some(largest) = largest.filter(|_| wanted(Part::RealTime)) {
        real_time::measure(largest, &mut report);
    }
    if wanted(Part::Hordes) {
        hordes::measure(&mut report);
    }
    if wanted(Part::Growth) {
        growth::measure(&mut report);
    }
    if wanted(Part::Sight) {
        sight::measure(&mut report);
    }
    if wanted(Part::Colony) {
        colony::measure_all(&mut report)?;
    }
    if let Some(crowd_maps) = &options.crowd_maps {
        if let Some(dir) = options.dir.as_deref().filter(|_| wanted(Part::Errands)) {
            errands::measure_all(
                &dir.join("Boston_0_1024.map"),
                &crowd_maps.join("Paris_1_256.map"),
            )?;
        }
        if wanted(Part::Endless) {
            crowds::measure_endless(crowd_maps)?;
        }
    }
    report.print_means();
    Ok(())
}
