//! Queries of the caller's own.

use std::cell::Cell;
use std::ops::ControlFlow;

use fearless_simd::Simd;

use super::closest::Distance;
use super::contacts::Subject;
use super::{Bulge, Contact, Part, Touch};
use crate::bvh::{
    ANYWHERE, AnyNodeTest, CornerLanes, Lanes, Node, NodeTest, STOP, SpatialTest, SphereQuery, SphereRole, WIDTH,
};
use crate::geometry::{Surface, is_sound};
use crate::math::{Aabb, Affine, Vec3, mean};
use crate::query::facets::Facet;
use crate::query::{Options, Query};
use crate::scene::{Handle, Pass};
use crate::tolerance::F64_ERROR;

/// A triangle, segment or point of an object, as [`Query::search`] gives it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Piece<'p> {
    /// The object.
    pub object: Handle,
    /// Your own [`id`](crate::Object::id) for it.
    pub id: u64,
    /// The number of its primitive; `None` for a facet of a shape. A section may cut one primitive into several pieces.
    pub primitive: Option<u32>,
    /// One, two or three, in world space and in the primitive's own order.
    pub corners: &'p [Vec3],
}

type Cost<'c> = &'c dyn Fn(Aabb) -> Option<f64>;

/// The caller's cost, with the space of the boxes that it is asked about.
struct CustomTest<'c>(Cost<'c>, Affine);

impl SpatialTest for CustomTest<'_> {
    fn in_space(&self, world_from_space: &Affine, _reach: f64, run: &mut dyn FnMut(&dyn AnyNodeTest)) {
        run(&CustomTest(self.0, *world_from_space));
    }
}

impl CustomTest<'_> {
    fn lanes(&self, boxes: [Aabb; WIDTH], bound: f32) -> Lanes {
        let mut lanes = Lanes { mask: 0, costs: [0.0; WIDTH] };
        for (lane, local) in boxes.into_iter().enumerate().filter(|(_, local)| local.is_finite()) {
            let world = self.1.bounds(local);
            let Some(cost) = (self.0)(world.grown(F64_ERROR * world.reach())) else { continue };
            lanes.costs[lane] = (cost as f32).next_down().max(ANYWHERE);
            lanes.mask |= u32::from(lanes.costs[lane] <= bound) << lane;
        }
        lanes
    }
}

impl NodeTest for CustomTest<'_> {
    fn boxes<S: Simd>(&self, _simd: S, node: &Node, bound: f32) -> Lanes {
        self.lanes(std::array::from_fn(|lane| node.bounds(lane)), bound)
    }

    fn primitives<S: Simd>(&self, _simd: S, corners: &[CornerLanes], bound: f32) -> Lanes {
        self.lanes(std::array::from_fn(|lane| Aabb::around(corners.iter().map(|at| at.map(|axis| axis[lane])))), bound)
    }

    fn bound(&self, limit: f64) -> f32 {
        (limit as f32).next_up().max(ANYWHERE)
    }
}

impl Query<'_> {
    /// A query of your own, on the scene's indexes and under its rules.
    ///
    /// `cost` is given world boxes. It returns `None` if nothing in one matters, and otherwise the least that anything in it
    /// can cost, in any measure that you like. `visit` is given what is left, roughly cheapest first, and returns the cost
    /// beyond which you want no more: `f64::INFINITY` to go on, or `f64::NEG_INFINITY` to stop.
    ///
    /// Which boxes and pieces come depends on the indexes that exist so far, so `visit` must test each piece itself. Round
    /// shapes come as facets, about 400 to a circle, custom ones with no triangles as points, and caps do not come. The
    /// filter is asked about each piece's middle.
    ///
    /// ```
    /// # use raypick::{Matrix4, Scene, Shape};
    /// let mut scene = Scene::new();
    /// scene.insert(Shape::cuboid([0.0; 3], [1.0, 2.0, 1.0]), Matrix4::IDENTITY)?;
    ///
    /// // The highest corner. Costs rise downward, so low boxes are never opened.
    /// let mut top = f64::NEG_INFINITY;
    /// scene.search(
    ///     |bounds| Some(-bounds.max.y),
    ///     |piece| {
    ///         top = piece.corners.iter().fold(top, |top, corner| top.max(corner.y));
    ///         -top
    ///     },
    /// );
    /// assert_eq!(top, 2.0);
    /// # Ok::<(), raypick::Error>(())
    /// ```
    #[doc(alias = "shapecast", alias = "traverse")]
    pub fn search(&self, cost: impl Fn(Aabb) -> Option<f64>, mut visit: impl FnMut(&Piece) -> f64) {
        Query { options: Options { range: Options::new().range, ..self.options }, ..*self }
            .search_with(&cost, &mut visit);
    }

    fn search_with(&self, cost: Cost, visit: &mut dyn FnMut(&Piece) -> f64) {
        let (test, limit) = (CustomTest(cost, Affine::IDENTITY), Cell::new(f64::INFINITY));
        let at_zero = Distance(SphereQuery { center: Vec3::ZERO, role: SphereRole::Closest });
        self.scene.traverse(&Pass::IN_ORDER, &test, limit.get(), &mut |instance, _| {
            let subject = Subject::new(self, instance, Vec3::ZERO);
            let mut offer = |primitive: Option<u32>, part: Part, stored: &[Vec3]| {
                subject.pieces(&subject.place(stored), &Bulge::NONE, |corners| {
                    let touch = Touch { distance: 0.0, point: mean(corners), normal: Vec3::ZERO };
                    if limit.get() != STOP && subject.accepts(&at_zero, &Contact { instance, part, touch }) {
                        let piece = Piece { object: instance.handle, id: instance.object.id, primitive, corners };
                        limit.set(limit.get().min(visit(&piece)));
                    }
                });
                limit.get()
            };
            match instance.form().analytic() {
                _ if !self.takes_part(instance) => {}
                None => {
                    _ = instance.traverse(&test, limit.get(), self.scene.indexing(), &mut |index, stored, _| {
                        offer(Some(index), Part::primitive(index, stored), stored)
                    });
                }
                Some(surface) => {
                    if surface.surface() == Surface::RaysOnly {
                        subject.sample(&mut |point, normal| _ = offer(None, Part::Surface(normal), &[point]));
                    }
                    let mut each = |corners @ &[a, b, c]: &[Vec3; 3]| {
                        _ = is_sound(corners).then(|| offer(None, Part::Surface((b - a).cross(c - a)), corners));
                        ControlFlow::Continue(())
                    };
                    let least = |facet: &Facet| cost(Aabb::around(facet.corners).grown(facet.bulge));
                    _ = subject.flat_facets(surface, 1.0).try_for_each(|corners| each(&corners));
                    _ = instance.round_facets(
                        surface,
                        &|it| least(it).filter(|&it| it <= limit.get()).and(Some(0.0)),
                        &mut each,
                    );
                }
            }
            limit.get()
        });
    }
}
