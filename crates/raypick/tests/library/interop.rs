//! The caller's own maths types go in and come out, in both precisions.

use raypick::detective::{Explanation, Parts};
use raypick::draw::{Color, Drawing};
use raypick::interact::{Constraint, Drag, Motion, Steps, SurfaceDrag};
use raypick::*;

use crate::support::{assert_near, pixel, quad};

/// Builds a scene and a camera from one family of types, picks, and reads the answer back in that family.
macro_rules! round_trip {
    ($name:ident, $vector:ty, $matrix:ty, $make:expr, $translation:expr) => {
        #[test]
        fn $name() {
            let (v, translation) = ($make, $translation);
            let corners: Vec<$vector> = vec![v(-9.0, -9.0, 0.0), v(9.0, -9.0, 0.0), v(0.0, 9.0, 0.0)];
            let (model, view): ($matrix, $matrix) = (translation(v(0.0, 0.0, -3.0)), translation(v(-1.0, -2.0, -1.0)));
            let mut scene = Scene::new();
            let handle = scene.insert(Mesh::new(&corners, Indices::None).unwrap(), model).unwrap();

            let lens = Lens::perspective(Angle::degrees(90.0));
            let viewport = Viewport::new(800, 400);
            let looking = Camera::look_at(v(1.0, 2.0, 1.0), v(1.0, 2.0, 0.0), v(0.0, 1.0, 0.0), lens, viewport);
            for camera in [Camera::from_lens(view, lens, viewport), looking] {
                let hit = scene.pick(&camera.unwrap(), viewport.center()).unwrap();
                let (point, normal): ($vector, $vector) = (hit.point.to(), hit.normal.to());
                assert_eq!((point, normal), (v(1.0, 2.0, -3.0), v(0.0, 0.0, 1.0)));
            }
            let ray = Ray::new(v(1.0, 2.0, 1.0), v(0.0, 0.0, -2.0)).unwrap();
            assert_eq!(BorrowedMesh::new(&corners).cast(&ray, model).unwrap().unwrap().distance, 4.0);
            assert_eq!(scene.transform(handle).unwrap().translation(), Vec3::new(0.0, 0.0, -3.0));

            // A unit at depth 4 covers 50 pixels.
            let (camera, anchor) = (Camera::from_lens(view, lens, viewport).unwrap(), v(1.0, 2.0, -3.0));
            let mut drag = Drag::new(Constraint::ViewPlane, &camera, viewport.center(), anchor).unwrap();
            assert_near(drag.follow(&camera, pixel(450, 200)).apply_to_point(anchor), [2.0, 2.0, -3.0], 1e-12);
            let drag = SurfaceDrag::new(&[], &camera, viewport.center(), anchor).unwrap().with_up(v(0.0, 0.0, 1.0));
            let motion = drag.unwrap().follow(&scene, &camera, pixel(400, 150));
            assert_near(motion.translation(), Vec3::Y, 1e-12);

            let (x, y) = (v(1.0, 0.0, 0.0), v(0.0, 1.0, 0.0));
            assert_eq!(
                [Constraint::plane(y), Constraint::grid([x, y]), Constraint::axis(x), Constraint::around(x, y)],
                [
                    Constraint::Plane(Vec3::Y),
                    Constraint::Grid([Vec3::X, Vec3::Y]),
                    Constraint::Axis(Vec3::X),
                    Constraint::Around { pivot: Vec3::X, axis: Vec3::Y }
                ]
            );
            assert_near(Motion::moving(x).apply_to_point(y), [1.0, 1.0, 0.0], 0.0);
            assert_near(Motion::turning(x, y, Angle::degrees(180)).apply_to_point(y), [2.0, 1.0, 0.0], 1e-12);
            assert_near(Motion::scaling(x, 2f32).apply_to_point(y), [-1.0, 2.0, 0.0], 0.0);

            let mut drawing = Drawing::default();
            drawing.segment(x, y, Color::RED);
            drawing.wire_box(Aabb::around([x, y]).translated(x), model, Color::RED);
            assert_eq!(drawing.segments[0].ends, [Vec3::X, Vec3::Y]);
            assert_eq!(drawing.segments[1].ends, [Vec3::new(1.0, 0.0, -3.0), Vec3::new(2.0, 0.0, -3.0)]);

            // What a program keeps, it lends.
            let joints: Vec<$matrix> = vec![model, view];
            let pose = Pose::new(&joints).unwrap();
            assert_eq!(pose.joints().last(), Some(Matrix4::from_translation([-1.0, -2.0, -1.0])));
            let drawn = |explanation: Explanation| format!("{:?}", explanation.draw(Parts::default()));
            let explanation = scene.explain(&camera, viewport.center());
            let theirs = explanation.clone().with_own_point(anchor).with_own_normal(anchor, v(0.0, 1.0, 0.0));
            let ours = explanation.with_own_point([1.0, 2.0, -3.0]).with_own_normal([1.0, 2.0, -3.0], Vec3::Y);
            assert_eq!(drawn(theirs), drawn(ours));
        }
    };
}

round_trip!(glam_f32, glam::Vec3, glam::Mat4, glam::vec3, glam::Mat4::from_translation);
round_trip!(glam_f64, glam::DVec3, glam::DMat4, glam::dvec3, glam::DMat4::from_translation);
round_trip!(older_glam_f32, glam_old::Vec3, glam_old::Mat4, glam_old::vec3, glam_old::Mat4::from_translation);
round_trip!(older_glam_f64, glam_old::DVec3, glam_old::DMat4, glam_old::dvec3, glam_old::DMat4::from_translation);
round_trip!(nalgebra_f32, nalgebra::Vector3<f32>, nalgebra::Matrix4<f32>, nalgebra::Vector3::<f32>::new, |offset| {
    nalgebra::Matrix4::<f32>::new_translation(&offset)
});
round_trip!(nalgebra_f64, nalgebra::Point3<f64>, nalgebra::Matrix4<f64>, nalgebra::Point3::<f64>::new, |offset| {
    nalgebra::Translation3::<f64>::from(offset).to_homogeneous()
});
round_trip!(arrays_f32_by_columns, [f32; 3], Matrix4, |x: f32, y, z| [x, y, z], |[x, y, z]: [f32; 3]| {
    Matrix4::from_columns([[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [x, y, z, 1.0]])
});
round_trip!(arrays_f64_by_rows, [f64; 3], Matrix4, |x: f64, y, z| [x, y, z], |[x, y, z]: [f64; 3]| {
    Matrix4::from_rows([[1.0, 0.0, 0.0, x], [0.0, 1.0, 0.0, y], [0.0, 0.0, 1.0, z], [0.0, 0.0, 0.0, 1.0]])
});

#[test]
fn lengths_and_angles_go_in_and_come_out_in_f32() {
    let (fov, near, far, aspect) = (std::f32::consts::FRAC_PI_2, 1f32, 8f32, 2f32);
    let lens = Lens::perspective(Angle::radians(fov)).with_near(near).with_far(far);
    let ours: glam::Mat4 = lens.matrix(aspect, ClipSpace::WEBGPU).unwrap().to();
    assert!(ours.abs_diff_eq(glam::camera::rh::proj::directx::perspective(fov, aspect, near, far), 1e-6));

    let viewport = Viewport::new(800, 400).with_scale(2f32);
    let camera = Camera::from_lens(Matrix4::IDENTITY, Lens::orthographic(4f32), viewport).unwrap();
    let seen = camera.project(glam::vec3(2.0, 1.0, -3.0)).unwrap();
    assert_eq!((seen.to_physical(), seen.to_logical()), (glam::vec2(600.0, 100.0), glam::vec2(300.0, 50.0)));
    assert_eq!(camera.frustum_corners(far)[7], Vec3::new(4.0, -2.0, -8.0));

    let ray = camera.ray(seen.pixel()).unwrap().with_range(near..=far).unwrap();
    assert_eq!((ray.range(), ray.at(far)), (1.0..=8.0, Vec3::new(2.0, 1.0, -8.0)));
    assert_eq!(Options::new().with_range(near..=far).range, [1.0, 8.0]);
    assert_eq!(SpriteSize::pixels(near, far), SpriteSize::Pixels([1.0, 8.0]));
    assert_eq!(SpriteSize::world(near, far), SpriteSize::World([1.0, 8.0]));
    let steps = Steps::NONE.with_distance(near).with_angle(Angle::degrees(15f32)).with_factor(aspect);
    assert_eq!(steps, Steps { distance: 1.0, angle: Angle::degrees(15.0), factor: 2.0 });
}

#[test]
fn slices_of_triangles_vertices_and_pixels_go_in() {
    let (mut corners, triangles) = (vec![glam::Vec3::ZERO; 3], vec![[2u32, 0, 1]]);
    assert_eq!(Mesh::new(&corners, &triangles[..]).unwrap().triangle_vertices(0), Some([2, 0, 1]));
    let mut scene = Scene::new();
    let handle = scene.insert(Mesh::new(&corners, &triangles).unwrap(), Matrix4::IDENTITY).unwrap();
    corners[1..].copy_from_slice(&[glam::vec3(1.0, 0.0, -4.0), glam::vec3(0.0, 1.0, -4.0)]);
    scene.set_positions_from(handle, 1, &corners[1..]).unwrap();

    let path = vec![pixel(440, 190), pixel(460, 190), pixel(450, 210)];
    let region = Region::lasso(&path).unwrap().with_depth(Depth::Through);
    assert_eq!(scene.select_vertices(&crate::support::camera(), &region)[0].indices, [1]);
}

#[test]
fn a_matrix_comes_back_in_each_crate() {
    let ours = Matrix4::from_translation([1.0, 2.0, 3.0]);
    assert_eq!(ours.to::<glam::Mat4, _>(), glam::Mat4::from_translation(glam::vec3(1.0, 2.0, 3.0)));
    assert_eq!(ours.to::<glam_old::DMat4, _>(), glam_old::DMat4::from_translation(glam_old::dvec3(1.0, 2.0, 3.0)));
    let theirs = nalgebra::Matrix4::<f32>::new_translation(&nalgebra::Vector3::new(1.0, 2.0, 3.0));
    assert_eq!(ours.to::<nalgebra::Matrix4<f32>, _>(), theirs);
    assert_eq!(ours.to_columns::<f32>()[3], [1.0, 2.0, 3.0, 1.0]);
}

#[test]
fn owned_and_shared_f32_positions_are_not_copied() {
    let arrays = vec![[0f32; 3]; 3];
    let address = arrays.as_ptr().addr();
    assert_eq!(Mesh::new(arrays, Indices::None).unwrap().positions().offsets().as_ptr().addr(), address);

    let shared: std::sync::Arc<[[f32; 3]]> = [[0.0; 3]; 3].into();
    assert_eq!(Mesh::new(shared.clone(), Indices::None).unwrap().positions().offsets().as_ptr(), shared.as_ptr());
}

#[test]
fn normals_uvs_and_morph_offsets_go_in_as_they_are() {
    let (normals, uvs) = (vec![glam::Vec3::Z; 4], [nalgebra::Vector2::new(0.25f32, 0.5); 4]);
    let mesh = quad(1.0, 0.0).with_normals(&normals).unwrap().with_uvs(uvs).unwrap();
    assert_eq!(mesh.normals().unwrap(), [[0.0, 0.0, 1.0]; 4]);
    assert_eq!(mesh.uvs().unwrap(), [[0.25, 0.5]; 4]);

    let address = normals.as_ptr().addr();
    let target = MorphTarget::new(normals);
    assert_eq!((target.positions()[3], target.positions().as_ptr().addr()), ([0.0, 0.0, 1.0], address));
}
