"""The continuous solver has its own interpreter, so it must agree with the discrete solver on the whole language."""

import os

import pytest

from quizgen.core.errors import LimitError, QuizgenError, SourceText
from quizgen.core.rational import Fraction
from quizgen.language.parsing import Statement
from quizgen.solver.continuous import delegation
from quizgen.solver.continuous.errors import UnsupportedModelError
from quizgen.solver.model import Model
from quizgen.solver.planner import Plan
from tests.solver.random_models import RandomModel

SEED_COUNT = int(os.environ.get("QUIZGEN_SEEDS", "200"))
PARAMETERS = {"k": 2, "p": Fraction(2, 5)}
ALL_DRAWS = frozenset({"die", "flip", "pick", "repeat", "draw", "markov", "stationary"})


def compare_solvers(seed):
    """Assert that the solvers agree on the model for `seed`. Return whether both could solve it."""
    text = RandomModel(seed).text
    model = Model(SourceText(text, "model.md"), PARAMETERS)
    plan = Plan([Statement(*line) for line in model.lines.items()], model.source, ALL_DRAWS)
    try:
        expected = model.solve(PARAMETERS)
    except LimitError:
        return False
    except QuizgenError:
        with pytest.raises(QuizgenError):
            plan.run(PARAMETERS)
        return True
    try:
        actual = plan.run(PARAMETERS)
    except UnsupportedModelError:
        return False
    assert {name: actual[name] for name in expected} == expected, f"seed {seed}\n{text}"
    return True


@pytest.mark.slow
@pytest.mark.parametrize("delegates", [True, False])
def test_discrete_models_give_equal_answers(delegates, monkeypatch):
    if not delegates:
        monkeypatch.setattr(delegation, "_DISCRETE_DRAWS", delegation._DISCRETE_DRAWS - {"repeat", "draw"})
    assert sum(map(compare_solvers, range(delegates, SEED_COUNT, 2))) > 0.9 * SEED_COUNT / 2
