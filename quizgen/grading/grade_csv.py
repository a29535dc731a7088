"""Render the CSV outputs of grading: the marks by part, the gradebook, and the students without a total."""

from collections import defaultdict

from quizgen.exams.answer_key_csv import format_key_cell
from quizgen.exams.issue_record import EnrolledStudent
from quizgen.exams.roster_columns import LOGIN_HEADINGS, normalize_heading
from quizgen.grading.results import CSV_DECIMAL_PLACES, Grading, PartScore, StudentResult, format_score
from quizgen.tabular.table_io import encode_csv, escape_csv_formula

MARKS_NAME, GRADEBOOK_NAME, MISSING_TOTALS_NAME = "marks.csv", "gradebook.csv", "marks-missing.csv"

# core/output_kinds.py identifies this file by its first six headings, so a new column goes after those.
_MARKS_HEADER = (
    "paper student name section attempt counts number problem part answer key verdict mark points decided total why"
)
# Canvas requires these, in this order. Moodle asks the user to map each column.
_STUDENT_COLUMNS = ("Student", "ID", "SIS User ID", "SIS Login ID", "Root Account", "Section")
_NO_ID = "(none)"


def render_tables(grading: Grading) -> dict[str, bytes]:
    """Return the content of each table by its file name."""
    marks, missing_totals = _render_marks(grading.results), _render_missing_totals(grading)
    return {MARKS_NAME: marks, GRADEBOOK_NAME: _render_gradebook(grading), MISSING_TOTALS_NAME: missing_totals}


def _render_marks(results: list[StudentResult]) -> bytes:
    rows: list[list[object]] = [list(_MARKS_HEADER.split())]
    for result in results:
        student_cells = list(map(escape_csv_formula, result.enrollment.student))
        for attempt in result.attempts:
            is_last = attempt is result.attempts[-1]
            is_counted = is_last and not result.enrollment.is_dropped
            paper = [attempt.paper.code, *student_cells, attempt.paper.attempt]
            surplus_ids = attempt.find_surplus_problems()
            total = format_score(result.total if is_last else attempt.total, CSV_DECIMAL_PLACES)
            issue_reason = result.issue.reason if result.issue and result.decided_total is None else ""
            for mark in attempt.part_scores:
                reason = mark.result.mistake.hint if mark.result.mistake else mark.result.reason
                counts = "yes" if is_counted and mark.item.problem not in surplus_ids else "no"
                rows.append(
                    [*paper, counts, *_format_mark_cells(mark), total, escape_csv_formula(reason or issue_reason)]
                )
    return encode_csv(rows)


def _format_mark_cells(mark: PartScore) -> list[str]:
    answer, column = escape_csv_formula(mark.answer), mark.printed_column
    if "/" in answer and answer[0] != "'":
        answer = f"'{answer}"  # A spreadsheet opens a bare fraction as a date.
    scores = [format_score(score, CSV_DECIMAL_PLACES) for score in (mark.score, mark.points)]
    question = [escape_csv_formula(column.number), escape_csv_formula(column.problem), column.part]
    return [
        *question,
        answer,
        format_key_cell(mark.part),
        mark.result.verdict,
        *scores,
        "yes" if mark.is_decided else "",
    ]


def _render_missing_totals(grading: Grading) -> bytes:
    reasons: defaultdict[str, list[str]] = defaultdict(list)
    for item in grading.review_items:
        reasons[item.result.key].append(f"{item.kind} ({item.mark.printed_column.number})" if item.mark else item.kind)
    rows = [["student", "name", "section", "paper", "waiting for"]]
    for result in grading.enrolled:
        if result.total is None:
            student_cells = map(escape_csv_formula, result.enrollment.student)
            rows.append([*student_cells, result.attempts[-1].paper.code, ", ".join(reasons[result.key])])
    return encode_csv(rows)


def _render_gradebook(grading: Grading) -> bytes:
    """Write a row only for a student with a total, since importing an empty total erases an existing mark.

    There is no row of points possible, because Moodle would read it as a student and stop.
    """
    rows = [(_get_lms_identity(result.enrollment), result.total) for result in grading.enrolled]
    columns = [
        name for name in _STUDENT_COLUMNS if name != "Root Account" or any(identity[name] for identity, _ in rows)
    ]
    for name in ("SIS User ID", "SIS Login ID"):
        # Moodle gives a row with an empty id to the student above. At an id that it does not know, it stops.
        if any(identity[name] for identity, _ in rows):
            for identity, _ in rows:
                identity[name] = identity[name] or _NO_ID
    body = (
        [*(escape_csv_formula(identity[name]) for name in columns), format_score(total, CSV_DECIMAL_PLACES)]
        for identity, total in rows
        if total is not None
    )
    return encode_csv([[*columns, escape_csv_formula(grading.title)], *body])


def _get_lms_identity(enrollment: EnrolledStudent) -> dict[str, str]:
    """Return the gradebook's identity cells. `ID` is only ever Canvas's own id: another could name a classmate."""
    student = enrollment.student
    roster_cells = {normalize_heading(heading): text for heading, text in enrollment.identity.items()}
    sis_id = roster_cells.get("sisuserid", "") if roster_cells.get("id") else roster_cells.get("idnumber") or student.id
    return {
        "Student": student.name or student.id,
        "ID": roster_cells.get("id", ""),
        "SIS User ID": sis_id,
        "SIS Login ID": next(filter(None, map(roster_cells.get, LOGIN_HEADINGS)), ""),
        "Root Account": roster_cells.get("rootaccount", ""),
        "Section": student.section,
    }
