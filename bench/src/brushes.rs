//! Spheres and oriented boxes as a caller holds them, with the exact tests that the peers leave to their users.

use glam::{Affine3A, Mat3A, Mat4, Quat, Vec3, Vec3A};
use parry3d::math::Pose;
use parry3d::query::details::intersection_test_cuboid_triangle;
use parry3d::shape::{Cuboid, Triangle};
use raypick::Volume;

use crate::meshes::Arrays;
use crate::peers::parry::vector;
use crate::peers::triangle::closest_to_origin;
use crate::rays::random_direction;

/// A solid. Its tests take points that are measured from its centre, which keeps their digits in `f32`.
pub trait Brush {
    fn center(&self) -> Vec3A;

    /// The radius of a sphere around it.
    fn radius(&self) -> f32;

    /// Half the size of a box around it, in another space.
    fn half_size_in(&self, space_from_world: Mat3A) -> Vec3A;

    /// Whether a point is in it once it has grown by `margin` on every side.
    fn is_near(&self, point: Vec3A, margin: f32) -> bool;

    #[inline]
    fn contains(&self, point: Vec3A) -> bool {
        self.is_near(point, 0.0)
    }

    fn touches(&self, corners: [Vec3A; 3]) -> bool;

    fn to_volume(&self) -> Volume;

    /// Whether it touches a triangle of a mesh that is in world space.
    #[inline]
    fn touches_triangle(&self, mesh: &Arrays, triangle: u32) -> bool {
        self.touches(mesh.corners_from(self.center(), triangle))
    }

    /// The same, for a placed copy of the mesh.
    #[inline]
    fn touches_placed(&self, mesh: &Arrays, transform: &Affine3A, triangle: u32) -> bool {
        self.touches(mesh.placed_corners_from(self.center(), transform, triangle))
    }
}

pub struct Sphere {
    pub center: Vec3A,
    pub radius: f32,
}

impl Brush for Sphere {
    fn center(&self) -> Vec3A {
        self.center
    }

    fn radius(&self) -> f32 {
        self.radius
    }

    #[inline]
    fn half_size_in(&self, Mat3A { x_axis: x, y_axis: y, z_axis: z }: Mat3A) -> Vec3A {
        (x * x + y * y + z * z).map(f32::sqrt) * self.radius
    }

    #[inline]
    fn is_near(&self, point: Vec3A, margin: f32) -> bool {
        point.length_squared() <= (self.radius + margin).powi(2)
    }

    #[inline]
    fn touches(&self, corners: [Vec3A; 3]) -> bool {
        self.contains(corners[0]) || self.contains(closest_to_origin(corners))
    }

    fn to_volume(&self) -> Volume {
        Volume::sphere(self.center.to_array(), self.radius).unwrap()
    }
}

pub struct OrientedBox {
    center: Vec3A,
    pub half_size: Vec3,
    pub turn: Quat,
    box_from_world: Mat3A,
}

impl OrientedBox {
    /// A box with uneven sides and a random turn, of about the volume of a sphere with this radius.
    pub fn random(center: Vec3, radius: f32, random: &mut fastrand::Rng) -> Self {
        let turn = Quat::from_axis_angle(random_direction(random), 6.0 * random.f32());
        let (half_size, box_from_world) = (Vec3::new(1.1, 0.8, 0.6) * radius, Mat3A::from_quat(turn).transpose());
        Self { center: center.into(), half_size, turn, box_from_world }
    }

    pub fn transform(&self) -> Mat4 {
        Mat4::from_rotation_translation(self.turn, self.center.into())
    }
}

impl Brush for OrientedBox {
    fn center(&self) -> Vec3A {
        self.center
    }

    fn radius(&self) -> f32 {
        self.half_size.length()
    }

    #[inline]
    fn half_size_in(&self, space_from_world: Mat3A) -> Vec3A {
        (space_from_world * self.box_from_world.transpose()).abs() * Vec3A::from(self.half_size)
    }

    #[inline]
    fn is_near(&self, point: Vec3A, margin: f32) -> bool {
        (self.box_from_world * point).abs().cmple(Vec3A::from(self.half_size) + margin).all()
    }

    #[inline]
    fn touches(&self, [a, b, c]: [Vec3A; 3]) -> bool {
        let (half, turned) = (Vec3A::from(self.half_size), |corner: Vec3A| self.box_from_world * corner);
        let (a, b, c) = (turned(a), turned(b), turned(c));
        // Most triangles are beyond one face or have a corner inside, and do not need parry's whole test.
        if (a.min(b).min(c).cmpgt(half) | a.max(b).max(c).cmplt(-half)).any() {
            return false;
        }
        [a, b, c].iter().any(|corner| corner.abs().cmple(half).all()) || {
            let triangle = Triangle::new(vector(a), vector(b), vector(c));
            intersection_test_cuboid_triangle(&Pose::IDENTITY, &Cuboid::new(vector(half)), &triangle)
        }
    }

    fn to_volume(&self) -> Volume {
        Volume::cuboid(self.half_size, self.transform()).unwrap()
    }
}
