"""The numeric answer types: `number`, `money`, `whole` and `probability`. Their tolerances are in `numeric.py`."""

from typing import override

from quizgen.answers import numeric
from quizgen.answers.base import AnswerType, PartSpec, Verdict, register_answer_type
from quizgen.answers.key import Key, are_values_equal, convert_to_key, deserialize_key, format_value, serialize_key
from quizgen.answers.numeric import Part
from quizgen.core.errors import QuizgenError, SourceLocation
from quizgen.core.number_localization import localize_number
from quizgen.core.rational import get_leading_exponent, round_to_multiple
from quizgen.language.values import Value, format_truncated
lazy from quizgen.answers import number_parser

NUMERIC_KINDS = ("number", "money", "whole")
"""The values of `kind` in numeric parts, for the renderer tables of outputs."""
_MAX_EXPONENT = 4_000  # Python converts integers of at most 4,300 digits to text.


class NumericType(AnswerType[Key, Part]):
    """A number that is right within a tolerance band."""

    part_class = Part
    serialize_value = staticmethod(serialize_key)  # type: ignore[assignment]
    deserialize_value = staticmethod(deserialize_key)  # type: ignore[assignment]

    @override
    def grade_response(self, part: Part, response: str) -> Verdict[Key]:
        return number_parser.grade_response(part, response)

    @override
    def convert_value(self, value: Value, description: str, location: SourceLocation) -> Key:
        if (key := convert_to_key(value)) is None:
            raise QuizgenError(f"{description} must be a number, not {format_truncated(value)}.", location)
        if key and abs(get_leading_exponent(key)) > _MAX_EXPONENT:
            raise QuizgenError(f"{description} is outside the range 1e-{_MAX_EXPONENT} to 1e{_MAX_EXPONENT}.", location)
        return key

    @override
    def validate_key(self, value: Value, spec: PartSpec) -> Key:
        key = super().validate_key(value, spec)
        if spec.kind == "whole":
            if not are_values_equal(key, integer := round_to_multiple(key, 1)):
                raise _make_range_error(spec, "a whole number", key)
            key = integer
        if spec.is_probability and not 0 <= key <= 1:
            raise _make_range_error(spec, "a probability", key)
        return key

    @override
    def format_display(self, value: Key) -> str:
        return localize_number(numeric.format_display(value, self.name))

    @override
    def format_response(self, value: Key) -> str:
        return numeric.format_decimal(value, self.name)

    # These two use the full precision, not `part.band`, because they decide which variants a seed gives.
    @override
    def is_trivial(self, part: Part) -> bool:
        return part.is_probability and (self.is_near_key(part, numeric.ZERO) or self.is_near_key(part, numeric.ONE))

    @override
    def is_near_key(self, part: Part, value: Key) -> bool:
        if part.alternatives and any(self._is_near(each.value, value) for each in part.alternatives):
            return True
        return self._is_near(part.key, value)

    def _is_near(self, key: Key, value: Key) -> bool:
        return abs(value - key) <= numeric.get_precision(key, self.name)


class ProbabilityType(NumericType):
    """A `number` that is declared to be a probability, whatever query the model uses."""

    @override
    def make_spec(self, name: str, is_probability: bool, location: SourceLocation) -> PartSpec:
        return PartSpec(name, "number", True, location)


def _make_range_error(spec: PartSpec, expected: str, key: Key) -> QuizgenError:
    return QuizgenError(f"`{spec.name}` is asked for as {expected}, but it is {format_value(key)}.", spec.location)


for _kind in NUMERIC_KINDS:
    register_answer_type(NumericType(_kind))
register_answer_type(ProbabilityType("probability"))
