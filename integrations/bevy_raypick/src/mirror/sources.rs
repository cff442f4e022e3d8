//! An entity's object, from its mesh, its material and its pose.

use bevy_asset::{AssetId, Assets};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_image::Image;
use bevy_mesh::{Mesh, Mesh2d, Mesh3d};
use bevy_picking::mesh_picking::ray_cast::{RayCastBackfaces, SimplifiedMesh};
use bevy_transform::components::GlobalTransform;
use raypick::{Cutout, Geometry, Matrix4, Object, Sides, Winding};
use wgpu_types::Face;

use super::geometry::{MeshCopy, Reading};
use super::pose::Poses;
use super::{MeshProblem, RaypickScene, Textures, UnreadableTexture};
use crate::convert;
use crate::material::{AlphaTest, Materials, PickMaterial};

type Meshes = AnyOf<(&'static SimplifiedMesh, &'static Mesh3d, &'static Mesh2d)>;
type Components = (Meshes, &'static GlobalTransform, Option<&'static PickMaterial>, Has<RayCastBackfaces>);

/// What an entity's object is made from.
#[derive(SystemParam)]
pub struct Sources<'w, 's> {
    entities: Query<'w, 's, Components>,
    pub meshes: Res<'w, Assets<Mesh>>,
    images: Option<Res<'w, Assets<Image>>>,
    pub materials: ResMut<'w, Materials>,
    pub textures: ResMut<'w, Textures>,
    pub poses: Poses<'w, 's>,
}

/// What went wrong in placing an entity.
#[derive(Default)]
pub struct Problems {
    pub mesh: Option<(AssetId<Mesh>, MeshProblem)>,
    pub texture: Option<UnreadableTexture>,
}

impl Sources<'_, '_> {
    /// Brings an entity's object up to date.
    pub fn place(&mut self, entity: Entity, mirror: &mut RaypickScene) -> Problems {
        let mut problems = Problems::default();
        self.textures.forget_user(entity);
        let Ok(((simplified, solid, flat), &transform, own, backfaces)) = self.entities.get(entity) else {
            mirror.forget(entity);
            return problems;
        };
        let meshes = simplified.map(|mesh| &mesh.0).or(solid.map(|mesh| &mesh.0)).or(flat.map(|mesh| &mesh.0));
        let Some(mesh) = meshes.map(|mesh| mesh.id()) else { return problems };

        let mut material = own.or(self.materials.get(entity)).cloned().unwrap_or_default();
        if backfaces || flat.is_some() {
            material.cull_mode = None;
        }
        // A stand-in is picked whole, since its UVs and colours need not be those that are drawn.
        if simplified.is_some() && own.is_none() {
            material.alpha_test = AlphaTest::Opaque;
        }
        let placed = mirror.copy_for(entity, (mesh, Reading::of(&material)), &self.meshes).and_then(|copy| {
            let (mut object, world_from_local) = self.posed(entity, &copy, &transform)?;
            object.sides = sides(material.cull_mode, is_turned_over(&object, world_from_local));
            object.cutout = self.cutout((entity, &material), &copy, &mut problems);
            Ok((object, world_from_local, copy))
        });
        problems.mesh = mirror.put(entity, mesh, placed).err().map(|problem| (mesh, problem));
        problems
    }

    fn posed(
        &self,
        entity: Entity,
        copy: &MeshCopy,
        transform: &GlobalTransform,
    ) -> Result<(Object, Matrix4), MeshProblem> {
        let Geometry::Posed(at_rest) = &copy.geometry else {
            return Ok((Object::new(copy.geometry.clone()), convert::affine(transform.affine())));
        };
        let (pose, winding) = self.poses.pose(entity, at_rest.rig(), copy.unnormalized)?;
        let world_from_local =
            if pose.joints().len() > 0 { Matrix4::IDENTITY } else { convert::affine(transform.affine()) };
        Ok((Object::new(at_rest.rig().posed(pose)?).with_winding(winding), world_from_local))
    }

    /// The material's alpha test, unless all of the mesh passes it.
    fn cutout(
        &mut self,
        user @ (_, material): (Entity, &PickMaterial),
        copy: &MeshCopy,
        problems: &mut Problems,
    ) -> Option<Cutout> {
        let cutout = match material.alpha_test {
            AlphaTest::Opaque => return None,
            AlphaTest::Mask(cutoff) => Cutout::below(cutoff),
            AlphaTest::Blend | AlphaTest::Premultiplied => Cutout::transparent(),
        };
        let mut cutout = cutout.with_factor(material.alpha);
        if copy.has_uvs {
            problems.texture = self.textures.apply(user, &mut cutout, self.images.as_deref()).err();
        }
        (cutout.mask.is_some() || copy.has_alphas || cutout.factor < cutout.cutoff).then_some(cutout)
    }
}

/// Whether its transform or its joints mirror it.
pub fn is_turned_over(object: &Object, world_from_local: Matrix4) -> bool {
    world_from_local.is_mirrored() != (object.winding == Winding::Clockwise)
}

/// raypick lets a mirrored object keep its outside. Bevy culls by winding on screen, and so draws such a mesh's inside, unless
/// its material culls front faces. The glTF loader makes one that does.
fn sides(cull_mode: Option<Face>, is_turned_over: bool) -> Sides {
    match cull_mode {
        None => Sides::Both,
        Some(culled) if (culled == Face::Back) != is_turned_over => Sides::Front,
        Some(_) => Sides::Back,
    }
}
