"""Tells whether a class's results are behind what people have since decided or marked.

It goes by content, since copying a folder changes its files' times.
"""

import os
import tomllib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from mlexam.api.class_results import MARKING, MARKS
from mlexam.classroom import mark_cells, review_marks
from mlexam.classroom.ledger import Ledger
from mlexam.classroom.marking_sheets import SheetRow, read_sheets
from mlexam.classroom.store import Store
from mlexam.errors import InputError, caught
from mlexam.records.decisions import fingerprint
from mlexam.system import files, toml_files

DECISIONS = "decisions"


def inputs(store: Store, named: Path | None, sheet_rows: Iterable[SheetRow]) -> dict[str, str]:
    """A fingerprint of each thing that a person may change between runs, by its name."""
    scans = store.root / "scans"
    marked = sorted(repr(row.cells) for row in sheet_rows if not mark_cells.is_blank(row))
    pages = sorted(path.name for path in (scans / "pages").glob("*.json"))
    return {
        DECISIONS: fingerprint(_decisions(named or store.overrides)),
        "written marks": fingerprint(_text(store.written), *marked),
        "scans": fingerprint(_text(scans / "review.json"), *pages),
    }


def way_to(store: Store, out: Path) -> str:
    """From a results folder to its class, unless it is in the usual place."""
    if out.resolve().parent != store.root.resolve():
        with suppress(ValueError):  # they are on different drives
            way = Path(os.path.relpath(store.private.resolve(), out.resolve())).as_posix()
            return way.encode(errors="replace").decode()
    return ""


def class_of(results: Ledger, out: Path) -> Store | None:
    """The class whose results are in the folder `out`, if it is still where it was."""
    store = Store.find(Path(os.path.relpath((out / (results.private or "..")).resolve())))
    with suppress(InputError):
        return store if store and store.load().id == results.class_id else None
    return None


def changed_since(results: Ledger, store: Store, out: Path) -> list[str]:
    """The names of the inputs that are no longer as the last run found them."""
    named = Path(results.overrides) if results.overrides else None
    if not results.inputs:  # an earlier release kept none, which leaves the times
        file = named or store.overrides
        is_newer = file.exists() and file.stat().st_mtime > (out / MARKS).stat().st_mtime
        return [DECISIONS] * (is_newer and bool(_decisions(file)))
    try:
        with caught():
            rows = read_sheets(out / MARKING)
    except InputError:  # the last run could read them
        return ["marking sheets"]
    now = inputs(store, named, rows)
    if named and not named.exists():  # as on another computer, where there is nothing to compare
        del now[DECISIONS]
    return [name for name, one in now.items() if results.inputs.get(name, one) != one]


def _decisions(path: Path) -> str:
    """Without the file's comments and layout."""
    text = toml_files.read_text(path) if path.exists() else ""
    with suppress(ValueError, RecursionError):
        found = tomllib.loads("\n".join(text.splitlines()))
        return "".join(repr(pair) for pair in sorted(found.items()) if pair[0] != "format")
    return text


def _text(path: Path) -> str:
    data = files.read_bytes(path, review_marks.MAX_BYTES) if path.exists() else b""
    return data.decode(errors="replace")
