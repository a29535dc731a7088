"""Parses and grades a numeric response. `number_parser.toml` holds the grammar, which `answers.js` shares."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from quizgen.answers.base import Verdict
from quizgen.answers.expression_evaluator import ExpressionError, evaluate_expression
from quizgen.answers.expression_parser import parse_expression
from quizgen.answers.expression_text import (
    GRAMMAR,
    Interpretation,
    apply_rewrites,
    format_message,
    make_unreadable,
    normalize_response,
    parse_numeral,
)
from quizgen.answers.numeric import Part
from quizgen.core.rational import Fraction

MAX_ANSWER_CHARACTERS: int = GRAMMAR["max_characters"]


def grade_response(part: Part, response: str) -> Verdict[Fraction]:
    """Return a verdict for any text. A blank answer is `unreadable`."""
    try:
        return _grade_interpretations(part, _interpret_text(part, normalize_response(response), GRAMMAR["suffixes"]))
    except ExpressionError as error:
        return make_unreadable(error)


def _grade_interpretations(part: Part, candidates: list[Interpretation]) -> Verdict[Fraction]:
    preferred = [candidate for candidate in candidates if candidate.is_usual] or [
        candidate for candidate in candidates if candidate.text
    ]
    first, verdict = preferred[0], _apply_rules(part, preferred[0])
    # An unusual interpretation is never right, but if it matches the key, the response is ambiguous.
    if verdict.name != "right":
        preferred += [other for other in candidates if any(band.contains(other.value) for band in part.right_bands)]
    for other in preferred:
        if other.value != first.value:
            raise ExpressionError("ambiguous" if other.text else "grouping", first=first.text, second=other.text)
    return verdict


def _apply_rules(part: Part, interpretation: Interpretation) -> Verdict[Fraction]:
    value = interpretation.value
    for rule in part.iter_rules():
        if rule.band.contains(value) and not (rule.is_key_rounding and interpretation.form == "fraction"):
            message_id = "working" if rule.verdict == "rough" and not rule.is_key_rounding else rule.verdict
            return Verdict(rule.verdict, value, format_message(message_id), rule.mistake)
    if part.is_probability and not 0 <= value <= 1:
        lacks_percent_sign = interpretation.form == "decimal" and 1 < value <= 100
        return make_unreadable(
            ExpressionError("percent" if lacks_percent_sign else "range", number=interpretation.text)
        )
    return Verdict("wrong", value, format_message("wrong"))


def _interpret_text(part: Part, text: str, suffix_patterns: list[str]) -> list[Interpretation]:
    """Return the readings of `text`, the likeliest first. Each of `suffix_patterns` may remove one suffix."""
    if numbers := _interpret_number(part, text):
        # In 3/4*10^2, the power of ten belongs to the denominator, but it could be a factor.
        return numbers + (_list_unusual_readings(text, is_alternative=False) if "^" in text else [])
    for pattern, message_id in GRAMMAR["refusals"]:
        if re.search(pattern, text):
            raise ExpressionError(message_id)
    if restated := _interpret_restatement(part, text):
        return restated
    try:
        tree = parse_expression(text)
    except ExpressionError as error:
        for index, pattern in enumerate(suffix_patterns):
            if match := re.fullmatch(pattern, text):
                candidates = _interpret_text(part, match[1], suffix_patterns[index + 1 :])
                _require_neutral_suffix(match[2])
                return candidates
        raise (error if re.search("[0-9]", text) else ExpressionError("unknown")) from None
    value = evaluate_expression(tree)
    if not part.allows_expressions and not _interpret_number(part, re.sub("[()]", "", text)):
        raise ExpressionError("arithmetic")
    usual = Interpretation(value, "", True, "expression" if re.search(GRAMMAR["decimal"], text) else "fraction")
    return [usual, *_list_unusual_readings(text, is_alternative=True)]


def _list_unusual_readings(text: str, *, is_alternative: bool) -> list[Interpretation]:
    try:
        return [Interpretation(evaluate_expression(parse_expression(text, is_alternative=is_alternative)), "", False)]
    except ExpressionError:
        return []


def _interpret_restatement(part: Part, text: str) -> list[Interpretation]:
    """Return the readings of `5/13 (38.5%)`, or none unless the brackets hold about the same value in another form."""
    if (match := re.fullmatch(GRAMMAR["restatement"], text)) and (notes := _interpret_number(part, match[2])):
        with suppress(ExpressionError):
            if not re.fullmatch(GRAMMAR["restatement"], match[1]):
                candidates = _interpret_text(part, match[1], GRAMMAR["suffixes"][1:])
                first, note = candidates[0], notes[0]
                if (not first.text or first.form != note.form) and 20 * abs(first.value - note.value) <= abs(
                    note.value
                ):
                    return candidates + _list_unusual_readings(text, is_alternative=False)
    return []


def _require_neutral_suffix(suffix: str) -> None:
    """Raise ExpressionError if a unit or a note could change the value."""
    words = re.findall("[a-zà-öø-ÿœ']+|[^ /.,;:°^-]", re.sub(GRAMMAR["neutral_phrases"], " ", suffix))
    if any(re.fullmatch(GRAMMAR["value_words"], word) for word in words):
        raise ExpressionError("suffix", text=suffix)


def _interpret_number(part: Part, text: str) -> list[Interpretation]:
    return list(_parse_number(apply_rewrites(text, GRAMMAR["tidying"]), is_count=part.kind != "number"))


def _parse_number(text: str, *, is_count: bool) -> Iterator[Interpretation]:
    side = re.fullmatch(GRAMMAR["side"], text)
    if not side or (side[2] and side[4] == "%"):
        return
    sign, currency, body, suffix = side.groups()
    minus, percent = sign.strip("+"), suffix.strip("$")
    setting = "percent" if percent else "count" if is_count or currency or suffix or "/" in body else "plain"
    scale = Fraction(-1 if minus else 1, 100 if percent else 1)
    for shape in filter(None, (re.fullmatch(pattern, body) for pattern in GRAMMAR["shapes"])):
        integer_text, dividend_text, divisor_text = shape.groups()
        dividends, divisors = parse_numeral(dividend_text, setting), parse_numeral(divisor_text or "1", setting)
        for dividend, divisor in product(dividends, divisors):
            if divisor.value:
                numerator = int(integer_text or 0) * divisor.value + dividend.value
                numerator_text = str(numerator) if integer_text else dividend.text
                yield Interpretation(
                    scale * numerator / divisor.value,
                    minus + numerator_text + (f"/{divisor.text}" if divisor_text else "") + percent,
                    dividend.is_usual and divisor.is_usual,
                    "fraction" if divisor_text else "percent" if percent else "decimal",
                )
