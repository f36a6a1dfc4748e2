"""What the app's routes answer, and what may be cached."""

import gzip
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import orjson
import pandas as pd
import pytest

from lessonkit.computing import store
from lessonkit.course.catalog import Entry
from lessonkit.own.belongings import belongings, forget
from lessonkit.own.table import OwnTable
from lessonkit.web import adapter, answers
from tests.lessons import CATALOG, COURSE, lesson

TOKEN = "a" * 32
pytestmark = pytest.mark.usefixtures("cold")


def asked(slug, kind="scene", token="", **link):
    return answers.Asked(COURSE, CATALOG.entries[slug], kind, link, token)


def read(reply):
    return orjson.loads(gzip.decompress(reply.body))


def test_links_that_differ_only_in_spelling_share_one_scene_which_holds_no_reading():
    first = answers.answer(asked("knn", seed="17"))
    assert answers.ready(asked("knn", seed="17", dataset="moons", noise="nonsense")) is first
    assert answers.ready(asked("knn", seed="18", dataset="rings", noise="0.1")) is None
    assert lesson("knn").text[:40].encode() not in gzip.decompress(first.body)


def test_a_visitors_scene_needs_their_token_and_is_never_kept(tmp_path, monkeypatch):
    table = pd.DataFrame(
        {"x": range(40), "y": [n * n % 11 for n in range(40)], "c": ["p", "q"] * 20}
    )
    belongings(TOKEN).tables["own"] = OwnTable(table, ["x", "y"], "c")
    for kind in ("scene", "csv", "listings"):
        mine = answers.answer(asked("knn", kind, TOKEN, dataset="own"))
        assert mine.headers["cache-control"] == "no-store" and b"problem" not in gzip.decompress(
            mine.body
        )
        assert answers.ready(asked("knn", kind, TOKEN, dataset="own")) is None
    for token in ("", "b" * 32):
        assert read(answers.answer(asked("knn", token=token, dataset="own")))["lacking"]
    forget(TOKEN)
    assert list(tmp_path.iterdir()) == []


def test_a_lesson_that_raises_gets_a_message_and_leaves_the_others_working(monkeypatch, caplog):
    monkeypatch.setattr(store, "read", lambda *_: None)
    load, knn = Entry.load, lesson("knn")
    broken = replace(knn, views=[replace(knn.views[0], scene=lambda *_: 1 / 0)])
    monkeypatch.setattr(Entry, "load", lambda entry: broken if entry.slug == "knn" else load(entry))
    failed = answers.answer(asked("knn", seed="19"))
    assert (failed.status, read(failed)["problem"]) == (500, answers.FAULT)
    assert read(failed)["controls"], "the visitor can still choose something else"
    assert "knn failed with ZeroDivisionError" in caplog.text
    assert answers.ready(asked("knn", seed="19")) is None
    assert read(answers.answer(asked("xor")))["panels"]


@pytest.mark.parametrize("use", [adapter.release_uploads, adapter.watch_session])
def test_a_moved_part_of_streamlit_is_logged_and_stops_nothing(use, monkeypatch, caplog):
    monkeypatch.delattr("streamlit.runtime.scriptrunner.get_script_run_ctx")
    monkeypatch.delattr("streamlit.runtime.get_instance")
    use()
    assert "This Streamlit cannot" in caplog.text


def test_a_restart_finds_shared_scenes_on_disk_but_none_with_a_placed_point(tmp_path):
    plain, placed = asked("knn", seed="16"), asked("knn", seed="16", probe="0.25,0.5")
    bodies = [answers.answer(one).body for one in (plain, placed)]
    assert placed.key not in answers._SHARED and answers.ready(placed).body == bodies[1]
    answers._SHARED.clear()
    assert answers.ready(plain).body == bodies[0]
    assert [file.read_bytes() for file in tmp_path.iterdir()] == bodies[:1]


def test_the_store_drops_its_oldest_scenes_and_nothing_else(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "MOST_BYTES", 250)
    (tmp_path / "theirs.gz").write_bytes(bytes(1000))
    knn = CATALOG.entries["knn"]
    for seed in range(5):
        store.keep(knn, {"seed": seed}, bytes(100))
        os.utime(store.path_of(knn, {"seed": seed}), (seed, seed))
    assert [seed for seed in range(5) if store.read(knn, {"seed": seed})] == [3, 4]
    assert (tmp_path / "theirs.gz").exists()


def test_a_guess_starts_no_training_and_gives_way_to_a_class(monkeypatch):
    slow = replace(asked("neural-network", batch="5", seed="13"), ahead=True)
    assert answers.answer(slow).status == 204
    monkeypatch.setattr(answers.helper, "head_count", lambda: 300)
    assert answers.ready(replace(asked("knn"), ahead=True)).headers["retry-after"]


def test_a_stroke_does_not_wait_for_its_visitors_file():
    body = {"tool": "add", "label": "Class A", "start": [0, 0], "end": [0, 0], "reach": [1, 1]}
    stroke = replace(asked("knn", "draw", TOKEN), body=orjson.dumps(body))
    with ThreadPoolExecutor(1) as strokes:
        with belongings(TOKEN).lock:
            refused = strokes.submit(answers.answer, stroke).result(timeout=30)
        assert "still being read" in read(refused)["problem"]
        assert read(strokes.submit(answers.answer, stroke).result())["dataset"] == "drawn"
    forget(TOKEN)
