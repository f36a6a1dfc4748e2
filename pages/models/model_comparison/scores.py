"""Every model on the same folds and all the columns, and whether the leader is clearly ahead."""

from dataclasses import replace
from typing import Any

import numpy as np

from explainers.evaluation.differences import Standings, gap, standings
from explainers.models import comparison
from lessonkit import Dataset, Facts, Formula, Scene, View, by, counted
from lessonkit.charts import Key, Panel, around, counting, hidden, marks, shortened
from pages.models.model_comparison import race, scripts, shared
from pages.models.model_comparison.shared import MODELS, NAMES, PLACES

FORMULA = Formula(
    rule=r"\text{margin}=t\,s\sqrt{\frac{1}{J}+\frac{m}{n}}",
    symbols={
        "J": "the number of rounds, and not a cost as in other lessons",
        "s": "the standard deviation of the rounds' gaps between two models",
        "m/n": "validation rows over training rows: Nadeau and Bengio's correction",
        "t": "a multiplier that is larger when rounds are few (Student's t, with $J-1$ degrees of "
        "freedom)",
    },
    worked=r"[[critical:.2f]]\times[[spread:.3f]]\sqrt{\frac{1}{[[round_count]]}+"
    r"\frac{[[held_rows:.0f]]}{[[size]]}}=[[raw_margin:.3f]]",
    note="These numbers compare the top model with the runner-up. The margin drawn is never less than "
    "one validation row. Eight models could each pass the best one by luck, so $t$ leaves a tail of "
    "5% / 8. The correction is an approximation, and a winner must clear all eight.",
)


def data(settings: race.RaceSettings) -> Dataset:
    return race.table(settings.dataset, settings.noise, settings.seed)


def scene(settings: race.RaceSettings, data: Dataset) -> Scene:
    sizes, so_far = race.accuracies(settings, data)
    if np.ma.is_masked(so_far):
        return _unfinished(sizes, so_far)
    scores = so_far.data
    held_rows, means = len(data.features) / comparison.FOLDS, scores.mean(axis=-1)
    tables = [standings(*pair, held_rows) for pair in zip(scores, sizes, strict=True)]
    frames = [
        _facts(table, at_size, size, held_rows)
        for table, at_size, size in zip(tables, scores, sizes, strict=True)
    ]
    leaders = by("size", [table.leader for table in tables])
    return Scene(
        sweeps=[shared.size_sweep(sizes)],
        panels={
            "folds": _folds(scores),
            "pair": _pair(scores, tables),
            "gaps": _gaps(tables),
            "curves": shared.curves(sizes, means, leaders, "Top model", "Mean accuracy"),
        },
        facts={name: by("size", [frame[name] for frame in frames]) for name in frames[0]}
        | {
            "round_count": scores.shape[-1],
            "held_rows": held_rows,
            "columns": data.features.shape[1],
            "text_used": _text_used(data),
        },
        caption="**{verdict}** {standing} {against_baseline} "
        "Features used: {columns}{text_used}. No model is tuned.",
        formula=FORMULA,
    )


def _unfinished(sizes: list[int], scores: np.ma.MaskedArray) -> Scene:
    """The scores as they come in. The gaps wait for the last: a verdict sought after every round
    would be wrong more often than its margin allows."""
    if not scores.count():
        raise ValueError("no model has been scored yet")
    means = scores.mean(axis=-1)
    leaders = by("size", means.argmax(axis=1))
    return Scene(
        sweeps=[shared.size_sweep(sizes)],
        panels={
            "folds": replace(_folds(scores), alt="Each model's accuracy in the rounds so far."),
            "pair": _awaited("The top two, round by round", optional=True),
            "gaps": _awaited("How far behind the top model?", weight=1.1),
            "curves": shared.curves(sizes, means, leaders, "Top model", "Mean accuracy"),
        },
        facts={"round_count": scores.shape[-1]},
        caption="The race is still running.",
    )


def _awaited(title: str, **options: Any) -> Panel:
    """It holds a panel's place, so that the others do not move when the race ends."""
    words = "After the last round"
    note = marks.labels(0.5, 0.5, words, color="muted", size=15, name="awaited")
    return Panel(title, hidden(0, 1), hidden(0, 1), [note], alt=f"{words}.", **options)


def _facts(table: Standings, scores: np.ndarray, size: int, held_rows: float) -> dict[str, object]:
    behind, logistic, second = table.behind, NAMES.index("Logistic"), _runner_up(table)
    differences = scores[table.leader] - scores[second]
    return {
        "verdict": _verdict(table),
        "standing": _standing(table, second, scores[table.leader].mean()),
        "against_baseline": _against_baseline(table, scores),
        "leader": NAMES[table.leader],
        "runner_up": NAMES[second],
        "rivals": len(table.rivals),
        "top_accuracy": scores[table.leader].mean(),
        "baseline": scores[0].mean(),
        "lead": behind.mean[second],
        "margin": behind.margin[second],
        "lead_points": 100 * behind.mean[second],
        "margin_points": 100 * behind.margin[second],
        "raw_margin": gap(differences, held_rows / size, tail=0.05 / (len(NAMES) - 1)).margin,
        "spread": behind.spread[second],
        "spread_points": 100 * behind.spread[second],
        "plain_points": 100 * gap(differences, 0).margin,
        "critical": behind.critical,
        "logistic_points": 100 * behind.mean[logistic],
        "solved": bool(behind.is_clear[logistic] and behind.mean[logistic] >= 0.2),
    }


def _runner_up(table: Standings) -> int:
    others = np.delete(PLACES, table.leader)
    return int(others[table.behind.mean[others].round(12).argmin()])


def _verdict(table: Standings) -> str:
    if table.leader == 0:
        return "No model scores above the baseline here."
    if table.winner is not None:
        return "A winner: the top model is clearly ahead of every other model."
    return f"No winner is proven: {counted(len(table.rivals), 'other model')} cannot be ruled out."


def _standing(table: Standings, second: int, top: float) -> str:
    lead, margin = 100 * table.behind.mean[second], 100 * table.behind.margin[second]
    leader, runner_up = NAMES[table.leader], NAMES[second]
    if round(lead, 9) == 0:
        return f"{leader} and {runner_up} tie at the top, with {top:.1%}."
    return f"{leader} leads with {top:.1%}, {lead:.1f} ± {margin:.1f} points ahead of {runner_up}."


def _against_baseline(table: Standings, scores: np.ndarray) -> str:
    """What was seen, and then what is still unknown."""
    if table.leader == 0:
        return "Other features, more rows or tuning may do better."
    wins, rounds = (scores[table.leader] > scores[0]).sum(), scores.shape[1]
    seen = f"{NAMES[table.leader]} beats the baseline ({scores[0].mean():.1%}) in {wins} of {rounds} rounds."
    if table.behind.is_clear[0]:
        return seen
    lead, margin = 100 * table.behind.mean[0], 100 * table.behind.margin[0]
    return (
        f"{seen} How much of that is skill is still open: the gap is {lead:.1f} ± {margin:.1f} "
        "points, and more rows would narrow the margin."
    )


def _text_used(data: Dataset) -> str:
    names = [f"“{shortened(str(name))}”" for name in data.features.select_dtypes(exclude="number")]
    more = f" and {len(names) - 3} more" * (len(names) > 3)
    return f", with the categories in {', '.join(names[:3])}{more}" if names else ""


def _folds(scores: np.ndarray) -> Panel:
    means, rounds = scores.mean(axis=-1), scores.shape[-1]
    # Each round has a height of its own, so that equal scores do not hide each other.
    heights = (PLACES[:, None] + np.linspace(-0.22, 0.22, rounds)).ravel()
    each = by("size", scores.reshape(len(scores), -1))
    return Panel(
        "The same {round_count} rounds for every model",
        shared.accuracy_axis("Validation accuracy", scores),
        MODELS,
        [
            marks.vline(by("size", means[:, 0]), dash="dashed", legend="Baseline"),
            marks.points(
                each, heights, color="validation", size=36, opacity=0.7, legend="One round"
            ),
            marks.points(
                by("size", means), PLACES, color="ink", shape="diamond", size=130, legend="Mean"
            ),
        ],
        alt="Each model's accuracy in each round. {leader} has the highest mean, {top_accuracy:.1%}.",
        weight=1.1,
    )


def _pair(scores: np.ndarray, tables: list[Standings]) -> Panel:
    pairs = np.array(
        [each[[t.leader, _runner_up(t)]] for each, t in zip(scores, tables, strict=True)]
    )
    top, second = by("size", pairs[:, 0]), by("size", pairs[:, 1])
    rounds = np.arange(1, scores.shape[-1] + 1)
    return Panel(
        "{leader} against {runner_up}, round by round",
        counting("Round", [0.6, rounds[-1] + 0.4]),
        around("Validation accuracy", pairs, format=".0%"),
        [
            marks.segments(rounds, top, rounds, second, width=3, legend="Gap"),
            marks.points(rounds, top, color="class2", size=190, legend="Top model"),
            marks.points(
                rounds, second, color="class3", shape="square", size=80, legend="Runner-up"
            ),
        ],
        alt="The two best models' accuracy in each round. The mean gap is {lead_points:.1f} points.",
        optional=True,
    )


def _gaps(tables: list[Standings]) -> Panel:
    means = 100 * np.array([table.behind.mean for table in tables])
    margins = 100 * np.array([table.behind.margin * (table.leader != PLACES) for table in tables])
    clear = np.array([table.behind.is_clear for table in tables])
    color = by("size", np.where(clear, "bad", "model"))
    low, high = means - margins, means + margins
    return Panel(
        "How far behind {leader}?",
        around("Gap (percentage points)", low, high),
        MODELS,
        [
            marks.vline(0, name="zero"),
            marks.segments(
                by("size", low),
                PLACES,
                by("size", high),
                PLACES,
                color=color,
                width=3,
                name="margins",
            ),
            marks.points(
                by("size", means),
                PLACES,
                color=color,
                shape=by("size", np.where(clear, "square", "circle")),
                size=110,
                name="gaps",
            ),
        ],
        keys=[Key("Not ruled out", "model", "circle"), Key("Clearly behind", "bad", "square")],
        alt="Each model's gap to the leader, with its margin. {verdict}",
        weight=1.1,
    )


def script(settings: race.RaceSettings, facts: Facts) -> str:
    start = scripts.racing(*shared.EFFORTS[settings.effort], settings.seed, facts.size)
    return f"""{start}from scipy import stats

scores = pd.DataFrame({{
    name: cross_val_score(make_pipeline(prepare, model), features, target, cv=rounds)
    for name, model in models.items()
}})
leader = scores.mean().round(12).idxmax()
gaps = scores.rsub(scores[leader], axis=0).drop(columns=leader)

# Nadeau and Bengio's margin, and never less than one validation row.
# The eight comparisons share one 5% risk.
held_rows, critical = len(target) / 5, stats.t.ppf(1 - 0.05 / 8, len(rounds) - 1)
margins = critical * gaps.std() * np.sqrt(1 / len(rounds) + held_rows / {facts.size})
margins = margins.clip(lower=1 / held_rows)
rivals = (gaps.mean() <= margins + 1e-12).sum()

top_accuracy, baseline = scores[leader].mean(), scores["Baseline"].mean()
runner_up = gaps.mean().round(12).idxmin()
lead, margin = gaps[runner_up].mean(), margins[runner_up]
print(pd.DataFrame({{"accuracy": scores.mean(), "gap": gaps.mean(), "margin": margins}}).round(3))
print(f"{{leader}} leads. Models not ruled out: {{rivals}}" if rivals else f"{{leader}} wins")
"""


VIEW = View(
    "scores",
    "Scores",
    settings=race.RaceSettings,
    sweeps=["size"],
    data=data,
    needs=shared.NEEDS,
    scene=scene,
    script=script,
    algorithm=[standings],
)
