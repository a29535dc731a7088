"""A template whose conditionals are resolved. All variants that take the same branches share one."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache

from quizgen.core.catalogues import ENGLISH, get_language, use_language
from quizgen.document.nodes import Image, Nodes
from quizgen.language.values import Environment
from quizgen.templates.interpolation import (
    BlankSpec,
    Conditional,
    ConstantNode,
    Formula,
    Interpolation,
    Items,
    resolve_approximation_signs,
)
from quizgen.templates.memoization import memoize_by_values

_MAX_CACHED_RESOLUTIONS = 200

type _DecisionTree = list[list[tuple[Interpolation | None, _DecisionTree]]]
"""For each conditional of a template, the condition of each branch and the conditionals inside that branch."""


class ResolvedTemplate:
    """Items without conditionals. `interpolations` and `blanks` are those that the chosen branches reach."""

    def __init__(self, items: Items) -> None:
        leaves = [leaf for item in items for leaf in (item.items if isinstance(item, Formula) else [item])]
        self.interpolations = [leaf for leaf in leaves if isinstance(leaf, Interpolation)]
        self.blanks = [item for item in items if isinstance(item, BlankSpec)]
        self._wording_format = " ".join("".join(map(_get_wording_format, leaves)).split())
        self._options = [blank.options for blank in self.blanks if blank.options]
        self._variable_items = [item for item in items if not isinstance(item, str | Conditional)]
        texts = [""]
        for item in items:
            if isinstance(item, str):
                texts[-1] += item
            else:
                texts.append("")
        self._texts = tuple(texts)

    def format_wording(self, values: Environment) -> str:
        """Return the words and values as plain text with single spaces.

        Values are always spelled in English: the wording selects variants and is stored in records and ledgers.
        """
        if get_language() != ENGLISH:
            with use_language(ENGLISH):
                return self.format_wording(values)
        text = self._wording_format % tuple([item.format_wording(values) for item in self.interpolations])
        for options in self._options:
            text += f" [[{options.format_options(values)}]]"
        return " ".join(text.split()) if "  " in text else text.strip()

    def render_items(self, values: Environment) -> tuple[tuple[str, ...], list[Nodes]]:
        """Return the Markdown texts, and the nodes between each two of them."""
        return resolve_approximation_signs(self._texts, [item.render(values) for item in self._variable_items])


def make_resolver(items: Items) -> Callable[[Environment], ResolvedTemplate]:
    """Return a function that resolves the conditionals of `items` for a variant's values."""
    tree = _build_decision_tree(items)

    @lru_cache(maxsize=_MAX_CACHED_RESOLUTIONS)
    def resolve_template(*branch_indexes: int) -> ResolvedTemplate:
        return ResolvedTemplate(_select_items(items, iter(branch_indexes)))

    return memoize_by_values(lambda values: resolve_template(*_choose_branches(tree, values)), _get_dependencies(tree))


def _get_wording_format(item: object) -> str:
    if isinstance(item, str):
        return item.replace("%", "%%")
    if isinstance(item, ConstantNode) and isinstance(item.node, Image):
        return f"![{item.node.description}]({item.node.name})".replace("%", "%%")
    return "%s" if isinstance(item, Interpolation) else f"[[{item.part}]]" if isinstance(item, BlankSpec) else ""


def _build_decision_tree(items: Items) -> _DecisionTree:
    tree: _DecisionTree = []
    for item in items:
        if isinstance(item, Conditional):
            tree.append([(condition, _build_decision_tree(body)) for condition, body in item.branches])
        elif isinstance(item, Formula):
            tree += _build_decision_tree(item.items)
    return tree


def _get_dependencies(tree: _DecisionTree) -> set[str]:
    names: set[str] = set()
    for branches in tree:
        for condition, subtree in branches:
            names.update(condition.dependencies if condition else (), _get_dependencies(subtree))
    return names


def _choose_branches(tree: _DecisionTree, values: Environment) -> list[int]:
    """Return the index of the branch taken at each conditional reached, or the branch count where none is taken."""
    indexes: list[int] = []
    for branches in tree:
        for index, (condition, subtree) in enumerate(branches):
            if condition is None or condition.evaluate(values):
                indexes += [index, *_choose_branches(subtree, values)]
                break
        else:
            indexes.append(len(branches))
    return indexes


def _select_items(items: Items, branch_indexes: Iterator[int]) -> Items:
    selected: Items = []
    for item in items:
        if isinstance(item, Conditional):
            if (index := next(branch_indexes)) < len(item.branches):
                selected += _select_items(item.branches[index][1], branch_indexes)
        elif isinstance(item, Formula) and any(isinstance(inner, Conditional) for inner in item.items):
            selected.append(replace(item, items=_select_items(item.items, branch_indexes)))
        else:
            selected.append(item)
    return selected
