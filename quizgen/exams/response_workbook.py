"""Build and update `responses.xlsx`, which has a row for each paper, a column for each part, and no keys."""

import datetime
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

lazy import xlsxwriter

from quizgen.answers.labels import list_part_labels
from quizgen.core.errors import QuizgenError
from quizgen.exams.issue_record import IssuedPaper, IssueRecord, StoredPart
from quizgen.exams.paper_layout import compute_common_numbers
from quizgen.tabular.cells import EMPTY, Cell, Table, TableRow, normalize_text
from quizgen.tabular.table_io import parse_table

RESPONSES_NAME = "responses.xlsx"
NOT_GIVEN = "(not given)"
"""The text of each cell for a problem that a paper does not have."""

GUIDE_SUFFIX = " is problem"
"""The end of a guide column's heading, which starts with the problem's id."""

_IDENTITY_HEADINGS = ("paper", "student", "name", "section")
_CREATED = datetime.datetime(2000, 1, 1)  # The same record gives the same bytes.
_ANSWER_WIDTH = 16
_GUIDE_WIDTH = 13
type _Grid = list[list[Cell]]


class AnswerColumn(NamedTuple):
    """The column of one part. `problem` is the problem's id, and `problem_number` and `letter` are as printed.

    `problem_number` is empty if it differs between papers.
    """

    problem: str
    part: str
    problem_number: str = ""
    letter: str = ""

    @property
    def number(self) -> str:
        """The printed number of the part, such as `4b`, or an empty string if it differs between papers."""
        label = f"({self.letter})" if self.letter[:1].isdigit() else self.letter  # Part 1 of problem 4 is not 41.
        return self.problem_number and self.problem_number + label

    @property
    def heading(self) -> str:
        """The column heading, such as `4b. odds-table: stake`, or `(b) odds-table: stake` without a number."""
        prefix = f"{self.number}. " if self.number else f"({self.letter}) " if self.letter else ""
        return f"{prefix}{self.problem}: {self.part}"


class WorkbookUpdate(NamedTuple):
    """The new `data`, or None to keep the existing file, which `needs_backup` if the user has edited it."""

    data: bytes | None
    needs_backup: bool = False
    is_merged: bool = False


def build_answer_columns(record: IssueRecord) -> list[AnswerColumn]:
    """Return a column for each part that any current paper has, in the order of the quiz file."""
    parts: dict[str, dict[str, StoredPart]] = {problem: {} for problem in record.problems}
    for _, paper in record.iterate_papers():
        for item in paper.items:
            parts.get(item.problem, {}).update({part.name: part for part in item.variant.parts})
    numbers = compute_common_numbers(record)
    return [
        AnswerColumn(problem, name, str(numbers[problem] or ""), label)
        for problem, parts_by_name in parts.items()
        for name, label in zip(parts_by_name, list_part_labels(list(parts_by_name.values())), strict=True)
    ]


def is_guide_heading(heading: str) -> bool:
    """Return whether `heading` is that of a guide column, which shows a problem's printed number on each paper."""
    return heading.endswith(GUIDE_SUFFIX)


def strip_heading_number(heading: str) -> str:
    """Return `heading` without its number, which changes when the quiz gains or loses a problem."""
    key = re.sub(r"^(\d+[^\s.]*\.|\([^\s()]+\)) ", "", normalize_text(heading))
    return key.lower() if key.lower() in _IDENTITY_HEADINGS else key


def _count_known_headings(texts: list[str]) -> int:
    return len({text.lower() for text in texts} & set(_IDENTITY_HEADINGS))


def update_workbook(
    record: IssueRecord, previous_record: IssueRecord | None, existing_data: bytes | None
) -> WorkbookUpdate:
    """Return the workbook for `record`, with everything that was typed into `existing_data` carried over."""
    blank, previous_blank = _build_blank_grid(record), _build_blank_grid(previous_record or record)
    if existing_data is None or existing_data == _serialize_grid(previous_blank):
        return WorkbookUpdate(_serialize_grid(blank))
    with suppress(QuizgenError):
        table = parse_table(existing_data, RESPONSES_NAME, _count_known_headings)
        if "paper" in map(strip_heading_number, table.headings):
            if _has_all_cells(table, blank, previous_blank):
                return WorkbookUpdate(None)
            grid = _merge_table(table, blank, previous_record or record)
            return WorkbookUpdate(_serialize_grid(grid), needs_backup=True, is_merged=True)
    return WorkbookUpdate(_serialize_grid(blank), needs_backup=True)


def _build_blank_grid(record: IssueRecord) -> _Grid:
    """A guide column precedes the columns of each problem whose printed number differs between papers."""
    identity_count = 4 if any(enrollment.student.section for enrollment in record.enrolled) else 3
    problem_by_heading: dict[str, str] = {}
    for column in build_answer_columns(record):
        if not column.problem_number:
            problem_by_heading[column.problem + GUIDE_SUFFIX] = column.problem
        problem_by_heading[column.heading] = column.problem

    def list_problem_texts(paper: IssuedPaper) -> Iterator[str]:
        numbers = {item.problem: str(number) for number, item in enumerate(paper.items, 1)}
        for heading, problem in problem_by_heading.items():
            if is_guide_heading(heading):
                yield numbers.get(problem, "")
            else:
                yield "" if problem in numbers else NOT_GIVEN

    rows = [
        [*(paper.code, *enrollment.student)[:identity_count], *list_problem_texts(paper)]
        for enrollment, paper in record.iterate_papers()
    ]
    return [list(map(Cell, row)) for row in ([*_IDENTITY_HEADINGS[:identity_count], *problem_by_heading], *rows)]


def _collect_layout_cells(headings: list[str], rows: Iterable[list[Cell]]) -> set[tuple[str, str, str]]:
    """Return the paper code, heading and text of each guide cell and each `NOT_GIVEN` cell."""
    code_index = list(map(strip_heading_number, headings)).index("paper")
    return {
        (row[code_index].text, heading, cell.text)
        for row in rows
        for heading, cell in zip(headings, row, strict=False)
        if len(row) > code_index and cell.text and (cell.text == NOT_GIVEN or is_guide_heading(heading))
    }


def _has_all_cells(table: Table, blank: _Grid, previous_blank: _Grid) -> bool:
    """Return whether `table` has every column and paper of `blank`, in any order, and no outdated generated cell."""
    headings = [cell.text for cell in blank[0]]
    if not all(heading in table.headings for heading in headings):
        return False
    if _collect_layout_cells(headings, blank[1:]) != _collect_layout_cells(
        table.headings, (row.cells for row in table.rows)
    ):
        return False
    indexes = [table.headings.index(cell.text) for cell in blank[0] if cell.text in _IDENTITY_HEADINGS]
    existing = {tuple(row.get_cell(index).text for index in indexes) for row in table.rows}
    expected, previous = (
        {tuple(cell.text for cell in row[: len(indexes)]) for row in grid[1:]} for grid in (blank, previous_blank)
    )
    codes = {identity[0] for identity in existing}
    return all(identity in previous and identity[0] in codes for identity in expected - existing)


def _merge_table(table: Table, blank: _Grid, previous_record: IssueRecord) -> _Grid:
    """Copy the user's cells from `table` into `blank`, appending the columns and rows that they need.

    An id or name that differs from `previous_record` is the user's too: it says who really answered that paper.
    """
    keys = [*map(strip_heading_number, table.headings), *[""] * (table.column_count - len(table.headings))]
    issued = {paper.code: owner.student for owner, paper in previous_record.iterate_papers(include_dropped=True)}
    codes = [text.upper() for text in table.get_column_texts(keys.index("paper"))]

    def find_edited_columns(row: TableRow, code: str) -> set[int]:
        generated = {text.upper() for text in (code, *issued.get(code, ()))}
        return {
            column
            for column, text in enumerate(row.texts)
            if text not in ("", NOT_GIVEN) and not is_guide_heading(keys[column])
            if not (keys[column] in _IDENTITY_HEADINGS and text.upper() in generated)
        }

    edits = list(map(find_edited_columns, table.rows, codes, strict=True))
    header, index_map = list(blank[0]), {}
    unused_indexes = {strip_heading_number(cell.text): index for index, cell in enumerate(header)}
    for column, key in enumerate(keys):
        if key in unused_indexes:
            index_map[column] = unused_indexes.pop(key)
        elif any(column in edited_columns for edited_columns in edits):
            index_map[column] = len(header)
            header.append(Cell(key))
    grid = [row + [EMPTY] * (len(header) - len(row)) for row in blank[1:]]
    rows_by_code = {row[0].text: row for row in grid}
    for row, code, edited_columns in zip(table.rows, codes, edits, strict=True):
        new_row = rows_by_code.pop(code, [])
        if edited_columns and not new_row:
            grid.append(new_row := [EMPTY] * len(header))
            edited_columns = set(index_map)
        for column in edited_columns:
            new_row[index_map[column]] = row.get_cell(column)
    return [header, *grid]


def _serialize_grid(grid: _Grid) -> bytes:
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        book.set_properties({"created": _CREATED})
        sheet = book.add_worksheet("Responses")
        border = {"border": 1, "border_color": "#c8ccd0", "valign": "vcenter"}
        text, number, percent, date = (
            book.add_format({**border, "num_format": code}) for code in ("@", "General", "0.0%", "yyyy-mm-dd")
        )
        heading = book.add_format({**border, "num_format": "@", "bold": True, "text_wrap": True, "bg_color": "#dde5ea"})
        guide = book.add_format({**border, "num_format": "@", "bold": True, "align": "right"})
        _format_sheet(book, sheet, grid)
        for row, cells in enumerate(grid):
            for column, cell in enumerate(cells):
                text_format = heading if not row else guide if is_guide_heading(grid[0][column].text) else text
                if cell.stored is not None:
                    value_format = percent if cell.is_percentage else number if cell.kind == "number" else date
                    sheet.write(row, column, cell.stored, value_format)
                elif cell.text:
                    # XlsxWriter would take text between <r> and </r> for XML of its own.
                    safe_text = f"{cell.text} " if cell.text.endswith("</r>") else cell.text
                    sheet.write_string(row, column, safe_text, text_format)
                else:
                    sheet.write_blank(row, column, None, text_format)
    return buffer.getvalue()


def _format_sheet(book: Any, sheet: Any, grid: Sequence[list[Cell]]) -> None:
    """Freeze the header and the identity columns, stripe the rows, and select the first answer cell."""
    last_row, last_column = len(grid) - 1, len(grid[0]) - 1
    identity_count = next(
        (column for column, cell in enumerate(grid[0]) if cell.text not in _IDENTITY_HEADINGS), len(_IDENTITY_HEADINGS)
    )
    text = book.add_format({"num_format": "@"})
    for column in range(identity_count):
        max_length = max(len(row[column].text) for row in grid)
        sheet.set_column(column, column, min(max(max_length + 3, 11), 32), text)
    sheet.set_column(identity_count, last_column, _ANSWER_WIDTH, text)
    for column, cell in enumerate(grid[0]):
        if is_guide_heading(cell.text):
            sheet.set_column(column, column, _GUIDE_WIDTH, text)
            # The first rule takes precedence over the stripes.
            shading = {"type": "formula", "criteria": "=TRUE", "format": book.add_format({"bg_color": "#dde5ea"})}
            sheet.conditional_format(1, column, last_row, column, shading)
    sheet.set_row(0, 48)
    sheet.freeze_panes(1, identity_count)
    sheet.set_selection(1, identity_count, 1, identity_count)
    sheet.autofilter(0, 0, last_row, last_column)
    if any(cell.text == NOT_GIVEN for row in grid for cell in row):
        disabled = book.add_format({"bg_color": "#c8ccd0", "font_color": "#4a5056"})
        rule = {"type": "cell", "criteria": "==", "value": f'"{NOT_GIVEN}"', "format": disabled}
        sheet.conditional_format(1, 0, last_row, last_column, rule)
    stripe = {"type": "formula", "criteria": "=MOD(ROW(),2)=1", "format": book.add_format({"bg_color": "#f2f5f7"})}
    sheet.conditional_format(1, 0, last_row, last_column, stripe)
    sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576", "two_digit_text_year": "A1:XFD1048576"})
    sheet.repeat_rows(0)
