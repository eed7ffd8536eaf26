"""Every public name of the installed mlexam, with the calls that it takes, as plain data.

A release keeps what this prints: python -P tests/released/surface.py > RELEASE/surface.json
"""

import inspect
import json
from importlib import import_module
from pkgutil import iter_modules

import click

import mlexam
from mlexam.cli import main


def parameters(function):
    """Each one as `name`, `name=default`, `*name` or `**name`, with `/` and `*` where they go."""
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):
        return ""

    def bare(p):
        is_plain = p.default is p.empty or type(p.default) in (bool, int, float, str, type(None))
        return p.replace(annotation=p.empty, default=p.default if is_plain else ...)

    return str(inspect.Signature([bare(p) for p in signature.parameters.values()]))


def is_ours(value):
    return getattr(value, "__module__", "").startswith("mlexam")


def described(name, value):
    yield name, parameters(value) if callable(value) and is_ours(value) else ""
    if inspect.isclass(value):
        for base in reversed(list(filter(is_ours, value.__mro__))):
            for member in (member for member in vars(base) if not member.startswith("_")):
                found = getattr(value, member, None)
                yield f"{name}.{member}", parameters(found) if inspect.isroutine(found) else ""


def names():
    solvers = [f".solvers.{m.name}" for m in iter_modules(mlexam.solvers.__path__)]
    modules = {f"mlexam{n}": import_module(f"mlexam{n}") for n in ["", ".authoring", ".solvers"]}
    modules |= {f"mlexam{n}": import_module(f"mlexam{n}") for n in solvers if "._" not in n}
    modules["mlexam.authoring.plots"] = mlexam.authoring.plots
    for prefix, module in modules.items():
        own = (
            name
            for name, value in vars(module).items()
            if not name.startswith("_")
            and getattr(value, "__module__", "") == module.__name__
            and type(value).__name__ != "TypeVar"
        )
        for name in getattr(module, "__all__", own):
            yield from described(f"{prefix}.{name}", getattr(module, name))


def flags():
    """Each command's flags and arguments, and the ways in which each can be given."""
    for name, command in {"": main, **main.commands}.items():
        arguments = [p for p in command.params if isinstance(p, click.Argument)]
        yield name, []
        for p in command.params:
            is_argument = p in arguments
            ways = ["alone" if getattr(p, "is_flag", False) else "with a value"]
            ways += ["left out"] * (not p.required) + ["repeated"] * (p.multiple or p.nargs < 0)
            ways += getattr(p.type, "choices", ())
            for flag in (
                [f"argument {arguments.index(p)}"] if is_argument else p.opts + p.secondary_opts
            ):
                yield f"{name} {flag}", ways


if __name__ == "__main__":
    print(json.dumps({"names": dict(names()), "flags": dict(flags())}, indent=0))
