// How much to darken each pixel, so that shape shows: feature edges on surfaces, and eye-dome lighting on points.
// Both come from the depth buffer alone, so they cost the same on a model of any size.

@group(1) @binding(0) var canvas: texture_2d_array<u32>;
@group(1) @binding(1) var depths: texture_depth_multisampled_2d;
@group(1) @binding(2) var relief: texture_storage_2d<rgba8unorm, write>;

// A bend shows from the first of these angles, and is at its darkest from the second. They are in radians.
const BEND = vec2f(0.3, 0.6);
const EDGE_SHADE = 0.42;
const DEEPEST_SHADE = 0.3;

fn depth_at(pixel: vec2i, sample: i32) -> f32 {
    return textureLoad(depths, clamp(pixel, vec2i(0), vec2i(frame.size) - 1), sample);
}

// How much a stored depth changes over the width of a pixel toward the eye; never less than its own rounding.
fn depth_per_pixel(depth: f32) -> f32 {
    let rate = frame.clip_from_relative * vec4f(frame.back, 0.0);
    return max(frame.pixel * abs(rate.z - depth * rate.w), 2e-6 * depth);
}

// Stored depth is linear across a plane, so a change of its slope is a bend. A step is two sharp bends.
fn edge_shade(pixel: vec2i, sample: i32, depth: f32) -> f32 {
    let reach = i32(max(round(frame.scale), 1.0));
    if any(pixel < vec2i(reach)) || any(pixel >= vec2i(frame.size) - reach) {
        return 1.0;
    }
    let before = vec2f(depth_at(pixel - vec2i(reach, 0), sample), depth_at(pixel - vec2i(0, reach), sample));
    let after = vec2f(depth_at(pixel + vec2i(reach, 0), sample), depth_at(pixel + vec2i(0, reach), sample));
    let run = f32(reach) * depth_per_pixel(depth);
    let bend = abs(atan((depth - before) / run) - atan((after - depth) / run));
    return mix(1.0, EDGE_SHADE, smoothstep(BEND.x, BEND.y, max(bend.x, bend.y)));
}

// A point is darker the higher its neighbours on screen stand over it. Those to the upper left count most, as if
// the light came from there.
fn eye_dome_shade(pixel: vec2i, depth: f32) -> f32 {
    var cover = 0.0;
    for (var tap = 0; tap < 16; tap++) {
        let angle = f32(tap) * 0.3926991;
        let toward = vec2f(cos(angle), sin(angle));
        let reach = select(1.5, 3.5, tap % 2 == 1) * frame.scale;
        let rise = (depth_at(pixel + vec2i(round(toward * reach)), 0) - depth) / (reach * depth_per_pixel(depth));
        cover += max(rise, 0.0) / (2.0 + max(rise, 0.0)) * (1.0 - 0.5 * (toward.x + toward.y));
    }
    return mix(DEEPEST_SHADE, 1.0, exp(-cover / 4.0));
}

fn is_point(pixel: vec2i, depth: f32) -> bool {
    return has(frame.flags, HAS_POINTS)
        && textureLoad(canvas, pixel, DEPTH_PLANE, 0).x == bitcast<u32>(depth)
        && has(textureLoad(canvas, pixel, ID_PLANE, 0).x, POINT_ID);
}

@compute @workgroup_size(8, 8)
fn shade_relief(@builtin(global_invocation_id) invocation: vec3u) {
    let pixel = vec2i(invocation.xy);
    if any(pixel >= vec2i(frame.size)) {
        return;
    }
    var shade = 1.0;
    if !is_point(pixel, depth_at(pixel, 0)) {
        for (var sample = 0; sample < 4 && has(frame.flags, EDGES); sample++) {
            let depth = depth_at(pixel, sample);
            if depth > 0.0 {
                shade -= 0.25 * (1.0 - edge_shade(pixel, sample, depth));
            }
        }
    } else if has(frame.flags, DEPTH_SHADING) && depth_at(pixel, 0) > 0.0 {
        shade = eye_dome_shade(pixel, depth_at(pixel, 0));
    }
    textureStore(relief, pixel, vec4f(vec3f(shade), 1.0));
}
