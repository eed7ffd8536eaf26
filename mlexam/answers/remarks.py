"""Remarks: whether the words beside an answer leave it standing.

A remark may not doubt the answer, deny it, change its value or offer another. A reason, which
follows a word such as "because", may speak of other answers, so long as it keeps none open.
"""

import re
from collections.abc import Iterable

from mlexam.answers import wording
from mlexam.answers.errors import Unreadable, quote
from mlexam.answers.phrases import atoms
from mlexam.answers.spoken import in_figures
from mlexam.answers.subjects import OWN, RIVAL, Subject
from mlexam.answers.vocabulary import GREEK, NOUNS, UNITS, among


def _any(phrases: Iterable[str]) -> str:
    return rf"(?<!\S)(?:{'|'.join(map(re.escape, phrases))})(?!\S)"


_NOT, _FAULT, _MERIT = _any(wording.NEGATIONS), _any(wording.FAULTS), _any(wording.MERITS)
_IT = rf"(?:\A|, |\b(?:it|this|that|which|answer|{OWN}) )(?:(?:is|was|are|be) )?(?:\w+ly )?"
_RIVALS = rf"{RIVAL}(?: (?:(?:,|and|nor|or) )*{RIVAL})*"
_NUMBER = r"(?<!\S)-?\d[\d.]*(?: (?:[-+*/x] )?-?\d[\d.]*)*(?!\S)"

_CONTRACTIONS = re.compile(r"n't\b|'s\b|'(?:d|ll|m|re|ve)\b|\b(?:i\.e|e\.g)\b\.?", re.IGNORECASE)
_SPELT_OUT = {"n't": " not", "'s": " is"}
_TERM = re.compile(rf"(?<!\S)(?:{'|'.join(wording.TERMS)})")
_ARTICLE = re.compile(
    r"\ba (?=[a-z]{3}|\d)"
    r"(?!(?:and|are|was|has|too|also|because|since|would|could|might|may)\b)"
)
_REASON = re.compile(rf"{_any(wording.REASONS)}|\bdue to\b|\Aas (?!an? |well|long)(?=\S+ \S+ )")
_POINTER = re.compile(_any(wording.POINTERS))
_CONDITION = re.compile(
    rf"\A{_any(wording.CONDITIONS)}(?! (?:general|example"
    rf"|instance|fact))|{_any(wording.EXCEPTIONS)}"
)
_HARMLESS = re.compile(r"\Aif i (?=remember|recall|did|underst)|\btie (?=br)")
_DOUBT = re.compile(_any(wording.DOUBTS))
_OPENING = re.compile(rf"(?!too (?!because|since)[a-z]){_any(wording.OPENINGS)}")
_QUALIFIER = re.compile(rf"\W*(?:{_any((*wording.OPENINGS, *wording.QUALIFIERS))})|[*/+&]")
_DENIAL = re.compile(
    rf"{_IT}{_FAULT}(?! (?:of|[a-z]+s)\b)|"
    rf"(?<!does )(?<!do ){_NOT}(?: (?:really|so|at all|this|that|one|quite))*"
    rf"(?: ,|[ !]*\Z)|{_NOT} (?:be |the |an? )?(?:{OWN}|answer)|{_IT}{_NOT} {_MERIT}"
    r"|\bother way|\bvice versa|\Ano way|\A0 %\Z|\Atoo [a-z]+\Z|\A(?:it )?does not work\Z"
)
_REJECTED = re.compile(
    rf"(?:(?:but |and )?{_NOT}|\b(?:than|instead of|unlike|neither|beats)) "
    rf"(?:be |have )?(?:an? |the |class )?{_RIVALS}"
    rf"|{_RIVALS} (?:is|are) too \w+|\bp , {RIVAL} , ="
    rf"|{_RIVALS} (?:(?:is|are|does|do) )?(?:both |all )?(?:{_FAULT}|{_NOT}(?: {_MERIT})?|fails?)"
)
_ENDORSED = re.compile(
    rf"(?:{_any(wording.CONCLUSIONS)}|\b(?:answer|final|choose|pick|make)\b).* {RIVAL}"
    rf"|(?:,|and) {RIVAL}\Z|{RIVAL} (?:(?:is|are) )?{_MERIT}|{RIVAL} (?:{_any(wording.REASONS)})"
)
_OPERATION = re.compile(rf"(?<!\S)(?:{'|'.join(map(re.escape, wording.OPERATIONS))})s?(?!\S)")
_TALLY = re.compile(
    rf"\b\d+ (?:votes? (?:to|vs|against)|(?:[a-z]+ )?(?:out )?of(?: the)?) \d+(?![\d.])"
    rf"|\b\d+ (?:to|vs|-|:) \d+ (?=vote|majority)|[<>≤≥] {_NUMBER}"
)
_VOTES = re.compile(
    rf"(?<![\d.])\d+ (?:are |for |votes for )?{RIVAL}|{RIVAL} (?:has )?\d+(?![\d.]| %)"
)
_SETTING = re.compile(
    rf"(?<!so )(?<!thus )(?<!hence )(?<!therefore )"
    rf"\b(?:(?!ans)[a-z]{{1,3}}|{'|'.join(GREEK.values())})(?: \d)? = {_NUMBER}"
    rf"|\by = {_NUMBER}|\b[a-z] \d+(?: (?:,|and) [a-z] \d+)+"
    rf"|\b(?:class|cluster|fold|step|point|row|layer|epoch|iteration|feature|part)s? \d+\b"
    rf"(?: (?:,|and) \d+\b)*(?![.\d])"
)
_COUNTED = re.compile(
    rf"({_NUMBER}) (?:(?:in|for|from) (?=each|every))?(?!in )([a-z]+)(?: (?:in )?(\w+))?"
)
_CASES = ("with", "without", "including", "excluding", "counting", "using", "when", "total")


def check(remark: str, subject: Subject, *, is_reason: bool = False) -> None:
    """Raise Unreadable unless the remark leaves the answer as it is."""
    said = _said(remark, subject)
    start = 0 if is_reason else found.start() if (found := _REASON.search(said)) else len(said)
    aside, reason = said[:start].strip(), said[start:]
    rest = _REJECTED.sub("others", said)
    if doubt := (
        _DOUBT.search(said)
        or _POINTER.search(aside)
        or (not is_reason and _QUALIFIER.match(rest))
        or (subject.is_yes and _CONDITION.search(aside))
    ):
        raise Unreadable(
            f"{quote(doubt[0])} leaves the answer open. Give one answer, and only that."
        )
    if _DENIAL.search(rest) and (not subject.is_no or rest == "not"):
        raise Unreadable(f"{quote(remark)} may take the answer back. Give only the one you mean.")
    sign = "negative" if subject.text.startswith("-") else "positive"
    if subject.is_value and aside != sign and (change := _OPERATION.search(aside)):
        raise Unreadable(f"{quote(change[0])} may change the value. Give the value itself.")
    in_aside, in_reason = _rivals(aside, subject), _rivals(reason, subject, is_reason=True)
    is_open = _OPENING.search(f"{in_aside} {in_reason}") or _ENDORSED.search(in_reason)
    is_more = subject.is_list and not subject.is_value and subject.mentions
    is_named = RIVAL in said or RIVAL in in_reason or (re.search(r"\d", said) and subject.is_value)
    # With no options listed, any word might name a rival.
    is_named = is_named or not (subject.is_value or subject.mentions)
    if RIVAL in in_aside or (is_named and is_open) or (is_more and RIVAL in in_reason):
        raise Unreadable(f"{quote(remark)} may offer another answer. Give only the one you mean.")


def _said(remark: str, subject: Subject) -> str:
    """The remark's atoms with a space between each two, and with its mentions marked."""
    remark = _CONTRACTIONS.sub(lambda m: _SPELT_OUT.get(m[0].lower(), " "), remark)
    said = " ".join(atoms(re.sub(r"[()](?!\^)|\.(?= )", " , ", remark)))
    said = re.sub(r"(?:, )+", ", ", said).strip(", ")
    if subject.is_value:
        said = " ".join(atoms(in_figures(_TERM.sub("term", said))))
        said = re.sub(r"(?<=[a-z]) plus (?=\d)", " + ", said)
    said = _HARMLESS.sub("", said)
    if subject.is_no:
        said = re.sub(r"only true|true only|opposite is true|it depends", "term", said)
    said = _ARTICLE.sub("", said)
    if not subject.mentions:
        return said
    said = _TALLY.sub("tally", said)
    if {"true", "false"} & subject.mentions.keys():
        said = _TERM.sub("term", said)
    names = sorted(subject.mentions, key=len, reverse=True)
    return re.sub(_any(names), lambda m: subject.mentions[m[0]], said)


def _rivals(said: str, subject: Subject, *, is_reason: bool = False) -> str:
    """The same, with RIVAL just where another answer is named, and not rejected or counted."""
    if subject.mentions:
        if not any(len(name) == 1 for name in subject.mentions):
            said = _VOTES.sub("tally", said)
        return _REJECTED.sub("others", said)
    own, is_whole = atoms(subject.text), subject.text.isdigit()

    def counted(found: re.Match[str]) -> str:
        number, noun, after = found.groups()
        is_noun = among(noun, (*UNITS, *NOUNS, *wording.MEASURES, "each", "every"))
        is_plural = len(noun) > 4 and noun.endswith("s")
        # "3 (4 clusters)" and "12 (13 weights with the bias)" are second answers.
        is_answer = (found[0] == said and not after and is_whole) or after in _CASES
        is_count = "." not in number and (is_noun or is_plural) and noun not in ("total", "rounded")
        return "count" if is_count and (noun == "each" or not is_answer) else found[0]

    if not is_reason:
        said = _SETTING.sub(lambda m: m[0] if m[0].split()[0] in own[:1] else "setting", said)
        said = _COUNTED.sub(counted, _TALLY.sub("tally", said) if subject.is_value else said)
    said = re.sub(_NUMBER, lambda m: OWN if m[0] in own[-1:] else RIVAL, said)
    return _REJECTED.sub("others", said)
