"""Wrong methods that every use of EM invites."""

import mlexam.authoring as ml
from mlexam.solvers.exact import Vec, exact

NO_PRIOR = ml.Slip("no-prior", "Multiply each likelihood by its prior, then normalise.")
UNNORMALISED = ml.Slip("unnormalised", "Divide each product by the total for both possibilities.")
HARD = ml.Slip("hard-assignment", "You rounded each posterior to 0 or 1. EM uses it as a weight.")


def hardened(posteriors: Vec) -> Vec:
    # SymPy is slow to put a plain number before one of its floats, as in 2 * p.
    return [exact(1 if p * 2 > 1 else 0) for p in posteriors]
