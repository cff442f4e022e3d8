//! The table in `docs/engines.md`: each maths crate's projections, with the clip space that it names for them.

use raypick::*;

const FOV: f32 = std::f32::consts::FRAC_PI_2;
const NEAR: f32 = 1.0;
const FAR: f32 = 8.0;

/// A projection whose near plane is 4 by 2, and the depth at which it stops.
struct Projection(Matrix4, f64);

fn finite<M>(matrix: impl IntoMatrix<M>) -> Projection {
    Projection(matrix.into_matrix(), FAR.into())
}

fn infinite<M>(matrix: impl IntoMatrix<M>) -> Projection {
    Projection(matrix.into_matrix(), f64::INFINITY)
}

/// Of all eight clip spaces, only `named` gives a pixel its ray from the near plane to the far one, and puts those
/// planes at the two ends of the depth buffer.
#[track_caller]
fn assert_all_in(named: ClipSpace, ahead: Vec3, projections: impl IntoIterator<Item = Projection>) {
    let on_near_plane = Vec3::new(1.0, 0.5, 0.0) + ahead;
    for (index, Projection(matrix, far)) in projections.into_iter().enumerate() {
        let fits = |space: &ClipSpace| {
            let camera = Camera::from_matrices(Matrix4::IDENTITY, matrix, *space, Viewport::new(800, 400)).unwrap();
            let ray = camera.ray(Pixel::physical(600, 100)).unwrap();
            let far_plane = ray.origin().dot(ahead) + ray.range().end() * ray.direction().dot(ahead);
            let stored = |depth: f64| camera.project(ahead * depth.min(1e9)).unwrap().stored_depth.unwrap();
            let errors = [
                ray.at(*ray.range().start()).distance(on_near_plane),
                far_plane.recip() - far.recip(),
                stored(NEAR.into()) - f64::from(space.reversed_depth),
                stored(far) - f64::from(!space.reversed_depth),
            ];
            errors.iter().all(|error| error.abs() < 1e-5)
        };
        let fitting: Vec<_> = ClipSpace::all().into_iter().filter(fits).collect();
        assert_eq!(fitting, [named], "projection {index}");
    }
}

macro_rules! glam_modules {
    ($name:ident, $hand:ident, $ahead:expr) => {
        #[test]
        fn $name() {
            use glam::camera::$hand::proj::{directx, opengl, vulkan};
            let gl = [
                opengl::perspective(FOV, 2.0, NEAR, FAR),
                opengl::frustum(-2.0, 2.0, -1.0, 1.0, NEAR, FAR),
                opengl::orthographic(-2.0, 2.0, -1.0, 1.0, NEAR, FAR),
            ];
            assert_all_in(ClipSpace::OPENGL, $ahead, gl.map(finite));
            glam_modules!(@zero_to_one directx, ClipSpace::WEBGPU, $ahead);
            glam_modules!(@zero_to_one vulkan, ClipSpace::VULKAN, $ahead);
        }
    };
    (@zero_to_one $api:ident, $space:expr, $ahead:expr) => {
        let forward = [
            finite($api::perspective(FOV, 2.0, NEAR, FAR)),
            finite($api::frustum(-2.0, 2.0, -1.0, 1.0, NEAR, FAR)),
            finite($api::orthographic(-2.0, 2.0, -1.0, 1.0, NEAR, FAR)),
            infinite($api::perspective_infinite(FOV, 2.0, NEAR)),
        ];
        assert_all_in($space, $ahead, forward);
        assert_all_in($space.reversed(), $ahead, [infinite($api::perspective_infinite_reverse(FOV, 2.0, NEAR))]);
    };
}

glam_modules!(glam_right_handed, rh, -Vec3::Z);
glam_modules!(glam_left_handed, lh, Vec3::Z);

#[test]
fn older_glam() {
    use glam_old::Mat4;
    let gl = [Mat4::perspective_rh_gl(FOV, 2.0, NEAR, FAR), Mat4::orthographic_rh_gl(-2.0, 2.0, -1.0, 1.0, NEAR, FAR)];
    assert_all_in(ClipSpace::OPENGL, -Vec3::Z, gl.map(finite));

    let right_handed = [
        finite(Mat4::perspective_rh(FOV, 2.0, NEAR, FAR)),
        finite(Mat4::orthographic_rh(-2.0, 2.0, -1.0, 1.0, NEAR, FAR)),
        infinite(Mat4::perspective_infinite_rh(FOV, 2.0, NEAR)),
    ];
    assert_all_in(ClipSpace::WEBGPU, -Vec3::Z, right_handed);
    let left_handed = [
        finite(Mat4::perspective_lh(FOV, 2.0, NEAR, FAR)),
        finite(Mat4::orthographic_lh(-2.0, 2.0, -1.0, 1.0, NEAR, FAR)),
        infinite(Mat4::perspective_infinite_lh(FOV, 2.0, NEAR)),
    ];
    assert_all_in(ClipSpace::WEBGPU, Vec3::Z, left_handed);

    let reversed = ClipSpace::WEBGPU.reversed();
    assert_all_in(reversed, -Vec3::Z, [infinite(Mat4::perspective_infinite_reverse_rh(FOV, 2.0, NEAR))]);
    assert_all_in(reversed, Vec3::Z, [infinite(Mat4::perspective_infinite_reverse_lh(FOV, 2.0, NEAR))]);
}

#[test]
fn nalgebra() {
    let perspective = nalgebra::Perspective3::new(2.0, FOV, NEAR, FAR).to_homogeneous();
    let orthographic = nalgebra::Orthographic3::new(-2.0, 2.0, -1.0, 1.0, NEAR, FAR).to_homogeneous();
    assert_all_in(ClipSpace::OPENGL, -Vec3::Z, [perspective, orthographic].map(finite));
}

#[test]
fn projections_changed_by_hand() {
    use glam::camera::rh::proj::directx::{orthographic, perspective};
    let flipped = glam::Mat4::from_scale(glam::vec3(1.0, -1.0, 1.0)) * perspective(FOV, 2.0, NEAR, FAR);
    assert_all_in(ClipSpace::VULKAN, -Vec3::Z, [finite(flipped)]);
    let swapped = [perspective(FOV, 2.0, FAR, NEAR), orthographic(-2.0, 2.0, -1.0, 1.0, FAR, NEAR)];
    assert_all_in(ClipSpace::WEBGPU.reversed(), -Vec3::Z, swapped.map(finite));
}
