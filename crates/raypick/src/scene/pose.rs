//! A new pose for one object.

use super::{Entry, Handle, Placement, Scene};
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
        if let Some(Entry { object, .. }) = &mut self.entries[handle.slot as usize] {
            object.geometry = posed.into();
            let placement = &mut self.placements[handle.slot as usize];
            *placement = Placement::new(object, placement.world_from_local, placement.generation);
            self.top_levels[placement.pass as usize].set(handle.slot, placement, None);
        }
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
