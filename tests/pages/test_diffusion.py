import numpy as np
import pytest
from sklearn.svm import SVC

from explainers.generative import diffusion, unet
from lessonkit import datasets
from lessonkit.computing.training import trained_by
from lessonkit.datasets import modes
from lessonkit.declaration.frames import at as in_frame
from pages.generative.diffusion import models
from tests.claims import claim, headline
from tests.lessons import briefly, every_frame, facts, lesson, scene, setup
from tests.pages.checks import check_scene

RING = modes.table("ring").features.to_numpy()


def drawn(at, panel, moment):
    columns = at.scene().panels[panel].layers[1].columns
    return np.column_stack([in_frame(columns[axis], {"moment": moment}) for axis in "xy"])


def ring_guess(timed):
    parameters = models.for_points(dataset="ring", timed=timed)["parameters"]
    return diffusion.learned_guess(parameters, timed=timed)


@pytest.mark.parametrize(("dataset", "count"), [("ring", 8), ("curve", 6), ("penguins", 3)])
def test_the_shipped_networks_cover_every_mode_from_pure_noise(dataset, count):
    shown = facts("diffusion", view="sampling", dataset=dataset, sampler="ddpm", steps=50)
    assert shown.covered == count
    assert min(shown.good_share, shown.reached_share) > 0.9
    assert f"cover {count} of the {count}" in shown.verdict


def test_the_shipped_score_agrees_with_that_of_the_rings_true_mixture():
    features = modes.table("ring").features.to_numpy()
    angles, spread = np.arange(8) * np.pi / 4, features.std()
    centres = (2 * np.column_stack([np.cos(angles), np.sin(angles)]) - features.mean(0)) / spread
    exact = diffusion.exact_guess(centres, 0.13 / spread)
    path = diffusion.add_noise((features - features.mean(0)) / spread, seed=0)
    for time in (15, 25, 35, 45):
        error = ring_guess(True)(path[time], time) - exact(path[time], time)
        assert np.sum(error**2) < 0.05 * np.sum(exact(path[time], time) ** 2)
    assert facts("diffusion", view="score").aligned > 0.9


@claim("diffusion", "static", general=False)
def test_noise_turns_into_something_like_digits(at):
    assert at.before().signal < 0.05 and at().t == 0
    assert at().new_gap < 1.5 * at().real_gap


@claim("diffusion", "forward")
def test_the_ring_ends_as_one_round_cloud_with_its_sides_mixed(at):
    assert at().signal < 0.05 and at().same_side == pytest.approx(0.5, abs=0.12)
    assert np.cov(drawn(at, "plane", 50).T / RING.std()) == pytest.approx(np.eye(2), abs=0.3)


@claim("diffusion", "guess-the-noise")
def test_in_light_noise_the_guesses_are_nearer_the_data_than_the_points(at):
    noisy, guessed = (
        np.median(diffusion.gaps_to_nearest(drawn(at, panel, at().moment), RING))
        for panel in ("plane", "guesses")
    )
    assert guessed < noisy / 2


@claim("diffusion", "drown-the-data")
def test_in_pure_noise_the_guesses_gather_in_the_empty_middle(at):
    farthest = np.linalg.norm(drawn(at, "guesses", 50), axis=1).max()
    assert farthest < 0.5 < np.linalg.norm(RING, axis=1).min()


@claim("diffusion", "one-big-step")
def test_one_step_misses_the_data_and_ten_land_on_it(at):
    assert at.before().good_share == 0 and at().good_share >= 0.85 and at().full_share > 0.95


@claim("diffusion", "expecting-the-original-back")
def test_the_round_trip_restores_the_shape_but_not_the_points(at):
    assert at().same_side == pytest.approx(0.5, abs=0.08) and at(moment=0).same_side == 1
    assert at().good_share > 0.95 and at().covered == 8


@headline("diffusion", "expecting-the-original-back")
def test_the_sample_shown_of_the_round_trip_is_typical(at):
    return at().same_side


@claim("diffusion", "score", general=False)
def test_the_arrows_lead_to_the_middle_in_heavy_noise_and_to_the_nearest_cloud_in_light(at):
    places = np.random.default_rng(0).uniform(-2, 2, (400, 2))
    angles = np.round(np.arctan2(places[:, 1], places[:, 0]) / (np.pi / 4)) * np.pi / 4
    clouds = 2**0.5 * np.column_stack([np.cos(angles), np.sin(angles)])
    for time, wanted in ((45, -places), (15, clouds - places)):
        arrows = diffusion.score(ring_guess(True), places, time)
        assert diffusion.share_aligned(arrows, wanted, degrees=45) > 0.85
    assert at().aligned > 0.9


@claim("diffusion", "stuck-in-one-cloud")
def test_light_noise_traps_the_walkers(at):
    assert at().covered == 1 and at().good_share > 0.8


@claim("diffusion", "stuck-in-one-cloud")
def test_heavy_noise_blurs_the_walkers_and_falling_noise_does_both_jobs(at):
    assert at(level="heavy").reached_share > 2 * at().reached_share
    assert at(level="heavy").good_share < 0.3
    assert at(level="falling").covered == 8 and at(level="falling").solved


@claim("diffusion", "not-copies")
def test_the_digits_are_not_copies(at):
    assert at().real_gap < at().new_gap < 1.5 * at().real_gap


@claim("diffusion", "hide-the-time")
def test_without_the_time_more_samples_miss(at):
    assert at().good_share < at.before().good_share - 0.2


def test_without_the_time_the_guess_is_a_compromise():
    beside = np.array([[1.75, 0.0]])

    def origin(timed, time):
        return diffusion.clean_guess(beside, time, ring_guess(timed)(beside, time))[0, 0]

    # In scaled units the nearest cloud is at 1.41, and the mean of all the clouds at 0.
    assert origin(True, 12) == pytest.approx(1.41, abs=0.22) and origin(True, 50) < 0.2
    assert origin(False, 12) > origin(True, 12) + 0.05


@pytest.mark.parametrize("level", ["light", "heavy", "falling"])
def test_walkers_without_kicks_pile_up(level):
    frames = every_frame("diffusion", view="sampling", sampler="langevin", level=level, kicks=False)
    assert frames[-1].reached_share < 0.15
    assert not any(frame.solved or frame.kick for frame in frames)


def test_the_shipped_unet_draws_every_digit_and_beats_a_normal_cloud():
    real, random = models.digits(), np.random.default_rng(0)
    guess = unet.learned_guess(models.for_digits()["parameters"])
    made = diffusion.denoise(guess, random.normal(size=(150, 64)), diffusion.countdown(50), 1)[-1]
    assert len(set(SVC().fit(real, datasets.handwriting().target).predict(made))) == 10
    cloud = random.multivariate_normal(real.mean(axis=0), np.cov(real.T), 150)
    gaps, cloud_gaps = (diffusion.gaps_to_nearest(s.clip(-1, 1), real) for s in (made, cloud))
    assert gaps.min() > 1
    assert np.median(gaps) < 0.9 * np.median(cloud_gaps)


def test_a_sketch_is_learnt_where_it_was_drawn():
    controls = {"view": "sampling", "dataset": "sketch", "strokes": (((2, 4), (14, 4)),)}
    pad, landed, _ = scene("diffusion", **controls).panels.values()
    assert pad.pad == "strokes" and not pad.editable
    assert [pad.x.low, pad.x.high, pad.y.low, pad.y.high] == pytest.approx([-0.5, 31.5] * 2)
    made = [in_frame(landed.layers[-1].columns[axis], {"steps": 10}) for axis in "xy"]
    assert np.median(made, axis=1) == pytest.approx([8, 27], abs=1.5)
    shown = facts("diffusion", **controls, steps=50)
    assert min(shown.good_share, shown.reached_share) > 0.85


@pytest.mark.parametrize(
    "view",
    [{}, {"view": "score"}, {"view": "sampling"}, {"view": "sampling", "sampler": "langevin"}],
)
def test_a_single_tap_gets_a_picture_with_one_pad(view):
    chosen = setup("diffusion", {"dataset": "sketch", "strokes": "0v", **view})
    with trained_by(briefly):
        built = chosen.build()
        check_scene(chosen, built)
    assert [panel.pad for panel in built.panels.values() if panel.pad] == ["strokes"]


def test_the_script_scales_a_sketch_as_the_lesson_does():
    chosen = setup("diffusion", {"view": "score", "dataset": "sketch"})
    data = chosen.dataset()
    with trained_by(briefly):
        built = chosen.scene(data)
    shown, names = built.facts_at({"t": 20}), {"features": data.features.to_numpy()}
    exec(chosen.script(shown), names)
    assert names["exact_score"] == pytest.approx(shown.exact_score)


def test_the_pencil_question():
    time = int(np.abs(diffusion.NOISE - 0.6).argmin())
    answer = lesson("diffusion").questions[0].answer
    assert 0.8 * answer + 0.6 * 0.5 == pytest.approx(1.9)
    assert diffusion.clean_guess(1.9, time, 0.5) == pytest.approx(answer, abs=0.1)


def test_walkers_that_end_as_one_dot_are_counted():
    built = scene("diffusion", view="sampling", sampler="langevin", level="light", kicks=False)
    [label] = [layer for layer in built.panels["samples"].layers if "text" in layer.columns]
    assert label.columns["text"].values[-1] == "200 walkers"
