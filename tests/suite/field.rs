mod derived;
mod flood;
pub mod lines;
mod pathfinder;
mod placement;
mod repair;
mod steps;
mod tactics;
