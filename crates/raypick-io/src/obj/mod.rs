//! Wavefront OBJ: statements are gathered first, since a face may use a vertex that comes later.

mod build;
mod corner;
mod mtl;
mod parse;

use std::io::Read;
use std::ops::Range;

use crate::source::{Context, Input, Words, decoded};
use crate::{Error, Place, Topology};

/// A corner's lack of a texture coordinate or a normal.
const NONE: u32 = u32::MAX;

/// The statements of a file.
#[derive(Default)]
struct Document {
    positions: Vec<[f64; 3]>,
    /// No longer than it takes to reach the last vertex that has a colour.
    colors: Vec<[f32; 4]>,
    uvs: Vec<[f32; 2]>,
    normals: Vec<[f32; 3]>,
    /// For each corner, the index of its position; of its texture coordinate; of its normal. The
    /// last two lists are no longer than it takes to reach the last corner that has one.
    corners: [Vec<u32>; 3],
    objects: Vec<Object>,
}

struct Object {
    name: Vec<u8>,
    runs: Vec<Run>,
}

/// Consecutive polygons, segments or points of one size and one material.
struct Run {
    /// The corners of each.
    size: usize,
    material: Option<usize>,
    corners: Range<usize>,
    /// Where it starts.
    line: u64,
}

impl Run {
    fn topology(&self) -> Topology {
        match self.size {
            1 => Topology::Points,
            2 => Topology::Lines,
            _ => Topology::Triangles,
        }
    }
}

pub(crate) fn read(reader: &mut dyn Read, context: &mut Context) -> Result<(), Error> {
    let mut input = Input::new(decoded(reader));
    let mut parser = parse::Parser::default();
    statements(&mut input, |words, line| parser.statement(words, line, context))?;
    let (document, materials) = parser.finish(context, input.last_line_ended())?;
    materials.load(context);
    build::objects(&document, context)
}

/// Calls `each` with every statement and its first line's number. A backslash joins two lines.
fn statements(
    input: &mut Input,
    mut each: impl FnMut(Words, u64) -> Result<(), String>,
) -> Result<(), Error> {
    let mut joined = Vec::new();
    let mut first = 1;
    loop {
        let next = input.line_number() + 2;
        let Some(mut line) = input.line()? else { break };
        if let [start @ .., b'\\'] = line.trim_ascii_end()
            && !start.contains(&b'#')
        {
            joined.extend_from_slice(start);
            joined.push(b' ');
            continue;
        }
        if !joined.is_empty() {
            joined.extend_from_slice(line);
            line = &joined;
        }
        each(Words(line), first).map_err(|cause| Place::Line(first).error(cause))?;
        joined.clear();
        first = next;
    }
    if !joined.is_empty() {
        return Err(input.error("the file is cut short after a backslash"));
    }
    Ok(())
}
