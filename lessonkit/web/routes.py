"""The kit's own addresses: `kit/VERSION/KIND/SLUG?LINK`, and a tab's sign of life.

What every visitor may share is a pure function of its address, so browsers and proxies keep it.
"""

import asyncio
from collections import Counter
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from types import ModuleType
from typing import Any

from starlette.requests import Request
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from lessonkit.computing.workload import DRAWING, note_visit
from lessonkit.course.catalog import IMPORTING
from lessonkit.declaration.private_text import holds_text, with_texts
from lessonkit.own.belongings import held_for
from lessonkit.own.names import is_private, label_of
from lessonkit.text.documents import glossary_document, home_document
from lessonkit.web.replies import FOR_GOOD, NEVER, Reply, body_of
from lessonkit.web.site import Site

LONGEST_LINK, LONGEST_BODY = 6000, 4000
# For each token: how many open connections have given it.
PRESENT: Counter[str] = Counter()
# Files can take many seconds, so they do not queue with scenes.
_SCENES, _ERRANDS = ThreadPoolExecutor(24, "scene"), ThreadPoolExecutor(8, "errand")
# Nor do typed text and visitors' tables, which no cache can answer.
_TYPED, _OWN = ThreadPoolExecutor(2, "typed"), ThreadPoolExecutor(4, "own")


class Routes:
    def __init__(self, site: Site, base: str) -> None:
        self.site = site
        self.answers: ModuleType | None = None
        self.pages: dict[str, Reply] = {}
        self.table: list[BaseRoute] = [
            Route(f"{base}/kit/{{version}}/{{kind}}/{{slug}}", self.serve, methods=["GET", "POST"]),
            WebSocketRoute(f"{base}/kit/{{version}}/presence", _presence),
            WebSocketRoute(f"{base}/kit/{{version}}/drag/{{slug}}", self.drag),
        ]

    def load_answers(self) -> ModuleType:
        """They need the scientific libraries, which the home page does not wait for."""
        with IMPORTING:
            from lessonkit.web import answers

        self.answers = answers
        return answers

    async def serve(self, request: Request) -> Reply:
        note_visit(request.headers.get("x-visit", "")[:32])
        reply = await self._answer(request)
        # A page opened before a restart may ask by the version that it knew.
        is_current = self.site.routes.endswith(f"/{request.path_params['version']}")
        is_shared = reply.status == 200 and reply.headers.get("cache-control") != NEVER
        return reply.kept(FOR_GOOD if is_current and is_shared else NEVER)

    async def _answer(self, request: Request) -> Reply:
        kind, slug = request.path_params["kind"], request.path_params["slug"]
        token, course = request.headers.get("x-tab", ""), self.site.course
        if len(request.scope["query_string"]) > LONGEST_LINK:
            return Reply.json({"problem": "This link is too long."}, 414)
        if kind == "tables":
            return Reply.json({name: label_of(name) for name in held_for(token).tables}).kept(NEVER)
        if kind == "page" and slug in ("index", "glossary"):
            return self.pages.get(slug) or await _work(request, _ERRANDS, lambda: self._page(slug))
        if slug not in course.catalog.entries:
            return Reply.json({"problem": "There is no such lesson in this course."}, 404)
        try:
            body = await body_of(request, LONGEST_BODY)
        except ValueError as error:
            return Reply.json({"problem": str(error)}, 413)
        answers = self.answers or await asyncio.to_thread(self.load_answers)
        entry, link = course.catalog.entries[slug], dict(request.query_params)
        if body and kind != "draw":
            try:
                link = with_texts(link, body)
            except ValueError as error:
                return Reply.json({"problem": str(error)}, 400)
        ahead = "x-ahead" in request.headers
        visitor = "" if ahead else request.headers.get("x-visit", "")[:32]
        asked = answers.Asked(course, entry, kind, link, token, visitor, body, ahead)
        pool = _pool_for(kind, link)
        return answers.ready(asked) or await _work(request, pool, lambda: answers.answer(asked))

    async def drag(self, socket: WebSocket) -> None:
        await socket.accept()
        entry = self.site.course.catalog.entries.get(socket.path_params["slug"])
        if entry and self.answers and self.site.routes.endswith(socket.path_params["version"]):
            from lessonkit.web.dragging import serve_drags

            await serve_drags(socket, entry)
        with suppress(WebSocketDisconnect, RuntimeError):
            await socket.close()

    def _page(self, slug: str) -> Reply:
        course, pictures = self.site.course, f"./{self.site.routes}/pictures"
        self.pages[slug] = Reply.json(
            glossary_document(course)
            if slug == "glossary"
            else home_document(course, lambda entry: f"{pictures}/{entry.slug}.webp", live=True)
        )
        return self.pages[slug]


def _pool_for(kind: str, link: Mapping[str, str]) -> ThreadPoolExecutor:
    if kind not in ("page", "scene", "draw"):
        return _ERRANDS
    if holds_text(link):
        return _TYPED
    if kind == "draw":
        return DRAWING
    return _OWN if is_private(link) else _SCENES


async def _work(request: Request, pool: ThreadPoolExecutor, job: Callable[[], Reply]) -> Reply:
    """A visitor who has moved on leaves the queue."""

    async def departure() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass

    working, leaving = asyncio.wrap_future(pool.submit(job)), asyncio.create_task(departure())
    either: list[asyncio.Future[Any]] = [working, leaving]
    await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
    leaving.cancel()
    return Reply.json({}, 499) if working.cancel() else working.result()


async def _presence(socket: WebSocket) -> None:
    """A tab that has data here holds this open, and sends its token. Timers sleep in hidden tabs."""
    await socket.accept()
    with suppress(WebSocketDisconnect, KeyError):
        token = (await socket.receive_text())[:32]
        PRESENT[token] += 1
        try:
            await socket.receive()
        finally:
            held_for(token)
            PRESENT[token] -= 1
            if not PRESENT[token]:
                del PRESENT[token]
