"""Recurrent networks: a cell reads one letter at a time, and carries a state between letters.

After the last letter, a softmax layer turns the hidden state into a probability for each letter.
Letters are whole numbers from 0. `parameters` is one flat vector, or a stack of them with leading
axes, written "..." below: many networks then run at once, each on its own.

>>> [parameter_count(cell) for cell in ("rnn", "lstm", "gru")]
[290, 292, 284]
>>> trace("rnn", random_start("rnn", "small", seed=1), [[0, 3, 2]])["hidden"].shape
(3, 1, 13)
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import autograd.numpy as anp
import numpy as np
from autograd import grad
from numpy.typing import ArrayLike
from scipy.special import softmax

from explainers.arrays import Floats, Integers, as_numbers, check_choice, check_count
from explainers.preparation import pca

LETTERS = "ABCD"
# What a cell works out at one time step, by name. Each is (..., sequences, units).
Values = dict[str, Any]


def sigmoid(sums: Any) -> Any:
    """1 / (1 + exp(-sums)), in a form that cannot overflow."""
    return (1 + anp.tanh(sums / 2)) / 2


def weighted_sums(weights: Any, hidden: Any, letter: Any) -> Any:
    """W h + U x + b. `letter` is one-hot, and ends in a 1, whose weights are the biases."""
    return anp.concatenate([hidden, letter], axis=-1) @ weights


def rnn_step(weights: Values, before: Values, letter: Any) -> Values:
    """A plain cell rewrites its whole state at every step."""
    return {"hidden": anp.tanh(weighted_sums(weights["candidate"], before["hidden"], letter))}


def softmax_step(weights: Values, before: Values, letter: Any) -> Values:
    """A common mistake: the plain cell, with softmax where tanh belongs."""
    sums = weighted_sums(weights["candidate"], before["hidden"], letter)
    return {"hidden": anp.exp(_log_softmax(sums))}


def lstm_step(weights: Values, before: Values, letter: Any) -> Values:
    """Gates choose how much of a memory to keep, how much to add, and how much to show."""
    sums = {name: weighted_sums(weights[name], before["hidden"], letter) for name in weights}
    now = {gate: sigmoid(sums[gate]) for gate in ("forget", "input", "output")}
    now["candidate"] = anp.tanh(sums["candidate"])
    now["memory"] = now["forget"] * before["memory"] + now["input"] * now["candidate"]
    now["hidden"] = now["output"] * anp.tanh(now["memory"])
    return now


def gru_step(weights: Values, before: Values, letter: Any) -> Values:
    """One gate mixes the old state with a candidate. Another hides the state from the candidate."""
    old = before["hidden"]
    now = {gate: sigmoid(weighted_sums(weights[gate], old, letter)) for gate in ("update", "reset")}
    now["candidate"] = anp.tanh(weighted_sums(weights["candidate"], now["reset"] * old, letter))
    now["hidden"] = now["update"] * old + (1 - now["update"]) * now["candidate"]
    return now


def predict(cell: str, weights: Values, sequence: Sequence[int]) -> Floats:
    """Each letter's probability of having come first, after one network reads one sequence."""
    step = {"rnn": rnn_step, "lstm": lstm_step, "gru": gru_step}[cell]
    blocks = {name: matrix for name, matrix in weights.items() if name != "answer"}
    empty = np.zeros(weights["candidate"].shape[1])
    state = {"hidden": empty, "memory": empty}
    for letter in sequence:
        state = step(blocks, state, np.append(np.eye(len(LETTERS))[letter], 1))
    return softmax(np.append(state["hidden"], 1) @ weights["answer"])


def backpropagate_through_time(weights: Values, sequence: Sequence[int]) -> tuple[Floats, Floats]:
    """For a plain RNN: the gradient of its cell's weights, and that of each state, last first."""
    cell, answer = weights["candidate"], weights["answer"]
    units, one_hot = cell.shape[1], np.eye(len(LETTERS))
    hidden, steps = np.zeros(units), []
    for letter in sequence:
        inputs = np.concatenate([hidden, one_hot[letter], [1]])
        hidden = np.tanh(inputs @ cell)
        steps.append((inputs, hidden))

    probabilities = softmax(np.append(hidden, 1) @ answer)
    at_state = answer[:units] @ (probabilities - one_hot[sequence[0]])
    at_weights, at_states = np.zeros_like(cell), []
    for inputs, hidden in reversed(steps):
        at_states.append(at_state)
        at_sums = at_state * (1 - hidden**2)  # the slope of tanh
        at_weights += np.outer(inputs, at_sums)  # every step adds to the same weights
        at_state = cell[:units] @ at_sums  # one more multiplication for each step back
    return at_weights, np.array(at_states)


class Cell(NamedTuple):
    """The first of the `gates` is the one that keeps the old state. `state` is what is carried."""

    step: Callable[[Values, Values, Any], Values]
    units: int
    gates: tuple[str, ...] = ()
    state: tuple[str, ...] = ("hidden",)

    @property
    def blocks(self) -> tuple[str, ...]:
        """The names of its weight matrices."""
        return (*self.gates, "candidate")


# Gates need weights of their own, so gated cells get fewer units, for about as many parameters.
CELLS = {
    "rnn": Cell(rnn_step, 13),
    "lstm": Cell(lstm_step, 6, ("forget", "input", "output"), ("hidden", "memory")),
    "gru": Cell(gru_step, 7, ("update", "reset")),
    "softmax": Cell(softmax_step, 13),
}
# Whether the recurrent weights are orthogonal, and the bias of the gate that keeps the old state.
STARTS = {"small": (False, 0), "orthogonal": (True, 0), "bias1": (True, 1), "bias3": (True, 3)}


def parameter_count(cell: str) -> int:
    """How many weights and biases the cell and its output layer have."""
    return sum(rows * columns for rows, columns in _shapes(cell).values())


def unflatten(cell: str, parameters: Any) -> Values:
    """A matrix for each block, (..., units + letters + 1, units), and the "answer" layer's.

    A block's rows are the weights from the hidden state, those from the letter, and the biases.
    """
    if anp.shape(parameters)[-1:] != (parameter_count(cell),):
        raise ValueError(f"this cell needs {parameter_count(cell)} parameters")
    weights, used = {}, 0
    for name, (rows, columns) in _shapes(cell).items():
        part = parameters[..., used : used + rows * columns]
        weights[name] = anp.reshape(part, (*anp.shape(parameters)[:-1], rows, columns))
        used += rows * columns
    return weights


def random_start(cell: str, start: str, seed: int, scale: float = 1) -> Floats:
    """Weights uniform within ±1/√units, and biases of 0, but for what `STARTS` changes.

    An orthogonal matrix turns a vector without changing its length. `scale` multiplies the
    recurrent weights: those that lead from the hidden state back into the cell.
    """
    check_choice(start, "start", STARTS)
    shapes, (orthogonal, keep_bias) = _shapes(cell), STARTS[start]
    units, random = CELLS[cell].units, np.random.default_rng(seed)
    weights = {name: random.uniform(-1, 1, shape) / units**0.5 for name, shape in shapes.items()}
    for name, matrix in weights.items():
        matrix[-1] = keep_bias if name in CELLS[cell].gates[:1] else 0
    for name in CELLS[cell].blocks:
        if orthogonal:
            left, _, right = np.linalg.svd(weights[name][:units])
            weights[name][:units] = left @ right
        weights[name][:units] *= scale
    return np.concatenate([matrix.ravel() for matrix in weights.values()])


def unroll(
    cell: str, parameters: Any, sequences: ArrayLike, nudges: Sequence[Values] = ()
) -> list[Values]:
    """The cell's values after each letter of `sequences`, (sequences, length), from a state of 0.

    `nudges` holds something to add to the state after each letter.
    """
    weights, letters = unflatten(cell, parameters), _one_hot(sequences)
    del weights["answer"]
    leading = (*anp.shape(parameters)[:-1], letters.shape[1])
    now = dict.fromkeys(CELLS[cell].state, np.zeros((*leading, CELLS[cell].units)))
    history = []
    for time, letter in enumerate(letters):
        now = CELLS[cell].step(weights, now, np.broadcast_to(letter, (*leading, len(LETTERS) + 1)))
        if nudges:
            now |= {name: now[name] + nudges[time][name] for name in CELLS[cell].state}
        history.append(now)
    return history


def log_probabilities(cell: str, parameters: Any, hidden: Any) -> Any:
    """The log of each letter's probability: (..., sequences, units) to (..., sequences, letters)."""
    bias_input = np.ones((*anp.shape(hidden)[:-1], 1))
    return _log_softmax(weighted_sums(unflatten(cell, parameters)["answer"], hidden, bias_input))


def trace(cell: str, parameters: ArrayLike, sequences: ArrayLike) -> dict[str, Floats]:
    """Each of the cell's values, (length, ..., sequences, units), and its "probabilities" so far."""
    parameters = as_numbers(parameters, "parameters")
    history = unroll(cell, parameters, sequences)
    values = {name: np.stack([now[name] for now in history]) for name in history[0]}
    return values | {"probabilities": np.exp(log_probabilities(cell, parameters, values["hidden"]))}


def sum_parts(cell: str, parameters: ArrayLike, sequence: ArrayLike) -> tuple[Floats, Floats]:
    """One plain cell's sums in two parts, W h and U x + b, each (length, units)."""
    if _cell(cell).gates:
        raise ValueError("only a cell with no gates has a single sum for each unit")
    sequences = np.asarray(sequence)[None]
    hidden = trace(cell, parameters, sequences)["hidden"][:, 0]
    weights = unflatten(cell, as_numbers(parameters, "parameters"))["candidate"]
    from_state, from_letter = np.split(weights, [CELLS[cell].units])
    return one_step_earlier(hidden) @ from_state, _one_hot(sequences)[:, 0] @ from_letter


def on_a_plane(states: Floats, others: Floats) -> Floats:
    """States, (..., units), on the first two principal components of the `others`: (..., 2)."""
    units = states.shape[-1]
    scores = pca.fit(others.reshape(-1, units)).scores(states.reshape(-1, units))
    return scores[:, :2].reshape(*states.shape[:-1], 2)


def one_step_earlier(states: Floats) -> Floats:
    """The state that each step began with, (length, ...): 0 at the first."""
    return np.concatenate([np.zeros_like(states[:1]), states[:-1]])


def loss(cell: str, parameters: Any, sequences: ArrayLike, nudges: Sequence[Values] = ()) -> Any:
    """The mean cross-entropy of naming each sequence's first letter after its last: (...)."""
    last = unroll(cell, parameters, sequences, nudges)[-1]["hidden"]
    wanted = _one_hot(sequences)[0, :, :-1]
    return -anp.sum(wanted * log_probabilities(cell, parameters, last), axis=(-2, -1)) / len(wanted)


def accuracy(cell: str, parameters: ArrayLike, sequences: ArrayLike) -> Floats:
    """The share of sequences whose first letter gets the highest probability at the end: (...)."""
    parameters = as_numbers(parameters, "parameters")
    probabilities = log_probabilities(
        cell, parameters, unroll(cell, parameters, sequences)[-1]["hidden"]
    )
    return (probabilities.argmax(axis=-1) == np.asarray(sequences)[:, 0]).mean(axis=-1)


def accuracy_by_step(probabilities: Floats, sequences: ArrayLike) -> Floats:
    """From `trace`'s "probabilities", the accuracy after each letter: (length, ...)."""
    return (probabilities.argmax(axis=-1) == np.asarray(sequences)[:, 0]).mean(axis=-1)


class Hardest(NamedTuple):
    """The sequence of one length on which a network came nearest to failing, or failed worst."""

    sequence: Integers
    margin: float  # the first letter's probability, less its best rival's: below 0, it was fooled
    exhaustive: bool  # whether every sequence of this length was tried


def hardest(cell: str, parameters: ArrayLike, length: int, width: int = 256) -> list[Hardest]:
    """Beam search for a sequence that fools one network, at each length from 1 to `length`.

    Random sequences can miss a whole family of failures, such as long runs of one letter. So add
    every letter to each sequence so far, and keep the `width` with the smallest margins.
    """
    check_count(length, "length", 1)
    check_count(width, "width", 1)
    parameters = as_numbers(parameters, "parameters")
    weights = unflatten(cell, parameters)
    del weights["answer"]
    now = dict.fromkeys(CELLS[cell].state, np.zeros((1, CELLS[cell].units)))
    sequences, kept, found = np.zeros((1, 0), int), np.array([0]), []
    for time in range(1, length + 1):
        parents, letters = kept.repeat(len(LETTERS)), np.tile(range(len(LETTERS)), len(kept))
        sequences = np.column_stack([sequences[parents], letters])
        before = {name: now[name][parents] for name in CELLS[cell].state}
        now = CELLS[cell].step(weights, before, _one_hot(letters[:, None])[0])
        probabilities = np.exp(log_probabilities(cell, parameters, now["hidden"]))
        first = sequences[:, :1] == np.arange(len(LETTERS))
        margins = probabilities[first] - np.where(first, 0, probabilities).max(axis=1)
        kept = margins.argsort()[:width]
        found.append(
            Hardest(sequences[kept[0]], margins.min(), len(margins) == len(LETTERS) ** time)
        )
    return found


def gradient(cell: str, parameters: ArrayLike, sequences: ArrayLike) -> Floats:
    """Backpropagation through time: the slope of each network's loss, (..., parameters)."""
    # The networks share nothing, so the slope of their total is each one's own.
    total = grad(lambda flat: anp.sum(loss(cell, flat, sequences)))
    with np.errstate(over="ignore"):  # far out, tanh's slope is 1 over an infinite number: 0
        return total(as_numbers(parameters, "parameters"))


def gradient_by_distance(cell: str, parameters: ArrayLike, sequence: ArrayLike) -> Floats:
    """The length of the loss's gradient at the state 0, 1, 2... steps before the end: (length, ...).

    The slope with respect to a nudge of 0 is the slope with respect to the state that it nudges.
    """
    parameters, sequences = as_numbers(parameters, "parameters"), np.asarray(sequence)[None]
    length = len(_one_hot(sequences))
    zero = np.zeros((*parameters.shape[:-1], 1, _cell(cell).units))
    slopes = grad(lambda nudges: anp.sum(loss(cell, parameters, sequences, nudges)))(
        [dict.fromkeys(CELLS[cell].state, zero) for _ in range(length)]
    )
    states = np.array([np.concatenate(list(slope.values()), axis=-1) for slope in slopes])
    return np.linalg.norm(states[::-1, ..., 0, :], axis=-1)


def growth(lengths: Floats) -> tuple[Floats, Floats]:
    """Gradients' lengths, (distances, ...), over that at distance 0, and the mean factor a step.

    The mean is geometric: multiplied by itself once for each step, it gives the whole change.

    >>> [part.tolist() for part in growth(np.array([8.0, 4.0, 0.5]))]
    [[1.0, 0.5, 0.0625], [1.0, 0.5, 0.25]]
    """
    shares = lengths / lengths[0]
    return shares, (shares.T ** (1 / np.arange(len(shares)).clip(min=1))).T


def clipped(slope: ArrayLike, limit: ArrayLike) -> Floats:
    """Shorten each gradient, (..., parameters), to at most `limit`, and keep its direction.

    >>> clipped([[6, 8], [0.3, 0.4]], 5).tolist()
    [[3.0, 4.0], [0.3, 0.4]]
    """
    slope, limit = as_numbers(slope, "slope"), as_numbers(limit, "limit")
    if not (limit > 0).all():
        raise ValueError(f"limit must be above 0, not {limit}")
    return slope / np.maximum(1, np.linalg.norm(slope, axis=-1, keepdims=True) / limit)


def _cell(name: str) -> Cell:
    check_choice(name, "cell", CELLS)
    return CELLS[name]


def _shapes(cell: str) -> dict[str, tuple[int, int]]:
    units = _cell(cell).units
    blocks = dict.fromkeys(CELLS[cell].blocks, (units + len(LETTERS) + 1, units))
    return blocks | {"answer": (units + 1, len(LETTERS))}


def _one_hot(sequences: ArrayLike) -> Floats:
    """(sequences, length) to (length, sequences, letters + 1). The last column is all 1."""
    codes = np.asarray(sequences)
    if codes.ndim != 2 or not codes.size or not np.isin(codes, range(len(LETTERS))).all():
        raise ValueError(f"sequences must be rows of whole numbers from 0 to {len(LETTERS) - 1}")
    return np.column_stack([np.eye(len(LETTERS)), np.ones(len(LETTERS))])[codes.T.astype(int)]


def _log_softmax(sums: Any) -> Any:
    shifted = sums - anp.max(sums, axis=-1, keepdims=True)
    return shifted - anp.log(anp.sum(anp.exp(shifted), axis=-1, keepdims=True))
