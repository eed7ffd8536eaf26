"""Where an exam's files go, and the guards that keep one exam from overwriting another."""

from pathlib import Path

from mlexam.errors import InputError
from mlexam.records import key_file, layout
from mlexam.records.exam import Exam
from mlexam.system import files
from mlexam.system.home import data_folder

KEY = key_file.KEY
ANSWERS = "answers.txt"
LAYOUT = layout.LAYOUT


def saved_key(code: str) -> Path:
    """The copy of a practice key that lets its answers be graded from any folder."""
    return data_folder() / "keys" / f"{code}.json"


def key_in(path: Path) -> Path:
    """The key file that a path names: itself, or the one in that folder."""
    key = path / KEY if path.is_dir() else path
    if not key.exists():
        raise InputError(f"{key}: there is no such key file. `mlexam generate` writes one.")
    return key


def refuse_file(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: this is a file, and the output needs a folder.")


def refuse_other_exam(folder: Path, exam: Exam) -> bool:
    """Raise if the folder holds another exam's key or answers. Say whether it holds this one's."""
    refuse_file(folder)
    if (folder / "private" / "class.json").exists():
        code = "a class's"
    elif (folder / KEY).exists():
        code = key_file.load(folder / KEY).code
    elif (folder / ANSWERS).exists():
        from mlexam.grader.answer_files import read_answer_file  # slow to load

        code = read_answer_file(folder / ANSWERS).exam or "with no code"
    else:
        return False
    if code != exam.code:
        raise InputError(
            f"{folder}: this folder holds another exam ({code}), which was left as it is. "
            "Choose another folder with -o."
        )
    return True


def refuse_typed_answers(path: Path, model: bytes | str) -> None:
    """Raise if writing model answers to this path would lose something."""
    if path.exists() and path.read_bytes() != (model.encode() if isinstance(model, str) else model):
        from mlexam.grader.answer_files import read_answer_file

        sheet = read_answer_file(path)
        if sheet.name or sheet.has_work:
            raise InputError(f"{path}: it holds typed answers, so choose another folder with -o.")


def write_all(folder: Path, contents: dict[str, bytes | str]) -> list[Path]:
    for name, content in contents.items():
        files.write(folder / name, content)
    return [folder / name for name in contents]
