"""The draws `markov` and `stationary`.

The number of steps until a chain stops is unbounded, so `markov` returns a finite distribution that the query cannot
distinguish from the true one. A `StepUsage` says what the query reads of it.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from quizgen.core.errors import LimitError, QuizgenError, SourceLocation
from quizgen.core.rational import Fraction, Number
from quizgen.language.limits import budget
from quizgen.language.primitives import PrimitiveKind, register_primitive
from quizgen.language.values import NUMBER_TYPES, Dict, Set, Value, contains_type, format_truncated, require_integer
from quizgen.solver.discrete.distributions import (
    Distribution,
    bind_distribution,
    limit_weight_size,
    make_point_mass,
    map_distribution,
)
from quizgen.solver.discrete.polynomial import Polynomial
from quizgen.solver.interpolation import evaluate_lagrange_basis
from quizgen.solver.markov.chain import Chain, Transitions, Vector

MAX_LISTED_STEPS = 100_000
_FIXED_POINT_BITS = 160
_TAIL_BITS = 110

type StateFunction = Callable[[Value], Distribution]


class StepUsage(NamedTuple):
    """A query reads the step count in a polynomial of this `degree`, against `thresholds`, and modulo `moduli`."""

    degree: int
    thresholds: tuple[Value, ...]
    moduli: tuple[Value, ...]


class GeneralUsage(NamedTuple):
    """The query `name` at `location` reads the step count in a way that no `StepUsage` describes."""

    name: str
    location: SourceLocation


@register_primitive(
    PrimitiveKind.DRAW,
    "markov(start, step, until=..., steps=...)",
    'the final "state" and the "steps" of a chain that starts at {0} and moves from `state` to {1}, until {2}',
    'the final "state" and the "steps" of a chain that starts at {0} and moves {3} times from `state` to {1}',
    state_parameters=("step", "until"),
)
def run_chain(
    start: Value,
    step: StateFunction,
    until: StateFunction | None = None,
    steps: Value = None,
    usage: StepUsage | GeneralUsage | None = None,
) -> Distribution:
    """Return the distribution of the final state and step count. With a `GeneralUsage`, a tail may be missing."""
    if (until is None) == (steps is None):
        raise QuizgenError("`markov` needs either `until=condition` or `steps=n`, and not both.")
    if until is None:
        return _run_fixed_steps(start, step, require_integer(steps, "The `steps` of `markov`", 0))
    chain = Chain([start], lambda state: _get_transitions(state, step, until))
    if closed := chain.find_closed_components():
        state = format_truncated(chain.states[min(closed[0])])
        raise QuizgenError(
            f"This chain may never stop: it can reach the state {state}, after which `until` never holds."
        )
    assert usage is not None, "the planner adds it to every call with `until`"
    if isinstance(usage, GeneralUsage):
        if any(len(states) > 1 or states[0] in chain.successors[states[0]] for states in chain.components):
            return _truncate_steps(chain, usage)
        usage = StepUsage(0, (len(chain.states),), ())  # Without a cycle, no state is visited twice.
    outcomes = _match_step_usage(chain, usage)
    return _scale_probabilities((_make_result(chain.states[state], count), mass) for state, count, mass in outcomes)


@register_primitive(
    PrimitiveKind.DRAW,
    "stationary(start, step)",
    "the long-run state of a chain that starts at {0} and moves from `state` to {1}",
    state_parameters=("step",),
)
def draw_stationary_state(start: Value, step: StateFunction) -> Distribution:
    """Return the long-run share of time in each state, averaged over the closed classes that the chain may enter."""
    chain = Chain([start], lambda state: _get_transitions(state, step, None))
    references = {component[0] for component in chain.find_closed_components()}
    # Stopping at one state of each class gives the probability of the class, and the visits between two returns.
    stopped = Chain(
        range(len(chain.states)), lambda state: (1, ()) if state in references else (0, chain.successors[state].items())
    )
    entry_probabilities = stopped.count_visits({0: 1}) if len(references) > 1 else dict.fromkeys(references, 1)
    shares = []
    for reference in references:
        visits = stopped.count_visits(chain.successors[reference])
        scale = entry_probabilities[reference] / Fraction(sum(visits.values()))
        shares += [(chain.states[state], count * scale) for state, count in visits.items()]
    return _scale_probabilities(shares)


def _make_result(state: Value, step_count: int) -> Dict:
    return Dict({"state": state, "steps": step_count})


def _run_fixed_steps(start: Value, step: StateFunction, step_count: int) -> Distribution:
    cache: dict[Value, Distribution] = {}

    def get_successors(state: Value) -> Distribution:
        if (successors := cache.get(state)) is None:
            successors = step(state)
            if not contains_type((*successors[0], *successors[0].values()), Polynomial):  # each `beta` must be new
                cache[state] = successors
        return successors

    states = make_point_mass(start)
    for _ in range(step_count):
        budget.add_steps(8)
        states = bind_distribution(states, get_successors)
    return map_distribution(states, lambda state: _make_result(state, step_count))


def _get_transitions(state: Value, step: StateFunction, until: StateFunction | None) -> Transitions:
    stop_probability: Number = 0
    for is_stopped, probability in _list_probabilities(until(state)) if until else ():
        if is_stopped not in (True, False):
            raise QuizgenError(f"`until` needs a condition that is true or false, not {format_truncated(is_stopped)}.")
        stop_probability += probability if is_stopped else 0
    if stop_probability == 1:
        return 1, ()
    moves = _list_probabilities(step(state))
    return stop_probability, [(x, p * (1 - stop_probability)) for x, p in moves] if stop_probability else moves


def _list_probabilities(distribution: Distribution) -> list[tuple[Value, Number]]:
    weights, total = distribution
    if any(type(weight) is not int for weight in weights.values()) or contains_type(tuple(weights), Polynomial):
        raise QuizgenError("`until` and `stationary` need rational transition probabilities that depend on no `beta`.")
    return [(value, Fraction(weight, total)) for value, weight in weights.items()]


def _scale_probabilities(outcomes: Iterable[tuple[Value, Number]]) -> Distribution:
    probabilities = {value: probability for value, probability in outcomes if probability}
    total = math.lcm(*[probability.denominator for probability in probabilities.values()])
    weights = {value: p.numerator * (total // p.denominator) for value, p in probabilities.items()}
    return limit_weight_size(weights, total)


def _find_first_step_above(value: Value) -> int:
    if type(value) in (tuple, Set, Dict):
        return max(map(_find_first_step_above, value), default=0)
    return max(math.floor(value) + 1, 0) if type(value) in NUMBER_TYPES else 0


def _match_step_usage(chain: Chain, usage: StepUsage) -> Iterator[tuple[int, int, Number]]:
    """Yield a final state, a step count and a weight: exactly up to the last threshold, and in moments beyond it.

    For each final state and residue, `degree + 1` step counts get signed weights that have the moments of the tail.
    """
    threshold = _find_first_step_above(usage.thresholds)
    if threshold > MAX_LISTED_STEPS:
        raise _make_step_limit_error()
    vector: Vector = {0: 1}
    for step_count in range(threshold):
        yield from ((state, step_count, mass * chain.stop_probabilities[state]) for state, mass in vector.items())
        vector = chain.advance_vector(vector)

    period = math.lcm(*[require_integer(modulus, "The modulus of a step count") or 1 for modulus in usage.moduli])

    def get_phase_transitions(node: tuple[int, int]) -> Transitions:
        state, phase = node
        moves = [((successor, (phase + 1) % period), p) for successor, p in chain.successors[state].items()]
        return chain.stop_probabilities[state], moves

    phased = Chain([(state, 0) for state in vector], get_phase_transitions)
    # With t further steps, moments[k] is the sum over t of C(t, k) v Q^t, which is v Q^k (I - Q)^-(k + 1).
    moments = [phased.count_visits(dict(enumerate(vector.values())))]
    for _ in range(usage.degree):
        moments.append(phased.count_visits(phased.advance_vector(moments[-1])))
    for node, (state, phase) in enumerate(phased.states):
        if stop_probability := phased.stop_probabilities[node]:
            points = range(phase, phase + period * len(moments), period)
            basis_rows = [evaluate_lagrange_basis(points, t) for t in range(len(points))]
            for point, column in zip(points, zip(*basis_rows, strict=True), strict=True):
                # Newton's forward differences write the basis polynomial in terms of C(t, k).
                differences = list(column)
                weight: Number = 0
                for moment in moments:
                    weight += differences[0] * moment.get(node, 0)
                    differences = [after - before for before, after in pairwise(differences)]
                yield state, threshold + point, weight * stop_probability


def _truncate_steps(chain: Chain, usage: GeneralUsage) -> Distribution:
    """Return lower bounds in fixed point. The weight that is missing from the total bounds the error of any event."""
    if usage.name not in ("P", "quantile"):
        raise QuizgenError(
            f'The "steps" of this chain have no upper limit, so `{usage.name}` cannot be proven here. `P` and '
            "`quantile` can read them in any way, and `E` and the other moments in a polynomial.",
            usage.location,
        )
    total = 1 << _FIXED_POINT_BITS
    weights = {}
    vector: Vector = {0: total}
    for step_count in range(MAX_LISTED_STEPS):
        for state, mass in vector.items():
            if weight := math.floor(mass * chain.stop_probabilities[state]):
                weights[_make_result(chain.states[state], step_count)] = weight
        vector = {state: math.floor(mass) for state, mass in chain.advance_vector(vector).items() if mass >= 1}
        if sum(vector.values()) < total >> _TAIL_BITS:
            return weights, total
    raise _make_step_limit_error()


def _make_step_limit_error() -> LimitError:
    return LimitError(f"This query needs the chain's step counts one by one, beyond the limit of {MAX_LISTED_STEPS:,}.")
