"""Write a question bank for Moodle or Canvas, with a record beside it from which the bank can be made again."""

import argparse
from pathlib import Path

from quizgen.core.errors import UsageError
from quizgen.core.message_formatting import format_count, pluralize
from quizgen.core.number_formatting import format_exact
from quizgen.export.lms.exporters import TARGETS
from quizgen.services.export import ExportResult, export_bank, reexport_bank


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments of `quizgen export`."""
    parser.add_argument("quiz", metavar="QUIZ", type=Path, nargs="?", help="the quiz file")
    parser.add_argument("--to", type=str.lower, choices=TARGETS, help="the LMS")
    parser.add_argument("--variants", metavar="N", type=int, help="how many variants of each problem")
    parser.add_argument("--out", metavar="FILE", type=Path, required=True, help="a .xml file, or for Canvas a .zip")
    parser.add_argument("--seed", metavar="TEXT", help="by default a secret one, which is kept in the record")
    parser.add_argument("--again", metavar="RECORD", type=Path, help="make an earlier bank again, from its record")


def run_command(arguments: argparse.Namespace) -> None:
    """Export a quiz or a record, and print what was written."""
    required = {"QUIZ": arguments.quiz, "--to": arguments.to, "--variants": arguments.variants}
    if arguments.again:
        if any(value is not None for value in (*required.values(), arguments.seed)):
            raise UsageError("--again takes everything from the record, so give only --out with it.")
        result = reexport_bank(arguments.again, arguments.out)
        print(f"{_format_heading(result)} again, with every key checked against the record.")
        _print_limitations(result)
    elif missing := [name for name, value in required.items() if value is None]:
        raise UsageError(f"the following arguments are required: {', '.join(missing)}")
    else:
        result = export_bank(
            arguments.quiz, arguments.out, to=arguments.to, variants=arguments.variants, seed=arguments.seed
        )
        _print_summary(result)
    for note in result.notes:
        print(note)


def _format_heading(result: ExportResult) -> str:
    return f"Wrote {result.path} for {TARGETS[result.target].NAME}: bank {result.code}"


def _print_limitations(result: ExportResult) -> None:
    for limitation in result.limitations:
        print(limitation)


def _print_summary(result: ExportResult) -> None:
    has_unverified_keys = any(problem.unverified_parts for problem in result.problems)
    print(f"{_format_heading(result)}, with every key checked{' except the unverified ones' * has_unverified_keys}.")
    for problem in result.problems:
        points = f"{format_exact(problem.points)} {pluralize(problem.points, 'point')}"
        shared = f"{problem.shared_count:,} shared with another problem" if problem.shared_count else ""
        unverified = ", ".join(f"`{name}` is unverified" for name in problem.unverified_parts)
        details = [
            f"{format_count(problem.variant_count, 'variant')}, {points}",
            problem.exclusions,
            shared,
            unverified,
        ]
        print(f"  {problem.id}: {'; '.join(filter(None, details))}")
    if any(problem.shared_count for problem in result.problems):
        print("Variants ran short, so a student may meet a shared one twice. Ask for fewer, or widen the family.")
    _print_limitations(result)
    print(TARGETS[result.target].IMPORT_INSTRUCTIONS)
    print(f"Keep {result.record_path}: it holds the seed and the keys, and `--again` makes this bank from it.")
    print(f"Both files are listed in {result.path.with_name('.gitignore')}.")
