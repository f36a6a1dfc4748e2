"""Models that take a while to train: shipped in `data/trained/`, or else trained when asked for."""

import hashlib
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from cachetools import LRUCache
from numpy.typing import ArrayLike

from lessonkit.authoring.mounting import is_mounted
from lessonkit.computing.slices import STEPS_TAKEN
from lessonkit.computing.slices import Training as Training
from lessonkit.declaration.dataset import Dataset
from lessonkit.resources import ROOT

FOLDER = ROOT / "data" / "trained"
Arrays = Mapping[str, np.ndarray]
MODELS: dict[str, "Model"] = {}

_RECENT: LRUCache[str, Arrays] = LRUCache(
    20 * 2**20, getsizeof=lambda arrays: sum(array.nbytes for array in arrays.values())
)
_RECENT_LOCK = threading.Lock()


@dataclass(frozen=True)
class Run:
    """One model at one choice of options."""

    model: "Model"
    options: Mapping[str, Any]

    @property
    def private(self) -> bool:
        """Whether it learns from a visitor's table, and so must stay out of every shared cache."""
        return any(not table.published for table in self._tables)

    @property
    def name(self) -> str:
        plain = {k: v for k, v in self.options.items() if not isinstance(v, Dataset | None)}
        name = "_".join([self.model.name, *(f"{k}-{v}" for k, v in sorted(plain.items()))])
        return f"{name} {self._digest}" if self._tables and not self.private else name

    @cached_property
    def identity(self) -> str:
        """Its name, and a digest of any visitor's table."""
        return f"{self.name} {self._digest}"

    @property
    def _tables(self) -> list[Dataset]:
        return [value for value in self.options.values() if isinstance(value, Dataset)]

    @cached_property
    def _digest(self) -> str:
        parts = [(t.table.to_csv(), [p.tolist() for p in t.split or ()]) for t in self._tables]
        return hashlib.sha256(repr(parts).encode()).hexdigest()

    @property
    def path(self) -> Path:
        return FOLDER / f"{self.name}.npz"

    @property
    def training(self) -> Training:
        return self.model.plan(**self.options)

    def recall(self) -> Arrays | None:
        return None if self.private else recall(self.name)

    def remember(self, arrays: Arrays) -> Arrays:
        if not self.private:
            with _RECENT_LOCK:
                _RECENT[self.name] = arrays
        return arrays


def recall(name: str) -> Arrays | None:
    with _RECENT_LOCK:
        return _RECENT.get(name)


@dataclass(frozen=True)
class Model:
    """Call it with the plan's options to get what its training returns. Do not change the arrays."""

    name: str
    plan: Callable[..., Training]
    shipped: Sequence[Mapping[str, Any]]
    watchable: bool = False
    in_server: bool = False
    brief: bool = False

    @property
    def shipped_runs(self) -> list[Run]:
        return [Run(self, options) for options in self.shipped]

    def precision(self, **options: Any) -> type[np.floating]:
        """Any machine can check a shipped run. One that a visitor waits for should be quick."""
        return np.float64 if options in self.shipped else np.float32

    def __call__(self, **options: Any) -> dict[str, np.ndarray]:
        run = Run(self, options)
        arrays = run.recall()
        if arrays is None and not run.private and run.name in {r.name for r in self.shipped_runs}:
            with np.load(run.path) as stored:
                arrays = run.remember({n: stored[n] for n in stored if n != "fingerprint"})
        train = here_and_now if self.brief and not is_watched() else _TRAINER.get()[0]
        return _as_type(train(run) if arrays is None else arrays, np.float64)


def trainable(
    name: str,
    shipped: Sequence[Mapping[str, Any]] = (),
    *,
    watchable: bool = False,
    in_server: bool = False,
    brief: bool = False,
) -> Callable[[Callable[..., Training]], Model]:
    """Make a `Model` of a function from options to a `Training`.

    Options are short texts and numbers, by keyword, and `own`: None, or a visitor's `Dataset`.
    `shipped` lists the options whose results are stored. While a `watchable` model trains, its scenes
    are also made from the result so far, so they must be true of that: see `frames_reached`.
    One that needs scikit-learn should train `in_server`, where that is loaded already.
    A `brief` one, of about half a second, is trained with its scene unless a visitor is there to watch.
    """

    def register(plan: Callable[..., Training]) -> Model:
        if is_mounted(plan.__module__):  # an author's model shares no cached run with a namesake
            return Model(f"{plan.__module__}.{name}", plan, (), watchable, in_server, brief)
        MODELS[name] = Model(name, plan, shipped, watchable, in_server, brief)
        return MODELS[name]

    return register


def frames_reached(result: Arrays, steps: ArrayLike, least: int = 2) -> int:
    """How many frames are real, if each comes after so many `steps`. The rest repeat the last state.

    With fewer than `least`, there is nothing to show yet, and the scene is given up.
    """
    steps = np.asarray(steps)
    reached = int(np.searchsorted(steps, result.get(STEPS_TAKEN, np.inf), "right"))
    if STEPS_TAKEN in result and reached < least:
        raise TooEarly(int(steps[:least][-1]))
    return reached


def compact(result: Mapping[str, Any]) -> Arrays:
    """Single precision, so that a shipped run and a live one give the same pictures."""
    return _as_type(result, np.float32)


def here_and_now(run: Run) -> Arrays:
    return run.remember(compact(run.training(watch=None)))


class Untrained(LookupError):
    """The run is neither shipped nor remembered, and this is no time to train it."""

    def __init__(self, name: str) -> None:
        self.name = name


class TooEarly(LookupError):
    """A run has no picture until it has taken so many `steps`."""

    def __init__(self, steps: int) -> None:
        self.steps = steps


def never(run: Run) -> Arrays:
    raise Untrained(f"a visitor's {run.model.name}" if run.private else run.name)


def among(finished: Mapping[str, Arrays], run: Run) -> Arrays:
    """A trainer for a process that has been handed some shared runs, by name."""
    return finished[run.name] if run.name in finished and not run.private else never(run)


_TRAINER: ContextVar[tuple[Callable[[Run], Arrays], bool]] = ContextVar(
    "trainer", default=(here_and_now, False)
)


@contextmanager
def trained_by(trainer: Callable[[Run], Arrays], *, watched: bool = False) -> Iterator[None]:
    """Within this, `trainer` does each run that is neither shipped nor remembered.

    It is given the brief ones only if the scene is `watched` as it trains.
    """
    token = _TRAINER.set((trainer, watched))
    try:
        yield
    finally:
        _TRAINER.reset(token)


def is_watched() -> bool:
    return _TRAINER.get()[1]


def _as_type(result: Mapping[str, Any], floats: type) -> dict[str, np.ndarray]:
    arrays = {name: np.asarray(value) for name, value in result.items()}
    return {name: a.astype(floats) if a.dtype.kind == "f" else a for name, a in arrays.items()}
