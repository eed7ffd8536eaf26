"""The Moodle and Canvas packages, read back as those systems would read them."""

import re
from fractions import Fraction

import pytest
from msgspec.structs import replace

import mlexam
from mlexam.errors import MlexamError
from mlexam.families import registry
from mlexam.records import key_file
from mlexam.records.blocks import Table, Text
from mlexam.records.exam import Credit, Form, SlipValue, part_id
from mlexam.writers.lms import canvas, moodle
from mlexam.writers.markup import one_line
from tests import samples
from tests.writers import lms_students as students
from tests.writers.lms_exports import CORPUS, LETTERS, Export, alone, both, exam_of, part
from tests.writers.lms_readers import soup, visible

PNG = b"\x89PNG\r\n\x1a\n"


@pytest.fixture(scope="module")
def corpus():
    exams = [key_file.load(path) for path in sorted(CORPUS.glob("*/key.json"))]
    return samples.exam(*(problem for exam in exams for problem in exam.problems))


@pytest.fixture(scope="module", params=["moodle", "canvas"])
def everything(request, corpus):
    return Export(request.param, corpus)


def test_in_every_family_keys_earn_full_marks_and_slips_do_not(everything, corpus):
    assert {problem.family for problem in corpus.problems} == set(registry.ids())
    shown = everything.parts()
    assert list(shown) == [id for id, _ in corpus.parts()]
    for id, one in corpus.parts():
        students.check_part(shown[id], one)


def test_every_part_keeps_its_share_of_the_points_and_is_in_the_notes(everything, corpus):
    shown = everything.parts()
    for number, problem in enumerate(corpus.problems, 1):
        points = [sum(shown[part_id(number, i)].points) for i in range(len(problem.parts))]
        scale = sum(points) / problem.points if everything.system == "moodle" else 1
        assert points == pytest.approx([p.points * scale for p in problem.parts], abs=2e-4)
    assert re.findall(r"^  (\d+[a-z]) \w+: ", everything.notes, re.MULTILINE) == list(shown)
    assert "marked by hand" not in everything.notes
    if everything.system == "canvas":
        groups = everything.quiz.groups
        assert sum(g.points * g.pick for g in groups) == everything.quiz.points == corpus.points


def test_every_figure_is_a_png_in_the_package(everything, corpus):
    blocks = [b for p in corpus.problems for b in p.stem]
    blocks += [
        b for _, part in corpus.parts() for b in (*part.lead, *part.form.pictures, *part.work)
    ]
    assert len(everything.images) == len({b for b in blocks if hasattr(b, "plots")}) > 20
    assert all(data.startswith(PNG) for data in everything.images.values())


def test_no_question_invites_what_a_box_will_not_take(everything):
    text = " ".join(question.text for question in everything.questions)
    assert not re.findall("exact value|leave (?:a )?square root|may be left|need not expand", text)
    assert "never as fractions" in text


@both
@pytest.mark.parametrize(
    ("kind", "key", "typed"),
    [
        ("number", "1/8", "0.125 0.12 0.13 0.126 0.124 0.127 0.121 0.1 0.11 -0.125"),
        ("number", "-4/3", "-1.3 -1.33 -1.3466 -1.35 -1.31 -1.4 -1 1.33"),
        ("number", "250", "250 250.4 249.5 251 249 253.5"),
        ("number", "1234", "1234 1200 1235"),
        ("number", "2", "2 2.01 1.985 2.03"),
        ("number", "0", "0 0.0 0.001 -0.01"),
        ("number", "exp(1)", "2.7 2.72 2.718 2.75 2.8 3"),
        ("integer", "1048576", "1048576 1048577 1048576.4 1000000"),
    ],
)
def test_a_box_takes_the_decimals_that_the_grader_takes(system, kind, key, typed):
    (box,) = alone(system, part(key, Form(kind)))[0].inputs
    verdicts = {x: mlexam.check_answer(kind, key, x).verdict == "correct" for x in typed.split()}
    assert {x: box.mark(x) == 1 for x in typed.split()} == verdicts
    assert set(verdicts.values()) == {True, False}


@both
@pytest.mark.parametrize(
    "tricky",
    [
        part("3/100000", slips=["0", "6/100000"]),
        part("0.00126", slips=["0.00121"]),
        part("0", slips=["0.00002"]),
        part("[0, 3]", Form("direction", (2, 1)), also=("[1, 1]",)),
        part("[1, 2, -11]", Form("direction", (3, 1)), slips=["[1, 2, 11]", "[0, 2, 5]"]),
        part("5*x - 1", Form("expression", variables=("x",)), slips=["x + 3/5", "1/(x - 4/5)"]),
        part("[2, 0, -7]", Form("direction", (3, 1)), slips=["[2, 0, 7]"]),
        part("[-1, 1, -2]", Form("direction", (3, 1)), slips=["[2, -2, -1]", "[1, 1, -2]"]),
        part("sqrt(x - 4)", Form("expression", variables=("x",))),
        part("[12, -4, -3]", Form("direction", (3, 1)), slips=["[16, 3, -4]", "[12, 4, 3]"]),
        part("{}", Form("set", options=LETTERS), slips=["{A}"]),
        part("{A, B}", Form("set", options=LETTERS), slips=["{A}"], also=("{A, B, D}",)),
        part("A", Form("choice", options=LETTERS, choices=LETTERS), slips=["B"], also=("C",)),
    ],
    ids=lambda part: part.key,
)
def test_awkward_keys(system, tricky):
    students.check_part(alone(system, tricky)[0], tricky)


def test_canvas_asks_for_a_tiny_answer_multiplied():
    shown, notes = alone("canvas", part("3/100000"))
    assert "Multiply it by 1,000" in shown.words[0]
    assert [shown.inputs[0].mark(x) for x in ("0.03", "0", "0.0001")] == [1, 0, 0]
    assert "1a number: decimals only; tiny answer multiplied" in notes


def test_moodle_gives_a_slip_its_advice_however_it_is_rounded():
    (box,) = alone("moodle", part("1/4", slips=["1/8", "2/3"]))[0].inputs
    found = [box.matching(x).feedback for x in ("0.125", "0.13", "0.667", "0.25", "0.5")]
    assert found == ["Advice 0.", "Advice 0.", "Advice 1.", "", ""]


def test_the_width_of_a_box_in_moodle_says_nothing():
    keys = ["0", "7", "-1/3", "-1/7000", "1048576", "-10^-8/3"]
    (question,) = Export("moodle", exam_of(*map(part, keys))).questions
    assert len({gap.width for gap in question.gaps}) == 1


def test_a_select_all_in_moodle_earns_what_it_does_on_paper():
    form = Form("multi", options=LETTERS, choices=LETTERS)
    shown, _ = alone("moodle", part("A, B, C", form))
    shares = [students.share(shown, form, x) for x in ("A, B, C, D", "A, B", "D")]
    assert shares == pytest.approx([0, 2 / 3, 0])


@both
def test_an_exam_without_partial_credit_keeps_that_or_says_so(system):
    strict = {"credit": Credit(Fraction(1), partial=False)}
    form = Form("multi", options=LETTERS, choices=LETTERS)
    shown, _ = alone(system, part("A, B", form), **strict)
    assert [students.share(shown, form, x) for x in ("A, B", "A")] == [1, 0]
    _, notes = alone(system, part("[1, 2]", Form("vector", (2, 1))), **strict)
    assert "1a vector: partial credit for entries" in notes
    _, notes = alone(system, part("{A}", Form("set", options=tuple("ABCDEFGHI"))))
    assert "1a set: partial credit for ticks" in notes


@both
@pytest.mark.parametrize(
    "unmarkable",
    [
        part("{1, 4}", Form("set")),
        part("1, 2", Form("labels", (2, 1), ("1", "2")), also=("2, 1",)),
        part("x", Form("expression", variables=("x",)), slips=["x + 1/1000"]),
        part("2^70", Form("integer")),
    ],
    ids=lambda part: part.key,
)
def test_what_cannot_be_marked_is_an_essay_and_is_reported(system, unmarkable):
    export = Export(system, exam_of(part("1"), unmarkable))
    last = export.questions[-1]
    assert last.type.startswith("essay")
    assert "Substituting gives" in last.solution
    assert "marked by hand (1)" in export.warning
    assert f"1b {unmarkable.form.kind}: marked by hand" in export.notes


def test_points_with_no_small_common_unit_are_rounded_and_reported():
    export = Export("moodle", exam_of(*(part("1", points=Fraction(1, n)) for n in (97, 101, 103))))
    weights = [gap.weight for gap in export.questions[0].gaps]
    assert sum(weights) < 100_000
    assert weights[0] / weights[2] == pytest.approx(103 / 97, rel=1e-3)
    assert "share of the points rounded (3)" in export.warning


def test_a_canvas_question_holds_what_it_leans_on_and_no_more():
    parts = [
        part("1", prompt=f"Prompt {n}.", lead=(Text(f"Lead {n}."),), work=(Text(f"Work {n}."),))
        for n in "123"
    ]
    exam = samples.exam(samples.problem(*parts, stem=(Text("Stem 0."),)))
    item = Export("canvas", exam).questions[1]
    assert re.findall(r"(\w+ \d)\.", visible(item.text)) == [
        *("Stem 0", "Lead 1", "Prompt 1", "Lead 2", "Prompt 2")
    ]
    assert re.findall(r"Work \d", item.solution) == ["Work 1", "Work 2"]


def test_no_canvas_student_can_draw_one_statement_twice():
    def sheet(code, *prompts):
        return exam_of(*(part("true", Form("bool"), prompt=p) for p in prompts), code=code)

    quiz = Export("canvas", sheet("0000-0001", "P", "Q"), sheet("0000-0002", "Q", "R")).quiz
    assert [[visible(item.text) for item in g.items] for g in quiz.groups] == [["P"], ["Q", "R"]]


def test_canvas_limits_are_kept_or_refused():
    rows = tuple((f"${n}$",) * 10 for n in range(200))
    with pytest.raises(MlexamError, match=r"Part 1a \(made-up\) comes to [\d,]+ characters"):
        canvas.package([samples.exam(samples.problem(part("1"), stem=(Table((), rows),)))])
    same = part("1", work=(Text("Again. " * 100_000),))
    assert len(Export("canvas", exam_of(same)).data) > 700_000  # too alike to be compressed


@both
def test_damaged_or_unlike_sheets_are_refused(system):
    package = {"moodle": moodle, "canvas": canvas}[system].package
    with pytest.raises(MlexamError, match="part 1b: its key or a slip cannot be read"):
        package([exam_of(part("1"), part("1 +"))])
    with pytest.raises(MlexamError, match="differ in their parts or points"):
        package([exam_of(part("1")), exam_of(part("1"), part("2"))])
    with pytest.raises(MlexamError, match="Cannot typeset"):
        package([exam_of(part("1", prompt=r"$\href{javascript:x}{y}$"))])


@both
@pytest.mark.parametrize(
    "text",
    [
        *samples.HOSTILE,
        "{1:NUMERICAL:=5} {#1} a~=b#c} &#126; &amp; ]]> \\} \\( x \\) / &",
        "[menu1] @@PLUGINFILE@@/x %100%",
    ],
)
def test_hostile_text_stays_text(system, text):
    base = samples.exam_saying(text)
    slips = (SlipValue(text, text, "A", text),)
    forms = {
        "B": Form("choice", options=("A", "B"), choices=(text, text)),
        "other": Form("label", options=(text, "other")),
        "other, other": Form("labels", (2, 1), (text, "other"), (text, text), (text, text)),
        "[1, 2]": Form("vector", (2, 1), entries=(text, text)),
    }
    model = base.problems[0].parts[0]
    parts = [
        replace(model, form=form, key=key, slips=slips * (key == "B"))
        for key, form in forms.items()
    ]
    problem = replace(base.problems[0], parts=tuple(parts))
    export, said = (
        Export(system, replace(base, problems=(problem,))),
        " ".join(one_line(text).split()),
    )

    pages = [page for q in export.questions for page in (q.text, q.solution)]
    shown = export.parts()
    inputs = [input for each in shown.values() for input in each.inputs]
    assert [len(each.inputs) for each in shown.values()] == [1, 1, 2, 2]
    assert [" ".join(i.options[0].split()) for i in inputs[:3]] == [f"A. {said}", said, said]
    assert inputs[0].mark([1]) == 1
    assert all(said in visible(page) for page in pages)
    if system == "moodle":
        assert visible(inputs[0].matching([0]).feedback) == said
        assert len(export.questions[0].category) == 4
        pages += [export.everything[0].text]
        pages += [x for i in inputs for a in i.alternatives for x in (a.answer, a.feedback)]
    else:
        assert export.quiz.title.split() == said.split()
        pages += [export.quiz.description, *(c for q in export.questions for c in q.choices)]
    for page in pages:
        assert not soup(page).select("script, style, title, [onerror]")
        assert all(" ".join(img["alt"].split()) == said for img in soup(page)("img"))
    assert not re.search(r"\\\(|@@PLUGINFILE@@/x", re.sub('alt="[^"]*"', "", pages[0]))
