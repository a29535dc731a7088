"""Renders interpolations (the manual's "holes") and formulas for one variant, and marks rounded values with `≈`."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

from quizgen.core.errors import QuizgenError, SourceLocation
from quizgen.document.nodes import Blank, Image, Math, Nodes, render_plain_text
from quizgen.document.number_marks import MarkedText, NumberMark, get_marks
from quizgen.document.prose_keywords import get_approximation_pattern
from quizgen.document.value_formatting import (
    FormattedValue,
    format_as_latex,
    format_as_nodes,
    format_as_text,
    locate_numbers,
    resolve_display,
)
from quizgen.language.values import Environment, Relation, Value
from quizgen.math.mathml import escape_latex_text, validate_formula
from quizgen.templates.memoization import memoize_by_values

_MAX_SUFFIX_LENGTH = 40
_TRAILING_EQUALS = re.compile(r"=(?=[\s*_]*$)")
_RELATION_OR_BRACKET = re.compile(r"\\approx\b|\\\\|\\q?quad\b|\\[a-zA-Z]+|\\?[(){}\[\]]|=")
_COMPOUND_BASE = re.compile(r"-|\\frac|.*\\times")
_WHITESPACE = re.compile(r"\s+")


class RoundedNodes(NamedTuple):
    """The two renderings of a rounded value in prose. The preceding text decides between them."""

    with_sign: Nodes
    without_sign: Nodes


@dataclass(eq=False)
class Interpolation:
    """A compiled `<<expression>>`, whose value depends only on the parameters in `dependencies`.

    `work_line` is the line of `work` that it shows, if any. `is_text_mode` is true inside `\\text{}`.
    """

    evaluate: Callable[[Environment], Value]
    dependencies: frozenset[str]
    location: SourceLocation
    work_line: str | None
    is_text_mode: bool

    @cached_property
    def render(self) -> Callable[[Environment], Nodes | RoundedNodes]:
        """A memoized function that returns the value as nodes in prose."""
        return memoize_by_values(self._render_nodes, self.dependencies)

    @cached_property
    def format_wording(self) -> Callable[[Environment], str]:
        """A memoized function that returns the value as plain text with single spaces."""
        return memoize_by_values(self._format_plain_text, self.dependencies)

    def format_options(self, values: Environment) -> str:
        """Return the items of a blank's options as plain text. It is sorted, since their order changes no question."""
        items = self.evaluate(values)
        return " | ".join(sorted(map(format_as_text, items if type(items) is tuple else [items])))

    def _render_nodes(self, values: Environment) -> Nodes | RoundedNodes:
        try:
            value = resolve_display(self.evaluate(values))
            nodes = format_as_nodes(value, self.work_line)
            if type(value) is FormattedValue and value.is_rounded:
                return RoundedNodes(nodes, format_as_nodes(value.drop_approximation_sign(), self.work_line))
            return nodes
        except QuizgenError as error:
            error.location = error.location or self.location
            raise

    def _format_plain_text(self, values: Environment) -> str:
        value = self.evaluate(values)
        if type(value) not in (int, str):
            nodes = self.render(values)
            value = render_plain_text(nodes.with_sign if isinstance(nodes, RoundedNodes) else nodes)
        return _WHITESPACE.sub(" ", str(value))


@dataclass(eq=False)
class Formula:
    """A compiled formula, whose LaTeX depends only on the parameters in `dependencies`."""

    display: bool
    items: Items
    location: SourceLocation
    dependencies: frozenset[str] = frozenset()

    @cached_property
    def render(self) -> Callable[[Environment], Nodes]:
        """A memoized function that returns the formula's node. `items` must contain no `Conditional`."""
        return memoize_by_values(self._render_nodes, self.dependencies)

    def _render_nodes(self, values: Environment) -> Nodes:
        latex = ""
        insertions: list[_Insertion] = []
        for item, next_item in zip(self.items, [*self.items[1:], ""], strict=False):
            if isinstance(item, str):
                latex += item
            elif isinstance(item, Interpolation):
                try:
                    value = resolve_display(item.evaluate(values))
                    latex = _append_value(latex, insertions, value, item, next_item)
                except QuizgenError as error:
                    error.location = error.location or item.location
                    raise
        normalized_latex = " ".join(latex.split())
        validate_formula(normalized_latex, self.display, self.location)
        return (Math(MarkedText.create(normalized_latex, partial(_locate_marks, latex, insertions)), self.display),)


class Conditional(NamedTuple):
    """An `<<if>>` with the condition and items of each branch. The condition of `<<else>>` is None."""

    branches: list[tuple[Interpolation | None, Items]]
    location: SourceLocation


class ConstantNode(NamedTuple):
    """A node that is the same in every variant: an image, or a character that was escaped with a backslash."""

    node: str | Image

    def render(self, values: Environment) -> Nodes:
        """Return the node."""
        return (self.node,)


class BlankSpec(NamedTuple):
    """A blank as the author wrote it. `kind` is None for `[[part]]`."""

    part: str
    kind: str | None
    location: SourceLocation
    options: Interpolation | None = None
    label: str | None = None
    is_shuffled: bool = False

    def render(self, values: Environment) -> Nodes:
        """Return the blank's node."""
        return (Blank(self.part),)


type Items = list[str | Interpolation | Formula | Conditional | ConstantNode | BlankSpec]
type _Insertion = tuple[int, Value, Interpolation]  # The offset in the LaTeX at which the value was appended.


def resolve_approximation_signs(
    texts: tuple[str, ...], rendered_items: Sequence[Nodes | RoundedNodes]
) -> tuple[tuple[str, ...], list[Nodes]]:
    """Return `texts` and the nodes that follow each, with exactly one sign of approximation per rounded value."""
    updated_texts = list(texts)
    substitutions: list[Nodes] = []
    for nodes in rendered_items:
        if isinstance(nodes, RoundedNodes):
            nodes = nodes.without_sign if _convert_preceding_sign(updated_texts, substitutions) else nodes.with_sign
        substitutions.append(nodes)
    return tuple(updated_texts), substitutions


def _convert_preceding_sign(texts: list[str], substitutions: list[Nodes]) -> bool:
    """Turn an `=` before the next substitution into `≈`, and return whether an approximation is now announced."""
    text = texts[len(substitutions)]
    if text.strip(" \n*_"):
        suffix = _TRAILING_EQUALS.sub("≈", text[-_MAX_SUFFIX_LENGTH:])
        texts[len(substitutions)] = text[:-_MAX_SUFFIX_LENGTH] + suffix
        return bool(get_approximation_pattern().search(suffix))
    previous = substitutions[-1][-1] if substitutions and substitutions[-1] else None
    if isinstance(previous, Math) and previous.latex.endswith(("=", "\\approx")):
        latex = MarkedText.create(re.sub("=$", r"\\approx", previous.latex), partial(get_marks, previous.latex))
        substitutions[-1] = (*substitutions[-1][:-1], Math(latex, previous.display))
        return True
    return False


def _append_value(
    latex: str, insertions: list[_Insertion], value: Value, interpolation: Interpolation, next_item: object
) -> str:
    """Return `latex` followed by `value`, and record its offset in `insertions`."""
    if interpolation.is_text_mode:
        insertions.append((len(latex), value, interpolation))
        return latex + escape_latex_text(format_as_text(value))
    if isinstance(value, FormattedValue) and value.is_rounded and (sign := _find_open_relation(latex)):
        before, after, words = latex[: sign.start()], latex[sign.end() :], value.latex.split()
        if not after.strip() and before.split()[-1 - len(words) :] == ["\\approx", *words]:
            return before  # A long fraction before the sign is already shown as this decimal.
        shift = len("\\approx ") - len(sign[0])
        insertions[:] = [(offset + shift * (offset > sign.start()), each, item) for offset, each, item in insertions]
        latex, value = f"{before}\\approx {after}", value.drop_approximation_sign()
    insertions.append((len(latex), value, interpolation))
    value_latex, prefix = format_as_latex(value), latex.rstrip()
    is_base = isinstance(next_item, str) and next_item.lstrip().startswith(("^", "!"))
    is_negative_operand = value_latex.startswith("-") and prefix.endswith(("+", "-", "\\times", "\\cdot"))
    if is_negative_operand or (is_base and _COMPOUND_BASE.match(value_latex)):
        return f"{latex}\\left({value_latex}\\right)"
    # Braces make 12 one exponent, but elsewhere they would prevent line breaks and change the spacing of a sign.
    is_argument = type(value) is not Relation and prefix.endswith(("_", "^", "}", "\\frac", "\\sqrt", "\\binom"))
    return f"{latex}{{{value_latex}}}" if is_argument else f"{latex} {value_latex} "


def _locate_marks(latex: str, insertions: list[_Insertion]) -> Iterator[NumberMark]:
    """Yield the marks of `insertions`, with the offsets that they have once the whitespace of `latex` is collapsed."""

    def convert_offset(offset: int) -> int:
        return len(_WHITESPACE.sub(" ", latex[:offset].lstrip()))

    def format_text_mode(value: Value) -> str:
        return escape_latex_text(format_as_text(value))

    for offset, value, interpolation in insertions:
        format_item = format_text_mode if interpolation.is_text_mode else format_as_latex
        for mark in locate_numbers(latex, value, interpolation.work_line, format_item, offset):
            yield mark._replace(start=convert_offset(mark.start), stop=convert_offset(mark.stop))


def _find_open_relation(latex: str) -> re.Match[str] | None:
    """Return the `=` or `≈` whose right-hand side is open at the end of `latex`. That of `P(X = 3)` is closed."""
    stack: list[re.Match[str] | None] = [None]
    for match in _RELATION_OR_BRACKET.finditer(latex):
        if match[0] in ("=", "\\approx"):
            stack[-1] = match
        elif match[0][-1] in "({[":
            stack.append(stack[-1])
        elif match[0][-1] in ")}]" and len(stack) > 1:
            stack.pop()
        elif match[0] in ("\\\\", "\\quad", "\\qquad"):
            stack[-1] = None
    return stack[-1]
