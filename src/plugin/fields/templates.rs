//! Lets `bsn!` write `Follows(#Name)` and `GoalOf(#Name)`.
//!
//! Bevy's derive would do the same, but it takes `Unpin` away from the component.

use std::marker::PhantomData;

use bevy::{
    ecs::{
        relationship::Relationship,
        template::{EntityTemplate, FromTemplate, Template, TemplateContext},
    },
    prelude::*,
};

use super::relations::{Follows, GoalOf};

/// A relationship to a field that a scene has yet to spawn.
pub struct RelationTemplate<R>(pub EntityTemplate, PhantomData<R>);

impl<R> Default for RelationTemplate<R> {
    fn default() -> Self {
        Self(default(), PhantomData)
    }
}

impl<R: Relationship> Template for RelationTemplate<R> {
    type Output = R;

    fn build_template(&self, context: &mut TemplateContext) -> Result<R> {
        self.0.build_template(context).map(R::from)
    }

    fn clone_template(&self) -> Self {
        Self(self.0, PhantomData)
    }
}

impl FromTemplate for Follows {
    type Template = RelationTemplate<Self>;
}

impl FromTemplate for GoalOf {
    type Template = RelationTemplate<Self>;
}
