"""Subsets the font STIX Two Math to the characters that a course uses."""

import io
import logging
import string
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

lazy from fontTools import subset
lazy from fontTools.ttLib import TTFont

from quizgen.core.cache import get_or_compute

_GREEK = "".join(map(chr, [*range(0x391, 0x3AA), *range(0x3B1, 0x3CA)])) + "ϵϑϕ"
# A browser renders `<mi>x</mi>` with the character "mathematical italic x".
_ITALICS = "".join(map(chr, [*range(0x1D434, 0x1D468), 0x210E, *range(0x1D6FC, 0x1D71C)]))
_OPERATORS = "\xa0¬¯±·×÷ˆ˜\u0302\u0303\u0304‖…′″‴ℕℙℝ𝔼←→↦⇒⇔∀∂∃∅∈∉∏∑−∖∗√∝∞∣∧∨∩∪∫∼≈≠≡≤≥⊂⊆⊥⋅⋯⌈⌉⌊⌋⏞⏟⟨⟩⟹⟺£€"
_ASCII_BYTES = bytes(range(128))
# Subsetting is slow. With these always included, most edits leave the cached font valid.
_BASE_CHARACTERS = frozenset(string.printable + _GREEK + _ITALICS + _OPERATORS)


def collect_non_ascii(*texts: str) -> set[str]:
    """Return the non-ASCII characters of `texts`, which are the only ones that can extend the font."""
    return set("".join(texts).encode().translate(None, _ASCII_BYTES).decode())


def build_math_font(characters: Iterable[str]) -> bytes:
    """Return a WOFF2 font that covers the base characters and `characters`, except general punctuation."""
    included = _BASE_CHARACTERS | {character for character in characters if not "\u2010" <= character <= "\u2064"}
    text = "".join(sorted(included))
    return get_or_compute(["font", text], lambda: _subset_font(text))


def _subset_font(characters: str) -> bytes:
    logging.getLogger("fontTools").setLevel(logging.ERROR)
    package = find_spec("ziamath")  # This package contains the font, and is slow to import.
    assert package and package.origin
    font = TTFont(Path(package.origin).parent / "fonts" / "STIXTwoMath-Regular.ttf", recalcTimestamp=False)
    # Name IDs 0, 13 and 14 are the copyright and the licence, which must be distributed with the font.
    options = subset.Options(layout_features=["ssty", "dtls", "flac"], hinting=False, name_IDs=[*range(7), 13, 14])
    subsetter = subset.Subsetter(options)
    subsetter.populate(text=characters)
    subsetter.subset(font)
    # The font defines its small-size glyphs, such as primes, only for the "math" script, which Chromium never selects.
    scripts = {record.ScriptTag: record for record in font["GSUB"].table.ScriptList.ScriptRecord}
    for record in scripts.values():
        record.Script = scripts["math"].Script
    font.flavor = "woff2"
    font.save(buffer := io.BytesIO())
    return buffer.getvalue()
