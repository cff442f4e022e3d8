//! Everything that one frame shows, apart from the model.

use raypick::draw::Drawing;
use raypick::{Aabb, Plane, Vec3};
use raypick_io::{Format, Model, Topology};

use super::model::is_cloud;
use super::{Ramp, View};

/// One frame to draw.
#[derive(Clone, Debug)]
pub struct Shot<'a> {
    /// What it is seen through.
    pub view: View,
    /// How the model is drawn.
    pub style: Style,
    /// Only what lies in front of this plane is drawn.
    pub section: Option<Plane>,
    /// The direction that light falls from, and that the ground faces.
    pub up: Vec3,
    /// The grid behind the model. With none, the backdrop is one flat colour.
    pub ground: Option<Ground>,
    /// A drawing over the ground and under all of the model, such as shadows. Its labels are left out.
    pub underlay: Option<&'a Drawing>,
    /// The node to outline as hovered.
    pub hovered: Option<usize>,
    /// The factor by which the hovered node is drawn larger.
    pub growth: f32,
    /// Drawings over the model, the last on top.
    pub overlays: Vec<Overlay<'a>>,
    /// A legend to paint with the labels, such as [`GpuModel::ramp`](super::GpuModel::ramp).
    pub legend: Option<Ramp>,
}

impl Shot<'_> {
    /// The model alone, with Y up.
    pub fn new(view: View) -> Self {
        let (style, overlays) = (Style::default(), Vec::new());
        Self {
            view,
            style,
            section: None,
            up: Vec3::Y,
            ground: None,
            underlay: None,
            hovered: None,
            growth: 1.0,
            overlays,
            legend: None,
        }
    }
}

/// Ways of drawing a model. All are off by default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    /// The edges of every triangle.
    pub wireframe: bool,
    /// A line out of the front of every triangle.
    pub face_normals: bool,
    /// Back faces in a colour of their own, those that a material hides too.
    pub back_face_tint: bool,
    /// Back faces that a material hides, like any others.
    pub both_faces: bool,
    /// Surfaces that can be seen through.
    pub x_ray: bool,
    /// Dark lines where surfaces bend sharply or end.
    pub edges: bool,
    /// Eye-dome lighting on points: each is darker the more its neighbours on screen stand before it.
    pub depth_shading: bool,
}

impl Style {
    /// Depth shading for a cloud, and edges for a part: a model that is not glTF, with no texture or vertex colours on
    /// its surfaces.
    pub fn suiting(model: &Model) -> Self {
        let parts = model.meshes.iter().flat_map(|mesh| &mesh.parts);
        let mut surfaces = parts.filter(|part| part.topology == Topology::Triangles).peekable();
        let is_part = model.format != Format::Gltf && model.images.is_empty() && surfaces.peek().is_some();
        let edges = is_part && surfaces.all(|part| part.colors.is_none());
        Self { edges, depth_shading: is_cloud(model), ..Self::default() }
    }
}

/// A grid that fades into the distance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ground {
    /// The point of it that is brightest.
    pub centre: Vec3,
    /// How far it can be seen from there. The size of its cells follows from this.
    pub radius: f64,
}

impl Ground {
    /// The ground that a box stands on, for an eye that looks at `target`. An empty box has none.
    pub fn under(bounds: Aabb, up: Vec3, eye: Vec3, target: Vec3) -> Option<Self> {
        let height = bounds.corners().into_iter().map(|corner| (target - corner).dot(up)).fold(f64::MIN, f64::max);
        let centre = target - up * height;
        bounds.is_finite().then(|| Self { centre, radius: 1.6 * eye.distance(centre) })
    }
}

/// A drawing over the model.
#[derive(Clone, Copy, Debug)]
pub struct Overlay<'a> {
    /// What to draw.
    pub drawing: &'a Drawing,
    /// What becomes of it behind a surface.
    pub behind: Behind,
    /// The width of its segments, in logical pixels.
    pub line_width: f32,
}

impl<'a> Overlay<'a> {
    /// A drawing in thin lines.
    pub fn new(drawing: &'a Drawing, behind: Behind) -> Self {
        Self { drawing, behind, line_width: 1.5 }
    }
}

/// What becomes of a drawing behind a surface. Its labels always show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Behind {
    /// It is hidden.
    Hidden,
    /// It shows faintly.
    Faint,
    /// It shows as it does in front.
    Shown,
}
