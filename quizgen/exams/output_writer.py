"""Stage the record, the key table and the response workbook beside the PDFs of `make`, and commit them together."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from quizgen.core.errors import QuizgenError, SourceLocation
from quizgen.core.output_kinds import OutputKind, identify_output
from quizgen.exams.answer_key_csv import KEY_TABLE_NAME, render_key_table
from quizgen.exams.issue_record import IssueRecord
from quizgen.exams.issue_record_json import MAX_RECORD_BYTES, RECORD_NAME, parse_record, serialize_record
from quizgen.exams.output_directory import Transaction, read_optional_bytes, recover_directory
from quizgen.exams.response_workbook import RESPONSES_NAME, update_workbook
from quizgen.tabular.cells import MAX_TABLE_BYTES


class DirectorySnapshot(NamedTuple):
    """The state of an output directory before `make`. `data` is the content of its record, if it has one."""

    directory: Path
    data: bytes | None
    recovery_notes: list[str]

    @classmethod
    def read_directory(cls, directory: Path) -> DirectorySnapshot:
        """Complete any interrupted command in `directory`, and read its record file."""
        recovery_notes = recover_directory(directory)
        return cls(directory, read_optional_bytes(directory / RECORD_NAME, MAX_RECORD_BYTES), recovery_notes)

    def parse_record(self) -> IssueRecord | None:
        """Parse `data` into a new IssueRecord."""
        return None if self.data is None else parse_record(self.data, str(self.directory / RECORD_NAME))


def commit_outputs(transaction: Transaction, record: IssueRecord, snapshot: DirectorySnapshot) -> list[str]:
    """Stage the remaining outputs of `record`, commit `transaction`, and return notes for the user."""
    directory, previous_record = transaction.directory, snapshot.parse_record()
    transaction.add(KEY_TABLE_NAME, render_key_table(record))
    record.files = sorted([*transaction.names, RESPONSES_NAME])
    if previous_record is None:
        _require_absent(directory, record.files)
    transaction.add_revision(RECORD_NAME, serialize_record(record), snapshot.data)
    notes = list(_stage_workbook(transaction, record, previous_record))
    stale_names = [
        name
        for name in (previous_record.files if previous_record else ())
        if name not in record.files and Path(name).name == name
        if identify_output(directory / name) is OutputKind.EXAM_PDF
    ]
    transaction.commit(first=RECORD_NAME, remove=stale_names)  # No paper may exist without its record.
    return [*snapshot.recovery_notes, *notes]


def _stage_workbook(
    transaction: Transaction, record: IssueRecord, previous_record: IssueRecord | None
) -> Iterator[str]:
    existing_data = read_optional_bytes(transaction.directory / RESPONSES_NAME, MAX_TABLE_BYTES)
    update = update_workbook(record, previous_record, existing_data)
    if update.data is None:
        yield f"{RESPONSES_NAME} has every row and column that it needs, so it was left as it is."
        return
    if existing_data is not None and update.needs_backup:
        backup_name = transaction.add_backup(RESPONSES_NAME, existing_data)
        yield (
            f"Anything typed into {RESPONSES_NAME} has been carried over, and the file as it was is now {backup_name}."
            if update.is_merged
            else f"Warning: {RESPONSES_NAME} could not be read, so it is now {backup_name}, beside a blank one."
        )
    if any((transaction.directory / name).exists() for name in (f"~${RESPONSES_NAME}", f".~lock.{RESPONSES_NAME}#")):
        advice = "Save and close it, then run this again, without any `--retake`."
        yield f"Warning: {RESPONSES_NAME} seems to be open. {advice}"
    transaction.add_revision(RESPONSES_NAME, update.data, existing_data)


def _require_absent(directory: Path, names: list[str]) -> None:
    for name in names:
        if os.path.lexists(directory / name):
            message = (
                f"This file exists but {RECORD_NAME} does not, so nothing was changed. If it belongs to an issued "
                f"quiz, restore that quiz's {RECORD_NAME}. Otherwise give `--out` a new directory."
            )
            raise QuizgenError(message, SourceLocation(str(directory / name)))
