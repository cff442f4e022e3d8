//! The meshes that rows are run on.

use std::f32::consts::TAU;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use glam::{Affine3A, DVec3, Vec3, Vec3A};

use crate::report::Case;
use crate::{ARGUMENTS, is_chosen};

pub const NAMES: [&str; 4] = ["bunny", "dragon", "shuffled", "large"];

/// A mesh as a caller holds it.
#[derive(Clone)]
pub struct Arrays {
    pub name: String,
    pub positions: Arc<Vec<[f32; 3]>>,
    pub indices: Arc<Vec<u32>>,
}

impl Arrays {
    pub fn new(name: &str, mut positions: Vec<[f32; 3]>, indices: Vec<u32>) -> Self {
        // Embree reads four bytes past the last vertex.
        positions.reserve_exact(1);
        Self { name: name.into(), positions: positions.into(), indices: indices.into() }
    }

    pub fn triangles(&self) -> &[[u32; 3]] {
        self.indices.as_chunks().0
    }

    #[inline]
    pub fn corners(&self, [a, b, c]: [u32; 3]) -> [Vec3; 3] {
        let corner = |vertex: u32| self.positions[vertex as usize].into();
        [corner(a), corner(b), corner(c)]
    }

    /// The corners of the triangle with this number, measured from `origin`.
    #[inline]
    pub fn corners_from(&self, origin: Vec3A, triangle: u32) -> [Vec3A; 3] {
        let [a, b, c] = self.corners(self.triangles()[triangle as usize]);
        [Vec3A::from(a) - origin, Vec3A::from(b) - origin, Vec3A::from(c) - origin]
    }

    /// The same on a placed copy. The origin comes off the translation first, so that `f32` keeps the corners' digits.
    #[inline]
    pub fn placed_corners_from(&self, origin: Vec3A, transform: &Affine3A, triangle: u32) -> [Vec3A; 3] {
        let [a, b, c] = self.corners_from(Vec3A::ZERO, triangle);
        let place = |corner: Vec3A| transform.matrix3 * corner + (transform.translation - origin);
        [place(a), place(b), place(c)]
    }

    pub fn diagonal(&self) -> f32 {
        let [min, max] = self.bounds();
        min.distance(max)
    }

    /// Its least and greatest coordinates.
    pub fn bounds(&self) -> [Vec3; 2] {
        let grow = |[min, max]: [Vec3; 2], &point: &[f32; 3]| [min.min(point.into()), max.max(point.into())];
        self.positions.iter().fold([Vec3::INFINITY, Vec3::NEG_INFINITY], grow)
    }

    /// The same triangles, with each vertex moved.
    pub fn map(&self, moved: impl Fn(Vec3) -> Vec3) -> Self {
        let positions = self.positions.iter().map(|&point| moved(point.into()).into()).collect();
        Self { indices: self.indices.clone(), ..Self::new(&self.name, positions, Vec::new()) }
    }

    /// The same vertices, with the triangles in random order.
    pub fn shuffled(&self) -> Self {
        let mut triangles = self.triangles().to_vec();
        fastrand::Rng::with_seed(1).shuffle(&mut triangles);
        Self { name: format!("{} shuffled", self.name), indices: triangles.into_flattened().into(), ..self.clone() }
    }

    /// The same, less the triangles that have no area.
    pub fn without_degenerate(&self) -> Self {
        let has_area = |&triangle: &[u32; 3]| {
            let [a, b, c] = self.corners(triangle).map(Vec3::as_dvec3);
            (b - a).cross(c - a) != DVec3::ZERO
        };
        let indices: Vec<_> = self.triangles().iter().copied().filter(has_area).flatten().collect();
        Self { indices: indices.into(), ..self.clone() }
    }

    /// How many rounds a job gets that takes as long as building a tree.
    pub fn slow_rounds(&self) -> usize {
        if self.triangles().len() > 2_000_000 { 3 } else { 7 }
    }

    fn read(name: &str, file: &str) -> Self {
        let model = raypick_io::load(Path::new(env!("CARGO_MANIFEST_DIR")).join("data").join(file)).unwrap();
        let part = &model.meshes[0].parts[0];
        Self::new(name, part.positions.to_vec(), part.indices.as_ref().unwrap().to_vec())
    }

    /// A closed, lumpy ring of about this many triangles, three units across.
    pub fn ring(name: &str, triangles: usize) -> Self {
        let across = (triangles as f64 / 5.0).sqrt().round() as u32;
        let around = across * 5 / 2;
        let cells = || (0..around).flat_map(|i| (0..across).map(move |j| (i, j)));
        let point = |(i, j)| {
            let (u, v) = (TAU * i as f32 / around as f32, TAU * j as f32 / across as f32);
            let radius = 0.4 + 0.08 * (7.0 * u).sin() * (5.0 * v).cos() + 0.01 * (61.0 * u + 37.0 * v).sin();
            let out = 1.0 + radius * v.cos();
            [out * u.cos(), out * u.sin(), radius * v.sin() + 0.2 * (3.0 * u).sin()]
        };
        let vertex = |i: u32, j: u32| i % around * across + j % across;
        let quad = |(i, j)| [(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)].map(|(di, dj)| vertex(i + di, j + dj));
        Self::new(name, cells().map(point).collect(), cells().flat_map(quad).collect())
    }
}

/// One of [`NAMES`].
pub fn named(name: &str) -> &'static Arrays {
    static MESHES: [OnceLock<Arrays>; 4] = [const { OnceLock::new() }; 4];
    MESHES[NAMES.iter().position(|&known| known == name).unwrap()].get_or_init(|| match name {
        "bunny" => Arrays::read(name, "bunny.obj"),
        "dragon" => Arrays::read(name, "dragon.ply"),
        "shuffled" => named("dragon").shuffled(),
        _ => Arrays::ring("10M ring", 10_000_000),
    })
}

/// The dragon at about 200 units long. At its own 0.2, its triangles are too small for parry's fixed tolerances, and most
/// of parry's shape casts are off. Scaling by a power of two changes no digit.
pub fn enlarged_dragon() -> Arrays {
    named("dragon").map(|point| point * 1024.0)
}

/// A row about one mesh.
pub fn for_each<C: IntoIterator<Item = Case>>(cases: impl Fn(&Arrays) -> C) -> Vec<Case> {
    NAMES.into_iter().filter(|name| is_chosen(&ARGUMENTS.meshes, name)).map(named).flat_map(cases).collect()
}
