//! A new pose for one object.

use super::{Handle, Scene};
use crate::error::{Error, Result};
use crate::geometry::{Geometry, Pose};

impl Scene {
    /// Poses an object that was made from a [`Rig`](crate::Rig). Others that share the rig keep their own poses.
    ///
    /// It costs time by joints and morph targets, not by vertices, so call it every frame. A pose that does not
    /// [fit the rig](crate::Rig::posed) is refused, and the object stays as it was.
    pub fn set_pose(&mut self, handle: Handle, pose: Pose) -> Result<()> {
        let posed = match &self.get(handle).ok_or(Error::DeadHandle)?.geometry {
            Geometry::Posed(old) => old.rig().posed(pose)?,
            other => return Err(Error::invalid("the object's geometry", "has no rig to pose", other)),
        };
        // The rig is the same, so the object stays among its sharers.
        self.change_geometry(handle.slot, |geometry| *geometry = posed.into());
        self.fit_to_geometry(handle.slot);
        Ok(())
    }

    /// An object's pose; `None` if it has no rig, or has been removed.
    pub fn pose(&self, handle: Handle) -> Option<&Pose> {
        match &self.get(handle)?.geometry {
            Geometry::Posed(posed) => Some(posed.pose()),
            _ => None,
        }
    }
}
