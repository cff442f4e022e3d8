//! What lies in a region by exact geometry, whatever may hide it.

use std::cell::RefCell;
use std::ops::ControlFlow;

use super::frustum::{Candidate, RegionFrustum};
use crate::bvh::{ConvexRegion, GO_ON, Overlap};
use crate::camera::{PickFrustum, Pixel};
use crate::geometry::{Demand, Form, Primitives, ScreenPadding, Surface};
use crate::math::{HalfSpace, Vec3, mean};
use crate::query::number_set::NumberSet;
use crate::query::primitive::{Facing, Primitive};
use crate::query::region::{Figure, convex};
use crate::query::{Coverage, Hit, Listener, pointer_ray};
use crate::scene::InstanceRef;
use crate::tolerance::SAME_PIXEL;

impl<'a> RegionFrustum<'a, '_> {
    /// Whether some of an object is in view and in the region.
    pub fn touches(&self, candidate: &Candidate<'a>) -> bool {
        let Candidate { instance, .. } = *candidate;
        let (all_in, surface) = (self.is_all_in(candidate), instance.form().analytic().map(|it| it.surface()));
        match surface {
            None if all_in && self.takes_every_face(instance) && instance.primitives().sample_vertices().is_some() => {
                return true;
            }
            // A solid shows both its front and its back.
            Some(Surface::RoundSolid) if all_in && self.query.options.filter.is_none() => return true,
            Some(Surface::RaysOnly) => return self.a_ray_touches(instance),
            _ => {}
        }
        // A cap shows wherever a solid's inside would.
        let is_solid = instance.object.capped && self.query.has_sections(instance.object);
        let takes_all_inside = self.takes_all_inside(instance);
        let each = &mut |piece: &Primitive<'a>, overlap| {
            let is_in = takes_all_inside && (all_in || overlap == Overlap::Inside);
            stop_if((is_solid || !self.is_culled(piece)) && (is_in || self.reaches(piece)))
        };
        let touching = match instance.form().padding().unwrap_or_default() {
            _ if all_in => self.pieces(instance, (&[], &ConvexRegion::default()), each),
            padding => self.with_test(padding, |test| self.pieces(instance, (&self.sides, test), each)),
        };
        // Facets of different sizes leave cracks, far narrower than a pixel.
        let [min, max] = self.window;
        let may_slip = surface.is_some() && (max[0] - min[0]).max(max[1] - min[1]) < 1.0;
        let is_endless = !instance.object.geometry.bounds().is_finite();
        touching.is_break() || (is_solid || may_slip || is_endless) && self.is_behind_an_anchor(instance)
    }

    /// Finds what has no triangles to clip: a cap that fills the region, or an endless surface beyond its facets.
    fn is_behind_an_anchor(&self, instance: InstanceRef<'a>) -> bool {
        let mut found = false;
        for ray in self.figure.anchors().into_iter().filter_map(|spot| pointer_ray(self.camera, Pixel::Logical(spot))) {
            let ray = self.query.options.limit(&ray);
            self.query.hits_on(instance, &ray, ray.end, Listener::NOBODY, &mut |hit| {
                found |= hit.local.triangle.is_none();
                GO_ON
            });
        }
        found
    }

    /// Whether some of an object, culled or not, is neither clipped nor in the region.
    pub fn sticks_out(&self, instance: InstanceRef<'a>) -> bool {
        self.any_that_may_leave(instance, &mut |piece| self.leaves(piece, &self.outline(piece)))
    }

    /// Whether `is_found` holds for one of an object's pieces. It is asked at least about all that may stick out.
    fn any_that_may_leave(&self, instance: InstanceRef<'a>, is_found: &mut dyn FnMut(&Primitive<'a>) -> bool) -> bool {
        let mut leaves_within = |half_spaces: &[HalfSpace]| {
            let test = &ConvexRegion::within(half_spaces);
            self.pieces(instance, (half_spaces, test), &mut |piece, _| stop_if(is_found(piece))).is_break()
        };
        let form = instance.form();
        let [min, max] =
            convex::grown(self.figure.bounds(), -form.half_width() - f64::from(form.is_strokes()) * SAME_PIXEL);
        let [left, right, top, bottom, near, far] = self.camera.half_spaces(min, max);
        match form.analytic().map(|it| it.surface()) {
            Some(Surface::RaysOnly) => return self.a_ray_leaves(instance),
            Some(Surface::RoundSolid) => {}
            _ if form.billboards().is_some() || instance.primitives().index_memory() == 0 => {
                return leaves_within(&[near, far]);
            }
            _ => {}
        }
        // An index, or the halving of patches, leads straight to what lies beyond each side.
        [left, right, top, bottom].into_iter().any(|side| leaves_within(&[side * -1.0, near, far]))
            || !matches!(self.figure, Figure::Rectangle(_)) && leaves_within(&[near, far])
    }

    /// The primitives of one object that the region selects.
    pub fn primitives_through(&self, &Candidate { instance, .. }: &Candidate<'a>) -> NumberSet {
        let mut partial = NumberSet::default();
        let mut found = self.inside(
            (instance, instance.primitives()),
            instance.form().padding().unwrap_or_default(),
            &mut |primitive| {
                if self.reaches(primitive) && self.is_covered(primitive) {
                    partial.insert(primitive.index);
                }
            },
        );
        found.add(&partial);
        // Where a primitive is several triangles, any of them may stick out, even one that is far from the region.
        if self.region.coverage == Coverage::Contained && matches!(instance.form(), Form::Compound) && !found.is_empty()
        {
            self.any_that_may_leave(instance, &mut |piece| {
                if found.contains(piece.index) && !self.is_covered(piece) {
                    found.remove(piece.index);
                }
                false
            });
        }
        found
    }

    /// The vertices of one object that lie in the region.
    pub fn vertices_through(&self, &Candidate { instance, .. }: &Candidate<'a>) -> NumberSet {
        if !(self.is_plain(instance) && self.takes_every_face(instance)) {
            return self.vertices_among(instance, instance.primitives());
        }
        // Where no face can keep a vertex out, those that have an index of their own are found as points are.
        let mut found = NumberSet::default();
        instance.primitives().with_indexed_vertices(self.query.scene.indexing(), &mut |points| {
            found = self.vertices_among(instance, points.unwrap_or(instance.primitives()));
            found.len()
        });
        found
    }

    fn vertices_among(&self, instance: InstanceRef<'a>, primitives: &dyn Primitives) -> NumberSet {
        let mut found = NumberSet::default();
        let inside = self.inside((instance, primitives), ScreenPadding::default(), &mut |primitive| {
            for (vertex, &corner) in primitives.vertices(primitive.index).into_iter().zip(&primitive.corners) {
                if !found.contains(vertex) && self.holds_corner(primitive, corner) {
                    found.insert(vertex);
                }
            }
        });
        if primitives.are_their_own_vertices() {
            found.add(&inside);
            return found;
        }
        let mut vertices = Vec::new();
        for run in inside.to_vec().chunks(1024) {
            vertices.clear();
            primitives.append_vertices(run, &mut vertices);
            found.extend(&vertices);
        }
        found
    }

    /// The primitives of an object that count and surely lie wholly in the region. `partial` hears of the others that are not
    /// culled and may touch it.
    fn inside(
        &self,
        (instance, primitives): (InstanceRef<'a>, &dyn Primitives),
        padding: ScreenPadding,
        partial: &mut dyn FnMut(&Primitive<'a>),
    ) -> NumberSet {
        let (found, takes_all_inside) = (RefCell::new(NumberSet::default()), self.takes_all_inside(instance));
        // What an index finds wholly inside needs no look at its vertices.
        let take = &mut |indices: &[u32]| found.borrow_mut().extend(indices);
        let takes_numbers = self.is_plain(instance) && self.takes_every_face(instance);
        let demand = if takes_numbers { Demand::Numbers(take) } else { Demand::All };
        _ = self.with_test(padding, |test| {
            self.query.primitives_in((instance, primitives), test, demand, &mut |primitive, overlap| {
                match takes_all_inside && overlap == Overlap::Inside {
                    _ if self.is_culled(primitive) => {}
                    true => found.borrow_mut().insert(primitive.index),
                    false => partial(primitive),
                }
                ControlFlow::Continue(())
            })
        });
        found.into_inner()
    }

    /// Whether some of a primitive is in view and in the region, and passes the filter.
    fn reaches(&self, primitive: &Primitive<'a>) -> bool {
        self.meets(primitive, &self.outline(primitive)) || self.is_at_the_eye(primitive)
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
        let object = primitive.instance.object;
        let filter =
            |hit: &Hit| self.query.accept_hit(|| Hit { part: object.part_at(hit.primitive()), ..*hit }).is_ok();
        let (query, bare) = (self.query.scene.query(self.query.options.with_filter(&filter)), object.bare());
        let (instance, frustum) = (
            InstanceRef { object: &bare, ..primitive.instance },
            PickFrustum::new(self.camera, Pixel::Logical(self.screen.project(mean(part)))),
        );
        query.examine(instance, &frustum, f64::INFINITY, (primitive.index, &primitive.stored)).is_some()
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
