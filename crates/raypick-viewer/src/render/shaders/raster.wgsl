// A rasteriser for primitives of a few pixels, which waste most of the GPU's own. `canvas.rs` runs it once for each step.

// Some whole rows of the picture, and what to do to them.
struct Rows {
    top: u32,
    count: u32,
    // The words in a row, and in a plane of the canvas.
    stride: u32,
    plane: u32,
    step: u32,
    // Not zero if `CLAIM` is among the steps.
    settles_ties: u32,
}

// Each pixel keeps its nearest depth. The earliest primitive at that depth claims it, and then paints it.
const MEASURE = 0u;
const CLAIM = 1u;
const PAINT = 2u;

// The primitives of one draw. They are numbered through all of its copies, up to `total`.
struct Job {
    first: u32,
    count: u32,
    total: u32,
    // How many points are in earlier jobs.
    points_before: u32,
}

@group(0) @binding(1) var<uniform> rows: Rows;
@group(0) @binding(2) var<storage, read_write> canvas: array<atomic<u32>>;
@group(3) @binding(0) var<uniform> job: Job;
// For points, a byte each: zero, or one more than a step of the ramp. For triangles, the arguments of an indirect
// draw, and then its instances: see `left_over` in `geometry.wgsl`.
@group(3) @binding(1) var<storage, read_write> notes: array<atomic<u32>>;

const CLAIM_PLANE = 3u;
// A wide point is shared out, this many rows to an invocation.
const ROWS_AT_ONCE = 32.0;
// The GPU's own rasteriser also rounds to this many steps a pixel.
const SUBPIXELS = 256.0;
// A triangle whose box has a longer side or more pixels is left over.
const LONGEST_SIDE = 48.0;
const MOST_PIXELS = 256.0;

fn group_number(group: vec3u, groups: vec3u) -> u32 {
    return group.y * groups.x + group.x;
}

fn cell_of(pixel: vec2f) -> u32 {
    return (u32(pixel.y) - rows.top) * rows.stride + u32(pixel.x);
}

// The first and last of these rows' pixels whose centres are from `low` to just before `high`.
fn pixels_within(low: vec2f, high: vec2f) -> mat2x2f {
    let first = max(ceil(low - 0.5), vec2f(0.0, f32(rows.top)));
    return mat2x2f(first, min(ceil(high - 0.5), vec2f(frame.size.x, f32(rows.top + rows.count))) - 1.0);
}

fn snapped(clip: vec4f) -> vec3f {
    let at = on_screen(clip);
    return vec3f(round(at.xy * SUBPIXELS) / SUBPIXELS, at.z);
}

// Takes the present step at one pixel, and says whether to paint it. Positive floats are ordered as their bits are.
fn wins(cell: u32, depth: f32, number: u32) -> bool {
    let own = bitcast<u32>(depth);
    let nearest = atomicLoad(&canvas[cell]);
    let claim = CLAIM_PLANE * rows.plane + cell;
    if rows.step == MEASURE && own > nearest {
        atomicMax(&canvas[cell], own);
    } else if rows.step == CLAIM && own == nearest {
        atomicMax(&canvas[claim], ~number);
    } else if rows.step == PAINT && own == nearest {
        return rows.settles_ties == 0u || atomicLoad(&canvas[claim]) == ~number;
    }
    return false;
}

fn paint(cell: u32, color: vec4f, id: u32) {
    atomicStore(&canvas[COLOR_PLANE * rows.plane + cell], pack4x8unorm(color));
    atomicStore(&canvas[ID_PLANE * rows.plane + cell], id);
}

fn on_ramp(share: f32) -> vec3f {
    let along = saturate(share) * 5.0;
    let stop = min(u32(along), 4u);
    return mix(frame.ramp[stop].rgb, frame.ramp[stop + 1u].rgb, along - f32(stop));
}

fn point_color(vertex: Vertex, point: u32) -> vec3f {
    let takes_ramp = !has(looks[vertex.item.y].flags, KEEPS_COLOR);
    if takes_ramp && has(frame.flags, BY_HEIGHT) {
        return on_ramp(dot(frame.height, vec4f(vertex.position, 1.0)));
    } else if takes_ramp && has(frame.flags, BY_VALUE) {
        let step = extractBits(atomicLoad(&notes[point / 4u]), 8u * (point % 4u), 8u);
        return select(on_ramp((f32(step) - 1.0) / 254.0), vec3f(0.55), step == 0u);
    }
    return to_srgb(vertex.color.rgb * textureSampleLevel(image, image_sampler, vertex.uv, 0.0).rgb);
}

// A point is a square at one depth.
@compute @workgroup_size(CHUNK)
fn raster_points(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) member: u32,
) {
    let number = group_number(group, groups) * CHUNK + member;
    if number >= job.total {
        return;
    }
    let vertex = fetch(indices[job.first + number % job.count], number / job.count);
    let clip = lifted(vertex);
    if !is_between_clip_planes(clip) || is_stroke_absent(vertex) {
        return;
    }
    let centre = snapped(clip);
    let half = 0.5 * looks[vertex.item.y].size * frame.scale;
    let box = pixels_within(centre.xy - half, centre.xy + half);
    let top = box[0].y + ROWS_AT_ONCE * f32(group.z);
    for (var y = top; y <= min(box[1].y, top + ROWS_AT_ONCE - 1.0); y += 1.0) {
        for (var x = box[0].x; x <= box[1].x; x += 1.0) {
            let cell = cell_of(vec2f(x, y));
            if wins(cell, centre.z, job.points_before + number) {
                paint(cell, vec4f(point_color(vertex, number % job.count), 1.0), (vertex.item.x + 1u) | POINT_ID);
            }
        }
    }
}

// Twice the signed area of a triangle. It is exact for a small one with snapped corners, so neighbours leave no gap.
fn area(a: vec2f, b: vec2f, c: vec2f) -> f32 {
    let u = vec2i((b - a) * SUBPIXELS);
    let v = vec2i((c - a) * SUBPIXELS);
    return f32(u.x * v.y - u.y * v.x);
}

// A bit for each clipping plane that a position is beyond.
fn outcode(clip: vec4f) -> u32 {
    let low = vec3u(clip.xyz < vec3f(-clip.w, -clip.w, 0.0));
    return dot(low | (vec3u(clip.xyz > clip.www) << vec3u(3u)), vec3u(1u, 2u, 4u));
}

// The mip level for a triangle that covers this many square subpixels, doubled.
fn mip_level(a: vec2f, b: vec2f, c: vec2f, covered: f32) -> f32 {
    let size = vec2f(textureDimensions(image));
    let texels = abs(determinant(mat2x2f(b - a, c - a))) * size.x * size.y;
    return 0.5 * log2(max(texels * SUBPIXELS * SUBPIXELS / abs(covered), 1.0));
}

var<workgroup> large_triangles: atomic<u32>;

// A workgroup draws its chunk of triangles at the pixels' centres. If any is large, it leaves the chunk over.
@compute @workgroup_size(CHUNK)
fn raster_triangles(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) member: u32,
) {
    let chunk = group_number(group, groups) * CHUNK;
    let number = min(chunk + member, job.total - 1u);
    let first = 3u * (job.first + number % job.count);
    let a = fetch(indices[first], number / job.count);
    let b = fetch(indices[first + 1u], number / job.count);
    let c = fetch(indices[first + 2u], number / job.count);
    let p = snapped(a.clip);
    let q = snapped(b.clip);
    let r = snapped(c.clip);
    let low = min(p.xy, min(q.xy, r.xy));
    let high = max(p.xy, max(q.xy, r.xy));

    let is_in_view = chunk + member < job.total && (outcode(a.clip) & outcode(b.clip) & outcode(c.clip)) == 0u;
    let is_whole = is_between_clip_planes(a.clip) && is_between_clip_planes(b.clip) && is_between_clip_planes(c.clip);
    let size = high - low;
    if is_in_view && !(is_whole && max(size.x, size.y) <= LONGEST_SIDE && size.x * size.y <= MOST_PIXELS) {
        atomicAdd(&large_triangles, 1u);
    }
    workgroupBarrier();
    if atomicLoad(&large_triangles) > 0u {
        if member == 0u && rows.step == MEASURE && rows.top == 0u {
            let entry = 4u + 4u * atomicAdd(&notes[1], 1u);
            atomicStore(&notes[entry], job.first);
            atomicStore(&notes[entry + 1u], job.count);
            atomicStore(&notes[entry + 2u], job.total);
            atomicStore(&notes[entry + 3u], chunk);
        }
        return;
    }
    let covered = area(p.xy, q.xy, r.xy);
    if !is_in_view || covered == 0.0 {
        return;
    }

    // Rows run downward, so a counter-clockwise triangle has a negative area.
    let front = is_front(a, covered < 0.0);
    let box = pixels_within(low, high);
    for (var y = box[0].y; y <= box[1].y; y += 1.0) {
        for (var x = box[0].x; x <= box[1].x; x += 1.0) {
            let at = vec2f(x, y) + 0.5;
            let weights = vec3f(area(at, q.xy, r.xy), area(p.xy, at, r.xy), area(p.xy, q.xy, at)) / covered;
            if any(weights < vec3f(0.0)) {
                continue;
            }
            var vertex = a;
            vertex.position = mat3x3f(a.position, b.position, c.position) * weights;
            vertex.normal = mat3x3f(a.normal, b.normal, c.normal) * weights;
            vertex.uv = mat3x2f(a.uv, b.uv, c.uv) * weights;
            vertex.color = mat3x4f(a.color, b.color, c.color) * weights;
            let cell = cell_of(vec2f(x, y));
            if is_drawn(vertex, front) && wins(cell, dot(weights, vec3f(p.z, q.z, r.z)), 0u) {
                let texel = textureSampleLevel(image, image_sampler, vertex.uv, mip_level(a.uv, b.uv, c.uv, covered));
                let across = cross(unit(b.position - a.position), unit(c.position - a.position));
                paint(cell, surface_color(vertex, front, texel, unit(across)), vertex.item.x + 1u);
            }
        }
    }
}
