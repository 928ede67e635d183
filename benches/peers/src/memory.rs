//! Memory, as Linux reports it for this process.

use bevy::prelude::*;
use bevy_gridflow::prelude::*;

use crate::app;

const SIDE: u32 = 4096;

pub fn megabytes(name: &str) -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes =
        status.lines().find_map(|line| line.strip_prefix(name))?.trim_end_matches("kB").trim();
    Some(kibibytes.parse::<f64>().ok()? * 1024.0 / 1e6)
}

pub fn measure() -> Option<()> {
    let mut rng = fastrand::Rng::with_seed(1);
    let board = Board::from_fn(SIDE, SIDE, |tile| rng.u8(..10) == 0 && tile.max_element() > 8);
    let mut app = app::app(board, IVec2::ZERO);
    println!("a {SIDE}×{SIDE} board with one field peaks at {:.0} MB", megabytes("VmHWM:")?);

    let before = megabytes("VmRSS:")?;
    app.world_mut().spawn((Field::default(), SameGoalsAs::MAIN));
    app.update();
    println!(
        "a second field takes {:.2} bytes a tile",
        (megabytes("VmRSS:")? - before) * 1e6 / f64::from(SIDE * SIDE)
    );
    Some(())
}
