"""Represents one simulated outcome as a row of dice, coins, cards or words."""

from collections.abc import Sequence
from itertools import zip_longest

from quizgen.core.catalogues import translate_text
from quizgen.core.errors import QuizgenError
from quizgen.figures.grids import format_playing_card, parse_playing_card
from quizgen.language.values import Value, format_truncated
from quizgen.web.experiments.simulation_outcomes import format_outcome

ICON_STYLES = ("words", "dice", "coins", "cards")
MAX_ICONS = 24

type Icon = tuple[str, str, str]
"""The CSS classes, the visible text and the screen reader's text."""

_DIE_COLOURS = ("red", "green", "blue")
_SUIT_SYMBOLS = {"spades": "♠", "hearts": "♥", "diamonds": "♦", "clubs": "♣"}


def build_draw_icons(values: tuple[Value, ...], names: Sequence[str], style: str) -> list[Icon]:
    """Return the icons of one draw. A die has the colour that its item of `names` contains, as in `red_die`."""
    icons = []
    for value, name in zip_longest(values, names, fillvalue=""):
        colours = [word for word in name.lower().split("_") if word in _DIE_COLOURS]
        for classes, text, spoken_text in _convert_to_icons(value, style):
            icons.append((f"die {colours[0]}" if classes == "die" and colours else classes, text, spoken_text))
    if len(icons) > MAX_ICONS:
        raise QuizgenError(f"A draw can show {MAX_ICONS} values, and this one has {len(icons)}.")
    return icons


def _convert_to_icons(value: Value, style: str) -> list[Icon]:
    """A value that `style` cannot depict, such as the name of a coin beside its tosses, becomes a word."""
    if style == "cards" and (card := parse_playing_card(value)):
        rank, suit = card
        classes = "card red" if suit in ("hearts", "diamonds") else "card"
        return [(classes, rank + _SUIT_SYMBOLS[suit], format_playing_card(rank, suit))]
    if type(value) is tuple:
        return [icon for item in value for icon in _convert_to_icons(item, style)]
    text = format_outcome(value)
    if "\\(" in text:
        raise QuizgenError(f"A draw cannot show a formula, as {format_truncated(value)} is.")
    if style == "coins" and (value is True or text.lower() in ("yes", "heads", "h")):
        return [("coin heads", translate_text("H", context="heads"), translate_text("heads"))]
    if style == "coins" and (value is False or text.lower() in ("no", "tails", "t")):
        return [("coin", translate_text("T", context="tails"), translate_text("tails"))]
    if style == "dice" and text.isdecimal():
        return [("die", text, text)]
    return [("card" if style == "cards" else "word", text, text)]
