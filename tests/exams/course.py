"""Test helper that builds a small course directory, runs `make` in it, and reads the outputs."""

import csv
from pathlib import Path

from pypdf import PdfReader

from quizgen.exams.issue_record_json import read_record

DIE = """# One die

```params
sides = span(5, 44)
who = ["Ana", "Ben"]
```

<<who>> rolls a die of <<sides>> sides. What is the chance of at most 2? [[low]]

```model
low = P(die(sides) <= 2)
```

## Solution

```work
low = 2 / sides
mistake(low, 1 / sides, "That counts one face.")
```

Count the faces: \\(<<steps(low)>>\\).

```examples
example(sides=4, low=1/2)
```
"""
WRONG_DIE = DIE.replace("<= 2", "<= 3").replace("2 / sides", "3 / sides").replace("low=1/2", "low=3/4")
CLASS = ("00417,José Müller", "00522,Nguyễn Thị Ánh", "01093,Pat O'Neil & #1 *_$")
SIX = {"papers.pdf", "key.pdf", "solutions.pdf", "key.csv", "responses.xlsx", "issued.json"}


class Course:
    def __init__(self, directory, quizgen):
        self.directory, self.quizgen, self.out = directory, quizgen, directory / "exam"
        self.family(DIE)
        self.quiz("die", "{family: die, id: again, points: 2}")
        self.roster(*CLASS)

    def write(self, name, text):
        path = self.directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def family(self, text, name="die"):
        self.write(f"families/{name}.md", text)

    def quiz(self, *problems, title="Quiz 1"):
        self.write("quiz.yml", f"title: {title}\nproblems:\n" + "".join(f"  - {line}\n" for line in problems))

    def roster(self, *rows, header="id,name"):
        self.write("roster.csv", "\n".join([header, *rows]))

    def call(self, *options):
        roster_options = [] if "--versions" in options else ["--roster", self.directory / "roster.csv"]
        return [
            str(word) for word in ("make", self.directory / "quiz.yml", *roster_options, "--out", self.out, *options)
        ]

    def make(self, *options):
        """Run `make`, assert success, and return its output. The first run has a fixed seed."""
        seed = [] if "--seed" in options or self.out.exists() else ["--seed", "s"]
        status, out, err = self.quizgen(*self.call(*seed, *options))
        assert status == 0, err
        return (out + err).replace(str(self.directory), "")

    def refusal(self, *options):
        """Assert that `make` fails and changes no file, and return the error message."""
        before = self.files()
        status, _, err = self.quizgen(*self.call(*options))
        assert (status, self.files()) == (1, before), err
        return err

    def files(self):
        return {path.name: path.read_bytes() for path in self.out.glob("[!.]*") if path.is_file()}

    def record(self):
        return read_record(self.out)

    def numbers(self):
        """The parameters of each item, by student, attempt and problem."""
        return {
            (enrollment.student.id, paper.attempt, item.problem): item.variant.params
            for enrollment, paper in self.record().iterate_papers(include_dropped=True)
            for item in paper.items
        }

    def key(self):
        with (self.out / "key.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def text(self, name):
        return pdf_text(self.out / name)


def pdf_text(path: Path):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())
