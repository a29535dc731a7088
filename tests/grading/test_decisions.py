"""Scores in decisions.csv apply while their answers and keys are unchanged, and are never lost."""

import pytest

from tests.exams.course import DIE
from tests.grading.exam import ANH, FIRST, JOSE, SECOND, Exam

pytestmark = pytest.mark.slow


@pytest.fixture
def rows(exam):
    """José's second answer waits in decisions.csv."""
    rows = exam.rows()
    rows[0][SECOND] = "13-May"
    exam.grade(rows)
    return rows


@pytest.mark.parametrize(("score", "total"), [("1,5", "2.5"), ("50 %", "2"), (".5", "1.5"), ("0", "1"), ("2.00", "3")])
def test_score_accepts_decimal_or_percentage(exam, rows, score, total):
    exam.decide(score)
    exam.grade(rows)
    assert exam.totals()[0] == total


@pytest.mark.parametrize("score", ["2.5", "-1", "1/2", "02-Jan", "yes", "101%", "."])
def test_invalid_score_is_rejected(exam, rows, score):
    exam.decide(score)
    assert f"decisions.csv:2: The score `{score}` must be a decimal from 0 to 2" in exam.refused(rows)


def test_rounded_maximum_score_counts_as_maximum(exam, rows):
    exam.quiz("die", "{family: die, id: again, points: 0.667}")
    exam.make()
    exam.grade(rows)
    exam.decide("0.67")
    exam.grade(rows)
    assert exam.totals() == ["1.667"] * 3


def test_decision_survives_spreadsheet_resave_and_quiz_reordering(exam, rows):
    (row,) = exam.table("decisions.csv")
    row |= {"student": "417", "answer": "?", "key": "46520", "score": "1", "note": "=seen", "Checked by": "Ada"}
    exam.save(
        [{key.title(): row[key] for key in reversed(row)}], "exam/decisions.csv", "cp1252", delimiter=";", quoting=1
    )
    exam.quiz("{family: die, id: again, points: 2}", "die")
    exam.make()
    for _ in range(2):
        exam.grade(rows)
        (row,) = exam.table("decisions.csv")
        assert (row["question"], row["note"], row["Checked By"]) == ("1. again: low", "'=seen", "Ada")
        assert exam.totals()[0] == "2"


def test_decision_on_changed_answer_is_kept_but_not_applied(exam, rows):
    exam.decide("2")
    exam.grade(rows)
    rows[0][SECOND] = "14-May"
    assert "since the answer has changed" in exam.grade(rows)
    assert exam.totals()[0] == ""
    waiting, old = exam.table("decisions.csv")
    assert (waiting["answer"], waiting["score"], old["answer"], old["score"]) == ("“14-May”", "", "“13-May”", "2")
    exam.save([waiting, {**old, "stamp": ""}], "exam/decisions.csv")
    exam.grade(rows)
    assert exam.totals()[0] == "3"


def test_any_mark_or_total_can_be_overridden(exam, rows):
    added = [
        {"student": ANH, "question": "1", "score": "0.25"},
        {"paper": rows[2]["paper"], "question": "Total", "score": "1"},
        {"student": "nobody", "question": "1", "score": "1"},
    ]
    exam.decide(added=added)
    for _ in range(2):
        assert "the score 1 for nobody" in exam.grade(rows)
        assert exam.totals() == ["", "2.25", "1"]
    exam.decide(added=[{"student": ANH, "question": FIRST, "score": "1"}])
    assert "Row 3 gives another score" in exam.refused(rows)


def test_override_written_before_a_correction_does_not_apply_after_it(exam, rows):
    exam.decide(added=[{"student": ANH, "question": "1", "score": "0.25"}])
    exam.family(DIE.replace("<= 2", "<= 4").replace("2 / sides", "4 / sides").replace("low=1/2", "low=1"))
    exam.make("--correct")
    assert "the key or the points have changed" in exam.grade(rows)
    assert exam.marks(ANH)[0] == ("wrong", "0")


def test_decision_survives_run_without_its_student(exam, rows):
    exam.decide("1")
    exam.grade(rows[1:])
    exam.grade(rows)
    assert exam.marks(JOSE) == [("right", "1"), ("unreadable", "1")]


def test_malformed_decisions_file_is_rejected_and_unchanged(exam, rows):
    (row,) = exam.table("decisions.csv")
    del row["stamp"]
    exam.save([row], "exam/decisions.csv")
    assert "no column headed `stamp`" in exam.refused(rows)
    exam.write("exam/decisions.csv", "Ask José on Monday")
    assert "no column headed `student`" in exam.refused(rows)


def test_edits_in_unread_files_are_backed_up_and_reported(exam, rows):
    edited = exam.files()["marks.csv"] + b"edited"
    (exam.out / "marks.csv").write_bytes(edited)
    exam.write("exam/decisions.xlsx", "")
    exam.write("exam/decisions.csv", "Agreed on Monday\nstudent,question,score\n417,2,1")
    output = exam.grade(rows)
    assert all(
        name in output for name in ("marks-before-1.csv", "decisions-before-1.csv", "decisions.xlsx is not read")
    )
    assert (exam.files()["marks-before-1.csv"], exam.totals()[0]) == (edited, "2")


@pytest.fixture
def two_part_exam(tmp_path, quizgen):
    """Problem 2, `pair`, has two parts and is worth 4 points. All of its answers are right."""
    exam = Exam(tmp_path, quizgen)
    exam.family(
        DIE.replace("[[low]]", "[[low]] And of more? [[high]]")
        .replace("<= 2)", "<= 2)\nhigh = P(die(sides) > 2)")
        .replace("mistake(", "high = 1 - low\nmistake("),
        name="pair",
    )
    exam.quiz("die", "{family: pair, points: 4}")
    exam.make()
    return exam


def grade_with_decisions(exam, *decisions):
    exam.write("exam/decisions.csv", "\n".join(["student,question,score", *decisions]))
    return exam.grade(exam.rows())


def test_problem_reference_scores_all_its_parts(two_part_exam):
    for reference in ("2", "2.", "2.0", "Q2", "#2", "Question 2", "problem 2", "No. 2", "2 all", "Pair", "7. pair"):
        grade_with_decisions(two_part_exam, f"417,{reference},3")
        assert two_part_exam.marks() == [("right", "1"), ("right", "1.5"), ("right", "1.5")], reference
        (row,) = two_part_exam.table("decisions.csv")
        assert (row["question"], row["out of"], row["status"]) == ("2. pair", "4", "decided")


def test_part_reference_scores_only_that_part(two_part_exam):
    for reference in ("2b", "2 (b)", "2.B", "Q2b", "question 2 part b", "pair: high"):
        grade_with_decisions(two_part_exam, f"417,{reference},25%")
        assert two_part_exam.marks() == [("right", "1"), ("right", "2"), ("right", "0.5")], reference


def test_unknown_reference_scores_nothing(two_part_exam):
    for reference in ("3", "2c", "2.1", "1 2", "0.2", "20"):
        assert "matches no student" in grade_with_decisions(two_part_exam, f"417,{reference},0"), reference
        assert two_part_exam.totals()[0] == "5"


def test_problem_score_follows_reordering_and_lapses_when_an_answer_changes(two_part_exam):
    exam, rows = two_part_exam, two_part_exam.rows()
    rows[0]["2b. pair: high"] = "?"
    exam.grade(rows)
    exam.decide(added=[{"student": JOSE, "question": "2", "score": "50%"}])
    exam.grade(rows)
    exam.quiz("{family: pair, points: 4}", "die")
    exam.make()
    exam.grade(rows)
    assert exam.totals()[0] == "3"
    assert [row["question"] for row in exam.table("decisions.csv")] == ["1. pair"]
    assert "since the answer has changed" in exam.grade(exam.rows())
    assert exam.totals()[0] == "5"


@pytest.mark.parametrize("decisions", ["417,2,1\n417,2b,1", "417,2b,1\n417,Q2,2"])
def test_problem_score_conflicts_with_part_score(two_part_exam, decisions):
    two_part_exam.write("exam/decisions.csv", f"student,question,score\n{decisions}")
    message = two_part_exam.refused(two_part_exam.rows())
    assert all(text in message for text in ("decisions.csv:3: Row 2", "`2. pair`", "`2b. pair: high`", JOSE))
