//! The shapes of objects and of tiles, in pixels.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::schema::{ObjectData, Point};
use crate::level::{LevelError, error::quoted, import::refusal, map::Outline};

/// How many sides stand in for an ellipse.
const ELLIPSE_SIDES: u16 = 32;
/// A line whose ends are within this many pixels is closed, since few are drawn with a snap.
const CLOSED_WITHIN: f32 = 1.0;

const FLIPPED_ACROSS: u32 = 1 << 31;
const FLIPPED_UP: u32 = 1 << 30;
const FLIPPED_DIAGONALLY: u32 = 1 << 29;

/// The picture of a tile that has collision shapes.
pub(super) struct Picture {
    pub(super) size: Vec2,
    /// From where it would be drawn to where it is.
    pub(super) offset: Vec2,
    /// It is drawn at the size of a cell, whatever its own.
    pub(super) fits_grid: bool,
    /// From its top left corner.
    pub(super) shapes: Vec<Outline>,
}

impl Picture {
    /// Its size and its shapes with the flags of a global `id`, in shares of that size.
    pub(super) fn flipped(&self, id: u32) -> (Vec2, impl Iterator<Item = Outline>) {
        let turn = move |point: Vec2| if id & FLIPPED_DIAGONALLY != 0 { point.yx() } else { point };
        let flips = BVec2::new(id & FLIPPED_ACROSS != 0, id & FLIPPED_UP != 0);
        let to_share = move |pixel: Vec2| {
            let share = turn(pixel / self.size);
            Vec2::select(flips, 1.0 - share, share)
        };
        (turn(self.size), self.shapes.iter().map(move |shape| shape.mapped(to_share)))
    }
}

/// The shape of an `object` of `size`, from its place and before it is turned.
pub(super) fn outline(object: &ObjectData, size: Vec2) -> Outline {
    let listed = |points: &[Point]| points.iter().map(|point| vec2(point.x, point.y)).collect();
    let on_ellipse = |side| {
        (Vec2::from_angle(TAU * f32::from(side) / f32::from(ELLIPSE_SIDES)) + 1.0) * size / 2.0
    };

    if !object.polyline.is_empty() {
        let points: Vec<Vec2> = listed(&object.polyline);
        match points[..] {
            [first, _, _, .., last] if first.distance(last) <= CLOSED_WITHIN => {
                Outline::Ring(points)
            }
            _ => Outline::Line(points),
        }
    } else if object.polygon.len() > 2 {
        Outline::Area(listed(&object.polygon))
    } else if !object.polygon.is_empty() {
        Outline::Line(listed(&object.polygon))
    } else if size == Vec2::ZERO {
        Outline::Spot(Vec2::ZERO)
    } else if size.x == 0.0 || size.y == 0.0 {
        Outline::Line(vec![Vec2::ZERO, size])
    } else if object.ellipse {
        Outline::Area((0..ELLIPSE_SIDES).map(on_ellipse).collect())
    } else {
        rectangle(size)
    }
}

pub(super) fn rectangle(size: Vec2) -> Outline {
    Outline::Area([Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| corner * size).into())
}

/// Refuses the `outline` of an `object` if any of its numbers is none.
pub(super) fn check(object: &ObjectData, outline: &Outline) -> Result<(), LevelError> {
    if outline.points().iter().all(|point| point.is_finite()) {
        return Ok(());
    }
    let name =
        if object.name.is_empty() { String::new() } else { format!(", {},", quoted(&object.name)) };
    let cause = "has a place, a size, a rotation or a point that is NaN or infinite";
    Err(refusal(format!("the object {}{name} {cause}", object.id)))
}
