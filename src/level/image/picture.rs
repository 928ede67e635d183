//! An image as it looks: on a background, and with the soft edges of its shapes.

use ::image::RgbaImage;
use bevy::prelude::*;

pub(super) type Rgb = [u8; 3];

const BLACK: Rgb = [0; 3];
const WHITE: Rgb = [u8::MAX; 3];
/// In thousandths of a level, as [`luma`] gives it.
const HALF_LUMA: i32 = 128_000;
const AXES: [IVec2; 4] = [ivec2(1, 0), ivec2(0, 1), ivec2(1, 1), ivec2(1, -1)];

pub(super) struct Picture {
    pixels: RgbaImage,
    /// What shows where it is transparent.
    background: Rgb,
}

impl Picture {
    /// The background is white, like paper, unless all that is drawn is as light.
    pub(super) fn new(pixels: RgbaImage) -> Self {
        let drawn = || {
            pixels
                .pixels()
                .filter(|pixel| pixel[3] >= 128)
                .map(|pixel| [pixel[0], pixel[1], pixel[2]])
        };
        let is_light = |color| !is_dark(color) && is_plain(color);
        let is_on_black = pixels.pixels().any(|pixel| pixel[3] < 128)
            && drawn().next().is_some()
            && drawn().all(is_light);
        Self { background: if is_on_black { BLACK } else { WHITE }, pixels }
    }

    pub(super) fn size(&self) -> UVec2 {
        self.pixels.dimensions().into()
    }

    pub(super) fn is_on_black(&self) -> bool {
        self.background == BLACK
    }

    /// The columns and rows, in reading order.
    pub(super) fn places(&self) -> impl Iterator<Item = IVec2> + use<> {
        let size = self.size().as_ivec2();
        (0..size.y).flat_map(move |y| (0..size.x).map(move |x| ivec2(x, y)))
    }

    /// The colour that the file has at `place`, unless that is mostly transparent.
    pub(super) fn paint(&self, place: IVec2) -> Rgb {
        let [red, green, blue, alpha] = self.pixels[(place.x as u32, place.y as u32)].0;
        if alpha < 128 { self.background } else { [red, green, blue] }
    }

    /// As it looks.
    pub(super) fn color(&self, place: IVec2) -> Option<Rgb> {
        let pixel = self.pixels.get_pixel_checked(place.x as u32, place.y as u32)?;
        let alpha = u32::from(pixel[3]);
        let blend = |channel: usize| {
            u32::from(pixel[channel]) * alpha + u32::from(self.background[channel]) * (255 - alpha)
        };
        Some([0, 1, 2].map(|channel| (blend(channel) / 255) as u8))
    }

    /// If the pixel at `place` is a blend of those on two sides of it, the one that it is more like.
    pub(super) fn edge_of(&self, place: IVec2) -> Option<IVec2> {
        /// How far off the line between two colours a blend of them may be.
        const TOLERANCE: f32 = 12.0;
        let point = |place| Some(Vec3::from(self.color(place)?.map(f32::from)));
        let own = point(place)?;

        let blends = AXES.into_iter().filter_map(|axis| {
            let from = point(place - axis)?;
            let along = point(place + axis)? - from;
            let share = (own - from).dot(along) / along.length_squared();
            let is_between =
                share > 0.0 && share < 1.0 && own.distance(from + along * share) < TOLERANCE;
            is_between.then(|| {
                (along.length_squared(), if share < 0.5 { place - axis } else { place + axis })
            })
        });
        blends.max_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, nearer)| nearer)
    }

    /// Whether `place` has the greater part of a thin line that is spread over two pixels, so that
    /// neither is past half way from the colour round them.
    pub(super) fn is_on_faint_line(&self, place: IVec2) -> bool {
        let across = |step: IVec2| {
            let [before, own, next, after] =
                [-1, 0, 1, 2].map(|steps| self.color(place + step * steps));
            let paper = before.filter(|&before| is_plain(before) && after.is_none_or(is_plain))?;
            let [own, next] = [own?, next?].map(|color| (luma(color) - luma(paper)).abs());
            Some(own >= next && own < HALF_LUMA && own + next >= HALF_LUMA)
        };
        [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y]
            .into_iter()
            .any(|step| across(step) == Some(true))
    }
}

/// That of ITU-R BT.601, in thousandths, as paint programs turn colours to grey.
fn luma(color: Rgb) -> i32 {
    let [red, green, blue] = color.map(i32::from);
    299 * red + 587 * green + 114 * blue
}

pub(super) fn is_dark(color: Rgb) -> bool {
    luma(color) < HALF_LUMA
}

/// Whether it is so near black or white that there is no doubt about it.
pub(super) fn is_plain(color: Rgb) -> bool {
    color.iter().all(|&channel| channel < 48) || color.iter().all(|&channel| channel >= 224)
}
