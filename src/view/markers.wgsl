// A marker is a quad whose uv runs from -1 to 1, with four times its figure's number added to u.

const CROSS: i32 = 1;
const TARGET: i32 = 2;
const DIAMOND: i32 = 3;
const BLOCK: i32 = 4;
const HOLLOW_BLOCK: i32 = 5;
const ARROWHEAD: i32 = 6;
const LINE: i32 = 7;
// Half of a bar's length, in eighths of its width, is added to this.
const BAR: i32 = 8;

@fragment
fn fragment(@location(2) uv: vec2<f32>, @location(4) color: vec4<f32>) -> @location(0) vec4<f32> {
    let figure = i32(round(uv.x / 4.0));
    let point = vec2(uv.x - 4.0 * f32(figure), uv.y);
    let pixel = max(length(vec2(dpdx(uv.y), dpdy(uv.y))), 1e-4);
    let radius = length(point);

    // The distance outside the figure, which is a disc unless it is one of the others.
    var outside = radius - 0.62;
    var outline = 0.17;
    if figure == CROSS {
        let turned = abs(vec2(point.x + point.y, point.x - point.y)) * 0.707;
        outside = length(vec2(max(max(turned.x, turned.y) - 0.55, 0.0), min(turned.x, turned.y))) - 0.16;
    } else if figure == TARGET {
        outside = min(abs(radius - 0.68) - 0.11, radius - 0.3);
    } else if figure == DIAMOND {
        outside = abs((abs(point.x) + abs(point.y)) * 0.707 - 0.42) - 0.1;
    } else if figure == BLOCK || figure == HOLLOW_BLOCK {
        outside = length(max(abs(point) - 0.45, vec2(0.0))) - 0.3;
        outside = select(outside, abs(outside + 0.08) - 0.08, figure == HOLLOW_BLOCK);
        outline = 0.09;
    } else if figure == ARROWHEAD {
        outside = max(-0.25 - point.x, dot(vec2(point.x - 0.6, abs(point.y)), vec2(0.55, 0.835)));
    } else if figure >= LINE {
        let half_length = f32(figure - BAR) / 8.0;
        let past_end = max(abs(point.x) * (half_length + 1.0) - half_length, 0.0);
        outside = length(vec2(select(past_end, 0.0, figure == LINE), point.y)) - 0.5;
        outline = 0.0;
    }
    // A marker of a few pixels is all colour: an outline would swallow it.
    let small = smoothstep(0.25, 0.6, pixel);
    let fill = saturate(0.5 - (outside - outline * small) / pixel);
    let cover = saturate(0.5 - (outside - outline) / pixel);
    return vec4(mix(vec3(0.004, 0.005, 0.01), color.rgb, fill / max(cover, 1e-4)), cover * color.a);
}
