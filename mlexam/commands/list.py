"""`mlexam list`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mlexam.commands.options import (
    PATH,
    Command,
    course_option,
    family_or_file,
    formulas_option,
    json_option,
    topic_option,
)
from mlexam.commands.output import echo_json
from mlexam.errors import InputError

if TYPE_CHECKING:
    from mlexam.families.listings import Listing


@click.command("list", cls=Command)
@click.argument("name", required=False, metavar="[FAMILY | FILE]", shell_complete=family_or_file)
@course_option
@topic_option
@click.option("--seed", type=int, default=0, help="Show another sample of a family.")
@click.option("--items", is_flag=True, help="List a concept bank's items, with their ids.")
@formulas_option("these families")
@click.option(
    "--gallery", type=PATH, metavar="FOLDER", help="Write web pages with a solved sample of each."
)
@json_option
def command(
    name: str | None,
    course: str | None,
    topics: tuple[str, ...],
    seed: int,
    items: bool,
    formulas: Path | None,
    gallery: Path | None,
    as_json: bool,
) -> None:
    """List the problem families, or show one.

    One family is shown with its method card, a sample, and its givens to paste into a blueprint.
    """
    from mlexam.api.naming import families_named
    from mlexam.families import registry

    if gallery and (formulas or items or as_json):
        raise click.UsageError("--gallery cannot be given with --formulas, --items or --json.")
    ids = click.get_current_context().with_resource(families_named([name] if name else []))
    families = [registry.listing(ids[name])] if name else registry.listed(course, topics)
    if gallery:
        from mlexam.api.gallery import write_gallery

        click.echo(write_gallery(families, course, seed, gallery))
        return
    if formulas:
        from mlexam.practice.records import Scope
        from mlexam.practice.scopes import describe

        whole = describe(Scope(course, topics)) if course or topics else "Every course"
        _write_formulas(formulas, families[0].title if name else whole, families)
        return
    if items:
        _list_items([family.id for family in families if family.style == "concept"], as_json)
        return
    if as_json:
        fields = ("id", "title", "topic", "courses", "minutes", "level", "calculator")
        echo_json([{field: getattr(f, field) for field in fields} for f in families])
        return

    from mlexam.terminal.families import show_draw, show_families, show_family

    if name:
        from mlexam.exam.cards import checked_card
        from mlexam.families import drawing
        from mlexam.practice.lessons import Lesson
        from mlexam.terminal.cards import show_card
        from mlexam.terminal.console import console

        family = registry.load(ids[name])
        sample = drawing.sample(family, seed)
        show_family(families[0])
        example = drawing.sample(family, f"card {seed}").problem
        show_card(console(), Lesson(families[0], checked_card(family.id), example))
        show_draw(family, sample.problem, sample.given)
    else:
        show_families(families)


def _write_formulas(path: Path, title: str, families: Sequence["Listing"]) -> None:
    from mlexam.api.formula_sheets import write_formulas
    from mlexam.practice.formulas import for_families

    click.echo(write_formulas(for_families(title, families), path))


def _list_items(banks: list[str], as_json: bool) -> None:
    from mlexam.families import items, registry
    from mlexam.terminal.words import printable
    from mlexam.writers.plain import plain

    rows = [
        {"id": name, "family": bank, "kind": found.kind, "question": plain(found.question)}
        for bank in banks
        for name, found in items.items_of(registry.load(bank)).items()
    ]
    if not rows:
        raise InputError("Only a concept bank has items, such as knn-concepts.")
    if as_json:
        echo_json(rows)
        return
    for row in rows:
        click.echo(printable(f"{row['id']}  [{row['kind']}] {row['question']}"))
