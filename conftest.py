"""Run each MyST notebook under nbval, comparing its text outputs with a reviewed snapshot.

nbval compares nothing in a notebook that has never been run, which is what a MyST file converts
to. So the expected text lives in tests/snapshots and is attached to the cells here.
"""

import os
import re
from collections import defaultdict

import jupytext
import pytest
from _ext.sockets import use_socket_files
from nbformat.v4 import new_output
from nbval.plugin import IPyNbCell, IPyNbFile

CELL_MARK = "■ "


def pytest_addoption(parser):
    parser.addoption(
        "--update-snapshots", action="store_true", help="rewrite the chapters' expected outputs"
    )


def pytest_configure(config):
    config.option.nbval_current_env = True
    if os.name == "posix":
        use_socket_files()


def pytest_collect_file(file_path, parent):
    in_book = file_path.suffix == ".md" and file_path.is_relative_to(
        parent.config.rootpath / "book"
    )
    if in_book and "{code-cell}" in file_path.read_text(encoding="utf-8"):
        return Chapter.from_parent(parent, path=file_path)


def text_of(outputs):
    texts = (out.get("text") or out["data"].get("text/plain", "") for out in outputs)
    return "".join(line.rstrip() + "\n" for text in texts for line in text.splitlines())


def as_stream(text):
    return [new_output("stream", name="stdout", text=text)]


class Chapter(IPyNbFile):
    def collect(self):
        root = self.config.rootpath
        name = self.path.relative_to(root / "book").with_suffix(".txt")
        self.snapshot = root / "tests" / "snapshots" / name
        self.nb = jupytext.read(self.path, fmt="md:myst")
        self.cells = [cell for cell in self.nb.cells if cell.cell_type == "code"]
        self.texts = []
        self.comparing = not (self.config.option.update_snapshots or self.config.option.nbval_lax)
        expected = self.read_snapshot() if self.comparing else [""] * len(self.cells)
        for number, (cell, text) in enumerate(zip(self.cells, expected, strict=True)):
            cell.execution_count, cell.outputs = number + 1, as_stream(text)
            options = defaultdict(bool, check=True)
            yield Cell.from_parent(
                self, name=f"Cell {number}", cell_num=number, cell=cell, options=options
            )

    def read_snapshot(self):
        remedy = "run `make snapshots` and review the result"
        if not self.snapshot.exists():
            raise self.CollectError(f"{self.path.name} has no snapshot; {remedy}")
        texts = re.split(f"(?m)^{CELL_MARK}.*\n", self.snapshot.read_text(encoding="utf-8"))[1:]
        if len(texts) != len(self.cells):
            raise self.CollectError(
                f"{self.path.name} has {len(self.cells)} cells, its snapshot {len(texts)}; {remedy}"
            )
        return texts

    def setup(self):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(os, "environ", {**os.environ, "HDLIB_STATIC": "1"})
            super().setup()

    def teardown(self):
        super().teardown()
        if self.config.option.update_snapshots and len(self.texts) == len(self.cells):
            headings = (cell.source.partition("\n")[0].rstrip() for cell in self.cells)
            sections = (f"{CELL_MARK}{h}\n{t}" for h, t in zip(headings, self.texts, strict=True))
            self.snapshot.parent.mkdir(parents=True, exist_ok=True)
            self.snapshot.write_text("".join(sections), encoding="utf-8")


class Cell(IPyNbCell):
    def setup(self):
        self.output_timeout = 60  # nbval's 5 s is too short for a busy machine

    def compare_outputs(self, test, ref, skip_compare=None):
        if warnings := [out for out in test if out.get("name") == "stderr"]:
            self.raise_cell_error("Cell wrote to stderr", text_of(warnings))
        self.parent.texts.append(text_of(test))
        return not self.parent.comparing or super().compare_outputs(as_stream(text_of(test)), ref)
