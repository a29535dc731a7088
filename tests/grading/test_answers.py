"""Tables and answers as spreadsheets save them."""

import csv
import datetime

import openpyxl
import pytest
import xlsxwriter
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from quizgen.answers.number_parser import grade_response
from quizgen.answers.numeric import Part
from quizgen.core.rational import Fraction
from quizgen.grading.date_detection import is_date
from tests.grading.exam import FIRST, SECOND, Exam

DATES = (
    "13-May|May-13|13-May-27|13. Mai|13 mai|mai-13|13-mag|May 13, 2027|Thursday, May 13, 2027|5/13/2027|13/05/2027|"
    "5/13/27|2027-05-13|2027-05-13 00:00:00|2027-05-13T00:00:00|2027/5/13|13.05.2027|13.5.27|13.05.|13.05|05.12|05/13|"
    "13/05|5/2013|5-13|5月13日|13 мая|20270513|46520|46520.0|13271|5:13"
)


@pytest.mark.parametrize("kind", ["number", "money"])
def test_date_formats_are_never_scored(kind):
    part = Part("x", Fraction(5, 13), kind)
    for text in DATES.split("|"):
        assert is_date(text, part, is_known=False) or grade_response(part, text).name == "unreadable", text
    for text in ("5/13", "13/5", "0.05", "0.5.", "12.05", "1.200.500", "1/36", "1/1296", "46656.5", "12345", "2027"):
        assert not is_date(text, part, is_known=False), text


@pytest.fixture
def fixed_key_exam(tmp_path, quizgen):
    """Every first key is 2/7."""
    exam = Exam(tmp_path, quizgen)
    exam.quiz("{family: die, set: {sides: [7]}}", "{family: die, id: again, points: 2}")
    exam.make()
    return exam


def test_text_answers_get_expected_verdicts(fixed_key_exam):
    rows = fixed_key_exam.rows()
    for text, expected in {
        "28,6 %": ("right", "1"),
        "=2/7": ("right", "1"),
        "'2/7": ("right", "1"),
        "1/7": ("mistake", "0"),
        "0.5": ("wrong", "0"),
        "": ("blank", "0"),
        "-": ("blank", "0"),
        "0.29": ("rough", ""),
        "28.6": ("unreadable", ""),
        "07-Feb": ("unreadable", ""),
        "02/07": ("unreadable", ""),
        "=A1/B1": ("unreadable", ""),
        "#DIV/0!": ("unreadable", ""),
        "9" * 5000: ("unreadable", ""),
    }.items():
        rows[0][FIRST] = text
        fixed_key_exam.grade(rows)
        assert fixed_key_exam.marks()[0] == expected, text
        assert fixed_key_exam.totals()[0] == {"1": "3", "0": "2", "": ""}[expected[1]]


def test_workbook_cells_get_expected_verdicts(fixed_key_exam):
    path = fixed_key_exam.out / "responses.xlsx"
    book = openpyxl.load_workbook(path)
    for value, style, expected in [
        (0.286, "0%", "right"),
        (2 / 7, "# ?/?", "right"),
        (0.29, "0.0%", "rough"),
        (datetime.date(2027, 2, 7), "d-mmm", "unreadable"),
        (datetime.time(2, 7), "h:mm", "unreadable"),
        ("=2/7", "General", "unreadable"),
        (True, "General", "unreadable"),
    ]:
        book.active["D2"].value, book.active["D2"].number_format = value, style
        book.save(path)
        fixed_key_exam.grade(path)
        assert fixed_key_exam.marks()[0][0] == expected, value


def test_formula_is_scored_only_with_cached_value(fixed_key_exam):
    with xlsxwriter.Workbook(fixed_key_exam.directory / "typed.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["student", SECOND, FIRST])
        for row, (student, value) in enumerate([(417, 2 / 7), (522, 0), (1093, "")], 1):
            sheet.write_row(row, 0, [student, "-"])
            sheet.write_formula(row, 2, "=2/7", None, value)
    assert "This formula has no value" in fixed_key_exam.grade(fixed_key_exam.directory / "typed.xlsx")
    assert fixed_key_exam.totals() == ["1", "", ""]


def test_empty_column_needs_review(exam):
    exam.grade([{**row, SECOND: ""} for row in exam.rows()])
    assert exam.marks() == [("right", "1"), ("untyped", "")]


@pytest.mark.parametrize(("separator", "encoding"), [(";", "utf-8-sig"), ("\t", "utf-16"), (",", "utf-8")])
def test_delimiter_encoding_and_order_do_not_change_outputs(exam, separator, encoding):
    rows = exam.rows()
    rows[1][FIRST] = "0,9"
    exam.grade(rows)
    clean = exam.files()
    path = exam.save([{key.upper(): row[key] for key in reversed(row)} for row in rows[::-1]], delimiter=separator)
    path.write_text(f"Quiz 1 answers\n\n{path.read_text(encoding='utf-8')}\n{separator * 4}\n", encoding=encoding)
    exam.grade(path)
    assert exam.files() == clean


def test_ambiguous_tables_are_rejected(exam):
    rows = exam.rows()
    assert "holds no answers" in exam.refused(exam.out / "responses.xlsx")
    assert "No column is headed as a part" in exam.refused(exam.directory / "roster.csv")
    assert "No column says whose" in exam.refused([{FIRST: "1/2"}])
    assert "another quiz" in exam.refused([{**row, "paper": "ZZZZZ"} for row in rows])
    assert "Columns 4 and 6 are each headed" in exam.refused([{**row, "die: low": "0.9"} for row in rows])
    unquoted = exam.write("typed.csv", f"student,{FIRST},{SECOND}\n417,0,25,0,5")
    assert "typed.csv:2: This row has more cells" in exam.refused(unquoted)
    assert "cannot be read" in exam.refused(exam.directory / "missing.csv")
    assert "Grading writes this file" in exam.refused(exam.out / "marks.csv")


@pytest.mark.slow
def test_no_table_of_responses_or_decisions_gives_a_traceback(exam, quizgen):
    exam.make("--retake", "417")
    versions = Exam(exam.directory / "versions", quizgen)
    versions.make("--versions", "2")
    rows = [*exam.rows(), *versions.rows()]
    edge_cases = [
        "",
        "-",
        "1",
        "2",
        "0.5",
        "50%",
        "1/0",
        "1e999",
        "13-May",
        "total",
        "٣",
        "²",
        '"',
        "=1",
        "a1-k1",
        FIRST,
    ]
    cell = st.sampled_from([*edge_cases, *(text for row in rows for text in row.values() if text)]) | st.text(
        max_size=8
    )

    def table_strategy(headings):
        row = st.lists(cell, min_size=len(headings) - 1, max_size=len(headings))
        return st.tuples(st.just(headings) | st.permutations([*headings, "id"]) | row, st.lists(row, max_size=5))

    def write_table(path, header, body):
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([header, *body])

    statuses = set()

    @settings(max_examples=150, suppress_health_check=list(HealthCheck))
    @given(
        st.sampled_from([exam, versions]),
        table_strategy(list(rows[0])),
        st.lists(st.sampled_from([list(row.values()) for row in rows]), max_size=4),
        st.none() | table_strategy(["student", "question", "score"]),
        st.just(b"") | st.binary(max_size=6),
    )
    def check_exit_status(course, table, valid_rows, decisions, tail):
        path = exam.directory / "typed.csv"
        write_table(path, table[0], table[1] + valid_rows)
        path.write_bytes(path.read_bytes() + tail)
        (course.out / "decisions.csv").unlink(missing_ok=True)
        if decisions:
            write_table(course.out / "decisions.csv", *decisions)
        statuses.add(quizgen("grade", course.out, path).status)

    check_exit_status()
    assert statuses == {0, 1}


def test_fraction_rounded_by_csv_export_needs_review(tmp_path, quizgen):
    exam = Exam(tmp_path, quizgen)
    exam.quiz("{family: die, set: {sides: [19, 21]}}")
    exam.make()
    shown = [{**row, FIRST: text} for row, text in zip(exam.rows(), (" 1/9", " 1/8", "2/18"), strict=True)]
    assert "fraction format" in exam.grade(shown)
    assert exam.totals() == ["", "0", "0"]
    book = openpyxl.load_workbook(exam.out / "responses.xlsx")
    book.active["D2"] = "1/9"
    book.save(exam.out / "responses.xlsx")
    exam.grade(exam.out / "responses.xlsx")
    assert exam.marks() == [("wrong", "0")]
