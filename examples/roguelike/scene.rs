//! The sprites and the camera.

use bevy::prelude::*;
use bevy_gridflow::prelude::*;

use crate::{
    Run,
    art::{Art, Picture},
    dungeon::{Potion, SIZE},
    hero::{Hero, STEP_TIME},
    monsters::Monster,
    navigation::{DOOR, MUD, STAIRS},
    sight::{RADIUS, Sight},
};

pub const TILE_SIZE: f32 = 36.0;
const REMEMBERED: Color = Color::srgb(0.42, 0.47, 0.66);

/// The sprite for the terrain of a tile. These are kept from floor to floor.
#[derive(Component)]
struct Ground(IVec2);

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(Color::srgb_u8(10, 9, 16)))
        .insert_resource(BoardLayout::xy(TILE_SIZE))
        .insert_resource(Glide::Lasting(STEP_TIME))
        .add_systems(Startup, set_stage)
        .add_systems(Update, (dress, paint_ground, paint_things).chain().after(crate::sight::look))
        .add_systems(
            PostUpdate,
            follow_hero.after(GridflowSystems::Transforms).before(TransformSystems::Propagate),
        )
        .add_observer(face_the_way);
}

fn set_stage(layout: Res<BoardLayout>, art: Res<Art>, mut commands: Commands) {
    commands.spawn((Camera2d, Msaa::Off));
    for tile in Board::new(SIZE.x, SIZE.y).tiles() {
        let place = Transform::from_translation(layout.tile_to_world(tile));
        commands.spawn((Ground(tile), art.sprite(Picture::Floor, TILE_SIZE), place));
    }
}

fn dress(
    mut new: Query<(Entity, Option<&Monster>, Has<Potion>, &mut Transform), Added<Tile>>,
    art: Res<Art>,
    mut commands: Commands,
) {
    for (entity, monster, is_potion, mut transform) in &mut new {
        let picture = match monster {
            Some(monster) => monster.kind.picture,
            None if is_potion => Picture::Potion,
            None => Picture::Hero,
        };
        // The plugin writes X and Y, and leaves the depth alone.
        transform.translation.z = if is_potion { 1.0 } else { 2.0 };
        commands.entity(entity).insert(art.sprite(picture, TILE_SIZE));
    }
}

fn paint_ground(
    board: Res<Board>,
    occupancy: Res<Occupancy>,
    sight: Res<Sight>,
    art: Res<Art>,
    hero: Single<&Tile, With<Hero>>,
    mut ground: Query<(&Ground, &mut Sprite)>,
) {
    for (&Ground(tile), mut sprite) in &mut ground {
        let below = tile - IVec2::Y;
        let noise = fastrand::Rng::with_seed((tile.x * 100 + tile.y) as u64).u8(..9);
        let picture = match board.base_terrain(tile) {
            Some(Terrain::WALL) if board.is_wall(below) || !sight.remembers(below) => Picture::Roof,
            Some(Terrain::WALL) => Picture::Wall,
            Some(DOOR) if occupancy.solid_at(tile).is_some() && sight.sees(tile) => Picture::Arch,
            Some(DOOR) => Picture::Door,
            Some(MUD) => Picture::Mud,
            Some(STAIRS) => Picture::Stairs,
            _ if noise == 0 => Picture::Moss,
            _ => Picture::Floor,
        };
        *sprite = art.sprite(picture, TILE_SIZE);
        sprite.color = light(&sight, hero.0, tile);
    }
}

fn paint_things(
    sight: Res<Sight>,
    run: Res<Run>,
    art: Res<Art>,
    hero: Single<&Tile, With<Hero>>,
    mut things: Query<(&Tile, &mut Sprite, Has<Monster>, Has<Hero>)>,
) {
    for (tile, mut sprite, is_monster, is_hero) in &mut things {
        if is_hero && run.health == 0 {
            *sprite = art.sprite(Picture::Skull, TILE_SIZE);
        }
        sprite.color = match sight.sees(tile.0) {
            true => light(&sight, hero.0, tile.0).mix(&Color::WHITE, 0.6),
            false if is_monster => Color::NONE,
            false => light(&sight, hero.0, tile.0),
        };
    }
}

/// Warm near the hero's torch, fading to the blue of memory.
fn light(sight: &Sight, hero: IVec2, tile: IVec2) -> Color {
    if sight.sees(tile) {
        let fade = (tile - hero).as_vec2().length() / RADIUS;
        Color::srgb(1.4, 1.22, 0.9).mix(&REMEMBERED, 0.8 * fade.min(1.0))
    } else if sight.remembers(tile) {
        REMEMBERED
    } else {
        Color::NONE
    }
}

fn face_the_way(step: On<AgentStepped>, mut sprites: Query<&mut Sprite>) {
    if let Ok(mut sprite) = sprites.get_mut(step.entity)
        && step.to.x != step.from.x
    {
        sprite.flip_x = step.to.x < step.from.x;
    }
}

fn follow_hero(
    window: Single<&Window>,
    hero: Single<&Transform, With<Hero>>,
    mut camera: Single<&mut Transform, (With<Camera2d>, Without<Hero>)>,
) {
    // It stops a little past the edges, so that the HUD never covers the hero.
    let size = SIZE.as_vec2() * TILE_SIZE;
    let middle = (size - TILE_SIZE) / 2.0;
    let play = ((size - window.size()) / 2.0 + vec2(0.0, 3.0 * TILE_SIZE)).max(Vec2::ZERO);
    // Whole pixels keep the art crisp.
    camera.translation =
        hero.translation.xy().clamp(middle - play, middle + play).round().extend(0.0);
}
