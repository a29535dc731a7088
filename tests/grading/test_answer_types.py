"""The record, `key.csv` and grading, with keys that are not exact fractions."""

from dataclasses import replace

from quizgen.answers.base import ANSWER_TYPES, AnswerType, Verdict
from quizgen.answers.key import InexactKey
from quizgen.core.rational import Fraction
from quizgen.exams.answer_key_csv import render_key_table
from quizgen.exams.issue_record import StoredMistake, StoredPart
from quizgen.exams.issue_record_json import serialize_record
from tests.grading.exam import ANH, FIRST, JOSE, PAT


class WordSetType(AnswerType):
    """An answer type whose key is a set of words, which is neither a number nor JSON data."""

    def convert_value(self, value, description, location):
        return frozenset(value)

    def grade_response(self, part, response):
        value = frozenset(response.split())
        mistake = next((mistake for mistake in part.mistakes if mistake.value == value), None)
        return Verdict("right" if value == part.key else "mistake" if mistake else "wrong", value, "", mistake)

    def format_response(self, value):
        return " ".join(sorted(value))

    format_display = format_response
    serialize_value = staticmethod(sorted)
    deserialize_value = staticmethod(frozenset)


def replace_first_parts(exam, part):
    """Store `part` in the first problem of each paper, and rewrite the record and `key.csv`."""
    record = exam.record()
    for _, paper in record.iterate_papers():
        paper.items[0].variant = replace(paper.items[0].variant, parts=(part,))
    (exam.out / "issued.json").write_bytes(serialize_record(record))
    (exam.out / "key.csv").write_bytes(render_key_table(exam.record()))


def get_first_key_cells(exam):
    return [exam.key()[0][name] for name in ("numerator", "denominator", "decimal", "low", "high")]


def test_non_numeric_key_is_stored_listed_and_graded(exam, monkeypatch):
    monkeypatch.setitem(ANSWER_TYPES, "words", WordSetType("words"))
    rows, mistake = exam.rows(), StoredMistake(0, frozenset({"May"}), "One word is missing.")
    replace_first_parts(exam, StoredPart("low", frozenset({"=13", "May"}), "words", False, (mistake,)))
    assert get_first_key_cells(exam) == [""] * 5
    assert exam.key()[0]["answer"] == "'=13 May"
    for row, answer in zip(rows, ["May =13", "May", "13-May"], strict=True):
        row[FIRST] = answer
    exam.grade(rows)
    assert [exam.marks(student)[0] for student in (JOSE, ANH, PAT)] == [
        ("right", "1"),
        ("mistake", "0"),
        ("wrong", "0"),
    ]
    assert exam.table("marks.csv")[0]["key"] == "'=13 May"
    exam.decide(added=[{"student": PAT, "question": "1", "score": "50%"}])
    exam.grade(rows)
    assert exam.totals() == ["3", "2", "2.5"]


def test_inexact_key_keeps_its_error_bound_and_has_no_numerator(exam):
    rows, error_bound = exam.rows(), Fraction(1, 10**22)
    key = InexactKey.from_midpoint(Fraction(3678794411714423215955, 10**22), error_bound)
    replace_first_parts(exam, StoredPart("low", key, "number", True, ()))
    assert next(exam.record().iterate_variants()).keys["low"].error_bound == error_bound
    assert get_first_key_cells(exam) == ["", "", "0.368", "0.36688", "0.36887"]
    for row, answer in zip(rows, ["0.368", "36.8%", "0.9"], strict=True):
        row[FIRST] = answer
    exam.grade(rows)
    assert exam.totals() == ["3", "3", "2"]
