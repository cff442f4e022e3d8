//! A new transform for an object. Many do this every frame, so it touches only the object's placement and its box.

use fearless_simd::{Level, dispatch};

use super::{Handle, Pass, Placement, Scene};
use crate::bvh::{prefetch, prefetch_ahead};
use crate::error::{Error, Result};
use crate::math::{Affine, IntoMatrix, Matrix4};

impl Scene {
    /// Moves an object.
    #[inline(always)]
    pub fn set_transform<M>(&mut self, handle: Handle, world_from_local: impl IntoMatrix<M>) -> Result<()> {
        let (slot, matrix) = (self.slot(handle)?, world_from_local.into_matrix());
        if !Affine::is_exact(matrix) {
            return self.place_inexact(slot, matrix.to_columns());
        }
        self.place(slot, Affine::from_upper_rows(matrix));
        Ok(())
    }

    /// Moves several objects, in order. That is quicker where they are scattered through a large scene. At one that is
    /// refused it stops, and those before it have moved. The error is an [`Error::Entry`], which says which that was.
    pub fn set_transforms<M>(&mut self, moves: &[(Handle, impl IntoMatrix<M> + Clone)]) -> Result<()> {
        const AHEAD: usize = 12;
        dispatch!(Level::new(), _simd => { for (place, (handle, world_from_local)) in moves.iter().enumerate() {
            if let Some((later, _)) = moves.get(place + AHEAD) {
                prefetch(&self.placements, later.slot());
                self.top_levels[Pass::World as usize].objects.prefetch(later.slot);
            }
            self.set_transform(*handle, world_from_local.clone())
                .map_err(|cause| Error::Entry { position: place, cause: Box::new(cause) })?;
        }
        Ok(()) })
    }

    /// Kept apart, so that the usual matrix stays in registers.
    #[cold]
    fn place_inexact(&mut self, slot: u32, columns: [[f64; 4]; 4]) -> Result<()> {
        Affine::new(Matrix4::from_columns(columns), "the object's transform").map(|affine| self.place(slot, affine))
    }

    #[inline(always)]
    fn place(&mut self, slot: u32, world_from_local: Affine) {
        if std::mem::replace(&mut self.last_moved, slot).wrapping_add(1) == slot {
            prefetch_ahead(&self.placements[slot as usize..=slot as usize]);
        }
        let placement = &mut self.placements[slot as usize];
        (placement.world_from_local, placement.is_solid) = (world_from_local, false);
        self.top_levels[placement.pass as usize].set(slot, &Placement { world_from_local, ..*placement }, None);
    }
}
