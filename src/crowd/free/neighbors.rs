//! Finding the circles that overlap.
//!
//! Circles of about one size make a layer, which is sorted into rows that are as high as they are wide.
//! So a few wide ones do not make the search among the small ones any coarser.

use std::ops::Range;

use bevy::prelude::*;

/// How many of its own size a circle is compared with in one row. It is reached only in a heap, which
/// then comes apart over several steps.
const MOST_COMPARED: usize = 12;
/// Each layer's circles are up to twice as wide as those of the one before.
const LAYERS: usize = 12;
const SMALLEST_RADIUS: f32 = 1.0 / 32.0;
const COLUMNS_PER_TILE: f32 = 64.0;

#[derive(Clone, Copy, Default)]
pub(crate) struct Circle {
    pub(crate) center: Vec2,
    pub(crate) radius: f32,
}

impl Circle {
    #[inline(always)]
    fn overlaps(self, other: Self) -> bool {
        let room = self.radius + other.radius;
        self.center.distance_squared(other.center) < room * room
    }

    #[inline(always)]
    fn layer(self) -> usize {
        let size = (self.radius / SMALLEST_RADIUS) as u32;
        (size.max(1).ilog2() as usize).min(LAYERS - 1)
    }
}

#[derive(Clone, Copy)]
struct Entry {
    circle: Circle,
    column: u32,
    /// Its place among the circles that were given.
    index: u32,
}

#[derive(Clone, Default)]
struct Layer {
    /// The largest radius.
    widest: f32,
    bottom: f32,
    top: f32,
    rows_per_tile: f32,
    /// Among the rows of all layers.
    rows: Range<usize>,
}

impl Layer {
    #[inline(always)]
    fn row(&self, y: f32) -> usize {
        self.rows.start + ((y - self.bottom) * self.rows_per_tile) as usize
    }
}

#[inline(always)]
fn column(x: f32) -> u32 {
    (x * COLUMNS_PER_TILE) as u32
}

#[derive(Default)]
pub(super) struct Neighbors {
    /// Those that have circles, from the smallest.
    layers: Vec<Layer>,
    /// Row by row, and each from the left.
    entries: Vec<Entry>,
    /// Where each row begins among the entries, and where the last ends.
    row_starts: Vec<u32>,
    unsorted: Vec<Circle>,
    order: Vec<(u32, u32)>,
}

impl Neighbors {
    pub(super) fn fill(&mut self, circles: impl Iterator<Item = Circle>) {
        self.unsorted.clear();
        self.unsorted.extend(circles);
        let layers = measure_layers(&self.unsorted);
        let row_of = |circle: Circle| layers[circle.layer()].row(circle.center.y);

        self.order.clear();
        self.order.extend(self.unsorted.iter().map(|circle| column(circle.center.x)).zip(0..));
        radsort::sort_by_key(&mut self.order, |&(column, _)| column);

        // Each row is counted two places on, so that filling it leaves its end where the next starts.
        self.row_starts.clear();
        self.row_starts.resize(layers[LAYERS - 1].rows.end + 2, 0);
        self.unsorted.iter().for_each(|&circle| self.row_starts[row_of(circle) + 2] += 1);
        for row in 1..self.row_starts.len() {
            self.row_starts[row] += self.row_starts[row - 1];
        }

        self.entries.resize(self.order.len(), Entry { circle: default(), column: 0, index: 0 });
        for &(column, index) in &self.order {
            let circle = self.unsorted[index as usize];
            let next = &mut self.row_starts[row_of(circle) + 1];
            self.entries[*next as usize] = Entry { circle, column, index };
            *next += 1;
        }

        self.layers.clear();
        self.layers.extend(layers.into_iter().filter(|layer| !layer.rows.is_empty()));
    }

    #[inline(always)]
    fn row(&self, row: usize) -> &[Entry] {
        &self.entries[self.row_starts[row] as usize..self.row_starts[row + 1] as usize]
    }

    /// Visits each pair that overlaps, once.
    #[inline]
    pub(super) fn pairs(&self, mut visit: impl FnMut(usize, usize)) {
        for (rank, layer) in self.layers.iter().enumerate() {
            let span = column(2.0 * layer.widest) + 1;
            for row in layer.rows.clone() {
                let mut rest = self.row(row);
                let mut above = if row + 1 < layer.rows.end { self.row(row + 1) } else { &[] };
                while let Some(one) = rest.split_off_first() {
                    while above.first().is_some_and(|other| other.column + span < one.column) {
                        above = &above[1..];
                    }

                    let mut meet = |other: usize| visit(one.index as usize, other);
                    for others in [rest, above] {
                        scan(others, one.circle, one.column + span, MOST_COMPARED, &mut meet);
                    }
                    for smaller in &self.layers[..rank] {
                        self.near_in(smaller, one.circle, &mut meet);
                    }
                }
            }
        }
    }

    /// Visits those that overlap `circle`.
    #[inline]
    pub(super) fn near(&self, circle: Circle, mut visit: impl FnMut(usize)) {
        self.layers.iter().for_each(|layer| self.near_in(layer, circle, &mut visit));
    }

    #[inline]
    fn near_in(&self, layer: &Layer, circle: Circle, visit: &mut impl FnMut(usize)) {
        let reach = circle.radius + layer.widest;
        let low = circle.center - reach;
        let high = circle.center + reach;
        let most = MOST_COMPARED * (reach / layer.widest).min(1e3) as usize;

        for row in layer.row(low.y)..layer.rows.end.min(layer.row(high.y.min(layer.top)) + 1) {
            let entries = self.row(row);
            let first = entries.partition_point(|entry| entry.column < column(low.x));
            scan(&entries[first..], circle, column(high.x), most, visit);
        }
    }
}

#[inline(always)]
fn scan(
    entries: &[Entry],
    circle: Circle,
    last_column: u32,
    most: usize,
    visit: &mut impl FnMut(usize),
) {
    for other in entries.iter().take(most).take_while(|other| other.column <= last_column) {
        if circle.overlaps(other.circle) {
            visit(other.index as usize);
        }
    }
}

fn measure_layers(circles: &[Circle]) -> [Layer; LAYERS] {
    let mut layers = std::array::from_fn(|_| Layer { bottom: f32::MAX, ..default() });
    for circle in circles {
        let layer: &mut Layer = &mut layers[circle.layer()];
        layer.widest = layer.widest.max(circle.radius);
        layer.bottom = layer.bottom.min(circle.center.y);
        layer.top = layer.top.max(circle.center.y);
    }

    let mut rows = 0;
    for layer in &mut layers {
        layer.rows = rows..rows;
        if layer.widest > 0.0 {
            // A little higher than they are wide, so that rounding cannot put two that touch two rows apart.
            layer.rows_per_tile = 0.49 / layer.widest.max(2.0 * SMALLEST_RADIUS);
            rows = layer.row(layer.top) + 1;
            layer.rows.end = rows;
        }
    }
    layers
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_of_any_sizes_are_those_that_comparing_all_finds() {
        let mut found_in_all = 0;
        for seed in 0..40 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let corner = 8000.0 * rng.f32();
            let mut circle = |_| Circle {
                center: corner + 60.0 * vec2(rng.f32(), rng.f32()),
                radius: 0.01 + rng.f32().powi(8) * 6.0,
            };
            let circles: Vec<_> = (0..400).map(&mut circle).collect();
            let mut neighbors = Neighbors::default();
            neighbors.fill(circles.iter().copied());

            let mut found = Vec::new();
            neighbors.pairs(|one, other| found.push((one.max(other), one.min(other))));
            found.sort_unstable();
            let all = (0..circles.len()).flat_map(|one| (0..one).map(move |other| (one, other)));
            let overlaps = |&(one, other): &(usize, usize)| circles[one].overlaps(circles[other]);
            assert_eq!(found, all.filter(overlaps).collect::<Vec<_>>());
            found_in_all += found.len();

            let asked = circle(0);
            let mut near = Vec::new();
            neighbors.near(asked, |index| near.push(index));
            near.sort_unstable();
            assert!((0..circles.len()).filter(|&index| circles[index].overlaps(asked)).eq(near));
        }
        assert!(found_in_all > 1000);
    }
}
