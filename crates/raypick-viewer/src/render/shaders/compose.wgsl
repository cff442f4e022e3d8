// Puts what `raster.wgsl` has drawn into a render pass.

@group(1) @binding(0) var canvas: texture_2d_array<u32>;

struct Composed {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

fn composed(pixel: vec2f, plane: u32) -> Composed {
    let depth = textureLoad(canvas, vec2i(pixel), DEPTH_PLANE, 0).x;
    if depth == 0u {
        discard;
    }
    return Composed(unpack4x8unorm(textureLoad(canvas, vec2i(pixel), plane, 0).x), bitcast<f32>(depth));
}

@fragment
fn canvas_color(@builtin(position) pixel: vec4f) -> Composed {
    return composed(pixel.xy, COLOR_PLANE);
}

@fragment
fn canvas_id(@builtin(position) pixel: vec4f) -> Composed {
    return composed(pixel.xy, ID_PLANE);
}
