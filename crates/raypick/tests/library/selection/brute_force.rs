//! Random scenes and regions, and what they select by clipping and projecting every triangle. It shares no code with the
//! library's selection.

use std::f64::consts::TAU;

use fastrand::Rng;
use raypick::{Angle, Camera, Lens, Matrix4, Mesh, Object, Pixel, Plane, Region, Scene, Sides, Vec3, Viewport};

use crate::support::{ball, cube, random_point, random_transform};

pub type Spot = [f64; 2];

pub const SIZE: [u32; 2] = [64, 48];
const DEPTHS: [f64; 2] = [0.4, 6.0];
const ORTHOGRAPHIC_HEIGHT: f64 = 5.0;

/// Objects all around a camera, and through its near plane.
pub struct World {
    pub scene: Scene,
    pub camera: Camera,
    /// By id.
    pub objects: Vec<(Mesh, Matrix4, Sides)>,
    pub eye: Vec3,
    /// Right, up and forward.
    basis: [Vec3; 3],
}

impl World {
    pub fn random(random: &mut Rng) -> Self {
        let (positions, indices) = ball(6, random);
        let loose: Vec<[f32; 3]> = (0..9).map(|_| random_point(random, 3.0).to()).collect();
        let meshes =
            [Mesh::new(positions, indices).unwrap(), cube(0.8), Mesh::new(loose, raypick::Indices::None).unwrap()];
        let (mut scene, mut objects) = (Scene::new(), Vec::new());
        scene.set_indexing(raypick::Indexing::Manual);
        for id in 0..random.u64(1..50) {
            let (mesh, matrix) = (&meshes[[0, 0, 1, 1, 1, 1, 1, 2][random.usize(..8)]], random_transform(random, 3.5));
            let sides = [Sides::Both, Sides::Both, Sides::Front, Sides::Back][random.usize(..4)];
            scene.insert(Object::new(mesh.clone()).with_id(id).with_sides(sides), matrix).unwrap();
            objects.push((mesh.clone(), matrix, sides));
        }
        let plane = |random: &mut Rng| Plane::new(random_point(random, 2.0), random_point(random, 1.0)).unwrap();
        scene.set_sections((0..random.usize(..5).saturating_sub(2)).map(|_| plane(random)));
        if random.bool() {
            scene.prepare();
        }
        let (eye, target) = (random_point(random, 4.0), random_point(random, 1.0));
        let lens = match random.u8(..3) {
            0 => Lens::orthographic(ORTHOGRAPHIC_HEIGHT),
            _ => Lens::perspective(Angle::degrees(90.0)),
        };
        let viewport = Viewport::new(SIZE[0], SIZE[1]).with_scale([1.0, 1.5][random.usize(..2)]);
        let camera = Camera::look_at(eye, target, Vec3::Y, lens.with_near(DEPTHS[0]).with_far(DEPTHS[1]), viewport);
        let forward = (target - eye).normalized().unwrap();
        let right = forward.cross(Vec3::Y).normalized().unwrap();
        Self { scene, camera: camera.unwrap(), objects, eye, basis: [right, right.cross(forward), forward] }
    }

    /// Each triangle with its object's id and its own number, and whether it is culled.
    pub fn triangles(&self) -> impl Iterator<Item = ((u64, u32), [Vec3; 3], bool)> {
        self.objects.iter().zip(0..).flat_map(move |((mesh, matrix, sides), id)| {
            let [x, y, z, origin] = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::ZERO].map(|at| matrix.transform_point(at));
            let handedness = (x - origin).cross(y - origin).dot(z - origin).signum();
            (0..mesh.triangle_count()).map(move |index| {
                let [a, b, c] = mesh.triangle(index).unwrap().map(|corner| matrix.transform_point(corner));
                let front = (b - a).cross(c - a).dot(self.direction_to(a)) * handedness < 0.0;
                ((id, index as u32), [a, b, c], *sides == if front { Sides::Back } else { Sides::Front })
            })
        })
    }

    fn direction_to(&self, point: Vec3) -> Vec3 {
        if self.camera.is_orthographic() { self.basis[2] } else { point - self.eye }
    }

    /// Whether no drawn triangle lies before a point, by Cramer's rule on each.
    pub fn is_clear(&self, point: Vec3) -> bool {
        self.hiders(point).next().is_none()
    }

    fn hiders(&self, point: Vec3) -> impl Iterator<Item = u64> {
        let back = -self.direction_to(point).normalized().unwrap();
        self.triangles().filter_map(move |((id, _), [a, b, c], culled)| {
            let volume = |p: Vec3, q: Vec3, r: Vec3| p.cross(q).dot(r) / (b - a).cross(c - a).dot(back);
            let (u, v) = (volume(point - a, c - a, back), volume(b - a, point - a, back));
            let distance = -volume(b - a, c - a, point - a);
            let inside = u >= 0.0 && v >= 0.0 && u + v <= 1.0;
            (!culled && inside && distance > 1e-6 && !self.unclipped(&[point + back * distance]).is_empty())
                .then_some(id)
        })
    }

    /// Whether the pixels around a point say that it is visible, where its own ray says otherwise. That happens only within a
    /// pixel of an outline. It is then seen if its own surface shows at a centre beside it, or nothing but that is in front
    /// there; and hidden if something is well in front at all four.
    pub fn may_differ(&self, id: u64, corners: &[Vec3], point: Vec3) -> bool {
        let ([x, y], depth) = (self.unclipped(&[point])[0], |at: Vec3| (at - self.eye).dot(self.basis[2]));
        let centre =
            |at: f64, step: f64, axis: usize| ((at - 0.5).floor() + step).clamp(0.0, f64::from(SIZE[axis] - 1)) + 0.5;
        let hits = [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]].map(|[right, down]| {
            self.scene.pick(&self.camera, Pixel::physical(centre(x, right, 0), centre(y, down, 1)))
        });
        if self.is_clear(point) {
            return hits.iter().all(|hit| {
                hit.is_some_and(|hit| depth(hit.point) < depth(point) - 8.0 * self.camera.pixel_size_at(point))
            });
        }
        let (mesh, matrix, _) = &self.objects[id as usize];
        let shares_a_corner = |index: u32| {
            mesh.triangle(index as usize).unwrap().iter().any(|&at| corners.contains(&matrix.transform_point(at)))
        };
        hits.iter().flatten().any(|hit| hit.id == id && shares_a_corner(hit.primitive().unwrap()))
            || hits.iter().flatten().all(|hit| depth(hit.point) > depth(point) || hit.id == id)
                && self.hiders(point).all(|other| other != id)
    }

    /// What the near, far and section planes leave of a polygon, in physical pixels.
    pub fn unclipped(&self, corners: &[Vec3]) -> Vec<Spot> {
        let depth = |point: Vec3| (point - self.eye).dot(self.basis[2]);
        let between = clip(&clip(corners, |at| depth(at) - DEPTHS[0]), |at| DEPTHS[1] - depth(at));
        // What lies in a section is kept.
        let cut = |kept: Vec<Vec3>, plane: &Plane| clip(&kept, |at| plane.signed_distance(at) + 1e-12);
        let kept = self.scene.sections().iter().fold(between, cut);
        let project = |&point: &Vec3| {
            let half = if self.camera.is_orthographic() { ORTHOGRAPHIC_HEIGHT / 2.0 } else { depth(point) };
            let [x, y] = [0, 1].map(|axis| (point - self.eye).dot(self.basis[axis]) / half * f64::from(SIZE[1]) / 2.0);
            [f64::from(SIZE[0]) / 2.0 + x, f64::from(SIZE[1]) / 2.0 - y]
        };
        kept.iter().map(project).collect()
    }

    /// The part of that which the viewport shows.
    pub fn in_view(&self, corners: &[Vec3]) -> Vec<Spot> {
        let mut flat: Vec<_> = self.unclipped(corners).iter().map(|&[x, y]| Vec3::new(x, y, 0.0)).collect();
        for (axis, size) in SIZE.into_iter().enumerate() {
            flat = clip(&clip(&flat, |at| at[axis]), |at| f64::from(size) - at[axis]);
        }
        flat.iter().map(|at| [at.x, at.y]).collect()
    }
}

fn clip(polygon: &[Vec3], height: impl Fn(Vec3) -> f64) -> Vec<Vec3> {
    let mut kept = Vec::new();
    for (from, to) in around(polygon) {
        kept.extend((height(from) >= 0.0).then_some(from));
        if (height(from) >= 0.0) != (height(to) >= 0.0) {
            kept.push(from.lerp(to, height(from) / (height(from) - height(to))));
        }
    }
    kept
}

fn around<T: Copy>(path: &[T]) -> impl Iterator<Item = (T, T)> {
    path.iter().copied().zip(path.iter().copied().cycle().skip(1))
}

/// What a region should enclose, in physical pixels.
#[derive(Debug)]
pub enum Area {
    /// By the even-odd rule.
    Polygon(Vec<Spot>),
    Circle(Spot, f64),
}

impl Area {
    /// A rectangle, a circle, a concave lasso, a bow tie or a pentagram, which may overhang the viewport.
    pub fn random(random: &mut Rng, camera: &Camera) -> (Self, Region) {
        let (center, radius) = (SIZE.map(|size| random.f64() * f64::from(size)), 4.0 + 30.0 * random.f64());
        let phase = random.f64();
        let at = |turns: f64, reach: f64| {
            let (sin, cos) = libm::sincos((turns + phase) * TAU);
            [center[0] + radius * reach * cos, center[1] + radius * reach * sin]
        };
        let lasso = |path: &[Spot]| Region::lasso(path.iter().copied().map(Pixel::Physical));
        let (area, region) = match random.u8(..5) {
            0 => {
                let [a, b] = [at(0.0, 1.0), at(0.5, 1.0)];
                let b = [0, 1].map(|axis| b[axis] + 2f64.copysign(b[axis] - a[axis]));
                let corners = vec![a, [a[0], b[1]], b, [b[0], a[1]]];
                (Self::Polygon(corners), Region::rectangle(Pixel::Physical(a), Pixel::Physical(b)))
            }
            1 => (
                Self::Circle(center, radius),
                Region::circle(Pixel::Physical(center), radius / camera.viewport().scale()),
            ),
            2 => {
                let path: Vec<_> = (0..20).map(|step| at(f64::from(step) / 20.0, 0.3 + random.f64())).collect();
                (Self::Polygon(path.clone()), lasso(&path))
            }
            3 => {
                let path = [0.0, 0.5, 0.25, 0.75].map(|turns| at(turns, 1.3));
                (Self::Polygon(path.to_vec()), lasso(&path))
            }
            _ => {
                // The path circles the middle twice, and encloses the whole ten-cornered star.
                let inner = (3.0 - 5f64.sqrt()) / 2.0;
                let star =
                    (0..10).map(|step| at(f64::from(step) / 10.0, 1.5 * if step % 2 == 0 { 1.0 } else { inner }));
                (Self::Polygon(star.collect()), lasso(&[0.0, 0.4, 0.8, 0.2, 0.6].map(|turns| at(turns, 1.5))))
            }
        };
        (area, region.unwrap())
    }

    pub fn holds(&self, spot: Spot) -> bool {
        match self {
            Self::Polygon(outline) => encloses(outline, spot),
            Self::Circle(center, radius) => distance_to((spot, spot), *center) <= *radius,
        }
    }

    pub fn touches(&self, polygon: &[Spot]) -> bool {
        match self {
            Self::Polygon(outline) => {
                polygon.iter().any(|&spot| self.holds(spot)) || encloses(polygon, outline[0]) || cross(outline, polygon)
            }
            Self::Circle(center, radius) => {
                encloses(polygon, *center) || around(polygon).any(|side| distance_to(side, *center) <= *radius)
            }
        }
    }

    pub fn contains(&self, polygon: &[Spot]) -> bool {
        polygon.iter().all(|&spot| self.holds(spot))
            && !matches!(self, Self::Polygon(outline) if cross(outline, polygon))
    }
}

fn encloses(outline: &[Spot], [x, y]: Spot) -> bool {
    let passes =
        |&(a, b): &(Spot, Spot)| (a[1] > y) != (b[1] > y) && x < a[0] + (b[0] - a[0]) * (y - a[1]) / (b[1] - a[1]);
    around(outline).filter(passes).count() % 2 == 1
}

fn cross(first: &[Spot], second: &[Spot]) -> bool {
    let side = |spots: [Spot; 3]| {
        let [a, b, c] = spots.map(|[x, y]| robust::Coord { x, y });
        robust::orient2d(a, b, c)
    };
    let splits = |(a, b): (Spot, Spot), (c, d): (Spot, Spot)| side([a, b, c]) * side([a, b, d]) < 0.0;
    around(first).any(|one| around(second).any(|other| splits(one, other) && splits(other, one)))
}

pub fn distance_to((from, to): (Spot, Spot), spot: Spot) -> f64 {
    let [from, to, spot] = [from, to, spot].map(|[x, y]| Vec3::new(x, y, 0.0));
    let share = (spot - from).dot(to - from) / (to - from).dot(to - from).max(f64::MIN_POSITIVE);
    from.lerp(to, share.clamp(0.0, 1.0)).distance(spot)
}
