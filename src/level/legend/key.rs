use std::fmt;

use bevy::{color::ColorToPacked, prelude::*};

use crate::level::error::quoted;

/// What an entry of a [`Legend`](super::Legend) is about.
///
/// A character, a string, a number or a colour converts to the key for whatever goes by that name:
///
/// | in | a name is |
/// | --- | --- |
/// | text | a cell of any length: `'@'`, `-1`, `"tree"` |
/// | Tiled | a tile's global id or class; an object's name or class |
/// | LDtk | an IntGrid value, its name or its group; an entity's identifier, tag or `name` field |
/// | an image | a colour, or its `"#rrggbb"` |
///
/// ```
/// # use bevy_gridflow::{level::{Legend, LegendKey, Meaning}, prelude::*};
/// let legend = Legend::default()
///     .with(LegendKey::layer("Cliffs"), Meaning::Terrain(Terrain::WALL))
///     .with(LegendKey::from(3).in_layer("Ground"), Meaning::Terrain(Terrain::rough(4)))
///     .with(LegendKey::property_value("surface", "deep"), Meaning::Terrain(Terrain::WATER));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LegendKey {
    pub(in crate::level) layer: Option<String>,
    pub(in crate::level) test: Test,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::level) enum Test {
    Anything,
    Name(String),
    Property { name: String, value: Option<String> },
}

impl LegendKey {
    /// Every tile and object of the layer, or the group of layers, that has this name or class.
    pub fn layer(name: impl Into<String>) -> Self {
        Self { layer: Some(name.into()), test: Test::Anything }
    }

    /// The tiles, objects and layers that have this property or field, unless it is false or 0.
    pub fn property(name: impl Into<String>) -> Self {
        Self { layer: None, test: Test::Property { name: name.into(), value: None } }
    }

    /// The tiles, objects and layers whose property or field has this value.
    pub fn property_value(name: impl Into<String>, value: impl ToString) -> Self {
        let value = Some(value.to_string());
        Self { layer: None, test: Test::Property { name: name.into(), value } }
    }

    /// Narrows it to one layer or group of layers.
    #[must_use]
    pub fn in_layer(self, name: impl Into<String>) -> Self {
        Self { layer: Some(name.into()), ..self }
    }

    /// The note for `keys` that matched nothing, if there are any.
    pub(in crate::level) fn note_unmatched<'a>(
        keys: impl Iterator<Item = &'a Self>,
    ) -> Option<String> {
        let keys: Vec<_> = keys.map(Self::to_string).collect();
        (!keys.is_empty())
            .then(|| format!("nothing that was read matches the legend's {}", keys.join(", ")))
    }
}

impl From<String> for LegendKey {
    fn from(name: String) -> Self {
        Self { layer: None, test: Test::Name(name) }
    }
}

impl From<&str> for LegendKey {
    fn from(name: &str) -> Self {
        name.to_owned().into()
    }
}

impl From<char> for LegendKey {
    fn from(character: char) -> Self {
        character.to_string().into()
    }
}

impl From<i32> for LegendKey {
    fn from(number: i32) -> Self {
        number.to_string().into()
    }
}

impl From<Color> for LegendKey {
    fn from(color: Color) -> Self {
        let [red, green, blue] = color.to_srgba().to_u8_array_no_alpha();
        format!("#{red:02x}{green:02x}{blue:02x}").into()
    }
}

impl fmt::Display for LegendKey {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.test {
            Test::Anything => write!(out, "everything")?,
            Test::Name(name) => write!(out, "{}", quoted(name))?,
            Test::Property { name, value } => {
                write!(out, "the property {}", quoted(name))?;
                value.iter().try_for_each(|value| write!(out, " = {}", quoted(value)))?;
            }
        }
        self.layer.iter().try_for_each(|layer| write!(out, " in the layer {}", quoted(layer)))
    }
}
