"""A model as a graph of operations on single draws, evaluated one draw at a time.

After each draw, a world keeps only the nodes that a later operation reads. A run in 30 tosses then needs a few dozen
worlds at once, and not one for each sequence.
"""

import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from itertools import repeat
from typing import Any

from quizgen.language.limits import budget
from quizgen.language.values import Value
from quizgen.solver.discrete.distributions import Distribution, Weights, make_point_mass, merge_weights
from quizgen.solver.discrete.joint_distribution import branch_worlds

_MAX_DRAWS = 2_000
_MAX_NODES = 50_000
_MAX_WORLDS = 150_000


class UnsupportedCircuitError(Exception):
    """The model has a form or a size that a circuit does not handle."""


class Urn:
    """Items with their numbers of copies, and the `variables` that stand for its draws without replacement."""

    def __init__(self, copies: Weights, variable_count: int) -> None:
        self.copies = copies
        self.is_distinct = set(copies.values()) == {1}
        self.variables = [Node(None, (), self) for _ in range(variable_count)]
        self.drawn_count = 0


class Node:
    """A random value: a draw from `urn`, a draw from the distribution that `function` returns, or its plain result."""

    __slots__ = ("function", "is_draw", "operands", "time", "urn")

    def __init__(self, function: Any, operands: tuple[Value, ...], urn: Urn | None = None, is_draw: bool = False):
        self.function = function
        self.operands = operands
        self.urn = urn
        self.is_draw = is_draw or urn is not None
        self.time = -1  # the index of the last draw that it depends on, or -1 before it is first used

    def get_inputs(self) -> list[Node]:
        """Return the operands that are random."""
        return [operand for operand in self.operands if type(operand) is Node]


class Circuit:
    """Builds nodes, sharing equal ones. Draws are ordered by their first use."""

    def __init__(self) -> None:
        self._nodes: dict[tuple[Value, ...], Node] = {}
        self._ordered_nodes: list[Node] = []
        self._draw_count = 0

    def apply_function(self, function: Callable[..., Value], *operands: Value) -> Value:
        """Return the node for `function(*operands)`, or its value if no operand is random."""
        if Node not in map(type, operands):
            return function(*operands)
        if (node := self._nodes.get((function, *operands))) is None:
            node = self._nodes[function, *operands] = Node(function, operands)
            self.schedule_node(node)
        return node

    def schedule_node(self, node: Node) -> int:
        """Return the time of `node`, giving it one if it has none."""
        if node.time < 0:
            node.time = max(map(self.schedule_node, node.get_inputs()), default=-1)
            if node.is_draw:
                node.time = self._draw_count
                self._draw_count += 1
            self._ordered_nodes.append(node)
            budget.add_steps(10)
            if self._draw_count > _MAX_DRAWS or len(self._ordered_nodes) > _MAX_NODES:
                raise UnsupportedCircuitError
        return node.time

    def fold_values(self, function: Callable[[Value, Value], Value], start: Value, values: Iterable[Value]) -> Value:
        """Combine `values` with a commutative, associative `function`, in the order in which they become known."""
        for value in sorted(values, key=lambda value: self.schedule_node(value) if type(value) is Node else -1):
            start = self.apply_function(function, start, value)
        return start

    def list_ancestors(self, output: Node) -> list[Node]:
        """Return the nodes on which `output` depends, each after its inputs."""
        budget.add_steps(len(self._ordered_nodes) >> 2)
        needed = {output}
        for node in reversed(self._ordered_nodes):
            if node in needed:
                needed.update(node.get_inputs())
        return [node for node in self._ordered_nodes if node in needed]


def find_symmetric_urn(nodes: list[Node]) -> Urn | None:
    """Return the most used urn if relabelling its items changes nothing, so that its draws may be fixed.

    That holds if every draw of those items is uniform, and is only ever tested for equality with another such draw.
    """
    use_counts = Counter(operand.urn for node in nodes for operand in node.get_inputs() if operand.urn)
    urn = max(use_counts, key=use_counts.__getitem__, default=None)
    if urn is None or not (urn.is_distinct or len(urn.variables) == 1):
        return None
    urns = {node.urn for node in nodes if node.urn}
    group = {other for other in urns if other.copies.keys() == urn.copies.keys() and len({*other.copies.values()}) == 1}
    for node in nodes:
        memberships = [type(operand) is Node and operand.urn in group for operand in node.operands]
        if any(memberships) and not (all(memberships) and node.function is operator.eq):
            return None
    return urn if urn in group else None


def evaluate_circuit(nodes: list[Node]) -> Distribution:
    """Return the distribution of the last of `nodes`."""
    stages: dict[int, list[Node]] = defaultdict(list)
    last_uses: dict[Node | Urn, float] = {nodes[-1]: float("inf")}
    local_nodes: set[Node] = set()  # those that depend on one draw from an urn and on nothing else
    exported: set[Node] = {nodes[-1]}
    for node in nodes:
        stages[node.time].append(node)
        inputs = node.get_inputs()
        if node.urn or (not node.is_draw and all(x in local_nodes and x.time == node.time for x in inputs)):
            local_nodes.add(node)
        else:
            exported.update(inputs)
        for source in [node.urn] if node.urn else inputs:
            last_uses[source] = max(last_uses.get(source, 0), node.time)
    exports = {time: [x for x in stage if x in local_nodes and x in exported] for time, stage in stages.items()}
    classes = _classify_items(stages, local_nodes, exports)

    live: list[Node | Urn] = []
    worlds = make_point_mass(())
    for time, (draw, *operations) in sorted(stages.items()):
        if draw.urn:
            sources: list[Any] = [draw.urn] if draw.urn in live else []
            get_distribution = partial(_draw_class, classes[draw.urn], time, last_uses[draw.urn] == time)
        else:
            sources, get_distribution = draw.get_inputs(), draw.function
        if len(worlds[0]) * len(classes.get(draw.urn, ())) > 4 * _MAX_WORLDS:
            raise UnsupportedCircuitError
        weights, total = branch_worlds(
            worlds, tuple(range(len(live))), tuple(map(live.index, sources)), get_distribution
        )
        *old_columns, drawn = zip(*weights, strict=True)
        columns: dict[Node | Urn, Any] = dict(zip(live, old_columns, strict=True))
        if draw.urn:
            columns |= dict(zip([draw.urn, *exports[time]], zip(*drawn, strict=True), strict=True))
        else:
            columns[draw] = drawn
        budget.add_steps(len(weights) * len(operations) >> 2)
        _fill_columns(columns, [node for node in operations if node not in local_nodes])
        live = [source for source in columns if last_uses.get(source, 0) > time]
        rows = zip(*[columns[source] for source in live], strict=True) if live else [()] * len(weights)
        worlds = merge_weights(zip(rows, weights.values(), strict=True)), total
        if len(worlds[0]) > _MAX_WORLDS:
            raise UnsupportedCircuitError
    return {value: weight for (value,), weight in worlds[0].items()}, worlds[1]


type _ItemClass = tuple[dict[int, tuple[Value, ...]], int]  # the exported values at each time, and the number of items


def _fill_columns(columns: dict[Any, Any], nodes: list[Node]) -> None:
    for node in nodes:
        operands = [columns[operand] if type(operand) is Node else repeat(operand) for operand in node.operands]
        columns[node] = list(map(node.function, *operands, strict=False))


def _classify_items(
    stages: dict[int, list[Node]], local_nodes: set[Node], exports: dict[int, list[Node]]
) -> dict[Urn | None, list[_ItemClass]]:
    """Group the items of each urn that no operation distinguishes at any of its draws."""
    values_by_urn: dict[Urn, dict[int, Any]] = defaultdict(dict)
    for time, (draw, *operations) in stages.items():
        if draw.urn:
            columns = {draw: list(draw.urn.copies)}
            budget.add_steps(len(draw.urn.copies) * len(operations))
            _fill_columns(columns, [node for node in operations if node in local_nodes])
            values_by_urn[draw.urn][time] = zip(*[columns[node] for node in exports[time]], strict=True)
    classes: dict[Urn | None, list[_ItemClass]] = {}
    for urn, values in values_by_urn.items():
        sizes: Counter[tuple[Value, ...]] = Counter()
        for signature, count in zip(zip(*values.values(), strict=True), urn.copies.values(), strict=True):
            sizes[signature] += count
        classes[urn] = [(dict(zip(values, signature, strict=True)), size) for signature, size in sizes.items()]
    return classes


def _draw_class(classes: list[_ItemClass], time: int, is_last: bool, taken: tuple[int, ...] = ()) -> Distribution:
    """Return the distribution of the next item. `taken` lists, in order, the class of each item drawn so far."""
    budget.add_steps(len(classes))
    outcomes = [
        ((() if is_last else tuple(sorted((*taken, index))), *values[time]), remaining)
        for index, (values, size) in enumerate(classes)
        if (remaining := size - taken.count(index))
    ]
    return merge_weights(outcomes), sum(remaining for _, remaining in outcomes)
