"""Apply the user's scores. Each is stamped with the answers and keys that it judged, and lapses if they change."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from quizgen.core.errors import QuizgenError
from quizgen.core.rational import Fraction
from quizgen.exams.roster import normalize_student_id
from quizgen.exams.roster_columns import normalize_heading
from quizgen.grading.column_index import ColumnIndex
from quizgen.grading.history import (
    GradingHistory,
    ScoreSnapshot,
    compute_sha256,
    format_snapshot_key,
    snapshot_score,
    snapshot_student,
)
from quizgen.grading.results import (
    CSV_DECIMAL_PLACES,
    Attempt,
    PartScore,
    ReviewItem,
    StudentResult,
    find_review_items,
    format_score,
)
from quizgen.grading.score_overrides_csv import DECISIONS_NAME, DecisionRow, make_empty_row
from quizgen.grading.score_parser import format_score_requirement, parse_score

_TOTAL = "total"
_MAX_ANSWER_LENGTH = 200


class _Target(NamedTuple):
    """What a row scores: the `marks` of one part or one whole problem or, if there are none, a student's total."""

    result: StudentResult
    attempt: Attempt
    marks: list[PartScore]

    @property
    def object_ids(self) -> tuple[int, ...]:
        """The identities of the objects that receive the score, for detecting overlapping rows."""
        return tuple(map(id, self.marks)) or (id(self.result),)

    @property
    def snapshots(self) -> dict[str, ScoreSnapshot]:
        """The answers and keys that the stamp covers."""
        if self.marks:
            return {format_snapshot_key(self.attempt, mark.column): snapshot_score(mark) for mark in self.marks}
        return snapshot_student(self.result).scores

    @property
    def heading(self) -> str:
        """The text of the `question` cell."""
        if not self.marks:
            return _TOTAL
        column = self.marks[0].printed_column
        return column.heading if len(self.marks) == 1 else f"{column.problem_number}. {column.problem}"


class DecisionApplier:
    """Writes the scores of decision rows into `results`. `notices` names the rows that were set aside."""

    def __init__(
        self, results: list[StudentResult], column_index: ColumnIndex, max_total: Fraction, history: GradingHistory
    ) -> None:
        self._results, self._column_index, self._max_total, self._history = results, column_index, max_total, history
        self._results_by_id = {result.key: result for result in results}
        self._results_by_code: defaultdict[str, list[StudentResult]] = defaultdict(list)
        for result in results:
            for code in {normalize_student_id(attempt.paper.code) for attempt in result.attempts}:
                self._results_by_code[code].append(result)
        self._applied: dict[int, tuple[Fraction, DecisionRow]] = {}
        self._unscored_rows: dict[tuple[int, ...], DecisionRow] = {}
        self.notices: list[str] = []

    def apply(self, rows: list[DecisionRow]) -> tuple[list[ReviewItem], list[DecisionRow]]:
        """Apply `rows`. Return the items that still need review, and the file's new rows, with those items first."""
        user_rows = [row for row in rows if row.has_user_input]
        for row in user_rows:
            row.cells["status"] = self._apply_row(row)
        review_items = find_review_items(self._results)
        pending_rows = list(map(self._make_pending_row, review_items))
        reused_ids = set(map(id, pending_rows))
        return review_items, [*pending_rows, *(row for row in user_rows if id(row) not in reused_ids)]

    def _make_pending_row(self, item: ReviewItem) -> DecisionRow:
        target = _Target(item.result, item.result.attempts[-1], [item.mark] if item.mark else [])
        row = self._unscored_rows.get(target.object_ids) or make_empty_row()
        self._fill_row(row, target)
        row.cells["status"] = f"{item.kind}: {item.reason}"
        return row

    def _apply_row(self, row: DecisionRow) -> str:
        """Apply the score in `row`, if it is still valid, and return the row's status."""
        cells = row.cells
        targets = list(self._find_targets(cells))
        if not targets:
            return self._reject_row(row, "it matches no student, paper and question that were graded")
        stamp = cells["stamp"] = cells["stamp"].lower() or self._compute_initial_stamp(targets[-1])
        target = next((target for target in reversed(targets) if _compute_stamp(target.snapshots) == stamp), None)
        if target is None:
            answer_stamp = _compute_stamp(targets[-1].snapshots).partition("-")[0]
            subject = "key or the points have" if stamp.startswith(answer_stamp) else "answer has"
            return self._reject_row(row, f"the {subject} changed. Delete its row, or empty its stamp to apply it")
        self._fill_row(row, target)
        if not cells["score"]:
            self._unscored_rows.setdefault(target.object_ids, row)
            return "no score given"
        max_score = self._get_max_score(target)
        if (score := parse_score(cells["score"], max_score)) is None:
            raise QuizgenError(f"The score `{cells['score'][:40]}` {format_score_requirement(max_score)}", row.location)
        self._require_no_conflict(row, target, score)
        for mark in target.marks:
            mark.score, mark.is_decided = score and score * mark.points / max_score, True
        if not target.marks:
            target.result.decided_total = score
        return "decided"

    def _require_no_conflict(self, row: DecisionRow, target: _Target, score: Fraction) -> None:
        for object_id in target.object_ids:
            other_score, other_row = self._applied.setdefault(object_id, (score, row))
            other_heading = other_row.cells["question"]
            if (other_score, other_heading) != (score, target.heading):
                assert other_row.location
                overlap = "" if other_heading == target.heading else f", which overlaps `{target.heading}`"
                message = f"Row {other_row.location.line} gives another score for `{other_heading}`{overlap}."
                advice = f"Keep one of the two rows for {target.result.enrollment.label}."
                raise QuizgenError(f"{message} {advice}", row.location)

    def _find_targets(self, cells: dict[str, str]) -> Iterator[_Target]:
        """Yield the row's target in each attempt of its student, ending with the attempt that counts."""
        if not (result := self._results_by_id.get(normalize_student_id(cells["student"])) or self._find_by_code(cells)):
            return
        for attempt in result.attempts:
            marks_by_column = {mark.printed_column: mark for mark in attempt.part_scores}
            columns = self._column_index.find_columns(cells["question"], list(marks_by_column))
            marks = [marks_by_column[column] for column in columns]
            if normalize_heading(cells["question"]) == _TOTAL:
                yield _Target(result, attempt, [])
            elif marks and normalize_student_id(cells["paper"]) in ("", normalize_student_id(attempt.paper.code)):
                yield _Target(result, attempt, marks)

    def _find_by_code(self, cells: dict[str, str]) -> StudentResult | None:
        """Find the student of a row that has no id, or of a stamped row whose id a spreadsheet has corrupted."""
        if cells["student"] and not cells["stamp"]:
            return None
        results = self._results_by_code.get(normalize_student_id(cells["paper"]), [])
        return results[0] if len(results) == 1 else None

    def _compute_initial_stamp(self, target: _Target) -> str:
        """Stamp a new row with the last grading, which its author saw. The answer or key may have changed since."""
        previous = self._history.students.get(target.result.key)
        snapshots = dict(previous.scores) if previous else {}
        if target.marks:
            snapshots = {name: snapshots[name] for name in target.snapshots if name in snapshots}
        return _compute_stamp(snapshots or target.snapshots)

    def _reject_row(self, row: DecisionRow, reason: str) -> str:
        cells = row.cells
        if cells["score"]:
            self.notices.append(
                f"Set aside in {DECISIONS_NAME}: the score {cells['score']} for {cells['student'] or cells['paper']}, "
                f"`{cells['question']}`, since {reason}."
            )
        return f"set aside: {reason}"

    def _get_max_score(self, target: _Target) -> Fraction:
        return sum((mark.points for mark in target.marks), Fraction(0)) if target.marks else self._max_total

    def _fill_row(self, row: DecisionRow, target: _Target) -> None:
        result, attempt, marks = target
        # Inside quotation marks, 5/13 does not become a date.
        answers = [f"“{mark.answer[:_MAX_ANSWER_LENGTH]}”" for mark in marks]
        keys = [mark.part.build_part().format_display(mark.part.key) for mark in marks]
        student, cells = result.enrollment.student, row.cells
        cells.update(student=student.id, name=student.name, question=target.heading, paper=attempt.paper.code)
        cells["answer"] = "; ".join(answers) if any(mark.answer for mark in marks) else ""
        cells["key"], cells["stamp"] = "; ".join(keys), _compute_stamp(target.snapshots)
        cells["out of"] = format_score(self._get_max_score(target), CSV_DECIMAL_PLACES)


def _compute_stamp(snapshots: dict[str, ScoreSnapshot]) -> str:
    """Hash the answers and the keys separately, since a spreadsheet may corrupt the cells that display them."""
    ordered = [snapshots[name] for name in sorted(snapshots)]
    answers, keys = [snapshot.answer for snapshot in ordered], [(snapshot.key, snapshot.points) for snapshot in ordered]
    return f"a{compute_sha256(json.dumps(answers).encode())[:8]}-k{compute_sha256(json.dumps(keys).encode())[:8]}"
