//! Nodes, with their instances and cameras, and the hierarchy that they form.

use raypick::Matrix4;

use super::buffers::Data;
use super::schema::{self, Attributes, Int};
use super::{checked, each, item};
use crate::limits::{DEPTH, at_most};
use crate::pose::sample::unit_quaternion;
use crate::{Camera, Error, Lens, LocalTransform, Model, Node, Place, Topology};

/// About what a scene holds for each part that it places.
const BYTES_PER_PLACEMENT: usize = 512;

/// Needs the model's meshes, skins and cameras.
pub(super) fn read(data: &mut Data, model: &mut Model) -> Result<(), Error> {
    let root = data.root;
    model.nodes = each("nodes", &root.nodes, |index, source| node(index, source, data, model))?;
    link(&root.nodes, model)?;
    for top in model.nodes.iter_mut().filter(|node| node.parent.is_none()) {
        top.origin = root.extensions.relative_to_center.center;
    }

    let shown =
        checked("scenes", &root.scenes, root.scene).map_err(|cause| Place::Item("scene".into()).error(cause))?;
    let scenes = each("scenes", &root.scenes, |_, scene| node_indices(&scene.nodes, &root.nodes))?;
    // A file with no scene is a library of nodes, and all of them are shown.
    model.roots = scenes.into_iter().nth(shown.unwrap_or(0)).unwrap_or_else(|| model.tops().collect());
    Ok(())
}

fn node_indices(indices: &[Int], nodes: &[schema::Node]) -> Result<Vec<usize>, String> {
    indices.iter().map(|&index| item("nodes", nodes, index).map(|_| index.0)).collect()
}

fn node(index: usize, source: &schema::Node, data: &mut Data, model: &Model) -> Result<Node, String> {
    let mut node = Node {
        name: source.name.clone().unwrap_or_default(),
        children: node_indices(&source.children, &data.root.nodes)?,
        transform: match &source.matrix {
            Some(matrix) => LocalTransform::Matrix(affine(matrix)?),
            None => parts(source.translation, source.rotation, source.scale),
        },
        mesh: checked("meshes", &model.meshes, source.mesh)?,
        skin: checked("skins", &model.skins, source.skin)?,
        camera: checked("cameras", &model.cameras, source.camera)?,
        hidden: source.extensions.visibility.visible == Some(false),
        unselectable: source.extensions.selectability.selectable == Some(false),
        ..Node::default()
    };
    if let Some(mesh_index) = node.mesh {
        let mesh = &model.meshes[mesh_index];
        if let Some(instancing) = &source.extensions.instancing {
            node.instances = instances(&instancing.attributes, data)?;
        }
        let joints = node.skin.map_or(0, |skin| model.skins[skin].joints.len());
        let targets = mesh.morph_target_count();
        let placements = mesh.parts.len().saturating_mul(node.instances.len().max(1));
        let size = BYTES_PER_PLACEMENT + joints * size_of::<Matrix4>() + targets * size_of::<f32>();
        data.budget.spend(placements, size)?;

        // Lines and points that deform get vertices of their own.
        let deformed = mesh.parts.iter().filter(|part| part.topology != Topology::Triangles && node.deforms(part));
        for part in deformed {
            data.budget
                .spend(part.positions.len().saturating_mul(node.instances.len().max(1)), part.bytes_per_vertex())?;
        }

        let weights = source.weights.as_ref().unwrap_or(&data.root.meshes[mesh_index].weights);
        node.morph_weights = weights.iter().copied().chain(std::iter::repeat(0.0)).take(targets).collect();
        if node.skin.is_some() {
            let highest = data.once("highest joint", Int(mesh_index), |_| {
                let influences = mesh.parts.iter().filter_map(|part| part.influences.as_ref());
                Ok(influences.flat_map(|influences| influences.joints.iter().copied()).max())
            })?;
            if let Some(joint) = highest.filter(|&joint| usize::from(joint) >= joints) {
                return Err(format!("joint {joint} is out of range: its skin has {joints}"));
            }
        }
        if node.name.is_empty() {
            data.budget.spend(mesh.name.len(), 1)?;
            node.name.clone_from(&mesh.name);
        }
    }
    if node.name.is_empty() {
        node.name = format!("node {index}");
    }
    Ok(node)
}

fn parts(translation: Option<[f64; 3]>, rotation: Option<[f64; 4]>, scale: Option<[f64; 3]>) -> LocalTransform {
    LocalTransform::Parts {
        translation: translation.unwrap_or_default(),
        rotation: unit_quaternion(rotation.unwrap_or_default()),
        scale: scale.unwrap_or([1.0; 3]),
    }
}

/// A matrix from its columns. Rounding in the last row, as an inverse leaves it, is put right.
pub(super) fn affine(numbers: &[f64; 16]) -> Result<Matrix4, String> {
    let mut matrix = glam::DMat4::from_cols_array(numbers).to_cols_array_2d();
    for (column, exact) in matrix.iter_mut().zip([0.0, 0.0, 0.0, 1.0]) {
        if !column.iter().all(|x| x.is_finite()) || (column[3] - exact).abs() > 1e-3 {
            return Err(format!("the matrix {numbers:?} is not affine"));
        }
        column[3] = exact;
    }
    Ok(Matrix4::from_columns(matrix))
}

/// `EXT_mesh_gpu_instancing`.
fn instances(attributes: &Attributes, data: &mut Data) -> Result<Vec<Matrix4>, String> {
    let translations = attributes.get("TRANSLATION").map(|&x| data.shared(x)).transpose()?;
    let rotations = attributes.get("ROTATION").map(|&x| data.shared(x)).transpose()?;
    let scales = attributes.get("SCALE").map(|&x| data.shared(x)).transpose()?;
    let counts = [
        translations.as_ref().map(|all| all.len()),
        rotations.as_ref().map(|all| all.len()),
        scales.as_ref().map(|all| all.len()),
    ];
    let count = counts.into_iter().flatten().max().unwrap_or(0);
    if counts.into_iter().flatten().any(|other| other != count) {
        return Err("the attributes of its instances differ in length".into());
    }
    data.budget.spend(count, size_of::<Matrix4>())?;
    let instance = |index: usize| {
        parts(
            translations.as_ref().map(|all| all[index].map(f64::from)),
            rotations.as_ref().map(|all| all[index].map(f64::from)),
            scales.as_ref().map(|all| all[index].map(f64::from)),
        )
    };
    Ok((0..count).map(|index| instance(index).matrix()).collect())
}

/// Gives each node its parent, and refuses all but a forest of bounded depth.
fn link(sources: &[schema::Node], model: &mut Model) -> Result<(), Error> {
    each("nodes", sources, |parent, source| {
        for &Int(child) in &source.children {
            if let Some(other) = model.nodes[child].parent.replace(parent) {
                return Err(format!("its child nodes[{child}] is already a child of nodes[{other}]"));
            }
        }
        Ok(())
    })?;
    let mut depths = vec![0; sources.len()];
    for node in model.descend(model.tops()) {
        depths[node] = 1 + model.nodes[node].parent.map_or(0, |parent| depths[parent]);
    }
    each("nodes", &depths, |_, &depth| match depth {
        0 => Err("it lies in or under a cycle of nodes".into()),
        depth => at_most(depth, DEPTH, "levels of nodes"),
    })?;
    Ok(())
}

pub(super) fn camera(source: &schema::Camera) -> Result<Camera, String> {
    let name = source.name.clone().unwrap_or_default();
    if let Some(schema::Perspective { yfov, aspect_ratio, znear, zfar }) = source.perspective {
        let lens = Lens::Perspective { vertical_fov_radians: yfov, aspect: aspect_ratio };
        Ok(Camera { name, lens, near: znear, far: zfar })
    } else if let Some(schema::Orthographic { xmag, ymag, znear, zfar }) = source.orthographic {
        let lens = Lens::Orthographic { width: 2.0 * xmag.abs(), height: 2.0 * ymag.abs() };
        Ok(Camera { name, lens, near: znear, far: Some(zfar) })
    } else {
        Err("it is neither perspective nor orthographic".into())
    }
}
