"""Add, move, relabel and remove points, and undo that."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from typing import Any

from lessonkit.computing.setup import Setup
from lessonkit.declaration.dataset import Dataset
from lessonkit.own.belongings import Belongings, History, bytes_lately_held, check_room
from lessonkit.own.fitting import fit, fitting
from lessonkit.own.names import MOST_DRAWINGS, drawing_name, label_of
from lessonkit.own.strokes import Stroke, drawn_on
from lessonkit.own.table import OwnTable, Tracing


def offer(setup: Setup, data: Dataset | None, can_undo: bool) -> dict[str, Any] | None:
    """The classes that can be drawn, and whether a stroke can be undone. None if nothing can be."""
    if data is None or not _is_drawable(setup, data):
        return None
    return {"classes": _on_offer(setup, data), "undo": can_undo}


def can_undo(kept: Belongings, setup: Setup) -> bool:
    history = kept.histories.get(setup.values.get("dataset", ""))
    return bool(history and history.earlier)


def apply(kept: Belongings, setup: Setup, stroke: Mapping[str, Any]) -> tuple[str, str]:
    """Make a browser's stroke. Returns the Data menu's value to show next, and a notice or "".

    A `ValueError` says why nothing was changed.
    """
    with kept.lock:
        name = setup.values.get("dataset", "")
        if isinstance(stroke, Mapping) and stroke.get("tool") == "undo":
            return _undo(kept, name), ""
        # An earlier stroke may have changed the drawing since this setup was made.
        own = kept.tables.get(name, setup.lesson.tables.get(name))
        return _draw(kept, replace(setup, own=own), Stroke.of(stroke))


def traced(data: Dataset, held_share: float | None = None, seed: int = 1) -> OwnTable:
    """A copy of a dataset, to draw on. `held_share` and `seed` are what it was split by."""
    axes = _axes(data)
    tracing = Tracing(len(data.features), tuple(data.classes))
    if data.split is not None:
        tracing = replace(tracing, held=frozenset(data.split[1].tolist()), split=(held_share, seed))
    return OwnTable(
        data.table.astype(dict.fromkeys(axes, float)).reset_index(drop=True),
        list(data.features),
        None if data.target is None else str(data.target.name),
        kinds=dict.fromkeys(axes, "quantity"),
        tracing=tracing,
    )


def _axes(data: Dataset) -> list[str]:
    """Two features, or else the only one and the target."""
    return list((data.features if data.features.shape[1] > 1 else data.table).columns[:2])


def _is_drawable(setup: Setup, data: Dataset) -> bool:
    """Whether a point on a plane, with its class, says all there is about a row."""
    axes = data.features if data.classes else data.table
    numeric = axes.shape[1] == 2 and all(dtype.kind in "iuf" for dtype in axes.dtypes)
    return numeric and setup.view.needs is not None and "dataset" in setup.offered


def _on_offer(setup: Setup, data: Dataset) -> list[str]:
    """The classes, even those with too few points to show, and a new one if the view can take it."""
    needs, tracing = setup.view.needs, setup.own and setup.own.tracing
    if needs is None or needs.target is None or not data.classes:
        return []
    classes = list(tracing.classes) if tracing else data.classes
    if len(classes) >= needs.classes[1]:
        return classes
    names = (f"Class {chr(ord('A') + place)}" for place in count(len(classes)))
    return [*classes, next(name for name in names if name not in classes)]


def _draw(kept: Belongings, setup: Setup, stroke: Stroke) -> tuple[str, str]:
    needs, data = setup.view.needs, setup.dataset()
    if needs is None or data is None or not _is_drawable(setup, data):
        raise ValueError("This view cannot be drawn on.")
    classes = _on_offer(setup, data)
    if stroke.tool == "relabel" and not classes:
        raise ValueError("This view shows no classes.")
    if stroke.tool in ("add", "relabel") and classes and stroke.label not in classes:
        raise ValueError("Choose a class first.")
    choices = (needs, setup.values, setup.view.held_share, setup.seed)
    source, notices = setup.values["dataset"], []
    if setup.own and setup.own.tracing:
        name, before, shown = source, setup.own, fitting(setup.own, *choices).rows
    else:
        name = _next_name(kept)
        unlabelled = replace(data, target=None) if data.classes and not classes else data
        before = traced(unlabelled, setup.view.held_share, setup.seed)
        shown = before.table.index
        if kept.histories:
            notices.append(
                f"This starts “{label_of(name)}”. The others are still in the Data menu."
            )
    after = drawn_on(before, stroke if classes else replace(stroke, label=None), _axes(data), shown)
    shown_classes = fit(after, *choices).classes
    check_room(after.size, bytes_lately_held)
    history = kept.histories.setdefault(name, History(source))
    history.push(replace(before) if name == source else None)
    kept.tables[name] = after
    if stroke.tool in ("add", "relabel") and after.tracing and after.tracing.classes:
        labels = after.table[after.target]
        label = labels[after.tracing.touched[-1]]
        if not classes:
            notices.append(f"The new point takes its nearest point's class, “{label}”.")
        elif label not in shown_classes and (labels == label).sum() < needs.per_class:
            notices.append(f"“{label}” will show once it has {needs.per_class} points.")
    return name, " ".join(notices)


def _next_name(kept: Belongings) -> str:
    for number in range(1, MOST_DRAWINGS + 1):
        if drawing_name(number) not in kept.tables:
            return drawing_name(number)
    raise ValueError(
        f"You have {MOST_DRAWINGS} drawings, which is the limit. Carry on with one from the Data "
        "menu, or delete one on the “Your data” page."
    )


def _undo(kept: Belongings, name: str) -> str:
    history = kept.histories.get(name)
    if history is None or not history.earlier:
        raise ValueError("There is nothing to undo.")
    if (earlier := history.pop()) is None:
        kept.drop(name)
        return history.source
    kept.tables[name] = earlier
    return name
