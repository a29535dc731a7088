"""Models with known answers, and models that must be rejected."""

import subprocess
import sys
import tomllib
from pathlib import Path

import mpmath
import pytest

from quizgen.core.rational import Fraction
from quizgen.core.real import Real
from tests.solver.continuous.helpers import assert_close, expand_model
from tests.solver.helpers import assert_matches, get_error, solve_model

TEXTBOOK_MODELS = tomllib.loads(Path(__file__).with_name("models.toml").read_text(encoding="utf-8"))
TWO_HEADS = "w = markov(0, state + 1 if flip(1/2) else 0, until=state == 2)"
THINNING = "n = poisson(4); k = sum(repeat(n, flip(1/4)))"
PARETO = "density(1/t**2 for t in interval(1, inf))"

RATIONAL_ANSWERS = {
    # long sums
    "P(sum(repeat(100, uniform(0, 1))) < 50)": "1/2",
    "Var(sum(repeat(100, uniform(0, 1))))": "25/3",
    "Var(sum(repeat(100, normal(1, 2)**2)))": "4800",
    "P(sum(repeat(100, trials_until(flip(1/2)))) <= 199)": "1/2",
    "P(sum(repeat(100, die(6))) + uniform(-1, 1) > 350)": "1/2",
    "P(sum(repeat(8, die(6) + normal(0, 1))) > 28)": "1/2",
    "P(prod(repeat(20, exp(normal(0, 1)))) < 1)": "1/2",
    "xs = repeat(10, normal(3, 2)); m = sum(xs)/10; E(sum((x - m)**2 for x in xs)/9)": "4",
    "xs = repeat(10, uniform(0, 1)); E(sum(all(xs[i] > xs[j] for j in range(i)) for i in range(10)))": "7381/2520",
    "xs = repeat(20, uniform(0, 1)); Cov(sum(x < 1/2 for x in xs), sum(x < 1/4 for x in xs))": "5/2",
    "xs = repeat(20, uniform(0, 1)); k = sum(x < 1/2 for x in xs); P(xs[0] < 1/2, given=k == 5)": "1/4",
    # order statistics and ties
    "E(max(repeat(100, uniform(0, 1))))": "100/101",
    "Var(sorted(repeat(21, uniform(0, 1)))[10])": "1/92",
    "xs = repeat(10, uniform(0, 1)); P(max(xs) - min(xs) < 1/2)": "11/1024",
    "xs = sorted(repeat(4, uniform(0, 1))); P(all(xs[i + 1] - xs[i] > 1/10 for i in range(3)))": "2401/10000",
    "xs = repeat(5, normal(0, 1)); P(xs[0] == max(xs))": "1/5",
    "xs = repeat(4, exponential(1)); P(xs == sorted(xs))": "1/24",
    "xs = repeat(4, uniform(0, 1)); P(max(xs) == max(xs[:3]))": "3/4",
    "xs = repeat(3, uniform(0, 1)); P(max(xs) - min(xs) == xs[0] - xs[1])": "1/6",
    "x = uniform(0, 1); E(max(x, x, uniform(0, 1)))": "2/3",
    "k = die(2) - 1; E(max(repeat(3, k * uniform(0, 1))))": "3/8",
    'P(min([[exponential(1), "a"], [exponential(2), "b"]])[1] == "a")': "1/3",
    "a = uniform(0, 1); b = uniform(0, 1); E(max(min(a, b), abs(a - b), 1 - max(a, b)))": "11/18",
    # random parameters
    "r = exponential(1); E(r, given=exponential(r) > 2)": "1/3",
    "r = exponential(1); E(r, given=poisson(r) == 2)": "3/2",
    "p = uniform(0, 1); P(sum(repeat(100, flip(p))) == 37)": "1/101",
    "p = beta(3, 2); E(trials_until(flip(p)))": "2",
    "x = uniform(0, 1); P(trials_until(uniform(0, 1) > x) > 3)": "1/4",
    "x = uniform(0, 1); E(density(t for t in interval(0, x)))": "1/3",
    "k = die(3); E(density(t**k for t in interval(0, 1)))": "133/180",
    'kind = pick("ab"); E(exponential({"a": 1, "b": 2}[kind]))': "3/4",
    # transforms
    "x = exponential(1); E(x / (x + exponential(1)))": "1/2",
    "P(normal(0, 1) / normal(0, 1) < 1)": "3/4",
    "x = normal(0, 1); y = x/2 + sqrt(3)/2 * normal(0, 1); P(x > 0 and y > 0)": "1/3",
    "x = normal(0, 1); Corr(x, 0.6 * x + 0.8 * normal(0, 1))": "3/5",
    "x = normal(0, 1); Cov(x, abs(x))": "0",
    "P(uniform(-2, 1)**-2 > 1)": "2/3",
    "E(uniform(-3, -1)**-3)": "-2/9",
    "E(uniform(0, 5) % 2)": "9/10",
    "E(ceil(uniform(0, 100)))": "101/2",
    "P(exponential(log(2) / 5) > 5)": "1/2",
    "z = uniform(-1, 1); E(max(sqrt(z), uniform(0, 1), uniform(0, 1)) if z > 0 else 0)": "2/5",
    # densities
    "Var(density(exp(-abs(t)) for t in interval(-inf, inf)))": "2",
    "E(density(t if t < 1 else 2 - t for t in interval(0, 2)))": "1",
    "E(density(1/(1 + t)**3 for t in interval(0, inf)))": "1",
    "E(density(-log(t) for t in interval(0, 1)))": "1/4",
    f"E(min(repeat(3, {PARETO})))": "3/2",
    # unbounded counts
    "E(sum(trials_until(die(6) > k) for k in range(6)))": "147/10",
    "E(max(repeat(2, trials_until(flip(1/2)))))": "8/3",
    "E(min(2**trials_until(flip(1/2)), 1024))": "11",
    'P("abc"[trials_until(flip(1/2)) % 3] == "a")': "1/7",
    f"{THINNING}; E(n, given=k == 2)": "5",
    "Var(sum(repeat(poisson(4), die(6))))": "182/3",
    "E(sum(uniform(0, 1) for _ in range(poisson(3))))": "3/2",
    "E(sum(repeat(poisson(2), density(1/t**3 for t in interval(1, inf)))))": "4",
    "P(sum(repeat(trials_until(die(6) == 6), die(6))) == 5)": "2825761/60466176",
    # the discrete solver's draws
    'hand = draw([(r, s) for r in span(1, 13) for s in "CDHS"], 5); E(normal(sum(r == 1 for r, s in hand), 1))': "5/13",
    "P(sum(draw([uniform(0, 1), 2, 3], 2)) > 7/2)": "1/2",
    "wet = stationary(False, flip(0.6 if state else 0.2)); E(exponential(1 if wet else 2))": "2/3",
    f'{TWO_HEADS}; Var(sum(repeat(w["steps"], exponential(2))))': "7",
    f'{TWO_HEADS}; E(w["steps"] * uniform(0, 2), given=w["steps"] > 3)': "41/5",
    'E(markov([0, 0], [state[1], uniform(0, 1) < 1/2], until=state == [1, 1])["steps"])': "6",
    'p = uniform(0, 1); P(markov(0, state + flip(p), steps=3)["state"] == 1)': "1/4",
    # the other queries
    "SD(normal(1, 3))": "3",
    "entropy(trials_until(flip(1/2)))": "2",
    "entropy(floor(uniform(0, 8)))": "3",
    "count_outcomes(min(poisson(2), 5))": "6",
    "quantile(poisson(3), 0.9)": "5",
    "quantile(normal(3.3, 1), 1/2)": "33/10",
    "quantile(uniform(0, 1), 1)": "1",
    "quantile(uniform(0, 1/3) if flip(1/2) else uniform(2, 3), 1/2)": "1/3",
    "quantile(min(exponential(1), 0.37), 0.9)": "37/100",
    "x = exponential(1); P(x > quantile(x, 1/2) or x > 0)": "1",
    "sum(hedge([2, 0] if uniform(0, 1) < 1/3 else [0, 4]))": "3/4",
}

# Each reference is an expression in mpmath's names.
IRRATIONAL_ANSWERS = {
    "P(normal(0, 1) > 100)": "ncdf(-100)",
    "P(poisson(1) > 200)": "gammainc(201, 0, 1, regularized=True)",
    "P(poisson(1000) > 1050)": "gammainc(1051, 0, 1000, regularized=True)",
    "P(exponential(1) < 1e-60)": "-expm1(-mpf(10)**-60)",
    "x = normal(10**20, 1); Var(x, given=x > 10**20)": "1 - 2/pi",
    "E(max(repeat(3, normal(0, 1))))": "3/(2*sqrt(pi))",
    "E(max(repeat(10, normal(0, 1))))": "quad(lambda x: 10*x*npdf(x)*ncdf(x)**9, [-12, 0, 3, 14])",
    "x = uniform(-1, 1); P(x*x + uniform(-1, 1)**2 < 1)": "pi/4",
    "E(sqrt(uniform(0, 1)**2 + uniform(0, 1)**2))": "(sqrt(2) + asinh(1))/3",
    "P(uniform(0, 1)**2 > 4 * uniform(0, 1) * uniform(0, 1))": "(5 + 6*log(2))/36",
    "Var(exp(normal(0, 1)))": "e*(e - 1)",
    "E(log(exponential(1)))": "-euler",
    "E(floor(exponential(1)))": "1/(e - 1)",
    "E(floor(abs(normal(0, 1))))": "sum(2*ncdf(-k) for k in range(1, 14))",
    "x = normal(0, 1); P(x**3 - x > 1)": "ncdf(-findroot(lambda x: x**3 - x - 1, 1.3))",
    "P(flip(1/(1 + exp(-normal(1, 1)))))": "quad(lambda x: npdf(x, 1)/(1 + exp(-x)), [-12, -3, 1, 5, 14])",
    "Var(density(exp(-t)/(1 + exp(-t))**2 for t in interval(-inf, inf)))": "pi**2/3",
    "x = uniform(0, 1); E(density(x + t for t in interval(0, 1)))": "mpf(1)/2 + log(3)/12",
    "E(1/trials_until(flip(1/2)))": "log(2)",
    "P(poisson(2) == poisson(3))": "exp(-5)*besseli(0, 2*sqrt(6))",
    "P(poisson(3) % 2 == 0)": "(1 + exp(-6))/2",
    "P(poisson(poisson(2)) == 0)": "exp(2/e - 2)",
    "P(max(repeat(poisson(1/4), uniform(0, 1)), default=0) < 1/2)": "exp(-mpf(1)/8)",
    "ws = repeat(6, exponential(2)); P(sum(sum(ws[:k]) < 1 for k in span(1, 6)) == 3)": "exp(-2)*4/3",
    "n = poisson(2); E(sum(x/n for x in repeat(n, uniform(0, 1))))": "(1 - exp(-2))/2",
    "n = poisson(2); P(exp(1/n) > 2 if n > 0 else True)": "3*exp(-2)",
    "P(poisson(1) * normal(0, 1) >= 0)": "(1 + exp(-1))/2",
    'P(markov(0, 1 - state if flip(1/3) else state, steps=poisson(1/2))["state"] == 0)': "(1 + exp(-mpf(1)/3))/2",
    "entropy(poisson(1))": "sum((1 + loggamma(k + 1))/e/factorial(k) for k in range(40))/log(2)",
    "quantile(normal(0, 1), 1e-30)": "findroot(lambda z: log(ncdf(z)) + 30*log(10), -11)",
}

ERRORS = {
    "P(exponential(-1) > 1)": "The rate of `exponential` must be positive, not -1",
    "P(exponential(normal(5, 1)) > 1)": "must be positive, but it is random",
    "E(normal(0, 0))": "standard deviation of `normal` must be positive",
    'E(normal("a", 1))': "must be a number",
    "E(poisson(-2))": "must be at least 0",
    "P(uniform(1, 1) > 0)": "must be positive",
    "P(flip(uniform(0, 2)))": "between 0 and 1",
    "E(die(poisson(1)))": "at least 1",
    "E(sum(repeat(uniform(0, 3), 1)))": "must be a whole number",
    "E(density(t - 1e-30 for t in interval(0, 1)))": "density is negative",
    "E(density(1/t for t in interval(1, inf)))": "no finite area",
    "E(density(1/t**2 for t in interval(-1, 1)))": "no finite area",
    "E(density(exp(t) for t in interval(0, inf)))": "no finite area",
    "E(density(0 for t in interval(0, 1)))": "no area",
    "E(density(t for t in [1, 2]))": "Call this as `density(",
    "E(density(flip(1/2) for t in interval(0, 1)))": "cannot contain a draw",
    "E(interval(0, 1))": "only follow `in`",
    f"E({PARETO})": "mean is infinite",
    f"E({PARETO} - {PARETO})": "mean is infinite",
    f"E({PARETO} * normal(0, 1))": "mean is infinite",
    "E(density(1/(1 + t*t) for t in interval(-inf, inf)))": "mean is infinite",
    "E(normal(0, 1) / normal(0, 1))": "mean is infinite",
    "E(1/uniform(-1, 1)**2)": "mean is infinite",
    "E(2**trials_until(flip(1/2)))": "mean is infinite",
    "p = uniform(0, 1); E(trials_until(flip(p)))": "mean is infinite",
    "Var(exp(exponential(2)))": "variance is infinite",
    "quantile(poisson(3), 1)": "quantile is infinite",
    "E(trials_until(die(6) == 7))": "may never stop",
    'E(markov(0, 1 if uniform(0, 1) < 1/2 else 2, until=state == 3)["steps"])': "may never stop",
    "x = normal(0, 1); E(x, given=x == 1)": "single point",
    "E(log(normal(0, 1)))": "argument of `log` must be positive",
    "E(1/poisson(2))": "divides by zero",
    "E([1, 2][poisson(1)])": "no item 2",
    "P(uniform(0, 1))": "true or false",
    "E([uniform(0, 1)])": "needs a number",
    "Corr(uniform(0, 1), 3)": "variance 0",
    "entropy(normal(0, 1))": "needs a discrete value",
    "distribution(poisson(2))": "no such bound",
    "x = normal(0, 1); P(exp(x) > x + 2)": "cannot be solved with proven error bounds",
    "P(sum(x*x for x in repeat(3, uniform(0, 1))) < 1)": "more than one dimension",
    "E(max(repeat(poisson(2), uniform(0, 1)), default=0))": "cannot be bounded",
}


@pytest.mark.parametrize("name", TEXTBOOK_MODELS)
def test_textbook_model_gives_its_answer(name):
    assert_matches(solve_model(TEXTBOOK_MODELS[name]["model"]), TEXTBOOK_MODELS[name]["answer"])


@pytest.mark.parametrize("model", RATIONAL_ANSWERS)
def test_rational_answer_is_exact(model):
    assert_matches(solve_model(expand_model(model)), RATIONAL_ANSWERS[model])


@pytest.mark.parametrize("model", IRRATIONAL_ANSWERS)
def test_irrational_answer_is_proven_to_22_digits(model):
    answer = solve_model(expand_model(model))
    assert isinstance(answer, Real)
    with mpmath.workdps(32):
        assert_close(answer, eval(IRRATIONAL_ANSWERS[model], dict(vars(mpmath))))


@pytest.mark.parametrize("model", ERRORS)
def test_error_names_file_line_and_cause(model):
    error = get_error(expand_model(model))
    assert ERRORS[model] in error.message
    assert (error.location.file, error.location.line) == ("model.md", 10 + model.count("; "))


@pytest.mark.parametrize("query", ["P(wait > 1)", "P(flip(1/2))"])
def test_error_points_at_the_draw_even_if_no_query_reads_it(query):
    error = get_error(f"rate = 1 - 2\nwait = 3 + exponential(rate)\nanswer = {query}")
    assert (error.location.line, error.location.column) == (11, 11)


def test_error_in_a_branch_that_is_never_taken_is_ignored():
    assert solve_model(expand_model("x = uniform(0, 1); E(1 if x < 2 else exponential(-1))")) == 1


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        (f"{THINNING}; independent(k, n - k)", True),
        (f"{THINNING}; independent(k, n)", False),
        ("x = uniform(0, 1); independent(x < 1/2, 1/4 < x < 3/4)", True),
        ("x = normal(0, 1); independent(x > 0, abs(x) > 1)", True),
        ("x = normal(0, 1); independent(x > 0, x > 1)", False),
    ],
)
def test_independence(model, expected):
    assert solve_model(expand_model(model)) is expected


def test_distribution_lists_a_count_that_the_condition_bounds():
    answer = solve_model(expand_model("a = poisson(2); distribution(a, given=a + poisson(3) == 2)"))
    assert answer == ((0, Fraction(9, 25)), (1, Fraction(12, 25)), (2, Fraction(4, 25)))


def test_parameters_and_earlier_answers_are_read():
    model = "x = uniform(0, width)\nmean = E(x)\nanswer = [P(x > mean + k) for k in range(2)]"
    assert solve_model(model, width=8) == (Fraction(1, 2), Fraction(3, 8))


def test_discrete_model_does_not_import_flint():
    program = "import sys, quizgen; quizgen.solve('answer = P(die(6) > 2)'); sys.exit('flint' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
