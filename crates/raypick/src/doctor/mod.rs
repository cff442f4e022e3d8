//! Finds the mistake in a picker of your own, or in the values that you give this one.
//!
//! Give a [`Doctor`] your matrices and any evidence that you have. It says how the evidence differs from a right
//! picker's ([`Measured`]). Then it works out what each [`Mistake`], and each few of them together, would have produced,
//! and names those that match, if the evidence is enough. [`check_mesh`] looks at a mesh.
//!
//! ```
//! use raypick::doctor::{Doctor, Mistake};
//! use raypick::{Angle, ClipSpace, Lens, Matrix4, Viewport};
//!
//! let lens = Lens::perspective(Angle::degrees(90.0)).with_near(0.1).with_far(100.0);
//! let projection = lens.matrix(2.0, ClipSpace::WEBGPU)?;
//! let doctor = Doctor::new(Matrix4::IDENTITY, projection, ClipSpace::WEBGPU, Viewport::new(800, 400));
//!
//! let diagnosis = doctor.check_rays(|pointer| {
//!     let [x, y] = pointer.physical;
//!     ([0.0; 3], [(x - 400.0) / 200.0, (y - 200.0) / 200.0, -1.0]) // pixel rows grow downward, and y does not
//! });
//! assert_eq!(diagnosis.mistakes(), [Mistake::FlippedY]);
//! # Ok::<(), raypick::Error>(())
//! ```

mod advice;
mod catalogue;
mod diagnosis;
mod evidence;
mod fault;
mod fit;
mod look_alikes;
mod matrices;
mod measured;
mod mesh;
mod mistake;
mod naive;
mod rig;
mod search;
mod trial;

pub use diagnosis::{Cause, Diagnosis, Outcome};
pub use evidence::{Landmark, Pointer, Sighting, TheirHit};
pub use measured::{Difference, Field, Measured, MovedObject, ScreenMap};
pub(crate) use mesh::is_inside_out;
pub use mesh::{MeshReport, check_mesh};
pub use mistake::Mistake;

use self::evidence::{Evidence, Landmarks, Picks, Rays, Sightings};
use self::rig::Rig;
use crate::camera::{Camera, ClipSpace, Viewport};
use crate::math::{IntoMatrix, Matrix4, Scalar, Vec3};
use crate::scene::Scene;

/// A camera's set-up, ready to be checked against evidence. Unlike a [`Camera`], it takes broken matrices too.
#[derive(Clone, Copy, Debug)]
pub struct Doctor {
    view_from_world: Matrix4,
    clip_from_view: Matrix4,
    clip_space: ClipSpace,
    viewport: Viewport,
}

impl Doctor {
    /// Takes the same values as [`Camera::from_matrices`].
    pub fn new<V, P>(
        view_from_world: impl IntoMatrix<V>,
        clip_from_view: impl IntoMatrix<P>,
        clip_space: ClipSpace,
        viewport: Viewport,
    ) -> Self {
        let (view_from_world, clip_from_view) = (view_from_world.into_matrix(), clip_from_view.into_matrix());
        Self { view_from_world, clip_from_view, clip_space, viewport }
    }

    /// What the matrices and the viewport give away by themselves.
    pub fn check_matrices(&self) -> Diagnosis {
        self.check_inverses().map_or_else(Diagnosis::unexplained, |()| matrices::check(self))
    }

    /// Checks the set-up that you pick with against objects that you see at known pixels.
    pub fn check_sightings(&self, scene: &Scene, sightings: &[Sighting]) -> Diagnosis {
        self.diagnose(|| Sightings::new(self, scene, sightings))
    }

    /// Checks the set-up that you pick with against world points and the pixels at which they were really drawn, to
    /// within about a pixel. Eight or more, spread over the picture and in depth, tell most mistakes apart.
    pub fn check_landmarks(&self, landmarks: &[Landmark]) -> Diagnosis {
        self.diagnose(|| Landmarks::new(self, landmarks))
    }

    /// Checks your own function from a pointer to a ray's origin and direction, against the set-up that you draw with.
    pub fn check_rays<A: Scalar, B: Scalar, O: Into<[A; 3]>, D: Into<[B; 3]>>(
        &self,
        mut ray_at: impl FnMut(Pointer) -> (O, D),
    ) -> Diagnosis {
        let Ok(camera) = self.camera() else { return self.check_matrices() };
        let mut ray_at = |pointer| {
            let (origin, direction) = ray_at(pointer);
            [Vec3::of(origin), Vec3::of(direction)]
        };
        self.diagnose(|| Ok(Rays::gather(self, &camera, &mut ray_at)))
    }

    /// Checks your own pick function against the set-up that you draw with, and a scene of the same objects, each with
    /// an id of its own. It is called up to a few thousand times, at some pixels more than once.
    pub fn check_picks(&self, scene: &Scene, mut pick_at: impl FnMut(Pointer) -> Option<TheirHit>) -> Diagnosis {
        let Ok(camera) = self.camera() else { return self.check_matrices() };
        self.diagnose(|| Picks::gather(self, &camera, scene, &mut pick_at))
    }

    /// Evidence that cannot be used comes as the reason why.
    fn diagnose<E: Evidence>(&self, gather: impl FnOnce() -> Result<E, String>) -> Diagnosis {
        let evidence = self.check_inverses().and_then(|()| gather());
        evidence.map_or_else(Diagnosis::unexplained, |evidence| search::diagnose(&evidence))
    }

    /// Every picker that the doctor tries maps the viewport onto the picture and inverts both matrices, and no known
    /// mistake keeps it from that.
    fn check_inverses(&self) -> Result<(), String> {
        self.viewport.check().map_err(|error| error.to_string())?;
        let Rig { view, projection, .. } = self.rig(1.0);
        for (matrix, name, hint) in [(view, "view matrix", ""), (projection, "projection", ", as when near is 0")] {
            if !matrix.is_finite() {
                return Err(format!("the {name} is not finite"));
            } else if !matrix.determinant().is_normal() {
                return Err(format!("the {name} has no inverse{hint}"));
            }
        }
        Ok(())
    }

    fn camera(&self) -> crate::Result<Camera> {
        Camera::from_matrices(self.view_from_world, self.clip_from_view, self.clip_space, self.viewport)
    }

    /// The set-up as it was given. `length` is the size of the scene, roughly.
    fn rig(&self, length: f64) -> Rig {
        Rig::new(self.view_from_world, self.clip_from_view, self.clip_space, &self.viewport, length)
    }
}
