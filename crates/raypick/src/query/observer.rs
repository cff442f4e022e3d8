//! The hook through which a query can be watched.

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

/// Hears of each step of a query. Without one, the hooks compile to nothing.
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

/// Tells an observer of a node whose boxes are measured from `origin`.
pub(crate) fn report_boxes<O: Observer>(observer: &mut O, object: Option<Handle>, node: &Node, met: u32, origin: Vec3) {
    for lane in (0..WIDTH).filter(|&lane| O::ACTIVE && node.is_used(lane)) {
        observer.tested_box(TestedBox {
            object,
            bounds: node.bounds(lane).translated(origin),
            met: met >> lane & 1 == 1,
        });
    }
}
