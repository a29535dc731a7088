"""Every answer type in a practice card."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser import scrolls_sideways, violations
from tests.web.practice.course import PracticeCard, make_family, make_practice_block, read_attempts

pytestmark = pytest.mark.slow

FAMILY_DIRECTORY = Path(__file__).parents[2] / "data" / "part-families"


@pytest.fixture(scope="module")
def site(build_site):
    files = {f"families/{path.name}": path.read_text(encoding="utf-8") for path in FAMILY_DIRECTORY.iterdir()}
    files["families/wait-for-heads.md"] = (
        re.sub(
            r"p = .*\ntosses = .*", "p = [3/4]\ntosses = span(1, 9)", files["families/wait-for-heads.md"], count=1
        ).partition("```examples")[0]
        + "```examples\nexample(p=3/4, tosses=2, some_head=15/16)\n```"
    )
    pages = {
        "heads": make_practice_block("wait-for-heads", "variants: 1\nworksheet: 0"),
        "board": make_practice_block("board-name", "worksheet: 0"),
        "plain": make_practice_block("tickets", "expressions: false\nvariants: 1\nworksheet: 0"),
    }
    files |= {f"docs/learn/{name}.md": f"# {name}\n{block}" for name, block in pages.items()}
    review = "/// review\n///"
    return build_site(files | {"families/tickets.md": make_family(), "docs/index.md": review})


@pytest.mark.parametrize("dark", [False, True])
def test_every_answer_type_is_answered_by_keyboard_and_restored(site, visit, dark):
    page = visit(site, "learn/heads/", width=360, dark=dark)
    problem = PracticeCard(page)
    question = problem.question
    toss_count = int(question.inner_text().partition("in the first ")[2][0])
    question.get_by_role("textbox", name="Answer (b)").fill(f"1 - (1/4)^{toss_count}")
    question.get_by_role("radio", name="False").press("Space")
    question.get_by_role("radio", name="1", exact=True).press("Space")
    question.get_by_role("checkbox", name="Heads first").press("Space")
    question.get_by_role("checkbox", name="None of these").press("Space")
    expect(question.get_by_role("checkbox", name="Heads first")).not_to_be_checked()
    problem.fields.nth(1).fill("0.25^(k-1)")
    problem.fields.nth(2).fill("They are independent.")
    problem.get_button("Check").press("Enter")
    expected = ["Right.", "Use the complement.", "Tails is not certain.", "Not quite.", "tosses count.", "Compare your"]
    expect(problem.verdicts).to_contain_text(expected)
    page.reload()
    expect(problem.verdicts).to_contain_text(expected)
    assert violations(page) == []
    assert not scrolls_sideways(page)

    question.get_by_role("radio", name="False").press("ArrowUp")
    for role, name in [
        ("radio", "0.25"),
        ("checkbox", "Heads first"),
        ("checkbox", "Heads twice"),
        ("checkbox", "Names"),
    ]:
        question.get_by_role(role, name=name).press("Space")
    problem.submit_response("1/4^k", 1)
    expect(problem.verdicts).to_contain_text([*["Right."] * 5, "covers 1 of 2"])
    problem.get_button("Solution").click()
    expect(problem.card.locator(".qg-keys")).to_contain_text("(ii) Heads first, Heads twice")
    question.get_by_role("checkbox", name="Applies it").check()
    problem.get_button("Check").click()
    assert read_attempts(page, "help", "solved") == [([], True)]


def test_fixed_question_shows_its_image_and_is_mastered_by_one_answer(site, visit):
    page = visit(site, "learn/board/")
    problem = PracticeCard(page)
    expect(problem.get_button("Step by step")).to_be_hidden()
    problem.get_button("Hint").click()
    assert "Galton" not in problem.card.locator(".qg-hints").inner_text()
    problem.question.get_by_role("radio", name="Galton").check()
    problem.get_button("Check").click()
    expect(problem.score).to_have_text("Mastered")
    image = problem.question.get_by_role("img", name="A triangle of pegs")
    for _ in ("embedded", "fetched"):
        assert image.evaluate("image => image.decode().then(() => image.src)").endswith(".svg")
        problem.get_button("Another").click()
        expect(problem.note).to_have_text("This one has no other form.")


def test_block_without_expressions_asks_for_one_number(site, visit):
    page = visit(site, "learn/plain/")
    problem = PracticeCard(page)
    problem.submit_response(f"1 - {1 - problem.keys[0]}")
    expect(problem.fields.first).to_have_attribute("data-verdict", "unreadable")
    assert "calculation" not in problem.question.locator(".qg-instruction").inner_text()


def test_part_that_follows_from_a_wrong_part_is_not_a_second_miss(course, visit):
    page = visit(course, "learn/raffles/")
    problem = PracticeCard(page)
    problem.submit_response("0.987")
    assert "follows from your earlier answer" in problem.submit_response("987", 1)
    assert read_attempts(page, "misses") == [(1,)]
