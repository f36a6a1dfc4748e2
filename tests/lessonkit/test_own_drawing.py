import gc
import time

import numpy as np
import pandas as pd
import pytest

from lessonkit.own import belongings, drawing, fitting
from lessonkit.own.belongings import Belongings
from lessonkit.own.table import OwnTable
from tests.lessons import lesson, setup


@pytest.fixture
def kept():
    return Belongings()


def opened(kept, slug, dataset=None, **link):
    view = next(view for view in lesson(slug).views if view.needs)
    link |= {"view": view.name} | ({"dataset": dataset} if dataset else {})
    return setup(slug, link, kept.tables)


def draw(kept, slug, dataset=None, tool="add", label="Class A", at=(0.1, 0.2), to=None, **link):
    stroke = {"tool": tool, "label": label, "start": at, "end": to or at, "reach": [0.05, 0.05]}
    return drawing.apply(kept, opened(kept, slug, dataset, **link), stroke)


def offer(kept, slug, dataset=None):
    shown = opened(kept, slug, dataset)
    return drawing.offer(shown, shown.dataset(), drawing.can_undo(kept, shown))


def points(data):
    return set(data.features.itertuples(index=False, name=None))


def test_a_new_point_trains_and_leaves_the_split_alone(kept):
    before = opened(kept, "knn").dataset()
    assert draw(kept, "knn") == ("drawn", "")
    training, held = opened(kept, "knn", "drawn").dataset().parts
    assert set(held) == set(before.parts[1])
    assert set(training) == {*before.parts[0], len(before.features)}


def test_another_split_of_a_drawing_is_steady_too(kept):
    draw(kept, "knn")
    first, before = (opened(kept, "knn", "drawn", seed=seed).dataset() for seed in "12")
    draw(kept, "knn", "drawn", seed="2")
    after = opened(kept, "knn", "drawn", seed="2").dataset()
    assert set(first.parts[1]) != set(before.parts[1]) == set(after.parts[1])


def test_a_new_class_stays_on_offer_while_too_small_to_show(kept):
    assert offer(kept, "knn") == {"classes": ["Class A", "Class B", "Class C"], "undo": False}
    assert "once it has 2 points" in draw(kept, "knn", label="Class C")[1]
    for place in range(4):
        assert offer(kept, "knn", "drawn")["classes"][:3] == ["Class A", "Class B", "Class C"]
        assert draw(kept, "knn", "drawn", label="Class C", at=(place, 1)) == ("drawn", "")
    assert (opened(kept, "knn", "drawn").dataset().target == "Class C").sum() == 5


def test_a_point_added_without_classes_takes_its_nearest_points(kept):
    draw(kept, "knn", label="Class B", at=(9, 9))
    assert offer(kept, "k-means", "drawn")["classes"] == []
    _, notice = draw(kept, "k-means", "drawn", label="", at=(9, 8))
    assert "“Class B”" in notice
    data = opened(kept, "logistic-regression", "drawn").dataset()
    assert data.classes == ["Class A", "Class B"]
    assert data.table.iloc[-1].tolist() == [9, 8, "Class B"]


def test_a_stroke_elsewhere_starts_a_new_drawing_and_undo_is_per_drawing(kept):
    draw(kept, "knn")
    first = kept.tables["drawn"]
    name, notice = draw(kept, "knn", "rings")
    assert name == "drawn2" and "still in the Data menu" in notice
    assert kept.tables["drawn"] is first
    draw(kept, "knn", "drawn", at=(1, 1))
    assert draw(kept, "knn", "drawn2", "undo") == ("rings", "")
    assert list(kept.tables) == ["drawn"]
    assert draw(kept, "knn", "drawn", "undo") == ("drawn", "")
    pd.testing.assert_frame_equal(kept.tables["drawn"].table, first.table)
    with pytest.raises(ValueError, match="nothing to undo"):
        draw(kept, "knn", "rings", "undo")


def test_only_the_strokes_that_can_be_undone_count_against_the_budget(kept, monkeypatch):
    monkeypatch.setattr(belongings, "UNDO_STEPS", 3)
    draw(kept, "knn")
    history = kept.histories["drawn"]
    for tool, steps in zip(["add"] * 4 + ["undo"] * 3, [2, 3, 3, 3, 2, 1, 0], strict=True):
        draw(kept, "knn", "drawn", tool)
        assert len(history.earlier) == steps
        assert kept.sizes()[id(history)] == len(b"".join(history.earlier))


def test_earlier_strokes_leave_the_garbage_collector_nothing_to_visit(kept):
    for dataset in (None, "drawn", "drawn"):
        draw(kept, "knn", dataset)
    assert [gc.is_tracked(step) for step in kept.histories["drawn"].earlier] == [False] * 3


def test_the_tenth_drawing_is_refused(kept):
    assert [draw(kept, "knn")[0] for _ in range(9)][-1] == "drawn9"
    with pytest.raises(ValueError, match="9 drawings"):
        draw(kept, "knn")


def test_a_long_drawings_sample_keeps_its_rows_and_shows_what_was_drawn(kept):
    draw(kept, "knn", at=(0.0, 0.0))
    drawn = {(0.0, 0.0)}
    for place in range(1, 6):
        before = points(opened(kept, "hierarchical-clustering", "drawn").dataset())
        draw(kept, "hierarchical-clustering", "drawn", at=(place / 7, 0.5))
        drawn.add((place / 7, 0.5))
        after = points(opened(kept, "hierarchical-clustering", "drawn").dataset())
        assert drawn <= after and len(after) == 150 and len(before - after) == 1


def test_strokes_land_on_the_columns_shown(kept):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 3)), columns=list("abc"))
    kept.tables["own"] = OwnTable(table.assign(kind=["x", "y"] * 20), list("abc"), "kind")
    axes = {"column1": "3", "column2": "1"}
    draw(kept, "knn", "own", "move", at=(table.c[5], table.a[5]), to=(7, 8), **axes)
    data = opened(kept, "knn", "drawn", **axes).dataset()
    assert data.features.iloc[5].to_dict() == {"c": 7, "a": 8}
    assert list(data.features) == ["c", "a"]


def test_a_tracing_keeps_the_positive_class(kept):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 2)), columns=list("ab"))
    kept.tables["own"] = OwnTable(table.assign(kind=["x", "y"] * 20), list("ab"), "kind")
    draw(kept, "logistic-regression", "own", label="x", positive="1")
    assert opened(kept, "logistic-regression", "drawn", positive="1").dataset().positive == "x"


@pytest.mark.parametrize(
    "change",
    [
        {"tool": "burn"},
        {"tool": ["add"]},
        {"label": "Class Z"},
        {"label": {}},
        {"end": [float("nan"), 0]},
        {"end": [10**400, 0]},
        {"end": ["1", "2"]},
        {"start": None},
        {"reach": [0, 0]},
        {"tool": "remove", "start": [50, 50]},
    ],
)
def test_a_bad_stroke_changes_nothing(kept, change):
    stroke = {"tool": "add", "label": "Class A", "start": [0, 0], "end": [0, 0], "reach": [1, 1]}
    with pytest.raises(ValueError, match=r"not understood|Choose a class|no point there"):
        drawing.apply(kept, opened(kept, "knn"), stroke | change)
    assert not kept.tables and not kept.histories


def test_a_full_server_refuses_a_stroke(kept, monkeypatch):
    monkeypatch.setattr(belongings, "BUDGET", 100)
    with pytest.raises(ValueError, match="no room"):
        draw(kept, "knn")
    assert not kept.tables


def test_strokes_count_everyones_data_once_a_second_and_so_notice_a_full_server(kept, monkeypatch):
    counts = []
    monkeypatch.setattr(belongings, "bytes_held", lambda: counts.append(1) or belongings.BUDGET)
    belongings.bytes_lately_held.cache_clear()
    try:
        began = time.monotonic()
        for _ in range(10):
            with pytest.raises(ValueError, match="no room"):
                draw(kept, "knn")
        assert len(counts) <= 1 + time.monotonic() - began
    finally:
        belongings.bytes_lately_held.cache_clear()


def test_a_stroke_fits_its_table_for_the_scene_that_follows(kept, monkeypatch):
    """The stage's link leaves out a menu that nobody has touched, such as the positive class."""
    name, _ = draw(kept, "svm")
    draw(kept, "svm", name)
    monkeypatch.setattr(fitting, "_attempt", None)
    assert opened(kept, "svm", name).dataset().classes == ["Class A", "Class B"]
