//! Selecting through the middle quarter of a 1080p view, and through a lasso of about that size.

use std::f32::consts::TAU;

use glam::{Mat4, Vec2, Vec3};
use raypick::{Depth, Pixel, Region, Scene, Selected};

use super::moving::{Crowd, numbers_among};
use crate::caster::prepared_scene_of;
use crate::meshes::{self, Arrays};
use crate::race::{Lap, Race, time};
use crate::rays::FullHd;
use crate::report::Case;

pub const CORNERS: [Vec2; 2] = [Vec2::new(480.0, 270.0), Vec2::new(1440.0, 810.0)];

pub fn quarter() -> Region {
    let [from, to] = CORNERS.map(|corner| Pixel::physical(corner.x, corner.y));
    Region::rectangle(from, to).unwrap()
}

/// Times a selection among `count` things. Off the clock, `numbers` reads it, and each thing gets an answer.
pub fn lap<T>(count: usize, select: impl FnOnce() -> T, numbers: impl FnOnce(T) -> Vec<u32>) -> Lap {
    let ((seconds, selected), mut answers) = (time(select), vec![None; count]);
    numbers(selected).into_iter().for_each(|number| answers[number as usize] = Some(1.0));
    Lap { seconds, answers }
}

/// How a peer tells what is in a region. It is in `f32` and clips nothing, so it does less than raypick.
trait Outline {
    fn holds(&self, spot: Vec2) -> bool;
    fn touches(&self, corners: [Vec2; 3]) -> bool;
}

struct Quarter;

impl Outline for Quarter {
    #[inline]
    fn holds(&self, spot: Vec2) -> bool {
        (spot.cmpge(CORNERS[0]) & spot.cmple(CORNERS[1])).all()
    }

    /// By its box.
    #[inline]
    fn touches(&self, [a, b, c]: [Vec2; 3]) -> bool {
        a.max(b).max(c).cmpge(CORNERS[0]).all() && a.min(b).min(c).cmple(CORNERS[1]).all()
    }
}

/// A lasso, filled into a mask of the window's pixels.
struct Filled(Vec<bool>);

impl Filled {
    fn new(path: &[Vec2]) -> Self {
        let (mut mask, mut crossings) = (vec![false; 1920 * 1080], Vec::new());
        for (from, to) in path.iter().zip(path.iter().cycle().skip(1)) {
            let rows = (from.y.min(to.y) + 0.5) as usize..(from.y.max(to.y) + 0.5) as usize;
            let column =
                |row: usize| (from.x + (to.x - from.x) * (row as f32 + 0.5 - from.y) / (to.y - from.y) + 0.5) as usize;
            crossings.extend(rows.map(|row| row * 1920 + column(row)));
        }
        crossings.sort_unstable();
        crossings.as_chunks().0.iter().for_each(|&[start, end]| mask[start..end].fill(true));
        Self(mask)
    }
}

impl Outline for Filled {
    #[inline]
    fn holds(&self, spot: Vec2) -> bool {
        self.0[(spot.y as usize).min(1079) * 1920 + (spot.x as usize).min(1919)]
    }

    /// By its corners.
    #[inline]
    fn touches(&self, corners: [Vec2; 3]) -> bool {
        corners.into_iter().any(|corner| self.holds(corner))
    }
}

pub fn against_projecting() -> Vec<Case> {
    let wavy = |step: u16| {
        let turn = TAU * f32::from(step) / 2000.0;
        Vec2::new(960.0, 540.0) + Vec2::from_angle(turn) * Vec2::new(480.0, 270.0) * (1.0 + 0.15 * (9.0 * turn).sin())
    };
    let path: Vec<_> = (0..2000).map(wavy).collect();
    let lasso = Region::lasso(path.iter().map(|at| Pixel::physical(at.x, at.y))).unwrap();
    let (dragon, crowd) = (&meshes::named("dragon").without_degenerate(), &Crowd::new(100_000, 500));
    let scene = &prepared_scene_of(dragon);
    [
        on_mesh("rectangle", (scene, dragon), quarter(), || Quarter),
        on_mesh("lasso", (scene, dragon), lasso.clone(), || Filled::new(&path)),
        vec![
            in_crowd("rectangle", crowd, quarter(), || Quarter),
            in_crowd("lasso", crowd, lasso, || Filled::new(&path)),
        ],
    ]
    .concat()
}

fn touching(mesh: &Arrays, pixel_from_local: Mat4, outline: &impl Outline) -> impl Iterator<Item = u32> {
    let project = move |corner: Vec3| pixel_from_local.project_point3(corner).truncate();
    let touches = move |&triangle: &[u32; 3]| {
        let [a, b, c] = mesh.corners(triangle);
        outline.touches([project(a), project(b), project(c)])
    };
    mesh.triangles().iter().zip(0..).filter(move |(triangle, _)| touches(triangle)).map(|(_, number)| number)
}

fn on_mesh<O: Outline>(
    name: &str,
    (scene, mesh): (&Scene, &Arrays),
    region: Region,
    outline: impl Fn() -> O,
) -> Vec<Case> {
    let (view, region, peer) = (FullHd::of(mesh.bounds()), &region.with_depth(Depth::Through), "projecting");
    let (camera, only) = (&view.camera, |mut found: Vec<Selected>| found.remove(0).indices);
    let (triangles, vertices) = (mesh.triangles().len(), mesh.positions.len());
    let every_triangle = || touching(mesh, view.pixel_from_world, &outline()).collect::<Vec<_>>();
    let every_vertex = || {
        let (outline, project) = (outline(), |at: [f32; 3]| view.pixel_from_world.project_point3(at.into()).truncate());
        mesh.positions
            .iter()
            .zip(0..)
            .filter(|(at, _)| outline.holds(project(**at)))
            .map(|(_, number)| number)
            .collect::<Vec<_>>()
    };
    // The peer also lists the vertices that no triangle uses. They are dropped off the clock.
    let mut is_used = vec![false; vertices];
    mesh.indices.iter().for_each(|&vertex| is_used[vertex as usize] = true);
    let used = |found: Vec<u32>| found.into_iter().filter(|&vertex| is_used[vertex as usize]).collect();
    vec![
        Race::new(|_| lap(1, || scene.select(camera, region), |found| vec![0; found.len()]))
            .against(peer, |_| lap(1, every_triangle, |found| vec![0; found.len().min(1)]))
            .run(format!("dragon, the object, by a {name}"), 9),
        Race::new(|_| lap(triangles, || scene.select_primitives(camera, region), only))
            .against(peer, |_| lap(triangles, every_triangle, |found| found))
            .run(format!("dragon, its triangles, by a {name}"), 9),
        Race::new(|_| lap(vertices, || scene.select_vertices(camera, region), only))
            .against(peer, |_| lap(vertices, every_vertex, used))
            .run(format!("dragon, its vertices, by a {name}"), 9),
    ]
}

fn in_crowd<O: Outline>(name: &str, crowd: &Crowd, region: Region, outline: impl Fn() -> O) -> Case {
    let ((scene, handles), view, region) = (crowd.scene(), FullHd::of(crowd.bounds), region.with_depth(Depth::Through));
    scene.prepare();
    let every_object = || {
        let outline = &outline();
        let touches =
            |transform: &Mat4| touching(&crowd.mesh, view.pixel_from_world * *transform, outline).next().is_some();
        crowd.transforms.iter().zip(0..).filter(|(transform, _)| touches(transform)).map(|(_, number)| number).collect()
    };
    Race::new(|_| lap(handles.len(), || scene.select(&view.camera, &region), numbers_among(&handles)))
        .against("projecting, up to each object's first touch", |_| lap(handles.len(), every_object, |found| found))
        .run(format!("100k objects, by a {name}"), 5)
}
