//! The names and properties by which a legend picks a part of a map.

use std::{iter, rc::Rc};

use bevy::prelude::*;
use serde_json::Value;

/// What a file says of a layer, a kind of tile, or an object.
#[derive(Clone, Default)]
pub(in crate::level) struct Traits {
    /// Its own name first, then its class and any tags.
    names: Vec<String>,
    properties: Vec<(String, String)>,
    pub(in crate::level) has_collision_shape: bool,
    pub(in crate::level) color: Option<Color>,
    /// The group, template or tile that it inherits from.
    pub(in crate::level) base: Option<Rc<Self>>,
}

impl Traits {
    pub(in crate::level) fn named<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        // One name may be copied to each of a million starts.
        const LONGEST: usize = 256;
        let names = names.into_iter().map(str::trim).filter(|name| !name.is_empty());
        let names = names.map(|name| name[..name.floor_char_boundary(LONGEST)].into());
        Self { names: names.collect(), ..default() }
    }

    /// Adds a property, if it is a string, a number or a boolean.
    pub(in crate::level) fn add_property(&mut self, name: &str, value: &Value) {
        let value = match value {
            Value::String(text) => text.clone(),
            Value::Bool(_) | Value::Number(_) => value.to_string(),
            _ => return,
        };
        self.properties.push((name.into(), value));
    }

    fn lineage(&self) -> impl Iterator<Item = &Self> + Clone {
        iter::successors(Some(self), |traits| traits.base.as_deref())
    }

    pub(super) fn own_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.names.iter().map(String::as_str)
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.lineage().flat_map(|traits| &traits.names).map(String::as_str)
    }

    pub(super) fn name(&self) -> Option<&str> {
        self.names().next()
    }

    pub(in crate::level) fn is_called(&self, wanted: &str) -> bool {
        self.names().any(|name| is_same(name, wanted.trim()))
    }

    pub(super) fn property(&self, wanted: &str) -> Option<&str> {
        let mut properties = self.lineage().flat_map(|traits| &traits.properties);
        properties.find(|(name, _)| is_same(name, wanted)).map(|(_, value)| value.as_str())
    }

    pub(super) fn collides_by_shape(&self) -> bool {
        self.lineage().any(|traits| traits.has_collision_shape)
    }
}

pub(super) fn is_same(one: &str, other: &str) -> bool {
    one.chars().flat_map(char::to_lowercase).eq(other.chars().flat_map(char::to_lowercase))
}

/// Whether a property with this value is switched on. One with no value is a tag, and so is on.
pub(super) fn is_on(value: &str) -> bool {
    !["false", "no", "0"].iter().any(|off| is_same(off, value))
}
