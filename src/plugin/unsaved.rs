use std::hash::{Hash, Hasher};

use bevy::prelude::*;

/// What the plugin has worked out, kept inside a component that games save.
///
/// A copy is blank, and it counts in no comparison or hash. So a snapshot that is made by cloning
/// holds no more than one that is written to a file, and both restore alike.
#[derive(Debug, Default, Deref, DerefMut)]
pub(super) struct Unsaved<T>(T);

impl<T: Default> Clone for Unsaved<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<T> PartialEq for Unsaved<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> Eq for Unsaved<T> {}

impl<T> Hash for Unsaved<T> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}
