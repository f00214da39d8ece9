"""The build is strict, stays strict on a rerun, and never shows a stale number."""

import os
import re

import pytest

THEOREM = "```{prf:theorem} A title\n:label: thm-a\n\nIt is so.\n```\n"
SOLVED = """```{exercise} A task
:label: exr-a

Find the password.
```

```{solution-start} exr-a
```

It is swordfish.

```{code-cell} ipython3
print("sword" + "fish")
```

```{solution-end}
```
"""


def executed(result):
    assert result.returncode == 0, result.stdout
    return set(re.findall(r"(\w+)\.md: Executed notebook", result.stdout))


def test_an_edit_reruns_exactly_the_pages_that_can_depend_on_it(book):
    module = book.root / "hdlib/leaf.py"
    module.write_text("VALUE = 11111\n")
    (book.root / "hdlib/branch.py").write_text("from hdlib.leaf import VALUE\n")
    book.write("a", "", "from hdlib import branch\nprint(branch.VALUE)")
    book.write("b", "", "print('unrelated')")
    assert executed(book.build()) == {"a", "b"}

    module.write_text("VALUE = 222222\n")
    os.utime(module, (0, 0))  # as when an old copy of a file is put back
    assert executed(book.build()) == {"a"}
    assert "222222" in book.html("a")

    book.write("b", "", "print('edited')")
    assert executed(book.build()) == {"b"}


def test_every_kind_of_warning_fails_a_parallel_build_and_fails_it_again(book):
    book.write("reference", "See {prf:ref}`thm-missing`.")
    book.write("formula", r"Take $\nosuchmacro$.")
    book.write("warning", "", "import warnings; warnings.warn('a doubtful number')")
    book.write("one", THEOREM)
    book.write("two", THEOREM)
    book.write("ledger", "```{ledger}\n```")
    assert "duplicate label" in book.build(BOOK_JOBS="2").stdout
    book.write("two", "")
    for _ in range(2):
        result = book.build(BOOK_JOBS="2")
        assert result.returncode != 0
        for cause in ("thm-missing", "bad formula", "stderr was", "has no check"):
            assert cause in result.stdout


def test_an_error_at_one_slider_position_fails_the_build_and_fails_it_again(book):
    cell = "slider({'a': [1, 0]}, 'A plot that fails at its end')(lambda ax, a: str(1 / a))"
    book.write("a", "", "from hdlib.notebook import slider", cell)
    for _ in range(2):
        result = book.build()
        assert result.returncode != 0
        assert "ZeroDivisionError" in result.stdout


def test_removing_a_result_breaks_the_untouched_page_that_cites_it(book):
    book.write("a", THEOREM)
    book.write("b", "See {prf:ref}`thm-a`.")
    executed(book.build())
    assert "Theorem 1.1" in book.html("b")
    book.write("a", "Nothing.")
    assert book.build().returncode != 0


def test_the_switches_for_solutions_and_for_binder(book):
    def spoilers(folder):
        files = (file for file in (book.root / "_build" / folder).rglob("*") if file.is_file())
        return {file.suffix for file in files if b"swordfish" in file.read_bytes()}

    book.write("a", f"```{{code-cell}} ipython3\nx = 1\n```\n\n{SOLVED}")
    executed(book.build(BOOK_REPO_URL="https://github.com/OWNER/NAME"))
    assert spoilers("html") == {".html", ".ipynb", ".js"}
    assert "mybinder.org/v2/gh/OWNER/NAME/HEAD?urlpath=lab/tree/book/a.md" in book.html("a")

    executed(book.build(BOOK_SOLUTIONS="no"))
    executed(book.build("--builder", "latex", BOOK_SOLUTIONS="no"))
    assert spoilers("html") == spoilers("latex") == set()
    assert "Find the password" in book.html("a")
    assert "Find the password" in (book.root / "_build/latex/book.tex").read_text(encoding="utf-8")
    assert "binder" not in book.html("a").lower()


def test_text_from_a_cell_stays_text(book):
    cell = """from hdlib.notebook import check, slider
tag = '"><script>alert(1)</script>'
check.equal("thm-a", tag, 1, 1)
slider({tag: [tag, "b"]}, f"Alt text with {tag} in it")(lambda ax, a: tag)"""
    book.write("a", THEOREM, cell)
    book.write("ledger", "```{ledger}\n```")
    executed(book.build())
    for page in ("a", "ledger"):
        assert "&lt;script&gt;alert" in book.html(page)
        assert "<script>alert" not in book.html(page)
    assert "base64" not in book.html("a")


def test_forked_kernels_are_separate_and_see_the_present_library(book):
    module = book.root / "hdlib/leaf.py"
    cell = """import os, numpy
from hdlib.leaf import VALUE
numpy.visits = getattr(numpy, "visits", 0) + 1
print(VALUE, numpy.visits, os.path.basename(os.getcwd()))"""
    for name in "abcd":
        book.write(name, "", cell)
    for value in (11111, 222222):
        module.write_text(f"VALUE = {value}\n")
        assert executed(book.build(BOOK_JOBS="2")) == set("abcd")
        assert all(f"{value} 1 book" in book.html(name) for name in "abcd")


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("import os; os._exit(1)", "Kernel died"),
        ("1 / 0", "ZeroDivisionError"),
        ("import matplotlib.pyplot as plt; plt.plot([0, 1]);", "no alt text"),
    ],
)
def test_a_fault_in_a_forked_kernel_fails_the_build(book, cell, cause):
    book.write("a", "", cell)
    book.write("b", "", "print('fine')")
    result = book.build(BOOK_JOBS="2")
    assert result.returncode != 0
    assert cause in result.stdout
