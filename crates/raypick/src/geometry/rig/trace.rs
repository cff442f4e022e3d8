//! A ray or a region through a posed mesh.

use std::ops::ControlFlow;

use super::PosedMesh;
use crate::bvh::{Indexing, Overlap, Volume};
use crate::geometry::{LocalCast, Receiver};

impl PosedMesh {
    pub(crate) fn trace(&self, cast: &LocalCast, receiver: &mut dyn Receiver) {
        self.skinned().trace(cast, receiver);
    }

    /// Visits each triangle that may touch `volume`, in no set order, until `visit` breaks. The volume is in the space of
    /// the posed offsets. Triangles that are not finite may be among them.
    pub(crate) fn visit(
        &self,
        volume: &Volume,
        indexing: Indexing,
        visit: &mut dyn FnMut(u32, Overlap) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.skinned().visit(volume, indexing, visit)
    }
}
