//! The red side, which plays by the same rules.

use std::cmp::Reverse;

use bevy::prelude::*;

use crate::{
    rules::Rules,
    units::{Order, Side, ToMove, is_ready},
};

pub fn plugin(app: &mut App) {
    app.add_systems(Update, command.run_if(is_ready).run_if(resource_equals(ToMove(Side::Red))));
}

fn command(rules: Rules, mut commands: Commands) {
    let mut reds = rules.units.iter().filter(|(_, unit, _)| unit.side == Side::Red);
    let order = reds.find_map(|(entity, unit, tile)| match unit {
        _ if unit.may_move => advance(&rules, entity),
        _ if unit.may_shoot => shoot(&rules, entity, tile.0),
        _ => None,
    });
    commands.trigger(order.unwrap_or(Order::EndTurn));
}

/// Moves to where it can shoot, from cover if it can, and else as near to the blue side as it gets.
fn advance(rules: &Rules, unit: Entity) -> Option<Order> {
    let blues = rules.units.iter().filter(|(_, unit, _)| unit.side == Side::Blue);
    let blues: Vec<_> = blues.map(|(.., tile)| tile.0).collect();
    let merit = |tile| {
        let damage = rules.targets(tile, Side::Red).map(|(_, damage)| damage).max();
        let cover = blues.iter().filter(|&&blue| rules.is_in_cover(tile, blue)).count();
        let steps = blues.iter().filter_map(|&blue| rules.board.steps_between(tile, blue)).min();
        (damage.map(|damage| (cover, damage, steps)), Reverse(steps))
    };
    let range = rules.range(unit);
    let best = range.tiles().iter().max_by_key(|end| merit(end.tile))?;
    Some(Order::Move { unit, route: range.route(best.tile)? })
}

fn shoot(rules: &Rules, unit: Entity, from: IVec2) -> Option<Order> {
    let (target, damage) = rules.targets(from, Side::Red).max_by_key(|&(_, damage)| damage)?;
    Some(Order::Shoot { unit, target, damage })
}
