"""Lists that are read only for the multiplicities of their items, as in the birthday problem or a full house."""

import ast
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from quizgen.language.compiler import make_call_node, make_name_node
from quizgen.language.limits import budget
from quizgen.language.resolver import get_builtin_name
from quizgen.language.values import Value, require_list
from quizgen.solver.ast_utils import (
    compute_fingerprint,
    is_name,
    make_constant_node,
    make_tuple_node,
    walk_outside_queries,
)
from quizgen.solver.discrete.distributions import Distribution, Weights, check_total_weight, check_world_limit
from quizgen.solver.discrete.reordering import is_order_invariant

_DUPLICATE_TESTS = {("any", ast.Eq), ("all", ast.NotEq)}


class MultiplicityPattern(NamedTuple):
    """The statistic that keeps how often items repeat, but not which items they are.

    Equally likely items are interchangeable unless one of `markers` distinguishes them.
    """

    markers: tuple[Value, ...]
    distinct_only: bool
    pair_lengths: tuple[Value, ...]  # the length that each comparison of pairs covers, which must be the whole list

    def covers_length(self, length: int) -> bool:
        """Return whether every comparison of pairs covers a list of this `length`."""
        return all(positions == length for positions in self.pair_lengths)


def find_pattern(target: str, readers: list[ast.expr], is_fixed: Callable[[ast.expr], bool]) -> ast.expr | None:
    """Return code for a `MultiplicityPattern` if it explains every use of the list `target` in `readers`."""
    use_count = length_count = explained_count = 0
    markers: list[ast.expr] = []
    pair_lengths: list[ast.expr] = []
    distinct_only = True
    for node in (node for reader in readers for node in walk_outside_queries(reader)):
        use_count += is_name(node, target)
        match node:
            case ast.Call() if _is_length_of(node, target):
                length_count += 1
            case ast.Call(ast.Name("$len"), [items]) if _is_set_of(items, target):
                explained_count += 1
            case ast.Call(args=[ast.ListComp() | ast.GeneratorExp() as comprehension, *_]) if is_order_invariant(node):
                if (n := match_pair_comparison(comprehension, target)) and (is_fixed(n) or _is_length_of(n, target)):
                    explained_count += 2
                    pair_lengths += [n] if is_fixed(n) else []
                    distinct_only &= (get_builtin_name(node), _get_operator(comprehension.elt)) in _DUPLICATE_TESTS
                elif counts := _count_multiplicity_reads(comprehension, target):
                    source = comprehension.generators[0].iter
                    if is_name(source, target) or _is_set_of(source, target):
                        explained_count += counts + 1
                    elif is_fixed(source):
                        explained_count += counts
                        markers.append(source)
                    distinct_only = False
    if use_count - length_count == explained_count > 0:
        return make_call_node(
            MultiplicityPattern,
            make_tuple_node(markers),
            make_constant_node(distinct_only),
            make_tuple_node(pair_lengths),
        )
    return None


def _is_length_of(node: ast.expr, target: str) -> bool:
    return isinstance(node, ast.Call) and get_builtin_name(node) == "len" and any(is_name(x, target) for x in node.args)


def _get_operator(node: ast.expr) -> type | None:
    return type(node.ops[0]) if isinstance(node, ast.Compare) else None


def match_pair_comparison(comprehension: ast.ListComp | ast.GeneratorExp, target: str) -> ast.expr | None:
    """Return the `n` of `target[i] == target[j] for i in range(n) for j in range(i)`, or `j in range(i + 1, n)`."""
    match comprehension.elt, comprehension.generators:
        case (
            ast.Compare(ast.Subscript(one, ast.Name(a)), [ast.Eq() | ast.NotEq()], [ast.Subscript(other, ast.Name(b))]),
            [
                ast.comprehension(ast.Name(i), ast.Call(ast.Name("$range"), [n], []), []),
                ast.comprehension(ast.Name(j), ast.Call(ast.Name("$range"), bounds, []), []),
            ],
        ) if is_name(one, target) and is_name(other, target) and {a, b} == {i, j}:
            before, after = [make_name_node(i)], [ast.BinOp(make_name_node(i), ast.Add(), make_constant_node(1)), n]
            if compute_fingerprint(bounds) in (compute_fingerprint(before), compute_fingerprint(after)):
                return n
    return None


def _is_set_of(node: ast.expr, target: str) -> bool:
    return isinstance(node, ast.Call) and get_builtin_name(node) == "set" and any(is_name(x, target) for x in node.args)


def _count_multiplicity_reads(comprehension: ast.ListComp | ast.GeneratorExp, target: str) -> int:
    """Return the number of `count(target, variable)` calls, or 0 if the loop variable has any other use."""
    loop, *more = comprehension.generators
    if more or not isinstance(loop.target, ast.Name):
        return 0
    body = make_tuple_node([comprehension.elt, *loop.ifs])
    counts = 0
    for part in walk_outside_queries(body):
        match part:
            case ast.Call(ast.Name("$count"), [items, ast.Name(variable)]) if variable == loop.target.id:
                counts += is_name(items, target)
    return counts if counts == sum(is_name(part, loop.target.id) for part in ast.walk(body)) else 0


def compute_pattern_distribution(
    weights: Weights, size: int, length: int, pattern: MultiplicityPattern, replace: bool
) -> Distribution:
    """Return the distribution of patterns, each represented by one list that has it.

    A state holds, for each class of items, the multiplicities of its members in descending order.
    """
    markers = [Counter(require_list(marker, "The iterable of `for`")) for marker in pattern.markers]
    classes: dict[tuple[int, ...], list[Value]] = {}
    for item, weight in weights.items():
        classes.setdefault((weight, *[marker[item] for marker in markers]), []).append(item)
    max_count = 1 if pattern.distinct_only and replace else length
    states: Weights = {((),) * len(classes): 1}
    total = 1
    for position in range(length):
        total = check_total_weight(total * (size if replace else size - position))
        next_states: Weights = {}
        for index, ((item_weight, *_), members) in enumerate(classes.items()):
            for state, weight in states.items():
                counts = state[index]
                budget.add_steps(8 + len(counts) + len(classes))
                for multiplicity in {0, *counts}:
                    member_count = counts.count(multiplicity) if multiplicity else len(members) - len(counts)
                    if ways := member_count * (item_weight if replace else item_weight - multiplicity):
                        rank = counts.index(multiplicity) if multiplicity else len(counts)
                        next_counts = (*counts[:rank], min(multiplicity + 1, max_count), *counts[rank + 1 :])
                        after = (*state[:index], next_counts, *state[index + 1 :])
                        next_states[after] = next_states.get(after, 0) + weight * ways
            check_world_limit(len(next_states), total)
        states = next_states

    def make_representative(state: Value) -> Value:
        pairs = (
            pair for item_class in zip(classes.values(), state, strict=True) for pair in zip(*item_class, strict=False)
        )
        items = [item for item, multiplicity in pairs for _ in range(multiplicity)]
        return tuple(items + items[:1] * (length - len(items)))

    return {make_representative(state): weight for state, weight in states.items()}, total
