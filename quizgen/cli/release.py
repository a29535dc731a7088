"""Release the questions of an exam that is over, so that the site may publish them and the exam's own files."""

import argparse
from pathlib import Path

from quizgen.core.message_formatting import format_count, format_list
from quizgen.services.release import release_exam


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments of `quizgen release`."""
    parser.add_argument(
        "exam",
        metavar="DIR_OR_RECORD",
        type=Path,
        help="the directory that `make` wrote, the record that `export` wrote, or an exam id from the ledger",
    )


def run_command(arguments: argparse.Namespace) -> None:
    """Release the exam, and print which of its files the site may publish."""
    ledger_path, files, question_count, shared_count = release_exam(arguments.exam)
    if question_count is None:
        print(f"Released the questions of exam {arguments.exam}. Commit {ledger_path}.")
        return
    print(f"Released {format_count(question_count, 'question')} of {arguments.exam}. Commit {ledger_path}.")
    if shared_count:
        print(
            f"Another exam still reserves {shared_count:,} of them, so the site cannot publish this exam's files yet."
        )
    else:
        print(f"The site may now publish these files, unchanged: {format_list([path.name for path in files], None)}.")
