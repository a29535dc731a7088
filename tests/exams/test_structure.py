"""Sections, `shuffle`, `draw` and options stay where they were issued, whatever later runs of `make` change."""

import shutil

import openpyxl
import pytest

from tests.exams.midterm import STUDENT_IDS, Midterm

pytestmark = pytest.mark.slow


@pytest.fixture
def midterm(tmp_path, quizgen):
    midterm = Midterm(tmp_path, quizgen)
    assert "6 papers of 6 problems, out of 12 in all" in midterm.make()
    return midterm


def omit_problem(papers, problem_id):
    return {key: [item for item in items if item[0] != problem_id] for key, items in papers.items()}


def test_papers_differ_within_sections_and_survive_a_late_student_and_a_retake(midterm):
    before = midterm.list_papers()
    orders = [[item[0] for item in items] for items in before.values()]
    assert all(sorted(order[:3]) == ["pick", "plain", "planets"] for order in orders)
    assert len({tuple(order[:3]) for order in orders}) > 1
    assert {tuple(order[3:]) for order in orders} == {("left", "spinner", "long"), ("right", "spinner", "long")}
    assert len({str(item[2]) for items in before.values() for item in items if item[0] == "planets"}) > 1

    midterm.write_roster("late", *STUDENT_IDS)
    assert "(2 papers)" in midterm.make("--retake", "s2")
    after = midterm.list_papers()
    assert {key: after[key] for key in before} == before
    assert {after["s2", 1][3][0], after["s2", 2][3][0]} == {"left", "right"}


def test_added_and_removed_problems_move_nothing_else(midterm):
    before = midterm.list_papers()
    midterm.edit_file(
        "quiz.yml", "      - {family: planets", "      - {family: die, id: new}\n      - {family: planets"
    )
    midterm.edit_file("quiz.yml", "id: right}", "id: right}\n      - {family: die, id: middle}")
    midterm.make()
    added = midterm.list_papers()
    assert omit_problem(added, "new") == before
    assert {items[3][0] for items in added.values()} == {"new"}

    midterm.edit_file("quiz.yml", "      - {family: die, id: plain, expressions: false}\n", "")
    midterm.make()
    assert midterm.list_papers() == omit_problem(added, "plain")
    midterm.edit_file("quiz.yml", "id: new}\n", "id: new}\n      - {family: die, id: plain}\n")
    midterm.make()
    assert midterm.list_papers() == added


def test_removed_problem_under_draw_is_replaced_only_on_its_papers(midterm):
    before = midterm.list_papers()
    midterm.edit_file("quiz.yml", "id: left}", "id: middle}")
    midterm.make()
    for key, items in midterm.list_papers().items():
        assert items[:3] + items[4:] == before[key][:3] + before[key][4:]
        assert items[3] == before[key][3] if before[key][3][0] == "right" else items[3][0] in ("middle", "right")


def test_correction_keeps_the_issued_option_order(midterm):
    before, rows = midterm.list_papers(), midterm.fill_answers()
    midterm.edit_file("families/planets.md", '"Mars", "Jupiter", "Venus"', '"Jupiter", "Venus", "Mars"')
    midterm.edit_file("families/planets.md", "star = True", "star = False")
    midterm.edit_file("families/die.md", "rolls a die", "throws a die")
    assert "The key changed on 6 papers" in midterm.make("--correct")
    assert midterm.list_papers() == before
    assert "rolls a die" not in midterm.text("papers.pdf")
    midterm.grade(list(rows.values()))
    assert midterm.totals() == ["11"] * 6


def test_correction_that_fits_no_issued_option_leaves_the_paper_as_issued(midterm):
    before = midterm.list_papers()
    midterm.edit_file("families/planets.md", '"Venus", "Earth"]', '"Venus", "Earth", "Saturn"]')
    assert "They stay as issued" in midterm.make("--correct")
    assert midterm.list_papers() == before


def test_conversion_of_an_issued_problem_needs_correct(midterm):
    before = midterm.list_papers()
    midterm.edit_file("quiz.yml", "as: choice, ", "")
    assert "`--correct` takes the change" in midterm.make()
    assert midterm.list_papers() == before
    midterm.make("--correct")
    for key, items in midterm.list_papers().items():
        assert items == [(name, params, [None] if name == "pick" else options) for name, params, options in before[key]]


def test_reprint_needs_only_the_record(midterm):
    def reprint_paper():
        status, _, error = midterm.quizgen("reprint", midterm.out, "s3", "--out", midterm.directory / "again.pdf")
        assert status == 0, error
        return (midterm.directory / "again.pdf").read_bytes()

    expected = reprint_paper()
    shutil.rmtree(midterm.directory / "families")
    for name in ("quiz.yml", "cover.md", "appendix.md", "bar.svg"):
        (midterm.directory / name).unlink()
    assert reprint_paper() == expected
    heading = midterm.record().heading
    assert [asset.name for asset in heading.cover.assets] == ["bar.svg"]
    assert "Complement" in heading.appendix.text


def test_workbook_shows_each_papers_numbers_and_keeps_typed_answers(midterm):
    def assert_layout_matches_papers():
        rows = midterm.read_workbook()
        for (student_id, _), items in midterm.list_papers().items():
            row, problem_ids = rows[student_id], [item[0] for item in items]
            for number, problem_id in enumerate(problem_ids[:-2], 1):
                assert row[f"{problem_id} is problem"] == str(number)
            for problem_id in ("left", "right"):
                assert (row[f"{problem_id}: low"] == "(not given)") == (problem_id not in problem_ids)

    assert_layout_matches_papers()
    workbook = openpyxl.load_workbook(midterm.out / "responses.xlsx")
    headings = [cell.value for cell in workbook.active[1]]
    assert {"(iii) planets: star", "plain: low", "5b. spinner: other", "6. long: low"} <= set(headings)
    workbook.active.cell(2, headings.index("(iii) planets: star") + 1, "true")
    workbook.save(midterm.out / "responses.xlsx")
    assert "left as it is" in midterm.make()

    midterm.edit_file("quiz.yml", "      - {family: die, id: plain, expressions: false}\n", "")
    assert "carried over" in midterm.make()
    assert_layout_matches_papers()
    assert midterm.read_workbook()["s1"]["planets: star"] == "true"
