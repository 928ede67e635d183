//! Drawing the board, the units, and what the selected one can see and do.

use bevy::prelude::*;
use bevy_gridflow::{
    editor::bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui::LayerId},
    prelude::*,
};

use crate::{
    art::{Canvas, GOLD, NIGHT, RED, WHITE},
    player::Selection,
    rules::Rules,
    units::{Order, Shot, Unit},
};

pub fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, draw);
}

fn draw(
    mut contexts: EguiContexts,
    camera: Single<&Projection>,
    layout: Res<BoardLayout>,
    rules: Rules,
    selection: Res<Selection>,
    units: Query<(&Unit, &Transform, Option<&Shot>)>,
) {
    let (Ok(context), Projection::Orthographic(lens)) = (contexts.ctx_mut(), *camera) else {
        return;
    };
    let (painter, screen) = (context.layer_painter(LayerId::background()), context.viewport_rect());
    let pixels_per_tile = screen.width() / lens.area.width();
    let canvas = Canvas { painter, layout: &layout, pixels_per_tile };

    for tile in rules.board.tiles() {
        canvas.ground(tile, rules.board.terrain(tile).unwrap_or(Terrain::VOID));
    }
    draw_selection(&canvas, &rules, &selection);
    for fence in rules.board.fences() {
        let side = canvas.sides(fence.start()).find(|&(neighbor, _)| neighbor == fence.end());
        side.into_iter().for_each(|(_, ends)| canvas.fence(ends));
    }
    units.iter().for_each(|(unit, place, _)| canvas.unit(unit, place.translation.xy()));
    for (_, from, shot) in &units {
        let Some((shot, Ok((_, to, _)))) = shot.map(|it| (it, units.get(it.target))) else {
            continue;
        };
        let along = |share: f32| from.translation.lerp(to.translation, share).xy();
        canvas.line([0.8, 1.0].map(|lag| along(lag * shot.flight.fraction())), 0.1, GOLD);
    }
}

fn draw_selection(canvas: &Canvas, rules: &Rules, selection: &Selection) {
    let Some(Ok((entity, unit, tile))) = selection.unit.map(|it| rules.units.get(it)) else {
        return;
    };
    let turns = match &selection.order {
        Some(Order::Move { turns, .. }) => &turns[..],
        _ => &[],
    };
    // While a move is previewed, sight and targets are those from its end.
    let viewpoint = turns.last().map_or(tile.0, Route::end);
    let sight: Vec<_> = rules.sight(viewpoint, unit).collect();
    for unseen in rules.board.tiles().filter(|tile| !sight.contains(tile)) {
        canvas.hexagon(unseen, 1.0, NIGHT);
    }

    let range = rules.range(entity);
    for end in range.tiles() {
        let color = if rules.is_beside_enemy(end.tile, unit.side) { RED } else { WHITE };
        canvas.disc(canvas.middle(end.tile), 0.08, color);
        let border = canvas.sides(end.tile).filter(|&(neighbor, _)| !range.contains(neighbor));
        border.for_each(|(_, ends)| canvas.line(ends, 0.045, WHITE));
    }
    for (target, _) in rules.targets(viewpoint, unit).filter(|_| unit.may_shoot) {
        if let Ok((.., tile)) = rules.units.get(target) {
            canvas.sides(tile.0).for_each(|(_, ends)| canvas.line(ends, 0.07, GOLD));
        }
    }
    canvas.hexagon(tile.0, 0.9, WHITE.gamma_multiply(0.7));

    let color = |turn| if turn == 0 { WHITE } else { GOLD };
    for (turn, route) in turns.iter().enumerate() {
        for &step in route.tiles().array_windows() {
            canvas.line(step.map(|tile| canvas.middle(tile)), 0.1, color(turn));
        }
    }
    for (turn, route) in turns.iter().enumerate() {
        canvas.badge(route.end(), turn + 1, color(turn));
    }
}
