import pickle

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose, assert_array_equal

import raypick
from support import CUBE, DOWN, SQUARE, assert_same_hits, moved, scene_of


def test_one_ray_has_every_field():
    scene = scene_of(*SQUARE, moved(0, 0, 1))
    hit = scene.cast_ray([0.5, -0.5, 5], [0, 0, -9])
    assert hit == raypick.Hit(4, (0.5, -0.5, 1), (0, 0, 1), 0, 0, (0.25, 0.5, 0.25), True)
    assert pickle.loads(pickle.dumps(hit)) == hit
    assert scene.cast_ray([-0.5, 0.5, -5], [0, 0, 1]).front_face is False
    assert scene.cast_ray([2, 0, 5], DOWN) is None


def test_a_batch_equals_its_rays_one_by_one():
    random, scene = np.random.default_rng(0), scene_of(*CUBE)
    scene.add_mesh(*SQUARE, moved(0.5, 0, 1.5))
    origins, directions = random.normal(size=(2, 2000, 3))
    hits = scene.cast_rays(origins * 2, directions)
    singly = [scene.cast_ray(*ray) for ray in zip(origins * 2, directions, strict=True)]
    assert_array_equal(hits.hit, [hit is not None for hit in singly])
    assert_array_equal(scene.hits_anything(origins * 2, directions), hits.hit)
    assert_array_equal(scene.ray_distances(origins * 2, directions), hits.distance)
    assert set(hits.object) == {-1, 0, 1}
    for name, array in vars(hits[hits.hit]).items():
        assert_array_equal(array, np.array([getattr(hit, name) for hit in singly if hit], array.dtype))


def test_rays_broadcast_and_hits_keep_their_shape():
    scene = scene_of(*SQUARE)
    hits = scene.cast_rays([[[0, 0, 1]], [[0, 0, 3]]], [DOWN, [0, 0, 1], [0, 3, -4]])
    assert_allclose(hits.distance, [[1, np.inf, 1.25], [3, np.inf, np.inf]])
    assert hits.point.shape == (2, 3, 3)
    assert hits[..., 0].point.tolist() == [[0, 0, 0]] * 2
    assert scene.cast_rays([0, 0, 2], DOWN).distance.shape == ()
    assert len(scene.cast_rays([], DOWN)) == len(scene.cast_rays_all([], [])[1]) == len(scene.contains([])) == 0


def test_a_batch_of_many_slices_keeps_its_order():
    heights = np.arange(1, 400_002)
    origins = np.outer(heights, [0, 0, 1]) + np.array([0.5, 0, 0])
    assert_array_equal(scene_of(*SQUARE).cast_rays(origins, DOWN).distance, heights)
    rays, hits = scene_of(*SQUARE).cast_rays_all(origins[:70_000], DOWN)
    assert_array_equal(hits.distance, rays + 1)
    assert len(hits) == 70_000


@pytest.mark.parametrize("bad", [[0, 0, 0], [np.nan, 0, 1], [np.inf, 0, 0]])
def test_a_bad_ray_is_a_miss_and_costs_no_other(bad):
    scene, directions = scene_of(*CUBE), np.tile([0.0, 0, -1], (100, 1))
    directions[[0, 37]] = bad
    good = ~np.isin(np.arange(100), [0, 37])
    assert_array_equal(scene.cast_rays([0, 0.5, 3], directions).distance, np.where(good, 2, np.inf))
    assert_array_equal(scene.hits_anything([0, 0.5, 3], directions), good)
    assert_array_equal(np.bincount(scene.cast_rays_all([0, 0.5, 3], directions)[0]), 2 * good)
    with pytest.raises(ValueError, match="direction"):
        scene.cast_ray([0, 0, 3], bad)


def test_a_bad_point_costs_no_other():
    scene, points = scene_of(*CUBE), [[np.nan, 0, 0], [0.5, 0, 0]] * 20
    assert scene.closest_points(points).hit.tolist() == scene.contains(points).tolist() == [False, True] * 20
    assert scene.signed_distance(points).tolist() == [np.inf, -0.5] * 20


def test_all_hits_come_in_order_and_within_their_range():
    scene = scene_of(*CUBE)
    rays, hits = scene.cast_rays_all([[0, 0, 3], [5, 5, 5], [0, 0, 0]], DOWN)
    assert (rays.tolist(), hits.distance.tolist()) == ([0, 0, 2], [2, 4, 1])
    assert scene.cast_ray([0, 0, 3], DOWN, min_distance=2.5).distance == 4
    assert not scene.cast_rays([0, 0, 3], DOWN, max_distance=1.5).hit


def test_no_ray_escapes_a_sphere_by_an_edge_or_a_vertex():
    ball = trimesh.creation.icosphere(5)
    scene = scene_of(ball.vertices, ball.faces)
    stored = scene[0].vertices
    targets = np.vstack([stored, stored[ball.edges_unique].mean(axis=1)])
    assert_array_equal(scene.cast_rays_all([0, 0, 0], targets)[0], np.arange(len(targets)))
    assert scene.cast_rays([0, 0, 0], targets).hit.all()


def test_points_around_a_cube_have_the_distances_of_its_formula():
    scene, points = scene_of(*CUBE), np.random.default_rng(1).uniform(-2, 2, (50, 200, 3))
    beyond = np.abs(points) - 1
    expected = np.linalg.norm(np.maximum(beyond, 0), axis=-1) + np.minimum(beyond.max(axis=-1), 0)
    assert_allclose(scene.signed_distance(points), expected, atol=1e-14)
    assert_allclose(scene.signed_distance(points, by_normals=True), expected, atol=1e-14)
    assert_array_equal(scene.contains(points), expected < 0)
    assert_allclose(scene.closest_points(points).point[expected > 0], points.clip(-1, 1)[expected > 0], atol=1e-14)
    assert_array_equal(scene.closest_points(points, max_distance=0.3).hit, np.abs(expected) <= 0.3)
    assert raypick.Scene().signed_distance([0, 0, 0]) == np.inf


def unaligned(array):
    return np.frombuffer(b"\0" + array.astype("f8").tobytes(), "f8", offset=1).reshape(array.shape)


FORMS = {
    **{dtype: lambda array, dtype=dtype: array.astype(dtype) for dtype in ["f2", "f4", "g", ">f8", ">i4"]},
    **{dtype: lambda array, dtype=dtype: array.astype(dtype) for dtype in ["i1", "i4", "i8", "u1", "u4", "u8"]},
    "list": np.ndarray.tolist,
    "fortran": lambda array: np.asfortranarray(array, "f8"),
    "strided": lambda array: np.repeat(array.astype("f4"), 2, axis=1)[:, ::2],
    "reversed": lambda array: array[::-1, ::-1].astype("f8", order="C")[::-1, ::-1],
    "unaligned": unaligned,
    "tracked": trimesh.caching.tracked_array,
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_every_form_of_array_gives_the_same_answers(form):
    random = np.random.default_rng(2)
    arrays = (CUBE[0] * [3, 2, 4] + 9, CUBE[1], random.integers(0, 12, (99, 3)), random.integers(1, 5, (99, 3)))
    vertices, faces, origins, directions = map(form, arrays)
    scene, plain = scene_of(vertices, faces), scene_of(arrays[0].astype(float), arrays[1])
    expected = plain.cast_rays(*(array.astype(float) for array in arrays[2:]))
    assert 10 < expected.hit.sum() < 90
    assert_same_hits(scene.cast_rays(origins, directions), expected)
    assert_same_hits(scene.closest_points(origins), plain.closest_points(arrays[2].astype(float)))
    singly = [scene.cast_ray(*ray) for ray in zip(origins, directions, strict=True)]
    assert [hit.distance if hit else np.inf for hit in singly] == expected.distance.tolist()


def test_float64_far_from_the_origin_keeps_its_precision():
    # float32 has steps of half a metre there.
    site = np.array([512_345.678, 5_412_345.678, 301.234])
    scene = scene_of(site + 0.001 * CUBE[0], CUBE[1])
    hits = scene.cast_rays(site + np.array([[0.000_99, 0, 1], [0.001_01, 0, 1]]), DOWN)
    assert_allclose(hits.distance, [0.999, np.inf], rtol=0, atol=1e-8)
    assert_allclose(scene.signed_distance(site + np.array([0, 0.000_75, 0])), -0.000_25, rtol=0, atol=1e-8)
    camera = raypick.Camera.look_at(site + np.array([0, 0, 0.01]), site, (9, 9))
    assert_allclose(scene.depth_image(camera)[4, 4], 0.009, rtol=1e-5)


CAMERA = raypick.Camera.look_at([0, 0, 5], [0, 0, 0], (8, 8))


@pytest.mark.parametrize(
    ("words", "call"),
    [
        ("vertices", lambda scene: scene.add_mesh(np.zeros((3, 4)), SQUARE[1])),
        ("vertices", lambda scene: scene.add_mesh([[0, 0, 0], [1, 1]], SQUARE[1])),
        ("vertices", lambda scene: setattr(scene[0], "vertices", np.zeros((5, 3)))),
        ("faces", lambda scene: scene.add_mesh(SQUARE[0], [[0, 1, 2, 3]])),
        ("faces", lambda scene: scene.add_mesh(SQUARE[0], [[0, 1, 2.5]])),
        (r"faces\[1, 2\]", lambda scene: scene.add_mesh(SQUARE[0], [[0, 1, 2], [0, 1, -1]])),
        (r"faces\[0, 0\]", lambda scene: scene.add_mesh(SQUARE[0], [[2**32, 1, 2]])),
        ("transform", lambda scene: scene.add_mesh(*SQUARE, np.eye(3))),
        ("transform", lambda scene: scene.add_mesh(*SQUARE, moved(1, 2, 3).T)),
        ("opacities", lambda scene: scene.add_splats([[0, 0, 0]], [[1, 1, 1]], [[0, 0, 0, 1]], [1, 1])),
        ("scales", lambda scene: scene.add_splats([[0, 0, 0]], [[1, 1, 1]] * 2, [[0, 0, 0, 1]], [1])),
        ("rotations", lambda scene: scene.add_splats([[0, 0, 0]], [[1, 1, 1]], [[0, 0, 1]], [1])),
        ("origins", lambda scene: scene.cast_rays(np.zeros((3, 5)), DOWN)),
        ("directions", lambda scene: scene.cast_rays([0, 0, 0], np.ones((5, 3), complex))),
        ("origins and directions", lambda scene: scene.cast_rays(np.zeros((4, 3)), np.ones((5, 3)))),
        ("origin", lambda scene: scene.cast_ray(np.zeros((2, 3)), DOWN)),
        ("direction", lambda scene: scene.cast_ray([0, 0, 0], [1, 2])),
        ("max_distance", lambda scene: scene.cast_ray([0, 0, 0], DOWN, max_distance=np.nan)),
        ("points", lambda scene: scene.signed_distance([["1", "2", "3"]])),
        ("pixel", lambda scene: scene.pick(CAMERA, [1, 2, 3])),
        ("kinds", lambda scene: scene.snap(CAMERA, [1, 2], kinds=["corner"])),
        ("size", lambda _: raypick.Camera.look_at([0, 0, 5], [0, 0, 0], (8, -1))),
        ("intrinsics", lambda _: raypick.Camera.from_opencv([[9, 0, 0], [0, 9, 0], [4, 4, 1]], np.eye(4), (8, 8))),
        (r"2\^28", lambda scene: scene.depth_image(raypick.Camera.from_pose(np.eye(4), (20_000, 20_000)))),
    ],
)
def test_an_error_names_the_argument_and_changes_nothing(words, call):
    scene = scene_of(*SQUARE)
    with pytest.raises((ValueError, TypeError), match=words):
        call(scene)
    assert len(scene) == 1
    assert scene.cast_ray([0, 0, 2], DOWN).distance == 2
