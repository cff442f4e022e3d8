//! Holds `pick` to what the GPU drew, pixel by pixel.

use std::sync::OnceLock;

use raypick::{Camera, Hit, Pixel, Scene, Vec3};
use raypick_io::{AlphaMode, Model, ModelScene, Pose, Topology};
use raypick_viewer::render::{GpuModel, Renderer, Sample, Shot, View};

use crate::common::gpu;

/// How far from a pixel's centre a pick may be. Vulkan may round a vertex to a sixteenth of a pixel.
const NEARBY: f64 = 1.0 / 16.0;
/// Two steps of the grid that GPUs round vertices to. That much moves a triangle seen edge-on a long way in depth.
const ROUNDING: f64 = 2.0 / 256.0;
/// The share of a scene's size by which the GPU's f32 arithmetic may move a surface.
pub const DEPTH_TIE: f64 = 1e-5;
/// How near its cutoff an alpha is a tie. A GPU filters with weights of eight bits.
const ALPHA_TIE: f32 = 2.0 / 255.0;

/// Each takes thousands of picks to be sure of, so the comparison ends at this many.
pub const MOST_WRONG: usize = 20;

/// The pixels where either side found something, by how they agreed.
#[derive(Debug, Default)]
pub struct Tally {
    pub same: usize,
    pub nearby: usize,
    pub depth_ties: usize,
    pub alpha_ties: usize,
    pub wrong: Vec<String>,
}

/// The scenes that a model is picked in.
pub struct Picker {
    model: Model,
    pose: Pose,
    pub scene: Scene,
    /// With each alpha cutoff a tie higher, and a tie lower.
    other_cutoffs: OnceLock<[Scene; 2]>,
}

impl Picker {
    /// Takes the model's triangles alone.
    pub fn new(model: &Model, pose: &Pose) -> Self {
        let mut model = model.clone();
        model.meshes.iter_mut().for_each(|mesh| mesh.parts.retain(|part| part.topology == Topology::Triangles));
        let scene = ModelScene::new(&model, pose).unwrap().scene;
        Self { model, pose: pose.clone(), scene, other_cutoffs: OnceLock::new() }
    }

    fn other_cutoffs(&self) -> &[Scene; 2] {
        self.other_cutoffs.get_or_init(|| {
            [ALPHA_TIE, -ALPHA_TIE].map(|step| {
                let mut model = self.model.clone();
                for material in &mut model.materials {
                    material.alpha_mode = match material.alpha_mode {
                        AlphaMode::Mask { cutoff } => AlphaMode::Mask { cutoff: (cutoff + step).max(0.0) },
                        AlphaMode::Blend if step > 0.0 => AlphaMode::Mask { cutoff: step },
                        other => other,
                    };
                }
                let mut scene = ModelScene::new(&model, &self.pose).unwrap().scene;
                scene.set_sections(self.scene.sections().to_vec());
                scene
            })
        })
    }
}

impl Tally {
    /// Draws `shot`, and picks each of its pixels through `camera`. `size` is that of the scene.
    pub fn add(
        &mut self,
        renderer: &mut Renderer,
        drawn: &GpuModel,
        shot: &Shot<'_>,
        picker: &Picker,
        camera: &Camera,
        size: f64,
    ) {
        let samples = renderer.samples(drawn, shot, Topology::Triangles).unwrap();
        let [width, height] = samples.size;
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            let at = [x, y].map(|index| f64::from(index) + 0.5);
            let pixel = Probe { camera, view: &shot.view, at, sample: samples.at(x, y), tolerance: DEPTH_TIE * size };
            let hit = picker.scene.pick(camera, Pixel::Physical(at));
            if self.wrong.len() >= MOST_WRONG {
                return;
            } else if hit.is_none() && pixel.sample.is_none() {
            } else if pixel.agrees(hit, 0.0) {
                self.same += 1;
            } else if pixel.agrees_nearby(&picker.scene) {
                self.nearby += 1;
            } else if pixel.is_depth_tie(&picker.scene) {
                self.depth_ties += 1;
            } else if picker.other_cutoffs().iter().any(|scene| pixel.agrees_nearby(scene)) {
                self.alpha_ties += 1;
            } else {
                let picked = hit.map(|hit| (hit.id, shot.view.stored_depth(hit.point)));
                self.wrong.push(format!("at {at:?} the GPU drew {:?}, and the pick found {picked:?}", pixel.sample));
            }
        }
    }

    /// Compares a model in one pose, through one view.
    pub fn of(model: &Model, shot: &Shot<'_>, camera: &Camera, size: f64) -> Self {
        let (mut tally, pose) = (Self::default(), model.pose(None));
        let mut picker = Picker::new(model, &pose);
        picker.scene.set_sections(shot.section);
        tally.add(&mut Renderer::new(gpu()), &GpuModel::new(gpu(), model, &pose).unwrap(), shot, &picker, camera, size);
        tally
    }

    #[track_caller]
    pub fn assert_agreement(&self, least_pixels: usize) {
        assert!(self.wrong.is_empty(), "{:#?}", self.wrong);
        assert!(self.same >= least_pixels, "too little was seen: {self:?}");
    }
}

/// One pixel of the GPU's.
struct Probe<'a> {
    camera: &'a Camera,
    view: &'a View,
    at: [f64; 2],
    sample: Option<Sample>,
    tolerance: f64,
}

impl Probe<'_> {
    /// Whether a hit is on the drawn object, and its triangle passes within `pixels`, sideways, of the drawn point.
    fn agrees(&self, hit: Option<Hit>, pixels: f64) -> bool {
        let (Some(hit), Some(sample)) = (hit, self.sample) else { return hit.is_none() && self.sample.is_none() };
        hit.id == sample.node as u64 && self.passes_near(&hit, self.drawn_point(sample), pixels)
    }

    /// Whether a hit's triangle is as deep as a point, at most `pixels` to its side.
    fn passes_near(&self, hit: &Hit, point: Vec3, pixels: f64) -> bool {
        let direction = self.camera.ray(Pixel::Physical(self.at)).unwrap().direction();
        let sideways = pixels * self.camera.pixel_size_at(hit.point) * hit.normal.cross(direction).length();
        let facing = hit.normal.dot(direction).abs();
        (point - hit.point).dot(hit.normal).abs() <= self.tolerance * facing + sideways
    }

    fn drawn_point(&self, sample: Sample) -> Vec3 {
        let ray = self.camera.ray(Pixel::Physical(self.at)).unwrap();
        // A stored depth is linear in the distance along a ray, or in its reciprocal.
        let straighten = |distance: f64| if self.camera.is_orthographic() { distance } else { distance.recip() };
        let [a, b] = [1e4, 1e5].map(|times| times * self.tolerance);
        let [depth_a, depth_b] = [a, b].map(|distance| self.view.stored_depth(ray.at(distance)));
        let share = (f64::from(sample.depth) - depth_a) / (depth_b - depth_a);
        ray.at(straighten(straighten(a) + share * (straighten(b) - straighten(a))))
    }

    fn agrees_nearby(&self, scene: &Scene) -> bool {
        around(self.at).any(|pixel| self.agrees(scene.pick(self.camera, pixel), NEARBY))
    }

    /// Whether the drawn surface is as near as the picked one, as far as the GPU's depths can tell.
    fn is_depth_tie(&self, scene: &Scene) -> bool {
        around(self.at).any(|pixel| {
            let hits = scene.query(raypick::Options::new()).pick_all(self.camera, pixel);
            let mut tied = hits.iter().filter(|hit| self.passes_near(hit, hits[0].point, ROUNDING));
            tied.any(|&hit| self.agrees(Some(hit), NEARBY))
        })
    }
}

/// Points that fill the disc around a pixel's centre, from the middle outward.
pub fn around(at: [f64; 2]) -> impl Iterator<Item = Pixel> {
    (0..400).map(move |index| {
        let (radius, angle) = (NEARBY * (f64::from(index) / 400.0).powi(2), f64::from(index) * 2.399_963);
        Pixel::physical(at[0] + radius * angle.cos(), at[1] + radius * angle.sin())
    })
}
