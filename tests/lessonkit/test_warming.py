"""What the server computes before anyone asks."""

import pytest

from lessonkit.computing import store
from lessonkit.course.course_file import read_course
from lessonkit.story.stops import stops
from lessonkit.web import answers, warming
from tests.lessons import CATALOG, lesson, setup


@pytest.mark.parametrize("seconds", [0.01, 0.1, 1])
def test_a_story_is_stored_ahead_and_a_slow_views_neighbours_too(tmp_path, monkeypatch, seconds):
    monkeypatch.setenv("ML_EXPLAINERS_SCENES", str(tmp_path))
    monkeypatch.setattr(warming, "usual_seconds", lambda _: seconds)
    monkeypatch.setattr(warming.trainer, "get_ready", lambda: None)
    (tmp_path / "course.toml").write_text('lessons = [{ slug = "knn" }]')
    warming.warm(course := read_course(CATALOG, tmp_path / "course.toml"))
    entry = course.catalog.entries["knn"]
    for stop in stops(lesson("knn")).values():
        assert answers.ready(answers.Asked(course, entry, "scene", stop.setup.query))
    assert bool(store.read(entry, setup("knn", {"noise": "0.1"}).query)) == (seconds >= 0.1)
    assert bool(store.read(entry, setup("knn", {"seed": "17"}).query)) == (seconds == 1)
    assert not store.read(entry, setup("knn", {"dataset": "rings", "seed": "9"}).query)
