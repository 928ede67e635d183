//! While dwarves are idle, the foreman finds them work. The player's orders come first.

use bevy::prelude::*;
use bevy_gridflow::prelude::*;

use crate::{Dice, dwarves::Order, land::ORE};

pub fn plugin(app: &mut App) {
    app.add_systems(Turn, give_orders.in_set(TurnSystems::BeforeMove));
}

fn give_orders(
    states: Query<&AgentState>,
    board: Res<Board>,
    mut dice: ResMut<Dice>,
    mut commands: Commands,
) {
    if !states.iter().any(|state| *state == AgentState::NoRoute) {
        return;
    }
    let mut order = |tile| commands.trigger(Order { tile, priority: 0 });
    let is_floor = |tile| board.terrain(tile) == Some(Terrain::FLOOR);
    let floors: Vec<_> = board.tiles().filter(|&tile| is_floor(tile)).collect();

    let beside = floors.iter().flat_map(|&tile| board.shape().neighbors(tile));
    beside.filter(|&tile| board.terrain(tile) == Some(ORE)).for_each(&mut order);

    let Some(&from) = dice.choice(&floors) else { return };
    let lowest = floors.iter().map(|tile| tile.storey()).min();
    if dice.u8(..if Some(from.storey()) == lowest { 25 } else { 200 }) == 0 {
        return order(from);
    }

    // A tunnel keeps clear of the others.
    let (axis, length) =
        if dice.u8(..3) == 0 { (IVec2::Y, dice.i32(3..6)) } else { (IVec2::X, dice.i32(5..10)) };
    let ahead = axis * if dice.bool() { 1 } else { -1 };
    let is_clear = |&tile: &IVec2| (-2..=2).all(|aside| !is_floor(tile + ahead.perp() * aside));
    (1..=length).map(|step| from + ahead * step).take_while(is_clear).for_each(order);
}
