"""A reader's main journeys in Chromium and Firefox, at phone width, for each way of hosting a site."""

import json
from functools import cache

import pytest

from quizgen.core.rational import Fraction
from tests.browser import open_tab, scrolls_sideways
from tests.web.experiments.samples import COIN, GUESS_DICE
from tests.web.practice.course import FILES, NAV, RAFFLES

pytestmark = [pytest.mark.slow, pytest.mark.cross_browser]

LESSON = RAFFLES.replace("Next come", f"[Go on](#end)\n\n{COIN}\n{GUESS_DICE}\n## End\n\nNext come")
HOSTING_SETTINGS = {
    "site_url": {},
    "no site_url": {"site_url": None},
    "full page loads": {"theme": {"name": "material", "font": False}},
}
FIELD = ".qg-question input"
DRAWS_LINK = "article p a[href*=draws]"


@pytest.fixture(scope="module")
def get_site(build_site):
    files = FILES | {"docs/learn/raffles.md": LESSON}
    return cache(lambda hosting: build_site(files, nav=NAV, **HOSTING_SETTINGS[hosting]))


def wait_for_text(page, selector, text):
    page.wait_for_function(f"document.querySelector({selector!r})?.innerText.includes({json.dumps(text)})")


def read_variant_code(page):
    page.wait_for_selector(".qg-live[data-variant]")
    return page.evaluate("document.querySelector('.qg-live').dataset.variant")


def load_another(page):
    code = read_variant_code(page)
    page.press("[name=another]", "Enter")
    page.wait_for_selector(f'.qg-live[data-variant]:not([data-variant="{code}"])')


def solve_problem(page):
    words = page.inner_text(".qg-question").replace(". ", " ").split()
    win = Fraction(int(words[words.index("hold") + 1]), int(words[words.index("has") + 1]))
    for position, key in enumerate((win, 1000 * win)):
        page.evaluate(f"document.querySelectorAll({FIELD!r})[{position}].focus()")
        page.fill(f"{FIELD}:focus", str(key))
    page.press("[name=check]", "Enter")


@pytest.mark.parametrize("hosting", [*HOSTING_SETTINGS, "file"])
def test_work_survives_links_and_back(get_site, visit, hosting):
    is_file = hosting == "file"
    page = visit(get_site("no site_url" if is_file else hosting), width=360, from_file=is_file)
    page.click("article p a[href*=raffles]")
    wait_for_text(page, "h1", "Raffles")
    page.reload()
    page.evaluate("window.isSameDocument = true")
    page.press(".qg-explore [type=range]", "End")
    wait_for_text(page, ".qg-result", "The posterior is")
    page.wait_for_selector(".qg-explore [aria-valuetext='100%']")
    for _ in range(2):
        load_another(page)
    code = read_variant_code(page)
    page.fill(FIELD, "1/7")

    page.click("article p a[href$='#end']")
    page.wait_for_function("location.hash === '#end' && scrollY > 0")
    request_count = "performance.getEntriesByType('resource').filter(({name}) => /raffles\\/(#|$)/.test(name)).length"
    assert page.evaluate(request_count) == 0
    page.wait_for_selector(".qg-explore [aria-valuetext='100%']")

    page.click(DRAWS_LINK)
    wait_for_text(page, "h1", "Draws")
    assert page.evaluate("Boolean(window.isSameDocument)") == (hosting in ("site_url", "no site_url"))
    page.go_back()
    wait_for_text(page, "h1", "Raffles")
    page.wait_for_function(f"document.querySelector({FIELD!r}).value === '1/7'")
    assert read_variant_code(page) == code
    assert not scrolls_sideways(page)


def test_gallery_and_review_load_from_file(get_site, visit):
    page = visit(get_site("no site_url"), "gallery/", width=360, from_file=True)
    page.press(".qg-gallery summary", "Enter")
    wait_for_text(page, ".qg-gallery pre", "# Tickets")
    page.wait_for_selector(FIELD)
    page.goto(page.url.replace("gallery/", "learn/review/"))
    page.wait_for_selector(FIELD)


def test_guess_then_steps_by_keyboard(get_site, visit):
    page = visit(get_site("no site_url"), "learn/raffles/", width=360)
    assert "1/5" not in page.inner_text(".qg-simulate")
    page.fill("[name=guess]", "25%")
    page.press("[name=guess]", "Enter")
    assert page.inner_text(".qg-comparison").split() == ["Your", "guess", "25%", "Exact", "value", "1/5"]
    page.click(DRAWS_LINK)
    page.press("#practice-dice-conditional.qg-live [name=steps]", "Enter")
    page.fill("#practice-dice-conditional .qg-guide-field input", "987")
    page.press("#practice-dice-conditional .qg-guide-field input", "Enter")
    page.wait_for_selector(
        "#practice-dice-conditional .qg-guide :is([aria-invalid=true], .qg-guide-result:not(:empty))"
    )


def test_mastery_appears_in_a_second_tab_and_is_due_later(get_site, visit):
    lesson = visit(get_site("no site_url"), "learn/raffles/", width=360)
    review = open_tab(lesson, lesson.url.replace("raffles", "review"))
    wait_for_text(review, ".qg-progress .qg-rows", "Raffles")
    for _ in range(3):
        load_another(lesson)
        solve_problem(lesson)
    wait_for_text(lesson, ".qg-live .qg-score", "Mastered")
    wait_for_text(review, ".qg-due", "Nothing is due")
    review.evaluate(
        """window.Date = class extends Date {
          constructor(...values) { super(...(values.length ? values : [Date.now()])); }
          static now() { return super.now() + 30 * 86_400_000; }
        }, null"""
    )
    review.click(".qg-progress a[href*=raffles]")
    wait_for_text(review, "h1", "Raffles")
    review.go_back()
    wait_for_text(review, ".qg-due", "1 kind of problem is due")


def test_slider_recovers_from_a_captive_portal(get_site, visit):
    (path,) = get_site("no site_url").glob("assets/quizgen/explore/*.js")
    content = path.read_bytes()
    page = visit(get_site("no site_url"), "learn/raffles/", width=360)
    try:
        path.write_text("Sign in to this network")
        page.press(".qg-explore [type=range]", "End")
        wait_for_text(page, ".qg-loading", "did not load")
        assert "posterior" not in page.inner_text(".qg-explore")
    finally:
        path.write_bytes(content)
    page.press(".qg-loading button", "Enter")
    wait_for_text(page, ".qg-result", "The posterior is")
