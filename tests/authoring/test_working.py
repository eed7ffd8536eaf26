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
