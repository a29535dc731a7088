import contextlib
import os
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from quizgen.cli import main
from tests.browser import (  # noqa: F401
    browser_name,
    build_site,
    chromium,
    firefox,
    serve,
    visit,
    visit_in_chromium,
    visit_in_firefox,
)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "cross_browser: runs once in Chromium and once in Firefox")


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("cross_browser"):
        metafunc.parametrize("browser_name", ["chromium", "firefox"])


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"chromium", "visit"} & set(item.fixturenames):
            item.add_marker("browser")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Tests never read or fill the user's cache, and a fault of quizgen's own shows its traceback."""
    base = tmp_path_factory.getbasetemp()
    shared_by_workers = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("QUIZGEN_CACHE", str(shared_by_workers / "cache"))
        patch.setenv("QUIZGEN_DEBUG", "1")
        yield


@pytest.fixture(scope="session", autouse=True)
def neutral_working_directory(tmp_path_factory):
    """A quiz outside any course belongs to the course of the working directory, which must not be this repository."""
    with contextlib.chdir(tmp_path_factory.mktemp("working-directory")):
        yield


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def quizgen(capsys):
    """Runs the command in this process: `quizgen("show", path, "--json")`."""

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def data():
    """Holds `quiz.yml` and `families/bent-coin.md`."""
    return Path(__file__).parent / "data"
