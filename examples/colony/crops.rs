//! Wheat is a `Job` while it is ripe, so no two farmers set off for the same plant.

use bevy::prelude::*;
use bevy_gridflow::{
    plugin::{Job, WorkKind},
    prelude::*,
};

use crate::{
    Dice,
    art::{Art, Picture},
};

pub const FARMING: WorkKind = WorkKind::new(0);

#[derive(Component)]
#[require(Sprite)]
pub struct Crop {
    turns_to_ripen: u32,
}

impl Crop {
    /// Most of the first crop is ripe, so that farmers have work from the start.
    pub fn sown(dice: &mut Dice) -> Self {
        Self { turns_to_ripen: dice.u32(..400).saturating_sub(250) + 1 }
    }

    pub fn harvest(&mut self, mut entity: EntityCommands, dice: &mut Dice) {
        self.turns_to_ripen = dice.u32(150..250);
        entity.remove::<(Job, Goal)>();
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(Turn, grow.in_set(TurnSystems::AfterMove));
}

fn grow(
    art: Res<Art>,
    mut crops: Query<(Entity, &mut Crop, &mut Sprite), Without<Job>>,
    mut commands: Commands,
) {
    for (entity, mut crop, mut sprite) in &mut crops {
        crop.turns_to_ripen = crop.turns_to_ripen.saturating_sub(1);
        let is_ripe = crop.turns_to_ripen == 0;
        *sprite = art.sprite(if is_ripe { Picture::Wheat } else { Picture::Sprout });
        if is_ripe {
            commands.entity(entity).insert(Job::default().with_kind(FARMING));
        }
    }
}
