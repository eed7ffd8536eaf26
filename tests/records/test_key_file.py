from msgspec.structs import replace

from mlexam.exam.blueprint import Blueprint
from mlexam.exam.drawing import draw_exam
from mlexam.grader.answer_files import Answer, AnswerFile
from mlexam.grader.marking import check_keys, mark
from mlexam.records import key_file


def test_one_exam_is_issued_to_two_people_under_two_codes(tmp_path):
    exam = draw_exam(Blueprint(families=("rmse-r2",)), "1")
    sheets = [key_file.issued(exam, holder) for holder in ("ann", "bo")]
    assert len({exam.code, *(sheet.code for sheet in sheets)}) == 3
    right = {name: Answer(part.expected, "") for name, part in exam.parts()}
    for sheet in sheets:
        (tmp_path / "key.json").write_bytes(key_file.dumps(sheet))
        stored = key_file.load(tmp_path / "key.json")
        assert (stored.problems, check_keys(stored, "key.json")) == (exam.problems, [])
        assert mark(stored, AnswerFile("a", sheet.code, "", right, ())).score == exam.points
        assert "has been changed" in check_keys(replace(stored, minutes=99), "key.json")[0]
