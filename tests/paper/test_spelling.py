import pytest

from mlexam.paper import rule
from mlexam.paper.scripts import Entry
from mlexam.records.exam import Form, Part


@pytest.mark.parametrize(
    ("chosen", "text"), [(("{}",), "{}"), (("A", "C"), "{A, C}"), (("A", "{}"), "")]
)
def test_a_subset_has_a_bubble_for_none_which_goes_with_no_other(chosen, text):
    part = Part("s", "", Form("set", options=("A", "B", "C")), 1, "{}", "", "", "", ())
    cell = rule.cell(part, Entry("1a", 0, (), None, ", ".join(chosen), has_ink=True, chosen=chosen))
    assert (cell.text, bool(cell.doubt)) == (text, not text)
