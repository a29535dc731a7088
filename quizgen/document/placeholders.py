"""Numbered placeholders, which reserve positions in text that a parser reads before the content is inserted."""

import re
from collections.abc import Callable

# Unicode reserves these noncharacters for a program's internal use.
PLACEHOLDER_START, PLACEHOLDER_END = "\ufdd1", "\ufdd2"
PLACEHOLDER_PATTERN = re.compile(rf"{PLACEHOLDER_START}(\d+){PLACEHOLDER_END}")
_NONCHARACTER = re.compile("[\ufdd0-\ufdef]")


def make_placeholder(index: int) -> str:
    """Return the placeholder for the content with `index`."""
    return f"{PLACEHOLDER_START}{index}{PLACEHOLDER_END}"


def strip_placeholders(text: str) -> str:
    """Replace each reserved character in `text` with U+FFFD, so that user input cannot contain a placeholder."""
    return _NONCHARACTER.sub("\ufffd", text)


def split_placeholders(text: str) -> list[str | int]:
    """Return the non-empty substrings of `text` between placeholders, and the index of each placeholder, in order."""
    return [int(part) if index % 2 else part for index, part in enumerate(PLACEHOLDER_PATTERN.split(text)) if part]


def substitute_placeholders(text: str, get_content: Callable[[int], str]) -> str:
    """Return `text` with each placeholder replaced by `get_content(index)`."""
    return PLACEHOLDER_PATTERN.sub(lambda match: get_content(int(match[1])), text)
