"""Warnings about a family that passes validation but may be poor. The solver cannot check wording."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from copy import replace
from typing import Any

from quizgen.answers.base import BasePart
from quizgen.answers.labels import list_part_labels
from quizgen.answers.numeric import Part
from quizgen.answers.selection import SelectAllPart, SelectionPart, SelectOnePart
from quizgen.answers.true_false import TrueFalsePart
from quizgen.core.errors import SourceLocation
from quizgen.core.rational import parse_fraction
from quizgen.language.values import NUMBER_TYPES
from quizgen.problems.checker import Problem
from quizgen.problems.family import Family
from quizgen.templates.scanner import find_mistyped_interpolation, scan_tokens

_MAX_GUESSABLE_SHARE = 0.25
_TYPED_LABEL = re.compile(r"^[*_ ]*\(?([a-z])\)[*_]* ", re.MULTILINE)

# Not part of a word, a script or a list's numbering.
_NUMERAL = re.compile(
    r"(?<![\w.^_/])(?<![_^]\{)(?!(?<=\n)\d+[.)] )(\d{1,20}(?:\.\d{1,20}|/[1-9]\d{0,20})?)(\\?%)?(?![\w/]|\.\d)"
)


def lint_family(family: Family, problems: list[Problem]) -> Iterator[tuple[SourceLocation, str]]:
    """Yield the location and message of each warning about `family`, whose usable variants are `problems`."""
    yield from find_bare_numerals(family)
    yield from _find_label_clashes(family)
    for template in (family.question, family.solution):
        if mistyped := find_mistyped_interpolation(template.source, family.work.name_scope.names):
            yield mistyped[0], f"`{mistyped[1]}` is printed as typed. Should it be `<<{mistyped[1]}>>`?"
    for index, spec in enumerate(family.part_specs.values()):
        if family.is_fixed or spec.kind == "written":
            continue
        parts = [problem.parts[index] for problem in problems]
        guess, share = find_best_guess(parts)
        if share > _MAX_GUESSABLE_SHARE + _get_chance_rate(parts[0]):
            yield spec.location, f"Guessing {guess} for `{spec.name}` is right in {share:.0%} of the variants."
    if all(family.is_practice(problem.params) for problem in problems):
        message = "Every variant is set aside for practice, so none is left for papers. Give the lists more values."
        yield family.parameters.location, message


def find_bare_numerals(family: Family) -> Iterator[tuple[SourceLocation, str]]:
    """Yield a warning for each numeral in the question that equals an example's parameter and is not interpolated."""
    names_by_value = {
        example.values[name]: name
        for example in family.examples
        for name in family.parameters.choices
        if type(example.values[name]) in NUMBER_TYPES and example.values[name] not in (0, 1)
    }
    source = family.question.source
    for token in scan_tokens(source):
        for match in _NUMERAL.finditer(token.text) if token.kind == "text" else ():
            name = names_by_value.get(parse_fraction(match[1]) / (100 if match[2] else 1))
            if name:
                location = source.locate_line(token.line + token.text.count("\n", 0, match.start()))
                yield location, f"{match[0]} is typed out, and equals an example's `{name}`. Should it be `<<{name}>>`?"


def _find_label_clashes(family: Family) -> Iterator[tuple[SourceLocation, str]]:
    """Yield a warning for each blank whose automatic letter differs from the last `(a)` typed before it."""
    source, specs = family.question.source, list(family.part_specs.values())
    typed_labels = {source.get_line_number(match.start()): match[1] for match in _TYPED_LABEL.finditer(source.text)}
    for spec, label in zip(specs, list_part_labels(specs), strict=True):
        preceding = [text for line, text in typed_labels.items() if line <= (spec.location.line or 0)]
        if label and not spec.label and preceding and preceding[-1] != label:
            message = f"The box for `{spec.name}` is labelled ({label}), but the text before it says ({preceding[-1]})."
            yield spec.location, f"{message} Give the blank a `label`."


def _format_guess(part: BasePart[Any]) -> str:
    """Shuffled options have no fixed letters, so a student could only guess their texts."""
    if isinstance(part, SelectionPart) and part.is_shuffled:
        return ", ".join(sorted(f'"{part.options[index].format_text()}"' for index in part.list_indexes(part.key)))
    return part.format_answer()


def _get_chance_rate(part: BasePart[Any]) -> float:
    if isinstance(part, SelectOnePart):
        return 1 / len(part.options)
    if isinstance(part, SelectAllPart):
        return 0.5 ** len(part.options)
    return 0.5 if isinstance(part, TrueFalsePart) else 0


def find_best_guess(parts: Sequence[BasePart[Any]]) -> tuple[str, float]:
    """Return the response that is right for the most `parts`, which are variants of one part, and its success rate."""
    if not isinstance(parts[0], Part):
        response, count = Counter(map(_format_guess, parts)).most_common(1)[0]
        return response, count / len(parts)
    counts = Counter(part.key for part in parts)
    bands = {key: replace(parts[0], key=key).band for key in counts}
    ends = sorted((end, is_high_end, key) for key, band in bands.items() for is_high_end, end in enumerate(band))
    right_count, max_count, guess = 0, 0, parts[0].key
    for end, is_high_end, key in ends:
        right_count += -counts[key] if is_high_end else counts[key]
        if right_count > max_count:
            max_count, guess = right_count, key if right_count == counts[key] else end
    return parts[0].format_decimal(guess), max_count / len(parts)
