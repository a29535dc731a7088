"""A seed that a student could guess."""

import pytest

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("command", ["make quiz.yml --versions 2", "export quiz.yml --to moodle --variants 2"])
def test_the_summary_says_that_a_chosen_seed_makes_the_questions_predictable(course, command):
    assert "can be predicted" not in course.run_command(*command.split(), "--out", "exams/secret.xml")
    assert "can be predicted" in course.run_command(*command.split(), "--out", "exams/chosen.xml", "--seed", "s")
    assert "can be predicted" in course.run_command(*command.split(), "--out", "exams/chosen.xml")
