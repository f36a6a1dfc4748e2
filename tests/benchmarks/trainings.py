"""Live training: how soon and how smoothly one visitor sees it, and how a class of 30 fares."""

import asyncio
import gzip
import time
from itertools import product
from urllib.parse import urlencode

import numpy as np
import orjson
import psutil
import uvloop

from tests.benchmarks.crowd import Crowd
from tests.benchmarks.hall import BYSTANDERS_LESSON, stand_by
from tests.benchmarks.interactions import setting_action, timed_visitor
from tests.benchmarks.students import Student
from tests.browser.driving import CHROMIUM, chromium

CLASS, PATIENCE = 30, 180
# For each lesson: a link that is ready, and the change that must be trained.
ALONE = {
    "neural-network": ({"mode": "explore"}, "batch", "5"),
    "gan": ({"mode": "explore"}, "generator", "0.01"),
    "diffusion": ({"mode": "explore"}, "dataset", "sketch"),
    "recurrent": ({"view": "state"}, "seed", "2"),
    "activations": ({"view": "starts"}, "seed", "2"),
    "graph-networks": ({"view": "labels"}, "seed", "2"),
    "autoencoder": ({"view": "anomalies"}, "unseen", "7"),
    "model-comparison": ({"view": "scores"}, "effort", "thorough"),
}
# Links that each need a training of their own, but for the autoencoder, which has only eight.
TOGETHER = {
    "neural-network": [
        {"dataset": name, "batch": 5, "seed": seed}
        for seed, name in product(range(2, 21), ["rings", "moons"])
    ],
    "gan": [
        {"generator": rate, "seed": seed} for seed, rate in product(range(3, 21), [0.001, 0.003])
    ],
    "diffusion": [
        {"dataset": "sketch", "strokes": f"{across}1uu{up}u"}
        for across, up in product("123456", "12345")
    ],
    "recurrent": [
        {"view": "state", "cell": cell, "seed": seed}
        for seed, cell in product(range(2, 21), ["lstm", "gru"])
    ],
    "activations": [
        {"view": "starts", "activation": name, "seed": seed}
        for seed, name in product(range(2, 21), ["relu", "tanh"])
    ],
    "graph-networks": [
        {"view": "labels", "labelled": pair, "seed": seed}
        for seed, pair in product(range(2, 21), ["leaders", "fringe"])
    ],
    "autoencoder": [{"view": "anomalies", "unseen": digit} for digit in 4 * "02356789"],
    "model-comparison": [
        {"view": "scores", "effort": "thorough", "dataset": name, "seed": seed}
        for seed, name in product(range(2, 21), ["moons", "rings"])
    ],
}


def processor_seconds(app):
    server = psutil.Process(app.process.pid)
    return sum(sum(one.cpu_times()[:4]) for one in [server, *server.children(recursive=True)])


def alone(app, slugs):
    print("A new training. Targets: first frame within 300 ms, then 10 a second")
    with chromium(CHROMIUM) as browser:
        for slug in [slug for slug in ALONE if slug in slugs]:
            link, name, text = ALONE[slug]
            visitor = timed_visitor(browser).open(f"{app.url}/{slug}?{urlencode(link)}")
            page = visitor.page
            page.wait_for_timeout(4000)  # what is fetched ahead is no part of the training
            page.evaluate("clock.pictures.length = 0")
            spent = processor_seconds(app)
            setting_action(page, name, text)()
            page.evaluate("clock.nth(0)")
            visitor.settled()
            times = np.array([picture["after"] for picture in page.evaluate("clock.pictures")])
            rate = 1000 * (len(times) - 1) / max(np.ptp(times), 1)
            print(
                f"  {slug}: first frame {times[0]:.0f} ms, then {rate:.1f} a second for "
                f"{np.ptp(times) / 1000:.1f} s; longest gap {np.diff(times).max(initial=0):.0f} ms; "
                f"processor time {processor_seconds(app) - spent:.1f} s",
                flush=True,
            )
            visitor.close()


async def _watch(student, link):
    """Seconds until there are frames to play, and until the end. It asks again as the stage does."""
    start, moving = time.monotonic(), None
    while True:
        address = f"{student.first_visit.routes}/scene/{student.slug}?{urlencode(link)}"
        status, body = await student.get(address)
        news = orjson.loads(gzip.decompress(body)) if status == 202 else {"panels": []}
        if moving is None and "panels" in news:
            moving = time.monotonic() - start
        if status != 202:
            return moving, time.monotonic() - start
        await asyncio.sleep(news["training"]["pause"])


async def _class(crowd, slug):
    students = [Student(crowd.app.port, crowd.first_visit, slug) for _ in range(CLASS)]
    bystander, others = Student(crowd.app.port, crowd.first_visit, BYSTANDERS_LESSON), []
    await asyncio.gather(*(student.arrive() for student in [*students, bystander]))
    await asyncio.sleep(15)  # the helper process starts
    memory, spent = asyncio.create_task(crowd.watch_memory()), processor_seconds(crowd.app)
    watching = asyncio.gather(*map(_watch, students, TOGETHER[slug]))
    standing = asyncio.create_task(stand_by(bystander, watching.done, others, seed=slug))
    moving, ended = np.transpose(await asyncio.wait_for(watching, PATIENCE))
    await standing
    memory.cancel()
    print(
        f"  {slug}: moving after {np.median(moving):.2f} s (last {moving.max():.2f}), ended after "
        f"{np.median(ended):.1f} s (last {ended.max():.1f}); processor time "
        f"{processor_seconds(crowd.app) - spent:.1f} s; at most {max(crowd.memory):.0f} MB. "
        f"A bystander's slowest setting: {max(others):.2f} s",
        flush=True,
    )
    await asyncio.gather(*(student.leave() for student in [*students, bystander]))


def together(app, slugs):
    print(f"{CLASS} visitors each train a network. Targets: moving within 1 s, ended within 15 s")
    for slug in [slug for slug in TOGETHER if slug in slugs]:
        uvloop.run(_class(Crowd(app, [slug]), slug))
