"""The real course, built once for all the tests that read it."""

import random
import re
from functools import cache
from html.parser import HTMLParser
from pathlib import Path

import pytest
from mkdocs.commands.build import build
from mkdocs.config import load_config

ROOT = Path(__file__).parents[2]
LEARN = ROOT / "docs" / "learn"


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    """The directory of the built site."""
    site = tmp_path_factory.mktemp("real") / "site"
    build(load_config(str(ROOT / "mkdocs.yml"), strict=True, site_dir=str(site)))
    return site


class _TextExtractor(HTMLParser):
    """Collects words, with formulas flattened: no spaces, and a fraction as `10/36`."""

    def __init__(self):
        super().__init__()
        self.pieces = []
        self.in_formula = []

    def handle_starttag(self, tag, attrs):
        if self.in_formula:
            if self.in_formula[-1] == ["mfrac", 1]:
                self.pieces.append("/")
            self.in_formula[-1][1] += 1
        if self.in_formula or tag == "math":
            self.in_formula.append([tag, 0])
        elif tag in ("td", "th", "text", "dd", "dt"):
            self.pieces.append(" ")

    def handle_endtag(self, tag):
        if self.in_formula:
            self.in_formula.pop()

    def handle_data(self, data):
        if not self.in_formula:
            self.pieces.append(data)
        elif not self.in_formula[-1][0].startswith("annotation"):
            self.pieces.append(re.sub(r"[\s\u2061-\u2064]", "", data))


@pytest.fixture(scope="session")
def lesson(course):
    """`lesson(3)` is its text before the practice, whose random numbers prove nothing. 0 is the home page."""

    @cache
    def lesson(number):
        (path,) = course.glob(f"learn/{number:02}-*/index.html" if number else "index.html")
        article = re.search(r'<article.*?(?=<h2 id="practice"|</article>)', path.read_text(encoding="utf-8"), re.DOTALL)
        reader = _TextExtractor()
        reader.feed(article[0])
        return " ".join("".join(reader.pieces).split())

    return lesson


@pytest.fixture
def run_lesson_program(capsys):
    """`run_lesson_program(3)` runs that lesson's Python, with a fixed seed, and gives what it printed."""

    def run_lesson_program(number):
        (path,) = LEARN.glob(f"{number:02}-*.md")
        (program,) = re.findall(r"```python\n(.*?)```", path.read_text(encoding="utf-8"), re.DOTALL)
        random.seed(number)
        exec(program, {})
        return capsys.readouterr().out

    return run_lesson_program
