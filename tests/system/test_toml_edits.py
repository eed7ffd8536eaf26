"""Changing a person's TOML, in each way that they may have laid it out."""

import tomllib

import pytest

from mlexam.system.toml_edits import with_item, without_item

WRITTEN = '''\
# Mine
format = 1
Reviewed = [
  "a",  # by email
  "b",
]
credit = [{ part = "1a" }]

[[Drop]]  # first
part = "2a"
comment = """
[[drop]]
# not a comment
"""

# About the key
[[key]]
item = "x"
[key.pairs]
a = "b"

[[Drop]]
part = "2b"
# The end
'''


@pytest.mark.parametrize("text", [WRITTEN, WRITTEN.replace("\n", "\r\n"), "", "format = 1\n"])
@pytest.mark.parametrize(
    ("key", "item"),
    [
        ("reviewed", "c"),
        ("carry", 'a "quoted" \\ id\x1b\u2028'),
        ("credit", {"part": "1b"}),
        ("drop", {"part": "3a", "comment": "two\n[[lines]] # here"}),
        ("mark", {"score": 1.5}),
    ],
)
def test_an_item_is_added_last_and_taking_it_out_restores_the_text(text, key, item):
    def read(text):
        return {k.lower(): v for k, v in tomllib.loads("\n".join(text.splitlines())).items()}

    before, added = read(text), with_item(text, key, item)
    assert read(added) == before | {key: [*before.get(key, []), item]}
    assert without_item(added, key, len(before.get(key, []))) == text


def test_a_table_goes_with_its_own_tables_and_leaves_every_comment():
    text = without_item(without_item(WRITTEN, "key", 0), "drop", 0)
    assert text.endswith('}]\n\n# first\n\n# About the key\n\n[[Drop]]\npart = "2b"\n# The end\n')
