//! How much room entities take: the size of each agent's movement, and the tiles that anything is on.

use bevy::{ecs::system::SystemParam, prelude::*};

use crate::{
    board::Board,
    crowd::footprint,
    field::{Field, Movement},
    plugin::{
        Agent, Tile,
        fields::{main_field::Main, relations::AgentField},
        tiles::obstacles::Layers,
    },
};

/// The size of an agent of more than one tile, for the systems that cannot read its `Agent`.
#[derive(Component, Clone, Copy)]
#[component(clone_behavior = Ignore)]
pub(in crate::plugin) struct Large(pub(in crate::plugin) u8);

#[derive(SystemParam)]
pub(in crate::plugin) struct Footprints<'w, 's> {
    layers: Res<'w, Layers>,
    entities: Query<'w, 's, (&'static Tile, Option<&'static Large>)>,
}

impl Footprints<'_, '_> {
    /// The tiles that `entity` is on, as an agent and as an obstacle. Both corners are included.
    pub(in crate::plugin) fn of(&self, entity: Entity) -> Option<IRect> {
        let (tile, size) = self.entities.get(entity).ok()?;
        let body = footprint::area(tile.0, size.map_or(1, |size| size.0));
        Some(self.layers.area_of(entity).map_or(body, |obstacle| obstacle.union(body)))
    }
}

pub(in crate::plugin) fn update(
    board: Option<Res<Board>>,
    main: Res<Main>,
    fields: Query<&Field>,
    own_movements: Query<&Movement, With<Agent>>,
    large: Query<Entity, With<Large>>,
    mut entities: Query<
        (Entity, Option<&mut Agent>, &mut Tile, AgentField, Option<&Large>),
        Or<(With<Agent>, With<Large>)>,
    >,
    mut commands: Commands,
) {
    let size_of = |movement: &Movement| {
        let fits = board.as_ref().is_some_and(|board| movement.check_board(board).is_ok());
        if fits { movement.size() as u8 } else { 1 }
    };
    let mut movements = fields.iter().map(Field::movement).chain(&own_movements);
    if large.is_empty() && movements.all(|movement| size_of(movement) == 1) {
        return;
    }

    entities.iter_mut().for_each(|(entity, agent, mut tile, field, large)| {
        let mut size = 1;
        if let Some(mut agent) = agent {
            let of_field = || Some(fields.get(field.or(main.entity)?).ok()?.movement());
            size = field.movement.or_else(of_field).map_or(1, size_of);
            agent.bypass_change_detection().extra_size = size - 1;
        }
        if large.map_or(1, |large| large.0) == size {
            return;
        }

        // It is now on other tiles, which whatever follows tiles has to know.
        tile.set_changed();
        if size > 1 {
            commands.entity(entity).try_insert(Large(size));
        } else {
            commands.entity(entity).try_remove::<Large>();
        }
    });
}
