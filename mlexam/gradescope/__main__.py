"""Runs in `/autograder/source`. If mlexam itself fails, it writes no results, and not a zero."""

import json
import sys
from pathlib import Path

import msgspec

from mlexam.classroom.overrides import load_overrides
from mlexam.classroom.store import Store
from mlexam.errors import MlexamError
from mlexam.families import registry
from mlexam.gradescope import marking, settings
from mlexam.records import stored
from mlexam.system import files


class Metadata(msgspec.Struct):
    users: tuple[marking.User, ...] = ()


def main(source: Path, only_check: bool) -> None:
    path, root, store = source / settings.FILE, source.parent, Store(source / "private")
    chosen = stored.load(
        path, settings.Settings, what="autograder", format=settings.FORMAT, limit=files.MEGABYTE
    )
    with registry.using([source / name for name in chosen.families]):
        if only_check:
            load_overrides(store, store.load())
            return
        about = root / "submission_metadata.json"
        data = about.read_bytes() if about.exists() else b"{}"
        users = msgspec.json.decode(data, type=Metadata).users
        results, notes = marking.results(store, root / "submission", users, chosen.show_keys)
    files.write(root / "results" / "results.json", json.dumps(results, indent=1))
    # Staff alone see this, where a hidden test could hide the student's total.
    sys.stdout.buffer.write(f"{notes}\n".encode())


if __name__ == "__main__":
    try:
        main(Path.cwd(), only_check="--check" in sys.argv)
    except MlexamError as error:
        sys.exit(f"Error: {error}")
