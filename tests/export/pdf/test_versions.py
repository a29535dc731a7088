"""Numbered versions, from `make --versions`."""

import pytest

from tests.exams.course import Course
from tests.export.pdf.pdf_helpers import Pdf

pytestmark = pytest.mark.slow


def test_numbered_version_has_empty_name_and_id_fields_and_a_separate_version_number(tmp_path, quizgen):
    course = Course(tmp_path, quizgen)
    course.make("--versions", "2")
    papers, key, solutions = (Pdf((course.out / f"{name}.pdf").read_bytes()) for name in ("papers", "key", "solutions"))
    assert papers.pages[2].startswith("Quiz 1 Version 2 Name ID ")
    assert [title for title, _ in papers.bookmarks] == ["Version 1", "Version 2"]
    assert "Version 2" in key.text
    assert solutions.pages[2].startswith("Version 2")


def test_roster_without_names_prints_the_student_id_and_no_version_number(tmp_path, quizgen):
    course = Course(tmp_path, quizgen)
    course.roster("1", "2", header="id")
    course.make()
    assert Pdf((course.out / "papers.pdf").read_bytes()).pages[2].startswith("Quiz 1 Name 2 ID ")
