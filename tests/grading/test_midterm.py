"""Grading with every kind of part, `credit`, `choose`, `draw` and scores that a marker types."""

import shutil

import openpyxl
import pytest

from tests.exams.midterm import Midterm

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def cache_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("midterm") / "exam"


@pytest.fixture
def midterm(tmp_path, quizgen, cache_directory):
    midterm = Midterm(tmp_path, quizgen)
    if cache_directory.exists():
        shutil.copytree(cache_directory, midterm.out)
    else:
        midterm.make()
        shutil.copytree(midterm.out, cache_directory)
    return midterm


def get_outcome(midterm, student_id, problem, part):
    mark = midterm.get_mark(student_id, problem, part)
    return mark["verdict"], mark["mark"]


def test_answer_column_earns_full_marks_for_every_kind_of_part(midterm):
    output = midterm.grade(list(midterm.fill_answers().values()))
    assert "mean 12 out of 12" in output
    assert "Please check" not in output
    keys = {(key["problem"], key["part"]): key for key in midterm.key()}
    assert list(keys["spinner", "red"])[-1] == "answer"
    assert [keys["spinner", part]["points"] for part in ("red", "other", "streak", "reason")] == ["2", "1", "1", "2"]
    assert {key for key, row in keys.items() if not row["answer"]} == {("spinner", "reason")}
    assert {part for (problem, part), row in keys.items() if row["numerator"] and problem != "pick"} == {
        "low",
        "red",
        "other",
    }
    assert not keys["pick", "low"]["numerator"]


def test_credit_applies_to_the_class_and_can_change_after_the_exam(midterm):
    rows = midterm.fill_answers()
    rows["s1"]["spinner: red"] = f"1/{midterm.get_parameter('s1', 'spinner', 'sectors')}"
    rows["s2"] |= {"spinner: red": "0.85", "spinner: other": "0.15"}
    rows["s3"] |= {"spinner: red": "0.85", "spinner: other": "0.25"}
    rows["s4"]["spinner: red"] = f"{3 / midterm.get_parameter('s4', 'spinner', 'sectors'):.1g}"
    midterm.grade(list(rows.values()))
    assert get_outcome(midterm, "s1", "spinner", "red") == ("mistake", "0.5")
    assert get_outcome(midterm, "s2", "spinner", "other") == ("follow_through", "0.5")
    assert get_outcome(midterm, "s3", "spinner", "other") == ("wrong", "0")
    assert get_outcome(midterm, "s4", "spinner", "red") == ("rough", "2")
    assert midterm.totals() == ["10.5", "9.5", "9", "12", "12", "12"]

    midterm.edit_file("quiz.yml", "credit: {rough: 100%, mistake: 25%, follow_through: 50%}\n", "")
    assert "new-papers.pdf" not in midterm.make()
    output = midterm.grade(list(rows.values()))
    assert midterm.totals() == ["10", "", "9", "", "12", "12"]
    assert "10.5 → 10, as `credit` changed for `spinner: red`" in output
    assert "1 follow_through and 1 rough" in output


def test_marker_scores_any_part_and_a_written_part_waits(midterm):
    rows = midterm.fill_answers()
    for row, score in zip(rows.values(), ["", "1,5", "-", "3", "score 25%", "1/2"], strict=True):
        row["spinner: reason"] = score
    rows["s2"] |= {"spinner: red": "Score: 0.5", "pick: low": "score 50%"}
    output = midterm.grade(list(rows.values()))
    assert midterm.totals() == ["", "9.5", "10", "", "10.5", ""]
    assert "1 written and 2 unreadable" in output
    assert "must be a decimal from 0 to 2" in output
    midterm.decide("1")
    midterm.grade(list(rows.values()))
    assert midterm.totals()[0] == "11"


def test_percentage_cell_is_a_share_and_a_number_cell_is_points(midterm):
    rows, workbook = list(midterm.fill_answers().values()), openpyxl.Workbook()
    for values in (rows[0], *(row.values() for row in rows)):
        workbook.active.append(list(values))
    column = list(rows[0]).index("spinner: reason") + 1
    workbook.active.cell(2, column, 0.5).number_format = "0%"
    workbook.active.cell(3, column, 0.5)
    workbook.save(midterm.directory / "typed.xlsx")
    midterm.grade(midterm.directory / "typed.xlsx")
    assert midterm.totals()[:2] == ["11", "10.5"]


def test_best_problem_counts_and_the_other_is_not_attempted(midterm):
    rows = midterm.fill_answers()
    long_keys = {key["student"]: key["answer"] for key in midterm.key() if key["problem"] == "long"}
    no_spinner = {heading: "" for heading in rows["s1"] if heading.startswith("spinner")}
    rows["s1"] |= no_spinner | {"long: low": long_keys["s1"]}
    rows["s2"] |= {"spinner: reason": "0", "long: low": long_keys["s2"]}
    rows["s3"] |= {"spinner: reason": "0", "long: low": "0.99"}
    rows["s4"] |= no_spinner
    midterm.grade(list(rows.values()))
    assert midterm.totals() == ["12", "12", "10", "", "12", "12"]
    assert get_outcome(midterm, "s1", "spinner", "reason") == ("unattempted", "0")
    assert [midterm.get_mark(name, "long", "low")["counts"] for name in ("s2", "s3")] == ["yes", "no"]
    report = (midterm.out / "report.html").read_text(encoding="utf-8")
    long_row = report.partition("<span>6. One die</span>")[2].partition("</li>")[0]
    assert "67%" in long_row
    assert "not attempted by 3 students" in long_row


def test_decision_uses_the_students_own_numbers_and_the_part_points(midterm):
    rows = list(midterm.fill_answers().values())
    midterm.grade(rows)
    numbers = {row["student"]: row["planets is problem"] for row in rows}
    decisions = [{"student": name, "question": f"{number}iii", "score": "0"} for name, number in numbers.items()]
    midterm.decide(added=[*decisions, {"student": "s1", "question": "5", "score": "3"}])
    midterm.grade(rows)
    assert {get_outcome(midterm, name, "planets", "star") for name in numbers} == {("right", "0")}
    assert [midterm.get_mark("s1", "spinner", part)["mark"] for part in ("red", "other")] == ["1", "0.5"]
    assert "No earlier mark has changed" in midterm.grade(rows)


def test_answer_in_another_column_withholds_the_total(midterm):
    rows = midterm.fill_answers()
    rows["s1"]["left: low"], rows["s1"]["right: low"] = rows["s1"]["right: low"], rows["s1"]["left: low"]
    rows["s2"] |= {"plain is problem": rows["s2"]["plain: low"], "plain: low": ""}
    output = midterm.grade(list(rows.values()))
    assert "which their paper does not have" in output
    assert "`plain` has no answer, and the cell for its number" in output
    assert midterm.totals() == ["", "", *["12"] * 4]


def test_expression_waits_only_where_expressions_are_refused(midterm):
    rows = midterm.fill_answers()
    for student_id, problem, name, count in (("s1", "plain", "sides", 2), ("s2", "spinner", "sectors", 3)):
        heading = next(heading for heading in rows[student_id] if heading.startswith(f"{problem}:"))
        total = midterm.get_parameter(student_id, problem, name)
        rows[student_id][heading] = f"1 - {total - count}/{total}"
    midterm.grade(list(rows.values()))
    assert get_outcome(midterm, "s1", "plain", "low") == ("unreadable", "")
    assert get_outcome(midterm, "s2", "spinner", "red") == ("right", "2")


def test_class_that_fails_every_choice_is_not_taken_for_another_directory(midterm):
    rows = midterm.fill_answers()
    for index, row in enumerate(rows.values()):
        for heading in ("planets: largest", "pick: low"):
            row[heading] = [letter for letter in "ABCD" if letter != row[heading]][index % 3]
        row |= {"planets: planets": "ABC"[index % 3], "planets: star": "no", "spinner: reason": "0"}
        row |= dict.fromkeys(("plain: low", "spinner: red", "spinner: other", "spinner: streak"), "-")
    assert "Totals for 6 of 6 students" in midterm.grade(list(rows.values()))


def test_choices_that_fit_a_sibling_directory_are_refused(exam):
    exam.quiz(*(f"{{family: die, id: q{index}, as: choice}}" for index in range(12)))
    for name in ("other", "handed-out"):
        exam.out = exam.directory / name
        exam.make("--seed", name)
    rows = {key["student"]: {"student": key["student"]} for key in exam.key()}
    for key in exam.key():
        rows[key["student"]][f"{key['problem']}: low"] = key["answer"]
    assert "mean 12 out of 12" in exam.grade(list(rows.values()))
    exam.out = exam.directory / "other"
    assert f"but 36 do in {exam.directory / 'handed-out'}" in exam.refused(list(rows.values()))


def test_numbers_are_parsed_in_the_language_of_the_quiz(exam):
    exam.write("quiz.yml", "title: Quiz 1\nlanguage: de\nproblems: [die, {family: die, id: again, points: 2}]")
    exam.make()
    rows = exam.rows()
    for key in exam.key():
        assert key["answer"] == key["decimal"].replace(".", ",")
        row = next(row for row in rows if row["paper"] == key["paper"])
        row[f"{key['number']}. {key['problem']}: low"] = key["answer"]
    exam.grade(rows)
    assert exam.totals() == ["3"] * 3
    assert exam.record().heading.language.code == "de"
