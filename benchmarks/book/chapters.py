"""Run each chapter live, and move every slider: ``python -m benchmarks.book.chapters``."""

import ast
import sys
import time
from pathlib import Path

import jupytext
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

PROBE = """
import resource, time
from ipywidgets import SelectionSlider
from ipywidgets.widgets.widget import _instances
slowest = 0.0
for handle in [w for w in _instances.values() if isinstance(w, SelectionSlider)]:
    for index in range(len(handle.options)):
        start = time.perf_counter()
        handle.index = index
        slowest = max(slowest, time.perf_counter() - start)
slowest, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
"""


def main() -> None:
    print("| Page | Run all, s | Slowest redraw, s | Peak memory, MB |\n|---|--:|--:|--:|")
    for page in [*map(Path, sys.argv[1:])] or sorted(Path("book").glob("*/*.md")):
        notebook = jupytext.read(page, fmt="md:myst")
        if "kernelspec" not in notebook.metadata:
            continue
        client = NotebookClient(notebook)
        with client.setup_kernel():
            start = time.perf_counter()
            for index, cell in enumerate(notebook.cells):
                client.execute_cell(cell, index)
            seconds = time.perf_counter() - start
            notebook.cells.append(new_code_cell(PROBE))
            probe = client.execute_cell(notebook.cells[-1], len(notebook.cells) - 1)
        slowest, megabytes = ast.literal_eval(probe.outputs[-1].data["text/plain"])
        print(f"| {page.stem} | {seconds:.1f} | {slowest:.2f} | {megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    main()
