"""Work in a card survives navigation, with and without instant navigation."""

import pytest
from playwright.sync_api import expect

from tests.web.practice.course import FILES, NAV, PracticeCard, read_attempts

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=["instant", "full-page"])
def site(request, course, build_site):
    if request.param == "instant":
        return course
    return build_site(FILES, nav=NAV, theme={"name": "material", "font": False})


def leave_and_return(page):
    page.locator("article").get_by_role("link", name="draws").click()
    expect(page.locator("h1")).to_have_text("Draws")
    page.locator(".md-nav--primary").get_by_role("link", name="Raffles").click()
    expect(page.locator("h1")).to_have_text("Raffles")


def test_work_survives_contents_link_reload_and_return(site, visit):
    page = visit(site, "learn/raffles/")
    page.wait_for_load_state("networkidle")
    problem = PracticeCard(page)
    problem.load_another()
    code = problem.code
    problem.submit_response(1 - problem.keys[0])
    problem.get_button("Hint").click()
    problem.fields.nth(1).fill("12.")

    def follow_contents_link(page):
        page.locator(".md-sidebar--secondary").get_by_role("link", name="Try it").click()
        page.wait_for_url("**/#try-it")
        page.wait_for_load_state("networkidle")

    for navigate in (follow_contents_link, type(page).reload, leave_and_return):
        navigate(page)
        expect(problem.card).to_have_attribute("data-variant", code)
        expect(problem.fields.nth(1)).to_have_value("12.")
        expect(problem.verdicts.first).to_contain_text("That is the chance that you lose.")
        expect(problem.hints).to_have_count(1)
    problem.get_button("Check").click()
    assert read_attempts(page, "misses", "help") == [(2, ["hint"])]


def test_returning_to_a_lesson_shows_an_unsolved_problem(site, visit):
    page = visit(site, "learn/raffles/")
    problem = PracticeCard(page)
    code = problem.code
    problem.solve()
    leave_and_return(page)
    expect(problem.card).not_to_have_attribute("data-variant", code)
    expect(problem.fields.first).to_have_value("")
