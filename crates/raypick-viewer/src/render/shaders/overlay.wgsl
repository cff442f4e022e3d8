// What goes over the finished picture of the model: outlines, then drawings.

@group(1) @binding(0) var picture: texture_2d<f32>;
@group(1) @binding(1) var picture_depth: texture_depth_multisampled_2d;
@group(1) @binding(2) var ids: texture_2d<u32>;
// One bit for each id.
@group(1) @binding(3) var<storage> selected: array<u32>;

const HOVER_COLOR = vec3f(0.62, 0.88, 1.0);
const SELECTION_COLOR = vec3f(1.0, 0.66, 0.16);
const TAPS = 12;

fn id_at(pixel: vec2f) -> u32 {
    return textureLoad(ids, vec2i(clamp(pixel, vec2f(0.0), frame.size - 1.0)), 0).x;
}

// Whether an id is hovered, and whether it is selected.
fn marks(id: u32) -> vec2f {
    let is_selected = has(selected[id / 32u], 1u << (id % 32u));
    return vec2f(f32(id != 0u && id == frame.hovered), f32(is_selected));
}

@fragment
fn outlined(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    var color = textureLoad(picture, vec2i(pixel.xy), 0).rgb;
    if frame.outlines != 0u {
        let here = id_at(pixel.xy);
        var beside = vec2f(0.0);
        for (var tap = 0; tap < TAPS; tap++) {
            let angle = f32(tap) * 6.2831853 / f32(TAPS);
            let id = id_at(pixel.xy + vec2f(cos(angle), sin(angle)) * 2.2 * frame.scale);
            if id != here {
                beside += marks(id);
            }
        }
        let strength = max(saturate(beside / 3.0), marks(here) * vec2f(0.09, 0.06));
        color = mix(mix(color, HOVER_COLOR, strength.x), SELECTION_COLOR, strength.y);
    }
    return vec4f(color, 1.0);
}

@fragment
fn mark_fragment(vertex: MarkVertex) -> @location(0) vec4f {
    var hidden = 0.0;
    for (var index = 0; index < 4; index++) {
        hidden += 0.25 * f32(vertex.clip.z < textureLoad(picture_depth, vec2i(vertex.clip.xy), index));
    }
    return covered(vertex) * vec4f(1.0, 1.0, 1.0, mix(1.0, vertex.when_hidden, hidden));
}
