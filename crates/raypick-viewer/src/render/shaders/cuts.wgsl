// The section planes of single nodes.

// The number of nodes that are listed. Then for each, where its planes start, how many they are, and whether it is
// capped. Then the planes: a normal, and a point as the sum of two vectors.
@group(1) @binding(5) var<storage> cuts: array<u32>;

fn cut_count(node: u32) -> u32 {
    if node >= cuts[0] {
        return 0u;
    }
    return cuts[3u * node + 2u];
}

fn cut_vector(at: u32) -> vec3f {
    return bitcast<vec3f>(vec3u(cuts[at], cuts[at + 1u], cuts[at + 2u]));
}

// What lies in a plane, to within this much, is kept, as in a pick.
fn rounding(vertex: Vertex) -> f32 {
    return 1e-5 * largest(vertex.position);
}

// A plane's normal, and a vertex's height above it.
fn cut_at(vertex: Vertex, index: u32) -> vec4f {
    let at = cuts[3u * vertex.item.x + 1u] + 9u * index;
    let point = max(cut_vector(at + 3u) - frame.origin_high, vec3f(-3e38)) + (cut_vector(at + 6u) - frame.origin_low);
    return vec4f(cut_vector(at), dot(cut_vector(at), vertex.position - point) + rounding(vertex));
}

fn is_sectioned(vertex: Vertex) -> bool {
    for (var index = 0u; index < cut_count(vertex.item.x); index++) {
        if cut_at(vertex, index).w < 0.0 {
            return true;
        }
    }
    return dot(frame.section, vec4f(vertex.position, 1.0)) + rounding(vertex) < 0.0 && !has(vertex.item.z, IN_SECTION);
}

// Where a back face of a solid shows, a cap lies before it, and the face is drawn as that. This gives the cap's
// normal, or zero if there is none.
fn cap_before(vertex: Vertex, front: bool) -> vec3f {
    let count = cut_count(vertex.item.x);
    var normal = vec3f(0.0);
    if front || count == 0u || cuts[3u * vertex.item.x + 3u] == 0u {
        return normal;
    }
    var nearest = 3e38;
    for (var index = 0u; index < count; index++) {
        let cut = cut_at(vertex, index);
        let rate = -dot(cut.xyz, toward_eye(vertex.position));
        if rate > 0.0 && cut.w < nearest * rate {
            nearest = cut.w / rate;
            normal = -cut.xyz;
        }
    }
    return normal;
}
