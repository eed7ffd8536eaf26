import numpy as np
import pytest
from pytest import approx
from scipy.optimize import approx_fprime, linprog
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sympy import Rational

from mlexam.solvers import Undefined, logistic
from tests.draws import floats

HOURS = [0.5, 0.75, 1, 1.25, 1.5, 1.75, 1.75, 2, 2.25, 2.5]
HOURS += [2.75, 3, 3.25, 3.5, 4, 4.25, 4.5, 4.75, 5, 5.5]
PASSED = [0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 1, 1, 1, 1, 1]


def test_hours_of_study():
    """logistic-study-hours: Wikipedia, Logistic regression."""
    theta = logistic.fit(HOURS, np.array(PASSED) == 1)
    assert floats(theta) == approx([-4.0777, 1.5046], abs=1e-4)
    chances = [logistic.probability(theta, hours) for hours in (2, 4)]
    assert floats(chances) == approx([0.2556884, 0.874429], abs=1e-4)


def test_sentiment_step_and_loss():
    """logistic-sgd-step: Jurafsky and Martin, Speech and Language Processing (bias last there)."""
    assert floats(logistic.gradient([0, 0, 0], [[3, 2]], [1])).tolist() == [-0.5, -1.5, -1]
    assert logistic.step([0, 0, 0], [[3, 2]], [1], 0.1) == [Rational(n, 20) for n in (1, 3, 2)]
    theta, x = [0.1, 2.5, -5, -1.2, 0.5, 2, 0.7], [3, 2, 1, 3, 0, 4.15]
    assert float(logistic.probability(theta, x)) == approx(0.69104, abs=1e-3)
    assert float(logistic.loss(theta, [x], [1])) == approx(0.369, abs=1e-3)


def sample(seed, n):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 3)).round(2)
    return X, (rng.random(n) < expit(X @ [1, -1, 0.5])).astype(int)


@pytest.mark.parametrize("penalty", [0, 0.3])
@pytest.mark.parametrize("seed", range(5))
def test_fit_agrees_with_scikit_learn(seed, penalty):
    X, y = sample(seed, 60)
    C = 1 / (2 * penalty) if penalty else 1e15
    model = LogisticRegression(C=C, solver="newton-cholesky", tol=1e-12).fit(X, y)
    expected = approx([*model.intercept_, *model.coef_[0]], abs=1e-7)
    assert floats(logistic.fit(X, y, penalty=penalty)) == expected
    assert floats(logistic.fit(X, 2 * y - 1, penalty=penalty / 60, mean=True)) == expected


@pytest.mark.parametrize("mean", [False, True])
def test_loss_and_gradient_agree_with_scikit_learn(mean):
    (X, y), theta = sample(0, 8), np.array([0.5, -1, 0.25, 2])

    def loss(t):
        return log_loss(y, expit(t[0] + X @ t[1:]), normalize=mean) + 0.2 * t[1:] @ t[1:]

    assert float(logistic.loss(theta, X, y, penalty=0.2, mean=mean)) == approx(loss(theta))
    found = logistic.gradient(theta, X, y, penalty=0.2, mean=mean)
    assert floats(found) == approx(approx_fprime(theta, loss), abs=1e-5)


def test_separability_agrees_with_a_linear_programme():
    rng, seen = np.random.default_rng(0), set()
    for _ in range(150):
        X, y = rng.integers(0, 4, (7, 2)), np.r_[-1, 1, rng.choice([-1, 1], 5)]
        signed = y[:, None] * np.c_[np.ones(7), X]
        separable = linprog(-signed.sum(axis=0), -signed, np.zeros(7), bounds=(-1, 1)).fun < -1e-7
        seen.add(separable)
        if separable:
            with pytest.raises(Undefined, match="separable"):
                logistic.fit(X, y)
        elif np.linalg.matrix_rank(signed) == 3:
            theta = floats(logistic.fit(X, y))
            assert signed.T @ expit(-signed @ theta) == approx(np.zeros(3), abs=1e-9)
    assert seen == {False, True}


@pytest.mark.parametrize("penalty", [1, 1e-9])
def test_a_penalty_gives_separable_data_a_fit(penalty):
    theta = logistic.fit([1, 2, 3, 4], [0, 0, 1, 1], penalty=penalty)
    slope = logistic.gradient(theta, [1, 2, 3, 4], [0, 0, 1, 1], penalty=penalty)
    assert floats(slope) == approx([0, 0], abs=1e-13)


def test_the_fit_does_not_depend_on_units():
    theta = logistic.fit([2000 + hours * 10**6 for hours in HOURS], PASSED)
    assert float(theta[1]) == approx(1.504645428e-6)


def test_a_very_confident_mistake_has_a_finite_loss():
    assert float(logistic.loss([0, 1], [500], [0])) == approx(500)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: logistic.fit([1, 2, 2, 3], [0, 0, 1, 1]), "separable"),
        (lambda: logistic.fit([1, 2], [1, 1], penalty=1), "one class"),
        (lambda: logistic.fit([[1, x] for x in HOURS], PASSED), "collinear"),
        (lambda: logistic.fit(HOURS, PASSED, max_steps=2), "not converged"),
        (lambda: logistic.decide(0.5, 0.5), "boundary"),
        (lambda: logistic.boundary([1, 1, 0]), "zero"),
        (lambda: logistic.costs([1], [0]), "zero"),
    ],
)
def test_no_single_answer_is_undefined(call, cause):
    with pytest.raises(Undefined, match=cause):
        call()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: logistic.fit([[1, 2], [3]], [0, 1]), "different numbers"),
        (lambda: logistic.fit([1, 2, 3], [0, 1]), "3 examples but 2 labels"),
        (lambda: logistic.fit([1, 2], [1, 2]), "labels must be"),
        (lambda: logistic.fit([1, 2], [0, 1], penalty=-1), "negative"),
        (lambda: logistic.score([1, 2], [1, 2]), "2 features where 1"),
        (lambda: logistic.odds(2), "not a probability"),
    ],
)
def test_malformed_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
