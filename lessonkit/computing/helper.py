"""A second process puts a second core to work on the scenes of a class."""

import threading
import time
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from contextvars import copy_context
from functools import partial
from typing import TypeVar

import pandas as pd
from joblib import cpu_count

from lessonkit.charts import fields
from lessonkit.computing import memory
from lessonkit.computing.payload import zipped_scene
from lessonkit.computing.setup import Setup
from lessonkit.computing.training import (
    Arrays,
    Untrained,
    among,
    is_watched,
    never,
    recall,
    trained_by,
)
from lessonkit.computing.worker import Worker, WorkerDied
from lessonkit.computing.workload import (
    DRAWING,
    EITHER,
    ELSEWHERE,
    HERE,
    NEXT,
    head_count,
    is_overloaded,
    is_queueing,
    noting_delay,
    turn,
)
from lessonkit.course.catalog import Entry
from lessonkit.course.course import Course
from lessonkit.own.table import OwnTable
from lessonkit.story.stops import stops

# Fewer visitors than this are not worth the helper's memory.
CLASS_SIZE = 20
_HELPER, _READY = Worker(niceness=2), threading.Event()
Result = TypeVar("Result")


def shared_scene(entry: Entry, setup: Setup) -> bytes:
    return on_either_core(zipped_scene, entry, setup.query, kind=kind_of(entry, setup))


def kind_of(entry: Entry, setup: Setup) -> Hashable:
    """The scenes of one view take about equally long."""
    return entry.slug, setup.view.name


def drawn_scene(entry: Entry, setup: Setup, can_undo: bool) -> bytes:
    """A drawing is small enough to travel, as an upload is not."""
    assert setup.own
    work = partial(_drawn_scene, can_undo=can_undo, hurried=is_queueing() or is_overloaded())
    task = partial(_set_up, work, entry, setup.query, {setup.values["dataset"]: setup.own})

    def between_strokes() -> bytes:
        return DRAWING.submit(copy_context().run, task).result()

    with noting_delay():
        return there_or_here(partial(_hand_over, task), between_strokes, places=helper_first())


def helper_first() -> Sequence[str]:
    """The places for a gesture's work. The server has a whole hall's gestures to receive."""
    return (ELSEWHERE, NEXT, HERE) if is_ready() else EITHER


def on_either_core(
    work: Callable[[Setup], Result],
    entry: Entry,
    link: Mapping[str, str],
    kind: Hashable = None,
    places: Sequence[str] = EITHER,
) -> Result:
    """`work` must be able to travel to another process. `kind` and `places` are as for `turn`."""
    task = partial(_set_up, work, entry, dict(link))
    with noting_delay():
        return there_or_here(partial(_hand_over, task), task, kind, places)


def there_or_here(
    there: Callable[[], Result] | None,
    here: Callable[[], Result],
    kind: Hashable = None,
    places: Sequence[str] = EITHER,
) -> Result:
    """Take a turn. If it comes with the helper, `there` uses that, and `here` follows only a failure."""
    with turn(kind, places) as place:
        if there and place != HERE and _READY.is_set():
            # Training is this process's to arrange, and a fault will come up here again to be logged.
            with suppress(Exception):
                return there()
        return here()


def do(task: Callable[[], Result]) -> Result:
    try:
        return _HELPER.do(task)
    except WorkerDied:
        _READY.clear()
        raise


def is_ready() -> bool:
    return _READY.is_set()


def is_busy() -> bool:
    """Whether there is a class here, or a queue, so that nothing should be computed on a guess."""
    return head_count() >= CLASS_SIZE or is_queueing()


def suit_small_tables() -> None:
    """For a process that computes a class's scenes. An upload's own text stays in Arrow, to save memory.

    Arrow is slower on a little text, and each call to it lets another thread take over.
    """
    pd.options.mode.string_storage = "python"


def keep_helper(course: Course) -> None:
    """Start the helper once a class is here, and again whenever it dies."""
    has_second_core = cpu_count() > 1
    while has_second_core:
        enlist(course)
        time.sleep(1)


def enlist(course: Course) -> None:
    if not _READY.is_set() and head_count() >= CLASS_SIZE:
        with suppress(WorkerDied):
            _HELPER.do(partial(_load_all, list(course.catalog.entries.values())))
            _READY.set()


def _drawn_scene(setup: Setup, can_undo: bool, hurried: bool) -> bytes:
    with fields.in_a_hurry(hurried):
        return zipped_scene(setup, can_undo)


def _hand_over(task: Callable[[], Result]) -> Result:
    """The helper starts no live run. It is sent each finished run that it turns out to need."""
    finished: dict[str, Arrays] = {}
    while True:
        try:
            return do(partial(_with_runs, finished, task, is_watched()))
        except Untrained as needed:
            if (arrays := recall(needed.name)) is None:
                raise
            finished[needed.name] = arrays


def _with_runs(finished: Mapping[str, Arrays], task: Callable[[], Result], watched: bool) -> Result:
    with trained_by(partial(among, finished), watched=watched):
        return task()


def _set_up(
    work: Callable[[Setup], Result],
    entry: Entry,
    link: Mapping[str, str],
    tables: Mapping[str, OwnTable] | None = None,
) -> Result:
    return work(Setup.of(entry.load(), link, tables))


def _load_all(entries: Sequence[Entry]) -> None:
    suit_small_tables()
    for entry in entries:
        with suppress(Exception):  # the server has logged a lesson that does not load
            stops(entry.load())
    # A process's first scene also compiles the templates and builds the charts' specifications.
    with suppress(Exception), trained_by(never):
        zipped_scene(Setup.of(entries[0].load(), {}))
    memory.collect()
