"""The log goes to stderr. It holds no link, token, name or answer."""

import logging
import traceback

log = logging.getLogger("mlexam.host")


def to_stderr() -> None:
    logging.basicConfig(format="%(asctime)s %(process)d %(levelname)s %(message)s")
    log.setLevel(logging.INFO)


def failure(doing: str, error: BaseException) -> None:
    """An exception's message may quote an answer, so only its type and its place are given."""
    place = "".join(traceback.format_tb(error.__traceback__))
    log.error("%s failed with %s\n%s", doing, type(error).__name__, place.rstrip())
