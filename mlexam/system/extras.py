"""The libraries that are installed only with an extra."""

from importlib.util import find_spec

from mlexam.errors import InputError

_EXTRAS = {
    "scan": ("Reading scans", ("cv2", "onnxruntime", "pillow_heif", "rapidocr", "zxingcpp")),
    "host": ("Hosting", ("alembic", "flask_limiter", "flask_wtf", "huey", "jwt", "sqlalchemy")),
}


def is_installed(extra: str) -> bool:
    return all(map(find_spec, _EXTRAS[extra][1]))


def require(extra: str) -> None:
    if not is_installed(extra):
        raise InputError(
            f"{_EXTRAS[extra][0]} needs the extra `{extra}`. Install it as you installed mlexam, "
            f'with [{extra}] after its name or path: in a checkout, pip install ".[{extra}]".'
        )
