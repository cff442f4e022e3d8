// What every shader knows of the frame. Positions are relative to a point at the camera.
// Depth runs from 1 at the near plane to 0 at the far one.

struct Frame {
    clip_from_relative: mat4x4f,
    // From (x, y, 1) on the screen to homogeneous grid cells; all zero when there is no ground.
    ground_from_screen: mat3x3f,
    // The point that positions are relative to, as the sum of two floats.
    origin_high: vec3f,
    // The world size of a pixel where w is 1.
    pixel: f32,
    origin_low: vec3f,
    // Physical pixels in a logical one.
    scale: f32,
    // Kept where dot(xyz, position) + w >= 0.
    section: vec4f,
    right: vec3f,
    flags: u32,
    up: vec3f,
    // One more than the node under the pointer.
    hovered: u32,
    back: vec3f,
    // The factor by which the hovered node is drawn larger.
    growth: f32,
    sky: vec3f,
    // How strongly the finest grid lines show.
    fine_lines: f32,
    // The middle of the grid and its radius, in cells.
    ground: vec4f,
    // A position's share of the ramp, by height, is dot(xyz, position) + w.
    height: vec4f,
    ramp: array<vec4f, 6>,
    size: vec2f,
    // Not zero when anything is hovered or selected.
    outlines: u32,
}

@group(0) @binding(0) var<uniform> frame: Frame;

const PERSPECTIVE = 1u;
const LEFT_HANDED = 2u;
const TINT_BACK_FACES = 4u;
const X_RAY = 8u;
const BOTH_FACES = 16u;
const EDGES = 32u;
const DEPTH_SHADING = 64u;
const HAS_POINTS = 128u;
const CLOUD = 256u;
const BY_HEIGHT = 512u;
const BY_VALUE = 1024u;

// The planes of the canvas, which `raster.wgsl` draws.
const DEPTH_PLANE = 0u;
const COLOR_PLANE = 1u;
const ID_PLANE = 2u;
// An id is one more than a node's index, with this bit set on a point.
const POINT_ID = 0x80000000u;

const HOVER_COLOR = vec3f(0.62, 0.88, 1.0);
const SELECTION_COLOR = vec3f(1.0, 0.66, 0.16);
// How far a hovered and a selected object take on those colours, with an outline and without.
const TINT = vec2f(0.09, 0.06);
const TINT_ALONE = vec2f(0.12, 0.3);

const NOWHERE = vec4f(2.0, 2.0, 2.0, 1.0);

fn has(flags: u32, flag: u32) -> bool {
    return (flags & flag) != 0u;
}

fn largest(vector: vec3f) -> f32 {
    return max(abs(vector.x), max(abs(vector.y), abs(vector.z)));
}

// Like `normalize`, but safe from underflow at any scale, and zero for zero.
fn unit(vector: vec3f) -> vec3f {
    let size = largest(vector);
    if size == 0.0 {
        return vec3f(0.0);
    }
    return normalize(vector / size);
}

fn highlighted(color: vec3f, strength: vec2f) -> vec3f {
    return mix(mix(color, HOVER_COLOR, strength.x), SELECTION_COLOR, strength.y);
}

fn toward_eye(position: vec3f) -> vec3f {
    return select(frame.back, -unit(position), has(frame.flags, PERSPECTIVE));
}

fn project(position: vec3f) -> vec4f {
    return frame.clip_from_relative * vec4f(position, 1.0);
}

fn is_between_clip_planes(clip: vec4f) -> bool {
    return clip.z > 0.0 && clip.z <= clip.w;
}

// Projects a position from a little nearer the eye, so that a line shows on the surface it lies in.
// Every depth shrinks by one share, or in a parallel view by one length, so crossing lines keep their order.
fn project_lifted(position: vec3f) -> vec4f {
    let lift = 3.0 * frame.scale * frame.pixel;
    if has(frame.flags, PERSPECTIVE) {
        let w_per_depth = abs((frame.clip_from_relative * vec4f(frame.back, 0.0)).w);
        return project(position * (1.0 - min(lift * w_per_depth, 0.5)));
    }
    return project(position + frame.back * lift * abs(project(position).w));
}

// A corner of the two triangles of a square from -1 to 1.
fn square_corner(vertex: u32) -> vec2f {
    let bit = 1u << (vertex % 6u);
    return vec2f(select(-1.0, 1.0, has(0x16u, bit)), select(-1.0, 1.0, has(0x34u, bit)));
}

// The ends of a segment, cut at the near plane, since a point behind the eye has no place on the screen.
fn cut_at_near_plane(start: vec4f, end: vec4f) -> mat2x4f {
    let inside = vec2f(start.w - start.z, end.w - end.z);
    if inside.x < 0.0 && inside.y < 0.0 {
        return mat2x4f(NOWHERE, NOWHERE);
    } else if inside.x < 0.0 {
        return mat2x4f(mix(end, start, inside.y / (inside.y - inside.x)), end);
    } else if inside.y < 0.0 {
        return mat2x4f(start, mix(start, end, inside.x / (inside.x - inside.y)));
    }
    return mat2x4f(start, end);
}

// A corner of a band `width` logical pixels wide between two such ends; a square if they coincide.
fn band_corner(ends: mat2x4f, width: f32, corner: vec2f) -> vec4f {
    let a = ends[0];
    let b = ends[1];
    if all(a == NOWHERE) {
        return NOWHERE;
    }
    var along = unit(vec3f((b.xy / b.w - a.xy / a.w) * frame.size, 0.0)).xy;
    if all(along == vec2f(0.0)) {
        along = vec2f(1.0, 0.0);
    }
    let offset = (along * corner.x + vec2f(-along.y, along.x) * corner.y) * width * frame.scale;
    let at = select(a, b, corner.x > 0.0);
    return vec4f(at.xy + offset / frame.size * at.w, min(at.z, at.w), at.w);
}

// A corner of one triangle that covers the screen.
fn screen_corner(vertex: u32, depth: f32) -> vec4f {
    return vec4f(f32(vertex & 1u) * 4.0 - 1.0, f32(vertex & 2u) * 2.0 - 1.0, depth, 1.0);
}

@vertex
fn whole_screen(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    return screen_corner(vertex, 0.0);
}

@vertex
fn nearest_screen(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    return screen_corner(vertex, 1.0);
}
