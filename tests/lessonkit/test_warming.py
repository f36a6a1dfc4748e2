"""What the server computes before anyone asks."""

import pytest

from lessonkit.computing import store, workload
from lessonkit.computing.helper import kind_of
from lessonkit.course.course_file import read_course
from lessonkit.exports.coverage import whole_view
from lessonkit.story.stops import stops
from lessonkit.web import answers, warming
from tests.lessons import CATALOG, lesson, setup

FAR = {"dataset": "rings", "noise": "0.45", "metric": "manhattan", "seed": "9"}


@pytest.fixture
def course(tmp_path, monkeypatch, cold):
    monkeypatch.setattr(warming.trainer, "get_ready", lambda: None)
    monkeypatch.setattr(warming.gc, "freeze", lambda: None)
    (tmp_path / "course.toml").write_text('lessons = [{ slug = "knn" }]')
    return read_course(CATALOG, tmp_path / "course.toml")


@pytest.mark.parametrize(("seconds", "far"), [(0.01, False), (0.12, True), (0.13, False)])
def test_a_story_and_near_settings_are_stored_ahead_and_a_slow_view_whole_if_time_allows(
    course, monkeypatch, seconds, far
):
    """knn has 800 scenes, which at 0.125 s each would take all the time allowed."""
    monkeypatch.setattr(warming, "usual_seconds", lambda _: seconds)
    monkeypatch.setattr(answers.helper, "shared_scene", lambda *_: b"a scene")
    warming.warm(course)
    entry = course.catalog.entries["knn"]
    for stop in stops(lesson("knn")).values():
        assert answers.ready(answers.Asked(course, entry, "scene", stop.setup.query))
    assert store.read(entry, setup("knn", {"noise": "0.1"}).query)
    assert bool(store.read(entry, setup("knn", FAR).query)) == far


def test_a_restart_learns_each_views_pace_again(course, monkeypatch):
    monkeypatch.setattr(warming, "SLOW_SECONDS", 60)
    warming.warm(course)
    monkeypatch.setattr(workload, "_SECONDS", {})
    warming.warm(course)
    assert workload.usual_seconds(kind_of(course.catalog.entries["knn"], setup("knn")))


def test_a_whole_view_has_each_scene_once():
    queries = [frozenset(one.query.items()) for one in whole_view(setup("knn"))]
    tables, metrics, scalings, samples = 3 * 3 + 1, 2, 2, 20
    assert len(queries) == len(set(queries)) == tables * metrics * scalings * samples
