//! NumPy arrays as the library's vectors and matrices, and back.

use numpy::ndarray::Array2;
use numpy::{
    Element, PyArray1, PyArray2, PyArrayDescrMethods, PyArrayMethods, PyReadonlyArray2, PyUntypedArray,
    PyUntypedArrayMethods,
};
use pyo3::prelude::*;
use raypick::{IntoPositions, Positions, Ray};

use crate::refused;

/// A 4×4 matrix, row by row.
pub type MatrixRows = [[f64; 4]; 4];

/// An array's rows, with no copy.
pub fn rows<'a, T: Element, const N: usize>(array: &'a PyReadonlyArray2<T>) -> PyResult<&'a [[T; N]]> {
    // `as_slice` would also take Fortran's order, and give columns for rows.
    if !array.is_c_contiguous() || array.shape()[1] != N {
        return Err(refused(format!("expected rows of {N}, in C's order")));
    }
    Ok(array.as_slice()?.as_chunks().0)
}

/// An array with rows of `width`, which takes over the vector's memory.
pub fn table<T: Element>(py: Python, items: Vec<T>, width: usize) -> PyResult<Py<PyArray2<T>>> {
    let table = Array2::from_shape_vec((items.len() / width, width), items).map_err(refused)?;
    Ok(PyArray2::from_owned_array(py, table).unbind())
}

/// An array of 3D vectors in either precision.
#[derive(FromPyObject)]
pub enum Vectors<'py> {
    Double(PyReadonlyArray2<'py, f64>),
    Single(PyReadonlyArray2<'py, f32>),
}

/// The rows of some [`Vectors`], which any thread may read.
#[derive(Clone, Copy)]
pub enum VectorRows<'a> {
    Double(&'a [[f64; 3]]),
    Single(&'a [[f32; 3]]),
}

impl Vectors<'_> {
    pub fn rows(&self) -> PyResult<VectorRows<'_>> {
        Ok(match self {
            Self::Double(array) => VectorRows::Double(rows(array)?),
            Self::Single(array) => VectorRows::Single(rows(array)?),
        })
    }
}

impl VectorRows<'_> {
    pub fn len(self) -> usize {
        match self {
            Self::Double(rows) => rows.len(),
            Self::Single(rows) => rows.len(),
        }
    }

    /// A lone row stands for all, as an origin does for the rays that share it.
    #[inline(always)]
    fn get(self, row: usize) -> [f64; 3] {
        match self {
            Self::Double(rows) => rows[row.min(rows.len() - 1)],
            Self::Single(rows) => rows[row.min(rows.len() - 1)].map(f64::from),
        }
    }

    /// A copy of some rows, as the library stores vertices.
    pub fn positions(self, rows: std::ops::Range<usize>) -> Positions {
        match self {
            Self::Double(all) => all[rows].into_positions(),
            Self::Single(all) => all[rows].into_positions(),
        }
    }

    /// The same, for rows in any order.
    pub fn positions_among(self, rows: &[u32]) -> Positions {
        Vec::from_iter(rows.iter().map(|&row| self.get(row as usize))).into_positions()
    }
}

/// Origins and directions, row by row.
#[derive(Clone, Copy)]
pub struct Rays<'a>(VectorRows<'a>, VectorRows<'a>);

impl<'a> Rays<'a> {
    pub fn new(origins: &'a Vectors, directions: &'a Vectors) -> PyResult<Self> {
        Ok(Self(origins.rows()?, directions.rows()?))
    }

    pub fn len(self) -> usize {
        if self.0.len() == 1 { self.1.len() } else { self.0.len() }
    }

    /// `None` for a ray that has no direction, or is not finite.
    #[inline(always)]
    pub fn get(self, row: usize) -> Option<Ray> {
        Ray::new(self.0.get(row), self.1.get(row)).ok()
    }

    pub fn to_vec(self) -> Vec<Ray> {
        (0..self.len()).map(|row| self.get(row).unwrap_or(Ray::EMPTY)).collect()
    }
}

/// One vector, from an array or any other sequence. This is much of what a single ray costs.
pub fn vector<const N: usize>(value: &Bound<PyAny>, name: &str) -> PyResult<[f64; N]> {
    fn read<T: Element + Into<f64>, const N: usize>(value: &Bound<PyAny>) -> Option<[f64; N]> {
        let array = value.cast::<PyArray1<T>>().ok().filter(|array| array.len() == N && array.is_aligned())?;
        Some(std::array::from_fn(|axis| array.get_owned(axis).map_or(f64::NAN, T::into)))
    }
    // Asking an array for another dtype than its own is slow.
    let quickly = match value.cast::<PyUntypedArray>().map(|array| array.dtype().itemsize()) {
        Ok(4) => read::<f32, N>(value),
        Ok(8) => read::<f64, N>(value),
        _ => None,
    };
    quickly.or_else(|| value.extract().ok()).ok_or_else(|| {
        let found = value.getattr("shape").map_or_else(|_| value.to_string(), |shape| format!("shape {shape}"));
        refused(format!("{name} must be {N} real numbers; got {found:.80}"))
    })
}
