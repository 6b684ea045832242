"""Chapter 2's references against independent sources."""

import numpy as np
import pytest
from sklearn import metrics
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_score, train_test_split

from course_lib import data
from course_lib.chapters.polynomial_overfitting import sine
from lessons import answers, solution

CHAPTER = "02_polynomial_overfitting"
ref = answers(CHAPTER)

BISHOP = {
    0: "0.19",
    1: "0.82 -1.27",
    3: "0.31 7.99 -25.43 17.37",
    9: "0.35 232.37 -5321.83 48568.31 -231639.30 640042.26 -1061800.52 1042400.18 -557682.99 "
    "125201.43",
}


@pytest.mark.parametrize("degree", BISHOP)
def test_bishops_weight_table(degree):
    x, t = data.bishop()
    w = ref.least_squares(ref.design_matrix(x, degree), t)
    np.testing.assert_allclose(w, np.array(BISHOP[degree].split(), float), rtol=1e-5, atol=0.005)


def test_the_error_against_the_sine_is_level_from_degree_3_to_8():
    train, new = ref.validation_curve(*data.bishop(), sine.GRID, sine.truth(sine.GRID), range(10))
    assert np.all(np.diff(train) < 0)
    assert np.ptp(new[3:9]) < 0.015
    assert min(new[[0, 1, 2, 9]]) > 4 * max(new[3:9])


def test_california_has_its_known_values():
    rows = data.california().to_numpy()
    X, t = np.column_stack([np.ones(len(rows)), rows[:, :-1]]), rows[:, -1]
    train, test = ref.split_indices(len(t), 0.2, 42)
    w = ref.least_squares(X[train], t[train])
    assert ref.mean_squared_error(t[train], X[train] @ w) == pytest.approx(0.51793313, abs=5e-9)
    assert ref.mean_squared_error(t[test], X[test] @ w) == pytest.approx(0.5558916, abs=5e-8)
    assert w[[0, 2, 5]] == pytest.approx([-37.0232777, 0.00972426, -2.02962e-6], rel=3e-6)
    assert w[[1, 3, 4, 6, 7, 8]] == pytest.approx(
        [0.448675, -0.123323, 0.783145, -0.003526, -0.419792, -0.433708], abs=5e-7
    )


def test_the_notebook_shows_the_california_errors():
    outputs = [output for cell in solution(CHAPTER).cells for output in cell.get("outputs", [])]
    printed = "".join(output.get("text", "") for output in outputs)
    assert "0.51793313" in printed
    assert printed.count("0.5558916") == 2  # ours, and scikit-learn's


def test_longley_matches_the_certified_weights():
    table, certified = data.nist("longley")
    X = np.column_stack([np.ones(len(table)), table.drop(columns="y")])
    np.testing.assert_allclose(ref.least_squares(X, table["y"].to_numpy()), certified, rtol=1e-9)


@pytest.mark.parametrize(
    ("name", "digits"), [("norris", 11), ("pontius", 11), ("wampler1", 8), ("filip", 6)]
)
def test_polynomials_with_scaled_columns_match_the_certified_weights(name, digits):
    table, certified = data.nist(name)
    X = ref.design_matrix(table["x"].to_numpy(), len(certified) - 1)
    scale = np.linalg.norm(X, axis=0)
    w = ref.least_squares(X / scale, table["y"].to_numpy()) / scale
    np.testing.assert_allclose(w, certified, rtol=10.0**-digits)


@pytest.mark.parametrize("seed", range(10))
def test_splits_and_folds_are_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    n, k, fraction = rng.integers(10, 60), rng.integers(2, 10), rng.uniform(0.1, 0.5)
    rows = np.arange(n)
    expected = train_test_split(rows, test_size=fraction, random_state=seed)
    np.testing.assert_equal(ref.split_indices(n, fraction, seed), expected)
    np.testing.assert_equal(ref.k_fold_indices(n, k), list(KFold(k).split(rows)))


@pytest.mark.parametrize("seed", range(10))
def test_cross_validation_agrees_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    X, t = rng.normal(size=(23, 3)), rng.normal(size=23)
    model = LinearRegression(fit_intercept=False)
    scores = cross_val_score(model, X, t, cv=5, scoring="neg_mean_squared_error")
    assert ref.cross_validate(X, t, 5) == pytest.approx(-scores)


@pytest.mark.parametrize("degree", range(6))
def test_the_validation_curve_agrees_with_polyfit(degree):
    seen, new = sine.sample(12, seed=degree), sine.sample(30, seed=99)
    w = np.polyfit(*seen, degree)
    expected = [metrics.mean_squared_error(t, np.polyval(w, x)) for x, t in (seen, new)]
    assert np.ravel(ref.validation_curve(*seen, *new, [degree])) == pytest.approx(expected)


@pytest.mark.parametrize("degree", [0, 1, 3, 6])
def test_bias_and_variance_add_up_and_match_their_theory(degree):
    Y, truth = sine.refits(ref.design_matrix, ref.least_squares, degree), sine.truth(sine.GRID)
    bias, variance = ref.bias_variance(truth, Y)
    assert bias + variance == pytest.approx(np.mean((Y - truth) ** 2))
    # Predictions are a fixed matrix times the targets, so both parts have a closed form.
    # The tolerances allow for the sampling error of 200 refits.
    x = np.linspace(0, 1, 10)
    H = np.vander(sine.GRID, degree + 1) @ np.linalg.pinv(np.vander(x, degree + 1))
    assert bias == pytest.approx(np.mean((H @ sine.truth(x) - truth) ** 2), rel=0.03, abs=0.002)
    assert variance == pytest.approx(sine.NOISE**2 * np.sum(H**2) / len(H), rel=0.2)
