"""Every output of quizgen is identified from its content, and no other file is."""

import shutil
import zipfile

import pikepdf
import pytest

from quizgen.core.errors import QuizgenError
from quizgen.core.output_kinds import OutputKind, identify_output, require_replaceable
from quizgen.export.pdf.worksheet import render_solutions, render_worksheet
from quizgen.problems.family_loader import open_family
from quizgen.problems.variant_sampler import choose_variant
from tests.grading.exam import Exam

EXPECTED_KINDS = {
    "exam/papers.pdf": OutputKind.EXAM_PDF,
    "exam/key.pdf": OutputKind.EXAM_PDF,
    "exam/solutions.pdf": OutputKind.EXAM_PDF,
    "reprint.pdf": OutputKind.EXAM_PDF,
    "single-paper.pdf": OutputKind.EXAM_PDF,
    "exam/issued.json": OutputKind.ISSUE_RECORD,
    "exam/key.csv": OutputKind.KEY_TABLE,
    "exam/responses.xlsx": OutputKind.RESPONSES,
    "exam/marks.csv": OutputKind.MARKS,
    "exam/gradebook.csv": OutputKind.GRADEBOOK,
    "exam/marks-missing.csv": OutputKind.MISSING_TOTALS,
    "exam/decisions.csv": OutputKind.DECISIONS,
    "exam/report.html": OutputKind.REPORT,
    "exam/.quizgen-graded.json": OutputKind.GRADING_HISTORY,
    "bank.xml": OutputKind.MOODLE_BANK,
    "bank.zip": OutputKind.CANVAS_BANK,
    "bank.xml.record-1.json": OutputKind.EXPORT_RECORD,
    "preview.html": OutputKind.PREVIEW_PAGE,
}


@pytest.mark.slow
def test_every_output_is_identified_under_another_name(tmp_path, quizgen):
    exam = Exam(tmp_path, quizgen)
    exam.quiz("die", title="""'Quiz, "1" <b>'""")
    exam.make()
    exam.grade(exam.rows())
    export = ["export", tmp_path / "quiz.yml", "--variants", 2, "--to"]
    for command in (
        ["reprint", exam.out, "417", "--out", tmp_path / "reprint.pdf"],
        ["reprint", exam.out, "417", "--no-solution", "--out", tmp_path / "single-paper.pdf"],
        [*export, "moodle", "--out", tmp_path / "bank.xml"],
        [*export, "canvas", "--out", tmp_path / "bank.zip"],
        ["show", tmp_path / "families/die.md", "--page", tmp_path / "preview.html"],
    ):
        assert quizgen(*command).status == 0
    kinds = {name: identify_output(shutil.copy(tmp_path / name, tmp_path / "renamed")) for name in EXPECTED_KINDS}
    assert kinds == EXPECTED_KINDS
    assert all(kind.is_confidential for kind in kinds.values())


@pytest.mark.slow
@pytest.mark.parametrize("render", [render_worksheet, render_solutions])
@pytest.mark.parametrize("title", ["Counting: key", ""])
def test_worksheets_are_not_confidential(tmp_path, render, title):
    problem = choose_variant(open_family("urn-draws").get_checker(), {})
    (path := tmp_path / "sheet.pdf").write_bytes(render(title, [problem]))
    assert identify_output(path) is OutputKind.WORKSHEET_PDF
    assert not OutputKind.WORKSHEET_PDF.is_confidential


def test_key_table_saved_by_a_spreadsheet_is_identified(tmp_path):
    (path := tmp_path / "key.txt").write_text('"paper";"student";"name";"number";"problem";"part";"numerator"\n')
    assert identify_output(path) is OutputKind.KEY_TABLE


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"\x89PNG\r\n\x1a\n\x00",
        b"%PDF-1.7 truncated",
        b"PK\x03\x04 truncated",
        b'{"format": 1, "seed": "a"}',
        b"paper,student,name,1. die: low\n",
        b"Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (12),Current Score\n",
        b'<?xml version="1.0"?>\n<quiz>\n<question type="category">\n<category><text>$course$/top/Mine</text>',
        b"<!doctype html><title>Quiz 1: marks</title>",
    ],
)
def test_unrelated_file_is_not_replaceable(tmp_path, content):
    (path := tmp_path / "file").write_bytes(content)
    assert identify_output(path) is None
    with pytest.raises(QuizgenError, match="quizgen did not write it"):
        require_replaceable(path, *OutputKind)


def test_unrelated_pdf_zip_and_directory_are_not_identified(tmp_path):
    pikepdf.new().save(tmp_path / "plain.pdf")
    pikepdf.new().save(tmp_path / "encrypted.pdf", encryption=pikepdf.Encryption(user="a", owner="b"))
    with zipfile.ZipFile(tmp_path / "other.zip", "w") as archive:
        archive.writestr("mine/assessment_meta.xml", "<quiz/>")
    assert {identify_output(path) for path in [tmp_path, tmp_path / "missing", *tmp_path.iterdir()]} == {None}
