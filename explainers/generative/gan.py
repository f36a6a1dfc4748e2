"""A generative adversarial network: two networks, each trained against the other.

The generator turns noise into points. The discriminator gives each point a probability of being
real. The generator never sees a real row: all that it learns comes back through the
discriminator's slope. Points have two columns, which should be standardised.

Both networks' parameters live in one vector, the generator's first. It may have leading axes,
written `...` below, so that one call runs the networks of every saved step.

>>> from numpy.random import default_rng
>>> real = default_rng(0).normal([1, -1], 0.3, (200, 2))
>>> last = train(real, [0, 600], seed=1)["thousandths"][-1] / 1000
>>> generate(last, default_rng(1).normal(size=(500, 2))).mean(axis=0).round().tolist()
[1.0, -1.0]
"""

from collections.abc import Sequence
from dataclasses import dataclass

import autograd.numpy as anp
import numpy as np
from autograd import grad
from numpy.typing import ArrayLike, DTypeLike, NDArray

from explainers.arrays import Floats, as_floats, as_matrix
from explainers.networks import mlp
from explainers.training.optimizers import Adam, Memory, Watch, minimise

GENERATOR = mlp.Network((2, 24, 24, 2), "tanh", "identity")
DISCRIMINATOR = mlp.Network((2, 24, 24, 1), "tanh", "sigmoid")
BATCH = 128
# Both losses, when the discriminator answers one half everywhere.
GUESSING = float(np.log(2))
Layers = list[tuple[Floats, Floats]]  # each layer's weights and biases


def forward(layers: Layers, values: Floats) -> Floats:
    """A network's outputs. The generator's are points, and the discriminator's are logits."""
    for weights, biases in layers[:-1]:
        values = anp.tanh(values @ weights + biases)
    weights, biases = layers[-1]
    return values @ weights + biases


def adversarial_gradients(
    generator: Layers, discriminator: Layers, real: Floats, noise: Floats
) -> tuple[Layers, Layers]:
    """One training step moves each network against its own gradient. `gradients` is faster."""

    def probability_real(layers: Layers, points: Floats) -> Floats:
        return 1 / (1 + anp.exp(-forward(layers, points)))

    def cost_of_generator(layers: Layers) -> float:
        # No real point appears here: all that it learns comes through the discriminator.
        return -anp.mean(anp.log(probability_real(discriminator, forward(layers, noise))))

    def cost_of_discriminator(layers: Layers) -> float:
        on_real = anp.log(probability_real(layers, real))
        on_generated = anp.log(1 - probability_real(layers, forward(generator, noise)))
        return -(anp.mean(on_real) + anp.mean(on_generated)) / 2

    return grad(cost_of_generator)(generator), grad(cost_of_discriminator)(discriminator)


def generate(parameters: ArrayLike, noise: ArrayLike) -> Floats:
    """Turn noise, (points, 2), into points: (..., points, 2)."""
    return mlp.forward(GENERATOR, _split(parameters)[0], noise).output


def discriminate(parameters: ArrayLike, points: ArrayLike) -> Floats:
    """The discriminator's probability that each of (points, 2) is real: (..., points)."""
    return _discriminated(parameters, points).output[..., 0]


def discriminator_losses(parameters: ArrayLike, real: ArrayLike, generated: ArrayLike) -> Floats:
    """Cross-entropy on real points, labelled 1, and on generated ones, labelled 0: (2, ...).

    The discriminator's loss is the mean of the two.
    """
    return np.stack([_loss(parameters, real, label=1), _loss(parameters, generated, label=0)])


def generator_loss(parameters: ArrayLike, generated: ArrayLike) -> Floats:
    """Cross-entropy again, but with the generated points labelled as real."""
    return _loss(parameters, generated, label=1)


def push(parameters: ArrayLike, points: ArrayLike) -> Floats:
    """The slope of ln D at each of (points, 2): the way to move it, to lower the generator's loss."""
    trace = _discriminated(parameters, points)
    return _push(trace.layers, trace.values)


def _push(layers: Sequence[mlp.Layer], values: Sequence[Floats]) -> Floats:
    # This is backpropagation, carried one layer further than usual: to the inputs themselves.
    slope = 1 - values[-1]
    for layer, inputs in zip(layers[:0:-1], values[-2:0:-1], strict=True):
        slope = slope @ layer.weights.swapaxes(-1, -2) * mlp.ACTIVATIONS["tanh"].slope(inputs)
    return slope @ layers[0].weights.swapaxes(-1, -2)


def gradients(parameters: ArrayLike, real: ArrayLike, noise: ArrayLike) -> Floats:
    """Each network's slope of its own loss, with the other held still. One vector, as `parameters`.

    `real` and `noise` are both (batch, 2).
    """
    generator, discriminator = _split(parameters)
    made = mlp.forward(GENERATOR, generator, noise)
    if np.shape(real) != made.output.shape:
        raise ValueError(f"real must have the shape of noise, not {np.shape(real)}")
    batch = len(made.output)
    judged = mlp.forward(DISCRIMINATOR, discriminator, np.vstack([real, made.output]))
    # A squared error pulls on a point by twice its gap, so this target passes on exactly the push.
    wanted = made.output + _push(judged.layers, [values[batch:] for values in judged.values]) / 2
    return np.concatenate(
        [
            mlp.flatten(mlp.backward(GENERATOR, made, wanted)),
            mlp.flatten(mlp.backward(DISCRIMINATOR, judged, np.repeat([1.0, 0.0], batch))),
        ]
    )


def random_start(random: np.random.Generator) -> Floats:
    """Parameters for both networks, whose first outputs are small.

    The hidden biases are random too. With none, tanh would send opposite noises to opposite points.
    """

    def start(network: mlp.Network, scale: float, bias: float) -> Floats:
        drawn = mlp.random_start(network, int(random.integers(2**31)), scale)
        *hidden, last = mlp.unflatten(network, drawn)
        hidden = [mlp.Layer(w, random.normal(0, bias, b.shape)) for w, b in hidden]
        return mlp.flatten([*hidden, mlp.Layer(last.weights / 5, last.biases)])

    return np.concatenate([start(GENERATOR, 1.5, 0.5), start(DISCRIMINATOR, 2, 1)])


@dataclass(frozen=True)
class _Settling(Adam):
    """Adam, with moves that shrink to nothing over the second half of a run."""

    steps: int = 1

    def step(self, gradient: Floats, memory: Memory) -> tuple[Floats, Memory]:
        move, next_memory = super().step(gradient, memory)
        return move * min(1, 2 * (1 - memory.steps / self.steps)), next_memory


def train(
    real: ArrayLike,
    keep: Sequence[int],
    *,
    seed: int,
    generator_rate: float = 0.003,
    discriminator_rate: float = 0.003,
    dtype: DTypeLike = np.float64,
    watch: Watch | None = None,
) -> dict[str, NDArray[np.int32]]:
    """Train on real rows, (rows, 2). In each step, both networks move once, on a fresh batch.

    "thousandths" holds the parameters after each step in `keep`, (len(keep), parameters), as whole
    thousandths, which take little room to store. With `np.float32` for `dtype` it is faster, but
    the game magnifies rounding, so each kind of processor then plays a game of its own.
    """
    rows = as_matrix(real, "real")
    if rows.shape[1] != 2:
        raise ValueError(f"real must have 2 columns, not {rows.shape[1]}")
    if len(keep) == 0:
        raise ValueError("keep must list at least one step")
    random = np.random.default_rng(seed)

    def gradient(parameters: Floats, _step: int) -> Floats:
        batch = rows[random.integers(len(rows), size=BATCH)]
        return gradients(parameters, batch, random.normal(size=(BATCH, 2)))

    steps = max(keep)
    rates = np.repeat([generator_rate, discriminator_rate], [GENERATOR.size, DISCRIMINATOR.size])
    # Each network's loss keeps changing under it, so Adam is given a short memory.
    optimizer = _Settling(rates.astype(dtype), decay=0.5, square_decay=0.99, steps=steps)
    start = random_start(random).astype(dtype)
    path = minimise(optimizer, gradient, start, steps, keep=keep, watch=watch)
    return {"thousandths": (path * 1000).round().astype(np.int32)}


def _split(parameters: ArrayLike) -> tuple[Floats, Floats]:
    both = as_floats(parameters, "parameters")
    if both.shape[-1:] != (size := GENERATOR.size + DISCRIMINATOR.size,):
        raise ValueError(f"the two networks need {size} parameters, not shape {both.shape}")
    return both[..., : GENERATOR.size], both[..., GENERATOR.size :]


def _discriminated(parameters: ArrayLike, points: ArrayLike) -> mlp.Trace:
    return mlp.forward(DISCRIMINATOR, _split(parameters)[1], points)


def _loss(parameters: ArrayLike, points: ArrayLike, label: int) -> Floats:
    trace = _discriminated(parameters, points)
    return mlp.loss(DISCRIMINATOR, trace, np.full(trace.output.shape[-2], label))
