//! One model document of an archive: its objects, its colours and its build.

use std::collections::HashMap;
use std::rc::Rc;

use raypick::Matrix4;

use super::archive::{self, Archive};
use super::element::{Element, number};
use super::mesh::{Color, Mesh};
use crate::Error;
use crate::limits::{ITEMS, at_most};
use crate::source::Context;
use crate::text::quoted;

/// The units, each with its usual symbol and its length in millimetres.
const UNITS: [(&str, &str, f64); 6] = [
    ("millimeter", "mm", 1.0),
    ("micron", "µm", 0.001),
    ("centimeter", "cm", 10.0),
    ("meter", "m", 1000.0),
    ("inch", "in", 25.4),
    ("foot", "ft", 304.8),
];

/// Words in the addresses of the extensions that may be required: they leave each mesh as it is.
const HARMLESS: [&str; 3] = ["/production/", "/material/", "/trianglesets/"];

#[derive(Default)]
pub(super) struct Document {
    /// Its symbol, and its length in millimetres.
    pub(super) unit: (&'static str, f64),
    pub(super) objects: HashMap<u32, Object>,
    pub(super) build: Vec<Reference>,
}

#[derive(Default)]
pub(super) struct Object {
    pub(super) name: String,
    pub(super) mesh: Mesh,
    pub(super) components: Vec<Reference>,
}

/// An item of the build, or a component of an object.
pub(super) struct Reference {
    /// The key of the document that has the object.
    pub(super) document: Rc<str>,
    pub(super) object: u32,
    pub(super) transform: Matrix4,
}

impl Document {
    pub(super) fn read(name: &Rc<str>, archive: &mut Archive, context: &mut Context) -> Result<Self, Error> {
        let mut parser = Parser { name: name.clone(), ..Parser::default() };
        archive.read_xml(name, context, |element| parser.add(element))?;
        parser.left_out.iter().for_each(|what| context.warn(format!("its {what} are left out")));
        parser.close_resource();
        Ok(parser.document)
    }

    pub(super) fn references(&self) -> impl Iterator<Item = &Reference> {
        self.objects.values().flat_map(|object| &object.components).chain(&self.build)
    }
}

#[derive(Default)]
struct Parser {
    name: Rc<str>,
    document: Document,
    /// The lists of colours, by their ids.
    palettes: HashMap<u32, Vec<Color>>,
    open: Resource,
    /// How many objects, components and items there have been.
    items: usize,
    left_out: Vec<&'static str>,
}

/// The child of `resources` that is being read.
#[derive(Default)]
enum Resource {
    #[default]
    Other,
    Palette(u32),
    /// With its id, and the palette and the entry that colour a triangle that names none.
    Object(u32, Box<Object>, [Option<u32>; 2]),
}

impl Parser {
    /// An element counts only at the depth that the specification gives it, since extensions use the same names.
    #[inline]
    fn add(&mut self, element: &Element) -> Result<(), String> {
        match (element.depth, element.name(), &mut self.open) {
            (5, "vertex", Resource::Object(_, object, _)) => {
                let [Some(x), Some(y), Some(z)] = element.numbers(["x", "y", "z"])? else {
                    return Err(element.lacks("x, y and z"));
                };
                object.mesh.add_vertex([x, y, z])?;
            }
            (5, "triangle", Resource::Object(_, object, [usual_palette, usual_entry])) => {
                let [Some(a), Some(b), Some(c), palette, first, second, third] =
                    element.indices(["v1", "v2", "v3", "pid", "p1", "p2", "p3"])?
                else {
                    return Err(element.lacks("v1, v2 and v3"));
                };
                let (palette, first) = (palette.or(*usual_palette), first.or(*usual_entry));
                let palette = palette.and_then(|id| self.palettes.get(&id));
                let colors =
                    [first, second.or(first), third.or(first)].map(|entry| palette?.get(entry? as usize).copied());
                object.mesh.add_triangle([a, b, c], colors)?;
            }
            (4, "component", Resource::Object(_, object, _)) => {
                object.components.push(reference(element, &self.name)?);
                self.count()?;
            }
            (4, "beamlattice", _) => self.leave_out("beams"),
            (3, name @ ("base" | "color"), Resource::Palette(id)) => {
                let text = element.text(if name == "base" { "displaycolor" } else { "color" })?;
                self.palettes.entry(*id).or_default().push(color(&text.unwrap_or_default()));
            }
            (3, "booleanshape" | "displacementmesh" | "levelset", _) => self.leave_out("shapes that are not meshes"),
            (2, name, _) => self.open_resource(name, element)?,
            (0, "model", _) => self.document.unit = unit_of(element)?,
            (0, other, _) => return Err(format!("expected `model`, not {}", quoted(other))),
            _ => {}
        }
        Ok(())
    }

    fn open_resource(&mut self, name: &str, element: &Element) -> Result<(), String> {
        self.close_resource();
        match name {
            "object" => {
                let id = element.index("id")?;
                if self.document.objects.contains_key(&id) {
                    return Err(format!("two objects have the id {id}"));
                }
                let object = Object { name: element.text("name")?.unwrap_or_default(), ..Object::default() };
                self.open = Resource::Object(id, Box::new(object), element.indices(["pid", "pindex"])?);
            }
            "item" => self.document.build.push(reference(element, &self.name)?),
            "basematerials" | "colorgroup" => self.open = Resource::Palette(element.index("id")?),
            "texture2dgroup" | "compositematerials" | "multiproperties" => {
                self.leave_out("textures and mixed materials")
            }
            _ => {}
        }
        self.count()
    }

    fn close_resource(&mut self) {
        if let Resource::Object(id, object, _) = std::mem::take(&mut self.open) {
            self.document.objects.insert(id, *object);
        }
    }

    fn count(&mut self) -> Result<(), String> {
        self.items += 1;
        at_most(self.items, ITEMS, "objects and components")
    }

    fn leave_out(&mut self, what: &'static str) {
        if !self.left_out.contains(&what) {
            self.left_out.push(what);
        }
    }
}

/// Also refuses a model that requires an extension which changes its shape.
fn unit_of(model: &Element) -> Result<(&'static str, f64), String> {
    let mut addresses = HashMap::new();
    for attribute in model.attributes() {
        let attribute = attribute?;
        addresses.extend(attribute.key.0.strip_prefix("xmlns:").map(|prefix| (prefix, attribute.value)));
    }
    for prefix in model.text("requiredextensions")?.unwrap_or_default().split_whitespace() {
        let address = addresses.get(prefix).map_or(prefix, |address| address);
        if !HARMLESS.iter().any(|word| address.contains(word)) {
            return Err(format!("the required extension {} is not supported; export plain meshes", quoted(address)));
        }
    }
    let name = model.text("unit")?.unwrap_or_else(|| "millimeter".into());
    let unit = UNITS.iter().find(|(known, ..)| known.eq_ignore_ascii_case(&name));
    unit.map(|&(_, symbol, length)| (symbol, length)).ok_or_else(|| format!("{} is not a unit of 3MF", quoted(name)))
}

fn reference(element: &Element, own_document: &Rc<str>) -> Result<Reference, String> {
    let document = element.text("path")?.map_or_else(|| own_document.clone(), |path| archive::key(&path).into());
    let text = element.text("transform")?.unwrap_or_default();
    let numbers: Vec<_> = text.split_whitespace().take(13).map(number).collect::<Result<_, _>>()?;
    // The images of the three axes, and then of the origin.
    let transform = match *numbers.as_chunks().0 {
        _ if numbers.is_empty() => Matrix4::IDENTITY,
        [x, y, z, origin] if numbers.len() == 12 => {
            Matrix4::from_columns([(x, 0.0), (y, 0.0), (z, 0.0), (origin, 1.0)].map(|([x, y, z], w)| [x, y, z, w]))
        }
        _ => return Err(format!("a transform has 12 numbers, and {} does not", quoted(text))),
    };
    Ok(Reference { document, object: element.index("objectid")?, transform })
}

/// From `#RRGGBB`, with or without an alpha after it. Anything else is white.
fn color(text: &str) -> Color {
    let digits = text.trim().strip_prefix('#').and_then(|digits| u32::from_str_radix(digits.get(..6)?, 16).ok());
    let [_, channels @ ..] = digits.unwrap_or(u32::MAX).to_be_bytes();
    channels
}
