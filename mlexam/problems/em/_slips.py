"""Wrong methods that every use of EM invites."""

from mlexam.authoring import Slip
from mlexam.solvers.exact import Vec, exact

NO_PRIOR = Slip("no-prior", "Multiply each likelihood by its prior, then normalise.")
UNNORMALISED = Slip("unnormalised", "Divide each product by the total for both possibilities.")
HARD = Slip("hard-assignment", "You rounded each posterior to 0 or 1. EM uses it as a weight.")


def hardened(posteriors: Vec) -> Vec:
    return [exact(1 if 2 * p > 1 else 0) for p in posteriors]
