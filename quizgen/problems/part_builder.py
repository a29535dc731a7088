"""Builds the parts of a variant from the results on which both routes agree."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from quizgen.answers.base import ANSWER_TYPES, Alternative, Mistake, PartSpec
from quizgen.answers.formula_part import FormulaPart, FormulaType
from quizgen.answers.key import FormulaKey, Key, convert_to_key
from quizgen.answers.numeric import Part
from quizgen.answers.selection import Option, SelectAllPart, SelectionType, SelectOnePart
from quizgen.answers.true_false import TrueFalsePart
from quizgen.answers.written import RubricItem, WrittenPart, WrittenType
from quizgen.core.errors import QuizgenError, SourceLocation
from quizgen.core.number_formatting import format_fraction
from quizgen.core.rational import Fraction
from quizgen.language.values import RATIONAL_TYPES, Environment, Value, format_truncated
from quizgen.problems.family import Family
from quizgen.problems.rounding_ranges import WorkingRanges
from quizgen.problems.work_block import Annotation

type AnyPart = Part | TrueFalsePart | SelectOnePart | SelectAllPart | FormulaPart | WrittenPart
"""The union of the part classes of all answer types. Adding one makes mypy list the outputs that must render it."""


class PartBuilder(NamedTuple):
    """`runs` has the results of `work` at each sample point, and `options` those of each selection, by part."""

    family: Family
    runs: Sequence[Environment]
    options: Mapping[str, tuple[Option, ...]]
    ranges: WorkingRanges

    def build_part(self, spec: PartSpec) -> AnyPart:
        """Return the part for `spec`. Raise QuizgenError if a value does not suit its answer type."""
        answer_type, work, results = ANSWER_TYPES[spec.kind], self.family.work, self.runs[0]
        details: dict[str, Any] = {"label": spec.label, "is_unverified": spec.name in work.unverified}
        if type(answer_type) is WrittenType:
            return WrittenPart(spec.name, None, spec.kind, rubric=self._build_rubric(spec), **details)
        if spec.name in self.options:
            details |= {"options": self.options[spec.name], "is_shuffled": spec.is_shuffled}
        elif type(answer_type) is FormulaType:
            variables = tuple(self.family.parameters.variables)
            points = tuple(tuple(convert_to_key(run[name]) for name in variables) for run in self.runs)
            details |= {"variables": variables, "points": points}
        values = [run[spec.name] for run in self.runs]
        value = self._prepare_value(spec, spec.name, values, f"The part `{spec.name}`", spec.location)
        key = answer_type.validate_key(value, spec)
        mistakes = [
            Mistake(
                number, self._convert_annotation(spec, line, "The value of a mistake"), line.hint.prepare_hint(results)
            )
            for number, line in enumerate(work.mistakes)
            if line.part == spec.name and results[line.slot]
        ]
        if work.alternatives:
            details["alternatives"] = tuple(
                Alternative(
                    self._convert_annotation(spec, line, "The value of `accept`"), line.hint.prepare_hint(results)
                )
                for line in work.alternatives
                if line.part == spec.name and results[line.slot]
            )
        compute_range = partial(self.ranges.compute_range, spec.name, spec.kind)
        part: AnyPart = answer_type.part_class(
            spec.name, key, spec.kind, spec.is_probability, tuple(mistakes), compute_range, **details
        )
        return part

    def _convert_annotation(self, spec: PartSpec, line: Annotation, description: str) -> Any:
        values = [value for run in self.runs for value in run[line.slot]]
        value = self._prepare_value(spec, line.slot, values, description, line.location)
        return ANSWER_TYPES[spec.kind].convert_value(value, description, line.location)

    def _prepare_value(
        self, spec: PartSpec, name: str, values: list[Value], description: str, location: SourceLocation
    ) -> Value:
        """Combine the `values` of the line `name` at the sample points into the input of `convert_value`."""
        answer_type = ANSWER_TYPES[spec.kind]
        if spec.name in self.options:
            assert isinstance(answer_type, SelectionType)
            return answer_type.match_options(values[0], self.options[spec.name], description, location)
        if type(answer_type) is FormulaType:
            keys: list[Key] = [ANSWER_TYPES["number"].convert_value(value, description, location) for value in values]
            return FormulaKey(tuple(keys), *self.family.work.format_formula(name, self.runs[0]))
        return values[0]

    def _build_rubric(self, spec: PartSpec) -> tuple[RubricItem, ...]:
        results = self.runs[0]
        lines = [line for line in self.family.work.rubric if line.part == spec.name and results[line.slot]]
        items = []
        for line in lines:
            (share,) = results[line.slot]
            if type(share) not in RATIONAL_TYPES or not 0 < share <= 1:
                message = f"The `share` of a rubric item must be above 0 and at most 1, not {format_truncated(share)}."
                raise QuizgenError(message, line.location)
            items.append(RubricItem(Fraction(share), line.hint.prepare_hint(results)))
        if items and (total := sum(item.share for item in items)) != 1:
            message = f"The rubric shares of `{spec.name}` add up to {format_fraction(total)}, not to 1."
            raise QuizgenError(message, lines[-1].location)
        return tuple(items)
