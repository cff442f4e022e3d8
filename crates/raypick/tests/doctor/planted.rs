//! Pickers as people write them, with mistakes planted. They share no code with the library.

use fastrand::Rng;
use glam_old::{DMat4, DQuat, DVec2, DVec3, dvec2};
use raypick::doctor::{Diagnosis, Doctor, Mistake, Mistake::*};
use raypick::{ClipSpace, Pixel};

use super::textbook::{Picker, double, single};
use super::world::{View, World, between, within};

/// A program's picker: what it believes of the camera, and how it is written.
#[derive(Clone, Debug)]
pub struct Program {
    pub mistakes: Vec<Mistake>,
    pub drawn: View,
    stale_aspect: f64,
    wrong_fov: f64,
    pose_error: DMat4,
    pub wrong_clip_space: ClipSpace,
    /// The size of a title bar and a border, or of letterbox bars, in pixels.
    margin: DVec2,
    /// The share of the picture's size that is rendered, and the share that it had before a resize.
    render_scale: f64,
    old_size: DVec2,
    /// What has happened to some objects since the picker copied them.
    parent: DMat4,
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
            margin: dvec2(random.u32(0..12).into(), random.u32(20..90).into()),
            render_scale: between(random, 0.55, 0.9),
            old_size: dvec2(between(random, 0.6, 0.9), between(random, 1.1, 1.4)),
            parent: DMat4::from_rotation_translation(
                DQuat::from_rotation_y(if mistakes.contains(&ForgottenParent) {
                    between(random, -0.4, 0.4)
                } else {
                    0.0
                }),
                within(random, 1.0).normalize() * between(random, 0.5, 2.0),
            ),
            variant: random.u8(..),
            culls: random.bool(),
            gives_normals: random.bool(),
            in_f32: random.bool() || mistakes.contains(&F32FarFromOrigin),
        }
    }

    pub fn has(&self, mistake: Mistake) -> bool {
        self.mistakes.contains(&mistake)
    }

    pub fn without(&self, mistake: Mistake) -> Self {
        let mistakes = self.mistakes.iter().copied().filter(|&other| other != mistake).collect();
        Self { mistakes, in_f32: self.in_f32 && mistake != F32FarFromOrigin, ..self.clone() }
    }

    /// The two matrices, in the order in which they act.
    pub fn matrices(&self) -> [DMat4; 2] {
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
        view = if self.has(RayInViewSpace) { DMat4::IDENTITY } else { view };
        if self.has(WrongOrder) { [projection, view] } else { [view, projection] }
    }

    /// The corner and the size that it measures the pointer against.
    pub fn rectangle(&self) -> (DVec2, DVec2) {
        let View { mut corner, mut size, .. } = self.drawn;
        for mistake in &self.mistakes {
            match mistake {
                CornerLeftOut => corner -= self.drawn.corner,
                CornerTakenOffTwice => corner += self.drawn.corner,
                ConstantOffset => corner -= self.margin,
                Letterbox => (corner.y, size.y) = (corner.y - self.margin.y, size.y + 2.0 * self.margin.y),
                RenderScale => size *= self.render_scale,
                WrongViewport => size *= self.old_size,
                _ => {}
            }
        }
        (corner, size)
    }

    /// What it puts an object through besides its model matrix. Every third object is of one subtree.
    pub fn misplacement(&self, id: u64) -> DMat4 {
        let is_stale =
            self.has(StaleScene) || ((self.has(StaleObjects) || self.has(ForgottenParent)) && id.is_multiple_of(3));
        if is_stale { self.parent.inverse() } else { DMat4::IDENTITY }
    }

    /// The set-up that it would hand to raypick.
    pub fn setup(&self) -> Doctor {
        let ([view, projection], drawn) = (self.matrices(), self.drawn);
        let clip_space = ClipSpace { y_down: drawn.clip_space.y_down != self.has(FlippedY), ..drawn.clip_space };
        let (corner, size) = self.rectangle();
        let viewport =
            drawn.viewport().shown_in(Pixel::Physical(corner.into()), Pixel::Physical((corner + size).into()));
        let projection =
            DMat4::from_scale(DVec3::new(if self.has(FlippedX) { -1.0 } else { 1.0 }, 1.0, 1.0)) * projection;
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
        let scene = world.scene_with(if self.culls { raypick::Sides::Front } else { raypick::Sides::Both });
        world.view.doctor().check_picks(&scene, |pointer| pick(pointer.physical.into()))
    }
}
