use std::collections::BTreeMap;

use bevy::prelude::*;

use super::Terrain;

/// The names and colours of terrains. Level files refer to a terrain by its name, and the view and
/// the editor show it in its colour.
///
/// The built-in ones are `floor`, `wall`, `water`, `void`, and `rough 2` to `rough 9`.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::prelude::*;
/// const MUD: Terrain = Terrain::new(2);
/// let terrains = Terrains::default().with(MUD, "mud", Color::srgb(0.4, 0.3, 0.2));
/// assert_eq!(terrains.named("mud"), Some(MUD));
/// ```
#[derive(Resource, Clone, Debug, PartialEq, Reflect)]
#[reflect(Resource, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_gridflow::board::terrains"]
pub struct Terrains {
    looks: BTreeMap<Terrain, Look>,
}

#[derive(Clone, Debug, PartialEq, Reflect)]
#[type_path = "bevy_gridflow::board::terrains"]
pub(crate) struct Look {
    name: String,
    color: Color,
}

impl Default for Terrains {
    fn default() -> Self {
        let plain = Self { looks: BTreeMap::new() }
            .with(Terrain::FLOOR, "floor", Color::srgb_u8(38, 43, 58))
            .with(Terrain::WALL, "wall", Color::srgb_u8(14, 16, 24))
            .with(Terrain::WATER, "water", Color::srgb_u8(34, 86, 140))
            .with(Terrain::VOID, "void", Color::NONE);
        (2..=9).fold(plain, |terrains, cost| {
            let color = Color::srgb_u8(70 + 11 * cost, 58 + 6 * cost, 48 + cost);
            terrains.with(Terrain::rough(cost), format!("rough {cost}"), color)
        })
    }
}

impl Terrains {
    /// As [`Self::insert`], for building.
    #[must_use]
    pub fn with(
        mut self,
        terrain: Terrain,
        name: impl Into<String>,
        color: impl Into<Color>,
    ) -> Self {
        self.insert(terrain, name, color);
        self
    }

    /// Names and colours `terrain`. Another terrain that had this name loses it, and its colour.
    pub fn insert(&mut self, terrain: Terrain, name: impl Into<String>, color: impl Into<Color>) {
        let look = Look { name: name.into(), color: color.into() };
        self.looks.retain(|_, other| other.name != look.name);
        self.looks.insert(terrain, look);
    }

    /// Takes away the name and the colour of `terrain`.
    pub fn remove(&mut self, terrain: Terrain) {
        self.looks.remove(&terrain);
    }

    /// The terrain called `name`.
    pub fn named(&self, name: &str) -> Option<Terrain> {
        self.iter().find(|&terrain| self.name(terrain) == Some(name))
    }

    /// As [`Self::named`], or failing that one whose name differs only in case and outer spaces.
    pub(crate) fn named_in_any_case(&self, name: &str) -> Option<Terrain> {
        let wanted = name.trim().to_lowercase();
        let is_alike =
            |&terrain: &Terrain| self.name(terrain).is_some_and(|own| own.to_lowercase() == wanted);
        self.named(name).or_else(|| self.iter().find(is_alike))
    }

    /// The name of `terrain`, if it has one.
    pub fn name(&self, terrain: Terrain) -> Option<&str> {
        self.looks.get(&terrain).map(|look| look.name.as_str())
    }

    /// The colour of `terrain`. One that was given none has a hue made from its id.
    pub fn color(&self, terrain: Terrain) -> Color {
        const GOLDEN_ANGLE: f32 = 137.5;
        let made_up = || Color::hsl(f32::from(terrain.id()) * GOLDEN_ANGLE % 360.0, 0.35, 0.4);
        self.looks.get(&terrain).map_or_else(made_up, |look| look.color)
    }

    /// The terrains that have names, by id.
    pub fn iter(&self) -> impl Iterator<Item = Terrain> {
        self.looks.keys().copied()
    }

    /// The ids that are the game's to define and have no name yet, from the lowest.
    pub(crate) fn unnamed(&self) -> impl DoubleEndedIterator<Item = Terrain> {
        Terrain::game_defined().filter(|terrain| !self.looks.contains_key(terrain))
    }
}
