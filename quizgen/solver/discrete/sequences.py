"""Distributions of lists of draws, built one item at a time while keeping only a sufficient statistic."""

import operator
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple

from quizgen.core.errors import QuizgenError
from quizgen.language.limits import MAX_ITEMS, budget, make_item_limit_error
from quizgen.language.primitives import PrimitiveKind, register_primitive
from quizgen.language.values import Dict, Set, Value, contains_type, require_integer, require_list
from quizgen.solver.discrete.convolution import convolve_power
from quizgen.solver.discrete.distributions import (
    Distribution,
    Weights,
    WorldLimitError,
    check_total_weight,
    check_world_limit,
    limit_weight_size,
    merge_weights,
)
from quizgen.solver.discrete.multiplicity_patterns import MultiplicityPattern, compute_pattern_distribution
from quizgen.solver.discrete.polynomial import Polynomial

_MAX_LIST_WORLDS = 20_000
_MAX_PACKED_BITS = 20_000


class Accumulator(NamedTuple):
    """A statistic of a list: `start(length)`, combined by `combine` with the `term` of each item."""

    start: Callable[[int], Value]
    term: Callable[[int, int, Value], Value]  # of the position, the length and the item
    combine: Callable[[Value, Value], Value]
    is_positional: bool  # whether `term` reads the position
    is_ordered: bool  # whether the order in which terms are combined matters
    is_additive: bool = False  # whether it is only a sum, or a tuple of sums
    keeps_items: bool = False  # whether a state is a list or a set of items
    # An inlined equivalent of `_extend_states` for this `combine`.
    extend: Callable[[Weights, Value, Any, Weights], None] | None = None
    sum_index: int | None = None  # the index of a sum in a state that is a tuple


class LongListError(WorldLimitError):
    """A list has enough outcomes for the solver to try another method first."""


class _OtherItem:
    """Stands for any item that the model does not distinguish. It equals no value, and sorts last."""

    def __lt__(self, other: Value) -> bool:
        return False

    def __gt__(self, other: Value) -> bool:
        return other is not self


_OTHER = _OtherItem()
NO_ITEM = sentinel("NO_ITEM")  # the extremum of an empty list


def require_extremum(extremum: Value) -> Value:
    """Return `extremum`, or raise QuizgenError if the list was empty."""
    if extremum is NO_ITEM:
        raise QuizgenError("An empty list has no largest or smallest item.")
    return extremum


def mask_other_items(items: Value, relevant_items: Value) -> Value:
    """Return `items` with one placeholder for every item that is not among `relevant_items`."""
    relevant_items = tuple(relevant_items)
    budget.add_steps(len(relevant_items) >> 3)
    return tuple([item if item in relevant_items else _OTHER for item in items])


def concatenate_lists(left: Value, right: Value) -> Value:
    """Return `left + right`."""
    budget.add_steps(len(left) >> 2)
    return left + right


def merge_sorted(left: Value, right: Value) -> Value:
    """Return the items of both lists in sorted order."""
    budget.add_steps(len(left) >> 2)
    return tuple(sorted(left + right))


def unite_sets(left: Value, right: Value) -> Value:
    """Return the union of two sets."""
    budget.add_steps(len(left))
    return Set(left.union(right))


WHOLE_LIST = Accumulator(
    lambda length: (),
    lambda position, length, item: (item,),
    concatenate_lists,
    False,
    is_ordered=True,
    keeps_items=True,
)
SORTED_LIST = WHOLE_LIST._replace(combine=merge_sorted, is_ordered=False)
FLATTENED_LIST = WHOLE_LIST._replace(term=lambda position, length, items: items)


@register_primitive(PrimitiveKind.DRAW, "repeat(n, expression)", "a list of {0} independent results, each {1}")
def repeat_draw(
    n: Value,
    get_distribution: Callable[[], Distribution],
    is_symbolic: bool,
    statistic: Accumulator | MultiplicityPattern,
) -> Distribution:
    """Return the distribution of `statistic` over `n` draws. If `is_symbolic`, each needs its own `beta` variable."""
    length = require_integer(n, "The number of repeats", 0)
    if length > MAX_ITEMS:
        raise make_item_limit_error()
    if is_symbolic or not length:
        return accumulate_draws([get_distribution() for _ in range(length)], statistic)
    return accumulate_draws([get_distribution()] * length, statistic)


def _can_use_pattern(pattern: MultiplicityPattern, items: tuple[Value, ...], length: int) -> bool:
    return pattern.covers_length(length) and not contains_type(items, Dict)


def _get_accumulator(statistic: Accumulator | MultiplicityPattern, length: int) -> Accumulator:
    if isinstance(statistic, Accumulator):
        return statistic
    return SORTED_LIST if statistic.covers_length(length) else WHOLE_LIST


def _repeat_polynomial_draw(distribution: Distribution, length: int, statistic: Accumulator) -> Distribution:
    """Count paths by their number of second outcomes, and apply the slow polynomial weights once at the end."""
    (first, first_weight), (second, second_weight) = distribution[0].items()
    start, term, combine, is_positional, is_ordered, is_additive, *_ = statistic
    counting = Accumulator(
        lambda length: (start(length), 0),
        lambda position, length, hits: (term(position, length, second if hits else first), hits),
        lambda state, step: (combine(state[0], step[0]), state[1] + step[1]),
        is_positional,
        is_ordered,
        is_additive,
    )
    paths, _ = accumulate_draws([({0: 1, 1: 1}, 2)] * length, counting)
    first_powers, second_powers = (
        list(accumulate([weight] * length, operator.mul, initial=1)) for weight in (first_weight, second_weight)
    )
    weights = [first * second for first, second in zip(reversed(first_powers), second_powers, strict=True)]
    weighted_states = ((state, weights[hits] * ways) for (state, hits), ways in paths.items() if weights[hits] != 0)
    return merge_weights(weighted_states), check_total_weight(distribution[1] ** length)


def _check_state_count(count: int, total: int, statistic: Accumulator) -> None:
    check_world_limit(count, total)
    if count > _MAX_LIST_WORLDS and statistic.keeps_items and budget.limits_long_lists:
        raise LongListError(f"This list has more than {_MAX_LIST_WORLDS:,} outcomes.")


def _extend_states(
    combine: Callable[[Value, Value], Value], states: Weights, term: Value, term_weight: Any, next_states: Weights
) -> None:
    get = next_states.get
    for state, weight in states.items():
        state = combine(state, term)
        next_states[state] = get(state, 0) + weight * term_weight


def _accumulate_identical_draws(
    distribution: Distribution, length: int, statistic: Accumulator | MultiplicityPattern
) -> Distribution | None:
    """Return the distribution of `statistic` by a method that needs identical draws, or None if none applies."""
    weights, total = distribution
    weight_types = set(map(type, weights.values()))
    if Polynomial in weight_types:
        accumulator = _get_accumulator(statistic, length)
        return _repeat_polynomial_draw(distribution, length, accumulator) if len(weights) == 2 else None
    if isinstance(statistic, MultiplicityPattern):
        is_supported = weight_types == {int} and _can_use_pattern(statistic, tuple(weights), length)
        return compute_pattern_distribution(weights, total, length, statistic, replace=True) if is_supported else None
    if statistic.is_positional or not (statistic.is_additive or statistic.sum_index is not None):
        return None
    budget.add_steps(len(weights))
    terms = merge_weights([(statistic.term(0, length, item), weight) for item, weight in weights.items()])
    if statistic.is_additive:
        return convolve_power(terms, total, length, type(statistic.start(length)) is tuple)
    return _accumulate_packed_sum(terms, total, length, statistic) if weight_types == {int} else None


def _accumulate_packed_sum(terms: Weights, total: int, length: int, statistic: Accumulator) -> Distribution | None:
    """Move one sum out of the states and into the weights, as the index of a digit, so that far fewer states remain."""
    index, extend = statistic.sum_index, statistic.extend
    assert index is not None and extend is not None
    if statistic.keeps_items or min(terms.values()) <= 0 or not all(isinstance(term[index], int) for term in terms):
        return None
    low, high = min(term[index] for term in terms), max(term[index] for term in terms)
    width = total.bit_length() * length
    if (high - low + 1) * length * width > _MAX_PACKED_BITS:
        return None
    packed_terms = merge_weights(
        ((*term[:index], 0, *term[index + 1 :]), weight << (term[index] - low) * width)
        for term, weight in terms.items()
    )
    states: Weights = {statistic.start(length): 1}
    for _ in range(length):
        next_states: Weights = {}
        for term, weight in packed_terms.items():
            budget.add_steps(2 * len(states))
            extend(states, term, weight, next_states)
        check_world_limit(len(next_states) * (high - low + 1), total)
        states = next_states
    weights: Weights = {}
    mask = (1 << width) - 1
    for state, packed in states.items():
        before, after, value = state[:index], state[index + 1 :], low * length
        budget.add_steps(packed.bit_length() // width)
        while packed:
            if weight := packed & mask:
                weights[*before, value, *after] = weight
            packed, value = packed >> width, value + 1
        check_world_limit(len(weights), total)
    return weights, total**length


def accumulate_draws(
    distributions: Sequence[Distribution], statistic: Accumulator | MultiplicityPattern
) -> Distribution:
    """Return the distribution of `statistic` over independent draws from `distributions`."""
    length = len(distributions)
    is_identical = length and distributions.count(distributions[0]) == length
    if is_identical and (result := _accumulate_identical_draws(distributions[0], length, statistic)):
        return result
    statistic = _get_accumulator(statistic, length)
    start, term, combine, is_positional, *_ = statistic
    extend = statistic.extend or partial(_extend_states, combine)
    states: Weights = {start(length): 1}
    total = 1
    previous = None
    for position, distribution in enumerate(distributions):
        if is_positional or distribution is not previous:
            budget.add_steps(len(distribution[0]))
            terms = list(
                merge_weights(
                    [(term(position, length, item), item_weight) for item, item_weight in distribution[0].items()]
                ).items()
            )
            previous = distribution
        total *= distribution[1]
        next_states: Weights = {}
        for term_value, item_weight in terms:
            budget.add_steps(len(states))
            extend(states, term_value, item_weight, next_states)
            _check_state_count(len(next_states), total, statistic)
        states, total = limit_weight_size(next_states, total)
    return states, total


@register_primitive(PrimitiveKind.DRAW, "draw(items, n)", "{1} drawn one after another, without replacement, from {0}")
def draw_items(items: Value, n: Value, statistic: Accumulator | MultiplicityPattern) -> Distribution:
    """Return the distribution of `statistic` over `n` draws without replacement.

    Items that the statistic does not distinguish form one class.
    """
    items, length = require_list(items, "The `items` of `draw`"), require_integer(n, "The number of items drawn", 0)
    if length > len(items):
        raise QuizgenError(f"`draw` cannot take {length} items from a list of {len(items)}.")
    budget.add_steps(len(items))
    copies: Weights = Counter(items)
    if isinstance(statistic, MultiplicityPattern) and _can_use_pattern(statistic, items, length):
        return compute_pattern_distribution(copies, len(items), length, statistic, replace=False)
    statistic = _get_accumulator(statistic, length)
    positions = range(length if statistic.is_positional else min(length, 1))
    budget.add_steps(len(copies) * len(positions))
    classes = merge_weights(
        (tuple([statistic.term(index, length, item) for index in positions]), size) for item, size in copies.items()
    )
    # Equal dicts may iterate in different orders, so it matters which one wins a tie.
    in_order = statistic.is_positional or statistic.is_ordered or contains_type(tuple(classes), Dict)
    return (_sample_ordered if in_order else _sample_unordered)(classes, length, statistic)


def _sample_unordered(classes: Weights, length: int, statistic: Accumulator) -> Distribution:
    """Visit each class once, and branch on how many of its items are in the sample."""
    combine = statistic.combine
    samples: list[Weights] = [{statistic.start(length): 1}, *({} for _ in range(length))]  # indexed by sample size
    remaining = sum(classes.values())
    for terms, size in classes.items():
        remaining -= size
        ways = count_subsets(size, length)
        for sample_size in reversed(range(length)):
            budget.add_steps(1)
            partial_states = list(samples[sample_size].items())
            for taken in range(1, min(size, length - sample_size) + 1 if partial_states else 0):
                budget.add_steps(len(partial_states))
                partial_states = [(combine(state, terms[0]), weight) for state, weight in partial_states]
                if sample_size + taken + remaining >= length:
                    larger, item_weight = samples[sample_size + taken], ways[taken]
                    for state, weight in partial_states:
                        larger[state] = larger.get(state, 0) + weight * item_weight
                    _check_state_count(len(larger), item_weight, statistic)
            if sample_size + remaining < length:
                samples[sample_size] = {}
    return samples[length], check_total_weight(sum(samples[length].values()))


def count_subsets(size: int, max_count: int) -> list[int]:
    """Return the number of subsets of `size` items for each subset size up to `max_count`, by Pascal's rule."""
    max_count = min(max_count, size)
    ways = [1] + [0] * max_count
    for _ in range(size):
        budget.add_steps(max_count >> 1)
        ways[1:] = map(operator.add, ways[1:], ways, strict=False)
    return ways


def _sample_ordered(classes: Weights, length: int, statistic: Accumulator) -> Distribution:
    start, _, combine, is_positional, *_ = statistic
    remaining = sum(classes.values())
    # The number of items taken from each class is one digit of `taken`.
    base = length + 1
    budget.add_steps(len(classes) ** 2 >> 6)
    states: Weights = {(0, start(length)): 1}
    total = 1
    for position in range(length):
        index = position if is_positional else 0
        term_values = {terms[index] for terms in classes}
        if len(term_values) == 1:
            # By exchangeability, an item that is never read need not be removed.
            (term_value,) = term_values
            budget.add_steps(len(states) + len(classes))
            states = merge_weights(
                ((taken, combine(state, term_value)), weight) for (taken, state), weight in states.items()
            )
            continue
        total = check_total_weight(total * remaining)
        remaining -= 1
        next_states: Weights = {}
        get = next_states.get
        digit = 1
        for terms, size in classes.items():
            budget.add_steps(len(states) * (1 + (len(classes) >> 6)))
            term_value = terms[index]
            for (taken, state), weight in states.items():
                if available := size - taken // digit % base:
                    after = (taken + digit, combine(state, term_value))
                    next_states[after] = get(after, 0) + weight * available
            _check_state_count(len(next_states), total, statistic)
            digit *= base
        states = next_states
    return merge_weights([(state, weight) for (_, state), weight in states.items()]), total
