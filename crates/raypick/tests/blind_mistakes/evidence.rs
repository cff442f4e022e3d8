//! What the engine's author gives the doctor, and the engine's own measure of how much a mistake changes that.

use glam_old::{Vec2, Vec3, vec2};
use raypick::doctor::{Doctor, Landmark, Mistake, Outcome, Sighting, TheirHit, check_mesh};
use raypick::{ClipSpace, Mesh, Object, Pixel, Presence, Scene, Viewport};

use crate::bug::Bug;
use crate::camera::{CORNER, DISPLAY_SCALE, SIZE, project, projection, rays, view};
use crate::level::{Model, cube, level, prism};
use crate::picker::picks;

#[derive(Clone, Copy, Debug)]
pub enum Evidence {
    Matrices,
    Sightings,
    Landmarks,
    Rays,
    Picks,
    Cube,
    Pillar,
}

/// The doctor's answer.
pub struct Report {
    pub healthy: bool,
    pub causes: Vec<Vec<Mistake>>,
    pub text: String,
}

impl Evidence {
    pub fn diagnose(self, bug: Bug) -> Report {
        let (mut ray_at, mut pick_at) = (rays(bug), picks(bug));
        let diagnosis = match self {
            Self::Matrices => doctor(bug).check_matrices(),
            Self::Sightings => {
                let sighting = |(id, at)| Sighting { id, pixel: pixel(at) };
                doctor(bug).check_sightings(&scene(), &clicks().map(sighting).collect::<Vec<_>>())
            }
            Self::Landmarks => {
                let landmark = |point: Vec3| Landmark::new(point, pixel(project(Bug::None, point).round()));
                doctor(bug).check_landmarks(&features().map(landmark).collect::<Vec<_>>())
            }
            Self::Rays => doctor(Bug::None).check_rays(|at| ray_at(at.logical.map(|x| x as f32).into())),
            Self::Picks => doctor(Bug::None).check_picks(&scene(), |at| {
                let hit = pick_at(at.logical.map(|x| x as f32).into())?;
                Some(TheirHit::new(hit.id, hit.point).with_normal(hit.normal).with_distance(hit.distance))
            }),
            Self::Cube | Self::Pillar => {
                let report = check_mesh(&mesh(&self.model(bug)));
                return Report { healthy: report.is_healthy(), causes: Vec::new(), text: report.to_string() };
            }
        };
        let causes = diagnosis.causes.iter().map(|cause| cause.mistakes.clone()).collect();
        Report { healthy: diagnosis.outcome == Outcome::Healthy, causes, text: diagnosis.to_string() }
    }

    /// The share of this evidence that a mistake plainly changes, by the engine alone.
    pub fn changed_share(self, bug: Bug) -> f32 {
        let grid =
            (0..64 * 36).map(|i| (CORNER + (vec2((i % 64) as f32, (i / 64) as f32) + 0.5) * 20.0) / DISPLAY_SCALE);
        let (mut right_ray, mut wrong_ray) = (rays(Bug::None), rays(bug));
        let (mut right_pick, mut wrong_pick) = (picks(Bug::None), picks(bug));
        let ray_differs = |at| {
            let (a, b) = (right_ray(at), wrong_ray(at));
            a.0.distance(b.0) > 0.05 || a.1.distance(b.1) > 0.005
        };
        let pick_differs = |at| match (right_pick(at), wrong_pick(at)) {
            (Some(a), Some(b)) => {
                let errors = [a.point.distance(b.point), a.normal.distance(b.normal), (a.distance - b.distance).abs()];
                a.id != b.id || errors.iter().any(|&error| error > 0.05)
            }
            (a, b) => a.is_some() != b.is_some(),
        };
        let changed: Vec<bool> = match self {
            Self::Matrices | Self::Landmarks => {
                features().map(|point| project(bug, point).distance(project(Bug::None, point)) > 3.0).collect()
            }
            Self::Sightings => clicks().map(|(id, at)| picks(bug)(at).map(|hit| hit.id) != Some(id)).collect(),
            Self::Rays => grid.map(ray_differs).collect(),
            Self::Picks => grid.map(pick_differs).collect(),
            Self::Cube | Self::Pillar => {
                self.model(bug).triangles.iter().zip(&self.model(Bug::None).triangles).map(|(a, b)| a != b).collect()
            }
        };
        changed.iter().filter(|&&changed| changed).count() as f32 / changed.len() as f32
    }

    fn model(self, bug: Bug) -> Model {
        if matches!(self, Self::Cube) { cube(bug) } else { prism(bug, 8) }
    }
}

/// Two points in each of the props in view: its middle, and one most of the way to a corner.
fn features() -> impl Iterator<Item = Vec3> {
    let props = level(Bug::None).into_iter().filter(|entity| (11..=16).contains(&entity.id));
    props.flat_map(|prop| [Vec3::ZERO, 0.7 * prop.model.vertices[2]].map(|point| prop.world.transform_point3(point)))
}

/// What is seen at each feature's pixel.
fn clicks() -> impl Iterator<Item = (u64, Vec2)> {
    let pixels = features().map(|point| project(Bug::None, point).round());
    pixels.map(|at| (picks(Bug::None)(at).expect("a feature is inside a prop").id, at))
}

fn pixel(logical: Vec2) -> Pixel {
    Pixel::logical(logical.x, logical.y)
}

fn doctor(bug: Bug) -> Doctor {
    let viewport = Viewport::new(SIZE.x as u32, SIZE.y as u32).at(Pixel::physical(CORNER.x, CORNER.y));
    Doctor::new(view(bug), projection(bug), ClipSpace::OPENGL, viewport.with_scale(DISPLAY_SCALE))
}

fn mesh(model: &Model) -> Mesh {
    Mesh::new(model.vertices.clone(), model.triangles.concat()).unwrap()
}

/// The level as it is drawn.
fn scene() -> Scene {
    let mut scene = Scene::new();
    for entity in level(Bug::None) {
        let mut object = Object::new(mesh(&entity.model));
        object.id = entity.id;
        object.presence = if entity.visible { Presence::Visible } else { Presence::Hidden };
        scene.insert(object, entity.world).unwrap();
    }
    scene
}
