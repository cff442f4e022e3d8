var<immediate> clip_from_world: mat4x4f;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) color: vec3f,
}

@vertex
fn vertex(@location(0) position: vec3f, @location(1) color: vec3f) -> Varyings {
    return Varyings(clip_from_world * vec4f(position, 1.0), color);
}

@fragment
fn fragment(varyings: Varyings) -> @location(0) vec4f {
    return vec4f(varyings.color, 1.0);
}
