//! Skins and morph targets, on cases worked out by hand.

use fastrand::Rng;
use raypick::*;

use crate::support::*;

/// A square at z = -4 whose every vertex has these weights for joints 0 and 1.
fn skinned_quad(weights: [f32; 2]) -> Rig {
    Rig::new(quad(1.0, -4.0))
        .with_skin(Skin::from_vertices([[(0u16, weights[0]), (1, weights[1])]; 4]).unwrap())
        .unwrap()
}

fn pose<const N: usize>(joints: [Matrix4; N]) -> Pose {
    Pose::new(joints).unwrap()
}

fn point_at(scene: &Scene, pixel: Pixel) -> Option<Vec3> {
    scene.pick(&camera(), pixel).map(|hit| hit.point)
}

#[test]
fn a_pick_finds_the_pose_and_not_the_rest_shape() {
    // Weights need not sum to 1.
    for weights in [[0.5, 0.5], [255.0, 255.0], [1e-40, 1e-40]] {
        let mut scene = Scene::new();
        let object = scene.insert(skinned_quad(weights), Matrix4::IDENTITY).unwrap();
        assert_eq!(point_at(&scene, CENTER), Some(Vec3::new(0.0, 0.0, -4.0)));
        scene.set_pose(object, pose([Matrix4::IDENTITY, at(8.0, 0.0, 0.0)])).unwrap();
        assert_near(point_at(&scene, pixel(600, 200)).unwrap(), [4.0, 0.0, -4.0], 1e-12);
        assert_eq!(point_at(&scene, CENTER), None);
    }
}

#[test]
fn morphs_come_before_joints_and_joints_before_the_transform() {
    let rig = skinned_quad([0.0, 1.0]).with_morph_targets([MorphTarget::new([[2.0, 0.0, 0.0]; 4])]).unwrap();
    let quarter_turn = Matrix4::from_rotation(Vec3::Z, Angle::degrees(90.0));
    let pose = pose([Matrix4::IDENTITY, quarter_turn]).with_morph_weights([-1.5]).unwrap();
    let mut scene = Scene::new();
    scene.insert(rig.posed(pose).unwrap(), at(10.0, 0.0, 0.0)).unwrap();
    // The middle goes to x = -3, is turned to y = -3, and is moved to x = 10.
    let hit = scene.cast(&ray([10.0, -3.0, 0.0], -Vec3::Z)).unwrap();
    assert_close(hit.triangle().unwrap().barycentric[0], 0.5, 1e-6);
}

#[test]
fn objects_share_a_rig_and_a_rest_shape_but_not_a_pose() {
    let (rig, mut scene) = (skinned_quad([1.0, 0.0]), Scene::new());
    let [left, right] = [(); 2].map(|()| scene.insert(rig.clone(), Matrix4::IDENTITY).unwrap());
    scene.set_pose(left, pose([at(-4.0, 0.0, 0.0)])).unwrap();
    scene.set_pose(right, pose([at(4.0, 0.0, 0.0)])).unwrap();
    let found = |scene: &Scene, x| scene.cast(&ray([x, 0.0, 0.0], -Vec3::Z)).map(|hit| (hit.object, hit.distance));
    assert_eq!([-4.0, 0.0, 4.0].map(|x| found(&scene, x)), [Some((left, 4.0)), None, Some((right, 4.0))]);

    scene.set_positions(left, quad_corners(1.0, -7.0)).unwrap();
    assert_eq!([-4.0, 0.0, 4.0].map(|x| found(&scene, x)), [Some((left, 7.0)), None, Some((right, 7.0))]);
    assert_eq!(scene.pose(right), Some(&pose([at(4.0, 0.0, 0.0)])));
}

#[test]
fn hits_carry_uvs_face_ids_cutouts_and_posed_normals() {
    let mesh = quad(1.0, 0.0).with_uvs([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]]).unwrap();
    let mesh = mesh.with_face_ids([7, 9]).unwrap().with_alphas([0.0, 1.0, 1.0, 0.0]).unwrap();
    let target = MorphTarget::new([[0.0; 3]; 4]).with_normals([[2.0, 0.0, 0.0]; 4]).unwrap();
    let rig = Rig::new(mesh.with_normals([[0.0, 0.0, 1.0]; 4]).unwrap()).with_morph_targets([target]).unwrap();
    let rig = rig.with_skin(Skin::new(1, &[0u8; 4], &[1.0; 4]).unwrap()).unwrap();
    let posed = rig.posed(pose([Matrix4::from_scale([4.0, 1.0, 1.0])]).with_morph_weights([0.5]).unwrap()).unwrap();

    for geometry in [Geometry::from(posed.to_mesh()), posed.into()] {
        let scene = scene_of([Object::new(geometry).with_cutout(Cutout::below(0.5))]);
        assert_eq!(scene.cast(&ray([-2.0, 0.0, 5.0], -Vec3::Z)), None);
        let hit = *scene.cast(&ray([2.0, 0.0, 5.0], -Vec3::Z)).unwrap().triangle().unwrap();
        assert_eq!((hit.face, hit.uv), (Some(7), Some([0.75, 0.5])));
        // The morph makes it (1, 0, 1), and the stretch flattens that to (1/4, 0, 1).
        assert_near(hit.smooth_normal.unwrap(), Vec3::new(1.0, 0.0, 4.0) / 17f64.sqrt(), 1e-7);
    }
}

#[test]
fn joints_far_from_the_origin_keep_their_digits() {
    let far = Vec3::new(6_378_137.001, -4e6, 2e5);
    let joints = [Matrix4::from_translation(far), Matrix4::from_translation(far + Vec3::Z * 0.003)];
    let scene = scene_of([skinned_quad([2.0, 1.0]).posed(pose(joints)).unwrap()]);
    assert_close(scene.cast(&ray(far + Vec3::X * 0.999, -Vec3::Z)).unwrap().distance, 3.999, 1e-6);
    assert_eq!(scene.cast(&ray(far + Vec3::X * 1.001, -Vec3::Z)), None);

    // So does a rest shape that is far away, which the joints bring home.
    let mesh = Mesh::new(quad_corners(1.0, -4.0).map(|corner| far + Vec3::of(corner)), [0, 1, 2, 0, 2, 3]).unwrap();
    let rig = Rig::new(mesh).with_skin(Skin::new(1, &[0u8; 4], &[1.0; 4]).unwrap()).unwrap();
    let home = Matrix4::from_rotation(Vec3::Z, Angle::degrees(30.0)) * Matrix4::from_translation(-far);
    let corner = rig.posed(pose([home])).unwrap().position(1).unwrap();
    assert_near(corner, [0.75f64.sqrt() + 0.5, 0.5 - 0.75f64.sqrt(), -4.0], 1e-6);
}

#[test]
fn joint_matrices_come_in_either_precision() {
    let single = Pose::new([glam::Mat4::from_translation(glam::Vec3::X)]).unwrap();
    assert_eq!(single, Pose::new([glam::DMat4::from_translation(glam::DVec3::X)]).unwrap());
}

#[test]
fn weights_have_one_form_however_they_are_given() {
    let skin = Skin::from_vertices([
        vec![(3u32, 1.0), (1, 3.0)],
        vec![(1, 0.5), (900_000, 0.0), (3, 0.25), (1, 0.25)],
        vec![(2, 0.0), (0, 0.0)],
    ]);
    let list = |skin: &Skin, vertex| Vec::from_iter(skin.influences(vertex).iter().map(|one| (one.joint, one.weight)));
    let (skin, expected) = (skin.unwrap(), vec![(1, 0.75), (3, 0.25)]);
    assert_eq!([0, 1, 2, 3].map(|vertex| list(&skin, vertex)), [expected.clone(), expected, vec![(2, 1.0)], vec![]]);
    assert_eq!(skin.joint_count(), 4);

    let mut random = Rng::with_seed(1);
    let skin = Skin::from_vertices((0..2000).map(|_| [(); 5].map(|()| (random.u16(..9), random.f32())))).unwrap();
    let again = Skin::from_vertices((0..2000).map(|vertex| list(&skin, vertex))).unwrap();
    assert!((0..2000).all(|vertex| list(&skin, vertex) == list(&again, vertex)));
}

#[test]
fn bad_rigs_and_poses_are_refused_by_name() {
    fn message<T: std::fmt::Debug>(result: Result<T>) -> String {
        result.unwrap_err().to_string()
    }
    let weights = |weights: [f32; 2]| message(Skin::new(1, &[0u16, 1], &weights));
    assert_eq!(weights([1.0, -0.5]), "a joint weight is negative or not finite: -0.5 at vertex 1");
    assert!(weights([f32::NAN, 1.0]).contains("NaN at vertex 0"));
    assert!(message(Skin::new(0, &[0u16], &[1.0])).contains("joints for each vertex"));
    assert!(message(Skin::new(1, &[u32::MAX], &[1.0])).contains("65,535"));
    assert_eq!(message(Skin::new(1, &[0u16], &[])), "expected 1 joint weights, found 0");
    let (bare, lone) = (Rig::new(quad(1.0, 0.0)), Skin::new(1, &[0u16], &[1.0]).unwrap());
    assert_eq!(message(bare.clone().with_skin(lone)), "expected 4 vertices in the skin, found 1");
    assert!(message(bare.with_morph_targets([MorphTarget::new([[0.0; 3]])])).contains("morph target"));
    assert!(message(Pose::new([at(f64::NAN, 0.0, 0.0)])).contains("joint's matrix"));
    assert!(message(Pose::rest().with_morph_weights([f32::INFINITY])).contains("morph weight"));

    let mut scene = Scene::new();
    let rig = skinned_quad([1.0, 1.0]).with_morph_targets([MorphTarget::new([[1.0; 3]; 4])]).unwrap();
    let [rigged, plain] = [Geometry::from(rig), wall().into()].map(|one| scene.insert(one, Matrix4::IDENTITY).unwrap());
    assert_eq!(message(scene.set_pose(rigged, pose([at(9.0, 0.0, 0.0)]))), "expected 2 joint matrices, found 1");
    let surplus = Pose::rest().with_morph_weights([1.0, 1.0]).unwrap();
    assert_eq!(message(scene.set_pose(rigged, surplus)), "expected 1 morph weights, found 2");
    assert_eq!(scene.pose(rigged), Some(&Pose::rest()));
    assert!(message(scene.set_pose(plain, Pose::rest())).contains("has no rig"));
    scene.remove(rigged);
    assert_eq!(scene.set_pose(rigged, Pose::rest()), Err(Error::DeadHandle));
}
