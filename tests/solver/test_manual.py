"""The examples and limits on the manual's language page match the code."""

import re
from pathlib import Path

import pytest

from quizgen.core.errors import SourceText
from quizgen.language import limits
from quizgen.solver import planner
from quizgen.solver.discrete import integrals
from quizgen.solver.markov import chain, draws
from quizgen.solver.model import Model
from tests.solver.helpers import assert_matches

PAGE = (Path(__file__).parents[2] / "docs" / "manual" / "language.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "example", re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL), ids=lambda text: text.split()[0]
)
def test_manual_example_gives_documented_value(example):
    expected = dict(re.findall(r"^(\w+) = .*# gives (.+)$", example, re.MULTILINE))
    values = Model(SourceText(example, "language.md")).solve()
    assert expected
    for name, value in expected.items():
        assert_matches(values[name], value)


def test_manual_states_every_limit():
    modules = (limits, integrals, planner, chain, draws)
    figures = {name: x for module in modules for name, x in vars(module).items() if name[:4] == "MAX_"}
    figures["MAX_BITS"] = round(len(str(2**limits.MAX_BITS)), -2)
    stated = re.findall(r"\d[\d,]*\d|\d", PAGE.partition("## Limits")[2])
    assert [name for name, figure in figures.items() if f"{figure:,}" not in stated] == []
