"""Picks on other people's models, cast by two independent implementations."""

import json
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose

import raypick
from support import SHARED, assert_on_their_faces, assert_same_hits

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def test_every_expected_pick_agrees():
    count = 0
    for row in map(json.loads, (SHARED / "picks/expected.jsonl").read_text(encoding="utf-8").splitlines()):
        scene = raypick.load(SHARED / "models" / row["model"], animation=row["animation"], time=row["time"])
        camera = raypick.Camera.look_at(row["eye"], row["target"], row["size"], up=row["up"], fov=row["fov"])
        picks, close = row["picks"], {"rtol": 0, "atol": row["tolerance"], "err_msg": row["model"]}
        hits = scene.pick_pixels(camera, [pick["at"] for pick in picks])
        assert_allclose(hits.distance, [pick["distance"] or np.inf for pick in picks], **close)
        assert_allclose(hits.point, [pick["point"] or [np.nan] * 3 for pick in picks], **close)
        if row["model"].startswith("gltf/"):
            assert [scene[id].node if id >= 0 else None for id in hits.object] == [pick["node"] for pick in picks]
        assert_on_their_faces(scene, hits, row["tolerance"])
        count += len(picks)
    assert count == 16_440


@pytest.mark.parametrize("name", ["AlphaBlendModeTest.glb", "CesiumMan.glb", "MeshPrimitiveModes.gltf"])
def test_a_pickle_keeps_cutouts_poses_lines_and_points(name):
    scene = raypick.load(SHARED / "models/gltf" / name, cull=True)
    low, high = scene.bounds
    camera = raypick.Camera.look_at((low + high) / 2 + [0, 0, np.linalg.norm(high - low)], (low + high) / 2, (160, 120))
    expected = scene.image(camera)
    assert expected.hit.sum() > 300
    assert_same_hits(pickle.loads(pickle.dumps(scene)).image(camera), expected)
