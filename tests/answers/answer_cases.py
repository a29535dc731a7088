"""Parts and responses for the tests of the Python and JavaScript graders."""

import random
import re
import tomllib
from pathlib import Path

from quizgen.answers.base import Alternative, Mistake
from quizgen.answers.expression_evaluator import round_result
from quizgen.answers.key import InexactKey
from quizgen.answers.number_parser import grade_response
from quizgen.answers.numeric import Band, Part
from quizgen.core.number_formatting import format_fixed_point, format_fraction, is_too_long
from quizgen.core.rational import Fraction, parse_fraction
from quizgen.core.real import Real
from quizgen.templates import display_functions as display

VERDICTS = ("right", "mistake", "rough", "wrong", "unreadable")
_FRAGMENTS = [
    *"0123456789" * 3, *"..,,//  --+%$€='e()½²⁻⁄−５٣≈x:…·İ😀\n\x00", "000", " or ", "×10^", "usd", "p=", " in ", "e-999"
]  # fmt: skip
_TEMPLATES = [
    "{} + {}", "{}-{}", "{} * {}", "{}×{}", "{}/{}", "({})/({})", "({})({})", "({})^({})", "({})**{k}", "({})^-{n}",
    "{n}!/({})", "({})!", "C({n},{k}) {}", "{n} choose {k}", "C({}; {})", "sqrt({})", "√{}", "exp(-({}))", "e^{}",
    "ln({})", "log({}, {})", "Phi({})", "(1 - Φ({n}))", "invNorm({})", "min({}, {})", "floor({})", "[{}]%", "-{}",
]  # fmt: skip


def part_of(key, kind="number", probability=False, mistakes=(), working_range=None, expressions=True, alternatives=()):
    values = enumerate(parse_fraction(str(mistake)) for mistake in mistakes)
    known_mistakes = tuple(Mistake(number, value, tuple) for number, value in values)
    working = working_range and Band(*map(parse_fraction, working_range))
    options = {
        "allows_expressions": expressions,
        "alternatives": tuple(Alternative(parse_fraction(value), tuple) for value in alternatives),
    }
    return Part("answer", parse_fraction(str(key)), kind, probability, known_mistakes, lambda: working, **options)


def iterate_listed_answers(language="en"):
    """Yield each row of answers.toml for `language` as (part, response, verdict)."""
    for case in tomllib.loads(Path(__file__).with_name("answers.toml").read_text(encoding="utf-8"))["case"]:
        if case.pop("language", "en") != language:
            continue
        part = part_of(**{name: value for name, value in case.items() if name not in VERDICTS})
        yield from ((part, response, verdict) for verdict in VERDICTS for response in case.get(verdict, ()))


def generate_parts(count):
    generator = random.Random(1)
    for _ in range(count):
        kind = generator.choice(["number", "number", "money", "whole"])
        numerator, denominator = (generator.randrange(1, 10 ** generator.choice([1, 2, 3, 4, 7, 30])) for _ in range(2))
        key = Fraction(
            numerator * generator.choice([1, 1, -1]),
            1 if kind == "whole" else generator.choice([denominator, 1, 8, 1000]),
        )
        yield part_of(key, kind, kind == "number" and 0 < key < 1, [1 - key, key * 2])


def list_displayed_forms(part):
    """Return the key in every format that a page, a paper or an answer key uses."""
    display_text = part.format_display(part.key)
    forms = [display_text, *re.split(" [=≈] ", display_text), format_fraction(part.key), *part.format_accepted_range()]
    # A hole holds an irrational value as the interval from which its key was made.
    value = Real.from_midpoint(part.key, part.key.error_bound) if isinstance(part.key, InexactKey) else part.key
    if part.kind == "money":
        forms += [display.display_money(value).text, display.display_money(value, "£").text]
    if part.kind != "number" and is_too_long(part.key * 100):
        return forms  # The display functions round such a value to fewer digits than these kinds need.
    forms.append(display.display_fraction(value).text)
    return (
        forms
        if part.kind == "money"
        else [*forms, display.display_decimal(value).text, display.display_percent(value).text]
    )


def generate_expression(generator, depth, atoms=()):
    """Return a random expression in the notations that students use. Some are undefined or exceed a limit."""
    if not depth:
        integer = generator.randrange(13)
        return generator.choice([f"{integer}", f"{integer}", f"0.{integer}", f"{integer},5", "1.250", "π", "e", *atoms])
    left, right = (generate_expression(generator, generator.randrange(depth), atoms) for _ in range(2))
    template = generator.choice(_TEMPLATES)
    return template.format(left, right, n=generator.randrange(60), k=generator.randrange(9))


def generate_expression_responses(count):
    """Yield random expressions, each for a part whose key is at or near its value. One in five has a typo."""
    generator = random.Random(3)
    for _ in range(count):
        text = generate_expression(generator, generator.randrange(1, 5))
        value = grade_response(part_of("7"), text).value or Fraction(7)
        key = round_result(value) * generator.choice([1, 1, Fraction(1001, 1000), Fraction(102, 100), 2])
        key = key if Fraction(1, 10**99) < abs(key) < 10**99 else Fraction(7)
        if generator.random() < 0.2:
            index = generator.randrange(len(text) + 1)
            text = text[:index] + generator.choice(_FRAGMENTS) + text[index + generator.randrange(2) :]
        suffix = generator.choice(["", "", "", "", " points", " (3 s.f.)", " cents", " (0.5)"])
        yield part_of(key, mistakes=[key / 2], expressions=generator.random() < 0.95), text + suffix


def generate_responses(count):
    """Yield each part with its key and mistakes in many formats, with and without typos, and with random text."""
    generator = random.Random(2)
    for part in generate_parts(count):
        values = [
            part.key,
            *part.band,
            *part.key_roundings[:2],
            *(mistake.value for mistake in part.mistakes),
            part.key * 100,
        ]
        texts = [format_fixed_point(value, generator.randrange(6), generator.choice(["", ","])) for value in values]
        texts += [text.translate(str.maketrans(",.", generator.choice([".,", " ,", "'."]))) for text in texts[:3]]
        for text in [*texts, *list_displayed_forms(part)[:4]]:
            index = generator.randrange(len(text) + 1)
            yield part, text
            yield part, text[:index] + generator.choice(_FRAGMENTS) + text[index + generator.randrange(2) :]
        yield from ((part, "".join(generator.choices(_FRAGMENTS, k=generator.randrange(1, 9)))) for _ in range(8))
