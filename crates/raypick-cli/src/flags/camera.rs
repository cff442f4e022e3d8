//! Where the picture is taken from.

use raypick::{Angle, Vec3, Viewport};
use raypick_io::Lens;

use super::shot::Opening;
use super::{Shot, values};
use crate::failure::{Failure, Result};
use crate::opened::Opened;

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
    /// Which way is up [default: 0,1,0]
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
}

impl CameraFlags {
    pub fn shot(&self, opened: &Opened) -> Result<Shot> {
        let mut shot = Shot {
            eye: Vec3::ZERO,
            target: -Vec3::Z,
            up: self.up.map_or(Vec3::Y, Vec3::from),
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
        Ok(match (self.eye.map(Vec3::from), self.target.map(Vec3::from)) {
            _ if self.camera.is_some() => shot,
            (Some(eye), Some(target)) => Shot { eye, target, ..shot },
            (eye, target) => {
                let framing = shot.framing(opened.bounds(), target);
                Shot { eye: eye.unwrap_or(framing.eye), ..framing }
            }
        })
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
