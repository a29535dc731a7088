"""Time entire processes, alternating with their baseline so that both run under the same load."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple


class Measurement(NamedTuple):
    """One row of the results. `max_ratio` is the target for the ratio of `seconds` to `baseline_seconds`."""

    name: str
    seconds: float
    baseline_name: str
    baseline_seconds: float
    max_ratio: float

    def format_row(self) -> str:
        """Return the measurement as a row of a Markdown table."""
        ratio = self.seconds / self.baseline_seconds
        if self.max_ratio > 1:
            result, target = f"{ratio:.2f}× as long", f"at most {self.max_ratio:g}×"
        else:
            result = f"{1 / ratio:.1f}× as fast"
            target = f"faster than {self.baseline_name}" if self.max_ratio == 1 else f"at least {1 / self.max_ratio:g}×"
        baseline = f"{self.baseline_name}, {_format_duration(self.baseline_seconds)}"
        cells = [self.name, _format_duration(self.seconds), baseline, result, target]
        return f"| {' | '.join(cells)}{'' if ratio <= self.max_ratio else ': **missed**'} |"


def _format_duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.5 else f"{seconds * 1000:.3g} ms"


def time_command(directory: Path, program: str, *arguments: object, cache: Path | None = None) -> float:
    """Run a command in `directory`, and return its wall-clock seconds. The default `cache` is an empty one."""
    command = [shutil.which(program, path=Path(sys.executable).parent) or program, *map(str, arguments)]
    with tempfile.TemporaryDirectory() as empty_cache:
        environment = os.environ | {"QUIZGEN_CACHE": str(cache or empty_cache)}
        start_time = time.perf_counter()
        process = subprocess.run(command, cwd=directory, env=environment, capture_output=True, encoding="utf-8")
        seconds = time.perf_counter() - start_time
    if process.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{process.stdout}{process.stderr}")
    return seconds


def measure_medians(round_count: int, *jobs: Callable[[], float]) -> list[float]:
    """Call `jobs` in turn `round_count` times, and return the median of the seconds that each returns."""
    rounds = [[job() for job in jobs] for _ in range(round_count)]
    return [statistics.median(column) for column in zip(*rounds, strict=True)]
