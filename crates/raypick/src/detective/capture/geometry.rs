//! Geometry, to and from the file.

use super::buffers::{Packer, Unpacker};
use super::custom::{self, RecordedShape};
use super::error::Result;
use super::object::{mirrored, read_plane, write_plane};
use super::schema::{self, Geometry as Saved, Vertices};
use crate::geometry::{
    Diagonal, Geometry, Heightfield, Indices, Lines, Mesh, Points, Positions, Shape, Splats, SpriteSize, Sprites,
};
use crate::math::Aabb;

mirrored!(Diagonal: Main, Anti, AlternatingMain, AlternatingAnti);

pub(super) fn write<'a>(geometry: &'a Geometry, packer: &mut Packer<'a>) -> Result<Saved> {
    Ok(match geometry {
        Geometry::Mesh(mesh) => {
            let normals = mesh.normals().map(|normals| packer.shared(normals)).transpose()?;
            write_mesh(mesh, normals, packer)?
        }
        Geometry::Posed(posed) => {
            let pose = || posed.to_mesh().normals().unwrap_or_default().to_vec();
            let normals = posed.rig().mesh().normals().map(|_| packer.derived(posed.skinned(), pose)).transpose()?;
            write_mesh(posed.skinned(), normals, packer)?
        }
        Geometry::Lines(lines) => {
            Saved::Lines { vertices: write_vertices(lines.positions(), lines.indices(), packer)?, width: lines.width() }
        }
        Geometry::Points(points) => Saved::Points {
            vertices: write_vertices(points.positions(), points.indices(), packer)?,
            size: points.size(),
        },
        Geometry::Sprites(sprites) => Saved::Sprites {
            origin: sprites.points.positions().origin().into(),
            offsets: packer.shared(sprites.points.positions().offsets())?,
            size: match sprites.size() {
                SpriteSize::Pixels(sides) => schema::SpriteSize::Pixels(sides),
                SpriteSize::World(sides) => schema::SpriteSize::World(sides),
            },
            anchor: sprites.anchor(),
        },
        Geometry::Heightfield(field) => Saved::Heightfield {
            size: field.size(),
            heights: packer.shared(field.heights())?,
            spacing: field.spacing(),
            diagonal: field.diagonal().into(),
            holes: field.hole_bits().map(|bits| packer.shared(bits)).transpose()?,
        },
        Geometry::Splats(splats) => Saved::Splats {
            origin: splats.positions().origin().into(),
            offsets: packer.shared(splats.positions().offsets())?,
            scales: packer.shared(splats.scales())?,
            rotations: packer.shared(splats.rotations())?,
            opacities: packer.shared(splats.opacities())?,
        },
        Geometry::Shape(shape) => write_shape(shape),
        #[cfg(test)]
        Geometry::Toy(_) => unreachable!("the toy has no place in the format"),
    })
}

fn write_mesh<'a>(mesh: &'a Mesh, normals: Option<usize>, packer: &mut Packer<'a>) -> Result<Saved> {
    Ok(Saved::Mesh {
        vertices: write_vertices(mesh.positions(), mesh.indices(), packer)?,
        normals,
        uvs: mesh.uvs().map(|uvs| packer.shared(uvs)).transpose()?,
        alphas: mesh.alphas().map(|alphas| packer.shared(alphas)).transpose()?,
        faces: mesh.face_ids().map(|faces| packer.shared(faces)).transpose()?,
    })
}

fn write_vertices<'a>(positions: &'a Positions, indices: &'a Indices, packer: &mut Packer<'a>) -> Result<Vertices> {
    Ok(Vertices {
        origin: positions.origin().into(),
        offsets: packer.shared(positions.offsets())?,
        indices: match indices {
            Indices::None => None,
            Indices::U16(indices) => Some(packer.shared_as(indices, |&index| u32::from(index))?),
            Indices::U32(indices) => Some(packer.shared(indices)?),
        },
    })
}

/// A caller's shape is written with no answers yet.
fn write_shape(shape: &Shape) -> Saved {
    match *shape {
        Shape::Plane(ref plane) => Saved::Plane(write_plane(plane)),
        Shape::Triangle(corners) => Saved::Triangle(corners.map(Into::into)),
        Shape::Box(Aabb { min, max }) => Saved::Box { min: min.into(), max: max.into() },
        Shape::Sphere { center, radius } => Saved::Sphere { center: center.into(), radius },
        Shape::Quad { center, half_sides } => {
            Saved::Quad { center: center.into(), half_sides: half_sides.map(Into::into) }
        }
        Shape::Disc { center, normal, radius } => Saved::Disc { center: center.into(), normal: normal.into(), radius },
        Shape::Cylinder { start, end, radius } => Saved::Cylinder { start: start.into(), end: end.into(), radius },
        Shape::Cone { base, apex, radius } => Saved::Cone { base: base.into(), apex: apex.into(), radius },
        Shape::Capsule { start, end, radius } => Saved::Capsule { start: start.into(), end: end.into(), radius },
        Shape::Custom(ref shape) => Saved::Custom(custom::unasked(&**shape)),
    }
}

pub(super) fn read(geometry: &Saved, unpacker: &mut Unpacker) -> Result<Geometry> {
    Ok(match *geometry {
        Saved::Mesh { ref vertices, normals, uvs, alphas, faces } => {
            let (positions, indices) = read_vertices(vertices, unpacker)?;
            let mut mesh = Mesh::new(positions, indices)?;
            if let Some(normals) = normals {
                mesh = mesh.with_normals(unpacker.get(normals)?)?;
            }
            if let Some(uvs) = uvs {
                mesh = mesh.with_uvs(unpacker.get(uvs)?)?;
            }
            if let Some(alphas) = alphas {
                mesh = mesh.with_alphas(unpacker.get(alphas)?)?;
            }
            if let Some(faces) = faces {
                mesh = mesh.with_face_ids(unpacker.get(faces)?)?;
            }
            mesh.into()
        }
        Saved::Lines { ref vertices, width } => {
            let (positions, indices) = read_vertices(vertices, unpacker)?;
            Lines::new(positions, indices)?.with_width(width).into()
        }
        Saved::Points { ref vertices, size } => {
            let (positions, indices) = read_vertices(vertices, unpacker)?;
            Points::indexed(positions, indices)?.with_size(size).into()
        }
        Saved::Sprites { origin, offsets, size, anchor } => {
            let size = match size {
                schema::SpriteSize::Pixels(sides) => SpriteSize::Pixels(sides),
                schema::SpriteSize::World(sides) => SpriteSize::World(sides),
            };
            Sprites::new(Positions::around(origin, unpacker.get(offsets)?)?, size)?.with_anchor(anchor).into()
        }
        Saved::Heightfield { size, heights, spacing, diagonal, holes } => {
            let mut field = Heightfield::new(size, unpacker.get(heights)?)?.with_spacing(spacing)?;
            if let Some(holes) = holes {
                field = field.with_hole_bits(unpacker.get(holes)?)?;
            }
            field.with_diagonal(diagonal.into()).into()
        }
        Saved::Splats { origin, offsets, scales, rotations, opacities } => {
            let centers = Positions::around(origin, unpacker.get(offsets)?)?;
            Splats::new(centers, unpacker.get(scales)?, unpacker.get(rotations)?, unpacker.get::<f32>(opacities)?)?
                .into()
        }
        Saved::Plane(ref plane) => Shape::Plane(read_plane(plane)?).into(),
        Saved::Triangle(corners) => Shape::triangle(corners).into(),
        Saved::Box { min, max } => Shape::Box(Aabb::new(min, max)).into(),
        Saved::Sphere { center, radius } => Shape::sphere(center, radius).into(),
        Saved::Quad { center, half_sides: [width, height] } => Shape::quad(center, width, height).into(),
        Saved::Disc { center, normal, radius } => Shape::disc(center, normal, radius).into(),
        Saved::Cylinder { start, end, radius } => Shape::cylinder(start, end, radius).into(),
        Saved::Cone { base, apex, radius } => Shape::cone(base, apex, radius).into(),
        Saved::Capsule { start, end, radius } => Shape::capsule(start, end, radius).into(),
        Saved::Custom(ref custom) => Shape::custom(RecordedShape::read(custom, unpacker)?).into(),
    })
}

fn read_vertices(vertices: &Vertices, unpacker: &mut Unpacker) -> Result<(Positions, Indices)> {
    let positions = Positions::around(vertices.origin, unpacker.get(vertices.offsets)?)?;
    let indices = vertices.indices.map(|indices| unpacker.get(indices)).transpose()?;
    Ok((positions, indices.map_or(Indices::None, Indices::U32)))
}
