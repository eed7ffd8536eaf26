"""Answers in CSV files and workbooks."""

import io
from datetime import date, time

import pytest
from openpyxl import Workbook

from mlexam.grader.answer_files import Answer, parse_answer_file


def parse(text):
    return parse_answer_file(text.encode(), "answers.csv")


def parse_sheets(**sheets):
    workbook, file = Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(file)
    return parse_answer_file(file.getvalue(), "answers.xlsx")


def texts(file):
    return {part: answer.text for part, answer in file.answers.items()}


@pytest.mark.parametrize(
    "text",
    [
        'My answers,,\n,,\n,Part,Answer\n,1a,3\n\n,1b,"2/3, 0.5"',
        "1a,3,\n1b,2/3, 0.5",
        '1a, 3\n1b, "2/3, 0.5"',
        "1a:,3 # sure\n1b:,2/3, 0.5",
        "sep=;\n1a;3\n1b;2/3, 0.5",
        'answer,part\n3,1a\n"2/3, 0.5",1b',
        ',part,answer\n0,1a,3\n1,1b,"2/3, 0.5"',
        "name,value\n1a,3\n1b,2/3, 0.5",
        '1a: 3\n"1b: 2/3, 0.5"',
        "| Part | Answer |\n|---|---|\n| 1a | 3 |\n| 1b | 2/3, 0.5 |",
    ],
)
def test_layouts_read_the_same(text):
    file = parse(text)
    assert texts(file) == {"1a": "3", "1b": "2/3, 0.5"}
    assert (file.name, file.warnings) == ("", ())


def test_a_column_of_notes_is_reported_but_a_spill_past_it_is_kept():
    file = parse("part,answer,notes\n1a,3,easy\n1b,1,2,3")
    assert texts(file) == {"1a": "3", "1b": "1,2,3"}
    assert file.warnings == ("answers.csv, row 1: ignored the columns headed 'notes'.",)


@pytest.mark.parametrize("row", ["4,0.5", "total,7", "Thanks!,"])
def test_a_row_without_an_id_is_reported(row):
    file = parse(f"1a,3\n{row}\n1b,4")
    assert texts(file) == {"1a": "3", "1b": "4"}
    assert file.warnings[0].startswith("answers.csv, row 2: ignored")


def test_a_hedge_in_the_next_row_is_kept():
    assert texts(parse("1a,0.25\n,or 0.75")) == {"1a": "0.25\n or 0.75"}


def test_an_unclosed_quote_costs_only_its_part():
    assert parse('1a,"[1 2\n1b,4\n1c,"1, 2"').answers["1b"] == Answer("4", "answers.csv, row 2")


@pytest.mark.parametrize(
    "cell", ["2-Jan", "Jan-04", "1/2/2026", "02. Mrz", "02.01.2026", "2026-01-02 00:00", "1:02"]
)
def test_text_that_a_spreadsheet_made_a_date_is_a_fault(cell):
    assert f"date or time, '{cell}'" in parse(f"1a,{cell}").answers["1a"].fault


@pytest.mark.parametrize("cell", ["1/2", "1/2/3", "1:2", "2 margins", "2-1", "decrease"])
def test_answers_that_resemble_dates_are_left_alone(cell):
    assert parse(f"1a,{cell}").answers["1a"] == Answer(cell, "answers.csv, row 1")


def test_dates_and_errors_in_a_workbook_cost_only_their_parts():
    rows = [["1a", date(2026, 1, 2)], ["1b", time(1, 2)], ["1c", "#DIV/0!"], ["1d", 0.5]]
    a, b, c, d = parse_sheets(Answers=rows).answers.values()
    assert "date or time" in a.fault
    assert "date or time" in b.fault
    assert "error '#DIV/0!'" in c.fault
    assert d == Answer("0.5", "answers.xlsx, row 4")


def test_a_matrix_may_fill_a_block_of_cells():
    file = parse_sheets(Answers=[["1a", 1, 2], [None, 3, 4], ["1b", 5]])
    assert texts(file) == {"1a": "1, 2\n 3, 4", "1b": "5"}


def test_the_sheet_with_the_answers_is_read_and_others_are_reported():
    file = parse_sheets(Working=[[1, 2]], Final=[["1a", 3]])
    assert texts(file) == {"1a": "3"}
    assert "ignored the sheet 'Working'" in file.warnings[0]
