//! The engine's camera: a game view in an editor's window, and the way from a pointer to a ray.

use glam_old::{Mat4, Quat, Vec2, Vec3, vec2, vec3};

use crate::bug::Bug;

pub const CORNER: Vec2 = vec2(300.0, 90.0);
pub const SIZE: Vec2 = vec2(1280.0, 720.0);
pub const DISPLAY_SCALE: f32 = 1.5;
const WINDOW: Vec2 = vec2(1920.0, 1080.0);
const EYE: Vec3 = vec3(7.0, 6.0, 9.0);
const FAR: f32 = 100.0;

pub fn rotation(bug: Bug) -> Quat {
    let (yaw, pitch) = (Quat::from_rotation_y(35_f32.to_radians()), Quat::from_rotation_x(-25_f32.to_radians()));
    if bug == Bug::PitchBeforeYaw { pitch * yaw } else { yaw * pitch }
}

pub fn view(bug: Bug) -> Mat4 {
    let forward = rotation(bug) * Vec3::NEG_Z;
    let right = forward.cross(Vec3::Y);
    let right = if bug == Bug::UnnormalisedBasis { right } else { right.normalize() };
    let [x, y, z] = [right, right.cross(forward), -forward].map(|axis| axis.extend(-axis.dot(EYE)));
    Mat4::from_cols(x, y, z, glam_old::Vec4::W).transpose()
}

/// Half the picture's width and height, one unit in front of the eye.
fn half_extent(bug: Bug) -> Vec2 {
    let aspect = if bug == Bug::IntegerAspect { (SIZE.x as u32 / SIZE.y as u32) as f32 } else { SIZE.x / SIZE.y };
    let tangent = 25_f32.to_radians().tan();
    if bug == Bug::HorizontalFov { vec2(tangent, tangent / aspect) } else { vec2(tangent * aspect, tangent) }
}

pub fn projection(bug: Bug) -> Mat4 {
    let half = half_extent(bug);
    Mat4::perspective_rh_gl(2.0 * half.y.atan(), half.x / half.y, 0.1, FAR)
}

/// The logical pixel at which a world point is drawn.
pub fn project(bug: Bug, point: Vec3) -> Vec2 {
    let device = (projection(bug) * view(bug)).project_point3(point);
    (CORNER + vec2(device.x + 1.0, 1.0 - device.y) / 2.0 * SIZE) / DISPLAY_SCALE
}

/// A function from a logical pointer to a ray's origin and unit direction.
pub fn rays(bug: Bug) -> impl FnMut(Vec2) -> (Vec3, Vec3) {
    let mut last = Vec2::ZERO;
    move |now| {
        let before = std::mem::replace(&mut last, now);
        let pointer = if bug == Bug::LastPointer { before } else { now };
        let scale = if bug == Bug::RoundedScale { DISPLAY_SCALE.round() } else { DISPLAY_SCALE };
        let size = match bug {
            Bug::WindowSize => WINDOW,
            Bug::SwappedSize => vec2(SIZE.y, SIZE.x),
            _ => SIZE,
        };
        let device = ((pointer * scale - CORNER) / size * 2.0 - 1.0) * vec2(1.0, -1.0);
        let half = half_extent(bug);
        let across = match bug {
            Bug::EvenAngles => vec2((device.x * half.x.atan()).tan(), (device.y * half.y.atan()).tan()),
            _ => device * half,
        };
        let direction = rotation(bug) * across.extend(-1.0);
        match bug {
            Bug::EyeFromViewColumn => (view(bug).w_axis.truncate(), direction.normalize()),
            Bug::FarPointAsDirection => (EYE, (EYE + FAR * direction).normalize()),
            _ => (EYE, direction.normalize()),
        }
    }
}
