//! The hook through which a query can be watched.

use std::cell::RefCell;

use super::{Hit, Rejection};
use crate::bvh::{Node, WIDTH};
use crate::math::{Aabb, Vec3};
use crate::scene::Handle;

/// A box of an index that a ray was tested against.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TestedBox {
    /// The object in whose own space the box is; `None` for a box around objects, in world space.
    pub object: Option<Handle>,
    /// The box.
    pub bounds: Aabb,
    /// Whether the ray met it.
    pub met: bool,
}

/// Hears of each step of a query.
///
/// What it hears depends on the indexes that exist so far; the query's answer does not.
///
/// ```
/// use raypick::{Hit, Matrix4, Object, Observer, Options, Ray, Rejection, Scene, Shape, Sides};
///
/// struct Reasons(Vec<Rejection>);
///
/// impl Observer for Reasons {
///     fn rejected(&mut self, _hit: &Hit, reason: Rejection) {
///         self.0.push(reason);
///     }
/// }
///
/// let mut scene = Scene::new();
/// scene.insert(Object::new(Shape::sphere([0.0; 3], 1.0)).with_sides(Sides::Front), Matrix4::IDENTITY)?;
/// let (from_inside, mut reasons) = (Ray::new([0.0; 3], [1.0, 0.0, 0.0])?, Reasons(Vec::new()));
/// assert_eq!(scene.query(Options::new()).cast_observed(&from_inside, &mut reasons), None);
/// assert_eq!(reasons.0, [Rejection::CulledFace]);
/// # Ok::<(), raypick::Error>(())
/// ```
pub trait Observer {
    /// Whether it listens at all.
    const ACTIVE: bool = true;

    /// A box was tested.
    fn tested_box(&mut self, _tested: TestedBox) {}

    /// This many triangles, segments or points of an object were tested.
    fn tested_primitives(&mut self, _object: Handle, _count: usize) {}

    /// The ray reached an object's box, but the object does not count.
    fn skipped(&mut self, _object: Handle, _reason: Rejection) {}

    /// The ray met an object, and went on.
    fn rejected(&mut self, _hit: &Hit, _reason: Rejection) {}

    /// The ray met an object, and the hit counts. A nearer one may follow.
    fn accepted(&mut self, _hit: &Hit) {}
}

/// No observer.
impl Observer for () {
    const ACTIVE: bool = false;
}

/// One step of a query.
pub(crate) enum Step<'h> {
    Box(TestedBox),
    Primitives(Handle, usize),
    Skipped(Handle, Rejection),
    Judged(&'h Hit, Result<(), Rejection>),
}

/// An observer of any type, or none. Queries are compiled once, and not for each observer.
#[derive(Clone, Copy)]
pub(crate) struct Listener<'l>(Option<&'l dyn Fn(Step)>);

impl Listener<'_> {
    pub const NOBODY: Self = Self(None);

    pub fn with<O: Observer, T>(observer: &mut O, run: impl FnOnce(Listener) -> T) -> T {
        let observer = RefCell::new(observer);
        let pass_on = |step: Step| match step {
            Step::Box(tested) => observer.borrow_mut().tested_box(tested),
            Step::Primitives(object, count) => observer.borrow_mut().tested_primitives(object, count),
            Step::Skipped(object, reason) => observer.borrow_mut().skipped(object, reason),
            Step::Judged(hit, Ok(())) => observer.borrow_mut().accepted(hit),
            Step::Judged(hit, Err(reason)) => observer.borrow_mut().rejected(hit, reason),
        };
        run(Listener(O::ACTIVE.then_some(&pass_on)))
    }

    #[inline]
    pub fn is_listening(self) -> bool {
        self.0.is_some()
    }

    pub fn tell(self, step: Step) {
        if let Some(listener) = self.0 {
            listener(step);
        }
    }

    /// Tells of a node whose boxes are measured from `origin`.
    pub fn tell_boxes(self, object: Option<Handle>, node: &Node, met: u32, origin: Vec3) {
        for lane in (0..WIDTH).filter(|&lane| node.is_used(lane)) {
            let (bounds, met) = (node.bounds(lane).translated(origin), met >> lane & 1 == 1);
            self.tell(Step::Box(TestedBox { object, bounds, met }));
        }
    }
}
