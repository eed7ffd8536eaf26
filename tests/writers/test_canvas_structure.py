"""The Canvas package beside one that text2qti writes."""

import warnings

import pytest
from msgspec.structs import replace
from text2qti.config import Config
from text2qti.qti import QTI
from text2qti.quiz import Quiz

from mlexam.records.exam import Form
from tests import samples
from tests.writers.lms_exports import LETTERS, Export, exam_of, part
from tests.writers.lms_readers import canvas_documents, read_canvas

REFERENCE = """\
Quiz title: T
Quiz description: D

GROUP
1.  A range. ![a figure](figure.png)
... Solution.
=   [1.5, 2.5]

2.  A whole number.
... Solution.
=   5

3.  One option.
... Solution.
*a) x
b)  y

4.  Select all.
... Solution.
[*] x
[ ] y

5.  An essay.
... Solution.
____
END_GROUP
"""


def shape(node, path=()):
    """Every path from an element to a descendant, with the names of the attributes on the way."""
    path = (*path, (node.tag, *sorted(name for name in node.attrib if "Location" not in name)))
    return {path}.union(*(shape(child, path) for child in node))


def test_the_canvas_package_has_the_structure_that_text2qti_gives(tmp_path):
    form = Form("multi", options=LETTERS, choices=LETTERS)
    parts = [part("1/2", lead=(samples.PANELS,)), part("5", Form("integer"))]
    parts += [part("A", replace(form, kind="choice")), part("A", form), part("{1}", Form("set"))]
    ours = Export("canvas", exam_of(*parts))
    (tmp_path / "figure.png").write_bytes(*ours.images.values())
    with pytest.MonkeyPatch.context() as patch, warnings.catch_warnings(action="ignore"):
        patch.chdir(tmp_path)
        theirs = QTI(Quiz(REFERENCE, config=Config(), source_name="reference")).zip_bytes()

    # The reader must make sense of their package too, or it would prove nothing about ours.
    (group,) = read_canvas(theirs).groups
    assert [item.type for item in group.items] == [item.type for item in ours.questions]
    assert [group.items[0].inputs[0].mark(x) for x in ("2", "3")] == [1, 0]
    assert [item.inputs[0].right for item in group.items[2:4]] == [[0], [0]]

    (manifest, assessment, meta), reference = canvas_documents(ours.data), canvas_documents(theirs)
    assert shape(assessment) == shape(reference[1])
    items = (document.findall(".//{*}item") for document in (assessment, reference[1]))
    for mine, model in zip(*items, strict=True):
        assert shape(mine) == shape(model)
        assert [child.tag for child in mine] == [child.tag for child in model]
        labels = [[n.text for n in item.iterfind(".//{*}fieldlabel")] for item in (mine, model)]
        assert labels[0] == labels[1]
    # Theirs also has a date, a copyright notice and settings at their defaults.
    assert shape(manifest) <= shape(reference[0])
    assert shape(meta) <= shape(reference[2])
    resources = [m.find("{*}resources") for m in (manifest, reference[0])]
    assert shape(resources[0]) == shape(resources[1])
    assert [r.get("type") for r in resources[0]] == [r.get("type") for r in resources[1]]
