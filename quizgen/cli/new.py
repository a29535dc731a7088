"""Start a family in families/ or exam-families/, blank or as a copy of another."""

import argparse

from quizgen.problems.family_loader import EXAM_FAMILIES
from quizgen.services.scaffolding import create_family


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments of `quizgen new`."""
    parser.add_argument("name", metavar="NAME", help="the new family's name, such as two-cards")
    parser.add_argument("--from", dest="original", metavar="FAMILY", help="a family to copy, by name or file")
    parser.add_argument(
        "--exam-only", action="store_true", help=f"write it to {EXAM_FAMILIES}/, which git and the site never see"
    )


def run_command(arguments: argparse.Namespace) -> None:
    """Write the family, and suggest the next commands."""
    path = create_family(**vars(arguments))
    print(f"Wrote {path}. Edit it, then try:\n  quizgen check {path.stem}\n  quizgen show {path.stem} --page")
