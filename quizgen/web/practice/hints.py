"""Derives hints from a worked solution: its steps, one at a time, each cut just before an answer key."""

import re
from typing import NamedTuple

from quizgen.document.nodes import Element, Math, Node, Nodes, render_plain_text
from quizgen.document.number_marks import find_cut_offset
from quizgen.problems.checker import AnyPart
from quizgen.web.practice.key_matching import list_key_marks

_COMPLETE_SENTENCES = re.compile(r".*[.?!](?=\s)", re.DOTALL)


class HintStop(NamedTuple):
    """While `part` is unanswered, hints end at the step with index `step`, and show only its `opening`."""

    part: str
    step: int
    opening: Nodes


def split_into_steps(solution: Nodes) -> list[Nodes]:
    """Return the steps of `solution`. A paragraph starts one, unless it follows a heading or continues a sentence."""
    steps: list[list[Node]] = []
    for node in solution:
        if not steps or (_starts_step(node) and not _has_tag(steps[-1][-1], "h3")):
            steps.append([])
        steps[-1].append(node)
    return list(map(tuple, steps))


def find_hint_stops(steps: list[Nodes], parts: tuple[AnyPart, ...]) -> list[HintStop]:
    """Return the stop of each part in reading order. A key that never appears stops at the last step."""
    stops = []
    for part in parts:
        openings = enumerate(_truncate_before_key(step, part) for step in steps)
        candidates = (HintStop(part.name, index, opening) for index, opening in openings if opening is not None)
        stop = next(candidates, HintStop(part.name, len(steps) - 1, ()))
        stops.append(stop._replace(opening=()) if _is_bare_label(stop.opening) else stop)
    return sorted(stops, key=lambda stop: (stop.step, _measure_opening(stop.opening)))


def _has_tag(node: Node, *tags: str) -> bool:
    return isinstance(node, Element) and node.tag in tags


def _is_bare_label(nodes: Nodes) -> bool:
    """Return whether `nodes` are only a heading or a bold label of one or two words, which is no hint."""
    children = nodes[0].children if len(nodes) == 1 and isinstance(nodes[0], Element) else ()
    is_label = bool(children) and (_has_tag(nodes[0], "h3") or all(_has_tag(child, "strong") for child in children))
    return is_label and len(render_plain_text(nodes).split()) <= 2


def _starts_step(node: Node) -> bool:
    first_child = node.children[0] if isinstance(node, Element) and node.children else ""
    return _has_tag(node, "p", "h3") and not (isinstance(first_child, str) and first_child[:1].islower())


def _measure_opening(nodes: Nodes) -> list[int]:
    """Return a sort key that orders the openings of one step by length."""
    last = nodes[-1] if nodes else ""
    if isinstance(last, Element):
        return [len(nodes), *_measure_opening(last.children)]
    return [len(nodes), len(last.latex) if isinstance(last, Math) else 0]


def _truncate_before_key(nodes: Nodes, part: AnyPart) -> Nodes | None:
    """Return the prefix of `nodes` that does not show the key of `part`, or None if they do not contain it."""
    for index, node in enumerate(nodes):
        ending: Nodes | None = None
        if isinstance(node, str) and (marks := list_key_marks(node, part)):
            sentences = _COMPLETE_SENTENCES.match(node[: marks[0].start])
            ending = (sentences[0],) if sentences else (node[: marks[0].start] + "…",) if index else ()
        elif isinstance(node, Math) and (marks := list_key_marks(node.latex, part)):
            offset = find_cut_offset(node.latex, marks[0])
            latex = "{?}" if offset is None else node.latex[:offset] + "= {?}"
            ending = (node._replace(latex=latex),) if index or offset is not None else ()
        elif isinstance(node, Element) and (children := _truncate_before_key(node.children, part)) is not None:
            ending = (node._replace(children=children),) if children and node.tag != "table" else ()
        if ending is not None:
            return (*nodes[:index], *ending)
    return None
