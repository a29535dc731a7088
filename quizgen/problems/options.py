"""Evaluates and validates the options of a `select_one` or `select_all` blank."""

from functools import partial

from quizgen.answers.key import are_values_equal
from quizgen.answers.labels import format_option_letter
from quizgen.answers.selection import Option
from quizgen.core.errors import QuizgenError, SourceLocation
from quizgen.document.nodes import Nodes, is_block, render_plain_text
from quizgen.document.value_formatting import FormattedValue, LazyDisplay, format_as_nodes, resolve_display
from quizgen.language.values import Value

MAX_OPTIONS = 26


def build_options(items: Value, location: SourceLocation) -> tuple[Option, ...]:
    """Return an option for each of `items`. Raise QuizgenError at `location` unless they are distinct and inline."""
    if type(items) is not tuple or not 2 <= len(items) <= MAX_OPTIONS:
        raise QuizgenError(f"The options must be a list of 2 to {MAX_OPTIONS} numbers or texts.", location)
    try:
        options = tuple(map(_make_option, items))
        texts = [" ".join(option.format_text().split()) for option in options]
    except QuizgenError as error:
        error.location = error.location or location
        raise
    for index, option in enumerate(options):
        letter = format_option_letter(index)
        if not texts[index] or any(map(is_block, option.render_nodes())):
            raise QuizgenError(f"Option {letter} must be a number or non-empty text.", location)
        for other_index, other in enumerate(options[:index]):
            if texts[other_index] == texts[index] or are_values_equal(other.value, option.value):
                letters = f"{format_option_letter(other_index)} and {letter}"
                message = f"Options {letters} are the same: `{texts[index]}`. Change one, or exclude it with `require`."
                raise QuizgenError(message, location)
    return options


def _make_option(item: Value) -> Option:
    """A formatted number, such as `percent(p)`, matches its value. It has no `≈`, which would single it out."""
    value = item
    if isinstance(item, FormattedValue | LazyDisplay):
        shown = resolve_display(item)
        has_number = isinstance(shown, FormattedValue) and shown.number is not None
        value = shown.number if has_number else render_plain_text(format_as_nodes(shown))
    return Option(value, partial(_render_option, item))


def _render_option(item: Value) -> Nodes:
    shown = resolve_display(item)
    return format_as_nodes(shown.drop_approximation_sign() if isinstance(shown, FormattedValue) else shown)
