//! Loading and asking.

use std::path::{Path, PathBuf};

use raypick::{Hit, Ray, Vec3};
use raypick_io::{Error, ImageDecoder, Location, Model, ModelScene, Moment, Part, Pixels, Topology};
use tempfile::TempDir;

use crate::samples::SQUARE;
use crate::samples::gltf::Gltf;

pub fn shared(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared").join(path)
}

#[track_caller]
pub fn load(name: &str, bytes: impl AsRef<[u8]>) -> Model {
    raypick_io::load_bytes(name, bytes.as_ref()).unwrap()
}

#[track_caller]
pub fn assert_refused(name: &str, bytes: impl AsRef<[u8]>, message: &str) {
    let Err(error) = crate::exercise::model(name, bytes.as_ref()) else { panic!("loaded; expected `{message}`") };
    assert!(error.to_string().contains(message), "`{error}` lacks `{message}`");
}

pub fn decode(model: &Model, image: usize) -> Result<Pixels, Error> {
    ImageDecoder::new(model).decode(image)
}

/// A scratch folder with these files, whose names may hold folders.
pub fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    folder
}

/// The same polygons as OBJ and as text PLY, each under a file name.
pub fn polygon_files(vertices: &[Vec3], faces: &[Vec<usize>]) -> [(&'static str, String); 2] {
    let mut obj = String::new();
    let mut ply = format!(
        "ply\nformat ascii 1.0\nelement vertex {}\nproperty double x\nproperty double y\nproperty double z\n\
        element face {}\nproperty list uchar int vertex_indices\nend_header\n",
        vertices.len(),
        faces.len()
    );
    for vertex in vertices {
        let numbers = format!("{} {} {}\n", vertex.x, vertex.y, vertex.z);
        obj += &format!("v {numbers}");
        ply += &numbers;
    }
    for face in faces {
        let from = |first: usize| face.iter().map(|corner| format!(" {}", first + corner)).collect::<String>();
        obj += &format!("f{}\n", from(1));
        ply += &format!("{}{}\n", face.len(), from(0));
    }
    [("a.obj", obj), ("a.ply", ply)]
}

/// The corners of a part's primitives, in the file's coordinates.
pub fn corners(part: &Part) -> Vec<Vec3> {
    let in_order = || (0..part.positions.len() as u32).collect();
    let indices = part.indices.as_deref().cloned().unwrap_or_else(in_order);
    indices.iter().map(|&index| Vec3::of(part.origin) + Vec3::of(part.positions[index as usize])).collect()
}

/// Each object's name and primitives.
pub fn contents(model: &Model) -> Vec<(String, Topology, Vec<Vec3>)> {
    let parts = model.objects().into_iter().flat_map(|node| model.parts_of(node).iter().map(move |part| (node, part)));
    parts.map(|(node, part)| (model.nodes[node].name.clone(), part.topology, corners(part))).collect()
}

/// The first part is two triangles that face +z and cover the unit square.
#[track_caller]
pub fn assert_square(model: &Model) {
    let corners = corners(&model.parts_of(0)[0]);
    let areas: Vec<_> = corners.as_chunks().0.iter().map(|&[a, b, c]| (b - a).cross(c - a)).collect();
    assert_eq!(areas, [Vec3::Z; 2]);
    assert!(SQUARE.iter().all(|&corner| corners.contains(&corner.into())), "{corners:?}");
}

/// Along each edge, as many triangles run one way as the other, between exactly the same places.
#[track_caller]
pub fn assert_closed(model: &Model) {
    let places = contents(model).into_iter().flat_map(|(.., corners)| corners);
    let places: Vec<_> = places.map(|corner| (corner + Vec3::ZERO).to_array().map(f64::to_bits)).collect();
    let mut forward: Vec<_> = places.as_chunks().0.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
    let mut backward: Vec<_> = forward.iter().map(|&(from, to)| (to, from)).collect();
    forward.sort_unstable();
    backward.sort_unstable();
    assert!(!forward.is_empty() && forward == backward, "the surface has a crack");
}

#[track_caller]
pub fn assert_near(found: Vec3, expected: [f64; 3]) {
    assert!(found.distance(expected.into()) < 1e-6, "{found} is not {expected:?}");
}

/// A model with its scene.
pub struct Staged {
    pub model: Model,
    pub placed: ModelScene,
}

impl Staged {
    pub fn new(model: Model) -> Self {
        Self { placed: ModelScene::new(&model, &model.pose(None)).unwrap(), model }
    }

    pub fn gltf(gltf: &Gltf) -> Self {
        Self::new(load("model.glb", gltf.binary()))
    }

    /// Poses it by the first clip.
    pub fn at(mut self, seconds: f64) -> Self {
        self.placed.set_pose(&self.model, &self.model.pose(Some(Moment { clip: 0, seconds }))).unwrap();
        self
    }

    pub fn cast(&self, origin: [f64; 3], direction: [f64; 3]) -> Option<Hit> {
        self.placed.scene.cast(&Ray::new(origin, direction).unwrap())
    }

    /// What lies under a point of the plane z = 100.
    pub fn under(&self, x: f64, y: f64) -> Option<Hit> {
        self.cast([x, y, 100.0], [0.0, 0.0, -1.0])
    }

    /// The properties of the nearest point.
    pub fn values_near(&self, point: [f64; 3]) -> Vec<(&str, f64)> {
        self.placed.properties(&self.model, &self.placed.scene.closest_point(point).unwrap())
    }

    #[track_caller]
    pub fn locate(&self, hit: Option<Hit>) -> Location {
        self.placed.locate(&self.model, &hit.expect("a miss")).unwrap()
    }
}
