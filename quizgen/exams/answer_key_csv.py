"""Renders `key.csv`, which has a row for each part of each paper."""

from functools import cache

from quizgen.answers.key import InexactKey
from quizgen.answers.numeric_types import NUMERIC_KINDS
from quizgen.core.number_formatting import count_decimal_places, format_exact, format_significant
from quizgen.core.number_localization import get_number_symbols
from quizgen.core.rational import Fraction
from quizgen.exams.issue_record import IssueRecord, StoredPart, StoredVariant
from quizgen.tabular.table_io import encode_csv, escape_csv_formula

KEY_TABLE_NAME = "key.csv"

_HEADER = "paper student name number problem part numerator denominator decimal low high points answer"


def render_key_table(record: IssueRecord) -> bytes:
    """Return the content of `key.csv`. No number contains a `/`, which a spreadsheet would convert to a date."""

    @cache
    def format_parts(variant: StoredVariant) -> list[tuple[tuple[object, ...], str]]:
        return [(_format_part_cells(part), _format_answer_cell(part)) for part in variant.parts]

    rows: list[tuple[object, ...]] = []
    for owner, paper in record.iterate_papers():
        identity = (paper.code, escape_csv_formula(owner.student.id), escape_csv_formula(owner.student.name))
        for number, item in enumerate(paper.items, 1):
            problem_id = escape_csv_formula(item.problem)
            for (cells, answer), points in zip(format_parts(item.variant), item.part_points.values(), strict=True):
                rows.append((*identity, number, problem_id, *cells, _format_points(points), answer))
    return encode_csv([_HEADER.split(), *rows])


def format_key_cell(part: StoredPart) -> str:
    """Return the key of `part` as a student would type it, escaped for CSV unless it is a number."""
    text = part.answer_type.format_response(part.key)
    return text if part.kind in NUMERIC_KINDS else escape_csv_formula(text)


def _format_answer_cell(part: StoredPart) -> str:
    """`grade` parses a number in the quiz's language, so `answer` has that language's decimal separator."""
    text = format_key_cell(part)
    return text.replace(".", get_number_symbols().decimal) if part.kind in NUMERIC_KINDS else text


def _format_points(points: Fraction) -> str:
    return format_significant(points, 10)[0] if count_decimal_places(points, 6) is None else format_exact(points)


def _format_part_cells(part: StoredPart) -> tuple[object, ...]:
    """Only a numeric key has a decimal and a range, and only an exact one has a numerator and a denominator."""
    if part.kind not in NUMERIC_KINDS:
        return part.name, "", "", "", "", ""
    ratio = ("", "") if isinstance(part.key, InexactKey) else part.key.as_integer_ratio()
    return part.name, *ratio, format_key_cell(part), *part.build_part().format_accepted_range()
