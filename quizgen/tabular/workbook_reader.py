"""Reads the sheets of an XLSX, XLS or ODS workbook as rows of cells."""

import datetime
import io
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any
from xml.etree import ElementTree

lazy import openpyxl
lazy import xlrd

from quizgen.core.errors import QuizgenError, SourceLocation
from quizgen.tabular.cells import EMPTY, MAX_CELLS, Cell, Table, TableRow, check_size, make_text_cell, normalize_text

MAX_UNPACKED_BYTES = 200_000_000

_TABLE, _OFFICE, _TEXT, _STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "office", "text", "style")
)
_CALC_VALUE_TYPE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"
# openpyxl rejects Excel's Strict Open XML namespaces, and the empty fills that some report generators write.
_XLSX_REPLACEMENTS = {
    b"purl.oclc.org/ooxml/spreadsheetml/": b"schemas.openxmlformats.org/spreadsheetml/2006/",
    b"purl.oclc.org/ooxml/officeDocument/": b"schemas.openxmlformats.org/officeDocument/2006/",
    b"<fill/>": b"<fill><patternFill/></fill>",
}


def read_worksheets(data: bytes, file: str) -> list[Table]:
    """Return every sheet, with no header set. Raise QuizgenError if `data` is unreadable or exceeds a limit."""
    worksheets, cell_count = [], 0
    try:
        with warnings.catch_warnings(action="ignore"):  # openpyxl warns about features that it would not write back.
            for worksheet in _read_zip(data, file) if data.startswith(b"PK") else _read_xls(data, file):
                worksheets.append(worksheet)
                cell_count += sum(len(row.cells) for row in worksheet.rows)
                if cell_count > MAX_CELLS:
                    message = f"This workbook has more than the limit of {MAX_CELLS:,} cells."
                    raise QuizgenError(message, SourceLocation(file))
    except QuizgenError:
        raise
    except Exception:  # Neither library restricts the exception types that it raises for a corrupt file.
        worksheets = []
    if not worksheets:
        message = "This is not an XLSX, XLS or ODS workbook, or it is damaged or has a password."
        raise QuizgenError(f"{message} Save the table again as XLSX or CSV.", SourceLocation(file))
    return worksheets


def _read_zip(data: bytes, file: str) -> Iterator[Table]:
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        if sum(member.file_size for member in package.infolist()) > MAX_UNPACKED_BYTES:
            message = f"This workbook unpacks to more than the limit of {MAX_UNPACKED_BYTES:,} bytes."
            raise QuizgenError(message, SourceLocation(file))
        if "mimetype" not in package.namelist():
            yield from _read_xlsx(_normalize_xlsx(package), file)
        elif b"spreadsheet" in package.read("mimetype"):
            yield from _read_ods(package, file)


def _collect_rows(grid: Iterable[list[Cell]], file: str) -> list[TableRow]:
    """Return the non-empty rows of `grid`, checking the size limits after each."""
    rows, column_count = [], 0
    for number, cells in enumerate(grid, 1):
        while cells and not cells[-1].text:
            cells.pop()
        if cells:
            column_count = max(column_count, len(cells))
            check_size(number, column_count, file)
            rows.append(TableRow(number, cells))
    return rows


def _make_cell(value: object, number_format: str = "") -> Cell:
    """Convert a stored `value`. A `number_format` such as `00000` displays the number 417 as the id 00417."""
    match value:
        case None:
            return EMPTY
        case bool():
            return Cell(str(value).upper())
        case int() | float():
            width = 0 if number_format.strip("0") else min(len(number_format), 30)
            return Cell(format(Decimal(f"{value:.15g}"), "f").zfill(width), "number", value, "%" in number_format)
        case datetime.date() | datetime.time() | datetime.timedelta():
            return Cell(str(value).removesuffix(" 00:00:00"), "date", value)
    return make_text_cell(str(value))


def _normalize_xlsx(package: zipfile.ZipFile) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as copy:
        for name in package.namelist():
            content = package.read(name)
            for original, replacement in _XLSX_REPLACEMENTS.items():
                content = content.replace(original, replacement)
            copy.writestr(name, content)
    return buffer.getvalue()


def _read_xlsx(data: bytes, file: str) -> Iterator[Table]:
    # openpyxl loads either the formulas or their cached results.
    sources, results = (
        openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=data_only, keep_links=False).worksheets
        for data_only in (False, True)
    )
    for source, result in zip(sources, results, strict=True):
        for sheet in (source, result):
            sheet.reset_dimensions()  # Some writers declare too small a range, which would truncate the sheet.
        row_pairs, is_hidden = zip(source.rows, result.rows, strict=True), source.sheet_state != "visible"
        grid = (list(map(_convert_xlsx_cell, *pair, strict=True)) for pair in row_pairs)
        yield Table(file, None, _collect_rows(grid, file), sheet_name=source.title, is_hidden=is_hidden)


def _convert_xlsx_cell(source: Any, result: Any) -> Cell:
    # A writer that does not evaluate formulas caches nothing or 0, which would be marked as an answer.
    if source.data_type == "f" and result.data_type == "n" and not result.value:
        return Cell(normalize_text(getattr(source.value, "text", source.value) or "="), "error")
    if result.data_type == "e":
        return Cell(normalize_text(result.value or "#N/A"), "error")
    if result.data_type == "s" and result.value:
        return make_text_cell(result.value.replace("_x000D_", "\r"))  # openpyxl leaves this escape undecoded.
    return _make_cell(result.value, result.number_format or "")


def _read_xls(data: bytes, file: str) -> Iterator[Table]:
    book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO())

    def convert_cell(cell: Any) -> Cell:
        match cell.ctype:
            case xlrd.XL_CELL_ERROR:
                return Cell(xlrd.error_text_from_code[cell.value], "error")
            case xlrd.XL_CELL_BOOLEAN:
                return _make_cell(bool(cell.value))
            case xlrd.XL_CELL_DATE:
                return _make_cell(xlrd.xldate_as_datetime(cell.value, book.datemode))
            case xlrd.XL_CELL_NUMBER:
                return _make_cell(cell.value, book.format_map[book.xf_list[cell.xf_index].format_key].format_str)
        return _make_cell(cell.value)

    for sheet in book.sheets():
        grid = (list(map(convert_cell, row)) for row in sheet.get_rows())
        yield Table(file, None, _collect_rows(grid, file), sheet_name=sheet.name, is_hidden=bool(sheet.visibility))


def _read_ods(package: zipfile.ZipFile, file: str) -> Iterator[Table]:
    hidden_styles, rows, row_count = set(), [], 0
    for _, element in ElementTree.iterparse(package.open("content.xml")):
        if element.tag == f"{_STYLE}style" and element.find(f"*[@{_TABLE}display='false']") is not None:
            hidden_styles.add(element.get(f"{_STYLE}name"))
        elif element.tag == f"{_TABLE}table-row":
            first_number = row_count + 1
            row_count += int(element.get(f"{_TABLE}number-rows-repeated", 1))
            if cells := _convert_ods_row(element, row_count, file):
                rows += [TableRow(number, cells) for number in range(first_number, row_count + 1)]
            element.clear()
        elif element.tag == f"{_TABLE}table":
            if rows:
                check_size(rows[-1].number, max(len(row.cells) for row in rows), file)
            is_hidden = element.get(f"{_TABLE}style-name") in hidden_styles
            yield Table(file, None, rows, sheet_name=element.get(f"{_TABLE}name", ""), is_hidden=is_hidden)
            rows, row_count = [], 0


def _convert_ods_row(row: ElementTree.Element, row_count: int, file: str) -> list[Cell]:
    """Expand the run-length encoded cells of `row`, except the trailing empty ones, which fill the sheet's width."""
    cells: list[Cell] = []
    column_count = 0
    for element in row:
        repeat_count = int(element.get(f"{_TABLE}number-columns-repeated", 1))
        column_count += repeat_count
        if (cell := _convert_ods_cell(element)).text:
            check_size(row_count, column_count, file)
            cells += [EMPTY] * (column_count - repeat_count - len(cells)) + [cell] * repeat_count
    return cells


def _convert_ods_cell(element: ElementTree.Element) -> Cell:
    paragraphs = element.findall(f"{_TEXT}p")  # A comment's paragraphs are not direct children.
    for space in element.iter():
        if space.tag in (f"{_TEXT}s", f"{_TEXT}tab", f"{_TEXT}line-break"):
            space.text = " "
    text = normalize_text(" ".join("".join(paragraph.itertext()) for paragraph in paragraphs))
    value_type = element.get(_CALC_VALUE_TYPE) or element.get(f"{_OFFICE}value-type")
    match value_type:
        case "float" | "percentage" | "currency" if text not in ("TRUE", "FALSE"):
            value = float(element.attrib[f"{_OFFICE}value"])
            is_padded = text.isdecimal() and float(text) == value
            return _make_cell(value, "0" * len(text) if is_padded else "%" if value_type == "percentage" else "")
        case "date":
            return _make_cell(datetime.datetime.fromisoformat(element.attrib[f"{_OFFICE}date-value"]))
        case "time":
            return Cell(text or element.attrib[f"{_OFFICE}time-value"], "date")
        case "boolean":
            return _make_cell(element.get(f"{_OFFICE}boolean-value") == "true")
        case "error":
            return Cell(text or "#N/A", "error")
        case None if not paragraphs and (formula := element.get(f"{_TABLE}formula")):
            return Cell(normalize_text(formula.removeprefix("of:")), "error")
    return make_text_cell(text or element.get(f"{_OFFICE}string-value", ""))
