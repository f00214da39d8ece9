"""Numerical steps that several parts share: exact rescaling, blocks of rows, and signs."""

import math

import numpy as np
from scipy import sparse

from hdlib._validation import Array

BLOCK_ENTRIES = 2**18
# Up to this many multiplications, OpenBLAS forms a product without first copying the matrices.
SMALL_PRODUCT = 960_000


def rescaled(A: Array | sparse.csr_array) -> tuple[Array | sparse.csr_array, int]:
    """Return A/2ᵉ and e, chosen so that squares of the large entries stay far inside range."""
    entries = A.ravel("K") if isinstance(A, np.ndarray) else A.data
    with np.errstate(over="ignore"):
        if 1e-50 < entries @ entries < 1e50:
            return A, 0
    _, e = math.frexp(max(entries.max(initial=0), -entries.min(initial=0)))
    if isinstance(A, np.ndarray):
        return np.ldexp(A, -e), e
    return sparse.csr_array((np.ldexp(A.data, -e), A.indices, A.indptr), shape=A.shape), e


def row_blocks(rows: int, columns: int, entries: int = BLOCK_ENTRIES) -> list[slice]:
    """Cut a matrix of this shape into bands of rows that fit in the processor's cache."""
    height = max(16, entries // columns)
    return [slice(start, min(start + height, rows)) for start in range(0, rows, height)]


def leading_signs(V: Array) -> Array:
    """The sign of the largest entry in each row of V; of the first of them, if several tie."""
    size = np.abs(V)
    first = (size >= (1 - 1e-6) * size.max(axis=1, keepdims=True)).argmax(axis=1)
    return np.sign(V[np.arange(len(V)), first])
