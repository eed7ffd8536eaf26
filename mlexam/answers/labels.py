"""Labels: one of the listed options, or an ordered list of them."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from mlexam.answers.entries import arrange, entry_name
from mlexam.answers.errors import Unreadable, quote
from mlexam.answers.phrases import (
    RELATIONS,
    SEPARATOR,
    Atoms,
    atoms,
    identity,
    not_an_option,
    typed_atoms,
    without_name,
    without_nouns,
)
from mlexam.answers.vocabulary import HEDGES, NOUNS, among

# Where the options are just these two, each has other usual names.
_PAIRS = (
    ("1 + +1 positive pos", "-1 - negative neg"),
    ("yes y true t", "no n false f"),
)
_CONNECTORS = (*RELATIONS, "-")
_LONGEST_NAME = 8


class Options:
    """The listed labels, under every spelling that points to only one of them."""

    def __init__(self, labels: tuple[str, ...]) -> None:
        self.labels = labels
        phrases = [atoms(label) for label in labels]
        # Room for words such as "the cluster" in front.
        self.longest = max(map(len, phrases), default=1) + 2
        self.atoms = {atom for phrase in phrases for atom in phrase}
        self.signed = any(atom[0] == "-" for atom in self.atoms)
        short = [identity(without_nouns(without_name(phrase))) for phrase in phrases]
        counts = Counter(short)
        self.spellings = {
            s: label for s, label in zip(short, labels, strict=True) if counts[s] == 1
        }
        for pair in _PAIRS:
            sides = [[s for s in self.spellings if s in side.split()] for side in pair]
            if len(labels) == 2 and all(sides):
                for side, (spelling, *_) in zip(pair, sides, strict=True):
                    self.spellings |= dict.fromkeys(side.split(), self.spellings[spelling])
        self.spellings |= {identity(p): label for p, label in zip(phrases, labels, strict=True)}

    def find(self, phrase: Atoms) -> str | None:
        """The label that a phrase spells. With no options listed, any plain phrase is one."""
        if not self.labels:
            # "not spam" is a label, and "spam or ham" is not.
            stray = any((atom in HEDGES and atom != "not") or atom in ",/?:=→-" for atom in phrase)
            return None if stray else " ".join(without_nouns(phrase)) or None
        if phrase and phrase[0] != "-" and not self.signed:
            spellings = [phrase, [atom for atom in phrase if atom != "-"]]
        else:
            spellings = [phrase]
        for spelling in spellings:
            for candidate in (spelling, without_nouns(spelling)):
                if label := self.spellings.get(identity(candidate)):
                    return label
        return None

    def take(self, phrase: Atoms) -> tuple[str, Atoms] | None:
        """The longest label that starts a phrase, and what is left."""
        for length in range(min(len(phrase), self.longest if self.labels else 1), 0, -1):
            # A closing dash or noun belongs to the next entry.
            dangling = length > 1 and (
                phrase[length - 1] == "-" or among(phrase[length - 1], NOUNS)
            )
            dangling = dangling and identity(phrase[:length]) not in self.spellings
            if not dangling and (label := self.find(phrase[:length])):
                return label, phrase[length:]
        return None


@lru_cache(maxsize=256)
def _options(labels: tuple[str, ...]) -> Options:
    return Options(labels)


def label(text: str, labels: tuple[str, ...]) -> str:
    # Options may differ in nothing but their brackets or their case.
    if text.strip() in labels:
        return text.strip()
    options, phrase = _options(labels), typed_atoms(text)
    rest = phrase
    # A name may stand before a label that has a name of its own: "answer: k = 3".
    for _ in range(3):
        if found := options.find(rest):
            return found
        rest = without_name(rest, options.spellings.get)
    raise not_an_option(phrase, labels)


def label_list(text: str, labels: tuple[str, ...], entries: Sequence[str]) -> list[str]:
    options, phrase = _options(labels), typed_atoms(text)
    if all(piece.strip() in labels for piece in text.split(",")):
        return [piece.strip() for piece in text.split(",")]
    for candidate in (phrase, without_name(phrase, options.spellings.get)):
        pieces = _pieces(candidate, options)
        if found := _in_order(pieces, options):
            return found
        if len(named := _named(pieces, options, entries)) > 1:
            return arrange(named, entries)
    pieces = _pieces(phrase, options)
    raise not_an_option(next((p for p in pieces if not options.find(p)), phrase), labels)


def _pieces(phrase: Atoms, options: Options) -> list[Atoms]:
    separators = {SEPARATOR} | ({"&", "and"} - options.atoms)
    # B-A-C and B→A→C are lists, where 1-B is one named label.
    joints = set(phrase[1::2])
    if len(phrase) > 3 and joints in ({"→"}, {"-"}) and not options.signed:
        separators |= joints
    runs = groupby(phrase, lambda atom: atom in separators)
    return [list(run) for separates, run in runs if not separates]


def _in_order(pieces: list[Atoms], options: Options) -> list[str]:
    """Labels without names: `B, A`, `B A` or `BA`. Empty if the pieces are not that."""
    if len(pieces) != 1:
        found = [options.find(piece) for piece in pieces]
        return [label for label in found if label] if all(found) else []
    phrase, labels = pieces[0], []
    if len(phrase) == 1 and options.labels and all(len(label) == 1 for label in options.labels):
        phrase = phrase if options.find(phrase) else list(phrase[0])
    while phrase and (taken := options.take(phrase)):
        labels.append(taken[0])
        phrase = taken[1]
    return [] if phrase else labels


def _named(pieces: list[Atoms], options: Options, entries: Sequence[str]) -> list[tuple[str, str]]:
    """Labels with their entries' names: `1-B, 2-A` or `1B 2A`. Empty if the pieces are not that."""
    names = {entry_name(entry) for entry in entries}
    named = []
    for phrase in pieces:
        while phrase:
            length = _name_length(phrase, names)
            name, rest = phrase[:length], phrase[length:]
            if options.signed and rest[:1] == ["-"] and rest[1:2] and rest[1].isdigit():
                raise Unreadable(
                    f"The '-' after {quote(' '.join(name))} could be a dash or a minus sign. "
                    "Put ':' after each name."
                )
            taken = options.take(rest[1:] if len(rest) > 1 and rest[0] in _CONNECTORS else rest)
            if not taken or not name[0].isalnum() or name[0] in HEDGES:
                return []
            named.append((" ".join(name), taken[0]))
            phrase = taken[1]
    return named


def _name_length(phrase: Atoms, names: set[str]) -> int:
    """A name is one of the sheet's, or else one word or number, or a word with an index."""
    for length in range(min(len(phrase) - 1, _LONGEST_NAME), 0, -1):
        if identity(without_nouns(phrase[:length])) in names:
            return length
    nouns = len(phrase) - len(without_nouns(phrase))
    rest = phrase[nouns:]
    indexed = len(rest) > 3 and rest[0].isalpha() and rest[1].isdigit() and rest[2] in _CONNECTORS
    return nouns + 1 + indexed
