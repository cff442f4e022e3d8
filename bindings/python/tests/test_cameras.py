import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from trimesh.transformations import compose_matrix

import raypick
from raypick import Camera, Region
from support import CUBE, SQUARE, assert_same_hits, moved, scene_of

POSE = compose_matrix(angles=[0.3, -0.2, 0.5], translate=[1, 2, 3])


def test_opencv_pixels_are_those_of_its_formula():
    intrinsics = np.array([[50, 2, 30.5], [0, 40, 19.25], [0, 0, 1]])
    extrinsics = compose_matrix(angles=[0.3, -0.2, 0.5], translate=[0.1, 0.2, 3])[:3]
    camera = Camera.from_opencv(intrinsics, extrinsics, (64, 48))
    scene = scene_of(np.multiply(SQUARE[0], 100), SQUARE[1])
    in_camera = scene.image(camera).point @ extrinsics[:, :3].T + extrinsics[:, 3]
    projected = in_camera @ intrinsics.T
    v, u = np.indices((48, 64))
    assert_allclose(projected[..., :2] / projected[..., 2:], np.stack([u, v], -1), atol=1e-9)
    assert_allclose(scene.depth_image(camera), in_camera[..., 2], rtol=1e-5)
    clipped = Camera.from_opencv(intrinsics, extrinsics, (64, 48), near=2.9, far=3.3)
    assert_array_equal(scene.id_image(clipped) == 0, (in_camera[..., 2] > 2.9) & (in_camera[..., 2] < 3.3))


def perspective(depth_row, y_scale):
    """90 degrees from top to bottom, twice as wide, from 1 to 11."""
    return [[0.5, 0, 0, 0], [0, y_scale, 0, 0], [0, 0, *depth_row], [0, 0, -1, 0]]


def from_matrices(depth_row, y_scale, **options):
    return Camera.from_matrices(np.linalg.inv(POSE), perspective(depth_row, y_scale), (200, 100), **options)


@pytest.mark.parametrize(
    "camera",
    [
        Camera.from_pose(POSE, (200, 100), fov=90, near=1, far=11),
        Camera.look_at(POSE[:3, 3], POSE[:3, 3] - POSE[:3, 2], (200, 100), up=POSE[:3, 1], fov=90, near=1, far=11),
        from_matrices([-1.2, -2.2], 1),
        from_matrices([-1.1, -1.1], -1, clip_space="vulkan"),
        from_matrices([0.1, 1.1], 1, clip_space="webgpu", reversed_depth=True),
    ],
)
def test_each_way_to_describe_a_camera_gives_the_same_one(camera):
    point = (POSE @ [2, 1, -4, 1])[:3]
    assert_allclose(camera.project(point), [125, 37.5])
    origin, direction = camera.rays([125, 37.5])
    assert_allclose(origin + direction * np.sqrt(21), point, atol=1e-12)
    assert np.isnan(camera.project((POSE @ [0, 0, 1, 1])[:3])).all()
    seen = [scene_of(*SQUARE, POSE @ moved(0, 0, -z)).pick(camera, [100, 50]) for z in (0.99, 1.01, 10.9, 11.1)]
    assert [hit is not None for hit in seen] == [False, True, True, False]


# A world unit is ten pixels, and the origin is at (50, 40).
FLAT = Camera.look_at([0, 0, 10], [0, 0, 0], (100, 80), ortho_height=8)


@pytest.fixture
def scene():
    scene = raypick.Scene()
    scene.add_mesh(*CUBE, name="Crate")
    scene.add_mesh(np.multiply(SQUARE[0], 0.5), SQUARE[1], moved(0, 0, -3), name="Tile")
    scene.add_mesh(*SQUARE, moved(3, 2, 0))
    return scene


def test_images_have_their_rows_from_the_top(scene):
    ids = np.full((80, 100), -1)
    ids[30:50, 40:60], ids[10:30, 70:90] = 0, 2
    assert_array_equal(scene.id_image(FLAT), ids)
    assert_allclose(scene.depth_image(FLAT), np.choose(ids + 1, [np.inf, 9, 0, 10]), rtol=1e-6)
    assert_array_equal(scene.normal_image(FLAT), np.where(ids[..., None] >= 0, [0, 0, 1], np.nan))
    centres = np.stack(np.indices((80, 100))[::-1], -1) + 0.5
    assert_same_hits(scene.pick_pixels(FLAT, centres), scene.image(FLAT))
    assert_array_equal(scene.cast_rays(*FLAT.rays()).object, ids)


def test_points_are_picked_within_a_radius(scene):
    cloud = scene.add_points([[-3, 0, 0], [-3, 2, 0]])
    hit = scene.pick(FLAT, [24, 20])
    assert (hit.object, hit.primitive, hit.barycentric) == (cloud.id, 1, (1, 0, 0))
    assert scene.pick(FLAT, [24, 20], radius=1) is None
    assert cloud.faces.tolist() == [[0], [1]]


def test_a_points_depth_is_its_own_in_every_pixel_that_it_covers():
    scene = raypick.Scene()
    scene.add_points([[3, 1, -4]], size=9)
    depth = scene.depth_image(Camera.from_pose(np.eye(4), (200, 150), fov=90))
    assert_allclose(depth[np.isfinite(depth)], [4] * 81, rtol=1e-6)


def test_selection(scene):
    region = Region.rectangle([35, 15], [75, 55])
    assert scene.select(FLAT, region) == [0, 2]
    assert scene.select(FLAT, region, through=True) == [0, 1, 2]
    assert scene.select(FLAT, region, through=True, contained=True) == [0, 1]
    assert scene.select_primitives(FLAT, Region.circle([86, 26], 2))[2].tolist() == [0]
    lasso = Region.lasso([[55, 25], [65, 25], [60, 33]])
    assert {id: it.tolist() for id, it in scene.select_vertices(FLAT, lasso).items()} == {0: [7]}
    assert scene.select_vertices(FLAT, lasso, through=True)[0].tolist() == [6, 7]


def test_snapping(scene):
    assert scene.snap(FLAT, [92, 9])[:3] == ("vertex", pytest.approx((4, 3, 0)), 2)
    edge = scene.snap(FLAT, [92, 13], kinds="edge")
    assert (edge.point, sorted(edge.edge)) == (pytest.approx((4, 2.7, 0)), [(4, 1, 0), (4, 3, 0)])
    assert scene.snap(FLAT, [95, 9], radius=2) is None


def test_snapping_to_a_centre_and_a_crossing(scene):
    turns = np.radians(np.arange(0, 360, 15))
    rim = np.column_stack([np.cos(turns) - 3, np.sin(turns) + 2, 0 * turns])
    scene.add_mesh(rim, [[0, corner, corner + 1] for corner in range(1, 23)])
    snap = pickle.loads(pickle.dumps(scene.snap(FLAT, [21, 22], kinds="center")))
    assert_allclose([*snap.point, snap.circle.radius, *snap.circle.axis], [-3, 2, 0, 1, 0, 0, 1], atol=1e-5)
    assert snap.circle.sweep == pytest.approx(360)
    scene.add_mesh(*SQUARE, moved(3.5, 0.5, 0))
    crossing = scene.snap(FLAT, [76, 31], kinds="crossing")
    assert (crossing.point, crossing.circle) == (pytest.approx((2.5, 1, 0)), None)


def test_an_explanation_names_its_objects(scene):
    explanation = scene.explain(FLAT, [50, 41])
    assert explanation.hit == scene.pick(FLAT, [50, 41])
    assert [finding.object for finding in explanation.findings[:2]] == [0, 1]
    assert all(words in explanation.findings[1].sentence for words in ["Tile", "hidden behind", "Crate"])
    assert explanation.findings[1].sentence in str(explanation)
    assert "by 3 px" in scene.explain(FLAT, [93, 20]).summary
    assert scene.explain(FLAT, [1, 79], about=1).findings[0].object == 1
