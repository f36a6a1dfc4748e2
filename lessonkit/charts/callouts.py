"""Labels for points: places where they hide nothing, and a count where points hide each other."""

import numpy as np

from explainers.evaluation.holdout import Scaler
from lessonkit.charts import marks
from lessonkit.charts.axes import Axis
from lessonkit.declaration.frames import by

# Scaled points this near to their middle look like a few.
CROWDED = 0.15


def clear_places(
    points: np.ndarray, x: Axis, y: Axis, *, size: float, avoiding: np.ndarray
) -> np.ndarray:
    """For each of (points, 2), the nearest free place for a badge, on a square plot.

    `size` is a badge's side as a share of the plot's. `avoiding`, (places, 2), must stay in view too.
    """
    corner, spans = np.array([x.low, y.low]), np.array([x.span, y.span])
    ticks = np.linspace(size / 2, 1 - size / 2, 45)
    spots = np.stack(np.meshgrid(ticks, ticks), axis=-1).reshape(-1, 2)

    def overlap(others: np.ndarray, room: float) -> np.ndarray:
        return (room - np.abs(spots[:, None] - others).max(axis=-1).min(axis=1)).clip(0)

    shares, chosen = (points - corner) / spans, []
    crowding = overlap(np.vstack([shares, (avoiding - corner) / spans]), 0.8 * size)
    for share in shares:
        chosen.append(spots[(np.linalg.norm(spots - share, axis=1) + 1000 * crowding).argmin()])
        crowding = crowding + overlap(chosen[-1], size)
    return corner + np.array(chosen) * spans


def crowd(
    sweep: str, points: np.ndarray, scaler: Scaler, x: Axis, y: Axis, *, noun: str, name: str
) -> marks.Layer:
    """A count, in the frames where most points pile up. `points` is (frames, points, 2), scaled."""
    middles = np.median(points, axis=1)
    counts = (np.linalg.norm(points - middles[:, None], axis=-1) < CROWDED).sum(axis=1)
    words = [f"{count} {noun}" if count > points.shape[1] / 2 else "" for count in counts]
    places = scaler.undo(middles)
    shown = [int(x.holds(across) and y.holds(up)) for across, up in places]
    across, up, text, first = (by(sweep, column) for column in (*places.T, words, shown))
    return marks.labels(across, up, text, dy=24, bold=True, first=first, name=name)
