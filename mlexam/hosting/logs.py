"""The log goes to stderr. It holds no link, token, name or answer."""

import logging
import traceback
import warnings

log = logging.getLogger("mlexam.host")


class _Discreet(logging.Formatter):
    """A library's message may quote a request, so it is given up to its first value."""

    def format(self, record: logging.LogRecord) -> str:
        said = record.getMessage()
        if record.name != log.name:
            values = record.args if isinstance(record.args, tuple) else (record.args,)
            if not all(isinstance(value, int) for value in values):
                said = str(record.msg).replace("%s", "_")
            said = f"{record.name}: {said.partition(': ')[0]}"
        if record.exc_info and (error := record.exc_info[1]):
            said += f" ({type(error).__name__})\n{_place(error)}"
        return f"{self.formatTime(record)} {record.process} {record.levelname} {said}"


def to_stderr() -> None:
    """From now on a warning, which may name a student, is given by its place alone."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Discreet())
    logging.basicConfig(handlers=[handler])
    log.setLevel(logging.INFO)
    warnings.showwarning = lambda _, kind, file, line, *rest, **more: log.warning(
        "%s at %s:%d", kind.__name__, file, line
    )


def failure(doing: str, error: BaseException) -> None:
    """An exception's message may quote an answer, so only its type and its place are given."""
    log.error("%s failed with %s\n%s", doing, type(error).__name__, _place(error))


def _place(error: BaseException) -> str:
    return "".join(traceback.format_tb(error.__traceback__)).rstrip()
