//! Wavefront OBJ: statements are gathered first, since a face may use a vertex that comes later.

mod build;
mod corner;
mod map;
mod mtl;
mod names;
mod parse;
mod usual;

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
    /// The object that takes the next face.
    current: usize,
}

impl Document {
    fn last_run(&mut self) -> Option<&mut Run> {
        self.objects.get_mut(self.current)?.runs.last_mut()
    }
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
    let mut joined = Vec::new();
    while statement(&mut input, &mut joined, |words, line| parser.statement(words, line, context))? {
        input.finish_line_break()?;
        let (bytes, lines) = parser.usual_lines(input.buffered());
        input.advance_lines(bytes, lines);
    }
    let (document, materials) = parser.finish(context, input.last_line_ended())?;
    materials.load(context);
    build::objects(&document, context)
}

/// Calls `then` with the next statement and its first line's number, and says whether there was one. A backslash joins
/// two lines.
#[inline]
fn statement(
    input: &mut Input,
    joined: &mut Vec<u8>,
    then: impl FnOnce(Words, u64) -> Result<(), String>,
) -> Result<bool, Error> {
    let first = input.line_number() + 1;
    joined.clear();
    while let Some(mut line) = input.line()? {
        if let [start @ .., b'\\'] = line.trim_ascii_end()
            && !start.contains(&b'#')
            && !ends_within_a_name(start)
        {
            joined.extend_from_slice(start);
            joined.push(b' ');
            continue;
        }
        if !joined.is_empty() {
            joined.extend_from_slice(line);
            line = joined;
        }
        return then(Words(line), first).map(|()| true).map_err(|cause| Place::Line(first).error(cause));
    }
    if joined.is_empty() { Ok(false) } else { Err(input.error("the file is cut short after a backslash")) }
}

/// A backslash that touches a name belongs to it: the name is a folder's, or ends in half of a two-byte letter.
fn ends_within_a_name(line: &[u8]) -> bool {
    let mut words = Words(line);
    let takes_name = matches!(&words.word().to_ascii_lowercase()[..], b"o" | b"g" | b"usemtl" | b"newmtl" | b"mtllib");
    takes_name && words.0.last().is_some_and(|last| !last.is_ascii_whitespace())
}
