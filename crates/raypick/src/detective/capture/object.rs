//! An object's flags, to and from the file.

use super::buffers::{Packer, Unpacker};
use super::error::{CaptureError, Result};
use super::instances::Instances;
use super::{geometry, schema};
use crate::geometry::{AlphaMask, Cutout, TextureFilter, Wrap};
use crate::math::{Matrix4, Plane, Vec3};
use crate::scene::{Object, ObjectPart, Presence, Sides, Winding};

/// Conversions both ways between an enum and the file's, whose variants have the same names.
macro_rules! mirrored {
    ($name:ident: $($variant:ident),*) => {
        impl From<$name> for schema::$name {
            fn from(value: $name) -> Self {
                match value { $($name::$variant => Self::$variant),* }
            }
        }

        impl From<schema::$name> for $name {
            fn from(value: schema::$name) -> Self {
                match value { $(schema::$name::$variant => Self::$variant),* }
            }
        }
    };
}

pub(super) use mirrored;

mirrored!(Presence: Visible, Hidden, PickOnly, Blocker);
mirrored!(Sides: Both, Front, Back);
mirrored!(Wrap: Repeat, MirroredRepeat, ClampToEdge);

/// `group` is the number of its leader in the file.
pub(super) fn write<'a>(
    object: &'a Object,
    world_from_local: Matrix4,
    name: Option<String>,
    group: Option<usize>,
    packer: &mut Packer<'a>,
) -> Result<schema::Object> {
    // Every field is named, so that a new one cannot be left out of the format unnoticed.
    let &Object {
        ref geometry,
        id,
        layers,
        presence,
        priority,
        overlay,
        sides,
        winding,
        ref sections,
        capped,
        ref cutout,
        thin,
        ref parts,
        group: _,
    } = object;
    let [x, y, z, _] = world_from_local.to_rows();
    Ok(schema::Object {
        name,
        id,
        world_from_local: [x, y, z],
        layers,
        presence: presence.into(),
        priority,
        overlay,
        sides: sides.into(),
        clockwise: winding == Winding::Clockwise,
        sections: sections.iter().map(write_plane).collect(),
        capped,
        thin,
        group,
        parts: parts.iter().map(|part| write_part(part, packer)).collect::<Result<_>>()?,
        geometry: geometry::write(geometry, packer)?,
        cutout: cutout.as_ref().map(|cutout| write_cutout(cutout, packer)).transpose()?,
    })
}

/// It is in no group yet, since its leader may come later in the file.
pub(super) fn read(object: &schema::Object, instances: &mut Instances) -> Result<(Object, Matrix4)> {
    let [x, y, z] = object.world_from_local;
    let restored = Object {
        geometry: instances.read(&object.geometry)?,
        id: object.id,
        layers: object.layers,
        presence: object.presence.into(),
        priority: object.priority,
        overlay: object.overlay,
        sides: object.sides.into(),
        winding: if object.clockwise { Winding::Clockwise } else { Winding::CounterClockwise },
        sections: object.sections.iter().map(read_plane).collect::<Result<_>>()?,
        capped: object.capped,
        thin: object.thin,
        parts: object.parts.iter().map(|part| read_part(part, &mut instances.unpacker)).collect::<Result<_>>()?,
        group: None,
        cutout: object.cutout.as_ref().map(|cutout| read_cutout(cutout, &mut instances.unpacker)).transpose()?,
    };
    Ok((restored, Matrix4::from_rows([x, y, z, [0.0, 0.0, 0.0, 1.0]])))
}

pub(super) fn write_plane(plane: &Plane) -> schema::Plane {
    schema::Plane { point: plane.point().into(), normal: plane.normal().into() }
}

/// The normal is kept as it is: normalising it again could change its last bits.
pub(super) fn read_plane(&schema::Plane { point, normal }: &schema::Plane) -> Result<Plane> {
    let (point, normal) = (Vec3::from(point), Vec3::from(normal));
    let is_unit = (normal.length() - 1.0).abs() < 1e-9;
    is_unit
        .then_some(Plane { point, normal })
        .ok_or_else(|| CaptureError::damaged("a plane's normal is not of unit length"))
}

fn write_part<'a>(part: &'a ObjectPart, packer: &mut Packer<'a>) -> Result<schema::Part> {
    let &ObjectPart { ref triangles, sides, ref cutout } = part;
    let cutout = cutout.as_ref().map(|cutout| write_cutout(cutout, packer)).transpose()?;
    Ok(schema::Part { triangles: [triangles.start, triangles.end], sides: sides.into(), cutout })
}

fn read_part(part: &schema::Part, unpacker: &mut Unpacker) -> Result<ObjectPart> {
    let cutout = part.cutout.as_ref().map(|cutout| read_cutout(cutout, unpacker)).transpose()?;
    Ok(ObjectPart { triangles: part.triangles[0]..part.triangles[1], sides: part.sides.into(), cutout })
}

fn write_cutout<'a>(cutout: &'a Cutout, packer: &mut Packer<'a>) -> Result<schema::Cutout> {
    let &Cutout { cutoff, factor, ref mask, wrap, filter, uv_transform } = cutout;
    let mask =
        mask.as_ref().map(|mask| packer.shared(mask.alphas()).map(|alphas| schema::Mask { size: mask.size(), alphas }));
    Ok(schema::Cutout {
        cutoff: schema::Real(cutoff),
        factor,
        mask: mask.transpose()?,
        wrap: wrap.map(Into::into),
        nearest: filter == TextureFilter::Nearest,
        uv_transform,
    })
}

fn read_cutout(cutout: &schema::Cutout, unpacker: &mut Unpacker) -> Result<Cutout> {
    let mask = match cutout.mask {
        Some(schema::Mask { size: [width, height], alphas }) => {
            Some(AlphaMask::new(width, height, unpacker.get(alphas)?)?)
        }
        None => None,
    };
    Ok(Cutout {
        cutoff: cutout.cutoff.0,
        factor: cutout.factor,
        mask,
        wrap: cutout.wrap.map(Into::into),
        filter: if cutout.nearest { TextureFilter::Nearest } else { TextureFilter::Linear },
        uv_transform: cutout.uv_transform,
    })
}
