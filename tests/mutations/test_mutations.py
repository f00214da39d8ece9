"""Break the library on purpose, and require that a result's own check objects.

Each <chapter>.toml beside this file lists plausible mistakes: in ``file``, the text ``old`` becomes
``new``, and a check labelled ``refutes`` must then fail. Snapshots play no part.
"""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
MUTATIONS = [
    pytest.param(listing.stem, mutation, id=f"{listing.stem}: {mutation['name']}")
    for listing in sorted(Path(__file__).parent.glob("*.toml"))
    for mutation in tomllib.loads(listing.read_text(encoding="utf-8"))["mutation"]
]


@pytest.mark.parametrize(("chapter", "mutation"), MUTATIONS)
def test_a_check_refutes_the_mutant(chapter, mutation, tmp_path):
    (page,) = (ROOT / "book").glob(f"*/{chapter}.md")
    shutil.copytree(ROOT / "hdlib", tmp_path / "hdlib", ignore=shutil.ignore_patterns("*.pyc"))
    (tmp_path / "book").mkdir()
    shutil.copy(page, tmp_path / "book")
    shutil.copy(ROOT / "conftest.py", tmp_path)
    file = tmp_path / mutation["file"]
    source = file.read_text(encoding="utf-8")
    assert source.count(mutation["old"]) == 1, "the text to replace must occur exactly once"
    file.write_text(source.replace(mutation["old"], mutation["new"]), encoding="utf-8")

    result = subprocess.run(
        [sys.executable, "-m", "pytest", "--rootdir=.", "--nbval-lax", f"book/{page.name}"],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, [tmp_path, ROOT / "book"]))},
        capture_output=True,
        encoding="utf-8",
    )
    plain = re.sub(r"\x1b\[[\d;]*m", "", result.stdout)
    refuted = re.findall(r"(?m)^Refuted: ([\w-]+): (?!the trap was not)", plain)
    assert mutation["refutes"] in refuted
