"""Fixtures for testing a site as its reader meets it. conftest.py offers them to every test.

def test_a_lesson(build_site, visit):
    site = build_site({"docs/index.md": "# Hello", "families/mine.md": "..."})
    page = visit(site, "", width=360, dark=True)
    assert violations(page) == []
"""

import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import yaml
from mkdocs.commands.build import build
from mkdocs.config import load_config

from tests.firefox import FirefoxPage, launch_firefox

# Sites are served below this path, as GitHub Pages serves them.
SUB_PATH = "/course/"


def write_course(directory, files, **settings):
    """`files` maps paths to text. `settings` replace those of a small Material site's mkdocs.yml."""
    schemes = {"light": "default", "dark": "slate"}
    palette = [
        {
            "media": f"(prefers-color-scheme: {name})",
            "scheme": scheme,
            "toggle": {"icon": "material/circle", "name": name},
        }
        for name, scheme in schemes.items()
    ]
    config = {
        "site_name": "A course",
        "site_url": f"http://127.0.0.1{SUB_PATH}",
        "theme": {"name": "material", "font": False, "palette": palette, "features": ["navigation.instant"]},
        "plugins": ["search", "quizgen"],
        "markdown_extensions": ["admonition", "pymdownx.superfences"],
    }
    for path, text in {"mkdocs.yml": yaml.safe_dump(config | settings), **files}.items():
        (directory / path).parent.mkdir(parents=True, exist_ok=True)
        (directory / path).write_text(text, encoding="utf-8")
    return directory / "mkdocs.yml"


@pytest.fixture(scope="session")
def build_site(tmp_path_factory):
    """`build_site(files, **settings)` builds a course strictly, and gives the directory of the built site."""

    def build_site(files, **settings):
        directory = tmp_path_factory.mktemp("course")
        build(load_config(str(write_course(directory, files, **settings)), strict=True))
        return directory / "site"

    return build_site


class _Handler(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        return super().translate_path(path.removeprefix(SUB_PATH[:-1]) if path.startswith(SUB_PATH) else "/missing")

    def do_GET(self):
        if self.path != f"{SUB_PATH}sitemap.xml":
            return super().do_GET()
        # Instant navigation follows only addresses that the sitemap lists, and the port was not known to the build.
        sitemap = Path(self.translate_path(self.path)).read_text(encoding="utf-8")
        sitemap = sitemap.replace("//127.0.0.1/", f"//{self.headers['Host']}/").encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(sitemap)))
        self.end_headers()
        return self.wfile.write(sitemap)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def serve():
    """`serve(site)` gives the address of a built site on this machine."""
    servers = {}

    def serve(site):
        if site not in servers:
            servers[site] = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=site))
            threading.Thread(target=servers[site].serve_forever, args=[0.02], daemon=True).start()
        return f"http://127.0.0.1:{servers[site].server_port}{SUB_PATH}"

    yield serve
    for server in servers.values():
        server.shutdown()
        server.server_close()


@pytest.fixture(scope="session")
def chromium():
    """The Chromium on PATH, or else Playwright's own. A missing browser is a failure, never a skip."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium") or shutil.which("chromium-browser")
        )
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def firefox():
    """A Selenium driver of the Firefox on PATH."""
    driver = launch_firefox()
    yield driver
    driver.quit()


@pytest.fixture
def browser_name():
    """conftest.py parametrizes this fixture for a test that has the marker `cross_browser`."""
    return "chromium"


@pytest.fixture
def visit(request, browser_name):
    """`visit(site, "lesson/", width=360)` opens a page in a fresh profile, from `file://` if `from_file` is set.

    With `@pytest.mark.cross_browser` the test also runs in Firefox, and may call only the methods of `FirefoxPage`.
    """
    return request.getfixturevalue(f"visit_in_{browser_name}")


def _get_file_url(site, path):
    return (site / path / "index.html").as_uri()


def open_tab(page, url):
    """Open `url` in a new tab of the profile of `page`."""
    tab = page.open_tab() if isinstance(page, FirefoxPage) else page.context.new_page()
    tab.goto(url)
    return tab


@pytest.fixture
def visit_in_firefox(firefox, serve):
    """The test fails on an uncaught JavaScript error."""
    user_contexts, errors = [], []
    home_handle = firefox.current_window_handle
    handler_id = firefox.script.add_javascript_error_handler(lambda entry: errors.append(entry.text))

    def visit(site, path="", *, width=1280, from_file=False):
        user_contexts.append(firefox.browser.create_user_context())
        page = FirefoxPage(firefox, width, user_contexts[-1])
        page.goto(_get_file_url(site, path) if from_file else serve(site) + path)
        return page

    yield visit
    firefox.script.remove_javascript_error_handler(handler_id)
    firefox.switch_to.window(home_handle)
    for user_context in user_contexts:
        firefox.browser.remove_user_context(user_context)
    assert not errors, errors


@pytest.fixture
def visit_in_chromium(chromium, serve):
    """Also takes `dark`, and the options of Playwright's `new_context`, such as `java_script_enabled` and `has_touch`.

    The test fails on a console error or a request to another host.
    """
    contexts, faults = [], []

    def visit(site, path="", *, width=1280, dark=False, from_file=False, **options):
        address = serve(site)
        context = chromium.new_context(
            viewport={"width": width, "height": 800}, color_scheme="dark" if dark else "light", **options
        )
        contexts.append(context)
        context.set_default_timeout(15_000)

        def refuse(route):
            faults.append(f"request to {route.request.url}")
            route.abort()

        context.route(lambda url: not url.startswith((address.removesuffix(SUB_PATH) + "/", site.as_uri())), refuse)
        page = context.new_page()
        page.on("console", lambda note: note.type == "error" and faults.append(f"{note.text} {note.location['url']}"))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(_get_file_url(site, path) if from_file else address + path)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not faults, faults


def violations(page, within="article"):
    """What axe finds wrong, one line for each element. The default leaves out the theme's own header and menus."""
    from axe_playwright_python.sync_playwright import Axe

    found = Axe().run(page, context=within).response["violations"]
    return [f"{rule['id']}: {node['html'][:150]} {node['failureSummary']}" for rule in found for node in rule["nodes"]]


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth")
