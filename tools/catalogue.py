"""Writes the index of families, and the docs' lists from the code: python tools/catalogue.py"""

import inspect
from importlib import import_module
from pathlib import Path

from mlexam import solvers
from mlexam.families import drawing, listings, registry
from mlexam.records.topics import TOPICS
from mlexam.system import files

DOCS = Path(__file__).parent.parent / "docs"
MARKER = "<!-- tools/catalogue.py writes the rest of this page. -->\n"


def row(*cells):
    return "| " + " | ".join(str(cell).replace("|", r"\|") for cell in cells) + " |"


def names(words):
    return ", ".join(f"`{word}`" for word in dict.fromkeys(words))


def family_row(family):
    steps = [s for draw in drawing.each_form(family, "catalogue") for s in draw.question.steps]
    needs = ["figure"] * (family.style == "figure") + ["calculator"] * family.calculator
    return row(
        f"`{family.id}`",
        family.title + (f" ({', '.join(needs)})" if needs else ""),
        " ".join(course[0].upper() for course in family.courses),
        family.minutes,
        family.level,
        "; ".join(f"{name}: {names(values)}" for name, values in family.options.items()),
        names(slip.id for step in steps for slip in step.slips),
    )


def built_in_families():
    """Found from their files, in the syllabus's order."""
    for topic in TOPICS:
        paths = sorted((registry.FOLDER / topic).glob("[a-z]*.py"))
        for name in [*(path.stem.replace("_", "-") for path in paths), f"{topic}-concepts"]:
            yield registry.import_built_in(name, topic)


def family_lines():
    for topic in TOPICS:
        yield f"\n## {topic}\n"
        yield row("family", "title", "courses", "minutes", "level", "options", "slips")
        yield "|---" * 7 + "|"
        yield from (family_row(f) for f in built_in_families() if f.topic == topic)


def solver_modules():
    paths = sorted(Path(solvers.__file__).parent.glob("[a-z]*.py"))
    return [import_module(f"mlexam.solvers.{path.stem}") for path in paths]


def public_functions(module):
    return {
        name: value
        for name, value in vars(module).items()
        if inspect.isfunction(inspect.unwrap(value) if callable(value) else None)
        and value.__module__ == module.__name__
        and not name.startswith("_")
    }


def solver_lines():
    yield "\n" + row("module", "about", "functions")
    yield "|---" * 3 + "|"
    for module in solver_modules():
        about = " ".join(module.__doc__.split("\n\n")[0].split())
        yield row(f"`{module.__name__.rpartition('.')[2]}`", about, names(public_functions(module)))


PAGES = {DOCS / "catalogue.md": family_lines, DOCS / "solvers.md": solver_lines}


def up_to_date(path):
    introduction, _ = path.read_text("utf-8").split(MARKER)
    return introduction + MARKER + "\n".join(PAGES[path]()) + "\n"


if __name__ == "__main__":
    files.write(listings.INDEX, listings.index_of(built_in_families()))
    for path in PAGES:
        files.write(path, up_to_date(path))
