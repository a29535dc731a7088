"""Compares issued variants with their edited families, and applies the corrections."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from quizgen.answers.key import are_keys_equal
from quizgen.core.errors import QuizgenError
from quizgen.core.message_formatting import format_count, format_list
from quizgen.document.nodes import render_plain_text
from quizgen.exams.issue_record import IssueRecord, StoredVariant
from quizgen.exams.issued_options import carry_over_options, has_other_conversion
from quizgen.exams.quiz_sync import update_item
from quizgen.exams.variant_store import VariantStore, convert_problem, make_edition, parse_literal, restore_values
from quizgen.language.values import Value, format_canonical
from quizgen.problems.checker import Checker, ExclusionReason, Problem
from quizgen.problems.parameters import ValueOptions
from quizgen.quiz.quiz_file import QuizProblem

type _Difference = Literal["key", "wording", "solution", "unavailable"]
_DIFFERENCE_PHRASES: dict[_Difference, str] = {
    "key": "the key would differ on",
    "wording": "the wording would differ on",
    "solution": "only the worked solution or hints would differ on",
}


class _Comparison(NamedTuple):
    """`current` is the same variant under the edited family. If that is None, `reason` explains why."""

    differences: tuple[_Difference, ...]
    current: Problem | None
    reason: str = ""


def review_corrections(record: IssueRecord, problem: QuizProblem, store: VariantStore, *, apply: bool) -> Iterator[str]:
    """Yield notes on how the edited family of `problem` differs on issued papers. With `apply`, update those papers."""
    comparisons: dict[StoredVariant, _Comparison] = {}
    affected: defaultdict[_Difference, list[str]] = defaultdict(list)
    filtered_count = 0
    for owner, paper in record.iterate_papers(include_dropped=True):
        if not (item := next((item for item in paper.items if item.problem == problem.id), None)):
            continue
        variant, is_current = item.variant, owner.is_current(paper)
        filtered_count += is_current and not _matches_filter(variant, problem)
        if variant.edition.content == problem.family.content and not has_other_conversion(
            variant, is_choice=problem.options.is_choice
        ):
            continue
        if variant not in comparisons:
            comparisons[variant] = _compare_variant(variant, problem, store, f"{record.seed}\x00{problem.id}")
        differences, current, _ = comparisons[variant]
        for difference in differences:
            affected[difference].append(owner.student.id + ("" if is_current else f" (paper {paper.code})"))
        if apply and current and differences:
            item.superseded.append(variant)
            item.variant = store.store_problem(current)
            update_item(record, item)
    labels = affected.pop("unavailable", [])
    if affected:
        is_edited = any(variant.edition.content != problem.family.content for variant in comparisons)
        yield _format_changes(problem, affected, "its family" if is_edited else "`as`", apply)
    if labels:
        reasons = format_list(list(dict.fromkeys(reason for *_, reason in comparisons.values() if reason)), 2)
        yield (
            f"`{problem.id}`: the family no longer makes the variant on {format_count(len(labels), 'paper')}, so no "
            f"correction can reach them ({reasons}). They stay as issued; `--retake ID` gives a new paper: "
            f"{format_list(labels, None)}."
        )
    if filtered_count:
        yield f"`{problem.id}`: issued numbers outside its `set` are kept on {format_count(filtered_count, 'paper')}."


def _matches_filter(variant: StoredVariant, problem: QuizProblem) -> bool:
    names = problem.parameter_filter.keys() & variant.params.keys()
    return all(_canonicalize_literal(variant.params[name]) in problem.parameter_filter[name] for name in names)


def _canonicalize_literal(literal: str) -> str:
    return format_canonical(parse_literal(literal))


def _compare_variant(variant: StoredVariant, problem: QuizProblem, store: VariantStore, seed: str) -> _Comparison:
    checker = problem.family.get_checker()
    try:
        values = restore_values(checker.family, variant.params)
        current = checker.check_variant(values, issued=True)
    except QuizgenError as error:
        if _is_in_family(variant, checker):
            raise
        return _Comparison(("unavailable",), None, error.message.rstrip("."))
    if isinstance(current, ExclusionReason):
        return _Comparison(("unavailable",), None, current.value)
    try:
        current = carry_over_options(current, variant, seed, is_choice=problem.options.is_choice)
    except QuizgenError as error:
        return _Comparison(("unavailable",), None, error.message.rstrip("."))
    corrected = convert_problem(current, make_edition(current.family))
    parts = corrected.parts
    differences: list[_Difference] = []
    kinds, issued_kinds = ({part.name: part.kind for part in group} for group in (parts, variant.parts))
    if kinds != issued_kinds or not are_keys_equal(current.keys, variant.keys):
        differences.append("key")
    if variant.printed_content != corrected.printed_content:
        differences.append("wording")
    if not differences and (parts != variant.parts or _has_other_solution(current, store.restore_problem(variant))):
        differences.append("solution")
    return _Comparison(tuple(differences), current)


def _has_other_solution(current: Problem, issued: Problem) -> bool:
    symbols = [problem.family.symbols.text if problem.family.symbols else "" for problem in (current, issued)]
    return (render_plain_text(current.solution), symbols[0]) != (render_plain_text(issued.solution), symbols[1])


def _is_in_family(variant: StoredVariant, checker: Checker) -> bool:
    """Return whether the family still generates `variant`, in which case an error in it is the family's."""
    expected = {name: _canonicalize_literal(text) for name, text in variant.params.items()}

    def choose(name: str, options: ValueOptions) -> Value:
        return options.items[options.positions.get(expected.get(name, ""), 0)]

    values = checker.family.parameters.build_variant(choose)
    return values is not None and all(
        format_canonical(values[name]) == expected[name] for name in expected if name in values
    )


def _format_changes(problem: QuizProblem, affected: dict[_Difference, list[str]], cause: str, apply: bool) -> str:
    lines = [
        f"`{problem.id}`: corrected, with the same numbers. The record keeps what was issued too."
        if apply
        else f"`{problem.id}`: {cause} has changed, and the papers stay as issued. `--correct` takes the change."
    ]
    for difference, template in _DIFFERENCE_PHRASES.items():
        if labels := affected.get(difference):
            phrase = template.replace("would differ", "changed") if apply else template
            names = "" if difference == "solution" else f": {format_list(labels, None)}"
            lines.append(f"  {phrase.capitalize()} {format_count(len(labels), 'paper')}{names}.")
    return "\n".join(lines)
