use bevy::prelude::*;

use super::{levels::loading, schedule::Adopt, turns, update};
use crate::level::Level;

/// What a game can have the plugin do at once, on a `World` or through `Commands`.
///
/// It is sealed, so that it can grow.
pub trait GridflowCommands: sealed::Runner {
    /// Brings obstacles, fields and [`Occupancy`](super::Occupancy) up to date now, for a system
    /// later in this frame that must see an edit. Otherwise that happens in `PostUpdate`.
    ///
    /// It also ends the restoring of a saved game: an errand that is inserted afterwards is a new order.
    fn update_fields(&mut self) {
        self.run(update::adopt_and_update);
    }

    /// Runs one [`Turn`](super::Turn) now. From inside a turn, it asks for one more in the next frame.
    fn run_turn(&mut self) {
        self.run(|world| {
            world.try_run_schedule(Adopt).ok();
            turns::run_turn(world);
        });
    }

    /// Replaces the board and the last level's entities, and triggers
    /// [`LevelLoaded`](super::LevelLoaded). For an asset, insert a
    /// [`LevelSource`](super::LevelSource) instead; this removes any that there is.
    ///
    /// The level's terrains become the game's [`Terrains`](crate::board::Terrains) of the same
    /// names, and its fields the game's fields of the same `Name`s. Any others are made for it. If
    /// there are not enough terrain ids for that, an error is logged and the last level stays.
    fn load_level(&mut self, level: Level) {
        self.run(move |world| {
            loading::load(world, &level, None).unwrap_or_else(|error| error!("{error}"))
        });
    }

    /// Removes the board, the level's entities and any [`LevelSource`](super::LevelSource), and
    /// gives the game's fields back their own movements.
    fn unload_level(&mut self) {
        self.run(loading::unload);
    }
}

impl GridflowCommands for World {}
impl GridflowCommands for Commands<'_, '_> {}

mod sealed {
    use bevy::prelude::*;

    pub trait Runner {
        fn run(&mut self, work: impl FnOnce(&mut World) + Send + 'static);
    }

    impl Runner for World {
        fn run(&mut self, work: impl FnOnce(&mut World) + Send + 'static) {
            work(self);
        }
    }

    impl Runner for Commands<'_, '_> {
        fn run(&mut self, work: impl FnOnce(&mut World) + Send + 'static) {
            self.queue(work);
        }
    }
}
