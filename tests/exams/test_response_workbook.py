"""`responses.xlsx`, read back by an independent library."""

import datetime

import openpyxl
import pytest

from tests.exams.course import CLASS

pytestmark = pytest.mark.slow


def load_sheet(course, name="responses.xlsx"):
    return openpyxl.load_workbook(course.out / name).active


def write_cells(course, **cells):
    sheet = load_sheet(course)
    for address, value in cells.items():
        sheet[address] = value
        if isinstance(value, datetime.date):
            sheet[address].number_format = "d-mmm"
    sheet.parent.save(course.out / "responses.xlsx")
    return (course.out / "responses.xlsx").read_bytes()


def test_workbook_has_a_row_per_paper_with_empty_text_cells(course):
    course.make()
    sheet = load_sheet(course)
    header, *rows = sheet.values
    assert header == ("paper", "student", "name", "1. die: low", "2. again: low")
    assert [row[1:] for row in rows] == [(*student.split(","), None, None) for student in CLASS]
    assert {cell.number_format for row in sheet for cell in row} == {"@"}
    assert (sheet.freeze_panes, len(sheet.parent.worksheets)) == ("D2", 1)


def test_formula_like_name_is_written_as_text(course):
    names = ["=1+1", "@SUM(A1)", "-2", "<r>&</r>", "http://example.edu"]
    course.roster(*(f"+{number},{name}" for number, name in enumerate(names)))
    course.make()
    cells = load_sheet(course)["C"][1:]
    assert [(cell.value.strip(), cell.data_type) for cell in cells] == [(name, "s") for name in names]
    assert [row["name"] for row in course.key()[:6:2]] == ["'=1+1", "'@SUM(A1)", "'-2"]
    assert course.key()[0]["student"] == "'+0"


def test_filled_workbook_with_all_rows_and_columns_is_not_rewritten(course):
    course.make()
    saved_bytes = write_cells(course, D2="5/13")
    course.roster(*CLASS[1:])
    assert "left as it is" in course.make()
    assert course.files()["responses.xlsx"] == saved_bytes


def test_answers_are_migrated_to_a_new_layout_by_paper_and_problem(course):
    course.make()
    date = datetime.datetime(2027, 5, 13)
    saved_bytes = write_cells(course, D2="5/13", E2=0.385, D3=date, D4="dropped", F1="notes", F3="ask her")
    course.roster("7,Late Comer", *CLASS[:2])
    course.quiz("{family: die, id: first}", "die")
    assert "carried over" in course.make("--retake", "417")
    assert [row[1:2] + row[3:] for row in load_sheet(course).values] == [
        ("student", "1. first: low", "2. die: low", "again: low", "notes"),
        ("7", None, None, None, None),
        ("00417", "(not given)", "5/13", 0.385, None),
        ("00417", None, None, None, None),
        ("00522", None, date, None, "ask her"),
        ("01093", None, "dropped", None, None),
    ]
    assert course.files()["responses-before-1.xlsx"] == saved_bytes
    course.quiz("{family: die, id: again}", "die")
    course.make()
    assert load_sheet(course)["D3"].value == 0.385
    assert course.files()["responses-before-1.xlsx"] == saved_bytes


def test_unreadable_workbook_is_backed_up(course):
    course.make()
    (course.out / "responses.xlsx").write_bytes(b"PK\x03\x04 an evening's work")
    assert "responses-before-1.xlsx" in course.make()
    assert course.files()["responses-before-1.xlsx"].endswith(b"an evening's work")


def test_answers_on_a_second_sheet_are_migrated_to_a_new_layout(course):
    course.make()
    sheet = load_sheet(course)
    sheet["D2"] = "5/13"
    second_sheet = sheet.parent.create_sheet("Problem 2")
    second_sheet.append(["paper", sheet["E1"].value])
    second_sheet.append([sheet["A2"].value, "1/2"])
    sheet.parent.save(course.out / "responses.xlsx")
    course.roster(*CLASS, "7,Late Comer")
    assert "carried over" in course.make()
    assert [row[3:] for row in load_sheet(course).values][1:] == [("5/13", "1/2"), *[(None, None)] * 3]
