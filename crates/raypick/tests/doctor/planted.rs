//! Pickers as people write them, with mistakes planted. They share no code with the library.

use fastrand::Rng;
use glam_old::{DMat4, DQuat, DVec2, DVec3};
use raypick::doctor::{Diagnosis, Doctor, Mistake, Mistake::*, TheirHit};
use raypick::{ClipSpace, DepthRange, Pixel};

use super::world::{View, World, between, within};

/// A program's picker: what it believes of the camera, and how it is written.
#[derive(Clone, Debug)]
pub struct Program {
    pub mistakes: Vec<Mistake>,
    drawn: View,
    stale_aspect: f64,
    wrong_fov: f64,
    pose_error: DMat4,
    wrong_clip_space: ClipSpace,
    /// Which matrices are transposed, and which value is transformed twice.
    pub variant: u8,
    pub culls: bool,
    pub gives_normals: bool,
    pub in_f32: bool,
}

impl Program {
    pub fn new(drawn: View, mistakes: &[Mistake], random: &mut Rng) -> Self {
        let mut factor = |low, high| between(random, low, high).powi(if random.bool() { 1 } else { -1 });
        let (stale_aspect, wrong_fov) = (drawn.aspect * factor(1.08, 1.8), drawn.fov * factor(1.1, 1.6));
        // A frame or two old, or missing a parent's transform.
        let (turn, shift) = if random.bool() { (0.08, 0.4) } else { (1.5, 4.0) };
        let others =
            ClipSpace::all().into_iter().filter(|it| it.y_down == drawn.clip_space.y_down && *it != drawn.clip_space);
        Self {
            mistakes: mistakes.to_vec(),
            drawn,
            stale_aspect,
            wrong_fov,
            pose_error: DMat4::from_rotation_translation(
                DQuat::from_scaled_axis(within(random, turn)),
                within(random, shift),
            ),
            wrong_clip_space: random.choice(others.collect::<Vec<_>>()).unwrap(),
            variant: random.u8(..),
            culls: random.bool(),
            gives_normals: random.bool(),
            in_f32: random.bool() || mistakes.contains(&F32FarFromOrigin),
        }
    }

    fn has(&self, mistake: Mistake) -> bool {
        self.mistakes.contains(&mistake)
    }

    pub fn without(&self, mistake: Mistake) -> Self {
        let mistakes = self.mistakes.iter().copied().filter(|&other| other != mistake).collect();
        Self { mistakes, in_f32: self.in_f32 && mistake != F32FarFromOrigin, ..self.clone() }
    }

    /// The two matrices, in the order in which they act.
    fn matrices(&self) -> [DMat4; 2] {
        let mut believed = self.drawn;
        believed.aspect = if self.has(StaleAspect) { self.stale_aspect } else { believed.aspect };
        believed.fov = if self.has(WrongFov) { self.wrong_fov } else { believed.fov };
        believed.fov = if self.has(DegreesForRadians) { believed.fov.to_degrees().round() } else { believed.fov };
        let pose =
            if self.has(StalePose) { believed.world_from_view * self.pose_error } else { believed.world_from_view };
        let (mut view, mut projection) =
            (if self.has(PoseNotInverted) { pose } else { pose.inverse() }, believed.projection());
        if self.has(Transposed) {
            view = if self.variant % 3 == 1 { view } else { view.transpose() };
            projection = if self.variant % 3 == 2 { projection } else { projection.transpose() };
        }
        if self.has(WrongOrder) { [projection, view] } else { [view, projection] }
    }

    fn corner(&self) -> DVec2 {
        self.drawn.corner
            * if self.has(CornerLeftOut) {
                0.0
            } else if self.has(CornerTakenOffTwice) {
                2.0
            } else {
                1.0
            }
    }

    /// The set-up that it would hand to raypick.
    pub fn setup(&self) -> Doctor {
        let ([view, projection], drawn) = (self.matrices(), self.drawn);
        let clip_space = ClipSpace { y_down: drawn.clip_space.y_down != self.has(FlippedY), ..drawn.clip_space };
        let viewport = View { corner: self.corner(), ..drawn }.viewport();
        if self.in_f32 {
            Doctor::new(view.as_mat4(), projection.as_mat4(), clip_space, viewport)
        } else {
            Doctor::new(view, projection, clip_space, viewport)
        }
    }

    /// What it would pass to raypick for a physical pixel.
    pub fn pixel(&self, physical: DVec2) -> Pixel {
        match (self.has(LogicalForPhysical), self.has(PhysicalForLogical)) {
            (true, _) => Pixel::Physical((physical / self.drawn.scale).into()),
            (_, true) => Pixel::Logical(physical.into()),
            _ => Pixel::Physical(physical.into()),
        }
    }

    pub fn ray(&self, pixel: DVec2) -> (DVec3, DVec3) {
        if self.in_f32 {
            let (origin, direction) = single::rays(self)(pixel);
            (origin.into(), direction.into())
        } else {
            double::rays(self)(pixel)
        }
    }

    pub fn picker(&self, cubes: &[DMat4]) -> Picker<'_> {
        if self.in_f32 { single::picker(self, cubes) } else { double::picker(self, cubes) }
    }

    pub fn check_picks(&self, world: &World) -> Diagnosis {
        let pick = self.picker(&world.cubes);
        world.view.doctor().check_picks(&world.scene(), |pointer| pick(pointer.physical.into()))
    }
}

type Picker<'a> = Box<dyn Fn(DVec2) -> Option<TheirHit> + 'a>;

macro_rules! picker {
    ($name:ident, $float:ty, $vector:ident, $matrix:ident) => {
        #[allow(clippy::unnecessary_cast)]
        mod $name {
            use glam_old::{$matrix as Matrix, $vector as Vector};

            use super::*;

            fn narrow(matrix: DMat4) -> Matrix {
                Matrix::from_cols_array(&matrix.to_cols_array().map(|entry| entry as $float))
            }

            pub fn rays(program: &Program) -> impl Fn(DVec2) -> (Vector, Vector) {
                let drawn = &program.drawn;
                let space = if program.has(WrongDepthConvention) { program.wrong_clip_space } else { drawn.clip_space };
                let low = if space.depth == DepthRange::ZeroToOne { 0.0 } else { -1.0 };
                let [first, second] = program.matrices().map(narrow);
                let (inverse, eye) = ((second * first).inverse(), first.inverse().w_axis.truncate());
                move |mut pixel| {
                    pixel /= if program.has(LogicalForPhysical) { drawn.scale } else { 1.0 };
                    pixel *= if program.has(PhysicalForLogical) { drawn.scale } else { 1.0 };
                    let mut device = (pixel - program.corner()) / drawn.size * 2.0 - 1.0;
                    device.y *= if drawn.clip_space.y_down != program.has(FlippedY) { 1.0 } else { -1.0 };
                    let [near, far] = if space.reversed_depth { [1.0, low] } else { [low, 1.0] }.map(|z| {
                        let point = inverse * Vector::new(device.x as $float, device.y as $float, z).extend(1.0);
                        point.truncate() / if program.has(NoDivideByW) { 1.0 } else { point.w }
                    });
                    let origin = if program.has(PerspectiveOnOrthographic) { eye } else { near };
                    (origin, (far - origin).normalize())
                }
            }

            /// Meets each of a cube's six planes, then tests whether the point is inside one of that face's triangles.
            pub fn picker<'a>(program: &'a Program, cubes: &[DMat4]) -> Picker<'a> {
                let twice = (program.has(TransformTwice)).then_some(program.variant % 4);
                let again = move |stage, model: &Matrix, point| {
                    if twice == Some(stage) { model.transform_point3(point) } else { point }
                };
                let mut faces = Vec::new();
                for (model, id) in cubes.iter().copied().map(narrow).zip(0..) {
                    for face in [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]] {
                        let [a, b, c, d] = face.map(|bits: u8| {
                            let local = Vector::from([1, 2, 4].map(|bit| if bits & bit == 0 { -0.5 } else { 0.5 }));
                            let world = again(0, &model, model.transform_point3(local));
                            if program.has(TransformLeftOut) { local } else { world }
                        });
                        let [b, d] = if program.has(ReversedWinding) { [d, b] } else { [b, d] };
                        let normal = (b - a).cross(c - a).normalize();
                        let sign = if program.has(PlaneOffsetSign) { 1.0 } else { -1.0 };
                        faces.push((id, model, [a, b, c, d], normal, sign * normal.dot(again(1, &model, a))));
                    }
                }
                let (culls, ray) = (program.culls || program.has(ReversedWinding), rays(program));
                Box::new(move |pixel| {
                    let (origin, direction) = ray(pixel);
                    let mut nearest = (<$float>::INFINITY, None);
                    for &(id, ref model, [a, b, c, d], normal, offset) in &faces {
                        let distance = -(normal.dot(origin) + offset) / normal.dot(direction);
                        if (culls && normal.dot(direction) >= 0.0) || !(distance > 0.0 && distance < nearest.0) {
                            continue;
                        }
                        let point = origin + direction * distance;
                        let tested = again(2, model, point);
                        let beside = |from: Vector, to: Vector| (to - from).cross(tested - from).dot(normal) >= 0.0;
                        let inside = |a, b, c| beside(a, b) && beside(b, c) && beside(c, a);
                        if inside(a, b, c) || inside(a, c, d) {
                            let hit = TheirHit::new(id, again(3, model, point));
                            nearest =
                                (distance, Some(if program.gives_normals { hit.with_normal(normal) } else { hit }));
                        }
                    }
                    nearest.1
                })
            }
        }
    };
}

picker!(single, f32, Vec3, Mat4);
picker!(double, f64, DVec3, DMat4);
