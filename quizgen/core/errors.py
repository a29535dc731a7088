"""Exceptions for invalid input, and the source locations that they report."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple
lazy import difflib

MAX_DEPTH = 50  # of nesting, in any input or value

_EXCERPT_WIDTH = 160


class SourceLocation(NamedTuple):
    """A position in an input file. `line` counts from 1, `column` counts from 0, and `text` is the line's content."""

    file: str
    line: int | None = None
    column: int | None = None
    text: str | None = None

    def __str__(self) -> str:
        return self.file if self.line is None else f"{self.file}:{self.line}"

    def point_at_word(self, *words: str) -> SourceLocation:
        """Return a copy whose column is at the first of `words` that the line contains, or else at its start."""
        line = self.text or ""
        matches = (re.search(rf"(?<!\w){re.escape(word)}(?!\w)", line) for word in words)
        indent = len(line) - len(line.lstrip())
        return self._replace(column=next((match.start() for match in matches if match), indent))

    def format_excerpt(self) -> list[str]:
        """Return the output lines that quote the source line and put a caret under the column."""
        if not self.text or self.text.isspace():
            return []
        line = self.text.replace("\t", " ").rstrip()
        indent = len(line) - len(line.lstrip())
        start = max(indent, min((self.column or 0) - _EXCERPT_WIDTH // 2, len(line) - _EXCERPT_WIDTH))
        excerpt = "".join(char if char.isprintable() else "?" for char in line[start : start + _EXCERPT_WIDTH])
        caret = [] if self.column is None else ["    " + " " * max(self.column - start, 0) + "^"]
        return ["    " + excerpt, *caret]


class SourceText(NamedTuple):
    """A span of an input file that starts on `line`.

    If the span starts or ends within a line, `margins` holds the rest of those lines, for error excerpts.
    """

    text: str
    file: str
    line: int = 1
    margins: tuple[str, str] = ("", "")

    def get_line(self, line: int) -> str:
        """Return the part of the file's line number `line` that lies within this span."""
        lines = self.text.split("\n")
        return lines[line - self.line] if 0 <= line - self.line < len(lines) else ""

    def locate_line(self, line: int, column: int | None = None) -> SourceLocation:
        """Return the location of the file's line number `line`. `column` is an index into `get_line(line)`."""
        before = self.margins[0] if line == self.line else ""
        after = self.margins[1] if line == self.get_line_number(len(self.text)) else ""
        file_column = None if column is None else len(before) + column
        return SourceLocation(self.file, line, file_column, before + self.get_line(line) + after or None)

    def get_margins(self, start: int, stop: int) -> tuple[str, str]:
        """Return the margins of `text[start:stop]`, truncated to the width of an excerpt."""
        before = self.margins[0] + self.text[max(start - _EXCERPT_WIDTH, 0) : start]
        after = self.text[stop : stop + _EXCERPT_WIDTH] + self.margins[1]
        return before[-_EXCERPT_WIDTH:].rpartition("\n")[2], after[:_EXCERPT_WIDTH].partition("\n")[0]

    def get_line_number(self, offset: int) -> int:
        """Return the number of the file's line that contains `text[offset]`."""
        return self.line + self.text.count("\n", 0, offset)

    def locate_offset(self, offset: int) -> SourceLocation:
        """Return the location of `text[offset]`."""
        return self.locate_line(self.get_line_number(offset), offset - self.text.rfind("\n", 0, offset) - 1)


class QuizgenError(Exception):
    """An error in the user's input. Callers with more context may set `location` and `variant` as it propagates."""

    def __init__(self, message: str, location: SourceLocation | None = None, variant: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.location = location
        self.variant = variant

    def __str__(self) -> str:
        location = self.location
        if location and location.column is None:  # A message usually quotes the invalid word.
            location = location.point_at_word(*re.findall(r"`([^`]{1,100})`", self.message)[:2])
        lines = [f"{location}: {self.message}", *location.format_excerpt()] if location else [self.message]
        if self.variant:
            lines.append(f"  variant: {self.variant}")
        return "\n".join(lines)


class LimitError(QuizgenError):
    """A documented limit was exceeded."""


class UsageError(QuizgenError):
    """An argument of a command or an API function is invalid, whatever the input files contain."""


@contextmanager
def convert_os_errors() -> Iterator[None]:
    """Raise an OSError as a QuizgenError that names its file. This also works as a function decorator."""
    try:
        yield
    except OSError as error:
        raise QuizgenError(f"{error.strerror or error}.", SourceLocation(str(error.filename or "quizgen"))) from error


def format_suggestion(word: str, known: Iterable[str]) -> str:
    """Return a sentence to append to a message, naming the word in `known` nearest to `word`, or "" if none is near."""
    names = {name.casefold(): name for name in known}
    matches = difflib.get_close_matches(word.casefold()[:80], names, n=1)
    return f" Did you mean `{names[matches[0]]}`?" if matches else ""
