// What goes over the finished picture of the model: outlines, then drawings.

@group(1) @binding(0) var picture: texture_2d<f32>;
@group(1) @binding(1) var picture_depth: texture_depth_multisampled_2d;
// What `highlight.wgsl` has worked out.
@group(1) @binding(2) var strengths: texture_2d<f32>;

@fragment
fn outlined(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    var color = textureLoad(picture, vec2i(pixel.xy), 0).rgb;
    if frame.outlines != 0u {
        color = highlighted(color, textureLoad(strengths, vec2i(pixel.xy), 0).xy);
    }
    return vec4f(color, 1.0);
}

@fragment
fn mark_fragment(vertex: MarkVertex) -> @location(0) vec4f {
    var hidden = 0.0;
    for (var index = 0; index < 4; index++) {
        hidden += 0.25 * f32(vertex.clip.z < textureLoad(picture_depth, vec2i(vertex.clip.xy), index));
    }
    return covered(vertex) * vec4f(1.0, 1.0, 1.0, mix(1.0, vertex.when_hidden, hidden));
}
