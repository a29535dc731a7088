"""The data of an exam paper, which passes from the issued record to the outputs."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from quizgen.core.catalogues import ENGLISH, Language
from quizgen.core.rational import Fraction, Number
from quizgen.document.nodes import Nodes
from quizgen.problems.checker import Problem
from quizgen.quiz.markdown_text import MarkdownText, convert_plain_text

type WorkingSpace = float | Literal["page"] | None
"""A height in millimetres, which is 0 for `none`; the rest of a page; or None for the default."""


class Heading(NamedTuple):
    """The content and settings that every paper of a quiz shares. `title` is plain text.

    `instructions` is Markdown, unless `has_plain_instructions` is set, as it is for a version 1 record.
    """

    title: str
    instructions: str = ""
    paper_size: Literal["a4", "letter"] = "a4"
    language: Language = ENGLISH
    cover: MarkdownText | None = None
    appendix: MarkdownText | None = None
    has_plain_instructions: bool = False

    @property
    def instruction_nodes(self) -> Nodes:
        """The document tree of `instructions`."""
        if self.has_plain_instructions:
            return convert_plain_text(self.instructions)
        return MarkdownText(self.instructions).nodes


class Section(NamedTuple):
    """A group of consecutive problems, with a unique `title`. A quiz without `sections` has one with an empty title.

    Each student is given `draw` of its problems, and the best `choose` of those count. None means all of them.
    """

    title: str = ""
    instructions: str = ""
    is_shuffled: bool = False
    draw: int | None = None
    choose: int | None = None

    @property
    def instruction_nodes(self) -> Nodes:
        """The document tree of the Markdown `instructions`."""
        return MarkdownText(self.instructions).nodes


class ProblemOptions(NamedTuple):
    """The settings of one problem of a quiz. `part_points` pairs part names with points, or is empty."""

    section: Section = Section()
    part_points: tuple[tuple[str, Fraction], ...] = ()
    space: WorkingSpace = None
    is_choice: bool = False
    allows_expressions: bool = True

    def has_points_for(self, part_names: Iterable[str]) -> bool:
        """Return whether `part_points` names exactly `part_names`."""
        return dict(self.part_points).keys() == set(part_names)

    def divide_points(self, points: Number, part_names: Sequence[str]) -> dict[str, Fraction]:
        """Divide `points` among `part_names`: in proportion to `part_points` if that names them, and else equally."""
        weights = dict(self.part_points)
        if not (self.has_points_for(part_names) and any(weights.values())):
            weights = dict.fromkeys(part_names, Fraction(1))
        total_weight = sum(weights.values(), Fraction(0))
        return {name: points * weights[name] / total_weight for name in part_names}


class Credit(NamedTuple):
    """The share of a part's points that each verdict earns. None means that the answer needs review."""

    rough: Fraction | None = None
    mistake: Fraction | None = Fraction(0)
    follow_through: Fraction | None = None


class Student(NamedTuple):
    """The recipient of a paper. A numbered version has an id and no name."""

    id: str
    name: str = ""
    section: str = ""


class PaperItem(NamedTuple):
    """One problem of a paper. `problem` is as this student sees it, with its options in their printed order."""

    id: str
    points: Number
    problem: Problem
    options: ProblemOptions = ProblemOptions()

    @property
    def part_points(self) -> dict[str, Fraction]:
        """The points of each part, by name."""
        return self.options.divide_points(self.points, [part.name for part in self.problem.parts])


class Paper(NamedTuple):
    """One student's paper, with `items` in printed order. `attempt` is 1, or more for a retake."""

    code: str
    student: Student
    attempt: int
    items: tuple[PaperItem, ...]

    @property
    def max_total(self) -> Fraction:
        """The highest possible total, which allows for `choose`."""
        return compute_total((item.options.section, item.points) for item in self.items)

    def list_sections(self) -> list[tuple[Section, list[tuple[int, PaperItem]]]]:
        """Return each section with its items and their printed numbers, which continue across sections."""
        groups = groupby(enumerate(self.items, 1), lambda entry: entry[1].options.section)
        return [(section, list(entries)) for section, entries in groups]


def compute_total(scores: Iterable[tuple[Section, Number]]) -> Fraction:
    """Sum the score of each problem, counting only the best `choose` or `draw` of each section."""
    by_section: defaultdict[Section, list[Number]] = defaultdict(list)
    for section, score in scores:
        by_section[section].append(score)
    counted = (sorted(group, reverse=True)[: section.choose or section.draw] for section, group in by_section.items())
    return Fraction(sum(score for group in counted for score in group))
