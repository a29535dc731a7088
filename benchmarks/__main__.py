"""Time every interface against its baseline, and print the table of the manual's Speed page."""

import argparse
import compileall
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import quizgen
from benchmarks import classes, sites, solver
from benchmarks.timing import Measurement, measure_medians, time_command


def measure_solver(_: Path) -> Iterator[Measurement]:
    """Compare the solver with the faster of its peers."""
    for name, seconds, peer, peer_seconds in solver.measure_cases():
        yield Measurement(f"Solver: {name}", seconds, peer, peer_seconds, 0.5)


def measure_startup(directory: Path) -> Iterator[Measurement]:
    """Compare short commands with importing Markdown."""
    (directory / "model.txt").write_text("a = die(6)\nb = die(6)\np = P(a == 3, given=a + b <= 5)\n", encoding="utf-8")
    calls = ["--help", "solve model.txt", "show coin-posterior", "show dice-conditional", "show odds-table"]
    jobs = [partial(time_command, directory, "quizgen", *call.split()) for call in calls]
    *durations, baseline = measure_medians(
        21, *jobs, partial(time_command, directory, "python", "-c", "import markdown")
    )
    for call, seconds in zip(calls, durations, strict=True):
        yield Measurement(f"`quizgen {call}`", seconds, "`import markdown`", baseline, 2)


def main() -> None:
    """Run the selected groups, each in a temporary directory, which also receives any ledger."""
    groups = {
        "solving": measure_solver,
        "starting": measure_startup,
        "exports": classes.measure_exports,
        "papers": classes.measure_papers,
        "course": sites.measure_course,
        "growth": sites.measure_growth,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=groups, default=groups)
    group_names = parser.parse_args().only
    # pip has compiled the baselines, but not an editable install, which PYTHONDONTWRITEBYTECODE would leave as source.
    compileall.compile_dir(Path(quizgen.__file__).parent, quiet=1)
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    print("| Work | quizgen | Baseline | Result | Target |\n|---|--:|---|---|---|")
    for name in group_names:
        with tempfile.TemporaryDirectory() as directory:
            for measurement in groups[name](Path(directory)):
                print(measurement.format_row(), flush=True)


if __name__ == "__main__":
    main()
