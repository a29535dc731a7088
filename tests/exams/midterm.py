"""Test helper: a small midterm with every kind of part and every option of the quiz file."""

import openpyxl

from tests.grading.exam import Exam

FIXED = """# Planets

Which planet is the largest? [[select_one(largest, ["Mars", "Jupiter", "Venus", "Earth"], shuffle=True)]]

Which are planets? [[select_all(planets, ["Moon", "Mars", "Sun", "Venus"], shuffle=True)]]

The Sun is a star. [[true_false(star, label="iii")]]

## Solution

```work
largest = "Jupiter"
planets = ["Mars", "Venus"]
star = True
unverified(largest)
unverified(planets)
unverified(star)
```

See any atlas.
"""
SPINNER = """# A spinner

```params
sectors = span(11, 59)
n = variable([1, 2, 3, 4, 5])
```

A spinner has <<sectors>> sectors, of which 3 are red. What is the chance of red? [[red]]

What is the chance of another colour? [[other]]

Give the chance of \\(n\\) reds in a row. [[formula(streak)]]

Why may you multiply? [[written(reason)]]

```model
red = P(die(sectors) <= 3)
other = P(die(sectors) > 3)
streak = P(sum(repeat(n, die(sectors) <= 3)) == n)
```

## Solution

```work
red = 3 / sectors
other = 1 - red
streak = (3 / sectors) ** n
mistake(red, 1 / sectors, "That counts one sector.")
rubric(reason, 1, "Says that the spins are independent.")
```

Count the sectors: \\(<<steps(red)>>\\).

```examples
example(sectors=6, red=1/2, other=1/2)
```
"""
QUIZ = """title: Midterm
instructions: Show **all** working for \\(P(A)\\).
cover: cover.md
appendix: appendix.md
credit: {rough: 100%, mistake: 25%, follow_through: 50%}
sections:
  - title: Short questions
    shuffle: true
    problems:
      - {family: planets, points: 3, space: none}
      - {family: die, id: pick, as: choice, space: 3cm}
      - {family: die, id: plain, expressions: false}
  - title: Drawn questions
    draw: 1
    problems:
      - {family: die, id: left}
      - {family: die, id: right}
  - title: Long questions
    instructions: Answer *one* of these.
    choose: 1
    problems:
      - {family: spinner, points: {red: 2, other: 1, streak: 1, reason: 2}, space: page}
      - {family: die, id: long, points: 6}
"""
IMAGE = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"><rect width="40" height="20"/></svg>'
STUDENT_IDS = ["s1", "s2", "s3", "s4", "s5", "s6"]


class Midterm(Exam):
    def __init__(self, directory, quizgen):
        super().__init__(directory, quizgen)
        self.family(FIXED, "planets")
        self.family(SPINNER, "spinner")
        self.write("quiz.yml", QUIZ)
        self.write("cover.md", "You have **fifty minutes**.\n\n![A black bar](bar.svg)\n")
        self.write("appendix.md", "| Rule | Formula |\n|---|---|\n| Complement | \\(1 - p\\) |\n")
        self.write("bar.svg", IMAGE)
        self.write_roster(*STUDENT_IDS)

    def write_roster(self, *student_ids):
        self.roster(*(f"{student_id},Student {student_id}" for student_id in student_ids))

    def edit_file(self, name, old_text, new_text):
        text = (self.directory / name).read_text(encoding="utf-8")
        assert old_text in text
        self.write(name, text.replace(old_text, new_text))

    def list_papers(self):
        """Return each paper's problems in printed order, with their parameters and options, by student and attempt."""
        return {
            (enrollment.student.id, paper.attempt): [
                (item.problem, item.variant.params, [part.details.get("options") for part in item.variant.parts])
                for item in paper.items
            ]
            for enrollment, paper in self.record().iterate_papers()
        }

    def read_workbook(self):
        """Return the workbook's rows by student, with the part labels removed from the headings."""
        header, *rows = openpyxl.load_workbook(self.out / "responses.xlsx").active.values
        headings = [heading.partition(" ")[2] if heading[0] in "(123456789" else heading for heading in header]
        return {row[1]: dict(zip(headings, row, strict=True)) for row in rows}

    def fill_answers(self):
        """Return the rows with full marks from `key.csv`. Every student chooses `spinner`, and leaves `long` empty."""
        rows = self.read_workbook()
        for key in self.key():
            if key["problem"] != "long":
                rows[key["student"]][f"{key['problem']}: {key['part']}"] = key["answer"] or "100%"
        return rows

    def get_mark(self, student_id, problem, part):
        return next(
            row
            for row in self.table("marks.csv")
            if (row["student"], row["problem"], row["part"]) == (student_id, problem, part)
        )

    def get_parameter(self, student_id, problem, name):
        return int(self.numbers()[student_id, 1, problem][name])
