//! A capture's objects as a model, so that the viewer can draw them.

use std::path::Path;
use std::sync::Arc;

use image::ImageEncoder as _;
use image::codecs::png::PngEncoder;
use raypick::detective::{Capture, CaptureError};
use raypick::{Cutout, Geometry, Indices, Object, Positions, Presence, Sides, Vec3, Winding};
use raypick_io::{AlphaMode, Image, ImageSource, LocalTransform, Material, Mesh, Model, Node, Part, Texture, Topology};

use crate::Error;
use crate::document::Document;
use crate::render::Gpu;

/// How many straight pieces stand for a circle.
const SEGMENTS: usize = 48;

/// A capture holds no colours. These tell its objects apart, and leave the bright ones to the drawing.
const COLORS: [[f32; 3]; 4] = [[0.32, 0.37, 0.48], [0.45, 0.38, 0.3], [0.28, 0.42, 0.38], [0.42, 0.32, 0.42]];

/// The document of a capture; `None` if the file is something else, and does not claim to be one.
pub fn open(gpu: &Gpu, path: &Path) -> Option<Result<Document, Error>> {
    let name = raypick_io::printable(&path.file_name()?.to_string_lossy());
    let has_extension = |kind: &str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(kind));
    let claims = has_extension(Capture::EXTENSION);
    if !claims && (has_extension("gltf") || !path.is_file()) {
        return None;
    }
    match Capture::open(path) {
        Ok(capture) => Some(document(gpu, &capture, path, name)),
        Err(
            CaptureError::NotACapture | CaptureError::LfsPointer | CaptureError::Io(_) | CaptureError::TooLarge { .. },
        ) if !claims => None,
        Err(cause) => Some(Err(Error::Capture { file: name, cause })),
    }
}

fn document(gpu: &Gpu, capture: &Capture, path: &Path, name: String) -> Result<Document, Error> {
    let (scene, mut model) = (capture.scene(), Model { files: vec![path.to_owned()], ..Model::default() });
    for (index, (handle, object)) in scene.iter().enumerate() {
        let name = capture.name(handle).map_or_else(|| format!("object {}", object.id), str::to_owned);
        let [red, green, blue] = COLORS[index % COLORS.len()];
        let double_sided = object.sides == Sides::Both;
        let mut material = Material { base_color: [red, green, blue, 1.0], double_sided, ..Material::default() };
        object.cutout.iter().for_each(|cutout| cut_out(&mut material, cutout, &mut model.images));
        let transform = LocalTransform::Matrix(scene.transform(handle).unwrap_or_default());
        model.materials.push(material);
        model.meshes.push(Mesh { name: name.clone(), parts: vec![Part { material: Some(index), ..part(object) }] });
        model.nodes.push(Node { name, transform, mesh: Some(index), ..Node::default() });
        model.roots.push(index);
    }
    if !scene.sections().is_empty() || scene.iter().any(|(_, object)| !object.sections.is_empty()) {
        model
            .warnings
            .push("The capture's objects are drawn uncut. Its verdicts do follow its section planes.".to_owned());
    }
    let unseen =
        scene.iter().enumerate().filter(|(_, (_, it))| matches!(it.presence, Presence::Hidden | Presence::PickOnly));
    let mut document = Document::new(gpu, name, model)?;
    document.set_hidden(unseen.map(|(index, _)| index).collect());
    document.replay = Some(capture.replay());
    Ok(document)
}

/// Sprites are shown as points, and an endless plane not at all.
fn part(object: &Object) -> Part {
    let plain = |topology, positions: &Positions, indices: &Indices| Part {
        topology,
        origin: positions.origin().into(),
        positions: Arc::new(positions.offsets().to_vec()),
        indices: if let Indices::U32(indices) = indices { Some(Arc::new(indices.to_vec())) } else { None },
        ..Part::default()
    };
    let mut part = match &object.geometry {
        Geometry::Mesh(mesh) => Part {
            normals: mesh.normals().map(|normals| Arc::new(normals.to_vec())),
            uv_sets: mesh.uvs().map(|uvs| Arc::new(uvs.to_vec())).into_iter().collect(),
            colors: mesh.alphas().map(|alphas| Arc::new(alphas.iter().map(|&alpha| [1.0, 1.0, 1.0, alpha]).collect())),
            ..plain(Topology::Triangles, mesh.positions(), mesh.indices())
        },
        Geometry::Lines(lines) => plain(Topology::Lines, lines.positions(), lines.indices()),
        Geometry::Points(points) => plain(Topology::Points, points.positions(), points.indices()),
        Geometry::Sprites(sprites) => plain(Topology::Points, sprites.positions(), &Indices::None),
        Geometry::Shape(shape) => {
            let corners: Vec<Vec3> = shape.triangles(SEGMENTS).into_flattened();
            plain(Topology::Triangles, &raypick::IntoPositions::<f64>::into_positions(corners), &Indices::None)
        }
        _ => Part::default(),
    };
    // The renderer draws counter-clockwise faces.
    if part.topology == Topology::Triangles && (object.winding == Winding::Clockwise) != (object.sides == Sides::Back) {
        let mut indices =
            part.indices.take().map_or_else(|| (0..part.positions.len() as u32).collect(), Arc::unwrap_or_clone);
        indices.chunks_exact_mut(3).for_each(<[u32]>::reverse);
        part.indices = Some(Arc::new(indices));
    }
    part
}

fn cut_out(material: &mut Material, cutout: &Cutout, images: &mut Vec<Image>) {
    material.alpha_mode = AlphaMode::Mask { cutoff: (cutout.cutoff as f32).max(f32::MIN_POSITIVE) };
    material.base_color[3] = cutout.factor as f32;
    let Some(mask) = &cutout.mask else { return };
    let (texels, mut png) = (mask.alphas().iter().flat_map(|&alpha| [255, alpha]).collect::<Vec<_>>(), Vec::new());
    let [width, height] = mask.size();
    if PngEncoder::new(&mut png).write_image(&texels, width, height, image::ExtendedColorType::La8).is_ok() {
        let Cutout { wrap, filter, uv_transform, .. } = *cutout;
        material.texture = Some(Texture { wrap, filter, uv_transform, ..Texture::new(images.len()) });
        images.push(Image { name: "a captured mask".to_owned(), source: ImageSource::Bytes(png.into()) });
    }
}
