"""Print an issued paper again, with its solution, from the record alone."""

import argparse
from pathlib import Path

from quizgen.cli.options import add_font_option
from quizgen.cli.output import print_notes
from quizgen.services.reprint import reprint_papers


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments of `quizgen reprint`."""
    parser.add_argument("directory", metavar="DIR", type=Path, help="the directory that `quizgen make` wrote")
    parser.add_argument("queries", metavar="WHO", nargs="+", help="a paper's code, or a student's id or name")
    parser.add_argument("--out", metavar="FILE", type=Path, help="the PDF to write; by default DIR/reprint-CODE.pdf")
    parser.add_argument("--no-solution", action="store_true", help="print the paper alone, to hand to the student")
    parser.add_argument("--uncorrected", action="store_true", help="print it as it was before any `make --correct`")
    add_font_option(parser)


def run_command(arguments: argparse.Namespace) -> None:
    """Write the requested papers as one PDF, and print whose they are."""
    path, notes = reprint_papers(
        arguments.directory,
        arguments.queries,
        arguments.out,
        include_solutions=not arguments.no_solution,
        uncorrected=arguments.uncorrected,
        fonts=arguments.fonts,
    )
    print_notes([f"Wrote {path}, {'without' if arguments.no_solution else 'with'} solutions.", *notes])
