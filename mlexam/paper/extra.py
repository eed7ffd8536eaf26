"""The libraries that read scans are an extra, which nothing else needs."""

from importlib.util import find_spec

from mlexam.errors import InputError

_MODULES = ("cv2", "onnxruntime", "pillow_heif", "rapidocr", "zxingcpp")


def is_installed() -> bool:
    return all(map(find_spec, _MODULES))


def require() -> None:
    if not is_installed():
        raise InputError(
            "Reading scans needs the extra `scan`. Install it as you installed mlexam, with "
            '[scan] after its name or path: in a checkout, pip install ".[scan]".'
        )
