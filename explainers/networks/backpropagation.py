"""Backpropagation on a graph of single numbers, one multiplication at a time.

A graph lists its nodes so that each comes after its inputs. The last is the loss. A node's gradient
is the loss's slope along that node's value.

>>> graph = [Node("square", "multiply", ("a", "a"))]
>>> values = forward(graph, {"a": 3})
>>> values["square"], gradients(backward(graph, values))["a"]
(9.0, 6.0)
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from explainers.arrays import Floats, as_vector, check_choice
from explainers.networks import mlp
from explainers.networks.mlp import ACTIVATIONS, Activation
from explainers.training.optimizers import Plain, minimise

NUDGE = 1e-6


class Operation(NamedTuple):
    """A node's value from its inputs, and its local slope along each of them."""

    inputs: int
    value: Callable[..., float]
    slopes: Callable[..., tuple[float, ...]]


def _as_operation(activation: Activation) -> Operation:
    return Operation(
        1,
        lambda total: float(activation.value(total)),
        lambda total: (float(activation.slope(activation.value(total))),),
    )


OPERATIONS = {
    "add": Operation(2, lambda a, b: a + b, lambda _a, _b: (1, 1)),
    "multiply": Operation(2, lambda a, b: a * b, lambda a, b: (b, a)),
    "squared error": Operation(
        2, lambda a, b: (a - b) ** 2, lambda a, b: (2 * (a - b), 2 * (b - a))
    ),
    **{name: _as_operation(activation) for name, activation in ACTIVATIONS.items()},
}


class Node(NamedTuple):
    """One box of a graph: an operation on the values of the boxes that `inputs` names."""

    name: str
    operation: str
    inputs: tuple[str, ...]


Graph = Sequence[Node]


def backpropagate(graph: Graph, given: Mapping[str, float]) -> dict[str, float]:
    """Every node's gradient, from one pass forward and one back."""
    values = dict(given)
    for node in graph:
        values[node.name] = OPERATIONS[node.operation].value(*(values[n] for n in node.inputs))
    found = dict.fromkeys(values, 0.0) | {graph[-1].name: 1.0}
    for node in reversed(graph):
        slopes = OPERATIONS[node.operation].slopes(*(values[n] for n in node.inputs))
        for name, slope in zip(node.inputs, slopes, strict=True):
            # The chain rule: multiply along a route, and add over routes.
            found[name] += found[node.name] * slope
    return found


class Message(NamedTuple):
    """One use of the chain rule: a node hands a share of its gradient back to one of its inputs."""

    sender: str
    receiver: str
    gradient: float  # the sender's own
    slope: float  # of the sender, along the receiver
    total: float  # the receiver's gradient so far

    @property
    def share(self) -> float:
        """What the receiver gets by this route."""
        return self.gradient * self.slope


def forward(
    graph: Graph, given: Mapping[str, float], nudges: Mapping[str, float] | None = None
) -> dict[str, float]:
    """Every value, from the given ones. `nudges` are added to the values that they name."""
    nudges = nudges or {}
    numbers = as_vector(list(given.values()), "given").tolist()
    values = {name: value + nudges.get(name, 0) for name, value in zip(given, numbers, strict=True)}
    for node in graph:
        _check(node, values)
        value = OPERATIONS[node.operation].value(*(values[name] for name in node.inputs))
        values[node.name] = value + nudges.get(node.name, 0)
    if unknown := nudges.keys() - values.keys():
        raise ValueError(f"there is no {min(unknown)} to nudge")
    return values


def backward(graph: Graph, values: Mapping[str, float], *, add: bool = True) -> list[Message]:
    """Every message, in order, from the values of a forward pass.

    A value that is used twice gets two shares, which add. Without `add`, the second overwrites the
    first: a common bug.
    """
    totals, messages = {graph[-1].name: 1.0}, []
    # In reverse order, a node has heard from all its users before its own turn.
    for node in reversed(graph):
        gradient = totals.get(node.name, 0)
        slopes = OPERATIONS[node.operation].slopes(*(values[name] for name in node.inputs))
        for name, slope in zip(node.inputs, slopes, strict=True):
            totals[name] = gradient * slope + (totals.get(name, 0) if add else 0)
            messages.append(Message(node.name, name, gradient, slope, totals[name]))
    return messages


def gradients(messages: Sequence[Message]) -> dict[str, float]:
    """Each receiver's gradient once these messages have arrived."""
    return {message.receiver: message.total for message in messages}


def nudged_loss(graph: Graph, given: Mapping[str, float], name: str, by: float) -> float:
    """The loss when one value is moved by this much, and all that depends on it follows."""
    return forward(graph, given, {name: by})[graph[-1].name]


def central_difference(function: Callable[[float], float], at: float, size: float) -> float:
    """A slope with no calculus: rise over run, between a nudge down and a nudge up."""
    if not size > 0:
        raise ValueError(f"size must be above 0, not {size}")
    return (function(at + size) - function(at - size)) / (2 * size)


def nudged_slope(graph: Graph, given: Mapping[str, float], name: str, size: float = NUDGE) -> float:
    """One node's gradient, measured by a nudge."""
    return central_difference(lambda by: nudged_loss(graph, given, name, by), 0, size)


def train(
    graph: Graph,
    given: Mapping[str, float],
    weights: Sequence[str],
    learning_rate: float,
    steps: int,
    *,
    add: bool = True,
) -> list[dict[str, float]]:
    """The given values at the start, and after each step of gradient descent on these weights."""
    if unknown := set(weights) - given.keys():
        raise ValueError(f"the weight {min(unknown)} has no given value")

    def with_weights(numbers: Floats) -> dict[str, float]:
        return {**given, **dict(zip(weights, numbers.tolist(), strict=True))}

    def gradient(numbers: Floats, _step: int) -> Floats:
        found = gradients(backward(graph, forward(graph, with_weights(numbers)), add=add))
        return np.array([found.get(name, 0) for name in weights])

    path = minimise(Plain(learning_rate), gradient, [given[name] for name in weights], steps)
    return [with_weights(numbers) for numbers in path]


def nudged_gradient(
    network: mlp.Network, parameters: ArrayLike, features: ArrayLike, target: ArrayLike
) -> Floats:
    """A whole network's gradient the slow way, with two forward passes a parameter: (size,)."""
    here = as_vector(parameters, "parameters")
    above, below = (
        mlp.loss(network, mlp.forward(network, here + by * np.eye(len(here)), features), target)
        for by in (NUDGE, -NUDGE)
    )
    return (above - below) / (2 * NUDGE)


def _check(node: Node, values: Mapping[str, float]) -> None:
    check_choice(node.operation, "operation", OPERATIONS)
    if len(node.inputs) != (count := OPERATIONS[node.operation].inputs):
        raise ValueError(f"{node.name} needs {count} inputs, not {len(node.inputs)}")
    if missing := set(node.inputs) - values.keys():
        raise ValueError(f"{node.name} needs {min(missing)}, which must be given or come before it")
    if node.name in values:
        raise ValueError(f"the name {node.name} is used twice")
