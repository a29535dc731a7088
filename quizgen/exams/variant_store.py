"""Converts checked problems to the stored variants of a record, and back."""

import json
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache, partial
from typing import Any

from quizgen.answers.base import BasePart
from quizgen.answers.key import are_keys_equal
from quizgen.core.errors import QuizgenError, SourceText
from quizgen.document.nodes import render_plain_text
from quizgen.exams.issue_record import Edition, EnrolledStudent, IssuedPaper, StoredMistake, StoredPart, StoredVariant
from quizgen.exams.issue_record_json import RECORD_NAME
from quizgen.language.compiler import evaluate_expression
from quizgen.language.values import Environment, Value, format_canonical
from quizgen.problems.arrangement import restore_arrangement
from quizgen.problems.checker import Problem
from quizgen.problems.family import Family
from quizgen.problems.family_loader import FamilyFile
from quizgen.problems.parameters import ValueOptions
from quizgen.problems.rounding_ranges import WorkingRanges
from quizgen.problems.work_block import WorkBlock
from quizgen.quiz.models import Paper, PaperItem


class VariantStore:
    """Interns stored variants, and caches the checked problem of each."""

    def __init__(self, variants: Iterable[StoredVariant] = (), files: Iterable[FamilyFile] = ()) -> None:
        """`files` are families that are in use anyway, so an edition that matches one is not compiled twice."""
        self._variants = {_get_intern_key(variant.edition, variant): variant for variant in variants}
        self._files = {(file.name, file.content): file for file in files}
        self._problems: dict[StoredVariant, Problem] = {}
        self.reworded_families: set[str] = set()

    def store_problem(self, problem: Problem) -> StoredVariant:
        """Return the stored variant for `problem`, creating it on first use."""
        edition = make_edition(problem.family)
        if (key := _get_intern_key(edition, problem)) not in self._variants:
            self._variants[key] = convert_problem(problem, edition)
            self._problems[self._variants[key]] = problem
        return self._variants[key]

    def restore_problem(self, variant: StoredVariant) -> Problem:
        """Check `variant` again with its stored edition. Raise QuizgenError unless that gives the stored keys."""
        if variant not in self._problems:
            name = variant.edition.family
            file = self._files.get((name, variant.edition.content)) or make_family_file(variant.edition)
            checker = file.get_checker()
            values = restore_values(checker.family, variant.params)
            problem = checker.check_variant(values, issued=True)
            if isinstance(problem, Problem):
                problem = restore_arrangement(problem, variant.arrangement)
            if not isinstance(problem, Problem) or not are_keys_equal(problem.keys, variant.keys):
                message = f"The copy of `{name}` in {RECORD_NAME} no longer gives the keys that were issued."
                advice = "Print it with the release of quizgen that made it."
                raise QuizgenError(f"{message} {advice}", variant=checker.family.parameters.format_assignments(values))
            if problem.wording_hash != variant.wording_hash:
                self.reworded_families.add(name)
            self._problems[variant] = problem
        return self._problems[variant]

    def restore_paper(self, enrollment: EnrolledStudent, paper: IssuedPaper, *, uncorrected: bool = False) -> Paper:
        """Return `paper` ready for printing. With `uncorrected`, it has the variants as first issued."""
        items = (
            PaperItem(
                item.problem, item.points, self.restore_problem(item.revisions[0 if uncorrected else -1]), item.options
            )
            for item in paper.items
        )
        return Paper(paper.code, enrollment.student, paper.attempt, tuple(items))

    def list_notes(self) -> list[str]:
        """Return a note for each restored family whose wording differs from the stored wording."""
        return [
            f"This release of quizgen words `{name}` differently from the one that issued it. The keys are the same."
            for name in sorted(self.reworded_families)
        ]


def _get_intern_key(edition: Edition, variant: StoredVariant | Problem) -> tuple[Edition, str, str]:
    return edition, variant.code, json.dumps(variant.arrangement, sort_keys=True)


def make_edition(family: Family) -> Edition:
    """Return a snapshot of `family`."""
    return Edition(family.name, family.title, *family.content)


def make_family_file(edition: Edition) -> FamilyFile:
    """Return `edition` as a family file that can be compiled."""
    source = SourceText(edition.text, f"{edition.family}.md, as kept in {RECORD_NAME}")
    return FamilyFile(edition.family, source, edition.assets)


def restore_parts(variant: StoredVariant) -> dict[str, BasePart[Any]]:
    """Return the stored parts by name, with the rough ranges of the stored family. The solver does not run."""

    @cache
    def load_ranges() -> WorkingRanges:
        work, values = restore_work(variant)
        return WorkingRanges(work.get_rounded_block, values)

    def compute_range(part: StoredPart) -> object:
        return load_ranges().compute_range(part.name, part.kind)

    return {part.name: part.build_part(cache(partial(compute_range, part))) for part in variant.parts}


def restore_work(variant: StoredVariant) -> tuple[WorkBlock, Environment]:
    """Return the `work` block of the stored family, and the parameter values of `variant`."""
    family = _compile_family(variant.edition)
    return family.work, restore_values(family, variant.params)


@lru_cache(maxsize=1_000)
def _compile_family(edition: Edition) -> Family:
    return Family(*make_family_file(edition))


def convert_problem(problem: Problem, edition: Edition) -> StoredVariant:
    """Return `problem` of `edition` in its stored form, with the question and the hints as plain text."""

    def convert_part(part: BasePart[Any]) -> StoredPart:
        mistakes = (StoredMistake(number, value, render_plain_text(hint())) for number, value, hint in part.mistakes)
        details = part.answer_type.serialize_details(part)
        return StoredPart(part.name, part.key, part.kind, part.is_probability, tuple(mistakes), details)

    params, question = problem.family.parameters.format_literals(problem.params), render_plain_text(problem.question)
    parts = tuple(map(convert_part, problem.parts))
    return StoredVariant(edition, params, problem.code, problem.wording_hash, question, parts, problem.arrangement)


def restore_values(family: Family, params: Mapping[str, str]) -> Environment:
    """Evaluate the stored literals in `params`. A parameter that was added since takes its first value."""

    def choose(name: str, options: ValueOptions) -> Value:
        if name not in params:
            return options.items[0]
        # The list's item keeps its source text, so it displays as 0.1 where the literal is 1/10.
        value = parse_literal(params[name])
        # An irrational value is stored as its canonical digits, which evaluate to a nearby fraction.
        index = options.positions.get(params[name], options.positions.get(format_canonical(value)))
        return value if index is None else options.items[index]

    values = family.parameters.build_variant(choose, require=False)
    return values or family.parameters.complete_variant({name: parse_literal(text) for name, text in params.items()})


@lru_cache(maxsize=10_000)
def parse_literal(literal: str) -> Value:
    """Evaluate the literal of one stored parameter."""
    return evaluate_expression(SourceText(literal, RECORD_NAME))
