"""Print each answer of a model as a fraction and a decimal, or as a decimal of proven digits if it is inexact."""

import argparse
import sys
from pathlib import Path
lazy import json

from quizgen.cli.output import convert_to_json
from quizgen.core.errors import QuizgenError, SourceLocation
from quizgen.core.file_io import MAX_SOURCE_BYTES, decode_source, read_source
from quizgen.core.number_formatting import format_significant
from quizgen.core.real import Real
from quizgen.language.values import NUMBER_TYPES, Value, contains_type, format_canonical
from quizgen.solver.model import Model

_SIGNIFICANT_DIGITS = 6


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments of `quizgen solve`."""
    parser.add_argument("file", metavar="FILE", help="lines of the model language, or - for standard input")
    parser.add_argument("--json", action="store_true", help="print one JSON object, with numbers as strings")


def run_command(arguments: argparse.Namespace) -> None:
    """Solve the model, and print its answers."""
    if arguments.file == "-":
        source = decode_source(sys.stdin.buffer.read(MAX_SOURCE_BYTES + 1), "<standard input>")
    else:
        source = read_source(Path(arguments.file))
    model = Model(source)
    solved = model.solve()
    if not model.answer_names:
        raise QuizgenError(
            "This model asks nothing. Add a query, as in `answer = P(...)`.", SourceLocation(source.file, 1)
        )
    if arguments.json:
        print(json.dumps({name: convert_to_json(solved[name]) for name in model.answer_names}))
        return
    for name in model.answer_names:
        print(f"{name} {_format_answer(solved[name])}")


def _format_answer(value: Value) -> str:
    """Return `= value`, followed by its decimal if it holds fractions. An inexact value is one long decimal."""
    if contains_type(value, Real):
        return f"≈ {format_canonical(value)}"
    items = value if type(value) is tuple else (value,)
    if not NUMBER_TYPES.issuperset(map(type, items)) or all(item.denominator == 1 for item in items):
        return f"= {format_canonical(value)}"
    digits, rounded = zip(*(format_significant(item, _SIGNIFICANT_DIGITS) for item in items), strict=True)
    decimal = f"[{', '.join(digits)}]" if type(value) is tuple else digits[0]
    return f"= {format_canonical(value)} {'≈' if any(rounded) else '='} {decimal}"
