"""Parse source text into Python syntax trees, and report syntax errors in plain words."""

import ast
import warnings
from typing import Any, NamedTuple

from quizgen.core.errors import LimitError, QuizgenError, SourceLocation, SourceText
from quizgen.language.limits import MAX_CHARACTERS, MAX_LINES, make_depth_limit_error, make_digit_limit_error
from quizgen.language.syntax_hints import explain_syntax_error, get_statement_hint


class Statement(NamedTuple):
    """A line of a block: `name = expression`, or a bare call, which has no name."""

    name: str | None
    expression: ast.expr


def parse_block(source: SourceText) -> list[Statement]:
    """Return the statements of a block, unresolved."""
    statements = []
    for node in _parse_text(source, source.text, "exec").body:
        match node:
            case ast.Assign(targets=[ast.Name(id=name)]) if not name.startswith("__"):
                statements.append(Statement(name, node.value))
            case ast.Expr(value=ast.Call()):
                statements.append(Statement(None, node.value))
            case _:
                raise QuizgenError(get_statement_hint(node), get_node_location(node, source))
    if len(statements) > MAX_LINES:
        raise LimitError(f"This block has more than the limit of {MAX_LINES:,} lines.", source.locate_line(source.line))
    return statements


def parse_expression(source: SourceText) -> ast.expr:
    """Return the tree of one expression, which may span several lines. Pass it through `resolve` before use."""
    if not source.text.strip():
        raise QuizgenError("An expression is missing here.", source.locate_line(source.line, 0))
    # The opening bracket is on a line of its own, so that columns are preserved.
    tree = _parse_text(source, f"(\n{source.text}\n)", "eval", lines_added=1)
    return tree.body  # type: ignore[no-any-return]


def _parse_text(source: SourceText, text: str, mode: str, lines_added: int = 0) -> Any:
    if len(source.text) > MAX_CHARACTERS:
        message = f"This is longer than the limit of {MAX_CHARACTERS:,} characters."
        raise LimitError(message, source.locate_line(source.line))
    line_offset = source.line - 1 - lines_added
    try:
        with warnings.catch_warnings(action="ignore"):  # "\(" in a hint is valid
            tree = ast.parse(text, mode=mode)
    except SyntaxError as error:
        line = min(max((error.lineno or 1) + line_offset, source.line), source.line + source.text.count("\n"))
        is_past_end = (error.lineno or 1) + line_offset > line
        column = len(source.get_line(line)) if is_past_end else max((error.offset or 1) - 1, 0)
        location = source.locate_line(line, column)
        if "integer string conversion" in error.msg:
            raise LimitError(make_digit_limit_error().message, location) from None
        if "too many nested" in error.msg:
            raise make_depth_limit_error(location) from None
        message, column = explain_syntax_error(error.msg, source.get_line(line), column)
        raise QuizgenError(message, source.locate_line(line, column)) from None
    except RecursionError, MemoryError:
        raise make_depth_limit_error(source.locate_line(source.line)) from None
    except ValueError as error:
        raise QuizgenError(f"This cannot be read: {error}.", source.locate_line(source.line)) from None
    for node in list_nodes(tree) if line_offset else ():
        if hasattr(node, "lineno"):
            node.lineno += line_offset
            node.end_lineno += line_offset
    return tree


def list_nodes(tree: ast.AST) -> list[Any]:
    """Return the nodes that `ast.walk` yields, without load and store contexts, in a third of the time."""
    nodes = [tree]
    for node in nodes:
        for field in node._fields:
            child = getattr(node, field, None)
            if type(child) is list:
                nodes += [item for item in child if isinstance(item, ast.AST)]
            elif field != "ctx" and isinstance(child, ast.AST):
                nodes.append(child)
    return nodes


def get_node_location(node: ast.AST, source: SourceText) -> SourceLocation:
    """Return the location at which `node` starts."""
    return get_byte_location(source, getattr(node, "lineno", source.line), getattr(node, "col_offset", 0))


def get_byte_location(source: SourceText, line: int, offset: int | None) -> SourceLocation:
    """Return the location of a column `offset` in UTF-8 bytes, which is how Python counts columns."""
    if offset is None:
        return source.locate_line(line)
    return source.locate_line(line, len(source.get_line(line).encode()[:offset].decode(errors="ignore")))
