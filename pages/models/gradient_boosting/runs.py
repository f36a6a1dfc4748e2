"""A run of boosting: its errors, the pictures of its sum, and its script."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from explainers.models.gradient_boosting import Boosted, fit
from lessonkit import Dataset, Facts, Formula, by, numbers, thinned
from lessonkit.charts import Layer, Panel, around, from_zero, marks, tree
from lessonkit.charts.error_rates import rings
from pages.models.gradient_boosting.shared import columns, feature_axis

ROUNDS = 120
DEPTH = numbers("Tree depth", [1, 2, 4], default=2)


@dataclass(frozen=True)
class Run:
    """One fit, and its errors after 0, 1, 2, ... rounds."""

    boosted: Boosted
    training: np.ndarray
    validation: np.ndarray

    @classmethod
    def of(cls, data: Dataset, rate: float, depth: int) -> "Run":
        feature, target = columns(data)
        train, held = data.parts
        boosted = fit(feature[train], target[train], ROUNDS, rate, depth)
        return cls(boosted, *(boosted.errors(feature[r], target[r]) for r in (train, held)))

    @property
    def best(self) -> int:
        return int(self.validation.argmin())


def rounds_shown(*special: int) -> np.ndarray:
    return np.union1d(thinned(ROUNDS, 50), [max(now, 1) for now in special])


def stretches(data: Dataset, boosted: Boosted) -> tuple[np.ndarray, np.ndarray]:
    """The ends and middles of the stretches of the axis over which every tree is level."""
    x = feature_axis(data)
    edges = np.concatenate([[x.low], boosted.thresholds().clip(x.low, x.high), [x.high]])
    return edges, (edges[:-1] + edges[1:]) / 2


def jumps_in(heights: np.ndarray) -> np.ndarray:
    """The stretches at which a new step begins."""
    # Rounding leaves crumbs between the stretches of one step.
    return np.flatnonzero(np.abs(np.diff(heights)) > 1e-9 * np.abs(heights).max()) + 1


def stairs(edges: np.ndarray, heights: np.ndarray, width: float = 3, **style: Any) -> Layer:
    """Each round's level steps, joined by thin risers: one wide path is far slower to paint."""

    def strokes(row: np.ndarray) -> list[np.ndarray]:
        jumps = jumps_in(row)
        x = np.repeat(edges[[0, *jumps, -1]], 2)[1:-1]
        y = np.repeat(row[[0, *jumps]], 2)
        return [x[:-1], y[:-1], x[1:], y[1:], np.resize([width, 1], len(x) - 1)]

    *ends, widths = tree.columns("round", [strokes(row) for row in heights])
    return marks.segments(*ends, width=widths, **style)


def sum_panel(
    title: str,
    data: Dataset,
    boosted: Boosted,
    shown: np.ndarray,
    *,
    color: str = "model",
    before: bool = False,
) -> Panel:
    (feature, target), (train, held) = columns(data), data.parts
    edges, middles = stretches(data, boosted)
    sums = boosted.sums(middles)
    layers = [
        marks.points(feature[train], target[train], color="train", size=36, legend="Training")
    ]
    if data.private:
        hollow = {"color": "none", "outline": "validation", "width": 1.2, "size": 30}
        layers += [marks.points(feature[held], target[held], legend="Held back", **hollow)]
    if before:
        layers += [
            stairs(edges, sums[shown - 1], color="ink", width=1, dash="dashed", legend="Before")
        ]
        mean = target[train].mean()
        layers += [
            marks.segments(
                feature[train],
                mean,
                feature[train],
                target[train],
                color="bad",
                width=1,
                opacity=0.6,
                legend="Residuals",
                optional=True,
            ),
            marks.hline(
                mean, color="model", width=3, legend="The mean", name="mean", optional=True
            ),
        ]
    return Panel(
        title,
        feature_axis(data),
        around(str(data.table.columns[-1]), target),
        [*layers, stairs(edges, sums[shown], color=color, legend="Sum of trees")],
        alt="The training points, and the sum of the trees after round {round}.",
        editable=True,
    )


def error_panel(title: str, shown: np.ndarray, errors: np.ndarray, curves: list[Layer]) -> Panel:
    return Panel(
        title,
        around("Round (log scale)", shown, log=True, margin=0.03),
        from_zero("Mean squared error", errors),
        [marks.vline(by("round", shown), color="muted", name="cursor"), *curves],
        alt="Error against rounds. At rate {rate}, validation error is lowest at round {best_round}.",
        scrubs="round",
    )


def diamond(x: Any, y: Any, **style: Any) -> Layer:
    return rings(x, y, outline="ink", shape="diamond", size=300, hover="", **style)


def worked_row(data: Dataset, boosted: Boosted, shown: np.ndarray) -> dict[str, object]:
    place = columns(data)[0][data.parts[0]].max()
    sums, trees = boosted.sums([place])[:, 0], boosted.trees([place])[:, 0]
    # Residuals that cancel leave a crumb of rounding.
    trees[np.abs(trees) < 1e-12 * np.abs(sums).max()] = 0
    return {
        "place": place,
        "sum_before": by("round", sums[shown - 1]),
        "tree_output": by("round", trees[shown - 1]),
        "sum_after": by("round", sums[shown]),
    }


FORMULA = Formula(
    rule=r"r_i=y_i-F_{m-1}(x_i) \qquad F_m(x)=F_{m-1}(x)+\eta\,t_m(x)",
    symbols={
        "F_m": "the sum after $m$ rounds; $F_0$ is the mean of the training targets",
        "r_i": "row $i$'s residual: its target $y_i$, less the sum so far",
        "t_m": "round $m$'s tree, fitted to the residuals",
        r"\eta": "the learning rate",
    },
    worked=r"F_{[[round]]}([[place]])=[[sum_before]]+[[rate]]\times([[tree_output]])=[[sum_after]]",
    note="Another loss needs only other residuals: minus its gradient at each prediction.",
)


def script(depth: int, facts: Facts) -> str:
    return f"""
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.metrics import mean_squared_error

model = GradientBoostingRegressor(
    n_estimators={facts.round}, learning_rate={facts.rate}, max_depth={depth}, random_state=0
)
model.fit(train_features, train_target)

training_error = mean_squared_error(train_target, model.predict(train_features))
validation_error = mean_squared_error(held_target, model.predict(held_features))
print(f"Training error {{training_error:.3g}}, validation error {{validation_error:.3g}}")
"""
