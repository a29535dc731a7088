"""Keep generated files out of git by appending to a `.gitignore`."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from quizgen.core.file_io import write_atomic


def escape_gitignore_pattern(file_name: str) -> str:
    """Return a pattern that matches `file_name` literally."""
    return re.sub(r"[\\*?\[ ]", r"\\\g<0>", file_name)


def append_gitignore_patterns(directory: Path, patterns: Iterable[str], comment: str = "") -> None:
    """Append to the `.gitignore` of `directory` each of `patterns` that it lacks, creating the file if needed.

    Patterns under a `comment` line are appended only once, so that the user's later edits to them persist.
    """
    path = directory / ".gitignore"
    content = path.read_bytes() if path.exists() else b""
    if comment and comment.encode() in content:
        return
    lines = map(os.fsencode, filter(None, [comment, *patterns]))
    if missing_lines := [line for line in lines if line not in content.splitlines()]:
        separator = b"\n" if content and not content.endswith(b"\n") else b""
        write_atomic(path, content + separator + b"\n".join(missing_lines) + b"\n")
