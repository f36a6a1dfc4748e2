import io
import secrets

import numpy as np
import pandas as pd
import pytest

from explainers.tables.limits import MAX_BYTES
from lessonkit.own import belongings as store
from lessonkit.own.loading import correct, load, use

GOOD = b"id;width;height;price\n1;1,5;7;10\n2;2,5;9;14\n3;2,0;4;19\n4;3,5;6;12\n"
PROSE = b"Dear all,\nthe table that I promised is late.\nIt will come, I hope, on Monday.\n"


@pytest.fixture
def new_tab(monkeypatch):
    monkeypatch.setattr(store, "_BY_TOKEN", {})
    monkeypatch.setattr(store, "_SEEN", {})
    return lambda: store.belongings(secrets.token_hex(16))


@pytest.fixture
def kept(new_tab):
    kept = new_tab()
    assert load(kept, GOOD, "good.csv")
    return kept


def numbers(seed, rows=2000):
    values = np.random.default_rng(seed).normal(size=(rows, 5)).round(4)
    return pd.DataFrame(values, columns=list("abcde")).to_csv(index=False).encode()


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b" \n",
        PROSE,
        b"One line.\nAnother.\nA third.",
        b"PK\x03\x04\0\0",
        b"1" * (MAX_BYTES + 1),
    ],
    ids=["empty", "blank", "prose", "lines", "zip", "large"],
)
def test_a_bad_file_leaves_the_good_table_and_its_corrections(kept, content):
    correct(kept, kept.upload, "decimal", ",")
    table = kept.tables["own"]
    assert not load(kept, content, "bad.csv")
    assert kept.tables["own"] is table and kept.upload.options == {"decimal": ","}
    assert kept.refusal or kept.pending.problem


def test_a_file_that_needs_a_correction_takes_over_once_it_has_it(kept):
    assert not load(kept, b"a\tb\n1,234\t5\n2,500\t6", "new.tsv")
    correct(kept, kept.pending, "decimal", ",")
    assert kept.pending is None and kept.tables["own"].table.a.tolist() == [1.234, 2.5]


def test_choices_outlast_a_new_reading(kept):
    upload = kept.upload
    upload.choose_target("width")
    upload.choose_features(["id", "price"])
    upload.choose_kind("price", "category")
    for option, value in [("decimal", ","), ("header_row", 0), ("header_row", None)]:
        correct(kept, upload, option, value)
    own = kept.tables["own"]
    assert (own.target, own.features) == ("width", ["id", "price"])
    assert (own.kind("id"), own.kind("price")) == ("quantity", "category")


def test_a_column_marked_as_an_identifier_is_not_used(kept):
    for name in ("height", "price"):
        kept.upload.choose_kind(name, "identifier")
    use(kept, kept.upload)
    assert (kept.tables["own"].target, kept.tables["own"].features) == (None, ["width"])


def test_a_correction_that_fails_leaves_the_table(kept):
    table = kept.tables["own"]
    correct(kept, kept.upload, "header_row", 90)
    assert kept.upload.problem and kept.tables["own"] is table


def test_a_header_row_belongs_to_its_sheet(kept):
    with pd.ExcelWriter(file := io.BytesIO()) as book:
        for sheet in ("One", "Two"):
            pd.read_csv(io.BytesIO(numbers(0, 9))).to_excel(book, sheet_name=sheet, index=False)
    load(kept, file.getvalue(), "book.xlsx")
    lengths = []
    for option, value in [("header_row", 3), ("sheet", "Two"), ("sheet", "One"), ("sheet", None)]:
        correct(kept, kept.upload, option, value)
        lengths.append(len(kept.tables["own"].table))
    assert lengths == [7, 9, 7, 7]


def test_equal_files_share_memory_and_nothing_else(new_tab):
    first, second = new_tab(), new_tab()
    load(first, numbers(0), "mine.csv")
    alone = store.bytes_held()
    load(second, numbers(0), "yours.csv")
    assert store.bytes_held() == alone > 2000 * 5 * 8
    assert second.tables["own"].table is first.tables["own"].table
    second.upload.choose_target("a")
    correct(second, second.upload, "header_row", 0)
    assert (first.upload.name, first.upload.own_table().target) == ("mine.csv", "e")


def test_a_full_server_refuses_any_file_alike_and_drops_none(new_tab, monkeypatch):
    first = new_tab()
    load(first, numbers(0), "first.csv")
    monkeypatch.setattr(store, "BUDGET", 1.2 * store.bytes_held())
    for seed in (0, 1):
        assert not load(other := new_tab(), numbers(seed), "next.csv")
        assert "no room" in other.refusal and not other.sizes()
    assert len(first.tables["own"].table) == 2000


def test_the_budget_holds_a_large_class_with_different_files(new_tab):
    content = numbers(0, 56_000)
    assert len(content) > 2_000_000
    load(new_tab(), content, "data.csv")
    assert 600 * store.bytes_held() < store.BUDGET


def test_the_next_sweep_lists_a_forgotten_tab_once_and_no_other(new_tab):
    leaving, staying = "a" * 32, "b" * 32
    kept = [store.belongings(token) for token in (leaving, staying)]
    store.forget(leaving)
    assert store.held_for(leaving) is not kept[0] and store.held_for(staying) is kept[1]
    assert [store.sweep(1000), store.sweep(1000)] == [[leaving], []]
