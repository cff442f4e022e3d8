//! A terrain as plain arrays, which makes both a heightfield and the mesh that the documentation says it is.

use fastrand::Rng;
use raypick::*;

use crate::support::random_point;

const DIAGONALS: [Diagonal; 4] = [Diagonal::Main, Diagonal::Anti, Diagonal::AlternatingMain, Diagonal::AlternatingAnti];

#[derive(Clone)]
pub struct Land {
    pub size: [u32; 2],
    pub heights: Vec<f32>,
    pub holes: Vec<bool>,
    pub spacing: [f32; 2],
    pub diagonal: Diagonal,
}

impl Land {
    /// Rough hills with flat valleys, and no holes.
    pub fn whole(size @ [columns, rows]: [u32; 2], random: &mut Rng) -> Self {
        let height = |place: u32| {
            let (x, z) = ((place % columns) as f32, (place / columns) as f32);
            (3.0 * libm::sinf(0.3 * x) * libm::cosf(0.2 * z) + random.f32()).max(-1.0)
        };
        Self {
            size,
            heights: (0..columns * rows).map(height).collect(),
            holes: vec![false; ((columns - 1) * (rows - 1)) as usize],
            spacing: [0.3 + random.f32(), 0.3 + random.f32()],
            diagonal: DIAGONALS[random.usize(..4)],
        }
    }

    /// The same with scattered holes, a large one, and missing heights.
    pub fn holed(size: [u32; 2], random: &mut Rng) -> Self {
        let mut land = Self::whole(size, random);
        for (hole, place) in land.holes.iter_mut().zip(0..) {
            let is_in_pit = (7..18).contains(&(place % (size[0] - 1))) && (3..10).contains(&(place / (size[0] - 1)));
            *hole = is_in_pit || random.u8(..20) == 0;
        }
        land.heights.iter_mut().skip(4).filter(|_| random.u8(..60) == 0).for_each(|height| *height = f32::NAN);
        land
    }

    pub fn field(&self) -> Heightfield {
        let field = Heightfield::new(self.size, self.heights.clone()).unwrap().with_diagonal(self.diagonal);
        field.with_spacing(self.spacing).unwrap().with_holes(&self.holes).unwrap()
    }

    fn vertex(&self, [column, row]: [u32; 2]) -> [f32; 3] {
        let height = self.heights[(row * self.size[0] + column) as usize];
        [column as f32 * self.spacing[0], height, row as f32 * self.spacing[1]]
    }

    pub fn mesh(&self) -> Mesh {
        let [columns, rows] = self.size;
        let grid = |columns: u32, rows: u32| (0..rows).flat_map(move |row| (0..columns).map(move |it| [it, row]));
        let indices = grid(columns - 1, rows - 1).zip(&self.holes).flat_map(|([column, row], &is_hole)| {
            let first = row * columns + column;
            let [a, right, below, far] = [first, first + 1, first + columns, first + columns + 1];
            let is_main = match self.diagonal {
                Diagonal::AlternatingMain => column % 2 == row % 2,
                Diagonal::AlternatingAnti => column % 2 != row % 2,
                other => other == Diagonal::Main,
            };
            match is_main {
                _ if is_hole => [a; 6],
                true => [a, below, far, a, far, right],
                false => [a, below, right, right, below, far],
            }
        });
        let uvs = grid(columns, rows).map(|[u, v]| [u as f32 / (columns - 1) as f32, v as f32 / (rows - 1) as f32]);
        let mesh = Mesh::new(Vec::from_iter(grid(columns, rows).map(|it| self.vertex(it))), Vec::from_iter(indices));
        mesh.unwrap().with_uvs(Vec::from_iter(uvs)).unwrap()
    }

    /// A point within a few units of the ground, which may be a little beyond its edge.
    pub fn point_near(&self, random: &mut Rng) -> Vec3 {
        let [x, z] = [0, 1].map(|i| random.f64() * f64::from(self.size[i] - 1) * f64::from(self.spacing[i]));
        Vec3::new(x, 1.0, z) + random_point(random, 2.0)
    }
}

/// All of a hit that a mesh and a heightfield give in the same bits.
pub fn bare(hit: Hit) -> impl PartialEq + std::fmt::Debug {
    let place = (hit.id, hit.point, hit.normal, hit.distance, hit.pixels, hit.front_face);
    (place, hit.triangle().map(|on| (on.index, on.barycentric)), matches!(hit.detail, Detail::Cap(_)))
}

pub fn all_bare(hits: impl IntoIterator<Item = Hit>) -> Vec<impl PartialEq + std::fmt::Debug> {
    hits.into_iter().map(bare).collect()
}

pub fn down(x: f64, z: f64) -> Ray {
    Ray::new([x, 100.0, z], -Vec3::Y).unwrap()
}
