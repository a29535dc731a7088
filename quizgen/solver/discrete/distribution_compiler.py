"""Compile an expression that contains draws into code that builds the distribution of its value."""

import ast
import operator
from collections.abc import Callable
from typing import Any

from quizgen.language.compiler import copy_node, make_call_node, make_name_node
from quizgen.language.operators import make_dict, make_set
from quizgen.language.resolver import Comprehension, get_builtin_name, get_dict_entry, is_relation_call
from quizgen.solver.ast_utils import (
    get_free_names,
    get_read_names,
    is_draw,
    is_query,
    iter_children,
    make_constant_node,
    make_lambda_node,
    make_temporary_name,
    make_tuple_node,
    replace_nodes,
    walk_outside_queries,
)
from quizgen.solver.discrete import distributions, sequences
from quizgen.solver.discrete.distributions import bind_distribution, make_point_mass, map_distribution
from quizgen.solver.discrete.sequences import accumulate_draws
from quizgen.solver.discrete.sufficient_statistics import find_sufficient_statistic
from quizgen.solver.interpolation import interpolate_length

_COMPARISONS: dict[type, Callable[[Any, Any], bool]] = {
    ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge, ast.Eq: operator.eq,
    ast.NotEq: operator.ne, ast.In: lambda item, items: item in items, ast.NotIn: lambda item, items: item not in items,
}  # fmt: skip


def _returns_distribution(node: ast.expr) -> bool:
    return is_draw(node) or (type(node) is ast.Call and getattr(node.func, "value", None) is interpolate_length)


class DistributionCompiler:
    """Tracks which names are random. `compile_deterministic` compiles an expression without draws."""

    def __init__(self, compile_deterministic: Callable[[ast.expr], ast.expr], use_statistics: bool) -> None:
        self.compile_deterministic = compile_deterministic
        self.use_statistics = use_statistics
        self.random_names: set[str] = set()
        self.beta_names: set[str] = set()  # names whose values may hold a `beta`
        self._draw_cache: dict[ast.expr, bool] = {}

    def record_line(self, target: str, tree: ast.expr) -> None:
        """Record whether the line `target` is random, and which of its names may hold a `beta`."""
        loops = [node for node in ast.walk(tree) if isinstance(node, ast.comprehension)]
        name_count = -1
        while name_count < len(self.beta_names):
            name_count = len(self.beta_names)
            for loop in loops:
                if self.may_hold_beta(loop.iter):
                    self.beta_names.update(part.id for part in ast.walk(loop.target) if isinstance(part, ast.Name))
        if self.may_hold_beta(tree):
            self.beta_names.add(target)
        if self.is_random(tree):
            self.random_names.add(target)

    def is_random(self, node: ast.expr) -> bool:
        """Return whether `node` draws, or reads a random line, outside its queries."""
        return self.has_draw(node) or not self.random_names.isdisjoint(get_read_names(node))

    def may_hold_beta(self, node: ast.expr) -> bool:
        """Return whether the value of `node` may contain a `beta` variable."""
        if isinstance(node, ast.Name):
            return node.id in self.beta_names
        if isinstance(node, ast.Compare) or is_query(node) or get_builtin_name(node) in ("flip", "die", "len", "count"):
            return False
        return get_builtin_name(node) == "beta" or any(map(self.may_hold_beta, iter_children(node)))

    def has_draw(self, node: ast.expr) -> bool:
        """Return whether evaluating `node` in one world can split that world."""
        if node not in self._draw_cache:
            is_random = (
                _returns_distribution(node) or self.compares_beta(node) or any(map(self.has_draw, iter_children(node)))
            )
            self._draw_cache[node] = is_random and not is_query(node)
        return self._draw_cache[node]

    def compares_beta(self, node: ast.expr) -> bool:
        """Return whether `node` itself compares values that may be a `beta`."""
        if isinstance(node, ast.Call):
            compares = (get_builtin_name(node) in ("max", "min") or is_relation_call(node)) and not node.keywords
        else:
            compares = isinstance(node, ast.Compare)
        return compares and any(map(self.may_hold_beta, iter_children(node)))

    def is_fixed(self, node: ast.expr, fixed_names: set[str]) -> bool:
        """Return whether the parameters, the earlier answers and `fixed_names` determine the value of `node`."""
        if self.has_draw(node) or any(is_query(part) for part in walk_outside_queries(node)):
            return False
        varying = (read for read in get_free_names(node) if read in self.random_names or "$" in read)
        return all(read in fixed_names and read not in self.beta_names for read in varying)

    def is_list_of_draws(self, node: ast.expr) -> bool:
        """Return whether `node` is a list that can be built one random item at a time."""
        match node:
            case ast.IfExp(_, body, orelse):
                return self.is_list_of_draws(body) and self.is_list_of_draws(orelse)
            case ast.ListComp(item, loops) | ast.GeneratorExp(item, loops):
                return self.has_draw(item) and not any(self.has_draw(x) for loop in loops for x in iter_children(loop))
            case ast.List() | ast.Tuple():
                return self.has_draw(node)
        return get_builtin_name(node) in ("repeat", "draw")

    def choose_statistic(
        self, target: str, tree: ast.expr, readers: list[ast.expr], fixed_names: set[str], names: list[str]
    ) -> tuple[ast.expr | None, list[ast.expr]]:
        """Return the statistic to keep of the line `target`, if it is a list, and the rewritten `readers`.

        `fixed_names` have their values before `tree` is drawn, and `names` are the names of the first readers.
        """
        if self.use_statistics and self.is_list_of_draws(tree) and not self.may_hold_beta(tree):
            return find_sufficient_statistic(target, readers, lambda node: self.is_fixed(node, fixed_names), names)
        return None, readers

    def compile_distribution(self, node: ast.expr, statistic: ast.expr | None = None) -> ast.expr:
        """Return code for the distribution of `node`, or of its `statistic` if it is a list of draws."""
        compiled = self._compile_node(node, statistic or make_constant_node(sequences.WHOLE_LIST))
        return ast.copy_location(compiled, node)

    def _compile_node(self, node: ast.expr, statistic: ast.expr) -> ast.expr:
        if not self.has_draw(node):
            return make_call_node(make_point_mass, self.compile_deterministic(node))
        if (first := self._find_strict_draws(node)) is not None:
            return self._compile_strict_draws(node, first)
        match node:
            case ast.Call(ast.Name("$repeat"), [n, item]):
                is_symbolic = make_constant_node(
                    any(get_builtin_name(part) == "beta" for part in walk_outside_queries(item))
                )
                return self._bind_operands(
                    [n],
                    lambda n: make_call_node(
                        "repeat", n, make_lambda_node([], self.compile_distribution(item)), is_symbolic, statistic
                    ),
                )
            case ast.Call(ast.Name("$draw"), arguments):
                return self._bind_operands(arguments, lambda items, n: make_call_node("draw", items, n, statistic))
            case ast.Call(ast.Name("$max" | "$min" as function), arguments):
                is_better = make_constant_node(operator.gt if function == "$max" else operator.lt)
                return self._bind_operands(
                    arguments, lambda *items: make_call_node(distributions.find_extremum, is_better, *items)
                )
            case ast.Call(relation, arguments) if is_relation_call(node):
                return self._bind_operands(
                    [relation, *arguments], lambda *values: make_call_node(distributions.compare_with_relation, *values)
                )
            case ast.Call(function, arguments):
                return self._bind_operands(arguments, lambda *values: ast.Call(function, list(values), []))
            case ast.Compare(left, ops, rights):
                comparisons = make_constant_node(tuple(_COMPARISONS[type(op)] for op in ops))
                return self._bind_operands(
                    [left, *rights], lambda *values: make_call_node(distributions.compare_chain, comparisons, *values)
                )
            case ast.IfExp(test, body, orelse):
                branches = self.compile_distribution(body, statistic), self.compile_distribution(orelse, statistic)
                return self._bind_operands([test], lambda is_true: ast.IfExp(is_true, *branches))
            case ast.BoolOp(op, [head, *tail]):
                rest = self.compile_distribution(tail[0] if len(tail) == 1 else ast.BoolOp(op, tail))
                return self._compile_short_circuit(head, isinstance(op, ast.And), rest)
            case ast.List(items) | ast.Tuple(items):
                return make_call_node(
                    accumulate_draws, make_tuple_node(map(self.compile_distribution, items)), statistic
                )
        assert isinstance(node, Comprehension)
        return self._compile_comprehension(node, statistic)

    def _compile_short_circuit(self, head: ast.expr, is_conjunction: bool, rest: ast.expr) -> ast.expr:
        value = make_temporary_name()
        stop = make_call_node(make_point_mass, make_name_node(value))
        choice = (
            ast.IfExp(make_name_node(value), rest, stop)
            if is_conjunction
            else ast.IfExp(make_name_node(value), stop, rest)
        )
        return make_call_node(bind_distribution, self.compile_distribution(head), make_lambda_node([value], choice))

    def _compile_comprehension(self, node: Comprehension, statistic: ast.expr) -> ast.expr:
        if isinstance(node, ast.DictComp):
            return self.compile_distribution(
                make_call_node(make_dict, ast.ListComp(make_tuple_node(get_dict_entry(node)), node.generators))
            )
        if isinstance(node, ast.SetComp):
            return self.compile_distribution(make_call_node(make_set, ast.ListComp(node.elt, node.generators)))
        if self.is_list_of_draws(node):
            loops = [copy_node(loop, self.compile_deterministic) for loop in node.generators]
            return make_call_node(accumulate_draws, ast.ListComp(self.compile_distribution(node.elt), loops), statistic)
        # The set of items is random: each iteration of the first loop gives a list, and the lists are concatenated.
        first, *others = node.generators
        iteration: ast.expr = ast.ListComp(node.elt, others) if others else make_tuple_node([node.elt])
        for test in reversed(first.ifs):
            iteration = ast.IfExp(test, iteration, make_tuple_node([]))

        def flatten_iterations(items: ast.expr) -> ast.expr:
            iterations = ast.ListComp(
                self.compile_distribution(iteration), [ast.comprehension(first.target, items, [], 0)]
            )
            return make_call_node(accumulate_draws, iterations, make_constant_node(sequences.FLATTENED_LIST))

        return self._bind_operands([first.iter], flatten_iterations)

    def _bind_operands(self, parts: list[ast.expr], build: Callable[..., ast.expr]) -> ast.expr:
        """Draw those of `parts` that are random, then `build` a distribution from the values of all of them."""
        drawn = {part: make_temporary_name() for part in parts if self.has_draw(part) and type(part) is not ast.Lambda}
        result = build(
            *[make_name_node(drawn[part]) if part in drawn else self._compile_operand(part) for part in parts]
        )
        for part, value in reversed(drawn.items()):
            result = make_call_node(
                bind_distribution, self.compile_distribution(part), make_lambda_node([value], result)
            )
        return result

    def _compile_operand(self, node: ast.expr) -> ast.expr:
        if isinstance(node, ast.Lambda):  # a function of a chain's state, which draws afresh at each call
            return ast.Lambda(node.args, self.compile_distribution(node.body))
        return self.compile_deterministic(node)

    def _find_strict_draws(self, node: ast.expr) -> list[ast.expr] | None:
        """Return the random operands of `node`, if they are always evaluated and are its only randomness."""
        if _returns_distribution(node) or self.compares_beta(node) or self.is_list_of_draws(node):
            return None
        drawn = [child for child in iter_children(node) if self.has_draw(child)]
        match node:
            case ast.IfExp(test=first) | ast.BoolOp(values=[first, *_]):
                return drawn if drawn == [first] else None
            case ast.Subscript(value, ast.Slice() as bounds):
                return [part for part in (value, *iter_children(bounds)) if self.has_draw(part)]
        if isinstance(node, Comprehension) and drawn != [node.generators[0].iter]:
            return None
        return drawn

    def _compile_strict_draws(self, node: ast.expr, drawn: list[ast.expr]) -> ast.expr:
        # Descend a chain such as `len(set(repeat(...)))`, so that the list's statistic reflects how it is read.
        while len(drawn) == 1 and len(inner := self._find_strict_draws(drawn[0]) or []) == 1:
            drawn = inner
        values = {part: make_temporary_name() for part in drawn}
        rest = replace_nodes(node, {part: make_name_node(value) for part, value in values.items()})
        fixed_names = get_free_names(node)
        draws = []
        for part, value in values.items():
            statistic, (rest,) = self.choose_statistic(value, part, [rest], fixed_names, [])
            draws.append((self.compile_distribution(part, statistic), value))
        result = self.compile_deterministic(rest)
        for index, (distribution, value) in enumerate(reversed(draws)):
            result = make_call_node(
                bind_distribution if index else map_distribution, distribution, make_lambda_node([value], result)
            )
        return result
