//! The art: low-poly models, each merged from a few coloured primitives.

use std::f32::consts::{FRAC_PI_2, TAU};

use bevy::prelude::*;

use crate::{combat::RANGE, creeps::Kind};

const STONE: u32 = 0xd8d8d8;
const SLATE: u32 = 0x7d8490;
const BLUE: u32 = 0x3f7fe0;
const GOLD: u32 = 0xffcf4d;
const ICE: u32 = 0x8fe6ff;
const PURPLE: u32 = 0x8e3bb8;
const DARK: u32 = 0x2b2838;
const WHITE: u32 = 0xffffff;

#[derive(Resource)]
pub struct Models {
    pub grass: [Handle<Mesh>; 2],
    pub sand: [Handle<Mesh>; 2],
    pub woods: [Handle<Mesh>; 3],
    pub water: Handle<Mesh>,
    pub gate: Handle<Mesh>,
    pub keep: Handle<Mesh>,
    pub tower: Handle<Mesh>,
    pub turret: Handle<Mesh>,
    pub crystal: Handle<Mesh>,
    pub ghost: Handle<Mesh>,
    pub grunt: Handle<Mesh>,
    pub brute: Handle<Mesh>,
    pub flyer: Handle<Mesh>,
    pub bar: Handle<Mesh>,
    pub shot: Handle<Mesh>,
    pub spark: Handle<Mesh>,
    pub rubble: Handle<Mesh>,
    pub allowed: Handle<StandardMaterial>,
    pub forbidden: Handle<StandardMaterial>,
    pub unavailable: Handle<StandardMaterial>,
    pub frozen: Handle<StandardMaterial>,
    pub lit: Handle<StandardMaterial>,
    unlit: Handle<StandardMaterial>,
}

impl Models {
    pub fn painted(&self, mesh: &Handle<Mesh>) -> impl Bundle + use<> {
        (Mesh3d(mesh.clone()), MeshMaterial3d(self.lit.clone()))
    }

    pub fn glowing(&self, mesh: &Handle<Mesh>) -> impl Bundle + use<> {
        (Mesh3d(mesh.clone()), MeshMaterial3d(self.unlit.clone()))
    }
}

impl FromWorld for Models {
    fn from_world(world: &mut World) -> Self {
        let mut materials = world.resource_mut::<Assets<StandardMaterial>>();
        let matte = StandardMaterial { perceptual_roughness: 1.0, reflectance: 0.1, ..default() };
        let flat = |color: Color| StandardMaterial { unlit: true, ..color.into() };
        let frozen = materials.add(StandardMaterial {
            base_color: Color::srgb(0.5, 0.9, 1.0),
            emissive: LinearRgba::rgb(0.02, 0.25, 0.55),
            ..matte.clone()
        });
        let (lit, unlit) = (materials.add(matte), materials.add(flat(Color::WHITE)));
        let [allowed, forbidden, unavailable] =
            [(0.65, 0.95, 1.0, 0.8), (1.0, 0.15, 0.15, 0.9), (0.8, 0.8, 0.8, 0.3)]
                .map(|(r, g, b, a)| materials.add(flat(Color::srgba(r, g, b, a))));

        let mut meshes = world.resource_mut::<Assets<Mesh>>();
        let mut add = |model: Model| meshes.add(model.finish());
        Self {
            grass: [0x82b868, 0x7ab062].map(|color| add(ground(color))),
            sand: [0xe0c784, 0xd9bf7b].map(|color| add(ground(color))),
            woods: [add(tree(1.0, 0x3f9160)), add(tree(1.3, 0x36805c)), add(rock())],
            water: add(Model::default().block([1.0, 0.7, 1.0], [0.0, -0.55, 0.0], 0x55aedb)),
            gate: add(gate()),
            keep: add(keep()),
            tower: add(tower()),
            turret: add(turret()),
            crystal: add(crystal().range(ICE)),
            ghost: add(tower().range(WHITE)),
            grunt: add(walker(0.38, 0xe8503a)),
            brute: add(walker(0.55, PURPLE)),
            flyer: add(flyer()),
            bar: add(Model::default().block([0.9, 0.08, 0.08], [0.0, 0.85, 0.0], 0xd6ff5c)),
            shot: add(Model::default().block([0.13, 0.13, 0.55], [0.0; 3], 0xfff2a8)),
            spark: add(Model::default().block([0.11; 3], [0.0; 3], 0xffb03a)),
            rubble: add(Model::default().block([0.2; 3], [0.0; 3], STONE)),
            allowed,
            forbidden,
            unavailable,
            frozen,
            lit,
            unlit,
        }
    }
}

/// Arrowheads for grunts, dots for brutes, and a faint dotted line in the air for flyers.
pub fn trail(points: &[Vec3], kind: Kind) -> Mesh {
    let head = Triangle3d::new(vec3(0.0, 0.0, -0.17), vec3(-0.14, 0.0, 0.1), vec3(0.14, 0.0, 0.1));
    let mut model = Model::default();
    for step in points.windows(2) {
        for along in [0.25, 0.75] {
            let point = step[0].lerp(step[1], along);
            let place = at([point.x, 0.07, point.z]).looking_to(step[1] - step[0], Vec3::Y);
            model = match kind {
                Kind::Grunt => model.part(head, place, 0xfffbe0),
                Kind::Brute => model.drum(0.08, 0.06, [point.x, 0.03, point.z], PURPLE),
                Kind::Flyer => model.block([0.05; 3], [point.x, 2.2, point.z], 0xffc7ec),
            };
        }
    }
    model.finish()
}

fn ground(color: u32) -> Model {
    Model::default().block([1.0, 0.2, 1.0], [0.0, -0.1, 0.0], color).block(
        [1.0, 0.7, 1.0],
        [0.0, -0.55, 0.0],
        0x8a6444,
    )
}

fn tree(height: f32, color: u32) -> Model {
    ground(0x6aa258)
        .block([0.16, 0.4, 0.16], [0.0, 0.2, 0.0], 0x6b4a32)
        .cone(0.52, 0.8 * height, [0.0, 0.25 + 0.4 * height, 0.0], color)
        .cone(0.38, 0.7 * height, [0.0, 0.25 + 0.85 * height, 0.0], color + 0x0a1205)
}

fn rock() -> Model {
    ground(0x6aa258).ball(0.46, [-0.04, 0.2, -0.04], 0x969ca6).ball(0.24, [0.26, 0.1, 0.28], SLATE)
}

fn gate() -> Model {
    let arch = Model::default()
        .block([0.5, 0.28, 1.7], [-0.2, 1.35, 0.0], 0x665a82)
        .block([0.1, 1.25, 1.0], [-0.2, 0.62, 0.0], 0xff4fa3)
        .block([1.0, 0.06, 1.0], [0.0, 0.03, 0.0], 0x5a4668);
    [-0.62, 0.62].into_iter().fold(arch, |model, z| {
        model.block([0.4, 1.3, 0.3], [-0.2, 0.65, z], 0x786c94).cone(
            0.16,
            0.5,
            [-0.2, 1.7, z],
            STONE,
        )
    })
}

fn keep() -> Model {
    let hall = Model::default()
        .block([1.7, 1.0, 1.7], [0.0, 0.5, 0.0], STONE)
        .block([1.74, 0.65, 0.5], [0.0, 0.32, 0.0], DARK)
        .block([0.5, 0.65, 1.74], [0.0, 0.32, 0.0], DARK)
        .drum(0.55, 1.2, [0.0, 1.5, 0.0], STONE)
        .cone(0.72, 1.0, [0.0, 2.6, 0.0], BLUE)
        .block([0.05, 0.8, 0.05], [0.0, 3.3, 0.0], DARK)
        .block([0.6, 0.36, 0.04], [0.3, 3.5, 0.0], GOLD);
    [(-0.8, -0.8), (-0.8, 0.8), (0.8, -0.8), (0.8, 0.8)].into_iter().fold(hall, |model, (x, z)| {
        model.drum(0.3, 1.4, [x, 0.7, z], STONE).cone(0.4, 0.6, [x, 1.7, z], BLUE)
    })
}

fn tower() -> Model {
    let shaft = Model::default()
        .block([1.88, 0.22, 1.88], [0.0, 0.11, 0.0], SLATE)
        .drum(0.66, 0.7, [0.0, 0.55, 0.0], STONE)
        .drum(0.8, 0.18, [0.0, 0.95, 0.0], 0xa8a396);
    (0..8).fold(shaft, |model, index| {
        let turn = Quat::from_rotation_y(index as f32 * TAU / 8.0);
        let place = Transform::from_translation(turn * vec3(0.0, 1.12, 0.68)).with_rotation(turn);
        model.part(Cuboid::new(0.28, 0.2, 0.16), place, STONE)
    })
}

fn turret() -> Model {
    let level = |z| at([0.0, 0.1, z]).with_rotation(Quat::from_rotation_x(FRAC_PI_2));
    Model::default()
        .ball(0.42, [0.0; 3], BLUE)
        .part(Cylinder::new(0.13, 0.8).mesh().resolution(8), level(-0.5), DARK)
        .part(Cylinder::new(0.17, 0.12).mesh().resolution(8), level(-0.88), GOLD)
}

fn crystal() -> Model {
    (0..5).fold(Model::default().cone(0.36, 1.6, [0.0, 1.8, 0.0], ICE), |model, index| {
        let lean = Quat::from_rotation_y(index as f32 * TAU / 5.0) * Quat::from_rotation_x(0.6);
        let place = Transform::from_translation(Vec3::Y + lean * Vec3::Y * 0.6).with_rotation(lean);
        model.part(Cone::new(0.22, 1.0).mesh().resolution(4), place, 0x5cc4f5)
    })
}

fn walker(size: f32, color: u32) -> Model {
    [-size, size].into_iter().fold(Model::default().ball(size, [0.0; 3], color), |model, side| {
        model
            .ball(0.27 * size, [0.4 * side, 0.4 * size, -0.75 * size], WHITE)
            .ball(0.14 * size, [0.4 * side, 0.45 * size, -0.95 * size], DARK)
            .cone(0.22 * size, 0.8 * size, [0.6 * side, size, 0.0], 0xfff0d0)
    })
}

fn flyer() -> Model {
    [-1.0, 1.0].into_iter().fold(walker(0.27, 0xff8fd0), |model, side| {
        let place = at([0.55 * side, 0.16, 0.05])
            .with_rotation(Quat::from_rotation_z(side * (0.4 - FRAC_PI_2)))
            .with_scale(vec3(0.15, 1.0, 1.0));
        model.part(Cone::new(0.36, 0.9).mesh().resolution(4), place, 0xffe0f4)
    })
}

fn at(centre: [f32; 3]) -> Transform {
    Transform::from_translation(centre.into())
}

/// The corners of flat-shaded triangles, with their colours.
#[derive(Default)]
struct Model {
    corners: Vec<Vec3>,
    colors: Vec<[f32; 4]>,
}

impl Model {
    fn part(mut self, shape: impl Into<Mesh>, place: Transform, color: u32) -> Self {
        let [_, red, green, blue] = color.to_be_bytes();
        let mesh: Mesh = shape.into();
        let corners = mesh.triangles().into_iter().flatten().flat_map(|face| face.vertices);
        self.corners.extend(corners.map(|corner| place * corner));
        let color = Color::srgb_u8(red, green, blue).to_linear().to_f32_array();
        self.colors.resize(self.corners.len(), color);
        self
    }

    fn block(self, size: [f32; 3], centre: [f32; 3], color: u32) -> Self {
        self.part(Cuboid::from_size(size.into()), at(centre), color)
    }

    fn ball(self, radius: f32, centre: [f32; 3], color: u32) -> Self {
        self.part(Sphere::new(radius).mesh().uv(7, 5), at(centre), color)
    }

    fn drum(self, radius: f32, height: f32, centre: [f32; 3], color: u32) -> Self {
        self.part(Cylinder::new(radius, height).mesh().resolution(8), at(centre), color)
    }

    fn cone(self, radius: f32, height: f32, centre: [f32; 3], color: u32) -> Self {
        self.part(Cone::new(radius, height).mesh().resolution(7), at(centre), color)
    }

    /// Adds a ring on the ground at a tower's range.
    fn range(self, color: u32) -> Self {
        let ring = Torus::new(RANGE - 0.04, RANGE + 0.04).mesh().major_resolution(64);
        self.part(ring.minor_resolution(4), at([0.0, 0.06, 0.0]), color)
    }

    fn finish(self) -> Mesh {
        Mesh::new(bevy::mesh::PrimitiveTopology::TriangleList, default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, self.corners)
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, self.colors)
            .with_computed_flat_normals()
    }
}
