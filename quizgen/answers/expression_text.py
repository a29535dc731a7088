"""The grammar, and the text processing that numbers and formulas share. `expression-text.js` mirrors it."""

import re
import tomllib
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple

from quizgen.answers.base import Verdict
from quizgen.answers.expression_evaluator import ExpressionError
from quizgen.answers.expression_messages import MESSAGES
from quizgen.core.catalogues import translate_text
from quizgen.core.number_localization import get_number_symbols
from quizgen.core.rational import Fraction

GRAMMAR = tomllib.loads(Path(__file__).with_name("number_parser.toml").read_text(encoding="utf-8"))

_CHARACTERS = {ord(letter): plain for plain, letters in GRAMMAR["characters"].items() for letter in letters}


class Interpretation(NamedTuple):
    """One value that the text could denote, and an unambiguous way to write it, which an expression lacks."""

    value: Fraction
    text: str
    is_usual: bool
    form: Literal["decimal", "percent", "fraction", "expression"] = "decimal"


def uses_decimal_comma() -> bool:
    """Return whether the current language writes one half as 0,5."""
    return get_number_symbols().decimal == ","


def format_message(message_id: str, **placeholders: str) -> str:
    """Return a message of the grammar in the current language."""
    return translate_text(MESSAGES[message_id], **placeholders)


def serialize_grammar() -> dict[str, Any]:
    """Return the grammar for the browser, with the messages and the decimal mark of the current language."""
    messages = {message_id: translate_text(message) for message_id, message in MESSAGES.items()}
    return GRAMMAR | {"messages": messages, "decimal_comma": uses_decimal_comma()}


def make_unreadable(error: ExpressionError) -> Verdict[Any]:
    """Return the verdict that explains `error`."""
    return Verdict("unreadable", None, format_message(error.message_id, **error.placeholders))


def apply_rewrites(text: str, rewrites: Iterable[list[str]]) -> str:
    """Replace every match of each pattern in turn."""
    for pattern, replacement in rewrites:
        text = re.sub(pattern, replacement, text)
    return text


def normalize_response(response: str, capitals: Collection[str] = ()) -> str:
    """Return the text after the last `=`, in lower case except for `capitals`, with standard characters and symbols."""
    if len(response) > GRAMMAR["max_characters"]:
        raise ExpressionError("long", limit=str(GRAMMAR["max_characters"]))
    text = "".join(character if character in capitals else character.lower() for character in response)
    text = apply_rewrites(text, GRAMMAR["rewrites"]).translate(_CHARACTERS)
    outline = mask_brackets(text)
    start = outline.rfind("=") + 1
    if start and re.search(GRAMMAR["several_answers"], outline[: start - 1]):
        raise ExpressionError("several")
    return apply_rewrites(text[start:], GRAMMAR["spellings"])


def mask_brackets(text: str) -> str:
    """Replace the content of each pair of brackets with `_`, so that a search sees only the outermost level."""
    depth, characters = 0, []
    for character in text:
        depth -= character in ")]"
        characters.append("_" if depth > 0 else character)
        depth += character in "(["
    return "".join(characters)


def parse_numeral(text: str, setting: str) -> Iterator[Interpretation]:
    """Yield each reading of a numeral with an optional sign and exponent. The grammar describes `setting`."""
    if not (number := re.fullmatch(GRAMMAR["number"], text)):
        return
    sign, digits, exponent = number.groups()
    setting, point = (f"comma-{setting}", ",") if uses_decimal_comma() else (setting, ".")
    for numeral in GRAMMAR["numerals"]:
        if re.fullmatch(numeral["pattern"], digits):
            before, _, after = digits.partition(numeral["point"])
            before, after = re.sub("[^0-9]", "", before) or "0", after.rstrip("0")
            value = int(sign + before + after) * Fraction(10) ** (int(exponent or 0) - len(after))
            canonical_text = sign + before + (point + after if after else "") + (f"e{exponent}" if exponent else "")
            yield Interpretation(value, canonical_text, digits.isdigit() or setting not in numeral["unusual"])
