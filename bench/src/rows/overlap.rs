//! Listing what a brush overlaps in a prepared scene. A peer's list may be in any order.

use std::convert::identity;

use glam::{Mat4, Vec3};
use raypick::{Handle, Scene, Selected};

use super::moving::{Crowd, numbers_among};
use crate::brushes::{Brush, OrientedBox, Sphere};
use crate::caster::prepared_scene_of;
use crate::meshes::{self, Arrays};
use crate::peers::embree::{Device, Embree, Instances, PLAIN, Quality};
use crate::peers::parry::{Copies, Parry, VertexTree};
use crate::peers::vertex_set::VertexSet;
use crate::places;
use crate::race::{Lap, ROUNDS, Race, share, time};
use crate::report::Case;

pub fn against_peers() -> Vec<Case> {
    [on_dragon(), in_crowd()].concat()
}

fn on_dragon() -> Vec<Case> {
    // The peers list triangles that have no area, and raypick does not.
    let (mesh, device) = (&meshes::enlarged_dragon().without_degenerate(), Device::new());
    let embree = Embree::new(&device, mesh, Quality::Medium, PLAIN);
    let (scene, parry, vertex_tree) = (prepared_scene_of(mesh), Parry::new(mesh), VertexTree::new(mesh));
    let sides = OneMesh { mesh, scene, embree, parry, vertex_tree };
    let cases = [("small", 0.0025, 3000), ("large", 0.03, 300)].map(|(size, of_diagonal, count)| {
        let centers = places::near_surface(mesh, &[Mat4::IDENTITY], 0.0, ROUNDS * count);
        let (spheres, boxes) = brushes(centers, of_diagonal * mesh.diagonal());
        [
            sides.triangles(&format!("dragon, triangles in a {size} sphere"), &spheres),
            sides.triangles(&format!("dragon, triangles in a {size} box"), &boxes),
            sides.vertices(&format!("dragon, vertices in a {size} sphere"), &spheres),
        ]
    });
    cases.concat()
}

fn in_crowd() -> Vec<Case> {
    let (crowd, device) = (Crowd::new(100_000, 500), Device::new());
    let (Crowd { mesh, transforms, .. }, (scene, handles)) = (&crowd, crowd.scene());
    scene.prepare();
    let embree = Embree::instances(&device, mesh, transforms.clone(), Quality::Medium, PLAIN);
    let sides = ManyObjects { mesh, scene, handles, embree, parry: Copies::new(mesh, transforms) };
    let cases = [("small", 4.0, 3000), ("large", 40.0, 50)].map(|(size, radius, count)| {
        let (spheres, boxes) = brushes(places::near_surface(mesh, transforms, 0.0, ROUNDS * count), radius);
        [
            sides.objects(&format!("100k objects, those in a {size} sphere"), &spheres),
            sides.objects(&format!("100k objects, those in a {size} box"), &boxes),
        ]
    });
    cases.concat()
}

fn brushes(centers: Vec<Vec3>, radius: f32) -> (Vec<Sphere>, Vec<OrientedBox>) {
    let mut random = fastrand::Rng::with_seed(9);
    let both =
        |center: Vec3| (Sphere { center: center.into(), radius }, OrientedBox::random(center, radius, &mut random));
    centers.into_iter().map(both).unzip()
}

struct OneMesh<'a> {
    mesh: &'a Arrays,
    scene: Scene,
    embree: Embree<'a>,
    parry: Parry,
    vertex_tree: VertexTree<'a>,
}

impl OneMesh<'_> {
    fn triangles(&self, name: &str, brushes: &[impl Brush]) -> Case {
        Race::new(listing(brushes, |brush| self.scene.overlapping_primitives(&brush.to_volume()), indices))
            .against(
                "Embree",
                filling(brushes, |brush, found| self.embree.triangles_near(brush, keep(self.mesh, brush, found))),
            )
            .against(
                "parry",
                filling(brushes, |brush, found| self.parry.triangles_near(brush, keep(self.mesh, brush, found))),
            )
            .run(name, ROUNDS)
            .per(brushes.len() / ROUNDS)
    }

    fn vertices(&self, name: &str, brushes: &[Sphere]) -> Case {
        let [mut for_embree, mut for_parry] = [(); 2].map(|()| VertexSet::new(self.mesh));
        let embree =
            filling(brushes, |brush, found| self.embree.triangles_near(brush, for_embree.gather(brush, found)));
        let parry = filling(brushes, |brush, found| self.parry.triangles_near(brush, for_parry.gather(brush, found)));
        Race::new(listing(brushes, |brush| self.scene.overlapping_vertices(&brush.to_volume()), indices))
            .against("Embree", embree)
            .against("parry", parry)
            .against(
                "parry, with a tree of vertices",
                listing(brushes, |brush| self.vertex_tree.overlapping(brush), identity),
            )
            .run(name, ROUNDS)
            .per(brushes.len() / ROUNDS)
    }
}

/// Takes a triangle, and adds it to `found` if the brush touches it.
fn keep(mesh: &Arrays, brush: &impl Brush, found: &mut Vec<u32>) -> impl FnMut(u32) {
    move |triangle| {
        if brush.touches_triangle(mesh, triangle) {
            found.push(triangle);
        }
    }
}

fn indices(selected: Vec<Selected>) -> Vec<u32> {
    selected.into_iter().flat_map(|selected| selected.indices).collect()
}

struct ManyObjects<'a> {
    mesh: &'a Arrays,
    scene: Scene,
    handles: Vec<Handle>,
    embree: Embree<'a, Instances<'a>>,
    parry: Copies,
}

impl ManyObjects<'_> {
    fn objects(&self, name: &str, brushes: &[impl Brush]) -> Case {
        Race::new(listing(brushes, |brush| self.scene.overlapping(&brush.to_volume()), numbers_among(&self.handles)))
            .against("Embree", listing(brushes, |brush| self.embree.overlapping(brush), identity))
            .against("parry", listing(brushes, |brush| self.parry.overlapping(self.mesh, brush), identity))
            .run(name, ROUNDS)
            .per(brushes.len() / ROUNDS)
    }
}

/// An entrant that makes a list for each of its round's brushes. Off the clock, `numbers` reads it.
fn listing<B, T>(
    brushes: &[B],
    mut list: impl FnMut(&B) -> T,
    numbers: impl Fn(T) -> Vec<u32>,
) -> impl FnMut(usize) -> Lap {
    move |round| {
        let (seconds, lists) = time(|| share(brushes, round).iter().map(&mut list).collect::<Vec<_>>());
        Lap { seconds, answers: lists.into_iter().map(|list| checksum(&numbers(list))).collect() }
    }
}

/// The same, for a peer that adds to an empty list.
fn filling<B>(brushes: &[B], mut fill: impl FnMut(&B, &mut Vec<u32>)) -> impl FnMut(usize) -> Lap {
    let list = move |brush: &B| {
        let mut found = Vec::with_capacity(128);
        fill(brush, &mut found);
        found
    };
    listing(brushes, list, identity)
}

/// A figure that is unrelated for two lists unless they hold the same numbers, equally often and in any order.
fn checksum(numbers: &[u32]) -> Option<f64> {
    let hashes = numbers.iter().map(|&number| fastrand::Rng::with_seed(number.into()).u32(..));
    hashes.reduce(u32::wrapping_add).map(f64::from)
}
