//! The further values that a file gives its points, faces or vertices, such as a scan's intensity.

use numpy::PyArray1;
use pyo3::prelude::*;
use raypick_io::{Part, Per, Topology};

use crate::world::Numbering;

/// One column of one object. It shares the reader's narrow values, and becomes an array only if it is asked for.
#[pyclass(frozen, module = "raypick._native")]
pub struct Property {
    #[pyo3(get)]
    name: String,
    /// Whether it has a value for each vertex, and not for each primitive. A point is a primitive.
    #[pyo3(get)]
    is_per_vertex: bool,
    /// The object's parts, each with only this column.
    parts: Vec<(Part, Numbering)>,
}

impl Property {
    /// Those of an object's parts, which all have the same columns.
    pub fn all_of(parts: &[(Part, Numbering)]) -> Vec<Self> {
        let Some((first, _)) = parts.first() else { return Vec::new() };
        let narrowed = |part: &Part, column: usize| Part {
            topology: part.topology,
            positions: part.positions.clone(),
            indices: part.indices.clone(),
            face_ids: part.face_ids.clone(),
            primitive_ids: part.primitive_ids.clone(),
            properties: Vec::from_iter(part.properties.get(column).cloned()),
            ..Part::default()
        };
        let columns = first.properties.iter().enumerate();
        let columns = columns.filter(|(_, column)| column.per == Per::Vertex || first.topology == Topology::Triangles);
        Vec::from_iter(columns.map(|(place, column)| Self {
            name: column.name.clone(),
            is_per_vertex: column.per == Per::Vertex && first.topology != Topology::Points,
            parts: parts.iter().map(|(part, numbering)| (narrowed(part, place), numbering.clone())).collect(),
        }))
    }

    fn values(&self) -> Vec<f64> {
        let mut values = Vec::new();
        for (part, numbering) in &self.parts {
            if self.is_per_vertex {
                values.extend(part.properties.iter().flat_map(|column| column.values.iter()));
                continue;
            }
            for own in 0..part.primitive_count() as u32 {
                let row = numbering.of(own) as usize;
                values.resize(values.len().max(row + 1), f64::NAN);
                values[row] = part.properties_of(own).next().map_or(f64::NAN, |(_, value)| value);
            }
        }
        values
    }
}

#[pymethods]
impl Property {
    fn read<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<f64>> {
        PyArray1::from_vec(py, py.detach(|| self.values()))
    }
}
