//! Rays, and their hits as numbers.

use std::cell::Cell;

use raypick::{Geometry, Hit, Options, Ray, Vec3};
use wasm_bindgen::prelude::*;

use crate::view::View;
use crate::world::World;
use crate::{Result, mailbox};

thread_local! {
    static RAY: Cell<Option<Ray>> = const { Cell::new(None) };
}

/// Sets the ray of the casts that follow.
#[wasm_bindgen]
#[expect(clippy::too_many_arguments, reason = "an array would be allocated for each pick")]
pub fn aim(x: f64, y: f64, z: f64, dx: f64, dy: f64, dz: f64, near: f64, far: f64) -> Result {
    RAY.set(Some(Ray::new([x, y, z], [dx, dy, dz])?.with_range(near..=far)?));
    Ok(())
}

fn aimed() -> Result<Ray> {
    RAY.get().ok_or_else(|| JsError::new("no ray has been aimed"))
}

/// Each returns the address of a [reply](mailbox::reply) of hits.
#[wasm_bindgen]
impl World {
    /// The nearest hit on a surface, or all of them.
    pub fn cast(&self, is_first_enough: bool) -> Result<usize> {
        let ray = &aimed()?;
        Ok(self.ask(Options::new(), |query| {
            if is_first_enough {
                self.reply(query.cast(ray).as_slice(), ray.direction())
            } else {
                self.reply(&query.cast_all(ray), ray.direction())
            }
        }))
    }

    /// The lines and points within so many world units of the ray.
    pub fn strokes_along(&self, reach: f64) -> Result<usize> {
        let ray = &aimed()?;
        Ok(self.reply(&self.ask(Options::new(), |query| query.strokes_along(ray, reach)), ray.direction()))
    }

    /// Those that are drawn within so many pixels of where the camera sees the ray.
    pub fn strokes_around(&self, view: &View, radius: f64) -> Result<usize> {
        let ray = &aimed()?;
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
    /// The layout of a hit is also in `../src/engine/reply.ts`. `sight` is the direction in which the hits were looked at.
    pub(crate) fn reply(&self, hits: &[Hit], sight: Vec3) -> usize {
        mailbox::reply(|numbers| {
            for hit in hits {
                let (slot, primitive) = (self.slot_of(hit.object, hit.id), hit.primitive().unwrap_or(0));
                let (vertices, [a, b, c]) = self.triangle(hit).unwrap_or_default();
                let local_from_world = self.scene.transform(hit.object).and_then(|matrix| matrix.inverse());
                let fields: [[f64; 3]; 7] = [
                    [slot as f64, primitive.into(), hit.distance],
                    hit.point.to(),
                    hit.normal.to(),
                    hit.triangle().map_or([0.0; 3], |triangle| triangle.barycentric),
                    vertices.map(f64::from),
                    (b - a).cross(c - a).normalized().unwrap_or_default().to(),
                    local_from_world.map_or(Vec3::ZERO, |matrix| matrix.transform_vector(sight)).to(),
                ];
                numbers.extend_from_slice(fields.as_flattened());
            }
        })
    }

    /// The numbers of the vertices of a hit's triangle, and where they are in its own space.
    fn triangle(&self, hit: &Hit) -> Option<([u32; 3], [Vec3; 3])> {
        let index = hit.triangle()?.index as usize;
        match &self.scene.get(hit.object)?.geometry {
            Geometry::Mesh(mesh) => mesh.triangle_vertices(index).zip(mesh.triangle(index)),
            Geometry::Posed(posed) => posed.rig().mesh().triangle_vertices(index).zip(posed.triangle(index)),
            _ => None,
        }
    }
}
