//! Rays, and their hits as numbers.

use raypick::{Geometry, Hit, Matrix4, Options, Ray, Vec3};
use wasm_bindgen::prelude::*;

use crate::view::View;
use crate::world::World;
use crate::{Result, mailbox};

/// In an object that is flatter than this, a world normal has too few digits left to give the local one.
const FLATNESS: f64 = 1e-6;

/// Each takes the ray in the mailbox, and returns the address of a [reply](mailbox::reply) of hits.
#[wasm_bindgen]
impl World {
    /// The nearest hit on a surface, or all of them. It may be [refused](mailbox::or_zero).
    pub fn cast(&self, is_first_enough: bool) -> usize {
        mailbox::or_zero(mailbox::ray().map(|ray| self.cast_and_reply(&ray, is_first_enough, &|_| ())))
    }

    /// The same, with the whole world placed by the matrix in the mailbox, which has an inverse. The hits' normals stay in
    /// this world's own space.
    pub fn cast_placed(&self, is_first_enough: bool) -> usize {
        mailbox::or_zero(mailbox::ray().and_then(|ray| {
            let own_from_outer = mailbox::matrix().inverse().unwrap_or(Matrix4::IDENTITY);
            let step = own_from_outer.transform_vector(ray.direction());
            let (speed, (near, far)) = (step.length(), ray.range().into_inner());
            let own =
                Ray::new(own_from_outer.transform_point(ray.origin()), step)?.with_range(near * speed..=far * speed)?;
            Ok(self.cast_and_reply(&own, is_first_enough, &|hit| {
                hit.distance /= speed;
                hit.point = ray.at(hit.distance);
            }))
        }))
    }

    /// The lines and points within so many world units of the ray.
    pub fn strokes_along(&self, reach: f64) -> Result<usize> {
        let ray = &mailbox::ray()?;
        Ok(self.reply(&self.ask(Options::new(), |query| query.strokes_along(ray, reach)), ray.direction()))
    }

    /// Those that are drawn within so many pixels of where the camera sees the ray.
    pub fn strokes_around(&self, view: &View, radius: f64) -> Result<usize> {
        let ray = &mailbox::ray()?;
        // A step that is not lost in the rounding of the origin.
        let pointer = view.0.project(ray.at(1.0 + ray.origin().length()));
        let mut hits = pointer.map_or_else(Vec::new, |pointer| {
            self.ask(Options::new().with_radius(radius), |query| query.strokes_around(&view.0, pointer.pixel()))
        });
        hits.iter_mut().for_each(|hit| hit.distance = (hit.point - ray.origin()).dot(ray.direction()));
        hits.retain(|hit| ray.range().contains(&hit.distance));
        Ok(self.reply(&hits, ray.direction()))
    }
}

impl World {
    fn cast_and_reply(&self, ray: &Ray, is_first_enough: bool, adjust: &dyn Fn(&mut Hit)) -> usize {
        let reply = |hits: &mut [Hit]| {
            hits.first().inspect(|hit| self.note_hit(self.slot_of(hit.object, hit.id)));
            hits.iter_mut().for_each(adjust);
            self.reply(hits, ray.direction())
        };
        self.ask(Options::new(), |query| {
            if is_first_enough { reply(query.cast(ray).as_mut_slice()) } else { reply(&mut query.cast_all(ray)) }
        })
    }

    /// The layout of a hit is also in `../src/engine/reply.ts`. `sight` is the direction in which the hits were looked at.
    pub(crate) fn reply(&self, hits: &[Hit], sight: Vec3) -> usize {
        mailbox::reply(|numbers| {
            for hit in hits {
                let (slot, primitive) = (self.slot_of(hit.object, hit.id), hit.primitive().unwrap_or(0));
                let geometry = self.scene.get(hit.object).map(|object| &object.geometry);
                let triangle = geometry.zip(hit.triangle().map(|triangle| triangle.index as usize));
                let (normal, sight) =
                    self.matrix_in(slot).map_or_else(Default::default, |matrix| to_local(matrix, hit.normal, sight));
                let fields: [[f64; 3]; 7] = [
                    [slot as f64, primitive.into(), hit.distance],
                    hit.point.to(),
                    hit.normal.to(),
                    hit.triangle().map_or([0.0; 3], |triangle| triangle.barycentric),
                    triangle.and_then(vertices_of).unwrap_or_default().map(f64::from),
                    normal.or_else(|| triangle.and_then(normal_of)).unwrap_or_default().to(),
                    sight.to(),
                ];
                numbers.extend_from_slice(fields.as_flattened());
            }
        })
    }
}

fn vertices_of((geometry, triangle): (&Geometry, usize)) -> Option<[u32; 3]> {
    match geometry {
        Geometry::Mesh(mesh) => mesh.triangle_vertices(triangle),
        Geometry::Posed(posed) => posed.rig().mesh().triangle_vertices(triangle),
        _ => None,
    }
}

fn normal_of((geometry, triangle): (&Geometry, usize)) -> Option<Vec3> {
    let [a, b, c] = match geometry {
        Geometry::Mesh(mesh) => mesh.triangle(triangle)?,
        Geometry::Posed(posed) => posed.triangle(triangle)?,
        _ => return None,
    };
    (b - a).cross(c - a).normalized()
}

/// A world normal and a world direction in an object's own space. The normal is of unit length, and is lost if the object is
/// flattened. The direction has any length, so Cramer's rule needs only the sign of the determinant.
fn to_local(world_from_local: &Matrix4, normal: Vec3, direction: Vec3) -> (Option<Vec3>, Vec3) {
    let axes @ [x, y, z] = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| world_from_local.transform_vector(axis));
    let rows = [y.cross(z), z.cross(x), x.cross(y)];
    let (volume, longest) = (rows[0].dot(x), x.dot(x).max(y.dot(y)).max(z.dot(z)));
    let is_solid = volume * volume > FLATNESS * FLATNESS * longest * longest * longest;
    let normal = Vec3::from(axes.map(|axis| axis.dot(normal))).normalized().filter(|_| is_solid);
    (normal, Vec3::from(rows.map(|row| row.dot(direction))) * volume.signum())
}
