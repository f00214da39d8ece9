"""What all stream sketches share: item identity, merging, pickling and bounded memory."""

import enum
import pickle
import tracemalloc
from collections import Counter
from functools import partial, reduce
from pathlib import Path

import dask
import numpy as np
import pandas as pd
import pytest

from hdlib.sketches import (
    AMS,
    KMV,
    CountMin,
    HyperLogLog,
    MinimumHash,
    MisraGries,
    WeightedReservoir,
)

HASHED = {
    "MinimumHash": partial(MinimumHash, rng=0),
    "KMV": partial(KMV, 64, rng=0),
    "HyperLogLog": partial(HyperLogLog, 8, rng=0),
    "CountMin": partial(CountMin, 0.05, 0.1, rng=0),
    "AMS": partial(AMS, 0.5, 0.5, rng=0),
}
COUNTING = HASHED | {"MisraGries": partial(MisraGries, 64)}
EVERY = COUNTING | {"WeightedReservoir": partial(WeightedReservoir, 64)}

Colour = enum.Enum("Colour", {"RED": "red"}, type=str)
AWKWARD = [
    *[0, -0.0, False, 1, 1.0, True, np.True_, np.int8(1), "1", b"1", np.str_("1"), -1, -2],
    *[2**53, 2**53 + 1, 2.0**53, 2**61 - 1, 2**63 - 1, 2**63, 2.0**63, -(2**63), -(2.0**63)],
    *[2**64 - 1, np.uint64(2**64 - 1), 2**64, 2.0**64, -(2**64), 10**400, 1e300, int(1e300)],
    *[0.1, np.float32(0.1), 0.5, np.float16(0.5), 0x3FE0 << 48, 5e-324, np.inf, -np.inf],
    *["", b"", "a", "a\0", "é", "é".encode(), "\ud800", "red", Colour.RED],
]


def state(sketch):
    return {name: np.asarray(value).tolist() for name, value in vars(sketch).items()}


def test_identity_is_that_of_a_set():
    plain = [a.item() if isinstance(a, np.generic) else a for a in AWKWARD]
    f = Counter(plain)
    together = KMV(100, rng=0).update(AWKWARD)
    apart = reduce(KMV.update, ([a] for a in AWKWARD), KMV(100, rng=0))
    assert together.estimate() == len(f)
    assert state(apart) == state(together)
    for sketch in (MisraGries(100), CountMin(1e-3, 1e-3, rng=0)):
        sketch.update(AWKWARD)
        assert [sketch.estimate(a) for a in AWKWARD] == [f[a] for a in plain]


def test_patterned_items_of_different_kinds_stay_distinct():
    items = set()
    for i in range(2000):
        items |= {i, -i, i << 32, i << 64, -i << 64, 2**63 + i, 2**64 + i, i + 0.5}
        for text in (str(i), f"{i:06}", f"{i:09}", f"{i:020}", chr(i)):
            items |= {text, text.encode(), int.from_bytes(text.encode())}
    assert KMV(10**6, rng=0).update(items).estimate() == len(items)


@pytest.mark.parametrize("name", COUNTING)
@pytest.mark.parametrize(
    ("items", "dtypes"),
    [
        ([0, 1, 1], [bool, np.uint8, np.float16, object, "boolean", "Int64", "category"]),
        ([-3, 5, 5], [np.int8, ">i4", np.float32, ">f8", "Float64"]),
        ([2**63, 2**64 - 1, 7], [np.uint64, ">u8", object, "UInt64"]),
        ([0.25, -np.inf, 2**63, 2**70, -(2**63)], [np.float32, np.float64, object]),
        (["", "ab", "é", "ab"], [str, np.dtypes.StringDType(), object, "string", "category"]),
        ([b"", b"ab"], [bytes, object]),
    ],
)
def test_the_container_does_not_matter(name, items, dtypes):
    forms = [tuple(items), iter(items)]
    for dtype in dtypes:
        if isinstance(dtype, str) and dtype[0] != ">":
            series = pd.Series(items, dtype=dtype, index=range(len(items), 0, -1))
            forms += [series, series.array, pd.Index(series)]
        else:
            array = np.array(items, dtype).repeat(2)[::2]
            array.flags.writeable = False
            forms += [array, iter(array)]
    expected = state(COUNTING[name]().update(items))
    for form in forms:
        assert state(COUNTING[name]().update(form)) == expected


@pytest.mark.parametrize("name", COUNTING)
@pytest.mark.parametrize(
    ("items", "error", "message"),
    [
        ("abc", TypeError, "bare string"),
        (b"abc", TypeError, "bare string"),
        (5, TypeError, "put it in a list"),
        (np.int64(5), TypeError, "put it in a list"),
        ({"a": 3}, TypeError, "mapping"),
        ([np.arange(3)], TypeError, "whole batches"),
        ([1, None], TypeError, "NoneType"),
        ([1, (2, 3)], TypeError, "tuple"),
        ([1, np.timedelta64(1, "s")], TypeError, "timedelta64"),
        (np.array([1j]), TypeError, "complex"),
        (np.array([1], "datetime64[ns]"), TypeError, "datetime64"),
        (["a", np.nan], ValueError, "NaN"),
        (np.array([1, np.nan, 0]), ValueError, "NaN"),
        (pd.Series([1, None], dtype="Int64"), ValueError, "missing"),
        (np.ma.array([1, 2], mask=[0, 1]), ValueError, "masked"),
        (pd.DataFrame({"a": [1]}), ValueError, "1-dimensional"),
    ],
)
def test_refusals(name, items, error, message):
    sketch = COUNTING[name]()
    with pytest.raises(error, match=message):
        sketch.update(items)
    assert state(sketch) == state(COUNTING[name]())


@pytest.mark.parametrize("name", HASHED)
def test_merging_equals_one_pass_in_any_order(name):
    make, rng = HASHED[name], np.random.default_rng(0)
    stream = rng.zipf(1.2, 60_000)
    a, b, c = (make().update(shard) for shard in np.split(stream, [10, 20_000]))
    before = state(a), state(b)
    expected = state(make().update(rng.permutation(stream).tolist()))
    for merged in (a.merge(b).merge(c), c.merge(b.merge(a)).merge(make())):
        assert state(pickle.loads(pickle.dumps(merged))) == expected
    a.merge(b).update(range(-1000, 0))
    assert (state(a), state(b)) == before


def test_unlike_sketches_do_not_merge():
    for make in HASHED.values():
        with pytest.raises(ValueError, match="different hash functions"):
            make().merge(make(rng=1))
        with pytest.raises(TypeError, match="cannot merge"):
            make().merge(MisraGries(1))
    larger = [KMV(65, rng=0), HyperLogLog(9, rng=0), MisraGries(65), WeightedReservoir(65)]
    for other in [*larger, CountMin(0.01, 0.1, rng=0), AMS(0.5, 0.1, rng=0)]:
        with pytest.raises(ValueError, match="differ in"):
            EVERY[type(other).__name__]().merge(other)


def test_shards_fold_across_processes(monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", "12345")  # the workers' str hashes differ from ours
    stream = [f"page {a}" if a % 2 else a / 4 for a in np.random.default_rng(0).zipf(1.3, 6000)]
    makers = EVERY

    def summarize(shard):
        return {name: make().update(shard) for name, make in makers.items()}

    def merge(left, right):
        return {name: left[name].merge(right[name]) for name in left}

    parts = [dask.delayed(summarize)(tuple(stream[i::3])) for i in range(3)]
    folded = reduce(dask.delayed(merge), parts).compute(scheduler="processes", num_workers=2)

    for name, make in HASHED.items():
        assert state(folded[name]) == state(make().update(stream))
    for item, f in Counter(stream).items():
        assert f - len(stream) / 65 <= folded["MisraGries"].estimate(item) <= f
    sample = Counter(folded["WeightedReservoir"].sample())
    assert sample.total() == 64
    assert sample <= Counter(stream)


def peak_bytes(sketch, batches):
    tracemalloc.start()
    try:
        for batch in batches:
            sketch.update(batch)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("name", EVERY)
def test_memory_does_not_grow_with_the_batch(name):
    short, long = (peak_bytes(EVERY[name](), [np.arange(n)]) for n in (150_000, 600_000))
    assert long < short + 100_000  # one more byte per item would be 450,000


@pytest.mark.parametrize("name", ["HyperLogLog", "WeightedReservoir"])
def test_a_generator_is_never_held_whole(name):
    short, long = (peak_bytes(EVERY[name](), [("x" for _ in range(n))]) for n in (50_000, 100_000))
    assert long < short + 100_000


def test_a_hundred_million_items_in_a_few_megabytes():
    sketch = HyperLogLog(12, rng=0)
    batches = (np.arange(start, start + 10**5) for start in range(0, 10**8, 10**5))
    assert peak_bytes(sketch, batches) < 4 * 2**20
    assert sketch.estimate() == pytest.approx(10**8, rel=5 * 1.04 / 64)


@pytest.mark.parametrize("name", EVERY)
def test_sketches_pickled_by_the_first_edition_go_on_reading(name):
    # The file holds these sketches of these two batches. Never regenerate it.
    stored = pickle.loads((Path(__file__).parent / "first_edition.pickle").read_bytes())[name]
    words = [f"word {i}" for i in range(300)]
    fresh = EVERY[name](rng=0) if name == "WeightedReservoir" else EVERY[name]()
    fresh.update([*range(300), 0.5, 2**70, b"a", "é"]).update(words)
    for sketch in (stored, fresh):
        sketch.update(words[200:] + ["new"] * 50)
    if name == "WeightedReservoir":
        assert stored.sample() == fresh.sample()
    else:
        assert state(stored) == state(fresh)


def test_kmv_keeps_the_same_values_whatever_the_batches():
    items = np.random.default_rng(0).integers(10**6, size=300_000)
    everything = KMV(10**6, rng=0).update(items).values
    assert KMV(500, rng=0).update(items).values.tolist() == everything[:500].tolist()
