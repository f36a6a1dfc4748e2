"""Train a small network on two features, with every choice left open, and score each epoch.

>>> points = np.array([[0.0, 0.1], [0.2, 0.0], [2.0, 0.0], [0.0, -2.0]])
>>> inputs, network = expand(points, ["squares"]), mlp.Network((4, 1))
>>> path = train(network, inputs, [1, 1, 0, 0], Recipe("adam", 0.1), epochs=[0, 50])["path"]
>>> confusions(mlp.forward(network, path[-1], inputs).output, [1, 1, 0, 0]).tolist()
[[2, 0], [0, 2]]
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import count
from math import ceil

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import entr

from explainers.arrays import (
    Floats,
    Integers,
    as_matrix,
    as_numbers,
    check_choice,
    check_count,
    check_same_rows,
)
from explainers.networks import mlp
from explainers.training import optimizers
from explainers.training.optimizers import Memory, Watch, minimise

# Inputs that can be made from the two features, (rows, 2), and given to the network beside them.
EXTRAS: dict[str, Callable[[Floats], Floats]] = {
    "squares": lambda points: points**2,
    "product": lambda points: points[:, :1] * points[:, 1:],
    "sines": lambda points: np.sin(3 * points),
}
OPTIMIZERS: dict[str, Callable[[float], optimizers.Optimizer]] = {
    "plain": optimizers.Plain,
    "momentum": optimizers.Momentum,
    "rmsprop": optimizers.RMSProp,
    "adam": optimizers.Adam,
}
# A run has diverged once a parameter passes this. It stops there.
BOUND = 10_000
# Its last step may be vast. Cut back to this, its weights can still be used without overflow.
LARGEST = 1e20


@dataclass(frozen=True)
class Recipe:
    """How to train. `batch` is the most rows in a step, and `dropout` a hidden unit's chance of it."""

    optimizer: str
    rate: float
    batch: int = 50
    l1: float = 0
    l2: float = 0
    dropout: float = 0
    seed: int = 0

    def __post_init__(self) -> None:
        check_choice(self.optimizer, "optimizer", OPTIMIZERS)
        if not (self.l1 >= 0 and self.l2 >= 0):
            raise ValueError("l1 and l2 must be at least 0")
        check_count(self.batch, "batch", 1)

    def steps_per_epoch(self, rows: int) -> int:
        """How many batches use every row once. The last may be short."""
        return ceil(rows / self.batch)


@dataclass(frozen=True)
class Spell:
    """Training on one table: `epochs` are those to keep, counted from its start.

    `earlier` lists the recipes that came before `recipe`, each with the epoch at which it gave way.
    """

    network: mlp.Network
    inputs: Floats
    target: Floats
    recipe: Recipe
    epochs: Sequence[int]
    earlier: Sequence[tuple[int, Recipe]] = ()

    def __post_init__(self) -> None:
        check_same_rows(inputs=self.inputs, target=self.target)
        columns = self.network.widths[0], self.network.widths[-1]
        if (self.inputs.shape[1], self.target.shape[1]) != columns:
            raise ValueError(f"inputs and target must have {columns[0]} and {columns[1]} columns")
        if any(recipe.optimizer != self.recipe.optimizer for _, recipe in self.earlier):
            raise ValueError("the optimizer cannot change in the middle of a run")

    def recipe_after(self, epochs: int) -> Recipe:
        """The recipe for the epoch that follows so many."""
        return next((recipe for end, recipe in self.earlier if epochs < end), self.recipe)

    def steps_by(self, epochs: Sequence[int]) -> Integers:
        """How many steps have been taken after each of these numbers of epochs."""
        rows = len(self.inputs)
        each = [self.recipe_after(epoch).steps_per_epoch(rows) for epoch in range(max(epochs))]
        return np.cumsum([0, *each])[list(epochs)]


def expand(points: ArrayLike, extras: Sequence[str]) -> Floats:
    """Two scaled features, (rows, 2), followed by these `EXTRAS`: (rows, inputs).

    >>> expand([[2, 3]], ["squares", "product"]).tolist()
    [[2.0, 3.0, 4.0, 9.0, 6.0]]
    """
    points = as_matrix(points, "points")
    if points.shape[1] != 2:
        raise ValueError(f"points must have 2 columns, not {points.shape[1]}")
    if not set(extras) <= EXTRAS.keys():
        raise ValueError(f"extras must be among {', '.join(EXTRAS)}")
    return np.hstack([points, *(EXTRAS[name](points) for name in extras)])


def encode(codes: ArrayLike, classes: int) -> tuple[str, Floats]:
    """The kind of output for classes numbered from 0, and its target: (rows, outputs).

    Two classes need one output, the probability of the second. More need one each.
    """
    one_hot = _one_hot(codes, classes)
    return ("sigmoid", one_hot[:, 1:]) if classes == 2 else ("softmax", one_hot)


def train(
    network: mlp.Network,
    inputs: ArrayLike,
    target: ArrayLike,
    recipe: Recipe,
    epochs: Sequence[int],
    watch: Watch | None = None,
) -> dict[str, Floats]:
    """Under "path", the parameters after each of these numbers of epochs: (len(epochs), size)."""
    inputs, target = as_matrix(inputs, "inputs"), as_matrix(target, "target")
    return train_in_turn([Spell(network, inputs, target, recipe, epochs)], watch)


def train_in_turn(spells: Sequence[Spell], watch: Watch | None = None) -> dict[str, Floats]:
    """Train on one table after another. Each spell starts from the weights that the last ended on.

    "path" is the last spell's, as from `train`. "path0", "path1" and so on are the earlier ones'.
    """
    paths: list[Floats] = []
    for place, spell in enumerate(spells):
        # ReLU silences half of its sums, so it starts with weights of twice the variance.
        scale = np.sqrt(2) if spell.network.activation == "relu" else 1
        start = mlp.random_start(spell.network, spell.recipe.seed, scale)
        if place:
            start = carried_over(spells[place - 1].network, paths[-1][-1], spell.network, start)
        paths.append(_descend(spell, start, watch))
    return {f"path{place}": path for place, path in enumerate(paths[:-1])} | {"path": paths[-1]}


def carried_over(old: mlp.Network, learnt: Floats, new: mlp.Network, fresh: Floats) -> Floats:
    """What `old` has learnt, as a start for `new`. Another kind of output takes its `fresh` layer."""
    if (old.output, old.widths[-1]) != (new.output, new.widths[-1]):
        learnt = mlp.flatten([*mlp.unflatten(old, learnt)[:-1], mlp.unflatten(new, fresh)[-1]])
    # Weights are saved in single precision, and training from a saved copy must give the same run.
    return learnt.astype(np.float32).astype(float)


def quick_gradient(
    network: mlp.Network,
) -> Callable[[Floats, Floats, Floats, Sequence[Floats]], Floats]:
    """`mlp.gradient` for this network, which checks nothing, and reuses the array that it returns.

    With so few units, cutting up the parameters and checking them takes longer than the sums do.
    """
    held, slope = np.empty(network.size), np.empty(network.size)
    layers, slopes = mlp.unflatten(network, held), mlp.unflatten(network, slope)
    activation, output = mlp.ACTIVATIONS[network.activation], mlp.OUTPUTS[network.output]
    factor, ones = 2 if network.output == "identity" else 1, cache(np.ones)

    def gradient(
        parameters: Floats, inputs: Floats, target: Floats, masks: Sequence[Floats]
    ) -> Floats:
        held[:], values, passed = parameters, [inputs], [inputs]
        for depth, (weights, biases) in enumerate(layers[:-1]):
            values.append(activation.value(passed[-1].dot(weights) + biases))
            passed.append(values[-1] * masks[depth] if masks else values[-1])
        weights, biases = layers[-1]
        blame = (output(passed[-1].dot(weights) + biases) - target) * (factor / len(target))
        for depth in reversed(range(len(layers))):
            passed[depth].T.dot(blame, out=slopes[depth].weights)
            ones(len(target)).dot(blame, out=slopes[depth].biases)
            if depth:
                blame = blame.dot(layers[depth].weights.T)
                if masks:
                    blame *= masks[depth - 1]
                blame *= activation.slope(values[depth])
        return slope

    return gradient


@dataclass(frozen=True)
class _InTurn(optimizers.Optimizer):
    """One rule until each of the steps in `ends`, and then the next, with the same memory."""

    rules: Sequence[optimizers.Optimizer]
    ends: Sequence[int]

    def step(self, gradient: Floats, memory: Memory) -> tuple[Floats, Memory]:
        return self.rules[bisect_right(self.ends, memory.steps)].step(gradient, memory)


def _batches(spell: Spell) -> Iterator[tuple[Recipe, Floats, Floats]]:
    """Each epoch shuffles the rows and deals them all out."""
    random = np.random.default_rng(spell.recipe.seed)
    for epoch in count():
        recipe, order = spell.recipe_after(epoch), random.permutation(len(spell.inputs))
        inputs, target, size = spell.inputs[order], spell.target[order], recipe.batch
        for first in range(0, len(order), size):
            yield recipe, inputs[first : first + size], target[first : first + size]


def _descend(spell: Spell, start: Floats, watch: Watch | None) -> Floats:
    network, dealer, slope_of = spell.network, _batches(spell), quick_gradient(spell.network)
    coins = np.random.default_rng(spell.recipe.seed + 1)

    def gradient(parameters: Floats, _step: int) -> Floats:
        recipe, inputs, target = next(dealer)
        chance = recipe.dropout
        masks = mlp.dropout_masks(network, len(inputs), chance, coins) if chance else ()
        slope = slope_of(parameters, inputs, target, masks)
        if recipe.l1 or recipe.l2:
            slope += mlp.penalty_gradient(network, parameters, recipe.l1, recipe.l2)
        return slope

    recipes = [*(recipe for _, recipe in spell.earlier), spell.recipe]
    rules = [OPTIMIZERS[recipe.optimizer](recipe.rate) for recipe in recipes]
    ends = spell.steps_by([0, *(end for end, _ in spell.earlier)])[1:].tolist()
    optimizer, keep = _InTurn(spell.recipe.rate, rules, ends), spell.steps_by(spell.epochs).tolist()
    # Past the bound, gradients may overflow, but they are no longer used.
    with np.errstate(over="ignore", invalid="ignore"):
        path = minimise(optimizer, gradient, start, max(keep), bound=BOUND, keep=keep, watch=watch)
    return path.clip(-LARGEST, LARGEST)


def guessing_loss(network: mlp.Network, target: ArrayLike) -> float:
    """The lowest loss to be had by ignoring the inputs: always give the target's mean.

    >>> round(guessing_loss(mlp.Network((2, 1)), [0, 1]), 3)
    0.693
    """
    target = as_matrix(target, "target")
    if network.output == "identity":
        return float(target.var(axis=0).sum())
    return float(entr(probabilities(target).mean(axis=0)).sum())


def probabilities(outputs: ArrayLike) -> Floats:
    """One for each class, (..., classes), even where a single output stands for two."""
    outputs = as_numbers(outputs, "outputs")
    return np.concatenate([1 - outputs, outputs], axis=-1) if outputs.shape[-1] == 1 else outputs


def confusions(outputs: ArrayLike, codes: ArrayLike) -> Integers:
    """Count rows by actual and likeliest class: (..., rows, outputs) to (..., actual, predicted)."""
    chances = probabilities(outputs)
    actual = _one_hot(codes, chances.shape[-1])
    if len(actual) != chances.shape[-2]:
        raise ValueError("there must be one class for each row of outputs")
    return (actual.T @ np.eye(chances.shape[-1])[chances.argmax(axis=-1)]).astype(np.intp)


def accuracy(counts: Integers) -> Floats:
    """The share of rows on the diagonal of confusion matrices, (..., classes, classes)."""
    return np.trace(counts, axis1=-2, axis2=-1) / counts.sum(axis=(-2, -1))


def _one_hot(codes: ArrayLike, classes: int) -> Floats:
    check_count(classes, "classes", 2)
    if not np.isin(codes, range(classes)).all():
        raise ValueError(f"each class must be a whole number from 0 to {classes - 1}")
    return np.eye(classes)[np.asarray(codes, dtype=np.intp).ravel()]
