import subprocess
import sys

import cv2
import pytest

from mlexam.records.scans import Sight
from mlexam.scanner import numbers
from mlexam.scanner.pen import Pen, bounds, inked, moved, traced

PEN = Pen(2)


def read(strokes, scale=0.36):
    left, top, right, bottom = (scale * edge for edge in bounds(strokes))
    size = (round(right - left) + 12, round(bottom - top) + 12)
    picture = inked(moved(strokes, 6 - left, 6 - top, scale), size, nib=2.6)
    return numbers.read(cv2.GaussianBlur(picture, (0, 0), 1))


def after(strokes, text, gap, down=0, scale=1):
    return strokes + moved(PEN.line(text), bounds(strokes)[2] + gap, down, scale)


def with_shape(text, shape):
    """`{}` in the shape is the text's right edge."""
    strokes = PEN.line(text)
    return strokes + traced(shape.replace("{}", str(bounds(strokes)[2])), PEN.rng, wobble=0)


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("text", ["1", "-1", "11", ".5", "1/7", "-7/12", "214", "0.9368", "-10.5"])
def test_a_number_in_a_line_is_read(text, seed):
    assert read(Pen(seed).line(text)) == Sight(True, text)


@pytest.mark.parametrize("text", ["1/2", "-7/12", "113/8"])
def test_a_stacked_fraction_is_read_in_halves(text):
    assert read(Pen(1).stacked(text), scale=0.28) == Sight(True, text)


def test_a_digit_that_touches_the_bar_is_not_lost():
    pen = Pen(1)
    top = pen.line("3") + moved(pen.line("6"), 90, 22)
    bar = traced("-20,122 170,122", pen.rng, wobble=0)
    assert read(top + bar + moved(pen.line("5"), 50, 150)) == Sight(True, "36/5")


def test_digits_that_touch_are_parted():
    pen = Pen(1)
    first = pen.line("2")
    assert read(first + moved(pen.line("5"), bounds(first)[2] - 4, 4)) == Sight(True, "25")


def test_a_comma_is_a_point_unless_it_could_mark_thousands():
    assert read(Pen(2).line("0,25")) == Sight(True, "0.25")
    assert read(Pen(2).line("1,250")).doubt == numbers.COMMA


@pytest.mark.parametrize("text", ["√2/2", "40%", "e^-1", "2^3", "1+2", "3-1", "0.(3)"])
def test_other_signs_are_doubted_and_kept_in_the_text(text):
    sight = read(Pen(2).line(text))
    assert sight.doubt
    assert sight.text == text


NOT_ONE_NUMBER = {
    "power": after(PEN.line("2"), "3", gap=10, down=-20, scale=0.55),
    "side by side": after(PEN.line("3"), "4", gap=120),
    "one over another": PEN.line("1") + moved(PEN.line("1"), 0, 130),
    "mixed": PEN.line("2 1/2"),
    "mixed and stacked": moved(PEN.line("2"), -90, 75) + PEN.stacked("1/2"),
    "recurring": with_shape("0.3", "{},-24 160,-22"),
    "struck through": with_shape("256", "-20,55 {},48"),
    "struck aslant": with_shape("245", "-20,100 {},0"),
    "written over": PEN.line("2") + PEN.line("5"),
    "minus joined on": after(traced("0,55 60,55", PEN.rng, wobble=0), "6", gap=-8),
    "point left out": PEN.line("025"),
    "minus alone": PEN.line("-"),
}


@pytest.mark.parametrize("name", NOT_ONE_NUMBER)
def test_what_is_not_plainly_one_number_is_doubted(name):
    assert read(NOT_ONE_NUMBER[name]).doubt


def test_the_model_loads_without_rapidocr_and_without_telemetry(monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    script = """
import os, sys
def watch(event, arguments):
    if event == "import" and arguments[0] in ("onnxruntime", "rapidocr"):
        print(arguments[0], os.environ.get("ORT_DISABLE_TELEMETRY"), flush=True)
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # so that even a failure sends nothing
sys.addaudithook(watch)
from mlexam.scanner import reading, recogniser
recogniser.alphabet()
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "onnxruntime 1\n"
