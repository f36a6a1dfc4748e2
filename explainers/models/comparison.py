"""A fair race between classifiers: the same rows, the same preparation, and a baseline."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import product
from typing import Any

import numpy as np
import sklearn
from numpy.typing import ArrayLike
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import AdaBoostClassifier, GradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedStratifiedKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from explainers.arrays import Floats, Integers, as_labels, as_matrix, check_count, check_same_rows
from explainers.models import adaboost, forests
from explainers.preparation.mixed_table import as_table, prepared
from explainers.training.optimizers import Progress

FOLDS = 5
# A round's training rows and its validation rows.
Round = tuple[Integers, Integers]


def contenders(trees: int) -> dict[str, Any]:
    """The baseline and eight classifiers, unfitted and untuned. Each ensemble gets `trees` trees.

    >>> list(contenders(10))[:3]
    ['Baseline', 'Logistic', 'Naive Bayes']
    """
    check_count(trees, "trees", 1)
    ensemble = {"n_estimators": trees, "random_state": 0}
    return {
        "Baseline": DummyClassifier(strategy="most_frequent"),
        "Logistic": LogisticRegression(max_iter=1000),
        # A 0-or-1 column may not vary within a class. Unsmoothed, it would outvote all the others.
        "Naive Bayes": GaussianNB(var_smoothing=0.05),
        "kNN": KNeighborsClassifier(),
        "SVM": SVC(),
        "Tree": DecisionTreeClassifier(random_state=0),
        "Forest": RandomForestClassifier(**ensemble),
        "AdaBoost": AdaBoostClassifier(**ensemble),
        # Fewer trees need longer steps to get as far.
        "Gradient boosting": GradientBoostingClassifier(learning_rate=3 / trees, **ensemble),
    }


def shared_rounds(target: ArrayLike, repeats: int, seed: int) -> list[Round]:
    """Stratified folds, for all models to share: repeats * FOLDS rounds.

    Training rows come in a random order in which the first few already have every class, in about
    its usual share. So a smaller training set is just the start of the list.
    """
    _, codes = as_labels(target, "target")
    check_count(repeats, "repeats", 1)
    counts = np.bincount(codes)
    if len(counts) < 2 or counts.min() < FOLDS:
        raise ValueError(f"target needs two or more classes, each with {FOLDS} or more rows")
    random = np.random.default_rng(seed)

    def evenly_mixed(rows: Integers) -> Integers:
        rows, place = random.permutation(rows), np.zeros(len(rows))
        for code in range(len(counts)):
            members = codes[rows] == code
            place[members] = np.arange(members.sum()) / members.sum()
        return rows[np.argsort(place, kind="stable")]

    splitter = RepeatedStratifiedKFold(n_splits=FOLDS, n_repeats=repeats, random_state=seed)
    return [(evenly_mixed(train), held) for train, held in splitter.split(codes, codes)]


def training_sizes(rounds: list[Round], factor: float, count: int) -> list[int]:
    """Up to `count` rising sizes, each `factor` times the last, ending at what all rounds have."""
    most = min(len(train) for train, _ in rounds)
    smaller = [round(most / factor**step) for step in range(count - 1, 0, -1)]
    return [*(size for size in smaller if size >= 15), most]


def fit(model: Any, features: Floats, codes: Integers) -> Any:
    """One contender, fitted. If it can learn nothing from these rows, the baseline stands in."""
    # The options are known to be valid, and checking them for every tree takes a while.
    with sklearn.config_context(skip_parameter_validation=True, assume_finite=True):
        try:
            if np.ptp(features, axis=0).any():
                return model.fit(features, codes)
        except ValueError:
            # AdaBoost refuses to start when no stump beats chance.
            if not isinstance(model, AdaBoostClassifier):
                raise
        return DummyClassifier(strategy="most_frequent").fit(features, codes)


def fitted(features: ArrayLike, target: ArrayLike, trees: int) -> list[Any]:
    """Each contender, fitted to prepared features (rows, columns). It predicts class numbers."""
    features, (_, codes) = as_matrix(features, "features"), as_labels(target, "target")
    check_same_rows(features=features, target=codes)
    return [fit(model, features, codes) for model in contenders(trees).values()]


def _fit_quickly(model: Any, features: Floats, codes: Integers) -> Any:
    """As `fit`, but this package grows a forest, or AdaBoost's stumps, in half the time."""
    if np.ptp(features, axis=0).any():
        if isinstance(model, RandomForestClassifier):
            return forests.fit(features, codes, model.n_estimators, seed=model.random_state)
        if isinstance(model, AdaBoostClassifier):
            with suppress(ValueError):  # `fit` knows what to do when it cannot start
                return adaboost.fit(features, codes, model.n_estimators, model.random_state)
    return fit(model, features, codes)


def _predict(model: Any, queries: Floats) -> Integers:
    with sklearn.config_context(skip_parameter_validation=True, assume_finite=True):
        return model.predict(queries)


def predictions(features: ArrayLike, target: ArrayLike, rows: Round, trees: int) -> Integers:
    """Train on a round's first rows, and predict class numbers for its others: (models, others).

    `features` may hold text and gaps. `target` is read only at the training rows.
    """
    return np.array(list(_in_turn(features, target, rows, trees)))


def _in_turn(features: ArrayLike, target: ArrayLike, rows: Round, trees: int) -> Iterator[Integers]:
    train, queries = rows
    numbers = prepared(as_table(features), train)
    present, codes = as_labels(np.asarray(target)[train], "target")
    for contender in contenders(trees).values():
        yield present[_predict(_fit_quickly(contender, numbers[train], codes), numbers[queries])]


def race(
    features: ArrayLike,
    target: ArrayLike,
    rounds: list[Round],
    sizes: list[int],
    trees: int,
    watch: Callable[[int, int], object] | None = None,
) -> dict[str, Integers]:
    """Count the validation rows that each model gets "right": (sizes, models, rounds).

    Each size is a number of training rows. `watch` is told how many models have been scored, and of
    how many. One that can `follow`, as in `minimise`, may stop the race: what is unscored is then -1.
    """
    table, (classes, codes) = as_table(features), as_labels(target, "target")
    check_same_rows(features=table, target=codes)
    for size in sizes:
        check_count(size, "size", max(5, len(classes)), min(len(train) for train, _ in rounds))

    def scores() -> Iterator[int]:
        for (train, held), size in product(rounds, sizes[::-1]):
            for predicted in _in_turn(table, codes, (train[:size], held), trees):
                yield (predicted == codes[held]).sum()

    shape, follow = (
        (len(rounds), len(sizes), len(contenders(trees))),
        getattr(watch, "follow", None),
    )
    run, coming = Progress(np.full(np.prod(shape), -1.0), {}), scores()
    run = follow(run) if follow else run
    for step in range(len(run.here)):
        if watch and watch(step, len(run.here)) and follow:
            break
        run.here[step], run.steps = next(coming), step + 1
    return {"right": np.moveaxis(run.here.reshape(shape)[:, ::-1], 0, -1).astype(int)}


def numbers_kept(model: Any) -> int:
    """How many numbers a fitted contender needs in order to predict.

    A tree's split counts as two, its feature and its threshold, and a leaf as one.
    """
    match model:
        case DummyClassifier():
            return 1
        case LogisticRegression():
            return model.coef_.size + model.intercept_.size
        case GaussianNB():
            return model.theta_.size + model.var_.size + model.class_prior_.size
        case KNeighborsClassifier():
            return model.n_samples_fit_ * (model.n_features_in_ + 1)
        case SVC():
            return model.support_vectors_.size + model.dual_coef_.size + model.intercept_.size
        case AdaBoostClassifier():
            return sum(numbers_kept(stump) + 1 for stump in model.estimators_)
        case RandomForestClassifier():
            return sum(map(numbers_kept, model.estimators_))
        case adaboost.Boosted():
            return sum(numbers_kept(stump.model) + 1 for stump in model.stumps)
        case forests.Forest():
            return sum(numbers_kept(tree.model) for tree in model.trees)
        case GradientBoostingClassifier():
            return sum(map(numbers_kept, model.estimators_.flat)) + model.n_trees_per_iteration_
    leaves = int(model.get_n_leaves())
    return 2 * (leaves - 1) + leaves


def three_problems(rows: int, seed: int) -> dict[str, tuple[Floats, Integers]]:
    """Made-up features (rows, columns) and classes (rows,), each suited to another kind of model."""
    check_count(rows, "rows", 1)
    features = np.random.default_rng(seed).normal(size=(rows, 8))
    first, second = features[:, :2].T
    return {
        "Sum of 8": (features, (features.sum(axis=1) > 0) * 1),
        "Ball in 4": (features[:, :4], ((features[:, :4] ** 2).sum(axis=1) > 3.36) * 1),
        "Rule on 2 of 8": (features, ((first > -0.55) & (second > -0.55)) * 1),
    }


def trial(
    features: ArrayLike, target: ArrayLike, size: int, fresh: int, trees: int
) -> tuple[Floats, Integers]:
    """Train on the first `size` rows, and judge on the last `fresh`. Features must be prepared.

    Gives each model's accuracy and its `numbers_kept`, both (models,).
    """
    features, (_, codes) = as_matrix(features, "features"), as_labels(target, "target")
    check_count(fresh, "fresh", 1)
    check_count(size, "size", 5, len(codes) - fresh)
    present, known = as_labels(codes[:size], "target")
    models = [_fit_quickly(model, features[:size], known) for model in contenders(trees).values()]
    right = present[[_predict(model, features[-fresh:]) for model in models]] == codes[-fresh:]
    return right.mean(axis=1), np.array([numbers_kept(model) for model in models])
