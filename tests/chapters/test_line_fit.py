"""Chapter 1's references against independent sources."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score

from course_lib import data
from lessons import answers

ref = answers("01_line_fit")


def test_life_satisfaction_has_its_known_values():
    table = data.life_satisfaction()
    x, t = table["gdp_per_capita"].to_numpy(float), table["life_satisfaction"].to_numpy()
    assert ref.fit_line(x, t) == pytest.approx((4.87576, 3.88840e-5), rel=2e-6)
    for inputs, r_squared in [(x, 0.530), (np.log(x), 0.706)]:
        y = ref.predict_line(inputs, *ref.fit_line(inputs, t))
        assert r2_score(t, y) == pytest.approx(r_squared, abs=5e-4)


def test_norris_matches_the_certified_weights():
    table, certified = data.nist("norris")
    weights = ref.fit_line(table["x"].to_numpy(), table["y"].to_numpy())
    assert weights == pytest.approx(certified, rel=1e-11)


@pytest.mark.parametrize("seed", range(10))
def test_formula_equations_descent_and_scikit_learn_agree(seed):
    x, t = np.random.default_rng(seed).normal(size=(2, 30))
    model = LinearRegression().fit(x[:, None], t)
    expected = pytest.approx([model.intercept_, model.coef_[0]])
    assert ref.fit_line(x, t) == expected
    assert np.linalg.solve(*ref.normal_equations(x, t)) == expected
    assert ref.descend_line(x, t, 0.01, 300) == expected


@pytest.mark.parametrize("seed", range(10))
def test_the_gradient_matches_finite_differences(seed):
    rng = np.random.default_rng(seed)
    (x, t), w = rng.normal(size=(2, 8)), rng.normal(size=2)

    def error(weights):
        return ref.sum_squared_error(t, ref.predict_line(x, *weights))

    slopes = [(error(w + nudge) - error(w - nudge)) / 2e-5 for nudge in 1e-5 * np.eye(2)]
    assert ref.line_gradient(x, t, *w) == pytest.approx(slopes)
