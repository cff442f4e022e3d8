// The vertex stages of a model. A vertex is a run of words, and an index is where that run starts;
// `model/pack.rs` gives the layout.

// One placed copy of a part.
struct Item {
    x_axis: vec3f,
    node: u32,
    y_axis: vec3f,
    look: u32,
    z_axis: vec3f,
    flags: u32,
    place_high: vec3f,
    first_joint: u32,
    place_low: vec3f,
    first_weight: u32,
}

const MIRRORED = 1u;
const HIDDEN = 2u;
const SKINNED = 4u;
const IN_SECTION = 8u;

// A part's material, and what its vertices hold.
struct Look {
    color: vec4f,
    metallic: f32,
    roughness: f32,
    cutoff: f32,
    flags: u32,
    influences: u32,
    morph_targets: u32,
    uv_transform: mat3x2f,
    // The width of lines and points, in logical pixels.
    size: f32,
}

const NORMALS = 1u;
const UVS = 2u;
const COLORS = 4u;
const DOUBLE_SIDED = 8u;
const UNLIT = 16u;
const MASK = 32u;
const BLEND = 64u;
const KEEPS_COLOR = 128u;

@group(1) @binding(0) var<storage> words: array<u32>;
@group(1) @binding(1) var<storage> indices: array<u32>;
@group(1) @binding(2) var<storage> items: array<Item>;
@group(1) @binding(3) var<storage> looks: array<Look>;
// Joint matrices, as four columns of three, and morph weights.
@group(1) @binding(4) var<storage> pose: array<f32>;

struct Vertex {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    // The node, the look and the item's flags.
    @location(4) @interpolate(flat) item: vec3u,
}

fn read_vector(at: u32) -> vec3f {
    return bitcast<vec3f>(vec3u(words[at], words[at + 1u], words[at + 2u]));
}

fn pose_vector(at: u32) -> vec3f {
    return vec3f(pose[at], pose[at + 1u], pose[at + 2u]);
}

// The inverse transpose, up to a positive factor.
fn turn_normal(axes: mat3x3f, normal: vec3f) -> vec3f {
    let m = axes * (1.0 / max(largest(axes[0]), max(largest(axes[1]), largest(axes[2]))));
    let cofactors = mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    return unit(cofactors * normal) * select(1.0, -1.0, dot(m[0], cofactors[0]) < 0.0);
}

// Reads a vertex, then morphs, skins and places it.
fn fetch(start: u32, instance: u32) -> Vertex {
    let item = items[words[start] + instance];
    let look = looks[item.look];
    var position = read_vector(start + 1u);
    var normal = vec3f(0.0);
    var vertex: Vertex;
    vertex.color = look.color;
    var at = start + 4u;
    if has(look.flags, NORMALS) {
        let bits = bitcast<i32>(words[at]);
        normal = vec3f(vec3i(bits << 22u, bits << 12u, bits << 2u) >> vec3u(22u)) / 511.0;
        at += 1u;
    }
    if has(look.flags, UVS) {
        vertex.uv = look.uv_transform * vec3f(bitcast<vec2f>(vec2u(words[at], words[at + 1u])), 1.0);
        at += 2u;
    }
    if has(look.flags, COLORS) {
        vertex.color *= vec4f(unpack2x16unorm(words[at]), unpack2x16unorm(words[at + 1u]));
        at += 2u;
    }
    for (var index = 0u; index < look.morph_targets; index++) {
        let weight = pose[item.first_weight + index];
        position += weight * read_vector(at);
        normal += weight * read_vector(at + 3u);
        at += 6u;
    }
    if has(item.flags, SKINNED) {
        var skin = mat4x3f();
        for (var index = 0u; index < look.influences; index++) {
            let joint = item.first_joint + 12u * words[at];
            skin += bitcast<f32>(words[at + 1u]) * mat4x3f(
                pose_vector(joint),
                pose_vector(joint + 3u),
                pose_vector(joint + 6u),
                pose_vector(joint + 9u),
            );
            at += 2u;
        }
        position = skin * vec4f(position, 1.0);
        normal = turn_normal(mat3x3f(skin[0], skin[1], skin[2]), normal);
    }
    if item.node + 1u == frame.hovered {
        position *= frame.growth;
    }

    // The large halves cancel first. `max` keeps a fast-math compiler from regrouping the sum.
    let axes = mat3x3f(item.x_axis, item.y_axis, item.z_axis);
    let coarse = max(item.place_high - frame.origin_high, vec3f(-3e38));
    vertex.position = (axes * position + coarse) + (item.place_low - frame.origin_low);
    vertex.clip = select(project(vertex.position), NOWHERE, has(item.flags, HIDDEN));
    vertex.normal = turn_normal(axes, normal);
    vertex.item = vec3u(item.node, item.look, item.flags);
    return vertex;
}

fn lifted(vertex: Vertex) -> vec4f {
    return select(project_lifted(vertex.position), NOWHERE, has(vertex.item.z, HIDDEN));
}

@vertex
fn triangles(@builtin(vertex_index) start: u32, @builtin(instance_index) instance: u32) -> Vertex {
    return fetch(start, instance);
}

// The primitives that one workgroup of `raster.wgsl` takes.
const CHUNK = 64u;

// An instance is a chunk that was left over: the `first`, `count` and `total` of its job, and its own first number.
@vertex
fn left_over(@builtin(vertex_index) index: u32, @location(0) chunk: vec4u) -> Vertex {
    let number = min(chunk.w + index / 3u, chunk.z - 1u);
    return fetch(indices[3u * (chunk.x + number % chunk.y) + index % 3u], number / chunk.y);
}

// Six vertices for each triangle: the ends of its edges.
@vertex
fn wireframe(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Vertex {
    var vertex = fetch(indices[index / 6u * 3u + (index % 6u + 1u) / 2u % 3u], instance);
    vertex.clip = lifted(vertex);
    vertex.color = vec4f(0.02, 0.03, 0.05, 0.7);
    return vertex;
}

// Two vertices for each triangle: a line out of the middle of its front.
@vertex
fn face_normals(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Vertex {
    let first = index / 2u * 3u;
    var vertex = fetch(indices[first], instance);
    let u = fetch(indices[first + 1u], instance).position - vertex.position;
    let v = fetch(indices[first + 2u], instance).position - vertex.position;
    let outward = unit(cross(unit(u), unit(v))) * select(1.0, -1.0, has(vertex.item.z, MIRRORED));
    vertex.position += (u + v) / 3.0;
    let longest = 36.0 * frame.scale * frame.pixel * abs(project(vertex.position).w);
    vertex.position += outward * f32(index % 2u) * min(0.5 * max(length(u), length(v)), longest);
    vertex.clip = lifted(vertex);
    vertex.color = vec4f(0.35, 0.85, 1.0, 1.0);
    return vertex;
}
