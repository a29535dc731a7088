"""Converts the rows of one table to students, skipping the rows that exports add."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from quizgen.core.errors import QuizgenError
from quizgen.core.message_formatting import format_list
from quizgen.exams.roster_columns import ColumnSelection, RosterColumns, find_columns, looks_like_id
from quizgen.quiz.models import Student
from quizgen.tabular.cells import Cell, Table, TableRow

MAX_FIELD_LENGTH = 200

_TITLE = re.compile(r"\d{3}|\b(class|roster|students|course|section|quiz|exam|report|export(ed)?)\b", re.IGNORECASE)
_ROUNDED_NUMBER = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)
_MARKUP_OR_PROSE = re.compile(r"[<>{}=\\]|:( |$)|^#+ |^(\S+ ){10}")
_SUMMARY_LABELS = ("total", "totals", "average", "class average", "overall average")
_METADATA_LABELS = ("date", "due date", "points", "unidentified student")
_STAFF_ROLES = ("instructor", "teacher", "ta", "teaching assistant", "reader")


class RosterEntry(NamedTuple):
    """A student on a roster. `identity` maps a heading to a value on which an LMS gradebook may match them.

    `aliases` are the row's other identifiers as exported, under any of which a paper may have been issued.
    """

    student: Student
    identity: Mapping[str, str] = {}
    aliases: tuple[str, ...] = ()


class StudentTable(NamedTuple):
    """The students in `table`: `entries[i]` comes from `table.rows[i]`. `notes` are for the command's summary."""

    table: Table
    columns: RosterColumns
    entries: list[RosterEntry]
    notes: list[str]


def is_corrupted_id(cell: Cell) -> bool:
    """Return whether a spreadsheet has rounded the id in `cell`, or converted it to a date or an error."""
    is_too_long = cell.kind == "number" and len(cell.text.lstrip("0")) > 15
    return cell.kind in ("date", "error") or is_too_long or bool(_ROUNDED_NUMBER.fullmatch(cell.text))


def parse_students(table: Table, selection: ColumnSelection) -> StudentTable:
    """Return the students in `table`, which has at least one row. Without an id column, each name serves as an id."""
    if table.header is None:
        table, selection = _infer_columns(table, selection)
    columns = find_columns(table, selection)
    rows = [row for row in table.rows if _is_person(row, columns)]
    notes = []
    if staff_rows := [row for row in rows if row.get_cell(columns.role).text.casefold() in _STAFF_ROLES]:
        rows = [row for row in rows if row.get_cell(columns.role).text.casefold() not in _STAFF_ROLES]
        staff_names = [_get_name(row, columns) for row in staff_rows]
        notes.append(f"No paper for staff on the roster: {format_list(staff_names)}.")
    if not _is_name_list(table, columns):
        table.reject_overflow(rows)
    entries = [_make_entry(table, row, columns) for row in rows]
    if columns.lms and not selection.id:
        # An LMS does not require the institution's id, but every account has a login or an email address.
        indexes = [index for index, entry in enumerate(entries) if not entry.student.id]
        for index in indexes:
            values = (_get_text(rows[index], column, columns) for column in columns.alternative_ids)
            student = entries[index].student._replace(id=next(filter(None, values), ""))
            entries[index] = entries[index]._replace(student=student)
        if labels := [f"{entries[index].student.name} ({entries[index].student.id})" for index in indexes]:
            notes.append(f"The roster has no id for these students, so a login serves as one: {format_list(labels)}.")
    if table.header is None and entries:
        first = entries[0].student
        notes.append(f"The roster has no header that quizgen knows, so its first student is {first.name or first.id}.")
    return StudentTable(table._replace(rows=rows), columns, entries, notes)


def resembles_students(table: Table) -> bool:
    """Return whether at least half of the rows hold an id, an email address or a capitalized full name."""

    def is_identifier(text: str) -> bool:
        return looks_like_id(text) or "@" in text or (text.istitle() and 1 < len(text.split()) < 5)

    return 2 * sum(any(map(is_identifier, row.texts)) for row in table.rows) >= len(table.rows)


def _infer_columns(table: Table, selection: ColumnSelection) -> tuple[Table, ColumnSelection]:
    """Interpret a table without a known header as a list of names, or of ids and names, perhaps under a title."""
    table = table._replace(rows=_skip_title(table.rows))
    rows, filled_columns = table.rows, table.list_filled_columns()
    id_columns = [column for column in filled_columns if all(map(_is_id, table.get_column_texts(column)))]
    has_ids = any(_is_id(text) or "@" in text for row in rows for text in row.texts)
    average_index = next((index for index, row in enumerate(rows[:-1][:8]) if "Class average" in row.texts[:3]), None)
    if selection.id or selection.names:
        # Under headings in another language, the first row is the only one without an id.
        id_column = int(selection.id[:9]) - 1 if selection.id and selection.id.isdecimal() else None
        has_digit = [any(map(str.isdigit, row.get_cell(id_column).text)) for row in rows]
        if len(rows) > 1 and not has_digit[0] and all(has_digit[1:]):
            return table._replace(header=rows[0], rows=rows[1:]), selection
        return table._replace(rows=rows), selection
    if average_index is not None and "@" in rows[average_index + 1].get_cell(2).text:
        # Google Classroom's copy to Google Sheets has no headings over these columns.
        cells = [*map(Cell, ["Last name", "First name", "Email address"]), *[Cell()] * (table.column_count - 3)]
        header = TableRow(rows[average_index].number, cells)
        return table._replace(header=header, rows=rows[average_index + 1 :]), selection
    if len(id_columns) == 1 and len(filled_columns) <= 2:
        name_columns = [str(column + 1) for column in filled_columns if column not in id_columns]
        selection = selection._replace(id=str(id_columns[0] + 1), names=name_columns)
    elif len(filled_columns) == 1 and not has_ids:
        selection = selection._replace(names=[str(filled_columns[0] + 1)])
    elif len(filled_columns) == 1 and all("@" in row.get_cell(filled_columns[0]).text for row in rows):
        selection = selection._replace(id=str(filled_columns[0] + 1))
    elif table.separator == "," and len(filled_columns) <= 3 and not has_ids:  # Müller, José
        rows = [TableRow(row.number, [Cell(", ".join(filter(None, row.texts)))]) for row in rows]
        selection = selection._replace(names=["1"])
    for row in rows if selection.names else []:
        if text := next(filter(_MARKUP_OR_PROSE.search, row.texts), ""):
            message = f"This is not a roster: it has no header such as `id,name`, and `{text[:60]}` is not a name."
            raise QuizgenError(message, table.locate_row(row))
    return table._replace(rows=rows), selection


def _skip_title(rows: list[TableRow]) -> list[TableRow]:
    has_one_cell = [sum(map(bool, row.texts)) == 1 for row in rows]
    for count in range(1, min(len(rows), 6)):
        title = " ".join(text for row in rows[:count] for text in row.texts)
        is_separate = rows[count].number > rows[count - 1].number + 1 or not any(has_one_cell[count:])
        if all(has_one_cell[:count]) and is_separate and _TITLE.search(title) and " " in rows[0].texts[0]:
            return rows[count:]
    return rows


def _is_id(text: str) -> bool:
    return text.isdecimal() or looks_like_id(text)


def _is_person(row: TableRow, columns: RosterColumns) -> bool:
    """Return False for a divider such as `---`, a summary or metadata row, or an LMS's test account."""
    if not any(map(str.isalnum, "".join(row.texts))):
        return False
    name, student_id = _get_name(row, columns).casefold(), row.get_cell(columns.id).text.casefold()
    identity = {heading.casefold(): row.get_cell(column).text for heading, column in columns.identity.items()}
    first_text = next(filter(None, row.texts)).casefold()
    is_label = first_text.rstrip(":") in _SUMMARY_LABELS or f"{name} {student_id}".strip() in _METADATA_LABELS
    if is_label and columns.id is not None and student_id in ("", first_text):
        return False
    if columns.lms == "Canvas":
        # The rows of points and of posting policies have no ID. The Student View account has no SIS id.
        is_test_account = name in ("student, test", "test student") and not identity.get("sis user id")
        return not is_test_account and bool(identity.get("id") or student_id or name not in ("", "points possible"))
    is_preview_account = identity.get("username", "").casefold().endswith("_previewuser")  # Blackboard
    return not is_preview_account and bool(student_id or name or any(identity.values()))


def _get_name(row: TableRow, columns: RosterColumns) -> str:
    return " ".join(filter(None, (row.get_cell(column).text for column in columns.names)))


def _get_text(row: TableRow, column: int | None, columns: RosterColumns) -> str:
    """Return the text of an identifier, without the `#` that Brightspace prefixes to it."""
    text = row.get_cell(column).text
    return text.removeprefix("#") if columns.lms == "Brightspace" else text


def _is_name_list(table: Table, columns: RosterColumns) -> bool:
    """Return whether the only heading is a name heading, in which case a comma is part of the name."""
    return table.separator == "," and len(table.headings) == 1 == len(columns.names)


def _make_entry(table: Table, row: TableRow, columns: RosterColumns) -> RosterEntry:
    name = ", ".join(filter(None, row.texts)) if _is_name_list(table, columns) else _get_name(row, columns)
    id_cell = Cell(name)
    if columns.id is not None and columns.id not in columns.names:
        id_cell = row.get_cell(columns.id)._replace(text=_get_text(row, columns.id, columns))
    identity = {heading: _get_text(row, column, columns) for heading, column in columns.identity.items()}
    if is_corrupted_id(id_cell):
        message = f"A spreadsheet has turned this id into `{id_cell.text}`."
        raise QuizgenError(f"{message} Format the column as text, and enter it again.", table.locate_row(row))
    student = Student(re.sub(r"^'?([0-9]+)(\.0)?$", r"\1", id_cell.text), name, row.get_cell(columns.section).text)
    if max(map(len, [*student, *identity.values()])) > MAX_FIELD_LENGTH:
        message = f"An id, name or section here is longer than the limit of {MAX_FIELD_LENGTH} characters."
        raise QuizgenError(message, table.locate_row(row))
    aliases = [name, row.get_cell(columns.id).text]
    for column in columns.alternative_ids:
        aliases += [row.get_cell(column).text, _get_text(row, column, columns)]
    return RosterEntry(student, identity, tuple(dict.fromkeys(filter(None, aliases))))
