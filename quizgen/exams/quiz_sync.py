"""Applies an edited quiz file to the issue record, and describes what changed."""

from collections.abc import Iterator
from pathlib import Path

from quizgen.core.message_formatting import format_count, format_list
from quizgen.core.number_formatting import format_exact
from quizgen.exams.issue_record import IssuedItem, IssueRecord
from quizgen.exams.paper_layout import select_problems
from quizgen.quiz.models import Heading, ProblemOptions
from quizgen.quiz.quiz_file import Quiz

_OPTION_NAMES = {
    "part_points": "`points` for each part",
    "space": "`space`",
    "allows_expressions": "`expressions`",
}


def sync_quiz(record: IssueRecord, quiz: Quiz) -> list[str]:
    """Give the record and its papers the settings of `quiz`, withdraw removed problems, and return notes."""
    heading = _merge_heading(record.heading, quiz.heading)
    notes = list(_describe_changes(record, quiz._replace(heading=heading))) if record.problems else []
    record.heading, record.quiz_file, record.credit = heading, Path(quiz.file).name, quiz.credit
    record.problems = {problem.id: problem.points for problem in quiz.problems}
    record.options = {problem.id: problem.options for problem in quiz.problems}
    for enrollment, paper in record.iterate_papers(include_dropped=True):
        items_by_id = {item.problem: item for item in (*paper.withdrawn, *paper.items)}
        if enrollment.is_current(paper) or not items_by_id.keys().isdisjoint(record.problems):
            selected_ids = select_problems(record, enrollment, paper)
            paper.items = [items_by_id.pop(name) for name in selected_ids if name in items_by_id]
            paper.withdrawn = list(items_by_id.values())
            for item in paper.items:
                update_item(record, item)
    return notes


def update_item(record: IssueRecord, item: IssuedItem) -> None:
    """Give `item` the record's points and options. It keeps its `part_points` if the new ones name other parts."""
    options = record.options[item.problem]
    if options.part_points and not options.has_points_for(item.variant.keys):
        options = options._replace(part_points=item.options.part_points)
    item.points, item.options = record.problems[item.problem], options


def _merge_heading(previous: Heading, current: Heading) -> Heading:
    """Instructions that were issued as plain text stay so until they are edited."""
    is_plain = previous.has_plain_instructions and previous.instructions == current.instructions
    return current._replace(has_plain_instructions=is_plain)


def _describe_changes(record: IssueRecord, quiz: Quiz) -> Iterator[str]:
    previous, current = record.problems, {problem.id: problem for problem in quiz.problems}
    added_ids = [name for name in current if name not in previous]
    for template, ids in (
        ("Added {} to every paper", [name for name in added_ids if not current[name].options.section.draw]),
        ("Added {} to a section with `draw`", [name for name in added_ids if current[name].options.section.draw]),
        ("Took {} off the papers, but not out of the record", [name for name in previous if name not in current]),
    ):
        if ids:
            yield f"{template.format(format_count(len(ids), 'problem'))}: {format_list([f'`{name}`' for name in ids])}."
    kept_ids = [name for name in current if name in previous]
    for name in kept_ids:
        if previous[name] != (points := current[name].points):
            yield f"The points of `{name}` changed from {format_exact(previous[name])} to {format_exact(points)}."
        yield from _describe_option_changes(name, record.options[name], current[name].options)
    if kept_ids != [name for name in previous if name in current]:
        yield "The problems are in a new order."
    if any(record.options[name].section != current[name].options.section for name in kept_ids):
        yield "The sections, or their `shuffle`, `draw` or `choose`, changed."
    if record.heading[:3] != quiz.heading[:3]:
        yield "The title, instructions or paper size changed."
    for name in ("language", "cover", "appendix"):
        if getattr(record.heading, name) != getattr(quiz.heading, name):
            yield f"The {name} changed."
    if record.credit != quiz.credit:
        yield "`credit` changed. It applies the next time that you grade."


def _describe_option_changes(problem_id: str, previous: ProblemOptions, current: ProblemOptions) -> Iterator[str]:
    if names := [name for field, name in _OPTION_NAMES.items() if getattr(previous, field) != getattr(current, field)]:
        yield f"`{problem_id}`: {format_list(names)} changed."
