"""Time and peak memory for one race. Memory is read from /proc, so this needs Linux."""

import ctypes
import gc
import re
import statistics
import time
import timeit
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.race import Race

MIN_ROUNDS, MAX_ROUNDS, SECONDS_PER_RACE = 3, 41, 2.0


@dataclass(frozen=True)
class Result:
    seconds: float
    megabytes: float
    peer: str | None = None
    peer_seconds: float = 0.0
    peer_megabytes: float = 0.0


def peak_resident_megabytes() -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def watch(call: Callable[[], Any]) -> tuple[Any, float, float]:
    """A call's answer, its seconds, and how far it raised the process's resident memory."""
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before, start = peak_resident_megabytes(), time.perf_counter()
    answer = call()
    return answer, time.perf_counter() - start, max(peak_resident_megabytes() - before, 0.0)


def measure(race: Race, *, alone: bool) -> Result:
    """Verify first; then take the median time of interleaved rounds."""
    if alone:
        # The first run is not timed: on a virtual machine, memory is slow until it has been used.
        megabytes = watch(race.ours)[2]
        return Result(statistics.median(timeit.repeat(race.ours, number=1, repeat=3)), megabytes)
    ours, _, megabytes = watch(race.ours)
    first, memory = {}, {}
    for name, call in race.peers.items():
        theirs, first[name], memory[name] = watch(call)
        race.verify(ours, theirs)
    # A peer that is far behind another needs no second run.
    rivals = [name for name in first if first[name] < 3 * min(first.values()) + 0.5]
    calls = {"hdlib": race.ours, **{name: race.peers[name] for name in rivals}}
    times: dict[str, list[float]] = {name: [] for name in calls}
    deadline = time.perf_counter() + SECONDS_PER_RACE
    for done in range(MAX_ROUNDS):
        if done >= MIN_ROUNDS and time.perf_counter() > deadline:
            break
        for name, call in calls.items():
            start = time.perf_counter()
            call()
            times[name].append(time.perf_counter() - start)
    medians = {name: statistics.median(values) for name, values in times.items()}
    fastest = min(rivals, key=medians.__getitem__)
    return Result(medians["hdlib"], megabytes, fastest, medians[fastest], memory[fastest])
