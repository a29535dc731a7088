"""Rejects confidential files in the docs directory, all of which a site publishes."""

import os
from pathlib import Path

from quizgen.core.errors import QuizgenError, SourceLocation
from quizgen.core.file_io import read_source
from quizgen.core.output_kinds import identify_output
from quizgen.document.code_blocks import find_code_blocks
from quizgen.math.symbols import SYMBOLS_FILE_NAME
from quizgen.problems.ledger import Ledger


def reject_private_files(docs_directory: Path, ledger: Ledger) -> None:
    """Raise QuizgenError for the first confidential file in `docs_directory` that `ledger` has not released."""
    for directory, _, names in os.walk(docs_directory, followlinks=True):
        for path in (Path(directory, name) for name in sorted(names)):
            if message := _describe_private_file(path, ledger):
                raise QuizgenError(message, SourceLocation(str(path)))


def _describe_private_file(path: Path, ledger: Ledger) -> str | None:
    if (kind := identify_output(path)) and kind.is_confidential and not ledger.is_released_output(path.read_bytes()):
        return (
            f"This file is {kind.value}, and the site would publish it. Move it out of the docs directory. To publish "
            "the papers, key or solutions of an exam that is over, first run `quizgen release` on that exam."
        )
    if path.name.lower() == "issued.json":  # A damaged record still contains the keys.
        return "This file is the record of an exam, and the site would publish its keys. Move its directory elsewhere."
    if path.name.lower() == SYMBOLS_FILE_NAME:
        return "Here this file would be published, and not read. Move it beside mkdocs.yml."
    if path.suffix.lower() == ".md" and path.is_file() and b"## solution" in path.read_bytes().lower():
        fences = {(block.info or "").lower() for block in find_code_blocks(read_source(path))}
        if fences >= {"model", "work", "examples"}:
            return "This is a family, and here it would be published. Move it to `families/` beside mkdocs.yml."
    return None
