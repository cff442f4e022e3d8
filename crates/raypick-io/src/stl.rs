//! STL, binary and text. Its normals are ignored: the winding says which way a facet faces.

use std::io::Read;
use std::sync::Arc;

use crate::geometry::{Source, Sourced, add_objects, recentre};
use crate::limits::{ITEMS, VERTICES, at_most, room_for};
use crate::source::{Context, Input, Words, decoded};
use crate::text::quoted;
use crate::{Error, Part, Place};

/// Eighty bytes of anything, then the count of facets.
const HEADER: usize = 84;
/// A normal, three vertices and a two-byte attribute: a colour, or the length of further bytes that follow.
const FACET: usize = 50;

type Triangle = [[f32; 3]; 3];

/// `start` is a copy of the first bytes that `reader` will give.
pub(crate) fn read(reader: &mut dyn Read, start: &[u8], context: &mut Context) -> Result<(), Error> {
    match binary_count(start, context.length) {
        Some(count) => read_binary(Input::new(reader), count, context),
        None => read_text(Input::new(decoded(reader)), context),
    }
}

/// The count of facets, if the file is binary. Its first word cannot tell, as many binary files
/// start with `solid` too. But a count under 150 million has a top byte that text never holds.
fn binary_count(start: &[u8], length: u64) -> Option<u64> {
    let bytes = *start.get(HEADER - 4..)?.first_chunk::<4>()?;
    let count = u64::from(u32::from_le_bytes(bytes));
    let fits_exactly = HEADER as u64 + count * FACET as u64 == length;
    let is_marked_text = matches!(start, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    (fits_exactly || (bytes[3] < b'\t' && !is_marked_text)).then_some(count)
}

fn read_binary(mut input: Input, count: u64, context: &mut Context) -> Result<(), Error> {
    let room = context.length.saturating_sub(HEADER as u64) / FACET as u64;
    let refuse = |cause| Place::Byte(HEADER as u64 - 4).error(cause);
    let mismatch = format!("the header counts {count} triangles, but the file has room for {room}");
    if count > room {
        return Err(refuse(format!("{mismatch}: it is cut short, or is not STL")));
    } else if count == 0 && room > 0 {
        return Err(refuse(mismatch));
    }
    let count = count as usize;
    at_most(count.saturating_mul(3), VERTICES, "vertices").map_err(refuse)?;

    input.take(HEADER)?;
    let mut triangles: Vec<Triangle> = room_for(count).map_err(refuse)?;
    let is_longer = context.length > HEADER as u64 + count as u64 * FACET as u64;
    let (mut may_have_payloads, mut has_payloads) = (is_longer, false);
    while triangles.len() < count {
        let left = count - triangles.len();
        let batch = left.min(1024);
        if may_have_payloads && input.peek(batch * FACET)?.as_chunks().0.iter().take(batch).any(|it| attribute(it) != 0)
        {
            let offset = input.offset();
            let facets =
                with_payloads(input.peek(usize::MAX)?, left).map_err(|cause| Place::Byte(offset).error(cause))?;
            (may_have_payloads, has_payloads) = (false, facets.is_some());
            triangles.extend(facets.into_iter().flatten());
        } else {
            triangles.extend(input.take(batch * FACET)?.as_chunks().0.iter().map(corners));
        }
    }
    if (count as u64) < room && !has_payloads {
        context.warn(format!("{mismatch}; the rest is ignored"));
    }
    let positions = Arc::new(triangles.into_flattened());
    context.add_object(b"", vec![Part { positions, ..Part::default() }]);
    Ok(())
}

#[inline]
fn corners(facet: &[u8; FACET]) -> Triangle {
    let (numbers, _) = facet.as_chunks::<4>();
    let number = |at: usize| f32::from_le_bytes(numbers[at]);
    let vertex = |x: usize| [number(x), number(x + 1), number(x + 2)];
    [vertex(3), vertex(6), vertex(9)]
}

fn attribute(&[.., low, high]: &[u8; FACET]) -> usize {
    u16::from_le_bytes([low, high]).into()
}

/// The last `count` facets of a file, if their attributes are lengths. Nothing if they are colours, which as lengths
/// would run past its end.
fn with_payloads(bytes: &[u8], count: usize) -> Result<Option<Vec<Triangle>>, &'static str> {
    let (mut triangles, mut rest, mut has_shifted) = (Vec::new(), bytes, false);
    for index in 0..count {
        let Some((facet, after)) = rest.split_first_chunk() else { return Ok(None) };
        has_shifted |= bytes.len() - rest.len() != index * FACET;
        let Some(after) = after.get(attribute(facet)..) else { return Ok(None) };
        triangles.push(corners(facet));
        rest = after;
    }
    if has_shifted && !rest.iter().all(|byte| matches!(byte, b'\r' | b'\n')) {
        return Err("the facets' attribute bytes may be colours or lengths, and neither fits the size of the file");
    }
    Ok(Some(triangles))
}

fn read_text(mut input: Input, context: &mut Context) -> Result<(), Error> {
    let mut text = Text::default();
    while let Some(line) = input.line()? {
        text.line(Words(line)).map_err(|cause| input.error(cause))?;
    }
    if text.name.is_some() {
        return Err(input.error("the file is cut short: `endsolid` is missing"));
    } else if text.solids.is_empty() {
        return Err(input.error("the file holds no `solid`"));
    }
    let (mut start, mut objects) = (0, Vec::new());
    for (name, end) in &text.solids {
        let part = recentre(&text.vertices[start..*end]).map_err(|cause| Place::File.error(cause))?;
        objects.push((&name[..], vec![Sourced { part, source: Source::From(start) }]));
        start = *end;
    }
    add_objects(&text.vertices, objects, context);
    Ok(())
}

#[derive(Default)]
struct Text {
    /// The name of the solid that is open.
    name: Option<Vec<u8>>,
    /// The name of each solid that has ended, and where its vertices end.
    solids: Vec<(Vec<u8>, usize)>,
    vertices: Vec<[f64; 3]>,
    /// How many of the vertices belong to facets that have ended.
    finished: usize,
}

impl Text {
    fn line(&mut self, mut words: Words) -> Result<(), String> {
        while !words.at_end() {
            let word = words.word();
            let is = |keyword: &str| word.eq_ignore_ascii_case(keyword.as_bytes());
            if self.name.is_none() {
                if is("solid") {
                    self.name = Some(words.0.trim_ascii().to_owned());
                } else if !word.iter().all(u8::is_ascii_control) {
                    return Err(format!("expected `solid`, not {}", quoted(word)));
                }
                break;
            } else if is("vertex") {
                self.vertices.push(words.vector()?);
            } else if is("normal") {
                // Facets with no area get normals such as `-1.#IND`, so they are not parsed.
                (0..3).for_each(|_| _ = words.word());
            } else if is("endloop") || is("endfacet") || is("facet") {
                self.end_facet()?;
            } else if is("endsolid") || (is("end") && words.word().eq_ignore_ascii_case(b"solid")) {
                return self.end_solid();
            } else if is("color") {
                break;
            } else if !(is("outer") || is("loop") || is("end")) {
                return Err(format!("expected a facet or `endsolid`, not {}", quoted(word)));
            }
        }
        Ok(())
    }

    fn end_facet(&mut self) -> Result<(), String> {
        match self.vertices.len() - std::mem::replace(&mut self.finished, self.vertices.len()) {
            0 | 3 => at_most(self.finished, VERTICES, "vertices"),
            count => Err(format!("a facet needs 3 vertices, and this one has {count}")),
        }
    }

    fn end_solid(&mut self) -> Result<(), String> {
        self.end_facet()?;
        self.solids.push((self.name.take().unwrap_or_default(), self.finished));
        at_most(self.solids.len(), ITEMS, "solids")
    }
}
