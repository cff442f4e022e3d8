//! Where the wrong picker believes the cubes and their planes to be.

use glam::DVec3;
use raypick::Vec3;
use raypick::draw::{Color, Drawing};

use super::legend::Entry;
use super::wrong_picker::{Cube, WrongPicker};
use crate::playground;

/// How far a drawn plane reaches past the face and the origin.
const MARGIN: f64 = 0.5;

/// The length of an arm of the cross at the origin.
const ARM: f64 = 0.35;

/// A face of a cube. The playground gives each as two triangles in a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Face {
    pub cube: u64,
    pub number: usize,
}

impl Face {
    pub fn of_triangle(cube: u64, triangle: u32) -> Self {
        Self { cube, number: triangle as usize / 2 }
    }
}

#[derive(Default)]
pub struct Ghosts {
    /// The ghosts of the cubes that are not being explained.
    pub faint: Drawing,
    /// The origin, and the ghost that is being explained.
    pub bold: Drawing,
    /// `None` if there is no ghost.
    pub legend: Option<Entry>,
}

type Quad = [Vec3; 4];

/// One face at each stage: as it is drawn, after the picker's transforms, and on the picker's plane for it.
struct Stages {
    real: Quad,
    placed: Quad,
    believed: Quad,
}

impl Ghosts {
    /// `shift` leads from the playground's world to the picker's. The cube of `focus` has its ghost explained, and
    /// `others` says whether all other ghosts are drawn too.
    pub fn new(picker: &WrongPicker, shift: DVec3, focus: Option<Face>, others: bool) -> Self {
        let mut ghosts = Self::default();
        if !picker.misplaces_cubes() && !picker.mirrors_planes() {
            return ghosts;
        }
        let origin = Vec3::of(-shift);
        for cube in &picker.cubes {
            let faces: Vec<_> =
                cube.triangles.chunks_exact(2).filter_map(|it| stages(picker, cube, it, shift)).collect();
            let (name, color) = playground::name_and_color(cube.id as usize);
            match focus.filter(|focus| focus.cube == cube.id) {
                Some(focus) => {
                    // A mirrored face is explained alone, and the cube's other faces count among the others.
                    if others || !picker.mirrors_planes() {
                        faces.iter().for_each(|face| ghost(&mut ghosts.bold, face.believed, color, 24));
                    }
                    if picker.misplaces_cubes() {
                        ghosts.show_transforms(picker, &faces, origin, color);
                    }
                    if let Some(face) = faces.get(focus.number).filter(|_| picker.mirrors_planes()) {
                        ghosts.show_mirror(face, origin, name, color);
                    }
                }
                None if others => {
                    // The faces of a mirrored cube fly apart, and all of them at full strength would be a thicket.
                    let color = color.with_alpha(if picker.mirrors_planes() { 42 } else { 200 });
                    faces.iter().for_each(|face| ghost(&mut ghosts.faint, face.believed, color, 5));
                }
                None => {}
            }
        }
        let meaning = "a ghost: where the wrong picker has a cube";
        ghosts.legend = (others || focus.is_some()).then_some(Entry::dashed(Color::WHITE, meaning));
        for axis in [Vec3::X, Vec3::Y, Vec3::Z] {
            ghosts.bold.segment(origin - axis * ARM, origin + axis * ARM, Color::WHITE);
        }
        ghosts.bold.point(origin, Color::WHITE);
        ghosts.bold.label(origin, "origin", Color::WHITE);
        ghosts
    }

    /// An arrow for each time that the cube is moved by its transform.
    fn show_transforms(&mut self, picker: &WrongPicker, faces: &[Stages], origin: Vec3, color: Color) {
        let real = middle(faces.iter().flat_map(|face| face.real));
        let placed = middle(faces.iter().flat_map(|face| face.placed));
        if picker.mirrors_planes() {
            faces.iter().for_each(|face| ghost(&mut self.faint, face.placed, color.with_alpha(150), 0));
        }
        if real.distance(origin) < 1e-9 {
            return self.bold.label(origin, "here the transform moves nothing", color);
        }
        self.bold.arrow(origin, real, Color::WHITE);
        self.bold.label(real, "transformed once", Color::WHITE);
        if placed.distance(origin) > 1e-9 && placed.distance(real) > 1e-9 {
            self.bold.arrow(real, placed, Color::MAGENTA);
            self.bold.label(placed, "transformed twice", Color::MAGENTA);
        }
    }

    /// The face's plane, the picker's, and the mirror between them, which passes through the origin.
    fn show_mirror(&mut self, face: &Stages, origin: Vec3, name: &str, color: Color) {
        let [a, b, _, d] = face.placed;
        let (Some(along), Some(normal)) = ((b - a).normalized(), (b - a).cross(d - a).normalized()) else { return };
        let across = normal.cross(along);
        let [[left, right], [bottom, top]] = [along, across].map(|axis| {
            let reaches = face.placed.map(|corner| (corner - origin).dot(axis));
            [reaches.into_iter().fold(0.0, f64::min) - MARGIN, reaches.into_iter().fold(0.0, f64::max) + MARGIN]
        });
        let sheet = [[left, bottom], [right, bottom], [right, top], [left, top]].map(|[u, v]| along * u + across * v);
        let [from, to] = [face.placed, face.believed].map(middle);
        // Labels go on a high corner, at the face's end of the planes.
        let merit = |corner: &Vec3| corner.y - 0.5 * corner.distance(from - origin);
        let labelled = sheet.into_iter().max_by(|a, b| merit(a).total_cmp(&merit(b))).unwrap_or(sheet[0]);
        let planes = [
            (from, format!("a plane of {name}"), color),
            (origin, "the mirror".to_owned(), Color::WHITE),
            (to, "that plane, mirrored".to_owned(), Color::MAGENTA),
        ];
        for (point, text, color) in planes {
            let foot = origin + normal * (point - origin).dot(normal);
            let corners = sheet.map(|corner| foot + corner);
            fill(&mut self.bold, corners, color.with_alpha(26));
            self.bold.outline(&corners, color);
            self.bold.label(foot + labelled, text, color);
        }
        ghost(&mut self.bold, face.believed, Color::MAGENTA, 70);
        fill(&mut self.bold, face.placed, color.with_alpha(70));
        self.bold.outline(&face.placed, color);
        dashes(&mut self.bold, from, to, Color::WHITE);
        self.bold.point(from, Color::WHITE);
        self.bold.point(to, Color::MAGENTA);
    }
}

/// Of the face whose triangles are a, b, c and a, c, d. `None` if it has no area.
fn stages(picker: &WrongPicker, cube: &Cube, triangles: &[[DVec3; 3]], shift: DVec3) -> Option<Stages> {
    let ([a, b, c], [.., d]) = (triangles[0], triangles[1]);
    let placed = [a, b, c, d].map(|corner| picker.place(cube, corner));
    let (normal, offset) = picker.plane([placed[0], placed[1], placed[2]])?;
    // The picker's test of the edges ignores how far a point is along the normal, so the face slides onto its plane.
    let believed = placed.map(|corner| corner - normal * (normal.dot(corner) + offset));
    let real = [a, b, c, d].map(|corner| cube.world_from_local.transform_point3(corner));
    let [real, placed, believed] = [real, placed, believed].map(|quad| quad.map(|corner| Vec3::of(corner - shift)));
    Some(Stages { real, placed, believed })
}

fn middle(points: impl IntoIterator<Item = Vec3>) -> Vec3 {
    raypick::Aabb::around(points).center()
}

fn ghost(drawing: &mut Drawing, corners: Quad, color: Color, fill_alpha: u8) {
    fill(drawing, corners, color.with_alpha(fill_alpha));
    (0..4).for_each(|side| dashes(drawing, corners[side], corners[(side + 1) % 4], color));
}

fn fill(drawing: &mut Drawing, [a, b, c, d]: Quad, color: Color) {
    drawing.triangle([a, b, c], color);
    drawing.triangle([a, c, d], color);
}

/// A dashed line that has a dash at each end, and so looks the same from either.
fn dashes(drawing: &mut Drawing, from: Vec3, to: Vec3, color: Color) {
    let count = (from.distance(to) / 0.28).clamp(2.0, 60.0) as u32;
    let at = |step: u32| from.lerp(to, f64::from(step) / f64::from(3 * count - 1));
    (0..count).for_each(|dash| drawing.segment(at(3 * dash), at(3 * dash + 2), color));
}
