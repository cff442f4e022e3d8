//! Accessors: typed arrays in buffer views, which may be interleaved, quantised or sparse.

use std::sync::Arc;

use super::buffers::Data;
use super::item;
use super::schema::{Accessor, Int, Sparse};
use crate::limits::{VERTICES, at_most};

/// How one number is stored.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    pub(super) fn from_code(Int(code): Int) -> Result<Self, String> {
        Ok(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return Err(format!("{code} is not a component type")),
        })
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// Maps a normalised integer onto 0..1, or onto -1..1 if it is signed.
    pub(super) fn normalize(self, numbers: &mut [f32]) {
        let one = match self {
            Self::I8 => 127.0,
            Self::U8 => 255.0,
            Self::I16 => 32767.0,
            Self::U16 => 65535.0,
            Self::U32 | Self::F32 => return,
        };
        numbers.iter_mut().for_each(|number| *number = (*number / one).max(-1.0));
    }
}

/// What an accessor's numbers can be read as.
trait Number: Copy + Default {
    fn from_f64(number: f64) -> Self;
}

impl Number for f32 {
    fn from_f64(number: f64) -> Self {
        number as f32
    }
}

impl Number for u32 {
    fn from_f64(number: f64) -> Self {
        number as u32
    }
}

impl Accessor {
    /// How many numbers make one element; zero for a shape that nothing here uses.
    pub(super) fn width(&self) -> usize {
        match self.shape.as_str() {
            "SCALAR" => 1,
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" => 4,
            "MAT4" => 16,
            _ => 0,
        }
    }
}

impl Data<'_> {
    /// An accessor's elements, shared among all who ask for them.
    pub(super) fn shared<const N: usize>(&mut self, index: Int) -> Result<Arc<Vec<[f32; N]>>, String> {
        self.once("floats", index, |data| data.floats(index).map(Arc::new))
    }

    pub(super) fn floats<const N: usize>(&mut self, index: Int) -> Result<Vec<[f32; N]>, String> {
        let mut elements = self.elements::<f32, N>(index)?;
        if self.root.accessors[index.0].normalized {
            self.component_of(index)?.normalize(elements.as_flattened_mut());
        }
        Ok(elements)
    }

    pub(super) fn integers(&mut self, index: Int) -> Result<Vec<u32>, String> {
        unsigned(self.component_of(index)?).map_err(|cause| within(index, cause))?;
        Ok(self.elements::<u32, 1>(index)?.into_flattened())
    }

    fn component_of(&self, index: Int) -> Result<Component, String> {
        let accessor = item("accessors", &self.root.accessors, index)?;
        Component::from_code(accessor.component_type).map_err(|cause| within(index, cause))
    }

    fn elements<T: Number, const N: usize>(&mut self, index: Int) -> Result<Vec<[T; N]>, String> {
        let component = self.component_of(index)?;
        let accessor = &self.root.accessors[index.0];
        self.decode(accessor, component).map_err(|cause| within(index, cause))
    }

    fn decode<T: Number, const N: usize>(
        &mut self,
        accessor: &Accessor,
        component: Component,
    ) -> Result<Vec<[T; N]>, String> {
        if accessor.width() != N {
            return Err(format!("its type is {:.20}, where {N} components are needed", accessor.shape));
        }
        let count = accessor.count.0;
        let mut elements = if let Some(view) = accessor.buffer_view {
            self.strided(view, accessor.byte_offset, count, component)?
        } else {
            self.budget.spend(count, size_of::<[T; N]>())?;
            vec![[T::default(); N]; count]
        };
        at_most(count, VERTICES, "elements")?;
        if let Some(Sparse { count: Int(changes), indices, values }) = &accessor.sparse {
            let kind = unsigned(Component::from_code(indices.component_type)?)?;
            let places = self.strided::<u32, 1>(indices.buffer_view, indices.byte_offset, *changes, kind)?;
            let values = self.strided(values.buffer_view, values.byte_offset, *changes, component)?;
            for ([place], value) in places.into_iter().zip(values) {
                let out_of_range = || format!("sparse index {place} is out of range: there are {count}");
                *elements.get_mut(place as usize).ok_or_else(out_of_range)? = value;
            }
        }
        Ok(elements)
    }

    fn strided<T: Number, const N: usize>(
        &mut self,
        view: Int,
        Int(offset): Int,
        count: usize,
        component: Component,
    ) -> Result<Vec<[T; N]>, String> {
        let bytes = self.view(view)?;
        let size = N * component.size();
        let stride = match self.root.buffer_views[view.0].byte_stride.0 {
            0 => size,
            stride if stride >= size => stride,
            stride => {
                return Err(format!("elements of {size} bytes overlap at a stride of {stride}"));
            }
        };
        let length = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let bytes = bytes
            .slice(offset, length)
            .map_err(|_| format!("{count} elements from byte {offset} do not fit in bufferViews[{}]", view.0))?;
        self.budget.spend(count, size_of::<[T; N]>())?;
        Ok(match component {
            Component::I8 => convert(&bytes, stride, i8::from_le_bytes),
            Component::U8 => convert(&bytes, stride, u8::from_le_bytes),
            Component::I16 => convert(&bytes, stride, i16::from_le_bytes),
            Component::U16 => convert(&bytes, stride, u16::from_le_bytes),
            Component::U32 => convert(&bytes, stride, u32::from_le_bytes),
            Component::F32 => convert(&bytes, stride, f32::from_le_bytes),
        })
    }
}

fn convert<T: Number, Stored: Into<f64>, const N: usize, const SIZE: usize>(
    bytes: &[u8],
    stride: usize,
    read: impl Fn([u8; SIZE]) -> Stored,
) -> Vec<[T; N]> {
    let elements = bytes.chunks(stride).map(|element| {
        let numbers = &element.as_chunks().0[..N];
        std::array::from_fn(|index| T::from_f64(read(numbers[index]).into()))
    });
    elements.collect()
}

fn unsigned(component: Component) -> Result<Component, String> {
    match component {
        Component::U8 | Component::U16 | Component::U32 => Ok(component),
        _ => Err("indices must be unsigned integers".into()),
    }
}

fn within(Int(accessor): Int, cause: String) -> String {
    format!("accessors[{accessor}]: {cause}")
}
