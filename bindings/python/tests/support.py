from pathlib import Path

import numpy as np

import raypick

ROOT = Path(__file__).resolve().parents[3]
SHARED = ROOT.parent / "shared"

# The square from -1 to 1 in the plane z = 0, facing +z. Triangle 0 lies below its diagonal.
SQUARE = [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], [[0, 1, 2], [0, 2, 3]]

# The cube from -1 to 1, facing out. The bits of a vertex's number are its x, y and z.
QUADS = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])
CUBE = (
    np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]),
    QUADS[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3),
)
DOWN = [0, 0, -1]


def scene_of(vertices, faces, transform=None):
    scene = raypick.Scene()
    scene.add_mesh(vertices, faces, transform)
    return scene


def moved(x, y, z):
    matrix = np.eye(4)
    matrix[:3, 3] = x, y, z
    return matrix


def assert_same_hits(found, expected):
    for name, array in vars(expected).items():
        np.testing.assert_array_equal(getattr(found, name), array, err_msg=name, strict=True)


def assert_on_their_faces(scene, hits, tolerance):
    """Each hit's object, primitive and weights lead back to its point."""
    hits = hits[hits.hit]
    for id in np.unique(hits.object):
        it, own = scene[id], hits[hits.object == id]
        local = np.einsum("nc,ncx->nx", own.barycentric[:, : it.faces.shape[1]], it.vertices[it.faces[own.primitive]])
        np.testing.assert_allclose(local @ it.transform[:3, :3].T + it.transform[:3, 3], own.point, 0, tolerance)
