//! A whole scene as bytes, with its objects written as a capture writes them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::buffers::Packer;
use super::error::{CaptureError, Result};
use super::instances::Instances;
use super::{object, schema};
use crate::error::require;
use crate::geometry::{Geometry, Shape};
use crate::scene::{Handle, Scene};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    sections: Vec<schema::Plane>,
    objects: Vec<schema::Object>,
    buffers: Vec<String>,
}

impl Scene {
    /// Its objects as they are posed, and its sections, to hand to another process. Shared buffers are written once, and
    /// may take [`Capture::MAX_BYTES`](super::Capture::MAX_BYTES) in all. A [`CustomShape`](crate::CustomShape) is an error.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut instances: Vec<_> = self.instances().collect();
        instances.sort_by_key(|instance| instance.order);
        let numbers: BTreeMap<_, _> = instances.iter().map(|instance| instance.handle).zip(0..).collect();
        let (mut packer, mut objects) = (Packer::default(), Vec::new());
        for instance in instances {
            let is_custom = matches!(instance.object.geometry, Geometry::Shape(Shape::Custom(_)));
            require(!is_custom, "the object", "is a custom shape, which has no bytes", instance.handle)?;
            let leader = Some(self.leader(instance.handle)).filter(|&leader| leader != instance.handle);
            let group = leader.and_then(|leader| numbers.get(&leader).copied());
            objects.push(object::write(
                instance.object,
                instance.world_from_local().to_matrix(),
                None,
                group,
                &mut packer,
            )?);
        }
        let sections = self.sections().iter().map(object::write_plane).collect();
        serde_json::to_vec(&Saved { sections, objects, buffers: packer.buffers }).map_err(CaptureError::damaged)
    }

    /// The scene that gave [these bytes](Self::to_bytes), and its new handles in the order of insertion. It gives the same
    /// answers. Unlike a capture it may have any number of objects and instances, so read only bytes of your own.
    pub fn from_bytes(bytes: &[u8]) -> Result<(Self, Vec<Handle>)> {
        let saved: Saved = serde_json::from_slice(bytes).map_err(CaptureError::damaged)?;
        let (mut scene, mut instances, mut handles) = (Self::new(), Instances::new(&saved.buffers), Vec::new());
        instances.is_limited = false;
        scene.set_sections(saved.sections.iter().map(object::read_plane).collect::<Result<Vec<_>>>()?);
        for object in &saved.objects {
            let (object, world_from_local) = object::read(object, &mut instances)?;
            handles.push(scene.insert(object, world_from_local)?);
        }
        for (&handle, object) in handles.iter().zip(&saved.objects) {
            if let Some(leader) = object.group {
                let leader = *handles.get(leader).ok_or_else(|| CaptureError::damaged("a group has no leader"))?;
                scene.modify(handle, |object| object.group = Some(leader))?;
            }
        }
        Ok((scene, handles))
    }
}
