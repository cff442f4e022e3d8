//! The joints that move each vertex.

use std::fmt;
use std::sync::Arc;

use crate::error::{Error, Result, require, require_length};
use crate::math::F32_ROUNDING;

/// One joint's share in moving a vertex.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Influence {
    /// The joint's place in a [`Pose`](super::Pose).
    pub joint: u16,
    /// Above zero. A vertex's weights sum to 1.
    pub weight: f32,
}

/// Joints and weights for every vertex of a mesh, any number of them for each.
///
/// Each vertex's weights are scaled to sum to 1. A weight that is negative or not finite is refused, and so is a joint
/// above 65,535. A vertex whose weights are all zero follows the first joint that it names.
///
/// ```
/// let skin = raypick::Skin::new(2, &[0u16, 1, 1, 0], &[3.0, 1.0, 1.0, 0.0])?;
/// assert_eq!((skin.vertex_count(), skin.joint_count()), (2, 2));
/// assert_eq!(skin.influences(0)[0].weight, 0.75);
/// # Ok::<(), raypick::Error>(())
/// ```
#[derive(Clone)]
pub struct Skin(Arc<SkinData>);

struct SkinData {
    /// Where each vertex's influences start, and then where the last one's end.
    starts: Vec<u32>,
    influences: Vec<Influence>,
    joint_count: usize,
    most_per_vertex: usize,
}

impl Skin {
    /// From flat arrays with `per_vertex` entries for each vertex. Flatten a `&[[u16; 4]]` with `as_flattened`.
    pub fn new<J: Copy + Into<u32>>(per_vertex: usize, joints: &[J], weights: &[f32]) -> Result<Self> {
        let fits = per_vertex > 0 && joints.len().is_multiple_of(per_vertex);
        require(fits, "the number of joints for each vertex", "does not divide the joint array", per_vertex)?;
        require_length(weights.len(), joints.len(), "joint weights")?;
        let vertices = joints.chunks(per_vertex).zip(weights.chunks(per_vertex));
        Self::from_vertices(vertices.map(|(joints, weights)| joints.iter().copied().zip(weights.iter().copied())))
    }

    /// From a list of `(joint, weight)` for each vertex. The lists may differ in length, but none may be empty.
    pub fn from_vertices<J: Into<u32>>(
        vertices: impl IntoIterator<Item = impl IntoIterator<Item = (J, f32)>>,
    ) -> Result<Self> {
        let mut data = SkinData { starts: vec![0], influences: Vec::new(), joint_count: 0, most_per_vertex: 0 };
        let mut given = Vec::new();
        for vertex in vertices {
            given.clear();
            given.extend(vertex.into_iter().map(|(joint, weight)| (joint.into(), f64::from(weight))));
            data.push(&mut given)?;
        }
        data.influences.shrink_to_fit();
        Ok(Self(Arc::new(data)))
    }

    /// How many vertices it moves.
    pub fn vertex_count(&self) -> usize {
        self.0.starts.len() - 1
    }

    /// How many joints a pose needs: one more than the highest that has any weight.
    pub fn joint_count(&self) -> usize {
        self.0.joint_count
    }

    /// A vertex's joints, each once and the heaviest first. Empty if there is no such vertex.
    #[inline]
    pub fn influences(&self, vertex: usize) -> &[Influence] {
        match self.0.starts.get(vertex..) {
            Some(&[start, end, ..]) => &self.0.influences[start as usize..end as usize],
            _ => &[],
        }
    }

    pub(super) fn most_per_vertex(&self) -> usize {
        self.0.most_per_vertex
    }
}

impl SkinData {
    /// Adds a vertex in a form that does not depend on the order of its joints. The copies of a vertex along a UV seam
    /// then land on the same bits, which keeps a posed mesh watertight.
    fn push(&mut self, given: &mut Vec<(u32, f64)>) -> Result<()> {
        let (vertex, start) = (self.starts.len() - 1, self.influences.len());
        let &(first, _) = given.first().ok_or_else(|| Error::invalid("a skin's vertex", "has no joints", vertex))?;
        for &(_, weight) in given.iter() {
            let value = format_args!("{weight} at vertex {vertex}");
            require(weight >= 0.0 && weight.is_finite(), "a joint weight", "is negative or not finite", value)?;
        }
        given.retain(|&(_, weight)| weight > 0.0);
        given.extend(given.is_empty().then_some((first, 1.0)));
        given.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));

        // Weights that are already normalised keep their bits, so a skin that is read out and put back is the same.
        let total: f64 = given.iter().map(|&(_, weight)| weight).sum();
        let divisor = if (total - 1.0).abs() <= 2.0 * F32_ROUNDING { 1.0 } else { total };
        for repeats in given.chunk_by(|a, b| a.0 == b.0) {
            let (joint, weight) = (repeats[0].0, repeats.iter().map(|&(_, weight)| weight).sum::<f64>() / divisor);
            let joint = u16::try_from(joint).map_err(|_| Error::invalid("a joint", "is above 65,535", joint))?;
            if weight as f32 > 0.0 {
                self.influences.push(Influence { joint, weight: weight as f32 });
                self.joint_count = self.joint_count.max(usize::from(joint) + 1);
            }
        }
        self.influences[start..].sort_by(|a, b| b.weight.total_cmp(&a.weight));

        let end = self.influences.len();
        self.most_per_vertex = self.most_per_vertex.max(end - start);
        self.starts.push(end.try_into().map_err(|_| Error::invalid("a skin", "has 2^32 weights or more", end))?);
        Ok(())
    }
}

impl fmt::Debug for Skin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Skin({} vertices, {} joints)", self.vertex_count(), self.joint_count())
    }
}
