"""Scans, splats, properties and feature ids, from files that are written here."""

import base64
import io
import json
import pickle
import subprocess
import sys
import zipfile

import laspy
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

import raypick
from support import DOWN, moved


def with_its_pickle(scene):
    return scene, pickle.loads(pickle.dumps(scene))


def write_survey(path, count):
    """Points that alternate between two sites, too far apart for float32 to hold both."""
    header = laspy.LasHeader(point_format=6)
    header.scales, header.offsets = [0.001] * 3, [500_000, 5_400_000, 0]
    las, numbers = laspy.LasData(header), np.arange(count)
    las.xyz = np.random.default_rng(0).uniform(0, 50, (count, 3)) + header.offsets + 400_000 * (numbers % 2)[:, None]
    las.intensity, las.classification, las.gps_time = numbers % 60_000, numbers % 7, 1e9 + numbers / 8
    las.write(path)
    return las


@pytest.mark.parametrize("name", ["survey.las", "survey.laz"])
def test_a_survey_keeps_its_order_its_digits_and_its_properties(tmp_path, name):
    las = write_survey(tmp_path / name, 999)
    for scene in with_its_pickle(raypick.load(tmp_path / name)):
        [cloud] = scene
        assert (cloud.kind, cloud.faces.ravel().tolist()) == ("points", list(range(999)))
        assert_allclose(cloud.vertices, las.xyz, rtol=0, atol=1e-4)
        for column in "intensity", "classification", "gps_time":
            assert_array_equal(cloud.properties[column], np.array(las[column], float), strict=True)
        cloud.vertices = lifted = las.xyz + np.array([0, 0, 100])
        hits = scene.closest_points(lifted)
        assert_array_equal(hits.primitive, np.arange(999))
        assert hits.distance.max() < 1e-4
        camera = raypick.Camera.look_at(lifted[7] + [0, 0, 99], lifted[7], (99, 99), ortho_height=0.1)
        assert scene.select_vertices(camera, raypick.Region.circle([49.5, 49.5], 9))[0].tolist() == [7]


FORKING = """
import multiprocessing, sys, raypick
def work():
    assert raypick.load(sys.argv[1]).closest_points([[0, 0, 0]] * 999).hit.all()
raypick.load(sys.argv[1])
child = multiprocessing.get_context("fork").Process(target=work, daemon=True)
child.start()
child.join(300)
assert child.exitcode == 0
"""


def test_a_forked_child_unpacks_a_survey_after_its_parent_has(tmp_path):
    write_survey(tmp_path / "survey.laz", 60_000)
    subprocess.run([sys.executable, "-c", FORKING, tmp_path / "survey.laz"], check=True)


def ply(path, vertex_columns, vertices, faces=()):
    lines = ["ply", "format ascii 1.0", f"element vertex {len(vertices)}"]
    lines += [f"property float {name}" for name in vertex_columns.split()]
    if faces:
        lines += [f"element face {len(faces)}", "property list uchar int vertex_indices", "property int room"]
    path.write_text("\n".join([*lines, "end_header", *vertices, *faces, ""]))
    return raypick.load(path)


def test_a_meshs_properties_follow_its_triangles_and_its_instances(tmp_path):
    vertices = ["0 0 0 0.5", "1 0 0 1.5", "1 1 0 2.5", "0 1 0 3.5", "2 0 0 4.5"]
    loaded = ply(tmp_path / "floor.ply", "x y z quality", vertices, ["4 0 1 2 3 101", "3 1 4 2 70000"])
    loaded.add_instance(0, moved(0, 0, 1))
    loaded.remove(0)
    for scene in with_its_pickle(loaded):
        hits = scene.cast_rays([[0.2, 0.5, 5], [0.8, 0.5, 5], [1.2, 0.2, 5]], DOWN)
        assert scene[1].properties["room"][hits.primitive].tolist() == [101, 101, 70_000]
        assert {name: it.tolist() for name, it in scene[1].vertex_properties.items()} == {
            "quality": [0.5, 1.5, 2.5, 3.5, 4.5]
        }


def test_a_ray_passes_a_faint_splat_and_stops_at_a_dense_one(tmp_path):
    given = raypick.Scene()
    given.add_splats([[0, 0, 3], [0, 0, 0]], np.ones((2, 3)), [[0, 0, 0, 1]] * 2, [0.12, 0.88])
    columns = "x y z f_dc_0 f_dc_1 f_dc_2 opacity scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3"
    trained = ply(tmp_path / "wall.ply", columns, ["0 0 3 0 0 0 -2 0 0 0 1 0 0 0", "0 0 0 0 0 0 2 0 0 0 1 0 0 0"])
    for scene in *with_its_pickle(given), *with_its_pickle(trained):
        hits = scene.cast_rays([[0, 0, 10], [2, 0, 10]], DOWN)
        assert (scene[0].kind, hits.primitive.tolist(), hits.distance[0]) == ("splats", [1, -1], 10)
        scene[0].vertices = scene[0].vertices + np.array([0, 0, 1])
        assert_allclose(scene.depth_image(raypick.Camera.look_at([0, 0, 10], [0, 0, 0], (9, 9)))[4, 4], 9, rtol=1e-6)


def test_text_clouds_and_3mf(tmp_path):
    (tmp_path / "scan.xyz").write_text("1 2 3\n4 5 6\n")
    (tmp_path / "scan.pts").write_text("2\n1 2 3 40\n4 5 6 50\n")
    for name in "scan.xyz", "scan.pts":
        assert raypick.load(tmp_path / name)[0].vertices.tolist() == [[1, 2, 3], [4, 5, 6]]
    corners = "".join(f'<vertex x="{x}" y="{y}" z="2"/>' for x, y in [(0, 0), (4, 0), (0, 4)])
    mesh = f'<mesh><vertices>{corners}</vertices><triangles><triangle v1="0" v2="1" v3="2"/></triangles></mesh>'
    body = f'<resources><object id="1" name="Sail">{mesh}</object></resources><build><item objectid="1"/></build>'
    with zipfile.ZipFile(tmp_path / "sail.3mf", "w") as archive:
        archive.writestr("3D/3dmodel.model", f"<model>{body}</model>")
    scene = raypick.load(tmp_path / "sail.3mf")
    hit = scene.cast_ray([1, 1, 5], DOWN)
    assert (scene[hit.object].name, hit.distance) == ("Sail", 3)


def embedded(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


def write_town(path, ids):
    """Two triangles that make the unit square, in a node that cannot be selected. The second has feature ids."""
    corners = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]], "f4")
    arrays, picture = [corners[:3], corners[3:], corners[3:, :2], np.array([[7], [9], [70_000]], "f4")], io.BytesIO()
    Image.fromarray(np.array([[1, 2], [3, 4]], "u1")).convert("RGB").save(picture, "png")
    featured = {
        "attributes": {"POSITION": 1, "TEXCOORD_0": 2, "_FEATURE_ID_0": 3},
        "extensions": {"EXT_mesh_features": {"featureIds": [{"featureCount": 3, **ids}]}},
    }
    kinds = {1: "SCALAR", 2: "VEC2", 3: "VEC3"}
    gltf = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0, "extensions": {"KHR_node_selectability": {"selectable": False}}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}, featured]}],
        "buffers": [{"uri": embedded(it.tobytes()), "byteLength": it.nbytes} for it in arrays],
        "bufferViews": [{"buffer": at, "byteLength": it.nbytes} for at, it in enumerate(arrays)],
        "accessors": [
            {"bufferView": at, "componentType": 5126, "count": 3, "type": kinds[it.shape[1]]}
            for at, it in enumerate(arrays)
        ],
        "textures": [{"source": 0}],
        "images": [{"uri": embedded(picture.getvalue())}],
    }
    path.write_text(json.dumps(gltf))


@pytest.mark.parametrize(
    ("ids", "expected"),
    [
        ({}, [0, 1, 2]),
        ({"attribute": 0, "nullFeatureId": 9}, [7, -1, 70_000]),
        ({"texture": {"index": 0}}, [2, 4, 3]),
    ],
)
def test_feature_ids(tmp_path, ids, expected):
    write_town(tmp_path / "town.gltf", ids)
    for scene in with_its_pickle(raypick.load(tmp_path / "town.gltf")):
        hits = scene.cast_rays([[0.9, 0.2, 1], [0.9, 0.9, 1], [0.2, 0.9, 1], [5, 5, 1], [0.1, 0.1, 1]], DOWN)
        assert (hits.primitive.tolist(), scene.feature_ids(hits).tolist()) == ([1, 1, 1, -1, 0], [*expected, -1, -1])
        assert scene.feature_ids(scene.cast_ray([0.9, 0.2, 1], DOWN)) == expected[0]
        assert scene.feature_ids(hits[:0]).shape == (0,)
