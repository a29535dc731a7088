"""Write a small course that builds and prints as it stands. No existing file is ever overwritten."""

import argparse
from pathlib import Path

from quizgen.services.scaffolding import init_course


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments of `quizgen init`."""
    parser.add_argument("directory", metavar="DIR", type=Path, help="where to write the course")


def run_command(arguments: argparse.Namespace) -> None:
    """Write the course, and suggest the next commands."""
    init_course(arguments.directory)
    print(f"Wrote a course in {arguments.directory}. In that directory, try:")
    print("  mkdocs serve\n  quizgen make quiz.yml --roster roster.csv --out exams/quiz-1")
