"""Take out a few training points, and another tree grows."""

from dataclasses import replace

import numpy as np

from explainers.models import cart, trees
from lessonkit import Dataset, Facts, Formula, Scene, Sweep, View, by, counted
from lessonkit.charts import Panel, fields, marks, tree
from lessonkit.charts.boundary import class_rows, plane
from lessonkit.datasets import classes
from lessonkit.datasets.halves import halves, rescaling
from pages.models.decision_tree import shared
from pages.models.decision_tree.shared import TreeSettings

DEPTH = 4
DRAWS = np.arange(1, 21)
DROPPED_SHARE = 0.05


def scene(settings: TreeSettings, data: Dataset) -> Scene:
    train, held = halves(data)
    rows = len(train.codes)
    dropped = max(1, round(DROPPED_SHARE * rows))
    kept = [trees.without_a_few(rows, dropped, draw) for draw in DRAWS.tolist()]
    if any(len(set(train.codes[some])) < len(data.classes) for some in kept):
        raise ValueError("A class has too few training points to lose any. Add a few more to it.")
    original, *fitted = (
        trees.fit(
            train.features[some], train.codes[some], criterion=settings.criterion, depth=DEPTH
        )
        for some in [np.arange(rows), *kept]
    )
    answers = np.array([each.votes(held.features).argmax(axis=1) for each in fitted])
    changed = answers != original.votes(held.features).argmax(axis=1)
    new = [trees.new_questions(each, original) for each in fitted]

    axes = tree.lettered(*plane(data))
    cells, layouts = fields.grid(*axes, size=128), [tree.layout(each.routes) for each in fitted]
    gone_x, gone_y = tree.columns("draw", [np.delete(train.features, k, axis=0).T for k in kept])
    most = DRAWS[changed.sum(axis=1).argmax()]
    return Scene(
        sweeps=[Sweep("draw", "Which points to drop", DRAWS, start=most)],
        panels={
            "original": Panel(
                "The tree from all {rows} points",
                tree.ACROSS,
                tree.DOWN,
                tree.diagram(None, [original], [tree.layout(original.routes)], axes, data.classes),
                alt="The tree that all the training points give.",
            ),
            "tree": Panel(
                "The tree without {missing}",
                tree.ACROSS,
                tree.DOWN,
                tree.diagram("draw", fitted, layouts, axes, data.classes, changed=new),
                alt="The tree from the remaining points. Questions that differ: {new_questions}.",
            ),
            "plane": Panel(
                "The new boxes, and the old cuts",
                *axes,
                [
                    fields.class_field(
                        by("draw", [each.votes(cells) for each in fitted]), fields.whole(*axes)
                    ),
                    *class_rows(data, size=36),
                    tree.cut_lines(
                        None, [original], axes, dash="dashed", width=1.6, legend="Old cuts"
                    ),
                    marks.points(
                        gone_x, gone_y, color="bad", shape="cross", size=130, legend="Dropped"
                    ),
                ],
                alt="The new tree's boxes. It differs on {changed_share:.0%} of the validation points.",
                editable=True,
            ),
        },
        facts={
            **rescaling(train),
            "rows": rows,
            "dropped": dropped,
            "missing": counted(dropped, "point"),
            "questions": by("draw", [len(each.forks) for each in fitted]),
            "new_questions": by("draw", [len(nodes) for nodes in new]),
            "mean_new_share": sum(map(len, new)) / max(sum(len(t.forks) for t in fitted), 1),
            "changed": by("draw", changed.sum(axis=1)),
            "changed_share": by("draw", changed.mean(axis=1)),
            "mean_changed_share": changed.mean(),
            "held_rows": len(held.codes),
            "most_changed": most,
        },
        caption="**Without {missing} of {rows}, the questions differ at {new_questions} of "
        "{questions} forks.** The answer changes for {changed_share:.0%} of the validation "
        "points; the mean over all the draws is {mean_changed_share:.1%}. Both trees have a "
        f"depth limit of {DEPTH}. A question differs even if its threshold has barely moved.",
        formula=Formula(
            rule=r"\text{disagreement}=\frac{n_\text{changed}}{n}",
            symbols={
                "n": "the number of validation points",
                r"n_\text{changed}": "how many of them the two trees classify differently",
            },
            worked=r"\frac{[[changed]]}{[[held_rows]]}=[[changed_share:.3f]]",
        ),
    )


def script(settings: TreeSettings, facts: Facts) -> str:
    return f"""{shared.script_start(facts)}
import numpy as np

kept = np.sort(np.random.default_rng({facts.draw}).permutation(len(train_target))[{facts.dropped}:])
answers = []
for chosen in (slice(None), kept):
    model = {shared.model_code(settings, f"max_depth={DEPTH}")}
    model.fit(train_features[chosen], train_target[chosen])
    answers.append(model.predict(held_features))
    print(export_text(model))

changed_share = (answers[0] != answers[1]).mean()
print(f"The trees disagree on {{changed_share:.0%}} of the validation points")
"""


VIEW = View(
    "resample",
    "Drop points",
    settings=TreeSettings,
    sweeps=["draw"],
    data=classes.data,
    needs=replace(shared.NEEDS, per_class=6),  # so that dropping a few rows empties no class
    held_share=0.5,
    scene=scene,
    script=script,
    algorithm=[cart.grow_tree, cart.classify],
)
