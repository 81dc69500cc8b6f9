"""Runs the command line as a user does, and tells what it cost."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    """Of the command and its workers together."""
    megabytes: float
    """The peak of the largest of those processes."""

    def __str__(self) -> str:
        return f"{self.seconds:.0f} s, {self.cpu_seconds:.0f} CPU-seconds, {self.megabytes:,.0f} MB"


def askwell(project: Path, *arguments: object) -> Cost:
    command, began = [sys.executable, "-m", "askwell_desktop", "-p", project, *arguments], time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=sys.stderr) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"askwell {arguments[0]} failed")
    return Cost(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
