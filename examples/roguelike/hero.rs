//! The player's half of a turn.

use std::time::Duration;

use bevy::{
    input::keyboard::{Key, KeyboardInput},
    prelude::*,
};
use bevy_gridflow::prelude::*;

use crate::{
    Dice, Run, Tone,
    dungeon::{self, Potion},
    monsters::{Monster, Mood},
    navigation::{self, MUD, STAIRS},
    sight::Sight,
};

/// How long a step is shown for, which is also the pace of exploring.
pub const STEP_TIME: Duration = Duration::from_millis(80);

#[derive(Component)]
pub struct Hero;

/// The tile that the hero tries to be on next, if the player has decided. Its own is a wait.
pub fn choose(
    mut presses: MessageReader<KeyboardInput>,
    time: Res<Time>,
    board: Res<Board>,
    sight: Res<Sight>,
    hero: Single<&Tile, With<Hero>>,
    monsters: Query<(&Monster, &Tile)>,
    mut run: ResMut<Run>,
    mut pathfinders: ResMut<Pathfinders>,
    mut explore_at: Local<Option<Duration>>,
    mut commands: Commands,
) -> Option<IVec2> {
    // Messages rather than `ButtonInput`, so that a held key repeats.
    if let Some(press) = presses.read().filter(|press| press.state.is_pressed()).last() {
        *explore_at = None;
        match &press.logical_key {
            Key::Character(key) if key.eq_ignore_ascii_case("r") => {
                *run = Run::default();
                commands.run_system_cached(dungeon::descend);
            }
            _ if run.health == 0 => {}
            Key::ArrowLeft => return Some(hero.0 - IVec2::X),
            Key::ArrowRight => return Some(hero.0 + IVec2::X),
            Key::ArrowDown => return Some(hero.0 - IVec2::Y),
            Key::ArrowUp => return Some(hero.0 + IVec2::Y),
            Key::Character(key) if key == "." => return Some(hero.0),
            Key::Character(key) if key.eq_ignore_ascii_case("x") => {
                *explore_at = Some(time.elapsed());
            }
            _ => {}
        }
    }
    explore_at.take_if(|&mut due| due <= time.elapsed()).filter(|_| run.health > 0)?;

    let mut in_view = monsters.iter().filter(|(_, tile)| sight.sees(tile.0));
    if let Some((monster, _)) = in_view.find(|(monster, _)| monster.mood != Mood::Fleeing) {
        run.say(Tone::Plain, format!("You stop: the {} is in sight.", monster.kind.name));
        return None;
    }
    let unseen = |tile| !sight.remembers(tile);
    let stairs = |tile| board.terrain(tile) == Some(STAIRS);
    let step = navigation::step_towards(&mut pathfinders, &board, hero.0, unseen)
        .or_else(|| navigation::step_towards(&mut pathfinders, &board, hero.0, stairs))?;
    if board.terrain(step) == Some(STAIRS) {
        run.say(Tone::Good, "You stop beside the stairs.");
        return None;
    }
    *explore_at = Some(time.elapsed() + STEP_TIME);
    Some(step)
}

/// Attacks, steps or waits, and then gives the monsters their turn.
pub fn act(
    In(target): In<Option<IVec2>>,
    board: Res<Board>,
    occupancy: Res<Occupancy>,
    mut hero: Single<&mut Tile, With<Hero>>,
    mut monsters: Query<&mut Monster>,
    potions: Query<(Entity, &Tile), (With<Potion>, Without<Hero>)>,
    mut run: ResMut<Run>,
    mut dice: ResMut<Dice>,
    mut commands: Commands,
) {
    let is_possible =
        |&tile: &IVec2| tile == hero.0 || navigation::with_hands().can_step(&board, hero.0, tile);
    let Some(target) = target.filter(is_possible) else { return };
    if let Some(entity) = occupancy.solid_at(target)
        && let Ok(mut monster) = monsters.get_mut(entity)
    {
        let damage = dice.u32(2..=4);
        monster.health = monster.health.saturating_sub(damage);
        if monster.health == 0 {
            run.say(Tone::Good, format!("You slay the {}.", monster.kind.name));
            commands.entity(entity).despawn();
        } else {
            run.say(Tone::Plain, format!("You hit the {} for {damage}.", monster.kind.name));
        }
    } else if hero.set_if_neq(Tile(target)) {
        if let Some((potion, _)) = potions.iter().find(|(_, tile)| tile.0 == target)
            && run.health < Run::FULL_HEALTH
        {
            run.health = Run::FULL_HEALTH.min(run.health + 12);
            run.say(Tone::Good, "You drink a potion, and feel better.");
            commands.entity(potion).despawn();
        }
        match board.terrain(target) {
            Some(STAIRS) => return commands.run_system_cached(dungeon::descend),
            Some(MUD) => commands.run_turn(),
            _ => {}
        }
    }
    commands.run_turn();
}
