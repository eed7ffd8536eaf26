import numpy as np
from pytest import approx
from sklearn.neighbors import KNeighborsClassifier

from mlexam.families import drawing
from mlexam.problems.knn._regions import panels
from mlexam.problems.knn.knn_boundary import pose
from mlexam.records import stored
from tests.draws import also_decimal, draws


def test_each_panel_shades_what_scikit_learn_predicts_for_its_key():
    pixels = np.mgrid[1:60:3, 1:60:3].reshape(2, -1).T
    for given, keys in draws("knn-boundary"):
        sample, ks = np.array(given.sample), [int(k) for k in keys["panels"]]
        predicted = {
            k: KNeighborsClassifier(k).fit(sample[:, :2], sample[:, 2]).predict(pixels) for k in ks
        }
        for k, plot in zip(ks, panels(given.sample, given.ks, given.classes).plots, strict=True):
            shaded = np.zeros(len(pixels), dtype=bool)
            for low, _, high, _ in plot.layers[0].polygons:
                shaded |= ((pixels > low) & (pixels < high)).all(axis=1)
            for other in ks:
                # A pixel that is equally far from two points may go either way.
                assert ((shaded == predicted[other]).mean() > 0.97) == (other == k)
        assert keys["fit"] == "ABC"[np.argmin(ks) if given.overfit else np.argmax(ks)]


def test_boundaries_agree_with_a_sweep_of_the_line():
    for given, keys in also_decimal("knn-boundary"):
        # One query on each side of every midpoint, since only there can the neighbours change.
        middles = np.unique(np.add.outer(given.x, given.x).round(9)) / 2
        sweep = np.r_[middles - 1e-5, middles[-1] + 1e-5]
        for name, k in ("boundaries", 1), ("boundary", 3):
            model = KNeighborsClassifier(k).fit(np.c_[given.x], given.y)
            changes = np.flatnonzero(np.diff(model.predict(np.c_[sweep])))
            assert np.atleast_1d(keys[name]) == approx(middles[changes])


def test_the_text_names_no_colour_that_the_dark_theme_changes():
    problem = drawing.sample(pose, 0).problem
    text = stored.as_json(problem)
    assert "unshaded where" in text and "white" not in text
