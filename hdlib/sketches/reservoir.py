"""Weighted random samples from a stream whose length and total weight are not known in advance."""

import copy
import math
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import Any, Self

import numpy as np

from hdlib._validation import Array, Seed, as_integer, as_weights, independent_generator
from hdlib.sketches._items import Chunk, slices
from hdlib.sketches._merging import require_alike


def _weighted_chunks(
    items: Iterable[Any], weights: Iterable[float] | None
) -> Iterator[tuple[Chunk, Array]]:
    chunks = slices(items, "items", records=True)
    if weights is None:
        yield from ((chunk, np.ones(len(chunk))) for chunk in chunks)
        return
    if isinstance(weights, set | frozenset) and weights is not items:
        raise TypeError("weights must be in the order of the items, but a set has no order")
    if weights is items and isinstance(items, Iterator):
        raise ValueError("items and weights are one iterator; split it with itertools.tee")
    for chunk, raw in zip_longest(chunks, slices(weights, "weights")):
        if chunk is None or raw is None or len(chunk) != len(raw):
            raise ValueError("items and weights differ in length")
        yield chunk, as_weights(raw, "weights")


def _take(chunk: Chunk, positions: Any) -> list[Any]:
    if isinstance(chunk, np.ndarray) and chunk.dtype.kind not in "mM":  # dates would become ints
        return chunk[positions].tolist()
    return [chunk[i] for i in positions]


def weighted_choice(items: Iterable[Any], weights: Iterable[float], *, rng: Seed = None) -> Any:
    """Return item i with probability wᵢ/Σw, in one pass that holds one item and one total.

    >>> weighted_choice(["a", "b", "c"], [0, 5, 0])
    'b'
    """
    rng = independent_generator(rng)
    held, s = None, 0.0
    for chunk, w in _weighted_chunks(items, weights):
        for item, w_t in zip(_take(chunk, range(len(w))), w.tolist(), strict=True):
            s += w_t
            if w_t > 0 and rng.random() < w_t / s:
                held = item
    if not 0 < s < math.inf:
        raise ValueError(f"weights must have a positive, finite total, but it is {s}")
    return held


class WeightedReservoir:
    """A weighted sample of ``k`` arrivals, without replacement, from a stream of any objects.

    Arrival i gets the time Eᵢ/wᵢ, with Eᵢ standard exponential, and the ``k`` earliest are kept.
    In order of time, they are distributed as successive draws, each in proportion to weight among
    the arrivals not yet drawn. An arrival of weight zero is never drawn.

    >>> reservoir = WeightedReservoir(2, rng=0).update(["a", "b", "c"], [1, 0, 1e9])
    >>> reservoir.sample()
    ['c', 'a']
    """

    def __init__(self, k: int, *, rng: Seed = None) -> None:
        self.k = as_integer(k, "k")
        seed = int(independent_generator(rng).integers(2**63))
        self._rng = np.random.default_rng(seed)
        self._seeds = {seed}
        self._items: list[Any] = []
        self._log_times = np.empty(0)
        self._cutoff = math.inf  # nothing later than this can be among the k earliest

    def update(self, items: Iterable[Any], weights: Iterable[float] | None = None) -> Self:
        """Read a batch of items and their weights (by default, all 1); return this reservoir."""
        for chunk, w in _weighted_chunks(items, weights):
            E = self._rng.standard_exponential(len(w))
            # Logarithms keep Eᵢ/wᵢ from overflowing; a weight of zero gives an infinite time.
            with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
                # Most arrivals would be late even with twice the largest weight.
                hopeful = np.flatnonzero(2 * np.exp(self._cutoff + np.log(w.max())) >= E)
                log_times = np.log(E[hopeful]) - np.log(w[hopeful])
            early = np.flatnonzero(log_times < self._cutoff)
            if len(early) > self.k:
                early = early[np.argpartition(log_times[early], self.k)[: self.k]]
            self._admit(_take(chunk, hopeful[early]), log_times[early])
        return self

    def _admit(self, items: list[Any], log_times: Array) -> None:
        self._items += items
        self._log_times = np.concatenate([self._log_times, log_times])
        if len(self._items) >= 2 * self.k:  # trimming only now and then spreads its cost
            earliest = np.argpartition(self._log_times, self.k - 1)[: self.k]
            self._items = _take(self._items, earliest.tolist())
            self._log_times = self._log_times[earliest]
            self._cutoff = self._log_times[-1]

    def sample(self) -> list[Any]:
        """Return the sample in the order drawn: ``k`` items, or all of positive weight if fewer."""
        return _take(self._items, np.argsort(self._log_times)[: self.k].tolist())

    def merge(self, other: Self) -> Self:
        """Return a new reservoir that samples both streams.

        Unlike hashed sketches, reservoirs need *different* randomness: give each shard its own
        ``rng``, or none. Two that share their random numbers are refused; to tell, a merged
        reservoir remembers one integer for each shard.

        >>> left = WeightedReservoir(2, rng=1).update(["a", "b"], [1e9, 1e-9])
        >>> left.merge(WeightedReservoir(2, rng=2).update(["c"])).sample()
        ['a', 'c']
        """
        require_alike(self, other, "k")
        if not self._seeds.isdisjoint(other._seeds):
            raise ValueError(
                "cannot merge reservoirs that share random numbers, which would bias the sample; "
                "create each with a different rng, or with none"
            )
        merged = copy.copy(self)
        merged._rng, merged._items = copy.deepcopy(self._rng), list(self._items)
        merged._seeds = self._seeds | other._seeds
        merged._admit(other._items, other._log_times)
        return merged
