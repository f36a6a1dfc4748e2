"""What growing and pruning share: the boxes, the tree, and the error at each size."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from explainers.evaluation.diagnosis import diagnose, guessing_rate, rates_apart
from explainers.models import trees
from explainers.models.trees import Tree
from lessonkit import Dataset, Facts, by, counted
from lessonkit.charts import Axis, Layer, Panel, fields, tree
from lessonkit.charts.boundary import class_rows, plane
from lessonkit.charts.error_rates import error_panel, rings
from lessonkit.charts.regimes import headings
from lessonkit.datasets.halves import halves, rescaling
from pages.models.decision_tree import shared
from pages.models.decision_tree.shared import TreeSettings


def boxes(
    sweep: str, fitted: Sequence[Tree], data: Dataset, axes: tree.Plane, *extra: Layer
) -> Panel:
    cells = fields.grid(*axes, size=128)
    return Panel(
        "Each question cuts a box in two",
        *axes,
        [
            fields.class_field(by(sweep, [t.votes(cells) for t in fitted]), fields.whole(*axes)),
            tree.cut_lines(sweep, fitted, axes, name="cuts"),
            *class_rows(data, size=46),
            *extra,
        ],
        alt="The training points on a plane, cut into one box for each of the tree's {size}.",
        editable=True,
    )


def diagram(layers: Sequence[Layer]) -> Panel:
    alt = "A tree with {size}, each drawn as the class that it predicts. It first asks {first}."
    return Panel("The tree: yes goes left", tree.ACROSS, tree.DOWN, layers, alt=alt, weight=1.15)


def errors_by_size(
    sweep: str, values: np.ndarray, axis: Axis, fitted: Sequence[Tree], data: Dataset
) -> tuple[Panel, dict[str, Any]]:
    train, held = halves(data)
    training, validation = (
        trees.error_rate([each.votes(half.features) for each in fitted], half.codes)
        for half in (train, held)
    )
    leaves = np.array([len(each.leaves) for each in fitted])
    best = min(range(len(fitted)), key=lambda index: (validation[index], leaves[index]))
    found = diagnose(
        training,
        validation,
        flexibility=leaves,
        guessing=guessing_rate(train.codes),
        rows=(len(train.codes), len(held.codes)),
        apart=rates_apart,
    )
    panel = error_panel(
        "Error against " + {"depth": "depth", "alpha": "the price"}[sweep],
        sweep,
        axis,
        values,
        {
            "Training": (training, "train", "dashed"),
            "Validation": (validation, "validation", "solid"),
        },
        rings(
            values[best],
            validation[best],
            "Lowest",
            outline="validation",
            shape="diamond",
            size=330,
        ),
        alt="Training and validation error. Validation error is lowest, {best_error:.0%}, with "
        "{best_size}.",
    )
    axes = plane(data)
    firsts = [tree.question(t, 0, axes) if len(t.forks) else "nothing" for t in fitted]
    return replace(panel, weight=0.85), {
        **rescaling(train),
        "regime": by(sweep, headings(found, "size", "a smaller tree", "a larger tree")),
        "training_error": by(sweep, training),
        "validation_error": by(sweep, validation),
        "leaves": by(sweep, leaves),
        "size": by(sweep, [counted(count, "leaf", "leaves") for count in leaves]),
        "lone_leaves": by(sweep, [int((t.sizes[t.leaves] == 1).sum()) for t in fitted]),
        "first": by(sweep, firsts),
        "above_best": by(sweep, validation - validation[best]),
        f"best_{sweep}": values[best],
        "best_error": validation[best],
        "best_size": counted(leaves[best], "leaf", "leaves"),
        "largest_error": validation[leaves.argmax()],
    }


def script(settings: TreeSettings, facts: Facts, size: str) -> str:
    return f"""{shared.script_start(facts)}
model = {shared.model_code(settings, size)}
model.fit(train_features, train_target)
print(export_text(model))

leaves = model.get_n_leaves()
training_error = 1 - model.score(train_features, train_target)
validation_error = 1 - model.score(held_features, held_target)
print(f"Training error {{training_error:.0%}}, validation error {{validation_error:.0%}}")
"""
