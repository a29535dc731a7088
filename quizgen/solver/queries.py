"""The queries, each computed from a distribution of observations.

An observation is the tuple of a query's arguments in a world where its condition holds, and `()` in any other.
"""

from bisect import bisect_left
from collections import Counter
from functools import partial
from itertools import accumulate
from math import prod

from quizgen.core.errors import QuizgenError
from quizgen.core.rational import Fraction
from quizgen.core.real import Real, log, sqrt, to_ball
from quizgen.language.limits import budget
from quizgen.language.operators import divide_values
from quizgen.language.primitives import PrimitiveKind, register_primitive
from quizgen.language.values import (
    NUMBER_TYPES,
    Dict,
    Value,
    check_size_limit,
    contains_type,
    format_truncated,
    get_sort_key,
    require_number,
)
from quizgen.solver.discrete.distributions import Distribution, Weights, is_interval, merge_weights
from quizgen.solver.discrete.integrals import compute_average
from quizgen.solver.discrete.polynomial import Polynomial, make_beta_error
from quizgen.solver.hedge import compute_stakes

IMPOSSIBLE_CONDITION_MESSAGE = "The condition has probability zero, so nothing can be computed given it."
_MIN_TAIL_PROBABILITY = Fraction(1, 10**15)
_register_query = partial(register_primitive, PrimitiveKind.QUERY)


class ImpossibleConditionError(QuizgenError):
    """A query's condition holds in no world."""


def require_condition(value: Value) -> Value:
    """Return `value`, or raise QuizgenError if it is not true or false."""
    if value not in (True, False):
        raise QuizgenError(
            f"`given` needs a condition that is true or false, such as `a == 3`, not {format_truncated(value)}."
        )
    return value


def require_quantile_level(p: Value) -> Value:
    """Return `p`, or raise QuizgenError if it is not a valid probability for `quantile`."""
    if not 0 < require_number(p, "The probability `p` of `quantile`") <= 1:
        raise QuizgenError(
            f"The probability `p` of `quantile` must be above 0 and at most 1, not {format_truncated(p)}."
        )
    return p


def _evaluate_weight(weight: Value) -> Value:
    if type(weight) is int:
        return weight
    return Real(weight) if is_interval(weight) else compute_average(weight)


def widen_truncated_weights(observations: Distribution, p: Value = None) -> Distribution:
    """Return intervals for weights that fall short of their total, since any observation may own the missing part.

    The observations are for the quantile `p`, or else for an event.
    """
    exact_weights, total = observations
    if all(type(weight) is int for weight in exact_weights.values()) and sum(exact_weights.values()) == total:
        return observations
    if type(p) in NUMBER_TYPES and 1 - _MIN_TAIL_PROBABILITY < p <= 1:
        raise QuizgenError(
            f"The `x` of `quantile` has no upper limit, so `p` must be below 1, not {format_truncated(p)}."
        )
    weights = {observation: to_ball(_evaluate_weight(weight)) for observation, weight in exact_weights.items()}
    missing = to_ball(0).union(total - sum(weights.values()))
    if p is None:
        weights = {(True,): to_ball(0), (False,): to_ball(0)} | weights
    return {observation: weight + missing for observation, weight in weights.items()}, total


def _apply_condition(observations: Distribution) -> tuple[Weights, Value]:
    """Return the weights of the observations in which the condition holds, and their total as a number."""
    weights = {observation: weight for observation, weight in observations[0].items() if observation}
    if any(type(weight) is Polynomial for weight in weights.values()):
        mass = sum(map(_evaluate_weight, weights.values()))
    else:
        mass = _evaluate_weight(sum(weights.values()))
    if not mass:
        raise ImpossibleConditionError(IMPOSSIBLE_CONDITION_MESSAGE)
    return weights, mass


def _require_precision(value: Value) -> Value:
    return value.require_precision() if type(value) is Real else value


def _compute_moment(weights: Weights, mass: Value, *indices: int) -> Value:
    """Return the mean of the product of the arguments at `indices`."""
    total: Value = 0
    interval_total: Value = 0
    budget.add_steps(len(weights))
    for observation, weight in weights.items():
        for value in observation:
            if type(value) not in NUMBER_TYPES and type(value) is not Polynomial:
                raise QuizgenError(
                    f"`E`, `Var` and the other moments need a number in every world, not {format_truncated(value)}."
                )
        value = prod([observation[index] for index in indices])
        if is_interval(weight) and type(value) is not Polynomial:
            interval_total += weight * (value if type(value) is int else to_ball(value))
        else:
            total += compute_average(value * weight)
            total = total if type(total) is int else check_size_limit(total)
    return divide_values(total + _evaluate_weight(interval_total), mass)


def _compute_covariance(weights: Weights, mass: Value, first: int, second: int) -> Value:
    mean = _compute_moment(weights, mass, first)
    other_mean = mean if first == second else _compute_moment(weights, mass, second)
    return check_size_limit(_compute_moment(weights, mass, first, second) - mean * other_mean)


def _get_outcome_weights(observations: Distribution) -> tuple[Weights, Value]:
    """As `_apply_condition`, with equal observations merged. Raise QuizgenError if one holds a `beta`."""
    weights, mass = _apply_condition(observations)
    if contains_type(tuple(weights), Polynomial):
        raise make_beta_error("a `beta` has no list of possible values")
    if contains_type(tuple(weights), Dict):  # equal dicts are in different worlds if their keys are in different orders
        representatives: dict[str, Value] = {}
        weights = merge_weights((representatives.setdefault(get_sort_key(x), x), w) for x, w in weights.items())
    return weights, mass


@_register_query("P(event, given=...)", "the probability that {0}")
def compute_probability(observations: Distribution) -> Value:
    """Return the conditional probability of the event."""
    weights, mass = _apply_condition(observations)
    for (event,) in weights:
        if event not in (True, False):
            raise QuizgenError(
                f"`P` needs an event that is true or false, such as `a == 3`, not {format_truncated(event)}."
            )
    if (False,) not in weights:
        mass = weights[True,] = 1  # a certain event stays exact, even with intervals for weights
    return _require_precision(check_size_limit(divide_values(_evaluate_weight(weights.get((True,), 0)), mass)))


@_register_query("E(x, given=...)", "the expected value of {0}", moment_order=1)
def compute_expectation(observations: Distribution) -> Value:
    """Return the conditional mean."""
    return _require_precision(check_size_limit(_compute_moment(*_apply_condition(observations), 0)))


@_register_query("Var(x, given=...)", "the variance of {0}", moment_order=2)
def compute_variance(observations: Distribution) -> Value:
    """Return the conditional variance."""
    return _require_precision(_compute_covariance(*_apply_condition(observations), 0, 0))


@_register_query("SD(x, given=...)", "the standard deviation of {0}", moment_order=2)
def compute_standard_deviation(observations: Distribution) -> Value:
    """Return the conditional standard deviation."""
    return sqrt(compute_variance(observations))


@_register_query("Cov(x, y, given=...)", "the covariance of {0} and {1}", moment_order=2)
def compute_covariance(observations: Distribution) -> Value:
    """Return the conditional covariance."""
    return _require_precision(_compute_covariance(*_apply_condition(observations), 0, 1))


@_register_query("Corr(x, y, given=...)", "the correlation of {0} and {1}", moment_order=2)
def compute_correlation(observations: Distribution) -> Value:
    """Return the conditional correlation, or raise QuizgenError if either variance is zero."""
    weights, mass = _apply_condition(observations)
    variances = [_compute_covariance(weights, mass, index, index) for index in (0, 1)]
    if not all(variances):
        raise QuizgenError(f"`Corr` is undefined, because `{'y' if variances[0] else 'x'}` has variance 0.")
    return _require_precision(divide_values(_compute_covariance(weights, mass, 0, 1), sqrt(prod(variances))))


@_register_query(
    "quantile(x, p, given=...)",
    "the least value of {0} whose cumulative probability reaches {1}",
    constant_parameters=("p",),
)
def find_quantile(observations: Distribution, p: Value) -> Value:
    """Return the least value whose conditional cumulative probability is at least `p`."""
    require_quantile_level(p)
    weights, mass = _get_outcome_weights(observations)
    values = sorted(require_number(value, "The `x` of `quantile`") for (value,) in weights)
    if p == 1:
        return values[-1]
    cumulative = list(accumulate(weights[value,] for value in values))
    return values[bisect_left(cumulative, True, key=lambda weight: _evaluate_weight(weight) >= p * mass)]


@_register_query("entropy(x, given=...)", "the entropy, in bits, of {0}")
def compute_entropy(observations: Distribution) -> Value:
    """Return the entropy of the conditional distribution, in bits."""
    weights, mass = _get_outcome_weights(observations)
    budget.add_steps(20 * len(weights))
    probabilities = Counter(divide_values(_evaluate_weight(weight), mass) for weight in weights.values())
    return _require_precision(-sum(count * p * log(p, 2) for p, count in probabilities.items()))


@_register_query("independent(x, y, given=...)", "whether {0} and {1} are independent")
def check_independence(observations: Distribution) -> bool:
    """Return whether the conditional joint distribution is the product of its marginals."""
    weights, mass = _get_outcome_weights(observations)
    joint = {(get_sort_key(x), get_sort_key(y)): _evaluate_weight(weight) for (x, y), weight in weights.items()}
    first: Counter[str] = Counter()
    second: Counter[str] = Counter()
    for (x, y), weight in joint.items():
        first[x] += weight
        second[y] += weight
    has_every_pair = len(joint) == len(first) * len(second)
    return has_every_pair and all(weight * mass == first[x] * second[y] for (x, y), weight in joint.items())


@_register_query("count_outcomes(x, given=...)", "the number of different values that {0} can take")
def count_outcomes(observations: Distribution) -> int:
    """Return the number of possible values."""
    return len(_get_outcome_weights(observations)[0])


@_register_query("distribution(x, given=...)", "the distribution of {0}")
def tabulate_distribution(observations: Distribution) -> Value:
    """Return each possible value with its conditional probability, in order of value."""
    weights, mass = _get_outcome_weights(observations)
    try:
        outcomes = sorted(weights)
    except TypeError, QuizgenError:
        outcomes = sorted(weights, key=lambda outcome: get_sort_key(outcome[0]))
    probabilities = (check_size_limit(divide_values(_evaluate_weight(weights[x]), mass)) for x in outcomes)
    return check_size_limit(
        tuple([(x, _require_precision(p)) for (x,), p in zip(outcomes, probabilities, strict=True)])
    )


@_register_query(
    "hedge(returns)", "the stakes that pay back exactly 1 in every world, where a stake of 1 pays back {0}"
)
def compute_hedge(observations: Distribution) -> Value:
    """Return the stakes that pay back exactly 1 in every possible world."""
    return check_size_limit(compute_stakes([returns for (returns,) in _apply_condition(observations)[0]]))
