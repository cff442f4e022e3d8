"""Makes a depth image and a simulated lidar scan of a model that stands on the ground, and plots them."""

import argparse

import matplotlib.pyplot as plt
import numpy as np

import raypick

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("model", help="a glTF, GLB, OBJ, STL, 3MF or PLY file")
parser.add_argument("--z-up", action="store_true", help="for a model from CAD or a survey; otherwise y is up")
parser.add_argument("--save", metavar="PICTURE", help="write the plot to a file, and open no window")
arguments = parser.parse_args()

scene = raypick.Scene()
scene.add_file(arguments.model, [[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0]] if arguments.z_up else None)
if scene.bounds is None:
    parser.error("the model is empty")
low, high = scene.bounds
center, size = (low + high) / 2, float(np.linalg.norm(high - low))
square = [[-1, 0, -1], [-1, 0, 1], [1, 0, 1], [1, 0, -1]]
foot = np.array([center[0], low[1], center[2]])
scene.add_mesh(foot + 0.6 * size * np.array(square), [[0, 1, 2], [0, 2, 3]], name="ground")

# The depth image.
camera = raypick.Camera.look_at(center + size * np.array([0.7, 0.35, 1.0]), center, (800, 600))
depth = scene.depth_image(camera)

# The scan: 96 beams, one above another, turn through a full circle. All the rays share one origin.
sensor = foot + size * np.array([-0.1, 0.2, 0.5])
azimuth, elevation = np.meshgrid(np.radians(np.arange(0, 360, 0.25)), np.radians(np.linspace(-60, 50, 96)))
directions = np.stack([np.cos(elevation) * np.cos(azimuth), np.sin(elevation), np.cos(elevation) * np.sin(azimuth)], -1)
scan = scene.cast_rays(sensor, directions, max_distance=2 * size)
returns = scan[scan.hit]
returns = returns[np.argsort(-np.linalg.norm(returns.point - camera.rays([0, 0])[0], axis=1))]  # far ones first

figure, (left, right) = plt.subplots(1, 2, figsize=(12, 4), layout="constrained")
figure.colorbar(left.imshow(depth, cmap="viridis_r"), label="depth")
left.set_title("Depth image")
dots = right.scatter(*camera.project(returns.point).T, c=returns.distance, s=0.6, linewidths=0, cmap="plasma_r")
figure.colorbar(dots, label="range")
right.plot(*camera.project(sensor), "k^", label="sensor")
right.set(title=f"Lidar scan: {len(returns):,} returns, from the same view", xlim=(0, 800), ylim=(600, 0), aspect=1)
right.legend(loc="upper left")

if arguments.save:
    figure.savefig(arguments.save, dpi=100)
else:
    plt.show()
