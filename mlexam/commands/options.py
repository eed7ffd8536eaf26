"""The options that commands share, and the names that a shell completes them with."""

from collections.abc import Callable, Iterable
from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.shell_completion import CompletionItem

if TYPE_CHECKING:
    from mlexam.families.listings import Listing

PATH = click.Path(path_type=Path)

Completer = Callable[[click.Context, click.Parameter, str], list[CompletionItem]]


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


def _completing(names: Callable[["Listing"], Iterable[str]]) -> Completer:
    """From the built-in families alone, so that pressing Tab runs nobody's code."""

    def complete(ctx: click.Context, param: click.Parameter, typed: str) -> list[CompletionItem]:
        from mlexam.families.listings import built_in

        found = {name for family in built_in().values() for name in names(family)}
        return [CompletionItem(name) for name in sorted(found) if name.startswith(typed)]

    return complete


_families = _completing(lambda family: [family.id])


def family_or_file(ctx: click.Context, param: click.Parameter, typed: str) -> list[CompletionItem]:
    return _families(ctx, param, typed) or [CompletionItem(typed, type="file")]


def port_option(usual: int) -> Callable[[Callable[..., None]], Callable[..., None]]:
    ports = click.IntRange(0, 65535)
    return click.option("--port", type=ports, help=f"The port.  [default: {usual} if free]")


course_option = click.option(
    "--course",
    metavar="NAME",
    shell_complete=_completing(lambda family: family.courses),
    help="The course: standard, foundations or applied.",
)
topic_option = click.option(
    "--topic",
    "topics",
    metavar="NAME",
    multiple=True,
    shell_complete=_completing(lambda family: [family.topic]),
    help="A topic, such as bayes. Can be repeated.",
)
family_option = click.option(
    "--family",
    "families",
    metavar="ID",
    multiple=True,
    shell_complete=_families,
    help="A family, from `mlexam list`. Can be repeated.",
)


def formulas_option(of: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    help = f"Write the formula sheet of {of} to this .pdf or .html file."
    return click.option("--formulas", type=PATH, metavar="FILE", help=help)


includes_option = click.option(
    "--blueprint", type=PATH, help="Follow errors through the families that it includes."
)
browser_option = click.option("--no-browser", is_flag=True, help="Only print the address.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
