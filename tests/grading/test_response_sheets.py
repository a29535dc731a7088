"""Responses that span several sheets, and responses in XLS and ODS."""

import datetime

import pytest

from tests.grading.exam import ANH, FIRST, JOSE, PAT, SECOND, Exam
from tests.tabular.workbook_builders import BUILDERS, ERROR, Formatted, build_xlsx

HEADER = ["student", FIRST, SECOND]
KEY = "2/7"


@pytest.fixture
def exam(tmp_path, quizgen):
    """An exam with two problems of 1 and 2 points, whose keys are `KEY` on every paper."""
    exam = Exam(tmp_path, quizgen)
    exam.quiz("{family: die, set: {sides: [7]}}", "{family: die, id: again, points: 2, set: {sides: [7]}}")
    exam.make()
    return exam


def write_responses(exam, sheets, hidden=(), build=build_xlsx):
    path = exam.directory / "responses"
    path.write_bytes(build(sheets, hidden))
    return path


def get_verdicts(exam, student):
    return [verdict for verdict, _ in exam.marks(student)]


@pytest.mark.parametrize("file_format", BUILDERS)
def test_class_split_by_student_is_graded_in_full(exam, file_format):
    sheets = {
        "Notes": [["Typed on Monday"]],
        "Morning": [["name", *HEADER], ["José Müller", JOSE, KEY, KEY], [None, ANH]],
        "Afternoon": [[SECOND, FIRST, "student"], [KEY, "0.9", 522], ["0.9", KEY, PAT]],
    }
    output = exam.grade(write_responses(exam, sheets, build=BUILDERS[file_format]))
    assert exam.totals() == ["3", "2", "1"]
    assert "`Notes`" in output


def test_class_split_by_problem_is_joined(exam):
    students = (JOSE, ANH, PAT)
    sheets = {
        "One": [["student", FIRST], *([student, KEY] for student in students)],
        "Two": [["id", SECOND], *([int(student), KEY] for student in students)],
    }
    exam.grade(write_responses(exam, sheets))
    assert exam.totals() == ["3", "3", "3"]


def test_conflicting_answers_need_review_and_identical_answers_do_not(exam):
    sheets = {
        "A": [HEADER, [JOSE, KEY, KEY], [ANH, KEY, KEY]],
        "B": [HEADER, [JOSE, KEY, "0.9"], [ANH, KEY, KEY], [PAT, KEY, KEY]],
    }
    output = exam.grade(write_responses(exam, sheets))
    assert "2 of sheet `A` and 2 of sheet `B`" in output
    assert "Totals for 2 of 3" in output
    assert get_verdicts(exam, ANH) == ["right", "right"]


def test_column_missing_from_one_sheet_is_untyped_rather_than_blank(exam):
    sheets = {"A": [HEADER, [JOSE, KEY, KEY], [ANH], [PAT, KEY]], "B": [["student", FIRST], [ANH, KEY]]}
    exam.grade(write_responses(exam, sheets))
    assert (get_verdicts(exam, ANH), get_verdicts(exam, PAT)) == (["right", "untyped"], ["right", "blank"])


def test_hidden_sheet_with_other_answers_needs_a_choice(exam):
    sheets = {"A": [HEADER, [JOSE, KEY, KEY]], "B": [HEADER, [ANH, KEY, KEY]]}
    assert "`A` and `B` (hidden). Choose with `--sheet" in exam.refused(write_responses(exam, sheets, hidden=["B"]))
    status, output, _ = exam.quizgen("grade", exam.out, exam.directory / "responses", "--sheet", "A", "--sheet", "B")
    assert (status, "Totals for 2 of 3" in output) == (0, True)
    assert "Totals for 1 of 3" in exam.grade(write_responses(exam, {**sheets, "B": sheets["A"]}, hidden=["B"]))


@pytest.mark.parametrize("file_format", ["xls", "ods"])
def test_cells_are_graded_by_stored_value_and_kind(exam, file_format):
    rows = [
        HEADER,
        [417, Formatted(0.286, "0%", "29%"), Formatted(2 / 7, "# ?/?", KEY)],
        [522, Formatted(datetime.date(2027, 2, 7), "m/d", KEY), ERROR],
    ]
    exam.grade(write_responses(exam, {"A": rows}, build=BUILDERS[file_format]))
    assert (get_verdicts(exam, JOSE), get_verdicts(exam, ANH)) == (["right"] * 2, ["unreadable"] * 2)
