"""One stroke of the pencil, and the drawing that it leaves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from lessonkit.declaration.controls import Point
from lessonkit.own.features import LARGEST_VALUE
from lessonkit.own.table import OwnTable

TOOLS = ("add", "move", "relabel", "remove")
MOST_NEW_POINTS = 1000
GARBLED = "That stroke was not understood."


@dataclass(frozen=True)
class Stroke:
    """From `start` to `end`, in the axes' units. It takes hold of a point within `reach` of `start`."""

    tool: str
    label: str | None
    start: Point
    end: Point
    reach: Point

    @classmethod
    def of(cls, sent: Any) -> "Stroke":
        """From what a browser sent, which may be anything."""
        if not isinstance(sent, Mapping) or sent.get("tool") not in TOOLS:
            raise ValueError(GARBLED)
        start, end, reach = (_point(sent.get(name)) for name in ("start", "end", "reach"))
        if 0 in reach:
            raise ValueError(GARBLED)
        label = sent.get("label")
        return cls(sent["tool"], label if isinstance(label, str) else None, start, end, reach)


def drawn_on(
    drawing: OwnTable, stroke: Stroke, axes: Sequence[str], shown: pd.Index | None
) -> OwnTable:
    """The drawing after a stroke on the rows `shown`. A point with no label takes its nearest's."""
    assert drawing.tracing is not None
    table, tracing, axes = drawing.table.copy(), drawing.tracing, list(axes)
    rows = table if shown is None else table.loc[shown]
    points = np.column_stack([rows[axis] for axis in axes])
    place = stroke.end if stroke.tool == "add" else stroke.start
    gaps = np.hypot(*((points - place) / stroke.reach).T)
    nearest = rows.index[np.nanargmin(gaps)]
    row = nearest
    if stroke.tool == "add":
        if len(table) >= tracing.traced + MOST_NEW_POINTS:
            raise ValueError("The drawing is full.")
        row = max(tracing.traced, table.index.max() + 1)
        table = pd.concat([table, table.loc[[nearest]].set_axis([row])])
    elif np.nanmin(gaps) > 1:
        raise ValueError("There is no point there.")
    if stroke.tool in ("add", "move"):
        table.at[row, axes[0]], table.at[row, axes[1]] = stroke.end
    if stroke.tool in ("add", "relabel") and stroke.label is not None:
        table.at[row, drawing.target] = stroke.label
        tracing = replace(tracing, classes=tuple(dict.fromkeys([*tracing.classes, stroke.label])))
    touched = tuple(other for other in tracing.touched if other != row)
    if stroke.tool == "remove":
        table = table.drop(index=row)
    else:
        touched += (int(row),)
    return replace(drawing, table=table, tracing=replace(tracing, touched=touched))


def _point(sent: Any) -> Point:
    pair = isinstance(sent, list | tuple) and len(sent) == 2
    if not pair or not all(isinstance(x, int | float) and abs(x) <= LARGEST_VALUE for x in sent):
        raise ValueError(GARBLED)
    return float(sent[0]), float(sent[1])
