import json
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.export.lms.readers import READERS


class Exported(NamedTuple):
    status: int
    out: str
    err: str
    path: Path
    to: str

    @property
    def groups(self):
        assert self.status == 0, self.err
        return READERS[self.to](self.path)

    @property
    def questions(self):
        return [question for group in self.groups for question in group.questions]


@pytest.fixture(params=["moodle", "canvas"])
def to(request):
    return request.param


@pytest.fixture
def export(quizgen, tmp_path):
    """Exports a quiz of these problems from `tmp_path`. `seed=None` gives no seed."""

    def run_export(to, problems, variants=1, seed="test", out=None, **heading):
        quiz = tmp_path / "quiz.yml"
        quiz.write_text(
            json.dumps({"title": "Quiz"} | ({"problems": problems} if problems else {}) | heading), encoding="utf-8"
        )
        path = tmp_path / (out or {"moodle": "bank.xml", "canvas": "bank.zip"}[to])
        seed_arguments = ["--seed", seed] if seed else []
        return Exported(
            *quizgen("export", quiz, "--to", to, "--variants", variants, "--out", path, *seed_arguments), path, to
        )

    return run_export


@pytest.fixture
def family(tmp_path):
    """Writes the family `own`, whose part `x` is `key`, and whose parameter `n` runs from 1 to `size`."""

    def write_family(
        key="n", question="What is it? [[x]]", work="", params="", size=20, solution="It is <<x>>.", second=False
    ):
        y_query = "\ny = E(2 * (" + key + "))" if second else ""
        (tmp_path / "families").mkdir(exist_ok=True)
        path = tmp_path / "families" / "own.md"
        path.write_text(
            f"# Own\n\n```params\nn = span(1, {size})\n{params}\n```\n\nTake <<n>>. {question}\n\n"
            f"{'And twice that? [[y]]' if second else ''}\n\n```model\nx = E({key}){y_query}\n```\n\n## Solution\n\n"
            f"```work\nx = {key}\ny = x + x\n{work}\n```\n\n{solution}\n\n"
            f"```examples\nexample(n=1, x=[{key} for n in [1]][0])\n```\n",
            encoding="utf-8",
        )
        return path

    return write_family
