"""The table of a Gaussian mixture's parameters."""

from mlexam.problems.authoring import exactly, table
from mlexam.records.blocks import Table
from mlexam.solvers.gaussian_mixture import Mixture

HEADINGS = (r"Weight $\pi_k$", r"Mean $\mu_k$", r"Variance $\sigma_k^2$")


def components(model: Mixture) -> Table:
    cells = ([f"${exactly(value)}$" for value in column] for column in model)
    return table({"Component $k$": [1, 2], **dict(zip(HEADINGS, cells, strict=True))})
