"""An empty entry costs only itself."""

from fractions import Fraction

import pytest

from mlexam.answers import Unreadable, check_answer, compare, read, read_key

ABC = ("A", "B", "C")


@pytest.mark.parametrize(
    ("kind", "key", "typed", "read_as", "share"),
    [
        ("vector", "[12, 5]", "[12, ]", "[12, ?]", "1/2"),
        ("vector", "[12, 5]", "12,", "[12, ?]", "1/2"),
        ("vector", "[12, 5]", "(, 5)", "[?, 5]", "1/2"),
        ("vector", "[12, 5]", "[12, , ]", "[12, ?]", "1/2"),
        ("vector", "[12, 0]", "[12, ?]", "[12, ?]", "1/2"),
        ("vector", "[1, 2, 3]", "1,,3", "[1, ?, 3]", "2/3"),
        ("vector", "[1, 2, 3]", "[1 _ 3]", "[1, ?, 3]", "2/3"),
        ("vector", "[1, 2, 3]", "[? ?? 3]^T", "[?, ?, 3]", "1/3"),
        ("vector", "[1, 2, 3]", "1; ; 4", "[1, ?, 4]", "1/3"),
        ("vector", "[1, 2, 3]", "1\t\t3", "[1, ?, 3]", "2/3"),
        ("vector", "[1, 2, 3]", "1\n\n3", "[1, ?, 3]", "2/3"),
        ("vector", "[1, 2, 3]", "[1, , ]", "[1, ?, ?]", "1/3"),
        ("vector", "[1.5, 2]", "1,5; ___", "[1.5, ?]", "1/2"),
        ("vector", "[1/3, 2/3]", "(1/3)[1, ?]", "[1/3, ?]", "1/2"),
        ("vector", "[1/3, 2/3]", "w = [1/3, ] ≈ [0.33, ]", "[1/3, ?]", "1/2"),
        ("vector", "[1, 2]", "w1 = 1, w2 =", "[1, ?]", "1/2"),
        ("vector", "[1, 2]", "w1 =\nw2 = 2", "[?, 2]", "1/2"),
        ("matrix", "[[1, 2], [3, 4]]", "[[1, ], [3, 4]]", "[[1, ?], [3, 4]]", "3/4"),
        ("matrix", "[[1, 2], [3, 4]]", "[? 2; 3 _]", "[[?, 2], [3, ?]]", "1/2"),
        ("matrix", "[[1, 2], [3, 4]]", "[1, ; , 4]", "[[1, ?], [?, 4]]", "1/2"),
        ("matrix", "[[1, 2], [3, 4]]", "1,\n3, 4", "[[1, ?], [3, 4]]", "3/4"),
        ("matrix", "[[1, 2], [3, 4]]", "[1 ?; 2 4]'", "[[1, 2], [?, 4]]", "3/4"),
        ("matrix", "[[1, 0], [0, 4]]", "diag(1, ?)", "[[1, 0], [0, ?]]", "3/4"),
        (
            "matrix",
            "[[1, 2], [3, 4]]",
            r"\begin{bmatrix} & 2 \\ 3 & \end{bmatrix}",
            "[[?, 2], [3, ?]]",
            "1/2",
        ),
        ("direction", "[1, 0]", "[1, ?]", "[1, ?]", "0"),
        ("labels", "A, B, C", "A, B, ?", "A, B, ?", "2/3"),
        ("labels", "A, B, C", "?, B, A", "?, B, A", "1/3"),
        ("labels", "A, B, C", "a, , c", "A, ?, C", "2/3"),
        ("labels", "A, B, C", "A _ C", "A, ?, C", "2/3"),
        ("labels", "A, B, C", ", B,", "?, B, ?", "1/3"),
        ("labels", "A, B, C", "1-A, 2-?, 3-C", "A, ?, C", "2/3"),
        ("labels", "A, B, C", "1: A, 2: , 3: C", "A, ?, C", "2/3"),
    ],
)
def test_an_empty_entry_costs_only_itself(kind, key, typed, read_as, share):
    options = ABC if kind == "labels" else ()
    expected = read_key(kind, key, options)
    reading = read(kind, typed, options, shape=expected.shape)
    assert reading.text == read_as
    cells = read_as.replace("[", "").replace("]", "").split(", ")
    assert reading.gaps == tuple(i for i, cell in enumerate(cells) if cell == "?")
    assert read(kind, read_as, options, shape=expected.shape).gaps == reading.gaps
    comparison = compare(reading, expected)
    assert (comparison.accepted, comparison.share) == (False, Fraction(share))
    assert "empty" in comparison.message


@pytest.mark.parametrize(
    ("kind", "entries", "typed", "read_as"),
    [
        ("vector", ("a", "b", "c"), "c = 3, a = 1", "[1, ?, 3]"),
        ("vector", ("a", "b", "c"), "b = 2", "[?, 2, ?]"),
        ("vector", ("a", "b", "c"), "c = 3, b = ?, a = 1", "[1, ?, 3]"),
        ("vector", ("heads", "tails"), "tails 2", "[?, 2]"),
        ("vector", ("A", "B", "C"), "d_C = 3, d_A = 1", "[1, ?, 3]"),
        ("vector", ("slope $m$", "intercept $c$"), "intercept = 2", "[?, 2]"),
        ("vector", ("$w_1$", "$w_2$", "$b$"), "w = (1, 2)", "[1, 2, ?]"),
        ("labels", ("P", "Q", "R"), "R: A, P: B", "B, ?, A"),
        ("labels", ("P", "Q", "R"), "Q = C", "?, C, ?"),
        ("labels", ("bias", "variance", "noise"), "1-B, 3-A", "B, ?, A"),
    ],
)
def test_a_named_entry_may_be_left_out(kind, entries, typed, read_as):
    options = ABC if kind == "labels" else ()
    assert read(kind, typed, options, entries, (len(entries), 1)).text == read_as


@pytest.mark.parametrize(
    ("kind", "key", "typed", "verdict"),
    [
        ("vector", "[1, 2]", "[1, 2, ]", "correct"),
        ("labels", "A, B", "A, B,", "correct"),
        ("vector", "[1, 2]", "[?, ?]", "blank"),
        ("vector", "[1, 2]", "[ , ]", "blank"),
        ("vector", "[1, 2]", "a = , b =", "blank"),
        ("matrix", "[[1, 2], [3, 4]]", "[_ _; _ _]", "blank"),
        ("labels", "A, B, C", "?, ?, ?", "blank"),
        ("vector", "[1, 2]", "[1, 2, ?]", "unreadable"),
        ("vector", "[1, 2]", "t(1, 2) =", "unreadable"),
        ("vector", "[1, 2]", "?", "blank"),
        ("vector", "[1, 2]", "[1, 2?]", "unreadable"),
        ("vector", "[1, 2]", "[1, ?] = [1, 0]", "unreadable"),
        ("vector", "[1, 2, 3]", "[1, ?]", "unreadable"),
        ("matrix", "[[1, 2], [3, 4]]", "[1 2; 3]", "unreadable"),
        ("labels", "A, B, C", "A? B", "unreadable"),
    ],
)
def test_the_shape_settles_what_is_empty(kind, key, typed, verdict):
    assert check_answer(kind, key, typed, ABC if kind == "labels" else ()).verdict == verdict


@pytest.mark.parametrize("typed", ["[1,\n 2]", "1,\t2", "w =\n1\n2", "w =\n\n1\n2"])
def test_layout_is_not_an_empty_entry(typed):
    assert check_answer("vector", "[1, 2, 3]", typed).read_as == "[1, 2]"


def test_the_message_tells_empty_entries_from_wrong_ones():
    message = check_answer("vector", "[1, 2, 3, 4]", "[?, 7, 3, ?]").message
    assert message == "Entries 1 and 4 are empty. Entry 2 is off."


@pytest.mark.parametrize("key", ["[1, ?]", "[1, □]"])
def test_a_key_has_no_empty_entry(key):
    with pytest.raises(Unreadable):
        read_key("vector", key)
