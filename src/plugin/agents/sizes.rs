//! Telling each agent the size of its field's movement.

use bevy::prelude::*;

use crate::{
    board::Board,
    field::Field,
    plugin::{
        Agent, Tile,
        fields::{main_field::Main, relations::AgentField},
    },
};

/// Whether any agent may be larger than a tile. A game that has none is spared looking.
#[derive(Resource, Default)]
pub(in crate::plugin) struct AnyLarge(pub(in crate::plugin) bool);

pub(super) fn update(
    board: Option<Res<Board>>,
    main: Res<Main>,
    fields: Query<&Field>,
    mut agents: Query<(&mut Agent, &mut Tile, AgentField)>,
    mut any_large: ResMut<AnyLarge>,
) {
    let size_of = |field: &Field| {
        let fits = board.as_ref().is_some_and(|board| field.movement().check_board(board).is_ok());
        if fits { field.movement().size() } else { 1 }
    };
    let were_any = std::mem::replace(&mut any_large.0, fields.iter().any(|it| size_of(it) > 1));
    if !were_any && !any_large.0 {
        return;
    }
    agents.iter_mut().for_each(|(mut agent, mut tile, field)| {
        let size = field.or(main.entity).and_then(|it| fields.get(it).ok()).map_or(1, size_of);
        if agent.size() != size {
            agent.bypass_change_detection().extra_size = size as u8 - 1;
            // It is now on other tiles, which whatever follows tiles has to know.
            tile.set_changed();
        }
    });
}
