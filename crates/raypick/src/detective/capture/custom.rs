//! A caller's own shape, recorded by its answers and played back from them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::answers::TOLERANCE;
use super::buffers::{Packer, Unpacker};
use super::closest::Closest;
use super::error::Result;
use super::schema::{Approximation, ByBox, Custom, CustomCrossing, CustomRay, CustomUv, Real};
use crate::error::require_length;
use crate::geometry::{BoxContents, Buffer, CustomShape, each_crossing};
use crate::math::{Aabb, Ray, Vec3};

type Triangles = Buffer<[[f64; 3]; 3]>;

/// By the number of segments that was asked for.
type Approximations = BTreeMap<u32, Triangles>;

/// A vector as a key.
type Bits = [u64; 3];

fn bits(vector: Vec3) -> Bits {
    vector.to_array().map(f64::to_bits)
}

/// A shape as the file holds it before it has been asked anything.
pub(super) fn unasked(shape: &dyn CustomShape) -> Custom {
    let [min, max] = [shape.bounds().min, shape.bounds().max].map(|corner| corner.to_array().map(Real));
    let primitives = shape.primitive_count();
    Custom { min, max, rays: Vec::new(), approximations: Vec::new(), primitives, uvs: Vec::new(), by_box: None }
}

/// Passes questions on to a caller's shape, and keeps the answers.
#[derive(Debug)]
pub(super) struct ShapeRecorder {
    shape: Arc<dyn CustomShape>,
    answers: Mutex<Answers>,
}

#[derive(Debug, Default)]
struct Answers {
    /// By their origins and directions.
    rays: BTreeMap<[Bits; 2], CustomRay>,
    approximations: Approximations,
    /// By their points, normals and primitives.
    uvs: BTreeMap<([Bits; 2], Option<u32>), CustomUv>,
    /// The triangles that came by box, each after its primitive. The boxes only save time, so they are not kept.
    by_box: BTreeSet<(u32, [Bits; 3])>,
}

impl ShapeRecorder {
    pub fn new(shape: Arc<dyn CustomShape>) -> Self {
        Self { shape, answers: Mutex::default() }
    }

    /// Moves its answers into the file.
    pub fn write(&self, custom: &mut Custom, packer: &mut Packer) -> Result<()> {
        let Answers { rays, approximations, uvs, by_box } = std::mem::take(&mut *self.answers());
        (custom.rays, custom.uvs) = (rays.into_values().collect(), uvs.into_values().collect());
        for (segments, triangles) in approximations.into_iter().filter(|(_, triangles)| !triangles.is_empty()) {
            custom.approximations.push(Approximation { segments, triangles: packer.add(triangles.iter().copied())? });
        }
        if self.answers_by_box() {
            custom.by_box = Some(ByBox {
                triangles: packer.add(by_box.iter().map(|(_, corners)| corners.map(|at| at.map(f64::from_bits))))?,
                primitives: packer.add(by_box.iter().map(|&(primitive, _)| primitive))?,
            });
        }
        Ok(())
    }

    fn answers(&self) -> MutexGuard<'_, Answers> {
        self.answers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl CustomShape for ShapeRecorder {
    fn bounds(&self) -> Aabb {
        self.shape.bounds()
    }

    fn cross(&self, ray: &Ray, crossing: &mut dyn FnMut(f64, Vec3)) {
        self.cross_numbered(ray, &mut |distance, normal, _| crossing(distance, normal));
    }

    fn triangles(&self, segments: usize) -> Vec<[Vec3; 3]> {
        let triangles = self.shape.triangles(segments);
        let plain = triangles.iter().map(|corners| corners.map(Vec3::to_array)).collect();
        self.answers().approximations.insert(segments as u32, plain);
        triangles
    }

    fn primitive_count(&self) -> u32 {
        self.shape.primitive_count()
    }

    /// The shape is asked about the whole line, since a ray's range depends on the order of the search.
    fn cross_numbered(&self, ray: &Ray, crossing: &mut dyn FnMut(f64, Vec3, u32)) {
        let mut crossings = Vec::new();
        each_crossing(&*self.shape, &ray.whole_line(), &mut |distance, normal, number| {
            if distance.is_finite() && normal.is_finite() {
                let primitive = number.unwrap_or(0);
                crossings.push(CustomCrossing { distance, normal: normal.into(), primitive });
                crossing(distance, normal, primitive);
            }
        });
        let answer = CustomRay { origin: ray.origin.into(), direction: ray.direction.into(), crossings };
        self.answers().rays.insert([ray.origin, ray.direction].map(bits), answer);
    }

    fn uv(&self, point: Vec3, normal: Vec3, primitive: Option<u32>) -> Option<[f64; 2]> {
        let uv = self.shape.uv(point, normal, primitive)?;
        if point.is_finite() && uv.iter().all(|share| share.is_finite()) {
            let answer = CustomUv { point: point.into(), normal: normal.into(), primitive, uv };
            self.answers().uvs.insert(([point, normal].map(bits), primitive), answer);
        }
        Some(uv)
    }

    fn answers_by_box(&self) -> bool {
        self.shape.answers_by_box()
    }

    fn open_box(&self, bounds: Aabb, contents: &mut BoxContents) {
        self.shape.open_box(bounds, contents);
        let triangles = contents.triangles.iter().map(|&(primitive, corners)| (primitive, corners.map(bits)));
        self.answers().by_box.extend(triangles);
    }
}

/// Stands for a caller's shape. A ray that the shape was never asked about misses it.
#[derive(Debug)]
pub(super) struct RecordedShape {
    bounds: Aabb,
    rays: Closest<CustomRay>,
    approximations: Approximations,
    primitives: u32,
    uvs: Closest<CustomUv>,
    by_box: Option<(Buffer<u32>, Triangles)>,
}

impl RecordedShape {
    pub fn read(custom: &Custom, unpacker: &mut Unpacker) -> Result<Self> {
        let [min, max] = [custom.min, custom.max].map(|corner| Vec3::from(corner.map(|Real(at)| at)));
        let rays = custom.rays.iter().map(|ray| (Vec3::from(ray.origin) + Vec3::from(ray.direction), ray.clone()));
        let known = custom.approximations.iter().map(|known| Ok((known.segments, unpacker.get(known.triangles)?)));
        let mut shape = Self {
            bounds: Aabb { min, max },
            rays: Closest::new(rays),
            approximations: known.collect::<Result<_>>()?,
            primitives: custom.primitives,
            uvs: Closest::new(custom.uvs.iter().map(|known| (known.point.into(), known.clone()))),
            by_box: None,
        };
        if let Some(ByBox { triangles, primitives }) = custom.by_box {
            let (primitives, triangles): (Buffer<u32>, Triangles) =
                (unpacker.get(primitives)?, unpacker.get(triangles)?);
            require_length(
                primitives.len(),
                triangles.len(),
                "primitives, one for each of a custom shape's triangles",
            )?;
            // A viewer that asks for its triangles is given these.
            shape.approximations.entry(0).or_insert_with(|| triangles.clone());
            shape.by_box = Some((primitives, triangles));
        }
        Ok(shape)
    }
}

/// How far a point and a direction are from recorded ones.
fn gap([point, direction]: [Vec3; 2], known: [[f64; 3]; 2]) -> f64 {
    point.distance(known[0].into()) / point.length().max(f64::MIN_POSITIVE) + direction.distance(known[1].into())
}

impl CustomShape for RecordedShape {
    fn bounds(&self) -> Aabb {
        self.bounds
    }

    fn cross(&self, ray: &Ray, crossing: &mut dyn FnMut(f64, Vec3)) {
        self.cross_numbered(ray, &mut |distance, normal, _| crossing(distance, normal));
    }

    fn triangles(&self, segments: usize) -> Vec<[Vec3; 3]> {
        let known = &self.approximations;
        let nearest = known.range(segments as u32..).next().or(known.last_key_value());
        nearest.map_or_else(Vec::new, |(_, all)| all.iter().map(|corners| corners.map(Vec3::from)).collect())
    }

    fn primitive_count(&self) -> u32 {
        self.primitives
    }

    fn cross_numbered(&self, ray: &Ray, crossing: &mut dyn FnMut(f64, Vec3, u32)) {
        let gap = |known: &CustomRay| gap([ray.origin, ray.direction], [known.origin, known.direction]);
        let nearest = self.rays.find(ray.origin + ray.direction, gap);
        for known in nearest.filter(|known| gap(known) <= TOLERANCE).iter().flat_map(|known| &known.crossings) {
            crossing(known.distance, known.normal.into(), known.primitive);
        }
    }

    fn uv(&self, point: Vec3, normal: Vec3, primitive: Option<u32>) -> Option<[f64; 2]> {
        let gap = |known: &CustomUv| {
            if known.primitive == primitive { gap([point, normal], [known.point, known.normal]) } else { f64::INFINITY }
        };
        self.uvs.find(point, gap).filter(|known| gap(known) <= TOLERANCE).map(|known| known.uv)
    }

    fn answers_by_box(&self) -> bool {
        self.by_box.is_some()
    }

    fn open_box(&self, _bounds: Aabb, contents: &mut BoxContents) {
        let Some((primitives, triangles)) = &self.by_box else { return };
        for (&primitive, corners) in primitives.iter().zip(triangles.iter()) {
            contents.add_triangle(primitive, corners.map(Vec3::from));
        }
    }
}
