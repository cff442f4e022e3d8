//! The model that a reader is filling in, and the file's surroundings.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use super::{Folder, Kind};
use crate::limits::Budget;
use crate::text::quoted;
use crate::texture::OpacityKey;
use crate::{Image, ImageSource, Mesh, Model, Node, Opacity, Part, printable};

const MOST_WARNINGS: usize = 50;

pub(crate) struct Context<'a> {
    pub(crate) model: Model,
    /// The name of an object that the file does not name.
    pub(crate) stem: String,
    /// The size of the file in bytes.
    pub(crate) length: u64,
    /// A glTF file has its own, which its buffers add to.
    pub(crate) budget: Budget,
    /// None for a model that came from memory.
    pub(crate) folder: Option<Folder>,
    /// Takes the share of the work that is done.
    pub(crate) report: &'a dyn Fn(f32),
    pub(crate) image_of_file: HashMap<PathBuf, usize>,
    pub(crate) masked_images: HashMap<(Option<usize>, usize, OpacityKey), usize>,
    pub(crate) unread_images: HashSet<PathBuf>,
}

impl Context<'_> {
    pub(crate) fn warn(&mut self, warning: impl AsRef<str>) {
        let warnings = &mut self.model.warnings;
        if warnings.len() == MOST_WARNINGS {
            warnings.push("further warnings are left out".into());
        } else if warnings.len() < MOST_WARNINGS {
            let warning = printable(warning.as_ref());
            if !warnings.contains(&warning) {
                warnings.push(warning);
            }
        }
    }

    pub(crate) fn find(&self, reference: &str, kind: Kind) -> Result<PathBuf, String> {
        let folder = self.folder.as_ref().ok_or("a model in memory has no files beside it")?;
        folder.find(reference, kind)
    }

    /// The index of the image that `reference` names. A missing one is a warning.
    pub(crate) fn image_file(&mut self, reference: &str) -> Option<usize> {
        let found = self.find(reference, Kind::Image);
        let path =
            found.inspect_err(|why| self.warn(format!("texture {} is left out: {why}", quoted(reference)))).ok()?;
        Some(*self.image_of_file.entry(path).or_insert_with_key(|path| {
            let source = ImageSource::File(path.clone());
            if !self.unread_images.contains(path) {
                self.model.files.push(path.clone());
            }
            self.model.images.push(Image { name: reference.to_owned(), source });
            self.model.images.len() - 1
        }))
    }

    /// The index of the image that has the colour of one image file, and another for its opacity.
    pub(crate) fn masked_image(&mut self, color: Option<usize>, opacity: usize, reading: Opacity) -> usize {
        let images = &mut self.model.images;
        let file = |image: &Image| if let ImageSource::File(file) = &image.source { Some(file.clone()) } else { None };
        let (name, Some(opacity_file)) = (images[opacity].name.clone(), file(&images[opacity])) else { return opacity };
        *self.masked_images.entry((color, opacity, reading.key())).or_insert_with(|| {
            let color = color.and_then(|color| file(&images[color]));
            let source = match reading == Opacity::default() {
                true => ImageSource::Masked { color, opacity: opacity_file },
                false => ImageSource::Remapped { color, opacity: opacity_file, reading },
            };
            images.push(Image { name, source });
            images.len() - 1
        })
    }

    /// Lists an image that is never read among the model's files, so that no output replaces it.
    pub(crate) fn unread_image_file(&mut self, reference: &str) {
        if let Some(Ok(path)) = self.folder.as_ref().map(|folder| folder.find_any_image(reference))
            && self.unread_images.insert(path.clone())
            && !self.image_of_file.contains_key(&path)
        {
            self.model.files.push(path);
        }
    }

    /// Adds a root node with a mesh of its own.
    pub(crate) fn add_object(&mut self, name: &[u8], parts: Vec<Part>) {
        let name = match name {
            [] => self.stem.clone(),
            name => String::from_utf8_lossy(name).into_owned(),
        };
        let model = &mut self.model;
        model.roots.push(model.nodes.len());
        let mesh = Some(model.meshes.len());
        model.nodes.push(Node { name: name.clone(), mesh, ..Node::default() });
        model.meshes.push(Mesh { name, parts });
    }
}
