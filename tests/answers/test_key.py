"""Inexact keys: comparison, formatting, grading and serialization."""

import copy
import pickle

import pytest

from quizgen.answers.base import PartSpec, get_answer_type
from quizgen.answers.key import InexactKey, are_values_equal, deserialize_key, format_value, serialize_key
from quizgen.answers.numeric import Part
from quizgen.core.errors import QuizgenError, SourceLocation
from quizgen.core.rational import Fraction, parse_fraction


def make_key(midpoint, error_bound="1e-30"):
    return InexactKey.from_midpoint(parse_fraction(midpoint), parse_fraction(error_bound))


SQRT_2 = make_key("1.414213562373095048801688724210")


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        (Fraction(2), 2, True),
        (Fraction(1), 1 + Fraction(1, 10**40), False),
        (SQRT_2, make_key("1.414213562373095048801"), True),
        (SQRT_2, make_key("1.4142135623730950489"), False),
        (make_key("2.0000000000000000000000001"), 2, True),
        (make_key("1e-50", "1e-80"), make_key("2e-50", "1e-80"), False),
        (make_key("2", "1e-19"), 2, False),  # The interval is too wide to prove 20 digits.
        (SQRT_2, "text", False),
        (("a", 1), ("a", 1), True),
    ],
)
def test_values_are_equal_exactly_or_to_20_proven_digits(left, right, expected):
    assert are_values_equal(left, right) is are_values_equal(right, left) is expected


@pytest.mark.parametrize(
    ("key", "kind", "expected"),
    [(SQRT_2, "number", "≈ 1.41"), (make_key("3/8"), "number", "≈ 0.375"), (make_key("2"), "money", "≈ 2.00")],
)
def test_inexact_key_is_displayed_as_a_decimal_only(key, kind, expected):
    assert get_answer_type(kind).format_display(key) == expected


def test_error_message_shows_more_than_20_digits_of_an_inexact_value():
    assert format_value(SQRT_2) == "1.414213562373095048802"


def test_inexact_key_is_graded_by_its_midpoint():
    part = Part("root", SQRT_2)
    assert [part.grade_response(text).name for text in ("1.41", "1.4", "1.43")] == ["right", "rough", "wrong"]


def test_whole_part_accepts_an_inexact_key_only_if_it_equals_an_integer():
    whole, spec = get_answer_type("whole"), PartSpec("total", "whole", False, SourceLocation("f.md"))
    assert whole.serialize_value(whole.validate_key(make_key("2.0000000000000000000000001"), spec)) == "2"
    with pytest.raises(QuizgenError, match=r"whole number, but it is 1\.4142"):
        whole.validate_key(SQRT_2, spec)


@pytest.mark.parametrize("text", ["5/13", "-3", "0", "7/5±1/1000"])
def test_serialization_round_trips(text):
    assert serialize_key(deserialize_key(text)) == text


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda key: pickle.loads(pickle.dumps(key))])
def test_copy_keeps_the_error_bound(duplicate):
    assert serialize_key(duplicate(SQRT_2)) == serialize_key(SQRT_2)
