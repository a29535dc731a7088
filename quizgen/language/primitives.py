"""The registry of primitives: every function, draw and query that an author can call."""

import ast
import enum
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from quizgen.core.errors import QuizgenError, SourceText, format_suggestion
from quizgen.language.parsing import get_node_location

type Functions = dict[str, Callable[..., Any]]


class PrimitiveKind(enum.Enum):
    """What a primitive does, which decides the blocks that may call it."""

    FUNCTION = enum.auto()  # in every block
    WORK_FUNCTION = enum.auto()  # everywhere but in a model, whose result it would make circular
    DRAW = enum.auto()  # in a model; the implementation returns a distribution
    QUERY = enum.auto()  # in a model; the implementation receives the distribution of its arguments


class Primitive(NamedTuple):
    """A callable of the language.

    `signature` is the call as authors write it, such as `pick(items, weights=...)`. Each of `descriptions` puts the
    call in English for one set of arguments, where `{0}` stands for the first parameter.

    A query's `constant_parameters` may not be random, and are passed to the implementation after the observations. Its
    `moment_order` is the highest moment that it reads, or 0 if it needs the whole distribution. A draw's
    `state_parameters` are expressions that read the variable `state`, and are resolved into functions of it.
    """

    name: str
    kind: PrimitiveKind
    signature: str
    parameters: tuple[str, ...]
    required_count: int
    implementation: Callable[..., Any]
    descriptions: tuple[str, ...]
    constant_parameters: tuple[str, ...] = ()
    moment_order: int = 0
    state_parameters: tuple[str, ...] = ()

    def bind_arguments(self, node: ast.Call, source: SourceText) -> list[ast.expr]:
        """Return the arguments of `node` in the order of `parameters`, with `None` for a skipped one."""
        check_keywords(node, self.name, self.parameters, source)
        arguments = dict(enumerate(node.args))
        arguments |= {self.parameters.index(str(keyword.arg)): keyword.value for keyword in node.keywords}
        is_complete = all(index in arguments for index in range(self.required_count))
        if not is_complete or not len(node.args) + len(node.keywords) == len(arguments) <= len(self.parameters):
            raise QuizgenError(f"Call this as `{self.signature}`.", get_node_location(node, source))
        return [arguments.get(index, ast.Constant(None)) for index in range(max(arguments, default=-1) + 1)]


PRIMITIVES: dict[str, Primitive] = {}


def register_primitive[Function: Callable[..., Any]](
    kind: PrimitiveKind, signature: str, *descriptions: str, **options: Any
) -> Callable[[Function], Function]:
    """Return a decorator that registers the implementation of `signature`. `options` are fields of `Primitive`."""
    name, _, parameter_list = signature.removesuffix(")").partition("(")
    # As in Python, a parameter before `/` or with `*` cannot be passed by keyword.
    entries = [entry for entry in parameter_list.rpartition("/")[2].split(", ") if entry and entry[0] != "*"]
    parameters = tuple(entry.removesuffix("=...") for entry in entries)
    required_count = sum("=" not in entry for entry in entries)

    def register_implementation(implementation: Function) -> Function:
        PRIMITIVES[name] = Primitive(
            name, kind, signature, parameters, required_count, implementation, descriptions, **options
        )
        return implementation

    return register_implementation


def get_primitive_kind(name: str | None) -> PrimitiveKind | None:
    """Return the kind of the primitive `name`, or None if there is none."""
    return PRIMITIVES[name].kind if name in PRIMITIVES else None


def get_implementations(*kinds: PrimitiveKind) -> Functions:
    """Return the implementation of each primitive of these `kinds`, by name."""
    return {name: primitive.implementation for name, primitive in PRIMITIVES.items() if primitive.kind in kinds}


def check_keywords(node: ast.Call, function: str, parameters: Collection[str], source: SourceText) -> None:
    """Raise QuizgenError if `node` passes a keyword that is not among `parameters`."""
    for keyword in node.keywords:
        if keyword.arg not in parameters:
            raise QuizgenError(
                format_unknown_keyword(function, str(keyword.arg), parameters), get_node_location(keyword, source)
            )


def format_unknown_keyword(function: str, keyword: str, parameters: Collection[str]) -> str:
    """Return the error message for a `keyword` that is not among the `parameters` of `function`."""
    hint = format_suggestion(keyword, parameters) or (" To compare, write `==`." if "given" in parameters else "")
    return f"`{function}` has no argument `{keyword}`.{hint}"
