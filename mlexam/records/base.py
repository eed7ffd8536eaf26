"""What all records share."""

from msgspec import Struct


class Record(Struct, frozen=True, omit_defaults=True):
    """An immutable value that is stored as a JSON object.

    Defaults are left out of the file, so a default is part of the format and never changes.
    """
