"""Fork each chapter's kernel from a process that has already imported the large libraries.

Those imports would otherwise be nearly half of a chapter's time. Each chapter still has a process
of its own and imports hdlib afresh, and the tests run every chapter in an ordinary kernel.
"""

import asyncio
import gc
import importlib
import multiprocessing
import os
from typing import Any

from jupyter_client.provisioning import local_provisioner

LIBRARIES = (
    "ipykernel.kernelapp",
    "matplotlib.backends.backend_agg",
    "matplotlib.figure",
    "networkx",
    "scipy.stats",
    "sklearn.datasets",
)


class ForkedKernel:
    """As much of ``subprocess.Popen`` as Jupyter uses."""

    stdin = stdout = stderr = None

    def __init__(self, command: list[str], *, cwd: str, **_: Any) -> None:
        options = command[command.index("-f") :]
        self.process = multiprocessing.get_context("fork").Process(
            target=serve, args=(options, cwd)
        )
        self.process.start()
        self.pid = self.process.pid or 0
        os.setpgid(self.pid, self.pid)  # Jupyter signals the kernel's whole group

    def poll(self) -> int | None:
        return self.process.exitcode

    def wait(self) -> int | None:
        self.process.join()
        return self.process.exitcode

    def send_signal(self, number: int) -> None:
        if self.poll() is None:
            os.kill(self.pid, number)


def serve(options: list[str], folder: str) -> None:
    from ipykernel.kernelapp import IPKernelApp

    os.chdir(folder)
    gc.freeze()  # what came from the parent need never be scanned
    asyncio.set_event_loop(asyncio.new_event_loop())  # the old one is shared with the parent
    IPKernelApp.launch_instance(options, parent_handle=os.getppid())


def use_warm_kernels() -> None:
    # A kernel sets this as it starts, but Matplotlib reads it when it is imported.
    os.environ.setdefault("MPLBACKEND", "module://matplotlib_inline.backend_inline")
    for name in LIBRARIES:
        importlib.import_module(name)
    local_provisioner.launch_kernel = ForkedKernel  # type: ignore[assignment]
