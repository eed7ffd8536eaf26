"""The command line. Each command imports what it needs, so that `--help` stays quick."""

import codecs
import io
import json
import sys
import warnings
from copy import copy
from functools import cache, partial
from pathlib import Path
from typing import Any

import click

from mlexam.errors import MlexamError, MlexamWarning
from mlexam.options import (
    PATH,
    course_option,
    family_option,
    family_or_file,
    json_option,
    topic_option,
)
from mlexam.version import __version__

EXPORTS = ("pdf", "html", "answers", "self-check", "moodle", "canvas", "gradescope")


class Command(click.Command):
    """Refuses two values for an option that takes one, where click would use the last."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = [p for p in self.params if isinstance(p, click.Option) and not p.is_flag]
        single = {option.name: copy(option) for option in options if not option.multiple}
        for option in single.values():
            option.multiple = True
        lenient = click.Command(self.name, params=[single.get(p.name, p) for p in self.params])
        values = lenient.make_parser(ctx).parse_args(list(args))[0]
        for name, option in single.items():
            given = values.get(name or "")
            if isinstance(given, list) and len(set(given)) > 1 and not ctx.resilient_parsing:
                raise click.UsageError(f"{option.opts[-1]} is given twice. Give it once.", ctx)
        return super().parse_args(ctx, args)


class Commands(click.Group):
    """Shows mlexam's errors and warnings as plain lines on stderr."""

    command_class = Command

    def main(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().main(*args, **kwargs)
        except OSError as error:
            where = error.filename or "cannot write the output"
            click.ClickException(f"{where}: {error.strerror or error}.").show()
            sys.stdout = io.StringIO()  # or Python would fail to flush the old one as it ends
            sys.exit(1)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # a student's come first

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            codecs.register_error("mlexam", spell_out)
            sys.stdout.reconfigure(errors="mlexam")
        from mlexam import parallel

        warn_once = cache(echo_warning)  # or a class would repeat a warning for every sheet
        with warnings.catch_warnings(), parallel.as_command():
            warnings.simplefilter("always", MlexamWarning)
            warnings.showwarning = lambda message, *_, **__: warn_once(str(message))
            try:
                return parallel.with_room(partial(super().invoke, ctx))
            except MlexamError as error:
                raise click.ClickException(str(error)) from None


def spell_out(error: UnicodeError) -> tuple[str, int]:
    """Not every terminal has θ, and one that prints a minus sign as ? changes the problem."""
    from mlexam.writers.spelling import spelt

    assert isinstance(error, UnicodeEncodeError)
    return spelt(error.object[error.start : error.end]), error.end


def echo_warning(message: str) -> None:
    click.echo(f"Warning: {message}", err=True)


def echo_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2))


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="mlexam")
def main() -> None:
    """Auto-graded exam practice for introductory machine learning."""


@main.command()
@click.option("--port", type=click.IntRange(0, 65535), help="The port.  [default: 8642 if free]")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def serve(port: int | None, no_browser: bool) -> None:
    """Practise in the browser, on this computer alone."""
    from mlexam.practice.web import server

    server.serve(port, not no_browser, click.echo)


@main.command()
@course_option
@topic_option
@family_option
@click.option("--minutes", type=click.IntRange(min=1), help="The time you have.  [default: 20]")
@click.option("--seed", help="With the same history, the same seed gives the same problems.")
@click.option(
    "--figures/--no-figures",
    default=None,
    help="Open figures in a browser, or leave out the problems that need them.",
)
def practice(
    course: str | None,
    topics: tuple[str, ...],
    families: tuple[str, ...],
    minutes: int | None,
    seed: str | None,
    figures: bool | None,
) -> None:
    """Practise in the terminal. With no options, go on from last time."""
    from mlexam.practice import drill
    from mlexam.practice.records import Scope

    drill.run(Scope(course, topics, families), minutes, seed, figures)


@main.command()
@course_option
@json_option
def progress(course: str | None, as_json: bool) -> None:
    """Show your mastery, your rounds and your recurring slips."""
    from mlexam.practice import history, screen
    from mlexam.practice.progress import summary

    with history.open_history() as opened:
        found = summary(opened, course)
    echo_json(found) if as_json else screen.show_progress(found)


@main.command()
@course_option
@click.option("--blueprint", type=PATH, help="Follow this TOML blueprint.")
@topic_option
@family_option
@click.option("-n", "count", type=click.IntRange(min=1), help="The number of problems.")
@click.option("--minutes", type=click.IntRange(min=1), help="The time to fill.  [default: 50]")
@click.option("--title", help="The exam's title.")
@click.option("--seed", help="The same seed gives the same exam.  [default: random]")
@click.option("--format", "formats", default="pdf,html", show_default=True, help="What to render.")
@click.option("--roster", type=PATH, help="Make a class, with a sheet for each student listed.")
@click.option("--encoding", metavar="NAME", help="The roster's, such as gbk, if names are garbled.")
@click.option("--variants", type=click.IntRange(min=1), help="Make a class of unnamed sheets.")
@click.option("-o", "--out", type=PATH, help="The folder.  [default: practice-CODE, or class]")
def generate(formats: str, **choices: Any) -> None:
    """Make an exam, with solutions and an answer file."""
    from mlexam import terminal
    from mlexam.api import folders, generating
    from mlexam.classroom.store import Store
    from mlexam.exam.blueprint_file import included_files
    from mlexam.records import key_file

    if choices["course"] and choices["blueprint"]:
        raise click.UsageError("Give --course or --blueprint, not both.")
    if choices["count"] and choices["minutes"]:
        raise click.UsageError("Give -n or --minutes, not both.")
    if choices["roster"] and choices["variants"]:
        raise click.UsageError("Give --roster or --variants, not both.")
    wanted = formats.lower().replace(",", " ").split()
    if not wanted or not set(wanted) <= {"pdf", "html"}:
        raise click.BadParameter("choose pdf, html or pdf,html.", param_hint="--format")
    folder = generating.generate(formats=wanted, **choices)
    blueprint = choices["blueprint"]
    needed = blueprint if blueprint and included_files(blueprint) else None  # for grading
    if store := Store.find(folder):
        terminal.show_class(store, needed)
    else:
        terminal.show_generated(key_file.load(folder / folders.KEY), folder, needed)


@main.command()
@click.argument("paths", nargs=-1, required=True, type=PATH, metavar="PATH...")
@click.option(
    "--key",
    type=PATH,
    help="The key file or its folder, or a class's private folder.  [default: found by exam code]",
)
@click.option("--blueprint", type=PATH, help="Follow errors through the families that it includes.")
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
@click.option("--history", is_flag=True, help="Add the marks to your own practice history.")
def grade(
    paths: tuple[Path, ...],
    key: Path | None,
    blueprint: Path | None,
    as_json: bool,
    out: Path | None,
    overrides: Path | None,
    never_lower: bool,
    fresh: bool,
    column: str | None,
    history: bool,
) -> None:
    """Mark answer files, or a whole class.

    A class's submissions can be files, folders, zips and spreadsheets.
    """
    from mlexam import terminal
    from mlexam.api import grading
    from mlexam.classroom.store import Store
    from mlexam.exam.blueprint_file import families_of
    from mlexam.grader import results

    click.get_current_context().with_resource(families_of(blueprint))
    if store := Store.find(key) if key else None:
        from mlexam.api.class_grading import Request, class_as_json, grade_class

        if history:
            raise click.UsageError("--history is for your own answers, and this key is a class's.")
        everyone = grade_class(store, Request(paths, out, overrides, never_lower, fresh, column))
        echo_json(class_as_json(everyone)) if as_json else terminal.show_results(everyone)
        return
    if overrides or never_lower or fresh or column:
        raise click.UsageError(
            "--overrides, --never-lower, --fresh and --column need a class: --key DIR/private."
        )
    graded = [grading.grade_file(path, key) for path in paths]
    for number, one in enumerate(graded, 1):
        for message in one.marks.warnings:
            echo_warning(message)
        if not as_json:
            terminal.show_marks(*one)
        if out:
            report = out / ("report.html" if len(paths) == 1 else f"report-{number}.html")
            grading.write_report(one, report)
            click.echo(f"Report: {report}", err=as_json)
        if history:
            from mlexam.practice import exams

            if exams.add_to_history(*one):
                click.echo("Added to your practice history.", err=as_json)
            else:
                echo_warning("Not added to your history: it has no answers, or is there already.")
    if as_json:
        documents = [results.as_json(one.marks) for one in graded]
        echo_json(documents[0] if len(paths) == 1 else documents)


@main.command()
@click.argument("folder", type=PATH, metavar="DIR")
@click.option(
    "--format",
    required=True,
    type=click.Choice(EXPORTS, case_sensitive=False),
    help="A sheet, the model answers, a page that marks itself, or a package for an LMS.",
)
@click.option("--solutions", is_flag=True, help="Add the solutions. On Gradescope, show the keys.")
@click.option("--blueprint", type=PATH, help="For Gradescope: carry the families that it includes.")
@click.option("-o", "--out", type=PATH, help="The folder to write.  [default: within DIR]")
def export(
    folder: Path, format: str, solutions: bool, blueprint: Path | None, out: Path | None
) -> None:
    """Write a stored exam or class in another format."""
    from mlexam.api import exporting

    for path in exporting.export(folder, format, solutions=solutions, out=out, blueprint=blueprint):
        click.echo(path)


@main.command("list")
@click.argument("name", required=False, metavar="[FAMILY | FILE]", shell_complete=family_or_file)
@course_option
@topic_option
@click.option("--seed", type=int, default=0, help="Show another sample of a family.")
@json_option
def list_families(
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

    from mlexam import terminal

    if name:
        from mlexam.families import drawing

        family = registry.load(ids[name])
        sample = drawing.sample(family, seed)
        terminal.show_family(families[0])
        terminal.show_draw(family, sample.problem, sample.given)
    else:
        terminal.show_families(families)


@main.command()
@click.argument("folder", type=PATH, default="questions", metavar="[DIR]")
def new(folder: Path) -> None:
    """Start questions of your own.

    Writes a family, a concept bank and a blueprint to DIR, by default `questions`.
    """
    from mlexam import terminal
    from mlexam.api.starting import write_example

    terminal.show_example(*write_example(folder))


@main.command()
@click.argument("names", nargs=-1, metavar="[FAMILY | FILE]...", shell_complete=family_or_file)
@click.option(
    "--draws",
    type=click.IntRange(1, 100_000),
    default=200,
    show_default=True,
    help="For each family.",
)
@click.option("--seed", type=int, help="Show and test just the draw with this seed.")
def check(names: tuple[str, ...], draws: int, seed: int | None) -> None:
    """Test families or concept banks on many draws. With none named, test them all."""
    from mlexam import terminal
    from mlexam.api.naming import families_named
    from mlexam.checker.family import check_families, check_seed
    from mlexam.families import registry

    if seed is not None and len(names) != 1:
        raise click.UsageError("--seed needs one family or file.")
    ids = click.get_current_context().with_resource(families_named(names or registry.ids()))
    if seed is None:
        reports = check_families(list(ids.values()), draws)
    else:
        family = registry.load(ids[names[0]])
        report, problem, given = check_seed(family, seed)
        terminal.show_draw(family, problem, given)
        reports = iter([report])
    failed = []
    for name, report in zip(ids, reports, strict=True):
        terminal.show_check(report, name if seed is None else "")
        failed += [report.family] if report.faults else []
    if failed:
        raise click.ClickException(f"These families failed: {', '.join(failed)}.")
