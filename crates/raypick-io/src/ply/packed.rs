//! PlayCanvas's compressed splats: four 32-bit words each, whose fields are shares of the ranges of their chunk.

use std::array::from_fn;
use std::f64::consts::SQRT_2;

use super::header::{Element, Scalar};
use super::rows::Rows;
use super::splats::{Splat, columns_of};
use crate::{Error, Place};

/// The property that marks such a file.
pub(super) const POSITION: &str = "packed_position";

const SPLATS_PER_CHUNK: usize = 256;

/// The least values on three axes, and then the greatest.
type Range = [f64; 6];

pub(super) struct Chunk {
    centers: Range,
    log_scales: Range,
    colors: Range,
}

pub(super) fn read_chunks(rows: &mut Rows, element: &Element) -> Result<Vec<Chunk>, Error> {
    let range = |axes: [&str; 3]| {
        let names: [_; 6] = from_fn(|place| format!("{}_{}", ["min", "max"][place / 3], axes[place % 3]));
        columns_of(element, names.each_ref().map(String::as_str))
    };
    let (centers, log_scales) = (range(["x", "y", "z"])?, range(["scale_x", "scale_y", "scale_z"])?);
    // Early files have no range of colours.
    let (colors, mut chunks) = (range(["r", "g", "b"]).ok(), Vec::new());
    rows.read(element, element.count, |row| {
        let values = |columns: [usize; 6]| columns.map(|column| row.values[column]);
        let colors = colors.map_or([0.0, 0.0, 0.0, 1.0, 1.0, 1.0], values);
        chunks.push(Chunk { centers: values(centers), log_scales: values(log_scales), colors });
        Ok(())
    })?;
    Ok(chunks)
}

pub(super) fn read(
    rows: &mut Rows,
    vertex: &Element,
    chunks: &[Chunk],
    mut add: impl FnMut(Splat),
) -> Result<(), Error> {
    let refuse = |cause: String| Err(Place::Line(vertex.line).error(cause));
    let words = columns_of(vertex, [POSITION, "packed_rotation", "packed_scale", "packed_color"])?;
    let (count, needed) = (vertex.count, vertex.count.div_ceil(SPLATS_PER_CHUNK));
    if words.iter().any(|&word| vertex.properties[word].scalar != Scalar::U32) {
        return refuse("the packed properties of compressed splats must be of type `uint`".into());
    } else if chunks.len() < needed {
        return refuse(format!(
            "{count} compressed splats need {needed} `chunk` rows before them, not {}",
            chunks.len()
        ));
    }
    let mut done = 0;
    rows.read_columns(vertex, &words, |columns| {
        let [positions, rotations, scales, colors] = words.map(|word| &columns[word]);
        for (((&position, &rotation), &scale), &color) in positions.iter().zip(rotations).zip(scales).zip(colors) {
            let (chunk, [red, green, blue, opacity]) = (&chunks[done / SPLATS_PER_CHUNK], shares(color as u32, [8; 4]));
            add(Splat {
                center: within(chunk.centers, shares(position as u32, [11, 10, 11])),
                scales: within(chunk.log_scales, shares(scale as u32, [11, 10, 11])).map(f64::exp),
                rotation: quaternion(rotation as u32),
                opacity,
                color: within(chunk.colors, [red, green, blue]),
            });
            done += 1;
        }
    })
}

/// Fields of these widths, each from 0 to 1. The last is in the lowest bits.
fn shares<const N: usize>(word: u32, widths: [u32; N]) -> [f64; N] {
    from_fn(|field| {
        let (below, most) = (widths[field + 1..].iter().sum::<u32>(), (1 << widths[field]) - 1);
        f64::from(word >> below & most) / f64::from(most)
    })
}

fn within(range: Range, shares: [f64; 3]) -> [f64; 3] {
    from_fn(|axis| range[axis] * (1.0 - shares[axis]) + range[axis + 3] * shares[axis])
}

/// The top two bits say which component is the largest. The other three follow, and give that one by their length.
fn quaternion(word: u32) -> [f64; 4] {
    let [a, b, c] = shares(word, [10; 3]).map(|share| (share - 0.5) * SQRT_2);
    let mut components = [(1.0 - a * a - b * b - c * c).max(0.0).sqrt(), a, b, c];
    components[..=(word >> 30) as usize].rotate_left(1);
    components
}
