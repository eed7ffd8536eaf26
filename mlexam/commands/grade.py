"""`mlexam grade`."""

from pathlib import Path
from typing import Literal

import click

from mlexam.commands.options import PATH, Command, includes_option
from mlexam.commands.output import echo_json, echo_warning


@click.command("grade", cls=Command)
@click.argument("paths", nargs=-1, type=PATH, metavar="[PATH]...")
@click.option(
    "--key",
    type=PATH,
    help="The key file or its folder, or a class's private folder.  [default: found by exam code]",
)
@includes_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON: a list, for several files.")
@click.option("-o", "--out", type=PATH, help="The folder for a report, or a class's results.")
@click.option(
    "--overrides",
    type=PATH,
    help="A class's regrading decisions.  [default: private/overrides.toml]",
)
@click.option("--never-lower", is_flag=True, help="Lower nobody's mark from the class's last run.")
@click.option("--fresh", is_flag=True, help="Forget the submissions of the class's earlier runs.")
@click.option("--column", metavar="NAME", help="The LMS's gradebook column for the class's scores.")
@click.option(
    "--rules",
    type=click.IntRange(1, 2),
    metavar="VERSION",
    help="Mark by this version of the marking rules.  [default: the exam's own]",
)
@click.option("--history", is_flag=True, help="Add the marks to your own practice history.")
def command(
    paths: tuple[Path, ...],
    key: Path | None,
    blueprint: Path | None,
    as_json: bool,
    out: Path | None,
    overrides: Path | None,
    never_lower: bool,
    fresh: bool,
    column: str | None,
    rules: Literal[1, 2] | None,
    history: bool,
) -> None:
    """Mark answer files, or a whole class.

    A class's submissions can be files, folders, zips and spreadsheets. With none, those of
    its earlier runs are marked again.
    """
    from mlexam.api import grading
    from mlexam.classroom.store import Store
    from mlexam.exam.blueprint_file import families_of
    from mlexam.grader import results
    from mlexam.terminal.marks import show_marks, show_results

    click.get_current_context().with_resource(families_of(blueprint))
    if store := Store.find(key) if key else None:
        from mlexam.api.class_grading import grade_class
        from mlexam.api.class_inputs import Request
        from mlexam.api.class_results import class_as_json

        if history:
            raise click.UsageError("--history is for your own answers, and this key is a class's.")
        request = Request(paths, out, overrides, never_lower, fresh, column, rules)
        everyone = grade_class(store, request)
        echo_json(class_as_json(everyone)) if as_json else show_results(everyone)
        return
    if not paths:
        raise click.UsageError("Name an answer file, or a class to mark again: --key DIR/private.")
    if overrides or never_lower or fresh or column:
        raise click.UsageError(
            "--overrides, --never-lower, --fresh and --column need a class: --key DIR/private."
        )
    graded = [grading.grade_file(path, key, rules) for path in paths]
    for number, one in enumerate(graded, 1):
        for message in one.marks.warnings:
            echo_warning(message)
        if not as_json:
            show_marks(*one)
        if out:
            report = out / ("report.html" if len(paths) == 1 else f"report-{number}.html")
            grading.write_report(one, paths[number - 1], report)
            click.echo(f"Report: {report}", err=as_json)
        if history and one.marks.waits:
            echo_warning("Not added to your history yet: confirm the readings in `mlexam review`.")
        elif history:
            from mlexam.practice import exams

            if exams.add_to_history(*one):
                click.echo("Added to your practice history.", err=as_json)
                if one.marks.unmarked:
                    advice = "Mark the written parts in `mlexam serve`, or with"
                    click.echo(f"{advice} `mlexam practice --self-mark`.", err=as_json)
            else:
                echo_warning("Not added to your history: it has no answers, or is there already.")
    if as_json:
        documents = [results.as_json(one.marks) for one in graded]
        echo_json(documents[0] if len(paths) == 1 else documents)
