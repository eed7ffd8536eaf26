import numpy as np
import pytest

from mlexam.records.scans import Sight
from mlexam.scanner.pen import Pen, moved, traced
from mlexam.scanner.simulating import cross_out, draw, fill, overflow, photocopied, shade, write
from tests.scanner.sheet import BUBBLES, CELLS, FORMULA, NUMBER, PROSE, blank, layout, seen

TICK = "1,6 5,11|5,11 14,-2"
CROSS = "0,0 12,12|12,0 0,12"


def pencil(darkness):
    pen = Pen(1)
    pen.darkness = darkness
    return pen


def scrawl(page, box, shape, pen=None):
    """Draws a shape whose points count from a box's top left."""
    pen = pen or Pen(1)
    draw(page, moved(traced(shape, pen.rng, wobble=0.1), *box.rect[:2]), pen)


def marked(page, seed=0):
    return {box: sight for box, sight in seen(page, seed).items() if sight != Sight()}


@pytest.mark.parametrize("seed", range(3))
def test_noise_curl_and_toner_are_not_ink(seed):
    assert marked(blank(), seed) == marked(photocopied(blank(), seed), seed) == {}


@pytest.mark.parametrize("copy", [lambda page, _: page, photocopied])
def test_a_filled_sheet_is_read(copy):
    answers = {"1a": ["-0.25"], "1b": ["36", "", "8"], "1c": [{"B"}], "1e": ["it overfits"]}
    [page] = fill(layout(), answers, seed=2)
    assert marked(copy(page, 1)) == {
        NUMBER: Sight(True, "-0.25"),
        CELLS[0]: Sight(True, "36"),
        CELLS[2]: Sight(True, "8"),
        BUBBLES[1]: Sight(True),
        PROSE: Sight(True),
    }


def test_a_formula_gets_a_reading():
    [page] = fill(layout(), {"1d": ["2x+3"]}, seed=2)
    assert seen(page)[FORMULA].text.replace(" ", "") == "2x+3"


def test_faint_pencil_is_not_a_blank():
    page = blank()
    write(page, NUMBER.rect, "1", pencil(45))
    assert seen(page)[NUMBER].ink


def test_a_box_under_a_thumb_is_not_a_blank():
    page = blank()
    page[100:300, 250:700] = 60
    assert seen(page)[NUMBER].doubt


@pytest.mark.parametrize("x", [-1.5, -0.7, 0.7, 1.5, 119.3])
def test_a_one_along_the_border_is_not_a_blank(x):
    page = blank()
    scrawl(page, NUMBER, f"{x},12 {x},26")
    assert seen(page)[NUMBER].ink


@pytest.mark.parametrize("place", [(235, 55, 275, 85), (50, 55, 90, 85), (150, 92, 190, 112)])
def test_an_answer_outside_an_empty_box_is_not_a_blank(place):
    page = blank()
    write(page, place, "7", Pen(1))
    assert "writing near it" in seen(page)[NUMBER].doubt


def test_a_correction_beside_the_box_is_doubted():
    [page] = fill(layout(), {"1a": ["25"]}, seed=2)
    write(page, (235, 55, 275, 85), "26", Pen(2))
    assert seen(page)[NUMBER] == Sight(True, "25", "There is more writing beside the box.")


@pytest.mark.parametrize("box", [NUMBER, CELLS[0]])
def test_an_answer_that_overflows_is_doubted(box):
    page = blank()
    overflow(page, box, "1250", Pen(1))
    assert seen(page)[box].doubt


def test_writing_that_just_crosses_the_border_is_read():
    page = blank()
    write(page, (130, 72, 190, 100), "368", Pen(1))
    assert seen(page)[NUMBER] == Sight(True, "368")


@pytest.mark.parametrize("text", ["1", "8", "25", "-0.75"])
def test_a_crossed_out_answer_is_doubted(text):
    [page] = fill(layout(), {"1a": [text]}, seed=3)
    cross_out(page, blank(), NUMBER, Pen(3))
    assert seen(page)[NUMBER].doubt


@pytest.mark.parametrize("shape", [TICK, CROSS])
def test_a_tick_or_a_cross_fills_a_bubble(shape):
    page = blank()
    scrawl(page, BUBBLES[0], shape)
    assert marked(page) == {BUBBLES[0]: Sight(True)}


def test_ticks_among_crosses_are_doubted():
    page = blank()
    scrawl(page, BUBBLES[0], TICK)
    scrawl(page, BUBBLES[2], CROSS)
    assert [bool(sight.doubt) for sight in marked(page).values()] == [True, True]


@pytest.mark.parametrize(
    "shape",
    [
        "5,5 7,7 5,7 7,5",
        "-2,6 14,6",
        "6,-3 -4,6 6,15 16,6 6,-3",
        "40,-3 16,6 40,15 66,6 40,-3",
        "-14,6 -10,11|-10,11 -4,0",
    ],
    ids=["dot", "line", "ring", "ring round the words", "tick beside"],
)
def test_any_other_mark_at_a_bubble_is_doubted(shape):
    page = blank()
    scrawl(page, BUBBLES[1], shape)
    assert seen(page)[BUBBLES[1]].doubt


def test_an_erased_bubble_is_doubted():
    [page] = fill(layout(), {"1c": ["A"]}, seed=1)
    shade(page, BUBBLES[2], pencil(30))
    assert [sight.doubt for sight in marked(page).values()] == [
        "",
        "The mark is faint, or was rubbed out.",
    ]


def test_a_crossed_out_bubble_is_doubted():
    [page] = fill(layout(), {"1c": [{"A", "C"}]}, seed=1)
    cross_out(page, blank(), BUBBLES[0], Pen(1))
    sights = seen(page)
    assert "crossed out" in sights[BUBBLES[0]].doubt
    assert sights[BUBBLES[2]] == Sight(True)


def test_the_seed_decides_the_writing():
    first, again, other = (fill(layout(), {"1a": ["25"]}, seed)[0] for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(4))
def test_a_page_of_scribbles_raises_nothing_and_is_not_blank(seed):
    page, pen = blank(), Pen(seed)
    for box in (NUMBER, *CELLS, FORMULA):
        for _ in range(pen.rng.randint(1, 6)):
            x, y = pen.rng.uniform(15, 50), pen.rng.uniform(10, 25)
            scrawl(page, box, f"{x},{y} {x + pen.rng.uniform(6, 15)},{y + pen.rng.gauss(0, 5)}")
    assert {box for box, sight in seen(page).items() if sight.ink} == {NUMBER, *CELLS, FORMULA}
