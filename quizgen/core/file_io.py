"""Size-limited reading of input files, and atomic writing of output files."""

import os
import unicodedata
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from quizgen.core.errors import QuizgenError, SourceLocation, SourceText

MAX_SOURCE_BYTES = 1_000_000


def read_bytes(path: Path, limit: int) -> bytes:
    """Return the content of `path`. Raise QuizgenError if it is unreadable or exceeds `limit` bytes."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise QuizgenError(f"This file cannot be read: {error.strerror}.", SourceLocation(str(path))) from None
    if len(data) > limit:
        raise QuizgenError(f"This file is larger than the limit of {limit:,} bytes.", SourceLocation(str(path)))
    return data


def read_source(path: Path) -> SourceText:
    """Read and decode a family, model, quiz or symbols file."""
    return decode_source(read_bytes(path, MAX_SOURCE_BYTES), str(path))


def decode_source(data: bytes, file: str) -> SourceText:
    """Decode UTF-8 `data` to NFC text with LF line endings, and without a BOM or trailing whitespace."""
    if len(data) > MAX_SOURCE_BYTES:
        raise QuizgenError(f"This file is larger than the limit of {MAX_SOURCE_BYTES:,} bytes.", SourceLocation(file))
    try:
        text = unicodedata.normalize("NFC", data.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        location = SourceLocation(file, data.count(b"\n", 0, error.start) + 1)
        raise QuizgenError("This file is not UTF-8 text. Save it again as UTF-8.", location) from None
    return SourceText("".join(line.rstrip() + "\n" for line in text.splitlines()), file)


def write_atomic(path: Path, data: bytes, *, durable: bool = True) -> None:
    """Replace `path` atomically, so that a failure leaves the existing file intact. `durable` adds an fsync."""
    temporary_path = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        with temporary_path.open("wb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        temporary_path.replace(path)
    except OSError as error:
        raise QuizgenError(f"This file cannot be written: {error.strerror}.", SourceLocation(str(path))) from None
    finally:
        temporary_path.unlink(missing_ok=True)


def create_files(contents: Mapping[Path, bytes]) -> None:
    """Write new files: all of them, or none if one exists already or cannot be written."""
    for path in contents:
        if os.path.lexists(path):
            raise QuizgenError("This file exists already, so nothing was written.", SourceLocation(str(path)))
    with ExitStack() as rollback:
        for path, data in contents.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                rollback.callback(path.unlink)
                file.write(data)
        rollback.pop_all()
