import multiprocessing
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import trimesh

import raypick
from support import assert_same_hits, moved, scene_of

BALL = trimesh.creation.icosphere(5)
DIRECTIONS = np.random.default_rng(0).normal(size=(20_000, 3))


def cast(scene):
    return scene.cast_rays([0, 0, 0], DIRECTIONS)


def answer_in_child(scene, pipe):
    fresh = scene_of(BALL.vertices, BALL.faces)
    fresh.prepare()
    pipe.send((cast(scene), cast(fresh)))


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_child_answers_after_its_parent_has_used_every_core(method):
    scene, context = scene_of(BALL.vertices, BALL.faces), multiprocessing.get_context(method)
    expected = cast(scene)
    ours, theirs = context.Pipe()
    child = context.Process(target=answer_in_child, args=(scene, theirs), daemon=True)
    child.start()
    assert ours.poll(300), "the child hangs"
    for hits in ours.recv():
        assert_same_hits(hits, expected)
    child.join()


def test_threads_ask_while_another_edits():
    scene = scene_of(BALL.vertices, BALL.faces)
    far = scene.add_instance(0, moved(9, 0, 0))
    expected = cast(scene)
    with ThreadPoolExecutor(3) as pool:
        answers = [pool.submit(cast, scene) for _ in range(9)]
        while not all(answer.done() for answer in answers):
            far.transform = moved(9, time.monotonic() % 1, 0)
    for answer in answers:
        assert_same_hits(answer.result(), expected)


@pytest.fixture
def ctrl_c():
    """Python sets no handler in a shell's background job, which starts with the signal ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_ctrl_c_stops_a_batch_part_way(ctrl_c):
    # From the middle of a ball every triangle is about equally near, so all of these would take minutes.
    scene, points = scene_of(BALL.vertices, BALL.faces), np.broadcast_to([0.0, 0, 0], (3_000_000, 3))
    timer = threading.Timer(0.2, signal.raise_signal, [signal.SIGINT])
    timer.start()
    with pytest.raises(KeyboardInterrupt) as stop:
        scene.signed_distance(points)
    [frame] = (entry for entry in stop.traceback if entry.name == "signed_distance")
    assert frame.locals["part"].stop < len(points)
    assert scene.contains([0, 0, 0])


def test_an_image_releases_the_gil_and_ctrl_c_does_not_wait_for_it(ctrl_c):
    scene = scene_of(BALL.vertices, BALL.faces)
    camera = raypick.Camera.look_at([0, 0, 2], [0, 0, 0], (3000, 3000))

    def workers():
        return [thread for thread in threading.enumerate() if thread.name == "raypick"]

    def press_once_it_has_begun():
        while not workers():
            time.sleep(0.001)
        time.sleep(0.01)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    threading.Thread(target=press_once_it_has_begun, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        scene.normal_image(camera)
    assert workers()
    scene.remove(0)
