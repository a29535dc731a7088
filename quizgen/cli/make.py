"""Make a different paper for each student, with keys and solutions. Running it again changes nobody's numbers."""

import argparse
from pathlib import Path

from quizgen.cli.options import add_font_option, add_table_options
from quizgen.cli.output import print_notes
from quizgen.core.message_formatting import format_count, format_list
from quizgen.core.number_formatting import format_exact
from quizgen.exams.issue_record_json import RECORD_NAME
from quizgen.services.make import NEW_PAPERS_NAME, make_exam


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments of `quizgen make`."""
    parser.add_argument("quiz_path", metavar="QUIZ", help="the quiz file")
    students = parser.add_mutually_exclusive_group(required=True)
    students.add_argument("--roster", metavar="FILE", help="the class, as CSV, TSV, XLSX, XLS, ODS or a list of names")
    students.add_argument("--versions", metavar="N", type=int, help="make N numbered papers with no names")
    parser.add_argument(
        "--out",
        dest="output_directory",
        metavar="DIR",
        type=Path,
        required=True,
        help="a new directory gives a new quiz",
    )
    parser.add_argument("--seed", metavar="TEXT", help="the same seed gives the same papers; by default a secret one")
    parser.add_argument(
        "--retake", metavar="ID", action="append", default=[], help="give this student a new paper; may be repeated"
    )
    parser.add_argument("--correct", action="store_true", help="take edited families' wording and keys, same numbers")
    add_font_option(parser)
    roster = parser.add_argument_group("reading the roster", "A COLUMN is a heading, or a number that counts from 1.")
    roster.add_argument("--id-column", metavar="COLUMN", help="the column of ids")
    roster.add_argument(
        "--name-column", metavar="COLUMN", action="append", default=[], help="the column of names; repeat to join two"
    )
    roster.add_argument("--section-column", metavar="COLUMN", help="the column by which the key is grouped")
    add_table_options(roster)


def run_command(arguments: argparse.Namespace) -> None:
    """Make or update the exam, and print a summary."""
    exam, directory = make_exam(**vars(arguments), show_progress=True), arguments.output_directory
    papers = f"{format_count(len(exam.paper_codes), 'paper')} of {format_count(exam.problem_count, 'problem')}"
    print(f"{exam.title}\n{papers}, out of {format_exact(exam.max_total)} in all.")
    print(f"In {directory}: {format_list([path.name for path in exam.files])}.")
    print_notes(exam.notes)
    if new_count := len(exam.new_paper_codes):
        print(f"To print only what is new ({format_count(new_count, 'paper')}), use {directory / NEW_PAPERS_NAME}.")
    if exam.is_new:
        print(f"Keep a copy of {RECORD_NAME}: marking and reprinting need it, and git ignores it.")
