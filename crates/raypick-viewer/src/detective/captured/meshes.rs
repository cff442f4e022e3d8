//! A capture's geometry and cut-outs as meshes and materials. What its objects share, these share too.

use std::any::Any;
use std::collections::HashMap;
use std::sync::Arc;

use image::ImageEncoder as _;
use image::codecs::png::PngEncoder;
use raypick::detective::CaptureError;
use raypick::{AlphaMask, Cutout, Geometry, Indices, IntoPositions, Object, Positions, Sides, Winding};
use raypick_io::limits::expansion;
use raypick_io::{AlphaMode, Image, ImageSource, Material, Mesh, Model, Part, Texture, Topology};

/// A capture holds no colours. These tell its objects apart, and leave the bright ones to the drawing.
const COLORS: [[f32; 3]; 4] = [[0.32, 0.37, 0.48], [0.45, 0.38, 0.3], [0.28, 0.42, 0.38], [0.42, 0.32, 0.42]];

/// About what a primitive takes, here and on the GPU.
const PRIMITIVE_BYTES: u64 = 64;

/// Everything is known by its address in the capture, which outlives this.
pub struct Meshes {
    /// How many straight pieces stand for a circle.
    segments: usize,
    /// For sprites, and for points of no size.
    point_size: Option<f64>,
    arrays: HashMap<(usize, &'static str), Box<dyn Any>>,
    images: HashMap<(usize, [u32; 2]), Option<usize>>,
    /// By all that went into each.
    meshes: HashMap<String, usize>,
    primitives: usize,
    most_primitives: usize,
}

impl Meshes {
    pub fn new(objects: usize, file_bytes: u64, point_size: Option<f64>) -> Self {
        let most_primitives = (expansion(file_bytes) / PRIMITIVE_BYTES) as usize;
        let (arrays, images, meshes) = Default::default();
        Self {
            segments: if objects > 1000 { 8 } else { 48 },
            point_size,
            arrays,
            images,
            meshes,
            primitives: 0,
            most_primitives,
        }
    }

    /// The mesh of the object with this number, which is added to the model unless it is there.
    pub fn add(&mut self, object: &Object, number: usize, model: &mut Model) -> Result<usize, CaptureError> {
        let ([red, green, blue], double_sided) = (COLORS[number % COLORS.len()], object.sides == Sides::Both);
        let mut material = Material { base_color: [red, green, blue, 1.0], double_sided, ..Material::default() };
        object.cutout.iter().for_each(|cutout| self.cut_out(&mut material, cutout, &mut model.images));
        let part = self.part(object);
        let arrays = [
            address(Some(&part.positions)),
            address(part.indices.as_ref()),
            address(part.normals.as_ref()),
            address(part.uv_sets.first()),
            address(part.colors.as_ref()),
        ];
        let key = format!("{:?}", (arrays, part.topology, part.origin, part.size, &material));
        if let Some(&mesh) = self.meshes.get(&key) {
            return Ok(mesh);
        }
        self.primitives += part.primitive_count();
        if self.primitives > self.most_primitives {
            let what = "primitives that are not instances, for a file of this size to be drawn";
            return Err(CaptureError::TooLarge { what, limit: self.most_primitives });
        }
        let part = Part { material: Some(model.materials.len()), ..part };
        model.materials.push(material);
        model.meshes.push(Mesh { name: String::new(), parts: vec![part] });
        self.meshes.insert(key, model.meshes.len() - 1);
        Ok(model.meshes.len() - 1)
    }

    /// Sprites are shown as points, and an endless plane not at all.
    fn part(&mut self, object: &Object) -> Part {
        let mut part = match &object.geometry {
            Geometry::Mesh(mesh) => Part {
                normals: mesh.normals().map(|normals| self.copy(normals)),
                uv_sets: mesh.uvs().map(|uvs| self.copy(uvs)).into_iter().collect(),
                colors: mesh.alphas().map(|alphas| {
                    self.once(alphas, "colours", || alphas.iter().map(|&alpha| [1.0, 1.0, 1.0, alpha]).collect())
                }),
                ..self.plain(Topology::Triangles, mesh.positions(), mesh.indices())
            },
            Geometry::Lines(lines) => self.plain(Topology::Lines, lines.positions(), lines.indices()),
            Geometry::Points(points) => self.plain(Topology::Points, points.positions(), points.indices()),
            Geometry::Sprites(sprites) => self.plain(Topology::Points, sprites.positions(), &Indices::None),
            Geometry::Shape(shape) => {
                let corners = IntoPositions::<f64>::into_positions(shape.triangles(self.segments).into_flattened());
                Part {
                    origin: corners.origin().into(),
                    positions: corners.offsets().to_vec().into(),
                    ..Part::default()
                }
            }
            _ => Part::default(),
        };
        // A size of zero would draw nothing.
        part.size = match &object.geometry {
            Geometry::Lines(lines) => Some(lines.width()).filter(|&width| width > 0.0),
            Geometry::Points(points) if points.size() > 0.0 => Some(points.size()),
            _ => self.point_size.filter(|_| part.topology == Topology::Points),
        };
        // The renderer draws counter-clockwise faces. Only triangles of the caller's own have a winding.
        let has_winding = matches!(object.geometry, Geometry::Mesh(_) | Geometry::Shape(raypick::Shape::Triangle(_)));
        let is_clockwise = has_winding && object.winding == Winding::Clockwise;
        if part.topology == Topology::Triangles && is_clockwise != (object.sides == Sides::Back) {
            let reversed = |mut indices: Vec<u32>| {
                indices.chunks_exact_mut(3).for_each(<[u32]>::reverse);
                indices
            };
            part.indices = Some(match &part.indices {
                Some(indices) => self.once(indices, "reversed", || reversed(indices.to_vec())),
                None => self.once(&part.positions, "reversed", || reversed((0..part.positions.len() as u32).collect())),
            });
        }
        part
    }

    fn plain(&mut self, topology: Topology, positions: &Positions, indices: &Indices) -> Part {
        let indices = if let Indices::U32(indices) = indices { Some(self.copy(indices)) } else { None };
        let (origin, positions) = (positions.origin().into(), self.copy(positions.offsets()));
        Part { topology, origin, positions, indices, ..Part::default() }
    }

    fn copy<T: Clone + 'static>(&mut self, array: &[T]) -> Arc<Vec<T>> {
        self.once(array, "copy", || array.to_vec())
    }

    /// An array that is made from another, for some purpose. Empty arrays may have one address whatever their type.
    fn once<S, T: 'static>(
        &mut self,
        source: &[S],
        purpose: &'static str,
        make: impl FnOnce() -> Vec<T>,
    ) -> Arc<Vec<T>> {
        let key = (source.as_ptr().addr(), purpose);
        self.arrays.get(&key).and_then(|known| known.downcast_ref().cloned()).unwrap_or_else(|| {
            let array = Arc::new(make());
            self.arrays.insert(key, Box::new(array.clone()));
            array
        })
    }

    fn cut_out(&mut self, material: &mut Material, cutout: &Cutout, images: &mut Vec<Image>) {
        let &Cutout { cutoff, factor, ref mask, wrap, filter, uv_transform, .. } = cutout;
        material.alpha_mode = AlphaMode::Mask { cutoff: (cutoff as f32).max(f32::MIN_POSITIVE) };
        material.base_color[3] = factor as f32;
        let Some(mask) = mask else { return };
        let image = self.images.entry((mask.alphas().as_ptr().addr(), mask.size())).or_insert_with(|| {
            images.push(image_of(mask)?);
            Some(images.len() - 1)
        });
        material.texture = image.map(|image| Texture { wrap, filter, uv_transform, ..Texture::new(image) });
    }
}

fn address<T>(array: Option<&Arc<T>>) -> usize {
    array.map_or(0, |array| Arc::as_ptr(array).addr())
}

fn image_of(mask: &AlphaMask) -> Option<Image> {
    let (texels, mut png) = (mask.alphas().iter().flat_map(|&alpha| [255, alpha]).collect::<Vec<_>>(), Vec::new());
    let [width, height] = mask.size();
    PngEncoder::new(&mut png).write_image(&texels, width, height, image::ExtendedColorType::La8).ok()?;
    Some(Image { name: "a captured mask".to_owned(), source: ImageSource::Bytes(png.into()) })
}
