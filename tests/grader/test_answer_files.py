"""Answer files as a whole: containers, exam codes, and files that cannot be used."""

import csv
import io
import json
import re
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from mlexam.errors import InputError
from mlexam.grader.answer_files import Answer, AnswerFile, parse_answer_file, read_answer_file

CODE, NAME = "7KQ2-M9XD", "Zoë Müller"
ANSWERS = {
    "1a": "[4 10;\n10 30]",
    "1b": "2/3, 0.5",
    "1c": "0.30",
    "2a": "no",
    "2b": "2x + 1",
    "2c": "1B 2A",
    "2d": "",
    "2e": "-3",
    "10a": "2.5×10^-3",
    "10b": "B",
}
SPELLINGS = ["1a", "1A", "1(a)", "1 (a)", "1.a)", "1.a", "Q1a", "Q1A", "1 a", "Question 1 (a)"]
SEPARATORS = [": ", ":", " : ", " = ", "=", " ", "\t", "：", ":\n"]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "windows-1252"]
ENDINGS = ["\n", "\r\n", "\r"]


def spell(part, spelling):
    return spelling.translate({ord("1"): part[:-1], ord("A"): part[-1].upper(), ord("a"): part[-1]})


def as_text(pairs, separator=": "):
    parts = [f"{key}{separator}{value}" for key, value in pairs[2:]]
    return "\n".join(["My answers", *(f"{key}: {value}" for key, value in pairs[:2]), *parts])


def as_delimited(pairs, delimiter):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter, lineterminator="\n").writerows(pairs)
    return file.getvalue()


def as_workbook(pairs):
    workbook, file = Workbook(), io.BytesIO()
    for pair in pairs:
        workbook.active.append(pair)
    workbook.save(file)
    return file.getvalue()


def as_zip(name):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, "1a: 3")
    return file.getvalue()


def pairs_of(parts, spelling="1a"):
    return [("exam", CODE), ("name", NAME), *((spell(p, spelling), ANSWERS[p]) for p in parts)]


def assert_reads_the_same(data):
    file = parse_answer_file(data, "answers")
    assert (file.exam, file.name, file.warnings) == (CODE, NAME, ())
    assert {part: answer.text for part, answer in file.answers.items()} == ANSWERS
    assert not any(answer.fault for answer in file.answers.values())


def parse(text):
    return parse_answer_file(text.encode(), "answers.txt")


CONTAINERS = {
    "text": as_text,
    "json": lambda pairs: json.dumps(dict(pairs), indent=1, ensure_ascii=False),
    "commas": lambda pairs: as_delimited(pairs, ","),
    "semicolons": lambda pairs: as_delimited(pairs, ";"),
    "tabs": lambda pairs: as_delimited(pairs, "\t"),
}


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("ending", ENDINGS)
def test_answers_read_the_same_however_they_are_saved(container, encoding, ending):
    for spelling in SPELLINGS:
        for order in (ANSWERS, reversed(ANSWERS)):
            text = CONTAINERS[container](pairs_of(order, spelling))
            assert_reads_the_same(text.replace("\n", ending).encode(encoding))


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.permutations(list(ANSWERS)), st.sampled_from(SPELLINGS), st.sampled_from(SEPARATORS))
def test_text_reads_the_same_in_any_order_and_spelling(order, spelling, separator):
    assert_reads_the_same(as_text(pairs_of(order, spelling), separator).encode())


def test_a_workbook_reads_the_same():
    assert_reads_the_same(as_workbook(pairs_of(reversed(ANSWERS), "Q1A")))


def test_a_file_on_disk_is_named_without_its_folder(tmp_path):
    path = tmp_path / "answers.csv"
    path.write_text(f"format: 1\nexam: {CODE}\nname:\n1a: 3\n", encoding="utf-8")
    answers = {"1a": Answer("3", "answers.csv, line 4")}
    assert read_answer_file(path) == AnswerFile("answers.csv", CODE, "", answers, ())


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.txt: cannot read"):
        read_answer_file(tmp_path / "gone.txt")


@pytest.mark.parametrize(
    ("lines", "exam"),
    [
        ("exam: 7kq2m9xd", CODE),
        ("Exam code = 7KQ2 – M9XD", CODE),
        ("exam 7KQ2-M9XD", CODE),
        ("exam:\n7KQ2-M9XD", CODE),
        ("exam: OIL2 m9xd", "0112-M9XD"),
        ("Exam: Midterm 1\nexam: 7KQ2-M9XD", CODE),
        ("exam: 7KQ2-M9XD\nexam: 7kq2m9xd", CODE),
        ("exam: 7kq2-m9", "7kq2-m9"),
        ("Exam answers", ""),
    ],
)
def test_exam_codes_are_normalised(lines, exam):
    assert parse(f"{lines}\n1a: 3").exam == exam


def test_different_answers_to_one_part_name_both_lines():
    answers = parse("1a: 3\n1b: 4\nQ1A: 5").answers
    assert "line 1 and line 3" in answers["1a"].fault
    assert answers["1b"] == Answer("4", "answers.txt, line 2")


@pytest.mark.parametrize("text", ["1a:\n1a: 3 4", "1a: 3 4\n1a:", "1a: 3 4\n1a: 3  4"])
def test_a_blank_or_a_repeat_is_no_conflict(text):
    answer = parse(text).answers["1a"]
    assert (answer.text, answer.fault) == ("3 4", "")


def test_a_flood_of_warnings_is_counted():
    warnings = parse("1a: 3\n" + "some prose\n" * 150).warnings
    assert warnings[100:] == ("answers.txt, line 102: 50 more warnings from here.",)


UNUSABLE = {
    "empty": b" \r\n",
    "is empty": b"",
    "workbook is empty": as_workbook([]),
    "PDF": b"%PDF-1.7\n1a: 3",
    "Word": as_zip("word/document.xml"),
    "Word document": b"\xd0\xcf\x11\xe0" + "WordDocument".encode("utf-16-le"),
    "RTF": b"{\\rtf1 1a: 3}",
    "image": b"\xff\xd8\xff" + bytes(3_000_000),
    "HTML": "<!DOCTYPE html>\n1a: 3".encode("utf-16"),
    "zip archive": as_zip("answers.txt"),
    "binary": bytes(range(256)),
    "limit of 0.5 MB": b"1a: " + b"3" * 500_000,
    "10,000 lines": b"1a: 3\n" * 10_001,
    "no exam code and no answers": b"name: Ann\nexam: soon\nmilk, eggs",
    "line 1: format 2 is newer": b"format: 2\n1a: 3",
    "line 2: the exam code AAAA-BBBB differs": b"exam: 7KQ2-M9XD\nexam: aaaabbbb",
    "exam's key": b'{"format": 1, "code": "7KQ2-M9XD", "problems": []}',
    "JSON list": b'[{"1a": 3}]',
    "line 2: broken JSON: expecting ',' delimiter": b'{"1a": 3\n"1b": 4}',
    "line 1: broken JSON: a comma": b'{"1a": 3,}',
    "line 1: broken JSON": b'My answers\n{\n"1a": "3",\n"1b": "4"}',
    "nested more than 50": b'{"1a": ' + b"[" * 100_000,
    "row 1: the part ids run along a row": b"exam,1a,1b\n7KQ2-M9XD,3,4",
}


@pytest.mark.parametrize("message", UNUSABLE)
def test_an_unusable_file_is_told_why(message):
    with pytest.raises(InputError, match=f"^answers.*{message}"):
        parse_answer_file(UNUSABLE[message], "answers")


def test_json_values_read_as_typed():
    file = parse(
        '{"1a": 0.30, "1b": [[1e-3, -0], ["1/2", 2.50]], "1c": true, "1d": null,'
        ' "2a": "\\frac{1}{2} \\times 3", "2b": "\\ud800"}'
    )
    texts = ["0.30", "[[1e-3, -0], [1/2, 2.50]]", "true", "", r"\frac{1}{2} \times 3", "\ufffd"]
    assert [answer.text for answer in file.answers.values()] == texts


@pytest.mark.parametrize(
    "latex",
    [
        r"\tanh(1)",
        r"\tan x",
        r"2\tau",
        r"\rho_1",
        r"\textbf{2}",
        r"x \to 1",
        r"a \neq b",
        r"\langle 1, 2 \rangle",
        r"\lvert x \rvert",
        r"\nicefrac{1}{2}",
        r"\left(\beta\right)",
    ],
)
def test_latex_whose_backslash_json_takes_for_an_escape_is_kept(latex):
    half_escaped = re.sub(r"\\(?![bfnrt])", r"\\\\", latex)
    assert parse(f'{{"1a": "{half_escaped}"}}').answers["1a"].text == latex


@pytest.mark.parametrize("text", ["1\ne^2", "x\nu", "cat\tant", "A\tB\nC\tD"])
def test_line_breaks_and_tabs_in_json_stay_what_they_are(text):
    assert parse(json.dumps({"1a": text})).answers["1a"].text == text


def test_json_names_keep_their_lines():
    file = parse('{"notes": {"x": "a:"},\n"answers": {\n"1a": 1,\n"1a": 2}}')
    assert "line 3 and line 4" in file.answers["1a"].fault
    assert file.warnings[0].startswith("answers.txt, line 1: ignored 'notes'")


def test_json_may_have_comments_and_a_fence():
    file = parse('```json\n// mine\n{\n"1a": "3",\n"1b": 4\n}\n```')
    assert file.answers["1a"] == Answer("3", "answers.txt, line 4")
