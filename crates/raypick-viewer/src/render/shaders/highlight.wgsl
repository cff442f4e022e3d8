// How strongly each pixel shows as hovered and as selected: an outline around the object, and a tint on it.

@group(1) @binding(0) var ids: texture_multisampled_2d<f32>;
// One bit for each id.
@group(1) @binding(1) var<storage> selected: array<u32>;
@group(1) @binding(2) var strengths: texture_storage_2d<rgba8unorm, write>;

const TAPS = 12;

fn id_at(pixel: vec2f, sample: i32) -> u32 {
    return pack4x8unorm(textureLoad(ids, vec2i(clamp(pixel, vec2f(0.0), frame.size - 1.0)), sample));
}

// The id at a place on a small circle around a pixel.
fn id_beside(pixel: vec2f, tap: i32, sample: i32) -> u32 {
    let angle = f32(tap) * 6.2831853 / f32(TAPS);
    return id_at(pixel + vec2f(cos(angle), sin(angle)) * 2.0 * frame.scale, sample);
}

// Whether an id is hovered, and whether it is selected.
fn marks(id: u32) -> vec2f {
    let number = id & ~POINT_ID;
    let is_selected = has(selected[number / 32u], 1u << (number % 32u));
    return vec2f(f32(number != 0u && number == frame.hovered), f32(is_selected));
}

// An outline around each point of a cloud would bury the cloud.
fn is_in_cloud(id: u32) -> bool {
    return has(id, POINT_ID) && has(frame.flags, CLOUD);
}

fn tint(id: u32) -> vec2f {
    return marks(id) * select(TINT, TINT_ALONE, is_in_cloud(id));
}

// The strength of the outline that one id has where another is beside it.
fn outline(here: u32, beside: u32) -> vec2f {
    if (beside & ~POINT_ID) == (here & ~POINT_ID) || is_in_cloud(beside) || is_in_cloud(here) {
        return vec2f(0.0);
    }
    return marks(beside);
}

fn strength_at(pixel: vec2f, sample: i32) -> vec2f {
    let here = id_at(pixel, sample);
    var strength = tint(here);
    for (var tap = 0; tap < TAPS; tap++) {
        strength = max(strength, outline(here, id_beside(pixel, tap, sample)));
    }
    return strength;
}

// Whether a pixel is wholly on one side of the rim of what is hovered or selected, and so is all around it.
fn is_plain(pixel: vec2f) -> bool {
    let here = id_at(pixel, 0);
    for (var tap = 0; tap < TAPS; tap++) {
        // Each tap reads the sample that lies farthest out on its side.
        let beside = id_beside(pixel, tap, array(1, 3, 2, 0)[(tap + 2) / 3 % 4]);
        if beside != here && any(marks(here) + marks(beside) > vec2f(0.0)) {
            return false;
        }
    }
    return true;
}

// Each sample is outlined by itself, so that the outline is as smooth as the object's edge.
@compute @workgroup_size(8, 8)
fn highlight(@builtin(global_invocation_id) invocation: vec3u) {
    let pixel = vec2f(invocation.xy) + 0.5;
    if any(pixel > frame.size) {
        return;
    }
    var strength = tint(id_at(pixel, 0));
    if !is_plain(pixel) {
        strength = (strength_at(pixel, 0) + strength_at(pixel, 1) + strength_at(pixel, 2) + strength_at(pixel, 3)) / 4.0;
    }
    textureStore(strengths, invocation.xy, vec4f(strength, 0.0, 0.0));
}
