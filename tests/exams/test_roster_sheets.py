"""Rosters that span several sheets."""

import pytest

from quizgen.core.errors import QuizgenError
from quizgen.exams.roster import read_roster
from quizgen.exams.roster_columns import ColumnSelection
from tests.tabular.workbook_builders import BUILDERS, build_xlsx

MORNING = [["id", "name", "email"], ["01", "Ada Example", "ada@example.org"], ["02", "Ben Sample", "ben@example.org"]]
AFTERNOON = [["id", "name"], ["03", "Cy Specimen"], ["04", "Di Model"]]


@pytest.fixture
def read_workbook(tmp_path):
    def read_workbook(sheets, /, hidden=(), build=build_xlsx, **selection):
        (tmp_path / "roster").write_bytes(build(sheets, hidden))
        return read_roster(tmp_path / "roster", ColumnSelection(**selection))

    return read_workbook


def get_ids(roster):
    return [entry.student.id for entry in roster.entries]


@pytest.mark.parametrize("file_format", BUILDERS)
def test_every_sheet_of_students_is_read_in_order_and_others_are_named(read_workbook, file_format):
    sheets = {"Notes": [["Print on both sides"]], "Afternoon": AFTERNOON, "Morning": MORNING, "Empty": []}
    roster = read_workbook(sheets, build=BUILDERS[file_format])
    assert get_ids(roster) == ["03", "04", "01", "02"]
    assert "2 on `Afternoon` and 2 on `Morning`" in roster.notes[0]
    assert "`Notes`" in roster.notes[1]


@pytest.mark.parametrize(
    "rows",
    [
        [["Student ID", "Name"], [2, "Sample, Ben"], [1, "Example, Ada"]],
        [["Name", "Mark"], ["Ben Sample", 7]],
        [["Email", "Mark"], ["ben@example.org", 7]],
        [["02", "Ben Sample"]],
    ],
)
def test_student_on_two_sheets_is_listed_once(read_workbook, rows):
    roster = read_workbook({"Marks": rows, "Morning": MORNING})
    assert [entry.student[:2] for entry in roster.entries] == [("01", "Ada Example"), ("02", "Ben Sample")]
    assert "2 different students" in roster.notes[0]


def test_fields_of_one_student_are_merged_across_sheets(read_workbook):
    ada, _ = read_workbook({"Morning": MORNING, "Groups": [["id", "section"], ["01", "B"]]}).entries
    assert (ada.student, ada.identity) == (("01", "Ada Example", "B"), {"email": "ada@example.org"})


def test_namesakes_with_different_ids_are_two_students(read_workbook):
    assert get_ids(read_workbook({"A": MORNING, "B": [["id", "name"], ["09", "Ada Example"]]})) == ["01", "02", "09"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([["id", "name"], ["1", "Cy Specimen"]], ":2: `1` is Cy Specimen here, but Ada Example on another sheet"),
        ([["login", "name"], ["ada", "Ada Example"]], ":2: Ada Example has the id `ada` here"),
        ([["name"], ["Cy Specimen"]], ":2: `Cy Specimen` is only on this sheet, which has no column of ids"),
        (AFTERNOON[1:], ":1: `03` is only on this sheet, which has no header"),
        ([["03", "Cy Specimen", "cy@example.org"]], ":1: No column is headed"),
        ([*AFTERNOON, [None, "Ed Case"]], ":4: There is no id in row 4"),
    ],
)
def test_ambiguous_sheet_is_rejected_with_a_choice(read_workbook, rows, message):
    sheets = {"Morning": MORNING, "Other": rows}
    with pytest.raises(QuizgenError, match=rf"\[Other\]{message}.*`Morning` and `Other`. Choose with `--sheet"):
        read_workbook(sheets)
    assert get_ids(read_workbook(sheets, sheets=["morning"])) == ["01", "02"]


def test_repeated_name_on_sheets_without_ids_is_rejected(read_workbook):
    sheets = {"A": [["name"], ["Ann Lee"], ["Bo Kim"]], "B": [["name"], ["Cy Specimen"]]}
    assert get_ids(read_workbook(sheets)) == ["Ann Lee", "Bo Kim", "Cy Specimen"]
    with pytest.raises(QuizgenError, match="`Ann Lee` is also on another sheet"):
        read_workbook({**sheets, "B": [*sheets["B"], ["Ann Lee"]]})


@pytest.mark.parametrize("file_format", BUILDERS)
def test_hidden_sheet_with_other_students_needs_a_choice(read_workbook, file_format):
    sheets, options = {"Morning": MORNING, "Old": AFTERNOON}, {"hidden": ["Old"], "build": BUILDERS[file_format]}
    with pytest.raises(QuizgenError, match=r"`03` is only on this sheet, which is hidden.*`Old` \(hidden\)"):
        read_workbook(sheets, **options)
    assert get_ids(read_workbook(sheets, **options, sheets=["Morning", "Old"])) == ["01", "02", "03", "04"]
    assert get_ids(read_workbook({**sheets, "Old": MORNING[:2]}, **options)) == ["01", "02"]


def test_unknown_sheet_name_is_rejected(read_workbook):
    with pytest.raises(QuizgenError, match=r"no sheet `Evening` with data\. The sheets are `Morning`"):
        read_workbook({"Morning": MORNING}, sheets=["Evening"])


def test_make_issues_a_paper_to_the_students_of_both_sheets(course):
    (course.directory / "roster.csv").write_bytes(build_xlsx({"Morning": MORNING, "Afternoon": AFTERNOON}))
    assert "4 papers" in course.make()
