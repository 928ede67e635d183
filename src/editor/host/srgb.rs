//! Drawing egui on a camera with `CompositingSpace::Srgb`, which bevy_egui does not allow for.

use bevy::{
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        render_resource::{PipelineCache, SpecializedRenderPipelines},
        sync_world::MainEntity,
        view::ExtractedView,
    },
};
use bevy_egui::{
    EguiPostUpdateSet, EguiRenderOutput, PrimaryEguiContext,
    egui::{Color32, ecolor, epaint::Primitive},
    render::{EguiCameraView, EguiPipeline, EguiPipelineKey, systems::EguiPipelines},
};

pub(super) fn build(app: &mut App) {
    app.add_systems(PostUpdate, encode_colors.in_set(EguiPostUpdateSet::PostProcessOutput));
    if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
        render_app.add_systems(Render, match_texture_format.in_set(RenderSystems::Prepare));
    }
}

/// bevy_egui picks its pipeline for one of two fixed formats. Such a camera has a third, and the
/// mismatch is a render error that quits the game.
fn match_texture_format(
    cameras: Query<(&MainEntity, &ExtractedView), With<EguiCameraView>>,
    cache: Res<PipelineCache>,
    pipeline: Res<EguiPipeline>,
    mut specialized: ResMut<SpecializedRenderPipelines<EguiPipeline>>,
    mut chosen: If<ResMut<EguiPipelines>>,
) {
    let EguiPipelines(chosen) = &mut **chosen;
    for (camera, view) in &cameras {
        let key = EguiPipelineKey { target_format: view.target_format };
        chosen.insert(*camera, specialized.specialize(&cache, &pipeline, key));
    }
}

/// egui's shader always converts from sRGB to linear, which is too dark on such a camera. Encoding the
/// vertices' colours once more cancels that.
fn encode_colors(
    mut cameras: Query<
        (&mut EguiRenderOutput, &CompositingSpace),
        (With<PrimaryEguiContext>, With<Camera2d>),
    >,
) {
    for (mut output, _) in cameras.iter_mut().filter(|(_, space)| **space == CompositingSpace::Srgb)
    {
        let encoded: [u8; 256] =
            std::array::from_fn(|value| ecolor::gamma_u8_from_linear_f32(value as f32 / 255.0));
        for job in &mut output.paint_jobs {
            let Primitive::Mesh(mesh) = &mut job.primitive else { continue };
            for vertex in &mut mesh.vertices {
                let [red, green, blue, _] =
                    vertex.color.to_array().map(|part| encoded[usize::from(part)]);
                vertex.color = Color32::from_rgba_premultiplied(red, green, blue, vertex.color.a());
            }
        }
    }
}
