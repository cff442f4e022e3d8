"""Times raypick beside Open3D, trimesh and embreex, and exits with 1 if a ratio is under its floor."""

import argparse
import statistics
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sides import Array, Embreex, Job, Open3D, Raypick, Trimesh

import raypick

SIDES: dict[str, Any] = {"raypick": Raypick, "Open3D": Open3D, "embreex": Embreex, "trimesh": Trimesh}
DATA = Path(__file__).resolve().parents[3] / "bench" / "data"

# A row's name, its floor, how many of its answers make the unit that is timed, and each side's job.
Row = tuple[str, float, int, dict[str, Job]]


def rows(vertices: Array, faces: Array) -> Iterator[Row]:
    random = np.random.default_rng(1)
    low, high = vertices.min(axis=0), vertices.max(axis=0)
    center, diagonal = (low + high) / 2, float(np.linalg.norm(high - low))

    def units(count: int) -> Array:
        vectors = random.normal(size=(count, 3))
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors

    origins = (center + diagonal * units(1_000_000)).astype(np.float32)
    directions = random.uniform(low, high, origins.shape) - origins
    directions = (directions / np.linalg.norm(directions, axis=1, keepdims=True)).astype(np.float32)

    def first_hit(side: Any, vertices: Array, faces: Array) -> Any:
        return side(vertices, faces).one_by_one(origins[:1], aimed)()

    aimed = (vertices[faces[len(faces) // 2]].mean(axis=0) - origins[:1]).astype(np.float32)
    for real, integer in ("float32", "int32"), ("float64", "int64"):
        arrays = vertices.astype(real), faces.astype(integer)
        yield (
            f"Arrays to first hit, {real}",
            40,
            1,
            {name: partial(first_hit, it, *arrays) for name, it in SIDES.items()},
        )

    built = {name: side(vertices, faces) for name, side in SIDES.items()}
    built["raypick"].scene.prepare()

    def jobs(method: str, *inputs: Any) -> dict[str, Job]:
        return {name: getattr(side, method)(*inputs) for name, side in built.items() if hasattr(side, method)}

    yield "One ray a call", 1.5, 1, jobs("one_by_one", origins[:10_000], directions[:10_000])
    yield "A million random rays", 1.5, len(origins), jobs("rays", origins, directions)
    yield "The same, for distances alone", 1.5, len(origins), jobs("ranges", origins, directions)
    camera = raypick.Camera.look_at(center + diagonal * np.array([0.33, 0.28, 1.12]), center, (1920, 1080), fov=31)
    yield "A depth image at 1080p", 3, 1920 * 1080, jobs("image", camera)

    on_surface = vertices[faces[random.integers(len(faces), size=50_000)]].mean(axis=1)
    near = on_surface + units(len(on_surface)) * random.uniform(0, 0.01 * diagonal, (len(on_surface), 1))
    for where, points in ("near the surface", near), ("anywhere in the box", random.uniform(low, high, (20_000, 3))):
        yield f"A closest point, {where}", 2, 1, jobs("closest", points.astype(np.float32))
        yield f"A signed distance, {where}", 2, 1, jobs("signed", points.astype(np.float32), False)
        yield "The same, by normals", 2, 1, jobs("signed", points.astype(np.float32), True)


def check(name: str, ours: Array, theirs: Array) -> None:
    """Stops the run if a peer answers another question. Signs may differ more, since scanned meshes have holes."""
    ours = ours[: len(theirs)]
    if ours.dtype.kind == "f":
        theirs = np.where(theirs > 1e30, np.inf, theirs)  # embreex has a large number for a miss
        tolerance = 1e-3 * np.abs(ours[np.isfinite(ours)]).max()
        differ = ~np.isclose(np.abs(theirs), np.abs(ours), rtol=0, atol=tolerance)
        signs_agree = np.mean(np.sign(ours) == np.sign(theirs)) >= 0.9
    else:
        differ, signs_agree = theirs.astype(np.int32) != ours, np.True_
    if differ.mean() > 0.002 or not signs_agree:
        sys.exit(f"{name} disagrees with raypick")


def race(jobs: dict[str, Job], answers_per_unit: int, rounds: int) -> dict[str, float]:
    """Each side's median seconds for a unit of work. They take turns, after a round that warms up and compares."""
    answers = {name: np.ravel(job()) for name, job in jobs.items()}
    for name, theirs in answers.items():
        check(name, answers["raypick"], theirs)
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            time.sleep(0.05)  # the last side's threads spin for a while
            began = time.perf_counter()
            job()
            times[name].append((time.perf_counter() - began) * answers_per_unit / len(answers[name]))
    return {name: statistics.median(each) for name, each in times.items()}


def shown(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{seconds * scale:.3g} {unit}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("meshes", nargs="*", type=Path, default=[DATA / "bunny.obj", DATA / "dragon.ply"])
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--without", nargs="+", default=[], choices=list(SIDES)[1:], help="peers to leave out")
    arguments, is_short = parser.parse_args(), False
    for name in arguments.without:
        del SIDES[name]
    print(f"| Work | Mesh | {' | '.join(SIDES)} | Ratio | Floor |\n| --- | --- |{' ---: |' * (len(SIDES) + 2)}")
    for path in arguments.meshes:
        mesh = raypick.load(path)[0]
        for work, floor, answers_per_unit, jobs in rows(np.array(mesh.vertices), np.array(mesh.faces)):
            times = race(jobs, answers_per_unit, arguments.rounds)
            ratio = min(seconds for name, seconds in times.items() if name != "raypick") / times["raypick"]
            cells = [shown(times[name]) if name in times else "" for name in SIDES]
            bold = "**" * (ratio < floor)
            print(f"| {work} | {path.stem} | {' | '.join(cells)} | {bold}{ratio:.3g}{bold} | {floor} |", flush=True)
            is_short |= ratio < floor
    return int(is_short)


if __name__ == "__main__":
    sys.exit(main())
