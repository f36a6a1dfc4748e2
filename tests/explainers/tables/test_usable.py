import numpy as np
import pandas as pd
import pytest

from explainers.tables import usable_rows
from explainers.tables.usable import as_labels, with_columns


def test_usable_rows_accounts_for_each_row_left_out():
    table = pd.DataFrame(
        {"x": [1, np.nan, np.inf, 4, 5, 6], "c": ["Yes", "Yes", "Yes", "YES", "no", None]}
    )
    rows = usable_rows(table, ["x", "c"], classes="c", per_class=2)
    assert rows.x.tolist() == [1, 4] and rows.c.nunique() == 1
    assert [note[-2] for note in rows.attrs["notes"] if note.startswith("Rows")] == ["2", "1", "1"]


def test_a_sample_is_fixed_in_order_and_keeps_each_class():
    table = pd.DataFrame({"c": ["many"] * 7000 + ["some"] * 2997 + ["few"] * 3})
    rows = usable_rows(table, ["c"], classes="c", per_class=2, max_rows=100)
    assert rows.equals(usable_rows(table, ["c"], classes="c", per_class=2, max_rows=100))
    assert rows.index.is_monotonic_increasing
    assert rows.c.value_counts().to_dict() == {"many": 69, "some": 29, "few": 2}


def test_labels_are_text_and_gaps_stay_gaps():
    labels = as_labels(pd.Series([2.0, np.nan, 0.5]))
    assert labels.isna().tolist() == [False, True, False]
    assert labels.dropna().tolist() == ["2", "0.5"]


@pytest.mark.parametrize("names", [["a", "b"], ["b", "a"], ["b"]])
def test_taking_columns_never_shares_a_change_with_the_table(names):
    table = pd.DataFrame({"a": [1, 2], "b": [3, 4]})
    taken = with_columns(table, names)
    pd.testing.assert_frame_equal(taken, table[names])
    taken["b"], taken.iloc[0, 0] = 0, 0
    assert table.to_numpy().tolist() == [[1, 3], [2, 4]]
