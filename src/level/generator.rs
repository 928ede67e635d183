//! Seeded boards.

mod canvas;
mod caves;
mod maze;
mod rooms;

use bevy::prelude::*;
use oorandom::Rand32;

use self::canvas::Canvas;
use crate::board::{Board, BoardError, BoardShape};

/// Makes boards of floor and wall. The same settings give the same board on every platform.
///
/// In a maze, caves or rooms, every floor tile can be reached from every other, and a wall runs
/// round the edge. Under three tiles a side, or six lines of diamonds, there is no room for that,
/// and they are all floor.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::level::Generator;
/// let board = Generator::maze().with_loops(0.3).with_seed(7).generate(41, 29)?;
/// assert!(board.route(IVec2::new(1, 1), IVec2::new(39, 27)).is_some());
/// # Ok::<(), BevyError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Generator {
    pattern: Pattern,
    seed: u64,
    shape: BoardShape,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Pattern {
    RandomWalls { density: f32 },
    Maze { loops: f32 },
    Caves,
    Rooms,
}

impl Generator {
    const fn new(pattern: Pattern) -> Self {
        Self { pattern, seed: 0, shape: BoardShape::Squares }
    }

    /// Makes each tile a wall with the chance `density`, from 0 to 1. Some floor may be cut off.
    pub const fn random_walls(density: f32) -> Self {
        Self::new(Pattern::RandomWalls { density })
    }

    /// Winding corridors, one tile wide, with one route between any two tiles.
    pub const fn maze() -> Self {
        Self::new(Pattern::Maze { loops: 0.0 })
    }

    /// Rounded caverns, joined by tunnels.
    pub const fn caves() -> Self {
        Self::new(Pattern::Caves)
    }

    /// Rectangular rooms, joined by corridors.
    pub const fn rooms() -> Self {
        Self::new(Pattern::Rooms)
    }

    /// Opens this share of a maze's dead ends, from 0 to 1, into loops. Other generators ignore it.
    #[must_use]
    pub const fn with_loops(self, share: f32) -> Self {
        match self.pattern {
            Pattern::Maze { .. } => Self { pattern: Pattern::Maze { loops: share }, ..self },
            _ => self,
        }
    }

    /// Picks another board of the same kind. The seed is 0 unless set.
    #[must_use]
    pub const fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Makes boards of `shape`, dug and joined by its own neighbours. They are squares unless set.
    #[must_use]
    pub const fn with_shape(self, shape: BoardShape) -> Self {
        Self { shape, ..self }
    }

    /// Makes a board, in time proportional to its area.
    ///
    /// # Errors
    /// If a side is over [`Board::MAX_SIDE`].
    pub fn generate(&self, width: u32, height: u32) -> Result<Board, BoardError> {
        if width.max(height) > Board::MAX_SIDE {
            return Err(BoardError::TooLarge { width, height });
        }
        let (size, shape) = (UVec2::new(width, height).as_ivec2(), self.shape);
        let random = &mut Random(Rand32::new(self.seed));
        let board_of = |canvas: Canvas| Board::from_fn(width, height, |tile| !canvas.is_open(tile));
        let board = match self.pattern {
            Pattern::RandomWalls { density } => {
                Board::from_fn(width, height, |_| random.chance(density))
            }
            _ if size.cmplt(3 * canvas::thickness(shape)).any() => Board::try_new(width, height)?,
            Pattern::Maze { loops } => board_of(maze::dig(size, shape, loops, random)),
            Pattern::Caves => board_of(caves::dig(size, shape, random)),
            Pattern::Rooms => board_of(rooms::dig(size, shape, random)),
        };
        Ok(board.with_shape(shape))
    }
}

/// Random choices from the raw output of PCG32, which no platform or crate update changes.
struct Random(Rand32);

impl Random {
    fn chance(&mut self, share: f32) -> bool {
        const STEPS: u32 = 1 << 24;
        self.0.rand_u32() % STEPS < (share * STEPS as f32) as u32
    }

    /// A number from `low` to `high`, both included.
    fn between(&mut self, low: i32, high: i32) -> i32 {
        let count = (high.max(low) - low + 1) as u64;
        low + ((u64::from(self.0.rand_u32()) * count) >> u32::BITS) as i32
    }

    fn pick<T>(&mut self, mut choices: impl Iterator<Item = T> + Clone) -> Option<T> {
        let count = choices.clone().count() as i32;
        choices.nth(self.between(0, count - 1) as usize)
    }
}
