//! Where the picture is taken from.

use std::path::Path;

use raypick::{Angle, Plane, Vec3, Viewport};
use raypick_io::{Format, Lens};

use super::shot::Opening;
use super::{PointFlags, PoseFlags, Shot, values};
use crate::failure::{Failure, Result};
use crate::opened::Opened;
use crate::output::Number;

const DEFAULT_FOV_DEGREES: f64 = 45.0;

#[derive(clap::Args)]
#[command(next_help_heading = "Camera")]
pub struct CameraFlags {
    /// Where the camera is [default: far enough to frame the model]
    #[arg(long, value_name = "X,Y,Z", value_parser = values::numbers::<3>, allow_hyphen_values = true)]
    eye: Option<[f64; 3]>,
    /// What it looks at [default: the middle of the model]
    #[arg(long, value_name = "X,Y,Z", value_parser = values::numbers::<3>, allow_hyphen_values = true)]
    target: Option<[f64; 3]>,
    /// Which way is up [default: 0,1,0; with no --eye, 0,0,1 for 3MF, LAS, LAZ, XYZ and PTS]
    #[arg(long, value_name = "X,Y,Z", value_parser = values::numbers::<3>, allow_hyphen_values = true)]
    up: Option<[f64; 3]>,
    /// A camera of the file, with its lens and clip planes
    #[arg(long, value_name = "NAME_OR_INDEX", conflicts_with_all = ["eye", "target", "up"])]
    camera: Option<String>,
    /// The vertical field of view [default: 45]
    #[arg(long, value_name = "DEGREES", value_parser = values::positive, allow_hyphen_values = true)]
    fov: Option<f64>,
    /// An orthographic view, this many world units high
    #[arg(long, value_name = "HEIGHT", value_parser = values::positive, allow_hyphen_values = true, conflicts_with = "fov")]
    ortho: Option<f64>,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", value_parser = values::size, default_value = "800x600")]
    size: [u32; 2],
    /// The near plane's depth along the view direction; with --ortho it may be negative [default: 0]
    #[arg(long, value_name = "DEPTH", value_parser = values::number, allow_hyphen_values = true)]
    near: Option<f64>,
    /// The far plane's depth along the view direction [default: none]
    #[arg(long, value_name = "DEPTH", allow_hyphen_values = true)]
    far: Option<f64>,
    /// Cut the model by a plane: a point on it, then a normal that points to the side that is kept. Solids get a cap
    #[arg(long, value_name = "X,Y,Z,NX,NY,NZ", value_parser = plane, allow_hyphen_values = true)]
    section: Option<Plane>,
}

fn plane(text: &str) -> std::result::Result<Plane, String> {
    let [x, y, z, normal @ ..] = values::numbers::<6>(text)?;
    Plane::new([x, y, z], normal).map_err(|error| error.to_string())
}

impl CameraFlags {
    /// Opens a model, cut by the section, and gives the view of it.
    pub fn open(&self, path: &Path, pose: &PoseFlags, points: &PointFlags) -> Result<(Opened, Shot)> {
        let mut opened = Opened::with_points(path, pose, points)?;
        let shot = self.shot(&opened)?;
        if self.section.is_some() {
            opened.placed.scene.set_sections(self.section);
            opened.placed.cap_solids(&opened.model)?;
        }
        Ok((opened, shot))
    }

    fn shot(&self, opened: &Opened) -> Result<Shot> {
        // An eye means the same view of every file. Scripts rely on the pixels of the other formats' default view.
        let is_upright = self.eye.is_none() && !matches!(opened.model.format, Format::Obj | Format::Stl | Format::Ply);
        let mut shot = Shot {
            eye: Vec3::ZERO,
            target: -Vec3::Z,
            up: self.up.map_or(if is_upright { opened.model.up_axis() } else { Vec3::Y }, Vec3::from),
            opening: Opening::Fov(Angle::degrees(DEFAULT_FOV_DEGREES)),
            near: None,
            far: None,
            viewport: Viewport::new(self.size[0], self.size[1]),
        };
        if let Some(wanted) = &self.camera {
            shot = from_file(wanted, opened, shot)?;
        }
        let fov = self.fov.map(|degrees| Opening::Fov(Angle::degrees(degrees)));
        shot.opening = self.ortho.map(Opening::Height).or(fov).unwrap_or(shot.opening);
        (shot.near, shot.far) = (self.near.or(shot.near), self.far.or(shot.far));
        self.check_planes(&shot)?;
        Ok(match (self.eye.map(Vec3::from), self.target.map(Vec3::from)) {
            _ if self.camera.is_some() => shot,
            (Some(eye), Some(target)) => Shot { eye, target, ..shot },
            (eye, target) => {
                let framing = shot.framing(opened.bounds(), target);
                Shot { eye: eye.unwrap_or(framing.eye), ..framing }
            }
        })
    }

    /// Says where each plane came from, which the library's refusal cannot.
    fn check_planes(&self, shot: &Shot) -> Result {
        let near = shot.near.unwrap_or(0.0);
        let Some(far) = shot.far.filter(|&far| far <= near) else { return Ok(()) };
        let source = |flag: &str, given: Option<f64>, depth| match (given, &self.camera) {
            (Some(_), _) => format!("{flag} {}", Number(depth)),
            (None, Some(_)) => format!("{} in the file's camera", Number(depth)),
            (None, None) => format!("{} without {flag}", Number(depth)),
        };
        let (near, far) = (source("--near", self.near, near), source("--far", self.far, far));
        Err(Failure::usage(format!("the far plane ({far}) must lie beyond the near plane ({near})")))
    }
}

/// The view from the first node that holds a camera, or from the node of that name.
fn from_file(wanted: &str, opened: &Opened, shot: Shot) -> Result<Shot> {
    let Opened { model, pose, path, .. } = opened;
    let names: Vec<_> = model.cameras.iter().map(|camera| camera.name.as_str()).collect();
    let (node, index) = match values::index_or_name("camera", wanted, &names) {
        Ok(index) => (model.holder_of(index), index),
        Err(failure) => {
            let nodes = model.scene_nodes().into_iter().chain(0..model.nodes.len());
            let mut named = nodes.filter(|&node| model.nodes[node].name == wanted);
            named.find_map(|node| Some((Some(node), model.nodes[node].camera?))).ok_or(failure)?
        }
    };
    let (camera, [eye, target, up]) =
        (pose.camera(model, index).unwrap_or(&model.cameras[index]), pose.viewpoint(node));
    let shot = Shot {
        eye,
        target,
        up,
        opening: match camera.lens {
            Lens::Perspective { vertical_fov_radians, .. } => Opening::Fov(Angle::radians(vertical_fov_radians)),
            Lens::Orthographic { height, .. } => Opening::Height(height),
        },
        near: Some(camera.near),
        far: camera.far,
        ..shot
    };
    let refuse = |error| Failure::unusable(format!("{}: cameras[{index}]: {error}", path.display()));
    shot.try_camera().map(|_| shot).map_err(refuse)
}
