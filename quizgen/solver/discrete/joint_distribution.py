"""Joint distributions over possible worlds. A world is a tuple of the random names that are still to be read."""

from collections.abc import Callable, Iterator
from itertools import starmap
from typing import Any

from quizgen.language.limits import budget
from quizgen.language.values import Value, check_size_limit
from quizgen.solver.discrete.distributions import (
    Distribution,
    Weights,
    check_world_limit,
    limit_weight_size,
    merge_weights,
    mix_distributions,
)

_MAX_STEPS_AT_ONCE = 200


def apply_lines(worlds: Distribution, *lines: Callable[[Distribution], Distribution]) -> Distribution:
    """Return `worlds` after each of `lines` has transformed them."""
    for line in lines:
        worlds = line(worlds)
    return worlds


def branch_worlds(
    worlds: Distribution,
    kept_indices: tuple[int, ...],
    read_indices: tuple[int, ...],
    get_distribution: Callable[..., Distribution],
) -> Distribution:
    """Split each world by a draw that depends on its `read_indices`, and keep only its `kept_indices`."""
    if not read_indices and len(kept_indices) == len(next(iter(worlds[0]))):
        return _multiply_independent(worlds, get_distribution())
    distributions: dict[Value, Distribution] = {}

    def iter_branches() -> Iterator[tuple[Any, Any, Distribution]]:
        for world, weight in worlds[0].items():
            arguments = tuple([world[index] for index in read_indices])
            if arguments not in distributions:
                distributions[arguments] = get_distribution(*arguments)
            yield tuple([world[index] for index in kept_indices]), weight, distributions[arguments]

    return mix_distributions(iter_branches(), worlds[1])


def _multiply_independent(worlds: Distribution, draw: Distribution) -> Distribution:
    """Pair every world with every outcome of an independent draw. All pairs are distinct, so none are merged."""
    total = worlds[1] * draw[1]
    count = len(worlds[0]) * len(draw[0])
    check_world_limit(count, total)
    budget.add_steps(count)
    outcomes = [((value,), item_weight) for value, item_weight in draw[0].items()]
    pairs = {world + suffix: weight * factor for world, weight in worlds[0].items() for suffix, factor in outcomes}
    return limit_weight_size(pairs, total)


def map_worlds(worlds: Distribution, function: Callable[..., Value]) -> Distribution:
    """Replace each world by the value of `function` in it, and merge equal values."""
    weights = worlds[0]
    if len(weights) > _MAX_STEPS_AT_ONCE:
        return merge_weights(_map_counting_steps(weights, function)), worlds[1]
    budget.add_steps(len(weights))
    return merge_weights(zip(starmap(function, weights), weights.values(), strict=True)), worlds[1]


def _map_counting_steps(weights: Weights, function: Callable[..., Value]) -> Iterator[tuple[Value, Any]]:
    for index, (world, weight) in enumerate(weights.items()):
        if not index & 63:
            budget.add_steps(64)
        yield function(*world), weight


def unwrap_worlds(worlds: Distribution) -> Distribution:
    """Return the distribution of the only value in each world."""
    return {check_size_limit(world[0]): weight for world, weight in worlds[0].items()}, worlds[1]
