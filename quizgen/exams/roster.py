"""Reads a roster: a spreadsheet with one or more sheets, an LMS export, or a list of names."""

import re
import unicodedata
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from quizgen.core.errors import QuizgenError, SourceLocation
from quizgen.core.message_formatting import format_list, pluralize
from quizgen.exams.roster_columns import ColumnSelection, format_column_list, normalize_heading, score_roster_header
from quizgen.exams.roster_rows import RosterEntry, StudentTable, parse_students, resembles_students
from quizgen.quiz.models import Student
from quizgen.tabular.cells import Table
from quizgen.tabular.table_io import format_sheet_choice, format_sheet_names, read_tables

MAX_STUDENTS = 10_000


class Roster(NamedTuple):
    """The students in order. `is_numbered` means that they are anonymous versions. `notes` are for the summary."""

    entries: list[RosterEntry]
    is_numbered: bool = False
    notes: tuple[str, ...] = ()


def normalize_student_id(text: str) -> str:
    """Normalize an id, so that `00417`, `417` and `417.0` are equal.

    Variant assignment and paper codes hash the result, so it must never change.
    """
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    match = re.fullmatch(r"'?([0-9]+)(\.0)?", text)
    return match[1].lstrip("0") or "0" if match else text


def normalize_name(name: str) -> str:
    """Normalize a name, so that `Ada Example` and `Example, Ada` are equal."""
    return " ".join(sorted(name.casefold().replace(",", " ").split()))


def make_numbered_roster(version_count: int) -> Roster:
    """Return a roster of anonymous versions with the ids 1 to `version_count`."""
    return Roster([RosterEntry(Student(str(number))) for number in range(1, version_count + 1)], is_numbered=True)


def read_roster(path: Path, selection: ColumnSelection | None = None, encoding: str | None = None) -> Roster:
    """Read the students on every sheet of `path`. Raise QuizgenError if a column, row or sheet is ambiguous."""
    selection = selection or ColumnSelection()
    tables = read_tables(path, partial(score_roster_header, selection), encoding, selection.sheets)
    student_tables = [table for table in tables if table.rows and (table.header or resembles_students(table))]
    if len(tables) == 1 or selection.sheets or not student_tables:
        student_tables = [table for table in tables if table.rows]
    if not student_tables:
        raise QuizgenError("This roster holds no students.", SourceLocation(str(path)))
    try:
        sheets = [_parse_sheet(table, selection) for table in student_tables]
        entries = _merge_sheets(sheets, selection) if len(tables) > 1 else sheets[0].entries
    except QuizgenError as error:
        if len(tables) == 1:
            raise
        raise QuizgenError(f"{error.message} {format_sheet_choice(tables)}", error.location) from None
    if not 0 < len(entries) <= MAX_STUDENTS:
        message = f"A roster holds 1 to {MAX_STUDENTS:,} students, not {len(entries):,}."
        raise QuizgenError(message, SourceLocation(str(path)))
    return Roster(entries, notes=tuple(_format_notes(tables, sheets, entries)))


def _parse_sheet(table: Table, selection: ColumnSelection) -> StudentTable:
    """Return the students in `table`. Raise QuizgenError if an id is missing or repeated."""
    sheet = parse_students(table, selection)
    row_indexes: dict[str, list[int]] = {}
    for index, entry in enumerate(sheet.entries):
        row_indexes.setdefault(normalize_student_id(entry.student.id), []).append(index)
    rows, has_ids = sheet.table.rows, sheet.columns.id is not None
    field = "id" if has_ids else "name"
    advice = "choose another column with `--id-column`" if has_ids else "add a column headed `id`"

    def format_rows(indexes: list[int]) -> str:
        return f"{pluralize(len(indexes), 'row')} {format_list([str(rows[index].number) for index in indexes])}"

    def format_ids(indexes: list[int]) -> str:
        return format_list(list(dict.fromkeys(f"`{sheet.entries[index].student.id}`" for index in indexes)))

    if missing := row_indexes.pop("", None):
        message = f"There is no {field} in {format_rows(missing)}. Fill it in, or {advice}."
        raise QuizgenError(f"{message} {format_column_list(sheet.table)}", table.locate_row(rows[missing[0]]))
    if duplicates := [indexes for indexes in row_indexes.values() if len(indexes) > 1]:
        details = "; ".join(f"{format_ids(indexes)} in {format_rows(indexes)}" for indexes in duplicates[:5])
        remainder = f"; and {len(duplicates) - 5} more" if len(duplicates) > 5 else ""
        message = f"Each student needs their own {field}, but the roster has {details}{remainder}."
        location = table.locate_row(rows[duplicates[0][1]])
        raise QuizgenError(f"{message} Remove or change the repeats, or {advice}.", location)
    return sheet


def _merge_sheets(sheets: list[StudentTable], selection: ColumnSelection) -> list[RosterEntry]:
    """Return each student once, in sheet order. The visible sheet with the most known headings takes precedence.

    Raise QuizgenError if sheets conflict, or if an unselected sheet adds students but may not be part of the class.
    """

    def get_precedence(sheet: StudentTable) -> tuple[bool, bool, int]:
        header_score = score_roster_header(selection, sheet.table.headings)
        return sheet.table.is_hidden, not header_score or sheet.columns.id is None, -header_score

    ordered_sheets = sorted(sheets, key=get_precedence)
    merged: dict[str, RosterEntry] = {}
    keys_by_alias: dict[str, set[str]] = {}
    keys_by_sheet: dict[str, list[str]] = {}
    for sheet in ordered_sheets:
        keys = keys_by_sheet[sheet.table.sheet_name] = []
        adds_names = sheet.columns.id is None and any(
            normalize_name(entry.student.name) not in keys_by_alias for entry in sheet.entries
        )
        has_same_id_heading = _get_id_heading(sheet) == _get_id_heading(ordered_sheets[0])
        for row, entry in zip(sheet.table.rows, sheet.entries, strict=True):
            key, name = normalize_student_id(entry.student.id), normalize_name(entry.student.name)
            aliases = keys_by_alias.get(name if sheet.columns.id is None else key, set())
            if key not in merged and len(aliases) == 1:
                (key,) = aliases
            label, conflict = f"`{entry.student.id}`", ""
            if earlier := merged.get(key):
                if name and normalize_name(earlier.student.name) not in ("", name):
                    conflict = f"{label} is {entry.student.name} here, but {earlier.student.name} on another sheet."
                elif adds_names:
                    conflict = f"{label} is also on another sheet, and may be a second student. Add a column `id`."
                student = Student(*(old or new for old, new in zip(earlier.student, entry.student, strict=True)))
                entry = RosterEntry(student, {**entry.identity, **earlier.identity}, earlier.aliases + entry.aliases)
            elif name in keys_by_alias and not has_same_id_heading:
                conflict = f"{entry.student.name} has the id {label} here, and a different id on another sheet."
            elif not selection.sheets and (reason := _explain_exclusion(sheet, ordered_sheets[0])):
                conflict = f"{label} is only on this sheet, which {reason}."
            if conflict:
                raise QuizgenError(conflict, sheet.table.locate_row(row))
            merged[key] = entry
            keys.append(key)
        for key in keys:
            student, _, other_ids = merged[key]
            for alias in filter(None, [normalize_name(student.name), *map(normalize_student_id, other_ids)]):
                keys_by_alias.setdefault(alias, set()).add(key)
    # A sheet that only repeats students, such as a sorted copy, does not determine their order.
    owner_names = {key: name for name in reversed(keys_by_sheet) for key in keys_by_sheet[name]}
    sheet_names = [sheet.table.sheet_name for sheet in sheets]
    return [merged[key] for key in sorted(merged, key=lambda key: sheet_names.index(owner_names[key]))]


def _get_id_heading(sheet: StudentTable) -> str:
    return normalize_heading(sheet.table.header.get_cell(sheet.columns.id).text) if sheet.table.header else ""


def _explain_exclusion(sheet: StudentTable, primary: StudentTable) -> str:
    """Return why `sheet` may not be part of the class, or an empty string."""
    if sheet.table.is_hidden:
        return "is hidden"
    if sheet is primary:
        return ""
    if sheet.table.header is None:
        return "has no header"
    if sheet.columns.id is None and primary.columns.id is not None:
        return "has no column of ids"
    return "has no column of names" if primary.columns.names and not sheet.columns.names else ""


def _format_notes(tables: list[Table], sheets: list[StudentTable], entries: list[RosterEntry]) -> Iterator[str]:
    if len(sheets) > 1:
        counts = format_list([f"{len(sheet.entries):,} on `{sheet.table.sheet_name}`" for sheet in sheets], None)
        yield f"The roster has {len(entries):,} different students: {counts}. To choose sheets, use `--sheet NAME`."
    read_names = {sheet.table.sheet_name for sheet in sheets}
    if skipped := [table for table in tables if table.rows and table.sheet_name not in read_names]:
        yield f"Sheets not read, since they have no header of a roster: {format_sheet_names(skipped)}."
    for sheet in sheets:
        yield from sheet.notes
    unnamed_ids = [f"`{entry.student.id}`" for entry in entries if not entry.student.name]
    if 0 < len(unnamed_ids) < len(entries):
        yield f"Warning: the roster has no name for {format_list(unnamed_ids)}. Remove any row that is not a student."
    sample = next((entry.student.name for entry in entries if not entry.student.name.isascii()), None)
    if tables[0].guessed_encoding and sample:
        yield f"The roster was read as Windows-1252. If “{sample}” is misspelt, give `--encoding`."
