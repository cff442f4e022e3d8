// Gaussian splats. Each is drawn as a rectangle around its outline, in which every pixel finds the peak of its own ray,
// as a pick does. In a splat's *own space* it is a ball, and a unit is one standard deviation.

// `Splats::CUTOFF` and `Splats::LEAST_ALPHA`.
const CUTOFF = 3.0;
const LEAST_ALPHA = 1.0 / 255.0;
// A fainter part of a splat is not tinted when its object is hovered or selected.
const LEAST_TINTED = 0.2;

struct Splat {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) centre: vec3f,
    // The axes of its own space.
    @location(1) @interpolate(flat) x_axis: vec3f,
    @location(2) @interpolate(flat) y_axis: vec3f,
    @location(3) @interpolate(flat) z_axis: vec3f,
    // In sRGB, with its opacity.
    @location(4) @interpolate(flat) color: vec4f,
    @location(5) @interpolate(flat) item: vec3u,
}

fn turned(quaternion: vec4f, vector: vec3f) -> vec3f {
    return vector + 2.0 * cross(quaternion.xyz, cross(quaternion.xyz, vector) + quaternion.w * vector);
}

// For x, y, z and w of clip space, how each grows along some axes.
fn clip_gradients(axes: mat3x3f) -> mat4x3f {
    return transpose(frame.clip_from_relative * mat3x4f(vec4f(axes[0], 0.0), vec4f(axes[1], 0.0), vec4f(axes[2], 0.0)));
}

// A corner of a rectangle around the picture of an ellipsoid, from its centre in clip space and its `clip_gradients`.
fn outline_corner(centre: vec4f, gradients: mat4x3f, corner: vec2f) -> vec4f {
    // The near plane and the four sides.
    var planes = array(
        vec4f(0.0, 0.0, -1.0, 1.0),
        vec4f(1.0, 0.0, 0.0, 1.0),
        vec4f(-1.0, 0.0, 0.0, 1.0),
        vec4f(0.0, 1.0, 0.0, 1.0),
        vec4f(0.0, -1.0, 0.0, 1.0),
    );
    for (var index = 0; index < 5; index++) {
        if dot(centre, planes[index]) + length(gradients * planes[index]) < 0.0 {
            return NOWHERE;
        }
    }
    // One that reaches nearly to the plane of the eye may cover any pixel.
    if length(gradients[3]) > 0.97 * centre.w {
        return vec4f(corner, 0.5, 1.0);
    }

    // The outline is an ellipse. Perspective moves its middle off the centre's own pixel.
    let middle = centre.xy / centre.w;
    let half_size = 0.5 * frame.size;
    let depth = gradients[3] / centre.w;
    let across = (gradients[0] / centre.w - middle.x * depth) * half_size.x;
    let up = (gradients[1] / centre.w - middle.y * depth) * half_size.y;
    let room = 1.0 - dot(depth, depth);
    let shift = -vec2f(dot(across, depth), dot(up, depth)) / room;
    let products = mat2x2f(dot(across, across), dot(across, up), dot(across, up), dot(up, up));
    let ellipse = products * (1.0 / room) + mat2x2f(shift * shift.x, shift * shift.y);

    // The rectangle lies along its long axis, with a margin for the samples around a pixel's centre.
    let lean = vec2f(ellipse[0].x - ellipse[1].y, 2.0 * ellipse[0].y);
    let angle = select(0.5 * atan2(lean.y, lean.x), 0.0, all(lean == vec2f(0.0)));
    let long = vec2f(cos(angle), sin(angle));
    let short = vec2f(-long.y, long.x);
    let reach = sqrt(max(vec2f(dot(long, ellipse * long), dot(short, ellipse * short)), vec2f(0.0))) + 0.5;
    return vec4f(middle + (shift + mat2x2f(long, short) * (reach * corner)) / half_size, 0.5, 1.0);
}

// An instance is where a splat's vertex starts, and which copy of its part to draw. Its shape is in the words before.
@vertex
fn splats(@builtin(vertex_index) index: u32, @location(0) which: vec2u) -> Splat {
    let vertex = fetch(which.x, which.y);
    let item = items[words[which.x] + which.y];
    let scales = read_vector(which.x - 5u);
    let turn = normalize(vec4f(unpack2x16snorm(words[which.x - 2u]), unpack2x16snorm(words[which.x - 1u])));
    let axes = mat3x3f(item.x_axis, item.y_axis, item.z_axis) * mat3x3f(
        turned(turn, vec3f(scales.x, 0.0, 0.0)),
        turned(turn, vec3f(0.0, scales.y, 0.0)),
        turned(turn, vec3f(0.0, 0.0, scales.z)),
    );
    let fades_at = sqrt(2.0 * log(max(vertex.color.a / LEAST_ALPHA, 1.0)));
    let corner = 2.0 * vec2f(vec2u(index & 1u, index >> 1u)) - 1.0;
    let clip = outline_corner(vertex.clip, clip_gradients(axes * min(fades_at, CUTOFF)), corner);
    let color = vec4f(to_srgb(vertex.color.rgb), vertex.color.a);
    return Splat(select(clip, NOWHERE, has(item.flags, HIDDEN)), vertex.position, axes[0], axes[1], axes[2], color, vertex.item);
}

// The alpha and the depth where a pixel's ray is nearest to a splat's centre, in its own space. The alpha is zero where
// the splat is not drawn.
fn peak(splat: Splat) -> vec2f {
    let axes = mat3x3f(splat.x_axis, splat.y_axis, splat.z_axis);
    let gradients = clip_gradients(axes);
    let centre = project(splat.centre);
    let device = (splat.clip.xy / frame.size * 2.0 - 1.0) * vec2f(1.0, -1.0);

    // The ray is where two planes meet: that of the pixel's column, and that of its row.
    var column = vec4f(gradients[0] - device.x * gradients[3], centre.x - device.x * centre.w);
    var row = vec4f(gradients[1] - device.y * gradients[3], centre.y - device.y * centre.w);
    column /= largest(column.xyz);
    row /= largest(row.xyz);
    let along = cross(column.xyz, row.xyz);
    let nearest = cross(row.w * column.xyz - column.w * row.xyz, along) / dot(along, along);

    var vertex: Vertex;
    vertex.position = splat.centre + axes * nearest;
    vertex.item = splat.item;
    let clip = project(vertex.position);
    let alpha = splat.color.a * exp(-0.5 * dot(nearest, nearest));
    let is_drawn = dot(along, along) > 0.0 && length(nearest) <= CUTOFF && alpha >= LEAST_ALPHA;
    return vec2f(select(0.0, alpha, is_drawn && is_between_clip_planes(clip) && !is_sectioned(vertex)), clip.z / clip.w);
}

struct SplatColor {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn splat_color(splat: Splat) -> SplatColor {
    let found = peak(splat);
    if found.x == 0.0 {
        discard;
    }
    return SplatColor(vec4f(splat.color.rgb, found.x), found.y);
}

@fragment
fn splat_id(splat: Splat) -> SplatColor {
    let found = peak(splat);
    if found.x < LEAST_TINTED {
        discard;
    }
    return SplatColor(unpack4x8unorm((splat.item.x + 1u) | POINT_ID), found.y);
}
