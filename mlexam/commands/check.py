"""`mlexam check`."""

import click

from mlexam.commands.options import Command, family_or_file


@click.command("check", cls=Command)
@click.argument("names", nargs=-1, metavar="[FAMILY | FILE]...", shell_complete=family_or_file)
@click.option(
    "--draws",
    type=click.IntRange(1, 100_000),
    default=200,
    show_default=True,
    help="For each family.",
)
@click.option("--seed", type=int, help="Show and test just the draw with this seed.")
def command(names: tuple[str, ...], draws: int, seed: int | None) -> None:
    """Test families or concept banks on many draws. With none named, test them all."""
    from mlexam.api.naming import families_named
    from mlexam.checker.family import check_families, check_seed
    from mlexam.families import registry
    from mlexam.terminal.families import show_check, show_draw

    if seed is not None and len(names) != 1:
        raise click.UsageError("--seed needs one family or file.")
    ids = click.get_current_context().with_resource(families_named(names or registry.ids()))
    if seed is None:
        found = check_families(list(ids.values()), draws)
    else:
        family = registry.load(ids[names[0]])
        report, problem, given = check_seed(family, seed)
        show_draw(family, problem, given)
        found = iter([report])
    failed = []
    for name, report in zip(ids, found, strict=True):
        show_check(report, name if seed is None else "")
        failed += [report.family] if report.faults else []
    if failed:
        raise click.ClickException(f"These families failed: {', '.join(failed)}.")
