//! Selecting, snapping and explaining.

use std::collections::BTreeMap;

use numpy::PyArray1;
use pyo3::prelude::*;
use raypick::detective::Question;
use raypick::{Angle, Coverage, Depth, Pixel, Region, SnapKind, Snapping};

use crate::camera::Camera;
use crate::hit::{Hit, Triple, triple};
use crate::refused;
use crate::world::Scene;

/// The fields of a `raypick.Snap`.
type SnapFields = (String, Triple, u64, i32, f64, Option<(Triple, Triple)>, Option<Triple>, Option<CircleFields>);

/// The fields of a `raypick.Circle`.
type CircleFields = (Triple, f64, Triple, Triple, f64);

/// The summary, the whole text, the hit, and each finding's object and sentence.
type ExplanationFields = (String, String, Option<Hit>, Vec<(Option<u64>, String)>);

/// A `raypick.Region`.
#[derive(FromPyObject)]
struct Outline {
    kind: String,
    points: Vec<[f64; 2]>,
    radius: f64,
}

impl Outline {
    fn region(self, through: bool, contained: bool) -> PyResult<Region> {
        let points: Vec<_> = self.points.into_iter().map(Pixel::Physical).collect();
        let region = match (&*self.kind, &points[..]) {
            ("rectangle", &[corner, opposite]) => Region::rectangle(corner, opposite),
            ("circle", &[center]) => Region::circle(center, self.radius),
            _ => Region::lasso(points),
        };
        let depth = if through { Depth::Through } else { Depth::Visible };
        let coverage = if contained { Coverage::Contained } else { Coverage::Touching };
        Ok(region.map_err(refused)?.with_depth(depth).with_coverage(coverage))
    }
}

#[pymethods]
impl Scene {
    fn select(
        &self,
        py: Python,
        camera: &Camera,
        outline: Outline,
        through: bool,
        contained: bool,
    ) -> PyResult<Vec<u64>> {
        let region = outline.region(through, contained)?;
        Ok(self.ask(py, |world| world.scene.select_ids(&camera.0, &region)))
    }

    /// The vertices or else the primitives in a region, by object.
    fn select_parts<'py>(
        &self,
        py: Python<'py>,
        camera: &Camera,
        outline: Outline,
        through: bool,
        contained: bool,
        vertices: bool,
    ) -> PyResult<BTreeMap<u64, Bound<'py, PyArray1<i64>>>> {
        let (region, mut found) = (outline.region(through, contained)?, BTreeMap::<u64, Vec<i64>>::new());
        self.ask(py, |world| {
            let select = if vertices { raypick::Scene::select_vertices } else { raypick::Scene::select_primitives };
            for selected in select(&world.scene, &camera.0, &region) {
                let (numbers, own) = (found.entry(selected.id).or_default(), selected.indices.iter().copied());
                if vertices {
                    let piece = world.buffers(selected.id)?.into_iter().find(|it| it.piece == selected.object);
                    numbers.extend(own.filter_map(|vertex| Some(piece.as_ref()?.vertex(vertex as usize) as i64)));
                } else {
                    numbers.extend(own.map(|primitive| i64::from(world.number(selected.object, Some(primitive)))));
                }
            }
            found.values_mut().for_each(|numbers| numbers.sort_unstable());
            PyResult::Ok(())
        })?;
        Ok(found.into_iter().map(|(id, numbers)| (id, PyArray1::from_vec(py, numbers))).collect())
    }

    fn snap(
        &self,
        py: Python,
        camera: &Camera,
        pixel: [f64; 2],
        radius: f64,
        crease: f64,
        kinds: Option<Vec<String>>,
    ) -> PyResult<Option<SnapFields>> {
        let mut snapping = Snapping::new().with_radius(radius).with_crease(Angle::degrees(crease));
        if let Some(names) = kinds {
            snapping = snapping.with_kinds(&names.iter().map(|name| snap_kind(name)).collect::<PyResult<Vec<_>>>()?);
        }
        Ok(self.ask(py, |world| {
            let snap = world.scene.snap(&camera.0, Pixel::Physical(pixel), snapping)?;
            let (primitive, edge) =
                (world.number(snap.object, snap.primitive), snap.edge.map(|ends| ends.map(triple).into()));
            Some((
                snap.kind.to_string(),
                triple(snap.point),
                snap.id,
                primitive,
                snap.pixels,
                edge,
                snap.normal.map(triple),
                snap.circle.map(|it| {
                    (
                        triple(it.center),
                        it.radius,
                        triple(it.axis),
                        triple(it.start),
                        it.sweep.to_radians().to_degrees(),
                    )
                }),
            ))
        }))
    }

    fn explain(&self, py: Python, camera: &Camera, pixel: [f64; 2], about: Option<u64>) -> ExplanationFields {
        self.ask(py, |world| {
            let names = |_, id| world.objects.get(&id)?.name.as_deref().map(raypick_io::printable);
            let question = Question::at(Pixel::Physical(pixel)).with_names(&names);
            let explanation = world.scene.explain(&camera.0, about.into_iter().fold(question, Question::about_id));
            let findings = explanation.findings.iter().map(|finding| (finding.subject.id, finding.to_string()));
            let hit = explanation.hit.map(|hit| Hit::of(world, &hit));
            (explanation.summary(), explanation.to_string(), hit, findings.collect())
        })
    }
}

fn snap_kind(name: &str) -> PyResult<SnapKind> {
    let known = || SnapKind::ALL.map(|kind| kind.to_string()).join(", ");
    let found = SnapKind::ALL.into_iter().find(|kind| kind.to_string() == name);
    found.ok_or_else(|| refused(format!("kinds may hold {}; got {name:?}", known())))
}
