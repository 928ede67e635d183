//! The red side, which plays by the same rules.

use std::cmp::Reverse;

use bevy::prelude::*;

use crate::{
    rules::Rules,
    units::{Kind, Order, Side, ToMove, Unit, is_ready},
};

pub fn plugin(app: &mut App) {
    app.add_systems(Update, command.run_if(is_ready).run_if(resource_equals(ToMove(Side::Red))));
}

fn command(rules: Rules, mut commands: Commands) {
    let mut reds = rules.units.iter().filter(|(_, unit, _)| unit.side == Side::Red);
    let order = reds.find_map(|(entity, unit, tile)| {
        let movement = match unit.kind {
            _ if !unit.may_move => None,
            Kind::Archer => close_in(&rules, entity),
            Kind::Spearman => advance(&rules, entity, unit),
        };
        movement.or_else(|| shoot(&rules, entity, unit, tile.0))
    });
    commands.trigger(order.unwrap_or(Order::EndTurn));
}

/// Moves until a blue unit is in range and in sight, and no further.
fn close_in(rules: &Rules, unit: Entity) -> Option<Order> {
    Some(Order::Move { unit, turns: rules.turns_to(unit, rules.firing_place(unit, |_| true)?)? })
}

/// Moves to where it can shoot, from cover if it can, and else as near to the blue side as it gets.
fn advance(rules: &Rules, entity: Entity, unit: &Unit) -> Option<Order> {
    let blues = rules.units.iter().filter(|(_, unit, _)| unit.side == Side::Blue);
    let blues: Vec<_> = blues.map(|(.., tile)| tile.0).collect();
    let merit = |tile| {
        let damage = rules.targets(tile, unit).map(|(_, damage)| damage).max();
        let cover = blues.iter().filter(|&&blue| rules.is_in_cover(tile, blue)).count();
        let steps = blues.iter().filter_map(|&blue| rules.board.steps_between(tile, blue)).min();
        (damage.map(|damage| (cover, damage, steps)), Reverse(steps))
    };
    let range = rules.range(entity);
    let best = range.tiles().iter().max_by_key(|end| merit(end.tile))?;
    Some(Order::Move { unit: entity, turns: vec![range.route(best.tile)?] })
}

fn shoot(rules: &Rules, entity: Entity, unit: &Unit, from: IVec2) -> Option<Order> {
    let (target, damage) = rules.targets(from, unit).max_by_key(|&(_, damage)| damage)?;
    unit.may_shoot.then_some(Order::Shoot { unit: entity, target, damage })
}
