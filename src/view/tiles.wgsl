// One chunk of the board. `texels.rs` describes a texel. Colours are mixed as sRGB, with straight alpha.

struct Shading {
    distances: vec4<f32>,
    layers: vec4<f32>,
}

@group(2) @binding(0) var<uniform> shading: Shading;
@group(2) @binding(1) var texels: texture_2d<u32>;

const CHUNK: f32 = 128.0;
const DRAWN: u32 = 1u;
const WALL: u32 = 2u;
const SPECIAL: u32 = 4u;
const PASSABLE: u32 = 8u;
const REACHED: u32 = 16u;
const SRGB: f32 = 1.0;
const OKLAB: f32 = 2.0;
const ROUNDING: f32 = 0.3;

fn load(cell: vec2<i32>) -> vec2<u32> {
    let last = vec2<i32>(textureDimensions(texels)) - 1;
    return textureLoad(texels, clamp(cell + 1, vec2(0), last), 0).xy;
}

fn has(texel: vec2<u32>, flag: u32) -> bool {
    return ((texel.x >> 24u) & flag) != 0u;
}

fn terrain_color(texel: vec2<u32>) -> vec3<f32> {
    return vec3<f32>((vec3(texel.x) >> vec3(0u, 8u, 16u)) & vec3(255u)) / 255.0;
}

// From 0 at the lowest distance to 1 at the highest.
fn share(texel: vec2<u32>) -> f32 {
    let range = max(shading.distances.y - shading.distances.x, 1.0);
    return clamp((bitcast<f32>(texel.y) - shading.distances.x) / range, 0.0, 1.0);
}

// Close to viridis, by Smith and van der Walt, without its darkest end, which would pass for wall.
fn heat(share: f32) -> vec3<f32> {
    let at = pow(share, 0.8) * 4.0;
    var color = mix(vec3(0.96, 0.90, 0.32), vec3(0.42, 0.80, 0.40), saturate(at));
    color = mix(color, vec3(0.13, 0.61, 0.56), saturate(at - 1.0));
    color = mix(color, vec3(0.19, 0.41, 0.58), saturate(at - 2.0));
    return mix(color, vec3(0.29, 0.21, 0.52), saturate(at - 3.0));
}

fn over(top: vec4<f32>, bottom: vec4<f32>) -> vec4<f32> {
    let alpha = top.a + bottom.a * (1.0 - top.a);
    return vec4(mix(bottom.rgb, top.rgb, top.a / max(alpha, 1e-4)), alpha);
}

// A tile's colour at `point`. `pixel` is the size of a pixel, in tiles.
fn surface(texel: vec2<u32>, point: vec2<f32>, pixel: f32) -> vec4<f32> {
    let terrain = terrain_color(texel);
    var color = vec4(terrain, shading.layers.x * f32(has(texel, DRAWN)));
    let detail = 1.0 - smoothstep(0.12, 0.3, pixel);
    if has(texel, REACHED) {
        var strength = shading.layers.y * mix(0.55, 0.86, shading.layers.x);
        var tint = heat(share(texel));
        if shading.distances.z >= 0.0 {
            let behind = shading.distances.z - share(texel);
            strength *= step(0.0, behind);
            tint = mix(vec3(1.0), tint, smoothstep(0.0, 0.06, behind));
        }
        // Other terrain shows as an inset in the heat, or from afar as a tinge.
        let inset = length(max(abs(fract(point) - 0.5) - 0.22, vec2(0.0))) - 0.16;
        let showing = mix(0.55, 0.9 * saturate(0.5 - inset / pixel), detail);
        strength *= 1.0 - showing * shading.layers.x * f32(has(texel, SPECIAL));
        color = over(vec4(tint, strength * select(1.0, 0.3, has(texel, WALL))), color);
    } else if has(texel, PASSABLE) {
        let stripe = saturate(0.5 + (0.15 - abs(fract((point.x + point.y) * 2.0) - 0.5)) / (4.0 * pixel));
        color = over(vec4(0.93, 0.40, 0.33, shading.layers.z * mix(0.4, 0.12 + 0.55 * stripe, detail)), color);
    } else if has(texel, SPECIAL) {
        // Water would pass for the heat map's blue, so what is impassable is darker, with ripples.
        let ripple = smoothstep(0.75, 1.0, sin(point.y * 12.566 + sin(point.x * 6.283))) * detail;
        color = vec4(color.rgb * mix(1.0, 0.55 + 0.2 * ripple, shading.layers.y), color.a);
    }
    return color;
}

// From sRGB to the space that the camera composites in. The matrices are Ottosson's, for Oklab.
fn encode(srgb: vec3<f32>) -> vec3<f32> {
    if shading.layers.w == SRGB {
        return srgb;
    }
    let linear = select(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, srgb <= vec3(0.04045));
    if shading.layers.w != OKLAB {
        return linear;
    }
    let cones = linear * mat3x3(
        0.41222147, 0.53633254, 0.05144599,
        0.21190350, 0.68069955, 0.10739696,
        0.08830246, 0.28171884, 0.62997870,
    );
    return pow(max(cones, vec3(1e-9)), vec3(1.0 / 3.0)) * mat3x3(
        0.21045426, 0.79361779, -0.00407205,
        1.97799850, -2.42859221, 0.45059371,
        0.02590404, 0.78277177, -0.80867577,
    );
}

@fragment
fn fragment(@location(2) uv: vec2<f32>) -> @location(0) vec4<f32> {
    let point = vec2(uv.x, 1.0 - uv.y) * CHUNK;
    let pixel = max(max(fwidth(point.x), fwidth(point.y)), 1e-4);
    let cell = min(vec2<i32>(floor(point)), vec2(i32(CHUNK) - 1));
    let here = load(cell);
    var color = surface(here, point, pixel);
    let detail = (1.0 - smoothstep(0.12, 0.3, pixel)) * shading.layers.x * f32(has(here, DRAWN));

    if detail > 0.0 {
        // The three tiles at the nearest corner give the distance to where wall meets open ground.
        let inside = point - vec2<f32>(cell) - 0.5;
        // In floats, because WebGL2 cannot select between integer vectors by component.
        let toward = vec2<i32>(select(vec2(-1.0), vec2(1.0), inside > vec2(0.0)));
        let gap = 0.5 - abs(inside);
        let wall = has(here, WALL);
        let across = load(cell + vec2(toward.x, 0));
        let along = load(cell + vec2(0, toward.y));
        let diagonal = load(cell + toward);
        let differs = vec3(has(across, WALL), has(along, WALL), has(diagonal, WALL)) != vec3(wall);
        var edge = 0.5;
        if differs.x && differs.y && differs.z {
            let corner = ROUNDING - gap;
            edge = ROUNDING - length(max(corner, vec2(0.0))) - min(max(corner.x, corner.y), 0.0);
        } else if differs.x != differs.y && !differs.z {
            // The one that differs is beside this one, and its corner is rounded away.
            let beside = select(gap.yx, gap, differs.x);
            edge = length(vec2(beside.x + ROUNDING, max(ROUNDING - beside.y, 0.0))) - ROUNDING;
        } else if differs.x || differs.y {
            edge = min(select(0.5, gap.x, differs.x), select(0.5, gap.y, differs.y));
        } else if differs.z {
            edge = length(gap + ROUNDING) - ROUNDING;
        }

        let other = surface(select(along, across, differs.x && (gap.x < gap.y || !differs.y)), point, pixel);
        let depth = select(-edge, edge, wall);
        var stone = select(other, color, wall);
        var ground = select(color, other, wall);
        let grid = saturate(1.0 - min(gap.x, gap.y) / pixel);
        ground = vec4(ground.rgb * (1.0 - 0.16 * grid) * mix(0.72, 1.0, smoothstep(0.0, 0.22, -depth)), ground.a);
        stone = vec4(stone.rgb + vec3(0.10, 0.11, 0.15) * (1.0 - smoothstep(0.03, 0.1, depth)), stone.a);
        color = mix(color, mix(ground, stone, saturate(0.5 + depth / pixel)), detail);
    }
    return vec4(encode(color.rgb), color.a);
}
