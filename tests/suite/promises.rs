//! What every release must go on doing: run the programs that earlier user docs showed, and open what
//! earlier releases saved.
//!
//! A program here changes only along with an upgrade step in the changelog. A file never does.

mod full_game_2;
mod modules;
mod prelude;
mod saved_game_1;
mod saved_game_2;
mod second_release;
mod type_paths;
mod version_1;
mod version_2;
mod version_3;
