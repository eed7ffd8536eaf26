import openpyxl
import pytest

from mlexam.classroom.roster import read_roster
from mlexam.errors import InputError, MlexamWarning

PEOPLE = [("007", "Zoë Müller"), ("0120", "王小明"), ("s3", "ليلى حداد")]


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "roster.csv").write_bytes(text.encode(encoding))
        return read_roster(tmp_path / "roster.csv")

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("top", "row"),
    [
        ("id,name\n", "{},{}\n"),
        ("Student ID;Full Name\r\n", "{};{}\r\n\r\n"),
        ("ML 101, spring: class list\n\n\tSTUDENT NO.\tStudent name\n", "\t{}\t{}\n\t\t\n"),
        ("No.,Name,Matriculation number\n", '1,"{1}", {0} \n'),
        ("ID,student_id,name\n", "1,{},{}\n"),
        ("sep=;\nUsername;Name\n", '="{}";{}\n'),
    ],
)
def test_a_roster_as_people_save_it(read, top, row, encoding):
    students = read(top + "".join(row.format(*person) for person in PEOPLE), encoding)
    assert [(student.id, student.name) for student in students] == PEOPLE


def test_a_workbook_whose_first_sheet_is_something_else(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet("Class")
    for row in [["Class list"], [], ["Id", "Name"], *PEOPLE, [42, "Ann"]]:
        sheet.append(row)
    late = book.create_sheet("Late")
    late.append(["NAME", "ID"])
    late.append(["Bo", "43"])
    book.save(tmp_path / "roster.xlsx")
    students = read_roster(tmp_path / "roster.xlsx")
    assert [(student.id, student.name) for student in students] == [
        *PEOPLE,
        ("42", "Ann"),
        ("43", "Bo"),
    ]


def test_a_canvas_gradebook(read):
    with pytest.warns(MlexamWarning, match="test student"):
        (student,) = read(
            "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (12)\n,,,,,Manual Posting\n"
            '    Points Possible,,,,,10\n"Doe, Jane",51,0099,jd,A,7\n"Student, Test",99,,x,A,\n'
        )
    assert (student.id, student.canvas_id, student.number) == ("51", "51", "0099")
    assert (student.name, student.login) == ("Doe, Jane", "jd")


def test_moodle_lists_fall_back_on_the_email_where_there_is_no_number(read):
    listed = read("First name,Surname,ID number,Email address\nJo,Ng,01,j@x.org\nAl,Wu,,a@x.org")
    assert [(s.id, s.name) for s in listed] == [("01", "Jo Ng"), ("a@x.org", "Al Wu")]
    (student,) = read("Identifier,Full name,Email address,Grade\nParticipant 71,Jo Ng,j@x.org,")
    assert (student.id, student.participant) == ("j@x.org", "71")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,name\na1,Ann\n\nb2,Bo\nA1,Cy", "rows 2 and 5: the id 'a1' is repeated"),
        ("a1,Ann\nb2,Bo", "no header row"),
        ("", "no header row"),
        ("id,name\n", "0 students"),
        ("id,name\n,Ann", "row 2: this row has no id"),
        ("id,name\n1,Doe, Jane", "row 2: it has more cells"),
        ("id,name\n2.02E+11,Ann", "row 2: a spreadsheet has rounded"),
        ("id\n" + "x" * 201, "row 2: .*limit"),
        ("id\n" + "".join(f"{n}\n" for n in range(5001)), "5001 students"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_roster_is_refused_with_its_row_and_cause(read, text, message):
    with pytest.raises(InputError, match=f"roster.csv.*{message}"):
        read(text)


def test_a_rule_is_skipped_and_a_footer_is_pointed_out(read):
    with pytest.warns(MlexamWarning, match="row 4: .*'1 student'"):
        assert len(read("id,name\n--,--\n1,Ann\n1 student,")) == 2


@pytest.mark.parametrize(
    "text",
    [
        "LastName,FirstName,ID,Section\n    Points Possible,,,\nDoe,Jane,51,A",
        "Last Name,First Name,ID,SIS Login ID,Section\nDoe,Jane,51,jd,A",
        "SIS Login ID,ID,Student\njd,51,Jane Doe",
    ],
)
def test_a_canvas_gradebook_with_split_names_or_edited_columns(read, text):
    assert [(s.name, s.canvas_id) for s in read(text)] == [("Jane Doe", "51")]
