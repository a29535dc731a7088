"""Reads tables from CSV, TSV and workbook files, and writes CSV that a spreadsheet opens safely."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

lazy from charset_normalizer import from_bytes

from quizgen.core.errors import QuizgenError, SourceLocation
from quizgen.core.file_io import read_bytes
from quizgen.core.message_formatting import format_list
from quizgen.tabular.cells import EMPTY, MAX_TABLE_BYTES, Cell, Table, TableRow, check_size, make_text_cell
lazy from quizgen.tabular.workbook_reader import read_worksheets

_SEPARATORS = "\t;,|"
_MAX_HEADER_ROW = 30
_FORMULA_PREFIXES = ("=", "+", "-", "@")
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# Many student information systems export the first two formats with the extension `.xls`.
_UNSUPPORTED_FORMATS = {
    "XML": r"<\?xml|<Workbook\b",
    "HTML": r"<(!|(html|head|meta|style|body|div|table)\b)|MIME-Version:",
    "JSON": r'(\[\s*)*\{\s*"|(\[\s*)+"',
    "PDF": r"%PDF-",
    "RTF": r"\{\\rtf",
}

type HeaderScorer = Callable[[list[str]], int]
"""Returns how many of a row's texts are headings that the caller recognizes."""


def read_tables(
    path: Path, score_header: HeaderScorer, encoding: str | None = None, sheet_names: Sequence[str] = ()
) -> list[Table]:
    """Return the table in a text file, or a table for each non-empty sheet, or for each in `sheet_names`."""
    return _parse_tables(read_bytes(path, MAX_TABLE_BYTES), str(path), score_header, encoding, sheet_names)


def parse_table(data: bytes, file: str, score_header: HeaderScorer) -> Table:
    """Return `data` as one table, in which the visible sheets that have a header are joined by heading.

    A row is merged into an earlier sheet's row if their first cells are equal and no cells conflict.
    """
    tables = _parse_tables(data, file, score_header, None, ())
    sheets = [table for table in tables if table.header and not table.is_hidden]
    if len(sheets) < 2:
        return sheets[0]._replace(sheet_name="") if sheets else tables[0]
    headings: dict[tuple[str, int], None] = {}
    records: list[dict[tuple[str, int], Cell]] = []
    for sheet in sheets:
        texts = sheet.headings + [""] * (sheet.column_count - len(sheet.headings))
        keys = [(text, texts[:column].count(text)) for column, text in enumerate(texts)]
        headings |= dict.fromkeys(keys)
        earlier_records = {record[keys[0]]: record for record in records if keys[0] in record}
        for row in sheet.rows:
            cells = {key: cell for key, cell in zip(keys, row.cells, strict=False) if cell.text}
            match = earlier_records.pop(row.get_cell(0), None)
            if match and all(match.get(key, cell) == cell for key, cell in cells.items()):
                match.update(cells)
            else:
                records.append(cells)
    rows = [TableRow(number, [record.get(key, EMPTY) for key in headings]) for number, record in enumerate(records, 2)]
    return Table(file, TableRow(1, [Cell(text) for text, _ in headings]), rows)


def format_sheet_names(tables: Iterable[Table]) -> str:
    """Return the sheet names of `tables` as a list in prose."""
    return format_list([f"`{table.sheet_name}`{' (hidden)' * table.is_hidden}" for table in tables], None)


def format_sheet_choice(tables: Sequence[Table]) -> str:
    """Return the sentences that name the sheets of `tables` and explain `--sheet`."""
    return f"The sheets are {format_sheet_names(tables)}. Choose with `--sheet NAME`, once for each sheet to read."


def _parse_tables(
    data: bytes, file: str, score_header: HeaderScorer, encoding: str | None, sheet_names: Sequence[str]
) -> list[Table]:
    location = SourceLocation(file)
    if not data.startswith(_WORKBOOK_SIGNATURES):
        if sheet_names:
            raise QuizgenError("This file is not a workbook, so it has no sheets. Leave out `--sheet`.", location)
        return [_parse_text(data, file, score_header, encoding)]
    tables = [_split_header(sheet, score_header) for sheet in read_worksheets(data, file) if sheet.rows]
    requested_names = {name.strip().casefold(): name for name in sheet_names}
    for key, name in requested_names.items():
        if all(table.sheet_name.strip().casefold() != key for table in tables):
            raise QuizgenError(f"There is no sheet `{name}` with data. {format_sheet_choice(tables)}", location)
    if sheet_names:
        tables = [table for table in tables if table.sheet_name.strip().casefold() in requested_names]
        return [table._replace(is_hidden=False) for table in tables]
    if len(tables) == 1:
        return [tables[0]._replace(sheet_name="", is_hidden=False)]
    return tables or [Table(file, None, [])]


def _parse_text(data: bytes, file: str, score_header: HeaderScorer, encoding: str | None) -> Table:
    """Parse delimited text with the separator under which the header scores highest."""
    prefix = data[:2000].replace(b"\x00", b"").decode("ascii", "ignore").lstrip()  # ASCII in UTF-8 and UTF-16 alike
    for format_name, pattern in _UNSUPPORTED_FORMATS.items():
        if re.match(pattern, prefix, re.IGNORECASE):
            message = f"This file holds {format_name}, whatever its extension. Save its table as XLSX or CSV."
            raise QuizgenError(message, SourceLocation(file))
    text, guessed_encoding = _decode_text(data, file, encoding)
    text = re.sub(r"\Asep=.(?=[\r\n])", "", text.lstrip("\ufeff"))

    def score_separator(separator: str) -> tuple[int, int]:
        first_rows = list(islice(_parse_rows(text, separator, file, strict=False), _MAX_HEADER_ROW))
        return _find_header(first_rows, score_header)[0], sum(len(row.cells) > 1 for row in first_rows)

    separator = max(_SEPARATORS, key=score_separator)
    rows = list(_parse_rows(text, separator, file, strict=True))
    return _split_header(Table(file, None, rows, separator, guessed_encoding), score_header)


def _decode_text(data: bytes, file: str, encoding: str | None) -> tuple[str, str]:
    """Return the text of `data`, and the name of its encoding if that was guessed."""
    advice = "Save it as CSV UTF-8 or XLSX, or name its encoding, as in `--encoding cp1250`."
    if encoding:
        try:
            return data.decode(encoding), ""
        except LookupError:
            raise QuizgenError(f"There is no encoding `{encoding}`. Try utf-8, cp1250, cp1251 or gbk.") from None
        except UnicodeError:
            raise QuizgenError(f"This file is not {encoding} text. {advice}", SourceLocation(file)) from None
    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10).best()
    if match is None or "\x00" in str(match):
        raise QuizgenError(f"This file is not a table in a known encoding. {advice}", SourceLocation(file))
    return str(match), "cp1252" if match.encoding == "cp1252" and not data.isascii() else ""


def _parse_rows(text: str, separator: str, file: str, *, strict: bool) -> Iterator[TableRow]:
    """Yield the non-empty rows. With `strict`, reject an unclosed quotation mark, which would consume later rows."""
    is_exhausted = False

    def iterate_lines() -> Iterator[str]:
        nonlocal is_exhausted
        yield from io.StringIO(text, newline=None)
        is_exhausted = True

    reader = csv.reader(iterate_lines(), delimiter=separator, skipinitialspace=True)
    line_number, row_count, column_count = 1, 0, 0
    try:
        for texts in reader:
            if is_exhausted and strict:
                message = "A quotation mark opens here and is never closed."
                raise QuizgenError(message, SourceLocation(file, line_number))
            if "".join(texts).strip():
                row_count, column_count = row_count + 1, max(column_count, len(texts))
                check_size(row_count, column_count, file)
                row = TableRow(line_number, [make_text_cell(_unescape_formula(text)) for text in texts])
                if any(row.texts):
                    yield row
            line_number = reader.line_num + 1
    except csv.Error:
        if strict:
            message = f"A cell here is longer than the limit of {csv.field_size_limit():,} characters."
            raise QuizgenError(f"{message} Is a quotation mark left open?", SourceLocation(file, line_number)) from None


def _unescape_formula(text: str) -> str:
    """Remove the escaping in `="00417"` or `'=1+1`, with which exports make a spreadsheet keep a cell as text."""
    if text.startswith('="') and text.endswith('"') and len(text) > 2:
        return text[2:-1]
    return text[1:] if text.startswith("'") and text[1:].startswith(_FORMULA_PREFIXES) else text


def _find_header(rows: list[TableRow], score_header: HeaderScorer) -> tuple[int, int]:
    """Return the highest score and its row's index. Of adjacent ties the last wins, since the first is a title."""
    scores = [score_header(row.texts) for row in rows[:_MAX_HEADER_ROW]] or [0]
    index = scores.index(max_score := max(scores))
    while scores[index + 1 : index + 2] == [max_score]:
        index += 1
    return max_score, index


def _split_header(table: Table, score_header: HeaderScorer) -> Table:
    """Separate the header from the rows below it, dropping the repeated headers of concatenated exports."""
    score, index = _find_header(table.rows, score_header)
    if not score:
        return table
    header = table.rows[index]
    _reject_second_header(table, index, score_header)
    return table._replace(header=header, rows=[row for row in table.rows[index + 1 :] if row.texts != header.texts])


def _reject_second_header(table: Table, header_index: int, score_header: HeaderScorer) -> None:
    """Raise QuizgenError if tables with different headers are concatenated, since one would be skipped or misread."""
    header = table.rows[header_index]
    headings = {text.casefold() for text in header.texts}
    for index, row in enumerate(table.rows):
        if abs(index - header_index) <= 1 or row.texts == header.texts:  # A header may span two rows.
            continue
        texts = list(filter(None, row.texts))
        # A digit or a single letter may be both a heading and an answer.
        words = [text for text in texts if len(text) > 1 and not text[0].isdigit()]
        shared_count = sum(word.casefold() in headings for word in words)
        is_similar = shared_count >= 2 and 2 * shared_count >= len(texts)
        if is_similar or (index < _MAX_HEADER_ROW and 2 <= len(texts) <= score_header(words)):
            first, second = sorted((row.number, header.number))
            message = (
                f"Rows {first} and {second} are headers with different columns. Give every row the same columns under "
                "one header, or put each table on its own sheet."
            )
            raise QuizgenError(message, table.locate_row(row))


def escape_csv_formula(text: str) -> str:
    """Escape user-supplied `text` for a CSV cell, so that no spreadsheet evaluates it as a formula."""
    return f"'{text}" if text.lstrip().startswith(_FORMULA_PREFIXES) else text


def encode_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """Encode `rows` as UTF-8 CSV with the BOM that Excel needs. The caller applies `escape_csv_formula`."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows(rows)
    return buffer.getvalue().encode("utf-8-sig")
