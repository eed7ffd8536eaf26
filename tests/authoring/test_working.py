from functools import partial

import pytest

from mlexam import answers
from mlexam.authoring import Terms, calc, formula, notation, sum_of
from mlexam.errors import FamilyError


@pytest.mark.parametrize(
    "terms",
    [
        Terms("{} - {} * {}", -1, "1/3", "-2/7"),
        Terms("{1}^2 / ({0} + {1})^{0}", -3, "0.1", 99),
        Terms("-{} ln {} + 2{}%", formula("sqrt(2)/2"), formula("e^-2"), 5),
        Terms("max(0, 1 - {}{}) + log_{}(8)", -1, formula("x + 1"), 2),
        Terms("sqrt({}) / {}", sum_of("({} - {})^2", [1, -2], [3, "1/2"]), Terms("|{}|", -4)),
        Terms("w_{} + {}", 1, 2),
    ],
)
def test_a_template_parsed_apart_from_its_values_is_the_same_formula(terms):
    for write in (notation.full, notation.brief):
        assert terms.tree(write) == answers.parse(terms.text(write))


def test_a_template_that_was_right_once_is_still_checked():
    calc("s", 5, "{} + {}", 2, 3)
    with pytest.raises(FamilyError, match="does not equal 5"):
        calc("s", 5, "{} + {}", 2, 4)
    with pytest.raises(FamilyError, match="does not equal 6"):
        calc("s", 6, "{} + {}", 2, 3)


def test_a_remembered_line_is_not_given_for_one_that_is_written_otherwise():
    line = partial(calc, "s", "3/4", "{} + {}", "1/2", "1/4")
    in_decimals = "$$s = 0.5 + 0.25 = 0.75$$"
    assert line() == r"$$s = \frac{1}{2} + \frac{1}{4} = \frac{3}{4} = 0.75$$"
    assert line(decimals=True) == in_decimals
    with notation.decimal_data(True):
        assert line() == in_decimals
    assert calc("s", 3, "{}", Terms("{} + {}", 1, 2)) == "$$s = 1 + 2 = 3$$"
    assert calc("s", 3, "{}", Terms("{} + {}", 2, 1)) == "$$s = 2 + 1 = 3$$"
