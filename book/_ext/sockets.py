"""Talk to kernels through socket files. Kernels that start together can pick the same TCP port."""

import secrets
import tempfile
from pathlib import Path
from typing import Any

from jupyter_client.manager import KernelManager

_initialize = KernelManager.__init__


def _with_socket_files(manager: KernelManager, **options: Any) -> None:
    name = Path(tempfile.gettempdir(), f"kernel-{secrets.token_hex(8)}")
    _initialize(manager, **options, transport="ipc", ip=str(name))


def use_socket_files() -> None:
    KernelManager.__init__ = _with_socket_files  # type: ignore[method-assign, assignment]
