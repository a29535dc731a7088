"""Compile a model of many lines that each read only a few others, such as a Bayesian network, into factors."""

import ast
from functools import reduce

from quizgen.language.compiler import make_call_node, make_name_node
from quizgen.language.resolver import get_builtin_name
from quizgen.solver.ast_utils import (
    get_free_names,
    get_read_names,
    iter_children,
    make_constant_node,
    make_lambda_node,
    make_temporary_name,
    make_tuple_node,
    replace_nodes,
    split_conjunction,
)
from quizgen.solver.discrete.distribution_compiler import DistributionCompiler
from quizgen.solver.discrete.variable_elimination import TableCache, eliminate_variables
from quizgen.solver.queries import require_condition
from quizgen.solver.query_tree import Query

# Below both of these, enumerating worlds is faster.
_MIN_DEPENDENT_DRAWS = 4
_MIN_LIVE_NAMES = 6
_MAX_OPERANDS = 3


def compile_network(lines: dict[str, ast.expr], query: Query, compiler: DistributionCompiler) -> ast.expr | None:
    """Return code for the observations of `query`, without those that its condition rejects, or None if unsuitable."""
    conditions = split_conjunction(query.given) if query.given else []
    dependent_count = sum(
        compiler.has_draw(x) and not lines.keys().isdisjoint(get_read_names(x)) for x in lines.values()
    )
    is_network = dependent_count >= _MIN_DEPENDENT_DRAWS or _count_live_names(lines) >= _MIN_LIVE_NAMES
    if not is_network or any(map(compiler.has_draw, conditions)):
        return None
    if any(map(compiler.is_list_of_draws, lines.values())):
        return None
    lines = dict(lines)
    conditions = [_split_expression(condition, lines, compiler) for condition in conditions]
    values = [_split_expression(value, lines, compiler) for value in query.values]
    lines[make_temporary_name()] = ast.copy_location(make_tuple_node(values), query.node)
    indices = {target: index for index, target in enumerate(lines)}

    def compile_function(tree: ast.expr, body: ast.expr) -> list[ast.expr]:
        parents = sorted(get_read_names(tree) & indices.keys(), key=indices.__getitem__)
        return [make_constant_node(tuple(indices[parent] for parent in parents)), make_lambda_node(parents, body)]

    variables = []
    for tree in lines.values():
        parents, function = compile_function(tree, compiler.compile_distribution(tree))
        inputs = make_tuple_node(map(make_name_node, sorted(get_free_names(function))))
        variables.append(make_tuple_node([parents, function, inputs, make_constant_node(TableCache())]))
    tests = [make_call_node(require_condition, compiler.compile_deterministic(test)) for test in conditions]
    evidence = [make_tuple_node(compile_function(*pair)) for pair in zip(conditions, tests, strict=True)]
    return make_call_node(eliminate_variables, make_tuple_node(variables), make_tuple_node(evidence))


def _count_live_names(lines: dict[str, ast.expr]) -> int:
    """Return the greatest number of names that enumeration holds at once, if the query reads every last line."""
    if len(lines) < _MIN_LIVE_NAMES:
        return len(lines)
    last_uses = {read: index for index, tree in enumerate(lines.values()) for read in get_read_names(tree)}
    ends = [last_uses.get(target, len(lines)) for target in lines]
    return max((sum(end > index for end in ends[: index + 1]) for index in range(len(ends))), default=0)


def _split_expression(node: ast.expr, lines: dict[str, ast.expr], compiler: DistributionCompiler) -> ast.expr:
    """Return an equivalent of `node` that reads few lines, by adding a line for each of its partial results."""
    if len(get_read_names(node) & lines.keys()) <= _MAX_OPERANDS:
        return node

    def add_line(tree: ast.expr) -> ast.expr:
        tree = ast.copy_location(_split_expression(tree, lines, compiler), node)
        lines[target := make_temporary_name()] = tree
        return make_name_node(target)

    match node:
        case ast.BoolOp(op, operands):
            return reduce(lambda left, right: add_line(ast.BoolOp(op, [left, right])), map(add_line, operands))
        case ast.Call(_, [ast.List(operands)], []) if (function := get_builtin_name(node)) in ("sum", "any", "all"):
            return reduce(
                lambda left, right: add_line(make_call_node(function, make_tuple_node([left, right]))),
                map(add_line, operands),
            )
        case ast.BinOp() | ast.UnaryOp() | ast.Compare():
            return replace_nodes(node, {child: add_line(child) for child in iter_children(node)})
    return node
