//! Random queries that give one hit, asked of the library or of brute force.

use fastrand::Rng;
use raypick::*;

use super::brute_force::*;
use crate::support::*;

/// Where a test's own small coordinates lie in the world. Brute force works in the small ones.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub offset: Vec3,
    pub scale: f64,
}

impl Frame {
    pub const PLAIN: Self = Self { offset: Vec3::ZERO, scale: 1.0 };

    /// Tiny, usual or huge, and at the origin or millions of times its size away.
    pub fn random(random: &mut Rng) -> Self {
        let (scale, distance) = (random.choice([1e-12, 1.0, 1.0, 1e12]).unwrap(), random.choice([0.0, 3e6]).unwrap());
        Self { offset: random_point(random, distance * scale), scale }
    }

    pub fn matrix(self) -> Matrix4 {
        Matrix4::from_translation(self.offset) * Matrix4::from_scale([self.scale; 3])
    }

    pub fn place(self, point: Vec3) -> Vec3 {
        self.offset + point * self.scale
    }

    pub fn unplace(self, point: Vec3) -> Vec3 {
        (point - self.offset) / self.scale
    }

    pub fn plane(self, plane: &Plane) -> Plane {
        Plane::new(self.place(plane.point()), plane.normal()).unwrap()
    }

    fn ray(self, small: &Ray) -> Ray {
        let (start, end) = small.range().into_inner();
        ray(self.place(small.origin()), small.direction()).with_range(start * self.scale..=end * self.scale).unwrap()
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Probe {
    Point(Vec3),
    Sphere(Ray, f64),
    /// With the transform of the cube from -1 to 1, which does not translate.
    Box(Ray, Matrix4),
}

impl Probe {
    /// One that starts within `half` of the origin, and heads roughly for it.
    pub fn random(random: &mut Rng, half: f64) -> Self {
        let (origin, size) = (random_point(random, half), random.choice([0.01, 0.1, 0.5]).unwrap());
        let range = random.choice([0.0..=f64::INFINITY, 0.0..=f64::INFINITY, -1.0..=half, 0.7..=2.0 * half]).unwrap();
        let ray = ray(origin, random_point(random, 0.5 * half) - origin).with_range(range).unwrap();
        match random.u8(..3) {
            0 => Self::Point(origin),
            1 => Self::Sphere(ray, size),
            _ => Self::Box(ray, random_linear(random) * Matrix4::from_scale([size; 3])),
        }
    }

    pub fn ray(&self) -> Option<&Ray> {
        if let Self::Sphere(ray, _) | Self::Box(ray, _) = self { Some(ray) } else { None }
    }

    /// The library's answer, with its point and distance taken back to the test's own coordinates.
    pub fn ask(&self, query: Query, frame: Frame) -> Option<Hit> {
        let mut hit = match self {
            Self::Point(point) => query.closest_point(frame.place(*point)),
            Self::Sphere(ray, radius) => query.cast_sphere(&frame.ray(ray), radius * frame.scale).unwrap(),
            Self::Box(ray, linear) => query.cast_box(&frame.ray(ray), [frame.scale; 3], *linear).unwrap(),
        }?;
        (hit.point, hit.distance) = (frame.unplace(hit.point), hit.distance / frame.scale);
        Some(hit)
    }

    /// The distance at which it comes to a polygon.
    pub fn touch(&self, polygon: &[Vec3]) -> Option<f64> {
        let passes_by = |ray: &Ray, reach: f64| {
            let size = polygon.iter().map(|corner| corner.distance(polygon[0])).fold(0.0, f64::max);
            (polygon[0] - ray.origin()).cross(ray.direction()).length() > reach + size
        };
        match self {
            Self::Point(point) => Some(distance_to(polygon, *point)),
            Self::Sphere(ray, radius) if !passes_by(ray, *radius) => sphere_touch(polygon, ray, *radius),
            Self::Box(ray, linear) if !passes_by(ray, columns(*linear).iter().map(|axis| axis.length()).sum()) => {
                box_touch(polygon, ray, linear.inverse().unwrap())
            }
            _ => None,
        }
    }

    /// Asserts that a hit's point is where the probe is at the hit's distance, and that it is held back from there.
    #[track_caller]
    pub fn assert_touches(&self, hit: &Hit, tolerance: f64) {
        let (ray, depth) = match self {
            Self::Point(point) => return assert_close(point.distance(hit.point), hit.distance, tolerance),
            Self::Sphere(ray, radius) => (ray, radius - hit.point.distance(ray.at(hit.distance))),
            Self::Box(ray, linear) => {
                let in_cube = linear.inverse().unwrap().transform_vector(hit.point - ray.at(hit.distance));
                (ray, (1.0 - in_cube.abs().max_element()) * columns(*linear)[0].length() / 10.0)
            }
        };
        assert!(depth >= -tolerance, "{self:?} is {depth} short of {hit:?}");
        if hit.distance > ray.range().start() + tolerance {
            let height = hit.facing_normal().dot(ray.at(hit.distance) - hit.point);
            assert_close(height, self.reach_along(hit.facing_normal()), tolerance);
            assert!(hit.facing_normal().dot(ray.direction()) < 0.0, "{self:?} is not held back by {hit:?}");
        }
    }

    /// How far it reaches from its centre along a unit vector.
    pub fn reach_along(&self, direction: Vec3) -> f64 {
        match self {
            Self::Point(_) => 0.0,
            Self::Sphere(_, radius) => *radius,
            Self::Box(_, linear) => columns(*linear).iter().map(|axis| axis.dot(direction).abs()).sum(),
        }
    }
}

pub fn columns(matrix: Matrix4) -> [Vec3; 3] {
    [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| matrix.transform_vector(axis))
}

/// It turns and stretches, and sometimes mirrors or shears.
pub fn random_linear(random: &mut Rng) -> Matrix4 {
    let shear = if random.bool() { random.f64() } else { 0.0 };
    let rows = [[1.0, shear, 0.0, 0.0], [0.0, 1.0, -shear, 0.0], [0.0, 0.0, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]];
    random_transform(random, 0.0) * Matrix4::from_rows(rows)
}

pub fn random_plane(random: &mut Rng, half: f64) -> Plane {
    Plane::new(random_point(random, half), random_point(random, 1.0)).unwrap()
}
