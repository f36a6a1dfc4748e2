"""The rows that each tree draws."""

import numpy as np

from explainers.models import forests
from lessonkit import Dataset, Facts, Formula, Scene, Sweep, View, by
from lessonkit.charts import CLASSES, Key, Panel, around, categories, fields, from_zero, marks
from lessonkit.charts.boundary import class_rows, plane
from lessonkit.datasets import classes
from lessonkit.datasets.halves import halves, rescaling
from pages.models.random_forest.shared import (
    COUNTS,
    NEEDS,
    TREES,
    ForestSettings,
    planted,
    planting_code,
)

TIMES = ["0", "1", "2", "3", "4 or more"]


def scene(settings: ForestSettings, data: Dataset) -> Scene:
    train, _ = halves(data)
    forest, axes, rows = planted(train, settings.seed), plane(data), len(train.codes)
    drawn = forest.draws > 0
    shares, expected = drawn.mean(axis=1), forests.expected_distinct_share(rows)
    means = forests.running_mean(shares)
    counts, by_chance = forests.draw_counts(forest.draws, len(TIMES) - 1)
    maps = forest.ballots(fields.grid(*axes, size=80))
    colors, places = np.take(CLASSES, train.codes), np.arange(len(TIMES))
    dots = class_rows(
        data,
        size=by("tree", np.where(drawn, 45 * forest.draws, 30)),
        color=by("tree", np.where(drawn, colors, "none")),
        outline=by("tree", np.where(drawn, "ink", "muted")),
        width=0.9,
    )
    return Scene(
        sweeps=[Sweep("tree", "Tree number", COUNTS, start=25)],
        panels={
            "plane": Panel(
                "Tree {tree}'s sample: larger if drawn more",
                *axes,
                [
                    fields.class_field(by("tree", maps), fields.whole(*axes)),
                    *dots,
                    *class_rows(data, size=46, name="everyone", optional=True)[-1:],
                ],
                alt="The {distinct} points in tree {tree}'s sample, on the map that it learnt.",
                keys=[Key("Left out", "muted", "circle", hollow=True, layer="classes")],
                weight=1.2,
                editable=True,
            ),
            "draws": Panel(
                "How often each point was drawn",
                categories("Times drawn", TIMES),
                from_zero("Training points", counts, by_chance),
                [
                    marks.bars(
                        places, by("tree", counts), color=["muted", *["data"] * 4], name="counts"
                    ),
                    marks.segments(
                        places - 0.45,
                        by_chance,
                        places + 0.45,
                        by_chance,
                        width=2.5,
                        dash="dashed",
                        legend="Expected",
                    ),
                ],
                alt="Bars of the times drawn. Points never drawn: {left_out}.",
            ),
            "shares": Panel(
                "The share that gets into a sample",
                TREES,
                around("Distinct points in the sample", shares, expected, format=".0%"),
                [
                    marks.hline(expected, dash="dashed", legend="Expected"),
                    marks.points(COUNTS, shares, first=by("tree", COUNTS), legend="One sample"),
                    marks.line(COUNTS, means, first=by("tree", COUNTS), legend="Mean so far"),
                    marks.cursor(by("tree", COUNTS), by("tree", shares), color="data"),
                ],
                alt="Each sample's share. The mean is {mean_share:.1%}; {expected_share:.1%} is expected.",
                scrubs="tree",
            ),
        },
        facts={
            **rescaling(train),
            "rows": rows,
            "distinct": by("tree", drawn.sum(axis=1)),
            "miss_chance": 1 - expected,
            "left_out": by("tree", counts[:, 0]),
            "distinct_share": by("tree", shares),
            "mean_share": by("tree", means),
            "expected_share": expected,
        },
        caption="**Tree {tree} drew {rows} times, and got {distinct} of the {rows} training "
        "points ({distinct_share:.0%}).** The rest are out of its bag. The mean share so far is "
        "{mean_share:.1%}, and chance predicts {expected_share:.1%}.",
        formula=Formula(
            rule=r"\text{expected share}=1-\left(1-\frac{1}{n}\right)^n",
            symbols={
                "n": "the number of training points, and of draws",
                r"1-\frac{1}{n}": "the chance that one draw misses a given point",
            },
            worked=r"1-\left(1-\frac{1}{[[rows]]}\right)^{[[rows]]}=[[expected_share:.3f]]",
            note="As $n$ grows, this tends to $1-1/e$, which is about 0.632.",
        ),
    )


def script(settings: ForestSettings, facts: Facts) -> str:
    return f"""{planting_code(facts.tree, settings.seed, facts)}
rows = len(train_target)
distinct = len(set(forest.estimators_samples_[-1]))
expected_share = 1 - (1 - 1 / rows) ** rows
print(f"The last tree drew {{distinct / rows:.1%}} of the rows; {{expected_share:.1%}} is expected")
"""


VIEW = View(
    "bootstrap",
    "Bootstrap",
    settings=ForestSettings,
    sweeps=["tree"],
    data=classes.data,
    needs=NEEDS,
    held_share=0.5,
    scene=scene,
    script=script,
    algorithm=[forests.forest_votes],
)
