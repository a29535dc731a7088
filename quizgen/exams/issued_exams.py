"""Reads the questions of a printed exam or an exported bank from its record."""

import base64
import json
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from quizgen.answers.key import Key, deserialize_key
from quizgen.answers.numeric_types import NUMERIC_KINDS
from quizgen.core.errors import QuizgenError, SourceLocation, SourceText
from quizgen.core.file_io import read_bytes
from quizgen.core.mkdocs_config import CONFIG_FILE_NAMES
from quizgen.problems.checker import Problem
from quizgen.problems.family_loader import FamilyFile
from quizgen.problems.family_source import Asset
from quizgen.problems.fingerprints import fingerprint_problem, fingerprint_variant
from quizgen.problems.ledger import Ledger
from quizgen.problems.parameters import compute_stable_hash
lazy from quizgen.exams.issue_record import IssuedPaper, IssueRecord, StoredVariant
lazy from quizgen.exams.issue_record_json import MAX_RECORD_BYTES, RECORD_NAME, parse_record
lazy from quizgen.exams.variant_store import make_family_file, restore_values

EXPORT_RECORD_NAME = re.compile(r"(.+)\.record-([1-9][0-9]*)\.json")


@dataclass(frozen=True, slots=True)
class IssuedQuestion:
    """One variant as a record stores it. `params` pairs each name with a literal.

    `keys` is None unless all are numeric: the stored key of a choice is only an index, so the variant must be solved.
    `fingerprints` is set if they are already known, which saves compiling the family.
    """

    family: FamilyFile
    params: tuple[tuple[str, str], ...]
    keys: tuple[Key, ...] | None
    fingerprints: list[str] | None = field(default=None, compare=False)


class IssuedExam(NamedTuple):
    """An exam or a bank. `candidate_ids` has an id for each paper, or one for a bank. `questions` may repeat."""

    seed: str
    candidate_ids: list[str]
    questions: list[IssuedQuestion]

    def resolve_id(self, ledger: Ledger) -> str:
        """Return the id under which `ledger` lists the exam, or will. It survives any change to the roster."""
        return next((exam_id for exam_id in self.candidate_ids if exam_id in ledger.exam_ids), self.candidate_ids[0])


@lru_cache(maxsize=100_000)
def fingerprint_question(question: IssuedQuestion) -> list[str]:
    """Return the fingerprints of a stored variant. One whose `keys` are known is not solved."""
    if question.fingerprints is not None:
        return question.fingerprints
    checker = question.family.get_checker()
    values = restore_values(checker.family, dict(question.params))
    if question.keys is None and isinstance(problem := checker.check_variant(values, issued=True), Problem):
        return fingerprint_problem(problem)
    return fingerprint_variant(checker.family, values, question.keys or (), checker.try_hash_wording(values))


def convert_variant(variant: StoredVariant, files: Mapping[str, FamilyFile]) -> IssuedQuestion:
    """Convert a variant of `issued.json`. One of `files` with the same name and text is not compiled again."""
    file = files.get(variant.edition.family)
    family = file if file and file.content == variant.edition.content else make_family_file(variant.edition)
    is_numeric = all(part.kind in NUMERIC_KINDS for part in variant.parts)
    return IssuedQuestion(family, tuple(variant.params.items()), tuple(variant.keys.values()) if is_numeric else None)


def convert_record(record: IssueRecord, files: tuple[FamilyFile, ...] = ()) -> IssuedExam:
    """Return every question that `record` has ever issued. `files` are families that are already compiled."""
    by_name = {file.name: file for file in files}
    ids = [_compute_paper_id(record.seed, paper) for _, paper in record.iterate_papers(include_dropped=True)]
    questions = [convert_variant(variant, by_name) for variant in record.iterate_variants()]
    return IssuedExam(record.seed, ids, questions)


def parse_export_families(record: Any, file: str) -> dict[str, FamilyFile]:
    """Return the families in the JSON data of the export record `file`, by name."""
    families = {}
    for name, text in record["families"].items():
        if not isinstance(text, str):
            raise TypeError(text)
        encoded_assets = record.get("assets", {}).get(name, {})
        assets = tuple(Asset(path, base64.b64decode(data)) for path, data in encoded_assets.items())
        families[name] = FamilyFile(name, SourceText(text, f"{file} ({name})"), assets)
    return families


def parse_numeric_keys(keys: Mapping[str, Any]) -> tuple[Key, ...] | None:
    """Return the serialized `keys` of an exported question, or None unless all are numeric, which only strings are."""
    return tuple(map(deserialize_key, keys.values())) if all(isinstance(key, str) for key in keys.values()) else None


def parse_export_record(data: bytes, file: str) -> IssuedExam:
    """Return the questions of an export record."""
    try:
        record = json.loads(data)
        families = parse_export_families(record, file)
        by_problem = {problem["id"]: families[problem["family"]] for problem in record["problems"]}
        questions = [
            IssuedQuestion(
                by_problem[entry["name"].rpartition(" ")[0]],
                tuple(entry["params"].items()),
                parse_numeric_keys(entry["keys"]),
            )
            for entry in record["questions"]
        ]
        return IssuedExam(record["seed"], [compute_exam_id(record["seed"], record["to"], record["bank"])], questions)
    except ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError:
        message = (
            "This export record is damaged, so its questions are unknown. Restore it from a copy, or move it away."
        )
        raise QuizgenError(message, SourceLocation(file)) from None


def read_exam(record_path: Path) -> IssuedExam:
    """Read an `issued.json` or an export record."""
    data = read_bytes(record_path, MAX_RECORD_BYTES)
    if EXPORT_RECORD_NAME.fullmatch(record_path.name):
        return parse_export_record(data, str(record_path))
    return convert_record(parse_record(data, str(record_path)))


def find_records(course_directory: Path) -> Iterator[Path]:
    """Yield the records below a course, outside hidden directories, installed packages and nested courses."""
    for directory, subdirectories, names in os.walk(course_directory):
        is_nested = Path(directory) != course_directory and not {*CONFIG_FILE_NAMES, "pyvenv.cfg"}.isdisjoint(names)
        visible = sorted(name for name in subdirectories if not name.startswith(".") and name != "node_modules")
        subdirectories[:] = [] if is_nested else visible
        for name in () if is_nested else sorted(names):
            if not name.startswith(".") and (name == RECORD_NAME or EXPORT_RECORD_NAME.fullmatch(name)):
                yield Path(directory, name)


def list_enclosing_directories(*paths: Path) -> list[Path]:
    """Return each of `paths` and then the working directory, each followed by its parents."""
    return [directory for path in (*paths, Path()) for directory in (path.resolve(), *path.resolve().parents)]


def _compute_paper_id(seed: str, paper: IssuedPaper) -> str:
    """A hash of the paper as first issued, which no later run changes. Exams that share a seed differ in it."""
    items = [item for item in (*paper.items, *paper.withdrawn) if not item.is_added]
    return compute_exam_id(
        seed, paper.code, *sorted((*item.superseded, item.variant)[0].wording_hash for item in items)
    )


def compute_exam_id(*texts: str) -> str:
    """Return the id of the exam that `texts` identify."""
    return f"{compute_stable_hash('exam', *texts):016x}"[:12]
