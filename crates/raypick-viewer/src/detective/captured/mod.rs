//! A capture's objects as a model, so that the viewer can draw them.

mod arrays;
mod finishes;
mod meshes;

use std::path::Path;

use raypick::detective::{Capture, CaptureError};
use raypick::{Object, Presence};
use raypick_io::{LocalTransform, Model, Node};

use self::meshes::Meshes;
use crate::Error;
use crate::document::Document;
use crate::render::{Cut, Gpu};

/// The document of a capture; `None` if the file is something else, and does not claim to be one.
pub fn open(gpu: &Gpu, path: &Path, point_size: Option<f64>) -> Option<Result<Document, Error>> {
    let name = raypick_io::printable(&path.file_name()?.to_string_lossy());
    let has_extension = |kind: &str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(kind));
    let claims = has_extension(Capture::EXTENSION);
    if !claims && (has_extension("gltf") || !path.is_file()) {
        return None;
    }
    match Capture::open(path) {
        Ok(capture) => Some(document(gpu, &capture, path, name, point_size)),
        Err(
            CaptureError::NotACapture | CaptureError::LfsPointer | CaptureError::Io(_) | CaptureError::TooLarge { .. },
        ) if !claims => None,
        Err(cause) => Some(Err(Error::Capture { file: name, cause })),
    }
}

fn document(
    gpu: &Gpu,
    capture: &Capture,
    path: &Path,
    file: String,
    point_size: Option<f64>,
) -> Result<Document, Error> {
    let (scene, file_bytes) = (capture.scene(), path.metadata().map_or(0, |metadata| metadata.len()));
    let mut model = Model { files: vec![path.to_owned()], file_bytes, ..Model::default() };
    let mut meshes = Meshes::new(scene.len(), file_bytes, point_size);
    for (index, (handle, object)) in scene.iter().enumerate() {
        let name = capture.name(handle).map_or_else(|| format!("object {}", object.id), str::to_owned);
        let mesh =
            meshes.add(object, index, &mut model).map_err(|cause| Error::Capture { file: file.clone(), cause })?;
        let transform = LocalTransform::Matrix(scene.transform(handle).unwrap_or_default());
        model.nodes.push(Node { name, transform, mesh: Some(mesh), ..Node::default() });
        model.roots.push(index);
    }
    let cut = |(_, object): (_, &Object)| {
        let shared = if object.overlay { &[] } else { scene.sections() };
        Cut { planes: [&object.sections, shared].concat(), capped: object.capped }
    };
    let unseen =
        scene.iter().enumerate().filter(|(_, (_, it))| matches!(it.presence, Presence::Hidden | Presence::PickOnly));
    let mut document = Document::cut(gpu, file, model, &scene.iter().map(cut).collect::<Vec<_>>())?;
    document.set_hidden(unseen.map(|(index, _)| index).collect());
    document.replay = Some(capture.replay());
    Ok(document)
}
