"""Memoization of joint distributions and answers across the variants of a model."""

from collections.abc import Callable
from typing import Any

from quizgen.language.limits import MAX_WORLDS
from quizgen.language.values import Value


class Memo(dict[Any, Any]):
    """Results by the expression that computed them and every value that it read. Holds at most `MAX_WORLDS` worlds."""

    world_count = 0

    def get_or_compute(self, key: Value, compute: Callable[[], Value]) -> Value:
        """Return the result stored under `key`, calling `compute` if there is none."""
        if (result := self.get(key)) is None:
            result = compute()
            self.world_count += len(result[0]) if type(result) is tuple and result and type(result[0]) is dict else 1
            if self.world_count > MAX_WORLDS:
                self.clear()
                self.world_count = 0
            self[key] = result
        return result
