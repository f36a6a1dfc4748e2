"""One point goes down every tree, and the trees vote."""

from dataclasses import replace

import numpy as np

from explainers.models import forests, trees
from explainers.models.forests import Forest
from lessonkit import (
    Dataset,
    Facts,
    Formula,
    Placement,
    Scene,
    Sweep,
    View,
    by,
    counted,
    show,
    unmoved,
)
from lessonkit.charts import Handle, Panel, fields, hidden, marks, placed, tree
from lessonkit.charts.boundary import class_rows, plane
from lessonkit.charts.error_rates import error_panel
from lessonkit.datasets import classes
from lessonkit.datasets.halves import halves, rescaling
from lessonkit.declaration.controls import Point
from pages.models.random_forest.shared import (
    COUNTS,
    NEEDS,
    SIDE,
    TREES,
    ForestSettings,
    planted,
    planting_code,
)

CELLS = 80
MINIATURE = 0.92


class VoteSettings(ForestSettings):
    probe = Placement("The probe")


def scene(settings: VoteSettings, data: Dataset) -> Scene:
    train, held = halves(data)
    forest, axes = unmoved(lambda: planted(train, settings.seed)), tree.lettered(*plane(data))
    probe = placed(settings.probe, *axes, default=np.quantile(train.features, 0.6, axis=0))
    cells = unmoved(lambda: fields.grid(*axes, size=CELLS, may_coarsen=True))
    maps = unmoved(lambda: forest.ballots(cells).astype(np.float32))
    at_probe = forest.ballots([probe])[:, 0]
    tallies, answers = at_probe.cumsum(axis=0), at_probe.argmax(axis=1)
    on_held = unmoved(lambda: forest.ballots(held.features))
    voted = trees.error_rate(on_held.cumsum(axis=0), held.codes)
    alone = forests.running_mean(trees.error_rate(on_held, held.codes))
    errors = error_panel(
        "Validation error",
        "trees",
        TREES,
        COUNTS,
        {
            "A tree alone, on average": (alone, "muted", "dotted"),
            "The vote": (voted, "validation", "solid"),
        },
        alt="The vote is wrong on {validation_error:.0%}, and a tree alone on {single_error:.0%}.",
    )
    layouts = unmoved(lambda: [tree.layout(each.routes) for each in forest.trees])
    paths = [each.path(probe) for each in forest.trees]
    return Scene(
        sweeps=[Sweep("trees", "Trees", COUNTS, start=COUNTS[-1])],
        panels={
            "tree": Panel(
                "The probe in tree {trees}: yes goes left",
                tree.ACROSS,
                tree.DOWN,
                tree.diagram("trees", forest.trees, layouts, axes, data.classes, paths),
                alt="The probe's path down tree {trees}, to a leaf that votes for {newest}.",
            ),
            "miniatures": _miniatures(forest, maps, answers, probe, axes, data),
            "plane": Panel(
                "The forest: all the votes added up",
                *axes,
                [
                    unmoved(
                        lambda: fields.class_field(
                            by("trees", maps.cumsum(axis=0)), fields.whole(*axes)
                        )
                    ),
                    *class_rows(data, size=46),
                ],
                alt="The training points on a plane shaded by the vote of {size}. {verdict}",
                handles=[Handle("probe", probe)],
                editable=True,
            ),
            "errors": replace(errors, optional=True),
        },
        facts={
            **rescaling(train),
            "size": by("trees", [counted(count, "tree") for count in COUNTS.tolist()]),
            "verdict": by("trees", [_verdict(tally, data.classes) for tally in tallies]),
            "newest": by("trees", np.take(data.classes, answers)),
            "leader": by("trees", np.take(data.classes, tallies.argmax(axis=1))),
            "top_votes": by("trees", tallies.max(axis=1)),
            "top_share": by("trees", tallies.max(axis=1) / COUNTS),
            "validation_error": by("trees", voted),
            "single_error": by("trees", alone),
        },
        caption="**The vote of {size} is wrong on {validation_error:.0%} of the validation points; "
        "a tree alone is wrong on {single_error:.0%}, on average.** {verdict} Tree {trees} votes "
        "for {newest}.",
        formula=Formula(
            rule=r"p_c=\frac{v_c}{T}",
            symbols={
                "T": "the number of trees",
                "v_c": "their votes for class $c$ at the probe",
                "p_c": "class $c$'s share; the largest wins, and a tie goes to the first class",
            },
            worked=r"p_{[[leader]]}=\frac{[[top_votes]]}{[[trees]]}=[[top_share:.2f]]",
            note="As in scikit-learn, a tree whose leaf is still mixed shares out its vote.",
        ),
    )


def _miniatures(
    forest: Forest,
    maps: np.ndarray,
    answers: np.ndarray,
    probe: Point,
    axes: tree.Plane,
    data: Dataset,
) -> Panel:
    row, left = np.divmod(np.arange(len(forest.trees)), SIDE)
    bottom = SIDE - 1 - row
    box = (left, bottom, left + MINIATURE, bottom + MINIATURE)
    probe_x, probe_y = (
        corner + MINIATURE * axis.share(value)
        for corner, axis, value in zip((left, bottom), axes, probe, strict=True)
    )
    grown = by("trees", COUNTS)
    names = [f"Tree {n}: {data.classes[code]}" for n, code in enumerate(answers, start=1)]
    x, y, x2, y2 = (by("trees", side) for side in box)
    return Panel(
        "Each tree's map, and its vote at the probe",
        hidden(-0.05, SIDE),
        hidden(-0.05, SIDE),
        [
            marks.rects(*box, color="none", outline="faint", hover=False, name="frames"),
            unmoved(lambda: replace(fields.class_field(maps, box), first=grown)),
            marks.rects(
                x,
                y,
                x2,
                y2,
                color="none",
                outline="model",
                width=3,
                legend="The newest tree",
                hover=False,
            ),
            marks.class_points(
                probe_x, probe_y, answers, first=grown, size=130, width=1.3, opacity=1, hover=names
            ),
        ],
        alt="A small map for each of {size}, marked with its vote at the probe. {verdict}",
    )


def _verdict(votes: np.ndarray, names: list[str]) -> str:
    leaders = [names[code] for code in np.flatnonzero(votes == votes.max())]
    if len(leaders) > 1:
        return f"At the probe, {' and '.join(leaders)} tie."
    return f"At the probe, {leaders[0]} wins with {show(votes.max())} of {votes.sum():.0f}."


def script(settings: VoteSettings, facts: Facts) -> str:
    return f"""{planting_code(facts.trees, settings.seed, facts)}
validation_error = 1 - forest.score(held_features, held_target)
print(f"Validation error {{validation_error:.0%}}")
"""


VIEW = View(
    "vote",
    "The vote",
    settings=VoteSettings,
    sweeps=["trees"],
    data=classes.data,
    needs=NEEDS,
    held_share=0.5,
    scene=scene,
    script=script,
    algorithm=[forests.forest_votes],
)
