"""The plane of a model that is fitted in scaled units and drawn in the table's own."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from explainers.evaluation.holdout import Scaler, standardiser
from explainers.models.straight import zero_line
from lessonkit.charts import fields, marks
from lessonkit.charts.axes import Axis
from lessonkit.charts.boundary import class_codes, plane
from lessonkit.charts.marks import Layer
from lessonkit.charts.panel import Panel
from lessonkit.declaration.dataset import Dataset
from lessonkit.declaration.frames import By, by

# For exported scripts: the same scaling, and classes as 0, 1 and so on.
SCALING_CODE = """import numpy as np
from sklearn.preprocessing import StandardScaler

scaler = StandardScaler().fit(train_features)
train_features, held_features = map(scaler.transform, (train_features, held_features))
classes, train_target = np.unique(train_target, return_inverse=True)
held_target = np.searchsorted(classes, held_target)
"""


@dataclass(frozen=True)
class Plane:
    """Scaled `points`, on axes in the table's units where a circle of scaled features is round."""

    x: Axis
    y: Axis
    scaler: Scaler
    points: np.ndarray
    aspect: float = field(default=1, kw_only=True)

    @property
    def places(self) -> np.ndarray:
        """The points in the table's units."""
        return self.scaler.undo(self.points)

    @property
    def box(self) -> fields.Box:
        return fields.whole(self.x, self.y)

    def cells(self, size: int, *, may_coarsen: bool = False) -> np.ndarray:
        """The cells of `fields.grid`, in scaled units."""
        return self.scaler.apply(fields.grid(self.x, self.y, size, may_coarsen=may_coarsen))

    def xy(self, points: Any) -> tuple[Any, Any]:
        """Scaled points, or `by(...)` of them, as the two columns of a mark."""
        if isinstance(points, By):
            frames = points.map(self.xy)
            return frames.map(lambda pair: pair[0]), frames.map(lambda pair: pair[1])
        x, y = np.moveaxis(self.scaler.undo(points), -1, 0)
        return x, y

    def with_room_for(self, points: np.ndarray) -> Self:
        """The same rows, on square axes that also hold these scaled points."""
        places = np.vstack([self.places, self.scaler.undo(points)])
        both = Dataset(pd.DataFrame(places, columns=[self.x.title, self.y.title]), None, "")
        x, y = plane(both, spread=self.scaler.spread)
        return replace(self, x=x, y=y, aspect=1)

    def widened(self, times: float) -> Self:
        """The same rows, with more room to the left and right."""
        room = self.x.span * (times - 1) / 2
        x = replace(self.x, low=self.x.low - room, high=self.x.high + room)
        return replace(self, x=x, aspect=self.aspect * times)

    def panel(self, title: str, layers: Sequence[Layer], **options: Any) -> Panel:
        """A panel on these axes, shaped so that circles are round."""
        return Panel(title, self.x, self.y, layers, aspect=self.aspect, **options)

    def straight(self, sweep: str, weights: Any, biases: Any, **style: Any) -> Layer:
        """The lines where a weighted sum is 0. `biases` is (frames,) or (frames, lines)."""
        corners = self.scaler.apply(np.reshape(self.box, (2, 2)))
        reach = float(np.linalg.norm(corners[1] - corners[0]))
        biases = np.reshape(biases, (len(weights), -1))
        ends = self.scaler.undo(zero_line(weights[:, None], biases, corners.mean(axis=0), reach))
        columns = (by(sweep, ends[:, :, end, axis]) for end in (0, 1) for axis in (0, 1))
        return marks.segments(*columns, **style)


@dataclass(frozen=True)
class ScaledPlane(Plane):
    """A split table of two features. `points` and `held_points` are scaled by the training rows."""

    data: Dataset
    codes: np.ndarray
    held_points: np.ndarray
    held_codes: np.ndarray

    @classmethod
    def of(cls, data: Dataset) -> "ScaledPlane":
        features, codes = data.features.to_numpy(float), class_codes(data)
        train, held = data.parts
        scaler = standardiser(features[train])
        x, y = plane(data, spread=scaler.spread)
        points = scaler.apply(features)
        return cls(x, y, scaler, points[train], data, codes[train], points[held], codes[held])
