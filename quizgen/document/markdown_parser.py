"""Parses a family's Markdown into a tree once, and inserts the nodes of each variant into that tree."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple

import pyromark

from quizgen.core.errors import MAX_DEPTH, LimitError, QuizgenError
from quizgen.document.nodes import Element, Node, Nodes, is_block
from quizgen.document.placeholders import make_placeholder, split_placeholders

_TAGS = {
    "Paragraph": "p", "HtmlBlock": "p", "Emphasis": "em", "Strong": "strong", "Item": "li", "BlockQuote": "blockquote",
    "Heading": "h3", "CodeBlock": "pre", "TableHead": "thead", "TableRow": "tr", "TableCell": "td", "Table": "table",
}  # fmt: skip
_VOID_NODES: dict[str, Node] = {"SoftBreak": " ", "HardBreak": Element("br"), "Rule": Element("hr")}


class _PartialElement(NamedTuple):
    """An element with a placeholder among its descendants. Every other element is shared by all variants."""

    element: Element
    children: _Skeleton


type _Skeleton = Sequence[Node | _PartialElement | int]  # An `int` is the index of a substitution.


def build_tree(texts: tuple[str, ...], substitutions: Sequence[Nodes]) -> Nodes:
    """Return the tree of the Markdown `texts`, with one of `substitutions` between each two of them."""
    return _substitute_nodes(_parse_skeleton(texts), substitutions)


@lru_cache(maxsize=2_000)
def _parse_skeleton(texts: tuple[str, ...]) -> _Skeleton:
    markdown = texts[0] + "".join(make_placeholder(index) + text for index, text in enumerate(texts[1:]))
    unused_indexes = set(range(len(texts) - 1))

    def convert_nodes(nodes: Nodes) -> _Skeleton:
        skeleton: list[Node | _PartialElement | int] = []
        for node in nodes:
            if isinstance(node, Element):
                partial = _PartialElement(node, convert_nodes(node.children))
                has_placeholder = any(isinstance(child, int | _PartialElement) for child in partial.children)
                skeleton += [partial] if has_placeholder else _substitute_nodes([partial], [])
            else:
                skeleton += (parts := split_placeholders(str(node)))
                unused_indexes.difference_update(parts)
        return skeleton

    skeleton = convert_nodes(_parse_markdown(markdown))
    if unused_indexes:
        raise QuizgenError(
            "A hole, formula or blank cannot be shown here: it is in a link, or past a table's last column."
        )
    return skeleton


def _substitute_nodes(skeleton: _Skeleton, substitutions: Sequence[Nodes]) -> Nodes:
    nodes: list[Node] = []
    for item in skeleton:
        if isinstance(item, int):
            nodes += substitutions[item]
        elif isinstance(item, _PartialElement):
            tag, _, attributes = item.element
            children = _substitute_nodes(item.children, substitutions)
            nodes += _split_paragraph(children) if tag == "p" else [Element(tag, children, attributes)]
        else:
            nodes.append(item)
    return tuple(nodes)


def _split_paragraph(children: Nodes) -> list[Node]:
    """Return the block nodes among `children`, and a paragraph for each non-blank run of inline nodes."""
    blocks: list[Node] = []
    for are_blocks, group in groupby(children, is_block):
        run = tuple(group)
        if are_blocks:
            blocks += run
        elif not all(map(_is_whitespace, run)):
            blocks.append(Element("p", run))
    return blocks


def _is_whitespace(node: Node) -> bool:
    return isinstance(node, str) and node.isspace()


def _parse_markdown(markdown: str) -> Nodes:
    stack: list[tuple[Any, list[Node]]] = [(None, [])]
    event: Any
    for event in pyromark.events(markdown, options=pyromark.Options.ENABLE_TABLES):
        if isinstance(event, str):
            stack[-1][1].append(_VOID_NODES[event])
        elif "Start" in event:
            stack.append((event["Start"], []))
            if len(stack) - 1 > MAX_DEPTH:
                raise LimitError(f"This text is nested deeper than the limit of {MAX_DEPTH}.")
        elif "End" in event:
            start_event, children = stack.pop()
            stack[-1][1].append(_build_element(start_event, tuple(children)))
        else:
            ((kind, text),) = event.items()  # Raw HTML is treated as text.
            stack[-1][1].append(Element("code", (text,)) if kind == "Code" else text)
    return tuple(stack[0][1])


def _build_element(start_event: Any, children: Nodes) -> Element:
    kind, detail = (start_event, None) if isinstance(start_event, str) else next(iter(start_event.items()))
    if kind == "List":
        return Element("ul", children) if detail is None else Element("ol", children, {"start": str(detail)})
    if kind == "Table":
        return _build_table(children, ["left" if name == "None" else name.lower() for name in detail or ()])
    if kind == "Link" and detail:
        url = detail["dest_url"]
        if not re.match(r"(https?://|mailto:)", url, re.IGNORECASE):
            raise QuizgenError(f"A family is printed too, so a link needs a full https:// address, not `{url}`.")
        return Element("a", children, {"href": url})
    if kind not in _TAGS:
        raise QuizgenError("Write an image as `![description](file.png)`, with a PNG, JPEG, GIF, WebP or SVG file.")
    return Element(_TAGS[kind], children)


def _build_table(rows: Nodes, alignments: list[str]) -> Element:
    def build_row(tag: str, row: Any) -> Node:
        cells = zip(row.children, alignments, strict=True)
        return Element("tr", tuple(Element(tag, cell.children, {"align": alignment}) for cell, alignment in cells))

    body = Element("tbody", tuple(build_row("td", row) for row in rows[1:]))
    return Element("table", (Element("thead", (build_row("th", rows[0]),)), body))
