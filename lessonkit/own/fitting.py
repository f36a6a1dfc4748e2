"""Fit a visitor's table to what a view needs, or say why it does not suit."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from explainers.tables import usable_rows
from lessonkit.declaration.controls import Choice
from lessonkit.declaration.dataset import Dataset, Needs
from lessonkit.own import features, rows, targets
from lessonkit.own.asking import MENUS, Asking, quoted
from lessonkit.own.table import OwnTable

# A whole class asks for many samples of a published table at once.
KEPT_FITS, KEPT_PUBLISHED_FITS = 4, 200


@dataclass(frozen=True)
class Fitting:
    """A dataset and the table's `rows` that it holds, or the `problem`. Either way, the menus."""

    menus: Mapping[str, Choice[Any]]
    data: Dataset | None = None
    rows: pd.Index | None = None
    problem: str = ""
    size: int = 0  # in bytes, roughly


def fitting(
    own: OwnTable,
    needs: Needs,
    chosen: Mapping[str, Any] | None = None,
    held_share: float | None = None,
    seed: int = 1,
) -> Fitting:
    """`chosen` holds the menus' values. `held_share` and `seed` say how the view splits rows."""
    link = {name: str(value) for name, value in (chosen or {}).items() if name in MENUS}
    if found := own.fits.get((needs, held_share, seed, *sorted(link.items()))):
        return found
    found = _attempt(own, needs, link, held_share, seed)
    if len(own.fits) >= 3 * (KEPT_PUBLISHED_FITS if own.published else KEPT_FITS):
        own.fits.clear()
    # A link is asked for again with its defaults filled in, or left out.
    defaults = {name: str(menu.initial) for name, menu in found.menus.items()}
    filled = {name: link.get(name, default) for name, default in defaults.items()}
    for spelling in (link, filled, dict(filled.items() - defaults.items())):
        own.fits[needs, held_share, seed, *sorted(spelling.items())] = found
    return found


def menus(
    own: OwnTable,
    needs: Needs,
    chosen: Mapping[str, Any] | None = None,
    held_share: float | None = None,
    seed: int = 1,
) -> Mapping[str, Choice[Any]]:
    """The settings that this table adds to a view, by name, even if it does not suit as it is."""
    return fitting(own, needs, chosen, held_share, seed).menus


def fit(
    own: OwnTable,
    needs: Needs,
    chosen: Mapping[str, Any] | None = None,
    held_share: float | None = None,
    seed: int = 1,
) -> Dataset:
    """The dataset that the view gets. Raises `ValueError` with the reason if there is none."""
    found = fitting(own, needs, chosen, held_share, seed)
    if found.data is None:
        raise ValueError(found.problem)
    return found.data


def _attempt(
    own: OwnTable, needs: Needs, link: Mapping[str, str], share: float | None, seed: int
) -> Fitting:
    if needs.target == "either":
        needs = replace(needs, target="class" if targets.has_classes(own) else "number")
    if needs.target == "class-if-any":
        if targets.has_classes(own):
            with suppress(ValueError):
                return _fit(own, replace(needs, target="class"), Asking(link), share, seed)
        needs = replace(needs, target=None)
    asking = Asking(link)
    try:
        return _fit(own, needs, asking, share, seed)
    except ValueError as error:
        losses = [note for note in asking.row_notes if "left out" in note]
        return Fitting(asking.menus, problem=" ".join([str(error), *asking.notes, *losses]))


def _fit(own: OwnTable, needs: Needs, asking: Asking, share: float | None, seed: int) -> Fitting:
    target, order = None, tuple[str, ...]()
    if needs.target == "class":
        target, order = targets.classes(own, needs, asking)
    elif needs.target == "number":
        target = targets.quantity(own, asking)
    shown = rows.shown(own, needs, target, asking.row_notes)
    _check_length(len(shown), needs)
    held = pd.Series(False, shown)
    if share is not None:
        held = rows.held_back(own, needs, shown, target, share, seed)
    table = features.choose(own, needs, shown, held.index[~held], target, asking)
    names = list(table.columns)
    if target is not None:
        table = pd.concat([table, target[shown]], axis=1)
    table = _complete(table, names, needs, held, share, asking.row_notes)
    _check(table, needs)
    held = held[held.index.isin(table.index)]
    places = table.index.get_indexer(held.index)
    if (
        share is not None
        and len(table) < len(shown)
        and not rows.is_sound(held, None, needs, share)
    ):
        raise ValueError("Too few complete rows are left to hold some back.")
    size = f"{own.published or 'Your data'}: {len(table):,} rows."
    data = Dataset(
        table.iloc[:, : len(names)].reset_index(drop=True),
        None if target is None else table.iloc[:, -1].reset_index(drop=True),
        " ".join([size, *asking.notes, *asking.row_notes]),
        split=None if share is None else (places[~held], places[held]),
        private=True,
        published=bool(own.published),
        order=order,
    )
    return Fitting(asking.menus, data, table.index, size=8 * data.features.size)


def _complete(
    table: pd.DataFrame,
    names: list[str],
    needs: Needs,
    held: pd.Series,
    share: float | None,
    notes: list[str],
) -> pd.DataFrame:
    """Without the rows that lack a feature, nor any class that this leaves too small."""
    may_lack = names if needs.mixed or needs.gaps else []
    kept = usable_rows(table, list(table.columns), may_lack=may_lack)
    notes += kept.attrs.pop("notes")
    if needs.target != "class" or len(kept) == len(table):
        return kept
    labels = kept.iloc[:, -1]
    sizes = labels.value_counts()
    thin = set(sizes.index[sizes < needs.per_class])
    if share is not None:
        thin.update(rows.thin_classes(held[kept.index], labels, needs, share))
    if thin:
        notes.append(f"Classes left out for having too few complete rows: {quoted(sorted(thin))}.")
    return kept[~labels.isin(thin)]


def _check_length(count: int, needs: Needs) -> None:
    if count < needs.rows[0]:
        raise ValueError(f"It needs {needs.rows[0]} or more rows; you have {count}.")


def _check(table: pd.DataFrame, needs: Needs) -> None:
    _check_length(len(table), needs)
    if needs.target == "class" and (count := table.iloc[:, -1].nunique()) < needs.classes[0]:
        raise ValueError(f"It needs {needs.classes[0]} or more classes; {count} can be used.")
    for name, column in table.items():
        if reason := features.flaw(column):
            raise ValueError(f"“{name}” is {reason} in the rows that can be used.")
