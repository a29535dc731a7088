"""Find where a query is a polynomial in a long sum or in a chain's step count, and rewrite it to use that.

A polynomial's mean needs only a few moments. So `E(sum(repeat(18_000, die(6))))` and the mean time until a chain stops
are both exact, although neither distribution can be listed.
"""

import ast
import enum
from collections.abc import Callable
from functools import partial, reduce
from typing import NamedTuple

from quizgen.core.errors import QuizgenError, SourceLocation
from quizgen.language.compiler import copy_node, make_call_node
from quizgen.language.resolver import get_builtin_name
from quizgen.language.values import COLLECTION_TYPES, Value, format_truncated
from quizgen.solver.ast_utils import (
    get_free_names,
    is_query,
    iter_children,
    make_constant_node,
    make_tuple_node,
    walk_outside_queries,
)
from quizgen.solver.interpolation import interpolate_length
from quizgen.solver.markov.draws import GeneralUsage, StepUsage
from quizgen.solver.query_tree import Query

_MAX_DEGREE = 12


class _Role(enum.Enum):
    """How a value derives from the source. Except with ITEMS, a list has the role of its elements."""

    POLYNOMIAL = enum.auto()
    ITEMS = enum.auto()  # a list of independent terms, which may only be added up
    CHAIN = enum.auto()  # the dict that `markov` returns
    STEPS = enum.auto()  # its step count


class _Dependence(NamedTuple):
    role: _Role
    degree: int


_CONSTANT = _Dependence(_Role.POLYNOMIAL, 0)


class _NotPolynomialError(Exception):
    pass


def is_stopping_chain(node: ast.expr) -> bool:
    """Return whether `node` calls `markov` with `until`."""
    return (
        isinstance(node, ast.Call)
        and get_builtin_name(node) == "markov"
        and any(type(x) is ast.Lambda for x in node.args[2:3])
    )


def rewrite_for_moments(
    lines: dict[str, ast.expr],
    query: Query,
    is_random: Callable[[ast.expr], bool],
    shorten_lists: bool,
    location: SourceLocation,
) -> tuple[dict[str, ast.expr], Query, bool]:
    """Return `lines` and `query` rewritten, and whether a chain is read in another way and so may be truncated."""
    trees = [*lines.values(), *query.values, *filter(None, [query.given])]
    shorten_lists = shorten_lists and query.primitive.moment_order > 0
    rewrites: dict[ast.expr, Callable[[ast.Call], ast.expr]] = {}
    scalars: set[ast.expr] = set()
    is_truncated = False
    for source in [node for tree in trees for node in walk_outside_queries(tree)]:
        if is_stopping_chain(source) or (shorten_lists and get_builtin_name(source) == "repeat"):
            assert isinstance(source, ast.Call)
            analyzer = _DegreeAnalyzer(source, lines, is_random)
            try:
                rewrites |= analyzer.find_rewrites(query)
                scalars |= analyzer.scalars
            except _NotPolynomialError:
                if is_stopping_chain(source):
                    is_truncated = True
                    usage = make_constant_node(GeneralUsage(query.primitive.name, location))
                    rewrites[source] = partial(_add_step_usage, usage)
    if not rewrites:
        return lines, query, is_truncated

    def rewrite_node(node: ast.expr) -> ast.expr:
        result = node if isinstance(node, ast.Name | ast.Constant) or is_query(node) else copy_node(node, rewrite_node)
        if node in rewrites:
            assert isinstance(result, ast.Call)
            result = ast.copy_location(rewrites[node](result), node)
        return ast.copy_location(make_call_node(_require_scalar, result), node) if node in scalars else result

    query = query._replace(
        values=list(map(rewrite_node, query.values)), given=query.given and rewrite_node(query.given)
    )
    return {target: rewrite_node(tree) for target, tree in lines.items()}, query, is_truncated


def _add_step_usage(usage: ast.expr, node: ast.Call) -> ast.expr:
    return make_call_node("markov", *[*node.args, make_constant_node(None)][:4], usage)


def _require_scalar(value: Value) -> Value:
    if type(value) in COLLECTION_TYPES:
        raise QuizgenError(
            f"A chain's step count can be combined only with numbers, not with {format_truncated(value)}."
        )
    return value


def _get_degree(dependence: _Dependence) -> int:
    if dependence.role is _Role.ITEMS:
        raise _NotPolynomialError
    return dependence.degree


def _join_dependences(left: _Dependence, right: _Dependence) -> _Dependence:
    if _CONSTANT in (left, right) or left == right:
        return right if left == _CONSTANT else left
    return _Dependence(_Role.POLYNOMIAL, max(_get_degree(left), _get_degree(right)))


class _DegreeAnalyzer:
    """An abstract interpreter for the dependence of each expression on one `source`. It rejects any unlisted form."""

    def __init__(self, source: ast.Call, lines: dict[str, ast.expr], is_random: Callable[[ast.expr], bool]) -> None:
        self.source = source
        self.lines = lines
        self.is_random = is_random
        self.names: dict[str, _Dependence] = {}
        self.thresholds: list[ast.expr] = []
        self.moduli: list[ast.expr] = []
        self.lengths: list[ast.expr] = []
        self.scalars: set[ast.expr] = set()  # operands that are assumed not to be lists, and are checked at run time

    def find_rewrites(self, query: Query) -> dict[ast.expr, Callable[[ast.Call], ast.expr]]:
        for target, tree in self.lines.items():
            self.names[target] = self.analyze_node(tree)
        self.require_constant(*filter(None, [query.given]))
        value_degree = max((_get_degree(self.analyze_node(value)) for value in query.values), default=0)
        degree = value_degree * query.primitive.moment_order
        if degree > _MAX_DEGREE or degree < value_degree:
            raise _NotPolynomialError
        degree_node = make_constant_node(degree)
        if get_builtin_name(self.source) == "markov":
            usage = make_call_node(
                StepUsage, degree_node, make_tuple_node(self.thresholds), make_tuple_node(self.moduli)
            )
            return {self.source: partial(_add_step_usage, usage)}
        if not degree:
            raise _NotPolynomialError
        return {
            self.source: lambda node: make_call_node(
                "repeat", make_call_node(interpolate_length, node.args[0], degree_node), node.args[1]
            ),
            **dict.fromkeys(self.lengths, lambda _: self.source.args[0]),
        }

    def is_fixed(self, node: ast.expr) -> bool:
        """Return whether `node` can be evaluated before the query, outside every comprehension inside it."""
        has_query = any(map(is_query, walk_outside_queries(node)))
        return not has_query and not self.is_random(node) and self.names.keys().isdisjoint(get_free_names(node))

    def require_constant(self, *nodes: ast.expr) -> _Dependence:
        if any(self.analyze_node(node) != _CONSTANT for node in nodes):
            raise _NotPolynomialError
        return _CONSTANT

    def analyze_node(self, node: ast.expr) -> _Dependence:
        if node is self.source:
            return _Dependence(_Role.CHAIN if get_builtin_name(node) == "markov" else _Role.ITEMS, 1)
        if is_query(node):
            return self.require_constant(*[ast.Name(name) for name in get_free_names(node) if "$" in name])
        match node:
            case ast.Name(name):
                return self.names.get(name, _CONSTANT)
            case ast.Lambda(parameters, _):
                self.names[parameters.args[0].arg] = _CONSTANT
            case ast.UnaryOp(ast.USub() | ast.UAdd(), operand):
                return _Dependence(_Role.POLYNOMIAL, _get_degree(self.analyze_node(operand)))
            case ast.BinOp():
                return self.analyze_arithmetic(node)
            case ast.IfExp(test, body, orelse):
                self.require_constant(test)
                return _join_dependences(self.analyze_node(body), self.analyze_node(orelse))
            case ast.List(items) | ast.Tuple(items):
                return self.analyze_element(*items)
            case ast.Subscript(value, index):
                self.require_constant(index)
                dependence = self.analyze_element(value)
                if dependence.role is _Role.CHAIN and isinstance(index, ast.Constant) and type(index.value) is str:
                    return _Dependence(_Role.STEPS, 1) if index.value == "steps" else _CONSTANT
                return dependence
            case ast.Compare(left, _, rights):
                self.analyze_comparison([left, *rights])
                return _CONSTANT
            case ast.ListComp() | ast.GeneratorExp():
                return self.analyze_comprehension(node)
            case ast.SetComp(generators=loops) | ast.DictComp(generators=loops):
                for loop in loops:
                    self.bind_target(loop.target, _CONSTANT)
            case ast.Call(keywords=[]):
                return self.analyze_call(node)
        return self.require_constant(*iter_children(node))

    def analyze_element(self, *nodes: ast.expr) -> _Dependence:
        dependence = reduce(_join_dependences, map(self.analyze_node, nodes), _CONSTANT)
        _get_degree(dependence)
        return dependence

    def analyze_arithmetic(self, node: ast.BinOp) -> _Dependence:
        left, right = self.analyze_node(node.left), self.analyze_node(node.right)
        left_degree, right_degree = _get_degree(left), _get_degree(right)
        match node.op, node.right:
            case _ if not left_degree and not right_degree:
                degree = 0
            case ast.Add() | ast.Sub(), _:
                degree = max(left_degree, right_degree)
            case ast.Mult(), _:
                degree = left_degree + right_degree
                self.scalars |= {node.left, node.right}
            case ast.Div(), _ if not right_degree:
                degree = left_degree
            case ast.Pow(), ast.Constant(int(exponent)) if exponent > 0:
                degree = left_degree * exponent
            case ast.Mod(), modulus if left.role is _Role.STEPS and self.is_fixed(modulus):
                degree = 0
                self.moduli.append(modulus)
            case _:
                raise _NotPolynomialError
        return _Dependence(_Role.POLYNOMIAL, degree)

    def analyze_comparison(self, operands: list[ast.expr]) -> ast.expr | None:
        """Accept constants, or one step count and fixed thresholds. Return the step count, if there is one."""
        dependent = [(x, dependence) for x in operands if (dependence := self.analyze_node(x)) != _CONSTANT]
        if not dependent:
            return None
        operand, dependence = dependent[0]
        others = [other for other in operands if other is not operand]
        if dependence.role is not _Role.STEPS or not all(map(self.is_fixed, others)):
            raise _NotPolynomialError
        self.thresholds += others
        return operand

    def bind_target(self, target: ast.expr, dependence: _Dependence) -> None:
        self.names |= {node.id: dependence for node in ast.walk(target) if isinstance(node, ast.Name)}

    def analyze_comprehension(self, node: ast.ListComp | ast.GeneratorExp) -> _Dependence:
        item_lists = []
        for loop in node.generators:
            dependence = self.analyze_node(loop.iter)
            item_lists += [dependence] if dependence.role is _Role.ITEMS else []
            self.bind_target(loop.target, _CONSTANT if dependence.role is _Role.ITEMS else dependence)
            self.require_constant(*loop.ifs)
        if not item_lists:
            return self.analyze_element(node.elt)
        if len(item_lists) > 1:
            raise _NotPolynomialError
        self.require_constant(node.elt)
        return item_lists[0]

    def analyze_call(self, node: ast.Call) -> _Dependence:
        match get_builtin_name(node), node.args:
            case "len", [ast.Name(name)] if (
                self.lines.get(name) is self.source and get_builtin_name(self.source) == "repeat"
            ):
                if self.is_fixed(self.source.args[0]):
                    self.lengths.append(node)
                    return _CONSTANT
                return _Dependence(_Role.POLYNOMIAL, 1)
            case "sum" | "len", [items]:
                return _Dependence(_Role.POLYNOMIAL, self.analyze_node(items).degree)
            case "count", [items, value]:
                dependence = self.analyze_node(items)
                if dependence != _CONSTANT and dependence.role is not _Role.ITEMS:
                    raise _NotPolynomialError
                self.require_constant(value)
                return _Dependence(_Role.POLYNOMIAL, dependence.degree)
            case "min" | "max" as function, [_, _]:
                if step_count := self.analyze_comparison(node.args):
                    self.scalars.add(step_count)
                return _Dependence(_Role.POLYNOMIAL, int(step_count is not None and function == "max"))
            case "repeat", [n, item]:
                if not (degree := _get_degree(self.analyze_node(n))):
                    return self.analyze_element(item)
                self.require_constant(item)
                return _Dependence(_Role.ITEMS, degree)
            case "pick", [items, *weights]:
                self.require_constant(*weights)
                return self.analyze_element(items)
        return self.require_constant(*iter_children(node))
