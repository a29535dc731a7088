"""Estimates the width of MathML and splits a wide formula into segments, because Chromium never wraps one."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from xml.etree.ElementTree import Element, SubElement

type Row = Sequence[Element]

_RELATIONS = frozenset("=≈≠<>≤≥∝∼≡⇒⟹⇔⟺→←≔⊆⊂")
_SUMS = frozenset("+−±∪")
_PRODUCTS = frozenset("×⋅·÷∩")
_OPENING, _CLOSING = frozenset("([{⟨"), frozenset(")]}⟩")
_SPACED_OPERATORS = _RELATIONS | _SUMS | _PRODUCTS | {"∣", "∈"}
_SCRIPT_SCALE = 0.72


def estimate_width(row: Row | Element) -> float:
    """Return the approximate width of `row` in ems."""
    return sum(map(_estimate_element_width, row))


def _estimate_element_width(element: Element) -> float:
    text = element.text or ""
    if element.tag == "mspace":
        return _parse_ems(element)
    if element.tag == "mo":
        return (
            1.25 if text in _SPACED_OPERATORS else 0 if "\u2061" <= text <= "\u2064" else 1.3 if text in "∑∏∫" else 0.4
        )
    if not len(element):
        return len(text) * (0.65 if len(text) == 1 and text.isupper() else 0.5)
    if element.tag == "mtable":
        return max(estimate_width(row) + len(row) / 2 for row in element)
    if element.tag in ("mfrac", "mover", "munder", "munderover"):
        return max(map(_estimate_element_width, element)) + 0.2
    if element.tag in ("msub", "msup", "msubsup"):
        return _estimate_element_width(element[0]) + _SCRIPT_SCALE * max(map(_estimate_element_width, element[1:]))
    return estimate_width(element) + (element.tag == "msqrt")


def _parse_ems(space: Element) -> float:
    size = space.get("width", "")
    return float(size[:-2]) if size.endswith("em") else 0


def is_spaced_operator(element: Element) -> bool:
    """Return whether `element` is an infix operator with space on both sides."""
    return _is_infix(element, _SPACED_OPERATORS)


def _is_infix(element: Element, operators: frozenset[str]) -> bool:
    """Return whether `element` is one of `operators`, other than a unary minus, which has no spacing."""
    return element.tag == "mo" and element.text in operators and element.get("rspace") != "0"


# In order of preference: whether a segment may start at an element, given its predecessor and the bracket depth.
_BREAK_RULES: list[Callable[[Element, Element, int], bool]] = [
    lambda before, _, depth: not depth and before.tag == "mspace" and _parse_ems(before) >= 1,
    lambda _, element, depth: not depth and _is_infix(element, _RELATIONS),
    lambda _, element, depth: not depth and _is_infix(element, _SUMS),
    lambda _, element, depth: not depth and _is_infix(element, _PRODUCTS),
    lambda before, element, depth: not depth and _get_operator(before) in _CLOSING and element.tag != "mo",
    lambda before, element, _: _is_infix(element, _SUMS) or _is_infix(before, frozenset(",;")),
    lambda _, element, __: is_spaced_operator(element),
]


def split_row(row: Row) -> list[Row]:
    """Split `row` at every break of the best kind that it has. A row without breaks is returned alone."""
    for allows_break in _BREAK_RULES:
        starts, depth = [0], 0
        for index, element in enumerate(row):
            if index and allows_break(row[index - 1], element, depth):
                starts.append(index)
            depth = max(0, depth + (_get_operator(element) in _OPENING) - (_get_operator(element) in _CLOSING))
        if len(starts) > 1:
            return [row[start:stop] for start, stop in zip(starts, [*starts[1:], len(row)], strict=True)]
    flattened = [inner for element in row for inner in (element if _can_flatten(element) else [element])]
    return split_row(flattened) if flattened != list(row) else [row]


def split_to_width(row: Row, max_width: float) -> list[Row]:
    """Split `row` recursively until each segment is at most `max_width` ems wide or has no break."""
    parts = split_row(row) if estimate_width(row) > max_width else [row]
    return parts if len(parts) == 1 else [segment for part in parts for segment in split_to_width(part, max_width)]


def stack_wide_fractions(row: Row, max_width: float) -> Row | None:
    """Return a copy of `row` with wide numerators and denominators wrapped, or None if there are none."""
    copy = deepcopy(list(row))
    is_changed = False
    for fraction in [element for element in copy if element.tag == "mfrac"]:
        for index, operand in enumerate(fraction):
            lines: list[list[Element]] = [[]]
            for segment in split_to_width([operand], max_width):
                if lines[-1] and estimate_width(lines[-1]) + estimate_width(segment) > max_width:
                    lines.append([])
                lines[-1] += segment
            if len(lines) > 1:
                fraction[index], is_changed = _build_line_table(lines), True
    return copy if is_changed else None


def preserve_infix_spacing(row: Row) -> None:
    """Mark a leading operator of `row` as infix, because MathML would otherwise treat it as a prefix."""
    if len(row) > 1 and is_spaced_operator(row[0]):
        row[0].set("form", "infix")


def _build_line_table(lines: Sequence[Row]) -> Element:
    table = Element("mtable", {"class": "qg-lines"})
    for line in lines:
        preserve_infix_spacing(line)
        SubElement(SubElement(table, "mtr"), "mtd").extend(line)
    return table


def _get_operator(element: Element) -> str | None:
    base = element[0] if element.tag in ("msub", "msup", "msubsup") else element
    return base.text if base.tag == "mo" else None


def _can_flatten(element: Element) -> bool:
    """Return whether `element` is a group of several children without stretchy brackets."""
    if element.tag != "mrow" or element.attrib or len(element) < 2:
        return False
    return element[0].tag != "mo" or element[0].get("stretchy") == "false"
