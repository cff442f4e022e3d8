//! The statements of an OBJ file, one at a time.

use std::collections::HashMap;

use super::corner::Ahead;
use super::mtl::Materials;
use super::names::{file_name, name};
use super::usual::Taken;
use super::{Document, NONE, Object, Run};
use crate::geometry::linear_from_srgb;
use crate::limits::{Budget, ITEMS, VERTICES, at_most};
use crate::source::{Context, Words};
use crate::text::quoted;
use crate::{Error, Place};

/// In the document, the node and the mesh.
const COPIES_OF_A_NAME: usize = 3;

#[derive(Default)]
pub(super) struct Parser {
    document: Document,
    materials: Materials,
    material: Option<usize>,
    ahead: Ahead,
    /// The name in the last `o`.
    object: Vec<u8>,
    /// The name in a `g` that has had no geometry yet.
    group: Option<Vec<u8>>,
    /// The object that each group within the last `o` became. The `o` itself has the empty name.
    groups: HashMap<Vec<u8>, usize>,
    has_free_forms: bool,
    /// The line of a face of two corners, if that was the last statement.
    short_face: Option<u64>,
}

impl Parser {
    #[inline]
    pub(super) fn statement(&mut self, mut words: Words, line: u64, context: &mut Context) -> Result<(), String> {
        self.short_face = None;
        if words.at_end() {
            return Ok(());
        }
        match words.word() {
            b"v" | b"V" => self.vertex(words)?,
            b"f" | b"F" | b"fo" => self.face(words, line, &mut context.budget)?,
            b"vn" | b"VN" => {
                // Degenerate faces get normals such as `-1.#IND`, which cost no pick its answer.
                let normal = words.vector().ok().filter(|it| it.iter().all(|x| x.is_finite())).unwrap_or_default();
                self.document.normals.push(normal.map(|x| x as f32));
            }
            b"vt" | b"VT" => {
                let u = words.number()?;
                let v = if words.at_end() { 0.0 } else { words.number()? };
                self.document.uvs.push([u as f32, (1.0 - v) as f32]);
            }
            keyword => self.rare_statement(keyword, words, line, context)?,
        }
        Ok(())
    }

    /// Reads the vertices that `text` starts with, or the faces that go on with the last run.
    #[inline]
    pub(super) fn usual_lines(&mut self, text: &[u8]) -> Taken {
        let goes_on = |run: &Run| self.group.is_none() && run.material == self.material;
        let taken = match (text, self.document.last_run().filter(|run| goes_on(run)).map(|run| run.size)) {
            ([b'v', b' ', ..], _) => return self.document.usual_vertices(text),
            ([b'f', ..], Some(3)) => self.document.usual_faces::<3>(text),
            ([b'f', ..], Some(4)) => self.document.usual_faces::<4>(text),
            _ => return (0, 0),
        };
        let end = self.document.corners[0].len();
        if let Some(run) = self.document.last_run() {
            run.corners.end = end;
        }
        taken
    }

    fn rare_statement(&mut self, keyword: &[u8], words: Words, line: u64, context: &mut Context) -> Result<(), String> {
        match &keyword.to_ascii_lowercase()[..] {
            b"l" => self.polyline(words, line, &mut context.budget)?,
            b"p" => self.points(words, line, &mut context.budget)?,
            b"o" => {
                (self.object, self.groups) = (name(words).to_owned(), HashMap::new());
                self.group = None;
                self.start_object(self.object.clone(), Vec::new())?;
            }
            b"g" => {
                let group = name(words);
                let is_whole_object = !self.object.is_empty() && (group == b"default" || group == self.object);
                self.group = Some(if is_whole_object { Vec::new() } else { group.to_owned() });
            }
            b"usemtl" => self.material = Some(self.materials.index_of(name(words))?),
            b"mtllib" => self.materials.add_library(file_name(words)),
            b"curv" | b"curv2" | b"surf" | b"bsp" | b"bzp" | b"cdc" | b"cdp" => self.has_free_forms = true,
            b"s" | b"vp" | b"mg" | b"lod" | b"usemap" | b"maplib" | b"cstype" | b"deg" | b"parm" | b"trim"
            | b"hole" | b"end" | b"\x1a" | b"\0" => {}
            other
                if other.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
                    && other[0].is_ascii_alphabetic() =>
            {
                context.warn(format!("unknown {} statements are skipped", quoted(keyword)));
            }
            _ => return Err(format!("expected an OBJ statement, not {}", quoted(keyword))),
        }
        Ok(())
    }

    #[inline]
    fn vertex(&mut self, mut words: Words) -> Result<(), String> {
        let Document { positions, colors, .. } = &mut self.document;
        positions.push(words.vector()?);
        if words.at_end() {
            return Ok(());
        }
        // A fourth number alone is a weight, which only curves use.
        if let (red, Some(green), Some(blue)) = (words.number()?, words.try_number(), words.try_number()) {
            let white = if red.max(green).max(blue) > 1.5 { 255.0 } else { 1.0 };
            let [red, green, blue] = [red, green, blue].map(|x| linear_from_srgb(x / white));
            colors.resize(positions.len() - 1, [1.0; 4]);
            colors.push([red, green, blue, 1.0]);
        }
        Ok(())
    }

    #[inline]
    fn face(&mut self, mut words: Words, line: u64, budget: &mut Budget) -> Result<(), String> {
        let mut size = 0;
        while !words.at_end() {
            let corner = self.document.corner(&mut words, line, &mut self.ahead)?;
            self.document.push_corner(corner);
            size += 1;
        }
        if size < 2 {
            return Err(format!("a face needs 3 corners, and this one has {size}"));
        } else if size == 2 {
            // Some exporters write a loose edge this way.
            self.short_face = Some(line);
        }
        self.extend_run(size, line, budget)
    }

    fn polyline(&mut self, mut words: Words, line: u64, budget: &mut Budget) -> Result<(), String> {
        words.at_end();
        let mut from = self.document.corner(&mut words, line, &mut self.ahead)?;
        if words.at_end() {
            return Err("a line needs 2 vertices, and this one has 1".into());
        }
        while !words.at_end() {
            let to = self.document.corner(&mut words, line, &mut self.ahead)?;
            self.document.push_corner(from);
            self.document.push_corner(to);
            self.extend_run(2, line, budget)?;
            from = to;
        }
        Ok(())
    }

    fn points(&mut self, mut words: Words, line: u64, budget: &mut Budget) -> Result<(), String> {
        while !words.at_end() {
            let corner = self.document.corner(&mut words, line, &mut self.ahead)?;
            self.document.push_corner(corner);
            self.extend_run(1, line, budget)?;
        }
        Ok(())
    }

    fn start_object(&mut self, name: Vec<u8>, group: Vec<u8>) -> Result<(), String> {
        self.document.current = self.document.objects.len();
        self.groups.insert(group, self.document.current);
        self.document.objects.push(Object { name, runs: Vec::new() });
        at_most(self.document.objects.len(), ITEMS, "objects")
    }

    /// Goes on with a group of the last `o`, or starts it. Its object is named for both, as in `Table/legs`.
    fn enter_group(&mut self, group: Vec<u8>, budget: &mut Budget) -> Result<(), String> {
        if let Some(&object) = self.groups.get(&group) {
            self.document.current = object;
            return Ok(());
        }
        // An `o` with nothing of its own before its first group is no object.
        if self.document.objects.pop_if(|last| last.runs.is_empty()).is_some() {
            self.groups.clear();
        }
        budget.spend(self.object.len(), COPIES_OF_A_NAME)?;
        let slash: &[u8] = if self.object.is_empty() || group.is_empty() { b"" } else { b"/" };
        self.start_object([&self.object, slash, &group].concat(), group)
    }

    /// Makes one polygon, segment or point of the last `size` corners.
    #[inline]
    fn extend_run(&mut self, size: usize, line: u64, budget: &mut Budget) -> Result<(), String> {
        if self.group.is_some() || self.document.objects.is_empty() {
            let group = self.group.take().unwrap_or_default();
            self.enter_group(group, budget)?;
        }
        let end = self.document.corners[0].len();
        let material = self.material;
        let runs = &mut self.document.objects[self.document.current].runs;
        match runs.last_mut() {
            Some(run) if run.size == size && run.material == material && run.corners.end == end - size => {
                run.corners.end = end
            }
            _ => runs.push(Run { size, material, corners: end - size..end, line }),
        }
        Ok(())
    }

    pub(super) fn finish(
        mut self,
        context: &mut Context,
        last_line_ended: bool,
    ) -> Result<(Document, Materials), Error> {
        if let Some(line) = self.short_face.filter(|_| !last_line_ended) {
            return Err(Place::Line(line).error("the file is cut short within a face"));
        }
        self.document.check_ranges(&self.ahead, context)?;
        let refuse = |cause: String| Place::File.error(cause);
        let vertices = self.document.positions.len();
        if vertices == 0 {
            return Err(refuse("the file holds no vertices".into()));
        }
        at_most(vertices.max(self.document.corners[0].len()), VERTICES / 3, "vertices").map_err(refuse)?;
        if self.has_free_forms {
            if self.document.corners[0].is_empty() {
                return Err(refuse("the file holds only free-form curves or surfaces; export it as polygons".into()));
            }
            context.warn("free-form curves and surfaces are left out");
        }
        // Vertices with nothing to join them are a point cloud.
        if self.document.corners[0].is_empty() {
            for vertex in 0..vertices as u32 {
                self.document.push_corner([vertex, NONE, NONE]);
                self.extend_run(1, 1, &mut context.budget).map_err(refuse)?;
            }
        }
        Ok((self.document, self.materials))
    }
}
