"""The `params` block, which defines the variants of a family, and the deterministic choice of their values."""

import ast
import hashlib
import math
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from itertools import count, product
from typing import NamedTuple

from quizgen.core.errors import QuizgenError, SourceLocation, SourceText, format_suggestion
from quizgen.language.builtin_functions import FUNCTIONS, WORK_FUNCTIONS
from quizgen.language.compiler import Compiler, evaluate_expression, make_call_node
from quizgen.language.parsing import get_node_location
from quizgen.language.resolver import get_builtin_name, get_referenced_names, resolve_block
from quizgen.language.values import (
    NUMBER_TYPES,
    Environment,
    Set,
    Value,
    format_canonical,
    format_literal,
    format_truncated,
)
from quizgen.templates.memoization import memoize_by_values

MIN_VARIABLE_VALUES = 5
MAX_SAMPLE_POINTS = 400
_MAX_CACHED_LISTS = 20_000
_COMMAND_USAGE = {
    "fixed": "name = fixed(expression)",
    "variable": "name = variable([value, ...])",
    "require": "require(condition)",
    "split": "split(expression, ...)",
}
_PRIME = 2**64 - 59  # 3 does not divide one less than it, so cubing is a permutation modulo it


def compute_stable_hash(*texts: str) -> int:
    """Return a public 64-bit hash. Issued papers and the practice rule depend on it, so it must never change."""
    data = "\x00".join(texts).encode(errors="surrogatepass")
    return int.from_bytes(hashlib.blake2b(data, digest_size=8).digest())


class ValueOptions(NamedTuple):
    """The distinct values of a parameter, the hash of each, and the index of each by its canonical text."""

    items: list[Value]
    hashes: list[int]
    positions: dict[str, int]


class _Statement(NamedTuple):
    """A parameter with a list, a `fixed` parameter or, if `name` is None, a `require`."""

    name: str | None
    is_fixed: bool
    inputs: tuple[str, ...]
    evaluate: Callable[[Environment], Value]
    location: SourceLocation


type ValueChooser = Callable[[str, ValueOptions], Value]
type ParameterFilter = Mapping[str, list[str]]
"""Maps a parameter's name to the canonical text of each value that it may take."""


class Parameters:
    """A compiled `params` block. `names` are all the parameters, and `choices` are those with a list of values.

    `variables` are not parameters: they stay letters, and add no variants.
    """

    def __init__(self, source: SourceText, hidden: Mapping[str, str] | None = None) -> None:
        self.source = source
        self.location = SourceLocation(source.file, source.line)
        self.split: Callable[[Environment], Value] | None = None
        self.split_inputs: tuple[str, ...] = ()
        self.variables: dict[str, _Statement] = {}
        self._statements: list[_Statement] = []
        self._options_cache: dict[tuple[str | None, ...], ValueOptions] = {}
        compiler = Compiler(source, WORK_FUNCTIONS)
        for name, tree in resolve_block(source, (), {*FUNCTIONS, *WORK_FUNCTIONS}, hidden, tuple(_COMMAND_USAGE)):
            command, location = get_builtin_name(tree), get_node_location(tree, source)
            if command in _COMMAND_USAGE:
                tree = _extract_argument(command, name, tree, location)
            evaluate = compiler.compile_expression(ast.copy_location(make_call_node("bounded", tree), tree))
            inputs = tuple(sorted(get_referenced_names(tree)))
            if variable := next((each for each in inputs if each in self.variables), None):
                raise QuizgenError(f"`{variable}` is a variable, so it has no value in `params`.", location)
            if command == "variable":
                self.variables[str(name)] = _Statement(name, True, inputs, evaluate, location)
            elif command != "split":
                evaluate = memoize_by_values(evaluate, inputs)
                self._statements.append(_Statement(name, command == "fixed", inputs, evaluate, location))
            elif self.split:
                raise QuizgenError("`params` has a second `split`. Pass all expressions to one `split(...)`.", location)
            else:
                self.split, self.split_inputs = evaluate, inputs
        self.names = [line.name for line in self._statements if line.name]
        self.choices = [line.name for line in self._statements if line.name and not line.is_fixed]
        self._option_loaders = {
            line.name: memoize_by_values(partial(self._load_options, line), line.inputs)
            for line in self._statements
            if line.name in self.choices
        }

    def list_sample_points(self, values: Environment) -> list[Environment]:
        """Return every combination of the variables' values in the variant `values`, or one empty point."""
        lists = []
        for line in self.variables.values():
            items = self._evaluate_statement(line, values)
            is_numeric = type(items) in (tuple, Set) and set(map(type, items)) <= NUMBER_TYPES - {bool}
            if not is_numeric or len(set(items)) < MIN_VARIABLE_VALUES:
                message = (
                    f"The variable `{line.name}` needs a list of at least {MIN_VARIABLE_VALUES} different numbers."
                )
                raise QuizgenError(message, line.location)
            lists.append(list(dict.fromkeys(items)))
            if math.prod(map(len, lists)) > MAX_SAMPLE_POINTS:
                message = f"The variables' values have more than the limit of {MAX_SAMPLE_POINTS} combinations."
                raise QuizgenError(message, line.location)
        return [dict(zip(self.variables, point, strict=True)) for point in product(*lists)]

    def find_source_choices(self, names: Collection[str]) -> set[str]:
        """Return the choices that determine the values of the parameters `names`."""
        required_names = set(names)
        for line in reversed(self._statements):
            if line.is_fixed and line.name in required_names:
                required_names.update(line.inputs)
        return required_names & set(self.choices)

    def format_literals(self, values: Environment) -> dict[str, str]:
        """Return the value of each choice as a literal of the model language."""
        return {name: format_literal(values[name]) for name in self.choices if name in values}

    def format_assignments(self, values: Environment) -> str:
        """Return the choices as `name=value` pairs, which identify a variant in messages."""
        return ", ".join(f"{name}={text}" for name, text in self.format_literals(values).items())

    def build_variant(
        self, choose: ValueChooser, parameter_filter: ParameterFilter | None = None, *, require: bool = True
    ) -> Environment | None:
        """Build one variant, with `choose` selecting each value. Return None if `require` fails or a list is empty."""
        values: Environment = {}
        for line in self._statements:
            if line.name is None:
                if require and not self._evaluate_statement(line, values):
                    return None
            elif line.is_fixed:
                values[line.name] = self._evaluate_statement(line, values)
            elif (options := self._get_options(line, values, parameter_filter)).items:
                values[line.name] = choose(line.name, options)
            else:
                return None
        return values

    def complete_variant(self, chosen: Environment) -> Environment:
        """Add `fixed` values and default choices to `chosen`, whose values need not be in the lists."""
        values: Environment = {}
        for line in self._statements:
            if line.name and line.is_fixed:
                values[line.name] = self._evaluate_statement(line, values)
            elif line.name and line.name in chosen:
                values[line.name] = chosen[line.name]
            elif line.name:
                if not (options := self._get_options(line, values).items):
                    message = f"The list of `{line.name}` is empty."
                    raise QuizgenError(message, line.location, self.format_assignments(values))
                values[line.name] = options[0]
        return values

    def iterate_variants(self, parameter_filter: ParameterFilter | None = None) -> Iterator[Environment | None]:
        """Yield every variant in order, and None for each that `require` rejects or that has an empty list."""
        stack: list[tuple[int, bool, Iterator[Environment]]] = [(0, True, iter([{}]))]
        while stack:
            index, is_accepted, branches = stack[-1]
            if (values := next(branches, None)) is None:
                stack.pop()
                continue
            try:
                for line in self._statements[index:]:
                    index += 1
                    if line.name and not line.is_fixed:
                        options = self._get_options(line, values, parameter_filter).items
                        stack.append((index, is_accepted, _iterate_branches(values, line.name, options)))
                        if not options:
                            yield None
                        break
                    if line.name:
                        values[line.name] = self._evaluate_statement(line, values)
                    elif is_accepted:
                        is_accepted = bool(self._evaluate_statement(line, values))
                else:
                    yield values if is_accepted else None
            except QuizgenError:
                if is_accepted:
                    raise
                yield None  # After a failed `require`, statements are evaluated only to count the variants.

    def make_no_variant_error(self) -> QuizgenError:
        """Return the error that explains why the family has no variant."""
        message = "This family has no usable variant"
        for line in self._statements:
            if line.name is None:
                return QuizgenError(f"{message}. Each is rejected by require, here or on a later line.", line.location)
            if not line.is_fixed and not self.get_known_values(line.name):
                return QuizgenError(f"{message}. The list of `{line.name}` is empty.", line.location)
        return QuizgenError(f"{message}.", self.location)

    def has_dependent_options(self, name: str) -> bool:
        """Return whether `get_known_values` may be incomplete until the variants have been enumerated."""
        return not self.get_known_values(name) or any(line.name == name and line.inputs for line in self._statements)

    def get_known_values(self, name: str) -> dict[str, Value]:
        """Return the values of every list evaluated so far for the parameter `name`, by canonical text."""
        lists = [options for key, options in self._options_cache.items() if key[0] == name]
        return {canonical: options.items[index] for options in lists for canonical, index in options.positions.items()}

    def parse_value(self, name: str, text: str, allowed: Mapping[str, Value], location: SourceLocation | None) -> Value:
        """Return the value in `allowed` that `text` denotes in a quiz file or a command. A string needs no quotes."""
        candidates = [format_canonical(text)]
        try:
            candidates.insert(0, format_canonical(evaluate_expression(SourceText(text, name))))
        except QuizgenError:
            candidates.extend(canonical for canonical in allowed if canonical.casefold() == candidates[0].casefold())
        for canonical in candidates:
            if canonical in allowed:
                return allowed[canonical]
        summary = ", ".join(map(format_truncated, list(allowed.values())[:12])) + (", ..." if len(allowed) > 12 else "")
        raise QuizgenError(f"`{name}` cannot be {text}. Its values are {summary}.", location)

    def validate_choice(self, name: str, location: SourceLocation | None) -> None:
        """Raise QuizgenError at `location` unless `name` is a parameter with a list of values."""
        if name in self.variables:
            raise QuizgenError(f"`{name}` is a variable, so it stays a letter and cannot be set.", location)
        if not self.names:
            raise QuizgenError(f"The family has no parameter `{name}`: it is a fixed question.", location)
        if name in self.names and name not in self.choices:
            raise QuizgenError(f"`{name}` is worked out from other parameters, so it cannot be set.", location)
        if name not in self.choices:
            hint = format_suggestion(name, self.choices) or f" Its parameters are {', '.join(self.choices)}."
            raise QuizgenError(f"The family has no parameter `{name}`.{hint}", location)

    def _evaluate_statement(self, line: _Statement, values: Environment) -> Value:
        try:
            return line.evaluate(values)
        except QuizgenError as error:
            error.variant = error.variant or self.format_assignments(values)
            raise

    def _get_options(
        self, line: _Statement, values: Environment, parameter_filter: ParameterFilter | None = None
    ) -> ValueOptions:
        options = self._option_loaders[str(line.name)](values)
        if parameter_filter and line.name and line.name in parameter_filter:
            texts = [text for text in parameter_filter[line.name] if text in options.positions]
            return _make_options({text: options.items[options.positions[text]] for text in texts})
        return options

    def _load_options(self, line: _Statement, values: Environment) -> ValueOptions:
        """Inputs that are written alike share one list, so that later caches see identical values."""
        key = (line.name, *[format_literal(values[name]) for name in line.inputs])
        if key not in self._options_cache:
            items = self._evaluate_statement(line, values)
            if type(items) not in (tuple, Set):
                message = f"`{line.name}` needs a list of values. For one value, write `{line.name} = fixed(...)`."
                raise QuizgenError(message, line.location)
            if len(self._options_cache) > _MAX_CACHED_LISTS:
                self._options_cache.clear()
            self._options_cache[key] = _make_options({format_canonical(item): item for item in items})
        return self._options_cache[key]


def choose_by_hash(key: str, name: str, options: ValueOptions) -> Value:
    """Choose a value for a fixed sample. Adding a value to the list changes most results."""
    return options.items[compute_stable_hash(key, name) % len(options.items)]


def iterate_stable_choosers(key: str) -> Iterator[ValueChooser]:
    """Yield a chooser for each attempt. Adding a value to a list leaves most attempts unchanged."""
    return (partial(choose_by_rank, f"{key}\x00{number}") for number in count())


def choose_by_rank(key: str, name: str, options: ValueOptions) -> Value:
    """Choose by rendezvous hashing, so that adding a value changes only the results that become that value."""
    if len(options.items) == 1:
        return options.items[0]
    salt = compute_stable_hash(key, name)
    ranks = [(mixed := value ^ salt) * mixed * mixed % _PRIME for value in options.hashes]
    return options.items[ranks.index(max(ranks))]


def _make_options(values: dict[str, Value]) -> ValueOptions:
    positions = {text: index for index, text in enumerate(values)}
    return ValueOptions(list(values.values()), list(map(compute_stable_hash, values)), positions)


def _iterate_branches(values: Environment, name: str, options: Collection[Value]) -> Iterator[Environment]:
    return ({**values, name: option} for option in options)


def _extract_argument(command: str, name: str | None, tree: ast.expr, location: SourceLocation) -> ast.expr:
    assert isinstance(tree, ast.Call)
    is_variadic = command == "split"
    if (
        tree.keywords
        or not tree.args
        or (len(tree.args) > 1 and not is_variadic)
        or (name is None) == (command in ("fixed", "variable"))
    ):
        raise QuizgenError(f"Write this line as `{_COMMAND_USAGE[command]}`.", location)
    return ast.copy_location(ast.Tuple(tree.args, ast.Load()), tree) if is_variadic else tree.args[0]
