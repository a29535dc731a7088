"""Run a model on symbolic values, with its parameters known and its loops unrolled, to build a circuit."""

import ast
import operator
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from quizgen.language.compiler import Compiler, make_name_node
from quizgen.language.limits import budget
from quizgen.language.operators import add_values, get_item, get_slice
from quizgen.language.resolver import get_builtin_name
from quizgen.language.values import Environment, Value, require_integer, require_list
from quizgen.solver.ast_utils import (
    get_free_names,
    is_draw,
    is_name,
    is_query,
    iter_children,
    replace_nodes,
    split_conjunction,
    walk_outside_queries,
)
from quizgen.solver.discrete.circuits import Node, UnsupportedCircuitError, Urn, evaluate_circuit, find_symmetric_urn
from quizgen.solver.discrete.distribution_compiler import DistributionCompiler
from quizgen.solver.discrete.distributions import Distribution, make_point_mass
from quizgen.solver.discrete.symbolic_lists import (
    FOLDS,
    Bag,
    Entry,
    JoinedText,
    ListCircuit,
    SymbolicList,
    is_set,
    is_symbolic,
    list_entries,
    make_list,
    select_value,
)
from quizgen.solver.queries import compute_expectation, require_condition
from quizgen.solver.query_tree import Query

_MAX_LIST_LENGTH = 2_000
_MAX_DRAW_INPUTS = 6
_ORDER_LOST = "$order_lost"  # set in the scope of a comprehension that iterates over a bag


class _CompiledExpression(NamedTuple):
    names: tuple[str, ...]
    evaluate: Callable[[Environment], Value]  # returns a distribution if `has_draw`
    has_draw: bool


class Tracer:
    """Solves one `query` by a circuit. Its expressions are compiled on first use, and kept for later variants."""

    def __init__(
        self, lines: dict[str, ast.expr], query: Query, compiler: DistributionCompiler, code_compiler: Compiler
    ) -> None:
        self._lines = lines
        self._query = query
        self._compiler = compiler
        self._code_compiler = code_compiler
        self._compile_whole = cache(self._compile_expression)
        self._compile_operation = cache(self._compile_template)

    def compute_observations(self, environment: Environment) -> Distribution:
        """Return the observations of the query, for the parameters and earlier answers in `environment`."""
        nodes = self._build_circuit(environment, None)
        if urn := find_symmetric_urn(nodes):
            nodes = self._build_circuit(environment, self._urns.index(urn))
        if self._query.primitive.name == "E" and not self._query.given and nodes[-1].operands:
            return make_point_mass((self._compute_mean(nodes[-1].operands[-1]),))
        return evaluate_circuit(nodes)

    def _compute_mean(self, value: Value) -> Value:
        """Return the mean of `value`. By linearity, the terms of a sum need not be in one world together."""
        mean = 0
        pending = [value]
        while pending:
            if type(term := pending.pop()) is Node and term.function is add_values:
                pending += term.operands
                continue
            weights, total = (
                evaluate_circuit(self._circuit.list_ancestors(term)) if type(term) is Node else ({term: 1}, 1)
            )
            mean = add_values(mean, compute_expectation(({(x,): weight for x, weight in weights.items()}, total)))
        return mean

    def _build_circuit(self, environment: Environment, fixed_urn_index: int | None) -> list[Node]:
        self._circuit = circuit = ListCircuit()
        self._urns: list[Urn] = []
        self._fixed_urn_index = fixed_urn_index
        environment = dict(environment)
        for target, tree in self._lines.items():
            environment[target] = self._trace_node(tree, environment)
        given = self._trace_node(self._query.given, environment) if self._query.given else True
        values = [self._trace_node(value, environment) for value in self._query.values]
        output = circuit.apply_function(_make_observation, *map(circuit.pack_value, [given, *values]))
        return circuit.list_ancestors(output if type(output) is Node else self._make_constant_draw(output))

    def _make_constant_draw(self, value: Value) -> Node:
        self._circuit.schedule_node(node := Node(lambda: make_point_mass(value), (), is_draw=True))
        return node

    def _compile_expression(self, node: ast.expr) -> _CompiledExpression | None:
        """Compile `node` as one operation, unless it draws a list, whose items must be separate draws."""
        if any(map(self._compiler.is_list_of_draws, walk_outside_queries(node))):
            return None
        has_draw = self._compiler.has_draw(node)
        tree = self._compiler.compile_distribution(node) if has_draw else self._compiler.compile_deterministic(node)
        return _CompiledExpression(tuple(get_free_names(tree)), self._code_compiler.compile_expression(tree), has_draw)

    def _compile_template(self, node: ast.expr) -> tuple[list[ast.expr], Callable[..., Value]]:
        """Return the operands of `node`, and `node` as a function of their values."""
        operands = list(iter_children(node))
        match node:
            case ast.Call(ast.Name(function)) if function[0] == "$":
                operands.remove(node.func)
            case ast.Subscript(value, ast.Slice() as bounds):
                operands = [value, *iter_children(bounds)]
        names = [f"operand${index}" for index in range(len(operands))]
        evaluate = self._code_compiler.compile_expression(
            replace_nodes(node, dict(zip(operands, map(make_name_node, names), strict=True)))
        )
        return operands, cache(lambda *values: evaluate(dict(zip(names, values, strict=True))))

    def _trace_node(self, node: ast.expr, environment: Environment) -> Value:
        budget.add_steps(4)
        if isinstance(node, ast.Name):
            return environment[node.id]
        if isinstance(node, ast.Constant):
            return node.value
        if compiled := self._compile_whole(node):
            inputs = {key: environment[key] for key in compiled.names if is_symbolic(environment[key])}
            max_inputs = _MAX_DRAW_INPUTS if compiled.has_draw else 1
            if len(inputs) <= max_inputs and all(type(value) is Node for value in inputs.values()):
                return self._trace_whole(compiled, inputs, environment)
        if (result := self._trace_structure(node, environment)) is not NotImplemented:
            return result
        if is_draw(node) or isinstance(node, ast.DictComp | ast.Lambda) or is_query(node):
            raise UnsupportedCircuitError
        operands, function = self._compile_operation(node)
        values = [self._trace_node(operand, environment) for operand in operands]
        if any(map(is_symbolic, values)) and (result := self._trace_list_operation(node, values)) is not NotImplemented:
            return result
        return self._circuit.apply_function(function, *map(self._circuit.pack_value, values))

    def _trace_whole(self, compiled: _CompiledExpression, inputs: Environment, environment: Environment) -> Value:
        constants = dict(environment)

        def evaluate(*values: Value) -> Value:
            return compiled.evaluate(constants | dict(zip(inputs, values, strict=True)))

        if not compiled.has_draw:
            return self._circuit.apply_function(cache(evaluate), *inputs.values()) if inputs else evaluate()
        weights = {} if inputs else evaluate()[0]
        if weights and all(type(weight) is int for weight in weights.values()):
            return self._draw_from_urn(weights, 1, 1)[0]
        return Node(evaluate, tuple(inputs.values()), is_draw=True)

    def _draw_from_urn(self, copies: dict[Value, int], variable_count: int, draw_count: int) -> Value:
        self._urns.append(urn := Urn(copies, variable_count))
        urn.drawn_count = draw_count
        return make_list([*(copies if len(self._urns) - 1 == self._fixed_urn_index else urn.variables)][:draw_count])

    def _trace_length(self, node: ast.expr, environment: Environment) -> int:
        length = self._trace_node(node, environment)
        if is_symbolic(length) or length > _MAX_LIST_LENGTH:
            raise UnsupportedCircuitError
        return require_integer(length, "The length", 0)

    def _trace_structure(self, node: ast.expr, environment: Environment) -> Value:
        """Trace a form that does not evaluate each operand exactly once. Return NotImplemented for any other."""
        circuit = self._circuit
        match node:
            case ast.Call(ast.Name("$repeat"), [n, item]):
                return make_list(self._trace_node(item, environment) for _ in range(self._trace_length(n, environment)))
            case ast.Call(ast.Name("$draw"), [items, n]):
                return self._trace_draw(self._trace_node(items, environment), self._trace_length(n, environment))
            case ast.IfExp(test, body, orelse):
                condition = self._trace_node(test, environment)
                if not is_symbolic(condition):
                    return self._trace_node(body if condition else orelse, environment)
                return self._select_branch(condition, *(self._trace_node(x, environment) for x in (body, orelse)))
            case ast.BoolOp(op, [first, *others]):
                result = self._trace_node(first, environment)
                for operand in others:
                    if not is_symbolic(result) and bool(result) is isinstance(op, ast.Or):
                        break
                    branches = [self._trace_node(operand, environment), result]
                    result = self._select_branch(result, *(branches if isinstance(op, ast.And) else branches[::-1]))
                return result
            case ast.ListComp(element, loops) | ast.GeneratorExp(element, loops) | ast.SetComp(element, loops):
                if excluded := _match_removal(node):
                    collections = [self._trace_node(x, environment) for x in (loops[0].iter, *excluded)]
                    if all(type(collection) in (SymbolicList, Bag) for collection in collections[1:]):
                        return circuit.remove_items(collections[0], collections[1:], "list")
                scope = environment | {_ORDER_LOST: False}
                entries = tuple((has, self._trace_node(element, scope)) for has in self._run_loops(loops, scope, True))
                is_ordered = all(is_present is True for is_present, _ in entries) and not scope[_ORDER_LOST]
                result = make_list(item for _, item in entries) if is_ordered else Bag(entries)
                return circuit.make_set(result) if isinstance(node, ast.SetComp) else result
        return NotImplemented

    def _select_branch(self, condition: Value, if_true: Value, if_false: Value) -> Value:
        if not is_symbolic(condition):
            return if_true if condition else if_false
        if type(if_true) is type(if_false) is SymbolicList and len(if_true) == len(if_false):
            return make_list(self._select_branch(condition, *pair) for pair in zip(if_true, if_false, strict=True))
        return self._circuit.apply_function(
            select_value, *map(self._circuit.pack_value, (condition, if_true, if_false))
        )

    def _trace_draw(self, items: Value, length: int) -> Value:
        if not is_symbolic(items) and length <= len(items := require_list(items, "The `items` of `draw`")):
            return self._draw_from_urn(Counter(items), len(items), length)
        # What is left in an urn is in random order already, so a draw from it takes its next variables.
        entries: tuple[Entry, ...] = items.entries if type(items) is Bag else ()
        urn = entries[0][1].urn if entries and type(entries[0][1]) is Node else None
        if not urn or length > len(entries) or entries != tuple((True, x) for x in urn.variables[urn.drawn_count :]):
            raise UnsupportedCircuitError
        urn.drawn_count += length
        return make_list(variable for _, variable in entries[:length])

    def _run_loops(self, loops: list[ast.comprehension], scope: Environment, is_present: Value) -> Iterator[Value]:
        """Bind the loop variables in `scope` for each iteration, and yield whether that iteration takes place."""
        if not loops:
            yield is_present
            return
        collection = self._trace_node(loops[0].iter, scope)
        if type(collection) is Bag:
            scope[_ORDER_LOST] = True
        for is_item_present, item in list_entries(collection):
            self._bind_target(loops[0].target, item, scope)
            condition = self._circuit.conjoin_values(is_present, is_item_present)
            for test in loops[0].ifs:
                if condition is not False:
                    condition = self._circuit.conjoin_values(condition, self._trace_node(test, scope))
            if condition is not False:
                yield from self._run_loops(loops[1:], scope, condition)

    def _bind_target(self, target: ast.expr, value: Value, scope: Environment) -> None:
        if isinstance(target, ast.Name):
            scope[target.id] = value
            return
        assert isinstance(target, ast.Tuple | ast.List)
        for index, element in enumerate(target.elts):
            item = self._circuit.apply_function(_unpack_item, value, len(target.elts), index)
            self._bind_target(element, item, scope)

    def _trace_list_operation(self, node: ast.expr, values: list[Value]) -> Value:
        """Trace an operation on the `values` of its operands without packing them, or return NotImplemented."""
        circuit = self._circuit
        first = values[0]
        is_list = type(first) in (SymbolicList, Bag)
        are_sequences = all(type(value) in (tuple, SymbolicList) for value in values)
        match node:
            case ast.List() | ast.Tuple():
                return make_list(values)
            case ast.Subscript(_, index) if type(first) is SymbolicList and not any(map(is_symbolic, values[1:])):
                if not isinstance(index, ast.Slice):
                    return get_item(tuple(first), values[1])
                bounds = iter(values[1:])
                return make_list(
                    get_slice(tuple(first), *(x and next(bounds) for x in (index.lower, index.upper, index.step)))
                )
            case ast.BinOp(op=ast.Add()) if are_sequences:
                return make_list((*first, *values[1]))
            case ast.BinOp(op=ast.Sub()) if all(map(is_set, values)):
                return circuit.remove_items(first, values[1:], "set")
            case ast.Compare(ops=[ast.LtE() | ast.GtE() as op]) if all(map(is_set, values)):
                return circuit.test_subset(*(values if isinstance(op, ast.LtE) else values[::-1]))
            case ast.Compare(ops=[ast.Eq() | ast.NotEq() | ast.In() | ast.NotIn() as op]):
                result = (circuit.test_equality if isinstance(op, ast.Eq | ast.NotEq) else circuit.test_membership)(
                    *values
                )
                return result if isinstance(op, ast.Eq | ast.In) else circuit.apply_function(operator.not_, result)
            case ast.Call(ast.Name("$sum"), [_, *_], [] | [ast.keyword("start")]) if values[1:] == [""]:
                return (
                    JoinedText(tuple(map(circuit.pack_value, first))) if type(first) is SymbolicList else NotImplemented
                )
            case ast.Call(ast.Name("$max" | "$min"), [_], [ast.keyword("default")]) if is_list:
                return circuit.fold_entries(
                    str(get_builtin_name(node)), list_entries(first), circuit.pack_value(values[1])
                )
            case ast.Call(keywords=[]):
                match get_builtin_name(node), values:
                    case "zip", _ if are_sequences:
                        return make_list(map(make_list, zip(*values, strict=False)))
                    case fold, [_] if is_list and fold in FOLDS:
                        return circuit.fold_entries(str(fold), list_entries(first))
                    case "len", [_] if is_list:
                        return circuit.fold_entries("sum", [(is_present, 1) for is_present, _ in list_entries(first)])
                    case "count", [_, value] if is_list:
                        return circuit.count_matches("sum", first, value)
                    case "set", [_] if is_list:
                        return circuit.make_set(first)
                    case "sorted", [_] if is_list:
                        return Bag(tuple(list_entries(first)), "sorted")
        return NotImplemented


def _make_observation(given: Value, *values: Value) -> Value:
    return values if require_condition(given) else ()


def _unpack_item(value: Value, length: int, index: int) -> Value:
    if type(value) not in (tuple, SymbolicList) or len(value) != length:
        raise UnsupportedCircuitError
    return value[index]


def _match_removal(node: ast.expr) -> list[ast.expr]:
    """Return `a` and `b` of `[x for x in items if x not in a and x not in b]`, or nothing for another form."""
    match node:
        case ast.ListComp(ast.Name(element), [ast.comprehension(ast.Name(variable), _, tests)]) if element == variable:
            excluded: list[ast.expr] = []
            for test in [conjunct for clause in tests for conjunct in split_conjunction(clause)]:
                match test:
                    case ast.Compare(left, [ast.NotIn()], [ast.Name() | ast.BinOp() as other]) if is_name(
                        left, variable
                    ):
                        if variable in get_free_names(other) or any(map(is_draw, ast.walk(other))):
                            return []
                        excluded.append(other)
                    case _:
                        return []
            return excluded
    return []
