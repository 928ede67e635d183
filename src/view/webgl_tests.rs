//! The shaders as WebGL2 gets them: translated by naga to GLSL ES 3.00.

use naga::{
    Expression, Module, ScalarKind, ShaderStage, TypeInner,
    back::glsl,
    valid::{Capabilities, ModuleInfo, ValidationFlags, Validator},
};

const SHADERS: [&str; 2] = [include_str!("tiles.wgsl"), include_str!("markers.wgsl")];

/// Functions that naga writes for any version, though they came with GLSL ES 3.10.
const LATER_FUNCTIONS: [&str; 8] =
    ["bitCount", "bitfield", "findLSB", "findMSB", "frexp", "ldexp", "4x8(", "textureGather"];

fn parse(source: &str) -> (Module, ModuleInfo) {
    let module = naga::front::wgsl::parse_str(source).unwrap();
    let info = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module);
    (module, info.unwrap())
}

#[test]
fn the_shaders_translate_with_no_later_function() {
    let version = glsl::Version::Embedded { version: 300, is_webgl: true };
    let options = glsl::Options { version, ..Default::default() };
    let stage = glsl::PipelineOptions {
        shader_stage: ShaderStage::Fragment,
        entry_point: "fragment".into(),
        multiview: None,
    };
    for (module, info) in SHADERS.map(parse) {
        let mut text = String::new();
        let writer =
            glsl::Writer::new(&mut text, &module, &info, &options, &stage, Default::default());
        writer.unwrap().write().unwrap();
        assert_eq!(LATER_FUNCTIONS.into_iter().find(|name| text.contains(name)), None);
    }
}

/// naga writes a `select` by a vector of conditions as `mix`, which GLSL ES 3.00 has only for floats.
#[test]
fn only_floats_are_selected_by_component() {
    for (module, info) in SHADERS.map(parse) {
        let helpers = module.functions.iter().map(|(handle, function)| (function, &info[handle]));
        let entry = (&module.entry_points[0].function, info.get_entry_point(0));
        for (function, types) in helpers.chain([entry]) {
            let type_of = |expression: naga::Handle<Expression>| {
                types[expression].ty.inner_with(&module.types)
            };
            for (handle, expression) in function.expressions.iter() {
                if let Expression::Select { condition, .. } = *expression
                    && let TypeInner::Vector { .. } = type_of(condition)
                {
                    assert_eq!(
                        type_of(handle).scalar_kind(),
                        Some(ScalarKind::Float),
                        "in {:?}",
                        function.name
                    );
                }
            }
        }
    }
}
