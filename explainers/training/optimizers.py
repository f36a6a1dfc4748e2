"""Rules that turn gradients into steps, and ways to choose the rows that a gradient is taken from.

A rule works on each parameter separately, so it suits a flat vector of any length, or a stack of
them. It keeps nothing itself: what it remembers is handed back, to be passed in at the next step.

>>> rule, parameters, memory = Momentum(learning_rate=0.25, decay=0.5), np.array([4.0]), Memory()
>>> for _ in range(2):
...     move, memory = rule.step(2 * parameters, memory)  # the gradient of w²
...     parameters = parameters + move
>>> parameters.tolist()
[0.0]
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from explainers.arrays import Booleans, Floats, Integers, as_floats, as_numbers, check_count

# Added to a divisor, so that a gradient of zero gives a step of zero.
EPSILON = 1e-8
# Told how many steps have been taken, and of how many. A true answer stops the run.
Watch = Callable[[int, int], bool | None]


@dataclass(frozen=True)
class Memory:
    """What a rule carries from one step to the next. A new run starts with `Memory()`."""

    steps: int = 0
    gradients: Floats | float = 0.0  # a running sum or mean of past gradients
    squares: Floats | float = 0.0  # the same, of their squares


@dataclass(frozen=True)
class Optimizer(ABC):
    """A rule for steps. `learning_rate` is a number, or (runs, 1) for a stack of runs."""

    learning_rate: Floats | float

    def __post_init__(self) -> None:
        rate = as_numbers(self.learning_rate, "learning_rate")
        if not (np.isfinite(rate) & (rate > 0)).all():
            raise ValueError(f"learning_rate must be a number above 0, not {self.learning_rate}")
        for name, value in vars(self).items():
            if name.endswith("decay") and not 0 <= value < 1:
                raise ValueError(f"{name} must be at least 0 and below 1, not {value}")

    @abstractmethod
    def step(self, gradient: Floats, memory: Memory) -> tuple[Floats, Memory]:
        """What to add to the parameters, in the gradient's shape, and the memory for next time."""


@dataclass(frozen=True)
class Plain(Optimizer):
    """Gradient descent: step against the gradient, and remember nothing."""

    def step(self, gradient: Floats, memory: Memory) -> tuple[Floats, Memory]:
        """The gradient times the rate, reversed."""
        return -self.learning_rate * gradient, Memory(memory.steps + 1)


@dataclass(frozen=True)
class Momentum(Optimizer):
    """Polyak's heavy ball (1964): a plain step, plus `decay` times the last move."""

    decay: float = 0.9

    def step(self, gradient: Floats, memory: Memory) -> tuple[Floats, Memory]:
        """Add the gradient to a fading sum of past ones, and step against that."""
        velocity = self.decay * memory.gradients + gradient
        return -self.learning_rate * velocity, Memory(memory.steps + 1, gradients=velocity)


@dataclass(frozen=True)
class Adagrad(Optimizer):
    """Duchi, Hazan and Singer (2011): divide by the root of the sum of all squared gradients."""

    def step(self, gradient: Floats, memory: Memory) -> tuple[Floats, Memory]:
        """Add the gradient's square to the sum, and divide the step by its root."""
        squares = memory.squares + gradient**2
        move = -self.learning_rate * gradient / (np.sqrt(squares) + EPSILON)
        return move, Memory(memory.steps + 1, squares=squares)


@dataclass(frozen=True)
class RMSProp(Optimizer):
    """Tieleman and Hinton (2012): as Adagrad, but with a running mean that forgets old squares."""

    decay: float = 0.9

    def step(self, gradient: Floats, memory: Memory) -> tuple[Floats, Memory]:
        """Update the mean square, and divide the step by its root."""
        squares = self.decay * memory.squares + (1 - self.decay) * gradient**2
        move = -self.learning_rate * gradient / (np.sqrt(squares) + EPSILON)
        return move, Memory(memory.steps + 1, squares=squares)


@dataclass(frozen=True)
class Adam(Optimizer):
    """Kingma and Ba (2015): the running mean of the gradients, over the root of their squares'."""

    decay: float = 0.9
    square_decay: float = 0.999

    def step(self, gradient: Floats, memory: Memory) -> tuple[Floats, Memory]:
        """Update both means, and correct them for starting at zero."""
        steps = memory.steps + 1
        gradients = self.decay * memory.gradients + (1 - self.decay) * gradient
        squares = self.square_decay * memory.squares + (1 - self.square_decay) * gradient**2
        # Both means start from zero, so a steady gradient leaves them short by these factors.
        mean = gradients / (1 - self.decay**steps)
        mean_square = squares / (1 - self.square_decay**steps)
        move = -self.learning_rate * mean / (np.sqrt(mean_square) + EPSILON)
        return move, Memory(steps, gradients, squares)


@dataclass
class Progress:
    """How far a run has got: its parameters, after so many steps, and those kept on the way."""

    here: Floats
    visited: dict[int, Floats]
    steps: int = 0


def has_diverged(parameters: Floats, bound: float) -> Booleans:
    """Whether any has passed `bound`, or overflowed into NaN: (..., parameters) to (...)."""
    return np.asarray(~(np.abs(parameters).max(axis=-1).astype(float) <= bound))


def minimise(
    optimizer: Optimizer,
    gradient: Callable[[Floats, int], Floats],
    start: ArrayLike,
    steps: int,
    *,
    bound: float = 1e100,
    keep: Iterable[int] | None = None,
    watch: Watch | None = None,
) -> Floats:
    """The start, and the parameters after each step: (..., parameters) to (steps + 1, ...).

    `gradient(parameters, step)` is told how many steps have been taken, so that it can choose a
    batch of rows. A run stays put once one of its parameters has passed `bound`: it has diverged.
    `keep` lists the only steps to return. `watch` is told of each step, and may stop the run,
    which then stays put too. If it has a method `follow`, that is handed the run's `Progress`, and
    returns the one to use: so it can look at a run that is still going.
    A start in single precision stays so, if its gradients are too.

    >>> minimise(Plain(0.25), lambda w, step: 2 * w, [4], steps=2).tolist()
    [[4.0], [2.0], [1.0]]
    >>> minimise(Plain(0.25), lambda w, step: 2 * w, [4], steps=3, keep=[1, 3]).tolist()
    [[2.0], [0.5]]
    """
    check_count(steps, "steps", 0)
    wanted = range(steps + 1) if keep is None else list(keep)
    for step in () if keep is None else wanted:
        check_count(step, "each step to keep", 0, steps)
    here = np.atleast_1d(as_floats(start, "start"))
    if not np.isfinite(here).all():
        raise ValueError("start has missing or infinite values")
    memory, kept = Memory(), set(wanted)
    run = Progress(here, {0: here} if 0 in kept else {})
    if follow := getattr(watch, "follow", None):
        run = follow(run)
    for step in range(steps):
        if watch and watch(step, steps):
            break
        slope = gradient(here, step)
        if np.shape(slope) != here.shape:
            raise ValueError(f"the gradient has shape {np.shape(slope)}, the start {here.shape}")
        move, memory = optimizer.step(slope, memory)
        if float(np.abs(here).max()) <= bound:
            here = here + move
        elif (diverged := has_diverged(here, bound)[..., None]).all():
            run.steps = steps
            break
        else:
            here = np.where(diverged, here, here + move)
        run.here, run.steps = here, step + 1
        if step + 1 in kept:
            run.visited[step + 1] = here
    return np.stack([run.visited.get(step, run.here) for step in wanted])


def batches(rows: int, size: int, seed: int) -> Iterator[Integers]:
    """Row numbers for one step after another, without end.

    Each epoch shuffles the rows and deals them all out, so its last batch may be smaller. A `size`
    of 1 is stochastic gradient descent, and one of `rows` is batch gradient descent.
    """
    check_count(rows, "rows", 1)
    check_count(size, "size", 1, rows)
    random = np.random.default_rng(seed)
    epochs = (random.permutation(rows) for _ in count())
    return (order[first : first + size] for order in epochs for first in range(0, rows, size))
