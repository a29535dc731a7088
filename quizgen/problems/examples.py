"""The `examples` block: variants whose keys the author calculated independently."""

import ast
from collections.abc import Collection
from decimal import Decimal
from typing import NamedTuple

from quizgen.answers.key import InexactKey, are_values_equal, convert_to_key
from quizgen.core.errors import QuizgenError, SourceLocation, SourceText, format_suggestion
from quizgen.core.rational import Fraction, LiteralNumber
from quizgen.language.builtin_functions import FUNCTIONS, WORK_FUNCTIONS
from quizgen.language.compiler import Compiler, make_call_node
from quizgen.language.parsing import get_node_location
from quizgen.language.resolver import get_builtin_name, resolve_block
from quizgen.language.values import Environment, Value, format_truncated
from quizgen.problems.parameters import Parameters

_MIN_DECIMAL_DIGITS = 4


class Example(NamedTuple):
    """One `example` line: the `values` of all parameters, and the expected `keys` of one or more parts.

    If it gives the key of a formula, `values` also has one value for each variable.
    """

    values: Environment
    keys: Environment
    location: SourceLocation


def read_examples(
    source: SourceText,
    parameters: Parameters,
    parts: Collection[str],
    required_choices: set[str],
    formula_parts: Collection[str],
) -> list[Example]:
    """Parse the block. Each example must give `required_choices`; any other parameter defaults to its first value."""
    compiler = Compiler(source, WORK_FUNCTIONS)
    examples = []
    for target, tree in resolve_block(source, (), {*FUNCTIONS, *WORK_FUNCTIONS}, commands=("example",)):
        location = get_node_location(tree, source)
        if target or not isinstance(tree, ast.Call) or get_builtin_name(tree) != "example" or tree.args:
            raise QuizgenError("Write this line as `example(parameter=..., part=...)`.", location)
        arguments = {str(keyword.arg): _evaluate_argument(keyword.value, compiler) for keyword in tree.keywords}
        for name in arguments:
            if name not in (*parameters.names, *parameters.variables, *parts):
                hint = format_suggestion(name, [*parameters.names, *parts])
                raise QuizgenError(f"`{name}` is neither a parameter nor a part.{hint}", location.point_at_word(name))
        if missing := [name for name in parameters.choices if name in required_choices and name not in arguments]:
            raise QuizgenError(f"This example gives no value for `{missing[0]}`.", location)
        if not (keys := {part: arguments[part] for part in parts if part in arguments}):
            raise QuizgenError(f"This example gives no answer. Add one, as in `{next(iter(parts))}=...`.", location)
        point = {name: arguments[name] for name in parameters.variables if name in arguments}
        if (point or not keys.keys().isdisjoint(formula_parts)) and len(point) < len(parameters.variables):
            variable = next(name for name in parameters.variables if name not in point)
            raise QuizgenError(f"This example gives no value for the variable `{variable}`.", location)
        values = parameters.complete_variant(arguments)
        for name, value in values.items():
            if arguments.get(name, value) != value:
                actual, expected = format_truncated(value), format_truncated(arguments[name])
                raise QuizgenError(f"`{name}` works out to {actual} here, not {expected}.", location)
        examples.append(Example(values | point, keys, location))
    if not examples:
        message = "A family needs at least one `example(...)`, worked out beforehand."
        raise QuizgenError(message, SourceLocation(source.file, source.line - 1))
    return examples


def matches_example(expected: Value, actual: Value, location: SourceLocation) -> bool:
    """Return whether `actual` equals `expected` or, if it is irrational, rounds to the decimal that was typed."""
    key = convert_to_key(actual)
    if not isinstance(key, InexactKey) or type(expected) is not LiteralNumber or "/" in expected.text:
        return are_values_equal(expected, actual)
    _, digits, exponent = Decimal(expected.text).as_tuple()
    if len(digits) < _MIN_DECIMAL_DIGITS and not are_values_equal(expected, actual):
        message = (
            f"This key is irrational, so `{expected.text}` needs at least {_MIN_DECIMAL_DIGITS} significant digits."
        )
        raise QuizgenError(message, location)
    return abs(key - expected) <= Fraction(10) ** int(exponent) / 2 + key.error_bound


def _evaluate_argument(tree: ast.expr, compiler: Compiler) -> Value:
    if isinstance(tree, ast.Constant):
        return tree.value
    return compiler.compile_expression(make_call_node("bounded", tree))({})
