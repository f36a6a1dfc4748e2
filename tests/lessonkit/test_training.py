"""Shipped, remembered and live runs, and the server's trainer with its real subprocess."""

import gzip
import os
import subprocess
import sys
import threading
import time
from collections import deque
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
import orjson
import psutil
import pytest

from explainers.training.optimizers import Adam, Plain, minimise
from lessonkit import datasets
from lessonkit.computing import slices, trainer, training, workload
from lessonkit.computing.payload import zipped_scene
from lessonkit.computing.training import Model, Run, trained_by
from lessonkit.computing.worker import WorkerDied
from lessonkit.own.belongings import Belongings
from lessonkit.resources import ROOT
from lessonkit.web import answers
from tests.lessons import CATALOG, COURSE
from tools.retrain import fingerprint

pytestmark = pytest.mark.usefixtures("cold")


def halve(start, steps, rate, watch):
    """Descends w²."""
    if start < 0:
        raise ValueError("start must not be negative")
    path = minimise(Plain(rate), lambda w, _: 2 * w, [start], steps, keep=[steps], watch=watch)
    return {"end": path[0], "process": os.getpid()}


def plan(*, start, steps=2, rate=0.25, own=None):
    return partial(halve, start + (own.features.iloc[0, 0] if own else 0), steps, rate)


MODEL = Model("halving", plan, shipped=[])
ENDLESS = 10**12


def waiting(kept=None):
    return trained_by(partial(trainer.wait_for, kept=kept or Belongings()))


def until(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def waited(visitor, run):
    with pytest.raises(trainer.StillTraining) as raised:
        trainer.ask(visitor, run, Belongings())
    return raised.value


def report(visitor, run):
    return waited(visitor, run).report()


def threads_of_runs():
    return sum(thread.name == "run" for thread in threading.enumerate())


def runs_in_children():
    workers = [lane.worker for lane in trainer._LANES if lane.worker.process]
    return sum(worker.do(threads_of_runs) for worker in workers)


@pytest.fixture
def one_lane(monkeypatch):
    monkeypatch.setattr(trainer, "_LANES", trainer._LANES[:1])


def test_a_fingerprint_notices_the_start_the_rate_and_the_length():
    options = [{}, {"start": 5}, {"rate": 0.2}, {"steps": 101}]
    prints = [fingerprint(Run(MODEL, {"start": 4, "steps": 100} | one)) for one in options]
    assert len({tuple(one) for one in prints}) == len(options)


def test_a_live_run_is_done_elsewhere_and_then_remembered():
    with waiting():
        result = MODEL(start=12)
        assert MODEL(start=16)["process"] == result["process"]
    assert result["end"].tolist() == [3] and result["process"] != os.getpid()
    with trained_by(lambda run: pytest.fail("trained again")):
        assert MODEL(start=12)["process"] == result["process"]


def test_a_refusal_comes_back_as_it_was_raised():
    with waiting(), pytest.raises(ValueError, match="must not be negative"):
        MODEL(start=-1)


def test_visitors_share_a_run_which_ends_when_the_last_one_leaves(one_lane):
    run, other = (Run(MODEL, {"start": start, "steps": ENDLESS}) for start in (1, 2))
    until(lambda: "step" in report("first", run)["text"])
    assert "step" in report("second", run)["text"]
    assert "Waiting" in report("third", other)["text"]
    trainer.leave("third")
    trainer.leave("first")
    shown = report("second", run)["share"]
    until(lambda: report("second", run)["share"] > shown)
    until(lambda: runs_in_children() == 1)
    trainer.leave("second")
    until(lambda: not runs_in_children())


def test_a_run_that_nobody_asks_after_ends():
    run = Run(MODEL, {"start": 3, "steps": ENDLESS})
    until(lambda: "step" in report("gone", run)["text"])
    until(lambda: not runs_in_children())


def test_watched_runs_take_turns_and_each_state_shown_is_a_real_one(one_lane):
    model = replace(MODEL, watchable=True)
    runs = {n: Run(model, {"start": n, "steps": ENDLESS, "rate": 1e-7}) for n in (1, 2, 3)}

    def taken(start):
        result = trainer.so_far(f"watcher {start}", runs[start], Belongings())
        steps = int(result["steps_taken"])
        assert result["end"][0] == pytest.approx(start * (1 - 2e-7) ** steps, rel=1e-7)
        return steps

    first = np.array([*map(taken, runs)])
    assert first.all()
    until(lambda: ([*map(taken, runs)] > first + 5000).all())
    assert not any(run.recall() for run in runs.values())
    for start in runs:
        trainer.leave(f"watcher {start}")
    until(lambda: not runs_in_children())


def test_a_run_that_is_sliced_and_looked_at_ends_as_a_straight_one_does():
    def twice(watch):
        noise = np.random.default_rng(0)
        rule, slope = Adam(0.1), lambda w, _: w + noise.normal()
        first = minimise(rule, slope, [1], 300, watch=watch)
        return {"path": np.vstack([first, minimise(rule, slope, first[-1], 300, watch=watch)[1:]])}

    straight, seen = twice(None)["path"], []
    while not (news := slices.advance(-1, twice, 2e-4, look=True)).is_finished:
        seen.append(steps := int(news.result["steps_taken"]))
        assert (news.result["path"][: steps + 1] == straight[: steps + 1]).all()
        assert news.progress == (steps, 600), "the bar fills once, over both loops"
    assert (news.result["path"] == straight).all()
    assert min(seen) < 300 < max(seen) and seen == sorted(seen)


@pytest.mark.parametrize(
    ("slug", "link"),
    [
        ("neural-network", {"batch": "5", "seed": "19"}),
        ("gan", {"view": "game", "seed": "19"}),
        ("gan", {"view": "noise", "seed": "19", "probe": "1,1"}),
        ("gan", {"view": "collapse", "seed": "19"}),
        ("diffusion", {"dataset": "sketch", "strokes": "11uu"}),
        ("recurrent", {"seed": "19"}),
        ("activations", {"view": "starts", "seed": "19"}),
        ("graph-networks", {"view": "labels", "seed": "19"}),
        ("autoencoder", {"view": "anomalies", "unseen": "9"}),
        ("model-comparison", {"view": "scores", "effort": "thorough", "seed": "19"}),
    ],
)
def test_an_unfinished_scene_stops_where_training_has_and_is_never_kept(slug, link, monkeypatch):
    steps = {"activations": 3, "model-comparison": 3}.get(slug, 90)
    monkeypatch.setattr(trainer.Lane, "add", lambda *_: None)
    monkeypatch.setattr(slices._Glance, "__call__", lambda _, step, __: step >= steps)
    asked = answers.Asked(COURSE, CATALOG.entries[slug], "scene", link, visitor="watcher")
    reply = answers.answer(asked)
    news = orjson.loads(gzip.decompress(reply.body))
    again = orjson.loads(gzip.decompress(answers.answer(asked).body))
    trainer.leave("watcher")
    assert reply.status == 202 and answers.ready(asked) is None and "panels" not in again
    assert news["panels"] and not any([*news["html"].values(), news["cues"]])
    assert not (asked.setup.unmoved_parts or {}).keys() - {"data"}
    if last := {"neural-network": 2, "gan": 80}.get(slug):
        [sweep] = news["sweeps"]
        assert sweep["values"][sweep["count"] - 1] == last
        curves = [
            layer["columns"]["x"]
            for panel in news["panels"]
            for layer in panel["layers"]
            if panel["scrubs"] and layer["mark"] == "line"
        ]
        assert all(max(curve) == last for curve in curves)


def test_a_brief_run_is_watched_unless_it_is_guessed_at_or_told_of():
    def asked(**link):
        entry = CATALOG.entries["model-comparison"]
        return answers.Asked(COURSE, entry, "scene", {"view": "scores", **link}, visitor="me")

    assert answers.answer(asked(dataset="penguins")).status == 200
    assert answers.answer(replace(asked(seed="7"), ahead=True)).status == 200
    replies = [answers.answer(asked(seed="8"))]
    until(lambda: replies.append(answers.answer(asked(seed="8"))) or replies[-1].status == 200)
    first, last = (orjson.loads(gzip.decompress(replies[place].body)) for place in (0, -1))
    assert replies[0].status == 202
    assert [panel["name"] for panel in first["panels"]] == [p["name"] for p in last["panels"]]
    training._RECENT.clear()
    assert replies[-1].body == zipped_scene(asked(seed="8").setup)


def test_progress_counts_every_loop_between_looks_too():
    def twice(watch):
        return {"ends": [halve(1, 3000, 1e-4, watch)["end"] for _ in range(2)]}

    seen = [slices.advance(-2, twice, 2e-4, look=True).progress]
    while not (news := slices.advance(-2, twice, 1e-3, look=False)).is_finished:
        seen.append(news.progress)
    assert seen == sorted(seen) and seen[-1][0] > 3000 and {steps for _, steps in seen} == {6000}


def test_asking_after_a_run_takes_no_turn(monkeypatch):
    monkeypatch.setattr(trainer.Lane, "add", lambda *_: None)
    asked = answers.Asked(COURSE, CATALOG.entries["gan"], "scene", {"seed": "16"}, visitor="me")
    assert answers.answer(asked).status == 202
    monkeypatch.setattr(answers.helper, "turn", None)
    assert answers.answer(asked).status == 202
    trainer.leave("me")


def test_each_kind_of_run_is_dealt_evenly(monkeypatch):
    lanes, model = [trainer.Lane(None), trainer.Lane(None)], replace(MODEL, watchable=True)
    monkeypatch.setattr(trainer, "_LANES", lanes)
    monkeypatch.setattr(trainer, "_awaited", lambda: {*lanes[0].jobs, *lanes[1].jobs})
    monkeypatch.setattr(trainer, "is_overloaded", lambda: False)
    for seed, steps in product(range(16), [1, 1000]):
        job = trainer.Job(Run(model, {"seed": seed, "steps": steps}))
        trainer._lane_for(job).jobs.append(job)
    assert [sum(job.run.options["steps"] for job in lane.jobs) for lane in lanes] == [8008, 8008]


def test_a_model_can_train_in_the_server():
    with waiting():
        result = replace(MODEL, in_server=True)(start=28)
    assert result["end"].tolist() == [7] and result["process"] == os.getpid()


def test_no_second_trainer_is_used_while_scenes_keep_queueing(monkeypatch):
    lanes = [trainer.Lane(None), trainer.Lane(None)]
    model = replace(MODEL, watchable=True)
    jobs = [trainer.Job(Run(model, {"start": n})) for n in range(trainer.SHARERS + 1)]
    lanes[0].jobs = jobs[:-1]
    monkeypatch.setattr(trainer, "_LANES", lanes)
    monkeypatch.setattr(trainer, "_awaited", lambda: set(jobs))
    monkeypatch.setattr(workload, "_DELAYED", deque(maxlen=3))
    monkeypatch.setattr(workload, "OVERLOAD_SECONDS", ENDLESS)
    for is_queueing, lane in [(False, lanes[1]), (True, lanes[0])]:
        monkeypatch.setattr(workload, "is_queueing", partial(bool, is_queueing))
        for _ in range(3):
            with workload.noting_delay():
                pass
        assert trainer._lane_for(jobs[-1]) is lane


def test_the_networks_that_train_live_load_no_large_library():
    code = (
        "import sys; from explainers.generative import autoencoders, diffusion, gan; "
        "from explainers.networks import activations, graphs, playground, remembering; "
        "sys.exit(str({'pandas', 'sklearn', 'scipy.stats'} & sys.modules.keys() or '') or 0)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, cwd=ROOT)


def test_own_tables_are_told_apart_and_kept_from_other_visitors():
    kept = Belongings()
    table = replace(datasets.cars(["weight"]), private=True)
    doubled = replace(table, features=table.features * 2)
    with waiting(kept):
        ends = [MODEL(start=0, own=own)["end"][0] for own in (table, doubled, table)]
    assert ends == (table.features.iloc[0, 0] * np.array([1, 2, 1]) / 4).tolist()
    assert len(kept.trainings) == 2
    assert Run(MODEL, {"start": 0}).recall() is None


def test_a_trainer_that_died_while_idle_fails_nobody():
    with waiting():
        first = MODEL(start=20)["process"]
        psutil.Process(int(first)).kill()
        assert MODEL(start=24)["process"] != first


def test_a_run_on_own_data_that_killed_its_trainer_is_tried_again(monkeypatch):
    kept, do, deaths = Belongings(), trainer._LANES[0].worker.do, [WorkerDied(), WorkerDied()]

    def dying(*task):
        if deaths and task[0].func is slices.advance:
            raise deaths.pop()
        return do(*task)

    monkeypatch.setattr(trainer._LANES[0].worker, "do", dying)
    table = replace(datasets.cars(["weight"]), private=True)
    with waiting(kept):
        with pytest.raises(WorkerDied):
            MODEL(start=0, own=table)
        assert MODEL(start=0, own=table)["end"][0] == table.features.iloc[0, 0] / 4
