//! The attributes of a primitive. One that cannot be read is left out, unless picks depend on it.

use std::sync::Arc;

use super::buffers::Data;
use super::draco::Draco;
use super::schema::{Attributes, Int, Primitive};
use super::{item, skin};
use crate::limits::Budget;
use crate::{AlphaMode, Material, MorphTarget, Part, Topology};

/// A primitive's attributes, apart from its material and its indices.
#[derive(Clone)]
pub(super) struct Vertices {
    /// A set of texture coordinates that could not be read is zeros here.
    part: Part,
    /// What could not be read, and why.
    unread: Vec<(Attribute, String)>,
}

/// The attributes that a primitive can do without.
#[derive(Clone, Copy, PartialEq)]
enum Attribute {
    Normals,
    Uvs(usize),
    Colors { have_alpha: bool },
    Influences,
}

/// How a primitive is drawn, which decides what it cannot do without.
pub(super) struct Usage<'a> {
    pub(super) topology: Topology,
    pub(super) material: Option<&'a Material>,
    pub(super) is_skinned: bool,
}

impl Vertices {
    pub(super) fn count(&self) -> usize {
        self.part.positions.len()
    }

    /// Adds to `left_out` the cause of each attribute that the part does without.
    pub(super) fn into_part(self, usage: &Usage, left_out: &mut Vec<String>) -> Result<Part, String> {
        let Self { mut part, unread } = self;
        let has_holes = usage.topology == Topology::Triangles
            && usage.material.is_some_and(|material| material.alpha_mode != AlphaMode::Opaque);
        let used_set = usage.material.and_then(|material| material.texture).map(|texture| texture.uv_set);
        for (attribute, cause) in unread {
            let is_needed = match attribute {
                Attribute::Normals => false,
                Attribute::Uvs(set) => has_holes && used_set == Some(set),
                Attribute::Colors { have_alpha } => has_holes && have_alpha,
                Attribute::Influences => usage.is_skinned,
            };
            if is_needed {
                return Err(cause);
            }
            // Sets go by their numbers, so the zeros stay only to keep the place of a later set that is used.
            if let Attribute::Uvs(set) = attribute
                && used_set.is_none_or(|used| used <= set)
            {
                part.uv_sets.truncate(set);
            }
            left_out.push(cause);
        }
        Ok(part)
    }
}

/// Reads the attributes of one primitive.
pub(super) struct Source<'a, 'b> {
    primitive: &'a Primitive,
    draco: Option<&'a Draco<'a>>,
    pub(super) data: &'a mut Data<'b>,
    /// The length of the first attribute that was read, which the others must match.
    count: Option<usize>,
    unread: Vec<(Attribute, String)>,
}

type Array<const N: usize> = Arc<Vec<[f32; N]>>;

impl<'a, 'b> Source<'a, 'b> {
    pub(super) fn new(primitive: &'a Primitive, draco: Option<&'a Draco<'a>>, data: &'a mut Data<'b>) -> Self {
        Self { primitive, draco, data, count: None, unread: Vec::new() }
    }

    pub(super) fn vertices(mut self) -> Result<Vertices, String> {
        let (primitive, positions) = (self.primitive, self.attribute("POSITION")?.unwrap_or_default());
        let mut uv_sets = Vec::new();
        while let name = format!("TEXCOORD_{}", uv_sets.len())
            && primitive.attributes.contains_key(&name)
        {
            let uvs = self.optional(Attribute::Uvs(uv_sets.len()), |source| source.attribute(&name))?;
            uv_sets.push(uvs.map_or_else(|| self.zeros(positions.len()), Ok)?);
        }
        let targets = primitive.targets.iter().map(|target| self.target(target, positions.len()));
        let part = Part {
            morph_targets: targets.collect::<Result<_, _>>()?,
            normals: self.optional(Attribute::Normals, |source| source.attribute("NORMAL"))?,
            colors: self.colors()?,
            influences: self.optional(Attribute::Influences, skin::influences)?,
            positions,
            uv_sets,
            ..Part::default()
        };
        Ok(Vertices { part, unread: self.unread })
    }

    /// Notes a failure in `unread`, unless it is the file's limit that was passed.
    fn optional<T>(
        &mut self,
        attribute: Attribute,
        read: impl FnOnce(&mut Self) -> Result<Option<T>, String>,
    ) -> Result<Option<T>, String> {
        match read(self) {
            Err(cause) if !cause.ends_with(&Budget::exceeded()) => {
                self.unread.push((attribute, cause));
                Ok(None)
            }
            outcome => outcome,
        }
    }

    pub(super) fn attribute<const N: usize>(&mut self, name: &str) -> Result<Option<Array<N>>, String> {
        let Some(&index) = self.primitive.attributes.get(name) else { return Ok(None) };
        let accessor = item("accessors", &self.data.root.accessors, index)?;
        let budget = &mut self.data.budget;
        let compressed = self.draco.map(|draco| draco.attribute(name, accessor, budget));
        let array = match compressed.transpose()?.flatten() {
            Some(array) => Arc::new(array),
            None => self.data.shared(index).map_err(|cause| format!("{name}: {cause}"))?,
        };
        self.matching(name, array).map(Some)
    }

    fn matching<const N: usize>(&mut self, name: &str, array: Array<N>) -> Result<Array<N>, String> {
        let (own, count) = (array.len(), *self.count.get_or_insert(array.len()));
        if own != count {
            return Err(format!("{name} has {own} elements, for {count} vertices"));
        }
        Ok(array)
    }

    fn colors(&mut self) -> Result<Option<Array<4>>, String> {
        let Some(&Int(index)) = self.primitive.attributes.get("COLOR_0") else { return Ok(None) };
        let have_alpha = self.data.root.accessors.get(index).is_none_or(|accessor| accessor.width() != 3);
        self.optional(Attribute::Colors { have_alpha }, |source| {
            if have_alpha {
                return source.attribute("COLOR_0");
            }
            let colors = source.attribute("COLOR_0")?.unwrap_or_default();
            source.data.budget.spend(colors.len(), size_of::<[f32; 4]>())?;
            Ok(Some(Arc::new(colors.iter().map(|&[red, green, blue]| [red, green, blue, 1.0]).collect())))
        })
    }

    fn target(&mut self, target: &Attributes, count: usize) -> Result<MorphTarget, String> {
        let offsets = |source: &mut Self, name: &str| {
            let Some(&index) = target.get(name) else { return Ok(None) };
            let offsets = source.data.shared(index)?;
            source.matching(&format!("a morph target's {name}"), offsets).map(Some)
        };
        let normals = self.optional(Attribute::Normals, |source| offsets(source, "NORMAL"))?;
        let positions = offsets(self, "POSITION")?.map_or_else(|| self.zeros(count), Ok)?;
        Ok(MorphTarget { positions, normals })
    }

    fn zeros<const N: usize>(&mut self, count: usize) -> Result<Array<N>, String> {
        self.data.once("zeros", Int(count), |data| {
            data.budget.spend(count, size_of::<[f32; N]>())?;
            Ok(Arc::new(vec![[0.0; N]; count]))
        })
    }
}
