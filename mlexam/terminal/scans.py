"""What `mlexam scan` prints."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from mlexam.api.scanning import Scanned
from mlexam.paper.deciding import without_script
from mlexam.terminal.console import console, show_some
from mlexam.terminal.words import counted, naming, quoted


def show_scanned(scanned: Scanned, blueprint: Path | None) -> None:
    out, state, folder = console(), scanned.state, scanned.folder
    known = f" Skipped {counted(scanned.known, 'page')} read before." * bool(scanned.known)
    empty = f" and {counted(state.empty, 'blank page')}" * bool(state.empty)
    out.print(f"Read {counted(scanned.new, 'page')}.{known}", style="bold")
    out.print(f"The pile has {counted(len(state.scripts), 'script')}{empty}.")
    counts = Counter(one.status for each in state.readings.values() for one in each)
    out.print(
        f"Parts: {counts['confirmed']} settled, {counts['blank']} blank, "
        f"{counts['reviewed']} reviewed, {counts['waiting']} waiting."
    )

    scripts = [(state.who(script), script) for script in state.scripts.values()]
    lists = {
        "Missing pages": [f"{who}: {_pages(s.missing)}" for who, s in scripts if s.missing],
        "Scanned more than once": [
            f"{who}: {_pages([number])}, in {' and '.join(p.where for p in s.scans[number])}. "
            + ("Choose one in the review." if number in s.disputed else "One is used.")
            for who, s in scripts
            for number in s.repeated
        ],
        "Best scanned again": [
            f"{who}: {_pages([number])}, in {best.where}. {best.fault}"
            for who, s in scripts
            for number, (best, *_) in s.scans.items()
            if best.fault
        ],
        "Not recognised": [f"{page.where}: {page.fault}" for page in state.strays],
        "No name": [f"{state.who(s)}: {state.owners[s.key].doubt}" for s in state.unnamed()],
        "No pages yet": [*map(str, without_script(folder.group, state))] if folder.group else [],
    }
    for heading, lines in lists.items():
        show_some(out, heading, lines, "the review")
    if not any(lists.values()):
        out.print("No page is missing, repeated or unrecognised.")

    root, options = quoted(folder.root), naming(blueprint)
    grade = f"mlexam grade {quoted(folder.answers)}{options}"
    grade += f" --key {quoted(folder.store.private)}" if folder.store else " --history"
    boxes = sum(1 for _ in state.waiting())
    if boxes or state.unsettled_pages() or state.unnamed():
        waits = f"{counted(boxes, 'box', 'boxes')} to look at. " * bool(boxes)
        out.print(f"\n{waits}Run: mlexam review {root}{options}\nThen: {grade}", soft_wrap=True)
    elif state.scripts:
        out.print(f"\nNothing waits. Run: {grade}", soft_wrap=True)


def _pages(numbers: Sequence[int]) -> str:
    return f"page{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers))}"
