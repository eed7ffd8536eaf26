"""Each built-in family is an example that an instructor can copy and run as their own."""

import ast
import shutil
from dataclasses import replace

import pytest

import mlexam.authoring
from mlexam.checker.family import check_family
from mlexam.families import drawing, registry
from tests.sweeping import IS_SWEEP

DRAWS = (8,) if IS_SWEEP else (3, 8)
FILES = sorted(registry.FOLDER.glob("*/[a-z_]*.py"))
FAMILIES = [path for path in FILES if not path.name.startswith("_")]


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_it_uses_public_names_and_its_topics_helpers_alone(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        match node:
            case ast.ImportFrom(level=0, module=module) if module.startswith("mlexam"):
                assert module.split(".")[:2] == ["mlexam", "solvers"]
                assert "._" not in module
            case ast.ImportFrom(level=level, module=module) if level:
                assert (level, (module or node.names[0].name)[0]) == (1, "_")
            case ast.Import(names=[alias]) if alias.name.startswith("mlexam"):
                assert (alias.name, alias.asname) == ("mlexam.authoring", "ml")
            case ast.Attribute(value=ast.Name(id="ml"), attr=name):
                assert name in mlexam.authoring.__all__
            case ast.Call(func=ast.Attribute(attr="ask"), keywords=keywords):
                assert {"hint", "slips", "work"}.isdisjoint(word.arg for word in keywords)


@pytest.mark.parametrize("path", FAMILIES, ids=lambda path: path.stem)
def test_a_copy_with_a_new_id_passes_check(path, tmp_path):
    name, folder = path.stem.replace("_", "-"), tmp_path / "My Questions"
    folder.mkdir()
    for helper in path.parent.glob("_[a-z]*"):
        shutil.copy(helper, folder)
    before, declaration, after = path.read_text("utf-8").partition("@ml.family(")
    copy = folder / "mine.py"
    copy.write_text(before + declaration + after.replace(f'"{name}"', '"mine"', 1), "utf-8")
    with registry.using([copy]) as [family]:
        assert (family.id, family.topic) == ("mine", "my-questions")
        original = drawing.sample(registry.load(name), 0)
        problem = drawing.sample(replace(family, id=name), 0).problem
        assert (problem.stem, problem.parts) == (original.problem.stem, original.problem.parts)
        # Few draws can look guessable by chance. A fault in one draw is still there among more.
        for draws in DRAWS:
            if not (report := check_family(family, draws)).faults:
                break
    assert (report.draws, report.faults) == (draws, [])
