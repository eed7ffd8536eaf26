"""Finding the first principal component from a 2x2 covariance matrix."""

from sympy import Expr, Matrix

from mlexam.authoring import Slip, Terms, Work, calc_array, tex
from mlexam.solvers import linalg, pca

SMALLEST = Slip(
    "smallest-eigenvalue", "That belongs to the smaller eigenvalue: the least variance."
)


def pointing(C: Matrix, eigenvalue: Expr) -> Work:
    v = pca.eigenvectors_by_row(C, eigenvalue)[0]
    entries = [Terms("{}", C[0, 1]), Terms("{} - {}", eigenvalue, C[0, 0])]
    whole = f" In the smallest whole numbers it is ${tex(linalg.simplest(v))}$."
    return [
        r"With the larger eigenvalue, $\lambda_1$, the first row of $(\Sigma - \lambda_1 I) v = 0$ "
        r"reads $(\Sigma_{11} - \lambda_1) v_1 + \Sigma_{12} v_2 = 0$. One solution is "
        r"$v = (\Sigma_{12}, \lambda_1 - \Sigma_{11})$.",
        calc_array("v", v, entries, decimals=True),
        "Only its direction matters." + whole * bool(eigenvalue.is_Rational),
    ]
