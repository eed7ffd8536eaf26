"""`mlexam list`."""

import click

from mlexam.commands.options import (
    Command,
    course_option,
    family_or_file,
    json_option,
    topic_option,
)
from mlexam.commands.output import echo_json


@click.command("list", cls=Command)
@click.argument("name", required=False, metavar="[FAMILY | FILE]", shell_complete=family_or_file)
@course_option
@topic_option
@click.option("--seed", type=int, default=0, help="Show another sample of a family.")
@json_option
def command(
    name: str | None, course: str | None, topics: tuple[str, ...], seed: int, as_json: bool
) -> None:
    """List the problem families, or show one.

    One family is shown with a sample, its answers, and its givens to paste into a blueprint.
    """
    from mlexam.api.naming import families_named
    from mlexam.families import registry

    ids = click.get_current_context().with_resource(families_named([name] if name else []))
    families = [registry.listing(ids[name])] if name else registry.listed(course, topics)
    if as_json:
        fields = ("id", "title", "topic", "courses", "minutes", "level", "calculator")
        echo_json([{field: getattr(f, field) for field in fields} for f in families])
        return

    from mlexam.terminal import reports

    if name:
        from mlexam.families import drawing

        family = registry.load(ids[name])
        sample = drawing.sample(family, seed)
        reports.show_family(families[0])
        reports.show_draw(family, sample.problem, sample.given)
    else:
        reports.show_families(families)
