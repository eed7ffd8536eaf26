"""The search for three examples whose ridge and unpenalised fits can both be worked by hand."""

from functools import cache
from itertools import combinations, combinations_with_replacement, product
from math import gcd
from operator import mul

Case = tuple[tuple[int, ...], tuple[int, ...], int]


@cache
def tidy_cases(free_intercept: bool) -> list[Case]:
    """Each x, y and addition to the diagonal of XᵀX for which both fits are small and tidy."""

    def is_tidy(a: int, b: int, d: int, u: int, v: int, denominator: int) -> bool:
        det, tops = a * d - b * b, (d * u - b * v, a * v - b * u)
        return all(0 < abs(t) <= 6 * det for t in tops) and det // gcd(det, *tops) <= denominator

    rising = list(combinations_with_replacement(range(10), 3))
    cases: list[Case] = []
    for x, y in product(combinations(range(5), 3), rising + [y[::-1] for y in rising]):
        b, d, u, v = sum(x), sum(map(mul, x, x)), sum(y), sum(map(mul, x, y))
        is_line = (y[1] - y[0]) * (x[2] - x[0]) == (y[2] - y[0]) * (x[1] - x[0])
        if not is_line and is_tidy(3, b, d, u, v, 2):
            cases += [
                (x, y, added)
                for added in range(1, 7)
                if is_tidy(3 if free_intercept else 3 + added, b, d + added, u, v, 12)
            ]
    return cases
