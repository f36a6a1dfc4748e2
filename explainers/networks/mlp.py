"""A multilayer perceptron, with its gradients worked out by hand.

Each layer takes weighted sums of the layer before, and passes them through an activation.
A `Network` is only the plan. All its weights and biases live in one flat vector, `parameters`, so an
optimiser need know nothing about layers. That vector may have leading axes, written `...` in the
shapes below: one call then runs a network from every epoch, or from many random starts.
Given parameters in single precision, the passes work in that too.

>>> from explainers.training.optimizers import Plain, minimise
>>> features, target = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
>>> network = Network((2, 4, 1), "tanh")
>>> path = minimise(
...     Plain(1), lambda parameters, step: gradient(network, parameters, features, target),
...     start=random_start(network, seed=0), steps=300,
... )
>>> forward(network, path[-1], features).output.round().ravel().tolist()
[0.0, 1.0, 1.0, 0.0]
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, log_softmax, softmax

from explainers.arrays import (
    Booleans,
    Floats,
    as_floats,
    as_matrix,
    as_numbers,
    check_choice,
    check_count,
)


class Activation(NamedTuple):
    """A unit's value from its weighted sum, and the slope there, which is cheapest from the value."""

    value: Callable[[Floats], Floats]
    slope: Callable[[Floats], Floats | Booleans]


ACTIVATIONS = {
    "sigmoid": Activation(expit, lambda value: value * (1 - value)),
    "tanh": Activation(np.tanh, lambda value: 1 - value**2),
    "relu": Activation(lambda total: np.maximum(total, 0), lambda value: value > 0),
    "identity": Activation(lambda total: total, np.ones_like),
}
# The last layer gives the probability of a yes, the probabilities of several classes, or a quantity.
OUTPUTS: dict[str, Callable[[Floats], Floats]] = {
    "sigmoid": expit,
    "softmax": lambda totals: softmax(totals, axis=-1),
    "identity": lambda totals: totals,
}


@dataclass(frozen=True)
class Network:
    """The widths of the layers, inputs first, and the activations of the hidden and last layers."""

    widths: Sequence[int]
    activation: str = "tanh"
    output: str = "sigmoid"

    def __post_init__(self) -> None:
        if len(self.widths) < 2:
            raise ValueError("widths must list at least the inputs and the outputs")
        for width in self.widths:
            check_count(width, "each width", 1)
        check_choice(self.activation, "activation", ACTIVATIONS)
        check_choice(self.output, "output", OUTPUTS)

    @cached_property
    def size(self) -> int:
        """How many parameters it has: each unit has a weight for each of its inputs, and a bias."""
        return sum((inputs + 1) * units for inputs, units in pairwise(self.widths))

    @cached_property
    def is_weight(self) -> Floats:
        """1 for each parameter that is a weight, and 0 for each bias: (size,)."""
        return flatten([Layer(np.ones(pair), np.zeros(pair[1])) for pair in pairwise(self.widths)])


class Layer(NamedTuple):
    """The parameters of one layer, or the loss's slope along each of them."""

    weights: Floats  # (..., inputs, units)
    biases: Floats  # (..., units)


@dataclass(frozen=True)
class Trace:
    """Everything that a forward pass computed. Layer i turns `values[i]` into `values[i + 1]`."""

    layers: list[Layer]
    totals: list[Floats]  # each layer's weighted sums: (..., rows, units)
    values: list[Floats]  # the features, then each layer's activations: (..., rows, units)
    masks: Sequence[Floats] = ()  # with dropout, what each hidden layer's values were multiplied by

    @property
    def output(self) -> Floats:
        """The last layer's values: (..., rows, outputs)."""
        return self.values[-1]


def unflatten(network: Network, parameters: ArrayLike) -> list[Layer]:
    """Cut parameters, (..., size), into layers."""
    rest = as_floats(parameters, "parameters")
    if rest.shape[-1:] != (network.size,):
        raise ValueError(f"the network needs {network.size} parameters, not shape {rest.shape}")
    layers = []
    for inputs, units in pairwise(network.widths):
        count = inputs * units
        weights = rest[..., :count].reshape(*rest.shape[:-1], inputs, units)
        layers.append(Layer(weights, rest[..., count : count + units]))
        rest = rest[..., count + units :]
    return layers


def flatten(layers: Sequence[Layer]) -> Floats:
    """Join layers into parameters: (..., size)."""
    leading = layers[0].biases.shape[:-1]
    return np.concatenate([part.reshape(*leading, -1) for layer in layers for part in layer], -1)


def random_start(network: Network, seed: int, scale: float = 1) -> Floats:
    """Zero biases, and normal weights with a spread of scale / sqrt(inputs): (size,).

    Units that began alike would stay alike. The root keeps a wide layer's sums from growing.
    """
    random = np.random.default_rng(seed)
    return flatten(
        [
            Layer(random.normal(0, scale / np.sqrt(inputs), (inputs, units)), np.zeros(units))
            for inputs, units in pairwise(network.widths)
        ]
    )


def dropout_masks(
    network: Network, rows: int, chance: float, random: np.random.Generator
) -> list[Floats]:
    """For each hidden layer, (rows, units): 0 with this chance, and otherwise 1 / (1 - chance).

    A mask's mean is 1, so the trained network can be used with no masks and no correction.
    """
    if not 0 <= chance < 1:
        raise ValueError(f"the chance of dropout must be at least 0 and below 1, not {chance!r}")
    return [
        (random.random((rows, units)) >= chance) / (1 - chance) for units in network.widths[1:-1]
    ]


def forward(
    network: Network, parameters: ArrayLike, features: ArrayLike, masks: Sequence[Floats] = ()
) -> Trace:
    """Pass features, (rows, inputs), through every layer. `masks` are from `dropout_masks`."""
    layers, totals = unflatten(network, parameters), []
    values = [as_matrix(features, "features").astype(layers[0].weights.dtype, copy=False)]
    if values[0].shape[1] != network.widths[0]:
        raise ValueError(f"features must have {network.widths[0]} columns, one for each input")
    if masks and len(masks) != len(layers) - 1:
        raise ValueError("there must be one mask for each hidden layer")
    for index, layer in enumerate(layers):
        activate = (
            OUTPUTS[network.output]
            if layer is layers[-1]
            else ACTIVATIONS[network.activation].value
        )
        totals.append(values[-1] @ layer.weights + layer.biases[..., None, :])
        values.append(activate(totals[-1]))
        if index < len(masks):
            values[-1] = values[-1] * masks[index]
    return Trace(layers, totals, values, masks)


def loss(network: Network, trace: Trace, target: ArrayLike) -> Floats:
    """The mean over rows of the cross-entropy, or of the squared error for a quantity: (...).

    `target` is (rows, outputs), or (rows,) for one output. For softmax, a row has a 1 at its class.
    """
    target, totals = _as_target(target, trace), trace.totals[-1]
    # Working from the sums avoids the logarithm of a probability that has rounded to 0.
    if network.output == "sigmoid":
        losses = np.logaddexp(0, totals) - target * totals
    elif network.output == "softmax":
        losses = -target * log_softmax(totals, axis=-1)
    else:
        losses = (totals - target) ** 2
    return losses.sum(axis=-1).mean(axis=-1)


def blames(network: Network, trace: Trace, target: ArrayLike) -> Iterator[Floats]:
    """The loss's slope along each layer's sums, from the last layer back: (..., rows, units)."""
    target, activation = _as_target(target, trace), ACTIVATIONS[network.activation]
    # Each output, with its own loss, begins in the same way, except that a square brings down a 2.
    blame = (trace.output - target) * ((2 if network.output == "identity" else 1) / len(target))
    yield blame
    for index in reversed(range(1, len(trace.layers))):
        # Blame flows back along the weights, and then through the activation.
        blame, values = blame @ trace.layers[index].weights.swapaxes(-1, -2), trace.values[index]
        if trace.masks:
            # A dropped unit takes no blame. The slope needs the value from before the mask.
            blame = blame * trace.masks[index - 1]
            values = activation.value(trace.totals[index - 1])
        blame *= activation.slope(values)
        yield blame


def backward(network: Network, trace: Trace, target: ArrayLike) -> list[Layer]:
    """The loss's slope along every weight and bias, by the chain rule, from the last layer back."""
    ones = np.ones_like(trace.values[0][:, 0])
    # A weight moves its unit's sum by its input, and a bias moves it by 1, in every row.
    return [
        Layer(inputs.swapaxes(-1, -2) @ blame, ones @ blame)
        for inputs, blame in zip(trace.values[-2::-1], blames(network, trace, target), strict=True)
    ][::-1]


def gradient(
    network: Network,
    parameters: ArrayLike,
    features: ArrayLike,
    target: ArrayLike,
    masks: Sequence[Floats] = (),
) -> Floats:
    """One pass forward and one back. The result has the shape of `parameters`."""
    return flatten(backward(network, forward(network, parameters, features, masks), target))


def penalty(network: Network, parameters: ArrayLike, l1: float, l2: float) -> Floats:
    """l1 times the sum of the weights' sizes, plus l2 times the sum of their squares: (...).

    Biases go free.

    >>> float(penalty(Network((2, 1)), [3, -4, 100], l1=1, l2=2))
    57.0
    """
    weights = as_numbers(parameters, "parameters") * network.is_weight
    return (l1 * np.abs(weights) + l2 * weights**2).sum(axis=-1)


def penalty_gradient(network: Network, parameters: ArrayLike, l1: float, l2: float) -> Floats:
    """L1 pulls every weight equally hard towards 0, and L2 pulls in proportion to its size."""
    weights = as_numbers(parameters, "parameters") * network.is_weight
    return l1 * np.sign(weights) + 2 * l2 * weights


def _as_target(target: ArrayLike, trace: Trace) -> Floats:
    target = as_matrix(target, "target")
    if target.shape != trace.output.shape[-2:]:
        raise ValueError(f"target must have shape {trace.output.shape[-2:]}, not {target.shape}")
    return target.astype(trace.output.dtype, copy=False)
