"""Values near 1, near 0 or with hundreds of digits are shown readably."""

import pytest

from quizgen.answers.number_parser import grade_response
from quizgen.answers.numeric import Part, format_instruction
from quizgen.core.rational import Fraction, parse_fraction
from tests.document.test_markdown import render_html

LONG_FRACTION = Fraction(97, 100) ** 50


@pytest.mark.parametrize(
    ("key", "decimal", "percent"),
    [
        ("0.9995", "0.9995", "99.95%"),
        ("0.99999", "0.99999", "99.999%"),
        ("0.999949", "≈\xa00.9999", "≈\xa099.99%"),
        ("0.99949", "≈\xa00.999", "≈\xa099.9%"),
        ("0.09999", "≈\xa00.100", "≈\xa010.0%"),
        ("7.184e-77", "≈\xa07.18e−77", "≈\xa07.18e−75%"),
        ("9.999e-77", "≈\xa01.00e−76", "≈\xa01.00e−74%"),
    ],
)
def test_decimal_and_percent_of_a_probability(key, decimal, percent):
    assert render_html("<<decimal(p)>> <<percent(p)>>", p=parse_fraction(key)) == f"<p>{decimal} {percent}</p>"


@pytest.mark.parametrize("distance", ["1e-3", "5e-4", "1e-5", "1/30000", "1e-200"])
def test_key_near_one_is_shown_as_a_right_answer_below_one(distance):
    part = Part("answer", 1 - parse_fraction(distance), is_probability=True)
    for text in (part.format_decimal(part.key), *part.format_accepted_range()):
        assert parse_fraction(text) < 1
        assert grade_response(part, text).name == "right"
        assert len(text) <= 22


def test_instruction_asks_for_enough_digits_near_one():
    assert "would round to 1, give more digits" in format_instruction({"number"}, decimals_only=True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("p = <<p>>", "<p>p ≈ 0.218</p>"),
        ("<<fraction(p)>>", "<p>≈\xa00.218</p>"),
        ("$p = <<p>>$", "<p>{p \\approx 0.218}</p>"),
        ("$p = <<fraction(p)>> = <<decimal(p)>>$", "<p>{p \\approx 0.218}</p>"),
    ],
)
def test_long_fraction_is_shown_as_its_decimal(text, expected):
    assert render_html(text, p=LONG_FRACTION) == expected
