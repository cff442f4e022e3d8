//! What a picker with a flaw in its test of the objects would answer.

use std::cell::OnceCell;

use crate::geometry::{Geometry, Mesh};
use crate::math::{Matrix4, Ray, Vec3};
use crate::query::{Faces, Hit, Options};
use crate::scene::{InstanceRef, Object, Presence, Scene, Winding};

/// Flaws in the plane test are tried by brute force, and so only on scenes of up to this many triangles.
const MAX_TRIANGLES: usize = 50_000;

/// A value in world space that goes through the model matrix again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Stage {
    Vertices,
    PlanePoint,
    TestedPoint,
    ReportedPoint,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Flaw {
    Twice(Stage),
    Untransformed,
    PlaneSign,
    Winding,
    LocalPoint,
    NegatedNormal,
    Choose(Choice),
}

/// Which hit is kept in place of the nearest. Objects are tested in the order of their insertion.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Choice {
    FirstObject,
    FirstTriangle,
    LastObject,
    LastTriangle,
    Farthest,
}

impl Choice {
    /// The hit with the least key is kept.
    fn key(self, hit: &Hit, scene: &Scene) -> [f64; 2] {
        let object = scene.instance(hit.object).map_or(0.0, |instance| instance.order as f64);
        let triangle = f64::from(hit.primitive().unwrap_or(0));
        match self {
            Self::FirstObject => [object, hit.distance],
            Self::FirstTriangle => [object, triangle],
            Self::LastObject => [-object, hit.distance],
            Self::LastTriangle => [-object, -triangle],
            Self::Farthest => [-hit.distance, 0.0],
        }
    }
}

/// Whether the picker skips faces that point away. Either is right.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Culling {
    AsDrawn,
    Always,
}

/// A hit, with its point still on the ray.
#[derive(Clone, Copy)]
pub(super) struct Answer {
    pub id: u64,
    pub distance: f64,
    pub normal: Vec3,
    pub smooth_normal: Option<Vec3>,
}

struct Face {
    id: u64,
    world_from_local: Matrix4,
    corners: [Vec3; 3],
    normal: Vec3,
}

/// A scene with its objects placed one way.
struct Staging {
    scene: Scene,
    faces: OnceCell<Vec<Face>>,
    place: fn(Matrix4) -> Matrix4,
}

/// The scene as each flawed picker sees it. Nothing is made before it is needed.
pub(super) struct NaivePicker<'a> {
    scene: &'a Scene,
    /// With the model matrix applied once, twice and never.
    stagings: [OnceCell<Staging>; 3],
}

impl<'a> NaivePicker<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        Self { scene, stagings: Default::default() }
    }

    /// Whether it knows what a picker with these flaws would answer.
    pub fn can_try(&self, flaws: &[Flaw]) -> bool {
        if spoil_the_plane_test(flaws) && choice(flaws).is_some() {
            return false;
        }
        let triangles = || meshes(self.scene).map(|(_, mesh)| mesh.triangle_count()).sum();
        !spoil_the_plane_test(flaws) || (1..=MAX_TRIANGLES).contains(&triangles())
    }

    pub fn cast(&self, ray: &Ray, flaws: &[Flaw], culling: Culling) -> Option<Answer> {
        let has = |flaw| flaws.contains(&flaw);
        let which = if has(Flaw::Untransformed) { 2 } else { usize::from(has(Flaw::Twice(Stage::Vertices))) };
        let staging = self.stagings[which]
            .get_or_init(|| Staging::new(self.scene, [|once| once, |once| once * once, |_| Matrix4::IDENTITY][which]));
        let counts =
            |front_face: bool| if has(Flaw::Winding) { !front_face } else { front_face || culling == Culling::AsDrawn };
        if spoil_the_plane_test(flaws) {
            let faces = staging.faces.get_or_init(|| staging.list_faces(self.scene));
            let facing = faces.iter().filter(|face| counts(face.normal.dot(ray.direction) < 0.0));
            return facing.filter_map(|face| face.cross(ray, flaws)).min_by(|a, b| a.distance.total_cmp(&b.distance));
        }
        let filter = |hit: &Hit| counts(hit.front_face);
        let faces = if has(Flaw::Winding) { Faces::Both } else { Faces::Drawn };
        let query = staging.scene.query(Options::new().with_faces(faces).with_filter(&filter));
        let hit = match choice(flaws) {
            Some(choice) => query.cast_all(ray).into_iter().reduce(|kept, hit| {
                if choice.key(&hit, &staging.scene) < choice.key(&kept, &staging.scene) { hit } else { kept }
            }),
            None => query.cast(ray),
        }?;
        let smooth_normal = hit.triangle().and_then(|triangle| triangle.smooth_normal);
        Some(Answer { id: hit.id, distance: hit.distance, normal: hit.normal, smooth_normal })
    }
}

fn choice(flaws: &[Flaw]) -> Option<Choice> {
    flaws.iter().find_map(|flaw| if let Flaw::Choose(choice) = flaw { Some(*choice) } else { None })
}

fn spoil_the_plane_test(flaws: &[Flaw]) -> bool {
    flaws.iter().any(|flaw| matches!(flaw, Flaw::PlaneSign | Flaw::Twice(Stage::PlanePoint | Stage::TestedPoint)))
}

fn meshes(scene: &Scene) -> impl Iterator<Item = (InstanceRef<'_>, &Mesh)> {
    scene.instances().filter_map(|instance| match instance.object {
        Object { geometry: Geometry::Mesh(mesh), presence, .. } if *presence != Presence::Hidden => {
            Some((instance, mesh))
        }
        _ => None,
    })
}

/// A copy of a scene, with each object placed by a function of its id and its transform.
pub(super) fn rearranged(original: &Scene, place: impl Fn(u64, Matrix4) -> Matrix4) -> Scene {
    let mut scene = Scene::new();
    scene.set_indexing(original.indexing());
    scene.set_sections(original.sections().iter().copied());
    let mut objects: Vec<_> = original.instances().collect();
    objects.sort_by_key(|instance| instance.order);
    for InstanceRef { object, placement, .. } in objects {
        // A product that overflows leaves an object that no picker would hit.
        _ = scene.insert(object.clone(), place(object.id, placement.world_from_local.to_matrix()));
    }
    scene
}

impl Staging {
    fn new(original: &Scene, place: fn(Matrix4) -> Matrix4) -> Self {
        Self { scene: rearranged(original, |_, matrix| place(matrix)), faces: OnceCell::new(), place }
    }

    fn list_faces(&self, original: &Scene) -> Vec<Face> {
        let mut faces = Vec::new();
        for (instance, mesh) in meshes(original) {
            let Object { id, winding, .. } = instance.object;
            let world_from_local = instance.placement.world_from_local.to_matrix();
            let matrix = (self.place)(world_from_local);
            let is_reversed = matrix.is_mirrored() != (*winding == Winding::Clockwise);
            faces.extend((0..mesh.triangle_count()).filter_map(|triangle| {
                let [a, b, c] = mesh.triangle(triangle)?.map(|corner| matrix.transform_point(corner));
                let corners @ [a, b, c] = if is_reversed { [a, c, b] } else { [a, b, c] };
                Some(Face { id: *id, world_from_local, corners, normal: (b - a).cross(c - a).normalized()? })
            }));
        }
        faces
    }
}

impl Face {
    /// The textbook test: meet the face's plane, then see whether the point is on the inner side of each edge.
    fn cross(&self, ray: &Ray, flaws: &[Flaw]) -> Option<Answer> {
        let again = |stage, point| {
            if flaws.contains(&Flaw::Twice(stage)) { self.world_from_local.transform_point(point) } else { point }
        };
        let offset = -self.normal.dot(again(Stage::PlanePoint, self.corners[0]));
        let offset = if flaws.contains(&Flaw::PlaneSign) { -offset } else { offset };
        let distance = -(self.normal.dot(ray.origin) + offset) / self.normal.dot(ray.direction);
        let point = again(Stage::TestedPoint, ray.range().contains(&distance).then(|| ray.at(distance))?);
        let [a, b, c] = self.corners;
        let inside =
            [(a, b), (b, c), (c, a)].iter().all(|&(from, to)| (to - from).cross(point - from).dot(self.normal) >= 0.0);
        inside.then_some(Answer { id: self.id, distance, normal: self.normal, smooth_normal: None })
    }
}
