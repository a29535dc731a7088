"""Finds declared symbols in a formula's MathML, outermost and longest first, independently of their LaTeX spelling."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring

type Shape = tuple[str, ...]
"""The normalized form of a subformula, with one string per atom. It ignores spacing, grouping and sizes."""

_EQUIVALENT_CHARACTERS = str.maketrans({"\u0302": "ˆ", "\u0332": "¯", "\u0305": "¯", "‾": "¯", "\u0303": "˜", "ℙ": "P"})
_INVISIBLE = " \xa0\u2061\u2062\u2063\u2064"
_SCRIPTS = {"msub": "_", "munder": "_", "msup": "^", "mover": "^", "msubsup": "_^", "munderover": "_^"}
_MIN_WORD_LENGTH = 4


class Atom(NamedTuple):
    """The smallest unit of matching: a visible MathML element, its parent and its normalized form."""

    element: Element
    parent: Element
    shape: str


class SymbolMatch(NamedTuple):
    """Matched `atoms` in reading order. `shape` is None for an undeclared letter or word."""

    shape: Shape | None
    atoms: list[Atom]


def parse_mathml(mathml: str) -> Element:
    r"""Parse `mathml`. A bar that is alone in its brackets becomes `\mid`, as in `P(A|B)` but not in `|A|`."""
    math = fromstring(mathml)
    for row in math.iter() if "|" in mathml else ():
        groups: list[list[Element]] = [[]]
        closed = []
        for element in row if row.tag not in _SCRIPTS else ():
            operator = element[0] if element.tag in _SCRIPTS else element
            if operator.tag == "mo" and operator.text == "|":
                groups[-1].append(operator)
            elif operator.text in ("(", "[", "{"):
                groups.append([])
            elif operator.text in (")", "]", "}") and len(groups) > 1:
                closed.append(groups.pop())
        for bars in closed + groups:
            if len(bars) == 1 and bars[0].get("stretchy") == "false" and bars[0] in row:
                bars[0].text, bars[0].attrib = "∣", {}
    return math


def compute_shape(element: Element) -> Shape:
    """Return the normalized form by which `element` is matched."""
    return tuple(atom.shape for atom in _iterate_row_atoms(element))


class SymbolMatcher:
    """Searches formulas for a fixed set of `shapes`."""

    def __init__(self, shapes: Mapping[Shape, object]) -> None:
        self._shapes = shapes
        self._lengths = sorted({len(shape) for shape in shapes}, reverse=True)

    def find_matches(self, element: Element) -> Iterator[SymbolMatch]:
        """Yield the declared symbols and the undeclared letters and words of `element`, in reading order."""
        return self._match_row(list(_iterate_row_atoms(element)))

    def _match_row(self, atoms: list[Atom]) -> Iterator[SymbolMatch]:
        word_interiors = self._find_word_interiors(atoms)
        start = 0
        while start < len(atoms):
            stop, shape, child_count = self._match_longest(atoms, start, word_interiors)
            last = atoms[stop - 1]
            if child_count:  # The symbol ends in the base of a script, as `P(A)` does in `P(A)^2`.
                inner = [_make_atom(child, last.element) for child in last.element[:child_count]]
                yield SymbolMatch(shape, atoms[start : stop - 1] + inner)
            elif shape or stop - start > 1 or _is_letter(last.element):
                yield SymbolMatch(shape, atoms[start:stop])
            if child_count or not shape:
                for child in last.element[child_count:]:
                    yield from self._match_row(list(_iterate_atoms(child, last.element)))
            start = stop

    def _match_longest(self, atoms: list[Atom], start: int, word_interiors: set[int]) -> tuple[int, Shape | None, int]:
        """Return the stop index and shape of the match at `start`, and the children it takes of a partial last atom."""
        for length in self._lengths:
            stop = start + length
            if stop > len(atoms) or stop in word_interiors:
                continue
            *first, last = [atom.shape for atom in atoms[start:stop]]
            for ending, child_count in [(last, 0), *_list_prefix_shapes(atoms[stop - 1].element)]:
                if (shape := (*first, ending)) in self._shapes:
                    return stop, shape, child_count
        stop = start + 1
        while stop in word_interiors:
            stop += 1
        return stop, None, int(stop - start > 1 and len(atoms[stop - 1].element) > 0)

    def _find_word_interiors(self, atoms: list[Atom]) -> set[int]:
        """Return the indexes inside words. `Banana` is a word; `np` is a product, as is `npq` if all are declared."""
        word_interiors: set[int] = set()
        start = 0
        for is_latin, group in groupby(atoms, lambda atom: _is_latin(atom.element)):
            letters = [atom.shape for atom in group]
            stop = start + len(letters)
            following = atoms[stop].element if is_latin and stop < len(atoms) else None
            ends_in_script = following is not None and following.tag in _SCRIPTS and _is_latin(following[0])
            are_declared = all((letter,) in self._shapes for letter in letters)
            if is_latin and len(letters) + ends_in_script >= _MIN_WORD_LENGTH - (not are_declared):
                word_interiors.update(range(start + 1, stop + ends_in_script))
            start = stop
        return word_interiors


def _iterate_row_atoms(row: Element) -> Iterator[Atom]:
    for child in row:
        yield from _iterate_atoms(child, row)


def _iterate_atoms(element: Element, parent: Element) -> Iterator[Atom]:
    if element.tag in ("mrow", "mstyle", "mtd"):
        yield from _iterate_row_atoms(element)
    elif element.tag != "mphantom" and (len(element) or (element.text or "").strip(_INVISIBLE)):
        yield _make_atom(element, parent)


def _make_atom(element: Element, parent: Element) -> Atom:
    return Atom(element, parent, _format_shape(element, len(element)))


def _format_shape(element: Element, child_count: int) -> str:
    if not child_count:
        text = (element.text or "").strip(_INVISIBLE).translate(_EQUIVALENT_CHARACTERS)
        return f'"{text}"' if element.tag == "mtext" and len(text) == 1 else text
    parts = [" ".join(atom.shape for atom in _iterate_atoms(child, element)) for child in element[:child_count]]
    if element.tag == "mrow":
        return " ".join(filter(None, parts))
    if element.tag in _SCRIPTS:
        return parts[0] + "".join(
            f"{operator}{{{part}}}" for operator, part in zip(_SCRIPTS[element.tag], parts[1:], strict=False)
        )
    return f"{element.tag}{element.get('linethickness', '')}{{{'}{'.join(parts)}}}"


def _list_prefix_shapes(element: Element) -> list[tuple[str, int]]:
    """Return the shape and child count of each prefix of a scripted element: `a_0` and `a` for `a_0^2`."""
    if element.tag not in _SCRIPTS:
        return []
    return [(_format_shape(element, child_count), child_count) for child_count in range(len(element) - 1, 0, -1)]


def _is_letter(element: Element) -> bool:
    return element.tag == "mi" and len(element.text or "") == 1 and (element.text or "").isalpha()


def _is_latin(element: Element) -> bool:
    return _is_letter(element) and (element.text or "").isascii() and not element.attrib
