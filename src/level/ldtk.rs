//! LDtk projects: finding the levels that were asked for, and where they lie.

mod layers;
mod schema;

use bevy::{math::I64Vec2, platform::collections::HashSet, prelude::*};

use self::schema::{Header, LevelData, Project, World};
use super::{
    LevelError, LevelReader,
    error::quoted,
    file::{Referenced, path_beside},
    import::refusal,
    map::{Map, from_json, listed},
    reader::ProjectPart,
};

/// The first version that lists every cell of an IntGrid in every layer and level file.
const OLDEST_VERSION: [u32; 2] = [0, 9];

/// A level, and where its top left corner is, in pixels with y down.
struct Placed {
    data: LevelData,
    corner: I64Vec2,
    storey: i32,
}

pub(super) fn references(text: &str) -> Vec<String> {
    let worlds = parse(text).map(|project| project.worlds).unwrap_or_default();
    worlds
        .into_iter()
        .flat_map(|world| world.levels)
        .filter_map(|level| level.external_rel_path)
        .collect()
}

pub(super) fn read(
    text: &str,
    referenced: &Referenced,
    reader: &LevelReader,
) -> Result<Map, LevelError> {
    let Project { defs, worlds, .. } = parse(text)?;
    let levels = worlds.iter().flat_map(|world| &world.levels).map(|level| &level.identifier);
    let joined =
        worlds.iter().filter(|world| world.levels.len() > 1).map(|world| &world.identifier);
    let names: Vec<_> = levels.chain(joined).cloned().collect();
    let mut placed = choose(worlds, &reader.part, &names)?;
    let mut paths = HashSet::new();
    for Placed { data, .. } in &mut placed {
        if let (None, Some(path)) = (&data.layer_instances, &data.external_rel_path) {
            let path = path_beside("", path);
            // Otherwise a short project could have one large file read any number of times.
            if !paths.insert(path.clone()) {
                return Err(refusal(format!("two levels are both in {}", quoted(&path))));
            }
            let own: LevelData = referenced.parse(&path, from_json)?;
            data.layer_instances = own.layer_instances;
        }
    }
    let mut map = layers::to_map(&placed, &defs, reader)?;
    map.levels = names;
    Ok(map)
}

/// The project, with all of its levels in `worlds`. A level file is a project of that level alone.
fn parse(text: &str) -> Result<Project, LevelError> {
    let mut project = match from_json::<Header>(text)?.json_version {
        None => Project { levels: vec![from_json(text)?], ..default() },
        Some(version) => {
            let numbers = version.split('.').map_while(|number| number.parse::<u32>().ok());
            if numbers.lt(OLDEST_VERSION) {
                let advice = "files from 0.9 on can be read, so save it with a newer one";
                return Err(refusal(format!(
                    "the project is from LDtk {}: {advice}",
                    quoted(&version)
                )));
            }
            from_json::<Project>(text)?
        }
    };
    if !project.levels.is_empty() {
        let (levels, world_layout) =
            (std::mem::take(&mut project.levels), project.world_layout.take());
        // LDtk gives this name to the only world of a project.
        project
            .worlds
            .insert(0, World { identifier: "World".into(), world_layout, levels, ..default() });
    }
    Ok(project)
}

fn choose(
    mut worlds: Vec<World>,
    part: &ProjectPart,
    names: &[String],
) -> Result<Vec<Placed>, LevelError> {
    let is_wanted = |identifier: &str, iid: &str| match part {
        ProjectPart::Named(name) => {
            identifier.eq_ignore_ascii_case(name) || (iid == name && !iid.is_empty())
        }
        _ => true,
    };
    if *part != ProjectPart::FirstWorld {
        let mut levels = worlds.iter_mut().flat_map(|world| {
            world.levels.extract_if(.., |level| is_wanted(&level.identifier, &level.iid))
        });
        if let Some(data) = levels.next() {
            return Ok(vec![Placed { data, corner: I64Vec2::ZERO, storey: 0 }]);
        }
    }
    let world = worlds
        .into_iter()
        .find(|world| is_wanted(&world.identifier, &world.iid) && !world.levels.is_empty());
    match (world, part) {
        (Some(world), _) => Ok(lay_out(world)),
        (None, ProjectPart::Named(name)) => {
            let names = listed(names.iter().map(String::as_str));
            Err(refusal(format!(
                "there is no level or world {}: the project has {names}",
                quoted(name)
            )))
        }
        (None, _) => Err(LevelError::Empty),
    }
}

fn lay_out(world: World) -> Vec<Placed> {
    let depths = world.levels.iter().map(|level| level.world_depth);
    let ground = depths.min_by_key(|depth| depth.unsigned_abs()).unwrap_or(0);
    // A level of a linear world has no place of its own, and follows the one before it.
    let direction = match world.world_layout.as_deref() {
        Some("LinearHorizontal") => Some(I64Vec2::X),
        Some("LinearVertical") => Some(I64Vec2::Y),
        _ => None,
    };
    let mut next = I64Vec2::ZERO;
    let place = |data: LevelData| {
        let corner = direction.map_or(ivec2(data.world_x, data.world_y).as_i64vec2(), |_| next);
        next += direction.unwrap_or_default() * data.size();
        Placed { storey: data.world_depth.saturating_sub(ground), data, corner }
    };
    world.levels.into_iter().map(place).collect()
}

impl LevelData {
    fn size(&self) -> I64Vec2 {
        uvec2(self.px_wid, self.px_hei).as_i64vec2()
    }
}
