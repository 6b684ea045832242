"""Chapter 7's references against independent sources."""

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from course_lib import data
from course_lib.chapters.metrics import models
from lessons import answers, solution

ref = answers("07_metrics")
LIBRARY = {
    "mae": metrics.mean_absolute_error,
    "rmse": metrics.root_mean_squared_error,
    "r_squared": metrics.r2_score,
}
every_seed = pytest.mark.parametrize("seed", range(5))


def test_least_squares_on_california_has_its_known_scores():
    X_train, X_test, t_train, t = data.california_split()
    y = models.linear().fit(X_train, t_train).predict(X_test)
    scores = [ref.r_squared(t, y), ref.mae(t, y), ref.rmse(t, y)]
    assert scores == pytest.approx([0.575788, 0.533200, 0.745581], abs=5e-7)
    assert [ref.mape(t, y), ref.smape(t, y)] == pytest.approx([31.952, 28.678], abs=5e-4)


@every_seed
def test_the_metrics_agree_with_scikit_learn(seed):
    t, y = np.random.default_rng(seed).normal(size=(2, 30))
    for name, metric in LIBRARY.items():
        assert getattr(ref, name)(t, y) == pytest.approx(metric(t, y))
    assert ref.mape(t, y) == pytest.approx(100 * metrics.mean_absolute_percentage_error(t, y))


@every_seed
def test_adjusted_r_squared_agrees_with_the_f_statistic_from_scipy(seed):
    for x, t in np.random.default_rng(seed).normal(size=(20, 2, 8)):
        line = stats.linregress(x, t)
        adjusted = ref.adjusted_r_squared(t, line.intercept + line.slope * x, 1)
        f_statistic = (line.slope / line.stderr) ** 2
        assert adjusted == pytest.approx((f_statistic - 1) / (f_statistic + len(x) - 2))


def test_smape_is_bounded_and_charges_more_for_a_low_guess():
    t = np.array([100.0])
    scores = [ref.smape(t, np.array([y])) for y in (50, 150, 0, -7)]
    assert scores == pytest.approx([200 / 3, 40, 200, 200])


@every_seed
def test_binned_residuals_agree_with_scipy(seed):
    t, y = np.random.default_rng(seed).integers(0, 9, (2, 60))
    edges = np.array([0, 2, 5, 9])
    expected = stats.binned_statistic(y, y - t, bins=edges).statistic
    assert ref.binned_residuals(t, y, edges) == pytest.approx(expected)


@pytest.mark.parametrize("name", ["mae", "rmse"])
def test_the_intervals_agree_with_scipy(name):
    t, y_a, y_b = np.random.default_rng(0).normal(size=(3, 25))
    drawn = []

    def score(rows, y):
        return LIBRARY[name](t[rows], y[rows])

    def single(rows):
        drawn.append(rows)
        return score(rows, y_a)

    def interval(statistic):
        options = {"n_resamples": 60, "confidence_level": 0.9, "method": "percentile", "rng": 1}
        return stats.bootstrap([np.arange(25)], statistic, **options).confidence_interval

    expected = interval(single)
    gap = interval(lambda rows: score(rows, y_a) - score(rows, y_b))
    resamples = np.array(drawn)
    assert ref.bootstrap_interval(t, y_a, name, resamples, 0.9) == pytest.approx(expected)
    assert ref.paired_interval(t, y_a, y_b, name, resamples, 0.9) == pytest.approx(gap)


def test_the_metric_decides_the_winner():
    t = np.array([10, 20])
    predictions = {"line": np.array([11, 13]), "tree": np.array([14.5, 24.5])}
    for metric, winner in [("mae", "line"), ("rmse", "tree"), ("r_squared", "tree")]:
        score = pytest.approx(LIBRARY[metric](t, predictions[winner]))
        assert ref.choose_model(t, predictions, metric) == (winner, score)


def test_a_model_tree_recovers_two_straight_pieces():
    x = np.linspace(-1, 1, 40)
    t = np.where(x < 0, 2 * x, 10 - x)
    model = models.tree(min_leaf=15, linear_leaves=True).fit(x[:, None], t)
    assert model.predict(np.array([[-2.0], [0.5]])) == pytest.approx([-4, 9.5])


def test_only_the_final_demo_predicts_the_test_set():
    code = [cell.source for cell in solution("07_metrics").cells if cell.cell_type == "code"]
    split, final = [source for source in code if "X_test" in source or "t_test" in source]
    assert "predict(X_test)" not in split
    assert final == code[-2]
