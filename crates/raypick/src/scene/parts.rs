//! Ranges of an object's triangles that have sides and cut-outs of their own, as its materials do.

use std::fmt;
use std::ops::{Deref, Range};
use std::sync::Arc;

use super::{Object, Sides};
use crate::error::{Result, require};
use crate::geometry::{Cutout, Form, Geometry};

/// A part's number must fit in the bytes that a hit has to spare.
const MAX_PARTS: usize = 1 << 16;

/// A range of an object's triangles. Its sides and its cut-out apply there, in place of the object's own.
///
/// ```
/// use raypick::{Matrix4, Mesh, Object, ObjectPart, Ray, Scene, Sides, Vec3};
///
/// let square = Mesh::new([[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]], [0, 1, 2, 0, 2, 3])?;
/// let parts = [ObjectPart::new(0..1).with_sides(Sides::Front), ObjectPart::new(1..2)];
/// let mut scene = Scene::new();
/// scene.insert(Object::new(square).with_parts(parts), Matrix4::IDENTITY)?;
///
/// assert_eq!(scene.cast(&Ray::new([0.9, 0.1, -1.0], Vec3::Z)?), None);
/// assert_eq!(scene.cast(&Ray::new([0.1, 0.9, -1.0], Vec3::Z)?).unwrap().part, Some(1));
/// # Ok::<(), raypick::Error>(())
/// ```
#[doc(alias = "submesh", alias = "material")]
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ObjectPart {
    /// The numbers of its triangles. For a range of an index buffer, divide both ends by 3.
    pub triangles: Range<u32>,
    /// Which of their faces are drawn.
    pub sides: Sides,
    /// Their alpha test.
    pub cutout: Option<Cutout>,
}

impl ObjectPart {
    /// Two-sided triangles with no cut-out.
    pub fn new(triangles: Range<u32>) -> Self {
        Self { triangles, sides: Sides::Both, cutout: None }
    }

    /// Sets [`sides`](Self::sides).
    #[must_use]
    pub fn with_sides(self, sides: Sides) -> Self {
        Self { sides, ..self }
    }

    /// Sets [`cutout`](Self::cutout).
    #[must_use]
    pub fn with_cutout(self, cutout: Cutout) -> Self {
        Self { cutout: Some(cutout), ..self }
    }

    fn finish(&self) -> Finish {
        Finish { sides: self.sides, has_cutout: self.cutout.is_some() }
    }
}

/// An object's parts, in the order of their triangles. It reads as a slice, and clones share it. To change it, `collect`
/// a new one.
#[derive(Clone, Default)]
pub struct ObjectParts(Option<Arc<PartList>>);

/// The parts, and what a query asks about all of them at once.
struct PartList {
    parts: Vec<ObjectPart>,
    /// How many triangles they hold.
    triangles: usize,
    /// The finish that they all have, if they agree.
    common: Option<Finish>,
    any_is_one_sided: bool,
    any_has_cutout: bool,
}

/// All that the rasteriser needs to know about how some triangles are drawn.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Finish {
    pub sides: Sides,
    pub has_cutout: bool,
}

impl ObjectParts {
    /// The number of the part that holds a triangle, if one does.
    #[inline]
    pub fn find(&self, triangle: u32) -> Option<u16> {
        let parts = &self.0.as_ref()?.parts;
        let number = parts.partition_point(|part| part.triangles.end <= triangle);
        parts.get(number).filter(|part| part.triangles.start <= triangle).and(number.try_into().ok())
    }

    pub(super) fn check(&self, geometry: &Geometry) -> Result<()> {
        let Some(last) = self.last() else { return Ok(()) };
        require(matches!(geometry.form(), Form::Triangles), "the object's parts", "need triangles", geometry)?;
        require(self.len() <= MAX_PARTS, "the number of the object's parts", "is more than 65,536", self.len())?;
        let mut end = 0;
        for ObjectPart { triangles, cutout, .. } in self.iter() {
            require(triangles.start <= triangles.end, "a part", "ends before it starts", triangles)?;
            require(end <= triangles.start, "a part", "starts before the previous one ends", (triangles, end))?;
            cutout.iter().try_for_each(|cutout| cutout.check(geometry))?;
            end = triangles.end;
        }
        let count = geometry.primitives().count();
        require(end as usize <= count, "a part", "goes past the last triangle", (&last.triangles, count))
    }
}

impl FromIterator<ObjectPart> for ObjectParts {
    fn from_iter<I: IntoIterator<Item = ObjectPart>>(parts: I) -> Self {
        let parts = Vec::from_iter(parts);
        let Some(first) = parts.first().map(ObjectPart::finish) else { return Self(None) };
        Self(Some(Arc::new(PartList {
            triangles: parts.iter().map(|part| part.triangles.len()).fold(0, usize::saturating_add),
            common: parts.iter().all(|part| part.finish() == first).then_some(first),
            any_is_one_sided: parts.iter().any(|part| part.sides != Sides::Both),
            any_has_cutout: parts.iter().any(|part| part.cutout.is_some()),
            parts,
        })))
    }
}

impl Deref for ObjectParts {
    type Target = [ObjectPart];

    #[inline]
    fn deref(&self) -> &[ObjectPart] {
        self.0.as_ref().map_or(&[], |list| &list.parts)
    }
}

impl fmt::Debug for ObjectParts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.deref().fmt(f)
    }
}

/// How an object is drawn at a triangle. `None` stands for what is no triangle, such as a cap: the object's own flags apply.
impl Object {
    #[inline]
    pub(crate) fn part_at(&self, triangle: Option<u32>) -> Option<u16> {
        self.parts.find(triangle?)
    }

    #[inline]
    pub(crate) fn sides_at(&self, triangle: Option<u32>) -> Sides {
        self.part_at(triangle).map_or(self.sides, |part| self.parts[usize::from(part)].sides)
    }

    #[inline]
    pub(crate) fn cutout_at(&self, triangle: Option<u32>) -> Option<&Cutout> {
        self.part_at(triangle).map_or(&self.cutout, |part| &self.parts[usize::from(part)].cutout).as_ref()
    }

    pub(crate) fn finish_at(&self, triangle: Option<u32>) -> Finish {
        let own = Finish { sides: self.sides, has_cutout: self.cutout.is_some() };
        self.part_at(triangle).map_or(own, |part| self.parts[usize::from(part)].finish())
    }

    /// The finish of all its triangles, if they have the same one.
    pub(crate) fn common_finish(&self) -> Option<Finish> {
        let own = self.finish_at(None);
        let Some(list) = &self.parts.0 else { return Some(own) };
        list.common.filter(|&common| common == own || list.triangles == self.geometry.primitives().count())
    }

    /// Whether it, or any of its parts, has a side that is not drawn.
    #[inline]
    pub(crate) fn has_culled_side(&self) -> bool {
        self.sides != Sides::Both || self.parts.0.as_ref().is_some_and(|list| list.any_is_one_sided)
    }

    /// Whether it, or any of its parts, has a cut-out.
    #[inline]
    pub(crate) fn has_cutout(&self) -> bool {
        self.cutout.is_some() || self.parts.0.as_ref().is_some_and(|list| list.any_has_cutout)
    }

    /// A copy with nothing culled or cut out. It has no parts, so its hits name none.
    pub(crate) fn bare(&self) -> Self {
        Self { sides: Sides::Both, cutout: None, parts: ObjectParts::default(), ..self.clone() }
    }
}
