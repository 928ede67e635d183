use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::plugin::unsaved::Unsaved;

/// When turns happen: on a timer, or when the game asks. The default is a timer of 8 a second.
///
/// The timer follows Bevy's virtual time. Turns that are due run in `PostUpdate`, after the frame's
/// edits. To run one in the middle of a frame, use
/// [`run_turn`](crate::plugin::GridflowCommands::run_turn).
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::prelude::*;
/// // With `Turns::manual()` inserted, a key press is the turn.
/// fn wait(keys: Res<ButtonInput<KeyCode>>, mut turns: ResMut<Turns>) {
///     if keys.just_pressed(KeyCode::Period) {
///         turns.step();
///     }
/// }
/// ```
#[derive(Resource, Clone, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Resource, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_gridflow::plugin::turns::timer"]
pub struct Turns {
    interval: Duration,
    paused: bool,
    elapsed: Duration,
    asked: u32,
    number: u64,
    /// What the turns so far stand for.
    #[serde(default)]
    #[reflect(default)]
    time: Duration,
    /// The highest `SpawnOrder` that has been given out. It is kept here so that games save it.
    #[serde(default)]
    #[reflect(default)]
    pub(in crate::plugin) spawned: u64,
    /// This very value has been taken in, so it is not being restored.
    #[serde(skip)]
    #[reflect(ignore, clone)]
    pub(in crate::plugin) is_adopted: Unsaved<bool>,
}

impl Default for Turns {
    fn default() -> Self {
        Self::per_second(8.0)
    }
}

impl Turns {
    /// The most turns that the timer runs in one frame. Past that, a slow game falls behind
    /// instead of getting slower still.
    pub const MOST_PER_FRAME: u32 = 32;

    /// A timer with `interval` between turns.
    pub fn every(interval: Duration) -> Self {
        let none = Duration::ZERO;
        Self {
            interval,
            paused: false,
            elapsed: none,
            asked: 0,
            number: 0,
            time: none,
            spawned: 0,
            is_adopted: default(),
        }
    }

    /// A timer of `rate` turns a second.
    pub fn per_second(rate: f32) -> Self {
        Self::every(interval_of(rate))
    }

    /// Turns only when the game asks for them. This is the default timer, paused.
    pub fn manual() -> Self {
        Self { paused: true, ..default() }
    }

    /// Asks for one turn in this frame, whether or not the timer is paused.
    pub fn step(&mut self) {
        self.asked = self.asked.saturating_add(1);
    }

    /// Stops the timer.
    pub fn pause(&mut self) {
        self.paused = true;
    }

    /// Starts the timer.
    pub fn resume(&mut self) {
        self.paused = false;
    }

    /// Whether the timer is stopped.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// The time between the timer's turns.
    pub fn interval(&self) -> Duration {
        self.interval
    }

    /// The timer's turns a second.
    pub fn rate(&self) -> f32 {
        self.interval.as_secs_f32().recip()
    }

    /// Sets the timer's turns a second. At 0 or less, none comes.
    pub fn set_rate(&mut self, rate: f32) {
        self.interval = interval_of(rate);
        // Time saved up towards a slow turn must not come out as a burst of quick ones.
        self.elapsed = self.elapsed.min(self.interval);
    }

    /// How many turns have begun. During the first it is 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Sets the count of turns. Moves do not depend on it.
    pub fn set_number(&mut self, number: u64) {
        self.number = number;
    }

    /// Counts a turn, and returns its time.
    pub(super) fn begin_turn(&mut self) -> Time {
        /// At a rate of 0 the interval has no end, and one turn would use up all time.
        const LONGEST: Duration = Duration::from_hours(24);
        self.number = self.number.wrapping_add(1);

        let mut time = Time::default();
        time.advance_to(self.time);
        self.time = self.time.saturating_add(self.interval.min(LONGEST));
        time.advance_to(self.time);
        time
    }

    /// The time since the timer's last turn was due.
    pub(in crate::plugin) fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// Lets `delta` pass, and takes the turns that are due.
    pub(in crate::plugin) fn take_due(&mut self, delta: Duration) -> u32 {
        let mut timed = 0;
        if !self.paused {
            let interval = self.interval.as_nanos().max(1);
            let elapsed = self.elapsed.saturating_add(delta).as_nanos();
            timed = (elapsed / interval).min(Self::MOST_PER_FRAME.into()) as u32;
            self.elapsed = Duration::from_nanos_u128(elapsed % interval);
        }
        std::mem::take(&mut self.asked).saturating_add(timed)
    }
}

fn interval_of(rate: f32) -> Duration {
    Duration::try_from_secs_f64(f64::from(rate).recip()).unwrap_or(Duration::MAX)
}
