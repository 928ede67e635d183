//! Turning the mouse and the keys into orders.

use bevy::prelude::*;
use bevy_gridflow::prelude::*;

use crate::{
    rules::Rules,
    units::{Order, Side, ToMove, is_ready},
};

#[derive(Resource, Default)]
pub struct Selection {
    pub unit: Option<Entity>,
    /// What a click would have it do.
    pub order: Option<Order>,
}

pub fn plugin(app: &mut App) {
    let orders = command.run_if(is_ready).run_if(resource_equals(ToMove(Side::Blue)));
    app.init_resource::<Selection>().add_systems(Update, orders);
}

fn command(
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    buttons: Res<ButtonInput<MouseButton>>,
    keys: Res<ButtonInput<KeyCode>>,
    layout: Res<BoardLayout>,
    rules: Rules,
    mut selection: ResMut<Selection>,
    mut commands: Commands,
) {
    let (camera, eye) = *camera;
    let ray = window.cursor_position().and_then(|at| camera.viewport_to_world(eye, at).ok());
    let tile = ray.and_then(|ray| layout.ray_to_tile(ray));
    selection.order = selection.unit.zip(tile).and_then(|(unit, tile)| order(&rules, unit, tile));

    if keys.just_pressed(KeyCode::Space) {
        *selection = default();
        commands.trigger(Order::EndTurn);
    } else if buttons.just_pressed(MouseButton::Left) {
        if let Some(order) = selection.order.take() {
            return commands.trigger(order);
        }
        let clicked = tile.and_then(|tile| rules.unit_at(tile));
        selection.unit = clicked.filter(|(_, it)| it.side == Side::Blue).map(|(entity, _)| entity);
    }
}

/// The order that a click on `tile` would give to `unit`.
fn order(rules: &Rules, unit: Entity, tile: IVec2) -> Option<Order> {
    let make_for = |tile| Some(Order::Move { unit, turns: rules.turns_to(unit, tile)? });
    let Some((target, _)) = rules.unit_at(tile) else { return make_for(tile) };

    let (_, shooter, from) = rules.units.get(unit).ok()?;
    match rules.targets(from.0, shooter).find(|&(other, _)| other == target) {
        Some((_, damage)) => shooter.may_shoot.then_some(Order::Shoot { unit, target, damage }),
        None => make_for(rules.firing_place(unit, |other| other == target)?),
    }
}
