//! What every release must go on doing. Add to these, and never edit them.

mod modules;
mod prelude;
mod saved_game_1;
mod saved_game_2;
mod second_release;
mod version_1;
mod version_2;
