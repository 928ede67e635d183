//! The units, and carrying out the orders of either side.

use bevy::prelude::*;
use bevy_gridflow::{
    plugin::{GroupSet, SolidGroups},
    prelude::*,
};

pub const FULL_HEALTH: u32 = 5;
const TILES_PER_SECOND: f32 = 6.0;
const SHOT_SECONDS: f32 = 0.35;

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Blue,
    Red,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Spearman,
    Archer,
}

/// Whose turn it is.
#[derive(Resource, PartialEq)]
pub struct ToMove(pub Side);

#[derive(Component)]
pub struct Unit {
    pub side: Side,
    pub kind: Kind,
    pub health: u32,
    pub may_move: bool,
    pub may_shoot: bool,
}

/// On a unit while its shot is in the air.
#[derive(Component)]
pub struct Shot {
    pub target: Entity,
    pub flight: Timer,
    damage: u32,
}

#[derive(Event, Clone)]
pub enum Order {
    /// There is a route for each turn, and at least one. The unit walks the first.
    Move {
        unit: Entity,
        turns: Vec<Route>,
    },
    Shoot {
        unit: Entity,
        target: Entity,
        damage: u32,
    },
    EndTurn,
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, land_shots).add_observer(obey).add_observer(halt);
}

pub fn unit(side: Side, kind: Kind, tile: IVec2) -> impl Bundle {
    let unit = Unit { side, kind, health: FULL_HEALTH, may_move: true, may_shoot: true };
    let agent = Agent::default().arrive_after_glide();
    // It walks through friends, and nobody pushes it aside.
    let friends = GroupSet::group(side as u32);
    let groups = SolidGroups::new(friends).blocked_by(!friends).shoved_by(GroupSet::NONE);
    (unit, agent, AgentSpeed::new(TILES_PER_SECOND), Solid::default(), groups, Tile(tile))
}

/// Whether the last order has been carried out.
pub fn is_ready(busy: Query<(), Or<(With<FollowRoute>, With<Shot>)>>) -> bool {
    busy.is_empty()
}

fn obey(
    order: On<Order>,
    mut units: Query<&mut Unit>,
    mut to_move: ResMut<ToMove>,
    mut commands: Commands,
) {
    match order.clone() {
        Order::Move { unit, mut turns } => {
            let Ok(mut mover) = units.get_mut(unit) else { return };
            mover.may_move = false;
            commands.entity(unit).insert(FollowRoute::new(turns.swap_remove(0)));
        }
        Order::Shoot { unit, target, damage } => {
            let Ok(mut shooter) = units.get_mut(unit) else { return };
            (shooter.may_move, shooter.may_shoot) = (false, false);
            let flight = Timer::from_seconds(SHOT_SECONDS, TimerMode::Once);
            commands.entity(unit).insert(Shot { target, flight, damage });
        }
        Order::EndTurn => {
            to_move.0 = if to_move.0 == Side::Blue { Side::Red } else { Side::Blue };
            units.iter_mut().for_each(|mut unit| (unit.may_move, unit.may_shoot) = (true, true));
        }
    }
}

fn halt(arrival: On<AgentArrived>, mut commands: Commands) {
    commands.entity(arrival.entity).remove::<FollowRoute>();
}

fn land_shots(
    time: Res<Time>,
    mut shots: Query<(Entity, &mut Shot)>,
    mut units: Query<&mut Unit>,
    mut commands: Commands,
) {
    for (shooter, mut shot) in &mut shots {
        if shot.flight.tick(time.delta()).is_finished()
            && let Ok(mut target) = units.get_mut(shot.target)
        {
            commands.entity(shooter).try_remove::<Shot>();
            target.health = target.health.saturating_sub(shot.damage);
            if target.health == 0 {
                commands.entity(shot.target).try_despawn();
            }
        }
    }
}
