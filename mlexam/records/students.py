"""A row of a class's roster."""

from mlexam.records.base import Record


class Student(Record, frozen=True):
    """Every field is the roster's own text. `id` is the first of the identifiers that it has."""

    id: str
    name: str = ""
    email: str = ""
    login: str = ""
    section: str = ""
    number: str = ""  # Canvas's SIS User ID, or Moodle's ID number
    canvas_id: str = ""
    participant: str = ""  # Moodle's number for a student within one assignment

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.name not in ("", self.id) else self.id
