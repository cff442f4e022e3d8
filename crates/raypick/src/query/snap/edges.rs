//! Which edges are real.
//!
//! Every triangle that shares an edge near the pointer is near the pointer itself. So the few that a search finds are
//! all the adjacency that is needed, and nothing is worked out for a whole mesh.

use crate::geometry::has_area;
use crate::math::{Angle, Vec3};
use crate::query::primitive::Primitive;
use crate::scene::Handle;
use crate::tolerance::SAME_COSINE;

/// A side of one primitive.
#[derive(Clone, Copy)]
pub(super) struct Edge<'p, 'a> {
    pub primitive: &'p Primitive<'a>,
    /// Two of its corners.
    pub ends: [usize; 2],
}

/// A stored position. Vertices are told apart by these and not by number, since an STL file repeats each.
type Place = [u64; 3];

fn place(stored: Vec3) -> Place {
    // Adding zero turns -0 into 0.
    (stored + Vec3::ZERO).to_array().map(f64::to_bits)
}

impl Edge<'_, '_> {
    pub fn corners(&self) -> [Vec3; 2] {
        [self.primitive.corners[self.ends[0]], self.primitive.corners[self.ends[1]]]
    }

    /// The corner of a triangle that is not on this side.
    fn opposite(&self) -> usize {
        3 - self.ends[0] - self.ends[1]
    }

    /// The world normal of its triangle, if that is wound to go along this side in the order of `ends`. `None` if it has
    /// no area.
    fn normal(&self) -> Option<Vec3> {
        let [from, to] = self.corners();
        (to - from).cross(self.primitive.corners[self.opposite()] - from).normalized()
    }

    fn has_area(&self) -> bool {
        has_area([
            self.primitive.corners[self.ends[0]],
            self.primitive.corners[self.ends[1]],
            self.primitive.corners[self.opposite()],
        ])
    }

    fn face(&self) -> Option<u32> {
        Some(self.primitive.instance.object.geometry.attributes()?.face_ids()?[self.primitive.index as usize])
    }
}

/// The sides of these primitives that `is_near` takes and that are segments or real edges. An edge comes once for each
/// triangle along it.
pub(super) fn real_edges<'p, 'a>(
    primitives: &'p [Primitive<'a>],
    crease: Angle,
    is_near: impl Fn(&Edge) -> bool,
) -> Vec<Edge<'p, 'a>> {
    let (mut real, mut sides) = (Vec::new(), Vec::<((Handle, [Place; 2]), Place, Edge)>::new());
    for primitive in primitives {
        match primitive.stored[..] {
            [_, _] => real.extend(Some(Edge { primitive, ends: [0, 1] }).filter(&is_near)),
            [a, b, c] => {
                let places = [a, b, c].map(place);
                for [from, to] in [[0, 1], [1, 2], [2, 0]] {
                    let side =
                        Edge { primitive, ends: if places[from] < places[to] { [from, to] } else { [to, from] } };
                    if is_near(&side) && side.has_area() {
                        sides.push((
                            (primitive.instance.handle, side.ends.map(|end| places[end])),
                            places[side.opposite()],
                            side,
                        ));
                    }
                }
            }
            _ => {}
        }
    }
    // Sorting by a hash first spares nearly all the comparisons of whole places.
    let hash = |places: &[Place; 2]| {
        places
            .as_flattened()
            .iter()
            .fold(0u64, |hash, &bits| (hash.rotate_left(23) ^ bits).wrapping_mul(0x9e37_79b9_7f4a_7c15))
    };
    let mut order: Vec<_> = sides.iter().enumerate().map(|(place, ((_, places), ..))| (hash(places), place)).collect();
    order.sort_unstable_by_key(|&(hash, _)| hash);
    for run in order.chunk_by_mut(|a, b| a.0 == b.0) {
        run.sort_unstable_by_key(|&(_, place)| (sides[place].0, sides[place].1, sides[place].2.primitive.index));
    }
    let sides: Vec<_> = order.into_iter().map(|(_, place)| &sides[place]).collect();
    let flat = libm::cos(crease.to_radians().clamp(0.0, std::f64::consts::PI));
    for users in sides.chunk_by(|a, b| a.0 == b.0) {
        // A triangle that is stored twice, once for each face, is still one wing of the edge.
        let mut wings = users.chunk_by(|a, b| a.1 == b.1).map(|copies| copies[0].2);
        let is_smooth = match (wings.next(), wings.next(), wings.next()) {
            (Some(one), Some(other), None) => {
                // Both are taken along the edge in one direction, so their own winding does not matter.
                let bend = one.normal().zip(other.normal()).map(|(one, other)| -one.dot(other));
                bend.is_some_and(|cosine| cosine >= flat - SAME_COSINE) && one.face() == other.face()
            }
            _ => false,
        };
        real.extend(users.iter().filter(|_| !is_smooth).map(|it| it.2));
    }
    real
}
