from pathlib import Path
from typing import Any

from numpy.typing import NDArray

def disable_telemetry_events() -> None: ...

class SessionOptions:
    intra_op_num_threads: int
    inter_op_num_threads: int
    enable_mem_pattern: bool

class ModelMetadata:
    custom_metadata_map: dict[str, str]

class InferenceSession:
    def __init__(self, path: Path, options: SessionOptions, providers: list[str]) -> None: ...
    def get_modelmeta(self) -> ModelMetadata: ...
    def run(self, names: None, feed: dict[str, NDArray[Any]]) -> list[NDArray[Any]]: ...
