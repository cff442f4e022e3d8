//! Rays, picks, points and images.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use numpy::{PyArray1, PyReadonlyArray2, PyReadwriteArrayDyn};
use pyo3::prelude::*;
use raypick::{HitImage, Options, Pixel, Ray};

use crate::arrays::{Rays, Vectors, rows, vector};
use crate::camera::Camera;
use crate::columns::{Blank, shared};
use crate::hit::Hit;
use crate::refused;
use crate::world::{Scene, World};

type Column<'py, T> = Bound<'py, PyArray1<T>>;

fn within(near: f64, far: f64) -> PyResult<Options<'static>> {
    if near.is_nan() || far.is_nan() {
        return Err(refused(format!("min_distance and max_distance must be numbers; got {near} and {far}")));
    }
    Ok(Options::new().with_range(near..=far))
}

#[pymethods]
impl Scene {
    /// It keeps the GIL, since releasing that could take longer than the ray.
    fn cast_ray(
        &self,
        py: Python,
        origin: &Bound<PyAny>,
        direction: &Bound<PyAny>,
        near: f64,
        far: f64,
    ) -> PyResult<Option<Hit>> {
        let ray = Ray::new(vector::<3>(origin, "origin")?, vector::<3>(direction, "direction")?).map_err(refused)?;
        let world = self.read(py);
        Ok(world.scene.query(within(near, far)?).cast(&ray).map(|hit| Hit::of(&world, &hit)))
    }

    fn cast_rays(
        &self,
        py: Python,
        origins: Vectors,
        directions: Vectors,
        near: f64,
        far: f64,
        mut hits: Blank,
    ) -> PyResult<()> {
        let (rays, options, columns) = (Rays::new(&origins, &directions)?, within(near, far)?, hits.columns()?);
        self.ask(py, |world| {
            world.scene.query(options).cast_each(
                rays.len(),
                |row| rays.get(row),
                #[inline(always)]
                |row, hit| columns.write(world, row, hit),
            );
        });
        Ok(())
    }

    fn ray_distances(
        &self,
        py: Python,
        origins: Vectors,
        directions: Vectors,
        near: f64,
        far: f64,
        mut distances: PyReadwriteArrayDyn<f64>,
    ) -> PyResult<()> {
        let (rays, options) = (Rays::new(&origins, &directions)?, within(near, far)?);
        let distances: &[AtomicU64] = shared(&mut distances)?;
        self.ask(py, |world| {
            world.scene.query(options).cast_each(
                rays.len(),
                |row| rays.get(row),
                #[inline(always)]
                |row, hit| distances[row].store(hit.map_or(f64::INFINITY, |hit| hit.distance).to_bits(), Relaxed),
            );
        });
        Ok(())
    }

    /// Returns how many hits each ray has. Once that is known, `make_room` gives the columns for them all.
    fn cast_rays_all<'py>(
        &self,
        origins: Vectors,
        directions: Vectors,
        near: f64,
        far: f64,
        make_room: Bound<'py, PyAny>,
    ) -> PyResult<Column<'py, i64>> {
        let (py, rays, options) = (make_room.py(), Rays::new(&origins, &directions)?, within(near, far)?);
        let world = &*self.read(py);
        let lists = py.detach(|| {
            let mut lists = world.scene.query(options).cast_all_batch(&rays.to_vec());
            if !world.numberings.is_empty() {
                lists.iter_mut().for_each(|hits| raypick_io::merge_seams(hits, |hit| Some(hit.id)));
            }
            lists
        });
        let mut hits: Blank = make_room.call1((lists.iter().map(Vec::len).sum::<usize>(),))?.extract()?;
        let (columns, counts) = (hits.columns()?, PyArray1::from_iter(py, lists.iter().map(|list| list.len() as i64)));
        py.detach(|| {
            lists.into_iter().flatten().enumerate().for_each(|(row, hit)| columns.write(world, row, Some(hit)))
        });
        Ok(counts)
    }

    fn hits_anything<'py>(
        &self,
        py: Python<'py>,
        origins: Vectors,
        directions: Vectors,
        near: f64,
        far: f64,
    ) -> PyResult<Column<'py, bool>> {
        let (rays, options) = (Rays::new(&origins, &directions)?, within(near, far)?);
        Ok(PyArray1::from_vec(py, self.ask(py, |world| world.scene.query(options).hits_anything_batch(&rays.to_vec()))))
    }

    fn pick(&self, py: Python, camera: &Camera, pixel: &Bound<PyAny>, radius: f64) -> PyResult<Option<Hit>> {
        let (pixel, world) = (Pixel::Physical(vector(pixel, "pixel")?), self.read(py));
        let hit = world.scene.query(Options::new().with_radius(radius)).pick(&camera.0, pixel);
        Ok(hit.map(|hit| Hit::of(&world, &hit)))
    }

    fn pick_pixels(
        &self,
        py: Python,
        camera: &Camera,
        pixels: PyReadonlyArray2<f64>,
        radius: f64,
        mut hits: Blank,
    ) -> PyResult<()> {
        let (pixels, columns) = (Vec::from_iter(rows(&pixels)?.iter().copied().map(Pixel::Physical)), hits.columns()?);
        self.ask(py, |world| {
            let query = world.scene.query(Options::new().with_radius(radius));
            query.pick_batch_with(&camera.0, &pixels, |row, hit| columns.write(world, row, hit));
        });
        Ok(())
    }

    fn closest_points(&self, py: Python, points: PyReadonlyArray2<f64>, far: f64, mut hits: Blank) -> PyResult<()> {
        let (points, options, columns) = (rows::<_, 3>(&points)?, within(0.0, far)?, hits.columns()?);
        self.ask(py, |world| {
            world.scene.query(options).closest_points_with(points, |row, hit| columns.write(world, row, hit))
        });
        Ok(())
    }

    fn contains<'py>(&self, py: Python<'py>, points: PyReadonlyArray2<f64>) -> PyResult<Column<'py, bool>> {
        let points = rows::<_, 3>(&points)?;
        Ok(PyArray1::from_vec(py, self.ask(py, |world| world.scene.query(Options::new()).contains_batch(points))))
    }

    fn signed_distance<'py>(
        &self,
        py: Python<'py>,
        points: PyReadonlyArray2<f64>,
        by_normals: bool,
    ) -> PyResult<Column<'py, f64>> {
        let points = rows::<_, 3>(&points)?;
        let distances = self.ask(py, |world| {
            let query = world.scene.query(Options::new());
            if by_normals { query.signed_distances_by_normals(points) } else { query.signed_distances(points) }
        });
        Ok(PyArray1::from_iter(py, distances.into_iter().map(|distance| distance.unwrap_or(f64::INFINITY))))
    }

    fn image(&self, py: Python, camera: &Camera, mut hits: Blank) -> PyResult<()> {
        let columns = hits.columns()?;
        self.with_image(py, camera, |world, image| {
            let width = image.size()[0] as usize;
            image.tabulate(|at @ [x, y]| columns.write(world, y as usize * width + x as usize, image.hit(at)));
        })
    }

    fn depth_image<'py>(&self, py: Python<'py>, camera: &Camera) -> PyResult<Column<'py, f32>> {
        Ok(PyArray1::from_vec(py, self.with_image(py, camera, |_, image| image.depths())?))
    }

    fn id_image<'py>(&self, py: Python<'py>, camera: &Camera) -> PyResult<Column<'py, i32>> {
        let ids =
            self.with_image(py, camera, |_, image| image.map(|pixel| pixel.map_or(-1, |pixel| pixel.id as i32)))?;
        Ok(PyArray1::from_vec(py, ids))
    }

    fn normal_image<'py>(&self, py: Python<'py>, camera: &Camera) -> PyResult<Column<'py, f32>> {
        let normals: Vec<[f32; 3]> = self.with_image(py, camera, |_, image| {
            image.map_hits(|hit| hit.map_or([f32::NAN; 3], |hit| hit.normal.to()))
        })?;
        Ok(PyArray1::from_vec(py, normals.into_flattened()))
    }

    fn prepare(&self, py: Python) {
        self.ask(py, |world| world.scene.prepare());
    }
}

impl Scene {
    fn with_image<T: Send>(
        &self,
        py: Python,
        camera: &Camera,
        read: impl FnOnce(&World, HitImage) -> T + Send,
    ) -> PyResult<T> {
        self.ask(py, |world| Ok(read(world, world.scene.image(&camera.0).map_err(refused)?)))
    }
}
