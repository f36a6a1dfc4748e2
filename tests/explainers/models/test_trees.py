import numpy as np
import pandas as pd
import pytest
from scipy.stats import entropy
from sklearn.datasets import make_blobs
from sklearn.tree import DecisionTreeClassifier

from explainers.models import trees

each_seed = pytest.mark.parametrize("seed", range(4))
each_criterion = pytest.mark.parametrize("criterion", ["entropy", "gini"])


def clouds(seed, rows=80):
    return make_blobs(rows, centers=3, cluster_std=5, random_state=seed)


def test_impurity_is_scipys_entropy_or_the_chance_that_two_draws_differ():
    counts = np.array([5, 0, 2, 3])
    labels = np.repeat(range(4), counts)
    assert trees.impurity(counts) == pytest.approx(entropy(counts, base=2))
    assert trees.impurity(counts, "gini") == pytest.approx((labels[:, None] != labels).mean())


@each_seed
@each_criterion
def test_the_peak_of_the_gain_curve_is_scikit_learns_cut(seed, criterion):
    features, labels = clouds(seed)
    values = features[:, 0].round(1)
    cuts = trees.cuts(values, labels, criterion)
    stump = DecisionTreeClassifier(criterion=criterion, max_depth=1).fit(values[:, None], labels)
    best = cuts.gains.argmax()
    assert cuts.thresholds[best] == pytest.approx(stump.tree_.threshold[0], abs=1e-6)
    assert [cuts.before, *cuts.impurities[best]] == pytest.approx(stump.tree_.impurity)
    assert cuts.counts[best].sum(axis=1).tolist() == stump.tree_.n_node_samples[1:].tolist()


@each_seed
@each_criterion
@pytest.mark.parametrize("depth", [1, 3, None])
def test_splits_and_predictions_are_scikit_learns(seed, criterion, depth):
    (features, labels), (queries, _) = clouds(seed), clouds(seed + 9)
    table, names = pd.DataFrame(features), pd.Series(labels).map("class {}".format)
    tree = trees.fit(table, names, criterion=criterion, depth=depth)
    model = DecisionTreeClassifier(criterion=criterion, max_depth=depth, random_state=0)
    model.fit(features, labels)
    assert np.array_equal(tree.threshold, model.tree_.threshold)
    assert tree.votes(queries) == pytest.approx(model.predict_proba(queries))
    assert tree.path(queries[0]).tolist() == model.decision_path(queries[:1]).indices.tolist()


@each_seed
def test_the_leaves_boxes_tile_the_plane_and_hold_their_rows(seed):
    features, labels = clouds(seed)
    tree = trees.fit(features, labels)
    low, high = tree.boxes([-50, -50], [50, 50]).swapaxes(0, 1)
    assert (high - low)[tree.leaves].prod(axis=1).sum() == pytest.approx(100**2)
    leaf = tree.leaf_of(features)
    assert ((low[leaf] < features) & (features <= high[leaf])).all()


@each_seed
def test_each_price_gives_a_smaller_tree_that_is_the_cheapest_at_that_price(seed):
    features, labels = clouds(seed)
    prices = trees.pruning_prices(features, labels)
    pruned = [trees.fit(features, labels, alpha=price) for price in prices]
    leaves = np.array([len(tree.leaves) for tree in pruned])
    assert (leaves[0], leaves[-1]) == (len(trees.fit(features, labels).leaves), 1)
    assert (np.diff(leaves) < 0).all()
    costs = [tree.leaf_impurity for tree in pruned] + prices[:, None] * leaves
    assert costs.argmin(axis=1).tolist() == list(range(len(prices)))


@pytest.mark.parametrize(("stretch", "shift"), [(1, 1e12), (1e-12, 0), (1e60, 0), (1000, 0)])
def test_values_beyond_float32_give_the_same_tree(stretch, shift):
    features, labels = clouds(0)
    features = features.round(2)
    plain, moved = trees.fit(features, labels), trees.fit(features * stretch + shift, labels)
    assert moved.routes == plain.routes
    assert np.array_equal(moved.leaf_of(features * stretch + shift), plain.leaf_of(features))
    thresholds = (moved.threshold[moved.forks] - shift) / stretch
    assert thresholds == pytest.approx(plain.threshold[plain.forks], abs=1e-3)


def test_a_new_question_is_one_that_the_original_does_not_ask_there():
    original = trees.fit([1, 2, 3, 4, 5, 6], list("aaabbc"))
    assert trees.new_questions(original, original).size == 0
    other = trees.fit([1, 2, 3, 4, 5, 8], list("aaabbc"))
    assert other.threshold[trees.new_questions(other, original)].tolist() == [6.5]


def test_dropping_keeps_the_rest_once_each():
    assert len(set(trees.without_a_few(20, 3, seed=1)) & set(range(20))) == 17


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: trees.impurity([0, 0]), "needs a row"),
        (lambda: trees.impurity([1, 2], "variance"), "entropy or gini"),
        (lambda: trees.cuts([1, 2], ["a"]), "rows differ"),
        (lambda: trees.fit([1, np.nan], ["a", "b"]), "missing"),
        (lambda: trees.fit([1, 2], ["a", "b"], criterion="variance"), "criterion"),
        (lambda: trees.fit([1, 2], ["a", "b"], depth=0), "depth"),
        (lambda: trees.fit([1, 2], ["a", "b"], alpha=-1), "alpha"),
        (lambda: trees.fit([1, 2], ["a", "b"]).votes([[1, 2]]), "columns"),
        (lambda: trees.pruning_prices([1, 1], ["a", "b"]), "nothing to prune"),
        (lambda: trees.without_a_few(3, 3, seed=0), "dropped"),
    ],
)
def test_bad_arguments_name_their_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
