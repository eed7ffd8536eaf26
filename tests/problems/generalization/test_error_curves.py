import numpy as np

from mlexam.families import drawing, registry
from mlexam.records.figures import Curve, Figure
from tests.draws import keys_of

MORE_FLEXIBLE = {"Raise the degree.", "Lower $k$.", r"Lower $\lambda$."}
STEADIER = {
    "Lower the degree.",
    "Raise $k$.",
    r"Raise $\lambda$.",
    "Add a small penalty on the size of the weights.",
    "Collect many more training examples.",
}


def test_keys_can_be_read_from_the_figure():
    for seed in range(100):
        draw = drawing.sample(registry.load("error-curves"), seed)
        problem, keys = draw.problem, keys_of(draw.problem)
        (plot,) = next(block for block in problem.stem if isinstance(block, Figure)).plots
        curves = {c.label: np.transpose(c.through) for c in plot.layers if isinstance(c, Curve)}
        (settings, training), ((_, validation),) = curves.pop(keys["training"]), curves.values()
        flexibility = 1 if plot.x.label == "degree" else -1
        assert (validation > training).all()
        assert (flexibility * np.diff(training) < 0).all()

        best, probe = settings[validation.argmin()], draw.given.settings[draw.given.probe]
        overfits = flexibility * (probe - best) > 0
        assert keys["best"] == best != probe
        assert np.sort(validation)[1] - validation.min() >= 3  # a minimum that is plain to see
        assert keys["diagnosis"] == ("overfit" if overfits else "underfit")
        offered = set(problem.parts[-1].form.choices)
        assert keys["remedies"] == offered & (STEADIER if overfits else MORE_FLEXIBLE)
