"""The solver against a naive enumerator. Set QUIZGEN_SEEDS=5000 for a longer search."""

import ast
import os
import re
from fractions import Fraction

import pytest

from quizgen.core import rational as exact
from quizgen.core.errors import QuizgenError, SourceText
from quizgen.language.primitives import PRIMITIVES, PrimitiveKind
from quizgen.language.values import RELATIONS
from quizgen.solver.continuous.primitives import CONTINUOUS_DRAWS
from quizgen.solver.discrete import dispatch, networks
from quizgen.solver.discrete.reordering import OrderDependenceError
from quizgen.solver.memoization import Memo
from quizgen.solver.model import Model
from quizgen.solver.queries import ImpossibleConditionError
from tests.solver.naive_solver import NaiveSolver, PathLimitError, ZeroProbabilityError
from tests.solver.random_models import RandomModel

SEEDS = int(os.environ.get("QUIZGEN_SEEDS", "600"))
BATCHES = 5
PARAMETERS = [(2, 1, 2), (1, 1, 2), (2, 2, 5)]
REJECTED_NODE_TYPES = {
    "Attribute": "[].a", "Await": "await 1", "BitAnd": "1 & 1", "BitOr": "1 | 1", "BitXor": "1 ^ 1", "Invert": "~1",
    "FormattedValue": "f'{1}'", "JoinedStr": "f''", "Interpolation": "t'{1}'", "TemplateStr": "t''", "Is": "1 is 1",
    "IsNot": "1 is not 1", "LShift": "1 << 1", "RShift": "1 >> 1", "Lambda": "lambda: 1", "MatMult": "1 @ 1",
    "NamedExpr": "(a := 1)", "Starred": "[*[]]", "Yield": "(yield)", "YieldFrom": "(yield from [])",
}  # fmt: skip


def compare_solvers(seed, memo):
    """Assert that both solvers agree, and return the number of variants that were small enough to compare."""
    random_model = RandomModel(seed)
    model = Model(SourceText(random_model.text, "model.md"), ["k", "p"])
    retry_unoptimized = model._plan._retry_unoptimized

    def check_fallback(parameters, error):
        """Only a guard may cause a fallback to whole lists, which would otherwise hide the optimizer's faults."""
        assert isinstance(error, OrderDependenceError), f"seed {seed}\n{random_model.text}\n{error}"
        return retry_unoptimized(parameters, error)

    model._plan._retry_unoptimized = check_fallback
    for compared, (k, numerator, denominator) in enumerate(PARAMETERS):
        parameters = {"k": k + seed % 2, "p": exact.Fraction(numerator, denominator)}
        try:
            naive = NaiveSolver(random_model.text, parameters | {"p": Fraction(numerator, denominator)})
        except PathLimitError:
            return compared
        except ZeroProbabilityError:
            with pytest.raises(ImpossibleConditionError):
                model.solve(parameters, memo)
        else:
            expected = {name: naive.get_value(name) for name in random_model.queries}
            if isinstance(expected["answer"], Fraction):  # an interval compares only with quizgen's own fractions
                expected["answer"] = exact.Fraction(expected["answer"])
            values = model.solve(parameters, memo)
            assert {name: values[name] for name in expected} == expected, (
                f"seed {seed}, {parameters}\n{random_model.text}"
            )
    return len(PARAMETERS)


@pytest.mark.slow
@pytest.mark.parametrize("batch", range(BATCHES))
def test_random_models_match_naive_solver(batch):
    memo = Memo()
    seeds = range(batch, SEEDS, BATCHES)
    assert sum(compare_solvers(seed, memo) for seed in seeds) > len(seeds)


@pytest.mark.slow
@pytest.mark.parametrize("method", ["circuit", "network"])
def test_methods_for_large_models_match_naive_solver(method, monkeypatch):
    """These methods normally run only on models that are too large for the naive solver."""
    results = []
    try_method = dispatch._try_method

    def run_first(run_method, fallback):
        return try_method(lambda: results.append(result := run_method()) or result, fallback)

    if method == "circuit":
        monkeypatch.setattr(dispatch, "_enumerate_or_trace", lambda fallback, trace: run_first(trace, fallback))
    else:
        monkeypatch.setattr(dispatch, "_MIN_LINES", 0)
        monkeypatch.setattr(networks, "_MIN_LIVE_NAMES", 0)
        monkeypatch.setattr(dispatch, "_try_method", run_first)
    for seed in range(SEEDS):
        compare_solvers(seed, Memo())
    assert len(results) > SEEDS // 20


@pytest.mark.slow
def test_beta_parameter_matches_quadrature():
    """An answer is a polynomial in p, which a rule on enough evenly spaced points integrates exactly."""
    points = [exact.Fraction(i, 13) for i in range(1, 13)]
    weights = [_integrate_lagrange_basis(point, points) for point in points]
    compared = 0
    for seed in range(SEEDS):
        text = RandomModel(seed).text
        if (
            "flip(p" in text
            and text.count("(p") < 3
            and not re.search(r"given|, p,|\b(P|E|Var)\(|beta|hedge|Cov|repeat\(.*\(.*flip", text)
        ):
            known = Model(SourceText(text, "model.md"), ["k", "p"])
            tables = [dict(known.solve({"k": 2, "p": p})["answer"]) for p in points]
            expected = {
                x: sum(weight * table[x] for weight, table in zip(weights, tables, strict=True)) for x in tables[0]
            }
            unknown = Model(SourceText(f"p = beta(1, 1)\n{text}", "model.md"), ["k"])
            assert dict(unknown.solve({"k": 2})["answer"]) == expected, text
            compared += 1
    assert compared > 5


@pytest.mark.slow
def test_generator_covers_every_function_keyword_and_node_type():
    nodes = [node for seed in range(SEEDS) for node in ast.walk(ast.parse(RandomModel(seed).text))]
    calls = [node for node in nodes if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)]
    signatures = {
        name: item.parameters
        for name, item in PRIMITIVES.items()
        if item.kind != PrimitiveKind.WORK_FUNCTION and name not in CONTINUOUS_DRAWS
    }
    assert {*signatures, *RELATIONS} - {node.id for node in nodes if isinstance(node, ast.Name)} == set()
    keywords = {(name, parameter) for name, parameters in signatures.items() for parameter in parameters}
    assert keywords - {(call.func.id, keyword.arg) for call in calls for keyword in call.keywords} == set()
    node_types = {
        node_type
        for base in (ast.expr, ast.operator, ast.unaryop, ast.boolop, ast.cmpop)
        for node_type in base.__subclasses__()
        if node_type.__name__ not in REJECTED_NODE_TYPES
    }
    assert node_types - set(map(type, nodes)) == set()


@pytest.mark.parametrize("node_type", REJECTED_NODE_TYPES)
def test_node_types_outside_the_generator_are_rejected(node_type):
    text = f"answer = {REJECTED_NODE_TYPES[node_type]}"
    assert node_type in {type(node).__name__ for node in ast.walk(ast.parse(text))}
    with pytest.raises(QuizgenError):
        Model(SourceText(text, "model.txt"))


def _integrate_lagrange_basis(point, points):
    coefficients = [exact.Fraction(1)]
    for other in set(points) - {point}:
        coefficients = [
            (shifted - other * kept) / (point - other)
            for kept, shifted in zip([*coefficients, 0], [0, *coefficients], strict=True)
        ]
    return sum(coefficient / power for power, coefficient in enumerate(coefficients, 1))


def test_naive_solver_solves_monty_hall():
    monty = "car = die(3)\nopened = pick([d for d in [2, 3] if d != car])\nanswer = P(car == 2, given=opened == 3)"
    assert NaiveSolver(monty, {}).get_value("answer") == Fraction(2, 3)
