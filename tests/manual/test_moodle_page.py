"""The Moodle page names the defaults of Moodle 5.1 that would spoil an exam's marks."""

from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs" / "manual" / "moodle.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "phrase", ["**Attempts allowed** | Unlimited", "**Maximum grade** | 10", "import creates is out of 100"]
)
def test_page_names_hazardous_default(phrase):
    assert phrase in " ".join(PAGE.split())
