//! `KHR_draco_mesh_compression`.

use draco_core::{DecodeLimits, DecoderBuffer, ErrorKind, Mesh, MeshDecoder};

use super::accessor::Component;
use super::buffers::Data;
use super::schema::{self, Accessor};
use crate::limits::Budget;

/// About what the decoder holds for each face while it works.
const WORKING_BYTES: usize = 96;

/// A decompressed primitive.
pub(super) struct Draco<'a> {
    extension: &'a schema::Draco,
    mesh: Mesh,
}

impl<'a> Draco<'a> {
    pub(super) fn decode(extension: &'a schema::Draco, data: &mut Data) -> Result<Self, String> {
        let bytes = data.view(extension.buffer_view)?;
        data.budget.spend(bytes.len(), 1)?;
        let left = data.budget.left();
        let limits = DecodeLimits::default()
            .with_max_faces(left / WORKING_BYTES as u64)
            .with_max_points(left / 32)
            .with_max_decoded_bytes(left / 2);
        let mut mesh = Mesh::new();
        let mut buffer = DecoderBuffer::new(&bytes).with_limits(limits);
        MeshDecoder::new().decode(&mut buffer, &mut mesh).map_err(|error| match error.kind() {
            ErrorKind::LimitExceeded => Budget::exceeded(),
            _ => format!("its Draco data is damaged: {error}"),
        })?;
        data.budget.spend(mesh.num_faces(), size_of::<[u32; 3]>())?;
        // Attributes that are never read took their time too.
        for attribute in 0..mesh.num_attributes() {
            data.budget.spend(mesh.attribute(attribute).buffer().data_size(), 1)?;
        }
        Ok(Self { extension, mesh })
    }

    pub(super) fn indices(&self) -> Vec<u32> {
        self.mesh.faces().iter().flat_map(|face| face.map(|point| point.0)).collect()
    }

    /// Nothing if the attribute is not among the compressed ones.
    pub(super) fn attribute<const N: usize>(
        &self,
        name: &str,
        accessor: &Accessor,
        budget: &mut Budget,
    ) -> Result<Option<Vec<[f32; N]>>, String> {
        let Some(id) = self.extension.attributes.get(name) else { return Ok(None) };
        let attribute = u32::try_from(id.0).ok().and_then(|id| self.mesh.attribute_by_unique_id(id));
        let attribute = attribute
            .filter(|attribute| usize::from(attribute.num_components()) == N)
            .ok_or_else(|| format!("its Draco data has no {name} of {N} components"))?;
        budget.spend(self.mesh.num_points(), size_of::<[f32; N]>())?;
        let mut numbers = attribute.read_f32s(self.mesh.num_points(), N);
        if accessor.normalized && attribute.data_type().is_integral() {
            Component::from_code(accessor.component_type)?.normalize(&mut numbers);
        }
        Ok(Some(numbers.as_chunks().0.to_vec()))
    }
}
