import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import raypick
from support import CUBE, DOWN, SQUARE, assert_on_their_faces, assert_same_hits, moved, scene_of


def depth(scene, x=0.25):
    hit = scene.cast_ray([x, 0, 10], DOWN)
    return hit and (hit.object, hit.distance)


def test_objects_move_deform_hide_and_leave():
    scene = raypick.Scene()
    floor, lid = scene.add_mesh(*SQUARE, name="floor"), scene.add_mesh(*SQUARE, moved(0, 0, 2))
    assert depth(scene) == (1, 8)
    lid.transform = moved(0, 0, 3)
    assert depth(scene) == (1, 7)
    floor.vertices = floor.vertices + np.array([0, 0, 4])
    assert depth(scene) == (0, 6)
    assert scene.bounds.round(3).tolist() == [[-1, -1, 3], [1, 1, 4]]
    floor.visible = False
    assert (depth(scene), floor.visible) == ((1, 7), False)
    scene.remove(lid)
    assert (depth(scene), scene.bounds, list(scene)) == (None, None, [scene["floor"]])
    assert scene.add_mesh(*SQUARE).id == 2
    for missing in lid, 1, -1, "lid", scene_of(*SQUARE)[0]:
        with pytest.raises(KeyError):
            scene[missing]
    with pytest.raises(KeyError):
        lid.transform = np.eye(4)


def test_instances_share_their_vertices():
    scene = scene_of(*SQUARE)
    scene.add_instance(0, moved(5, 0, 1))
    scene[0].vertices = scene[0].vertices + np.array([0, 0, 2])
    assert (depth(scene), depth(scene, 5)) == ((0, 8), (1, 7))


def test_no_array_is_shared_with_the_caller():
    vertices = np.array(SQUARE[0], np.float32)
    scene = scene_of(vertices, SQUARE[1])
    vertices += 5
    assert depth(scene) == (0, 10)
    with pytest.raises(ValueError, match="read-only"):
        scene[0].transform[0, 3] = 1


def test_backs_are_hit_unless_they_are_culled():
    scene = raypick.Scene()
    scene.add_mesh(*CUBE, cull=True)
    assert scene.cast_ray([0, 0, 0], DOWN) is None
    assert scene.contains([0, 0, 0])


TWO_MATERIALS = """mtllib paint.mtl
o Wall
v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 2 0 0\nv 2 1 0
usemtl red\nf 1 2 3\nusemtl blue\nf 1 3 4\nusemtl red\nf 2 5 6
"""


def test_a_files_object_is_whole_across_materials_and_in_a_pickle(tmp_path):
    (tmp_path / "wall.obj").write_text(TWO_MATERIALS)
    (tmp_path / "paint.mtl").write_text("newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n")
    loaded = raypick.Scene()
    loaded.add_mesh(*CUBE, moved(50, 0, 0))
    [wall] = loaded.add_file(tmp_path / "wall.obj", moved(0, 0, 1))
    wall.vertices = wall.vertices + np.array([0, 0, 2])
    loaded.remove(0)
    for path in tmp_path.iterdir():
        path.unlink()
    for scene in loaded, pickle.loads(pickle.dumps(loaded)):
        hits = scene.cast_rays([[0.75, 0.25, 5], [0.25, 0.75, 5], [1.75, 0.25, 5]], DOWN)
        assert (hits.primitive.tolist(), hits.distance.tolist(), scene["Wall"].id) == ([0, 1, 2], [2, 2, 2], 1)
        assert_on_their_faces(scene, hits, 1e-6)
        assert len(scene.cast_rays_all([0.5, 0.5, 5], DOWN)[1]) == 1
        camera = raypick.Camera.look_at([0, 1, 9], [0, 1, 0], (100, 100), ortho_height=10)
        [corner] = scene.select_vertices(camera, raypick.Region.circle([50, 50], 2))[1]
        assert scene[1].vertices[corner].tolist() == [0, 1, 2]
        assert scene.add_mesh(*SQUARE).id == 2


def test_trouble_with_a_file_is_named(tmp_path):
    path = tmp_path / "wall.obj"
    with pytest.raises(FileNotFoundError):
        raypick.load(path)
    path.write_text(TWO_MATERIALS)
    with pytest.warns(UserWarning, match="paint.mtl"):
        assert len(raypick.load(path)) == 1
    with pytest.raises(ValueError, match='no animation "Walk"'):
        raypick.load(path, animation="Walk")
    path.write_text("v 0 0 0\nf 1 2 3\n")
    with pytest.raises(ValueError, match=r"wall\.obj: line 2"):
        raypick.load(path)


def test_a_pickle_keeps_instances_flags_and_every_bit():
    random, scene = np.random.default_rng(0), scene_of(CUBE[0] * 0.1 + 1e6, CUBE[1], moved(-1e6, -1e6, -1e6))
    scene.add_instance(0, moved(0.3 - 1e6, -1e6, -1e6), name="twin")
    scene.add_mesh(*SQUARE).visible = False
    scene.add_points(random.normal(size=(50, 3)))
    camera = raypick.Camera.look_at([0.3, 0.2, 1], [0, 0, 0], (80, 60))
    copy, twin, same_camera = pickle.loads(pickle.dumps((scene, scene["twin"], camera)))
    assert set(np.unique(scene.id_image(camera))) == {-1, 0, 1, 3}
    assert_same_hits(copy.image(same_camera), scene.image(camera))
    twin.vertices = CUBE[0]
    assert_array_equal(copy[0].vertices, CUBE[0])
    assert scene[0].vertices.min() > 1e5
