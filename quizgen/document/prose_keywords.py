"""The only natural-language words that any logic looks for in an author's prose.

Each list is a message, so a catalogue supplies the words of its language. The English words always apply too, because
a course in any language may use the built-in families.
"""

import re

from quizgen.core.catalogues import cache_per_language, mark_message, translate_text

_APPROXIMATION_WORDS = mark_message("about, roughly, approximately, around, nearly, almost")
_RESULT_WORDS = mark_message("is, are, gives, makes, leaves, get")


@cache_per_language
def get_approximation_pattern() -> re.Pattern[str]:
    """Return a pattern for the end of a text after which a rounded value needs no `≈`."""
    return re.compile(rf"(≈|\b({_build_alternatives(_APPROXIMATION_WORDS)}))[\s*_]*$", re.IGNORECASE)


@cache_per_language
def get_result_pattern() -> re.Pattern[str]:
    """Return a pattern for the end of a text whose last number, an integer, is stated as a result."""
    words = rf"{_build_alternatives(_RESULT_WORDS)}|of(?! \$?1$)"  # "A return of 1" names a unit.
    return re.compile(rf"(?:^|=|≈|\\approx|:|\b(?:{words}))[\s\\$£€−-]*[0-9]+$")


def _build_alternatives(message: str) -> str:
    words = (word.strip() for word in f"{message},{translate_text(message)}".split(","))
    return "|".join(map(re.escape, dict.fromkeys(filter(None, words))))
