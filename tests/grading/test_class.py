"""End-to-end grading: student matching, retakes, quiz edits and the gradebook."""

import openpyxl
import pytest

from tests.exams.course import CLASS, DIE, WRONG_DIE
from tests.grading.exam import ANH, FIRST, JOSE, PAT, SECOND, Exam

pytestmark = pytest.mark.slow


def test_make_fill_in_grade_correct_and_regrade(tmp_path, quizgen):
    exam = Exam(tmp_path, quizgen)
    exam.family(WRONG_DIE)
    exam.make()
    sides = {(student, problem): params["sides"] for (student, _, problem), params in exam.numbers().items()}
    path = exam.out / "responses.xlsx"
    book = openpyxl.load_workbook(path)
    # José answers the question as asked, Ánh matches the faulty key, and Pat makes the known mistake.
    for row, faces in zip(list(book.active.rows)[1:], (2, 3, 1), strict=True):
        for cell, problem in zip(row[3:], ("die", "again"), strict=True):
            cell.value = f"{faces}/{sides[row[1].value, problem]}"
    book.active["E4"] = "no idea"
    book.save(path)

    assert "1 unreadable" in exam.grade(path)
    assert exam.totals() == ["0", "3", ""]
    assert exam.marks(PAT) == [("mistake", "0"), ("unreadable", "")]
    exam.decide("0.5")
    exam.grade(path)
    assert exam.totals() == ["0", "3", "0.5"]
    assert "No earlier mark has changed" in exam.grade(path)

    exam.family(DIE)
    exam.make("--correct")
    output = exam.grade(path)
    assert exam.totals() == ["3", "0", ""]
    assert "00417 (José Müller): 0 → 3, as the key was corrected for `die: low` and `again: low`." in output
    assert "00522 (Nguyễn Thị Ánh): 3 → 0" in output
    assert "the score 0.5 for 01093, `2. again: low`, since the key or the points have changed" in output
    exam.decide("0")
    exam.grade(path)
    assert exam.totals() == ["3", "0", "0"]
    assert sorted(row["score"] for row in exam.table("decisions.csv")) == ["0", "0.5"]


def test_report_keeps_the_last_changes(exam):
    rows = exam.rows()
    exam.grade(rows)
    rows[0][FIRST] = "0.9"
    exam.grade(rows)
    exam.grade(rows)
    assert "<td>3<td>2<td>the answer was retyped" in (exam.out / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("selected", ["paper", "student", "name"])
def test_one_column_is_enough_to_find_a_student(exam, selected):
    rows = [{key: row[key].lower().lstrip("0") for key in (SECOND, selected, FIRST)} for row in exam.rows()]
    rows[0][SECOND] = "0.9"
    exam.grade(rows[::-1])
    assert exam.totals() == ["1", "3", "3"]


@pytest.mark.parametrize("id_text", ["1,093", "1.093", "1 093", "1093.0"])
def test_id_may_be_shown_as_a_number(exam, id_text):
    exam.grade([{**exam.rows()[2], "student": id_text}])
    assert exam.totals() == ["", "", "3"]


def test_paper_code_overrides_rounded_id(exam):
    exam.grade([{**row, "student": "1.23457E+11"} for row in exam.rows()])
    assert exam.totals() == ["3", "3", "3"]


@pytest.mark.parametrize(
    ("column", "text", "message"),
    [
        ("paper", None, "which was issued to 00522"),
        ("paper", "ZZZZZ", "which was issued to nobody"),
        ("student", "418", "not on the roster"),
        ("name", None, "but the name of 00522"),
    ],
)
def test_row_with_inconsistent_identity_needs_review(exam, column, text, message):
    rows = exam.rows()
    rows[0][column] = text or rows[1][column]
    assert message in exam.grade(rows)
    assert exam.totals() == ["", "3", "3"]


def test_unknown_missing_and_repeated_students_are_listed(exam):
    jose, anh, _ = exam.rows()
    rows = [jose, {**jose, FIRST: "0.9"}, {**anh, FIRST: "", SECOND: ""}, {"student": "99", FIRST: "1/2"}]
    output = exam.grade(rows)
    assert "1 repeated and 2 absent" in output
    assert "Rows 2 and 3 are theirs" in output
    assert "Unknown student: the answers in row 5" in output
    assert exam.totals() == ["", "", ""]
    assert exam.marks(ANH) == [("absent", "")] * 2
    exam.decide("2", "0")
    exam.grade(rows)
    assert exam.totals() == ["2", "0", ""]
    assert "since the answer has changed" in exam.grade(exam.rows())
    assert exam.totals() == ["3", "3", "3"]


def test_latest_attempt_with_answers_counts(exam):
    exam.make("--retake", JOSE, "--retake", ANH)
    rows = exam.rows()
    rows[1][SECOND] = "0.9"
    rows[3] |= {FIRST: "", SECOND: ""}
    assert "has no answers to their retake" in exam.grade(rows[::-1])
    assert exam.totals() == ["1", "3", "3"]
    selected = [
        (row["attempt"], row["counts"], row["total"]) for row in exam.table("marks.csv") if row["student"] == JOSE
    ]
    assert selected == [("1", "no", "3")] * 2 + [("2", "yes", "1")] * 2
    assert "does not say which paper" in exam.grade([{**rows[0], "paper": ""}, rows[4]])
    assert exam.totals() == ["", "", "3"]


def test_dropped_student_is_marked_but_not_in_the_gradebook(exam):
    rows = exam.rows()
    exam.roster(CLASS[1])
    exam.make()
    output = exam.grade(rows[:2])
    assert "00417 (José Müller) is no longer on the roster" in output
    assert PAT not in output
    assert (exam.totals(), exam.marks()) == (["3"], [("right", "1"), ("right", "2")])


def test_problem_added_later_is_not_scored_zero(exam):
    old = exam.rows()
    exam.grade(old)
    exam.quiz("{family: die, id: extra}", "die", "{family: die, id: again, points: 2}")
    exam.make()
    exam.grade(old)
    assert exam.marks() == [("added", ""), ("right", "1"), ("right", "2")]
    rows = exam.rows()
    rows[0]["1. extra: low"], rows[1]["1. extra: low"] = "", "-"
    exam.grade(rows)
    assert exam.totals() == ["", "3", "4"]


def test_added_problem_needs_review_except_for_late_enrolment(exam):
    exam.quiz("die", "{family: die, id: again, points: 2}", "{family: die, id: extra}")
    exam.roster(*CLASS, "7,Late Comer", "8,Later Still")
    exam.make()
    exam.make()
    rows = exam.rows()
    for row in rows[:4]:
        row["3. extra: low"] = ""
    assert "3 added" in exam.grade(rows)
    assert exam.totals() == ["", "", "", "3", "4"]


def test_temporarily_withdrawn_problem_needs_review(exam):
    exam.quiz("die")
    exam.make()
    exam.quiz("die", "{family: die, id: again, points: 2}")
    exam.make()
    jose, *others = exam.rows()
    exam.grade([{**jose, SECOND: ""}, *others])
    assert exam.marks() == [("right", "1"), ("added", "")]


def test_part_added_by_correction_needs_review(exam):
    exam.family(
        DIE.replace("[[low]]", "[[low]] And of more? [[high]]")
        .replace("<= 2)", "<= 2)\nhigh = P(die(sides) > 2)")
        .replace("mistake(", "high = 1 - low\nmistake(")
    )
    exam.make("--correct")
    jose, *others = exam.rows()
    exam.grade([{**jose, "1a. die: low": "", "1b. die: high": ""}, *others])
    assert exam.marks()[:2] == [("blank", "0"), ("added", "")]


def test_earlier_attempt_without_problem_needs_review(exam):
    exam.make("--retake", JOSE)
    exam.quiz("die", "{family: die, id: again, points: 2}", "{family: die, id: extra}")
    exam.make()
    first, _, *others = exam.rows()
    assert "lacks `extra`" in exam.grade([first, *others])
    assert exam.totals() == ["", "4", "4"]


def test_removed_problem_is_excluded_from_totals(exam):
    rows = exam.rows()
    exam.quiz("{family: die, id: again, points: 2}")
    exam.make()
    assert f"no such part: `{FIRST}`" in exam.grade(rows)
    assert exam.totals() == ["2", "2", "2"]


def test_several_students_can_share_one_version(tmp_path, quizgen):
    exam = Exam(tmp_path, quizgen)
    exam.make("--versions", "3")
    one, two, three = exam.rows()
    exam.grade([one, two])
    assert exam.totals() == ["3", "3", ""]
    assert "Give each person their own id or name" in exam.grade([one, one])
    exam.grade(
        [
            {**one, "name": "Ada"},
            {**one, "name": "Ben", FIRST: "0.9"},
            {**two, "paper": "2", "student": "s77", "name": "Ada"},
            {**two, "name": "Cy", "id": "1"},
            {**two, "name": "Di", "student": "1"},
            {**three, "name": "Ed", FIRST: "", SECOND: ""},
            {**three, FIRST: "", SECOND: ""},
        ]
    )
    totals = {row["SIS User ID"]: row["Quiz 1"] for row in exam.table("gradebook.csv")}
    assert totals == {"Ada": "3", "Ben": "2", "s77": "3", "1": "3"}
    assert [row["student"] for row in exam.table("marks-missing.csv")] == ["Di", "Ed"]


@pytest.mark.parametrize(
    ("header", "student", "expected"),
    [
        ("id,name", "007,Ada", ["Ada", "", "007", "", ""]),
        ("Student,ID,SIS User ID,SIS Login ID,Section", '"Ex, Ada",31,007,ada,A', ["Ex, Ada", "31", "007", "ada", "A"]),
        ("Student,ID,SIS Login ID,Section", '"Ex, Ada",31,ada,A', ["Ex, Ada", "31", "", "ada", "A"]),
        (
            "Student,ID,Section",
            'Points Possible,,\n"Ex, Ada",31,A\n"Student, Test",9,A',
            ["Ex, Ada", "31", "", "", "A"],
        ),
        ("Student,ID,Section,Quiz 1 (881)", '"Ex, Ada",31,A,', ["Ex, Ada", "31", "", "", "A"]),
        ("LastName,FirstName,ID,Section", "Points Possible,,,\nEx,Ada,31,A", ["Ada Ex", "31", "", "", "A"]),
        ("Student,ID,Section", "Ada,007,A", ["Ada", "", "007", "", "A"]),
        (
            "First name,Last name,ID number,Institution,Email address",
            "Ada,Ex,007,,ada@example.org",
            ["Ada Ex", "", "007", "ada@example.org", ""],
        ),
    ],
)
def test_gradebook_preserves_lms_identity_columns(tmp_path, quizgen, header, student, expected):
    exam = Exam(tmp_path, quizgen)
    exam.roster(student, header=header)
    exam.make()
    exam.grade(exam.rows())
    (row,) = exam.table("gradebook.csv")
    assert list(row) == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Quiz 1"]
    assert list(row.values()) == [*expected, "3"]


def test_gradebook_fills_missing_id_with_placeholder(tmp_path, quizgen):
    exam = Exam(tmp_path, quizgen)
    exam.roster("1,Ada,ada@example.org", "2,Ben,", header="id,name,email")
    exam.make()
    exam.grade(exam.rows())
    assert [row["SIS Login ID"] for row in exam.table("gradebook.csv")] == ["ada@example.org", "(none)"]


def test_gradebook_has_no_row_that_could_erase_a_mark(exam):
    jose, anh, _ = exam.rows()
    output = exam.grade([{**jose, FIRST: "0.9", SECOND: "0.8"}, {**anh, SECOND: "?"}])
    assert [(row["SIS User ID"], row["Quiz 1"]) for row in exam.table("gradebook.csv")] == [(JOSE, "0")]
    missing = [(row["student"], row["waiting for"]) for row in exam.table("marks-missing.csv")]
    assert missing == [(ANH, "unreadable (2)"), (PAT, "absent")]
    assert "leaves out 2 students without a total, listed in marks-missing.csv" in output
    exam.grade(exam.rows())
    assert (len(exam.table("gradebook.csv")), exam.table("marks-missing.csv")) == (3, [])


def test_names_typed_for_versions_survive_make(tmp_path, quizgen):
    exam = Exam(tmp_path, quizgen)
    exam.make("--versions", 2)
    row = exam.rows()[0]
    sheet = openpyxl.load_workbook(exam.out / "responses.xlsx").active
    sheet["C2"], sheet["D2"], sheet["E2"] = "Ada Example", row[FIRST], row[SECOND]
    sheet.append([row["paper"], row["student"], "Ben Absent"])
    sheet.parent.save(exam.out / "responses.xlsx")
    assert "left as it is" in exam.make("--versions", 2)
    exam.make("--versions", 3)
    exam.grade(exam.out / "responses.xlsx")
    assert [(row["Student"], row["Quiz 1"]) for row in exam.table("gradebook.csv")] == [("Ada Example", "3")]
    assert [row["name"] for row in exam.table("marks-missing.csv")] == ["Ben Absent"]


def test_student_typed_beside_another_paper_survives_make(exam):
    row = exam.rows()[0]
    sheet = openpyxl.load_workbook(exam.out / "responses.xlsx").active
    sheet["B2"], sheet["D2"], sheet["E2"] = ANH, row[FIRST], row[SECOND]
    sheet.parent.save(exam.out / "responses.xlsx")
    exam.roster(*CLASS, "02000,Late Student")
    exam.make()
    exam.grade(exam.out / "responses.xlsx")
    waiting = {row["student"]: row["waiting for"] for row in exam.table("marks-missing.csv")}
    assert (waiting.get(JOSE), waiting.get(ANH)) == ("absent", "mismatch")
