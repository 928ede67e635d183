//! Prints each measurement, and gathers the ratios.

use std::time::Duration;

use crate::support::geometric_mean;

#[derive(Default)]
pub struct Report {
    /// In the order that they first came.
    ratios: Vec<(String, Vec<f64>)>,
}

impl Report {
    pub fn time(&self, what: &str, time: Duration) {
        println!("  {what:<44} {time:>10.2?}");
    }

    /// Prints `time`, and adds `ratio` to the mean called `name`.
    pub fn ratio(&mut self, what: &str, time: Duration, name: impl Into<String>, ratio: f64) {
        let name = name.into();
        println!("  {what:<44} {time:>10.2?} {ratio:>11.2}  {name}");
        match self.ratios.iter_mut().find(|(known, _)| *known == name) {
            Some((_, ratios)) => ratios.push(ratio),
            None => self.ratios.push((name, vec![ratio])),
        }
    }

    /// Prints our time, and adds the other's time divided by it to the mean called `name`.
    pub fn versus(&mut self, what: &str, ours: Duration, name: impl Into<String>, other: Duration) {
        self.ratio(what, ours, name, other.div_duration_f64(ours));
    }

    pub fn print_means(&self) {
        println!();
        for (name, ratios) in &self.ratios {
            println!("{name} {:.2}", geometric_mean(ratios));
        }
    }
}
