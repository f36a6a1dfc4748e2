"""Compute what a class is about to ask for, whenever visitors leave a lull."""

import gc
from collections.abc import Iterator
from itertools import islice

from lessonkit.computing import store, trainer
from lessonkit.computing.helper import kind_of
from lessonkit.computing.setup import Setup
from lessonkit.computing.training import MODELS
from lessonkit.computing.workload import usual_seconds, wait_for_a_lull
from lessonkit.course.catalog import Entry
from lessonkit.course.course import Course
from lessonkit.exports.coverage import one_change_from, whole_view
from lessonkit.story.stops import stops
from lessonkit.web.answers import Asked, answer

# A view that takes longer than this is not left to wait for its first visitor.
SLOW_SECONDS = 0.08
# For storing such views whole. On a slower machine there are too many to do them all.
ALLOWED_SECONDS = 100


def warm(course: Course) -> None:
    for asked in _likely(course):
        answer(asked)
        if any(model.watchable for model in [*MODELS.values()]):
            trainer.get_ready()
        wait_for_a_lull()


def _likely(course: Course) -> Iterator[Asked]:
    """Each lesson's page and first scenes, then the scenes that may follow."""
    entries = sorted(course.catalog.entries.values(), key=lambda entry: not entry.core)
    for entry in entries:
        yield Asked(course, entry, "page", {})
        yield Asked(course, entry, "scene", course.additions_to(entry.slug).start)
        if entry.is_loaded:
            yield Asked(course, entry, "scene", _story(entry)[0].query)
    gc.freeze()  # every lesson is loaded, and the rest takes minutes
    for entry, setup in _following([entry for entry in entries if entry.is_loaded]):
        if not _is_stored(entry, setup):
            yield Asked(course, entry, "scene", setup.query, ahead=True)


def _following(entries: list[Entry]) -> Iterator[tuple[Entry, Setup]]:
    """Stories, views, every view's nearest settings, and then the rest of the slow views."""
    for scenes_of in (_story, _views, _near_views, _untimed):
        for entry in entries:
            yield from ((entry, setup) for setup in scenes_of(entry))
    slow = [whole for entry in entries for whole in _whole_slow_views(entry)]
    spent = 0.0
    for seconds, entry, setups in sorted(slow, key=lambda whole: whole[0]):
        if (spent := spent + seconds) <= ALLOWED_SECONDS:
            yield from ((entry, setup) for setup in setups)


def _whole_slow_views(entry: Entry) -> Iterator[tuple[float, Entry, list[Setup]]]:
    """Each one's scenes, and how long they would take. The list stops once that is too long."""
    for view in _slow_views(entry):
        seconds = usual_seconds(kind_of(entry, view))
        setups = list(islice(whole_view(view), int(ALLOWED_SECONDS / seconds) + 1))
        yield len(setups) * seconds, entry, setups


def _story(entry: Entry) -> list[Setup]:
    return [stop.setup for stop in stops(entry.load()).values()]


def _views(entry: Entry) -> list[Setup]:
    return [Setup.of(entry.load(), {"view": view.name}) for view in entry.load().views]


def _near_views(entry: Entry) -> list[Setup]:
    """Even a quick view may have one slow setting, or one that loads something on first use."""
    return [near for view in _views(entry) for near in one_change_from(view)]


def _untimed(entry: Entry) -> list[Setup]:
    """A new scene of each view whose pace is unknown, as after a restart."""
    views = [view for view in _views(entry) if not usual_seconds(kind_of(entry, view))]
    lacking = ((one for one in whole_view(view) if not _is_stored(entry, one)) for view in views)
    return [setup for setups in lacking for setup in islice(setups, 1)]


def _is_stored(entry: Entry, setup: Setup) -> bool:
    return store.path_of(entry, setup.query).exists()


def _slow_views(entry: Entry) -> list[Setup]:
    return [view for view in _views(entry) if usual_seconds(kind_of(entry, view)) > SLOW_SECONDS]
