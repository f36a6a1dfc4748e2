"""Compute what a class is about to ask for, whenever visitors leave a lull."""

from collections.abc import Iterator

from lessonkit.computing import store, trainer
from lessonkit.computing.helper import kind_of
from lessonkit.computing.setup import Setup
from lessonkit.computing.training import MODELS
from lessonkit.computing.workload import usual_seconds, wait_for_a_lull
from lessonkit.course.catalog import Entry
from lessonkit.course.course import Course
from lessonkit.exports.coverage import one_change_from
from lessonkit.story.stops import stops
from lessonkit.web.answers import Asked, answer

# A view that takes longer than this is not left to wait for its first visitor.
SLOW_SECONDS = 0.08
# One that takes longer than this would miss the goal for a setting, so all its samples are made.
SLOWEST_SECONDS, ALL_SAMPLES = 0.13, 20


def warm(course: Course) -> None:
    for asked in _likely(course):
        answer(asked)
        if any(model.watchable for model in [*MODELS.values()]):
            trainer.get_ready()
        wait_for_a_lull()


def _likely(course: Course) -> Iterator[Asked]:
    """Each lesson's page and first scenes, then stories, views, and slow views' nearest settings."""
    entries = sorted(course.catalog.entries.values(), key=lambda entry: not entry.core)
    for entry in entries:
        yield Asked(course, entry, "page", {})
        yield Asked(course, entry, "scene", course.additions_to(entry.slug).start)
        if entry.is_loaded:
            yield Asked(course, entry, "scene", _story(entry)[0].query)
    for scenes_of in (_story, _views, _near_slow_views):
        for entry in filter(lambda entry: entry.is_loaded, entries):
            for setup in scenes_of(entry):
                if not store.path_of(entry, setup.query).exists():
                    yield Asked(course, entry, "scene", setup.query, ahead=True)


def _story(entry: Entry) -> list[Setup]:
    return [stop.setup for stop in stops(entry.load()).values()]


def _views(entry: Entry) -> list[Setup]:
    return [Setup.of(entry.load(), {"view": view.name}) for view in entry.load().views]


def _near_slow_views(entry: Entry) -> list[Setup]:
    near = []
    for view in _views(entry):
        if (seconds := usual_seconds(kind_of(entry, view))) > SLOW_SECONDS:
            near += one_change_from(view, ALL_SAMPLES if seconds > SLOWEST_SECONDS else 1)
    return near
