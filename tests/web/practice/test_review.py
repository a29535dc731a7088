"""Spaced review and the mock exam."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.browser import scrolls_sideways, violations
from tests.web.practice.course import PracticeCard, open_with_storage, read_attempts, read_stored_progress

pytestmark = pytest.mark.slow

START = datetime(2030, 3, 10, 12, tzinfo=UTC)


def make_attempt(family, misses=0):
    date = "2030-03-10T12:00:00.000Z"
    return {"family": family, "code": "0", "started": date, "date": date, "misses": misses, "help": [], "solved": True}


def open_review(course, visit, attempts=(), skipped=(), day=0):
    page = visit(course, timezone_id="UTC")
    page.clock.set_fixed_time(START + timedelta(days=day, hours=1))
    progress = {"version": 2, "attempts": attempts, "skipped": skipped, "lesson": None}
    return open_with_storage(page, "learn/review/", json.dumps(progress))


def reveal_title(problem):
    problem.get_button("Solution").click()
    expect(problem.card.locator(".qg-title")).not_to_be_empty()
    return problem.card.locator(".qg-title").inner_text()


def test_review_starts_with_the_miss_then_what_is_due_then_the_rest(course, visit):
    page = open_review(course, visit, [make_attempt("tickets"), make_attempt("lottery", misses=1)], day=2)
    expect(page.locator(".qg-due")).to_have_text("2 kinds of problem are due.")
    problem, families = PracticeCard(page), []
    for _ in range(3):
        problem.get_button("Copy a link").click()
        expect(problem.note).to_contain_text("problem=")
        families.append(problem.note.inner_text().partition("problem=")[2].partition(".")[0])
        problem.load_another()
    assert families == ["lottery", "tickets", "dice-conditional"]


def test_interval_grows_only_after_a_due_review(course, visit):
    page = open_review(course, visit, [make_attempt("tickets")], ["learn/draws.md"])
    status, problem = page.locator(".qg-due"), PracticeCard(page)
    problem.solve()
    expect(status).to_contain_text("Nothing is due until March 11")
    for day, next_date in [(1, "March 14"), (4, "March 21")]:
        page.clock.set_fixed_time(START + timedelta(days=day))
        page.reload()
        expect(status).to_have_text("1 kind of problem is due.")
        PracticeCard(page).load_another()
        problem.solve()
        expect(status).to_contain_text(f"Nothing is due until {next_date}")
    problem.load_another()
    problem.submit_response("0")
    expect(status).to_have_text("1 kind of problem is due.")


def test_title_and_lesson_are_concealed_until_the_answer_and_work_survives_back(course, visit):
    page = open_review(course, visit, skipped=["learn/draws.md"])
    problem = PracticeCard(page)
    assert [word for word in ("Tickets", "Raffles") if word in problem.card.aria_snapshot()] == []
    problem.question.locator('[data-role="state"]').click()
    expect(page.locator(".qg-peek")).to_contain_text("The event that you win")
    problem.submit_response("0")
    code = problem.code
    expect(problem.card.locator(".qg-title")).to_have_text("Tickets")
    problem.card.get_by_role("link", name="Raffles").click()
    expect(page.locator("h1")).to_have_text("Raffles")
    page.go_back()
    expect(page.locator("h1")).to_have_text("Review")
    assert PracticeCard(page).code == code
    expect(problem.fields.first).to_have_value("0")


def test_slow_review_shows_nothing_until_its_problem_arrives(course, visit):
    page, routes = visit(course), []
    page.route("**/practice/*.js", lambda route: routes.append(route))
    with page.expect_request("**/practice/*.js"):
        page.goto(page.url + "learn/review/", wait_until="domcontentloaded")
    expect(page.locator(".qg-session .qg-note")).to_have_text("Loading…")
    expect(page.locator(".qg-session .qg-question")).to_be_empty()
    routes[0].continue_()
    expect(PracticeCard(page).fields.first).to_be_editable()


def test_selection_agrees_between_tabs(course, visit):
    page = visit(course, "learn/review/")
    other_page = page.context.new_page()
    other_page.goto(page.url)
    page.get_by_text("Lessons in the mix:").click()
    page.get_by_role("button", name="None").click()
    expect(other_page.get_by_text("Tick at least one lesson")).to_be_visible()
    page.get_by_role("checkbox", name="Raffles").check()
    expect(other_page.get_by_text("Lessons in the mix: 1 of 2")).to_be_visible()
    assert reveal_title(PracticeCard(other_page)) == "Tickets"


@pytest.mark.parametrize("dark", [False, True])
def test_mock_exam_gives_no_help_survives_reload_and_reports_each_lesson(course, visit, dark):
    page = visit(course, "learn/review/", width=360, dark=dark)
    page.get_by_role("button", name="Start a mock exam").press("Enter")
    problems = [PracticeCard(page, index) for index in range(3)]
    for problem in problems:
        if "A raffle has" in problem.question.inner_text():
            for field, key in zip(problem.fields.all(), problem.keys, strict=True):
                field.fill(str(key))
                field.press("Enter")
    exam = page.locator(".qg-exam")
    expect(exam.get_by_role("button")).to_have_text(["Finish the exam", "Back to the review"])
    assert (exam.locator("[data-verdict]").count(), read_stored_progress(page)) == (0, None)

    page.reload()
    problems = [PracticeCard(page, index) for index in range(3)]
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Finish the exam").press("Enter")
    expect(exam.locator(".qg-rows li")).to_have_text(["Raffles2 of 2 right", "Draws2 of 3 right"])
    assert sorted(read_attempts(page, "family", "solved")) == [
        ("dice-conditional", False),
        ("lottery", True),
        ("tickets", True),
    ]
    expect(problems[0].get_button("Solution")).to_be_visible()
    assert violations(page) == []
    assert not scrolls_sideways(page)
    exam.get_by_role("link", name="Draws").click()
    expect(page.locator("h1")).to_have_text("Draws")
    page.go_back()
    expect(exam).to_contain_text("You got 4 of 5 answers right")


@pytest.mark.parametrize("dark", [False, True])
@pytest.mark.parametrize("path", ["learn/review/", "learn/sets/", "gallery/#odds-table"])
def test_review_problem_sets_and_gallery_are_accessible_on_phone(course, visit, path, dark):
    page = visit(course, path, width=360, dark=dark)
    page.wait_for_load_state("networkidle")
    page.evaluate("document.querySelector('.qg-mix')?.setAttribute('open', '')")
    assert violations(page) == []
    assert not scrolls_sideways(page)
