"""Builds small XLSX, XLS and ODS workbooks from one description."""

import datetime
import io
import zipfile
from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr

import openpyxl
import xlwt

ERROR = "#DIV/0!"


class Formatted(NamedTuple):
    """A stored value with its number format, and the text that a spreadsheet displays for it."""

    value: object
    number_format: str
    displayed: str


def build_xlsx(sheets, hidden=()):
    """`sheets` maps each sheet name to its rows. `hidden` are the names of hidden sheets."""
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row_index, column_index, value, number_format in _iterate_cells(rows):
            sheet.cell(row_index + 1, column_index + 1, value).number_format = number_format
    book.save(buffer)
    return buffer.getvalue()


def build_xls(sheets, hidden=()):
    book, buffer = xlwt.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        sheet.visibility = int(name in hidden)
        for row_index, column_index, value, number_format in _iterate_cells(rows):
            if value == ERROR:
                sheet.row(row_index).set_cell_error(column_index, value)
            else:
                sheet.write(row_index, column_index, value, xlwt.easyxf(num_format_str=number_format))
    book.save(buffer)
    return buffer.getvalue()


def build_ods(sheets, hidden=()):
    """Pads rows and sheets to their maximum size with repeated empty cells, as LibreOffice does."""
    padding = '<table:table-cell table:number-columns-repeated="16000"/>'
    tables = "".join(
        f'<table:table table:name={quoteattr(name)} table:style-name="{"hidden" if name in hidden else "visible"}">'
        + "".join(f"<table:table-row>{''.join(map(_format_ods_cell, row))}{padding}</table:table-row>" for row in rows)
        + f'<table:table-row table:number-rows-repeated="1000000">{padding}</table:table-row></table:table>'
        for name, rows in sheets.items()
    )
    return package_ods(tables)


def package_ods(tables):
    """Return an ODS file whose body is the XML in `tables`."""
    namespaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text", "style")
    )
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as package:
        package.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        package.writestr(
            "content.xml",
            f'<office:document-content {namespaces} xmlns:calcext="urn:org:documentfoundation:names:experimental:'
            'calc:xmlns:calcext:1.0"><office:automatic-styles><style:style style:name="hidden" style:family="table">'
            '<style:table-properties table:display="false"/></style:style></office:automatic-styles>'
            f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body></office:document-content>",
        )
    return buffer.getvalue()


def replace_in_package(data, replacements):
    """Return the ZIP file `data` with each key of `replacements` replaced in every member."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(buffer, "w") as copy:
        texts = {name: source.read(name).decode() for name in source.namelist()}
        for original, replacement in replacements.items():
            assert any(original in text for text in texts.values()), original
            texts = {name: text.replace(original, replacement) for name, text in texts.items()}
        for name, text in texts.items():
            copy.writestr(name, text)
    return buffer.getvalue()


BUILDERS = {"xlsx": build_xlsx, "xls": build_xls, "ods": build_ods}


def _iterate_cells(rows):
    for row_index, row in enumerate(rows):
        for column_index, cell in enumerate(row):
            if cell is not None:
                yield row_index, column_index, *(cell[:2] if isinstance(cell, Formatted) else (cell, "General"))


def _format_ods_cell(cell):
    value, number_format, displayed = cell if isinstance(cell, Formatted) else (cell, "", str(cell))
    match value:
        case None:
            return "<table:table-cell/>"
        case bool():
            attributes = f'office:value-type="boolean" office:boolean-value="{str(value).lower()}"'
        case int() | float():
            attributes = f'office:value-type="{"percentage" if "%" in number_format else "float"}" '
            attributes += f'office:value="{value}"'
        case datetime.date():
            attributes = f'office:value-type="date" office:date-value="{value}"'
        case str() if value == ERROR:
            attributes = 'office:value-type="string" office:string-value="" calcext:value-type="error"'
        case _:
            attributes = 'office:value-type="string"'
    return f"<table:table-cell {attributes}><text:p>{escape(displayed)}</text:p></table:table-cell>"
