//! The engine's picker: a bounding sphere, then every triangle in the entity's own space.

use glam_old::{Vec2, Vec3};

use crate::bug::Bug;
use crate::camera;
use crate::level::{Entity, level};

pub struct Hit {
    pub id: u64,
    pub point: Vec3,
    pub normal: Vec3,
    pub distance: f32,
}

/// A function from a logical pointer to the nearest hit.
pub fn picks(bug: Bug) -> impl FnMut(Vec2) -> Option<Hit> {
    let (entities, mut ray_at) = (level(bug), camera::rays(bug));
    move |pointer| {
        let (origin, direction) = ray_at(pointer);
        let mut hit = entities
            .iter()
            .filter(|entity| entity.visible || bug == Bug::HiddenPicked)
            .filter(|entity| meets_bounds(bug, entity, origin, direction))
            .filter_map(|entity| hit_entity(bug, entity, origin, direction))
            .min_by(|a, b| a.distance.total_cmp(&b.distance))?;
        if bug == Bug::DepthForDistance {
            hit.distance = -camera::view(bug).transform_point3(hit.point).z;
        }
        Some(hit)
    }
}

fn meets_bounds(bug: Bug, entity: &Entity, origin: Vec3, direction: Vec3) -> bool {
    let reach = |&v: &Vec3| if bug == Bug::UnscaledBounds { v } else { entity.world.transform_vector3(v) }.length();
    let radius = entity.model.vertices.iter().map(reach).fold(0.0, f32::max);
    (entity.world.w_axis.truncate() - origin).cross(direction).length() <= radius
}

fn hit_entity(bug: Bug, entity: &Entity, origin: Vec3, direction: Vec3) -> Option<Hit> {
    let inverse = entity.world.inverse();
    let (origin, direction) = (inverse.transform_point3(origin), inverse.transform_vector3(direction));
    let direction = if bug == Bug::LocalDistance { direction.normalize() } else { direction };
    let normal_matrix = if bug == Bug::NormalByModel { entity.world } else { inverse.transpose() };
    // Möller and Trumbore's test, on both sides.
    let hit_triangle = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|i| entity.model.vertices[i as usize]);
        let (p, q) = (direction.cross(c - a), (origin - a).cross(b - a));
        let [u, v, t] = [(origin - a).dot(p), direction.dot(q), (c - a).dot(q)].map(|x| x / (b - a).dot(p));
        let inside = u >= 0.0 && v >= 0.0 && if bug == Bug::Parallelogram { u.max(v) } else { u + v } <= 1.0;
        let w = 1.0 - u - v;
        let point = if bug == Bug::WeightsShifted { u * a + v * b + w * c } else { w * a + u * b + v * c };
        (inside && (t > 0.0 || bug == Bug::NegativeT)).then(|| Hit {
            id: entity.id,
            point: entity.world.transform_point3(point),
            normal: normal_matrix.transform_vector3((b - a).cross(c - a)).normalize(),
            distance: t,
        })
    };
    entity.model.triangles.iter().filter_map(hit_triangle).min_by(|a, b| a.distance.total_cmp(&b.distance))
}
