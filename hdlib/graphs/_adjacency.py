"""Between adjacency matrices, which readers pass and receive, and lists of edges."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from hdlib._validation import Matrix, as_dense_or_sparse, as_integer, as_vector

Integers: TypeAlias = NDArray[np.int64]
Indices: TypeAlias = NDArray[np.signedinteger[Any]]  # 32 or 64 bits wide

# Vertices are numbered in 32 bits, so that a pair of them fits in 64.
MAX_VERTICES = 2**31 - 1


def as_edges(adjacency: Matrix) -> tuple[int, Indices, Indices]:
    """Return ``(n, u, v)`` for a simple undirected graph: its edges u < v, in increasing order."""
    if hasattr(adjacency, "is_directed"):  # NumPy would read a graph object as a list of vertices
        raise TypeError(
            "adjacency must be a matrix, but is a graph object; "
            "for NetworkX, pass networkx.to_scipy_sparse_array(G, weight=None)"
        )
    A = as_dense_or_sparse(adjacency, "adjacency")
    n = as_integer(A.shape[0], "the number of vertices", at_most=MAX_VERTICES)
    if A.shape != (n, n):
        raise ValueError(f"adjacency must be a square matrix, but has shape {A.shape}")
    if isinstance(A, np.ndarray):
        rows, columns = np.divmod(np.flatnonzero(A != 0), n)
        entries = A[rows, columns]
    else:
        (rows, columns), entries = (pairs := A.tocoo(copy=False)).coords, pairs.data
    if not (ones := entries == 1).all():
        if len(others := entries[~ones & (entries != 0)]):
            raise ValueError(
                f"adjacency must hold only 0 and 1, but holds {others[0]}; "
                "to ignore weights and repeated edges, pass adjacency != 0"
            )
        rows, columns = rows[ones], columns[ones]
    above, below = np.flatnonzero(rows < columns), np.flatnonzero(rows > columns)
    if len(above) + len(below) < len(rows):
        vertex = rows[rows == columns][0]
        raise ValueError(f"adjacency must have a zero diagonal, but vertex {vertex} has a loop")
    u, v = rows.take(above), columns.take(above)
    edges, mirrored = pack(n, u, v), pack(n, columns.take(below), rows.take(below))
    mirrored.sort()
    if not np.array_equal(edges, mirrored):
        i, j = (end[0] for end in unpack(n, np.setxor1d(edges, mirrored).astype(np.int64)))
        raise ValueError(
            f"adjacency must be symmetric, but entries ({i}, {j}) and ({j}, {i}) differ"
        )
    return n, u, v


def as_degrees(degrees: ArrayLike) -> Integers:
    """Return one non-negative integer for each vertex."""
    d = as_vector(degrees, "degrees")
    if len(bad := d[(d < 0) | (d > MAX_VERTICES) | (d != np.floor(d))]):
        raise ValueError(f"degrees must be integers from 0 to {MAX_VERTICES}, but one is {bad[0]}")
    return d.astype(np.int64)


def pack(n: int, tails: Indices, heads: Indices) -> Indices:
    """One integer for each pair of vertices, which sorts by tail and then by head."""
    bits = n.bit_length()
    width = np.int32 if 2 * bits < 32 else np.int64  # short keys sort twice as fast
    keys: Indices = np.left_shift(tails, bits, dtype=width)
    keys |= heads
    return keys


def unpack(n: int, keys: Indices) -> tuple[Indices, Indices]:
    """Return the tails and heads that ``pack`` joined. The tails overwrite ``keys``."""
    bits = n.bit_length()
    heads = keys.astype(np.int32)
    heads &= 2**bits - 1
    keys >>= bits
    return keys, heads


def symmetric(n: int, u: Indices, v: Indices) -> sparse.csr_array:
    """The adjacency matrix of distinct edges u < v. If they are in order, no row needs sorting."""
    rows, columns = (np.concatenate(ends, dtype=np.int32) for ends in ([v, u], [u, v]))
    A = sparse.csr_array((np.ones(len(rows), bool), (rows, columns)), shape=(n, n))
    A.data = np.ones(A.nnz, np.int64)  # so that a reader's A @ A does not overflow
    return A


def from_edges(n: int, u: Integers, v: Integers) -> sparse.csr_array:
    """Like ``symmetric``, but for ends in either order, and loops and repeats are dropped."""
    edges = np.sort(pack(n, np.minimum(u, v), np.maximum(u, v))[u != v])
    return symmetric(n, *unpack(n, edges[np.diff(edges, prepend=-1) > 0]))
