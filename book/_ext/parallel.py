"""Execute and write pages on ``BOOK_JOBS`` cores, which ``jupyter-book`` cannot ask for."""

import functools
import os
from collections.abc import Sequence
from typing import Any

import sphinx.builders
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import SphinxParallelError
from sphinx.util import logging
from sphinx_proof.domain import ProofDomain

from _ext.boxes import exercises, statements
from _ext.sockets import use_socket_files
from _ext.warm_kernels import use_warm_kernels

logger = logging.getLogger(__name__)


def one_page_each(docnames: Sequence[str], nproc: int) -> list[list[str]]:
    return [[docname] for docname in docnames]


def prepare(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    # This extension only renumbers the contents, after reading, but does not declare itself safe.
    if numbering := app.extensions.get("sphinx_multitoc_numbering"):
        numbering.parallel_read_safe = True
    # Sphinx takes waiting pages from the end, so the short ones are left to even out the finish.
    docnames.sort(key=lambda doc: os.path.getsize(env.doc2path(doc)))
    if app.parallel > 1 and len(docnames) > 1:
        use_socket_files()
        use_warm_kernels()
        # Sphinx thinks five pages too few to share out, but ours take seconds each.
        builder: Any = app.builder
        builder._read_serial = functools.partial(builder._read_parallel, nproc=app.parallel)


def warn_of_duplicates(
    app: Sphinx, env: BuildEnvironment, docnames: list[str], other: BuildEnvironment
) -> None:
    """sphinx-proof and sphinx-exercise only see the duplicate labels within one process."""
    for registry in (statements, exercises):
        known = registry(env)
        for label, entry in registry(other).items():
            if label in known and known[label]["docname"] != entry["docname"]:
                message = f"duplicate label {label!r}, also in {known[label]['docname']}"
                logger.warning(message, location=(entry["docname"], None))


def register(app: Sphinx) -> None:
    # One process more than there are cores, since each waits at times for a kernel or for Sphinx.
    cores = int(os.environ.get("BOOK_JOBS", 1))
    app.parallel = cores + 1 if cores > 1 else 1
    # Sphinx's batches of ten pages would leave one process with most of the work.
    sphinx.builders.make_chunks = one_page_each  # type: ignore[assignment]
    # The domain keeps its data in the environment, which sphinx-proof merges itself.
    ProofDomain.merge_domaindata = lambda *_: None
    # Otherwise a failing cell would be reported by its page's name alone.
    SphinxParallelError.__str__ = lambda self: self.traceback  # type: ignore[method-assign]
    app.connect("env-before-read-docs", prepare)
    app.connect("env-merge-info", warn_of_duplicates, priority=100)
