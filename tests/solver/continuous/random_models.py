"""Seeded random models, each with a way to compute its answer without the solver."""

import math
import random
from collections.abc import Callable
from typing import NamedTuple

import mpmath

from tests.solver.continuous.oracle import compile_function, integrate_pair

MIN_CONDITION_PROBABILITY = 0.05


class RandomModel(NamedTuple):
    """`compute_expected(context)` is the answer, or for a quantile the function P(x <= t) that must give `level`."""

    text: str
    compute_expected: Callable
    level: float | None = None


class Draw(NamedTuple):
    """A draw in the model language and in the oracle's. `ends` are curves (a, b, c) for the ends of its support."""

    text: str
    law: str
    ends: tuple = ()
    is_count: bool = False
    is_nonnegative: bool = True


def make_fraction(generator, low, high):
    denominator = generator.choice([1, 2, 3, 4, 5])
    numerators = range(math.ceil(low * denominator), math.floor(high * denominator) + 1)
    return f"({generator.choice(numerators)}/{denominator})" if numerators else make_fraction(generator, low, high)


def make_standard_draw(generator):
    a, b = make_fraction(generator, -1, 1), make_fraction(generator, 0.5, 2.5)
    match generator.choice(["uniform", "exponential", "normal"]):
        case "uniform":
            text = f"uniform({a}, {a} + {b})"
            return Draw(text, text, (f"(0, {a}, 0)", f"(0, {a} + {b}, 0)"), is_nonnegative="-" not in a)
        case "exponential":
            return Draw(f"exponential({b})", f"exponential({b})", ("(0, 0, 0)",))
    return Draw(f"normal({a}, {b})", f"normal({a}, {b})", is_nonnegative=False)


def make_count_draw(generator):
    if generator.random() < 0.5:
        mean = make_fraction(generator, 0.5, 4)
        return Draw(f"poisson({mean})", f"poisson({mean})", is_count=True)
    p = make_fraction(generator, 0.4, 0.8)
    return Draw(f"trials_until(flip({p}))", f"geometric({p})", is_count=True)


def make_outer_draw(generator):
    kind = generator.choice(["standard"] * 4 + ["count"] * 2 + ["density"] * 2 + ["mixture", "beta"])
    if kind in ("standard", "count"):
        return make_standard_draw(generator) if kind == "standard" else make_count_draw(generator)
    m, n = generator.randint(1, 3), generator.randint(1, 3)
    if kind == "beta":
        return Draw(f"beta({m}, {n})", f"density(lambda t: t**{m - 1} * (1 - t)**{n - 1}, 0, 1)")
    if kind == "mixture":
        first, second, p = (
            make_standard_draw(generator),
            make_standard_draw(generator),
            make_fraction(generator, 0.2, 0.8),
        )
        return Draw(
            f"{first.text} if flip({p}) else {second.text}",
            f"mixture({p}, {first.law}, {second.law})",
            is_nonnegative=first.is_nonnegative and second.is_nonnegative,
        )
    height, low, high, kinks = generator.choice(
        [
            (f"t**{m} + {n}", "0", "2", ""),
            (f"t**{m} * exp(-{n} * t)", "0", "inf", "2,"),
            (f"1 / t**{m + 9}", "1", "inf", "2,"),
            (f"exp(-{n} * abs(t))", "-inf", "inf", "0,"),
            (f"{n} - abs(t)", f"-{n}", f"{n}", "0,"),
            (f"1 / ({n} + t)", "0", f"{m}", ""),
            ("sqrt(t)", "0", f"{m}", ""),
        ]
    )
    return Draw(
        f"density({height} for t in interval({low}, {high}))",
        f"density(lambda t: {height}, {low}, {high}, ({kinks}))",
        is_nonnegative=low[0] != "-",
    )


def make_inner_draw(generator, outer):
    """Return a draw whose parameters may depend on x."""
    b = make_fraction(generator, 0.5, 2)
    options = [
        make_standard_draw(generator),
        make_standard_draw(generator),
        make_count_draw(generator),
        Draw(f"normal(x, {b})", f"normal(x, {b})"),
        Draw(f"uniform(x, x + {b})", f"uniform(x, x + {b})", ("(1, 0, 0)", f"(1, {b}, 0)")),
    ]
    if outer.is_nonnegative:
        options += [
            Draw(f"uniform(0, x + {b})", f"uniform(0, x + {b})", ("(0, 0, 0)", f"(1, {b}, 0)")),
            Draw(f"exponential(x + {b})", f"exponential(x + {b})", ("(0, 0, 0)",)),
            Draw(f"poisson(x + {b})", f"poisson(x + {b})", is_count=True),
        ]
    return generator.choice(options)


class PairModel:
    """Two dependent draws x and y, with random events and values."""

    def __init__(self, generator):
        self.generator = generator
        self.outer = make_outer_draw(generator)
        self.inner = make_inner_draw(generator, self.outer)
        self.curves, self.cuts = list(self.inner.ends), []
        # A count that is compared with a continuous value has a kink at every integer, which the oracle cannot list.
        self.can_couple = self.outer.is_count or not self.inner.is_count

    def make_comparison(self):
        generator = self.generator
        relation, c = generator.choice(["<", "<=", ">", ">="]), make_fraction(generator, 0.2, 3)
        a = make_fraction(generator, -2, 2)
        has_counts = self.outer.is_count and self.inner.is_count
        if has_counts:  # Thresholds that are exact in binary keep ties exact in the oracle.
            a, c = generator.choice(["-1", "1", "2"]), generator.choice(["1", "2", "3", "(5/2)"])
            relation = generator.choice([relation, relation, "==", "!="])
        level = f"(0, {c}, 0)"
        options = [(f"x {relation} {c}", []), (f"y {relation} {c}", [level]), (f"max(x, y) {relation} {c}", [level])]
        if self.can_couple:
            options += [
                (f"y + {a} * x {relation} {c}", [f"(-{a}, {c}, 0)"]),
                (f"abs(x - y) {relation} {c}", [f"(1, {c}, 0)", f"(1, -{c}, 0)"]),
                (f"y {relation} x", ["(1, 0, 0)"]),
                (f"x * y {relation} {c}", [f"(0, 0, {c})"]),
            ]
        text, curves = generator.choice(options)
        self.curves += curves
        self.cuts.append(c)
        return text

    def make_event(self):
        forms = ["{}", "{}", "{}", "not {}", "{} and {}", "{} or {}"]
        form = self.generator.choice(forms)
        return form.format(*(self.make_comparison() for _ in range(form.count("{}"))))

    def make_value(self):
        options = ["x", "y", "y", "x + 2 * y", "x * y", "x**2 - y", "abs(x)"]
        text = self.generator.choice(options + ["abs(x - y)", "max(x, y)", "min(x, y)"] * self.can_couple)
        self.curves += ["(1, 0, 0)"] * ("," in text or "x - y" in text)
        return text

    def integrate(self, context, condition, *factors):
        return integrate_pair(context, self.outer.law, self.inner.law, self.curves, self.cuts, condition, factors)

    def build(self):
        query = self.generator.choice(["P", "P", "P", "E", "E", "Var", "Cov"])
        given = self.make_comparison() if self.generator.random() < 0.5 else None
        arguments = [self.make_event()] if query == "P" else [self.make_value() for _ in range(1 + (query == "Cov"))]
        if given and self.integrate(mpmath.fp, given) < MIN_CONDITION_PROBABILITY:
            given = None

        def compute_expected(context):
            condition = given or "True"
            mass = self.integrate(context, given) if given else 1
            if query == "P":
                return self.integrate(context, f"({condition}) and ({arguments[0]})") / mass
            means = [self.integrate(context, condition, argument) / mass for argument in arguments]
            if query == "E":
                return means[0]
            return self.integrate(context, condition, arguments[0], arguments[-1]) / mass - means[0] * means[-1]

        call = f"{query}({', '.join(arguments + [f'given={given}'] * bool(given))})"
        return RandomModel(f"x = {self.outer.text}\ny = {self.inner.text}\nanswer = {call}", compute_expected)


def compute_cdf(context, law_text, t):
    law = compile_function(context, law_text, "")()
    return law.integrate(0, min(max(t, law.low), law.high))


def compute_sum_cdf(context, law_text, n, t):
    """Return P(sum of n draws <= t) from the normal, gamma and Irwin-Hall formulas."""
    law = compile_function(context, law_text, "")()
    if n == 0:
        return int(t >= 0)
    mean = law.integrate(1, law.high)
    if law_text.startswith("normal"):
        return context.ncdf(t, n * mean, context.sqrt(n * (law.integrate(2, law.high) - mean**2)))
    if law_text.startswith("exponential"):
        return context.gammainc(n, 0, max(t, 0) / mean, regularized=True)
    s = (t - n * law.low) / (law.high - law.low)
    return sum((-1) ** k * math.comb(n, k) * (s - k) ** n for k in range(n + 1) if k < s) / math.factorial(n)


def make_list_model(generator):
    """Return a question about a sum, a random sum, an order statistic or a count of a list of draws."""
    draw, n = make_standard_draw(generator), generator.choice([2, 3, 4, 5, 6, 8, 12, 20])
    kind = generator.choice(["sum", "thinned sum", "random sum", "order", "order", "count"])
    p, c, rank = make_fraction(generator, 0.3, 0.8), make_fraction(generator, 0.2, 1), generator.randrange(n)
    count = make_count_draw(generator)
    if kind == "random sum" and "uniform" in draw.text:
        count = Draw("poisson(1)", "poisson(1)")

    def compute_binomial(context, chance, k):
        return math.comb(n, k) * chance**k * (1 - chance) ** (n - k)

    def compute_probability(context, t):
        match kind:
            case "sum":
                return compute_sum_cdf(context, draw.law, n, t)
            case "thinned sum":
                chance = compile_function(context, p, "")()
                return sum(
                    compute_binomial(context, chance, k) * compute_sum_cdf(context, draw.law, k, t)
                    for k in range(n + 1)
                )
            case "random sum":
                law = compile_function(context, count.law, "")()
                lengths = [k for k in range(law.low, 130) if law.density(k) > 1e-26]
                return sum(law.density(k) * compute_sum_cdf(context, draw.law, k, t) for k in lengths)
            case "order":
                return sum(
                    compute_binomial(context, compute_cdf(context, draw.law, t), k) for k in range(rank + 1, n + 1)
                )
        chance = compute_cdf(context, draw.law, compile_function(context, c, "")())
        return sum(compute_binomial(context, chance, k) for k in range(n + 1) if k <= t)

    value = {
        "sum": f"sum(repeat({n}, {draw.text}))",
        "thinned sum": f"sum(repeat({n}, {draw.text} if flip({p}) else 0))",
        "random sum": f"sum(repeat({count.text}, {draw.text}))",
        "order": f"sorted(repeat({n}, {draw.text}))[{rank}]",
        "count": f"sum(repeat({n}, {draw.text} < {c}))",
    }[kind]
    if kind in ("sum", "order") and n <= 6 and generator.random() < 0.4:
        level = generator.randint(1, 15) / 16
        return RandomModel(
            f"answer = quantile({value}, {level})", lambda _: lambda t: compute_probability(mpmath.mp, t), level
        )
    # A threshold near the median, so that the probability is not trivially 0 or 1. These formulas need high precision.
    thresholds = [mpmath.mpf(step) / 4 for step in range(-160, 320)]
    low, high = 0, len(thresholds) - 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if compute_probability(mpmath.mp, thresholds[middle]) < 0.5 else (low, middle)
    threshold = thresholds[generator.choice([low, high])]
    return RandomModel(f"answer = P({value} <= {threshold})", lambda _: compute_probability(mpmath.mp, threshold))


def make_random_model(seed):
    """Return the model for `seed`."""
    generator = random.Random(seed)
    return make_list_model(generator) if generator.random() < 0.2 else PairModel(generator).build()
