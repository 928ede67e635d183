//! Drawing the panel over a HUD made with `bevy_ui` on the same camera.
//!
//! The two passes have no order unless bevy_egui's feature `bevy_ui` is on. That would force Bevy's UI
//! and text crates on every game, so the HUD's pass is looked up by name in the games that have it.

use bevy::{
    core_pipeline::{Core2d, Core3d},
    ecs::schedule::ScheduleLabel,
    prelude::*,
    render::RenderApp,
};
use bevy_egui::render::egui_pass;

/// Has no systems. It only carries the order from one pass to the other.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct BetweenHudAndEgui;

pub(super) fn build(app: &mut App) {
    let Some(render_app) = app.get_sub_app_mut(RenderApp) else { return };
    for label in [Core2d.intern(), Core3d.intern()] {
        render_app.edit_schedule(label, |schedule| order_after_hud(schedule, egui_pass));
    }
}

fn order_after_hud<M>(schedule: &mut Schedule, pass: impl IntoSystemSet<M>) {
    let hud = schedule.graph().systems.iter().find_map(|(_, system, _)| {
        let name = system.name().to_string();
        let is_hud = name.contains("bevy_ui_render::") && name.ends_with("::ui_pass");
        is_hud.then(|| system.default_system_sets().first().copied())?
    });
    if let Some(hud) = hud {
        schedule.configure_sets(BetweenHudAndEgui.after(hud).before(pass));
    }
}

#[cfg(test)]
mod tests {
    use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings};

    use super::*;

    #[derive(Resource, Default)]
    struct Drawn(Vec<&'static str>);

    mod bevy_ui_render {
        use super::*;

        pub(super) fn ui_pass(mut drawn: ResMut<Drawn>) {
            drawn.0.push("HUD");
        }
    }

    fn panel_pass(mut drawn: ResMut<Drawn>) {
        drawn.0.push("panel");
    }

    #[test]
    fn the_panel_is_drawn_after_the_hud() {
        let (mut world, mut schedule) = (World::new(), Schedule::default());
        world.init_resource::<Drawn>();
        let strict = ScheduleBuildSettings { ambiguity_detection: LogLevel::Error, ..default() };
        schedule.set_build_settings(strict).add_systems((panel_pass, bevy_ui_render::ui_pass));
        order_after_hud(&mut schedule, panel_pass);
        schedule.run(&mut world);
        assert_eq!(world.resource::<Drawn>().0, ["HUD", "panel"]);
    }
}
