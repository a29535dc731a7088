from playwright.sync_api import expect


def test_sliders_and_buttons_work_by_keyboard(site, visit):
    page = visit(site, "coin/")
    result, slider = page.locator(".qg-result"), page.get_by_role("slider", name="Chance of heads")
    expect(slider).to_have_attribute("aria-valuetext", "80%")
    expect(result).to_contain_text("The posterior is 8/13")
    slider.press("ArrowRight")
    expect(result).to_contain_text("The posterior is 2/3")
    expect(slider).to_have_attribute("aria-valuetext", "100%")
    expect(result.get_by_role("img")).to_have_accessible_name("A bar chart. trick: 2/3.")
    expect(page.locator(".qg-explore [role=status]")).to_contain_text("= 2 over 3")
    page.get_by_role("radio", name="heads").press("ArrowRight")
    expect(result).to_contain_text("The posterior is 0,")


def test_impossible_condition_shows_notice(site, visit):
    page = visit(site, "coin/", width=360, has_touch=True)
    page.get_by_role("slider", name="Chance of heads").tap(position={"x": 5, "y": 20})
    page.get_by_role("slider", name="Fair share").tap(position={"x": 5, "y": 20})
    expect(page.locator(".qg-result")).to_contain_text("That cannot happen.")
    page.get_by_role("radio", name="tails").tap()
    expect(page.locator(".qg-result")).to_contain_text("The posterior is 1,")


def test_dependent_slider_updates_and_restores_its_value(site, visit):
    page = visit(site, "wins/")
    for slider, key, text in [
        ("Presses", "ArrowLeft", "3 of 3"),
        ("Presses", "End", "4 of 5"),
        ("Wins", "Home", "0 of 5"),
        ("Wins", "ArrowRight", "2 of 5"),
    ]:
        page.get_by_role("slider", name=slider).press(key)
        expect(page.locator(".qg-result")).to_have_text(text)


def test_states_are_fetched_once_on_demand(site, visit):
    page = visit(site, "coin/")
    fetched = "performance.getEntriesByType('resource').filter(({name}) => name.includes('/explore/')).length"
    expect(page.get_by_role("slider").first).to_be_enabled()
    assert page.evaluate(fetched) == 0
    for key in ("Home", "End"):
        page.get_by_role("slider").first.press(key)
    expect(page.locator(".qg-result")).to_contain_text("2/3")
    assert page.evaluate(fetched) == 1


def test_failed_fetch_hides_stale_result_and_is_retried(site, visit):
    page = visit(site, "coin/")
    page.route("**/explore/*.js", lambda route: route.fulfill(body="Sign in to this network"))
    page.get_by_role("slider").first.press("Home")
    expect(page.locator(".qg-loading")).to_contain_text("did not load")
    expect(page.locator(".qg-result")).to_be_hidden()
    page.unroute("**/explore/*.js")
    page.get_by_role("slider").first.press("End")
    expect(page.locator(".qg-result p")).to_be_visible()
    expect(page.locator(".qg-result")).to_contain_text("2/3")
    expect(page.locator(".qg-loading")).to_be_empty()


def test_stalled_request_hides_stale_result_then_times_out_and_offers_retry(site, visit):
    page = visit(site, "coin/")
    page.clock.install()
    page.route("**/explore/*.js", lambda _route: None)
    slider = page.get_by_role("slider").first
    slider.press("End")
    expect(page.locator(".qg-loading")).to_have_text("Loading…")
    expect(page.locator(".qg-result")).to_be_hidden()
    expect(page.locator(".qg-value").first).to_be_hidden()
    page.clock.fast_forward(10_000)
    page.route("**/explore/*.js", lambda route: route.continue_())
    page.get_by_role("button", name="Try again").press("Enter")
    expect(page.locator(".qg-result")).to_contain_text("2/3")
    expect(slider).to_be_focused()


def test_initial_state_shows_without_javascript_and_in_print(site, visit):
    page = visit(site, "coin/", java_script_enabled=False)
    page.emulate_media(media="print")
    text = page.locator(".qg-explore").inner_text()
    assert all(words in text for words in ("80%", "heads", "The posterior is 8/13"))
    assert "tails" not in text
