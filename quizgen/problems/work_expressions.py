"""Converts a line of `work` into an expression tree in chosen earlier lines, by partial evaluation.

Whatever does not depend on those lines is computed by the language itself. Loops are unrolled, so their ranges must not
depend on them.
"""

import ast
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from quizgen.answers.expression_evaluator import MAX_RESULT_BITS, Expression, round_result
from quizgen.core.errors import QuizgenError
from quizgen.core.rational import Fraction
from quizgen.core.real import Real
from quizgen.language.builtin_functions import WORK_FUNCTIONS
from quizgen.language.compiler import Compiler
from quizgen.language.operators import iterate_items
from quizgen.language.parsing import list_nodes
from quizgen.language.resolver import get_builtin_name, get_dict_entry
from quizgen.language.values import RATIONAL_TYPES, Dict, Environment, Value
from quizgen.problems.work_block import WorkBlock

MAX_OPERATIONS = 500
"""The limit on the size of one tree, which every variant on a page carries."""

_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^"}
_FUNCTIONS = {name: name for name in ("sqrt", "exp", "abs", "floor", "ceil", "factorial")} | {
    "comb": "choose", "log": "ln", "normal_cdf": "Phi", "normal_quantile": "invNorm"
}  # fmt: skip
_REDUCTIONS = {"sum": "+", "prod": "*", "min": "min", "max": "max"}


class _UnsupportedError(Exception):
    """The line uses a variable in a way that an expression tree cannot represent."""


@dataclass(frozen=True, slots=True)
class _Symbol:
    """A number that depends on a variable. A list or a dict that holds one is a Python `list` or `dict`."""

    tree: Expression
    operation_count: int = 0


def build_expression(work: WorkBlock, params: Environment, name: str, variables: Collection[str]) -> Expression | None:
    """Return the line `name` in terms of the lines `variables`, or None if that is unsupported or too large.

    `params` may also hold fixed values for lines.
    """
    evaluator = _PartialEvaluator(work, params | {variable: _Symbol(["variable", variable]) for variable in variables})
    try:
        return _convert_to_symbol(evaluator.get_value(name, {})).tree
    except _UnsupportedError, QuizgenError, LookupError:
        return None


def _is_symbolic(value: Value) -> bool:
    return type(value) in (_Symbol, list, dict)


def _convert_to_symbol(value: Value) -> _Symbol:
    if isinstance(value, _Symbol):
        return value
    if isinstance(value, Real):
        number = round_result(value.midpoint)
    elif type(value) in RATIONAL_TYPES:
        number = Fraction(value.numerator, value.denominator)
    else:
        raise _UnsupportedError
    if max(number.numerator.bit_length(), number.denominator.bit_length()) > MAX_RESULT_BITS:
        raise _UnsupportedError
    return _Symbol(str(number))


def _apply_operation(operation: str, *operands: Value) -> _Symbol:
    symbols = list(map(_convert_to_symbol, operands))
    if (operation_count := 1 + sum(symbol.operation_count for symbol in symbols)) > MAX_OPERATIONS:
        raise _UnsupportedError
    return _Symbol([operation, *(symbol.tree for symbol in symbols)], operation_count)


def _apply_operator(operation: str, left: Value, right: Value) -> Value:
    """Apply a binary operator, which may also concatenate or repeat lists."""
    match operation, left, right:
        case "+", [*first], [*second]:
            return _make_sequence(first + second)
        case ("*", [*items], int(count)) | ("*", int(count), [*items]) if count <= MAX_OPERATIONS:
            return _make_sequence(items * count)
    return _apply_operation(operation, left, right)


def _reduce_items(operation: str, items: Sequence[Value]) -> Value:
    """Combine `items` in a balanced tree, which keeps the evaluator's recursion shallow."""
    if len(items) < 2:
        return items[0]
    middle = len(items) // 2
    return _apply_operation(
        operation, _reduce_items(operation, items[:middle]), _reduce_items(operation, items[middle:])
    )


def _make_sequence(items: list[Value]) -> Value:
    return items if any(map(_is_symbolic, items)) else tuple(items)


def _make_mapping(entries: list[list[Value]]) -> Value:
    if any(_is_symbolic(key) for key, _ in entries):
        raise _UnsupportedError
    return (dict if any(_is_symbolic(value) for _, value in entries) else Dict)(map(tuple, entries))


def _list_items(collection: Value) -> list[Value]:
    if isinstance(collection, _Symbol):
        raise _UnsupportedError
    return list(collection if _is_symbolic(collection) else iterate_items(collection))


def _compare_values(operator: ast.cmpop, left: Value, right: Value) -> _Symbol:
    match operator:
        case ast.Lt() | ast.GtE():
            result = _apply_operation("<", left, right)
        case ast.Gt() | ast.LtE():
            result = _apply_operation("<", right, left)
        case ast.Eq() | ast.NotEq():
            result = _apply_operation("=", left, right)
        case _:
            raise _UnsupportedError
    return _apply_operation("-", 1, result) if isinstance(operator, ast.GtE | ast.LtE | ast.NotEq) else result


def _apply_function(name: str | None, arguments: list[Value]) -> Value:
    match name, arguments:
        case "log", [value, base]:
            return _apply_operation("/", _apply_operation("ln", value), _apply_operation("ln", base))
        case "round", [value, *rest] if not any(map(_is_symbolic, rest)):
            scale = Fraction(10) ** (rest[0] if rest else 0)
            scaled, half = _apply_operation("*", value, scale), Fraction(1, 2)
            upward = _apply_operation("floor", _apply_operation("+", scaled, half))
            downward = _apply_operation("ceil", _apply_operation("-", scaled, half))
            units = _apply_operation("if", _apply_operation("<", value, 0), downward, upward)
            return _apply_operation("/", units, scale)
        case "len", [collection]:
            return len(_list_items(collection))
        case "zip", _:
            return [_make_sequence(list(row)) for row in zip(*map(_list_items, arguments), strict=False)]
        case str(), _ if name in _FUNCTIONS:
            return _apply_operation(_FUNCTIONS[name], *arguments)
        case str(), [first, *rest] if name in _REDUCTIONS:
            items = arguments if rest and name in ("min", "max") else [*_list_items(first), *rest]
            return _reduce_items(_REDUCTIONS[name], items)
    raise _UnsupportedError


@lru_cache(maxsize=4096)
def _list_names(node: ast.expr) -> tuple[str, ...]:
    """Return the names that `node` reads from outside itself, including those of enclosing loops."""
    names = [each for each in list_nodes(node) if isinstance(each, ast.Name) and not each.id.startswith("$")]
    bound = {each.id for each in names if isinstance(each.ctx, ast.Store)}
    return tuple({each.id for each in names} - bound)


@lru_cache(maxsize=4096)
def _compile_node(work: WorkBlock, node: ast.expr) -> Callable[[Environment], Value]:
    return Compiler(work.source, WORK_FUNCTIONS).compile_expression(node)


class _PartialEvaluator:
    def __init__(self, work: WorkBlock, values: Environment) -> None:
        self.work = work
        self.values = values

    def get_value(self, name: str, scope: Environment) -> Value:
        if name in scope:
            return scope[name]
        if name not in self.values:
            self.values[name] = self.evaluate_node(self.work.lines[name], {})
        return self.values[name]

    def evaluate_node(self, node: ast.expr, scope: Environment) -> Value:
        def evaluate_child(child: ast.expr) -> Value:
            return self.evaluate_node(child, scope)

        if isinstance(node, ast.Name):
            return self.get_value(node.id, scope)
        inputs = {name: self.get_value(name, scope) for name in _list_names(node)}
        if not any(map(_is_symbolic, inputs.values())):
            return _compile_node(self.work, node)(inputs)
        match node:
            case ast.BinOp(left, ast.FloorDiv() | ast.Mod() as operator, right):
                dividend, divisor = evaluate_child(left), evaluate_child(right)
                quotient = _apply_operation("floor", _apply_operation("/", dividend, divisor))
                remainder = _apply_operation("-", dividend, _apply_operation("*", quotient, divisor))
                return remainder if isinstance(operator, ast.Mod) else quotient
            case ast.BinOp(left, operator, right):
                return _apply_operator(_OPERATORS[type(operator)], evaluate_child(left), evaluate_child(right))
            case ast.UnaryOp(ast.Not(), operand):
                return _apply_operation("=", evaluate_child(operand), 0)
            case ast.UnaryOp(sign, operand):
                value = evaluate_child(operand)
                return _apply_operation("negate", value) if isinstance(sign, ast.USub) else value
            case ast.Compare(left, operators, comparators):
                operands = list(map(evaluate_child, [left, *comparators]))
                return _reduce_items("*", list(map(_compare_values, operators, operands, operands[1:], strict=False)))
            case ast.BoolOp(connective, children):
                result, *others = map(evaluate_child, children)
                for other in others:
                    branches = (other, result) if isinstance(connective, ast.And) else (result, other)
                    result = _apply_operation("if", result, *branches)
                return result
            case ast.IfExp(test, body, orelse):
                if not _is_symbolic(condition := evaluate_child(test)):
                    return evaluate_child(body if condition else orelse)
                return _apply_operation("if", condition, evaluate_child(body), evaluate_child(orelse))
            case ast.List(items) | ast.Tuple(items):
                return _make_sequence(list(map(evaluate_child, items)))
            case ast.Dict(keys, values):
                pairs = zip(keys, values, strict=True)
                return _make_mapping([[evaluate_child(key), evaluate_child(item)] for key, item in pairs if key])
            case ast.ListComp(item, loops) | ast.GeneratorExp(item, loops):
                return _make_sequence([self.evaluate_node(item, inner) for inner in self.iterate_scopes(loops, scope)])
            case ast.DictComp(generators=loops):
                entry, scopes = get_dict_entry(node), self.iterate_scopes(loops, scope)
                return _make_mapping([[self.evaluate_node(side, inner) for side in entry] for inner in scopes])
            case ast.Subscript(collection, ast.Slice(start, stop, step)):
                bounds: list[Value] = [bound and evaluate_child(bound) for bound in (start, stop, step)]
                if not any(map(_is_symbolic, bounds)):
                    first, last, stride = (None if bound is None else int(bound) for bound in bounds)
                    return _make_sequence(_list_items(evaluate_child(collection))[first:last:stride])
            case ast.Subscript(collection, index):
                container, key = evaluate_child(collection), evaluate_child(index)
                if not _is_symbolic(key):
                    return container[key] if isinstance(container, dict) else _list_items(container)[int(key)]
            case ast.Call(_, arguments, []):
                return _apply_function(get_builtin_name(node), list(map(evaluate_child, arguments)))
        raise _UnsupportedError

    def iterate_scopes(self, loops: list[ast.comprehension], scope: Environment) -> Iterator[Environment]:
        if not loops:
            yield scope
            return
        loop, *inner_loops = loops
        for item in _list_items(self.evaluate_node(loop.iter, scope)):
            inner = scope | dict(_bind_target(loop.target, item))
            if all(self.evaluate_filter(condition, inner) for condition in loop.ifs):
                yield from self.iterate_scopes(inner_loops, inner)

    def evaluate_filter(self, condition: ast.expr, scope: Environment) -> bool:
        if _is_symbolic(result := self.evaluate_node(condition, scope)):
            raise _UnsupportedError
        return bool(result)


def _bind_target(target: ast.expr, value: Value) -> Iterator[tuple[str, Value]]:
    if isinstance(target, ast.Name):
        yield target.id, value
    elif isinstance(target, ast.Tuple | ast.List):
        for child, item in zip(target.elts, _list_items(value), strict=True):
            yield from _bind_target(child, item)
