//! What lies in a region by exact geometry, whatever may hide it.

use std::ops::ControlFlow;

use super::bits::Bits;
use super::frustum::{Candidate, RegionFrustum};
use crate::bvh::Overlap;
use crate::camera::{PickFrustum, Pixel};
use crate::geometry::{Detail, Geometry, Shape, has_area};
use crate::math::{HalfSpace, Vec3};
use crate::query::primitive::{Facing, Primitive, mean};
use crate::query::region::Figure;
use crate::query::{Coverage, pointer_ray};
use crate::scene::{InstanceRef, Object, Sides};

impl<'a> RegionFrustum<'a, '_> {
    /// Whether some of an object is in view and in the region.
    pub fn touches(&self, candidate: &Candidate<'a>) -> bool {
        let Candidate { instance, .. } = *candidate;
        let all_in = self.is_all_in(candidate);
        match &instance.object.geometry {
            Geometry::Mesh(mesh) if all_in && self.takes_every_face(instance) => {
                return (0..mesh.triangle_count())
                    .any(|triangle| has_area(mesh.triangles().corners(triangle).map(Vec3::of)));
            }
            // A solid shows both its front and its back.
            Geometry::Shape(
                Shape::Sphere { .. } | Shape::Capsule { .. } | Shape::Cylinder { .. } | Shape::Cone { .. },
            ) if all_in && self.query.options.filter.is_none() => {
                return true;
            }
            Geometry::Shape(shape) if shape.has_only_rays() => return self.a_ray_touches(instance),
            _ => {}
        }
        // A cap shows wherever a solid's inside would.
        let is_solid = instance.object.capped && self.query.sections_of(instance.object).next().is_some();
        let sides = self.sides_for(instance);
        let takes_all_inside = self.takes_all_inside(instance);
        let touching = self.pieces(instance, if all_in { &[] } else { &sides }, &mut |piece, overlap| {
            let is_in = takes_all_inside && (all_in || overlap == Overlap::Inside);
            stop_if((is_solid || !self.is_culled(piece)) && (is_in || self.meets(piece, &self.outline(piece))))
        });
        touching.is_break()
            || (is_solid || !instance.object.geometry.bounds().is_finite()) && self.is_behind_an_anchor(instance)
    }

    /// Finds what has no triangles to clip: a cap that fills the region, or an endless custom shape beyond its own.
    fn is_behind_an_anchor(&self, instance: InstanceRef<'a>) -> bool {
        let mut found = false;
        for ray in self.figure.anchors().into_iter().filter_map(|spot| pointer_ray(self.camera, Pixel::Logical(spot))) {
            let ray = self.query.options.limit(&ray);
            self.query.world_hits(instance, &ray, ray.end, &mut (), |world_hit| {
                found |= !matches!(world_hit.hit(&ray).detail, Detail::Triangle(_));
                f64::INFINITY
            });
        }
        found
    }

    /// Whether some of an object, culled or not, is neither clipped nor in the region.
    pub fn sticks_out(&self, instance: InstanceRef<'a>) -> bool {
        let leaves_within = |half_spaces: &[HalfSpace]| {
            self.pieces(instance, half_spaces, &mut |piece, _| stop_if(self.leaves(piece, &self.outline(piece))))
                .is_break()
        };
        let ([min, max], geometry) = (self.figure.bounds(), &instance.object.geometry);
        let [left, right, top, bottom, near, far] = self.camera.half_spaces(min, max);
        match geometry {
            Geometry::Shape(shape) if shape.has_only_rays() => return self.a_ray_leaves(instance),
            Geometry::Sprites(_) => return leaves_within(&[near, far]),
            _ if geometry.index_memory() == 0 => return leaves_within(&[near, far]),
            _ => {}
        }
        // An index leads straight to what lies beyond each side.
        [left, right, top, bottom].into_iter().any(|side| leaves_within(&[side * -1.0, near, far]))
            || !matches!(self.figure, Figure::Rectangle(_)) && leaves_within(&[near, far])
    }

    /// The primitives of one object that the region selects.
    pub fn primitives_through(&self, &Candidate { instance, .. }: &Candidate<'a>) -> Bits {
        let mut found = Bits::default();
        let selects = |primitive: &Primitive<'a>| {
            !self.is_culled(primitive) && self.meets(primitive, &self.outline(primitive)) && self.is_covered(primitive)
        };
        _ = match &instance.object.geometry {
            // What the index finds wholly inside needs no look at its vertices.
            Geometry::Mesh(mesh) if self.is_plain(instance) && self.takes_every_face(instance) => {
                let (volume, mut took_whole) = (instance.volume(&self.sides), false);
                let flow = mesh.visit_runs(&volume, self.query.scene.indexing(), &mut |triangles, overlap| {
                    let primitive = |index: u32| {
                        Primitive::new(instance, index, &mesh.triangles().corners(index as usize).map(Vec3::of))
                    };
                    took_whole |= overlap == Overlap::Inside;
                    match overlap {
                        Overlap::Inside => found.extend(triangles),
                        Overlap::Partial => {
                            let selected =
                                triangles.iter().filter(|&&index| primitive(index).as_ref().is_some_and(selects));
                            selected.for_each(|&index| found.insert(index));
                        }
                    }
                    ControlFlow::Continue(())
                });
                if took_whole {
                    found.remove(mesh.triangles_without_area());
                }
                flow
            }
            _ => {
                let takes_all_inside = self.takes_all_inside(instance);
                self.query.primitives(instance, &self.sides_for(instance), &mut |primitive, overlap| {
                    let is_in = takes_all_inside && overlap == Overlap::Inside;
                    if is_in && !self.is_culled(primitive) || !is_in && selects(primitive) {
                        found.insert(primitive.index);
                    }
                    ControlFlow::Continue(())
                })
            }
        };
        found
    }

    /// Whether enough of a primitive that touches the region lies in it.
    pub fn is_covered(&self, primitive: &Primitive<'a>) -> bool {
        self.region.coverage == Coverage::Touching || !self.leaves(primitive, &self.outline(primitive))
    }

    /// Asks the filter about the middle of a part of a primitive.
    pub fn passes_filter(&self, primitive: &Primitive<'a>, part: &[Vec3]) -> bool {
        if self.query.options.filter.is_none() {
            return true;
        }
        // Faces and cut-outs have had their say, where they have one.
        let bare = Object { cutout: None, sides: Sides::Both, ..primitive.instance.object.clone() };
        let (instance, frustum) = (
            InstanceRef { object: &bare, ..primitive.instance },
            PickFrustum::new(self.camera, Pixel::Logical(self.screen.project(mean(part)))),
        );
        self.query.examine(instance, &frustum, primitive.index, &primitive.stored).is_some()
    }

    pub fn is_culled(&self, primitive: &Primitive) -> bool {
        self.query.culls_any(primitive.instance.object) && self.query.facing(primitive, self.camera) == Facing::Culled
    }

    /// Whether a primitive that an index finds inside the window needs no clipping.
    fn takes_all_inside(&self, instance: InstanceRef<'a>) -> bool {
        self.is_plain(instance) && self.query.options.filter.is_none()
    }

    fn takes_every_face(&self, instance: InstanceRef) -> bool {
        !self.query.culls_any(instance.object) && self.query.options.filter.is_none()
    }
}

fn stop_if(found: bool) -> ControlFlow<()> {
    if found { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}
