"""The edges of the tolerance rule."""

import pytest

from mlexam import check_answer


@pytest.mark.parametrize(
    ("kind", "key", "inside", "outside"),
    [
        ("number", "1/4", "0.2525", "0.25251"),
        ("number", "1/4", "0.2475", "0.24749"),
        ("number", "-801/2", "-404.505", "-404.506"),
        ("vector", "[1/4]", "[0.2525]", "[0.25251]"),
        ("direction", "[1, 0]", "[1, 0.0099]", "[1, 0.0101]"),
    ],
)
def test_one_percent_passes_and_no_more(kind, key, inside, outside):
    verdicts = [check_answer(kind, key, typed).verdict for typed in (inside, outside)]
    assert verdicts == ["correct", "wrong"]
