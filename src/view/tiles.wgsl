// One chunk of the board. `texels.rs` describes a texel. Colours are mixed as sRGB, with straight alpha.

struct Shading {
    distances: vec4<f32>,
    layers: vec4<f32>,
    shape: vec4<f32>,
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
const SQUARES: f32 = 0.0;
const HEXAGONS: f32 = 1.0;
const DIAMONDS: f32 = 2.0;
const ROUNDING: f32 = 0.3;
const ROOT_3: f32 = 1.7320508;
// From half tiles along a line, and lines, to where hexagons are regular and 1 apart.
const HEXAGON_STEPS: vec2<f32> = vec2(0.5, ROOT_3 / 2.0);

// A cell is a square, a diamond counted as if it were a square, or a hexagon counted in half tiles
// along its line and in lines. Cell (0, 0) is the chunk's bottom left tile.
fn load(cell: vec2<i32>) -> vec2<u32> {
    let size = vec2<i32>(textureDimensions(texels));
    var tile = cell;
    if shading.shape.x != SQUARES {
        tile = select(cell, vec2(cell.x - cell.y, cell.x + cell.y), shading.shape.x == DIAMONDS);
        tile.x = (tile.x + i32(shading.shape.z)) >> 1u;
        tile = select(tile, tile.yx, shading.shape.y > 0.0);
    }
    return textureLoad(texels, clamp(tile + (size - i32(CHUNK)) / 2, vec2(0), size - 1), 0).xy;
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

// A tile's colour at `point`, which is `inset` outside the patch in its middle. `pixel` is the size of
// a pixel, in tiles.
fn surface(texel: vec2<u32>, point: vec2<f32>, inset: f32, pixel: f32) -> vec4<f32> {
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
        let showing = mix(0.55, 0.9 * saturate(0.5 - inset / pixel), detail);
        strength *= 1.0 - showing * shading.layers.x * f32(has(texel, SPECIAL));
        color = over(vec4(tint, strength * select(1.0, 0.3, has(texel, WALL))), color);
    } else if has(texel, PASSABLE) {
        let stripe = saturate(0.5 + (0.15 - abs(fract((point.x + point.y) * 2.0) - 0.5)) / (4.0 * pixel));
        color = over(vec4(0.93, 0.40, 0.33, shading.layers.z * mix(0.4, 0.12 + 0.55 * stripe, detail)), color);
    } else if has(texel, SPECIAL) {
        // Water would pass for the heat map's blue, so what is impassable is darker, with ripples.
        let ripple = smoothstep(0.75, 1.0, sin(point.y * 12.566 - sin(point.x * 6.283))) * detail;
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

// What lies round a point.
struct Surroundings {
    // The tile past the nearest side, and how far that side is.
    beside: vec2<u32>,
    side: f32,
    // A near tile that is wall if this one is not, or the reverse, and how far the rounded edge between
    // the two kinds is. That is negative where this tile's corner is rounded away.
    unlike: vec2<u32>,
    edge: f32,
}

// In floats, because WebGL2 cannot select between integer vectors by component.
fn signs(vector: vec2<f32>) -> vec2<i32> {
    return vec2<i32>(select(vec2(-1.0), vec2(1.0), vector > vec2(0.0)));
}

// The three tiles at the nearest corner decide. `inside` is from the middle of `cell`.
fn round_square(cell: vec2<i32>, inside: vec2<f32>, wall: bool) -> Surroundings {
    let toward = signs(inside);
    let gap = 0.5 - abs(inside);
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
    let unlike = select(along, across, differs.x && (gap.x < gap.y || !differs.y));
    return Surroundings(select(along, across, gap.x < gap.y), min(gap.x, gap.y), unlike, edge);
}

// The distance outside a pointy hexagon whose sides are `reach` from its middle.
fn outside_hexagon(point: vec2<f32>, reach: f32, rounding: f32) -> f32 {
    let folded = abs(point);
    let turned = vec2(dot(folded, HEXAGON_STEPS), abs(dot(folded, vec2(-ROOT_3, 1.0) / 2.0)));
    let past = select(folded, turned, turned.x > folded.x) - (reach - rounding) * vec2(1.0, 1.0 / ROOT_3);
    return select(past.x, length(past), past.y > 0.0 && past.x > 0.0) - rounding;
}

// Three tiles meet at a corner, and the edge is the rounded outline of the one that is unlike the rest.
fn round_hexagon(cell: vec2<i32>, inside: vec2<f32>, wall: bool) -> Surroundings {
    let slanting = signs(inside);
    let is_at_tip = abs(inside.y) > abs(inside.x) * ROOT_3;
    let second = select(vec2(2 * slanting.x, 0), vec2(-slanting.x, slanting.y), is_at_tip);
    let middles = mat2x2(vec2<f32>(slanting) * HEXAGON_STEPS, vec2<f32>(second) * HEXAGON_STEPS);
    let gap = 0.5 - inside * middles;
    let one = load(cell + slanting);
    let other = load(cell + second);
    let differs = vec2(has(one, WALL), has(other, WALL)) != vec2(wall);
    var edge = 0.5;
    if differs.x && differs.y {
        edge = -outside_hexagon(inside, 0.5, ROUNDING);
    } else if differs.x || differs.y {
        edge = outside_hexagon(inside - select(middles[1], middles[0], differs.x), 0.5, ROUNDING);
    }
    let unlike = select(other, one, differs.x && (gap.x < gap.y || !differs.y));
    return Surroundings(select(other, one, gap.x < gap.y), min(gap.x, gap.y), unlike, edge);
}

// Stretches the bands between the lines of hexagons, so that those of any side become regular.
fn regular_line(line: f32) -> f32 {
    let corner = clamp(1.0 - shading.shape.w, 0.02, 0.48);
    let offset = line - round(line);
    let upright = min(abs(offset), corner) / corner / 3.0;
    let slanting = max(abs(offset) - corner, 0.0) / (0.5 - corner) / 6.0;
    return round(line) + sign(offset) * (upright + slanting);
}

// From tiles, counted from the middle of the chunk's first square, to where cells are regular and 1 apart.
fn to_regular(tiles: vec2<f32>) -> vec2<f32> {
    if shading.shape.x == SQUARES {
        return tiles;
    }
    let lines = select(tiles, tiles.yx, shading.shape.y > 0.0) - vec2(shading.shape.z / 2.0, 0.0);
    return select(lines.y / 2.0 + vec2(lines.x, -lines.x), lines * vec2(1.0, HEXAGON_STEPS.y), shading.shape.x == HEXAGONS);
}

@fragment
fn fragment(@location(2) uv: vec2<f32>) -> @location(0) vec4<f32> {
    let point = to_regular(vec2(uv.x, 1.0 - uv.y) * CHUNK - 0.5);
    let slopes = dpdx(point) * dpdx(point) + dpdy(point) * dpdy(point);
    let pixel = max(sqrt(max(slopes.x, slopes.y)), 1e-4);
    let is_slanting = abs(dpdy(point.x)) > 0.02 * pixel || shading.shape.x != SQUARES;

    var middle = floor(point + 0.5);
    var inside = point - middle;
    var inset = length(max(abs(inside) - 0.22, vec2(0.0))) - 0.16;
    if shading.shape.x == HEXAGONS {
        // The nearer of two middles: one in the even lines, and one in the odd.
        let steps = vec2(point.x * 2.0, regular_line(point.y / HEXAGON_STEPS.y));
        let even = 2.0 * floor(steps / 2.0 + 0.5);
        let odd = 2.0 * floor(steps / 2.0) + 1.0;
        middle = select(odd, even, length((steps - even) * HEXAGON_STEPS) < length((steps - odd) * HEXAGON_STEPS));
        inside = (steps - middle) * HEXAGON_STEPS;
        inset = outside_hexagon(inside, 0.39, 0.16);
    }
    let cell = vec2<i32>(middle);
    let here = load(cell);
    var color = surface(here, point, inset, pixel);
    let detail = (1.0 - smoothstep(0.12, 0.3, pixel)) * shading.layers.x * f32(has(here, DRAWN));

    if detail > 0.0 {
        let wall = has(here, WALL);
        var near: Surroundings;
        if shading.shape.x == HEXAGONS {
            near = round_hexagon(cell, inside, wall);
        } else {
            near = round_square(cell, inside, wall);
        }
        // Away from the edge, the tile beside this one smooths a slanting side between them.
        let is_at_edge = near.edge < pixel;
        let other = surface(select(near.beside, near.unlike, is_at_edge), point, inset, pixel);
        let own = mix(color, other, select(saturate(0.5 - near.side / pixel), 0.0, is_at_edge || !is_slanting));
        let depth = select(-near.edge, near.edge, wall);
        var stone = select(other, own, wall);
        var ground = select(own, other, wall);
        let grid = saturate(1.0 - near.side / pixel);
        ground = vec4(ground.rgb * (1.0 - 0.16 * grid) * mix(0.72, 1.0, smoothstep(0.0, 0.22, -depth)), ground.a);
        stone = vec4(stone.rgb + vec3(0.10, 0.11, 0.15) * (1.0 - smoothstep(0.03, 0.1, depth)), stone.a);
        color = mix(color, mix(ground, stone, saturate(0.5 + depth / pixel)), detail);
    }
    return vec4(encode(color.rgb), color.a * shading.distances.w);
}
