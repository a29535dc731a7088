"""Read and write `decisions.csv`, preserving everything that the user typed into it."""

from pathlib import Path
from typing import NamedTuple

from quizgen.core.errors import QuizgenError, SourceLocation
from quizgen.exams.output_directory import read_optional_bytes
from quizgen.exams.roster_columns import normalize_heading
from quizgen.tabular.cells import MAX_TABLE_BYTES, Table
from quizgen.tabular.table_io import encode_csv, escape_csv_formula, parse_table

DECISIONS_NAME = "decisions.csv"

_COLUMNS = ("student", "name", "question", "answer", "key", "out of", "score", "note", "status", "paper", "stamp")
_COLUMNS_BY_HEADING = {normalize_heading(column): column for column in _COLUMNS}


class DecisionRow(NamedTuple):
    """One row. `cells` are keyed by the standard headings, and `extra_cells` are in columns that the user added."""

    cells: dict[str, str]
    extra_cells: tuple[str, ...] = ()
    location: SourceLocation | None = None

    @property
    def has_user_input(self) -> bool:
        """Whether the user has typed in this row, or added it."""
        return bool(self.cells["score"] or self.cells["note"] or any(self.extra_cells) or not self.cells["stamp"])


def make_empty_row() -> DecisionRow:
    """Return a row whose standard cells are all empty."""
    return DecisionRow(dict.fromkeys(_COLUMNS, ""))


class DecisionsFile(NamedTuple):
    """The parsed file. `data` is its content, and `has_preamble` is set if it has lines above its header."""

    data: bytes | None
    rows: list[DecisionRow]
    extra_headings: list[str]
    has_preamble: bool = False

    def serialize(self, rows: list[DecisionRow]) -> bytes:
        """Return the CSV content of this file with `rows` as its rows."""
        width = len(self.extra_headings)
        body = [[*row.cells.values(), *row.extra_cells, *[""] * (width - len(row.extra_cells))] for row in rows]
        return encode_csv(list(map(escape_csv_formula, row)) for row in [[*_COLUMNS, *self.extra_headings], *body])


def read_decisions(directory: Path) -> DecisionsFile:
    """Parse the decisions file in `directory`. A missing or empty file has no rows."""
    data = read_optional_bytes(directory / DECISIONS_NAME, MAX_TABLE_BYTES)
    if data is None or not data.strip():
        return DecisionsFile(data, [], [])
    table = parse_table(data, str(directory / DECISIONS_NAME), _count_known_headings)
    indexes = _index_columns(table)
    table.reject_overflow(table.rows)
    extra_indexes = [index for index in table.list_filled_columns() if index not in indexes.values()]
    rows = []
    for row in table.rows:
        cells = {column: row.get_cell(indexes.get(column)).text for column in _COLUMNS}
        extra_cells = tuple(row.get_cell(index).text for index in extra_indexes)
        rows.append(DecisionRow(cells, extra_cells, table.locate_row(row)))
    assert table.header
    extra_headings = [table.header.get_cell(index).text for index in extra_indexes]
    return DecisionsFile(data, rows, extra_headings, table.header.number > 1)


def _count_known_headings(texts: list[str]) -> int:
    return len(_COLUMNS_BY_HEADING.keys() & set(map(normalize_heading, texts)))


def _index_columns(table: Table) -> dict[str, int]:
    indexes: dict[str, int] = {}
    for index, heading in enumerate(table.headings):
        column = _COLUMNS_BY_HEADING.get(normalize_heading(heading))
        if column and indexes.setdefault(column, index) != index:
            raise QuizgenError(f"Two columns are headed `{column}`. Rename one.", table.locate_row(table.header))
    # Without its stamp, an outdated decision would be applied as a new one.
    required = ["student", "question", "score", *(["stamp"] if "status" in indexes else [])]
    if missing := [column for column in required if column not in indexes]:
        message = f"There is no column headed `{missing[0]}`. Restore it, or move this file away to start a new one."
        raise QuizgenError(message, table.locate_row(table.header))
    return indexes
