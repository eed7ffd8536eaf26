import math
import re
from itertools import combinations
from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlexam.records.figures import Axis, Bars, Curve, Figure, Plot, Points, Region
from mlexam.writers.figures import draw
from mlexam.writers.figures.labels import text_width
from mlexam.writers.figures.panel import lay_out
from mlexam.writers.pdf import exam_pdf
from tests.layout import overflows
from tests.samples import NUMBER_LINE, PANELS, SCATTER, exam, problem

ROOM = (200, 150)


def texts(svg):
    return ["".join(node.itertext()) for node in fromstring(svg).findall(".//{*}text")]


def corners(path):
    return [(float(x), float(y)) for x, y in re.findall(r"[ML](\S+) ([-\d.]+)", path)]


def square(*layers):
    return lay_out(Plot(Axis(0, 10), Axis(0, 10), layers, equal=True), ROOM)


def test_ticks_are_round_and_have_true_minus_signs():
    plot = Plot(Axis(-0.43, 0.61), Axis(0, 1, step=0), (Bars((0, 1), (1,)),))
    (svg,) = draw(Figure((plot,), "")).panels
    assert texts(svg) == ["−0.4", "−0.2", "0", "0.2", "0.4", "0.6"]


def test_crowded_ticks_keep_their_lines_but_not_their_numbers():
    ticks = lay_out(Plot(Axis(-10, 20, step=1), Axis(0, 1), ()), ROOM).frame.x_ticks
    assert len(ticks) == 31
    assert [tick.text for tick in ticks if tick.text][2:5] == ["−3", "0", "3"]


@pytest.mark.parametrize("high", [0.01, 3, 40, 5000])
def test_equal_axes_have_one_scale(high):
    frame = lay_out(Plot(Axis(0, 10), Axis(0, high), (), equal=True), ROOM).frame
    (x0, y0), (x1, y1) = frame.place((0, 0)), frame.place((1, 1))
    assert x1 - x0 == pytest.approx(y0 - y1)


def test_a_curve_is_clipped_and_broken_where_it_leaves_the_axes():
    ((_, path),) = square(Curve(((-5, 5), (5, 5), (5, 30), (8, 30), (8, 5)))).lines
    assert corners(path) == [(0, 75), (75, 75), (75, 0), (120, 0), (120, 75)]
    assert path.count("M") == 2


def test_an_arrow_ends_at_its_last_point():
    (head,) = square(Curve(((0, 0), (4, 2)), arrow=True)).arrowheads
    assert corners(head)[0] == (60, 120)


def test_polygons_that_overlap_leave_no_hole():
    triangle = ((0, 0), (4, 0), (0, 4))
    ((_, path),) = square(Region((triangle, triangle[::-1]))).areas
    first, second, _ = path.split("Z")
    assert first == second


def test_labels_avoid_markers_curves_the_edge_and_each_other():
    at = ((5, 5), (5.6, 5.6), (4.4, 5.6), (10, 10), (0, 0.5))
    panel = square(Points(at, labels=tuple("ABCDE")), Curve(((0, 4.4), (10, 4.4)), label="w"))
    line = panel.frame.place((0, 4.4))[1]
    assert len(panel.labels) == 6
    for label in panel.labels:
        half = text_width(label.text) / 2
        assert half <= label.x <= 150 - half and 4 <= label.y <= 146
        assert abs(label.y - line) > 4
        assert all(math.dist((label.x, label.y), point) > 7 for _, point in panel.markers)
    assert all(math.dist((a.x, a.y), (b.x, b.y)) > 8 for a, b in combinations(panel.labels, 2))


def test_a_curve_is_labelled_where_it_runs_apart_from_the_others():
    plot = PANELS.plots[0]
    panel = lay_out(plot, (115, 105))
    for label, curve in zip(panel.labels, plot.layers, strict=True):
        nearest = min(
            plot.layers,
            key=lambda c: min(
                math.dist((label.x, label.y), panel.frame.place(p)) for p in c.through
            ),
        )
        assert nearest is curve


def test_a_number_line_is_short():
    assert lay_out(NUMBER_LINE, ROOM).bounds[3] < lay_out(SCATTER, ROOM).bounds[3] / 2


def test_panels_share_a_legend_that_names_each_series_once():
    drawing = draw(Figure(PANELS.plots[:1] * 4, ""))
    assert (len(drawing.panels), drawing.columns) == (4, 2)
    assert texts(drawing.legend) == ["train", "test"]


def some(strategy, least=0):
    return st.lists(strategy, min_size=least, max_size=3).map(tuple)


numbers = st.sampled_from([0, 1, -1, 5e-324, 1e-9, 1e12, -1e12]) | st.floats(-1e12, 1e12)
points = some(st.tuples(numbers, numbers))
names = st.sampled_from(["", "A", "long " * 40])
axes = st.builds(Axis, numbers, numbers, names, st.none() | numbers)
layers = st.one_of(
    st.builds(Points, points, labels=some(names), legend=names),
    st.builds(Curve, points, arrow=st.booleans(), label=names),
    st.builds(Region, some(points)),
    st.builds(Bars, some(numbers), some(numbers)),
)
plots = st.builds(Plot, axes, axes, some(layers), st.booleans(), names)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(some(plots, least=1))
def test_any_figure_prints_within_the_page(plots):
    figure = Figure(plots, "odd")
    assert not re.search(r"nan|inf", "".join(draw(figure).panels))
    assert overflows(exam_pdf(exam(problem(stem=(figure,))))) == []
