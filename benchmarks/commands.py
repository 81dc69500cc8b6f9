"""Runs Askwell's command line in a process of its own, as a user does."""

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


def command_line(project: Path, *arguments: object) -> list[str]:
    return [sys.executable, "-m", "askwell_desktop", "-p", str(project), *map(str, arguments)]


def command_cost(project: Path, *arguments: object) -> Cost:
    began = time.perf_counter()
    with subprocess.Popen(command_line(project, *arguments), stdout=sys.stderr) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"askwell {arguments[0]} failed")
    return Cost(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
