import pytest

from tests.leaks.marble_course import MarbleCourse


@pytest.fixture
def course(quizgen, tmp_path, monkeypatch):
    """The starter course as the working directory, with a quiz of `two-marbles` alone."""
    assert quizgen("init", tmp_path / "course").status == 0
    monkeypatch.chdir(tmp_path / "course")
    return MarbleCourse(tmp_path / "course", quizgen)
