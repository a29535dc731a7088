"""An ASCII locale does not change the outputs."""

import os
import subprocess
import sys

import pytest

from tests.exams.course import DIE, Course


@pytest.mark.slow
def test_non_ascii_arguments_give_same_files_in_ascii_locale(tmp_path, quizgen):
    course = Course(tmp_path, quizgen)
    course.family(DIE, "würfel")
    course.quiz("würfel")
    course.make("--seed", "sé")
    expected, course.out = course.files(), tmp_path / "prüfung"
    ascii_only = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-m", "quizgen", *course.call("--seed", "sé")]
    process = subprocess.run(command, env=ascii_only, capture_output=True, encoding="utf-8")
    assert process.returncode == 0, process.stderr
    assert "prüfung" in process.stdout
    assert course.files() == expected
