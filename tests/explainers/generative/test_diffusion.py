import numpy as np
import pytest
from scipy import stats
from scipy.special import logsumexp

from explainers.generative import diffusion
from explainers.generative.diffusion import BETAS, NOISE, SIGNAL, STEPS

# Listing a centre twice doubles its weight.
CENTRES, SPREAD = np.array([[-1.0, 0.5], [-1.0, 0.5], [1.2, 0.8], [0.5, -1.3]]), 0.25
EXACT = diffusion.exact_guess(CENTRES, SPREAD)


def normal(rows, seed=99):
    return np.random.default_rng(seed).normal(size=(rows, 2))


def mixture(rows, time=0, seed=7):
    clean = np.resize(CENTRES, (rows, 2)) + SPREAD * normal(rows, seed)
    return SIGNAL[time] * clean + NOISE[time] * normal(rows, seed + 1)


def log_density(places, time, spread=SPREAD):
    variance = (SIGNAL[time] * spread) ** 2 + NOISE[time] ** 2
    bells = [stats.multivariate_normal(SIGNAL[time] * c, variance).logpdf(places) for c in CENTRES]
    return logsumexp(bells, axis=0) - np.log(len(CENTRES))


def check_follows_the_mixture(samples, time=0):
    truth = mixture(20_000, time)
    for direction in ([1, 0], [0, 1], [1, 1], [1, -1]):
        assert stats.ks_2samp(samples @ direction, truth @ direction).statistic < 0.04
    # The mean log density is sensitive to the width of each cloud.
    assert log_density(samples, time).mean() == pytest.approx(
        log_density(truth, time).mean(), abs=0.25
    )


@pytest.mark.parametrize("time", [1, 10, 30, STEPS])
def test_noising_step_by_step_matches_the_closed_form(time):
    kept = np.prod(1 - BETAS[:time])
    assert (SIGNAL[time], NOISE[time]) == pytest.approx((kept**0.5, (1 - kept) ** 0.5))
    noisy = diffusion.add_noise(np.full((4000, 1), 3.0), seed=0)[time, :, 0]
    assert stats.kstest(noisy, stats.norm(3 * SIGNAL[time], NOISE[time]).cdf).pvalue > 0.01


def test_an_exercises_correction_leads_to_its_noise_and_its_clean_point():
    point = np.array([[0.7, -2.0]])
    for noisy, time, correction in zip(*next(diffusion.exercises(point, 60, seed=0)), strict=True):
        noise = diffusion.corrected(noisy, time, correction)
        assert diffusion.clean_guess(noisy, time, noise) == pytest.approx(point[0])


def test_more_draws_favour_heavy_noise():
    one, three = (next(diffusion.exercises(CENTRES, 5000, 0, draws))[1] for draws in (1, 3))
    assert set(one) == set(range(1, STEPS + 1))
    assert (one.mean(), three.mean()) == pytest.approx((25.5, 38), abs=0.7)


@pytest.mark.parametrize("time", [1, 15, 35, STEPS])
def test_the_exact_score_is_the_slope_of_the_log_density(time):
    places = normal(30)
    slopes = [
        log_density(places + h, time) - log_density(places - h, time) for h in 1e-6 * np.eye(2)
    ]
    assert diffusion.score(EXACT, places, time) == pytest.approx(
        np.transpose(slopes) / 2e-6, abs=1e-5
    )


def test_the_density_map_matches_scipy():
    ticks = np.linspace(-2, 2, 9)
    places = np.stack(np.meshgrid(ticks, ticks), axis=-1)
    expected = np.exp(log_density(places, 28, spread=0))
    assert diffusion.density_map(CENTRES, 28, ticks) == pytest.approx(expected)


@pytest.fixture(scope="module")
def learned():
    return diffusion.learned_guess(diffusion.train(mixture(4000), steps=2000, seed=0)["parameters"])


@pytest.mark.parametrize("time", [12, 25, 35, 45])
def test_the_learned_score_is_close_to_the_exact_score(learned, time):
    places = mixture(1000, time, seed=3)
    found, exact = (diffusion.score(guess, places, time) for guess in (learned, EXACT))
    assert np.sum((found - exact) ** 2) < 0.04 * np.sum(exact**2)


@pytest.mark.parametrize("seed", [None, 1])
def test_ddim_and_ddpm_recover_the_mixture_from_the_exact_score(seed):
    path = diffusion.denoise(EXACT, normal(4000), diffusion.countdown(STEPS), seed)
    check_follows_the_mixture(path[-1])
    check_follows_the_mixture(path[STEPS - 30], time=30)


def test_langevin_recovers_the_mixture_from_one_corner_as_the_noise_falls():
    times = np.repeat(np.arange(44, 9, -1), 25)
    check_follows_the_mixture(
        diffusion.langevin(EXACT, np.full((2500, 2), 2), times, 1, 0.2)[-1], 10
    )


def test_langevin_without_kicks_climbs_to_the_peaks():
    ends = diffusion.langevin(EXACT, mixture(50), np.full(200, 15), seed=None)[-1]
    assert diffusion.gaps_to_nearest(ends, SIGNAL[15] * CENTRES).max() < 0.001


@pytest.mark.parametrize("time", [2, 20, STEPS])
def test_a_ddpm_step_is_the_one_in_ho_jain_and_abbeel(time):
    start, beta = normal(5), BETAS[time - 1]
    mean = (start - beta / NOISE[time] * EXACT(start, time)) / np.sqrt(1 - beta)
    spread = np.sqrt(beta) * NOISE[time - 1] / NOISE[time]
    moved = diffusion.denoise(EXACT, start, np.array([time, time - 1]), seed=4)[-1]
    assert moved == pytest.approx(mean + spread * normal(5, seed=4))


def test_one_step_lands_near_the_mean():
    ends = diffusion.denoise(EXACT, normal(200), diffusion.countdown(1), None)[-1]
    assert np.abs(ends - CENTRES.mean(axis=0)).max() < 0.2


def test_the_embedding_tells_every_time_step_apart():
    waves = diffusion.time_embedding(np.arange(STEPS + 1))
    assert waves[25] == pytest.approx([0.5**0.5, 0.5**0.5, 1, 0, 0, -1, 0, 1])
    assert diffusion.gaps_to_nearest(waves, waves, rank=1).min() > 0.25


def test_arrows_are_aligned_by_angle_and_not_by_length():
    others = np.array([[9, 1], [1, 1], [-1, 0], [0, 0]])
    assert diffusion.share_aligned(np.array([[1.0, 0]] * 4), others, degrees=20) == 0.25


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: diffusion.add_noise([[np.nan]], 0), "missing"),
        (lambda: diffusion.countdown(STEPS + 1), "steps"),
        (lambda: diffusion.score(EXACT, CENTRES, 0), "time"),
        (lambda: diffusion.denoise(EXACT, CENTRES, np.array([0, 5]), None), "fall"),
        (lambda: diffusion.density_map([1, 2], 5, [0]), "2 columns"),
        (lambda: diffusion.train(CENTRES, steps=0, seed=0), "steps"),
    ],
)
def test_bad_arguments_are_refused(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_langevin_equals_its_closed_form_on_a_normal_cloud():
    # A standard normal stays one under noising, so its score is -x at every time step.
    start, times = np.array([[2.0, -1.0]]), np.array([40, 30, 20])
    path = diffusion.langevin(diffusion.exact_guess([[0, 0]], spread=1), start, times, seed=None)
    assert path[-1] == pytest.approx(start * np.prod(1 - 0.3 * NOISE[times] ** 2))


@pytest.mark.parametrize("times", [diffusion.countdown(5), np.array([40, 20, 7])])
def test_the_guesses_noted_on_the_way_are_those_along_the_path(times):
    path, guesses = diffusion.denoise_with_guesses(EXACT, normal(9), times, seed=3)
    np.testing.assert_array_equal(path, diffusion.denoise(EXACT, normal(9), times, seed=3))
    np.testing.assert_array_equal(guesses, diffusion.guesses_along(EXACT, path, times))
