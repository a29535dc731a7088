"""Count outcomes without listing them, where they are equally likely: the count is their total times a probability."""

import ast
from collections import Counter
from collections.abc import Callable
from math import prod

from quizgen.core.rational import Fraction
from quizgen.language.compiler import make_call_node
from quizgen.language.limits import budget
from quizgen.language.operators import compute_power
from quizgen.language.resolver import get_builtin_name
from quizgen.language.values import Dict, Value, check_size_limit, contains_type, require_integer, require_list
from quizgen.solver.ast_utils import get_read_names, is_draw, make_constant_node, make_tuple_node, walk_outside_queries
from quizgen.solver.discrete.distribution_compiler import DistributionCompiler
from quizgen.solver.discrete.distributions import Distribution
from quizgen.solver.discrete.sequences import count_subsets
from quizgen.solver.discrete.sufficient_statistics import is_order_independent
from quizgen.solver.queries import IMPOSSIBLE_CONDITION_MESSAGE, ImpossibleConditionError
from quizgen.solver.query_tree import Query

type _Part = tuple[ast.Call, bool]  # a draw, and whether the counted value shows its order


def compile_outcome_totals(lines: dict[str, ast.expr], query: Query, compiler: DistributionCompiler) -> ast.expr | None:
    """Return code for the number of outcomes of each draw, if the counted value identifies them all, or else None."""
    parts = _split_value(query.values[0], lines, compiler)
    if not parts or len({draw for draw, _ in parts}) < len(parts):
        return None
    counted = {node for draw, _ in parts for node in walk_outside_queries(draw)}
    conditions = [query.given] if query.given else []
    if any(
        is_draw(x) and x not in counted for tree in [*lines.values(), *conditions] for x in walk_outside_queries(tree)
    ):
        return None
    totals: list[ast.expr] = []
    for draw, is_ordered in parts:
        if not compiler.random_names.isdisjoint(get_read_names(draw)):
            return None
        if not is_ordered and draw in lines.values():
            index = list(lines.values()).index(draw)
            target, *later = list(lines)[index:]
            readers = [*(lines[key] for key in later), *conditions]
            if not is_order_independent(compiler.choose_statistic(target, draw, readers, set(), later)[0]):
                return None
        if get_builtin_name(draw) == "draw":
            if any(map(compiler.has_draw, draw.args)):
                return None
            totals.append(
                make_call_node(
                    _count_samples, *map(compiler.compile_deterministic, draw.args), make_constant_node(is_ordered)
                )
            )
        else:
            n, item = draw.args if get_builtin_name(draw) == "repeat" else (make_constant_node(1), draw)
            if not is_ordered or compiler.has_draw(n):
                return None
            totals.append(
                make_call_node(_count_sequences, compiler.compile_distribution(item), compiler.compile_deterministic(n))
            )
    return make_tuple_node(totals)


def _split_value(node: ast.expr, lines: dict[str, ast.expr], compiler: DistributionCompiler) -> list[_Part] | None:
    """Return the draws whose outcomes correspond one to one with the values of `node`, or None."""
    match node:
        case ast.Name(identifier) if identifier in lines:
            return _split_value(lines[identifier], lines, compiler)
        case ast.Call(ast.Name("$draw" | "$repeat" | "$die" | "$pick" | "$flip")):
            return [(node, True)]
        case ast.Call(ast.Name("$set" | "$sorted"), [items], []):
            while isinstance(items, ast.Name) and items.id in lines:
                items = lines[items.id]
            return [(items, False)] if isinstance(items, ast.Call) and get_builtin_name(items) == "draw" else None
        case ast.List(items) | ast.Tuple(items):
            splits = [_split_value(item, lines, compiler) for item in items]
        case ast.BinOp(left, ast.Add(), right):
            splits = [_split_value(item, lines, compiler) for item in (left, right)]
            if any(get_builtin_name(draw) not in ("draw", "repeat") for split in splits for draw, _ in split or ()):
                return None
        case _:
            return None
    return [part for split in splits if split for part in split] if all(splits) else None


def _count_samples(items: Value, n: Value, is_ordered: bool) -> int | None:
    items, length = require_list(items, "The `items` of `draw`"), require_integer(n, "The number of items drawn", 0)
    copies: Counter[Value] = Counter(items)
    if length > len(items) or contains_type(items, Dict):
        return None
    if len(copies) == len(items):
        budget.add_steps(length**2 >> 6)
        return prod(range(len(items), len(items) - length, -1)) if is_ordered else count_subsets(len(items), length)[-1]
    if not is_ordered or length < len(items):
        return None
    arrangement_count = 1
    for size in copies.values():  # Each item chooses its positions among those that are left.
        arrangement_count *= count_subsets(length, size)[-1]
        length -= size
    return arrangement_count


def _count_sequences(distribution: Distribution, n: Value) -> Value:
    weights = distribution[0]
    is_uniform = all(type(weight) is int for weight in weights.values()) and len(set(weights.values())) == 1
    if not is_uniform or contains_type(tuple(weights), Dict):
        return None
    return compute_power(len(weights), require_integer(n, "The number of repeats", 0))


def count_equally_likely(
    totals: tuple[Value, ...], get_probability: Callable[[], Value], list_outcomes: Callable[[], int]
) -> Value:
    """Return the product of `totals` and the condition's probability, or `list_outcomes()` if a total is unknown."""
    if None in totals:
        return list_outcomes()
    if not (count := check_size_limit(prod(totals) * get_probability())):
        raise ImpossibleConditionError(IMPOSSIBLE_CONDITION_MESSAGE)
    return int(count) if type(count) is Fraction else count
