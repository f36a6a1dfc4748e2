"""Diffusion: drown data in noise, learn to guess the noise, and take it away step by step.

The noising is Ho, Jain and Abbeel's (2020). The samplers need only a `Guess` of the noise, so they
work alike for a small network, for a U-Net, and for the exact answer where that is known.
Data should be scaled to a spread of about 1, which is the spread of the noise.

>>> guess = exact_guess(centres=[[-1.0], [1.0]])
>>> path = denoise(guess, start=[[-0.3], [2.0]], times=countdown(10), seed=None)
>>> path[-1].round(2).tolist()
[[-1.0], [1.0]]
"""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from scipy.special import softmax

from explainers.arrays import Floats, Integers, as_matrix, as_vector, check_count
from explainers.networks import mlp
from explainers.training.optimizers import Adam, Watch, minimise

STEPS = 50
# The share of the variance that each step replaces with noise. Fine detail needs small first steps.
BETAS = np.geomspace(0.0004, 0.7, STEPS)
# After t steps, a point is SIGNAL[t] times where it began, plus NOISE[t] times normal noise.
SIGNAL = np.sqrt(np.cumprod([1, *(1 - BETAS)]))
NOISE = np.sqrt(1 - SIGNAL**2)
# How many turns each pair of waves in the time embedding makes over all the steps.
TURNS = np.array([0.25, 0.5, 1, 2])
EMBEDDING = 2 * len(TURNS)
HIDDEN = (64, 64, 64)

# From noisy points, (rows, columns), and their time step, to the noise in each: (rows, columns).
Guess = Callable[[Floats, int], Floats]


def add_noise(points: ArrayLike, seed: int) -> Floats:
    """The forward process, one step at a time: (rows, columns) to (STEPS + 1, rows, columns)."""
    random, path = np.random.default_rng(seed), [as_matrix(points, "points")]
    for beta in BETAS:
        path.append(
            np.sqrt(1 - beta) * path[-1] + np.sqrt(beta) * random.normal(size=path[0].shape)
        )
    return np.array(path)


def time_embedding(times: ArrayLike) -> Floats:
    """A sine and a cosine of each time step at several speeds, slowest first: (times, 8)."""
    angles = 2 * np.pi * np.outer(as_vector(times, "times") / STEPS, TURNS)
    return np.stack([np.sin(angles), np.cos(angles)], axis=-1).reshape(len(angles), -1)


def exercises(
    points: Floats, size: int, seed: int, draws: int = 1
) -> Iterator[tuple[Floats, Integers, Floats]]:
    """Endless training batches: noisy points, their time steps, and the right `correction`s.

    Each time step is the latest of so many `draws`, so more of them give more practice in heavy noise.
    """
    random = np.random.default_rng(seed)
    while True:
        clean = points[random.integers(len(points), size=size)]
        times = random.integers(1, STEPS + 1, (draws, size)).max(axis=0)
        noise = random.normal(size=clean.shape)
        signal_scale, noise_scale = SIGNAL[times, None], NOISE[times, None]
        noisy = signal_scale * clean + noise_scale * noise
        yield noisy, times, signal_scale * noise - noise_scale * clean


def corrected(noisy: Floats, time: int, correction: Floats) -> Floats:
    """The guess of the noise, from a network's output (Salimans and Ho's "v", 2022).

    The first term is the best guess if the data were one round normal cloud. A network that only
    corrects it stays accurate in heavy noise, where `clean_guess` magnifies every error.
    """
    return NOISE[time] * noisy + SIGNAL[time] * correction


def settle(
    gradient: Callable[[Floats, int], Floats],
    start: Floats,
    learning_rate: float,
    steps: int,
    watch: Watch | None,
) -> Floats:
    """Run Adam, and average the weights over the last fifth, which evens out the batches' luck."""
    check_count(steps, "steps", 1)
    late = np.linspace(0.8 * steps, steps, 40).astype(int)
    return minimise(
        Adam(learning_rate, square_decay=0.99), gradient, start, steps, keep=late, watch=watch
    ).mean(axis=0)


@cache
def network(columns: int) -> mlp.Network:
    """It reads a noisy point and the embedding of its time step."""
    return mlp.Network((columns + EMBEDDING, *HIDDEN, columns), "relu", "identity")


def train(
    points: ArrayLike, *, steps: int, seed: int, timed: bool = True, watch: Watch | None = None
) -> dict[str, Floats]:
    """Learn to guess the noise by least squares. Unless `timed`, the embedding is all zeros."""
    points = as_matrix(points, "points")
    plan, batches = network(points.shape[1]), exercises(points, 192, seed)
    embeddings = _embeddings(timed)

    def gradient(parameters: Floats, _step: int) -> Floats:
        noisy, times, correction = next(batches)
        inputs = np.hstack([noisy, embeddings[times]])
        # Single precision is faster, and plenty for a gradient that a random batch makes noisy.
        return mlp.gradient(plan, parameters.astype(np.float32), inputs, correction)

    return {"parameters": settle(gradient, mlp.random_start(plan, seed, 1.4), 0.006, steps, watch)}


def learned_guess(parameters: ArrayLike, *, timed: bool = True) -> Guess:
    """The guess of a network from `train`."""
    embeddings = _embeddings(timed)

    def guess(noisy: Floats, time: int) -> Floats:
        check_count(time, "time", 0, STEPS)
        embedding = embeddings[np.full(len(noisy), time)]
        trace = mlp.forward(network(noisy.shape[1]), parameters, np.hstack([noisy, embedding]))
        return corrected(noisy, time, trace.output)

    return guess


def exact_guess(centres: ArrayLike, spread: float = 0) -> Guess:
    """The best possible guess, for data from equal round normal clouds at these centres.

    Noise leaves such a mixture a mixture. With no spread, the centres are the rows of a table, and
    the guess leads back to those very rows: it has memorised them.
    """
    centres = as_matrix(centres, "centres")

    def guess(noisy: Floats, time: int) -> Floats:
        check_count(time, "time", 1, STEPS)
        moved, variance = SIGNAL[time] * centres, (SIGNAL[time] * spread) ** 2 + NOISE[time] ** 2
        shares = softmax(cdist(noisy, moved, "sqeuclidean") / (-2 * variance), axis=1)
        return NOISE[time] * (noisy - shares @ moved) / variance

    return guess


def density_map(points: ArrayLike, time: int, ticks: ArrayLike) -> Floats:
    """How thickly points, (rows, 2), lie once noised, on a grid with these ticks: (up, across)."""
    check_count(time, "time", 1, STEPS)
    points, ticks = as_matrix(points, "points"), as_vector(ticks, "ticks")
    if points.shape[1] != 2:
        raise ValueError(f"points must have 2 columns, not {points.shape[1]}")
    # A round bell is a bell across times a bell upwards. Past 12 spreads it is as good as 0.
    gaps = (ticks - SIGNAL[time] * points.T[..., None]) / NOISE[time]
    across, up = np.exp(-np.minimum(gaps**2, 144) / 2)
    return up.T @ across / (len(points) * 2 * np.pi * NOISE[time] ** 2)


def score(guess: Guess, places: ArrayLike, time: int) -> Floats:
    """The gradient of the noised data's log density, which points against the noise."""
    check_count(time, "time", 1, STEPS)
    return -guess(as_matrix(places, "places"), time) / NOISE[time]


def clean_guess(noisy: Floats, time: int | Integers, noise: Floats) -> Floats:
    """Where points began, if this was their noise. From a guess, it is a mean of likely origins."""
    return (noisy - NOISE[time] * noise) / SIGNAL[time]


def guesses_along(guess: Guess, path: Floats, times: Integers) -> Floats:
    """The guessed noise at each stop of a path, (times, rows, columns). At time 0 there is none."""
    stops = zip(path, times, strict=True)
    return np.array([guess(noisy, time) if time else 0 * noisy for noisy, time in stops])


def countdown(steps: int) -> Integers:
    """Evenly spaced time steps from STEPS to 0: (steps + 1,).

    >>> countdown(5).tolist()
    [50, 40, 30, 20, 10, 0]
    """
    check_count(steps, "steps", 1, STEPS)
    return np.linspace(STEPS, 0, steps + 1).round().astype(int)


def denoise(guess: Guess, start: ArrayLike, times: Integers, seed: int | None) -> Floats:
    """The reverse process, at each of these falling times: (times, rows, columns).

    Each step guesses the clean point, and noises it again, but less. With a seed, part of that
    noise is fresh (DDPM). With None, all of it is the guessed noise (DDIM: Song, Meng and Ermon, 2021).
    """
    if (np.diff(times) >= 0).any() or min(times) < 0 or max(times) > STEPS:
        raise ValueError(f"times must fall, from at most {STEPS} to at least 0")
    random, path = np.random.default_rng(seed or 0), [as_matrix(start, "start")]
    for now, then in pairwise(times):
        noise = guess(path[-1], now)
        clean = clean_guess(path[-1], now, noise)
        if seed is not None:
            kept = SIGNAL[now] * NOISE[then] / (SIGNAL[then] * NOISE[now])
            noise = kept * noise + np.sqrt(1 - kept**2) * random.normal(size=noise.shape)
        path.append(SIGNAL[then] * clean + NOISE[then] * noise)
    return np.array(path)


def denoise_with_guesses(
    guess: Guess, start: ArrayLike, times: Integers, seed: int | None
) -> tuple[Floats, Floats]:
    """The path of `denoise` and the `guesses_along` it, with no guess made twice."""
    made = []

    def noted(noisy: Floats, time: int) -> Floats:
        made.append(guess(noisy, time))
        return made[-1]

    path = denoise(noted, start, times, seed)
    return path, np.array([*made, *guesses_along(guess, path[-1:], times[-1:])])


def step_size(time: int, pace: float = 0.3) -> float:
    """Langevin's step size. The score steepens as the noise falls, so the steps must shrink too."""
    return float(pace * NOISE[time] ** 2)


def langevin(
    guess: Guess, start: ArrayLike, times: Integers, seed: int | None, pace: float = 0.3
) -> Floats:
    """A step up the score and a random kick, at each time step given: (times + 1, rows, columns).

    With small steps at one time step, the points come to follow the data noised that far, though
    that can take very long. With None for a seed there are no kicks, and they only climb.
    """
    random, path = np.random.default_rng(seed or 0), [as_matrix(start, "start")]
    for time in times:
        slope, size = score(guess, path[-1], time), step_size(time, pace)
        kick = 0 if seed is None else np.sqrt(2 * size) * random.normal(size=slope.shape)
        path.append(path[-1] + size * slope + kick)
    return np.array(path)


def share_aligned(first: Floats, second: Floats, degrees: float) -> Floats:
    """The share of pairs of arrows, (..., arrows, columns), that are within an angle: (...)."""
    lengths = np.linalg.norm(first, axis=-1) * np.linalg.norm(second, axis=-1)
    return np.mean((first * second).sum(axis=-1) > np.cos(np.radians(degrees)) * lengths, axis=-1)


def gaps_to_nearest(samples: ArrayLike, rows: ArrayLike, rank: int = 0) -> Floats:
    """Each sample's distance to its nearest row, which is 0 for a copy. Rank 1 is the next nearest."""
    gaps = cdist(as_matrix(samples, "samples"), as_matrix(rows, "rows"))
    check_count(rank, "rank", 0, gaps.shape[1] - 1)
    return np.partition(gaps, rank, axis=1)[:, rank]


def _embeddings(timed: bool) -> Floats:
    return time_embedding(np.arange(STEPS + 1)) * timed
