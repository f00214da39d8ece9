"""Read a stream in chunks of bounded size, and name each item by a 64-bit key.

Two items are the same when a Python set says so. Python's own ``hash`` cannot serve as the key:
it differs from one process to the next for strings, and hash(−1) = hash(−2).
"""

import math
import struct
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_digest, xxh3_64_intdigest

Item: TypeAlias = int | float | str | bytes
Words: TypeAlias = NDArray[np.uint64]
Chunk: TypeAlias = NDArray[Any] | list[Any]

CHUNK = 2**14  # the temporaries for this many keys stay in the processor's cache

# Arbitrary constants, which keep a float or an unsigned integer apart from the signed integer
# that has the same bits.
_FLOAT_TAG = 0xD6E8_FEB8_6659_FD93
_UNSIGNED_TAG = 0x2CB9_2BA7_2F3D_8DD7


def slices(
    stream: Iterable[Any], name: str, size: int = CHUNK, *, records: bool = False
) -> Iterator[Chunk]:
    """Cut any iterable into consecutive arrays or lists of ``size`` entries, the last shorter.

    With ``records``, the entries may be any objects, even lists, and are not converted.
    """
    if isinstance(stream, str | bytes | bytearray):
        raise TypeError(f"{name} must be a batch, but is a bare string; put it in a list")
    if isinstance(stream, Mapping):
        raise TypeError(f"{name} is a mapping, whose values would be ignored; pass its keys")
    if getattr(stream, "ndim", 0) > 0 and hasattr(stream, "__array__"):
        yield from _array_slices(stream, name, size, records)
        return
    try:
        entries = iter(stream)
    except TypeError as error:
        raise TypeError(f"{name} must be a batch, but is {stream!r}; put it in a list") from error
    for first in entries:
        # Looking at one entry first avoids loading thousands of batches only to refuse them.
        if not records and (isinstance(first, list | range) or getattr(first, "ndim", 0) > 0):
            raise TypeError(f"{name} contains whole batches; pass them one at a time")
        if isinstance(stream, list):  # slicing is faster than iterating
            yield from (stream[start : start + size] for start in range(0, len(stream), size))
            return
        yield [first, *islice(entries, size - 1)]


def _array_slices(array: Any, name: str, size: int, records: bool) -> Iterator[Chunk]:
    if array.ndim != 1:
        raise ValueError(f"{name} must be 1-dimensional, but has shape {array.shape}")
    by_position = getattr(array, "iloc", array)
    for start in range(0, len(array), size):
        chunk = by_position[start : start + size]
        if isinstance(chunk, np.ma.MaskedArray) and np.ma.is_masked(chunk):
            raise ValueError(f"{name} has masked (missing) entries")
        # NumPy would round a pandas column of integers to floats if one of them is missing.
        keep_as_is = records and not isinstance(chunk.dtype, np.dtype)
        yield list(chunk) if keep_as_is else np.asarray(chunk)


def as_item(item: Any) -> Item:
    """Return the built-in int, float, str or bytes that equals ``item``."""
    if isinstance(item, str):
        return str.__str__(item)  # str(item) would give the name of an enumeration's member
    if isinstance(item, bytes):
        return bytes(item)
    if isinstance(item, int | np.integer | np.bool_) and not isinstance(item, np.timedelta64):
        return int(item)
    if isinstance(item, float | np.float32 | np.float16):
        if math.isnan(item):
            raise ValueError("an item is NaN (a missing value), which is not equal to itself")
        return float(item)
    raise TypeError(
        f"an item must be an integer, a float, a string or bytes, not {type(item).__name__}"
    )


def _clean(chunk: Chunk) -> Chunk:
    """Return an array of numbers without NaN, or a list of built-in items."""
    if isinstance(chunk, np.ndarray):
        if chunk.dtype.kind in "OUST":
            return _clean(chunk.tolist())
        as_item(chunk.min() if chunk.dtype.kind == "f" else chunk[0])  # the minimum keeps a NaN
        return chunk
    if isinstance(chunk[0], int | np.integer):
        # Packing succeeds only if every item is an integer that fits; otherwise go on below.
        with suppress(struct.error, TypeError):
            return np.frombuffer(struct.Struct(f"{len(chunk)}q").pack(*chunk), np.int64)
    types = set(map(type, chunk))
    if types <= {float, np.float64}:
        return _clean(np.array(chunk))
    return chunk if types <= {int, str, bytes} else list(map(as_item, chunk))


def item_chunks(items: Iterable[Any], size: int = CHUNK) -> Iterator[Chunk]:
    """Yield the items, validated, as arrays of numbers or lists of built-in items."""
    return map(_clean, slices(items, "items", size))


def _key(item: Item) -> int:
    # The prefixes FF and FE never occur in UTF-8, so the three kinds hash different bytes. Seeds
    # would not do: on short inputs, a change of xxh3's seed is undone by a change of the input.
    if isinstance(item, str):
        return xxh3_64_intdigest(item.encode(errors="surrogatepass"))
    if isinstance(item, bytes):
        return xxh3_64_intdigest(b"\xff" + item)
    if isinstance(item, float) and not item.is_integer():
        return int.from_bytes(struct.pack(">d", item)) ^ _FLOAT_TAG
    whole = int(item)
    if -(2**63) <= whole < 2**63:
        return whole % 2**64
    if 0 < whole < 2**64:
        return whole ^ _UNSIGNED_TAG
    return xxh3_64_intdigest(b"\xfe" + whole.to_bytes(whole.bit_length() // 8 + 1, signed=True))


def _number_keys(numbers: NDArray[Any]) -> Words:
    """``_key`` for a whole array at once."""
    if numbers.dtype.kind != "f":
        keys = numbers.astype(np.int64, copy=False).view(np.uint64)
        if numbers.dtype.kind == "u" and numbers.itemsize == 8:
            keys = np.where(keys < 2**63, keys, keys ^ np.uint64(_UNSIGNED_TAG))
        return keys
    x = numbers.astype(np.float64, copy=False)
    huge = np.abs(x) >= 2.0**63
    whole = np.where(huge, 0, x).astype(np.int64)
    keys = np.where(whole == x, whole.view(np.uint64), x.view(np.uint64) ^ np.uint64(_FLOAT_TAG))
    keys[huge] = np.fromiter(map(_key, x[huge].tolist()), np.uint64)
    return keys


def _keys(chunk: Chunk) -> Words:
    if isinstance(chunk[0], str):
        # Text is the common case, and encoding it validates it; a mixed chunk goes on below.
        with suppress(TypeError, UnicodeEncodeError):
            text = chunk.tolist() if isinstance(chunk, np.ndarray) else chunk
            digests = b"".join(map(xxh3_64_digest, map(str.encode, text)))
            return np.frombuffer(digests, ">u8").astype(np.uint64)
    chunk = _clean(chunk)
    if isinstance(chunk, np.ndarray):
        return _number_keys(chunk)
    return np.fromiter(map(_key, chunk), np.uint64, len(chunk))


def key_chunks(items: Iterable[Any], size: int = CHUNK) -> Iterator[Words]:
    """Yield the items' keys, in arrays that may share the input's memory.

    An integer in [−2⁶³, 2⁶³) is its own key, modulo 2⁶⁴, so no two of them collide. Any other
    item gets a fixed fingerprint, which different items share only by rare accident.
    """
    return map(_keys, slices(items, "items", size))
