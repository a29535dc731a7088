"""All three blocks on one page."""

import pytest
from playwright.sync_api import expect

from tests.browser import scrolls_sideways, violations


@pytest.mark.parametrize("dark", [False, True])
def test_experiments_fit_phone_and_pass_axe_after_use(site, visit, dark):
    page = visit(site, "learn/all/", width=360, dark=dark, reduced_motion="reduce")
    for button in page.locator(".qg-experiment button:not([data-action=reset])").all():
        button.click()
    page.get_by_role("radio", name="tails").first.check()
    expect(page.locator(".qg-result").first).to_contain_text("2/7")
    expect(page.get_by_role("radio", name="heads").last).to_be_checked()
    assert violations(page) == []
    assert not scrolls_sideways(page)


def test_experiments_work_after_instant_navigation(site, visit):
    page = visit(site)
    page.wait_for_load_state("networkidle")
    page.evaluate("window.neverReloaded = true")
    for _ in range(2):
        page.get_by_role("link", name="Everything").click()
        expect(page.get_by_role("slider").first).to_be_enabled()
        page.get_by_role("slider").first.press("End")
        expect(page.locator(".qg-result").first).to_contain_text("2/3")
        page.get_by_role("button", name="Throw once").click()
        expect(page.locator(".qg-count").first).to_contain_text("1 draw:")
        page.get_by_role("button", name="Press A").click()
        expect(page.locator(".qg-presses dd")).to_have_text("1")
        page.go_back()
    assert page.evaluate("window.neverReloaded")
