"""Programs written against a release's public names and flags keep working."""

import ast
import json
from functools import reduce
from pathlib import Path

import pytest

import mlexam
from tests.released import surface

RELEASES = sorted(Path(__file__).parent.glob("*/surface.json"))
each_release = pytest.mark.parametrize("path", RELEASES, ids=lambda path: path.parent.name)


def calls(signature):
    """The names by position, the names by keyword, the defaults, and what is variadic."""
    a = ast.parse(f"def f{signature}: pass").body[0].args
    ordered, named = [*a.posonlyargs, *a.args], [*a.args, *a.kwonlyargs]
    pairs = [*zip(ordered[::-1], a.defaults[::-1]), *zip(a.kwonlyargs, a.kw_defaults)]  # noqa: B905
    defaults = {p.arg: ast.unparse(default) for p, default in pairs if default}
    return [p.arg for p in ordered], {p.arg for p in named}, defaults, (a.vararg, a.kwarg)


def takes_the_same_calls(then, now):
    if not (then and now):
        return not then
    order, keywords, defaults, (rest, more) = calls(then)
    new_order, new_keywords, new_defaults, (new_rest, new_more) = calls(now)
    return (
        new_order[: len(order)] == order
        and keywords <= new_keywords
        and defaults.items() <= new_defaults.items()
        and {*new_order, *new_keywords} - new_defaults.keys() <= {*order, *keywords}
        and (not rest or (bool(new_rest) and new_order == order))
        and (not more or bool(new_more))
    )


@pytest.mark.parametrize(
    ("now", "is_kept"),
    [
        ("(a, b=1, *, c)", True),
        ("(a=0, b=1, d=2, *, c=3, e=4)", True),
        ("(a, b=1, c=2)", True),
        ("(a, b=2, *, c)", False),
        ("(a, b, *, c)", False),
        ("(x, b=1, *, c)", False),
        ("(a, /, b=1, *, c)", False),
        ("(a, *, b=1, c)", False),
        ("(a, b=1, *, c, d)", False),
        ("(a, b=1)", False),
        ("", False),
    ],
)
def test_a_signature_may_only_widen(now, is_kept):
    assert takes_the_same_calls("(a, b=1, *, c)", now) == is_kept


@each_release
def test_every_public_name_is_there_and_takes_the_same_calls(path):
    broken = {}
    for name, then in json.loads(path.read_bytes())["names"].items():
        now = surface.parameters(reduce(getattr, name.split(".")[1:], mlexam))
        if not takes_the_same_calls(then, now):
            broken[name] = (then, now)
    assert broken == {}


@each_release
def test_every_flag_can_still_be_given_in_the_same_ways(path):
    then, now = json.loads(path.read_bytes())["flags"], dict(surface.flags())
    assert [flag for flag in then if flag not in now or not set(then[flag]) <= set(now[flag])] == []
    added = [flag for flag in now.keys() - then.keys() if flag.split(" ")[0] in then]
    assert [flag for flag in added if "left out" not in now[flag]] == []
