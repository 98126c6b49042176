"""Time a command and watch the memory of all its processes. Linux only."""

import os
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

SAMPLE_SECONDS = 0.25


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_bytes: int
    processor_seconds: float

    def __str__(self) -> str:
        times = f"{self.seconds:.1f} s ({self.processor_seconds:.1f} s of CPU)"
        return f"{times}, {self.peak_bytes / 1e6:,.0f} MB of memory"


def measure(command: Sequence[str | Path], env: Mapping[str, str]) -> Cost:
    os.sync()  # What the last step wrote must not be charged to this one.
    started, peak, used = time.perf_counter(), 0, _processor_seconds()
    with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL) as process:
        while process.returncode is None:
            with suppress(subprocess.TimeoutExpired):
                process.wait(SAMPLE_SECONDS)
            peak = max(peak, _resident_bytes(process.pid))
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(time.perf_counter() - started, peak, _processor_seconds() - used)


def _processor_seconds() -> float:
    """Of the child processes that have ended."""
    return os.times().children_user + os.times().children_system


def _resident_bytes(pid: int) -> int:
    """Summed over the process and its descendants, so shared pages count more than once."""
    with suppress(OSError, StopIteration):
        status = Path(f"/proc/{pid}/status").read_text().splitlines()
        own = int(next(line for line in status if line.startswith("VmRSS")).split()[1]) * 1024
        lists = Path(f"/proc/{pid}/task").glob("*/children")
        children = [int(child) for each in lists for child in each.read_text().split()]
        return own + sum(map(_resident_bytes, children))
    return 0


def folder_bytes(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
