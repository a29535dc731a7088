"""Export a question bank for an LMS, with a record from which the same bank can be exported again."""

import os
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from quizgen.core.catalogues import use_language
from quizgen.core.errors import QuizgenError, SourceLocation, UsageError, convert_os_errors
from quizgen.core.message_formatting import format_count, pluralize
from quizgen.exams.issued_exams import fingerprint_question
from quizgen.export.lms.bank_builder import build_bank
from quizgen.export.lms.bank_writer import check_destination, write_bank
from quizgen.export.lms.export_record import (
    Export,
    convert_export,
    find_latest_record_number,
    get_record_path,
    read_export_record,
    read_recorded_seed,
    serialize_export,
)
from quizgen.export.lms.exporters import TARGETS
from quizgen.export.lms.limitations import describe_limitations
from quizgen.export.lms.models import Group
from quizgen.quiz.quiz_file import read_quiz
from quizgen.services.conversion import StrPath, convert_number, convert_seed
from quizgen.services.secrecy_notes import describe_reservation
from quizgen.web.course_publications import load_reservations


class BankProblem(NamedTuple):
    """One problem of a bank. `exclusions` describes skipped variants; `shared_count` are also in another problem.

    The LMS cannot mark `essay_parts`, and no model checks the keys of `unverified_parts`.
    """

    id: str
    points: Fraction
    variant_count: int
    exclusions: str = ""
    shared_count: int = 0
    essay_parts: tuple[str, ...] = ()
    unverified_parts: tuple[str, ...] = ()


class ExportResult(NamedTuple):
    """A bank that was written for the LMS `target`. Its `code` is part of its name in the LMS.

    `limitations` describes each setting of the quiz that the LMS does not reproduce.
    """

    target: str
    code: str
    problems: list[BankProblem]
    path: Path
    record_path: Path
    notes: list[str]
    limitations: list[str]


@convert_os_errors()
def export_bank(
    quiz_path: StrPath, output_path: StrPath, *, to: str, variants: int, seed: str | int | None = None
) -> ExportResult:
    """Write a bank for the LMS `to`, with `variants` checked variants of each problem.

    The default `seed` is that of the last export to `output_path`, or else a new secret one.
    """
    quiz_path, path, target, seed = Path(quiz_path), Path(output_path), to.lower(), convert_seed(seed)
    if target not in TARGETS:
        raise UsageError(f"--to must be {' or '.join(TARGETS)}, not `{to}`.")
    if not isinstance(variants, int) or variants < 1:
        raise UsageError(f"--variants must be 1 or more, not {variants!r}.")
    exporter, quiz = TARGETS[target], read_quiz(quiz_path)
    check_destination(path, exporter.SUFFIX, [quiz_path, *(Path(family.source.file) for family in quiz.families)])
    if seed is None:
        number = find_latest_record_number(path)
        seed = read_recorded_seed(get_record_path(path, number)) if number else os.urandom(16).hex()
    reservations = load_reservations(quiz_path, path)
    quiz = quiz.exclude_published(reservations.published)
    with use_language(quiz.heading.language):
        bank, group_results = build_bank(quiz, target, variants, seed)
        bank_data, limitations = exporter.serialize_bank(bank), list(describe_limitations(bank, exporter))
    export = Export(target, seed, bank)
    record_data = serialize_export(export)
    exam = convert_export(export)
    with reservations.reserve_exam(exam, set(exam.questions), quiz.problems):
        record_path = write_bank(path, bank_data, record_data)
    problems = [_summarize_group(*result) for result in group_results]
    notes = list(describe_reservation(reservations, seed, "questions"))
    return ExportResult(target, bank.compute_code(), problems, path, record_path, notes, limitations)


def reexport_bank(record_path: Path, output_path: Path) -> ExportResult:
    """Write the bank of an export record again, checking every key against the record."""
    export = read_export_record(record_path)
    exporter, groups = TARGETS[export.to], export.bank.groups
    check_destination(output_path, exporter.SUFFIX, [record_path])
    with use_language(export.bank.heading.language):
        bank_data = exporter.serialize_bank(export.bank)
        limitations = list(describe_limitations(export.bank, exporter))
    record_data = serialize_export(export)
    exam = convert_export(export)
    reservations, notes = load_reservations(record_path, output_path), []
    matches = map(reservations.published.find_match, map(fingerprint_question, exam.questions))
    if count := sum(map(bool, matches)):
        subject = f"{format_count(count, 'question')} of this bank {pluralize(count, 'has', 'have')}"
        if reservations.ledger.get_values("released", exam.resolve_id(reservations.ledger)):
            reason = f"{subject} been released and published, so it cannot be issued again."
            raise QuizgenError(f"{reason} Export the quiz file instead.", SourceLocation(str(record_path)))
        # Only a record that is older than the ledger reaches this line.
        notes.append(f"Warning: {subject} a published answer. An export of the quiz file leaves those out.")
    with reservations.reserve_exam(exam, set(exam.questions)):
        new_record_path = write_bank(output_path, bank_data, record_data)
    notes += describe_reservation(reservations, export.seed, "questions")
    problems, code = list(map(_summarize_group, groups)), export.bank.compute_code()
    return ExportResult(export.to, code, problems, output_path, new_record_path, notes, limitations)


def _summarize_group(group: Group, exclusions: str = "", shared_count: int = 0) -> BankProblem:
    item = group.variants[0]
    return BankProblem(
        group.id,
        convert_number(group.points),
        len(group.variants),
        exclusions,
        shared_count,
        tuple(item.essay_parts),
        tuple(item.unverified_parts),
    )
