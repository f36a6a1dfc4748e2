"""What a view predicts from a visitor's table: a quantity, its classes, or bands of a quantity."""

from itertools import pairwise

import numpy as np
import pandas as pd

from explainers.tables.columns import likely_quantity
from explainers.tables.kinds import MOST_CODED_CLASSES, words_of
from lessonkit.declaration.dataset import Needs
from lessonkit.own.asking import Asking
from lessonkit.own.table import OwnTable

MOST_BANDS = 5
MOST_TO_CHOOSE_FROM = 50
MANY_VALUES = 15
# A link numbers a drawing's classes apart, or a table's choice would carry over to its tracing.
FIRST_DRAWN = 101
RATINGS = {"quality", "rating", "score", "grade", "stars", "level", "count", "number"}
YES = {"yes", "y", "true", "t", "1", "positive", "pos", "present"}


def quantity(own: OwnTable, asking: Asking) -> pd.Series:
    """The target if it is a quantity, and otherwise the column that the visitor picks."""
    if own.target and own.kind(own.target) == "quantity":
        return own.column(own.target)
    glance = own.columns(own.of_kind("quantity"), own.glance)
    values, counts = glance.nunique(), glance.count()
    options = [name for name in glance if values[name] > 1]
    coded = [own.target] if own.target and own.table[own.target].dtype.kind in "iuf" else []
    if not options and not coded:
        but = f"“{own.target}” holds categories, and " if own.target else ""
        raise ValueError(f"It needs a quantity to predict, but {but}no column holds one.")
    if coded and (not options or RATINGS & set(words_of(coded[0]))):
        default = coded[0]
    else:
        filled = [name for name in options if 2 * counts[name] >= len(glance)] or options
        enough = min(MANY_VALUES, values[filled].max())
        default = likely_quantity([name for name in filled if values[name] >= enough])
    name = asking.column("predict", "Predict", own, [*options, *coded], default)
    if name in coded:
        return own.table[name].astype(float)
    if own.target:
        asking.notes.append(f"Predicting “{name}”, since “{own.target}” is not a quantity.")
    else:
        asking.notes.append(f"Predicting “{name}”.")
    return own.column(name)


def classes(own: OwnTable, needs: Needs, asking: Asking) -> tuple[pd.Series, tuple[str, ...]]:
    """Each row's class, and the classes' order where it is not that of their names."""
    name = own.target if has_classes(own) else _stand_in(own, asking)
    assert name is not None
    labels = own.column(name)
    order = own.tracing.classes if own.tracing else ()
    if own.kind(name) == "quantity":
        labels, order = _bands(labels, needs, asking)
    sizes = labels.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    common = sizes[sizes >= needs.per_class]
    least, most = needs.classes
    if len(common) < least:
        enough = f", but {len(common)} with {needs.per_class} or more rows" * (len(sizes) >= least)
        raise ValueError(f"{_wanted(needs)}, and “{name}” has {len(sizes):,}{enough}.")
    if most == 2 and len(common) <= MOST_TO_CHOOSE_FROM:
        return _two_classes(labels, common, order, FIRST_DRAWN if own.tracing else 1, asking)
    if len(common) > most:
        if 2 * common.iloc[:most].sum() < sizes.sum():
            raise ValueError(f"{_wanted(needs)}, and “{name}” has {len(sizes):,}.")
        asking.notes.append(f"Showing the {most} commonest of the {len(sizes):,} classes.")
        labels = labels[~labels.isin(sizes.index[most:])]
    return labels, order


def has_classes(own: OwnTable) -> bool:
    return own.target is not None and own.kind(own.target) == "category"


def _wanted(needs: Needs) -> str:
    least, most = needs.classes
    return f"It needs a target of {least if least == most else f'{least} to {most}'} classes"


def _stand_in(own: OwnTable, asking: Asking) -> str:
    """With no classes for a target: a quantity to cut into bands, or a column of categories."""
    counts = own.columns(own.of_kind("category"), own.glance).nunique()
    options = [str(name) for name, count in counts.items() if 2 <= count <= MOST_CODED_CLASSES]
    if own.target and own.kind(own.target) == "quantity":
        options.append(own.target)
    if not options:
        where = "Draw in a lesson that has them." if own.tracing else "Choose one on “Your data”."
        raise ValueError(f"It needs a target column of classes. {where}")
    name = asking.column("predict", "Predict", own, options, options[-1])
    if name != own.target:
        asking.notes.append(f"Predicting “{name}”.")
    return name


def _bands(values: pd.Series, needs: Needs, asking: Asking) -> tuple[pd.Series, tuple[str, ...]]:
    """Classes of about equal size, from low to high."""
    counts = range(max(2, needs.classes[0]), min(MOST_BANDS, needs.classes[1]) + 1)
    count = asking.number("bands", "Bands", {0: "None"} | {n: f"{n} bands" for n in counts}, 0)
    if not count:
        raise ValueError(
            f"“{values.name}” is a quantity, and this view predicts classes. "
            "To cut it into classes, from low to high, use the Bands menu."
        )
    values = values.where(np.isfinite(values))
    below_top = values[values < values.max()]
    if below_top.empty:
        raise ValueError(f"“{values.name}” is constant, so it cannot be cut into bands.")
    cuts = values.quantile(np.arange(1, count) / count, interpolation="lower")
    edges = np.unique([_rounded(cut, values) for cut in cuts.clip(upper=below_top.max())])
    spelt = [f"{edge:,.15g}" for edge in edges]
    between = [f"{low} to {high}" for low, high in pairwise(spelt)]
    names = (f"Low (up to {spelt[0]})", *between, f"High (over {spelt[-1]})")
    asking.notes.append(f"“{values.name}” is cut into {len(names)} bands, near its quantiles.")
    if between:
        asking.notes.append("A band includes its upper end.")
    labels = pd.Series(
        np.take(names, np.searchsorted(edges, values)), values.index, name=values.name
    )
    return labels.where(values.notna()), names


def _rounded(cut: float, values: pd.Series) -> float:
    """The cut in as few digits as leave all but a hundredth of the rows on their sides."""
    below = (values <= cut).sum()
    for digits in range(2, 13):
        short = float(f"{cut:.{digits}g}")
        inside = values.min() <= short < values.max()
        if inside and abs((values <= short).sum() - below) <= values.count() / 100:
            return short
    return cut


def _two_classes(
    labels: pd.Series, sizes: pd.Series, order: tuple[str, ...], first: int, asking: Asking
) -> tuple[pd.Series, tuple[str, ...]]:
    """The negative class, or all the rest, and then the positive one."""
    names = [name for name in order if name in sizes] or sorted(sizes.index)
    if order:
        default = names[1]
    else:
        rarest = min(reversed(names), key=lambda name: sizes[name])
        yes = [name for name in names if name.lower() in YES]
        default = (yes or [rarest])[0] if len(names) == 2 else sizes.index[0]
    options = dict(enumerate(names, start=first))
    number = asking.number("positive", "Positive class", options, first + names.index(default))
    positive = options[number]
    if len(names) == 2:
        return labels, (*(name for name in names if name != positive), positive)
    rest = f"Not {positive}"
    asking.notes.append(f"“{positive}” is set against all the other classes.")
    return labels.where((labels == positive) | labels.isna(), rest), (rest, positive)
