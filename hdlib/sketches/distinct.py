"""Count the distinct items of a stream from the extremes of their hash values."""

import copy
import math
from collections.abc import Iterable
from typing import Self

import numpy as np

from hdlib._numerics import row_blocks
from hdlib._validation import Seed, as_integer, independent_generator
from hdlib.sketches._items import Item, Words, key_chunks
from hdlib.sketches._merging import require_alike
from hdlib.sketches.hashing import MERSENNE, multiply_shift, polynomial_hash


def _scramble(x: Words) -> Words:
    """A fixed bijection of 64-bit words that breaks up patterns: the finalizer of SplitMix64."""
    x = np.bitwise_xor(x, x >> 30)
    x *= 0xBF58_476D_1CE4_E5B9
    x ^= x >> 27
    x *= 0x94D0_49BB_1331_11EB
    x ^= x >> 31
    return x


class MinimumHash:
    """The number D of distinct items, as p/v for the least hash value v, with p = 2⁶¹ − 1.

    The estimate lies in [D/6, 6D] with probability ≥ 2/3 − D/p. This is proved for the hash used,
    (b + a₀x₀ + a₁x₁) mod p on the two halves of a key, given that distinct items have distinct
    keys, as for ``KMV``. That class and ``HyperLogLog`` are far more accurate.

    >>> 1000 / 6 <= MinimumHash(rng=0).update(range(1000)).estimate() <= 6000
    True
    """

    def __init__(self, *, rng: Seed = None) -> None:
        self.coefficients = independent_generator(rng).integers(MERSENNE, size=3, dtype=np.uint64)
        self.v = math.inf

    def update(self, items: Iterable[Item]) -> Self:
        """Read a batch of integers, floats, strings or bytes; return this sketch."""
        b, a0, a1 = self.coefficients.tolist()
        for x in key_chunks(items):
            h = polynomial_hash([b, a0], x & (2**32 - 1)) + polynomial_hash([0, a1], x >> 32)
            self.v = min(self.v, int((h % MERSENNE).min()))
        return self

    def estimate(self) -> float:
        """Return p/v: zero for an empty stream, and infinity if v = 0."""
        return MERSENNE / self.v if self.v else math.inf

    def merge(self, other: Self) -> Self:
        """Return a new sketch of both streams. The two need the same integer ``rng``."""
        require_alike(self, other)
        return copy.deepcopy(self if self.v <= other.v else other)


class KMV:
    """The number D of distinct items, as (k − 1)·2⁶⁴/v for the k-th least hash value v.

    The relative standard error is about 1/√(k − 2), from 8k bytes of ``values``. While fewer than
    ``k`` values have been seen, the estimate is their number.

    For the pairwise independent hash used, the relative error is proved to exceed ε with
    probability at most 2/(ε²(k − 1)) + D²/2⁶⁵, given that distinct items have distinct 64-bit keys:
    certain for integers in [−2⁶³, 2⁶³), and true of others barring an accident of fingerprinting.

    >>> KMV(100, rng=0).update([1, 1.0, True, "1", b"1", ""]).estimate()
    4.0
    >>> round(KMV(4096, rng=0).update(range(100_000)).estimate(), -4)
    100000.0
    """

    def __init__(self, k: int, *, rng: Seed = None) -> None:
        self.k = as_integer(k, "k", at_least=2)
        self.coefficients = independent_generator(rng).integers(2**64, size=(2, 3), dtype=np.uint64)
        self.values: Words = np.empty(0, np.uint64)

    def update(self, items: Iterable[Item]) -> Self:
        """Read a batch of integers, floats, strings or bytes; return this sketch."""
        for keys in key_chunks(items, 2**17):
            found = np.concatenate(
                [self._hopefuls(keys[rows]) for rows in row_blocks(len(keys), 8)]
            )
            high, low = multiply_shift(self.coefficients, found, 32)
            self._admit(high << 32 | low)
        return self

    def _hopefuls(self, keys: Words) -> Words:
        """The scrambled keys, less those that the top half of their hash value rules out."""
        # A bijection keeps distinct keys distinct, so the values stay pairwise independent.
        x = _scramble(keys)
        if len(self.values) < self.k:
            return x
        return x[multiply_shift(self.coefficients[0], x, 32) <= self.values[-1] >> 32]

    def _admit(self, h: Words) -> None:
        if len(self.values) == self.k:
            h = h[h < self.values[-1]]
        if len(h):
            # A stable sort merges two sorted runs in linear time.
            h = np.sort(np.concatenate([self.values, np.sort(h)]), kind="stable")
            self.values = h[np.append(True, h[1:] != h[:-1])][: self.k].copy()

    def estimate(self) -> float:
        """Return the estimated number of distinct items."""
        if len(self.values) < self.k:
            return float(len(self.values))
        return (self.k - 1) * 2**64 / int(self.values[-1])

    def merge(self, other: Self) -> Self:
        """Return a new sketch of both streams. The two need the same ``k`` and integer ``rng``.

        >>> KMV(10, rng=0).update([1, 2]).merge(KMV(10, rng=0).update([2, 3])).estimate()
        3.0
        """
        require_alike(self, other, "k")
        merged = copy.deepcopy(self)
        merged._admit(other.values)
        return merged


class HyperLogLog:
    """The number of distinct items from r = 2^precision one-byte registers, to about 1.04/√r.

    ``precision`` is between 4 and 24. The estimator is Ertl's (2017), which needs no switch for
    small counts. Its relative standard error is derived for ideal random hash values; for the hash
    used here it is observed, not proved. ``KMV`` has a proof.

    >>> visits = (f"user {i % 5000}" for i in range(20_000))
    >>> round(HyperLogLog(12, rng=0).update(visits).estimate(), -3)
    5000.0

    Sketches pickle, and those made with the same integer ``rng`` merge, so separate processes can
    each read a shard. The other hashed sketches, and ``MisraGries``, fold in the same way. With
    Dask (in a script, under ``if __name__ == "__main__":``):

    >>> import dask, functools
    >>> def summarize(shard):
    ...     return HyperLogLog(12, rng=0).update(shard)
    >>> shards = [range(0, 60_000), range(40_000, 100_000)]
    >>> parts = dask.compute(*map(dask.delayed(summarize), shards), scheduler="processes")
    >>> whole = functools.reduce(HyperLogLog.merge, parts)
    >>> whole.estimate() == summarize(range(100_000)).estimate()
    True
    """

    def __init__(self, precision: int, *, rng: Seed = None) -> None:
        self.precision = as_integer(precision, "precision", at_least=4, at_most=24)
        self.coefficients = independent_generator(rng).integers(2**64, size=2, dtype=np.uint64)
        self.registers = np.zeros(2**self.precision, np.uint8)

    def update(self, items: Iterable[Item]) -> Self:
        """Read a batch of integers, floats, strings or bytes; return this sketch."""
        a, b = self.coefficients
        rest = 64 - self.precision
        for keys in key_chunks(items):
            h = _scramble((a | 1) * keys + b)
            register = (h >> rest).view(np.int64)
            h |= 1 << rest
            rank = np.bitwise_count(h ^ (h - 1))  # one more than the number of trailing zeros
            np.maximum.at(self.registers, register, rank)
        return self

    def estimate(self) -> float:
        """Return α·r²/Σ 2^(−R) over the registers R, with the empty ones' terms corrected."""
        r = len(self.registers)
        share = np.bincount(self.registers) / r
        x = share[0]
        if x == 1:
            return 0.0
        sigma = x + sum(2 ** (j - 1) * x**2**j for j in range(1, 40))
        mean = sigma + share[1:] @ 0.5 ** np.arange(1, len(share))
        alpha = 1 / (2 * math.log(2) * (1 + (3 * math.log(2) - 1) / r))
        return float(alpha * r / mean)

    def merge(self, other: Self) -> Self:
        """Return a new sketch of both streams. The two need the same size and integer ``rng``.

        The result is exactly the sketch that one pass over both streams would give.
        """
        require_alike(self, other, "precision")
        merged = copy.deepcopy(self)
        np.maximum(self.registers, other.registers, out=merged.registers)
        return merged
