import numpy as np
from pytest import approx

from mlexam.families import drawing, registry
from mlexam.records.figures import Figure
from tests.draws import also_decimal, keys_of
from tests.problems.persisting import assert_costs_once, commonest_share


def gaps(given, rate, steps):
    path = [float(given.start)]
    for _ in range(steps):
        path.append(path[-1] - float(rate) * 2 * float(given.scale) * (path[-1] - given.best))
    return np.array(path) - given.best


def fate(run):
    if abs(run[1]) < 1e-9:
        return "lands on"
    if abs(run[2] - run[0]) < 1e-9:
        return "same two values"
    if abs(run[2]) > abs(run[0]):
        return "further and further"
    return "from one side" if run[0] * run[1] > 0 else "side to side"


def test_keys_agree_with_running_the_descent():
    for given, keys in also_decimal("learning-rate"):
        run = gaps(given, given.rate, 2)
        assert keys["step"] == approx(given.best + run[1], abs=1e-9)
        assert fate(run) in keys["fate"]
        assert abs(gaps(given, 0.99 * keys["limit"], 800)[-1]) < 0.01
        assert abs(gaps(given, 1.01 * keys["limit"], 800)[-1]) > 100


def test_each_rate_is_matched_to_the_curve_that_shows_its_run():
    for seed in range(30):
        draw = drawing.sample(registry.load("learning-rate"), seed)
        (figure,) = (block for block in draw.problem.parts[-1].lead if isinstance(block, Figure))
        curves = {curve.label: [y for _, y in curve.through] for curve in figure.plots[0].layers}
        given = draw.given
        for rate, name in zip(sorted(given.rates), keys_of(draw.problem)["curves"], strict=True):
            assert curves[name] == approx(float(given.scale) * gaps(given, rate, 6) ** 2, abs=1e-3)


def test_the_limit_cannot_be_guessed():
    assert commonest_share("learning-rate", "limit") < 0.2


def test_dropping_the_two_costs_once():
    def script(given):
        slope = float(given.scale)
        step = given.start - float(given.rate) * slope * (given.start - given.best)
        return {"step": step, "limit": 2 / slope} if step else None

    assert_costs_once("learning-rate", "two-dropped", script)
