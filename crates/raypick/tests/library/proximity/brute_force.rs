//! One triangle, segment or point against a query, by other algorithms than the library's.

use raypick::*;

/// The part of a convex polygon on which a linear function is not negative.
pub fn cut(polygon: &[Vec3], height: impl Fn(Vec3) -> f64) -> Vec<Vec3> {
    let mut kept = Vec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (first, second) = (height(from), height(to));
        kept.extend((first >= 0.0).then_some(from));
        kept.extend((first * second < 0.0).then(|| from.lerp(to, first / (first - second))));
    }
    kept
}

/// From a point to a convex polygon: to the nearest side, or to the plane by Gram-Schmidt on a fan of triangles.
pub fn distance_to(polygon: &[Vec3], point: Vec3) -> f64 {
    let to_sides = polygon.iter().zip(polygon.iter().cycle().skip(1)).map(|(&from, &to)| {
        let along = (to - from).normalized().unwrap_or_default();
        point.distance(from + along * along.dot(point - from).clamp(0.0, from.distance(to)))
    });
    let to_faces = polygon.windows(2).skip(1).filter_map(|pair| {
        let (u, v, offset) = (pair[0] - polygon[0], pair[1] - polygon[0], point - polygon[0]);
        let across = v - u * (u.dot(v) / u.dot(u));
        let t = offset.dot(across) / across.dot(across);
        let s = (offset - v * t).dot(u) / u.dot(u);
        (s >= 0.0 && t >= 0.0 && s + t <= 1.0).then(|| offset.distance(u * s + v * t))
    });
    to_sides.chain(to_faces).fold(f64::INFINITY, f64::min)
}

/// When a moving sphere first touches a polygon. The gap is convex in time, so its tangents never overshoot.
pub fn sphere_touch(polygon: &[Vec3], ray: &Ray, radius: f64) -> Option<f64> {
    const STEP: f64 = 1e-6;
    let gap = |time: f64| distance_to(polygon, ray.at(time)) - radius;
    let mut time = *ray.range().start();
    loop {
        let left = gap(time);
        if left <= 1e-11 {
            return Some(time).filter(|time| ray.range().contains(time));
        }
        let speed = (gap(time - STEP) - left) / STEP;
        if speed <= 1e-7 || !ray.range().contains(&time) {
            return None;
        }
        time += 0.999 * left / speed;
    }
}

/// Whether a polygon reaches into the cube from -1 to 1, by clipping it.
pub fn overlaps_cube(polygon: &[Vec3], cube_from_world: Matrix4) -> bool {
    let mut left: Vec<_> = polygon.iter().map(|&corner| cube_from_world.transform_point(corner)).collect();
    for axis in 0..3 {
        left = cut(&cut(&left, |at| 1.0 - at[axis]), |at| 1.0 + at[axis]);
    }
    !left.is_empty()
}

/// When a moving box first touches a polygon. A point enters it as it enters the last of three slabs, so the polygon is
/// cut into the parts that enter by each, and the time is linear on those.
pub fn box_touch(polygon: &[Vec3], ray: &Ray, cube_from_offset: Matrix4) -> Option<f64> {
    let (velocity, start) = (cube_from_offset.transform_vector(ray.direction()), *ray.range().start());
    let [enters, leaves] =
        [-1.0, 1.0].map(|side| move |at: Vec3, axis: usize| at[axis] / velocity[axis] + side / velocity[axis].abs());
    let times = (0..3).flat_map(|last| {
        let mut part: Vec<_> = polygon.iter().map(|&at| cube_from_offset.transform_vector(at - ray.origin())).collect();
        for axis in 0..3 {
            part = cut(&part, |at| enters(at, last) - enters(at, axis));
            part = cut(&part, |at| leaves(at, axis) - enters(at, last));
            part = cut(&part, |at| leaves(at, axis) - start);
        }
        part.into_iter().map(move |at| enters(at, last).max(start))
    });
    times.reduce(f64::min).filter(|time| ray.range().contains(time))
}

/// How many times triangles wind around a point, from their solid angles: van Oosterom and Strackee, 1983.
pub fn winding_number(triangles: &[[Vec3; 3]], point: Vec3) -> i64 {
    let angles = triangles.iter().map(|corners| {
        let [a, b, c] = corners.map(|corner| (corner - point).normalized().unwrap());
        2.0 * a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    });
    (angles.sum::<f64>() / (2.0 * std::f64::consts::TAU)).round() as i64
}
