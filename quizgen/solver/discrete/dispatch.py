"""Choose among the discrete methods for one query. Each is exact, so the choice affects only what can be solved."""

import ast
from collections.abc import Callable
from functools import cache

from quizgen.core.errors import QuizgenError
from quizgen.language.compiler import Compiler, make_call_node, make_name_node
from quizgen.language.limits import budget
from quizgen.language.parsing import get_node_location
from quizgen.language.primitives import PRIMITIVES
from quizgen.language.resolver import get_builtin_name
from quizgen.language.values import Environment, Value
from quizgen.solver.ast_utils import (
    get_free_names,
    make_constant_node,
    make_lambda_node,
    make_tuple_node,
    walk_outside_queries,
)
from quizgen.solver.degrees import is_stopping_chain, rewrite_for_moments
from quizgen.solver.discrete.distribution_compiler import DistributionCompiler
from quizgen.solver.discrete.distributions import Distribution, WorldLimitError
from quizgen.solver.discrete.enumeration import MEMO, Memoizer, compile_enumeration
from quizgen.solver.discrete.sequences import LongListError
from quizgen.solver.queries import widen_truncated_weights
from quizgen.solver.query_tree import Query
lazy from quizgen.solver.discrete.circuits import UnsupportedCircuitError
lazy from quizgen.solver.discrete.counting import compile_outcome_totals, count_equally_likely
lazy from quizgen.solver.discrete.networks import compile_network
lazy from quizgen.solver.discrete.tracing import Tracer

_MIN_LINES = 4  # Fewer lines without a list are always enumerated.


class DiscreteQueryCompiler:
    """Compiles queries on discrete lines into code for `code_compiler`."""

    def __init__(self, compiler: DistributionCompiler, code_compiler: Compiler, memoize: Memoizer) -> None:
        self._compiler = compiler
        self._code_compiler = code_compiler
        self._memoize = memoize

    def compile_answer(self, lines: dict[str, ast.expr], query: Query) -> ast.expr:
        """Return code for the answer to `query`, which depends on `lines`."""
        observations, is_truncated = self._compile_observations(lines, query)
        constants = list(map(self._compiler.compile_deterministic, query.constants))
        function = query.primitive.name
        if is_truncated and function in ("P", "quantile"):
            observations = make_call_node(widen_truncated_weights, observations, *constants)
        answer = make_call_node(function, observations, *constants)
        is_countable = function == "count_outcomes" and self._has_plain_weights(lines, query)
        if is_countable and (totals := compile_outcome_totals(lines, query, self._compiler)):
            probability: ast.expr = make_constant_node(1)
            if query.given:
                probability = self.compile_answer(lines, Query(PRIMITIVES["P"], query.node, [query.given], [], None))
            return make_call_node(
                count_equally_likely, totals, make_lambda_node([], probability), make_lambda_node([], answer)
            )
        return answer

    def compile_validation(self, all_lines: dict[str, ast.expr], groups: list[dict[str, ast.expr]]) -> ast.expr:
        """Return code that runs each of the `groups` of lines only to raise its errors."""
        lines = {target: tree for target, tree in all_lines.items() if any(target in group for group in groups)}

        def make_query(group: dict[str, ast.expr]) -> Query:
            return Query(PRIMITIVES["P"], next(reversed(group.values())), [], [], None)

        def compile_groups() -> ast.expr:
            queries = [(group, make_query(group)) for group in groups]
            return make_tuple_node(ast.copy_location(self._compile_general(*pair)[0], pair[1].node) for pair in queries)

        return self._compile_network(lines, make_query(lines), compile_groups) or compile_groups()

    def _compile_observations(self, lines: dict[str, ast.expr], query: Query) -> tuple[ast.expr, bool]:
        """Return code for the observations of `query`, and whether a tail of their distribution is missing."""
        network = self._compile_network(lines, query, lambda: self._compile_general(lines, query)[0])
        return (network, False) if network else self._compile_general(lines, query)

    def _compile_network(
        self, lines: dict[str, ast.expr], query: Query, compile_fallback: Callable[[], ast.expr]
    ) -> ast.expr | None:
        if len(lines) < _MIN_LINES or not self._has_plain_weights(lines, query):
            return None
        if not (network := compile_network(lines, query, self._compiler)):
            return None
        get_fallback = cache(lambda: self._code_compiler.compile_expression(compile_fallback()))
        fallback = _pass_environment(lambda environment: get_fallback()(environment), network)
        return make_call_node(_try_method, make_lambda_node([], network), fallback)

    def _compile_general(self, lines: dict[str, ast.expr], query: Query) -> tuple[ast.expr, bool]:
        compiler = self._compiler
        location = get_node_location(query.node, self._code_compiler.source)
        new_lines, new_query, is_truncated = rewrite_for_moments(
            lines, query, compiler.is_random, compiler.use_statistics, location
        )
        enumeration = compile_enumeration(new_lines, new_query.get_observation(), compiler, self._memoize)
        may_be_large = len(lines) >= _MIN_LINES or any(map(compiler.is_list_of_draws, _list_query_nodes(lines, query)))
        if not may_be_large or not self._has_plain_weights(lines, query):
            return enumeration, is_truncated
        get_tracer = cache(lambda: Tracer(lines, query, compiler, self._code_compiler))
        circuit = _pass_environment(lambda environment: get_tracer().compute_observations(environment), enumeration)
        return make_call_node(_enumerate_or_trace, make_lambda_node([], enumeration), circuit), False

    def _has_plain_weights(self, lines: dict[str, ast.expr], query: Query) -> bool:
        """Return whether methods other than enumeration may run, which needs no `beta` and no `until`."""
        nodes = _list_query_nodes(lines, query)
        return self._compiler.use_statistics and not any(
            get_builtin_name(x) == "beta" or is_stopping_chain(x) for x in nodes
        )


def _list_query_nodes(lines: dict[str, ast.expr], query: Query) -> list[ast.expr]:
    return [node for tree in [*lines.values(), query.get_observation()] for node in walk_outside_queries(tree)]


def _pass_environment(function: Callable[[Environment], Distribution], reader: ast.expr) -> ast.Lambda:
    """Return code for a function that calls `function` with the values of the names that `reader` reads."""
    names = [MEMO, *sorted(get_free_names(reader))]
    environment = ast.Dict([*map(make_constant_node, names)], [*map(make_name_node, names)])
    return make_lambda_node([], make_call_node(function, make_call_node("python", environment)))


def _try_method(method: Callable[[], Distribution], fallback: Callable[[], Distribution]) -> Distribution:
    steps = budget.steps
    try:
        return method()
    except QuizgenError, UnsupportedCircuitError, ArithmeticError, LookupError, TypeError, ValueError:
        # The method may evaluate what the model never does, so only the fallback decides whether there is an error.
        budget.steps = budget.next_clock_check = steps
    return fallback()


def _enumerate_or_trace(
    enumerate_worlds: Callable[[], Distribution], trace: Callable[[], Distribution]
) -> Distribution:
    """Enumerate worlds, but try a circuit as soon as the outcomes of one list become many."""
    was_limited, budget.limits_long_lists = budget.limits_long_lists, True
    try:
        try:
            return enumerate_worlds()
        except WorldLimitError as error:
            limit_error = error
        budget.limits_long_lists = False

        def finish_enumeration() -> Value:
            if not isinstance(limit_error, LongListError):
                raise limit_error
            return enumerate_worlds()

        return _try_method(trace, finish_enumeration)
    finally:
        budget.limits_long_lists = was_limited
