"""The drop-in, against trimesh's own float64 code."""

import copy
import gc
import pickle
import subprocess
import sys
import weakref

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose, assert_array_equal
from trimesh.ray import ray_triangle

import raypick.trimesh
from raypick.trimesh import RayMeshIntersector, closest_point, signed_distance
from support import DOWN, SHARED, SQUARE, scene_of

# trimesh cannot read the first two, and the others have no triangles.
LEFT_OUT = ["rhino_box.ply", "big_endian_all_attributes.ply"]
LEFT_OUT += ["lines.obj", "point_cloud.obj", "duplicated_pcloud.ply", "points_ascii_with_lists.ply"]
MODELS = [
    path
    for kind in ["stl", "obj", "ply"]
    for path in sorted((SHARED / "models" / kind).iterdir())
    if path.suffix.lower() == f".{kind}" and path.name not in LEFT_OUT
]


def test_the_models_are_there():
    assert len(MODELS) >= 40


@pytest.fixture(scope="module", params=MODELS, ids=lambda path: path.name)
def mesh(request):
    mesh = trimesh.load_mesh(request.param, skip_materials=True)
    # trimesh's tolerances are absolute, and suit a mesh of about this size.
    mesh = trimesh.Trimesh((mesh.vertices - mesh.centroid) * (100 / mesh.scale), mesh.faces)
    mesh.ray = ray_triangle.RayMeshIntersector(mesh)
    return mesh


def crossings(locations, rays, origins):
    """Each ray's distances in order. Those of triangles that lie on each other count once."""
    distances = np.linalg.norm(locations - origins[rays], axis=1)
    lists = (np.sort(distances[rays == ray]) for ray in range(len(origins)))
    return [each[np.diff(each, prepend=-1) > 1e-3] for each in lists]


def test_rays_agree(mesh):
    random, ours = np.random.default_rng(0), RayMeshIntersector(mesh)
    origins = random.normal(size=(60, 3)) * 60
    targets = np.vstack([trimesh.sample.sample_surface(mesh, 40, seed=0)[0], random.normal(size=(20, 3)) * 40])
    directions = trimesh.unitize(targets - origins)
    for multiple in True, False:
        found, expected = (
            it.intersects_location(origins, directions, multiple_hits=multiple) for it in (ours, mesh.ray)
        )
        assert [(it.dtype, it.shape[1:]) for it in found] == [(it.dtype, it.shape[1:]) for it in expected]
        for own, theirs in zip(crossings(*found[:2], origins), crossings(*expected[:2], origins), strict=True):
            assert_allclose(own, theirs, rtol=0, atol=1e-3)
        assert_allclose(
            trimesh.triangles.closest_point(mesh.triangles[found[2]], found[0]), found[0], rtol=0, atol=1e-4
        )
    first = ours.intersects_first(origins, directions)
    assert_array_equal(first[first >= 0], found[2])
    assert_array_equal(first >= 0, np.isin(np.arange(len(first)), expected[1]))
    assert_array_equal(ours.intersects_any(origins, directions), first >= 0)
    assert (first[:40] >= 0).all()


def winding_number(mesh, point):
    """From the solid angles of its triangles, by the formula of Van Oosterom and Strackee."""
    a, b, c = trimesh.unitize((mesh.triangles - point).reshape(-1, 3)).reshape(-1, 3, 3).swapaxes(0, 1)
    halves = np.arctan2((a * np.cross(b, c)).sum(1), 1 + (a * b + b * c + c * a).sum(1))
    return round(halves.sum() / (2 * np.pi))


def test_points_agree(mesh):
    random = np.random.default_rng(1)
    points = trimesh.sample.sample_surface(mesh, 60, seed=1)[0] + random.normal(size=(60, 3)) * 4
    closest, distances, triangles = closest_point(mesh, points)
    assert_allclose(distances, trimesh.proximity.closest_point(mesh, points)[1], rtol=0, atol=1e-4)
    assert_allclose(closest, trimesh.triangles.closest_point(mesh.triangles[triangles], points), rtol=0, atol=1e-3)
    assert_allclose(np.abs(signed_distance(mesh, points)), distances)
    # Elsewhere trimesh's answer depends on a random direction, or on which of two shells it counts.
    if mesh.is_volume and mesh.body_count == 1:
        assert_array_equal(RayMeshIntersector(mesh).contains_points(points), mesh.contains(points))
        assert_allclose(signed_distance(mesh, points), trimesh.proximity.signed_distance(mesh, points), 0, 1e-4)
        scene = scene_of(mesh.vertices, mesh.faces)
        grid = np.stack(np.meshgrid(*np.linspace(*mesh.bounds * 1.25, 11).T), axis=-1)
        differ = np.abs(scene.signed_distance(grid, by_normals=True) - scene.signed_distance(grid)) > 1e-4
        # They may differ only where the mesh crosses itself, so that the nearest face does not part inside from outside.
        for point in grid[differ]:
            beyond = point + 1.001 * (scene.closest_points(point).point - point)
            here, there = winding_number(mesh, point), winding_number(mesh, beyond)
            assert {here, there} != {0, 1}
            assert scene.contains(point) == (here != 0)
            assert (scene.signed_distance(point, by_normals=True) < 0) == (here > there)


def test_an_open_sheet_has_trimeshs_signs():
    sheet, points = trimesh.Trimesh(*SQUARE), [[0, 0, 2], [0, 0, -2], [0.5, 0, -1], [4, 0, -4]]
    assert signed_distance(sheet, points).tolist() == [-2, 2, 1, -5]
    assert trimesh.proximity.signed_distance(sheet, points).tolist() == [-2, 2, 1, -5]


@pytest.fixture
def box():
    box = trimesh.creation.box([2, 2, 2])
    box.ray = RayMeshIntersector(box)
    return box


def heights(mesh):
    return mesh.ray.intersects_location([[0.25, 0.5, 50]], [DOWN])[0][:, 2].tolist()


def test_it_follows_edits(box):
    assert heights(box) == [1, -1]
    box.apply_translation([0, 0, 3])
    assert heights(box) == [4, 2]
    box.vertices[:, 2] *= 2
    assert heights(box) == [8, 4]
    box.update_faces(box.face_normals[:, 2] < 0.5)
    assert heights(box) == [4]
    assert closest_point(box, [[0, 0, 0]])[1].tolist() == [4]
    box.update_faces(np.zeros(len(box.faces), bool))
    assert heights(box) == []


def test_trimeshs_own_callers_work_through_it(box):
    assert box.contains([[0, 0, 0], [2, 0, 0]]).tolist() == [True, False]
    assert_allclose(trimesh.proximity.longest_ray(box, [[0, 0.5, 1]], [DOWN]), [2])
    assert_allclose(box.nearest.signed_distance([[4, 5, 0]]), [-5])


def test_misses_and_max_hits(box):
    assert [it.shape for it in box.ray.intersects_location([[9, 9, 9]], [DOWN])] == [(0, 3), (0,), (0,)]
    _, rays, locations = box.ray.intersects_id([[0, 0, 9]] * 2, [DOWN] * 2, max_hits=1, return_locations=True)
    assert (rays.tolist(), locations[:, 2].tolist()) == ([0, 1], [1, 1])
    with pytest.raises(ValueError, match="ray_origins"):
        box.ray.intersects_first([0, 0, 9], [DOWN])


def test_a_pickled_mesh_has_its_own_intersector(box):
    assert sorted(heights(copy.deepcopy(box))) == [-1, 1]  # by trimesh's own ray, in no set order
    other = pickle.loads(pickle.dumps(box))
    other.apply_translation([0, 0, 3])
    assert (type(other.ray), heights(other), heights(box)) == (RayMeshIntersector, [4, 2], [1, -1])


def test_a_scene_goes_with_its_mesh():
    mesh = trimesh.creation.box()
    scene = weakref.ref(raypick.trimesh._scene_of(mesh))
    del mesh
    gc.collect()
    assert scene() is None


def test_trimesh_is_not_imported():
    subprocess.run(
        [sys.executable, "-c", "import sys, raypick.trimesh; assert 'trimesh' not in sys.modules"], check=True
    )
