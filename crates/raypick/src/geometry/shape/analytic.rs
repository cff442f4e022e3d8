//! Shapes, as queries other than rays see them.

use arrayvec::ArrayVec;
use smallvec::SmallVec;

use super::patch::Profile;
use super::{Patch, Shape, halves, quad_corners};
use crate::geometry::{Analytic, Rim, Surface};
use crate::math::{Affine, Vec3};
use crate::tolerance::HORIZON;

/// How finely a custom shape is asked to cut its circles.
const CUSTOM_SEGMENTS: usize = 64;

impl Analytic for Shape {
    fn surface(&self) -> Surface {
        match self {
            Self::Triangle(_) => Surface::OneTriangle,
            Self::Quad { .. } | Self::Box(_) => Surface::Polyhedral,
            Self::Custom(_) if self.triangles(0).is_empty() => Surface::RaysOnly,
            Self::Plane(_) => Surface::Plane,
            Self::Disc { .. } | Self::Custom(_) => Surface::Sheet,
            _ => Surface::RoundSolid,
        }
    }

    fn flat_facets(&self, world_from_local: &Affine, point: Vec3, size: f64) -> SmallVec<[[Vec3; 3]; 12]> {
        let plane = match self {
            Self::Plane(plane) => plane,
            Self::Custom(_) => return self.triangles(CUSTOM_SEGMENTS).into(),
            _ => return self.flat_triangles().into_iter().collect(),
        };
        let first = plane.normal().any_perpendicular();
        let second = plane.normal().cross(first);
        let [u, v] = [first, second].map(|axis| world_from_local.vector(axis));
        // The foot of the point on the plane. It is not finite if the plane has collapsed.
        let (offset, normal) = (point - world_from_local.point(plane.point()), u.cross(v));
        let [along_first, along_second] =
            [offset.cross(v), u.cross(offset)].map(|area| area.dot(normal) / normal.dot(normal));
        let middle = plane.point() + first * along_first + second * along_second;
        let reach = HORIZON * (offset.dot(normal).abs() / normal.length() + size);
        SmallVec::from_slice(&halves(quad_corners(
            middle,
            [first * (reach / u.length()), second * (reach / v.length())],
        )))
    }

    fn patches(&self) -> ArrayVec<[Patch; 4], 3> {
        self.quarters()
    }

    fn rims(&self) -> ArrayVec<Rim, 2> {
        let rim = |center, axis: Vec3, radius, end_faces_back, taper| Rim {
            center,
            axis: axis.normalized().unwrap_or(Vec3::Z),
            radius,
            end_faces_back,
            taper,
            tip: None,
        };
        match *self {
            Self::Disc { center, normal, radius } => [rim(center, normal, radius, false, None)].into_iter().collect(),
            Self::Cone { base, apex, radius } => {
                let taper = Some(radius * radius / base.distance(apex));
                [Rim { tip: Some(apex), ..rim(base, apex - base, radius, true, taper) }].into_iter().collect()
            }
            Self::Cylinder { start, end, radius } => {
                [(start, true), (end, false)].map(|(at, back)| rim(at, end - start, radius, back, Some(0.0))).into()
            }
            _ => ArrayVec::new(),
        }
    }

    /// On a round shape it lies in the plane through the axis and the point, and so on the profile.
    fn closest_point(&self, point: Vec3) -> Option<[Vec3; 2]> {
        if let Self::Plane(plane) = self {
            return Some([point - plane.normal() * plane.signed_distance(point), plane.normal()]);
        }
        let Profile { axis, rings, has_round_ends } = self.profile()?;
        let Affine { axes: [across, _, along], translation: start } = axis.local_from_frame;
        let height = along.dot(point - start);
        let outward = along.cross(point - start).cross(along).normalized().unwrap_or(across);
        if has_round_ends {
            let level = height.clamp(0.0, axis.length);
            let center = start + along * level;
            let normal = (point - center).normalized().filter(|_| level != height).unwrap_or(outward);
            return Some([center + normal * rings[1][0], normal]);
        }
        let on_each_line = rings.windows(2).filter_map(|pair| {
            let [from, to] = [pair[0], pair[1]].map(|[radius, height]| start + outward * radius + along * height);
            let share = ((point - from).dot(to - from) / (to - from).dot(to - from)).clamp(0.0, 1.0);
            Some([from.lerp(to, share), along.cross(outward).cross(to - from).normalized()?])
        });
        on_each_line.min_by(|a, b| a[0].distance(point).total_cmp(&b[0].distance(point)))
    }
}
