import pytest

from tests.exams.course import Course


@pytest.fixture
def course(tmp_path, quizgen):
    """Three students and a quiz of two problems, ready for `course.make()`."""
    return Course(tmp_path, quizgen)
