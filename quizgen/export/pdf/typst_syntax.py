"""Typst syntax. Users' text reaches Typst only as string literals, so it is never parsed as markup."""

import re
from collections.abc import Iterable

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff]")
_REPLACEMENTS = {"\n": "\\n", "\ufeff": ""}


def quote_typst_string(text: str) -> str:
    """Return `text` as a Typst string literal, with control characters replaced by spaces."""
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    if not escaped.isprintable():
        escaped = _CONTROL_CHARACTERS.sub(lambda match: _REPLACEMENTS.get(match[0], " "), escaped)
    return f'"{escaped}"'


def format_array(items: Iterable[str]) -> str:
    """Return a Typst array of the expressions in `items`."""
    return f"({''.join([f'{item},' for item in items])})"


def join_expressions(items: list[str]) -> str:
    """Return one Typst expression that concatenates the expressions in `items`."""
    return items[0] if len(items) == 1 else f"{{{';'.join(items)}}}" if items else "[]"
