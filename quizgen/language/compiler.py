"""Compile resolved syntax trees into Python code that can reach only the language's own functions."""

import ast
import re
from collections.abc import Callable, Collection, Mapping
from typing import Any

from quizgen.core.errors import QuizgenError, SourceLocation, SourceText
from quizgen.language import operators
from quizgen.language.builtin_functions import FUNCTIONS
from quizgen.language.limits import budget, make_depth_limit_error
from quizgen.language.parsing import Statement, get_byte_location, parse_expression
from quizgen.language.primitives import PRIMITIVES, Functions, check_keywords
from quizgen.language.resolver import get_builtin_name, get_dict_entry, is_relation_call, resolve_expression
from quizgen.language.values import TYPE_DESCRIPTIONS, Environment, Value, check_size_limit

ENVIRONMENT_NAME = "$values"
"""The name under which compiled code reads the environment that it was called with."""

_FILE_NAME = "<quizgen block>"
_SIZE_CHECKED_FUNCTIONS = {
    *operators.BINARY_OPERATORS.values(),
    *(operators.negate_value, operators.apply_relation, operators.make_list),
    *(FUNCTIONS[key] for key in ("len", "range", "span", "sum", "prod", "zip")),
}


def make_name_node(identifier: str) -> ast.Name:
    """Return a node that reads `identifier`."""
    return ast.Name(identifier, ast.Load())


def make_call_node(function: str | Callable[..., Any], *arguments: ast.expr) -> ast.Call:
    """Return a node that calls a Python function, or the primitive with that name.

    Two names are directives to the compiler: "bounded" checks the size of its argument, and "python" passes generated
    code through without lowering it.
    """
    callee = make_name_node(f"${function}") if isinstance(function, str) else ast.Constant(function)  # type: ignore[arg-type]
    return ast.Call(callee, list(arguments), [])


def copy_node(node: Any, transform: Callable[[ast.expr], ast.expr]) -> Any:
    """Return a copy of `node` with `transform` applied to each expression directly inside it."""

    def copy_field(field: Any) -> Any:
        if isinstance(field, ast.expr):
            return transform(field)
        if isinstance(field, ast.comprehension | ast.keyword):
            return copy_node(field, transform)
        return [copy_field(item) for item in field] if type(field) is list else field

    return ast.copy_location(type(node)(*[copy_field(getattr(node, field, None)) for field in node._fields]), node)


class Compiler:
    """Compiles expressions and blocks of one `source`, which may call `functions` as well as the built-in ones."""

    def __init__(self, source: SourceText, functions: Functions) -> None:
        self.source = source
        self.runtime: Environment = {f"${key}": function for key, function in (FUNCTIONS | functions).items()}
        self.runtime["__builtins__"] = {}

    def compile_expression(self, tree: ast.expr) -> Callable[[Environment], Value]:
        """Return a function from an environment to the value of `tree`."""
        return self._compile_function([ast.Return(self._lower_node(tree))])

    def compile_block(self, statements: list[Statement]) -> Callable[[Environment], Environment]:
        """Return a function that runs `statements` in order, and returns the environment with their names added."""
        body: list[ast.stmt] = []
        for target, tree in statements:
            value = self._lower_node(make_call_node("bounded", tree) if target else tree)
            line = ast.Assign([ast.Name(target, ast.Store())], value) if target else ast.Expr(value)
            body.append(ast.copy_location(line, tree))
        targets = [target for target, _ in statements if target]
        result = ast.Dict(
            [None, *map(ast.Constant, targets)], [make_name_node(ENVIRONMENT_NAME), *map(make_name_node, targets)]
        )
        return self._compile_function([*body, ast.Return(result)])

    def _compile_function(self, body: list[ast.stmt]) -> Callable[[Environment], Any]:
        """Compile `body` with the names that it reads as arguments, which are faster to read than globals."""
        try:
            read_names: set[str] = set()
            for line in body:
                _fill_locations(line, self.source.line, 0, read_names)
            names = tuple(read_names.difference(self.runtime, [ENVIRONMENT_NAME]))
            tree = ast.parse("def run(): pass")
            (definition,) = tree.body
            assert isinstance(definition, ast.FunctionDef)
            definition.args.args = [ast.copy_location(ast.arg(each), definition) for each in (ENVIRONMENT_NAME, *names)]
            definition.body = body
            namespace: Environment = {}
            exec(compile(tree, _FILE_NAME, "exec"), self.runtime, namespace)
        except RecursionError, SyntaxError:
            raise make_depth_limit_error(self.source.locate_line(self.source.line)) from None
        function = namespace["run"]

        def run_function(environment: Environment) -> Value:
            budget.reset()
            budget.run_depth += 1
            try:
                return function(environment, *map(environment.get, names))
            except QuizgenError as error:
                error.location = error.location or self._locate_error(error)
                raise
            except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
                raise QuizgenError(describe_python_error(error), self._locate_error(error)) from None
            finally:
                budget.run_depth -= 1

        return run_function

    def _locate_error(self, error: BaseException) -> SourceLocation:
        """Return the location of the innermost user expression in the traceback of `error`."""
        location = self.source.locate_line(self.source.line)
        traceback = error.__traceback__
        while traceback is not None:
            code = traceback.tb_frame.f_code
            if code.co_filename == _FILE_NAME:
                line, _, column, _ = list(code.co_positions())[traceback.tb_lasti // 2]
                location = get_byte_location(self.source, line or self.source.line, column)
            traceback = traceback.tb_next
        return location

    def _lower_node(self, node: ast.expr) -> ast.expr:
        """Return Python syntax with the meaning that the language gives `node`, which is not modified."""
        if type(node) is ast.Name:
            return node
        if type(node) is ast.Constant:
            is_literal = node.value is None or type(node.value) in (int, bool, str)
            return node if is_literal else self._store_constant(node.value)
        lowered = self._lower_compound(node)
        return ast.copy_location(lowered, node) if hasattr(node, "lineno") else lowered

    def _lower_compound(self, node: ast.expr) -> ast.expr:
        lower = self._lower_node
        match node:
            case ast.BinOp(left, op, right):
                return self._lower_call(operators.BINARY_OPERATORS[type(op)], left, right)
            case ast.UnaryOp(ast.USub(), operand):
                return self._lower_call(operators.negate_value, operand)
            case ast.List(items, ast.Load()) | ast.Tuple(items, ast.Load()):
                return ast.Tuple([lower(item) for item in items], ast.Load())
            case ast.Set(items):
                return self._lower_call(operators.make_set, ast.Tuple(items, ast.Load()))
            case ast.Dict(keys, values):
                pairs: list[ast.expr] = [ast.Tuple([k, v], ast.Load()) for k, v in zip(keys, values, strict=True) if k]
                return self._lower_call(operators.make_dict, ast.Tuple(pairs, ast.Load()))
            case ast.Subscript(value, ast.Slice(start, stop, step)):
                bounds = [bound or ast.Constant(None) for bound in (start, stop, step)]
                return self._lower_call(operators.get_slice, value, *bounds)
            case ast.Subscript(value, index):
                return self._lower_call(operators.get_item, value, index)
            case ast.ListComp(item, loops) | ast.GeneratorExp(item, loops):
                return ast.Call(self._store_constant(operators.make_list), [self._lower_generator(item, loops)], [])
            case ast.SetComp(item, loops):
                return self._lower_call(operators.make_set, ast.ListComp(item, loops))
            case ast.DictComp(generators=loops):
                return self._lower_call(
                    operators.make_dict, ast.ListComp(ast.Tuple(get_dict_entry(node), ast.Load()), loops)
                )
            case ast.Call(ast.Name("$any" | "$all") as function, [ast.GeneratorExp(item, loops)], []):
                return ast.Call(function, [self._lower_generator(item, loops)], [])
            case ast.Call(ast.Name("$python"), [python]):
                return python
            case ast.Call(ast.Name("$bounded"), [value]):
                return self._add_size_check(lower(value))
            case ast.Call(function, arguments) if is_relation_call(node):
                return self._lower_call(operators.apply_relation, function, *arguments)
            case ast.Call(keywords=[_, *_]):
                self._check_keywords(node)
        return copy_node(node, lower)  # type: ignore[no-any-return]

    def _lower_call(self, function: Callable[..., Any], *arguments: ast.expr) -> ast.Call:
        return ast.Call(self._store_constant(function), list(map(self._lower_node, arguments)), [])

    def _lower_generator(self, item: ast.expr, loops: list[ast.comprehension]) -> ast.GeneratorExp:
        lowered_loops = [
            ast.comprehension(
                loop.target, self._lower_call(operators.iterate_items, loop.iter), [*map(self._lower_node, loop.ifs)], 0
            )
            for loop in loops
        ]
        return ast.GeneratorExp(self._lower_node(item), lowered_loops)

    def _store_constant(self, value: object) -> ast.Name:
        """Put a value that Python code cannot hold as a literal in the runtime, and return a node that reads it."""
        key = f"${id(value)}"
        self.runtime[key] = value
        return make_name_node(key)

    def _add_size_check(self, node: ast.expr) -> ast.expr:
        """Return lowered code that also checks the size of the value of the lowered `node`."""
        match node:
            case ast.IfExp(test, body, orelse):
                checked: ast.expr = ast.IfExp(test, self._add_size_check(body), self._add_size_check(orelse))
            case ast.Constant() | ast.Compare():
                return node
            case ast.Call(ast.Name(function)) if self.runtime[function] in _SIZE_CHECKED_FUNCTIONS:
                return node
            case _:
                checked = ast.Call(self._store_constant(check_size_limit), [node], [])
        return ast.copy_location(checked, node)

    def _check_keywords(self, node: ast.Call) -> None:
        function = str(get_builtin_name(node))
        if function in FUNCTIONS:
            parameters = PRIMITIVES[function].parameters
        else:
            code = getattr(self.runtime[f"${function}"], "__code__", None)
            parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount] if code else ()
        check_keywords(node, function, parameters, self.source)


def compile_expression(
    source: SourceText,
    names: Collection[str],
    functions: Functions | None = None,
    hidden: Mapping[str, str] | None = None,
) -> Callable[[Environment], Value]:
    """Return a function from the values of `names` to the value of the one expression in `source`."""
    functions = functions or {}
    tree = resolve_expression(parse_expression(source), source, names, {*FUNCTIONS, *functions}, hidden)
    return Compiler(source, functions).compile_expression(make_call_node("bounded", tree))


def evaluate_expression(source: SourceText) -> Value:
    """Return the value of an expression that reads no names, such as `[1/2, 0.6]`."""
    return compile_expression(source, ())({})


def _fill_locations(node: Any, line: int, column: int, names: set[str]) -> None:
    """Give each generated node the start of the nearest source node, and add every name that it uses to `names`."""
    if "lineno" in node._attributes:
        line, column = getattr(node, "lineno", line), getattr(node, "col_offset", column)
        node.lineno = node.end_lineno = line
        node.col_offset = node.end_col_offset = column
    if type(node) is ast.Name:
        names.add(node.id)
        return
    for field in node._fields:
        child = getattr(node, field, None)
        for item in child if type(child) is list else (child,):
            if isinstance(item, ast.AST):
                _fill_locations(item, line, column, names)


def describe_python_error(error: Exception) -> str:
    """Return a message in the terms of the language for an error that Python raised in an operation."""
    if isinstance(error, ZeroDivisionError):
        return "This divides by zero."
    text = str(error)
    if re.search(r"\(\) (takes|missing|got|expected)", text):
        return "This call has too many or too few arguments."
    if "unpack" in text:
        return "The names after `for` do not match the items of the list."
    # Python's message names the classes of the operands.
    descriptions = {value_type.__name__: description for value_type, description in TYPE_DESCRIPTIONS.items()}
    operands = [descriptions[word] for word in re.findall(r"\w+", text) if word in descriptions]
    if operands:
        return f"This cannot be done with {' and '.join(operands[:2])}."
    return f"This cannot be evaluated: {text}."
