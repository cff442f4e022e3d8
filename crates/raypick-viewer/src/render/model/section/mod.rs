//! What a section plane leaves to be drawn: an outline on every surface, and a cap on each capped object.
//!
//! They are cut from the scene that is picked, and drawn as a small model of their own.

mod fill;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec2, DVec3};
use raypick::{Aabb, Handle, Plane, Scene, Vec3};
use raypick_io::{Material, Mesh, Model, Node, Part, Topology};

use super::{GpuModel, next_version};
use crate::Error;
use crate::math::dvec3;

const CAP_COLOR: [f32; 4] = [0.52, 0.13, 0.09, 1.0];
const OUTLINE_COLOR: [f32; 4] = [1.0, 0.8, 0.62, 1.0];

/// The plane that was cut, and its caps and outlines.
pub struct Section {
    plane: Plane,
    model: Box<GpuModel>,
}

impl GpuModel {
    /// Adds the outline and the [caps](raypick::Object::capped) of the first section of `scene`, which is the
    /// [`ModelScene`](raypick_io::ModelScene) of this model and pose. They last until the next pose. Draw them with
    /// that plane as the [shot's](crate::render::Shot::section). The scene is left as it was.
    pub fn follow_section(&mut self, scene: &mut Scene) -> Result<(), Error> {
        let plane = scene.sections().first().copied();
        if plane == self.section_plane() {
            return Ok(());
        }
        (self.section, self.version) = (None, next_version());
        let Some(plane) = plane else { return Ok(()) };

        let material = |base_color| Material { base_color, double_sided: true, ..Material::default() };
        let mut model = Model { materials: [CAP_COLOR, OUTLINE_COLOR].map(material).to_vec(), ..Model::default() };
        let mut nodes = Vec::new();
        for (handle, chords) in uncut(scene, |scene| chords(scene, plane))? {
            let Some(object) = scene.get(handle) else { continue };
            let parts = parts(&chords, plane, object.capped);
            model.roots.push(nodes.len());
            model.nodes.push(Node { mesh: Some(nodes.len()), ..Node::default() });
            model.meshes.push(Mesh { name: String::new(), parts });
            nodes.push(object.id as u32);
        }
        let mut on_gpu = Self::with_cuts(&self.gpu, &model, &model.pose(None), self.cut_buffer.clone())?;
        on_gpu.posed.items.iter_mut().for_each(|item| item.lay_in_section(&nodes));
        self.gpu.queue.write_buffer(&on_gpu.item_buffer, 0, bytemuck::cast_slice(&on_gpu.posed.items));
        self.section = Some(Section { plane, model: Box::new(on_gpu) });
        Ok(())
    }

    /// The plane that it last [followed](Self::follow_section).
    pub(crate) fn section_plane(&self) -> Option<Plane> {
        self.section.as_ref().map(|section| section.plane)
    }

    /// Itself, and then its section's model.
    pub(in crate::render) fn with_section(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(self.section.as_ref().map(|section| &*section.model))
    }
}

/// Asks a scene with all of its sections taken away, since a search gives only what they leave.
fn uncut<T>(scene: &mut Scene, ask: impl FnOnce(&Scene) -> T) -> raypick::Result<T> {
    let shared = scene.sections().to_vec();
    let cut = scene.iter().filter(|(_, object)| !object.sections.is_empty());
    let own: Vec<_> = cut.map(|(handle, object)| (handle, object.sections.clone())).collect();
    own.iter().try_for_each(|(handle, _)| scene.modify(*handle, |object| object.sections.clear()))?;
    scene.set_sections(None);
    let answer = ask(scene);
    scene.set_sections(shared);
    own.into_iter().try_for_each(|(handle, planes)| scene.modify(handle, |object| object.sections = planes))?;
    Ok(answer)
}

/// For each object, where its triangles cross the plane. On a closed mesh these join end to start, in loops.
fn chords(scene: &Scene, plane: Plane) -> BTreeMap<Handle, Vec<[Vec3; 2]>> {
    let mut chords = BTreeMap::<_, Vec<_>>::new();
    let straddles = |bounds: Aabb| {
        plane.signed_distance(bounds.center()).abs() <= 0.500_001 * bounds.size().dot(plane.normal().abs())
    };
    scene.search(
        |bounds| straddles(bounds).then_some(0.0),
        |piece| {
            if let &[a, b, c] = piece.corners {
                // Both triangles at an edge work from its kept end, so they find the very same point.
                let crossing = |kept: Vec3, gone: Vec3| {
                    let [above, below] = [kept, gone].map(|corner| plane.signed_distance(corner));
                    (above > 0.0 && below <= 0.0).then(|| gone + (kept - gone) * (below / (below - above)))
                };
                let edges = [(a, b), (b, c), (c, a)];
                let leaving = edges.iter().find_map(|&(from, to)| crossing(from, to));
                if let Some(ends) = leaving.zip(edges.iter().find_map(|&(from, to)| crossing(to, from))) {
                    chords.entry(piece.object).or_default().push(ends.into());
                }
            }
            f64::INFINITY
        },
    );
    chords
}

/// One object's outline, and its cap.
fn parts(chords: &[[Vec3; 2]], plane: Plane, is_capped: bool) -> Vec<Part> {
    let origin = dvec3(chords[0][0]);
    let part = |topology, material, positions: Vec<DVec3>| Part {
        topology,
        origin: origin.into(),
        positions: Arc::new(positions.iter().map(|position| position.as_vec3().into()).collect()),
        material: Some(material),
        ..Part::default()
    };
    let ends = || chords.as_flattened().iter().map(|&end| dvec3(end) - origin);
    let mut parts = vec![part(Topology::Lines, 1, ends().collect())];
    if is_capped {
        let (u, v) = dvec3(plane.normal()).any_orthonormal_pair();
        let flat: Vec<_> = ends().map(|end| DVec2::new(end.dot(u), end.dot(v))).collect();
        let corners = fill::triangles(flat.as_chunks().0).into_iter().map(|corner| u * corner.x + v * corner.y);
        parts.push(part(Topology::Triangles, 0, corners.collect()));
    }
    parts
}
