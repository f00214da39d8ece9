"""The perceptron and the support vector machine, against scikit-learn."""

from typing import Any

import numpy as np
from sklearn.linear_model import Perceptron, SGDClassifier
from sklearn.svm import SVC

from benchmarks.race import Race, job
from hdlib._validation import Array
from hdlib.kernels import Gaussian, fit_svm
from hdlib.learning import fit_averaged_perceptron, fit_perceptron


def halfspace(n: int, d: int, *, gap: float = 0.0, noise: float = 0.0) -> tuple[Array, Array]:
    """Gaussian points labelled by a hyperplane through 0, pushed ``gap`` away from it."""
    rng = np.random.default_rng(0)
    X, normal = rng.standard_normal((n, d)), np.ones(d) / np.sqrt(d)
    y = np.sign(X @ normal + noise * rng.standard_normal(n))
    return X + gap * y[:, None] * normal, y


def wave(n: int, d: int, noise: float = 0.1) -> tuple[Array, Array]:
    """Gaussian points labelled, with noise, by a curved boundary."""
    rng = np.random.default_rng(0)
    X = rng.standard_normal((n, d))
    return X, np.sign(X[:, 0] - np.sin(2 * X[:, 1]) + noise * rng.standard_normal(n))


@job(
    "Perceptron, separable",
    slider={"n": 2000, "d": 10},
    large={"n": 400_000, "d": 20},
    tenfold={"n": 4_000_000, "d": 20},
    wide={"n": 2000, "d": 2000},
    tall={"n": 1_000_000, "d": 3},
    few_mistakes={"n": 2000, "d": 10, "gap": 0.5},
)
def perceptron_separable(n: int, d: int, gap: float = 0.05) -> Race:
    X, y = halfspace(n, d, gap=gap)

    def peer(passes: int) -> Any:
        return Perceptron(fit_intercept=False, shuffle=False, tol=None, max_iter=passes).fit(X, y)

    # The peer cannot stop at a clean pass, so it is told the fewest passes that include one.
    passes = 2
    while not fit_averaged_perceptron(X, y, intercept=False, passes=passes).converged:
        passes += 1

    def verify(ours: Any, theirs: Any) -> None:
        assert ours.converged
        np.testing.assert_allclose(ours.w, theirs.coef_[0], atol=1e-8)

    return Race(
        lambda: fit_perceptron(X, y, intercept=False),
        {"scikit-learn": lambda: peer(passes)},
        verify,
    )


@job(
    "Averaged perceptron, noisy",
    slider={"n": 2000, "d": 10},
    large={"n": 150_000, "d": 30},
    tenfold={"n": 1_500_000, "d": 30},
    wide={"n": 2000, "d": 1000},
    nearly_clean={"n": 100_000, "d": 50, "noise": 0.02},
)
def perceptron_noisy(n: int, d: int, noise: float = 0.3) -> Race:
    X, y = halfspace(n, d, noise=noise)
    peer = SGDClassifier(
        loss="perceptron",
        penalty=None,
        learning_rate="constant",
        eta0=1,
        average=True,
        fit_intercept=False,
        shuffle=False,
        tol=None,
        max_iter=10,
    )

    def verify(ours: Any, theirs: Any) -> None:
        np.testing.assert_allclose(ours.w, theirs.coef_[0], atol=1e-6)

    return Race(
        lambda: fit_averaged_perceptron(X, y, intercept=False, passes=10),
        {"scikit-learn": lambda: peer.fit(X, y)},
        verify,
    )


def primal_objective(model: Any, X: Array, y: Array) -> float:
    """½|w|² + C Σ hinge for a fitted ``SVC``."""
    scores = model.decision_function(X)
    norm2 = model.dual_coef_[0] @ (scores[model.support_] - model.intercept_[0])
    return norm2 / 2 + model.C * np.maximum(0, 1 - y * scores).sum()


@job(
    "SVM fit, Gaussian",
    slider={"n": 500, "d": 2},
    large={"n": 6000, "d": 10},
    tenfold={"n": 60_000, "d": 10},
    wide={"n": 2000, "d": 500},
    noisy={"n": 5000, "d": 5, "noise": 1.0},
    large_C={"n": 3000, "d": 2, "noise": 0.5, "C": 1000.0},
)
def svm_gaussian(n: int, d: int, noise: float = 0.1, C: float = 1.0) -> Race:
    X, y = wave(n, d, noise)

    # At its default tolerance SVC leaves a relative gap near 1e-5 or more, so we ask for 1e-5.
    def verify(ours: Any, theirs: Any) -> None:
        assert ours.converged
        assert ours.primal_objective <= primal_objective(theirs, X, y) * (1 + 1e-5)

    return Race(
        lambda: fit_svm(X, y, C=C, kernel=Gaussian(1 / d), tol=1e-5),
        {"scikit-learn": lambda: SVC(C=C, gamma=1 / d).fit(X, y)},
        verify,
    )


@job(
    "SVM fit, linear, large C",
    slider={"n": 100, "d": 2},
    large={"n": 1000, "d": 10},
    tenfold={"n": 10_000, "d": 10},
    wide={"n": 300, "d": 2000},
    separable={"n": 5000, "d": 20, "noise": 0.0},
)
def svm_linear(n: int, d: int, noise: float = 0.3) -> Race:
    X, y = halfspace(n, d, noise=noise)

    def verify(ours: Any, theirs: Any) -> None:
        assert ours.converged
        assert ours.primal_objective <= primal_objective(theirs, X, y) * (1 + 1e-9)

    return Race(
        lambda: fit_svm(X, y, C=1000),
        {"scikit-learn": lambda: SVC(C=1000, kernel="linear").fit(X, y)},
        verify,
    )


@job(
    "SVM predict",
    slider={"n": 300, "d": 2, "queries": 2500},
    large={"n": 3000, "d": 10, "queries": 15_000},
    tenfold={"n": 3000, "d": 10, "queries": 150_000},
    wide={"n": 1000, "d": 500, "queries": 2000},
    few_queries={"n": 3000, "d": 10, "queries": 10},
)
def svm_predict(n: int, d: int, queries: int) -> Race:
    X, y = wave(n, d)
    Z = np.random.default_rng(1).standard_normal((queries, d))
    model = fit_svm(X, y, kernel=Gaussian(1 / d), tol=1e-8)
    peer = SVC(gamma=1 / d, tol=1e-6).fit(X, y)
    return Race(
        lambda: model.decision_function(Z),
        {"scikit-learn": lambda: peer.decision_function(Z)},
        lambda ours, theirs: np.testing.assert_allclose(ours, theirs, atol=1e-4),
    )
