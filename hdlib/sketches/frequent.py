"""Frequent items by cancellation: the majority vote and the Misra–Gries summary."""

import copy
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from hdlib._validation import as_integer
from hdlib.sketches._items import Item, as_item, item_chunks
from hdlib.sketches._merging import require_alike

_CHUNK = 2**17  # long enough that counting a chunk outweighs merging its summary


@dataclass(frozen=True)
class Vote:
    """The last ``candidate`` (``None`` for an empty stream) and its uncancelled ``count``.

    >>> majority_vote([1, 2, 3])
    Vote(candidate=3, count=1)
    """

    candidate: Item | None
    count: int


def majority_vote(items: Iterable[Item]) -> Vote:
    """Return the only item that can fill more than half of the stream. It need not do so.

    ``MisraGries(1)`` holds the same vote in a form that can be resumed and merged.

    >>> majority_vote(["no", "yes", "yes", "maybe", "yes"]).candidate
    'yes'
    """
    candidate, count = None, 0
    for chunk in item_chunks(items):
        for item in chunk.tolist() if isinstance(chunk, np.ndarray) else chunk:
            if count == 0:
                candidate = item
            count += 1 if item == candidate else -1
    return Vote(candidate, count)


class MisraGries:
    """Frequencies from at most ``k`` counters: f − n/(k + 1) ≤ estimate ≤ f, for every item.

    No randomness is involved, and the bound survives any merging. ``n`` is the number of items
    read, and ``error`` ≤ n/(k + 1) is the most by which any estimate can fall short.

    Fed one item at a time, this is the textbook algorithm. A batch is counted exactly before
    anything cancels, which is faster and may leave other counts within the same bound.

    >>> summary = MisraGries(2)
    >>> for item in [1, 1, 2, 3, 1, 2, 4, 1]:
    ...     summary = summary.update([item])
    >>> summary.most_common(), summary.estimate(2), summary.error
    ([(1, 2)], 0, 2)
    """

    def __init__(self, k: int) -> None:
        self.k = as_integer(k, "k")
        self.n = 0
        self.error = 0
        self._counters: Counter[Item] = Counter()

    def update(self, items: Iterable[Item]) -> Self:
        """Read a batch of integers, floats, strings or bytes; return this summary."""
        for chunk in item_chunks(items, _CHUNK):
            self.n += len(chunk)
            if isinstance(chunk, np.ndarray):  # summarize numbers before they become objects
                self._counters.update(self._cancel(*np.unique(chunk, return_counts=True)))
            else:
                self._counters.update(chunk)
            self._shrink()
        return self

    def _cancel(self, items: NDArray[Any], counts: NDArray[np.int64]) -> dict[Item, int]:
        """Subtract the (k + 1)-th largest count from every count, which leaves at most k."""
        cut = int(np.sort(counts)[-self.k - 1]) if len(counts) > self.k else 0
        self.error += cut
        kept = np.flatnonzero(counts > cut)
        return dict(zip(items[kept].tolist(), (counts[kept] - cut).tolist(), strict=True))

    def _shrink(self) -> None:
        if len(self._counters) > self.k:
            items = np.fromiter(self._counters, object, len(self._counters))
            counts = np.fromiter(self._counters.values(), np.int64, len(items))
            self._counters = Counter(self._cancel(items, counts))

    def estimate(self, item: Item) -> int:
        """Return a count that is at most the item's frequency, and at most ``error`` below it."""
        return self._counters[as_item(item)]

    def most_common(self) -> list[tuple[Item, int]]:
        """Return (item, estimate) pairs, largest first. No item with f > ``error`` is missing."""
        return self._counters.most_common()

    def merge(self, other: Self) -> Self:
        """Return a new summary of both streams, with the same guarantee for their total length.

        >>> MisraGries(1).update(["a", "a", "a"]).merge(MisraGries(1).update(["b"])).most_common()
        [('a', 2)]
        """
        require_alike(self, other, "k")
        merged = copy.copy(self)
        merged.n, merged.error = self.n + other.n, self.error + other.error
        merged._counters = self._counters + other._counters
        merged._shrink()
        return merged
