"""Reference values from textbook formulas and mpmath's quadrature. It shares no code with the solver.

Every function takes an mpmath context: `mpmath.fp` for speed, or `mpmath.mp` for 20 digits.
"""

import ast
import itertools
import math
from collections.abc import Callable
from functools import cache
from typing import NamedTuple


class Law(NamedTuple):
    """A distribution. `integrate(k, t)` is E[X**k; X <= t] for k up to 2, and for a count only at t = infinity."""

    low: object
    high: object
    density: Callable
    integrate: Callable | None = None
    is_count: bool = False
    kinks: tuple = ()


def make_uniform(context, low, high):
    return Law(
        low, high, lambda _: 1 / (high - low), lambda k, t: (t ** (k + 1) - low ** (k + 1)) / (k + 1) / (high - low)
    )


def make_exponential(context, rate):
    def integrate(k, t):
        tail = (
            0
            if t == math.inf
            else context.exp(-rate * t) * sum((rate * t) ** j / math.factorial(j) for j in range(k + 1))
        )
        return math.factorial(k) / rate**k * (1 - tail)

    return Law(0, math.inf, lambda t: rate * context.exp(-rate * t), integrate)


def make_normal(context, mean, sd):
    def compute_density(t):
        return context.exp(-(((t - mean) / sd) ** 2) / 2) / sd / context.sqrt(2 * context.pi)

    def integrate(k, t):
        moment = [1, mean, mean**2 + sd**2][k]
        if abs(t) == math.inf:
            return moment * (t > 0)
        area = context.erfc((mean - t) / sd / context.sqrt(2)) / 2
        return moment * area - sd**2 * compute_density(t) * [0, 1, t + mean][k]

    return Law(-math.inf, math.inf, compute_density, integrate, kinks=(mean - 3 * sd, mean, mean + 3 * sd))


def make_poisson(context, mean):
    def compute_mass(n):
        return context.exp(-mean) * mean ** int(n) / math.factorial(int(n))

    return Law(0, math.inf, compute_mass, lambda k, _: [1, mean, mean + mean**2][k], is_count=True)


def make_geometric(context, p):
    return Law(
        1, math.inf, lambda n: p * (1 - p) ** int(n - 1), lambda k, _: [1, 1 / p, (2 - p) / p**2][k], is_count=True
    )


def make_density(context, function, low, high, kinks=()):
    area = context.quad(function, [low, *kinks, high])
    return Law(low, high, lambda t: function(t) / area, kinks=kinks)


def make_mixture(context, weight, first, second):
    def compute_density(t):
        parts = ((weight, first), (1 - weight, second))
        return sum(share * law.density(t) for share, law in parts if law.low < t < law.high)

    ends = [end for law in (first, second) for end in (law.low, law.high, *law.kinks)]
    return Law(min(ends), max(ends), compute_density, kinks=tuple(ends))


class _ExactConstants(ast.NodeTransformer):
    def visit_Constant(self, node):
        return ast.Call(ast.Name("number", ast.Load()), [node], []) if type(node.value) is int else node


@cache
def compile_function(context, text, parameters="x, y"):
    """Return a Python function of `parameters` whose constants belong to `context`."""
    tree = ast.fix_missing_locations(_ExactConstants().visit(ast.parse(f"lambda {parameters}: {text}", mode="eval")))
    names = {name: getattr(context, name) for name in ("exp", "log", "sqrt", "inf")}
    names |= {name[5:]: (lambda *a, f=f: f(context, *a)) for name, f in globals().items() if name.startswith("make_")}
    return eval(compile(tree, "<oracle>", "eval"), names | {"number": cache(context.mpf)})


def _iter_count_masses(context, law):
    remaining = context.eps
    for n in itertools.count(law.low):
        yield context.mpf(n), (mass := law.density(context.mpf(n)))
        if n > 12 and mass < remaining / 1e3:
            return


def _find_crossings(context, curves):
    """Return each x at which two curves y = a * x + b + c / x meet."""
    for left, right in itertools.combinations(curves, 2):
        a, b, c = (context.mpf(p) - q for p, q in zip(left, right, strict=True))
        if a and b * b >= 4 * a * c:
            yield from ((-b + sign * context.sqrt(b * b - 4 * a * c)) / (2 * a) for sign in (1, -1))
        elif b and not a:
            yield -c / b


def _integrate_inner(context, law, thresholds, condition, factors):
    """Return E[product of factors; condition] over y. Between thresholds, each factor is linear in y."""
    total = 0
    edges = [law.low, *sorted(t for t in set(thresholds) if law.low < t < law.high), law.high]
    if law.is_count:
        points = [context.mpf(n) for n in range(law.low, int(edges[-2]) + 2)]
        masses = [law.density(n) for n in points]
        total = sum(
            mass * math.prod(f(n) for f in factors) for n, mass in zip(points, masses, strict=True) if condition(n)
        )
        edges = [points[-1], math.inf]
    for low, high in itertools.pairwise(edges):
        start = low if low > -math.inf else high - 3 if high < math.inf else context.mpf(0)
        first, second = (start + (high - start if high < math.inf else 3) * step / 3 for step in (1, 2))
        if not first < second or not condition(first):
            continue
        coefficients = [1]
        for factor in factors:
            slope = (factor(second) - factor(first)) / (second - first)
            intercept = factor(first) - slope * first
            coefficients = [
                p * intercept + q * slope for p, q in zip([*coefficients, 0], [0, *coefficients], strict=True)
            ]
        for k, coefficient in enumerate(coefficients):
            below = (
                sum(n**k * m for n, m in zip(points, masses, strict=True)) if law.is_count else law.integrate(k, low)
            )
            total += coefficient * (law.integrate(k, high) - below)
    return total


def integrate_pair(context, outer, inner, curves, cuts, condition, factors):
    """Return E[product of `factors`; `condition`], where x has the law `outer` and y the law `inner` of x.

    All arguments are texts. The condition and the factors change form only on `curves`, and at the x values `cuts`.
    """
    law, make_inner = compile_function(context, outer, "")(), compile_function(context, inner, "x")
    curves = [compile_function(context, curve, "")() for curve in curves]
    test, *functions = (compile_function(context, text) for text in (condition, *factors))

    def integrate_at(x):
        thresholds = [a * x + b + (c / x if c and x else 0) for a, b, c in curves]
        return _integrate_inner(
            context, make_inner(x), thresholds, lambda y: test(x, y), [lambda y, f=f: f(x, y) for f in functions]
        )

    if law.is_count:
        return sum(mass * integrate_at(x) for x, mass in _iter_count_masses(context, law))
    points = [0, *law.kinks, *(compile_function(context, cut, "")() for cut in cuts), *_find_crossings(context, curves)]
    edges = [law.low, *sorted(point for point in set(points) if law.low < point < law.high), law.high]
    return context.quad(lambda x: (density := law.density(x)) and density * integrate_at(x), edges)
