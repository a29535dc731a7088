"""The roles of symbols and their colours. This table is used by the style sheet, the figures and the PDFs.

Each colour reaches a contrast of 4.5:1 on Material's page and code backgrounds. In greyscale about half of the pairs
are indistinguishable, so a role's name is always shown too.
"""

from typing import NamedTuple

from quizgen.core.catalogues import mark_message


class Role(NamedTuple):
    """A role's colour name, its colour in the light and dark themes, and its description."""

    colour_name: str
    light: str
    dark: str
    meaning: str


COLOURED_ROLES = {
    "probability": Role(mark_message("teal"), "#006e78", "#0bb09d", mark_message("a chance, a likelihood or a belief")),
    "state": Role(
        mark_message("blue"), "#1066f4", "#6996fa", mark_message("an outcome, an event or something observed")
    ),
    "action": Role(mark_message("orange"), "#b35300", "#e47f02", mark_message("something chosen")),
    "reward": Role(mark_message("green"), "#204c18", "#86ec65", mark_message("something gained")),
    "value": Role(mark_message("purple"), "#670b9f", "#ebb8f6", mark_message("an average, an estimate or a score")),
    "parameter": Role(
        mark_message("grey"), "#42444b", "#d4d4d5", mark_message("a setting or a count that shapes the model")
    ),
    "loss": Role(mark_message("crimson"), "#b2253e", "#fe6792", mark_message("a cost or an error")),
}
# symbols.js marks these names for translation.
ROLES = (*COLOURED_ROLES, "notation")
