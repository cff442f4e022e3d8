// The points, segments and triangles of drawings.

const POINT = 0u;
const TRIANGLE = 2u;

// A point, a segment or a triangle.
struct Mark {
    @location(0) a: vec3f,
    @location(1) b: vec3f,
    @location(2) c: vec3f,
    @location(3) color: vec4f,
    @location(4) width: f32,
    // The share of its opacity that is left behind a surface.
    @location(5) when_hidden: f32,
    @location(6) kind: u32,
}

struct MarkVertex {
    @builtin(position) clip: vec4f,
    @location(0) color: vec4f,
    @location(1) when_hidden: f32,
    // The place within a point's disc, in pixels, and that disc's radius.
    @location(2) disc: vec3f,
}

@vertex
fn mark_vertex(mark: Mark, @builtin(vertex_index) index: u32) -> MarkVertex {
    var vertex = MarkVertex(NOWHERE, mark.color, mark.when_hidden, vec3f(0.0, 0.0, 1.0));
    let corner = square_corner(index);
    if mark.kind == TRIANGLE {
        vertex.clip = project_lifted(select(select(mark.c, mark.b, index == 1u), mark.a, index == 0u));
    } else {
        vertex.clip = band_corner(cut_at_near_plane(project_lifted(mark.a), project_lifted(mark.b)), mark.width, corner);
    }
    if mark.kind == POINT {
        vertex.disc = vec3f(corner, 1.0) * 0.5 * mark.width * frame.scale;
    }
    // A drawing may reach past a far plane that was fitted to the model.
    if vertex.clip.w > 0.0 {
        vertex.clip.z = max(vertex.clip.z, 0.0);
    }
    return vertex;
}

@fragment
fn mark_color(vertex: MarkVertex) -> @location(0) vec4f {
    return covered(vertex);
}

fn covered(vertex: MarkVertex) -> vec4f {
    return vec4f(vertex.color.rgb, vertex.color.a * saturate(vertex.disc.z - length(vertex.disc.xy)));
}
