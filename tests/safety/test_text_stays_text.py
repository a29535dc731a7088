"""Text that looks like markup or a formula is escaped in every output."""

import csv
import io
import json

import openpyxl
import pytest

from tests.browser import write_course
from tests.exams.course import DIE, pdf_text
from tests.export.lms.readers import READERS, Seen
from tests.grading.exam import Exam

pytestmark = pytest.mark.slow

MARKUP_TEXT = """=cmd() <script>alert(1)</script> ]]> #import "x.typ": a 'b'"""
TITLE, NAME, HEADING, PERSON, HINT = (f"{MARKUP_TEXT} {word}" for word in ("title", "name", "heading", "who", "hint"))


def assert_contains(text, *expected):
    """Ignore whitespace, which line breaks and PDF extraction change."""
    missing = [item for item in expected if "".join(item.split()) not in "".join(text.split())]
    assert not missing, text


@pytest.fixture
def exam(tmp_path, quizgen):
    exam = Exam(tmp_path, quizgen)
    exam.family(
        DIE.replace("One die", HEADING)
        .replace('["Ana", "Ben"]', json.dumps([PERSON]))
        .replace('"That counts one face."', json.dumps(HINT))
    )
    exam.quiz("die", title=json.dumps(TITLE))
    exam.save([{"id": "1", "name": NAME, "section": MARKUP_TEXT}], "roster.csv")
    return exam


def test_text_is_escaped_in_pdfs_spreadsheets_and_report(exam, quizgen):
    exam.make()
    assert_contains(exam.text("papers.pdf"), TITLE, NAME, PERSON)
    assert_contains(exam.text("key.pdf"), TITLE, NAME, HINT)
    assert_contains(exam.text("solutions.pdf"), TITLE, NAME, HEADING, PERSON)
    assert quizgen("reprint", exam.out, NAME, "--out", exam.out / "again.pdf").status == 0
    assert_contains(exam.text("again.pdf"), TITLE, NAME, HEADING, PERSON)

    path = exam.out / "responses.xlsx"
    book = openpyxl.load_workbook(path)
    assert [(cell.value, cell.data_type) for cell in book.active[2][2:4]] == [(NAME, "s"), (MARKUP_TEXT, "s")]
    book.active["E2"] = MARKUP_TEXT[1:]
    book.save(path)
    exam.grade(path)
    assert f"'{NAME}" in read_escaped_cells(exam, "decisions.csv")
    [params] = exam.numbers().values()
    exam.grade([{**exam.rows()[0], "1. die: low": f"1/{params['sides']}"}])
    assert f"'{NAME}" in read_escaped_cells(exam, "key.csv")
    assert {f"'{NAME}", f"'{HINT}"} <= read_escaped_cells(exam, "marks.csv")
    assert {f"'{NAME}", f"'{TITLE}"} <= read_escaped_cells(exam, "gradebook.csv")
    report = Seen((exam.out / "report.html").read_text(encoding="utf-8"))
    assert_contains(report.text, TITLE, NAME, HEADING, HINT)
    assert "script" not in report.tags


def read_escaped_cells(exam, name):
    text = (exam.out / name).read_text(encoding="utf-8-sig")
    values = {cell for row in csv.reader(io.StringIO(text)) for cell in row}
    assert not [cell for cell in values if cell.startswith("=")]
    return values


@pytest.mark.parametrize(("to", "name"), [("moodle", "bank.xml"), ("canvas", "bank.zip")])
def test_text_is_escaped_in_question_bank(exam, quizgen, to, name):
    path = exam.directory / name
    assert quizgen("export", exam.directory / "quiz.yml", "--to", to, "--variants", 1, "--out", path).status == 0
    [group] = READERS[to](path)
    [question] = group.questions
    sides = int(Seen(question.text).text.partition("die of ")[2].split()[0])
    parsed = Seen(question.text + (question.hints or question.boxes[0](str(1 / sides))[1]))
    assert_contains(parsed.text, PERSON, HINT)
    assert "script" not in parsed.tags


def test_text_is_escaped_in_site_and_worksheets(exam, quizgen):
    config = write_course(exam.directory, {"docs/index.md": "# Dice\n\n/// practice | die\n///\n"})
    status, _, err = quizgen("build", "-f", config)
    assert status == 0, err
    site = exam.directory / "site"
    page = (site / "index.html").read_text(encoding="utf-8")
    assert_contains(Seen(page).text, HEADING, PERSON)
    assert "<script>alert" not in page
    sheets = list(site.rglob("*.pdf"))
    assert len(sheets) == 2
    for sheet in sheets:
        assert_contains(pdf_text(sheet), HEADING, PERSON)
