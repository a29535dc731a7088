"""No command replaces or deletes a file that quizgen did not write."""

import shutil

import pikepdf
import pytest

from quizgen.exams.issue_record_json import read_record
from tests.exams.course import CLASS

pytestmark = pytest.mark.slow


def write_foreign_file(path):
    if path.suffix == ".pdf":
        pikepdf.new().save(path)
    else:
        path.write_text("<quiz>My own work</quiz>\n")
    return path.read_bytes()


def assert_file_is_protected(quizgen, path, *command):
    content = write_foreign_file(path)
    before = {entry: entry.read_bytes() for entry in path.parent.glob("[!.]*") if entry.is_file()}
    status, _, error = quizgen(*command)
    assert (status, path.read_bytes()) == (1, content)
    assert f"{path}: This file exists and quizgen did not write it" in error
    assert {entry: entry.read_bytes() for entry in path.parent.glob("[!.]*") if entry.is_file()} == before


@pytest.mark.parametrize(("lms", "name"), [("moodle", "bank.xml"), ("canvas", "bank.zip")])
def test_export_replaces_only_a_bank(exam, quizgen, tmp_path, lms, name):
    path = tmp_path / name
    export = ["export", tmp_path / "quiz.yml", "--to", lms, "--variants", 2, "--out", path]
    again = ["export", "--again", tmp_path / f"{name}.record-1.json", "--out", path]
    assert_file_is_protected(quizgen, path, *export)
    path.unlink()
    assert [quizgen(*command).status for command in (export, export, again)] == [0, 0, 0]
    assert_file_is_protected(quizgen, path, *export)
    assert_file_is_protected(quizgen, path, *again)


def test_reprint_replaces_only_an_earlier_reprint(exam, quizgen, tmp_path):
    reprint, path = ["reprint", exam.out, "417"], tmp_path / "thesis.pdf"
    assert_file_is_protected(quizgen, path, *reprint, "--out", path)
    assert_file_is_protected(quizgen, exam.out / f"reprint-{exam.rows()[0]['paper']}.pdf", *reprint)
    path.unlink()
    assert [quizgen(*reprint, "--out", path).status for _ in range(2)] == [0, 0]
    other_exam = shutil.copytree(exam.out, tmp_path / "other")
    assert "whole class" in quizgen(*reprint, "--out", other_exam / "papers.pdf").err


@pytest.mark.parametrize("name", ["papers.pdf", "new-papers.pdf", "key.csv"])
def test_make_does_not_replace_a_foreign_file(exam, quizgen, name):
    exam.roster(*CLASS, "7,Late Comer")
    assert_file_is_protected(quizgen, exam.out / name, *exam.call())


def test_make_does_not_delete_a_foreign_file_with_a_stale_name(exam):
    exam.make("--retake", "417")
    content = write_foreign_file(exam.out / "new-papers.pdf")
    exam.quiz("die", "{family: die, id: again, points: 5}")
    exam.make()
    assert "new-papers.pdf" not in exam.record().files
    assert exam.files()["new-papers.pdf"] == content


@pytest.mark.parametrize("name", ["marks.csv", "gradebook.csv", "marks-missing.csv", "report.html"])
def test_grade_does_not_replace_a_foreign_file(exam, quizgen, name):
    assert_file_is_protected(quizgen, exam.out / name, "grade", exam.out, exam.save(exam.rows()))


def test_outputs_of_the_first_release_are_replaced(quizgen, data, tmp_path):
    course = shutil.copytree(data / "released/version-1", tmp_path / "course")
    shutil.copy(course / "exam/solutions.pdf", course / "again.pdf")
    student_id = read_record(course / "exam").students[0].student.id
    export = ["export", course / "quiz.yml", "--variants", 2, "--to"]
    for command in (
        ["grade", course / "exam", course / "answers.csv"],
        ["make", course / "quiz.yml", "--roster", course / "roster.csv", "--out", course / "exam"],
        ["reprint", course / "exam", student_id, "--out", course / "again.pdf"],
        [*export, "moodle", "--out", course / "banks/moodle.xml"],
        [*export, "canvas", "--out", course / "banks/canvas.zip"],
    ):
        status, _, error = quizgen(*command)
        assert status == 0, error
