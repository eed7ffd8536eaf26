"""Random numbers that never change.

NumPy's generators and `random`'s methods may give other values in another version, so these come
straight from SHA-256.
"""

import hashlib
import json
from collections.abc import Iterable, Sequence
from itertools import pairwise, product
from typing import TypeVar

T = TypeVar("T")


class Rng:
    """A stream named by its arguments. Ranges include both ends.

    >>> Rng("seed", 1).integers(5, 1, 6) == Rng("seed", 1).integers(5, 1, 6)
    True
    """

    def __init__(self, *name: str | int) -> None:
        self._name = json.dumps(name).encode()
        self._count = 0

    def __repr__(self) -> str:
        return f"Rng({self._name.decode()[1:-1]})"

    def integer(self, low: int, high: int) -> int:
        if low > high:
            raise ValueError(f"there is no whole number from {low} to {high}")
        self._count += 1
        digest = hashlib.sha256(b"%d:%s" % (self._count, self._name)).digest()
        return low + int.from_bytes(digest) % (high - low + 1)  # 256 bits leave no visible bias

    def integers(self, n: int, low: int, high: int) -> list[int]:
        return [self.integer(low, high) for _ in range(n)]

    def nonzero(self, low: int, high: int) -> int:
        return self.choice([i for i in range(low, high + 1) if i])

    def chance(self, percent: int) -> bool:
        return self.integer(1, 100) <= percent

    def choice(self, items: Sequence[T]) -> T:
        return items[self.integer(0, len(items) - 1)]

    def sample(self, items: Iterable[T], n: int) -> list[T]:
        """n of the items, without replacement and in random order."""
        if isinstance(items, set | frozenset):
            raise TypeError("a set's order changes from run to run, so sort it first")
        pool = list(items)
        return [pool.pop(self.integer(0, len(pool) - 1)) for _ in range(n)]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        return self.sample(items, len(items))

    def points(self, n: int, low: int, high: int) -> list[tuple[int, int]]:
        """n different points of a square grid."""
        side = range(low, high + 1)
        return self.sample(product(side, side), n)

    def partition(self, size: int, parts: int) -> list[int]:
        """Positive whole numbers that add up to `size`."""
        cuts = sorted(self.sample(range(1, size), parts - 1))
        return [b - a for a, b in pairwise([0, *cuts, size])]

    def summing_to_zero(self, n: int, size: int) -> list[int]:
        """n whole numbers within ±size: offsets that leave a chosen mean as it is."""
        while True:
            offsets = self.integers(n - 1, -size, size)
            if abs(sum(offsets)) <= size:
                return [*offsets, -sum(offsets)]
