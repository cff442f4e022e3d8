//! Picking splats by a scan of them all, as fast as that can be: it reads 16 bytes of each, and rules out nearly all with SIMD.

use fearless_simd::{Level, Simd, dispatch, f32x16, prelude::*};
use glam::{DVec3, Quat, Vec3};
use raypick::Ray;

use crate::splat_scene::Garden;

const LANES: usize = 16;

pub struct SplatScan<'a> {
    garden: &'a Garden,
    /// The x, y and z of sixteen splats, and the squares of the radii of their spheres.
    spheres: Vec<[[f32; LANES]; 4]>,
}

impl<'a> SplatScan<'a> {
    /// The number of splats must be a multiple of sixteen.
    pub fn new(garden: &'a Garden) -> Self {
        let groups = garden.centers.as_chunks::<LANES>().0.iter().zip(garden.scales.as_chunks::<LANES>().0);
        let spheres = groups.map(|(centers, scales)| {
            let radii = scales.map(|scales| (3.01 * Vec3::from(scales).max_element() + 1e-5).powi(2));
            [centers.map(|at| at[0]), centers.map(|at| at[1]), centers.map(|at| at[2]), radii]
        });
        Self { garden, spheres: spheres.collect() }
    }

    /// The distance at which the accumulated opacity reaches one half.
    pub fn cast(&self, ray: &Ray) -> Option<f64> {
        let near = dispatch!(Level::new(), simd => self.near_line(simd, ray));
        let mut peaks: Vec<_> = near.into_iter().filter_map(|splat| self.peak(splat, ray)).collect();
        peaks.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut passing = 1.0;
        peaks.into_iter().find_map(|(distance, alpha)| {
            passing *= 1.0 - alpha;
            (passing <= 0.5).then_some(distance)
        })
    }

    /// The splats whose spheres a ray's line meets.
    #[inline(always)]
    fn near_line<S: Simd>(&self, simd: S, ray: &Ray) -> Vec<usize> {
        let (origin, direction, mut near): (Vec3, Vec3, _) = (ray.origin().to(), ray.direction().to(), Vec::new());
        let (right, up) = direction.any_orthonormal_pair();
        let [right, up] = [right, up].map(|axis| axis.extend(-axis.dot(origin)));
        for (group, [x, y, z, radii]) in self.spheres.iter().enumerate() {
            let [x, y, z] = [f32x16::from_slice(simd, x), f32x16::from_slice(simd, y), f32x16::from_slice(simd, z)];
            let across = x.mul_add(right.x, y.mul_add(right.y, z.mul_add(right.z, right.w)));
            let above = x.mul_add(up.x, y.mul_add(up.y, z.mul_add(up.z, up.w)));
            let mut mask = across.mul_add(across, above * above).simd_le(f32x16::from_slice(simd, radii)).to_bitmask();
            while mask != 0 {
                near.push(LANES * group + mask.trailing_zeros() as usize);
                mask &= mask - 1;
            }
        }
        near
    }

    /// In the space where a splat is the unit Gaussian, its peak is the point of the ray nearest to the origin.
    fn peak(&self, splat: usize, ray: &Ray) -> Option<(f64, f64)> {
        let Garden { centers, scales, rotations, opacities } = self.garden;
        let turn = Quat::from_array(rotations[splat]).as_dquat().normalize().conjugate();
        let to_unit = |vector: DVec3| turn * vector / Vec3::from(scales[splat]).as_dvec3();
        let origin = to_unit(ray.origin().to::<DVec3, _>() - Vec3::from(centers[splat]).as_dvec3());
        let direction = to_unit(ray.direction().to());
        let distance = -origin.dot(direction) / direction.length_squared();
        let squared = (origin + direction * distance).length_squared();
        let alpha = (squared <= 9.0).then(|| f64::from(opacities[splat]) * (-0.5 * squared).exp())?;
        (alpha >= 1.0 / 255.0 && ray.range().contains(&distance)).then_some((distance, alpha))
    }
}
