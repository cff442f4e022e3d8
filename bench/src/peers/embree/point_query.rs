//! Embree's point query, which finds the leaves near a point and calls back for each of their triangles.

use std::hint::black_box;

use glam::{Affine3A, Mat4, Vec3, Vec3A};

use super::api::*;
use super::{Embree, Instances};
use crate::brushes::Brush;
use crate::peers::triangle::closest_to_origin;

impl Embree<'_> {
    /// The distance of the closest point.
    pub fn closest(&self, point: Vec3) -> Option<f64> {
        self.closest_by(point.into(), |point, triangle, _| self.buffers.corners_from(point, triangle))
    }

    /// Visits each triangle in a leaf that meets the sphere around a brush.
    #[inline]
    pub fn triangles_near(&self, brush: &impl Brush, mut visit: impl FnMut(u32)) {
        self.point_query(brush.center(), brush.radius(), |triangle, _| {
            visit(triangle);
            None
        });
    }
}

impl Embree<'_, Instances<'_>> {
    /// The distance of the closest point. Under uneven scales, that has to be measured in world space.
    pub fn closest(&self, point: Vec3) -> Option<f64> {
        let mesh = &self.buffers.mesh.buffers;
        self.closest_by(point.into(), |point, triangle, context| {
            mesh.placed_corners_from(point, &context.transform(), triangle)
        })
    }

    /// The copies that a brush touches. A callback cannot leave one early, but can skip the rest of its triangles.
    pub fn overlapping(&self, brush: &impl Brush) -> Vec<u32> {
        let (mesh, mut found) = (&self.buffers.mesh.buffers, Vec::new());
        self.point_query(brush.center(), brush.radius(), |triangle, context| {
            let copy = context.instance[1];
            if found.last() != Some(&copy) && brush.touches_placed(mesh, &context.transform(), triangle) {
                found.push(copy);
            }
            None
        });
        found
    }
}

impl<B> Embree<'_, B> {
    /// `corners` gives those of a triangle, measured from the point.
    #[inline]
    fn closest_by(&self, point: Vec3A, corners: impl Fn(Vec3A, u32, &PointContext) -> [Vec3A; 3]) -> Option<f64> {
        let (mut least, mut closest) = (f32::INFINITY, None);
        self.point_query(point, f32::INFINITY, |triangle, context| {
            let way = closest_to_origin(corners(point, triangle, context));
            (way.length_squared() < least).then(|| {
                (least, closest) = (way.length_squared(), Some(way));
                least.sqrt()
            })
        });
        black_box(closest).map(|_| least.sqrt().into())
    }

    /// `visit` takes a triangle, and may return a smaller radius.
    #[inline]
    fn point_query<F: FnMut(u32, &PointContext) -> Option<f32>>(&self, center: Vec3A, radius: f32, mut visit: F) {
        unsafe extern "C" fn call_back<F: FnMut(u32, &PointContext) -> Option<f32>>(
            arguments: &PointArguments,
        ) -> bool {
            // SAFETY: Embree hands back the three pointers that it was given below, and waits for this call.
            unsafe {
                let radius = (*arguments.user.cast::<F>())(arguments.primitive, &*arguments.context);
                radius.map(|radius| (*arguments.query).radius = radius).is_some()
            }
        }
        let mut query = PointQuery { center: center.into(), time: 0.0, radius };
        let mut context =
            PointContext { local_from_world: [0.0; 16], world_from_local: [0.0; 16], instance: [NO_HIT; 2], depth: 0 };
        // SAFETY: the scene is committed, the arguments have the layout of the headers, and the callback's `F` is `visit`'s.
        unsafe { rtcPointQuery(self.scene, &mut query, &mut context, call_back::<F>, (&raw mut visit).cast()) };
    }
}

impl PointContext {
    #[inline]
    fn transform(&self) -> Affine3A {
        Affine3A::from_mat4(Mat4::from_cols_array(&self.world_from_local))
    }
}
