"""Running `make` again into the same directory."""

import pytest

from tests.exams.course import CLASS, DIE, SIX, WRONG_DIE

pytestmark = pytest.mark.slow


@pytest.fixture
def issued(course):
    """The numbers after a first run."""
    course.make()
    return course.numbers()


def test_rerun_gives_identical_files(course, issued):
    before = course.files()
    course.make()
    assert course.files() == before


def test_added_student_is_in_new_papers_pdf(course, issued):
    course.roster("00001,Late Comer", *CLASS)
    assert "Added 1 student: 00001 (Late Comer)." in course.make()
    assert issued.items() < course.numbers().items()
    assert course.text("papers.pdf").index("Late Comer") < course.text("papers.pdf").index("José")
    course.make()
    assert "Late Comer" in course.text("new-papers.pdf")
    assert "José" not in course.text("new-papers.pdf")


def test_added_problem_appears_on_every_paper(course, issued):
    course.roster(*CLASS, "7,Late Comer")
    course.make()
    course.quiz("{family: die, id: first}", "die", "{family: die, id: again, points: 2}")
    assert "Added 1 problem to every paper: `first`." in course.make()
    assert issued.items() < course.numbers().items()
    assert [row["problem"] for row in course.key()] == ["first", "die", "again"] * 4
    assert set(course.files()) == SIX


def test_restored_student_and_problem_keep_their_variants(course, issued, quizgen):
    course.roster(*CLASS[1:])
    course.quiz("die")
    output = course.make()
    assert "Dropped 1 student" in output
    assert "Took 1 problem off" in output
    assert [(row["student"], row["problem"]) for row in course.key()] == [("00522", "die"), ("01093", "die")]
    assert "no longer on the roster" in quizgen("reprint", course.out, "00417").out
    course.roster(*CLASS)
    course.quiz("die", "{family: die, id: again, set: {sides: 7}}")
    assert "outside its `set` are kept" in course.make()
    assert course.numbers() == issued


def test_new_name_or_new_points_keep_the_numbers(course, issued):
    course.roster("00417,José Meier", *CLASS[1:])
    course.quiz("{family: die, points: 1.5}", "{family: die, id: again, points: 2}")
    assert "The points of `die` changed from 1 to 1.5." in course.make()
    assert course.numbers() == issued
    assert (course.key()[0]["name"], course.key()[0]["points"]) == ("José Meier", "1.5")


def test_id_without_leading_zeros_matches_the_issued_id(course, issued):
    course.roster(*(row.lstrip("0") for row in CLASS))
    assert "417 as 00417" in course.make()
    assert course.numbers() == issued


def test_changed_ids_for_the_same_names_are_reported(course, issued):
    course.roster(*(f"x{row}" for row in CLASS))
    assert "José Müller was 00417 and is now x00417" in course.refusal()
    course.roster(f"x{CLASS[0]}", *CLASS[1:])
    assert "Warning: a new id is a new student" in course.make()


def test_corrected_key_is_reported_applied_and_versioned(course, quizgen):
    course.family(WRONG_DIE)
    course.make()
    numbers, before = course.numbers(), course.files()
    course.family(DIE)
    assert "The key would differ on 3 papers: 00417, 00522 and 01093." in course.make()
    assert course.files() == before
    assert "The key changed on 3 papers" in course.make("--correct")
    assert course.numbers() == numbers
    for _, paper in course.record().iterate_papers():
        item = paper.items[0]
        sides = int(item.variant.params["sides"])
        assert [variant.parts[0].key * sides for variant in (*item.superseded, item.variant)] == [3, 2]
    assert "changed" not in course.make()


def test_wording_change_lists_only_affected_papers(course, issued, quizgen):
    sides = issued["00522", 1, "die"]["sides"]
    course.quiz("die")
    course.family(DIE.replace("rolls", f'<<"throws" if sides == {sides} else "rolls">>'))
    assert "The wording would differ on 1 paper: 00522." in course.make()
    assert "throws" not in course.text("papers.pdf")
    course.make("--correct")
    assert "throws" in course.text("new-papers.pdf")
    quizgen("reprint", course.out, "522", "--uncorrected", "--out", course.out / "then.pdf")
    assert "rolls" in course.text("then.pdf")


def test_solution_change_is_reported_but_added_values_are_not(course, issued):
    course.family(DIE.replace("span(5, 44)", "span(50, 90)"))
    assert "changed" not in course.make()
    course.family(DIE.replace("Count the faces", "Two faces serve"))
    assert "Only the worked solution or hints would differ on 3 papers." in course.make()
    course.make("--correct")
    assert "Two faces serve" in course.text("solutions.pdf")
    assert course.numbers() == issued


def test_unavailable_variant_is_not_corrected(course, issued):
    course.family(DIE.replace('["Ana", "Ben"]', '["Cy"]').replace("<<who>>", '<<{"Cy": "Cyril"}[who]>>'))
    assert "no correction can reach" in course.make("--correct")
    assert course.numbers() == issued


def test_correction_applies_to_newly_excluded_variant(course, quizgen):
    course.family(WRONG_DIE)
    course.make()
    course.family(DIE.replace("mistake(low, 1 / sides", "mistake(low, 2 / sides"))
    assert "The key changed on 3 papers" in course.make("--correct")
    variant = course.record().students[0].papers[0].items[0].variant
    assert (variant.parts[0].key * int(variant.params["sides"]), variant.parts[0].mistakes) == (2, ())
    assert quizgen("reprint", course.out, "417").status == 0


def test_edit_whose_routes_disagree_on_an_issued_variant_fails(course, issued):
    sides = issued["00417", 1, "die"]["sides"]
    course.family(DIE.replace("low = 2 / sides", f"low = (3 if sides == {sides} else 2) / sides"))
    assert "The two routes disagree" in course.refusal("--correct")


def test_deleted_family_is_restored_from_the_record(course, issued):
    (course.directory / "families" / "die.md").unlink()
    course.roster(*CLASS, "7,Late Comer")
    assert "the copy in issued.json was used" in course.make()
    assert issued.items() < course.numbers().items()


def test_retake_has_new_variants_and_persists_across_reruns(course, issued):
    course.make("--retake", "417", "--retake", "00522", "--retake", "00417")
    course.make("--retake", "417")
    after = course.files()
    numbers = course.numbers()
    assert issued.items() < numbers.items()
    sides = [params["sides"] for (student, *_), params in numbers.items() if student == "00417"]
    assert len(sides) == len(set(sides)) == 6
    first, _, third = (paper.code for paper in course.record().students[0].papers)
    assert (first in course.text("papers.pdf"), third in course.text("papers.pdf")) == (False, True)
    assert first in course.text("key.pdf")
    assert "Ánh" not in course.text("new-papers.pdf")
    course.make()
    assert course.files() == after


def test_retake_is_rejected_for_exhausted_variants_or_unknown_id(course):
    course.quiz("{family: die, set: {sides: 7}}")
    course.make()
    course.make("--retake", "417")
    assert "has had every variant of `die`" in course.refusal("--retake", "417")
    assert "No paper has been issued" in course.refusal("--retake", "999")


def test_another_seed_quiz_or_kind_of_class_needs_another_directory(course, issued):
    assert "another seed" in course.refusal("--seed", "other")
    assert "needs `--roster`" in course.refusal("--versions", "3")
    course.quiz("{family: die, id: other}")
    assert "another quiz" in course.refusal()
    course.quiz("die", "coin-posterior", title="Quiz 2")
    assert "another quiz" in course.refusal()
    course.quiz("die", "{family: coin-posterior, id: again}")
    assert "`again` was issued from the family `die`" in course.refusal()
    course.quiz("die", "{family: die, id: again, points: 2}", title="Quiz one")
    course.make()
    assert course.numbers() == issued
