"""The short cut for bare numbers reads them just as the whole grammar does."""

from hypothesis import given, settings
from hypothesis import strategies as st

from mlexam.answers import Unreadable, bare, parse, read

seeded = settings(derandomize=True, deadline=None, max_examples=100, database=None)

numbers = st.sampled_from(["0", "-0", "007", "100", "1.000", "1.250", "0.50", "1e-5", "-3/4"]) | (
    st.from_regex(bare.is_number.__self__, fullmatch=True)
)
rows = st.lists(numbers, min_size=1, max_size=3).map(lambda row: f"[{', '.join(row)}]")
tables = st.lists(rows, min_size=1, max_size=3).map(lambda table: f"[{', '.join(table)}]")


def outcome(kind, text, entries=()):
    try:
        return read(kind, text, entries=entries)
    except Unreadable as error:
        return str(error)


def long_way(text):
    """A space in front means nothing to the grammar, and is enough to miss the short cut."""
    assert not (bare.is_number(f" {text}") or bare.array(f" {text}", vector="[[" not in text))
    return f" {text}"


@seeded
@given(numbers)
def test_a_number(text):
    assert parse(text) == parse(long_way(text))
    for kind in ("number", "integer"):
        assert read(kind, text) == read(kind, long_way(text))


@seeded
@given(rows | tables, st.sampled_from([(), ("a", "b"), ("$w_1$", "$w_2$", "$b$")]))
def test_an_array(text, entries):
    for kind in ("vector", "direction", "matrix"):
        assert outcome(kind, text, entries) == outcome(kind, long_way(text), entries)
