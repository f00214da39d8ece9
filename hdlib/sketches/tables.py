"""Tables of hashed counters: Count-Min for frequencies, and AMS for the second moment."""

import copy
import math
from collections.abc import Iterable
from typing import Self

import numpy as np
from numpy.typing import NDArray

from hdlib._validation import Seed, as_real, independent_generator, require_memory
from hdlib.sketches._items import Item, Words, as_item, key_chunks
from hdlib.sketches._merging import require_alike
from hdlib.sketches.hashing import cubic_signs, multiply_shift


def _empty_table(depth: int, min_width: float) -> NDArray[np.int64]:
    """Zeros, with the width rounded up to a power of two so that hashed columns are uniform."""
    if min_width > 2**32:
        raise ValueError(
            f"eps is too small: each row needs {min_width:.3g} counters "
            f"({min_width / 2**27:.3g} GiB of memory), over the limit of 2**32 counters"
        )
    width = 1 << (math.ceil(min_width) - 1).bit_length()
    require_memory("the table of counters", depth, width)
    return np.zeros((depth, width), np.int64)


def _columns(coefficients: Words, keys: Words, width: int) -> NDArray[np.int64]:
    return multiply_shift(coefficients, keys, width.bit_length() - 1).view(np.int64)


class CountMin:
    """Frequencies from above: f ≤ estimate always, and estimate ≤ f + εn with probability ≥ 1 − δ.

    ``table`` has ``depth`` = ⌈ln(1/δ)⌉ rows of ``width`` ≥ e/ε counters, a power of two, and ``n``
    is the number of items read. The guarantee is for each item separately. It is proved for the
    hash functions used, given that distinct items have distinct 64-bit keys: certain for integers
    in [−2⁶³, 2⁶³), and true of other items barring an accident of fingerprinting.

    >>> sketch = CountMin(0.01, 0.01, rng=0).update(["to", "be", "or", "not", "to", "be"])
    >>> sketch.estimate("be"), sketch.estimate("question"), sketch.table.shape
    (2, 0, (5, 512))
    """

    def __init__(self, eps: float, delta: float, *, rng: Seed = None) -> None:
        eps, delta = as_real(eps, "eps", "(0, 1)"), as_real(delta, "delta", "(0, 1)")
        self.table = _empty_table(math.ceil(-math.log(delta)), math.e / eps)
        self.depth, self.width = self.table.shape
        self.coefficients = independent_generator(rng).integers(
            2**64, size=(self.depth, 3), dtype=np.uint64
        )
        self.n = 0

    def update(self, items: Iterable[Item]) -> Self:
        """Read a batch of integers, floats, strings or bytes; return this sketch."""
        for keys in key_chunks(items, 2**17 // self.depth):
            self.n += len(keys)
            hashed = _columns(self.coefficients, keys, self.width)
            for row, columns in zip(self.table, hashed, strict=True):
                np.add.at(row, columns, 1)
        return self

    def estimate(self, item: Item) -> int:
        """Return the smallest of the item's counters."""
        return int(self.estimates([as_item(item)])[0])

    def estimates(self, items: Iterable[Item]) -> NDArray[np.int64]:
        """Return ``estimate`` for each item of a batch."""
        rows = np.arange(self.depth)[:, None]
        minima = [
            self.table[rows, _columns(self.coefficients, keys, self.width)].min(axis=0)
            for keys in key_chunks(items, 2**15 // self.depth)
        ]
        return np.concatenate([np.empty(0, np.int64), *minima])

    def merge(self, other: Self) -> Self:
        """Return a new sketch of both streams. The two need the same size and integer ``rng``.

        >>> left, right = CountMin(0.1, 0.1, rng=0), CountMin(0.1, 0.1, rng=0)
        >>> left.update([7, 7]).merge(right.update([7.0])).estimate(7)
        3
        """
        require_alike(self, other, "depth", "width")
        merged = copy.deepcopy(self)
        merged.table += other.table
        merged.n += other.n
        return merged


class AMS:
    """The second moment F₂ = Σf², within a factor 1 ± ε with probability ≥ 1 − δ.

    ``table`` has ``depth`` = ⌈8 ln(1/δ)⌉ rows of ``width`` ≥ 8/ε² counters, a power of two. An item
    adds its sign to one counter of each row. A row's sum of squares then has the mean and variance
    of the average of ``width`` tug-of-war estimates Z², at the cost of one addition.

    The guarantee is proved for the hash functions used (4-wise independent signs and pairwise
    independent columns), given that distinct items have distinct keys, as for ``CountMin``.

    >>> AMS(0.1, 0.05, rng=0).update(["a", "b", "b", "c", "c", "c"]).estimate()
    14.0
    """

    def __init__(self, eps: float, delta: float, *, rng: Seed = None) -> None:
        eps, delta = as_real(eps, "eps", "(0, 1)"), as_real(delta, "delta", "(0, 1)")
        self.table = _empty_table(math.ceil(-8 * math.log(delta)), 8 / eps / eps)
        self.depth, self.width = self.table.shape
        self.coefficients = independent_generator(rng).integers(
            2**64, size=(2, self.depth, 3), dtype=np.uint64
        )

    def update(self, items: Iterable[Item]) -> Self:
        """Read a batch of integers, floats, strings or bytes; return this sketch."""
        for chunk in key_chunks(items, 2**18 // self.depth):
            keys, f = np.unique(chunk, return_counts=True)
            hashed = _columns(self.coefficients[0], keys, self.width)
            signs = cubic_signs(self.coefficients[1], keys)
            for row, columns, s in zip(self.table, hashed, signs, strict=True):
                np.add.at(row, columns, s * f)
        return self

    def estimate(self) -> float:
        """Return the median, over the rows, of the sum of the squared counters."""
        # Squares of counters can overflow 64-bit integers.
        return float(np.median([np.square(row, dtype=np.float64).sum() for row in self.table]))

    def merge(self, other: Self) -> Self:
        """Return a new sketch of both streams. The two need the same size and integer ``rng``.

        >>> left, right = AMS(0.5, 0.1, rng=0), AMS(0.5, 0.1, rng=0)
        >>> left.update(["a", "a"]).merge(right.update(["a"])).estimate()
        9.0
        """
        require_alike(self, other, "depth", "width")
        merged = copy.deepcopy(self)
        merged.table += other.table
        return merged
