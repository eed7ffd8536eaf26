"""Who handed in each folder of Gradescope's "Export submissions", from its metadata file."""

import re
from collections import defaultdict
from collections.abc import Iterator

from mlexam.classroom.uploads import Upload
from mlexam.errors import InputError
from mlexam.system import extras, files

METADATA = "submission_metadata.yml"
MAX_BYTES = 500 * files.MEGABYTE  # it holds the autograder's output for every attempt
MAX_DEPTH = 100

_FOLDER = re.compile(r"submission_\d+")


def is_metadata(upload: Upload) -> bool:
    """One inside a submission's folder is a student's own file, and says nothing."""
    return upload.steps[-1] == METADATA and not any(map(_FOLDER.fullmatch, upload.steps))


def submitters(upload: Upload) -> dict[str, list[dict[str, str]]]:
    """By the source of each folder, each submitter's `name`, `sid`, `email` and time, `at`."""
    extras.require("yaml")
    import yaml

    people: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    times: dict[str, str] = {}
    try:
        for place, value in _scalars(upload.read(MAX_BYTES)):
            match [step.removeprefix(":") for step in place]:
                case [folder, "submitters", number, field]:
                    people[folder, number][field] = value
                case [folder, "created_at"]:
                    times[folder] = value
    except (yaml.YAMLError, InputError) as error:
        cause = " ".join(str(error).split())
        raise InputError(f"{upload.source}: cannot be read ({cause}). Download it again.") from None
    if not people:
        raise InputError(f"{upload.source}: it names no submitters. Download it again.")
    found = defaultdict(list)
    for (folder, _), person in people.items():
        found[upload.source.removesuffix(METADATA) + folder].append(
            person | {"at": times.get(folder, "")}
        )
    return found


def _scalars(data: bytes) -> Iterator[tuple[list[str], str]]:
    """Each value as text, so that 007 keeps its zeros, with the keys and indices that lead to it.

    It reads events, which builds none of the large document and expands no alias.
    """
    import yaml

    place: list[str] = []
    counts: list[int] = []  # of the nodes met in each open collection
    are_maps: list[bool] = []
    for event in yaml.parse(data, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
        if isinstance(event, yaml.CollectionEndEvent):
            del place[-1], counts[-1], are_maps[-1]
        elif isinstance(event, yaml.NodeEvent) and place:
            is_key, text = are_maps[-1] and counts[-1] % 2 == 0, getattr(event, "value", "")
            if is_key or not are_maps[-1]:
                place[-1] = text if is_key else str(counts[-1])
            counts[-1] += 1
            if text and not is_key:
                yield place, text
        if isinstance(event, yaml.CollectionStartEvent):
            place.append("")
            counts.append(0)
            are_maps.append(isinstance(event, yaml.MappingStartEvent))
            if len(place) > MAX_DEPTH:
                raise InputError(f"nested more than {MAX_DEPTH} deep")
