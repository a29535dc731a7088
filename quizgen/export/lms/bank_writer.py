"""Write a bank and its record atomically, outside the site, ignored by git, and over no file but an earlier bank."""

from collections.abc import Sequence
from pathlib import Path

from quizgen.core.errors import QuizgenError, SourceLocation
from quizgen.core.file_io import write_atomic
from quizgen.core.gitignore import append_gitignore_patterns, escape_gitignore_pattern
from quizgen.core.output_kinds import OutputKind, require_replaceable
from quizgen.exams.publish_guard import reject_published_path
from quizgen.export.lms.export_record import find_latest_record_number, get_record_path

_BANK_KINDS = (OutputKind.MOODLE_BANK, OutputKind.CANVAS_BANK)


def check_destination(bank_path: Path, suffix: str, input_paths: Sequence[Path]) -> None:
    """Raise QuizgenError unless a bank may be written to `bank_path`.

    `suffix` is the extension that the LMS expects. `input_paths` starts with the quiz file or the record.
    """
    if bank_path.is_dir() or bank_path.name in ("", ".."):
        message = f"`--out` is a directory. Name a file, such as {bank_path / f'bank{suffix}'}."
        raise QuizgenError(message, SourceLocation(str(bank_path)))
    reject_published_path(bank_path, input_paths[0])
    require_replaceable(bank_path, *_BANK_KINDS)


def write_bank(bank_path: Path, bank: bytes, record: bytes) -> Path:
    """Write `record` and then `bank`, so that no bank is ever without its record. Return the record's path."""
    require_replaceable(bank_path, *_BANK_KINDS)  # The file may have appeared during a long export.
    bank_path.parent.mkdir(parents=True, exist_ok=True)
    pattern = escape_gitignore_pattern(bank_path.name)
    append_gitignore_patterns(bank_path.parent, [f"/{pattern}", f"/{pattern}.record-*.json"])
    record_number = find_latest_record_number(bank_path)
    if record_number and get_record_path(bank_path, record_number).read_bytes() == record:
        write_atomic(bank_path, bank)
        return get_record_path(bank_path, record_number)
    new_record_path = get_record_path(bank_path, record_number + 1)
    write_atomic(new_record_path, record)
    try:
        write_atomic(bank_path, bank)
    except QuizgenError:
        new_record_path.unlink()
        raise
    return new_record_path
