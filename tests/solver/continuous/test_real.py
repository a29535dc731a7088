"""The interval number type, against mpmath."""

import math
import pickle
import subprocess
import sys

import mpmath
import pytest

from quizgen.core import real
from quizgen.core.errors import QuizgenError
from quizgen.core.rational import Fraction
from quizgen.core.real import PrecisionError, Real

ROOT_TWO = real.sqrt(2)


@pytest.mark.parametrize(
    ("actual", "expected"),
    [
        (real.sqrt(Fraction(9, 4)), Fraction(3, 2)),
        (real.sqrt(0), 0),
        (real.exp(0), 1),
        (real.log(1), 0),
        (real.log(8, 2), 3),
        (real.log(Fraction(1, 4), 8), Fraction(-2, 3)),
        (real.power(Fraction(8, 27), Fraction(-2, 3)), Fraction(9, 4)),
        (real.power(-2, 3), -8),
        (real.normal_cdf(0), Fraction(1, 2)),
        (real.normal_quantile(Fraction(1, 2)), 0),
        (ROOT_TWO * ROOT_TWO - 2, 0),
        (0 * ROOT_TWO, 0),
        (math.floor(real.log(8) / real.log(2)), 3),
        (math.ceil(real.log(8) / real.log(2)), 3),
        (math.floor(-ROOT_TWO), -2),
        (math.floor(real.normal_cdf(10)), 0),
        (7 // ROOT_TWO, 4),
    ],
)
def test_rational_result_is_exact(actual, expected):
    assert not isinstance(actual, Real)
    assert actual == expected


@pytest.mark.parametrize(
    ("actual", "compute_expected"),
    [
        (Fraction(1, 3) - ROOT_TWO, lambda: mpmath.mpf(1) / 3 - mpmath.sqrt(2)),
        (Fraction(1, 3) / real.get_pi(), lambda: 1 / (3 * mpmath.pi)),
        (Fraction(1, 3) ** ROOT_TWO, lambda: mpmath.mpf(3) ** -mpmath.sqrt(2)),
        ((-ROOT_TWO) ** 3, lambda: -mpmath.sqrt(8)),
        (5 % ROOT_TWO, lambda: 5 % mpmath.sqrt(2)),
        (real.log(10, 2), lambda: mpmath.log(10, 2)),
        (real.exp(-1000), lambda: mpmath.exp(-1000)),
        (real.power(Fraction(5, 6), 18000), lambda: (mpmath.mpf(5) / 6) ** 18000),
        (1 - real.normal_cdf(10), lambda: mpmath.ncdf(-10)),
        (real.normal_quantile(Fraction(39, 40)), lambda: mpmath.sqrt(2) * mpmath.erfinv(mpmath.mpf(19) / 20)),
    ],
)
def test_interval_contains_reference_value(actual, compute_expected):
    with mpmath.workdps(200):
        expected = compute_expected()
        midpoint, error_bound = (mpmath.mpf(x.numerator) / x.denominator for x in (actual.midpoint, actual.error_bound))
        assert abs(midpoint - expected) <= error_bound
        assert abs(mpmath.mpf(actual.format_decimal()) / expected - 1) < 1e-23


def test_equality_is_agreement_to_20_digits():
    assert ROOT_TWO * (1 + Fraction(1, 10**21)) == ROOT_TWO
    assert ROOT_TWO * (1 + Fraction(1, 10**19)) > ROOT_TWO
    assert Fraction(2) == ROOT_TWO**2
    assert not ROOT_TWO**2 < 2
    assert real.exp(-1000) != 0
    assert ROOT_TWO != "text"
    assert sorted([2, ROOT_TWO, Fraction(3, 2)]) == [ROOT_TWO, Fraction(3, 2), 2]


def test_equal_values_have_equal_hashes():
    assert len({ROOT_TWO, real.sqrt(8) / 2, 2 / ROOT_TWO}) == 1
    assert len({ROOT_TWO**2 / 3, Fraction(2, 3)}) == 1


def test_pickling_preserves_the_enclosure():
    restored = pickle.loads(pickle.dumps(ROOT_TWO))
    assert restored.ball.contains(ROOT_TWO.ball)
    assert restored.format_decimal() == "1.414213562373095048801689"


def test_wide_interval_raises_precision_error():
    wide = Real.from_midpoint(1, Fraction(1, 10**10))
    for use in (wide.format_decimal, lambda: wide == 1, lambda: math.floor(wide), lambda: real.get_midpoint(wide)):
        with pytest.raises(PrecisionError, match="20 significant digits"):
            use()
    assert wide < 2


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (real.sqrt, [-1], "at least 0"),
        (real.log, [0], "must be positive"),
        (real.log, [2, 1], "base of `log`"),
        (real.power, [-8, Fraction(1, 3)], "positive base"),
        (real.normal_quantile, [1], "strictly between"),
        (real.exp, [10**30], "supported range"),
    ],
)
def test_argument_outside_domain_is_rejected(function, arguments, message):
    with pytest.raises(QuizgenError, match=message):
        function(*arguments)


def test_rational_results_do_not_import_flint():
    program = f"import sys, {real.__name__} as real; real.sqrt(4); real.exp(0); sys.exit('flint' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
