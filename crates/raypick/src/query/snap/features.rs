//! The primitives of each kind of geometry that have something to snap to.

use std::ops::ControlFlow;

use arrayvec::ArrayVec;

use super::SnapKind;
use crate::camera::Camera;
use crate::geometry::{Geometry, Shape};
use crate::math::{Angle, HalfSpace, Vec3};
use crate::query::Query;
use crate::query::primitive::{Facing, Primitive};
use crate::scene::{InstanceRef, Pass, Presence};

/// A rim is searched as this many chords. The point that is found is then moved onto the circle.
const CHORDS: u32 = 256;

/// A circular edge of a shape, in the shape's own space.
#[derive(Clone, Copy)]
struct Rim {
    center: Vec3,
    axis: Vec3,
    radius: f64,
}

fn rims(shape: &Shape) -> ArrayVec<Rim, 2> {
    let rims = match *shape {
        Shape::Disc { center, normal, radius } => [Some(Rim { center, axis: normal, radius }), None],
        Shape::Cone { base, apex, radius } => [Some(Rim { center: base, axis: apex - base, radius }), None],
        Shape::Cylinder { start, end, radius } => {
            [start, end].map(|center| Some(Rim { center, axis: end - start, radius }))
        }
        _ => [None; 2],
    };
    rims.into_iter().flatten().collect()
}

impl Primitive<'_> {
    /// The rim that it is a chord of.
    fn rim(&self) -> Option<Rim> {
        match &self.instance.object.geometry {
            Geometry::Shape(shape) if self.corners.len() == 2 => rims(shape).get(self.index as usize).copied(),
            _ => None,
        }
    }

    pub(super) fn is_chord(&self) -> bool {
        self.rim().is_some()
    }

    /// The world point a share of the way along one of its edges, or along the arc over a chord.
    pub(super) fn along(&self, [from, to]: [usize; 2], share: f64) -> Vec3 {
        let Some(Rim { center, radius, .. }) = self.rim() else {
            return self.corners[from].lerp(self.corners[to], share);
        };
        let outward = (self.stored[from].lerp(self.stored[to], share) - center).normalized().unwrap_or_default();
        self.instance.placement.world_from_local.point(center + outward * radius)
    }
}

impl<'a> Query<'a> {
    /// Visits the primitives of drawn objects that may touch the volume within `half_spaces`, culled ones too. For
    /// vertices, it may leave out those that add no vertex to the rest. It returns those of the objects that have sections.
    pub(super) fn features(
        &self,
        camera: &Camera,
        half_spaces: &[HalfSpace; 6],
        kind: SnapKind,
        each: &mut dyn FnMut(&Primitive<'a>),
    ) -> Vec<InstanceRef<'a>> {
        let mut sectioned = Vec::new();
        let mut object = |instance: InstanceRef<'a>| match &instance.object.geometry {
            Geometry::Shape(shape) => self.shape_features(camera, instance, shape, each),
            _ if kind == SnapKind::Vertex && self.one_at_each_vertex(camera, instance, half_spaces, each).is_some() => {
            }
            _ => {
                _ = self.primitives(instance, half_spaces, &mut |primitive, _| {
                    each(primitive);
                    ControlFlow::Continue(())
                });
            }
        };
        for pass in Pass::IN_ORDER {
            _ = self.scene.within(pass, half_spaces, &mut |instance, _| {
                if self.admit(instance).is_ok() && instance.object.presence == Presence::Visible {
                    object(instance);
                    sectioned.extend(self.sections_of(instance.object).next().map(|_| instance));
                }
                ControlFlow::Continue(())
            });
        }
        sectioned
    }

    /// Visits the lowest drawn triangle at each vertex in the volume, which is a sixth of them. `None` if they could
    /// differ in whether they count, or the geometry has no tree to find them by.
    fn one_at_each_vertex(
        &self,
        camera: &Camera,
        instance: InstanceRef<'a>,
        half_spaces: &[HalfSpace; 6],
        each: &mut dyn FnMut(&Primitive<'a>),
    ) -> Option<()> {
        let (Geometry::Mesh(mesh), None, None) =
            (&instance.object.geometry, &instance.object.cutout, self.options.filter)
        else {
            return None;
        };
        let mut found = Vec::with_capacity(48);
        // The near and far planes would rule out too few to pay for their tests.
        mesh.visit_corners(&instance.volume(&half_spaces[..4]), |triangle, corners, corner| {
            // One number orders by vertex and then by triangle.
            let vertex = corners[corner].iter().fold(0, |key, value| (key | u128::from(value.to_bits())) << 32);
            found.push((vertex | u128::from(triangle), triangle, *corners));
        })?;
        found.sort_unstable_by_key(|&(key, ..)| key);
        for fan in found.chunk_by(|a, b| a.0 >> 32 == b.0 >> 32) {
            let mut triangles =
                fan.iter().filter_map(|(_, index, corners)| Primitive::new(instance, *index, &corners.map(Vec3::of)));
            triangles.find(|triangle| self.facing(triangle, camera) == Facing::Drawn).iter().for_each(&mut *each);
        }
        Some(())
    }

    pub(super) fn shape_features(
        &self,
        camera: &Camera,
        instance: InstanceRef<'a>,
        shape: &Shape,
        each: &mut dyn FnMut(&Primitive<'a>),
    ) {
        let mut candidate =
            |index, stored: &[Vec3]| Primitive::new(instance, index, stored).iter().for_each(&mut *each);
        let is_drawn = |normal, point| {
            self.facing_of(instance, normal, instance.placement.world_from_local.point(point), camera) == Facing::Drawn
        };
        match *shape {
            _ if instance.has_collapsed() => return,
            Shape::Triangle(_) | Shape::Quad { .. } | Shape::Box(_) => {
                shape.triangles(0).iter().for_each(|corners| candidate(0, corners))
            }
            Shape::Disc { center, normal, .. } if !is_drawn(normal, center) => return,
            _ => {}
        }
        let (culls, mut shows_side) = (self.culls_any(instance.object), false);
        for (Rim { center, axis, radius }, index) in rims(shape).into_iter().zip(0..) {
            let taper = if matches!(shape, Shape::Cone { .. }) { radius * radius / axis.length() } else { 0.0 };
            let axis = axis.normalized().unwrap_or(Vec3::Z);
            let across = axis.any_perpendicular() * radius;
            let at = |step: u32| {
                let (sin, cos) = Angle::degrees(360.0 * f64::from(step) / f64::from(CHORDS)).sin_cos();
                center + across * cos + axis.cross(across) * sin
            };
            let shows_end =
                matches!(shape, Shape::Disc { .. }) || is_drawn(if index == 0 { -axis } else { axis }, center);
            (1..=CHORDS).map(at).fold(at(0), |from, to| {
                // A rim shows where one of the two faces beside it does.
                let is_side_drawn = !culls || is_drawn(from - center + axis * taper, from);
                shows_side |= is_side_drawn;
                if shows_end || is_side_drawn {
                    candidate(index, &[from, to]);
                }
                to
            });
        }
        if let (&Shape::Cone { apex, .. }, true) = (shape, shows_side) {
            candidate(0, &[apex]);
        }
    }
}
