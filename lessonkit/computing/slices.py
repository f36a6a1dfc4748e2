"""Runs that are trained a slice at a time, and can be looked at in between.

Each has a thread, which waits in its `watch` while it is another's turn.
"""

import threading
import time
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import CancelledError
from dataclasses import dataclass
from importlib import import_module
from math import inf
from queue import SimpleQueue
from typing import Any

import numpy as np

from explainers.training.optimizers import Progress

# Only an unfinished result has this entry.
STEPS_TAKEN = "steps_taken"
# A slice is processor time, so that a busy machine does not draw more than it trains. By the clock,
# it may last this many times as long.
STRETCH = 8
# A `functools.partial` of a function in `explainers`, which lacks only its `watch`.
Training = Callable[..., Mapping[str, Any]]


@dataclass(frozen=True)
class News:
    """`progress` is the steps taken, and of how many: in all the run's loops once it has been looked
    at, and otherwise in the current one. `result` may be unfinished."""

    progress: tuple[int, int] = (0, 0)
    result: Mapping[str, Any] | None = None
    is_finished: bool = False


class _Glance:
    """A watch that stops each loop after `seconds` in all, or `most` steps, or else puts it
    where one of `loops` stands."""

    def __init__(self, seconds: float, loops: Collection[Progress] = (), most: float = inf) -> None:
        self.due, self.given, self.most = time.thread_time() + seconds, iter(loops), most
        self.loops: list[Progress] = []
        self.length = 0

    def follow(self, fresh: Progress) -> Progress:
        self.loops.append(next(self.given, fresh))
        return self.loops[-1]

    def __call__(self, step: int, steps: int) -> bool:
        self.length += 0 if step else steps
        return _steps_in(self.loops) >= self.most or time.thread_time() >= self.due

    def at(self, training: Training) -> dict[str, Any]:
        result = training(watch=self)
        return {**result, STEPS_TAKEN: np.array(_steps_in(self.loops))}


def _steps_in(loops: Collection[Progress]) -> int:
    return sum(loop.steps for loop in loops)


def first_steps(training: Training, seconds: float, most: float = inf) -> dict[str, Any]:
    """The unfinished result of so much processor time, or of `most` steps if they take less."""
    return _Glance(seconds, most=most).at(training)


class _Sliced:
    """One run, and its watch."""

    def __init__(self, training: Training) -> None:
        self.due = self.latest = 0.0
        self.length = 0  # of all its loops, which only a look can tell
        self.loops: list[Progress] = []
        self.orders: SimpleQueue[float | None] = SimpleQueue()
        self.news: SimpleQueue[News | Exception] = SimpleQueue()
        threading.Thread(target=self._train, args=[training], name="run", daemon=True).start()

    def follow(self, fresh: Progress) -> Progress:
        self.loops.append(fresh)
        return fresh

    def __call__(self, step: int, steps: int) -> None:
        if time.thread_time() > self.due or time.monotonic() > self.latest:
            progress = (_steps_in(self.loops), self.length) if self.length else (step, steps)
            self.news.put(News(progress))
            self._wait()

    def _wait(self) -> None:
        if (seconds := self.orders.get()) is None:
            raise CancelledError
        self.due, self.latest = time.thread_time() + seconds, time.monotonic() + STRETCH * seconds

    def _train(self, training: Training) -> None:
        try:
            self._wait()
            self.news.put(News(result=training(watch=self), is_finished=True))
        except CancelledError:
            pass  # nobody is listening, and its traceback would keep the run's arrays alive
        except Exception as error:
            self.news.put(error)


_RUNS: dict[int, _Sliced] = {}


def advance(key: int, training: Training, seconds: float, *, look: bool) -> News:
    """Begin this run or go on with it. With `look`, the news has the result so far."""
    run = _RUNS.pop(key, None) or _Sliced(training)
    run.orders.put(seconds)
    if isinstance(news := run.news.get(), Exception):
        raise news
    if news.is_finished:
        return news
    _RUNS[key] = run
    if not look:
        return news
    result = (glance := _Glance(0, run.loops)).at(training)
    run.length = glance.length
    return News((_steps_in(run.loops), run.length), result)


def load_libraries() -> None:
    import_module("explainers.networks.mlp")


def keep_only(keys: Collection[int]) -> None:
    """End the other runs."""
    for key in _RUNS.keys() - set(keys):
        _RUNS.pop(key).orders.put(None)
