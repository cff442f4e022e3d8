//! What a file's cameras see.

use raypick::{Angle, Vec3, Viewport};

use super::Pose;
use crate::{Error, Lens, Model, Place};

impl Pose {
    /// The eye, the target and the up of a camera in a node, or else at the origin. The node's scale is ignored.
    pub fn viewpoint(&self, node: Option<usize>) -> [Vec3; 3] {
        let world_from_camera = node.and_then(|node| self.world_from_node.get(node)).copied().unwrap_or_default();
        let axis = |axis: Vec3| world_from_camera.transform_vector(axis).normalized().unwrap_or(Vec3::ZERO);
        let eye = world_from_camera.translation();
        [eye, eye - axis(Vec3::Z), axis(Vec3::Y)]
    }
}

impl Model {
    /// The first node that holds one of [`cameras`](Self::cameras). The shown scene is searched before the rest.
    pub fn holder_of(&self, camera: usize) -> Option<usize> {
        self.scene_nodes().into_iter().chain(0..self.nodes.len()).find(|&node| self.nodes[node].camera == Some(camera))
    }

    /// The view through one of [`cameras`](Self::cameras), to pick with. Its width follows the viewport.
    pub fn view(&self, camera: usize, pose: &Pose, viewport: Viewport) -> Result<raypick::Camera, Error> {
        let refuse = |cause: String| self.error(Place::Item(format!("cameras[{camera}]")), cause);
        let source = pose.camera(self, camera).ok_or_else(|| refuse(format!("there are {}", self.cameras.len())))?;
        let lens = match source.lens {
            Lens::Perspective { vertical_fov_radians, .. } => {
                raypick::Lens::perspective(Angle::radians(vertical_fov_radians))
            }
            Lens::Orthographic { height, .. } => raypick::Lens::orthographic(height),
        };
        let lens = lens.with_near(source.near).with_far(source.far.unwrap_or(f64::INFINITY));
        let [eye, target, up] = pose.viewpoint(self.holder_of(camera));
        raypick::Camera::look_at(eye, target, up, lens, viewport).map_err(|error| refuse(error.to_string()))
    }
}
