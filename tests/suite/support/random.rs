//! Seeded random boards, movements, goals and edits.

use bevy::prelude::*;
use bevy_gridflow::{
    board::{CostLayer, Fence, Toll},
    field::{PlacedGoal, Reach},
    plugin::{GroupSet, SolidGroups},
    prelude::*,
};

use super::geometry::{self, STAGGERS};

pub const MUD: Terrain = Terrain::new(2);
pub const LAVA: Terrain = Terrain::new(3);
pub const DOOR: Terrain = Terrain::new(4);
pub const LAYERS: [CostLayer; 3] = [CostLayer::new(0), CostLayer::new(1), CostLayer::new(9)];

#[derive(Deref, DerefMut)]
pub struct Dice {
    #[deref]
    rng: fastrand::Rng,
    seed: u64,
    /// Half of all cases have only floor and wall, since the fast paths need that.
    plain: bool,
    mix: Mix,
}

/// What a case has besides squares and agents of one tile.
#[derive(Clone, Copy, Debug, Default)]
struct Mix {
    shape: BoardShape,
    /// Fences for each hundred tiles.
    fences: u32,
    sizes: bool,
    breakables: bool,
    layers: bool,
    storeys: bool,
    growth: bool,
}

/// Runs `case` with each of `count` seeds on squares, and with half as many again on a mix of shapes,
/// fences, sizes, breakable terrain, cost layers, storeys and growth.
pub fn cases(count: u64, mut case: impl FnMut(&mut Dice)) {
    square_cases(count, &mut case);
    mixed_cases(count.div_ceil(2), case);
}

pub fn square_cases(count: u64, mut case: impl FnMut(&mut Dice)) {
    (0..count).for_each(|seed| case(&mut Dice::new(seed)));
}

/// `GRIDFLOW_MORE_CASES` multiplies `count`.
pub fn mixed_cases(count: u64, mut case: impl FnMut(&mut Dice)) {
    let more: u64 = std::env::var("GRIDFLOW_MORE_CASES").map_or(1, |more| more.parse().unwrap());
    for seed in (1_000_000..).take((count * more) as usize) {
        let mut dice = Dice::new(seed);
        let (stagger, kind) = (dice.pick(&STAGGERS), seed / 2 % 6);
        dice.mix = Mix {
            shape: match kind {
                1 | 4 => BoardShape::Hexagons(stagger),
                5 => BoardShape::Diamonds(stagger),
                _ => BoardShape::Squares,
            },
            fences: if kind == 0 { dice.pick(&[2, 10, 40]) } else { dice.pick(&[0, 1, 10]) },
            sizes: kind == 2 || kind == 3 && dice.bool(),
            breakables: kind == 3 || dice.one_in(4),
            layers: seed % 5 < 2,
            storeys: seed % 7 < 3,
            growth: !seed.is_multiple_of(3),
        };
        case(&mut dice);
    }
}

impl Drop for Dice {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("the failing case has seed {} and {:?}", self.seed, self.mix);
        }
    }
}

impl Dice {
    fn new(seed: u64) -> Self {
        Self {
            rng: fastrand::Rng::with_seed(seed),
            seed,
            plain: seed.is_multiple_of(2),
            mix: default(),
        }
    }

    /// Dice for the same kind of case, whose rolls depend only on the seed and on `moment`.
    pub fn for_moment(&self, moment: u64) -> Self {
        Self { rng: fastrand::Rng::with_seed(self.seed << 32 ^ moment), ..*self }
    }

    /// Makes the rest of the case have nothing breakable, for a test that waits for arrivals.
    pub fn leave_out_breakables(&mut self) {
        self.mix.breakables = false;
    }

    /// Makes the rest of the case have agents of one tile, for a test whose board is made for those.
    pub fn leave_out_sizes(&mut self) {
        self.mix.sizes = false;
    }

    /// Makes the rest of the case flat, for a test that measures in the plane.
    pub fn leave_out_storeys(&mut self) {
        self.mix.storeys = false;
    }

    pub fn shape(&self) -> BoardShape {
        self.mix.shape
    }

    pub fn one_in(&mut self, count: u32) -> bool {
        self.u32(..count) == 0
    }

    /// It draws a `u64`, since a `usize` would give another number in a browser.
    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.u64(..options.len() as u64) as usize].clone()
    }

    fn pick_any<T: Clone>(&mut self, options: impl Iterator<Item = T>) -> Option<T> {
        let options: Vec<_> = options.collect();
        (!options.is_empty()).then(|| self.pick(&options))
    }

    pub fn tile(&mut self, board: &Board) -> IVec2 {
        let storey = if board.storeys().len() > 1 {
            self.i32(board.storeys())
        } else {
            board.storeys().start
        };
        board.bounds(storey).min
            + UVec2::new(self.u32(..board.width()), self.u32(..board.height())).as_ivec2()
    }

    /// Now and then off the board.
    pub fn any_tile(&mut self, board: &Board) -> IVec2 {
        match self.u32(..40) {
            0 => self.pick(&[IVec2::MIN, IVec2::MAX, board.origin() - IVec2::X]),
            _ => self.tile(board),
        }
    }

    pub fn terrain(&mut self, wall_share: f32) -> Terrain {
        match self.f32() < wall_share {
            false if !self.plain && self.one_in(4) => {
                self.pick(&[MUD, MUD, LAVA, DOOR, Terrain::WATER])
            }
            wall => wall.into(),
        }
    }

    pub fn board(&mut self, max_side: u32) -> Board {
        let wall_share = self.pick(&[0.0, 0.1, 0.25, 0.35, 0.45]);
        // Or a large agent would fit nowhere.
        let wall_share = if self.mix.sizes { wall_share / 4.0 } else { wall_share };
        let (width, height) = (self.u32(1..=max_side), self.u32(1..=max_side));
        let origin = IVec2::new(self.i32(-40..40), self.i32(-40..40));
        let mut board = Board::from_fn(width, height, |_| self.terrain(wall_share))
            .with_origin(origin)
            .with_shape(self.mix.shape);
        if self.mix.storeys {
            board.set_storeys(self.i32(-1..=0)..2, Terrain::FLOOR).unwrap();
            for storey in board.storeys().filter(|&storey| storey != 0) {
                board.fill_with(board.bounds(storey), |_| self.terrain(wall_share));
            }
            (0..self.pick(&[1, 4, 8, 60])).for_each(|_| self.add_stairs(&mut board));
        }
        (0..self.u32(..5)).for_each(|_| self.add_link(&mut board));
        (0..(width * height * self.mix.fences).div_ceil(100))
            .for_each(|_| self.add_fence(&mut board));
        if self.mix.layers {
            (0..(width * height).div_ceil(25)).for_each(|_| self.write_layer(&mut board));
        }
        board
    }

    pub fn movement(&mut self) -> Movement {
        use {CornerRule::*, Neighborhood::*};
        let movement = Movement::four_way()
            .with_neighborhood(self.pick(&[Four, Four, Eight, Eight, EightEqual]))
            .with_corner_rule(self.pick(&[NeverCut, NeverCut, CutPastOne, AlwaysCut]))
            .with_links(!self.one_in(8))
            .with_cost(MUD, self.u8(2..6))
            .with_cost(LAVA, 255);
        let size = if self.mix.sizes { self.pick(&[1, 2, 2, 3]) } else { 1 };
        let movement = match self.u32(..10) {
            0 => movement.with_cost(Terrain::WALL, 1).with_cost(Terrain::WATER, 1),
            1..5 => movement.with_impassable(DOOR),
            _ => movement,
        }
        .with_size(size);
        let movement = self.heed_layers(movement);
        if !self.mix.breakables {
            return movement;
        }
        let breakable = if self.plain { Terrain::WALL } else { self.pick(&[Terrain::WALL, DOOR]) };
        movement.with_breakable(breakable, self.pick(&[1, 4, 30]))
    }

    fn heed_layers(&mut self, mut movement: Movement) -> Movement {
        for layer in LAYERS {
            if self.mix.layers && !self.one_in(3) {
                movement = movement.heeding(layer, self.pick(&[0, 1, 1, 3]));
            }
        }
        movement
    }

    pub fn write_layer(&mut self, board: &mut Board) {
        let layer = self.pick(&LAYERS);
        let toll = self.pick(&[
            Toll::NONE,
            Toll::Closed,
            Toll::Closed,
            Toll::Cost(1),
            Toll::Cost(4),
            Toll::Cost(200),
        ]);
        let corner = self.tile(board);
        match self.u32(..30) {
            0 if toll != Toll::Closed => board.fill_layer(layer, toll),
            ..12 => {
                board.set_tolls(layer, IRect { min: corner, max: corner + self.i32(1..4) }, toll)
            }
            _ => board.set_toll(layer, corner, toll),
        }
    }

    pub fn goal(&mut self) -> Goal {
        let bias = match self.u32(..40) {
            0 => self.pick(&[i32::MIN, i32::MAX, -300, 300]),
            1..12 => self.i32(-12..12),
            _ => 0,
        };
        Goal::default().within(self.reach()).with_bias(bias)
    }

    pub fn reach(&mut self) -> Reach {
        let reach = match self.u32(..16) {
            0 => Reach::steps(self.u32(..5)),
            1 => Reach::straight(self.pick(&[0.0, 1.0, 1.5, 2.24, 4.0])),
            2..6 => return Reach::steps(1),
            _ => return Reach::steps(0),
        };
        if self.bool() { reach.in_sight() } else { reach }
    }

    pub fn goals(&mut self, board: &Board) -> Vec<PlacedGoal> {
        (0..self.u32(1..5)).map(|_| self.goal().at(self.any_tile(board))).collect()
    }

    pub fn empty_field(&mut self) -> Field {
        let field = Field::new(self.movement());
        if self.one_in(4) { field.with_max_distance(self.pick(&[0, 2, 4, 15, 40])) } else { field }
    }

    pub fn field(&mut self, board: &Board) -> Field {
        let mut field = self.empty_field();
        field.set_goals(self.goals(board));
        field.update(board);
        field
    }

    pub fn solid(&mut self) -> Solid {
        match self.u32(..12) {
            0 => Solid::default().immovable(),
            1 => Solid::default().blocking_corners(),
            2 => Solid::default().with_priority(self.pick(&[-1, 1])),
            _ => Solid::default(),
        }
    }

    pub fn free_mover(&mut self) -> FreeMover {
        let mover = FreeMover::default().with_radius(self.pick(&[0.1, 0.3, 0.3, 0.45, 1.2]));
        match self.u32(..8) {
            0 => mover.overlapping(),
            1 => mover.with_mass(50.0),
            _ => mover,
        }
    }

    pub fn groups(&mut self) -> SolidGroups {
        let side = GroupSet::group(self.u32(..3));
        let sets = [GroupSet::ALL, GroupSet::ALL, side, !side];
        SolidGroups::new(side).blocked_by(self.pick(&sets)).shoved_by(self.pick(&sets))
    }

    pub fn obstacle(&mut self) -> Obstacle {
        Obstacle::new(self.u32(1..4), self.u32(1..4)).with_terrain(self.terrain(0.7))
    }

    fn add_stairs(&mut self, board: &mut Board) {
        let stairs = Link::stairs(self.tile(board));
        assert_eq!(board.add_link(stairs).is_ok(), board.contains(stairs.end()));
    }

    /// In some cases it moves the board's sides or its storeys by a little, and otherwise it edits.
    pub fn grow(&mut self, board: &mut Board) {
        if !self.mix.growth {
            return self.edit(board);
        }
        let terrain = self.terrain(0.1);
        if self.mix.storeys && self.one_in(4) {
            board.set_storeys(self.i32(-1..=0)..self.i32(1..4), terrain).unwrap();
            return (0..3).for_each(|_| self.add_stairs(board));
        }

        let IRect { min, max } = board.bounds(0);
        let [shift, growth] = [(); 2].map(|()| ivec2(self.i32(-3..=3), self.i32(-3..=3)));
        let size = (max - min + growth).clamp(IVec2::splat(2), IVec2::splat(21));
        board.set_bounds(IRect { min: min + shift, max: min + shift + size }, terrain).unwrap();
    }

    fn add_link(&mut self, board: &mut Board) {
        let from = self.tile(board);
        let to = if self.one_in(4) { from + IVec2::ONE } else { self.tile(board) };
        let link = if self.bool() { Link::one_way(from, to) } else { Link::two_way(from, to) };
        if !self.plain && from != to && board.contains(to) {
            board.add_link(link.with_cost(self.pick(&[1, 1, 3, 255]))).unwrap();
        }
    }

    fn add_fence(&mut self, board: &mut Board) {
        let from = self.tile(board);
        let sides: Vec<_> = geometry::sharing_a_side(board.shape(), from).collect();
        let fence = Fence::closing(from, self.pick(&sides)).with_two_way(!self.one_in(3));
        let terrain = self.pick(&[Terrain::WALL, Terrain::WALL, Terrain::WALL, DOOR, MUD, LAVA]);
        assert_eq!(
            board.add_fence(fence.with_terrain(terrain)).is_ok(),
            board.contains(fence.end())
        );
    }

    pub fn edit(&mut self, board: &mut Board) {
        if self.mix.layers && self.one_in(3) {
            return self.write_layer(board);
        }
        if self.mix.fences > 0 && self.one_in(3) {
            return match self.pick_any(board.fences()).filter(|_| self.bool()) {
                Some(fence) => {
                    assert_eq!(board.remove_fence(fence.start(), fence.end()), Some(fence))
                }
                None => self.add_fence(board),
            };
        }
        match self.u32(..12) {
            0 => self.add_link(board),
            1 => {
                if let Some(link) = self.pick_any(board.links()) {
                    assert_eq!(board.remove_link(link.start(), link.end()), Some(link));
                }
            }
            _ => drop(board.set(self.any_tile(board), self.terrain(0.4))),
        }
    }
}
