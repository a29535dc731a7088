"""Find the translatable messages in the package's Python modules, Jinja2 templates and scripts."""

import ast
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import jinja2

from quizgen.core.catalogues import format_message_key

_PACKAGE_DIRECTORY = Path(__file__).parents[1]
_FUNCTION_NAMES = ("translate_text", "translate_to_parts", "mark_message")
_SCRIPT_FUNCTION_NAMES = ("translateText", "translateToParts", "markMessage")
_STRING = r"""("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')"""
_SCRIPT_CALL = re.compile(
    rf"\b(?:{'|'.join(_SCRIPT_FUNCTION_NAMES)})\(\s*{_STRING}(?:,\s*{_STRING})?"
    rf"(?=,\s*\{{[^{{}}]*?\bcontext:\s*{_STRING}|)"
)


class Message(NamedTuple):
    """The English forms of a message, and its context."""

    text: str
    plural: str | None = None
    context: str = ""

    @property
    def key(self) -> str:
        """The key of this message in a catalogue."""
        return format_message_key(self.text, self.context)


@cache
def extract_messages(*suffixes: str) -> dict[Message, str]:
    """Return each message in the files with one of `suffixes` (by default all), and the first file that uses it."""
    messages: dict[Message, str] = {}
    for path in sorted(_PACKAGE_DIRECTORY.rglob("*.*")):
        if path.suffix in (suffixes or _EXTRACTORS):
            source = path.read_text(encoding="utf-8")
            if any(name in source for name in (*_FUNCTION_NAMES, *_SCRIPT_FUNCTION_NAMES)):
                for message in _EXTRACTORS[path.suffix](source):
                    messages.setdefault(message, path.relative_to(_PACKAGE_DIRECTORY).as_posix())
    # A text that is also the singular of another message shares that message's entry.
    counted_keys = {message.key for message in messages if message.plural}
    return {message: file for message, file in messages.items() if message.plural or message.key not in counted_keys}


def _make_messages(arguments: list[str | None], context: str | None) -> Iterator[Message]:
    """Yield the message of a call, if it has one. None stands for an argument that is not a string literal."""
    text, plural, *_ = [*arguments, None, None]
    if text:
        yield Message(text, plural, context or "")


def _extract_from_python(source: str) -> Iterator[Message]:
    def get_literal(node: ast.expr) -> str | None:
        return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None

    for call in ast.walk(ast.parse(source)):
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Name) and call.func.id in _FUNCTION_NAMES:
            keywords = {keyword.arg: get_literal(keyword.value) for keyword in call.keywords}
            yield from _make_messages(list(map(get_literal, call.args)), keywords.get("context"))


def _extract_from_template(source: str) -> Iterator[Message]:
    def get_literal(node: jinja2.nodes.Expr) -> str | None:
        return node.value if isinstance(node, jinja2.nodes.Const) else None

    for call in jinja2.Environment().parse(source).find_all(jinja2.nodes.Call):
        if isinstance(call.node, jinja2.nodes.Name) and call.node.name in _FUNCTION_NAMES:
            keywords = {keyword.key: get_literal(keyword.value) for keyword in call.kwargs}
            yield from _make_messages(list(map(get_literal, call.args)), keywords.get("context"))


def _extract_from_script(source: str) -> Iterator[Message]:
    for literals in _SCRIPT_CALL.findall(source):
        *arguments, context = (ast.literal_eval(literal) if literal else None for literal in literals)
        yield from _make_messages(arguments, context)


_EXTRACTORS = {".py": _extract_from_python, ".jinja": _extract_from_template, ".js": _extract_from_script}
