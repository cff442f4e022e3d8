//! Parts, packed into pages that fit the GPU's buffer limit.
//!
//! A vertex is a run of words: its part's first item, its position, then whichever the part has of
//! a normal (1 word), texture coordinates (2), a colour (2), morph targets (6 each) and influences
//! (2 each). An index is where such a run starts. So small parts of any layout share a page and a
//! draw call, and a large part spreads over as many pages as it needs.

use std::ops::Range;

use glam::Vec3;
use raypick_io::{Part, Texture};

use crate::Error;

/// Every GPU draws indices below this.
const MOST_WORDS: usize = 1 << 24;

/// The vertices and indices of one pair of buffers.
#[derive(Default)]
pub struct Page {
    pub words: Vec<u32>,
    pub indices: Vec<u32>,
}

/// The indices of one part within one page.
#[derive(Clone)]
pub struct Span {
    pub page: usize,
    pub indices: Range<u32>,
}

/// A part, and what to write with each of its vertices.
pub struct Source<'a> {
    pub part: &'a Part,
    pub texture: Option<Texture>,
    /// Taken from each position, so that f32 is spent on the shape and not on its place.
    pub centre: Vec3,
    pub first_item: u32,
}

/// Fills pages, and hands each to `finish` when it is full.
pub struct Packer<F> {
    finish: F,
    capacity: usize,
    page: Page,
    page_number: usize,
    /// For each vertex of the part, the span that it was last written in, and where.
    written: Vec<[u32; 2]>,
    span_number: u32,
}

impl<F: FnMut(&Page)> Packer<F> {
    pub fn new(buffer_bytes: usize, finish: F) -> Self {
        let capacity = (buffer_bytes / 4).min(MOST_WORDS);
        let page = Page::default();
        Self { finish, capacity, page, page_number: 0, written: Vec::new(), span_number: 0 }
    }

    /// Adds the primitives of a part, but for those with a vertex that is not finite.
    pub fn add(&mut self, source: &Source<'_>) -> Result<Vec<Span>, Error> {
        let part = source.part;
        let corners = part.topology.corners();
        let most_words = corners * source.words_per_vertex();
        if most_words > self.capacity {
            return Err(Error::TooLarge(format!("{} morph targets", part.morph_targets.len())));
        }
        self.written.resize(self.written.len().max(part.positions.len()), [0; 2]);

        let mut spans = Vec::new();
        let mut span = self.begin_span(corners);
        for first in (0..part.primitive_count()).map(|primitive| primitive * corners) {
            let vertices = (first..first + corners)
                .map(|corner| part.indices.as_ref().map_or(corner, |list| list[corner] as usize));
            if !vertices.clone().all(|vertex| Vec3::from(part.positions[vertex]).is_finite()) {
                continue;
            }
            if self.page.words.len() + most_words > self.capacity || self.page.indices.len() + corners > self.capacity {
                spans.push(span);
                self.turn_page();
                span = self.begin_span(corners);
            }
            for vertex in vertices {
                if self.written[vertex][0] != self.span_number {
                    self.written[vertex] = [self.span_number, self.page.words.len() as u32];
                    source.write(vertex, &mut self.page.words);
                }
                self.page.indices.push(self.written[vertex][1]);
            }
            span.indices.end += corners as u32;
        }
        spans.push(span);
        spans.retain(|span| !span.indices.is_empty());
        Ok(spans)
    }

    /// Hands over the page, full or not.
    pub fn turn_page(&mut self) {
        (self.finish)(&self.page);
        self.page.words.clear();
        self.page.indices.clear();
        self.page_number += 1;
    }

    /// Starts on a multiple of `corners`, since shaders find a primitive's indices by its number.
    fn begin_span(&mut self, corners: usize) -> Span {
        let start = self.page.indices.len().next_multiple_of(corners).min(self.capacity);
        self.page.indices.resize(start, 0);
        self.span_number += 1;
        Span { page: self.page_number, indices: start as u32..start as u32 }
    }
}

impl Source<'_> {
    pub fn influences(&self) -> usize {
        self.part.influences.as_ref().map_or(0, |influences| influences.per_vertex)
    }

    pub fn words_per_vertex(&self) -> usize {
        4 + usize::from(self.part.normals.is_some())
            + 2 * usize::from(self.texture.is_some())
            + 2 * usize::from(self.part.colors.is_some())
            + 6 * self.part.morph_targets.len()
            + 2 * self.influences()
    }

    pub fn write(&self, vertex: usize, words: &mut Vec<u32>) {
        let part = self.part;
        let [x, y, z] = (Vec3::from(part.positions[vertex]) - self.centre).to_array();
        words.extend([self.first_item, x.to_bits(), y.to_bits(), z.to_bits()]);
        if let Some(normals) = &part.normals {
            let normal = (Vec3::from(normals[vertex]).normalize_or_zero() * 511.0).round();
            let [x, y, z] = normal.to_array().map(|value| value as i32 as u32 & 0x3ff);
            words.push(x | y << 10 | z << 20);
        }
        if let Some(texture) = &self.texture {
            words.extend(part.uv_sets[texture.uv_set][vertex].map(f32::to_bits));
        }
        if let Some(colors) = &part.colors {
            let [r, g, b, a] = colors[vertex].map(|value| u32::from((value * 65535.0).round() as u16));
            words.extend([r | g << 16, b | a << 16]);
        }
        for target in &part.morph_targets {
            words.extend(target.positions[vertex].map(f32::to_bits));
            let normals = target.normals.as_ref().filter(|_| part.normals.is_some());
            words.extend(normals.map_or([0.0; 3], |normals| normals[vertex]).map(f32::to_bits));
        }
        if let Some(influences) = &part.influences {
            for at in vertex * influences.per_vertex..(vertex + 1) * influences.per_vertex {
                words.extend([influences.joints[at].into(), influences.weights[at].to_bits()]);
            }
        }
    }
}
