"""The `guess` fence."""

import pytest
from playwright.sync_api import expect

from quizgen.core.errors import QuizgenError
from tests.browser import scrolls_sideways, violations
from tests.web.experiments.samples import COIN, GUESS_DICE, make_block

GUESS_COIN = COIN.replace("```params", "```guess\nquestion: Is it the trick coin?\nanswer: posterior\n```\n```params")


@pytest.fixture(scope="module")
def guess_site(build_site):
    text = (
        f"# Page\n\n{GUESS_DICE}\nSo it is a fifth.\n\nTruly.\n{{#truly}}\n\n## Next\n\n{GUESS_COIN}\nAfter the coin."
    )
    return build_site({"docs/index.md": text}, markdown_extensions=["attr_list"])


@pytest.mark.parametrize("dark", [False, True])
def test_result_and_rest_of_section_are_hidden_until_a_guess(guess_site, visit, dark):
    page = visit(guess_site, width=360, dark=dark)
    field = page.get_by_role("textbox", name="How often is the first a 3?")
    snapshot = page.locator("article").aria_snapshot()
    assert [text for text in ("1/5", "fifth", "Truly", "8/13", "After the coin") if text in snapshot] == []
    assert "Next" in snapshot
    assert violations(page) == []
    field.fill("1/4")
    field.press("Enter")
    expect(page.get_by_role("group", name="Your guess 1/4 Exact value 1/5")).to_be_focused()
    expect(page.get_by_text("Truly")).to_be_visible()
    expect(page.get_by_text("After the coin")).to_be_hidden()
    page.get_by_role("button", name="Throw once").click()
    assert violations(page) == []
    assert not scrolls_sideways(page)
    page.reload()
    expect(page.locator(".qg-guessed").first).to_have_text("Your guess 1/4")


def test_explore_compares_the_guess_with_its_initial_state(guess_site, visit):
    card = visit(guess_site).locator(".qg-explore")
    card.get_by_role("textbox").fill("0.5")
    card.get_by_role("button", name="Reveal").click()
    expect(card.locator(".qg-answer")).to_contain_text("0.615")


@pytest.mark.parametrize("response", ["", "maybe", "90"])
def test_invalid_guess_reveals_nothing(guess_site, visit, response):
    card = visit(guess_site).locator(".qg-simulate")
    instruction = card.locator(".qg-guess-message").inner_text()
    card.get_by_role("textbox").fill(response)
    card.get_by_role("textbox").press("Enter")
    expect(card.get_by_role("textbox")).to_have_attribute("aria-invalid", "true")
    assert card.locator(".qg-guess-message").inner_text() not in ("", instruction)
    expect(card.locator(".qg-exact")).to_be_hidden()


def test_skip_link_print_and_no_javascript_show_the_result(guess_site, visit):
    skipped, printed = visit(guess_site), visit(guess_site)
    skipped.get_by_role("button", name="Skip").first.press("Enter")
    expect(skipped.get_by_role("button", name="Throw once")).to_be_focused()
    printed.emulate_media(media="print")
    for page in (skipped, printed, visit(guess_site, "#truly"), visit(guess_site, java_script_enabled=False)):
        expect(page.locator(".qg-exact")).to_be_visible()
        expect(page.locator("#truly")).to_be_visible()
        expect(page.locator(".qg-guess").first).to_be_hidden()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("answer: chance", "needs `question`"),
        ("question: Well?", "needs `answer`"),
        ("question: Well?\nanswer: roll", "`answer` cannot be `roll`"),
        ("question: Well?\nanswer: chance\nshow: words", "`show` cannot be `words`"),
    ],
)
def test_invalid_fence_is_an_error(convert, settings, message):
    with pytest.raises(QuizgenError, match=message):
        convert(make_block("simulate", model="roll = die(6)\nchance = P(roll == 1)", guess=settings))
