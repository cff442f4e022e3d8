//! From a file to arrays: the dragon as OBJ, binary STL and binary PLY, out of the page cache.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Write};
use std::path::Path;

use ply_rs_bw::parser::{Parser, Reader};
use ply_rs_bw::ply::{Property, PropertyAccess, PropertyAccessResult};

use crate::meshes::{self, Arrays};
use crate::race::{Lap, Race, time};
use crate::report::Case;

pub fn against_readers() -> Vec<Case> {
    let (mesh, folder) = (meshes::named("dragon"), tempfile::tempdir().unwrap());
    let save = |name: &str, write: fn(&Arrays, &mut dyn Write) -> io::Result<()>| {
        let path = folder.path().join(name);
        write(mesh, &mut BufWriter::new(File::create(&path).unwrap())).unwrap();
        path
    };
    let (obj, stl, ply) = (save("dragon.obj", write_obj), save("dragon.stl", write_stl), save("dragon.ply", write_ply));
    let ours = |path| lap(|| raypick_io::load(path).unwrap(), |model| model.meshes[0].parts[0].primitive_count());
    let mesh_loader =
        |path| lap(|| mesh_loader::Loader::default().load(path).unwrap(), |scene| scene.meshes[0].faces.len());
    let tobj = || tobj::load_obj(&obj, &tobj::LoadOptions::default()).unwrap().0;
    let stl_io = || stl_io::create_stl_reader(&mut open(&stl)).unwrap().map(Result::unwrap).collect::<Vec<_>>();
    vec![
        Race::new(|_| ours(&obj))
            .against("tobj", |_| lap(tobj, |models| models[0].mesh.indices.len() / 3))
            .against("mesh-loader", |_| mesh_loader(&obj))
            .run("OBJ", 5),
        Race::new(|_| ours(&stl))
            .against("stl_io", |_| lap(stl_io, Vec::len))
            .against("mesh-loader", |_| mesh_loader(&stl))
            .run("binary STL", 9),
        Race::new(|_| ours(&ply))
            .against("ply-rs-bw", |_| lap(|| read_ply(&ply), |(_, faces)| faces.len()))
            .run("binary PLY", 9),
    ]
}

/// Times a reader. The number of triangles is its answer.
fn lap<T>(read: impl FnOnce() -> T, triangles: impl FnOnce(&T) -> usize) -> Lap {
    let (seconds, result) = time(read);
    Lap { seconds, answers: vec![Some(triangles(&result) as f64)] }
}

fn open(path: &Path) -> BufReader<File> {
    BufReader::with_capacity(1 << 16, File::open(path).unwrap())
}

fn write_obj(mesh: &Arrays, file: &mut dyn Write) -> io::Result<()> {
    mesh.positions.iter().try_for_each(|[x, y, z]| writeln!(file, "v {x} {y} {z}"))?;
    mesh.triangles().iter().try_for_each(|[a, b, c]| writeln!(file, "f {} {} {}", a + 1, b + 1, c + 1))
}

fn write_stl(mesh: &Arrays, mut file: &mut dyn Write) -> io::Result<()> {
    let triangle = |&triangle: &[u32; 3]| {
        let [a, b, c] = mesh.corners(triangle);
        let normal = stl_io::Normal::new((b - a).cross(c - a).normalize_or_zero().into());
        stl_io::Triangle { normal, vertices: [a, b, c].map(|corner| stl_io::Vertex::new(corner.into())) }
    };
    stl_io::write_stl(&mut file, mesh.triangles().iter().map(triangle))
}

fn write_ply(mesh: &Arrays, file: &mut dyn Write) -> io::Result<()> {
    writeln!(file, "ply\nformat binary_little_endian 1.0\nelement vertex {}", mesh.positions.len())?;
    writeln!(file, "property float x\nproperty float y\nproperty float z\nelement face {}", mesh.triangles().len())?;
    writeln!(file, "property list uchar int vertex_indices\nend_header")?;
    mesh.positions.as_flattened().iter().try_for_each(|coordinate| file.write_all(&coordinate.to_le_bytes()))?;
    mesh.triangles().iter().try_for_each(|triangle| {
        file.write_all(&[3])?;
        file.write_all(triangle.map(u32::to_le_bytes).as_flattened())
    })
}

/// A vertex or a face, whichever the element holds.
struct Triple<T>([T; 3]);

impl PropertyAccess for Triple<f32> {
    fn new() -> Self {
        Self([0.0; 3])
    }

    fn set_float(&mut self, name: &str, value: f32) -> PropertyAccessResult {
        self.0[usize::from(name.as_bytes()[0] - b'x')] = value;
        PropertyAccessResult::Set
    }
}

impl PropertyAccess for Triple<i32> {
    fn new() -> Self {
        Self([0; 3])
    }

    fn set_property(&mut self, _name: &str, property: Property) -> PropertyAccessResult {
        let Property::ListInt(vertices) = property else { return PropertyAccessResult::Ignored };
        self.0.copy_from_slice(&vertices);
        PropertyAccessResult::Set
    }
}

fn read_ply(path: &Path) -> (Vec<Triple<f32>>, Vec<Triple<i32>>) {
    let (reader, vertices, faces) = (&mut Reader::new(open(path)), Parser::new(), Parser::new());
    let header = vertices.read_header(reader).unwrap();
    (
        vertices.read_payload_for_element(reader, &header.elements["vertex"], &header).unwrap(),
        faces.read_payload_for_element(reader, &header.elements["face"], &header).unwrap(),
    )
}
