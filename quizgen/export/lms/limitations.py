"""Describes, for the summary of an export, each setting of the quiz that the LMS does not reproduce."""

from collections.abc import Iterator

from quizgen.core.message_formatting import format_count, format_list, pluralize
from quizgen.core.number_formatting import format_exact
from quizgen.core.rational import Fraction
from quizgen.export.lms.layout import SectionLayout, list_sections
from quizgen.export.lms.models import Bank, Exporter


def describe_limitations(bank: Bank, exporter: Exporter) -> Iterator[str]:
    """Yield one line for each limitation that affects `bank`."""
    lms_name = exporter.NAME
    for group in bank.groups:
        if names := group.variants[0].essay_parts:
            outcome = pluralize(len(names), "it is an essay question", "they are essay questions")
            yield (
                f"{lms_name} cannot mark {format_list([f'`{name}`' for name in names])} in `{group.id}`, so {outcome}, "
                "with the key or rubric as feedback. Mark by hand."
            )
    if bank.credit.follow_through:
        yield f"{lms_name} gives no `credit` for `follow_through`: it marks each part on its own."
    for layout in list_sections(bank):
        yield from _describe_section(layout, lms_name)
    yield from exporter.describe_limitations(bank)


def _describe_section(layout: SectionLayout, lms_name: str) -> Iterator[str]:
    section, pools, problem_count = layout.section, layout.pools, layout.problem_count
    if section.draw and section.draw < problem_count:
        yield (
            f"{lms_name} cannot `draw` in “{section.title}”, because its problems take several questions each. "
            f"All {problem_count} are exported: keep {section.draw} of them in the quiz."
        )
    elif layout.is_merged:
        yield (
            f"For `draw`, the problems of “{section.title}” are divided into {format_count(problem_count, 'set')}, "
            "and each student gets one problem of each set."
        )
    if section.choose and section.choose < problem_count:
        points = sum((pool.points for pool in pools), Fraction(0))
        yield (
            f"{lms_name} cannot `choose` in “{section.title}”: it counts all {problem_count} problems, for "
            f"{format_exact(points)} points in place of {format_exact(points * section.choose / problem_count)}. "
            f"Keep {section.choose} of them in the quiz, or count the best {section.choose} by hand."
        )
