"""Detects fractions that a spreadsheet has converted to dates and then saved as text."""

import datetime
import re

from quizgen.answers.numeric import Part
from quizgen.core.rational import Fraction

# The answer parser would evaluate `5/13/27` as an expression. A date with words that this misses is still `unreadable`.
_FORMATTED_DATE = re.compile(
    r"\d{1,4}([-/.]) ?\d{1,2}\1 ?\d{1,4}(?:\b|T).*|\d{1,4}[月年월].*|(?=.*\d)[\d\W]*"
    r"(?:jan|f[eé][bv]|m[aäá][riyj]|mrz|a[pbv]r|ju[nli]|a[uo][gû]|ago|sep|o[ck]t|nov|d[eéi][cz]|ene)[^\W\d]*[\d\W]*",
    re.IGNORECASE,
)
# The answer parser accepts these as numbers, but only dates are written so: 05/13, 13/05, 01.02 and 13.05.
_ZERO_PADDED_DATE = re.compile(r"0[1-9]/\d{1,4}|\d{1,4}/0[1-9]|0[1-9]\.\d\d|[1-9]\d?\.(?:0?[1-9]|1[0-2])\.")
_MONTH_AND_YEAR = re.compile(r"(?:[1-9]|1[0-2])/(?:19[3-9]|20[0-4])\d")
_HYPHENATED_DATE = re.compile(r"(?:0?[1-9]|1[0-2])-(?:\d\d?|(?:19|20)\d\d)|(?:\d\d?|(?:19|20)\d\d)-(?:0?[1-9]|1[0-2])")
_COMPACT_DATE = re.compile(r"(?:19|20)\d\d[01]\d[0-3]\d")
_DAY_AND_MONTH = re.compile(r"([1-9]\d?)\.(0[1-9]|1[0-2])")
_SERIAL_DATE_EPOCH = datetime.date(1899, 12, 30)
_MAX_KEY_FOR_NUMERIC_DATES = 1000


def is_date(text: str, part: Part, *, is_known: bool) -> bool:
    """Return whether `text` is probably a date. `is_known` means that it equals the key or a listed mistake."""
    if _ZERO_PADDED_DATE.fullmatch(text):
        return True
    if is_known:
        return False
    if match := _DAY_AND_MONTH.fullmatch(text):
        day, month = map(int, match.groups())
        return part.band.contains(Fraction(day, month)) or part.band.contains(Fraction(month, day))
    if abs(part.key) < _MAX_KEY_FOR_NUMERIC_DATES and (_COMPACT_DATE.fullmatch(text) or _is_serial_date(text)):
        return True
    return any(pattern.fullmatch(text) for pattern in (_FORMATTED_DATE, _MONTH_AND_YEAR, _HYPHENATED_DATE))


def _is_serial_date(text: str) -> bool:
    """Return whether `text` is the serial number of a date: 5/13 becomes a day this year, and 5/36 is 1 May 1936."""
    if not (match := re.fullmatch(r"([0-9]{5})(?:[.,]0+)?", text)):
        return False
    date = _SERIAL_DATE_EPOCH + datetime.timedelta(days=int(match[1]))
    return 2020 <= date.year < 2070 or (date.day == 1 and 1930 <= date.year < 2020)
