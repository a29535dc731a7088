"""The solver against an oracle and a simulation. Set QUIZGEN_SEEDS=5000 for a longer search."""

import os

import mpmath
import pytest

from quizgen.core.real import get_midpoint
from tests.solver.continuous.random_models import make_random_model
from tests.solver.continuous.simulation import Simulation
from tests.solver.helpers import solve_model

SEED_COUNT = int(os.environ.get("QUIZGEN_SEEDS", "1000"))
BATCH_SIZE = 20
RUN_COUNT = 10_000
MAX_STANDARD_ERRORS = 5


def check_model(seed):
    """The first model of each batch is compared to 20 digits, and the others, with a faster oracle, to 8."""
    model = make_random_model(seed)
    is_precise = seed % BATCH_SIZE == 0
    try:
        answer = get_midpoint(solve_model(model.text))
    except Exception as error:
        error.add_note(f"seed {seed}:\n{model.text}")
        raise
    actual = mpmath.mpf(answer.numerator) / answer.denominator
    estimate, standard_error = Simulation(seed, RUN_COUNT).estimate_answer(model.text, float(actual))
    expected = model.compute_expected(mpmath.mp if is_precise else mpmath.fp)
    if model.level:
        actual, expected = expected(actual), model.level
    tolerance = 1e-20 if is_precise else 1e-8
    assert abs(actual - expected) <= tolerance * (abs(expected) + 0.01), f"oracle, seed {seed}:\n{model.text}"
    assert abs(actual - estimate) <= MAX_STANDARD_ERRORS * standard_error, f"simulation, seed {seed}:\n{model.text}"


@pytest.mark.slow
@pytest.mark.parametrize("first_seed", range(0, SEED_COUNT, BATCH_SIZE))
def test_answers_agree_with_oracle_and_simulation(first_seed):
    with mpmath.workdps(30):
        for seed in range(first_seed, first_seed + BATCH_SIZE):
            check_model(seed)
