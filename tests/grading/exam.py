"""Test helper that fills in the responses of an exam, grades them, and reads the outputs."""

import csv

import openpyxl

from tests.exams.course import Course

FIRST, SECOND = "1. die: low", "2. again: low"
JOSE, ANH, PAT = "00417", "00522", "01093"


class Exam(Course):
    def rows(self):
        """Return the workbook's rows with every answer right. The keys come from key.csv, not from the grader."""
        header, *rows = openpyxl.load_workbook(self.out / "responses.xlsx").active.values
        keys = {(key["paper"], f"{key['problem']}: {key['part']}".lstrip("'")): key for key in self.key()}
        rows = [dict(zip(header, row, strict=True)) for row in rows]
        for row in rows:
            for heading in header:
                if key := keys.get((row["paper"], heading.partition(". ")[2])):
                    row[heading] = f"{key['numerator']}/{key['denominator']}"
        return rows

    def save(self, rows, name="typed.csv", encoding="utf-8", **dialect):
        headings = list(dict.fromkeys(heading for row in rows for heading in row))
        with (self.directory / name).open("w", newline="", encoding=encoding) as file:
            writer = csv.DictWriter(file, headings, **dialect)
            writer.writeheader()
            writer.writerows(rows)
        return self.directory / name

    def grade(self, responses, *options):
        """Grade a list of rows or a file, assert success, and return the output."""
        path = self.save(responses) if isinstance(responses, list) else responses
        status, out, err = self.quizgen("grade", self.out, path, *options)
        assert status == 0, err
        return out + err

    def refused(self, responses):
        """Assert that grading fails and changes no file, and return the error message."""
        path = self.save(responses) if isinstance(responses, list) else responses
        before = self.files()
        status, _, err = self.quizgen("grade", self.out, path)
        assert (status, self.files()) == (1, before), err
        return err

    def table(self, name):
        with (self.out / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def totals(self):
        """Return the gradebook's totals in roster order, with "" for each student listed as having none."""
        students = dict.fromkeys(row["student"] for row in self.table("marks.csv") if row["counts"] == "yes")
        missing = {row["student"] for row in self.table("marks-missing.csv")}
        totals = [list(row.values())[-1] for row in self.table("gradebook.csv")]
        assert all(totals)
        assert len(totals) + len(missing) == len(students)
        return ["" if student in missing else totals.pop(0) for student in students]

    def marks(self, student=JOSE):
        return [(row["verdict"], row["mark"]) for row in self.table("marks.csv") if row["student"] == student]

    def decide(self, *scores, added=()):
        """Enter `scores` in the first rows of decisions.csv, and append the rows in `added`."""
        rows = self.table("decisions.csv")
        for row, score in zip(rows, scores, strict=False):
            row["score"] = score
        self.save([*rows, *added], "exam/decisions.csv")
