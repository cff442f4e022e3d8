//! 3MF: a ZIP archive of XML documents, whose build places objects that are meshes or groups of other objects.

mod archive;
mod document;
mod element;
mod mesh;
mod slicer;
mod tree;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io::Read;
use std::rc::Rc;

use self::archive::Archive;
use self::document::Document;
use crate::source::Context;
use crate::{Error, Place};

pub(crate) fn read(reader: &mut dyn Read, context: &mut Context) -> Result<(), Error> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).map_err(|error| Place::File.error(error))?;
    let mut archive = Archive::open(&bytes).map_err(|cause| Place::File.error(cause))?;
    let root = root_of(&mut archive, context)?;

    let (mut documents, mut pending) = (HashMap::new(), vec![Rc::from(&root[..])]);
    while let Some(name) = pending.pop() {
        if let Entry::Vacant(unread) = documents.entry(name) {
            let document = Document::read(unread.key(), &mut archive, context)?;
            pending.extend(document.references().map(|reference| reference.document.clone()));
            unread.insert(document);
        }
    }
    let settings = slicer::read(&mut archive, context);
    tree::build(documents, &root, &settings, context).map_err(|cause| Place::File.error(cause))
}

/// The name of the document that has the build, as the archive's relationships give it.
fn root_of(archive: &mut Archive, context: &mut Context) -> Result<String, Error> {
    const RELATIONSHIPS: &str = "_rels/.rels";
    let mut root = "3d/3dmodel.model".to_owned();
    if archive.has(RELATIONSHIPS) {
        archive.read_xml(RELATIONSHIPS, context, |element| {
            if element.text("Type")?.is_some_and(|kind| kind.ends_with("/3dmodel")) {
                root = archive::key(&element.text("Target")?.unwrap_or_default());
            }
            Ok(())
        })?;
    }
    Ok(root)
}
