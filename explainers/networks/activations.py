"""What activations and starting weights do to a network: to its gradients, and to its shapes.

On its way back through a layer, a gradient is multiplied by weights and by the activation's slope.
Through many layers, a factor below 1 leaves almost nothing, and one above 1 far too much.

>>> value_and_slope("sigmoid", [0.0])
(array([0.5]), array([0.25]))
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from explainers.arrays import (
    Floats,
    Integers,
    as_labels,
    as_matrix,
    as_vector,
    check_choice,
    check_count,
    check_same_rows,
)
from explainers.networks import mlp
from explainers.networks.mlp import ACTIVATIONS
from explainers.training.optimizers import Adam, Plain, Watch, batches, has_diverged, minimise


def value_and_slope(activation: str, totals: ArrayLike) -> tuple[Floats, Floats]:
    """A unit's value and slope at each weighted sum: (sums,). ReLU's slope at 0 counts as 0."""
    values = _known(activation).value(as_vector(totals, "totals"))
    return values, ACTIVATIONS[activation].slope(values).astype(float)


def xavier_spread(inputs: int, units: int) -> float:
    """Glorot and Bengio's standard deviation (2010), which keeps sizes steady where slopes are 1."""
    check_count(inputs, "inputs", 1)
    check_count(units, "units", 1)
    return float(np.sqrt(2 / (inputs + units)))


def he_spread(inputs: int) -> float:
    """He and others' standard deviation (2015). The 2 makes up for the half that ReLU turns off."""
    check_count(inputs, "inputs", 1)
    return float(np.sqrt(2 / inputs))


@dataclass(frozen=True)
class Flow:
    """Typical sizes (root mean squares) in each hidden layer, first to last: (layers,)."""

    values: Floats  # of the units' values, on the way forward
    gradients: Floats  # of the loss's slopes along the units' biases, and so along their sums

    @property
    def reach(self) -> float | None:
        """The first layer's gradient over the last's. None if even the last has no gradient."""
        return float(self.gradients[0] / self.gradients[-1]) if self.gradients[-1] else None

    @property
    def factor(self) -> float | None:
        """What one step back multiplies the gradient by, as a geometric mean over the steps."""
        steps = len(self.gradients) - 1
        return self.reach ** (1 / steps) if steps and self.reach is not None else None


@dataclass(frozen=True)
class Task:
    """Rows to classify, by networks whose hidden layers are all as wide as the table."""

    inputs: Floats  # (rows, features)
    wanted: Floats  # (rows, classes), with a 1 at each row's class

    def network(self, activation: str, depth: int) -> mlp.Network:
        """The plan of a network with `depth` hidden layers."""
        check_count(depth, "depth", 1)
        widths = [self.inputs.shape[1]] * (depth + 1) + [self.wanted.shape[1]]
        return mlp.Network(widths, activation, "softmax")

    def accuracy(self, network: mlp.Network, parameters: ArrayLike) -> float:
        """The share of the rows that it gets right."""
        guesses = mlp.forward(network, parameters, self.inputs).output.argmax(axis=1)
        return float(np.mean(guesses == self.wanted.argmax(axis=1)))


def pixel_task(pixels: ArrayLike, target: ArrayLike) -> Task:
    """Scale all columns together to mean 0 and spread 1, which suits pixels: some never vary."""
    inputs, (classes, codes) = as_matrix(pixels, "pixels"), as_labels(target, "target")
    check_same_rows(pixels=inputs, target=codes)
    return Task(_standardised(inputs, "pixels"), np.eye(len(classes))[codes])


def start(network: mlp.Network, spread: float, seed: int) -> Floats:
    """Zero biases, and normal weights with this standard deviation in every layer: (size,)."""
    if not 0 <= spread < np.inf:
        raise ValueError(f"spread must be 0 or more, not {spread}")
    parameters, is_weight = np.zeros(network.size), network.is_weight > 0
    parameters[is_weight] = np.random.default_rng(seed).normal(0, spread, is_weight.sum())
    return parameters


def flow(task: Task, network: mlp.Network, parameters: ArrayLike) -> Flow:
    """One pass forward and one back, with the sizes measured in each hidden layer."""
    trace = mlp.forward(network, parameters, task.inputs)
    ones = np.ones_like(trace.output[:, 0])
    gradients = [_size(ones @ blame) for blame in mlp.blames(network, trace, task.wanted)]
    return Flow(np.array([*map(_size, trace.values[1:-1])]), np.array(gradients[:0:-1]))


def train_from_spreads(
    task: Task,
    network: mlp.Network,
    spreads: Sequence[float],
    *,
    learning_rate: float,
    steps: int,
    batch: int,
    seed: int,
    dtype: DTypeLike = np.float64,
    watch: Watch | None = None,
) -> dict[str, Floats]:
    """Gradient descent from each spread, with the same rate and batches.

    Gives the "accuracy" on the training rows, and whether the run "diverged": each (spreads,).
    A run that `watch` stops before its first step has NaN for its accuracy.
    With `np.float32` for `dtype` it is faster, but processors agree less on the chaotic runs.
    """
    bound, dealer = 1e3, batches(len(task.inputs), batch, seed)
    dealt = [next(dealer) for _ in range(steps)]

    def gradient(parameters: Floats, step: int) -> Floats:
        rows = dealt[step]
        return mlp.gradient(network, parameters, task.inputs[rows], task.wanted[rows])

    if min(spreads) < 0:
        raise ValueError(f"each spread must be 0 or more, not {min(spreads)}")
    accuracy, diverged, normal = [], [], start(network, 1, seed)
    for spread in spreads:
        first = (spread * normal).astype(dtype)
        # A run that has diverged may overflow. It is reported, and its numbers go no further.
        with np.errstate(over="ignore", invalid="ignore"):
            [last] = minimise(
                Plain(learning_rate), gradient, first, steps, bound=bound, keep=[steps], watch=watch
            )
            is_waiting = watch and np.array_equal(last, first)
            accuracy.append(np.nan if is_waiting else task.accuracy(network, last))
        diverged.append(has_diverged(last, bound))
    return {"accuracy": np.array(accuracy), "diverged": np.array(diverged)}


@dataclass(frozen=True)
class Curve:
    """One hidden layer between one input and one output, in the table's own units."""

    activation: str
    weights: Floats  # (units,)
    biases: Floats  # (units,)
    heights: Floats  # the output's weights: (units,)
    level: float  # the output's bias

    def parts(self, inputs: ArrayLike) -> Floats:
        """What each unit adds to the output: (units, rows)."""
        totals = np.outer(self.weights, as_vector(inputs, "inputs")) + self.biases[:, None]
        return self.heights[:, None] * ACTIVATIONS[self.activation].value(totals)

    def bends(self) -> tuple[Floats, Floats]:
        """The input at which each unit's sum is 0, and what the unit adds there: (units,)."""
        at_zero = ACTIVATIONS[self.activation].value(np.zeros_like(self.heights))
        return -self.biases / self.weights, self.heights * at_zero

    def predict(self, inputs: ArrayLike) -> Floats:
        """The units' parts, added to the output's bias: (rows,)."""
        return np.asarray(self.level + self.parts(inputs).sum(axis=0))

    def error(self, inputs: ArrayLike, target: ArrayLike) -> float:
        """The root mean squared error."""
        predicted, wanted = self.predict(inputs), as_vector(target, "target")
        check_same_rows(inputs=predicted, target=wanted)
        return _size(predicted - wanted)


def fit_curves(
    inputs: ArrayLike,
    target: ArrayLike,
    activation: str,
    widths: Sequence[int],
    *,
    seed: int,
    alike: bool = False,
    steps: int = 1200,
) -> list[Curve]:
    """Train a network of each width, by Adam on the squared error.

    With `alike`, all of a network's units start with the same weights.
    """
    across, up = as_vector(inputs, "inputs"), as_vector(target, "target")
    check_same_rows(inputs=across, target=up)
    for width in widths:
        check_count(width, "each width", 1)
    x, y = _standardised(across, "inputs"), _standardised(up, "target")
    counts, places = np.array(widths)[:, None], np.arange(max(widths))
    used = places < counts
    # Bends begin spread among the rows: a unit that is flat on all of them could not learn.
    shares = ((places + np.random.default_rng(seed).uniform(0.2, 0.8, used.shape)) / counts)[used]
    shares = np.full(shares.shape, 0.3) if alike else shares
    weights, owners = np.where(shares < 0.5, -2.0, 2.0), np.nonzero(used)[0]
    first = np.r_[weights, -weights * np.quantile(x, shares), 0 * weights, np.zeros(len(widths))]

    def gradient(parameters: Floats, step: int) -> Floats:
        slopes = curves_gradient(parameters, owners, x, y, activation)
        # The heights settle first. Otherwise early steps push bends off the data, for good.
        slopes[: 2 * len(owners)] *= step >= steps // 3
        return slopes

    [last] = minimise(Adam(0.02, 0.9, 0.99), gradient, first, steps, keep=[steps])
    (weights, biases, heights), levels = last[: -len(widths)].reshape(3, -1), last[-len(widths) :]
    weights = weights / across.std()
    biases, heights = biases - weights * across.mean(), heights * up.std()
    return [
        Curve(activation, weights[own], biases[own], heights[own], level * up.std() + up.mean())
        for own, level in zip(owners == np.arange(len(widths))[:, None], levels, strict=True)
    ]


def curves_gradient(
    parameters: Floats, owners: Integers, inputs: Floats, target: Floats, activation: str
) -> Floats:
    """`mlp.gradient` of the squared error, for several one-layer networks of different widths.

    `owners` is each unit's network, in rising order: (units,). `parameters` and the result hold all
    units' weights, then their biases, then their heights, and last each network's level.
    """
    weights, biases, heights = parameters[: 3 * len(owners)].reshape(3, -1, 1)
    levels, function = parameters[3 * len(owners) :, None], _known(activation)
    values = function.value(weights * inputs + biases)
    outgoing = (owners == np.arange(len(levels))[:, None]) * heights.T
    errors = (outgoing @ values + levels - target) * (2 / len(target))
    shared = errors[owners]
    blames = shared * function.slope(values)
    # Each unit's sum is taken in the same way, so that units which are alike stay exactly so.
    for_weights, for_biases = np.einsum("ur,r->u", blames, inputs), np.einsum("ur->u", blames)
    for_heights, stretch = np.einsum("ur,ur->u", shared, values), heights[:, 0]
    return np.concatenate([stretch * for_weights, stretch * for_biases, for_heights, errors.sum(1)])


def _known(activation: str) -> mlp.Activation:
    check_choice(activation, "activation", ACTIVATIONS)
    return ACTIVATIONS[activation]


def _size(values: Floats) -> float:
    return float(np.linalg.norm(values) / np.sqrt(values.size))


def _standardised(values: Floats, name: str) -> Floats:
    if not np.ptp(values):
        raise ValueError(f"{name} must vary")
    return np.asarray((values - values.mean()) / values.std())
