//! A kind of geometry in twenty lines, and the proof that every query takes it. `query/` knows nothing of it.

use super::{Corners, Geometry, Primitives};
use crate::math::{Aabb, Vec3};
use crate::{Angle, Camera, Indices, Lens, Matrix4, Mesh, Pixel, Ray, Region, Scene, Snapping, Viewport, Volume};

/// The treads of a flight of unit steps that climbs along x and z. It stores only how many there are.
#[derive(Clone, Debug)]
pub struct Staircase(u32);

impl Primitives for Staircase {
    fn stored_bounds(&self) -> Aabb {
        Aabb::new([0.0; 3], [self.0.into(), 1.0, f64::from(self.0) - 1.0])
    }

    fn count(&self) -> usize {
        2 * self.0 as usize
    }

    fn corners(&self, triangle: u32) -> Corners {
        let half = [[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0]], [[0.0, 0.0], [1.0, 1.0], [0.0, 1.0]]][triangle as usize % 2];
        let step = f64::from(triangle / 2);
        half.map(|[x, y]| Vec3::new(step + x, y, step)).into()
    }
}

#[test]
fn every_query_answers_as_it_does_for_a_mesh_of_the_same_triangles() -> crate::Result<()> {
    let stairs = Staircase(5);
    let mesh = Mesh::new((0..10).flat_map(|triangle| stairs.corners(triangle)).collect::<Vec<_>>(), Indices::None)?;
    let (mut toy, place) = (Scene::new(), Matrix4::from_scale([1.0, 2.0, 0.5]));
    let mut real = toy.empty_twin();
    toy.insert(Geometry::Toy(stairs), place)?;
    real.insert(mesh, place)?;

    let lens = Lens::perspective(Angle::degrees(60.0));
    let camera = Camera::look_at([2.5, 1.0, 9.0], [2.5, 1.0, 0.0], Vec3::Y, lens, Viewport::new(200, 100))?;
    let (pixel, down) = (Pixel::physical(101, 48), Ray::new([2.25, 0.25, 9.0], -Vec3::Z)?);
    let (region, brush) = (Region::circle(pixel, 12)?, Volume::sphere([2.0, 0.0, 1.0], 0.6)?);
    assert_eq!(toy.cast(&down).map(|hit| (hit.distance, hit.primitive())), Some((8.0, Some(4))));
    let answers = |scene: &Scene| -> crate::Result<_> {
        let on_screen = (
            scene.pick(&camera, pixel),
            scene.snap(&camera, pixel, Snapping::new()),
            scene.select_vertices(&camera, &region),
        );
        let in_space = (
            scene.closest_point([1.0, 3.0, 2.0]),
            scene.overlapping_primitives(&brush),
            scene.cast_sphere(&down, 0.9)?,
        );
        assert!(on_screen.0.is_some() && on_screen.1.is_some() && !on_screen.2.is_empty() && !in_space.1.is_empty());
        Ok((on_screen, in_space, scene.explain(&camera, Pixel::physical(190, 48)).summary()))
    };
    assert_eq!(answers(&toy)?, answers(&real)?);
    Ok(())
}
