//! All the integration tests, in one binary because each one has to link Bevy.
#![allow(clippy::unwrap_used, reason = "a panic is how a test fails")]

mod board;
mod crowd;
mod field;
mod free;
mod level;
mod limits;
mod manifests;
mod plugin;
mod promises;
mod public_maps;
mod reference;
mod shapes;
mod solve;
mod support;
#[cfg(all(feature = "editor", feature = "window", target_os = "linux"))]
mod window;
