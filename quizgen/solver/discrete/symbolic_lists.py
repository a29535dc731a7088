"""The language's list operations on lists whose items are nodes of a circuit."""

import operator
from collections.abc import Callable, Iterable
from typing import NamedTuple

from quizgen.language.operators import add_values, make_set, multiply_values
from quizgen.language.values import NUMBER_TYPES, Set, Value, require_list
from quizgen.solver.discrete.circuits import Circuit, Node, UnsupportedCircuitError
from quizgen.solver.discrete.sequences import NO_ITEM, require_extremum, unite_sets

_MAX_PACKED_ITEMS = 5
_MAX_SMALL_DOMAIN = 8

type Entry = tuple[Value, Value]  # whether an item is present, and the item


class SymbolicList(tuple[Value, ...]):
    """A list of known length with a random item."""

    __slots__ = ()


class Bag(NamedTuple):
    """A collection whose order is not tracked, so only order-invariant operations accept it."""

    entries: tuple[Entry, ...]
    constructor: str = "list"  # or "set" or "sorted"


class JoinedText(NamedTuple):
    """Text whose characters are random."""

    characters: tuple[Value, ...]


def is_symbolic(value: Value) -> bool:
    """Return whether `value` depends on a draw."""
    return type(value) in (Node, SymbolicList, Bag, JoinedText)


def make_list(items: Iterable[Value]) -> Value:
    """Return `items` as a `SymbolicList`, or as a plain list if none is random."""
    items = tuple(items)
    return SymbolicList(items) if any(map(is_symbolic, items)) else items


def list_entries(collection: Value) -> Iterable[Entry]:
    """Return the entries of a collection whose items can be told apart before any draw."""
    if type(collection) is Bag:
        return collection.entries
    if type(collection) in (Node, JoinedText):
        raise UnsupportedCircuitError
    return [
        (True, item) for item in (collection if is_symbolic(collection) else require_list(collection, "The collection"))
    ]


def _require_number(value: Value) -> Value:
    # On other values, the folds are not commutative.
    if type(value) not in NUMBER_TYPES and value is not NO_ITEM:
        raise UnsupportedCircuitError
    return value


def _require_character(value: Value) -> Value:
    if type(value) is not str or len(value) != 1:
        raise UnsupportedCircuitError
    return value


def _make_extremum_step(select: Callable[[Value, Value], Value]) -> Callable[[Value, Value], Value]:
    return lambda best, item: (
        best if item is NO_ITEM else _require_number(item if best is NO_ITEM else select(best, item))
    )


def _finish_extremum(extremum: Value, default: Value) -> Value:
    return default if extremum is NO_ITEM and default is not None else require_extremum(extremum)


def _make_tuple(*items: Value) -> Value:
    return items


def select_value(condition: Value, if_true: Value, if_false: Value) -> Value:
    """Return `if_true if condition else if_false`."""
    return if_true if condition else if_false


FOLDS: dict[str, tuple[Value, Callable[[Value, Value], Value]]] = {
    "sum": (0, add_values),
    "prod": (1, lambda product, item: multiply_values(product, _require_number(item))),
    "any": (False, lambda result, item: result or bool(item)),
    "all": (True, lambda result, item: result and bool(item)),
    "max": (NO_ITEM, _make_extremum_step(max)),
    "min": (NO_ITEM, _make_extremum_step(min)),
}


class ListCircuit(Circuit):
    """A circuit with operations on `SymbolicList`, `Bag` and `JoinedText` values."""

    def pack_value(self, value: Value) -> Value:
        """Return one node or constant for `value`. A long list would make a world of every outcome, and is rejected."""
        if type(value) is SymbolicList and len(value) <= _MAX_PACKED_ITEMS:
            return self.apply_function(_make_tuple, *map(self.pack_value, value))
        if is_symbolic(value) and type(value) is not Node:
            raise UnsupportedCircuitError
        return value

    def fold_entries(self, fold: str, entries: Iterable[Entry], default: Value = None) -> Value:
        """Return the `sum`, `prod`, `any`, `all`, `max` or `min` of the items that are present."""
        identity, combine = FOLDS[fold]
        terms = [self._select_item(is_present, self.pack_value(item), identity) for is_present, item in entries]
        result = self.fold_values(combine, identity, terms)
        return self.apply_function(_finish_extremum, result, default) if identity is NO_ITEM else result

    def _select_item(self, is_present: Value, item: Value, identity: Value) -> Value:
        if type(is_present) is not Node:
            return item if is_present else identity
        return self.apply_function(select_value, is_present, item, identity)

    def conjoin_values(self, *conditions: Value) -> Value:
        """Return whether all `conditions` hold."""
        if not all(condition for condition in conditions if not is_symbolic(condition)):
            return False
        return self.fold_entries("all", [(True, condition) for condition in conditions])

    def count_matches(self, fold: str, collection: Value, value: Value) -> Value:
        """Return the `sum` or the `any` of the tests of `value` against each item."""
        matches = [(is_present, self.test_equality(item, value)) for is_present, item in list_entries(collection)]
        return self.fold_entries(fold, matches)

    def test_membership(self, value: Value, collection: Value) -> Value:
        """Return `value in collection`."""
        if type(collection) is JoinedText and type(value) is str:
            characters = [self.apply_function(_require_character, item) for item in collection.characters]
            windows = (make_list(characters[start : start + len(value)]) for start in range(len(characters) + 1))
            return self.count_matches("any", make_list(windows), tuple(value))
        if type(collection) in (SymbolicList, Bag) or (type(collection), type(value)) == (tuple, SymbolicList):
            return self.count_matches("any", collection, value)
        return self.apply_function(operator.contains, self.pack_value(collection), self.pack_value(value))

    def test_subset(self, left: Value, right: Value) -> Value:
        """Return whether every item of `left` is in `right`."""
        return self.fold_entries("all", [(has, self.test_membership(x, right)) for has, x in list_entries(left)])

    def test_equality(self, left: Value, right: Value) -> Value:
        """Return `left == right`."""
        if is_set(left) and is_set(right):
            return self.conjoin_values(self.test_subset(left, right), self.test_subset(right, left))
        if (type(left) is Bag or type(right) is Bag) and _is_sorted(left) and _is_sorted(right):
            entries = [*list_entries(left), *list_entries(right)]
            counts = [(has, [self.count_matches("sum", side, x) for side in (left, right)]) for has, x in entries]
            return self.fold_entries("all", [(has, self.test_equality(*pair)) for has, pair in counts])
        if type(left) in (tuple, SymbolicList) and type(right) in (tuple, SymbolicList):
            return len(left) == len(right) and self.conjoin_values(*map(self.test_equality, left, right, strict=True))
        if type(left) is type(right) is Node and left.urn and left.urn is right.urn and left.urn.is_distinct:
            return left is right
        return self.apply_function(operator.eq, self.pack_value(left), self.pack_value(right))

    def make_set(self, collection: Value) -> Value:
        """Return `set(collection)`: a bag if its items are draws from many values, and otherwise one node."""
        entries = [(is_present, self.pack_value(item)) for is_present, item in list_entries(collection)]
        if all(type(x) is not Node or (x.urn and len(x.urn.copies) > _MAX_SMALL_DOMAIN) for _, x in entries):
            distinct = []
            for index, (is_present, item) in enumerate(entries):
                is_new = self.apply_function(operator.not_, self.test_membership(item, Bag(tuple(entries[:index]))))
                distinct.append((self.conjoin_values(is_present, is_new), item))
            return Bag(tuple(distinct), "set")
        singletons = [
            self._select_item(is_present, self.apply_function(make_set, self.apply_function(_make_tuple, item)), Set())
            for is_present, item in entries
        ]
        return self.fold_values(unite_sets, Set(), singletons)

    def remove_items(self, collection: Value, excluded: list[Value], constructor: str) -> Bag:
        """Return the items of `collection` that are in none of `excluded`.

        If those are draws from an urn whose distinct items are `collection`, the result is the urn's other variables.
        """
        drawn = [entry for other in excluded for entry in list_entries(other)]
        entries = list(list_entries(collection))
        urn = drawn[0][1].urn if drawn and type(drawn[0][1]) is Node else None
        is_whole_urn = urn and not is_symbolic(collection) and len(urn.variables) == len(entries)
        if urn and is_whole_urn and urn.is_distinct and urn.copies.keys() == set(collection):
            entries = [(True, variable) for variable in urn.variables]
        remaining = []
        for is_present, item in entries:
            is_absent = self.apply_function(operator.not_, self.test_membership(item, Bag(tuple(drawn))))
            if (is_kept := self.conjoin_values(is_present, is_absent)) is not False:
                remaining.append((is_kept, item))
        return Bag(tuple(remaining), constructor)


def is_set(value: Value) -> bool:
    """Return whether `value` is a constant set, or a bag that stands for one."""
    return type(value) is Set or (type(value) is Bag and value.constructor == "set")


def _is_sorted(value: Value) -> bool:
    if type(value) is Bag:
        return value.constructor == "sorted"
    return type(value) is tuple and list(value) == sorted(value)
