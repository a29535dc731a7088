"""The allowlist of calls whose value does not depend on the order of their first argument.

The solver may permute a list only inside such a call. Where that depends on the values, a guard checks them at run
time, and a failed guard makes the solver start again with whole lists.
"""

import ast
from collections.abc import Callable

from quizgen.core.errors import QuizgenError
from quizgen.language.builtin_functions import FUNCTIONS
from quizgen.language.primitives import Functions
from quizgen.language.resolver import get_builtin_name
from quizgen.language.values import COLLECTION_TYPES, Dict, Value, contains_type

# For each function: the number of positional arguments, and the keywords, with which it is order-invariant.
# `sum` has no `start` here: `+` does not commute on text and lists, which only a `start` lets it add.
_ORDER_INVARIANT_FORMS: dict[str | None, tuple[int, set[str]]] = {
    "all": (1, set()),
    "any": (1, set()),
    "count": (2, set()),
    "len": (1, set()),
    "max": (1, {"default"}),
    "min": (1, {"default"}),
    "prod": (1, set()),
    "set": (1, set()),
    "sorted": (1, {"reverse"}),
    "sum": (1, set()),
}


class OrderDependenceError(QuizgenError):
    """An allowlisted call received values on which it is not order-invariant."""


def is_order_invariant(node: ast.Call) -> bool:
    """Return whether `node` is on the allowlist."""
    argument_count, keywords = _ORDER_INVARIANT_FORMS.get(get_builtin_name(node), (None, set()))
    return len(node.args) == argument_count and all(keyword.arg in keywords for keyword in node.keywords)


def _add_guard(name: str, is_unsafe: Callable[[Value], bool]) -> Callable[..., Value]:
    function = FUNCTIONS[name]

    def call_guarded(*arguments: Value, **options: Value) -> Value:
        result = function(*arguments, **options)
        if type(result) in COLLECTION_TYPES and is_unsafe(result):
            raise OrderDependenceError(f"The value of `{name}` may depend on the order of its items.")
        return result

    return call_guarded


GUARDED_FUNCTIONS: Functions = {
    # Copying text is not associative: ("a" * -1) * -1 is empty.
    "prod": _add_guard("prod", lambda result: True),
    # Equal dicts may iterate in different orders, so it matters which one wins a tie.
    **{name: _add_guard(name, lambda result: contains_type(result, Dict)) for name in ("max", "min", "sorted")},
}
