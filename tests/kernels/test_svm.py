import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import LinearConstraint, linprog, minimize
from sklearn.svm import SVC

from hdlib import datasets
from hdlib.kernels import Gaussian, Laplace, Linear, Polynomial, fit_svm, svm

XOR = np.array([[0, 0], [1, 1], [0, 1], [1, 0]]), np.array([-1, -1, 1, 1])


def dot(X, Z):
    return X @ Z.T


def noisy(n, d=2, noise=0.5, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((n, d))
    return X, np.sign(X[:, 0] + noise * rng.standard_normal(n))


def assert_certified(model, X, y, C, kernel):
    """Recompute both objectives from the multipliers and the predictions."""
    assert model.converged
    assert 0 <= model.alpha.min() <= model.alpha.max() <= C
    assert abs(model.alpha @ y) <= 1e-11 * model.alpha.sum()
    used = model.support
    beta = (model.alpha * y)[used]
    dual = model.alpha.sum() - beta @ kernel(X[used], X[used]) @ beta / 2
    hinge = np.maximum(0, 1 - y * model.decision_function(X))
    if np.isinf(C):
        assert hinge.max() < 1e-8
    primal = model.margin**-2 / 2 + (0 if np.isinf(C) else C * hinge.sum())
    assert model.dual_objective == pytest.approx(dual, rel=1e-7)
    assert model.primal_objective == pytest.approx(primal, rel=1e-6)
    assert model.duality_gap <= 1e-6 * primal


@pytest.mark.parametrize("kernel", [Linear(), dot])
def test_exact_hard_margin(kernel):
    X = [[0, 0], [2, 0], [0, 2], [3, 3]]
    model = fit_svm(X, [-1, 1, 1, 1], C=np.inf, kernel=kernel, tol=1e-10)
    np.testing.assert_allclose(model.alpha, [1, 0.5, 0.5, 0], atol=1e-9)
    np.testing.assert_allclose(model.decision_function(X), [-1, 1, 1, 5])
    assert (model.bias, model.dual_objective, model.margin) == pytest.approx((-1, 1, 0.5**0.5))


@pytest.mark.parametrize("kernel", [Linear(), dot])
def test_a_point_on_the_margin_can_have_no_multiplier(kernel):
    model = fit_svm([[-1, 0], [1, 0], [1, 1]], [-1, 1, 1], C=np.inf, kernel=kernel)
    np.testing.assert_allclose(model.alpha, [0.5, 0.5, 0], atol=1e-12)
    assert model.support.tolist() == [0, 1]


@pytest.mark.parametrize("kernel", [Linear(), dot])
def test_exact_soft_margin_takes_the_middle_bias(kernel):
    model = fit_svm([[-1], [1]], [-1, 1], C=0.25, kernel=kernel)
    np.testing.assert_allclose(model.alpha, [0.25, 0.25])
    np.testing.assert_allclose(model.decision_function([[0], [1]]), [0, 0.5], atol=1e-12)
    assert model.dual_objective == pytest.approx(3 / 8)


@pytest.mark.parametrize("C", [0.05, 3])
@pytest.mark.parametrize(("n", "d"), [(25, 3), (8, 20)])
def test_agrees_with_a_generic_solve_of_the_primal(n, d, C):
    X, y = noisy(n, d)
    primal = minimize(
        lambda v: v[:d] @ v[:d] / 2 + C * v[d + 1 :].sum(),
        np.zeros(d + 1 + n),
        jac=lambda v: np.r_[v[:d], 0, np.full(n, C)],
        constraints=LinearConstraint(np.c_[y[:, None] * X, y, np.eye(n)], 1),
        bounds=[(None, None)] * (d + 1) + [(0, None)] * n,
        options={"ftol": 1e-12, "maxiter": 500},
    )
    model = fit_svm(X, y, C=C)
    assert model.dual_objective == pytest.approx(primal.fun, rel=1e-7)
    np.testing.assert_allclose(model.w, primal.x[:d], atol=1e-5)


@pytest.mark.parametrize("kernel", [Linear(), Polynomial(2), Gaussian(0.5), Laplace(1)])
@pytest.mark.parametrize(("n", "C"), [(150, 0.1), (150, 10), (1200, 1)])
def test_agrees_with_scikit_learn(kernel, n, C):
    X, y = noisy(n)
    model = fit_svm(X, y, C=C, kernel=kernel)
    reference = SVC(C=C, kernel="precomputed", tol=1e-6).fit(kernel(X), y)
    assert_certified(model, X, y, C, kernel)
    scores = reference.decision_function(kernel(3 * X[:50] / 4, X))
    np.testing.assert_allclose(model.decision_function(3 * X[:50] / 4), scores, atol=2e-3)


@pytest.mark.parametrize("kernel", [Linear(), Polynomial(3), Gaussian(0.5)])
@pytest.mark.parametrize("C", [1e-6, 1e6])
def test_extreme_penalties(kernel, C):
    X, y = noisy(200)
    assert_certified(fit_svm(X, y, C=C, kernel=kernel), X, y, C, kernel)


@pytest.mark.parametrize("C", [1, 1e6, np.inf])
def test_unscaled_breast_cancer(C):
    X, names = datasets.breast_cancer()
    y = np.where(names == "malignant", 1, -1)
    model = fit_svm(X, names, C=C)
    u = (model.alpha * y) @ X
    hinge = np.maximum(0, 1 - y * model.decision_function(X))
    primal = model.w @ model.w / 2 + min(C, 1e9) * hinge.sum()
    assert model.converged
    assert model.alpha.sum() - u @ u / 2 == pytest.approx(primal, rel=1e-6)
    assert (model.predict(X) == names).mean() >= (1 if np.isinf(C) else 0.96)


@pytest.mark.parametrize("kernel", [Linear(), Gaussian(0.5)])
def test_offset_and_row_order_do_not_matter(kernel):
    X, y = noisy(100)
    model, moved = fit_svm(X, y, kernel=kernel), fit_svm(X[::-1] + 1e7, y[::-1], kernel=kernel)
    assert moved.converged
    scores = moved.decision_function(X + 1e7)
    np.testing.assert_allclose(scores, model.decision_function(X), atol=1e-4)


@pytest.mark.parametrize("scale", [1e-100, 1e-6, 1e6, 1e100])
def test_hard_margin_scales_with_the_data(scale):
    X, y = noisy(60, noise=0)
    margin = fit_svm(X, y, C=np.inf).margin
    assert fit_svm(scale * X, y, C=np.inf).margin / scale == pytest.approx(margin)


@pytest.mark.parametrize("kernel", [Linear(), Gaussian(2), Laplace(1), dot])
def test_equal_rows_with_opposite_labels(kernel):
    X, y = noisy(40)
    X, y = np.r_[X, X[:10]], np.r_[y, -y[:10]]
    assert_certified(fit_svm(X, y, C=100, kernel=kernel), X, y, 100, kernel)
    assert fit_svm(np.zeros((3, 2)), [0, 1, 1], kernel=kernel).predict([[0, 0]]) == [1]
    with pytest.raises(ValueError, match=r"not separable: rows \d+ and \d+"):
        fit_svm(X, y, C=np.inf, kernel=kernel)


@pytest.mark.parametrize("kernel", [Linear(), Polynomial(3), dot])
def test_hard_margin_refuses_inseparable_data(kernel):
    with pytest.raises(ValueError, match="not separable"):
        fit_svm(*noisy(300), C=np.inf, kernel=kernel)


def test_a_gaussian_margin_lost_in_round_off_is_not_called_inseparable():
    with pytest.raises(ValueError, match="distinct points separable, but"):
        fit_svm(*noisy(300), C=np.inf, kernel=Gaussian(0.01))


@pytest.mark.filterwarnings("ignore:the SVM stopped")
@pytest.mark.parametrize("gap", [1e-6, 1e-8, 1e-10, 1e-12])
@pytest.mark.parametrize(("n", "d"), [(30, 2), (300, 20)])
def test_a_narrow_slanting_gap_is_found(n, d, gap):
    for seed in range(4):
        X, y = noisy(n, d, noise=0, seed=seed)
        X[: 4 * d, 0] = 0
        X[:, 0] += gap * y
        X = X @ np.linalg.qr(np.random.default_rng(seed).standard_normal((d, d)))[0]
        model = fit_svm(X, y, C=np.inf)
        np.testing.assert_array_equal(model.predict(X), y)
        assert model.margin > 0.99 * gap or not model.converged
        assert model.converged or gap < 1e-6  # narrower gaps may be too much for the certificate


def test_a_huge_column_does_not_hide_a_separator():
    X, y = noisy(100, noise=0)
    X[:, 1] *= 1e18
    with pytest.warns(RuntimeWarning, match="standardize"):
        np.testing.assert_array_equal(fit_svm(X, y, C=np.inf).predict(X), y)


def test_separability_agrees_with_linear_programming():
    rng, verdicts = np.random.default_rng(0), set()
    for _ in range(60):
        X, y = rng.integers(0, 4, (7, 3)), np.r_[-1, 1, rng.choice([-1, 1], 5)]
        A = -y[:, None] * np.c_[X, np.ones(7)]
        separable = linprog(np.zeros(4), A, -np.ones(7), bounds=(None, None)).success
        verdicts.add(separable)
        for kernel in (Linear(), dot):
            if separable:
                assert_certified(fit_svm(X, y, C=np.inf, kernel=kernel), X, y, np.inf, kernel)
            else:
                with pytest.raises(ValueError, match="not separable"):
                    fit_svm(X, y, C=np.inf, kernel=kernel)
    assert verdicts == {True, False}


def test_twenty_thousand_points_need_no_gram_matrix():
    X, y = noisy(20_000, noise=0.05)
    tracemalloc.start()
    model = fit_svm(X, y, kernel=Gaussian(0.5))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * len(X) ** 2 / 20
    assert_certified(model, X, y, 1, Gaussian(0.5))


def test_stopping_short_warns_and_still_brackets_the_optimum(monkeypatch):
    X, y = noisy(200)
    best = fit_svm(X, y, kernel=Gaussian(1)).dual_objective
    monkeypatch.setattr(svm, "_MAX_SMO_STEPS", 1)
    with pytest.warns(RuntimeWarning, match="duality gap"):
        model = fit_svm(X, y, kernel=Gaussian(1))
    assert not model.converged
    assert model.dual_objective < best < model.primal_objective


def test_frames_and_strings_work_and_the_model_owns_its_data():
    X, names = XOR[0].astype(float), ["same", "same", "other", "other"]
    assert fit_svm(pd.DataFrame(X), names, C=10, kernel=Laplace(1)).predict(X).tolist() == names
    model = fit_svm(X, names, C=np.inf, kernel=Polynomial(2))
    np.testing.assert_array_equal(X, XOR[0])
    X[:] = 0
    assert model.predict(XOR[0]).tolist() == names


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fit_svm([[0], [np.inf]], [0, 1]), "X contains infinity"),
        (lambda: fit_svm(XOR[0], [0, 1, 2, 0]), "two classes"),
        (lambda: fit_svm(*XOR, C=0), "C must"),
        (lambda: fit_svm(*XOR, C=np.nan), "C must"),
        (lambda: fit_svm(*XOR, tol=0), "tol must"),
        (lambda: fit_svm(*XOR, kernel="rbf"), "kernel must be"),
        (lambda: fit_svm(*XOR, kernel=lambda X, Z: np.tanh(X @ Z.T - 1)), "semidefinite"),
        (lambda: fit_svm([[0], [1e200]], [0, 1]), "too large"),
        (lambda: fit_svm([[0], [1e-200]], [0, 1]), "too small"),
        (lambda: fit_svm(*XOR).predict([[1]]), "columns"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


@pytest.mark.parametrize(("rank", "found"), [(9, False), (12, True)])
def test_trying_a_sample_first_does_not_hide_a_low_rank_factor(rank, found):
    X, kernel = np.random.default_rng(0).standard_normal((400, 3)), Polynomial(2)  # rank 10
    factor = svm._low_rank_factor(X, kernel, kernel.diagonal(X), rank)
    assert (factor is not None) == found
    if found:
        np.testing.assert_allclose(factor[0] @ factor[0].T, kernel(X), atol=1e-9)


@pytest.mark.parametrize("offset", [1e4, 1e5, 1e6])
def test_a_hard_margin_made_of_round_off_is_refused(offset):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((33, 3)) @ rng.standard_normal((3, 400))  # rank 3, until it is moved
    with pytest.raises(ValueError, match="not separable"):
        fit_svm(X + offset, np.arange(33) % 2, C=np.inf)
