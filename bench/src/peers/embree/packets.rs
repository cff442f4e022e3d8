//! Every way that Embree has to cast neighbouring rays.

use std::array::from_fn;
use std::fmt;

use glam::Vec3;
use raypick::{Camera, Pixel};

use super::Embree;
use super::api::*;
use crate::rays::Shot;

/// How many rays go together, and whether Embree is told that they are coherent.
#[derive(Clone, Copy)]
pub struct Packing(usize, bool);

pub const PACKINGS: [Packing; 5] =
    [Packing(16, true), Packing(16, false), Packing(8, true), Packing(8, false), Packing(1, false)];

impl fmt::Display for Packing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "by {}{}", self.0, if self.1 { " coherent" } else { "" })
    }
}

/// What a ray found. The object is the copy among instances, and otherwise the mesh.
#[derive(Clone, Copy)]
pub struct Sample {
    pub object: u32,
    pub triangle: u32,
    pub distance: f32,
}

impl Sample {
    const MISS: Self = Self { object: NO_HIT, triangle: NO_HIT, distance: f32::INFINITY };

    pub fn hit(self) -> Option<Self> {
        (self.object != NO_HIT).then_some(self)
    }
}

/// Some pixels of a perspective camera, whose rays are made as they are cast.
pub struct Window {
    eye: Vec3,
    /// The direction of the first pixel, and what a column and a row add to it.
    first: Vec3,
    steps: [Vec3; 2],
    pub size: [usize; 2],
}

impl Window {
    pub fn new(camera: &Camera, [left, top]: [u32; 2], size: [u32; 2]) -> Self {
        let toward = |column: u32, row: u32| {
            let direction =
                camera.ray(Pixel::physical(f64::from(column) + 0.5, f64::from(row) + 0.5)).unwrap().direction();
            direction / direction.dot(camera.forward())
        };
        let steps = [toward(left + 1, top), toward(left, top + 1)].map(|next| (next - toward(left, top)).to());
        Self {
            eye: camera.position().to(),
            first: toward(left, top).to(),
            steps,
            size: size.map(|count| count as usize),
        }
    }
}

impl<B> Embree<'_, B> {
    /// The sample of each pixel, row by row.
    pub fn image(&self, window: &Window, packing: Packing) -> Vec<Sample> {
        let mut samples = vec![Sample::MISS; window.size[0] * window.size[1]];
        self.each_pixel(window, packing, |pixel, sample| samples[pixel] = sample);
        samples
    }

    /// Casts the pixels in blocks of four by four or four by two, and passes on each hit with the place of its pixel.
    pub fn each_pixel(&self, window: &Window, Packing(rays, is_coherent): Packing, each: impl FnMut(usize, Sample)) {
        match rays {
            16 => self.in_blocks::<16>(window, is_coherent, each),
            8 => self.in_blocks::<8>(window, is_coherent, each),
            _ => self.in_blocks::<1>(window, is_coherent, each),
        }
    }

    fn in_blocks<const N: usize>(&self, window: &Window, is_coherent: bool, mut each: impl FnMut(usize, Sample)) {
        let (&Window { eye, first, steps: [right, down], size: [width, height] }, across) = (window, N.min(4));
        let offsets: [[f32; N]; 3] =
            from_fn(|axis| from_fn(|lane| right[axis] * (lane % across) as f32 + down[axis] * (lane / across) as f32));
        let blank = RayHit::new(&[Shot { origin: eye, direction: first }; N]);
        for top in (0..height).step_by(N / across) {
            for left in (0..width).step_by(across) {
                let (mut rays, corner) = (RayHit { ..blank }, first + right * left as f32 + down * top as f32);
                #[allow(clippy::needless_range_loop, reason = "one lane of six arrays")]
                for lane in 0..N {
                    let [x, y, z] =
                        [corner.x + offsets[0][lane], corner.y + offsets[1][lane], corner.z + offsets[2][lane]];
                    let scale = (x * x + y * y + z * z).sqrt().recip();
                    (rays.direction[0][lane], rays.direction[1][lane], rays.direction[2][lane]) =
                        (x * scale, y * scale, z * scale);
                }
                self.intersect_all(&mut rays, is_coherent);
                for lane in (0..N).filter(|&lane| rays.geometry[lane] != NO_HIT) {
                    let object =
                        if rays.instance[0][lane] == NO_HIT { rays.geometry[lane] } else { rays.instance[1][lane] };
                    let sample = Sample { object, triangle: rays.primitive[lane], distance: rays.far[lane] };
                    each((top + lane / across) * width + left + lane % across, sample);
                }
            }
        }
    }

    /// The distances of sixteen rays that lie side by side.
    pub fn cast_run(&self, shots: &[Shot; 16], Packing(rays, is_coherent): Packing) -> [Option<f64>; 16] {
        fn cast<B, const N: usize>(embree: &Embree<B>, shots: &[Shot; 16], is_coherent: bool) -> [Option<f64>; 16] {
            let mut distances = [None; 16];
            for (shots, distances) in shots.as_chunks::<N>().0.iter().zip(distances.as_chunks_mut::<N>().0) {
                let mut rays = RayHit::new(shots);
                embree.intersect_all(&mut rays, is_coherent);
                *distances = from_fn(|lane| rays.distance(lane));
            }
            distances
        }
        match rays {
            16 => cast::<B, 16>(self, shots, is_coherent),
            8 => cast::<B, 8>(self, shots, is_coherent),
            _ => cast::<B, 1>(self, shots, is_coherent),
        }
    }

    #[inline]
    fn intersect_all<const N: usize>(&self, rays: &mut RayHit<N>, is_coherent: bool) {
        #[repr(align(64))]
        struct Valid([i32; 16]);
        let (valid, rays) = (Valid([-1; 16]), std::ptr::from_mut(rays));
        let flags = if is_coherent { COHERENT } else { 0 };
        let arguments = &mut IntersectArguments { flags, features: u32::MAX, ..Default::default() };
        // SAFETY: the scene is committed, each cast is to the type that `rays` has, and the arguments have the layout and
        // alignment of the headers.
        unsafe {
            match N {
                16 => rtcIntersect16(valid.0.as_ptr(), self.scene, rays.cast(), arguments),
                8 => rtcIntersect8(valid.0.as_ptr(), self.scene, rays.cast(), arguments),
                1 => rtcIntersect1(self.scene, rays.cast(), arguments),
                _ => unreachable!(),
            }
        }
    }
}
