"""Which of a visitor's columns a view learns from. Only training rows have a say."""

import numpy as np
import pandas as pd

from explainers.tables.kinds import Kind
from explainers.tables.telling import ranked, telling_pair
from explainers.tables.usable import with_columns
from lessonkit.declaration.dataset import Needs
from lessonkit.own.asking import Asking, quoted
from lessonkit.own.table import OwnTable

# Squares and products of values outside this range overflow, or vanish.
SMALLEST_SPREAD, LARGEST_VALUE = 1e-30, 1e30
MOST_LEVELS, FEWEST_IN_A_LEVEL = 8, 3
# The share of rows that must be left, when those with a gap in any feature are gone.
COMPLETE_SHARE = 0.6
CONSTANT, HUGE, SPARSE = "constant", "too large to compute with", "mostly empty"


def choose(
    own: OwnTable,
    needs: Needs,
    rows: pd.Index,
    training: pd.Index,
    target: pd.Series | None,
    asking: Asking,
) -> pd.DataFrame:
    """The features, in these rows. They may still have gaps."""
    table = _candidates(own, needs, rows, None if target is None else str(target.name), asking)
    if needs.categories == "onehot":
        table = _one_hot(table, training, asking)
    least, most = needs.features
    if table.shape[1] < least:
        kind = {None: "numeric ", "only": "category ", "onehot": ""}[needs.categories]
        raise ValueError(
            f"It needs {least} or more {kind * (not needs.mixed)}features that vary; "
            f"you have {table.shape[1]}."
        )
    if table.shape[1] == least and not needs.gaps:  # there is nothing to choose, as in a drawing
        names = list(table.columns)
    else:
        names = _chosen(own, needs, table.loc[training], target, asking)
    if len(names) < len(own.features) or needs.categories == "onehot":
        how = ", the most telling" if most > 2 and len(names) == most < table.shape[1] else ""
        asking.notes.insert(0, f"Using {quoted(names, 12)}{how}.")
    return with_columns(table, names)


def flaw(column: pd.Series) -> str:
    """Why nothing can be learnt from this column, if so."""
    if column.dtype.kind not in "iuf":
        return CONSTANT if column.nunique() < 2 else ""
    values = column.to_numpy(float)
    values = values[np.isfinite(values)]
    if not len(values):
        return SPARSE
    if (size := np.abs(values).max()) > LARGEST_VALUE:
        return HUGE
    return "" if np.ptp(values) > max(SMALLEST_SPREAD, size * 1e-13) else CONSTANT


def _candidates(
    own: OwnTable, needs: Needs, rows: pd.Index, target: str | None, asking: Asking
) -> pd.DataFrame:
    kinds: list[Kind] = [] if needs.categories == "only" else ["quantity"]
    if needs.categories or needs.mixed:
        kinds.append("category")
    table = own.columns([name for name in own.of_kind(*kinds) if name != target], rows)
    flaws = {str(name): flaw(column) for name, column in table.items()}
    filled = table.notna().mean()
    least_filled = 0 if needs.mixed else 0.2 if needs.gaps else 0.5
    sparse = [name for name in table if filled[name] < least_filled and not flaws[name]]
    if sum(not reason for reason in flaws.values()) - len(sparse) >= needs.features[0]:
        flaws |= dict.fromkeys(sparse, SPARSE)
    for reason in (SPARSE, CONSTANT, HUGE):
        if names := [name for name in flaws if flaws[name] == reason]:
            asking.notes.append(f"Skipped as {reason} here: {quoted(names)}.")
    unused = [name for name in own.of_kind("category") if name not in (target, own.target)]
    if unused and "category" not in kinds:
        asking.notes.append(f"This view takes only numbers, so not {quoted(unused, 3)}.")
    return with_columns(table, [name for name in flaws if not flaws[name]])


def _one_hot(table: pd.DataFrame, training: pd.Index, asking: Asking) -> pd.DataFrame:
    """A 0/1 column for each common level but the first. The rest are 0 throughout, as that is."""
    columns, pooled = {}, []
    for name, column in table.items():
        if column.dtype.kind in "iuf":
            columns[name] = column
            continue
        column = column.fillna("(missing)")
        sizes = column[training].value_counts().sort_index()
        levels = sorted(sizes[sizes >= FEWEST_IN_A_LEVEL].nlargest(MOST_LEVELS).index)
        if len(levels) < len(sizes):
            pooled.append(name)
        # With rare levels to stand as the reference, a lone common one still has something to say.
        for level in levels[1:] or levels[: len(sizes) - 1]:
            if (title := f"{name} = {level}") not in table:
                columns[title] = (column == level).astype(float)
    if pooled:
        asking.notes.append(f"The rarer categories of {quoted(pooled, 3)} get no column.")
    return pd.DataFrame(columns, table.index)


def _chosen(
    own: OwnTable, needs: Needs, training: pd.DataFrame, target: pd.Series | None, asking: Asking
) -> list[str]:
    seen = training.replace([np.inf, -np.inf], np.nan)
    answers = None if target is None else target[seen.index]
    if needs.features[1] <= 2 and needs.categories != "onehot" and not needs.mixed:
        return _axes(own, needs, seen, answers, asking)
    return _many(needs, seen, answers, asking)


def _axes(
    own: OwnTable, needs: Needs, seen: pd.DataFrame, answers: pd.Series | None, asking: Asking
) -> list[str]:
    """The one or two columns that the view draws."""
    names, count = list(seen.columns), min(needs.features[1], seen.shape[1])
    gappy = [name for name in names if needs.gaps and seen[name].isna().any()]
    if len(names) == count:
        return sorted(names, key=lambda name: name not in gappy)
    if count == 1 or gappy:
        pair = [ranked(seen[gappy or names], answers, as_axes=True)[0]]
    else:
        pair = list(telling_pair(seen, answers))
    first = asking.column(
        "column1", "Column" if count == 1 else "First column", own, names, pair[0]
    )
    if count == 1:
        return [first]
    partner = pair[1] if pair[:-1] == [first] else telling_pair(seen, answers, first)[1]
    others = [name for name in names if name != first]
    return [first, asking.column("column2", "Second column", own, others, partner)]


def _many(needs: Needs, seen: pd.DataFrame, answers: pd.Series | None, asking: Asking) -> list[str]:
    """As many as the view takes, but none whose gaps would cost too many rows."""
    least, most = needs.features
    gaps = seen.isna()
    names = ranked(seen, answers) if seen.shape[1] > most else list(gaps.sum().sort_values().index)
    if needs.gaps:
        names.sort(key=lambda name: not gaps[name].any())
    taken: list[str] = []
    costly, complete = [], np.ones(len(seen), dtype=bool)
    for name in names:
        if len(taken) == most:
            break
        left = complete if needs.gaps or needs.mixed else complete & ~gaps[name].to_numpy()
        too_few = left.mean() < COMPLETE_SHARE or left.sum() < needs.rows[0]
        if too_few and left.sum() < complete.sum() and len(taken) >= least:
            costly.append(name)
        else:
            taken.append(name)
            complete = left
    if costly:
        asking.notes.append(f"Skipped for having too many gaps: {quoted(costly)}.")
    return [name for name in seen if name in taken]
