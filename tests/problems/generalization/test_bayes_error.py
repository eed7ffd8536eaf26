from itertools import product

from pytest import approx

from tests.draws import draws, floats


def test_keys_agree_with_a_search_over_every_rule():
    for given, keys in draws("bayes-error", 60):
        joint = floats(given.priors)[:, None] * floats(given.conditionals)
        columns = range(joint.shape[1])
        errors = {r: 1 - joint[r, columns].sum() for r in product((0, 1), repeat=len(columns))}
        best = min(errors, key=errors.get)
        assert joint.sum() == approx(1)
        assert keys["joint"] == approx(joint)
        assert keys["rule"] == [given.story.classes[c] for c in best]
        assert keys["error"] == approx(errors[best])
        assert keys["excess"] == approx(errors[tuple(given.trained)] - errors[best])
