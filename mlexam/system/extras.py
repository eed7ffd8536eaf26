"""The libraries that are installed only with an extra."""

from importlib.util import find_spec

from mlexam.errors import InputError

_EXTRAS = {
    "scan": ("Reading scans", ("cv2", "onnxruntime", "pillow_heif", "rapidocr", "zxingcpp")),
    "host": ("Hosting", ("alembic", "flask_limiter", "flask_wtf", "huey", "jwt", "sqlalchemy")),
    "yaml": ("Reading Gradescope's export of submissions", ("yaml",)),
}


def is_installed(extra: str) -> bool:
    return all(map(find_spec, _EXTRAS[extra][1]))


def require(extra: str) -> None:
    if not is_installed(extra):
        raise _missing(_EXTRAS[extra][0], extra)


def has_pillow() -> bool:
    """Of the libraries of `scan`, showing pages that have been read takes only this one."""
    return bool(find_spec("PIL"))


def require_pillow() -> None:
    if not has_pillow():
        raise _missing("Showing scanned pages", "scan")


def _missing(job: str, extra: str) -> InputError:
    return InputError(
        f"{job} needs the extra `{extra}`. Install it as you installed mlexam, "
        f'with [{extra}] after its name or path: in a checkout, pip install ".[{extra}]".'
    )
