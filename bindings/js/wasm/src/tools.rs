//! The questions that a raycaster does not need. Pixels are CSS pixels from the canvas's top left corner.

use raypick::detective::{Part, Parts, Question};
use raypick::draw::Color;
use raypick::{Angle, Coverage, Depth, Options, Pixel, Region, SnapKind, Snapping, Vec3};
use wasm_bindgen::prelude::*;

use crate::Result;
use crate::view::View;
use crate::world::World;

#[wasm_bindgen]
extern "C" {
    /// Says what the objects are called.
    #[wasm_bindgen(typescript_type = "{ name(owner: number): string }")]
    pub type Names;

    #[wasm_bindgen(method)]
    fn name(this: &Names, owner: usize) -> String;
}

/// A frozen pick.
#[wasm_bindgen(getter_with_clone)]
pub struct Explained {
    pub summary: String,
    /// The address of a reply with the hit, if there is one.
    pub hit: usize,
    /// A sentence for each finding, and the owner that it is about, or -1.
    pub sentences: Vec<String>,
    pub owners: Vec<i32>,
    /// Each has x, y and z, and then red, green, blue and alpha from 0 to 1, for every vertex.
    pub points: Vec<f64>,
    pub segments: Vec<f64>,
    pub triangles: Vec<f64>,
    /// An eye and a target that show the ray from the side.
    pub side_view: Vec<f64>,
}

#[wasm_bindgen]
impl World {
    /// The address of a reply with what is seen at a pixel.
    pub fn pick(&self, view: &View, x: f64, y: f64, radius: f64, surface_radius: f64) -> Result<usize> {
        let (pixel, options) = (Pixel::logical(x, y), Options::new().with_radius(radius));
        let hit = self.ask(options.with_surface_radius(surface_radius), |query| query.pick(&view.0, pixel));
        Ok(self.reply(hit.as_slice(), view.0.ray(pixel)?.direction()))
    }

    /// The address of a reply with the closest point.
    pub fn closest_point(&self, x: f64, y: f64, z: f64, max_distance: f64) -> usize {
        let hit = self.ask(Options::new(), |query| query.closest_point_within([x, y, z], max_distance));
        self.reply(hit.as_slice(), hit.map_or(Vec3::ZERO, |hit| hit.point - Vec3::new(x, y, z)))
    }

    /// The owners in a lasso, or in the rectangle between a path's two points.
    pub fn select(
        &self,
        view: &View,
        path: &[f64],
        is_rectangle: bool,
        is_through: bool,
        is_contained: bool,
    ) -> Result<Vec<u32>> {
        let path: Vec<_> = path.as_chunks().0.iter().map(|&[x, y]| Pixel::logical(x, y)).collect();
        let region = match path[..] {
            [corner, opposite] if is_rectangle => Region::rectangle(corner, opposite),
            _ => Region::lasso(path),
        };
        let region = region?
            .with_depth(if is_through { Depth::Through } else { Depth::Visible })
            .with_coverage(if is_contained { Coverage::Contained } else { Coverage::Touching });
        let owners = self.ask(Options::new(), |query| query.select_ids(&view.0, &region));
        Ok(owners.into_iter().map(|owner| owner as u32).collect())
    }

    /// Nothing, or a snap's slot, kind, pixels and point, and then the ends of its edge if it has one. `kinds` has a bit for
    /// each of vertex, midpoint, edge and face.
    pub fn snap(&self, view: &View, x: f64, y: f64, radius: f64, crease: f64, kinds: u8) -> Vec<f64> {
        let all = [SnapKind::Vertex, SnapKind::Midpoint, SnapKind::Edge, SnapKind::Face];
        let kinds: Vec<_> = (0..all.len()).filter(|bit| kinds >> bit & 1 == 1).map(|bit| all[bit]).collect();
        let snapping = Snapping::new().with_radius(radius).with_crease(Angle::radians(crease)).with_kinds(&kinds);
        let Some(snap) = self.ask(Options::new(), |query| query.snap(&view.0, Pixel::logical(x, y), snapping)) else {
            return Vec::new();
        };
        let kind = all.iter().position(|&kind| kind == snap.kind).unwrap_or(0);
        let points = [snap.point].into_iter().chain(snap.edge.into_iter().flatten());
        let head = [self.slot_of(snap.object, snap.id) as f64, kind as f64, snap.pixels];
        head.into_iter().chain(points.flat_map(|point| [point.x, point.y, point.z])).collect()
    }

    /// Why a pick finds what it does, with a finding `about` one owner in any case.
    #[expect(clippy::too_many_arguments, reason = "wasm-bindgen passes no plain struct")]
    pub fn explain(
        &self,
        view: &View,
        x: f64,
        y: f64,
        radius: f64,
        about: Option<u32>,
        has_frustum: bool,
        names: &Names,
    ) -> Result<Explained> {
        let (pixel, name) = (Pixel::logical(x, y), |_, owner: u64| Some(names.name(owner as usize)));
        let question = Question::at(pixel).with_names(&name);
        let question = about.into_iter().fold(question, |question, owner| question.about_id(owner.into()));
        let explanation = self.ask(Options::new().with_radius(radius), |query| query.explain(&view.0, question));
        let parts = Parts::default().without(Part::Labels);
        let drawing = explanation.draw(if has_frustum { parts } else { parts.without(Part::Frustum) });
        let (findings, (eye, target)) = (explanation.findings.iter(), explanation.side_view());
        Ok(Explained {
            summary: explanation.summary(),
            hit: self.reply(explanation.hit.as_slice(), view.0.ray(pixel)?.direction()),
            sentences: findings.clone().map(ToString::to_string).collect(),
            owners: findings.map(|finding| finding.subject.id.map_or(-1, |owner| owner as i32)).collect(),
            points: drawing.points.iter().flat_map(|it| vertex(it.position, it.color)).collect(),
            segments: drawing.segments.iter().flat_map(|it| it.ends.map(|at| vertex(at, it.color))).flatten().collect(),
            triangles: (drawing.triangles.iter().flat_map(|it| it.corners.map(|at| vertex(at, it.color))))
                .flatten()
                .collect(),
            side_view: vec![eye.x, eye.y, eye.z, target.x, target.y, target.z],
        })
    }
}

fn vertex(Vec3 { x, y, z }: Vec3, color: Color) -> [f64; 7] {
    let [red, green, blue, alpha] = color.to_f32().map(f64::from);
    [x, y, z, red, green, blue, alpha]
}
