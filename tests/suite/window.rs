//! The editor and the view in a real window, driven by `xdotool`. `.ci/window` runs these.

mod cameras;
mod editing;
mod input;
mod user;
