"""Compile random lines into code that enumerates their possible worlds, dropping each name after its last use."""

import ast
from collections.abc import Callable

from quizgen.language.compiler import make_call_node, make_name_node
from quizgen.solver.ast_utils import (
    get_free_names,
    get_read_names,
    make_constant_node,
    make_lambda_node,
    make_tuple_node,
)
from quizgen.solver.discrete.distribution_compiler import DistributionCompiler
from quizgen.solver.discrete.distributions import make_point_mass
from quizgen.solver.discrete.joint_distribution import apply_lines, branch_worlds, map_worlds, unwrap_worlds

MEMO = "$memo"
_MAX_MEMOIZED_STAGES = 3
_WORLDS = "worlds$"

type Memoizer = Callable[[ast.expr], ast.expr]


def compile_enumeration(
    lines: dict[str, ast.expr], observation: ast.expr, compiler: DistributionCompiler, memoize: Memoizer
) -> ast.expr:
    """Return code for the distribution of `observation` over the worlds of `lines`."""
    targets = _delay_lists(lines, compiler)
    trees = [*(lines[target] for target in targets), observation]
    statistics = []
    for index, target in enumerate(targets):
        statistic, trees[index + 1 :] = compiler.choose_statistic(
            target, trees[index], trees[index + 1 :], set(targets[:index]), targets[index + 1 :]
        )
        statistics.append(statistic)
    steps = enumerate(zip(trees, [*statistics, None], strict=True))
    last_use = {read_name: index for index, step in steps for read_name in _get_step_reads(*step)}

    live: list[str] = []
    functions = []
    for index, target in enumerate(targets):
        kept = [live_name for live_name in live if last_use.get(live_name, 0) > index]
        step = _compile_line(make_name_node(_WORLDS), live, kept, trees[index], statistics[index], compiler)
        functions.append(make_lambda_node([_WORLDS], step))
        live = [*kept, target]
    worlds = _compile_stages(functions, _MAX_MEMOIZED_STAGES, memoize)
    if compiler.has_draw(trees[-1]):
        return make_call_node(unwrap_worlds, _compile_line(worlds, live, [], trees[-1], None, compiler))
    return make_call_node(map_worlds, worlds, make_lambda_node(live, compiler.compile_deterministic(trees[-1])))


def _get_step_reads(tree: ast.expr, statistic: ast.expr | None) -> set[str]:
    return get_read_names(tree) | (get_read_names(statistic) if statistic else set())


def _delay_lists(lines: dict[str, ast.expr], compiler: DistributionCompiler) -> list[str]:
    """Order each list just before its first reader. The more names are fixed by then, the smaller its statistic."""
    order: list[str] = []
    delayed: list[str] = []
    for target, tree in lines.items():
        if not get_read_names(tree).isdisjoint(delayed):
            order += delayed
            delayed = []
        (delayed if compiler.is_list_of_draws(tree) else order).append(target)
    return order + delayed


def _compile_stages(lines: list[ast.Lambda], stage_count: int, memoize: Memoizer) -> ast.expr:
    """Memoize `lines` in stages. Early lines read fewer parameters, so more variants share their worlds."""
    read_names: set[str] = set()
    split = 0
    for index, line in enumerate(lines if stage_count > 1 else ()):
        if not (names := get_free_names(line)) <= read_names:
            read_names, split = read_names | names, index
    initial = make_call_node(make_point_mass, make_tuple_node([]))
    worlds = _compile_stages(lines[:split], stage_count - 1, memoize) if split else initial
    return memoize(make_call_node(apply_lines, worlds, *lines[split:]))


def _compile_line(
    worlds: ast.expr,
    live: list[str],
    kept: list[str],
    tree: ast.expr,
    statistic: ast.expr | None,
    compiler: DistributionCompiler,
) -> ast.expr:
    """Return code that maps `worlds` of the `live` names to worlds of the `kept` names and the value of `tree`."""
    if compiler.has_draw(tree):
        read_names = _get_step_reads(tree, statistic)
        arguments = [live_name for live_name in live if live_name in read_names]
        indices = (make_constant_node(tuple(map(live.index, names))) for names in (kept, arguments))
        distribution = make_lambda_node(arguments, compiler.compile_distribution(tree, statistic))
        step = make_call_node(branch_worlds, worlds, *indices, distribution)
    else:
        world = make_tuple_node(
            [*map(make_name_node, kept), make_call_node("bounded", compiler.compile_deterministic(tree))]
        )
        step = make_call_node(map_worlds, worlds, make_lambda_node(live, world))
    return ast.copy_location(step, tree)
