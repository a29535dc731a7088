"""Find a sufficient statistic for a random list, and rewrite its readers to use it.

Ten dice have 60 million outcomes. If a model reads only `sum(rolls)` and `count(rolls, 6)`, a few hundred pairs of
numbers determine its answers. Any use that is not matched here keeps the whole list.

An expression is *fixed* if its value is known before the list is drawn. A *view* is the list, a slice of it, or a fixed
comprehension over a view, such as the ranks of a hand: each item contributes to a view independently of the others.
"""

import ast
from collections.abc import Callable, Hashable
from functools import cache
from typing import NamedTuple

from quizgen.language.compiler import make_call_node, make_name_node
from quizgen.language.operators import get_slice, multiply_values
from quizgen.language.resolver import get_builtin_name
from quizgen.language.values import NUMBER_TYPES, Set
from quizgen.solver.ast_utils import (
    REDUCER_NAMES,
    compute_fingerprint,
    copy_tree,
    get_read_names,
    is_draw,
    is_name,
    is_query,
    iter_children,
    make_constant_node,
    make_eager,
    make_lambda_node,
    make_tuple_node,
    replace_nodes,
    walk_outside_queries,
)
from quizgen.solver.discrete import sequences
from quizgen.solver.discrete.multiplicity_patterns import MultiplicityPattern, find_pattern, match_pair_comparison
from quizgen.solver.discrete.reordering import is_order_invariant

POSITION, LENGTH, ITEM = "position$", "length$", "item$"
EMPTY = make_tuple_node([])

# For each fold: its initial state, and the code that combines a state {s} with a term {t}.
_FOLDS: dict[str, tuple[object, str]] = {
    "sum": (0, "{s} + {t}"),
    "prod": (1, "multiply({s}, {t})"),
    "any": (False, "{s} or {t}"),
    "all": (True, "{s} and {t}"),
    "max": (sequences.NO_ITEM, "{t} if {s} is NO_ITEM or ({t} is not NO_ITEM and {t} > {s}) else {s}"),
    "min": (sequences.NO_ITEM, "{t} if {s} is NO_ITEM or ({t} is not NO_ITEM and {t} < {s}) else {s}"),
    "list": ((), "concatenate({s}, {t})"),
    "sorted": ((), "merge_sorted({s}, {t})"),
    "set": (Set(), "unite({s}, {t})"),
}
_FOLD_FUNCTIONS = """
def combine(state, term):
    ({state}) = state
    ({term}) = term
    return ({step})

def extend(states, term, term_weight, next_states):
    ({term}) = term
    get = next_states.get
    for ({state}), weight in states.items():
        state = ({step})
        next_states[state] = get(state, 0) + weight * term_weight
"""
_FOLD_RUNTIME = {
    "NO_ITEM": sequences.NO_ITEM,
    "multiply": multiply_values,
    "concatenate": sequences.concatenate_lists,
    "merge_sorted": sequences.merge_sorted,
    "unite": sequences.unite_sets,
}


class ListStatistic(NamedTuple):
    """One fold over the list, and the `rewrite` that turns its final state into the expression it replaces."""

    fold: str
    term: ast.expr
    rewrite: Callable[[ast.expr], ast.expr] = lambda state: state
    start: ast.expr | None = None


class ListRequirement(NamedTuple):
    """What an expression needs of a list: its order (`list`), its multiset (`sorted`) or its members (`set`)."""

    fold: str = "list"
    relevant_items: ast.expr | None = None  # if set, items outside this list need not be distinguished


def find_sufficient_statistic(
    target: str, readers: list[ast.expr], is_fixed: Callable[[ast.expr], bool], names: list[str]
) -> tuple[ast.expr, list[ast.expr]]:
    """Return code for a statistic of the list `target`, and `readers` rewritten to read it.

    The first readers are lines of the model, and `names` holds their names.
    """

    def is_derived_list(line: ast.expr) -> bool:
        read = get_read_names(line)
        is_list = isinstance(line, ast.ListComp) or get_builtin_name(line) == "set"
        has_draws = any(is_draw(part) for part in walk_outside_queries(line))
        return is_list and target in read and read.isdisjoint(names) and not has_draws

    inlined = _inline_lines(readers, names, is_derived_list)
    if (pattern := find_pattern(target, inlined, is_fixed)) is not None:
        return pattern, _evaluate_eagerly(target, inlined)
    analyzer = _UsageAnalyzer(target, is_fixed)
    inlined = _inline_lines(readers, names, analyzer.is_view)
    if not all(analyzer.visit_node(reader, ListRequirement()) for reader in inlined):
        return make_constant_node(sequences.WHOLE_LIST), readers
    slots = {_get_statistic_key(statistic): statistic for statistic in analyzer.statistics.values()}
    indices = {key: index for index, key in enumerate(slots)}

    def read_state(statistic: ListStatistic) -> ast.expr:
        states = make_name_node(target)
        if len(slots) == 1:
            return states
        return make_call_node(
            "python", ast.Subscript(states, make_constant_node(indices[_get_statistic_key(statistic)]), ast.Load())
        )

    rewrites = {node: statistic.rewrite(read_state(statistic)) for node, statistic in analyzer.statistics.items()}
    return _make_accumulator_node(list(slots.values())), _evaluate_eagerly(
        target, [replace_nodes(reader, rewrites) for reader in inlined]
    )


def _evaluate_eagerly(target: str, readers: list[ast.expr]) -> list[ast.expr]:
    """Stop `any` and `all` from short-circuiting over items that may have been permuted."""
    generators: set[ast.expr] = {
        node
        for reader in readers
        for node in walk_outside_queries(reader)
        if isinstance(node, ast.GeneratorExp)
        and target in get_read_names(node)
        and not match_pair_comparison(node, target)
    }
    return [make_eager(reader, generators) for reader in readers]


def _inline_lines(
    readers: list[ast.expr], names: list[str], should_inline: Callable[[ast.expr], bool]
) -> list[ast.expr]:
    """Substitute each selected line, which is a list, for its name, to expose how that list is read."""
    readers = list(readers)
    for index, line in enumerate(names):
        if should_inline(tree := readers[index]):
            later = readers[index + 1 :]
            uses = [part for reader in later for part in walk_outside_queries(reader) if is_name(part, line)]
            # Each use gets a copy, since each may need a different statistic.
            copies = {use: copy_tree(tree) for use in uses}
            remainder = make_constant_node(None) if uses else ast.copy_location(make_call_node("len", tree), tree)
            readers[index:] = [remainder, *(replace_nodes(reader, copies) for reader in later)]
    return readers


def _get_statistic_key(statistic: ListStatistic) -> Hashable:
    return statistic.fold, compute_fingerprint(statistic.term)


def _make_accumulator_node(statistics: list[ListStatistic]) -> ast.expr:
    starts = [statistic.start or make_constant_node(_FOLDS[statistic.fold][0]) for statistic in statistics]
    terms = [statistic.term for statistic in statistics]
    folds = tuple(statistic.fold for statistic in statistics)
    start, term = (starts[0], terms[0]) if len(statistics) == 1 else (make_tuple_node(starts), make_tuple_node(terms))
    return make_call_node(
        sequences.Accumulator,
        make_lambda_node([LENGTH], start),
        make_lambda_node([POSITION, LENGTH, ITEM], term),
        make_constant_node(_compile_folds(folds)["combine"]),
        make_constant_node(any(is_name(part, POSITION) for part in ast.walk(term))),
        make_constant_node("list" in folds),
        make_constant_node(set(folds) == {"sum"}),
        make_constant_node(not {"list", "sorted", "set"}.isdisjoint(folds)),
        make_constant_node(_compile_folds(folds)["extend"]),
        make_constant_node(folds.index("sum") if "sum" in folds else None),
    )


def is_order_independent(statistic: ast.expr | None) -> bool:
    """Return whether the code that `find_sufficient_statistic` returned ignores the order of the list."""
    match statistic:
        case ast.Call(ast.Constant(function), [_, _, _, ast.Constant(False), ast.Constant(False), *_]):
            return function is sequences.Accumulator  # type: ignore[comparison-overlap]
        case ast.Call(ast.Constant(function), [_, _, ast.Tuple([])]):
            return function is MultiplicityPattern  # type: ignore[comparison-overlap]
    return False


@cache
def _compile_folds(folds: tuple[str, ...]) -> dict[str, object]:
    """Compile all `folds` into `combine` and into `extend`, the innermost loop. Their text is from `_FOLDS`."""
    states, terms = ([f"{letter}{index}" for index in range(len(folds))] for letter in "st")
    steps = [f"({_FOLDS[fold][1].format(s=s, t=t)})" for fold, s, t in zip(folds, states, terms, strict=True)]
    # In parentheses, one fold's state is a bare value, and any other number of folds make a tuple.
    state, term, step = (", ".join(parts) for parts in (states, terms, steps))
    namespace: dict[str, object] = {}
    exec(_FOLD_FUNCTIONS.format(state=state, term=term, step=step), _FOLD_RUNTIME, namespace)
    return namespace


def _make_equality(left: ast.expr, right: ast.expr) -> ast.expr:
    return ast.Compare(left, [ast.Eq()], [right])


def _may_be_number(node: ast.expr) -> bool:
    return isinstance(node, ast.Name) or (isinstance(node, ast.Constant) and type(node.value) in NUMBER_TYPES)


def _make_reduction(fold: str, terms: ast.expr) -> ListStatistic:
    if fold not in ("max", "min"):
        return ListStatistic(
            fold,
            make_name_node(ITEM) if fold == "sum" and isinstance(terms, ast.Tuple) else make_call_node(fold, terms),
        )
    term = (
        make_name_node(ITEM)
        if isinstance(terms, ast.Tuple)
        else ast.IfExp(terms, make_call_node(fold, terms), make_constant_node(sequences.NO_ITEM))
    )
    return ListStatistic(fold, term, lambda state: make_call_node(sequences.require_extremum, state))


def _select_item(index: ast.expr) -> ast.expr:
    selected = ast.Subscript(make_call_node("range", make_name_node(LENGTH)), index, ast.Load())
    test = ast.Compare(make_name_node(POSITION), [ast.In() if isinstance(index, ast.Slice) else ast.Eq()], [selected])
    return ast.IfExp(test, make_tuple_node([make_name_node(ITEM)]), EMPTY)


class _UsageAnalyzer:
    def __init__(self, target: str, is_fixed: Callable[[ast.expr], bool]) -> None:
        self.target = target
        self.is_fixed = is_fixed
        self.statistics: dict[ast.expr, ListStatistic] = {}
        self.ranges: dict[str, ast.expr] = {}  # the fixed list over which a comprehension variable ranges

    def get_view_terms(self, node: ast.expr) -> ast.expr | None:
        """Return code for the list of terms that one item contributes to `node`, or None if it is no view."""
        match node:
            case ast.Name(self.target):
                return make_tuple_node([make_name_node(ITEM)])
            case ast.Subscript(ast.Name(self.target), ast.Slice(step=step) as bounds) if self.is_fixed(bounds):
                is_forward = step is None or (
                    isinstance(step, ast.Constant) and type(step.value) is int and step.value > 0
                )
                return _select_item(bounds) if is_forward else None
            case ast.ListComp(element, [first, *others]) | ast.GeneratorExp(element, [first, *others]):
                if (terms := self.get_view_terms(first.iter)) is not None:
                    loops = [ast.comprehension(first.target, items, first.ifs, 0) for items in (EMPTY, terms)]
                    if self.is_fixed(ast.ListComp(element, [loops[0], *others])):
                        return ast.ListComp(element, [loops[1], *others])
        return None

    def is_view(self, node: ast.expr) -> bool:
        match node:
            case ast.Call(ast.Name("$set" | "$sorted"), [items], []):
                return self.get_view_terms(items) is not None
        return self.get_view_terms(node) is not None

    def visit_node(self, node: ast.expr, requirement: ListRequirement) -> bool:
        """Record each statistic inside `node`. Return False if it needs the whole list in order."""
        if is_query(node):
            return True
        if is_name(node, self.target) and requirement == ListRequirement():
            return False
        if (statistic := self.match_statistic(node, requirement)) is not None:
            self.statistics[node] = statistic
            return True
        requirements = self.get_requirements(node, requirement)
        return all(self.visit_node(child, requirements.get(child, ListRequirement())) for child in iter_children(node))

    def get_requirements(self, node: ast.expr, requirement: ListRequirement) -> dict[ast.expr, ListRequirement]:
        """Return the requirement of each child of `node` that is not needed whole and in order."""
        match node:
            case ast.Call(ast.Name("$count"), [items, value], []):
                return {items: ListRequirement("sorted", self.get_range(value))}
            case ast.Call(ast.Name("$set"), [items], []):
                return {items: ListRequirement("set", requirement.relevant_items)}
            case ast.Call(args=[items]) if is_order_invariant(node):
                return {
                    items: ListRequirement(
                        "sorted", requirement.relevant_items if get_builtin_name(node) == "sorted" else None
                    )
                }
            case ast.Compare(value, [ast.In() | ast.NotIn()], [items]):
                return {items: ListRequirement("set", self.get_range(value))}
            case ast.Compare(left, [comparison], [right]):
                # `<=` between sets tests only membership, but between lists it compares the items.
                constructors = ("set", "sorted") if isinstance(comparison, ast.Eq | ast.NotEq) else ("set",)
                pairs = ((left, right), (right, left))
                return {
                    operand: ListRequirement(relevant_items=fixed)
                    for operand, fixed in pairs
                    if get_builtin_name(operand) in constructors and self.is_fixed(fixed)
                }
            case ast.BinOp(fixed, ast.Sub(), operand) if get_builtin_name(operand) == "set" and self.is_fixed(fixed):
                return {operand: ListRequirement(relevant_items=fixed)}
            case ast.ListComp(generators=loops) | ast.GeneratorExp(generators=loops) | ast.SetComp(generators=loops):
                for loop in loops:
                    if isinstance(loop.target, ast.Name) and self.is_fixed(loop.iter):
                        self.ranges[loop.target.id] = loop.iter
                if requirement.fold != "list" or isinstance(node, ast.SetComp):
                    return {loop.iter: ListRequirement("sorted") for loop in loops}
        return {}

    def get_range(self, value: ast.expr) -> ast.expr | None:
        return self.ranges.get(value.id) if isinstance(value, ast.Name) else None

    def match_statistic(self, node: ast.expr, requirement: ListRequirement) -> ListStatistic | None:
        match node:
            case ast.Call(args=[items], keywords=[]) if get_builtin_name(node) in REDUCER_NAMES and (
                terms := self.get_view_terms(items)
            ):
                return _make_reduction(str(get_builtin_name(node)), terms)
            case ast.Call(ast.Name("$sum"), [items], [ast.keyword("start", start)]) if (
                self.is_fixed(start) and _may_be_number(start) and (terms := self.get_view_terms(items))
            ):
                # The state starts at 0, so it fails on anything but numbers, and those commute.
                return _make_reduction("sum", terms)._replace(rewrite=lambda total: ast.BinOp(start, ast.Add(), total))
            case ast.Call(ast.Name("$len"), [items], []) if terms := self.get_view_terms(items):
                return ListStatistic("sum", make_call_node("len", terms))
            case ast.Call(ast.Name("$count"), [items, value], []) if self.is_fixed(value) and (
                terms := self.get_view_terms(items)
            ):
                return ListStatistic("sum", make_call_node("count", terms, value))
            case ast.Compare(value, [ast.In()], [items]) if self.is_fixed(value) and (
                terms := self.get_view_terms(items)
            ):
                return ListStatistic("any", ast.Compare(value, [ast.In()], [terms]))
            case ast.Compare(value, [ast.NotIn()], [items]) if self.is_fixed(value) and (
                terms := self.get_view_terms(items)
            ):
                return ListStatistic("all", ast.Compare(value, [ast.NotIn()], [terms]))
            case ast.Compare(ast.Name(self.target), [ast.Eq()], [expected]) if self.is_fixed(expected):
                expected_item = make_call_node(
                    get_slice,
                    expected,
                    make_name_node(POSITION),
                    ast.BinOp(make_name_node(POSITION), ast.Add(), make_constant_node(1)),
                )
                # Adding an empty list rejects a string, which no list can equal.
                same_length = _make_equality(
                    make_call_node("len", ast.BinOp(expected, ast.Add(), EMPTY)), make_name_node(LENGTH)
                )
                return ListStatistic(
                    "all", _make_equality(make_tuple_node([make_name_node(ITEM)]), expected_item), start=same_length
                )
            case ast.Subscript(ast.Name(self.target), index) if type(index) is not ast.Slice and self.is_fixed(index):
                return ListStatistic(
                    "list", _select_item(index), lambda kept: ast.Subscript(kept, make_constant_node(0), ast.Load())
                )
            case ast.SetComp(element, loops) if terms := self.get_view_terms(ast.ListComp(element, loops)):
                return ListStatistic("set", make_call_node("set", terms))
        if (terms := self.get_view_terms(node)) is None:
            return None
        terms = (
            terms
            if requirement.relevant_items is None
            else make_call_node(sequences.mask_other_items, terms, requirement.relevant_items)
        )
        return ListStatistic(requirement.fold, make_call_node("set", terms) if requirement.fold == "set" else terms)
