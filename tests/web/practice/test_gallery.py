import pytest
from playwright.sync_api import expect

from tests.web.practice.course import PracticeCard, read_stored_progress

pytestmark = pytest.mark.slow


def test_gallery_fetches_example_and_source_when_opened(course, visit):
    page = visit(course, "gallery/")
    assert "A raffle has" not in page.content()
    page.get_by_role("searchbox", name="Find a family").fill("TICK")
    expect(page.locator(".qg-gallery > details:visible")).to_have_count(1)
    page.locator("#tickets > summary").click()
    assert PracticeCard(page).solve() == ["Right.", "Right."]
    expect(page.locator("#tickets > pre")).to_contain_text("won = die(tickets) <= mine")
    assert read_stored_progress(page) is None


@pytest.mark.parametrize(
    ("query", "name"), [("equiprobable expectation", "tickets"), ("Raffles", "tickets"), ("bookmaker", "odds-table")]
)
def test_filter_matches_topics_and_lessons(course, visit, query, name):
    page = visit(course, "gallery/")
    page.get_by_role("searchbox", name="Find a family").fill(query)
    expect(page.locator(".qg-gallery > details:visible")).to_have_id(name)


def test_failed_source_is_retried_and_copied(course, visit):
    page = visit(course, "gallery/")
    page.evaluate("() => { navigator.clipboard.writeText = async (text) => { window.copiedText = text; }; }")
    page.clock.install()
    page.route("**/families/*", lambda _route: None)
    page.locator("#tickets > summary").click()
    controls = page.locator("#tickets .qg-source")
    expect(controls).to_contain_text("Loading…")
    page.clock.fast_forward(20_000)
    expect(controls).to_contain_text("could not be loaded")
    page.unroute("**/families/*")
    controls.get_by_role("button", name="Try again").click()
    controls.get_by_role("button", name="Copy the source").click()
    expect(controls).to_contain_text("Copied.")
    assert page.evaluate("window.copiedText").startswith("# Tickets")
