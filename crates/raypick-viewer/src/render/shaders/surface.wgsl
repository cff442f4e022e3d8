// The fragment stages of a model: which of a surface is there, and how it is lit.

@group(2) @binding(0) var image: texture_2d<f32>;
@group(2) @binding(1) var image_sampler: sampler;

fn is_clear(alpha: f32, look: Look) -> bool {
    return (has(look.flags, MASK) && alpha < look.cutoff) || (has(look.flags, BLEND) && alpha <= 0.0);
}

// Alpha is read at full resolution, as a pick reads it, so cut-outs do not change with distance.
fn is_absent(vertex: Vertex, look: Look) -> bool {
    if has(look.flags, MASK | BLEND) {
        let alpha = vertex.color.a * textureSampleLevel(image, image_sampler, vertex.uv, 0.0).a;
        if is_clear(alpha, look) {
            return true;
        }
    }
    return is_sectioned(vertex);
}

// Culling is done here so that mirrored and plain copies of a part share one draw call.
fn is_front(vertex: Vertex, counter_clockwise: bool) -> bool {
    return counter_clockwise == (has(vertex.item.z, MIRRORED) == has(frame.flags, LEFT_HANDED));
}

fn is_culled(front: bool, look: Look) -> bool {
    return !front && !has(look.flags, DOUBLE_SIDED) && !has(frame.flags, TINT_BACK_FACES | BOTH_FACES);
}

fn is_drawn(vertex: Vertex, front: bool) -> bool {
    let look = looks[vertex.item.y];
    return !(is_culled(front, look) && largest(cap_before(vertex, front)) == 0.0) && !is_absent(vertex, look);
}

fn from_view(direction: vec3f) -> vec3f {
    return normalize(mat3x3f(frame.right, frame.up, frame.back) * direction);
}

// A soft room: bright above, dim below.
fn surroundings(direction: vec3f, blur: f32) -> vec3f {
    let spread = mix(0.15, 1.2, blur);
    let height = smoothstep(-spread, spread, dot(direction, frame.sky));
    return mix(vec3f(0.10, 0.095, 0.09), vec3f(0.44, 0.47, 0.53), height);
}

// Lambert and GGX under one lamp, with Kelemen's visibility term.
fn lamp(toward: vec3f, normal: vec3f, eye: vec3f, diffuse: vec3f, specular: vec3f, roughness: f32) -> vec3f {
    let halfway = unit(toward + eye);
    let alpha = max(roughness * roughness, 0.03);
    let facing = max(dot(normal, halfway), 0.0);
    let spread = alpha / (facing * facing * (alpha * alpha - 1.0) + 1.0);
    let grazing = max(dot(toward, halfway), 0.3);
    let highlight = specular * spread * spread * 0.25 / (grazing * grazing);
    return (diffuse + highlight) * max(dot(normal, toward), 0.0);
}

fn shade(base: vec3f, normal: vec3f, eye: vec3f, look: Look) -> vec3f {
    // With only a soft room to reflect, a pure metal would show no shape.
    let diffuse = base * (1.0 - 0.75 * look.metallic);
    let specular = mix(vec3f(0.04), base * 0.75, look.metallic);
    let rim = pow(1.0 - clamp(dot(normal, eye), 0.0, 0.999), 5.0) * (1.0 - look.roughness);
    var light = diffuse * surroundings(normal, 1.0);
    light += mix(specular, vec3f(1.0), rim) * surroundings(reflect(-eye, normal), look.roughness);
    let key = from_view(vec3f(-0.5, 0.65, 0.6));
    let fill = from_view(vec3f(0.8, -0.1, 0.45));
    light += vec3f(0.68, 0.65, 0.60) * lamp(key, normal, eye, diffuse, specular, look.roughness);
    light += vec3f(0.12, 0.13, 0.16) * lamp(fill, normal, eye, diffuse, specular, look.roughness);
    // Linear up to 0.6, then a shoulder that never reaches white.
    let excess = max(light - 0.6, vec3f(0.0));
    return min(light, vec3f(0.6)) + excess / (1.0 + excess / 0.4);
}

fn to_srgb(linear: vec3f) -> vec3f {
    let curve = 1.055 * pow(max(linear, vec3f(0.0031308)), vec3f(1.0 / 2.4)) - 0.055;
    return select(curve, linear * 12.92, linear < vec3f(0.0031308));
}

fn surface_color(vertex: Vertex, front: bool, texel: vec4f, flat_normal: vec3f) -> vec4f {
    let look = looks[vertex.item.y];
    var color = vertex.color * texel;
    let cap = cap_before(vertex, front);
    let eye = toward_eye(vertex.position);
    var normal = unit(vertex.normal) * select(-1.0, 1.0, front);
    if !(largest(vertex.normal) > 0.0) {
        normal = faceForward(flat_normal, -eye, flat_normal);
    }
    if largest(cap) > 0.0 {
        normal = cap;
    } else if !front && has(frame.flags, TINT_BACK_FACES) {
        color = vec4f(0.9, 0.03, 0.35, color.a);
    }
    var alpha = select(1.0, color.a, has(look.flags, BLEND));
    if has(frame.flags, X_RAY) {
        alpha *= 0.35;
    }
    let light = select(shade(color.rgb, normal, eye, look), color.rgb, has(look.flags, UNLIT));
    return vec4f(to_srgb(light), alpha);
}

@fragment
fn lit(vertex: Vertex, @builtin(front_facing) counter_clockwise: bool) -> @location(0) vec4f {
    let texel = textureSample(image, image_sampler, vertex.uv);
    let flat_normal = unit(cross(unit(dpdy(vertex.position)), unit(dpdx(vertex.position))));
    let front = is_front(vertex, counter_clockwise);
    if !is_drawn(vertex, front) {
        discard;
    }
    return surface_color(vertex, front, texel, flat_normal);
}

// Wireframes and normals.
@fragment
fn plain(vertex: Vertex) -> @location(0) vec4f {
    if is_sectioned(vertex) {
        discard;
    }
    return vertex.color;
}

@fragment
fn surface_id(vertex: Vertex, @builtin(front_facing) counter_clockwise: bool) -> @location(0) vec4f {
    if !is_drawn(vertex, is_front(vertex, counter_clockwise)) {
        discard;
    }
    return unpack4x8unorm(vertex.item.x + 1u);
}
