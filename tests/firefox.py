"""Drives a stock Firefox through Selenium, behind the few methods of Playwright's `Page` that the journeys call.

Playwright needs its own patched Firefox. Its WebDriver BiDi mode sends `emulation.setMediaFeaturesOverride`, which
Firefox 157 does not implement.
"""

import shutil

lazy from selenium import webdriver
lazy from selenium.common.exceptions import JavascriptException, StaleElementReferenceException
lazy from selenium.webdriver import ActionChains, Keys
lazy from selenium.webdriver.support.wait import WebDriverWait

TIMEOUT_SECONDS = 15


def launch_firefox():
    """Start the Firefox on PATH with a new profile. A missing browser is a failure, never a skip."""
    browser_path, driver_path = shutil.which("firefox") or shutil.which("firefox-esr"), shutil.which("geckodriver")
    assert browser_path, "Firefox is not on PATH. `python run.py test` installs it."
    assert driver_path, "geckodriver is not on PATH. `python run.py test` installs it."
    options = webdriver.FirefoxOptions()
    options.binary_location, options.enable_bidi = browser_path, True
    options.add_argument("-headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(driver_path))


class FirefoxPage:
    """One tab. A selector is CSS, and refers to its first visible match."""

    def __init__(self, driver, width, user_context):
        self._driver = driver
        self._handle = driver.browsing_context.create(type="tab", user_context=user_context)
        self._width, self._user_context = width, user_context

    @property
    def _tab(self):
        if self._driver.current_window_handle != self._handle:
            self._driver.switch_to.window(self._handle)
        return self._driver

    @property
    def url(self):
        return self._tab.current_url

    def open_tab(self):
        return FirefoxPage(self._driver, self._width, self._user_context)

    def goto(self, url):
        self._tab.get(url)
        self._tab.browsing_context.set_viewport(context=self._handle, viewport={"width": self._width, "height": 800})

    def reload(self):
        self._tab.refresh()

    def go_back(self):
        self._tab.back()

    def evaluate(self, expression):
        return self._tab.execute_script(f"return ({expression})")

    def wait_for_function(self, expression):
        self._wait_until(lambda _: self.evaluate(expression), expression)

    def wait_for_selector(self, selector):
        def find_visible(driver):
            return next((each for each in driver.find_elements("css selector", selector) if each.is_displayed()), None)

        return self._wait_until(find_visible, selector)

    def inner_text(self, selector):
        return self.wait_for_selector(selector).get_property("innerText")

    def click(self, selector):
        element = self.wait_for_selector(selector)
        self._tab.execute_script("arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})", element)
        element.click()

    def fill(self, selector, text):
        element = self.wait_for_selector(selector)
        element.clear()
        element.send_keys(text)

    def press(self, selector, key):
        self._tab.execute_script("arguments[0].focus()", self.wait_for_selector(selector))
        ActionChains(self._tab).send_keys(getattr(Keys, key.upper())).perform()

    def screenshot(self, path):
        self._tab.save_screenshot(path)

    def _wait_until(self, condition, description):
        ignored = (JavascriptException, StaleElementReferenceException)
        return WebDriverWait(self._tab, TIMEOUT_SECONDS, 0.05, ignored).until(condition, f"Expected {description}")
