import pytest
from playwright.sync_api import expect

from tests.browser import scrolls_sideways, violations
from tests.web.practice.course import (
    PracticeCard,
    make_family,
    make_practice_block,
    read_attempts,
    read_stored_progress,
)

pytestmark = pytest.mark.slow


def test_card_grades_responses_and_keeps_score_across_navigation(course, visit):
    page = visit(course, "learn/raffles/")
    page.wait_for_load_state("networkidle")
    page.evaluate("window.sameDocument = true")
    problem = PracticeCard(page)
    page.locator(".qg-symbol", has_text="The event that you win").click()
    expect(problem.question.locator(".qg-lit")).to_have_text("W")
    win, prize = problem.keys
    assert problem.submit_response(1 - win) == "Not quite. That is the chance that you lose."
    assert problem.submit_response(win) == "Right. Attempt 2"
    expect(problem.fields.nth(1)).to_be_focused()
    assert problem.submit_response(f"${float(prize):.2f}", 1) == "Right."
    expect(problem.score).to_have_text("0 of 3 in a row")

    page.locator("article").get_by_role("link", name="draws").click()
    expect(page.locator("h1")).to_have_text("Draws")
    assert PracticeCard(page).solve() == ["Right.", "Right."]
    page.go_back()
    expect(page.locator("h1")).to_have_text("Raffles")
    problem = PracticeCard(page)
    problem.load_another()
    problem.solve()
    expect(problem.score).to_have_text("1 of 3 in a row")
    assert page.evaluate("window.sameDocument")


def test_unreadable_or_repeated_response_is_not_counted(course, visit):
    page = visit(course, "learn/raffles/")
    problem = PracticeCard(page)
    assert problem.submit_response("") == "There is no answer here yet."
    assert problem.submit_response("38.5").endswith("Did you mean 38.5%?")
    assert read_stored_progress(page) is None
    assert (
        problem.submit_response("0")
        == problem.submit_response("0.0")
        == "Not quite. Check your working, or take a hint."
    )
    assert read_attempts(page, "code", "misses", "solved") == [(problem.code, 1, False)]
    expect(problem.verdicts.nth(1)).to_be_empty()


def test_hints_advance_by_step_and_stop_before_each_key(course, visit):
    problem = PracticeCard(visit(course, "learn/raffles/", width=360, has_touch=True))
    for _ in range(3):
        problem.get_button("Hint").tap()
    expect(problem.hints).to_contain_text(["Every ticket is equiprobable.", "Divide yours by the total."])
    assert problem.hints.last.text_content().endswith("=?")
    expect(problem.note).to_contain_text("would give the answer away")

    problem.submit_response(problem.keys[0])
    for _ in range(3):
        problem.get_button("Hint").tap()
    assert ["?" in text for text in problem.hints.all_text_contents()] == [False, False, True]


def test_solution_opens_by_keyboard_and_disables_scoring(course, visit):
    page = visit(course, "learn/raffles/")
    problem = PracticeCard(page)
    expect(page.get_by_text("equiprobable")).to_be_hidden()
    problem.get_button("Solution").press("Space")
    expect(problem.get_button("Solution")).to_have_attribute("aria-expanded", "true")
    expect(problem.card.locator(".qg-keys")).to_contain_text(str(problem.keys[0]))
    assert problem.solve() == ["Right.", "Right."]
    expect(problem.note).to_contain_text("not counted")
    problem.load_another()
    expect(page.get_by_text("equiprobable")).to_be_hidden()
    expect(problem.question).to_be_focused()
    expect(problem.score).to_have_text("0 of 3 in a row")


def test_variants_load_on_demand_with_page_symbol_roles(course, visit):
    page = visit(course, "learn/raffles/")
    fetched = "performance.getEntriesByType('resource').filter(({name}) => name.includes('/practice/')).length"
    problem = PracticeCard(page)
    assert page.evaluate(fetched) == 0
    codes = {problem.code}
    for _ in range(12):
        problem.load_another()
        codes.add(problem.code)
    assert len(codes) == 13
    assert page.evaluate(fetched) <= 3
    expect(problem.question.locator('[data-role="state"]')).to_have_text("W")


def test_exhausted_pool_shows_notice(course, visit):
    problem = PracticeCard(visit(course, "learn/draws/"))
    problem.load_another()
    expect(problem.note).to_be_empty()
    problem.load_another()
    expect(problem.note).to_contain_text("You have seen all 2")


def test_failed_fetch_keeps_problem_and_allows_retry(course, visit):
    page = visit(course, "learn/raffles/")
    problem = PracticeCard(page)
    page.route("**/practice/*.js", lambda route: route.fulfill(body="<h1>Sign in to this network</h1>"))
    problem.get_button("Another").click()
    expect(problem.note).to_contain_text("could not be loaded")
    assert problem.solve() == ["Right.", "Right."]
    page.unroute("**/practice/*.js")
    problem.load_another()
    expect(problem.note).to_be_empty()


def test_stalled_request_shows_loading_state_then_times_out_and_retries(course, visit):
    page = visit(course, "learn/raffles/")
    problem = PracticeCard(page)
    code = problem.code
    page.clock.install()
    page.route("**/practice/*.js", lambda _route: None)
    problem.get_button("Another").click()
    expect(problem.note).to_have_text("Loading…")
    page.clock.fast_forward(20_000)
    expect(problem.note).to_contain_text("could not be loaded")
    page.unroute("**/practice/*.js")
    problem.get_button("Try again").press("Enter")
    expect(problem.card).not_to_have_attribute("data-variant", code)
    expect(problem.question).to_be_focused()


def test_copied_link_reopens_variant(course, visit):
    page = visit(course, "learn/draws/", permissions=["clipboard-read", "clipboard-write"])
    problem = PracticeCard(page, 1)
    problem.load_another()
    wording = problem.question.inner_text()
    problem.get_button("Copy a link").click()
    expect(problem.note).to_contain_text("Copied")
    other = visit(course, page.evaluate("navigator.clipboard.readText()").partition("/course/")[2])
    reopened = PracticeCard(other, 1)
    expect(reopened.question).to_have_text(wording, use_inner_text=True)
    expect(reopened.question).to_be_in_viewport()
    reopened.load_another()
    assert "problem=" not in other.url


@pytest.mark.parametrize("name", ["tickets.000000000000", "gone.1", "<img src=x>"])
def test_link_to_missing_variant_shows_alert(course, visit, name):
    page = visit(course, f"learn/raffles/?problem={name}")
    expect(page.get_by_role("alert")).to_contain_text("no longer published")


def test_card_without_javascript_shows_problem_and_collapsed_solution(course, visit):
    page = visit(course, "learn/raffles/", java_script_enabled=False)
    expect(page.get_by_text("A raffle has")).to_be_visible()
    expect(page.get_by_role("button", name="Check")).to_be_hidden()
    expect(page.get_by_text("equiprobable")).to_be_hidden()
    page.locator(".qg-solution summary").click()
    expect(page.get_by_text("equiprobable")).to_be_visible()


def test_printed_lesson_omits_controls_and_answers(course, visit):
    page = visit(course, "learn/raffles/")
    problem = PracticeCard(page)
    problem.submit_response("0")
    problem.get_button("Solution").click()
    page.emulate_media(media="print")
    printed = page.locator("article").inner_text()
    assert "A raffle has" in printed
    assert [word for word in ("equiprobable", "Not quite", "Check", "Another", "Worksheet") if word in printed] == []


@pytest.mark.parametrize("dark", [False, True])
def test_card_states_are_accessible_on_phone(course, visit, dark):
    page = visit(course, "learn/draws/", width=360, dark=dark)
    first, second = PracticeCard(page), PracticeCard(page, 1)
    first.submit_response(1 - first.keys[0])
    first.submit_response("abc", 1)
    first.get_button("Hint").click()
    second.get_button("Solution").click()
    assert violations(page) == []
    first.solve()
    assert violations(page) == []
    assert not scrolls_sideways(page)


def test_markup_in_titles_hints_and_parameters_is_escaped(build_site, visit):
    attack = """</template></script><script>window.ran=1</script><img src=x onerror="window.ran=1">'"&amp;"""
    text = make_family(attack, "Ask <<who>>.", hint=f"Lose {attack}").replace(
        "mine = [", f"who = [{attack!r}]\nmine = ["
    )
    quoted = "'" + attack.replace("'", "''") + "'"
    options = f"title: {quoted}\nvariants: 2"
    site = build_site(
        {
            "families/odd.md": text,
            "docs/index.md": f"# `{attack}`\n"
            + "".join(make_practice_block("odd", o) for o in ("variants: 2", options)),
            "docs/review.md": "/// review\n///\n\n/// problem-sets\n///\n\n/// gallery\nfamilies: [odd]\n///",
        },
    )
    for path in ("", "review/#odd"):
        page = visit(site, path)
        page.wait_for_load_state("networkidle")
        for problem in [PracticeCard(page, 0), PracticeCard(page, 1)] * 2:
            assert f"Ask {attack}." in problem.question.inner_text()
            assert "Lose </template></script><script>" in problem.submit_response(1 - problem.keys[0])
            assert problem.card.locator(".qg-title").inner_text() == attack
            problem.get_button("Another").click()
            expect(problem.fields.first).to_have_value("")
        assert page.evaluate("window.ran") is None
        assert page.locator("article img").count() == 0
    assert attack in page.locator(".qg-problem-sets").inner_text()
