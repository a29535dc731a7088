import re

import pytest
from playwright.sync_api import expect

from tests.web.experiments.samples import seed_random


def press_button(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def read_records(page):
    """Each button's a, b, wins and presses."""
    return [list(map(float, re.findall(r"[\d.]+", text))) for text in page.locator(".qg-record").all_inner_texts()]


def read_numbers(page, selector):
    return [float(re.search(r"[\d.]+", text)[0]) for text in page.locator(selector).all_text_contents()]


@pytest.fixture
def game(site, visit):
    return seed_random(visit(site, "game/", reduced_motion="reduce"))


def test_press_updates_one_posterior_and_hides_probabilities(game):
    press_button(game, "Press B")
    first, (a, b, wins, presses), third = read_records(game)
    assert first == third == [1, 1, 0, 0]
    assert (a, b, presses) == (1 + wins, 2 - wins, 1)
    expect(game.locator(".qg-thompson [role=status]")).to_contain_text("You pressed B")
    expect(game.locator(".qg-regret dd")).to_have_text("hidden")
    assert read_numbers(game, ".qg-truth-text") == []


def test_agent_selects_arm_with_largest_sample(game):
    for _ in range(6):
        press_button(game, "Agent: 1 step")
        draws = read_numbers(game, ".qg-draw-text")
        expect(game.locator(".qg-story")).to_contain_text(f"pressed {'ABC'[draws.index(max(draws))]}")


def test_agent_finds_best_arm_and_accumulates_regret(game):
    press_button(game, "100 steps")
    press_button(game, "Reveal")
    chances, presses = read_numbers(game, ".qg-truth-text"), [record[3] for record in read_records(game)]
    assert sorted(chances) == [0.1, 0.2, 0.9]
    assert sum(presses) == 100
    assert presses[chances.index(0.9)] > 80
    regret = sum(n * (0.9 - chance) for n, chance in zip(presses, chances, strict=True))
    assert read_numbers(game, ".qg-regret dd") == [pytest.approx(regret)]
    press_button(game, "Reset")
    assert read_records(game) == [[1, 1, 0, 0]] * 3
    assert read_numbers(game, ".qg-truth-text") == []


def test_probabilities_drift_and_agent_discounts_results(game):
    for box in game.locator(".qg-switch input").all():
        box.check()
    press_button(game, "100 steps")
    press_button(game, "Reveal")
    assert all(0 <= chance <= 1 and chance not in (0.1, 0.2, 0.9) for chance in read_numbers(game, ".qg-truth-text"))
    assert sum(a + b - 2 for a, b, *_ in read_records(game)) == pytest.approx((1 - 0.98**100) / 0.02, abs=0.3)


def test_beta_sampler_matches_exact_comparison_probability(game):
    share = game.evaluate(
        """async () => {
          const { sampleBeta } = quizgen.importModule("bandit.js");
          return Array.from({ length: 5e4 }, () => sampleBeta(3, 1) > sampleBeta(1, 5)).filter(Boolean).length / 5e4;
        }"""
    )
    assert share == pytest.approx(55 / 56, abs=0.002)
