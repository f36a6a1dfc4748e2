"""What the stage asks for about a lesson: its page, scenes, files, listings and strokes."""

import logging
import threading
import traceback
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import orjson
from cachetools import LRUCache, cached

from lessonkit.computing import helper, store, trainer
from lessonkit.computing.payload import pack_settings, zipped_scene
from lessonkit.computing.setup import Setup
from lessonkit.computing.training import Run, Untrained, never, trained_by
from lessonkit.computing.unfinished import training_news
from lessonkit.computing.workload import turn
from lessonkit.course.catalog import Entry
from lessonkit.course.course import Course
from lessonkit.declaration.controls import Choice, Seed
from lessonkit.declaration.private_text import PrivateText, holds_text
from lessonkit.exports.beat import as_beat
from lessonkit.exports.code import listings
from lessonkit.exports.downloads import MENU, make_file
from lessonkit.exports.overview import overview_html
from lessonkit.exports.snapshot import Snapshot, pinned_in
from lessonkit.own import drawing
from lessonkit.own.belongings import Belongings, belongings, held_for
from lessonkit.own.names import is_private
from lessonkit.story.page import lesson_document
from lessonkit.story.stops import told_queries
from lessonkit.web.replies import NEVER, Reply

FAULT = "This view could not be computed. Try other settings, or Reset."
# How long a browser leaves off guessing, once it has found the server busy.
REST_SECONDS = 60
DECLINED = Reply(b"", zipped=False, status=204)
# Scenes that few will ask for again are kept apart, so that a hall of drags cannot flush the rest.
_SHARED, _SINGLE_USE = (
    LRUCache[Hashable, Reply](megabytes * 2**20, lambda reply: len(reply.body) + 2000)
    for megabytes in (16, 8)
)
_FILLING = threading.Condition()
# The run that each shared scene last waited for, so that asking after it takes nobody's turn.
_AWAITED: LRUCache[Hashable, Run] = LRUCache(1000)


@dataclass(frozen=True)
class Asked:
    """`token` unlocks a tab's own data. `visitor` only tells who is waiting for a training.

    A scene asked for `ahead` of need is not worth a training, nor a place in a queue.
    """

    course: Course
    entry: Entry
    kind: str
    link: Mapping[str, str]
    token: str = ""
    visitor: str = ""
    body: bytes = b""
    ahead: bool = False

    @property
    def is_shared(self) -> bool:
        is_own = is_private(self.link) or is_private(pinned_in(self.link)) or holds_text(self.link)
        return not is_own and self.kind not in ("draw", "typing")

    @property
    def is_of_class_table(self) -> bool:
        """Fitting one to a view is too slow to be done before the cache is tried."""
        return self.link.get("dataset") in self.entry.load().tables

    @property
    def kept(self) -> Belongings:
        return Belongings() if self.is_shared else held_for(self.token)

    @property
    def is_single_use(self) -> bool:
        """Whether it is a scene with something placed, drawn or typed, and no part of the story."""
        if self.kind != "scene" or self.is_of_class_table:
            return False
        return not self.is_told and any(
            type(control) not in (Choice, Seed) and self.setup.values[name] != control.initial
            for name, control in self.setup.offered.items()
        )

    @property
    def is_told(self) -> bool:
        return frozenset(self.setup.query.items()) in told_queries(self.setup.lesson)

    @property
    def is_watched(self) -> bool:
        """Whether it may be shown unfinished. A beat's words need the whole scene."""
        if self.kind != "scene" or self.ahead:
            return False
        return self.is_of_class_table or not self.is_told

    @property
    def is_stored(self) -> bool:
        return self.kind == "scene" and not (self.is_of_class_table or self.is_single_use)

    @cached_property
    def setup(self) -> Setup:
        return Setup.of(self.entry.load(), self.link, {} if self.is_shared else self.kept.tables)

    @property
    def key(self) -> Hashable:
        """Links that differ only in spelling share a scene."""
        is_tidied = self.kind == "scene" and not self.is_of_class_table
        link = self.setup.query if is_tidied else self.link
        return self.course, self.entry.slug, self.kind, frozenset(link.items())


def ready(asked: Asked) -> Reply | None:
    """The answer, if it takes no work."""
    if asked.ahead and (helper.is_busy() or not asked.is_shared):
        return replace(DECLINED, headers={"retry-after": str(REST_SECONDS)})
    if not (asked.is_shared and asked.entry.is_loaded):
        return None
    key = asked.key
    with _FILLING:
        reply = _SHARED.get(key) or _SINGLE_USE.get(key)
    if not reply and asked.is_stored and (stored := store.read(asked.entry, asked.setup.query)):
        reply = Reply(stored)
    if reply and asked.kind == "scene":
        trainer.leave(asked.visitor)
    return reply


def answer(asked: Asked) -> Reply:
    if asked.kind not in _MAKERS:
        return Reply.json({"problem": "There is nothing at this address."}, 404)
    # A scene's page shows a training's progress. Anything else waits for its end.
    live = partial(trainer.ask, asked.visitor) if asked.kind == "scene" else trainer.wait_for
    try:
        train = never if asked.ahead else partial(live, kept=asked.kept)
        with trained_by(train, watched=asked.is_watched):
            if not asked.is_shared:
                reply = _MAKERS[asked.kind](asked).kept(NEVER)
            else:
                _ask_after_run(asked)
                reply = (_single_use if asked.is_single_use else _shared)(asked)
    except Untrained:
        return DECLINED
    except trainer.StillTraining as waiting:
        if asked.is_shared:
            with _FILLING:
                _AWAITED[asked.key] = waiting.job.run
        news = training_news(waiting, asked.entry, asked.setup, asked.visitor, asked.kept)
        return Reply(news, status=202)
    except Exception as error:
        reply = _failure(asked, error)
    if asked.kind == "scene":
        trainer.leave(asked.visitor)
    return reply


def _ask_after_run(asked: Asked) -> None:
    """Raises `StillTraining` if the run that this scene last waited for has not ended."""
    with _FILLING:
        run = None if asked.ahead else _AWAITED.get(asked.key)
    if run and run.recall() is None:
        trainer.ask(asked.visitor, run, asked.kept)


@cached(_SHARED, key=lambda asked: asked.key, condition=_FILLING)
def _shared(asked: Asked) -> Reply:
    if not asked.is_stored:
        return _MAKERS[asked.kind](asked)
    entry, query = asked.entry, asked.setup.query
    if (body := store.read(entry, query)) is None:
        store.keep(entry, query, body := helper.shared_scene(entry, asked.setup))
    return Reply(body)


@cached(_SINGLE_USE, key=lambda asked: asked.key, condition=_FILLING)
def _single_use(asked: Asked) -> Reply:
    return _scene(asked)


def _failure(asked: Asked, error: Exception) -> Reply:
    about: dict[str, Any] = {}
    if asked.kind == "scene" and asked.entry.is_loaded:
        about = pack_settings(asked.setup)
    if isinstance(error, TimeoutError):
        return Reply.json(about | {"problem": "The server is busy. Try again soon."}, 429)
    if isinstance(error, ValueError) and (is_private(asked.link) or holds_text(asked.link)):
        # Nothing went wrong here, and a browser would log any other status as an error.
        problem = asked.setup.unsuited(error) if asked.setup.own else str(error)
        return Reply.json(about | {"problem": problem}).kept(NEVER)
    if isinstance(error, ValueError) and asked.entry.is_loaded and asked.is_of_class_table:
        return Reply.json(about | {"problem": asked.setup.unsuited(error)})
    # An error's message may quote a visitor's data, so then only its place is logged.
    what = repr(error) if asked.is_shared else type(error).__name__
    where = "".join(traceback.format_tb(error.__traceback__))
    fault = (
        {"fault": (asked, error)} if asked.is_shared and asked.entry.package else {}
    )  # for --dev
    log = logging.getLogger(__name__)
    log.error("%s failed with %s\n%s", asked.entry.slug, what, where, extra=fault)
    problem = FAULT if asked.kind == "scene" else "That could not be made for this view."
    return Reply.json(about | {"problem": problem}, 500)


def _page(asked: Asked) -> Reply:
    course, slug = asked.course, asked.entry.slug
    start, linked = course.additions_to(slug).start, course.catalog.entries
    return Reply.json(lesson_document(course, slug, start=start, downloads=MENU, linked=linked))


def _scene(asked: Asked) -> Reply:
    setup, kept = asked.setup, asked.kept
    if holds_text(setup.query):
        # It has a queue of its own, and would hold up shared scenes while a model wrote.
        return Reply(zipped_scene(setup))
    if not setup.private:
        return Reply(helper.shared_scene(asked.entry, setup))

    def compute() -> Reply:
        if setup.own and setup.own.tracing:
            return Reply(helper.drawn_scene(asked.entry, setup, drawing.can_undo(kept, setup)))
        with turn():
            return Reply(zipped_scene(setup))

    return kept.remembered("scene", (asked.entry.slug, setup.query, setup.own), compute)


def _snapshot(asked: Asked) -> Snapshot:
    return Snapshot.of(asked.entry, asked.link, asked.kept.tables)


def _listings(asked: Asked) -> Reply:
    with turn():
        return Reply.json(listings(_snapshot(asked)))


def _overview(asked: Asked) -> Reply:
    dark = asked.link.get("theme") == "dark"
    return Reply.json({"overview": overview_html(asked.setup.dataset(), dark=dark)})


def _file(asked: Asked) -> Reply:
    link, shot = pinned_in(asked.link), _snapshot(asked)
    pinned = Snapshot.of(asked.entry, link, asked.kept.tables) if link else None
    name, media_type, content = make_file(asked.course, shot, asked.kind, asked.link, pinned)
    saving = {"content-disposition": f'attachment; filename="{name}"'}
    return Reply.of(content, media_type, headers=saving)


def _beat(asked: Asked) -> Reply:
    if not asked.is_shared:
        problem = "A beat cannot carry your own data. Give the class a table under [[datasets]]."
        return Reply.json({"problem": problem})
    with turn():
        return Reply.json({"block": as_beat(_snapshot(asked), asked.link.get("enlarge", ""))})


def _typing(asked: Asked) -> Reply:
    """Whether a view's boxes for private text can be answered, which may change while the app runs."""
    controls = asked.setup.view.settings.controls.items()
    return Reply.json({name: c.is_ready() for name, c in controls if isinstance(c, PrivateText)})


def _draw(asked: Asked) -> Reply:
    try:
        kept = belongings(asked.token)
        # Everyone's strokes share a thread, so none may wait for a file.
        if not kept.lock.acquire(blocking=False):
            raise ValueError("Your file is still being read. Try again in a moment.")
        try:
            # A stroke is quick, and a turn of its own would keep the helper idle.
            dataset, notice = drawing.apply(kept, asked.setup, orjson.loads(asked.body))
        finally:
            kept.lock.release()
    except ValueError as error:
        return Reply.json({"problem": f"The points were not changed. {error}"})
    return Reply.json({"dataset": dataset, "notice": notice})


_MAKERS: dict[str, Callable[[Asked], Reply]] = {
    "page": _page,
    "scene": _scene,
    "listings": _listings,
    "overview": _overview,
    "beat": _beat,
    "draw": _draw,
    "typing": _typing,
} | dict.fromkeys([*MENU, "points", "extra"], _file)
