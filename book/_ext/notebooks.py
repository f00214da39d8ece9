"""Give each chapter a downloadable notebook and, if the book is hosted, a Binder link."""

import os
import re
import subprocess
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jupytext
from sphinx.application import Sphinx
from sphinx.errors import ConfigError

from _ext.edition import this_edition

_HOSTED = re.compile(
    r"(?:(?:https?|ssh|git)://(?:[^/]*@)?(?P<host>[\w-]+(?:\.[\w-]+)+)(?P<port>:\d+)?/"
    r"|[\w.-]+@(?P<ssh_host>[\w-]+(?:\.[\w-]+)+):)"
    r"(?P<path>[\w.~/-]+?)(?:\.git)?/?"
)


def binder_base(repository: str, ref: str) -> str | None:
    """Binder's address for a hosted repository, without any credentials; None for a local one."""
    match = _HOSTED.fullmatch(repository.strip())
    if not match:
        return None
    host, path = (match["host"] or match["ssh_host"]).lower().removeprefix("www."), match["path"]
    port = match["port"] if match["port"] and repository.startswith("http") else ""
    specs = {"github.com": f"gh/{path}", "gitlab.com": f"gl/{quote(path, safe='')}"}
    spec = specs.get(host, "git/" + quote(f"https://{host}{port}/{path}", safe=""))
    return f"https://mybinder.org/v2/{spec}/{quote(ref, safe='')}"


def find_binder(root: Path) -> str | None:
    ref = os.environ.get("BOOK_REPO_REF") or "HEAD"
    if given := os.environ.get("BOOK_REPO_URL"):
        if base := binder_base(given, ref):
            return base
        raise ConfigError("BOOK_REPO_URL must be a hosted repository: https://HOST/OWNER/NAME")
    if not (root / ".git").exists():
        return None
    remote = subprocess.run(["git", "ls-remote", "--get-url"], cwd=root, capture_output=True)
    return binder_base(remote.stdout.decode(), ref)


def offer(app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    if doctree is None or page == app.config.root_doc or "kernelspec" not in app.env.metadata[page]:
        return
    text = this_edition(Path(app.env.doc2path(page)).read_text(encoding="utf-8"))
    notebook = jupytext.reads(text, fmt="md:myst")
    del notebook.metadata["jupytext"]
    context["notebook_file"] = f"_sources/{page}.ipynb"
    file = Path(app.outdir, context["notebook_file"])
    file.parent.mkdir(parents=True, exist_ok=True)
    jupytext.write(notebook, file)
    if base := context["binder_base"]:
        context["binder_url"] = f"{base}?urlpath=lab/tree/{page}.md"


def note_binder(app: Sphinx) -> None:
    app.config.html_context["binder_base"] = find_binder(Path(app.srcdir))


def register(app: Sphinx) -> None:
    app.connect("builder-inited", note_binder)
    app.connect("html-page-context", offer)
