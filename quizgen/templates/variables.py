"""Keeps a family's variables as letters: in interpolations, and in a formula key as a student would type it."""

import ast

from quizgen.core.errors import QuizgenError, SourceText
from quizgen.core.number_formatting import format_fraction
from quizgen.core.real import Real, get_pi
from quizgen.language.compiler import copy_node, make_call_node
from quizgen.language.parsing import get_node_location
from quizgen.language.resolver import get_builtin_name, make_located_constant
from quizgen.language.values import RATIONAL_TYPES, Environment
from quizgen.templates.step_renderer import Steps, WorkLines

_SUM, _PRODUCT, _POWER, _ATOM = range(4)  # Precedence levels, lowest first. A negative term counts as a sum.
_OPERATORS: dict[type, tuple[str, int, int, int]] = {
    # The sign, its precedence, and the least precedence of its left and right operands.
    ast.Add: (" + ", _SUM, _SUM, _PRODUCT),
    ast.Sub: (" - ", _SUM, _SUM, _PRODUCT),
    ast.Mult: ("*", _PRODUCT, _PRODUCT, _PRODUCT),
    ast.Div: ("/", _PRODUCT, _PRODUCT, _POWER),
    ast.Pow: ("^", _POWER, _ATOM, _ATOM),
}
_TYPED_FUNCTIONS = {name: name for name in ("sqrt", "exp", "abs", "floor", "ceil")} | {
    "log": "ln",
    "normal_cdf": "Phi",
    "normal_quantile": "invNorm",
    "comb": "choose",
}

type _Fragment = tuple[str, int]


def rewrite_variable_reference(tree: ast.expr, work_lines: WorkLines, source: SourceText) -> ast.expr:
    """Return the interpolation `tree`, rewritten to show letters if it is a name that depends on a variable.

    Raise QuizgenError for any other use of such a name outside `steps`, which would show one sample point's value.
    """
    if not work_lines.is_symbolic(tree) or get_builtin_name(tree) == "steps":
        return tree
    if not isinstance(tree, ast.Name):
        message = "This depends on a variable, so it has no single value. Name it in `work`, and show that name alone."
        raise QuizgenError(message, get_node_location(tree, source))
    if tree.id in work_lines.variables:
        letters = WorkLines(source, {"$letter": tree}, work_lines.variables)
        return make_located_constant(Steps(letters, "$letter", (), 0, {tree.id: 0}).render_value(), tree)
    return ast.copy_location(make_call_node("steps", tree), tree)


class FormulaWriter:
    """Writes an expression of `work` in the grammar of typed answers, for the variant whose results are `values`."""

    def __init__(self, work_lines: WorkLines, values: Environment, source: SourceText) -> None:
        self._work_lines, self._values, self._source = work_lines, values, source

    def format_expression(self, node: ast.expr) -> str:
        """Return `node` as text. Raise QuizgenError if a student could not type it."""
        return self._write_node(node)[0]

    def _write_operand(self, node: ast.expr, min_precedence: int) -> str:
        text, precedence = self._write_node(node)
        return text if precedence >= min_precedence else f"({text})"

    def _write_node(self, node: ast.expr) -> _Fragment:
        if not self._work_lines.is_symbolic(node):
            value = self._work_lines.evaluate_node(node, self._values)
            if type(value) in RATIONAL_TYPES:
                text = format_fraction(value)
                return text, _SUM if value < 0 else _PRODUCT if "/" in text else _ATOM
            if type(value) is Real and value is get_pi():
                return "pi", _ATOM
        if fragment := self._write_compound(node):
            return fragment
        if not self._work_lines.is_symbolic(node) and type(value) is Real:
            return str(value), _SUM if value < 0 else _ATOM
        functions = ", ".join(f"`{name}`" for name in (*_TYPED_FUNCTIONS, "factorial", "min", "max"))
        message = f"A student could not type this formula. Apply only `+ - * / **`, {functions} to a variable."
        raise QuizgenError(message, get_node_location(node, self._source))

    def _write_compound(self, node: ast.expr) -> _Fragment | None:
        function = get_builtin_name(node)
        match node:
            case ast.Name(name) if name in self._work_lines.variables:
                return name, _ATOM
            case ast.Name(name) if name in self._work_lines.lines:
                return self._write_node(self._work_lines.lines[name])
            case ast.IfExp(test, body, orelse) if not self._work_lines.is_symbolic(test):
                return self._write_node(body if self._work_lines.evaluate_node(test, self._values) else orelse)
            case ast.UnaryOp(ast.USub(), operand):
                return f"-{self._write_operand(operand, _ATOM)}", _SUM
            case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
                sign, precedence, left_precedence, right_precedence = _OPERATORS[type(operator)]
                is_negated_factor = precedence == _PRODUCT and isinstance(left, ast.UnaryOp)
                left_text = self._write_operand(left, _SUM if is_negated_factor else left_precedence)
                text = left_text + sign + self._write_operand(right, right_precedence)
                return text, _SUM if is_negated_factor else precedence
            case ast.Call(_, [operand], []) if function == "factorial":
                return f"{self._write_operand(operand, _ATOM)}!", _POWER
            case ast.Call(_, [operand, base], []) if function == "log":
                return f"ln({self.format_expression(operand)})/ln({self.format_expression(base)})", _PRODUCT
            case ast.Call(_, [left, right], []) if function in ("min", "max"):
                return f"{function}({self.format_expression(left)}, {self.format_expression(right)})", _ATOM
            case ast.Call(_, arguments, []) if function in _TYPED_FUNCTIONS:
                return f"{_TYPED_FUNCTIONS[function]}({', '.join(map(self.format_expression, arguments))})", _ATOM
            case ast.Call(_, [items], []) if function in ("sum", "prod") and (terms := self._expand_items(items)):
                texts = [self._write_operand(term, _PRODUCT) for term in terms]
                return (" + ".join(texts), _SUM) if function == "sum" else ("*".join(texts), _PRODUCT)
        return None

    def _expand_items(self, node: ast.expr) -> list[ast.expr]:
        """Return the items of a list, or of a comprehension with one plain loop over constants, and otherwise []."""
        match node:
            case ast.List(items) | ast.Tuple(items):
                return items
            case ast.GeneratorExp(item, [loop]) | ast.ListComp(item, [loop]) if (
                isinstance(loop.target, ast.Name) and not loop.ifs and not self._work_lines.is_symbolic(loop.iter)
            ):
                values = self._work_lines.evaluate_node(loop.iter, self._values)
                return [_substitute_name(item, loop.target.id, value) for value in values]
        return []


def _substitute_name(node: ast.expr, name: str, value: object) -> ast.expr:
    if isinstance(node, ast.Name) and node.id == name:
        return ast.copy_location(ast.Constant(value), node)  # type: ignore[arg-type]
    copy: ast.expr = copy_node(node, lambda child: _substitute_name(child, name, value))
    return copy
