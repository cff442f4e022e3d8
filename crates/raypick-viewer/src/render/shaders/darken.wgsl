// Multiplies the picture by what `relief.wgsl` has worked out.

@group(1) @binding(0) var relief: texture_2d<f32>;

@fragment
fn darken(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return textureLoad(relief, vec2i(pixel.xy), 0);
}
