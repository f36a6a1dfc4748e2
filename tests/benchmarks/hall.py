"""A hall that does one thing together: drags, draws, downloads or votes. Visitors are simulated."""

import asyncio
import gzip
import random
import secrets
import time
from dataclasses import dataclass, replace
from urllib.parse import urlencode

import numpy as np
import orjson
import uvloop
from websockets.asyncio.client import connect

from lessonkit.computing.payload import zipped_scene
from lessonkit.computing.training import Untrained, never, trained_by
from tests.benchmarks.students import FirstVisit, Student
from tests.browser import test_rooms
from tests.browser.driving import CHROMIUM, Visitor, chromium
from tests.lessons import setup, views

ARRIVING, SECONDS, HANDS = 10, 20, 100
BYSTANDERS_LESSON = "bias-variance"


def spread(times):
    return f"median {np.median(times):.2f} s, p95 {np.percentile(times, 95):.2f} s"


async def timed(work, times):
    start = time.monotonic()
    await work
    times.append(time.monotonic() - start)


async def stand_by(student, is_over, times, seed=0):
    """Change one setting after another, in a lesson that the hall is not on."""
    chance = random.Random(seed)
    while await asyncio.sleep(0.5, not is_over()):
        await timed(student.change_a_setting(chance), times)


async def drag_once(student, chance, lags):
    """Two seconds of dragging, with as many moves in flight as the stage allows, then the whole scene."""
    address = f"ws://127.0.0.1:{student.port}{student.first_visit.routes}/drag/{student.slug}"
    async with connect(address, proxy=None, open_timeout=None) as socket:
        sent_at, answered, until = [0], 0, time.monotonic() + 2
        while time.monotonic() < until or answered < len(sent_at) - 1:
            if time.monotonic() < until and len(sent_at) - answered <= 4:
                link = {"probe": f"{chance.uniform(-0.5, 1.5):.3f},{chance.uniform(0, 1):.3f}"}
                move = {"number": len(sent_at), "drag": 1, "link": link, "visit": student.name}
                sent_at.append(time.monotonic())
                await socket.send(orjson.dumps(move).decode())
            try:
                frame = await asyncio.wait_for(
                    socket.recv(), 0.022 if len(sent_at) - answered <= 4 else 60
                )
            except TimeoutError:
                continue
            answered = orjson.loads(gzip.decompress(frame))["number"]
            lags.append(time.monotonic() - sent_at[answered])
    await timed(student.scene(link), lags)


@dataclass(frozen=True)
class Canvas:
    """A view that can be drawn on: the ends of its two axes, and the classes that it has."""

    link: dict
    across: list
    up: list
    classes: list

    @classmethod
    def all_in(cls, slug):
        """Without those where a stroke starts a training, which `hall-trains` times."""
        for link in views(slug):
            view = setup(slug, link)
            scene = orjson.loads(gzip.decompress(zipped_scene(view)))
            if scene["drawing"] and not trains_when_drawn_on(view):
                axes = next(panel["signals"] for panel in scene["panels"] if panel["editable"])
                yield cls(link, axes["xDomain"], axes["yDomain"], view.dataset().classes or [None])

    async def draw_once(self, student, chance, lags):
        async def stroke():
            point = [chance.uniform(*self.across), chance.uniform(*self.up)]
            body = {"tool": "add", "label": chance.choice(self.classes), "reach": [0.1, 0.1]}
            link = self.link | student.link
            path = f"{student.first_visit.routes}/draw/{student.slug}?{urlencode(link)}"
            _, reply = await student.get(path, orjson.dumps(body | {"start": point, "end": point}))
            student.link = link | {"dataset": orjson.loads(gzip.decompress(reply))["dataset"]}
            await student.scene(student.link)

        student.token = student.token or secrets.token_hex(16)
        await timed(stroke(), lags)


def trains_when_drawn_on(view):
    data = view.dataset()
    try:
        with trained_by(never):
            view.scene(replace(data, features=data.features + 0.001, private=True))
    except Untrained:
        return True
    return False


def drags(app, slugs):
    together(app, slugs[0], drag_once, f"drag in {slugs[0]}")


def draws(app, slugs):
    for slug in slugs:
        for canvas in list(Canvas.all_in(slug)):
            together(app, slug, canvas.draw_once, f"draw in {slug} {canvas.link.get('view', '')}")


def together(app, slug, act, doing):
    """They open the lesson, and are then told to begin. Each rests for up to four seconds between turns.

    Meanwhile a bystander changes another lesson's setting.
    """
    first_visit, lags, others = FirstVisit.seen_at(app), [], []

    async def hand(number, until):
        student, chance = Student(app.port, first_visit, slug), random.Random(number)
        await asyncio.sleep(ARRIVING * number / HANDS)
        await student.arrive()
        await asyncio.sleep(until - SECONDS - time.monotonic())
        while await asyncio.sleep(chance.uniform(0, 4), time.monotonic() < until):
            await act(student, chance, lags)
        await student.leave()

    async def bystander(until):
        student = Student(app.port, first_visit, BYSTANDERS_LESSON)
        await student.arrive()
        await asyncio.sleep(until - SECONDS - time.monotonic())
        await stand_by(student, lambda: time.monotonic() >= until, others, seed=doing)
        await student.leave()

    async def everyone():
        until = time.monotonic() + ARRIVING + SECONDS
        await asyncio.gather(bystander(until), *(hand(n, until) for n in range(HANDS)))

    uvloop.run(everyone())
    print(f"{HANDS} {doing}: {spread(lags)}. A bystander's setting: {spread(others)}", flush=True)


def downloads(app, slugs):
    first_visit, times = FirstVisit.seen_at(app), []

    async def everyone():
        students = [Student(app.port, first_visit, slugs[0]) for _ in range(30)]
        path = f"{first_visit.routes}/png/{slugs[0]}?seed=2"
        await asyncio.gather(*(timed(student.get(path), times) for student in students))

    uvloop.run(everyone())
    print(f"30 download the same PNG: {len(times)} succeed, the last after {max(times):.1f} s")


def votes(app, _slugs):
    with chromium(CHROMIUM) as browser:
        presenter = Visitor(browser)
        address, page = test_rooms.open_room(presenter, app.url), presenter.page
        page.get_by_text("Voted: 0").wait_for()
        last = test_rooms.in_a_thread(test_rooms.crowd_votes(address, ["A"] * 300, seconds=10))
        page.keyboard.press("PageDown")
        page.wait_for_function(
            "() => document.querySelector('.tally-table td')?.textContent === '300'"
        )
        print(
            f"300 vote in 10 s: the tally shows {time.perf_counter() - last:.2f} s after the last"
        )
