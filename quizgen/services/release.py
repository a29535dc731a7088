"""Release the questions of an exam that is over, so that the site may publish them and the exam's files."""

import re
from pathlib import Path
from typing import NamedTuple

from quizgen.core.errors import QuizgenError, SourceLocation
from quizgen.core.mkdocs_config import find_config_file
from quizgen.exams.issue_record_json import RECORD_NAME, read_record
from quizgen.exams.issued_exams import EXPORT_RECORD_NAME, fingerprint_question, list_enclosing_directories, read_exam
from quizgen.export.lms.export_record import find_latest_record_number
from quizgen.problems.fingerprints import FingerprintIndex
from quizgen.problems.ledger import EXAM_ID_PATTERN, LEDGER_FILE, Ledger, hash_output, read_ledger, update_ledger


class ReleaseResult(NamedTuple):
    """The site may publish `files` once `shared_count`, the questions that another exam still reserves, is 0.

    `question_count` is None for an exam that was released by its id, without its record.
    """

    ledger_path: Path
    files: list[Path]
    question_count: int | None = None
    shared_count: int = 0


def release_exam(target: Path) -> ReleaseResult:
    """Release the exam that `target` names: its directory, its export record, or its id in the ledger."""
    if not target.exists() and re.fullmatch(EXAM_ID_PATTERN, str(target)):
        return _release_by_id(str(target))
    record_path = target / RECORD_NAME if target.is_dir() else target
    if not record_path.is_file() or not (record_path.name == RECORD_NAME or EXPORT_RECORD_NAME.fullmatch(target.name)):
        message = f"Expected a directory that holds {RECORD_NAME}, or an export record such as bank.xml.record-1.json."
        raise QuizgenError(message, SourceLocation(str(target)))
    exam, outputs = read_exam(record_path), _list_outputs(record_path)
    questions = [fingerprint_question(question) for question in set(exam.questions)]
    config_file = find_config_file(record_path.parent, Path())
    directory = _find_ledger_directory(exam.candidate_ids, record_path.parent) or (config_file and config_file.parent)
    if not directory:
        message = f"No {LEDGER_FILE} lists this exam. Run the command in the directory of its course or its quiz file."
        raise QuizgenError(message, SourceLocation(str(target)))

    def mark_released(ledger: Ledger) -> Ledger:
        exam_id = exam.resolve_id(ledger)
        for candidate_id in ledger.exam_ids.intersection(exam.candidate_ids):
            ledger = ledger.remove_reservations(candidate_id)
        ledger = ledger.add_values("released", exam_id, [value for question in questions for value in question])
        return ledger.add_values("output", exam_id, [hash_output(path.read_bytes()) for path in outputs])

    update_ledger(directory, mark_released)
    reserved = FingerprintIndex(read_ledger(directory).get_values("reserved"))
    shared_count = sum(reserved.find_match(question) is not None for question in questions)
    return ReleaseResult(directory / LEDGER_FILE, outputs, len(questions), shared_count)


def _release_by_id(exam_id: str) -> ReleaseResult:
    """Release an exam whose record was deleted, such as a trial run."""
    if not (directory := _find_ledger_directory([exam_id])):
        raise QuizgenError(f"`{exam_id}` is neither a path nor the id of an exam in {LEDGER_FILE}.")

    def mark_released(ledger: Ledger) -> Ledger:
        released = ledger.add_values("released", exam_id, ledger.get_values("reserved", exam_id))
        return released.remove_reservations(exam_id)

    update_ledger(directory, mark_released)
    return ReleaseResult(directory / LEDGER_FILE, [])


def _find_ledger_directory(exam_ids: list[str], *paths: Path) -> Path | None:
    directories = list_enclosing_directories(*paths)
    return next((directory for directory in directories if read_ledger(directory).exam_ids & set(exam_ids)), None)


def _list_outputs(record_path: Path) -> list[Path]:
    directory = record_path.parent
    if match := EXPORT_RECORD_NAME.fullmatch(record_path.name):
        bank = directory / match[1]  # A later export to the same file has replaced an earlier record's bank.
        paths = [bank] if find_latest_record_number(bank) == int(match[2]) else []
    else:
        paths = [*(directory / name for name in read_record(directory).files), *sorted(directory.glob("reprint-*.pdf"))]
    return [path for path in (*paths, record_path) if path.is_file()]
