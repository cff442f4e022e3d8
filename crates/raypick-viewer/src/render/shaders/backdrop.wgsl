// The gradient and the ground grid behind the model.

// How much of a pixel is covered by lines at each whole number.
fn grid_lines(cell: vec2f) -> f32 {
    let footprint = max(fwidth(cell), vec2f(1e-9));
    let pixels = abs(fract(cell + 0.5) - 0.5) / footprint;
    // Lines fade before they crowd enough to shimmer.
    let sparse = 1.0 - smoothstep(vec2f(0.05), vec2f(0.3), footprint * frame.scale);
    let cover = saturate(0.5 + 0.5 * frame.scale - pixels) * sparse;
    return max(cover.x, cover.y);
}

@fragment
fn backdrop(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let screen = (pixel.xy / frame.size * 2.0 - 1.0) * vec2f(1.0, -1.0);
    let glow = 1.0 - smoothstep(0.0, 1.7, length(screen - vec2f(0.0, 0.15)));
    var color = mix(vec3f(0.085, 0.095, 0.12), vec3f(0.175, 0.195, 0.24), glow);

    let ground = frame.ground_from_screen * vec3f(screen, 1.0);
    let cell = ground.xy / select(1.0, ground.z, ground.z > 0.0);
    let lines = max(
        max(0.11 * frame.fine_lines * grid_lines(cell), 0.24 * grid_lines(cell / 100.0)),
        mix(0.11, 0.24, frame.fine_lines) * grid_lines(cell / 10.0),
    );
    if ground.z > 0.0 {
        let near = 1.0 - smoothstep(0.1, 1.0, distance(cell, frame.ground.xy) / frame.ground.z);
        color = mix(color, vec3f(0.72, 0.78, 0.9), (lines + 0.04) * near);
    }
    if frame.ground.z == 0.0 {
        return vec4f(30.0, 33.0, 41.0, 255.0) / 255.0;
    }
    // Noise of one level hides the gradient's bands.
    let noise = fract(52.98 * fract(dot(pixel.xy, vec2f(0.0671, 0.00584)))) - 0.5;
    return vec4f(color + noise / 255.0, 1.0);
}
