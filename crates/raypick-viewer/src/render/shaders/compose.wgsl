// Puts what `raster.wgsl` has drawn into a render pass.

@group(1) @binding(0) var canvas: texture_2d_array<u32>;

struct Composed {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
    @builtin(sample_mask) coverage: u32,
}

fn load(pixel: vec2i, plane: u32) -> u32 {
    return textureLoad(canvas, clamp(pixel, vec2i(0), vec2i(frame.size) - 1), plane, 0).x;
}

// The canvas has whole pixels, and the GPU's own triangles have samples, so a seam would show where the two meet. A
// triangle on the canvas therefore also covers the two nearer samples of each empty pixel beside it.
fn composed(position: vec2f, plane: u32) -> Composed {
    var pixel = vec2i(position);
    var coverage = 15u;
    if load(pixel, DEPTH_PLANE) == 0u {
        // A step to a neighbour, and a bit for each sample on that side.
        var sides = array(vec3i(0, -1, 3), vec3i(1, 0, 10), vec3i(-1, 0, 5), vec3i(0, 1, 12));
        coverage = 0u;
        for (var side = 0; side < 4; side++) {
            let beside = vec2i(position) + sides[side].xy;
            let id = load(beside, ID_PLANE);
            if id != 0u && !has(id, POINT_ID) {
                pixel = beside;
                coverage |= u32(sides[side].z);
            }
        }
    }
    if coverage == 0u {
        discard;
    }
    return Composed(unpack4x8unorm(load(pixel, plane)), bitcast<f32>(load(pixel, DEPTH_PLANE)), coverage);
}

@fragment
fn canvas_color(@builtin(position) pixel: vec4f) -> Composed {
    return composed(pixel.xy, COLOR_PLANE);
}

@fragment
fn canvas_id(@builtin(position) pixel: vec4f) -> Composed {
    return composed(pixel.xy, ID_PLANE);
}
