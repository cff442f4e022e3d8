// A model's lines. A segment covers all that is within half its width on screen, at the depth of its nearest point, as
// in a pick: it is a rectangle whose ends the fragment stage rounds off.

// A `Vertex`, and then a `Band`. A vertex stage cannot return nested structs.
struct LineVertex {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    @location(4) @interpolate(flat) item: vec3u,
    @location(5) @interpolate(flat) start: vec3f,
    @location(6) @interpolate(flat) end: vec3f,
}

// The ends of a segment, each as a position in pixels and a depth.
struct Band {
    @location(5) @interpolate(flat) start: vec3f,
    @location(6) @interpolate(flat) end: vec3f,
}

fn on_screen(clip: vec4f) -> vec3f {
    return vec3f((clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * frame.size, min(clip.z / clip.w, 1.0));
}

// Six vertices for each segment.
@vertex
fn lines(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> LineVertex {
    let start = fetch(indices[index / 6u * 2u], instance);
    let end = fetch(indices[index / 6u * 2u + 1u], instance);
    let corner = square_corner(index);
    var own = start;
    if corner.x > 0.0 {
        own = end;
    }
    let ends = cut_at_near_plane(lifted(start), lifted(end));
    let clip = band_corner(ends, looks[own.item.y].size, corner);
    let band = Band(on_screen(ends[0]), on_screen(ends[1]));
    return LineVertex(clip, own.position, own.normal, own.uv, own.color, own.item, band.start, band.end);
}

// How far a position is from the start and from the end, along the band; zero beyond either. Each is measured from its
// own end, because the other may be millions of pixels away.
fn from_ends(band: Band, at: vec2f) -> vec2f {
    let along = unit(vec3f(band.end.xy - band.start.xy, 0.0)).xy;
    return max(vec2f(dot(at - band.start.xy, along), dot(band.end.xy - at, along)), vec2f(0.0));
}

// Whether a position in the rectangle is left when its ends are rounded.
fn is_in_band(vertex: Vertex, band: Band, at: vec2f) -> bool {
    let radius = 0.5 * looks[vertex.item.y].size * frame.scale;
    let is_beside = all(from_ends(band, at) > vec2f(0.0));
    return is_beside || min(distance(at, band.start.xy), distance(at, band.end.xy)) <= radius;
}

// A bit for each sample of the pixel that is in the band. Vulkan, Metal and DX12 all put four samples at these offsets.
fn coverage(vertex: Vertex, band: Band) -> u32 {
    var offsets = array(vec2f(-1.0, -3.0), vec2f(3.0, -1.0), vec2f(-3.0, 1.0), vec2f(1.0, 3.0));
    var mask = 0u;
    for (var index = 0u; index < 4u; index++) {
        mask |= u32(is_in_band(vertex, band, vertex.clip.xy + offsets[index] / 8.0)) << index;
    }
    return mask;
}

// The rectangle's own depth will not do, because it is stretched over the round ends too.
fn nearest_depth(vertex: Vertex, band: Band) -> f32 {
    let spans = from_ends(band, vertex.clip.xy);
    if band.start.z == band.end.z || all(spans == vec2f(0.0)) {
        return max(band.start.z, band.end.z);
    }
    return (band.start.z * spans.y + band.end.z * spans.x) / (spans.x + spans.y);
}

// Of a line's or a point's alpha, only its material's counts, as in a pick.
fn is_stroke_absent(vertex: Vertex) -> bool {
    let look = looks[vertex.item.y];
    return is_clear(look.color.a, look) || is_sectioned(vertex);
}

struct LineColor {
    @location(0) color: vec4f,
    @builtin(sample_mask) coverage: u32,
    @builtin(frag_depth) depth: f32,
}

struct LineId {
    @location(0) id: vec4f,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn line_color(vertex: Vertex, band: Band) -> LineColor {
    let color = vertex.color * textureSample(image, image_sampler, vertex.uv);
    if is_stroke_absent(vertex) {
        discard;
    }
    return LineColor(vec4f(to_srgb(color.rgb), 1.0), coverage(vertex, band), nearest_depth(vertex, band));
}

@fragment
fn line_id(vertex: Vertex, band: Band) -> LineId {
    if is_stroke_absent(vertex) || !is_in_band(vertex, band, vertex.clip.xy) {
        discard;
    }
    return LineId(unpack4x8unorm(vertex.item.x + 1u), nearest_depth(vertex, band));
}
