"""Sharing one small server: heavy work takes turns, and background work gives way to visitors."""

import threading
import time
from collections import deque
from collections.abc import Hashable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

from cachetools import TTLCache

# Two at once: more would only share the same cores, and starve the visitors whose scene is cached.
HERE, ELSEWHERE = "here", "elsewhere"
EITHER = (ELSEWHERE, HERE)
# Work may also wait in the helper's pipe, which keeps it busy while the server is slow to answer it.
NEXT = "next"
_FREE = {HERE, ELSEWHERE, NEXT}
# Each ticket: when it falls due, and the places that it would take, best first.
_QUEUE: dict[Future[str], tuple[float, Sequence[str]]] = {}
# For strokes and their scenes. Python runs one thread at a time, and more would spend it on turns.
DRAWING = ThreadPoolExecutor(1, "drawing")
# Work lets quicker work go first, for up to this many times as long as it takes itself.
COURTESY = 8
_SECONDS: dict[Hashable, float] = {}
_LOCK, _ROOM = threading.Lock(), threading.Event()
LULL_SECONDS = 1.5
_last_visit = -LULL_SECONDS
_VISITORS: TTLCache[str, None] = TTLCache(1000, ttl=120)
# When the last few shared scenes that had to queue were finished.
_DELAYED: deque[float] = deque(maxlen=10)
OVERLOAD_SECONDS = 10


@contextmanager
def turn(kind: Hashable = None, places: Sequence[str] = EITHER) -> Iterator[str]:
    """Wait for a place: first come first served, unless this `kind` of work has proved slow.

    Whoever holds `ELSEWHERE` or `NEXT` may use the helper process.
    """
    ticket: Future[str] = Future()
    with _LOCK:
        _QUEUE[ticket] = time.monotonic() + COURTESY * usual_seconds(kind), places
        _hand_out()
    try:
        place, start = ticket.result(), time.monotonic()
        yield place
        if kind is not None:
            # The quickest time is the one least disturbed by imports and other work.
            taken = time.monotonic() - start
            _SECONDS[kind] = min(taken, _SECONDS.get(kind, taken))
    finally:
        with _LOCK:
            _FREE.add(ticket.result()) if ticket.done() else _QUEUE.pop(ticket)
            _hand_out()


def usual_seconds(kind: Hashable) -> float:
    """0 for work that has not been done yet."""
    return _SECONDS.get(kind, 0)


def _hand_out() -> None:
    for ticket, (_, places) in sorted(_QUEUE.items(), key=lambda queued: queued[1][0]):
        if free := [place for place in places if place in _FREE]:
            _FREE.remove(free[0])
            del _QUEUE[ticket]
            ticket.set_result(free[0])
    _ROOM.clear() if is_queueing() else _ROOM.set()


def is_queueing() -> bool:
    """Whether two places are taken, so that more work would have to wait."""
    return len(_FREE) <= 1


def give_way(longest_seconds: float) -> None:
    """Wait while two places are taken."""
    if is_queueing():
        _ROOM.wait(longest_seconds)


@contextmanager
def noting_delay() -> Iterator[None]:
    """Goes round a shared scene and its turn. One that raises, as for a training, does not count."""
    is_delayed = is_queueing()
    yield
    if is_delayed:
        _DELAYED.append(time.monotonic())


def is_overloaded() -> bool:
    """Whether shared scenes keep having to queue, so that no core is to spare."""
    return len(_DELAYED) == _DELAYED.maxlen and _DELAYED[0] > time.monotonic() - OVERLOAD_SECONDS


def note_visit(visitor: str) -> None:
    global _last_visit
    _last_visit = time.monotonic()
    with _LOCK:
        _VISITORS[visitor] = None


def head_count() -> int:
    """How many visitors have lately asked for something."""
    with _LOCK:
        return len(_VISITORS)


def wait_for_a_lull() -> None:
    while (remaining := _last_visit + LULL_SECONDS - time.monotonic()) > 0:
        time.sleep(remaining)
