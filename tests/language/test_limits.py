"""Each limit from both sides, in a process that is stopped if it takes too much memory or time."""

import json
import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow

SOLVE_EACH = """
import json, sys
if sys.platform == "linux":
    import resource
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
from quizgen.core.errors import LimitError, SourceText
from quizgen.language import limits
from quizgen.solver.model import Model
for text in json.load(sys.stdin):
    try:
        Model(SourceText(text, "big.md")).solve()
        print("solved")
    except LimitError as error:
        print(error.location, error.message)
"""


def make_lines(template, n):
    return "".join(template.format(i=i, before=i - 1) + "\n" for i in range(1, n + 1))


def make_doubling_model(first, n):
    return f"a0 = {first}\n" + make_lines("a{i} = [a{before}, a{before}]", n)


def make_decimal_list(n):
    return "a = [\n" + "0.125000,\n" * n + "]"


def make_queries(n):
    return "a0 = die(2)\n" + make_lines("a{i} = a{before}", 98) + make_lines("p{i} = E(a98)", n)


# For each limit: the words that name it, models within it, and models past it.
LIMITS = {
    "3,900 digits": (
        [
            *("a = " + "9" * 3_900, "a = 1e1000", "a = 1 ** 9 ** 999", "a = 2 ** 13_000", "a = prod(span(1, 9999))"),
            "a = P(any(repeat(99_999, flip(1/7))))",
        ],
        ["a = " + "9" * 5_000, "a = 1e999999999"],
    ),
    "100,000 items": (
        [
            "a = [0] * 100_000",
            "a = 'x' * 100_000",
            "a = span(1, 100_000)",
            "a = E(die(100_000))",
            make_doubling_model(0, 15),
        ],
        [
            *("a = [0] * 100_001", "a = [0] * 10**9", "a = 'x' * 10**9", "a = range(10**9)", "a = die(10**9)"),
            *("a = span(0, 1, 1e-9)", "a = repeat(10**9, 1)", f"a = '{'x' * 100_001}'", make_doubling_model(0, 40)),
            "a0 = 'xx'\n" + make_lines("a{i} = a{before} + a{before}", 40),
            "a0 = 0\n" + make_lines("a{i} = [[a{before}, a{before}]][0]", 40),
            "a = [range(99_999) for i in range(99_999)]",
            "a = [[[0 for i in range(999)] for j in range(999)] for k in range(999)]",
            "a = [0 for i in range(999) for j in range(999) for k in range(999)]",
        ],
    ),
    "nested deeper": (
        ["a = " + "[" * 49 + "0" + "]" * 49, "a0 = 0\n" + make_lines("a{i} = [a{before}]", 50)],
        [
            *("a = " + "[" * 50 + "0" + "]" * 50, "a = " + "(" * 9_999, "a = " + "-" * 99_999 + "1"),
            *("a = 1" + "+1" * 50_000, "a0 = 0\n" + make_lines("a{i} = [a{before}]", 51)),
            "a = flip(1)" + " or flip(1)" * 5_000,
            "a = P(0" + " < die(1)" * 5_000 + ")",
        ],
    ),
    "500 lines": ([make_lines("a{i} = 0.5", 500)], [make_lines("a{i} = 0.5", 501)]),
    "200,000 characters": ([make_decimal_list(19_999)], [make_decimal_list(20_000), make_decimal_list(100_000)]),
    "10 `for` clauses": (["a = [0" + " for i in [0]" * 10 + "]"], ["a = [0" + " for i in [0]" * 11 + "]"]),
    "10,000,000 steps": (
        ["a = any(False for i in range(49_000) for j in range(100))"],
        [
            "a = any(False for i in range(51_000) for j in range(100))",
            "big = 2**12_000\na = [big + i for i in range(99_999)]",
            "big = 2**12_000\na = [-big for i in range(99_999)]",
            "xs = range(99_999)\na = [count(xs, x) for x in xs]",
            "a = P(sum(repeat(999, die(999))) > 9999)",
            "a = distribution(repeat(99_999, 1))",
        ],
    ),
    "too many possible worlds": (
        ["a = die(700)\nb = die(714)\np = P(a < b)"],
        [
            *("a = die(700)\nb = die(715)\np = P(a < b)", "a = distribution(repeat(30, die(6)))"),
            *("a = distribution(draw(range(52), 13))", "a = distribution(repeat(19, flip(1e-400)))"),
        ],
    ),
    "5,000 lines": ([make_queries(50)], [make_queries(52)]),
    "2,000 successes": (["a = E(beta(1_999, 2))"], ["a = E(beta(2_000, 2))", "a = E(beta(10**9, 10**9))"]),
    "At most 8": (["a = P(" + " < ".join(["beta(1, 1)"] * 8) + ")"], ["a = P(" + " < ".join(["beta(1, 1)"] * 9) + ")"]),
}


def solve_in_subprocess(models, setting=""):
    program = SOLVE_EACH.replace("for text", f"{setting}\nfor text")
    process = subprocess.run(
        [sys.executable, "-c", program], input=json.dumps(models), capture_output=True, encoding="utf-8", timeout=120
    )
    assert process.returncode == 0, process.stdout + process.stderr[-500:]
    return process.stdout.splitlines()


@pytest.mark.parametrize("limit", LIMITS)
def test_limit_accepts_within_and_rejects_past(limit):
    within, past = LIMITS[limit]
    results = [
        "refused" if line.startswith("big.md:") and limit in line else line
        for line in solve_in_subprocess(within + past)
    ]
    assert results == ["solved"] * len(within) + ["refused"] * len(past)


def test_timeout_stops_slow_steps():
    (results,) = solve_in_subprocess(["xs = range(99_999)\na = [-1 in xs for x in xs]"], "limits.MAX_SECONDS = 0.1")
    assert results == "big.md:2 This takes more than the limit of 0.1 seconds."
