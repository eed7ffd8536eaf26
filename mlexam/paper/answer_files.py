"""Writes each script as an ordinary answer file, so that there is one way to grade."""

import hashlib
from collections.abc import Iterable, Mapping
from pathlib import Path

from mlexam.errors import warn
from mlexam.paper.scripts import Script
from mlexam.records.scans import WAITING, PartReading
from mlexam.system import files
from mlexam.writers.markup import one_line

_HEAD = "# Read from paper. Correct it with `mlexam review`, which writes it again. Checksum:"


def text_of(script: Script, name: str, parts: Iterable[str], read: Iterable[PartReading]) -> str:
    """A written part says only where it is, so that its mark never passes to another script."""
    sheet = f"{script.code}{f'/{script.copy}' * bool(script.copy)}{'+' * script.key.count('+')}"
    lines = ["format: 1", f"exam: {script.code}", f"name: {one_line(name)}", ""]
    texts = {one.part: WAITING if one.status == "waiting" else one.text for one in read}
    for id in parts:
        pages = sorted({e.boxes[0].page for e in script.entries.get(id, ()) if e.has_ink})
        where = f"page {' and '.join(map(str, pages))} of sheet {sheet}"
        written = f"<<< Written on {where}. >>>" if pages else ""
        if any(one.doubt and not one.page for one in script.entries.get(id, ())):
            written = WAITING  # for its page
        lines.append(f"{id}: {texts.get(id, written)}")
    body = "\n".join(map(str.rstrip, lines)) + "\n"
    return f"{_HEAD} {_checksum(body)}\n{body}"


def write(folder: Path, changed: Mapping[str, str], sheets: Iterable[str]) -> None:
    """Write some files, and remove those that are of none of the `sheets`.

    One that somebody has typed in is left as it is.
    """
    for sheet, text in changed.items():
        path = folder / f"{sheet}.txt"
        if not path.exists() or _is_untouched(path):
            files.write(path, text)
        else:
            warn(
                f"{path}: it has been typed in, so it was kept. Delete it to have it written again."
            )
    for path in set(folder.glob("*.txt")) - {folder / f"{sheet}.txt" for sheet in sheets}:
        if _is_untouched(path):
            path.unlink()


def _is_untouched(path: Path) -> bool:
    head, _, body = path.read_text(encoding="utf-8", errors="replace").partition("\n")
    return head == f"{_HEAD} {_checksum(body)}"


def _checksum(body: str) -> str:
    return hashlib.sha256(body.encode()).hexdigest()[:8]
