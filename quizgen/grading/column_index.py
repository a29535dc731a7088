"""Looks up a quiz's answer columns by heading, number or problem id, ignoring case and punctuation."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

from quizgen.exams.issue_record import IssueRecord
from quizgen.exams.response_workbook import AnswerColumn, build_answer_columns, strip_heading_number
from quizgen.exams.roster_columns import normalize_heading

# Matches `4`, `Q4`, `problem #4`, `4b`, `4 (b)`, `4 part b`, and the `4.0` that a spreadsheet makes of `4`.
_QUESTION_NUMBER = re.compile(
    r"(?:q|qn|question|p|problem|no|number)?\W*0*(\d+)(?:[.,]0+)?\W*(?:part\W*)?(?:all|total|([a-z]*))\W*"
)


def _list_aliases(heading: str) -> list[str]:
    """Return the forms of `heading` to match on, from the strictest to the loosest."""
    return [key := strip_heading_number(heading), normalize_heading(key), normalize_heading(heading)]


class ColumnIndex:
    """An index of the answer columns of `record`."""

    def __init__(self, record: IssueRecord) -> None:
        self.columns = build_answer_columns(record)
        self._by_part = {(column.problem, column.part): column for column in self.columns}
        self._by_alias: defaultdict[str, set[AnswerColumn]] = defaultdict(set)
        for column in self.columns:
            for alias in _list_aliases(column.heading):
                self._by_alias[alias].add(column)

    def get_column(self, problem: str, part: str) -> AnswerColumn:
        """Return the column of a part, or an unnumbered one if only a dropped student's paper has that part."""
        return self._by_part.get((problem, part)) or AnswerColumn(problem, part)

    def find_by_heading(self, heading: str) -> AnswerColumn | None:
        """Return the column with `heading`, ignoring its number, which changes when the quiz is reordered."""
        matches = (self._by_alias.get(alias, set()) for alias in _list_aliases(heading))
        return next((min(columns) for columns in matches if len(columns) == 1), None)

    def find_columns(self, reference: str, paper_columns: Sequence[AnswerColumn]) -> list[AnswerColumn]:
        """Return those of `paper_columns`, as numbered on one paper, that are the part or problem in `reference`."""
        if match_by_heading := self.find_by_heading(reference):
            return [column for column in paper_columns if column[:2] == match_by_heading[:2]]
        problem_id = strip_heading_number(reference)
        by_id = [column for column in self.columns if column.problem == problem_id] or [
            column for column in self.columns if column.problem.casefold() == problem_id.casefold()
        ]
        match = _QUESTION_NUMBER.fullmatch(unicodedata.normalize("NFKC", reference).casefold())
        # Digits alone are the printed number, even if they are also a problem's id.
        if not match or (by_id and not reference.isdigit()):
            problem_ids = {column.problem for column in by_id}
            return [column for column in paper_columns if {column.problem} == problem_ids]
        number, letter = match.groups("")
        return [
            column
            for column in paper_columns
            if column.problem_number == number and letter in ("", column.letter.casefold())
        ]
