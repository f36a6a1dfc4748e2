"""Pick the rows of a table that a model can use, and account for the rest."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from explainers.arrays import check_count


def usable_rows(
    table: pd.DataFrame,
    columns: Sequence[str],
    *,
    classes: str | None = None,
    per_class: int = 1,
    max_rows: int | None = None,
    may_lack: Sequence[str] = (),
) -> pd.DataFrame:
    """These columns, in the rows where all are present and finite (but for those that `may_lack`).

    `classes` names a column of labels. It becomes text, and classes of fewer than `per_class` rows
    are left out. Past `max_rows`, the rows are sampled: always the same ones, in their order, with
    every class kept. `.attrs["notes"]` says how many rows went, and why.

    >>> table = pd.DataFrame({"x": [1, None, 3]})
    >>> usable_rows(table, ["x"]).attrs["notes"]
    ['Rows left out for a missing value: 1.']
    """
    if absent := [name for name in columns if name not in table]:
        raise ValueError(f"The table has no column “{absent[0]}”.")
    rows, notes = with_columns(table, columns), []

    def leave_out(faults: list[np.ndarray], reason: str) -> pd.DataFrame:
        if not (unusable := np.any(faults, axis=0)).any():
            return rows
        notes.append(f"Rows left out {reason}: {unusable.sum():,}.")
        return rows[~unusable]

    gaps = [pd.isna(column.array) for name, column in rows.items() if name not in may_lack]
    rows = leave_out(gaps, "for a missing value")
    floats = [column.to_numpy(float) for _, column in rows.items() if column.dtype.kind == "f"]
    rows = leave_out([*map(np.isinf, floats)], "for an infinite value")
    if classes is not None:
        rows[classes] = _labels(rows[classes], notes)
        codes, _ = pd.factorize(rows[classes], use_na_sentinel=False)
        rare = np.bincount(codes)[codes] < per_class
        rows = leave_out([rare], f"because their class has fewer than {per_class}")
    if max_rows is not None and len(rows) > max_rows:
        labels = pd.Series("", index=rows.index) if classes is None else rows[classes]
        check_count(max_rows, "max_rows", max(1, labels.nunique() * per_class))
        notes.append(f"Taking a fixed random sample of {max_rows:,} of the {len(rows):,} rows.")
        rows = rows.iloc[_sample(labels, max_rows, per_class)]
    rows = rows.copy()
    rows.attrs = {"notes": notes}
    return rows


def with_columns(table: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """`table[names]`, but far quicker where that is the whole table."""
    return table.copy(deep=False) if list(table) == list(names) else table[list(names)]


def as_labels(column: pd.Series) -> pd.Series:
    """The values as text, with 2.0 as "2". What is missing stays so."""
    if column.dtype.kind != "f":
        return column.astype("str")
    spelling = {
        value: repr(value).removesuffix(".0") for value in column.dropna().unique().tolist()
    }
    return column.map(spelling).astype("str")


def _labels(column: pd.Series, notes: list[str]) -> pd.Series:
    labels = as_labels(column)
    distinct = labels.dropna().unique()
    if len({label.lower() for label in distinct}) == len(distinct):
        return labels
    # "Yes" and "YES" are one class. Single or doubled letters, as in genotypes, are left apart.
    usual: dict[str, str] = {}
    spelling = {
        label: usual.setdefault(label.lower(), label) if len(set(label.lower())) > 1 else label
        for label in labels.value_counts().index
    }
    if all(label == chosen for label, chosen in spelling.items()):
        return labels
    notes.append("Labels that differ only in capitals are taken as one class.")
    return labels.map(spelling).astype("str")


def _sample(labels: pd.Series, size: int, per_class: int) -> np.ndarray:
    """Row places. Each class is spread evenly from 0 to 1, so any cut keeps the proportions."""
    shuffled = labels.reset_index(drop=True).sample(frac=1, random_state=0)
    rank = shuffled.groupby(shuffled).cumcount()
    priority = ((rank + 0.5) / shuffled.map(shuffled.value_counts())).mask(rank < per_class, 0)
    return np.sort(priority.sort_values(kind="stable").index[:size])
