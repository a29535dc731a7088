"""Memoization across variants: most expressions of a family read few parameters, so their results repeat."""

from collections.abc import Callable, Collection, Hashable
from operator import itemgetter
from typing import Any

from quizgen.core.catalogues import ENGLISH, get_language
from quizgen.language.values import Environment

_MAX_CACHE_SIZE = 1_000


def memoize_by_values[Result](
    function: Callable[[Environment], Result], names: Collection[str]
) -> Callable[[Environment], Result]:
    """Return `function` with its own bounded cache. Its result must depend only on the language and `names`.

    Values are compared by identity, because 0.5 and 1/2 are equal but are formatted differently. Each entry keeps its
    values alive, so that their identities are not reused. An exception is never cached.
    """
    cache: dict[Hashable, tuple[Result, object]] = {}
    get_inputs: Callable[[Environment], Any] = itemgetter(*names) if names else lambda _: None
    has_multiple_inputs = len(names) > 1

    def call_cached(values: Environment) -> Result:
        inputs = get_inputs(values)
        key: Hashable = tuple(map(id, inputs)) if has_multiple_inputs else id(inputs)
        if (language := get_language()) is not ENGLISH:
            key = language, key
        if (entry := cache.get(key)) is None:
            if len(cache) >= _MAX_CACHE_SIZE:
                cache.clear()
            entry = cache[key] = function(values), inputs
        return entry[0]

    return call_cached
