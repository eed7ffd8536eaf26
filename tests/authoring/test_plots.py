import pytest

from mlexam.authoring import plots
from mlexam.errors import FamilyError

POINTS, SIGNS = [(0, 0), (1, 2), (3, 1)], [1, -1, 1]


def test_classes_can_be_named_by_their_values_and_their_layers_given_as_a_list():
    layers = plots.lettered_by_class(POINTS, SIGNS, {1: "plus", -1: "minus"})
    plot = plots.plane(layers, plots.line([1, 1], -2))
    assert [(x.legend, x.labels) for x in plot.layers[:2]] == [
        ("plus", ("A", "C")),
        ("minus", ("B",)),
    ]


@pytest.mark.parametrize(("y", "legends"), [(SIGNS, "ab"), ([0, 1, 4], "abcde")])
def test_no_point_is_left_out_of_a_figure_in_silence(y, legends):
    with pytest.raises(FamilyError, match="would not be drawn"):
        plots.by_class(POINTS, y, legends)


def test_a_plane_with_no_points_says_what_to_use():
    with pytest.raises(FamilyError, match=r"Use plots\.axes"):
        plots.plane(plots.line([1, 1], 0))
