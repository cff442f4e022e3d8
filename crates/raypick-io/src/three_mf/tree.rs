//! From the build to nodes: one for each use of an object, which shares its meshes with the other uses.

use std::collections::HashMap;
use std::rc::Rc;

use raypick::Matrix4;

use super::document::{Document, Reference};
use super::slicer::{Settings, Volume};
use crate::limits::{DEPTH, ITEMS, at_most};
use crate::source::Context;
use crate::{LocalTransform, Mesh, Node};

/// About what a node takes, here and in a scene; and each part of its mesh too.
const NODE_BYTES: usize = 1024;

/// A use of an object that has no node yet.
struct Use<'a> {
    reference: &'a Reference,
    /// The length of the unit of the document that has the reference.
    unit: f64,
    parent: Option<usize>,
    depth: usize,
    /// What a slicer says of it as a component.
    volume: Option<&'a Volume>,
}

pub(super) fn build(
    mut documents: HashMap<Rc<str>, Document>,
    root: &str,
    settings: &Settings,
    context: &mut Context,
) -> Result<(), String> {
    let mut unused = HashMap::new();
    for (name, document) in &mut documents {
        let meshes = document.objects.iter_mut().map(|(&id, object)| (id, std::mem::take(&mut object.mesh)));
        unused.insert(name.clone(), meshes.collect::<HashMap<_, _>>());
    }
    let (Document { build, unit: (symbol, unit), .. }, mut made) = (&documents[root], HashMap::new());
    if build.is_empty() {
        return Err("its build holds no object; a sliced file may have only G-code, so export the project".into());
    }
    context.model.unit = Some(symbol);
    let objects = documents.values().map(|document| document.objects.len()).sum();

    let item = |reference| Use { reference, unit: *unit, parent: None, depth: 1, volume: None };
    let mut pending: Vec<_> = build.iter().rev().map(item).collect();
    while let Some(Use { reference, unit, parent, depth, volume }) = pending.pop() {
        let (home, id) = (&*reference.document, reference.object);
        let document = &documents[home];
        let object = document.objects.get(&id).ok_or_else(|| format!("{home} has no object {id}"))?;
        if depth > objects {
            return Err("an object is among its own components".into());
        }
        at_most(depth, DEPTH, "levels of components")?;
        let own = settings.get(&id).filter(|_| home == root);
        let volumes = own.map_or(&[][..], |own| &own.volumes);

        // An object's mesh becomes one of the model's for each volume, when the object is first used.
        if let Some(mesh) =
            unused.get_mut(home).and_then(|meshes| meshes.remove(&id)).filter(|it| it.triangle_count() > 0)
        {
            let all = 0..mesh.triangle_count();
            let ranges = own.and_then(|own| own.ranges(all.end)).unwrap_or_else(|| vec![all]);
            context.budget.spend(ranges.len(), object.name.len())?;
            let (first, parts) = (context.model.meshes.len(), mesh.into_parts(&ranges, context)?);
            context.model.meshes.extend(parts.into_iter().map(|parts| Mesh { name: object.name.clone(), parts }));
            made.insert((home, id), first..context.model.meshes.len());
        }
        let meshes = made.get(&(home, id)).cloned().unwrap_or_default();

        let names = [volume.map(|volume| &volume.name), own.map(|own| &own.name), Some(&object.name)];
        let name = names.into_iter().flatten().find(|name| !name.is_empty()).cloned();
        let scale = Matrix4::from_scale([document.unit.1 / unit; 3]);
        let node = Node {
            name: name.unwrap_or_else(|| parent.map_or_else(|| format!("object {id}"), |_| String::new())),
            parent,
            transform: LocalTransform::Matrix(reference.transform * scale),
            mesh: meshes.clone().next().filter(|_| meshes.len() == 1),
            hidden: volume.is_some_and(|volume| volume.is_marker),
            ..Node::default()
        };
        let parent = Some(add(node, context)?);
        for (mesh, Volume { name, is_marker, .. }) in meshes.clone().zip(volumes).filter(|_| meshes.len() > 1) {
            add(Node { name: name.clone(), parent, mesh: Some(mesh), hidden: *is_marker, ..Node::default() }, context)?;
        }
        context.budget.spend(object.components.len(), size_of::<Use>())?;
        pending.extend(object.components.iter().enumerate().rev().map(|(index, reference)| {
            let volume = volumes.get(index).filter(|volume| volume.object == Some(reference.object));
            Use { reference, unit: document.unit.1, parent, depth: depth + 1, volume }
        }));
    }
    if context.model.nodes.iter().any(|node| node.hidden) {
        context.warn("the slicer's modifiers are hidden, and its negative volumes cut nothing away");
    }
    Ok(())
}

/// Gives the node's index. One with no name takes its parent's.
fn add(mut node: Node, context: &mut Context) -> Result<usize, String> {
    let Context { model, budget, .. } = context;
    let index = model.nodes.len();
    at_most(index + 1, ITEMS, "objects")?;
    match node.parent.map(|parent| &mut model.nodes[parent]) {
        Some(parent) => {
            parent.children.push(index);
            node.name = if node.name.is_empty() { parent.name.clone() } else { node.name };
        }
        None => model.roots.push(index),
    }
    let parts = node.mesh.map_or(0, |mesh| model.meshes[mesh].parts.len());
    budget.spend(NODE_BYTES * (1 + parts) + node.name.len(), 1)?;
    model.nodes.push(node);
    Ok(index)
}
