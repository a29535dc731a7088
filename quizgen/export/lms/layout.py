"""Arranges the questions of a bank into the sequence that a student sees: texts, and pools to draw from."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from quizgen.core.catalogues import translate_text
from quizgen.core.rational import Fraction
from quizgen.document.nodes import Element, Nodes
from quizgen.export.lms.models import Bank, Group, Question
from quizgen.quiz.models import Section

_MAX_POOL_TITLE_LENGTH = 200


class Pool(NamedTuple):
    """Questions with their names. The LMS gives each student one of them, which is worth `points`."""

    title: str
    points: Fraction
    questions: list[tuple[str, Question]]


class SectionLayout(NamedTuple):
    """A section of the quiz. `introduction` is empty for a quiz without sections.

    `problem_count` is the number of its problems that each student is given. `is_merged` is set if some
    pools hold several problems.
    """

    section: Section
    introduction: Nodes
    pools: list[Pool]
    problem_count: int
    is_merged: bool


def list_sections(bank: Bank) -> list[SectionLayout]:
    """Return the layout of each section of `bank`."""
    layouts = []
    for section, members in groupby(bank.groups, lambda group: group.options.section):
        all_problems = [list(_iter_pools(group)) for group in members]
        problems = _merge_for_draw(all_problems, section.draw) if section.draw else all_problems
        pools, count = [pool for problem in problems for pool in problem], len(problems)
        layouts.append(
            SectionLayout(section, _render_introduction(section, count), pools, count, count < len(all_problems))
        )
    return layouts


def _iter_pools(group: Group) -> Iterator[Pool]:
    """Yield a pool for each question into which the exporter splits the problem."""
    for index, first in enumerate(group.variants[0].questions):
        questions = [
            (group.format_item_name(item) + first.title_suffix, item.questions[index]) for item in group.variants
        ]
        yield Pool(group.id + first.title_suffix, first.points, questions)


def _merge_for_draw(problems: list[list[Pool]], draw: int) -> list[list[Pool]]:
    """Merge `problems` into `draw` disjoint pools, so that no student gets two variants of one problem.

    An LMS draws from each pool independently, so a problem with several questions cannot share a pool. If there are
    too many of those, return `problems` unchanged.
    """
    unsplit = [pools[0] for pools in problems if len(pools) == 1]
    split = [pools for pools in problems if len(pools) > 1]
    pool_count = draw - len(split)
    if pool_count < 1 or draw == len(problems):
        return problems
    return [[_merge_pools(unsplit[index::pool_count])] for index in range(pool_count)] + split


def _merge_pools(pools: Sequence[Pool]) -> Pool:
    title = " or ".join(pool.title for pool in pools)[:_MAX_POOL_TITLE_LENGTH]
    return Pool(title, pools[0].points, [question for pool in pools for question in pool.questions])


def _render_introduction(section: Section, problem_count: int) -> Nodes:
    if not section.title:
        return ()
    nodes = (Element("h3", (section.title,)), *section.instruction_nodes)
    if section.choose and section.choose < problem_count:
        rule = translate_text("Answer {number} of these {total} problems.", number=section.choose, total=problem_count)
        return (*nodes, Element("p", (rule,)))
    return nodes
