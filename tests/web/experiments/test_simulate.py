import re

import pytest
from playwright.sync_api import expect

from tests.web.experiments.samples import seed_random


def press_button(page, name, times=1):
    for _ in range(times):
        page.get_by_role("button", name=name).press("Enter")


def read_number(page, selector):
    return float(page.locator(selector).inner_text().lstrip("≈\xa0"))


def test_simulation_rejects_draws_that_fail_condition(site, visit):
    page = seed_random(visit(site, "dice/", reduced_motion="reduce"))
    expect(page.locator(".qg-exact dd")).to_have_text("1/5 = 0.2")
    press_button(page, "1,000 times", 10)
    dropped, kept, hits, _ = map(int, re.findall(r"\d+", page.locator(".qg-count").inner_text().replace(",", ""))[1:])
    assert dropped + kept == 10_000
    assert kept / 10_000 == pytest.approx(10 / 36, abs=0.015)
    assert read_number(page, ".qg-average dd") == pytest.approx(hits / kept, abs=0.0006)
    assert hits / kept == pytest.approx(1 / 5, abs=0.025)
    assert page.locator(".qg-times").all_inner_texts() == [f"{hits:,}", f"{kept - hits:,}"]


def test_dice_icons_match_their_verdict(site, visit):
    page = seed_random(visit(site, "dice/", reduced_motion="reduce"))
    verdicts = set()
    for _ in range(8):
        press_button(page, "10 times")
        draws = page.locator(".qg-draws li").evaluate_all(
            """(items) => items.map((item) => [
                ...[...item.querySelectorAll("svg")].map((die) => die.children.length), item.lastChild.textContent])"""
        )
        for first, second, spoken in draws:
            verdict = "thrown away" if first + second > 5 else "yes" if first == 3 else "no"
            assert spoken == f"{first}, {second}: {verdict}"
            verdicts.add(verdict)
    assert len(verdicts) == 3


def test_average_converges_to_expectation_and_resets(site, visit):
    page = seed_random(visit(site, "bag/", width=360, has_touch=True))
    page.get_by_role("button", name="Draw once").tap()
    assert read_number(page, ".qg-average dd") in (2, 6)
    press_button(page, "1,000 times", 3)  # The second and third come while the first is still running.
    expect(page.locator(".qg-simulate [role=status]")).to_contain_text("3,001 draws. The standard error is ≈ 0.0316")
    assert read_number(page, ".qg-average dd") == pytest.approx(3, abs=0.1)
    expect(page.locator(".qg-band")).to_be_visible()
    press_button(page, "1,000 times")
    press_button(page, "Reset")
    expect(page.locator(".qg-simulate [role=status]")).to_have_text("Nothing drawn yet.")
    assert page.locator(".qg-times").all_inner_texts() == ["0", "0"]
