"""Parses the text between the brackets of a blank, such as `select_one(name, options, label="b")`."""

import ast
import re
from typing import NamedTuple

from quizgen.core.errors import QuizgenError, SourceText
from quizgen.language.parsing import get_node_location, parse_expression
from quizgen.language.primitives import format_unknown_keyword

_SIMPLE_BLANK = re.compile(r"\s*(?:(\w+)\s*\(\s*(\w+)\s*\)|(\w+))\s*")
_CALL_START = re.compile(r"\s*\w+\s*\(\s*\w+\s*,")
_LABEL = re.compile(r"[^\W_](?:[^\W_]|[.-]){0,7}")
_KEYWORDS = ("options", "label", "shuffle")
_USAGE = "A blank holds the name of a part, as in `[[total]]` or `[[money(profit)]]`."


class BlankCall(NamedTuple):
    """The arguments of a blank. `kind` is None for `[[part]]`, and `options` is not yet resolved."""

    part: str
    kind: str | None
    options: ast.expr | None = None
    label: str | None = None
    is_shuffled: bool = False


def parse_blank(source: SourceText) -> BlankCall:
    """Parse the content of a blank. Raise QuizgenError if it is malformed."""
    if match := _SIMPLE_BLANK.fullmatch(source.text):
        return BlankCall(match[2] or match[3], match[1])
    match parse_expression(source) if _CALL_START.match(source.text) else None:
        case ast.Call(ast.Name(kind), [ast.Name(part), *positional], keywords) if len(positional) <= 1:
            arguments = dict(zip(_KEYWORDS, positional, strict=False))
        case _:
            raise QuizgenError(_USAGE, source.locate_line(source.line, 0))
    for keyword in keywords:
        location = get_node_location(keyword, source)
        if keyword.arg not in _KEYWORDS:
            raise QuizgenError(format_unknown_keyword(kind, str(keyword.arg), _KEYWORDS), location)
        if arguments.setdefault(keyword.arg, keyword.value) is not keyword.value:
            raise QuizgenError(f"`{keyword.arg}` is given twice.", location)
    match arguments.get("label"):
        case None:
            label = None
        case ast.Constant(str(label)) if _LABEL.fullmatch(label):
            pass
        case node:
            message = '`label` must be at most 8 letters, digits, dots or hyphens in quotes, as in `label="b"`.'
            raise QuizgenError(message, get_node_location(node, source))
    match arguments.get("shuffle", ast.Constant(False)):
        case ast.Constant(bool(is_shuffled)):
            return BlankCall(part, kind, arguments.get("options"), label, is_shuffled)
        case node:
            raise QuizgenError("`shuffle` must be True or False.", get_node_location(node, source))
