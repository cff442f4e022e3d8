//! Random scenes of everything that is made of primitives, on every path and as plain lists.

use fastrand::Rng;
use raypick::*;

use super::brute_force::cut;
use super::probe::*;
use crate::character::Character;
use crate::support::*;

pub struct Primitive {
    pub index: u32,
    /// Its vertices' numbers and positions, less those that sections cut away.
    pub vertices: Vec<(u32, Vec3)>,
    /// What sections leave of it.
    pub polygon: Vec<Vec3>,
    /// Out of the front of a triangle; zero for the rest.
    pub normal: Vec3,
}

pub struct Body {
    pub handle: Handle,
    pub object: Object,
    pub primitives: Vec<Primitive>,
}

pub struct World {
    pub frame: Frame,
    pub bodies: Vec<Body>,
    /// Scanned, with compact trees and clusters, and prepared.
    pub scenes: [Scene; 3],
}

/// Geometry for each path, with its positions and each primitive's vertices.
type Kind = ([Geometry; 3], Vec<Vec3>, Vec<Vec<u32>>);

impl World {
    pub fn random(random: &mut Rng) -> Self {
        let (frame, mut bodies) = (Frame::random(random), Vec::new());
        let mut scenes = [Indexing::Manual, Indexing::Slices, Indexing::Manual].map(|indexing| {
            let mut scene = new_scene();
            scene.set_indexing(indexing);
            scene
        });
        let sections = Vec::from_iter((random.u8(..4) == 0).then(|| random_plane(random, 1.0)));
        scenes.iter_mut().for_each(|scene| scene.set_sections(sections.iter().map(|plane| frame.plane(plane))));
        for _ in 0..random.choice([1, 1, 4, 20]).unwrap() {
            let (geometries, positions, indices) = random_kind(random);
            let transform = match random.u8(..6) {
                0 => Matrix4::IDENTITY,
                1 => random_linear(random) * Matrix4::from_scale([1.0, 1.0, 0.0]),
                _ => random_linear(random),
            };
            let transform = Matrix4::from_translation(random_point(random, 1.5)) * transform;
            let mut object = random_flags(random, Object::new(geometries[0].clone()).with_id(bodies.len() as u64));
            let mut planes =
                Vec::from_iter((0..random.usize(..8).saturating_sub(5)).map(|_| random_plane(random, 1.0)));
            object.sections = planes.iter().map(|plane| frame.plane(plane)).collect();
            planes.extend(sections.iter().filter(|_| !object.overlay));
            // A section leaves what is within rounding of it, and brute force does not.
            let is_near = |plane: &Plane, at: Vec3| plane.signed_distance(transform.transform_point(at)).abs() < 1e-4;
            if planes.iter().any(|plane| positions.iter().any(|&at| is_near(plane, at))) {
                continue;
            }

            let handles = scenes.iter_mut().zip(geometries).map(|(scene, geometry)| {
                let mut object = object.clone();
                object.geometry = geometry;
                scene.insert(object, frame.matrix() * transform).unwrap()
            });
            let handle = handles.collect::<Vec<_>>()[0];
            let [x, y, z] = columns(transform);
            let is_turned = (x.dot(y.cross(z)) < 0.0) != (object.winding == Winding::Clockwise);
            let primitives = (0..).zip(&indices).filter_map(|(index, numbers)| {
                let normal = |at: &[Vec3]| (at[1] - at[0]).cross(at[2] - at[0]);
                let local: Vec<_> = numbers.iter().map(|&vertex| positions[vertex as usize]).collect();
                let corners: Vec<_> = local.iter().map(|&at| transform.transform_point(at)).collect();
                let is_face = local.len() == 3;
                let has_no_area =
                    is_face && (normal(&local) == Vec3::ZERO || z == Vec3::ZERO && normal(&local).z == 0.0);
                let polygon =
                    planes.iter().fold(corners.clone(), |left, plane| cut(&left, |at| plane.signed_distance(at)));
                let is_kept = |&(_, at): &(u32, Vec3)| planes.iter().all(|plane| plane.signed_distance(at) >= 0.0);
                (local.iter().all(|at| at.is_finite()) && !has_no_area && !polygon.is_empty()).then(|| Primitive {
                    index,
                    vertices: numbers.iter().copied().zip(corners.iter().copied()).filter(is_kept).collect(),
                    polygon,
                    normal: if is_face { normal(&corners) * if is_turned { -1.0 } else { 1.0 } } else { Vec3::ZERO },
                })
            });
            bodies.push(Body { handle, object, primitives: primitives.collect() });
        }
        scenes[2].prepare();
        Self { frame, bodies, scenes }
    }

    /// The answer that every path gives, to the bit.
    #[track_caller]
    pub fn ask<T: std::fmt::Debug>(&self, options: Options, ask: impl Fn(Query) -> T) -> T {
        let [scanned, compact, prepared] = self.scenes.each_ref().map(|scene| ask(scene.query(options)));
        assert_eq!(format!("{compact:?}"), format!("{scanned:?}"));
        assert_eq!(format!("{prepared:?}"), format!("{scanned:?}"));
        scanned
    }

    /// Calls `run` with options that sometimes narrow the layers, exclude an object, filter or ignore culling.
    pub fn with_options(&self, random: &mut Rng, run: impl FnOnce(&mut Rng, Options)) {
        let excluded = Vec::from_iter(self.bodies.get(random.usize(..10)).map(|body| body.handle));
        let options = Options::new().excluding(&excluded).with_layers(random.choice([1, 3, 3]).unwrap());
        let options = options.with_faces(random.choice([Faces::Drawn, Faces::Drawn, Faces::Both]).unwrap());
        let filter = |hit: &Hit| passes_filter(hit.primitive().unwrap());
        let options = if random.u8(..4) == 0 { options.with_filter(&filter) } else { options };
        run(random, options);
    }

    /// The primitives that some options let count, with blockers or without.
    pub fn counted(&self, options: Options, with_blockers: bool) -> Vec<(&Body, &Primitive)> {
        let bodies = self.bodies.iter().filter(|Body { handle, object, .. }| {
            let is_present =
                object.presence != Presence::Hidden && (with_blockers || object.presence != Presence::Blocker);
            is_present && object.layers & options.layers != 0 && !options.exclude.contains(handle)
        });
        let all = bodies.flat_map(|body| body.primitives.iter().map(move |primitive| (body, primitive)));
        all.filter(|(_, primitive)| options.filter.is_none() || passes_filter(primitive.index)).collect()
    }
}

fn passes_filter(primitive: u32) -> bool {
    primitive % 3 != 1
}

fn random_flags(random: &mut Rng, mut object: Object) -> Object {
    let unusual = [Presence::Hidden, Presence::PickOnly, Presence::Blocker];
    object.presence = unusual.get(random.usize(..16)).copied().unwrap_or_default();
    (object.layers, object.overlay) = (random.choice([1, 1, 1, 2]).unwrap(), random.u8(..12) == 0);
    object.sides = random.choice([Sides::Both, Sides::Front, Sides::Back]).unwrap();
    object.with_winding(random.choice([Winding::CounterClockwise, Winding::Clockwise]).unwrap())
}

fn random_kind(random: &mut Rng) -> Kind {
    let grouped = |indices: &[u32], count| indices.chunks(count).map(<[u32]>::to_vec).collect();
    let kind = random.u8(..7);
    if kind == 0 {
        let character = Character::random(random, 7);
        let pose = character.random_pose(random);
        let rigs = [(); 3].map(|()| character.rig());
        rigs[1].prepare();
        let posed = rigs.map(|rig| rig.posed(pose.clone()).unwrap());
        let positions = (0..character.positions.len()).map(|vertex| posed[0].position(vertex).unwrap()).collect();
        return (posed.map(Geometry::from), positions, grouped(&character.indices, 3));
    }
    let (positions, indices) = if kind < 3 { ball(7, random) } else { litter(random) };
    let (geometries, count) = match kind {
        4 => ([(); 3].map(|()| Lines::new(&positions, &indices).unwrap().into()), 2),
        5 => ([(); 3].map(|()| Points::new(&positions).unwrap().into()), 1),
        6 => ([(); 3].map(|()| Sprites::new(&positions, SpriteSize::world(0.5, 0.5)).unwrap().into()), 1),
        _ => (on_every_path(|| Mesh::new(&positions, &indices).unwrap()).map(Geometry::from), 3),
    };
    (geometries, positions.into_iter().map(Vec3::of).collect(), grouped(&indices, count))
}

/// Loose triangles: sound ones, needles, slivers, ones that stand upright, and ones with no area or a broken corner.
fn litter(random: &mut Rng) -> (Vec<[f32; 3]>, Vec<u32>) {
    let triangles = (0..120).flat_map(|_| {
        let a = random_point(random, 1.0).map(|x| (x * 64.0).round() / 64.0);
        let (b, nudge) = (a + random_point(random, 0.4).map(|x| (x * 64.0).round() / 64.0), random_point(random, 1.0));
        let c = match random.u8(..12) {
            0 => b + nudge * 1e-6,
            1 => a.lerp(b, 0.3),
            2 => a.lerp(b, 0.5) + Vec3::Z * 0.25,
            3 => b,
            4 => Vec3::new(b.x, random.choice([f64::NAN, f64::INFINITY]).unwrap(), b.z),
            _ => a + nudge * 0.3,
        };
        [a, b, c].map(|corner| corner.to::<[f32; 3], _>())
    });
    (triangles.collect(), (0..360).collect())
}
