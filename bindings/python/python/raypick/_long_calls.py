"""Two ways to let Ctrl+C through, since Python handles it only on the main thread, and between native calls."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from typing import TypeVar

T = TypeVar("T")

# The first slice of a batch is long enough for the library to see that its best index will pay.
FIRST_RAYS = 65536
FIRST_POINTS = 4096

_SECONDS_PER_SLICE = 0.1
_SHORTEST_SLICE = 64


def slices(count: int, first: int) -> Iterator[slice]:
    """Cuts a batch into slices, each as long as keeps the caller's loop busy for about a tenth of a second."""
    start, length = 0, first
    while start < count:
        began = time.perf_counter()
        yield slice(start, min(start + length, count))
        growth = min(_SECONDS_PER_SLICE / max(time.perf_counter() - began, 1e-6), 4.0)
        start, length = start + length, max(int(length * growth), _SHORTEST_SLICE)


def interruptible(work: Callable[[], T]) -> T:
    """Waits for work that cannot be cut up. After Ctrl+C it runs out unseen, so it must change nothing."""
    if threading.current_thread() is not threading.main_thread():
        return work()
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:  # noqa: BLE001 (the caller gets it, even a panic)
            outcome.set_exception(error)

    threading.Thread(target=run, name="raypick", daemon=True).start()
    # On Windows a wait with no timeout is deaf to Ctrl+C.
    while not outcome.done():
        wait([outcome], _SECONDS_PER_SLICE)
    return outcome.result()
