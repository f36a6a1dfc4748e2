"""The benchmark: `python -m tests.benchmarks --help`. Run it with the machine otherwise idle."""

import argparse
import resource
import sys
import time

import pandas as pd
import psutil

from tests.benchmarks import crowd, gestures, hall, interactions, starts, trainings, uploads
from tests.browser.driving import CHROMIUM, chromium
from tests.browser.serving import App
from tests.lessons import SLUGS

# Milliseconds. A lesson's rank is its worst time as a multiple of the target.
TARGETS = {
    "slider": 17,
    "slider p95": 33,
    "one step": 33,
    "setting": 150,
    "beat": 100,
    "training": 300,
    "link": 1600,
    "next": 300,
    "from disk": 500,
}


def warmed(app):
    server = psutil.Process(app.process.pid)
    for _ in range(300):
        if server.cpu_percent(interval=1) < 5:
            break
    return app


def lessons(slugs):
    with chromium(CHROMIUM) as browser:
        conventional = interactions.conventional(browser)
        with App() as app:
            warmed(app)
            rows = {}
            for slug in slugs:
                rows[slug] = interactions.measure(browser, app.url, slug)
                print(slug, rows[slug], file=sys.stderr)  # the table is long in coming
        for slug, times in starts.exported(browser, slugs):
            rows[slug] |= times
    table = pd.DataFrame(rows).T
    slowest_views, table = table.pop("slowest view"), table.astype(float)
    gaps = table[list(TARGETS)] / pd.Series(TARGETS)
    table.insert(1, "x faster", conventional / table.slider)
    table = table.round().astype("Int64")
    table.insert(1, "in view", slowest_views.fillna(""))
    table["worst"], table["of target"] = gaps.idxmax(axis=1), gaps.max(axis=1).round(2)
    print(
        f"A conventional st.slider + matplotlib page: {conventional:.0f} ms a step. In milliseconds:"
    )
    print(table.sort_values("of target", ascending=False).to_string(), flush=True)


def start_up(slugs):
    with chromium(CHROMIUM) as browser:
        times = sorted(starts.cold_start(browser, slugs[0]) for _ in range(3))
        print(f"Command to first picture of {slugs[0]}: {times[1]:.0f} ms (median of 3)")
        with App() as app:
            warmed(app)
            for rows in (1000, 10_000, 100_000):
                reading, previewing = starts.upload(browser, app.url, rows)
                print(
                    f"{rows:,} x 20 CSV: read_table {reading:.0f} ms, to preview {previewing:.0f} ms"
                )


def under_load(load):
    def run(slugs):
        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 8192), most))
        with App(scenes=arguments.stored) as app:
            load(warmed(app), slugs)

    return run


PARTS = {
    "lessons": lessons,
    "unready": under_load(interactions.unready),
    "drags": under_load(gestures.drags),
    "slow-link": under_load(gestures.slow_link),
    "start": start_up,
    "uploads": uploads.uploads,
    "arrival": under_load(crowd.arrival),
    "lecture": under_load(crowd.lecture),
    "spread": under_load(crowd.lecture),
    "hall-drags": under_load(hall.drags),
    "hall-draws": under_load(hall.draws),
    "training": under_load(trainings.alone),
    "hall-trains": under_load(trainings.together),
    "downloads": under_load(hall.downloads),
    "votes": under_load(hall.votes),
    "rush": under_load(crowd.rush),
    "soak": under_load(crowd.soak),
}
USUAL = dict.fromkeys(["lessons", "unready", "drags", "uploads", "spread", "soak"], SLUGS)
USUAL |= {"training": [*trainings.ALONE], "hall-trains": [*trainings.TOGETHER]}

if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m tests.benchmarks", description=__doc__)
    parser.add_argument(
        "--parts",
        nargs="+",
        choices=PARTS,
        default=[*PARTS][:-1],
        help="all but the soak by default",
    )
    parser.add_argument(
        "--lessons",
        nargs="+",
        choices=SLUGS,
        metavar="SLUG",
        help="by default knn for start, arrival, lecture and rush, and all for the rest",
    )
    parser.add_argument(
        "--stored",
        metavar="DIR",
        default="",
        help="scenes from `ml-explainers warm`; by default each part starts with none",
    )
    arguments = parser.parse_args()
    for part in arguments.parts:
        PARTS[part](arguments.lessons or (USUAL.get(part, ["knn"])))
        time.sleep(1)
