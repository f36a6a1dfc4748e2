"""A scene of a training that is still going. It has no caption, formula or cues, and is never kept."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from lessonkit.computing import helper, trainer
from lessonkit.computing.payload import drawing_offer, pack_scene, pack_settings, zipped
from lessonkit.computing.setup import Setup
from lessonkit.computing.training import Arrays, Run, TooEarly, Untrained, never, trained_by
from lessonkit.course.catalog import Entry
from lessonkit.declaration.private_text import holds_text
from lessonkit.own.belongings import Belongings
from lessonkit.own.drawing import can_undo


class _Passing(Setup):
    """What `unmoved` keeps for a drag would outlast the training."""

    @property
    def unmoved_parts(self) -> None:
        return None


def training_news(
    waiting: trainer.StillTraining, entry: Entry, setup: Setup, visitor: str, kept: Belongings
) -> bytes:
    """The settings and the progress, with the picture so far if there is a new one."""
    news: dict[str, Any] = pack_settings(setup)
    job, state = waiting.job, (setup.query, waiting.job.looked, time.monotonic())
    if job.owes_picture(visitor, setup.query):
        can_travel = not (setup.private or holds_text(setup.query))
        known = job.run.identity, job.so_far, job.first_seconds
        task = partial(_picture_elsewhere, entry, setup.query, *known)
        there = partial(helper.do, task) if can_travel else None
        train = partial(trainer.so_far, visitor, kept=kept)
        # It may be too early to draw. If a fault lasts, the finished scene will report it.
        with suppress(Untrained, TooEarly, ValueError, FloatingPointError):
            news, first_steps = helper.there_or_here(
                there, lambda: (_picture(setup, train, can_undo(kept, setup)), None)
            )
            if first_steps:
                job.note(first_steps)
            job.pictured[visitor] = state
    filmed = any(isinstance(sweep["count"], int) for sweep in news.get("sweeps", ()))
    report = waiting.report(pictured=visitor in job.pictured, filmed=filmed)
    return zipped(news | {"training": report})


def _picture(setup: Setup, train: Callable[..., Arrays], undoable: bool) -> dict[str, Any]:
    try:
        return _drawn(setup, train, undoable)
    except TooEarly as needed:
        return _drawn(setup, partial(train, steps=needed.steps), undoable)


def _drawn(setup: Setup, train: Callable[[Run], Arrays], undoable: bool) -> dict[str, Any]:
    setup = _Passing(**vars(setup))
    with trained_by(train, watched=True):
        data = setup.dataset()
        scene = replace(setup.unchecked_scene(data), caption="", formula=None)
        tools = {"drawing": drawing_offer(setup, scene, data, undoable)}
        return pack_scene(setup, scene, told=False) | pack_settings(setup, data) | tools


def _picture_elsewhere(
    entry: Entry, link: Mapping[str, str], identity: str, so_far: Arrays | None, seconds: float
) -> tuple[dict[str, Any], Arrays | None]:
    """The helper knows of one run only. It takes the first steps if nobody has, and returns them."""
    taken = so_far

    def train(run: Run, steps: int = 0) -> Arrays:
        nonlocal taken
        if run.identity != identity:
            return never(run)
        return (taken := trainer.head_start(run, taken, seconds, steps))

    return _picture(Setup.of(entry.load(), link), train, False), None if taken is so_far else taken
