"""Sorts the pile into scripts, as the pages' codes and the reviewers say."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from mlexam.paper.folder import Folder
from mlexam.records.layout import NAME, NUMBER, Box, Layout, Tag
from mlexam.records.scans import NO_CODE, Lost, Named, Page, Placed, Said, Sight, Step

_MAY_BE_ELSEWHERE = "Its answer may be on a page that has not been placed."
_MAY_BE_ON_EXTRA = "This is empty, but the script has an extra page, which may have the answer."


class Entry(NamedTuple):
    """One box, or one row of bubbles, of which `chosen` are filled.

    `place` is its `Box.entry`. `page` is None while its page is missing or in dispute, and
    for a blank while some page has no place.
    """

    part: str
    place: int
    boxes: tuple[Box, ...]
    page: Page | None
    text: str = ""
    doubt: str = ""
    has_ink: bool = False
    is_reviewed: bool = False
    chosen: tuple[str, ...] = ()

    @property
    def options(self) -> list[str]:
        return [box.option for box in self.boxes if box.option is not None]


@dataclass
class Script:
    """One person's pages. `scans` has every scan of each, by its number, the best first.

    `key` is its sheet's code, layout and copy. It ends in `+` for a second person with that copy.
    """

    key: str
    layout: Layout
    copy: int
    is_shared: bool
    scans: dict[int, list[Page]] = field(default_factory=dict)
    compared: set[str] = field(default_factory=set)  # the scans that a person has chosen among
    extra: list[Page] = field(default_factory=list)
    lost: set[int] = field(default_factory=set)
    said: dict[tuple[str, str, int], str] = field(default_factory=dict)
    named: str = ""
    may_have_more: bool = False  # a page that nobody has placed yet could be this script's

    @property
    def code(self) -> str:
        return self.layout.exam

    @property
    def missing(self) -> list[int]:
        return [n for n in self.layout.questions if n not in self.scans and n not in self.lost]

    @property
    def repeated(self) -> list[int]:
        return sorted(number for number, scans in self.scans.items() if len(scans) > 1)

    @property
    def disputed(self) -> list[int]:
        """Repeated pages that read differently, or that could be two people's."""

        def differ(scans: Sequence[Page]) -> bool:
            read = (page.sights for page in scans if not page.fault)
            readings = {tuple((s.ink, s.text, bool(s.doubt)) for s in sights) for sights in read}
            is_chosen = self.compared.issuperset(page.key for page in scans)
            return (self.is_shared or len(readings) > 1) and not is_chosen

        return [number for number in self.repeated if differ(self.scans[number])]

    @cached_property
    def entries(self) -> dict[str, list[Entry]]:
        """By part, which includes the name and the id."""
        found, disputed = defaultdict(list), self.disputed
        for number in range(1, self.layout.pages + 1):
            page = None if number in disputed else self.scans.get(number, [None])[0]
            boxes = self.layout.on(number)
            sights = page.sights if page and not page.fault else [self._unseen(number)] * len(boxes)
            pairs = sorted(zip(boxes, sights, strict=True), key=lambda pair: _place(pair[0]))
            for _, row in groupby(pairs, lambda pair: _place(pair[0])):
                entry = self._entry(page, *zip(*row, strict=True))
                found[entry.part].append(entry)
        return dict(found)

    def _unseen(self, number: int) -> Sight:
        if number not in self.scans:
            return Sight() if number in self.lost else Sight(doubt=f"Page {number} is missing.")
        if number in self.disputed:
            return Sight(doubt=f"Page {number} was scanned more than once.")
        return Sight(ink=True, doubt=self.scans[number][0].fault)

    def _alike(self, page: Page) -> list[Page]:
        """It, and the other scans of that page that show the same, for which one look will do."""
        assert page.tag is not None
        scans = self.scans[page.tag.page]
        is_alike = not (page.fault or self.compared & {one.key for one in scans})
        return [one for one in scans if not one.fault] if is_alike else [page]

    def _entry(self, page: Page | None, boxes: tuple[Box, ...], sights: Sequence[Sight]) -> Entry:
        part, index = _place(boxes[0])
        entry = Entry(part, index, boxes, page, has_ink=any(sight.ink for sight in sights))
        for scan in self._alike(page) if page else ():
            if (text := self.said.get((scan.key, part, index))) is not None:
                return entry._replace(text=text, is_reviewed=True)
        entry = entry._replace(doubt=next((sight.doubt for sight in sights if sight.doubt), ""))
        if not (entry.has_ink or entry.doubt or part in (NAME, NUMBER)):
            if self.may_have_more:
                return entry._replace(page=None, doubt=_MAY_BE_ELSEWHERE)
            if self.extra and page:
                return entry._replace(doubt=_MAY_BE_ON_EXTRA)
        if not entry.options:
            return entry._replace(text=sights[0].text)
        is_read = bool(page and not page.fault)
        chosen = [
            o for o, sight in zip(entry.options, sights, strict=True) if sight.ink and is_read
        ]
        return entry._replace(text=", ".join(chosen), chosen=tuple(chosen))


class Sorted(NamedTuple):
    """`strays` wait for a person to place them or set them aside."""

    scripts: dict[str, Script]
    strays: list[Page]
    empty: int


def script_key(tag: Tag) -> str:
    return f"{tag.exam}-{tag.layout}-{tag.copy}"


def tag_in(script: str, page: int) -> Tag | None:
    """The tag of a page of the script with this key."""
    words = script.rstrip("+").replace("-", " ").replace(" ", "-", 1)
    return Tag.read(f"MX1 {words} {page}")


def sort(folder: Folder, pages: Mapping[str, Page], steps: Sequence[Step]) -> Sorted:
    scripts: dict[str, Script] = {}

    def script(key: str) -> Script:
        if key not in scripts:
            tag = tag_in(key, 1)
            assert tag is not None
            is_shared = bool(folder.group and folder.group.is_unnamed(tag.exam))
            scripts[key] = Script(key, folder.boxes(tag.exam, tag.layout), tag.copy, is_shared)
        return scripts[key]

    placed = {did.page: did for step in steps if isinstance(did := step.did, Placed)}
    strays, empty = [], 0
    for page, place in _in_order(pages, placed):
        if place and not place.script:
            continue
        if place and (tag := (read := pages.get(place.reading, page)).tag) and place.reading:
            script(place.script).scans.setdefault(tag.page, []).append(read)
            script(place.script).compared |= {read.key, *place.over}
        elif place:
            script(place.script).extra.append(page)
        elif page.tag:
            script(script_key(page.tag)).scans.setdefault(page.tag.page, []).append(page)
        elif page.fault:
            strays.append(page)
        else:
            empty += 1
    may_be_anyones = any(page.fault == NO_CODE for page in strays)
    for one in scripts.values():
        one.may_have_more = may_be_anyones
    for did in (step.did for step in steps):
        if isinstance(did, Said) and did.script in scripts:
            scripts[did.script].said[did.page, did.part, did.entry] = did.text
        elif isinstance(did, Named) and did.script in scripts:
            scripts[did.script].named = did.student
        elif isinstance(did, Lost) and did.script in scripts:
            scripts[did.script].lost.add(did.number)
    return Sorted(dict(sorted(scripts.items())), strays, empty)


def _in_order(
    pages: Mapping[str, Page], placed: Mapping[str, Placed]
) -> Iterator[tuple[Page, Placed | None]]:
    """Of two scans of a page, the first is the one last placed, or else the one least in doubt."""
    order = {key: index for index, key in enumerate(placed, 1)}

    def rank(page: Page) -> tuple[int, bool, int]:
        doubts = sum(bool(sight.doubt) for sight in page.sights)
        return -order.get(page.key, 0), bool(page.fault), doubts

    firsts = (page for page in pages.values() if not page.origin)
    return ((page, placed.get(page.key)) for page in sorted(firsts, key=rank))


def _place(box: Box) -> tuple[str, int]:
    return box.part, box.entry
