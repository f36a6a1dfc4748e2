"""The race behind the Scores view, which is watched as it runs."""

from functools import partial

import numpy as np

from explainers.models import comparison
from lessonkit import Choice, Dataset, Training, trainable
from lessonkit.charts.boundary import class_codes
from lessonkit.datasets.classes import SHAPES, TableSettings
from lessonkit.datasets.mixed_tables import whole_penguins
from pages.models.model_comparison.shared import EFFORTS

# A quick race on a table no larger than this is brief, and so is computed ahead of need.
SMALL_ROWS, SMALL_CELLS = 400, 2500


class RaceSettings(TableSettings):
    effort = Choice(
        "Effort", {"quick": "10 trees, 5 rounds", "thorough": "50 trees, 10 rounds (slow)"}
    )


def table(dataset: str, noise: float, seed: int) -> Dataset:
    return SHAPES[dataset](300, noise, seed) if dataset in SHAPES else whole_penguins()


def accuracies(settings: RaceSettings, data: Dataset) -> tuple[list[int], np.ma.MaskedArray]:
    """The training sizes, and the accuracies: (sizes, models, rounds). Those to come are masked."""
    effort, seed, features = settings.effort, settings.seed, data.features
    is_brief = effort == "quick" and len(features) <= SMALL_ROWS and features.size <= SMALL_CELLS
    raced, own = _BRIEF if is_brief else _LONG, data if data.private else None
    result = raced(
        dataset=settings.dataset, noise=settings.noise, effort=effort, seed=seed, own=own
    )
    rounds, sizes = _schedule(data, effort, seed)
    held_rows = np.array([len(held) for _, held in rounds])
    return sizes, np.ma.masked_less(result["right"], 0) / held_rows


def _race(*, dataset: str, noise: float, effort: str, seed: int, own: Dataset | None) -> Training:
    data, (trees, _) = own or table(dataset, noise, seed), EFFORTS[effort]
    rounds, sizes = _schedule(data, effort, seed)
    return partial(comparison.race, data.features, class_codes(data), rounds, sizes, trees)


_LONG = trainable("race", watchable=True, in_server=True)(_race)
_BRIEF = trainable("brief-race", watchable=True, in_server=True, brief=True)(_race)


def _schedule(data: Dataset, effort: str, seed: int) -> tuple[list[comparison.Round], list[int]]:
    _, repeats = EFFORTS[effort]
    rounds = comparison.shared_rounds(class_codes(data), repeats, seed)
    return rounds, comparison.training_sizes(rounds, 3, 3 if effort == "quick" else 2)
