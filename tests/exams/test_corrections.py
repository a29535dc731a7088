"""Corrections to a family, computed in memory."""

from quizgen.core.progress import Progress
from quizgen.exams.exam_generation import ExamRequest, generate_exam
from quizgen.exams.roster import make_numbered_roster
from quizgen.problems.family_source import Asset
from quizgen.quiz.quiz_file import read_quiz


def test_changed_asset_is_corrected_as_a_change_of_wording(course):
    request = ExamRequest(read_quiz(course.directory / "quiz.yml"), make_numbered_roster(1), "s", correct=True)
    record = generate_exam(request, None, Progress()).record
    item, assets = record.students[0].papers[0].items[0], (Asset("die.svg", b"<svg/>"),)
    object.__setattr__(item.variant, "edition", item.variant.edition._replace(assets=assets))
    assert "The wording changed on 1 paper" in generate_exam(request, record, Progress()).notes[0]
    assert [variant.edition.assets for variant in item.revisions] == [assets, ()]
