//! The numbers of one pick, step by step: raypick's, and the wrong picker's beside them.

use egui::{Color32, Label, RichText, Ui};
use raypick::detective::{Finding, Verdict};
use raypick::{Camera, Hit, Pixel, Ray, Vec3};

use super::WRONG;
use crate::app::theme::{self, Row, list, number, vector};

/// Each step's name, and how it follows from those before it.
const STEPS: [(&str, &str); 11] = [
    ("Pixel", "from the view's corner"),
    ("Device", "from -1 to 1, y up"),
    ("Ray origin", "o"),
    ("Direction", "v"),
    ("Object", ""),
    ("Primitive", ""),
    ("Normal", "n"),
    ("Plane's d", "n·x + d = 0"),
    ("Distance", "t = -(n·o + d) / n·v"),
    ("Point", "o + t v"),
    ("Weights", "inside if none is negative"),
];

/// What one picker worked out.
#[derive(Clone, Debug)]
pub struct Working {
    /// In physical pixels, from the viewport's corner.
    pub pixel: [f64; 2],
    pub device: [f64; 2],
    pub ray: Option<Ray>,
    /// The name of the object that was picked.
    pub found: Option<String>,
    /// The hit; or with none, the test of a triangle that failed.
    pub test: Option<Test>,
    /// The fields that only raypick's hits have.
    pub extras: Vec<Row>,
}

/// Where a ray meets a primitive, or its plane.
#[derive(Clone, Copy, Debug)]
pub struct Test {
    pub primitive: Option<u32>,
    pub normal: Vec3,
    /// The plane's d. Only a triangle has this, and weights.
    pub offset: Option<f64>,
    pub distance: f64,
    pub point: Vec3,
    pub weights: Option<[f64; 3]>,
}

impl Working {
    /// raypick's, for a pick that found this named hit, or nothing.
    pub fn of(camera: &Camera, pointer: Pixel, found: Option<(String, Hit)>) -> Self {
        let viewport = camera.viewport();
        let pixel = [0, 1].map(|axis| viewport.physical(pointer)[axis] - viewport.corner()[axis]);
        let [x, y] = [0, 1].map(|axis| 2.0 * pixel[axis] / viewport.size()[axis] - 1.0);
        let (found, hit) = found.unzip();
        let mut extras = Vec::from_iter(hit.map(|hit| ("Id", hit.id.to_string())));
        if let Some((hit, uv)) = hit.and_then(|hit| Some((hit, hit.triangle()?.uv))) {
            extras.push(("Side", if hit.front_face { "Front" } else { "Back" }.to_owned()));
            extras.extend(uv.map(|uv| ("UV", list(&uv))));
        }
        Self { pixel, device: [x, -y], ray: camera.ray(pointer).ok(), found, test: hit.map(Test::of_hit), extras }
    }

    /// The value of each of the [`STEPS`], where it has one.
    fn values(&self) -> [Option<String>; STEPS.len()] {
        let (ray, test) = (self.ray, self.test);
        [
            Some(list(&self.pixel.map(|at| (10.0 * at).round() / 10.0))),
            Some(list(&self.device)),
            ray.map(|ray| vector(ray.origin())),
            ray.map(|ray| list(&ray.direction().to_array())),
            Some(self.found.clone().unwrap_or_else(|| "Nothing".to_owned())),
            test.and_then(|test| test.primitive).map(|primitive| primitive.to_string()),
            test.map(|test| list(&test.normal.to_array())),
            test.and_then(|test| test.offset).map(|offset| number(offset, offset.abs().max(1.0))),
            test.map(|test| number(test.distance, test.distance)),
            test.map(|test| vector(test.point)),
            test.and_then(|test| test.weights).map(|weights| list(&weights)),
        ]
    }

    fn has_failed_test(&self) -> bool {
        self.found.is_none() && self.test.is_some()
    }

    pub fn show(&self, ui: &mut Ui, wrong: Option<&Self>) {
        match wrong {
            Some(wrong) => self.show_beside(ui, wrong),
            None => {
                let rows = STEPS.into_iter().zip(self.values()).filter_map(|((name, _), value)| Some((name, value?)));
                theme::table(ui, "working", rows.chain(self.extras.iter().cloned()).collect());
            }
        }
        if self.has_failed_test() {
            ui.weak("raypick found nothing. Its numbers are for the triangle that came nearest.");
        }
        if wrong.is_some_and(Self::has_failed_test) {
            ui.weak("The wrong picker found nothing. Its numbers are for the triangle that raypick hit.");
        }
    }

    /// Two columns under each step's name. What the wrong picker gets wrong is in its colour.
    fn show_beside(&self, ui: &mut Ui, wrong: &Self) {
        let (plain, weak) = (ui.visuals().strong_text_color(), ui.visuals().text_color());
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            pair(ui, [("raypick", plain), ("The wrong picker", WRONG)], 13.0);
            for ((name, rule), (ours, theirs)) in STEPS.into_iter().zip(self.values().into_iter().zip(wrong.values())) {
                let colors = if ours == theirs || theirs.is_none() { [weak; 2] } else { [plain, WRONG] };
                let [ours, theirs] = [ours, theirs].map(|value| value.unwrap_or("–".to_owned()).replace("  ", " "));
                ui.add_space(4.0);
                let separator = if rule.is_empty() { "" } else { ": " };
                ui.label(RichText::new(format!("{name}{separator}{rule}")).weak().size(11.0));
                pair(ui, [(&ours, colors[0]), (&theirs, colors[1])], 11.0);
            }
        });
        let extras: Vec<_> = self.extras.iter().map(|(name, value)| format!("{name}: {value}")).collect();
        if !extras.is_empty() {
            ui.label(RichText::new(extras.join("    ")).size(11.0));
        }
    }
}

fn pair(ui: &mut Ui, cells: [(&str, Color32); 2], size: f32) {
    ui.columns(2, |columns| {
        for (ui, (text, color)) in columns.iter_mut().zip(cells) {
            ui.vertical(|ui| ui.add(Label::new(RichText::new(text).color(color).size(size)).wrap()));
        }
    });
}

impl Test {
    fn of_hit(hit: Hit) -> Self {
        let Hit { normal, distance, point, .. } = hit;
        let weights = hit.triangle().map(|triangle| triangle.barycentric);
        let offset = weights.map(|_| -normal.dot(point));
        Self { primitive: hit.primitive(), normal, offset, distance, point, weights }
    }

    /// For a finding that the ray passed a triangle.
    pub fn of_miss(finding: &Finding, ray: &Ray) -> Option<Self> {
        let Verdict::Missed(miss) = finding.verdict else { return None };
        let ([a, b, c], (point, weights)) = (miss.triangle?.corners, miss.triangle?.on_plane?);
        let (normal, distance) = ((b - a).cross(c - a).normalized()?, (point - ray.origin()).dot(ray.direction()));
        let (offset, weights) = (Some(-normal.dot(a)), Some(weights));
        Some(Self { primitive: miss.primitive, normal, offset, distance, point, weights })
    }
}
