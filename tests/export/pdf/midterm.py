"""A paper with every kind of part, sections, a cover and an appendix."""

from pathlib import Path

from quizgen.core.rational import Fraction
from quizgen.problems.arrangement import convert_to_choice
from quizgen.problems.family_loader import read_family
from quizgen.quiz.markdown_text import MarkdownText
from quizgen.quiz.models import Heading, Paper, PaperItem, ProblemOptions, Section, Student
from tests.export.pdf.pdf_helpers import load_builtin_sampler

FAMILY_DIRECTORY = Path(__file__).parents[2] / "data" / "part-families"
MIDTERM_HEADING = Heading(
    "Midterm",
    "Write \\(P(A)\\) in **ink**.",
    cover=MarkdownText("You have 50 minutes.\n\n| Rule | Formula |\n|---|---|\n| Complement | \\(1 - P(A)\\) |"),
    appendix=MarkdownText("### Formula sheet\n\n\\[ \\binom{n}{k} \\]"),
)
PART_POINTS = {"some_head": 1.5, "is_likely": 0.5, "tails": 1, "likely": 1, "no_head": 2, "reason": 2}


def load_problem(name, **params):
    return read_family(FAMILY_DIRECTORY / f"{name}.md").get_checker().check_variant(params)


def load_heads_problem():
    return load_problem("wait-for-heads", p=Fraction(2, 5), tosses=3)


def make_midterm_paper():
    short, long = Section("Short questions"), Section("Long questions", "Show *all* steps.", choose=1)
    part_points = tuple((name, Fraction(int(2 * points), 2)) for name, points in PART_POINTS.items())
    choice = convert_to_choice(load_builtin_sampler("dice-conditional").draw_variant(""), "seed")
    items = (
        PaperItem("board", 1, load_problem("board-name"), ProblemOptions(short, space=0.0)),
        PaperItem("dice", 2, choice, ProblemOptions(short, space=30.0)),
        PaperItem("heads", 8, load_heads_problem(), ProblemOptions(long, part_points, "page")),
        PaperItem("parcel", 8, load_problem("parcel-weight", mean=20, excess=1), ProblemOptions(long)),
    )
    return Paper("K7Q2", Student("s1", "Ada"), 1, items)
