//! Selecting in a region of the window.
//!
//! [`through`] settles by exact geometry what lies in the region, and [`visible`] which of that can be seen.

mod by_rays;
mod eye;
mod frustum;
mod groups;
mod outlines;
mod samples;
mod seen;
mod shell;
mod through;
mod visible;

use self::frustum::{Candidate, RegionFrustum};
use self::seen::Goal;
use super::number_set::NumberSet;
use super::{Coverage, Depth, Query, Region};
use crate::camera::Camera;
use crate::scene::Handle;

/// The selected parts of one object.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Selected {
    /// The object.
    pub object: Handle,
    /// Your own [`id`](crate::Object::id) for it.
    pub id: u64,
    /// The numbers of its selected primitives or vertices, in your own order, from the lowest up. It is never empty.
    pub indices: Vec<u32>,
}

impl Query<'_> {
    /// The objects in a region, in the order of their insertion. A group is given once, as its
    /// [leader](crate::Scene::leader), and is contained only if none of its members sticks out.
    ///
    /// A surface is visible if it wins one of the region's pixels; a line or point, if nothing hides it there. Lines and
    /// points count by their drawn size, and cover what lies well behind them.
    ///
    /// ```
    /// use raypick::{Angle, Camera, Depth, Lens, Matrix4, Pixel, Region, Scene, Shape, Vec3, Viewport};
    ///
    /// let mut scene = Scene::new();
    /// let near = scene.insert(Shape::sphere([0.0, 0.0, -3.0], 1.0), Matrix4::IDENTITY)?;
    /// let hidden = scene.insert(Shape::sphere([0.0, 0.0, -9.0], 1.0), Matrix4::IDENTITY)?;
    /// let lens = Lens::perspective(Angle::degrees(60.0));
    /// let camera = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens, Viewport::new(800, 600))?;
    ///
    /// let region = Region::rectangle(Pixel::physical(380, 280), Pixel::physical(420, 320))?;
    /// assert_eq!(scene.select(&camera, &region), [near]);
    /// assert_eq!(scene.select(&camera, &region.with_depth(Depth::Through)), [near, hidden]);
    /// # Ok::<(), raypick::Error>(())
    /// ```
    pub fn select(&self, camera: &Camera, region: &Region) -> Vec<Handle> {
        self.with_sorted_exclusions(|query| RegionFrustum::new(query, camera, region).leaders())
    }

    /// The [`id`](crate::Object::id)s of the objects in a region, from the lowest up. Objects that share an id count as
    /// one thing, such as a model of several materials: it is contained only if none of them sticks out. A group has the
    /// id of its leader.
    pub fn select_ids(&self, camera: &Camera, region: &Region) -> Vec<u64> {
        self.with_sorted_exclusions(|query| RegionFrustum::new(query, camera, region).ids())
    }

    /// The triangles, segments, points and sprites in a region, by object. Of shapes, only a custom one may have any.
    ///
    /// A triangle is visible if it wins one of the region's pixels, or if its centroid is in the region and not hidden.
    /// So those smaller than a pixel are not left out.
    pub fn select_primitives(&self, camera: &Camera, region: &Region) -> Vec<Selected> {
        self.with_sorted_exclusions(|query| RegionFrustum::new(query, camera, region).parts(Goal::Primitives))
    }

    /// The vertices in a region, by object. Shapes have none, and one that only culled triangles use does not count.
    ///
    /// A vertex is visible if nothing is drawn in front of it. Within a pixel of an outline, the pixels around it decide.
    /// Coverage makes no difference.
    pub fn select_vertices(&self, camera: &Camera, region: &Region) -> Vec<Selected> {
        self.with_sorted_exclusions(|query| RegionFrustum::new(query, camera, region).parts(Goal::Vertices))
    }
}

impl<'a> RegionFrustum<'a, '_> {
    fn parts(&self, goal: Goal) -> Vec<Selected> {
        let candidates = self.candidates();
        let through = |it| if goal == Goal::Vertices { self.vertices_through(it) } else { self.primitives_through(it) };
        let mut found = match self.region.depth {
            Depth::Visible => self.visible(&candidates, goal),
            Depth::Through => candidates.iter().map(through).collect(),
        };
        if (self.region.depth, self.region.coverage, goal) == (Depth::Visible, Coverage::Contained, Goal::Primitives) {
            for (seen, candidate) in found.iter_mut().zip(&candidates).filter(|(seen, _)| !seen.is_empty()) {
                *seen = seen.common(&through(candidate));
            }
        }
        by_object(&candidates, &found)
    }

    /// The selected objects, in no set order.
    fn objects(&self) -> Vec<Candidate<'a>> {
        let is_covered = |candidate: &Candidate<'a>| {
            self.region.coverage == Coverage::Touching
                || self.is_all_in(candidate)
                || !self.sticks_out(candidate.instance)
        };
        match self.region.depth {
            Depth::Visible => {
                let candidates = self.candidates_that(is_covered);
                let seen = self.visible(&candidates, Goal::Objects);
                candidates
                    .into_iter()
                    .zip(seen)
                    .filter(|(_, seen)| !seen.is_empty())
                    .map(|(candidate, _)| candidate)
                    .collect()
            }
            Depth::Through => self.candidates_that(|candidate| self.touches(candidate) && is_covered(candidate)),
        }
    }
}

fn by_object(candidates: &[Candidate], found: &[NumberSet]) -> Vec<Selected> {
    let mut parts: Vec<_> =
        candidates.iter().map(|it| it.instance).zip(found).filter(|(_, bits)| !bits.is_empty()).collect();
    parts.sort_unstable_by_key(|(instance, _)| instance.order);
    parts
        .iter()
        .map(|(instance, bits)| Selected { object: instance.handle, id: instance.object.id, indices: bits.to_vec() })
        .collect()
}
