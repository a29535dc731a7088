"""Cell values and size limits in XLSX, XLS and ODS workbooks."""

import datetime

import pytest

from quizgen.core.errors import QuizgenError
from quizgen.tabular.table_io import parse_table
from tests.tabular.workbook_builders import BUILDERS, ERROR, Formatted, package_ods

DATE = Formatted(datetime.date(2027, 5, 13), "d-mmm", "13-May")


@pytest.mark.parametrize("file_format", BUILDERS)
def test_workbook_cells_keep_their_kind_and_row_number(file_format):
    row = ["5/13", Formatted(0.385, "0%", "39%"), Formatted(4 / 19, "# ?/?", "1/5"), 1e-7, None, DATE, ERROR, True]
    table = parse_table(BUILDERS[file_format]({"A": [[], [], row]}), "answers", lambda texts: 0)
    assert table.rows[0].number == 3
    assert [cell[:2] for cell in table.rows[0].cells] == [
        ("5/13", "text"),
        ("0.385", "number"),
        ("0.210526315789474", "number"),
        ("0.0000001", "number"),
        ("", "text"),
        ("2027-05-13", "date"),
        ("#DIV/0!", "error"),
        ("TRUE", "text"),
    ]


def build_ods_row(cells_xml, repeat_count=1):
    row = f'<table:table-row table:number-rows-repeated="{repeat_count}">{cells_xml}</table:table-row>'
    return package_ods(f'<table:table table:name="A">{row}</table:table>')


def test_ods_formulas_comments_and_repeated_cells():
    data = build_ods_row(
        '<table:table-cell table:formula="of:=2/7"/>'
        '<table:table-cell table:formula="of:=1/4" office:value-type="float" office:value="0.25"/>'
        '<table:table-cell table:number-columns-repeated="2" office:value-type="string">'
        "<office:annotation><text:p>comment</text:p></office:annotation>"
        "<text:p>Ann<text:s/><text:span>Lee</text:span></text:p></table:table-cell>",
        repeat_count=2,
    )
    expected = [("=2/7", "error"), ("0.25", "number"), ("Ann Lee", "text"), ("Ann Lee", "text")]
    assert [[cell[:2] for cell in row.cells] for row in parse_table(data, "a", lambda texts: 0).rows] == [expected] * 2


@pytest.mark.parametrize(
    ("row_count", "column_count", "limit"),
    [(10**9, 1, "50,000 rows"), (1, 10**9, "2,000 columns"), (1_001, 2_000, "2,000,000 cells")],
)
def test_ods_repetition_past_a_limit_is_rejected(row_count, column_count, limit):
    cell = f'<table:table-cell table:number-columns-repeated="{column_count}"><text:p>a</text:p></table:table-cell>'
    with pytest.raises(QuizgenError, match=f"limit of {limit}"):
        parse_table(build_ods_row(cell, row_count), "a", lambda texts: 0)
