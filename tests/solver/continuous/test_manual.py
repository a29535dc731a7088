"""The examples on the manual's page about continuous models give the values that it states."""

import re
from pathlib import Path

import pytest

from quizgen.core.errors import SourceText
from quizgen.solver.model import Model

PAGE = (Path(__file__).parents[3] / "docs" / "manual" / "continuous.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "example", re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL), ids=lambda text: text.split()[0]
)
def test_manual_example_gives_documented_value(example):
    stated = dict(re.findall(r"^(\w+) = .*# gives (.+)$", example, re.MULTILINE))
    values = Model(SourceText(example, "continuous.md")).solve()
    assert stated
    for name, text in stated.items():
        actual = str(values[name])
        assert actual.startswith(text.removesuffix("...")) if text.endswith("...") else actual == text
