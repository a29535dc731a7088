"""Answers to another directory's papers stop `grade`, and a weak class does not."""

import random
import shutil
from fractions import Fraction

import pytest

from tests.grading.exam import FIRST, SECOND, Exam

pytestmark = pytest.mark.slow


@pytest.fixture
def exam(tmp_path, quizgen):
    """Twelve students have papers in `exam`, and different ones in `draft`."""
    return make_two_directories(Exam(tmp_path, quizgen))


def make_two_directories(exam, *options):
    exam.roster(*(f"{number},Student {number}" for number in range(1, 13)))
    for name in ("draft", "exam"):
        exam.out = exam.directory / name
        exam.make("--seed", name, *options)
    return exam


def read_draft_rows(exam):
    exam.out = exam.directory / "draft"
    rows = exam.rows()
    exam.out = exam.directory / "exam"
    return rows


def replace_answers(rows, probability):
    generator = random.Random(1)
    for row in rows:
        row |= {
            key: f"{generator.uniform(0.03, 0.9):.3f}" for key in (FIRST, SECOND) if generator.random() < probability
        }
    return rows


@pytest.mark.parametrize("identity", ["student", "name"])
@pytest.mark.parametrize("error_rate", [0, 0.6])
def test_answers_to_another_directory_are_rejected(exam, identity, error_rate):
    rows = replace_answers(read_draft_rows(exam), error_rate)
    rows = [{key: row[key] for key in (identity, FIRST, SECOND)} for row in rows]
    assert f"do in {exam.directory / 'draft'}" in exam.refused(rows)
    shutil.rmtree(exam.directory / "draft")
    assert "probably came from another directory" in exam.refused(rows)


def test_answers_typed_into_the_wrong_workbook_are_rejected(exam):
    rows = [draft | {"paper": own["paper"]} for draft, own in zip(read_draft_rows(exam), exam.rows(), strict=True)]
    assert f"do in {exam.directory / 'draft'}" in exam.refused(rows)


def test_paper_codes_of_another_directory_are_rejected(exam):
    rows = read_draft_rows(exam)
    rows[0]["paper"] = ""
    assert "code in 11 of 12 rows was not issued" in exam.refused(rows)


def test_version_numbers_of_another_directory_are_rejected(tmp_path, quizgen):
    exam = make_two_directories(Exam(tmp_path, quizgen), "--versions", "3")
    rows = [row | {"paper": row["student"], "name": f"Name {row['student']}"} for row in read_draft_rows(exam)]
    assert f"do in {exam.directory / 'draft'}" in exam.refused(rows)


def test_one_student_with_a_paper_from_another_directory_gets_no_total(exam):
    output = exam.grade([read_draft_rows(exam)[0] | {"paper": ""}, *exam.rows()[1:]])
    assert f"fit their paper in {exam.directory / 'draft'}" in output
    assert exam.totals() == ["", *["3"] * 11]


def test_weak_class_is_graded(exam):
    exam.grade(replace_answers(exam.rows(), 0.7))
    assert sum(float(total or 0) for total in exam.totals()) < 0.4 * 36


def test_class_that_all_made_the_known_mistake_is_graded(exam):
    exam.grade([row | {key: str(Fraction(row[key]) / 2) for key in (FIRST, SECOND)} for row in exam.rows()])
    assert exam.totals() == ["0"] * 12


def test_class_without_any_right_answer_is_graded_on_request(exam):
    rows = [row | {FIRST: f"0.8{index}", SECOND: f"0.9{index}"} for index, row in enumerate(exam.rows())]
    assert "--accept-low-scores" in exam.refused(rows)
    exam.grade(rows, "--accept-low-scores")
    assert exam.totals() == ["0"] * 12


def test_single_answer_that_fits_another_directory_is_graded(exam):
    draft_row = next(
        draft for draft, own in zip(read_draft_rows(exam), exam.rows(), strict=True) if draft[FIRST] != own[FIRST]
    )
    exam.grade([{key: draft_row[key] for key in ("student", FIRST)}])
    assert exam.marks(draft_row["student"])[0][0] in ("wrong", "mistake")
