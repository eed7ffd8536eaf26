"""Reads exports as Moodle and Canvas do. It shares no code with the writers."""

import base64
import html
import io
import re
import zipfile
from dataclasses import dataclass, field
from decimal import Decimal
from urllib.parse import unquote
from xml.etree import ElementTree

from bs4 import BeautifulSoup

GAP = re.compile(r"\{(\d*):(NUMERICAL|MULTICHOICE|MULTICHOICE_V|MULTIRESPONSE):")


def soup(markup):
    return BeautifulSoup(markup, "html.parser")


def visible(markup):
    return " ".join(soup(markup).get_text().split())


@dataclass
class Alternative:
    credit: float
    answer: str
    feedback: str


@dataclass
class Gap:
    """One input of a cloze question."""

    weight: int
    kind: str
    alternatives: list

    @property
    def options(self):
        return [] if self.kind == "NUMERICAL" else [visible(a.answer) for a in self.alternatives]

    @property
    def takes_several(self):
        return self.kind == "MULTIRESPONSE"

    @property
    def width(self):
        """Moodle stores each answer as a PHP number, and sizes the box by the longest."""
        return max(len(f"{float(a.answer.partition(':')[0]):.14g}") for a in self.alternatives)

    def matching(self, response):
        if self.kind != "NUMERICAL":
            return self.alternatives[response[0]]
        for alternative in self.alternatives:
            centre, _, tolerance = alternative.answer.partition(":")
            reach = float(tolerance or 0) + 1e-14
            if float(centre) - reach <= float(response) <= float(centre) + reach:
                return alternative
        return Alternative(0, "", "")

    def mark(self, response):
        """`response` is a typed number, or the positions of the chosen options."""
        if not self.takes_several:
            return self.matching(response).credit
        total = sum(a.credit for a in self.alternatives if a.credit > 0)
        credits = [self.alternatives[i].credit for i in response]
        return min(1, max(0, sum(c / total if c > 0 else c for c in credits)))


@dataclass
class MoodleQuestion:
    """In `text`, each gap has become {#n}."""

    category: tuple
    type: str
    name: str
    text: str
    solution: str
    gaps: list
    images: dict


def read_moodle(xml):
    root = ElementTree.fromstring(xml.encode())
    assert root.tag == "quiz"
    questions, category = [], ()
    for node in root:
        if node.get("type") == "category":
            category = tuple(re.split("(?<!/)/(?!/)", node.findtext("category/text")))
            assert all(0 < len(name) <= 255 and "<" not in name for name in category)
            continue
        text, gaps = node.findtext("questiontext/text"), []
        assert not re.search(r"\{#\d+\}", text)
        while node.get("type") == "cloze" and (start := GAP.search(text)):
            end = re.compile(r"(?<!\\)\}").search(text, start.end())
            gaps.append(_gap(start, text[start.end() : end.start()]))
            text = f"{text[: start.start()]}{{#{len(gaps)}}}{text[end.end() :]}"
        assert gaps or node.get("type") != "cloze"
        name, solution = node.findtext("name/text"), node.findtext("generalfeedback/text")
        questions.append(
            MoodleQuestion(category, node.get("type"), name, text, solution, gaps, _files(node))
        )
    return questions


def _gap(start, body):
    alternatives = []
    for text in re.split(r"(?<!\\)~", body):
        answer, *feedback = re.split(r"(?<!\\)(?<!&)(?<!&amp;)#", text, maxsplit=1)
        equals, percent, answer = re.fullmatch(r"(?:(=)|%(-?\d+)%)?(.+)", answer).groups()
        credit = 1 if equals else int(percent or 0) / 100
        alternatives.append(Alternative(credit, _decoded(answer), _decoded("".join(feedback))))
    assert any(a.credit == 1 for a in alternatives)
    assert start[2] == "NUMERICAL" or len(alternatives) > 1
    return Gap(int(start[1] or 1), start[2], alternatives)


def _decoded(text):
    return html.unescape(text).replace("\\}", "}").replace("\\#", "#")


def _files(question):
    """Each image, which must be a file beside the very text that shows it."""
    images = {}
    for area in question.iterfind("*[@format='html']"):
        files = {f"@@PLUGINFILE@@{f.get('path')}{f.get('name')}": f for f in area.iterfind("file")}
        assert all(file.get("encoding") == "base64" for file in files.values())
        assert {img["src"] for img in soup(area.findtext("text"))("img")} == set(files)
        images |= {source: base64.b64decode(file.text) for source, file in files.items()}
    return images


@dataclass
class Input:
    """One input of a Canvas question. `right` holds ranges, or the positions of options."""

    right: list
    options: list = field(default_factory=list)
    takes_several: bool = False

    def mark(self, response):
        if not self.options:
            typed = Decimal(f"{float(response):.4f}")  # the browser does this
            return float(any(low <= typed <= high for low, high in self.right))
        score = sum(1 if i in self.right else -1 for i in response)
        return max(0, score / len(self.right) if self.takes_several else score)


@dataclass
class Item:
    type: str
    text: str
    solution: str
    inputs: list
    choices: list


@dataclass
class Group:
    title: str
    pick: int
    points: Decimal
    items: list


@dataclass
class CanvasQuiz:
    title: str
    description: str
    points: Decimal
    groups: list
    images: dict


def canvas_documents(data):
    """The manifest, the assessment and its settings, found as an importer finds them."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    manifest = ElementTree.fromstring(archive.read("imsmanifest.xml"))
    (quiz,) = manifest.iterfind(".//{*}resource[@type='imsqti_xmlv1p2']")
    needs = quiz.find("{*}dependency").get("identifierref")
    (meta,) = manifest.iterfind(f".//{{*}}resource[@identifier='{needs}']")
    paths = (resource.find("{*}file").get("href") for resource in (quiz, meta))
    return manifest, *(ElementTree.fromstring(archive.read(path)) for path in paths)


def read_canvas(data):
    archive = zipfile.ZipFile(io.BytesIO(data))
    assert sum(member.file_size for member in archive.infolist()) <= 100 * len(data)
    manifest, assessment, meta = canvas_documents(data)
    assert meta.get("identifier") == assessment[0].get("ident")
    names = [n.get("ident") for n in assessment.iter() if n.tag.endswith(("}item", "}section"))]
    assert len(set(names)) == len(names)
    groups = [
        Group(
            section.get("title"),
            int(section.findtext(".//{*}selection_number")),
            Decimal(section.findtext(".//{*}points_per_item")),
            [_item(item) for item in section.iterfind("{*}item")],
        )
        for section in assessment.iterfind("{*}assessment/{*}section/{*}section")
    ]
    listed = {r.get("href") for r in manifest.iterfind(".//{*}resource[@type='webcontent']")}
    images = {}
    for item in (item for group in groups for item in group.items):
        for source in re.findall('<img src="([^"]*)"', item.text + item.solution):
            prefix, path = unquote(source).split("/", 1)
            assert prefix == "$IMS-CC-FILEBASE$"
            assert path in listed
            images[source] = archive.read(path)
    points = Decimal(meta.findtext("{*}points_possible"))
    title, description = meta.findtext("{*}title"), meta.findtext("{*}description")
    return CanvasQuiz(title, description, points, groups, images)


def _item(node):
    fields = {f[0].text: f[1].text for f in node.iterfind(".//{*}qtimetadatafield")}
    type, text = fields["question_type"], node.findtext("{*}presentation/{*}material/{*}mattext")
    assert len(text) <= 16_384
    scoring = [c for c in node.iterfind(".//{*}respcondition") if c.find("{*}setvar") is not None]
    inputs, choices = [], []
    if type == "numerical_question":  # whatever score a condition sets, Canvas gives full marks
        ends = [(c.findtext(".//{*}vargte"), c.findtext(".//{*}varlte")) for c in scoring]
        inputs.append(Input([(Decimal(low), Decimal(high)) for low, high in ends]))
    for menu in node.iterfind(".//{*}response_lid"):
        tests = f"{{*}}varequal[@respident='{menu.get('ident')}']"
        paths = (f"{{*}}conditionvar/{tests}", f"{{*}}conditionvar/{{*}}and/{tests}")
        right = {test.text for c in scoring for path in paths for test in c.iterfind(path)}
        labels = menu.findall(".//{*}response_label")
        options = [label.findtext(".//{*}mattext") for label in labels]
        if type == "multiple_dropdowns_question":
            assert text.count(f"[{menu.get('ident').removeprefix('response_')}]") == 1
        else:
            choices, options = options, list(map(visible, options))
            assert len(right) == 1 or type == "multiple_answers_question"
        positions = [i for i, label in enumerate(labels) if label.get("ident") in right]
        inputs.append(Input(positions, options, type == "multiple_answers_question"))
    solution = node.findtext("{*}itemfeedback[@ident='general_fb']//{*}mattext")
    return Item(type, text, solution, inputs, choices)
