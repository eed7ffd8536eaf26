"""Where in a family's file each piece of a problem comes from."""

import traceback
from typing import Any

from mlexam.authoring import Family, Givens, Question
from mlexam.authoring.question import Step, as_blocks
from mlexam.families.faults import place_in
from mlexam.records.blocks import Block


class Places(Question):
    """Poses the givens, and notes the place of each part by its name, and of each block shown."""

    def __init__(self, family: Family[Any], given: Givens) -> None:
        super().__init__(self._asked)
        self._family = family
        self.parts: dict[str, str] = {}
        self.blocks: list[tuple[tuple[Block, ...], str]] = []
        family.pose(self, given)

    def show(self, *blocks: str | Block) -> None:
        self.blocks.append((as_blocks(blocks), self._here()))
        super().show(*blocks)

    def _asked(self, step: Step[Any]) -> Any:
        self.parts[step.name] = self._here()
        return step.key

    def _here(self) -> str:
        return place_in(self._family, traceback.extract_stack())
