"""Taking turns, and the helper process."""

import gc
import gzip
import itertools
import os
import threading
import time
import weakref
from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import orjson
import pytest

from lessonkit import datasets
from lessonkit.computing import helper, memory, trainer, workload
from lessonkit.computing.payload import zipped_scene
from lessonkit.computing.setup import Setup
from lessonkit.computing.training import Run, Untrained, among
from lessonkit.computing.worker import Worker, WorkerDied
from lessonkit.course.course_file import read_course
from lessonkit.own import drawing
from lessonkit.own.belongings import Belongings
from lessonkit.web import answers
from tests.lessonkit.test_training import ENDLESS, MODEL, until, waited
from tests.lessons import CATALOG, lesson, setup


def order_served(kinds):
    """Which of these visits, which join a queue one by one, is served when."""
    served = []

    def visit(number):
        with workload.turn(kinds[number]):
            served.append(number)

    threads = [threading.Thread(target=visit, args=(number,)) for number in range(len(kinds))]
    with workload.turn() as first:
        with workload.turn() as second:
            for queued, thread in enumerate(threads, start=1):
                thread.start()
                while len(workload._QUEUE) < queued:
                    time.sleep(0.001)
            assert (first, second, served) == (workload.ELSEWHERE, workload.HERE, [])
        for thread in threads:
            thread.join()
    return served


def test_those_who_wait_are_served_in_order():
    assert order_served([None] * 8) == list(range(8))


def test_quick_work_passes_slow_work_but_not_for_ever(monkeypatch):
    monkeypatch.setattr(workload, "_SECONDS", {"slow": 100, "quick": 0})
    assert order_served(["slow", "quick", "quick"]) == [1, 2, 0]
    # Now the visits come far apart, so the slow one falls due before the last arrives.
    monkeypatch.setattr(workload, "_SECONDS", {"slow": 100, "quick": 0})
    clock = itertools.count(step=0.6 * 100 * workload.COURTESY)
    monkeypatch.setattr(workload, "time", SimpleNamespace(monotonic=clock.__next__))
    assert order_served(["slow", "quick", "quick"]) == [1, 0, 2]


@pytest.fixture
def course(monkeypatch, tmp_path):
    """A class is here, and has a helper of its own."""
    monkeypatch.setattr(helper, "_HELPER", worker := Worker())
    monkeypatch.setattr(helper, "_READY", threading.Event())
    monkeypatch.setattr(helper, "head_count", lambda: helper.CLASS_SIZE)
    (tmp_path / "course.toml").write_text('lessons = [{ slug = "knn" }]')
    yield read_course(CATALOG, tmp_path / "course.toml")
    worker.dismiss()


def test_a_class_gets_the_same_scenes_from_the_helper_even_after_it_dies(course, monkeypatch):
    computed_here, made = [], helper.Setup.of
    here = SimpleNamespace(of=lambda *link: computed_here.append(1) or made(*link))
    monkeypatch.setattr(helper, "Setup", here)
    helper.enlist(course)

    def agrees(seed):
        chosen = setup("knn", {"seed": seed, "dataset": "rings"})
        return helper.shared_scene(CATALOG.entries["knn"], chosen) == zipped_scene(chosen)

    assert agrees("11")
    helper._HELPER.process.kill()
    helper._HELPER.process.wait()
    assert agrees("12") and computed_here == []


@pytest.fixture
def drawn():
    kept = Belongings()
    stroke = {"tool": "add", "label": "Class A", "start": [0, 0], "end": [0, 0], "reach": [1, 1]}
    name, _ = drawing.apply(kept, setup("knn"), stroke)
    return Setup.of(lesson("knn"), {"dataset": name}, kept.tables)


@pytest.mark.parametrize(("queueing", "overloaded"), [(False, False), (True, False), (False, True)])
def test_a_drawing_is_computed_by_the_helper_and_coarser_only_under_load(
    course, drawn, monkeypatch, queueing, overloaded
):
    whole = zipped_scene(drawn, can_undo=True)
    helper.enlist(course)
    monkeypatch.setattr(helper, "Setup", None)  # so that it cannot be computed here
    monkeypatch.setattr(helper, "is_queueing", lambda: queueing)
    monkeypatch.setattr(helper, "is_overloaded", lambda: overloaded)
    given = helper.drawn_scene(CATALOG.entries["knn"], drawn, can_undo=True)
    assert len(given) < len(whole) if queueing or overloaded else given == whole
    given, whole = (orjson.loads(gzip.decompress(scene)) for scene in (given, whole))
    assert given | {"panels": None} == whole | {"panels": None}


def test_the_server_takes_a_drawing_only_if_the_helper_has_two_and_then_between_strokes(
    course, drawn, monkeypatch
):
    threads, scene = [], partial(helper.drawn_scene, CATALOG.entries["knn"], drawn, True)
    helper.enlist(course)
    monkeypatch.setattr(helper, "zipped_scene", lambda *_: threads.append(threading.get_ident()))
    with workload.turn():
        assert scene() and threads == []
        with workload.turn(places=[workload.NEXT]):
            scene()
    assert threads == [workload.DRAWING.submit(threading.get_ident).result()]


def test_a_helper_that_dies_while_loading_is_started_again(course, monkeypatch):
    def die(task):
        raise WorkerDied

    with monkeypatch.context() as patch:
        patch.setattr(helper._HELPER, "do", die)
        helper.enlist(course)
    assert not helper._READY.is_set()
    helper.enlist(course)
    assert helper._READY.is_set()


def test_the_helper_draws_a_training_as_the_server_would(course, cold, monkeypatch):
    monkeypatch.setattr(trainer.Lane, "add", lambda *_: None)
    link = {"view": "starts", "seed": "19"}

    def panels(visitor):
        reply = answers.answer(
            answers.Asked(course, CATALOG.entries["activations"], "scene", link, visitor=visitor)
        )
        assert reply.status == 202
        return orjson.loads(gzip.decompress(reply.body))["panels"]

    helper.enlist(course)
    with monkeypatch.context() as patch:
        patch.setattr(trainer, "so_far", lambda *_, **__: 1 / 0)  # so that it cannot be drawn here
        first, later = panels("first"), panels("later")
    helper._READY.clear()
    assert first == later == panels("here"), "the helper's first steps are kept for the others"
    for visitor in ("first", "later", "here"):
        trainer.leave(visitor)


def test_the_helper_draws_a_finished_run_that_only_the_server_holds(course, cold, monkeypatch):
    chosen = setup("activations", {"view": "starts", "seed": "18"})
    whole = zipped_scene(chosen)
    helper.enlist(course)
    monkeypatch.setattr(helper, "Setup", None)  # so that it cannot be computed here
    assert helper.shared_scene(CATALOG.entries["activations"], chosen) == whole


def test_a_visitors_run_is_never_taken_for_a_shared_one_of_the_same_name():
    own = Run(MODEL, {"start": 0, "own": replace(datasets.cars(["weight"]), private=True)})
    assert own.name == Run(MODEL, {"start": 0}).name
    with pytest.raises(Untrained) as raised:
        among({own.name: {"end": 1}}, own)
    assert raised.value.name != own.name


@pytest.mark.parametrize("helped", [False, True])
def test_the_first_answer_has_a_picture_however_short_the_head_start(
    course, cold, monkeypatch, helped
):
    monkeypatch.setattr(trainer.Lane, "add", lambda *_: None)
    monkeypatch.setattr(trainer, "BUSY_FIRST_SECONDS", 1e-9)
    monkeypatch.setattr(trainer, "FIRST_SECONDS", ENDLESS)
    if helped:
        helper.enlist(course)
        monkeypatch.setattr(trainer, "so_far", lambda *_, **__: 1 / 0)
    link = {"view": "game", "seed": "18"}
    reply = answers.answer(answers.Asked(course, CATALOG.entries["gan"], "scene", link, "", "me"))
    trainer.leave("me")
    assert orjson.loads(gzip.decompress(reply.body))["sweeps"][0]["count"] == 2


def test_training_gives_way_only_while_both_places_are_taken():
    with workload.turn():
        workload.give_way(60)
        with workload.turn():
            waiting = threading.Thread(target=workload.give_way, args=[60])
            waiting.start()
            waiting.join(0.1)
            assert waiting.is_alive()
            workload.give_way(0.01)
        waiting.join(30)
        assert not waiting.is_alive()


def test_what_was_alive_at_one_collection_is_freed_by_the_next():
    def table():
        pass

    table.itself, watcher = table, weakref.ref(table)
    try:
        memory.collect()
        del table
        gc.collect()
        assert watcher()
        memory.collect()
        assert watcher() is None
    finally:
        gc.unfreeze()


def test_the_helper_shares_a_crowd_of_runs_that_need_scikit_learn(course):
    helper.enlist(course)
    model = replace(MODEL, watchable=True, in_server=True)
    runs = {
        f"racer {n}": Run(model, {"start": n, "steps": ENDLESS}) for n in range(trainer.SHARERS + 1)
    }
    for visitor, run in runs.items():
        waited(visitor, run)
    until(lambda: all(waited(*pair).job.progress for pair in runs.items()))
    places = {int(waited(*pair).job.so_far["process"]) for pair in runs.items()}
    assert places == {os.getpid(), helper._HELPER.process.pid}
    for visitor in runs:
        trainer.leave(visitor)
    until(lambda: not any(lane.jobs for lane in trainer._IN_SERVER))


def test_the_helper_leaves_training_to_the_server():
    with pytest.raises(LookupError, match="gan"):
        helper._with_runs({}, lambda: zipped_scene(setup("gan", {"seed": "17"})), False)
